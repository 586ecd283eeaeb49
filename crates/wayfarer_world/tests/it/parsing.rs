use proptest::{prelude::*, test_runner::RngSeed};
use wayfarer_core::{Activity, prelude::*, save::Snapshot};

use crate::support::*;

#[test]
fn there_are_many_ways_to_say_a_thing() {
    let mut game = Game::new(MANOR);
    let start = Snapshot::capture(game.world()).unwrap();
    for line in [
        "take lamp",
        "  TAKE  The OLD Lamp! ",
        "pick up lantern",
        "pick the lamp up",
        "get old",
        "take “lamp”",
    ] {
        start.restore(game.world_mut());
        game.expect(&[(line, "You take the old lamp.")]);
    }
    for line in ["ne", "go NE", "north-east", "walk to the northeast"] {
        start.restore(game.world_mut());
        game.play("e");
        game.play(line);
        assert_eq!(game.room(), "wood", "{line}");
    }
}

#[test]
fn all_lists_and_it() {
    let mut game = Game::new(MANOR);
    let keys = |verb| format!("You {verb} the brass key.\nYou {verb} the iron key.");
    game.expect(&[
        ("drop it", "It isn't clear what \"it\" means here."),
        ("drop all", "There's nothing to drop."),
        ("take all but the lamp", &keys("take")),
        ("drop them", &keys("drop")),
        (
            "take brass key, iron key and unicorn",
            &(keys("take") + "\nYou see no \"unicorn\" here."),
        ),
        ("x lamp", "A lamp burns here."),
        ("take it", "You take the old lamp."),
        ("drop all key", &keys("drop")),
    ]);
    assert_eq!(game.turn(), 8);
}

#[test]
fn a_line_holds_several_commands_and_runs_one_a_frame() {
    for line in [
        "take lamp. e; w",
        "take lamp then e, w",
        "take lamp and e and then w.",
    ] {
        let mut game = Game::new(MANOR);
        game.world_mut().resource_mut::<Intents>().send(line);
        for turn in [1, 2, 3, 3] {
            game.update();
            assert_eq!(game.turn(), turn, "{line}");
            assert_eq!(
                game.world().resource::<Activity>().busy().is_empty(),
                turn == 3
            );
        }
    }
}

#[test]
fn a_name_may_hold_and_or_a_full_stop() {
    let mut game = Game::new(&MANOR.replace("\"Mara\"", "\"Dr. Mara\""));
    game.play("take brass key. open n. n");
    game.expect(&[("take salt and pepper", "You take the salt and pepper.")]);
    game.play("s. e");
    game.expect(&[("talk to Dr. Mara. z", "Mind the wood.\nTime passes.")]);
}

#[test]
fn an_ambiguous_noun_gets_a_free_question() {
    let mut game = Game::new(MANOR);
    let start = Snapshot::capture(game.world()).unwrap();
    let question = "Which do you mean, the brass key or the iron key?";
    for (answer, reply) in [
        ("iron", "You take the iron key.\nTime passes."),
        ("the brass key", "You take the brass key.\nTime passes."),
        ("2", "You take the iron key.\nTime passes."),
        (
            "all",
            "You take the brass key.\nYou take the iron key.\nTime passes.",
        ),
        ("key", question),
        ("listen", "A clock ticks."),
    ] {
        start.restore(game.world_mut());
        game.expect(&[("take key. wait", question)]);
        assert_eq!(game.turn(), 0);
        game.expect(&[(answer, reply)]);
    }
}

#[test]
fn an_ambiguous_door_gets_a_question() {
    let mut game = Game::new(&MANOR.replace("locked: {", r#"locked: {"east": (key: 1), "#));
    game.play("take brass key");
    game.expect(&[
        (
            "open door",
            "Which do you mean, the north door or the east door?",
        ),
        ("e", "You unlock the east door with the brass key."),
    ]);
}

#[test]
fn the_last_word_of_a_name_counts_most() {
    let mut game = Game::new(MANOR);
    game.play("take lamp. down");
    game.expect(&[
        ("take lamp", "You already have the old lamp."),
        ("take lamp oil", "You take the lamp oil."),
    ]);
}

#[test]
fn a_missing_noun_is_asked_for() {
    Game::new(MANOR).expect(&[
        ("get", "What do you want to take?"),
        ("lamp", "You take the old lamp."),
        ("hang lamp", "What do you want to hang lamp on?"),
        ("hook", "You put the old lamp on the hook."),
    ]);
}

#[test]
fn typos_get_suggestions_and_stop_the_line() {
    let mut game = Game::new(MANOR);
    game.expect(&[
        (
            "tkae lamp. east",
            "\"tkae lamp\" isn't a command here. Did you mean \"take lamp\"?",
        ),
        (
            "nroth",
            "\"nroth\" isn't a command here. Did you mean \"north\"?",
        ),
        (
            "take lmap",
            "You see no \"lmap\" here. Did you mean \"lamp\"?",
        ),
    ]);
    assert_eq!((game.turn(), game.room()), (1, "hall".into()));
}

#[test]
fn again_repeats() {
    Game::new(MANOR).expect(&[
        ("g", "There is no command to repeat yet."),
        ("listen", "A clock ticks."),
        ("again", "A clock ticks."),
    ]);
}

#[test]
fn help_mentions_saving() {
    let help = Game::new(MANOR).play("help");
    assert!(help.ends_with("save NAME, load NAME, undo and restart."));
}

#[test]
fn a_lock_refuses_and_other_work_delays() {
    let mut game = Game::new(MANOR);
    game.world_mut()
        .resource_mut::<ControlLock>()
        .set("test", true);
    game.expect(&[("east", "You can't do anything just now.")]);
    game.world_mut()
        .resource_mut::<ControlLock>()
        .set("test", false);
    game.world_mut()
        .resource_mut::<Activity>()
        .set("test", true);
    game.play("z. z");
    game.update();
    assert_eq!(game.turn(), 1);
    game.world_mut()
        .resource_mut::<Activity>()
        .set("test", false);
    game.settle();
    assert_eq!(game.turn(), 2);
}

#[test]
fn a_huge_line_is_refused_and_a_long_one_is_read() {
    let mut game = Game::new(MANOR);
    game.expect(&[(&"z.".repeat(500_000), "That line is too long.")]);
    game.play(format!("put {}", "orb in ".repeat(140)).as_str());
    game.play(format!("take {}", "q,".repeat(490)).as_str());
    assert_eq!(game.turn(), 2);
}

/// Lines of real words in any order, with the odd stray character.
pub fn any_line() -> impl Strategy<Value = String> {
    let words = "take drop put open close wear remove x read attack talk go back l hint yes g all but it \
        them the and then , . in on from with to door n e w d up ne key brass iron lamp box bag coins 2 0 \
        99999999999 cloak hook mara wolf * #lamp @north {thing} ß İ";
    let word = prop::sample::select(words.split(' ').map(String::from).collect::<Vec<_>>());
    prop::collection::vec(prop_oneof![20 => word, 1 => "\\PC{0,4}"], 0..7)
        .prop_map(|words| words.join(" "))
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn any_line_gets_an_answer(lines in prop::collection::vec(any_line(), 60)) {
        let mut game = Game::new(MANOR);
        for line in lines {
            prop_assert_ne!(game.play(line.as_str()), "", "{}", line);
        }
    }
}
