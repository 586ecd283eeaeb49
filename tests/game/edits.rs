//! An edit to the game never costs a saved player what they had, or the way on.

use bevy::prelude::*;
use bevy_wayfarer::{prelude::*, tiles::Stage, tools::Playthrough};

use crate::folder::*;

/// Plays the lines and saves, makes each replacement in both files, and loads.
fn after_edit(world: &str, events: &str, lines: &[&str], edits: &[(&str, &str)]) -> Playthrough {
    let folder = GameFolder::new(world, events);
    folder.play().lines(&[lines, &["save"]].concat());
    let edited = |text: &str| (edits.iter()).fold(text.to_owned(), |it, (a, b)| it.replace(a, b));
    for (old, _) in edits {
        assert!(world.contains(old) || events.contains(old), "{old}");
    }
    folder.write("a.world.ron", edited(world));
    folder.write_events(&edited(events));
    let mut play = folder.play();
    let problems = play.line("load").problems;
    assert!(!problems.has_errors(), "{problems}");
    play
}

/// How many of `thing` the player has, and how many are in the room.
fn counts(play: &mut Playthrough, thing: &str) -> (u64, u64) {
    let world = play.app().world();
    let thing = rules::thing(world, thing).unwrap();
    let count = |holder| rules::count_in(world, thing, holder);
    (
        count(rules::player(world)),
        count(rules::player_room(world).unwrap()),
    )
}

const GIFT: &str = r#"
    (name: "gift", trigger: Command(["ask"]), once: true, conditions: ["not variable_set met"], actions: [
        "set_variable met", "add_to_stack coin,10", "dialog Wellcome.", "call thank", "say Bye."]),
    (name: "thank", trigger: Called, once: true, actions: [
        "dialog Here.", (choice: [(text: "Thnaks", then: ["say Not at all."])]), "move_item hat,player"]),"#;

#[test]
fn an_interrupted_scene_goes_on_and_gives_nothing_twice() {
    for edits in [
        &[
            ("Wellcome", "Welcome"),
            ("Here.", "Take it."),
            ("Thnaks", "Thanks"),
        ][..],
        &[
            ("Wellcome", "Welcome"),
            ("thank", "reward"),
            ("Bye", "Farewell"),
        ],
        &[(
            r#""call thank""#,
            r#"(parallel: [["call thank"], ["say Hum."]])"#,
        )],
        &[
            (
                r#""Thnaks", then: ["say Not at all."])"#,
                r#""Ta"), (text: "No")"#,
            ),
            ("Here", "So"),
        ],
        &[
            (r#""dialog Here.","#, r#""move_item hat,player","#),
            (r#"]), "move_item hat,player""#, "])"),
        ],
    ] {
        let mut play = after_edit(WORLD, GIFT, &["ask"], edits);
        assert!(play.lines(&["1"]).choices.is_empty());
        let had = ["hat", "coin"].map(|it| counts(&mut play, it).0);
        assert_eq!(had, [1, 13], "{edits:?}");
    }
}

#[test]
fn moving_the_lines_of_a_scene_neither_repeats_nor_forces_any() {
    let [gift, choice, bye] = [
        r#""add_to_stack coin,10","#,
        r#"(choice: [(text: "Pay", then: ["add_to_stack coin,-1"]), (text: "Leave")]),"#,
        r#""say Bye.","#,
    ];
    let theft = r#"(if: ["has_item hat"], then: ["move_item coin,storage"]),"#;
    let scene = |name: &str, steps: &[&str]| {
        format!(
            r#"(name: "{name}", once: true, conditions: ["not variable_set met"], actions: ["set_variable met", {}]),"#,
            steps.concat()
        )
    };
    let before = scene("a", &[gift, choice, theft, bye]);
    let reworded = choice
        .replace("Pay", "Give")
        .replace("then: [", r#"then: ["say Ta.", "#);
    for after in [
        scene("a", &[bye, gift, choice, theft]),
        scene("a", &[choice, gift, theft, bye]),
        scene("a", &[gift, theft, choice, bye]),
        scene("a", &[&reworded, theft, bye]),
        scene("b", &[gift, choice, theft, bye]),
        scene("a", &[r#""call b""#])
            + &format!(r#"(name: "b", trigger: Called, actions: [{gift}{choice}{bye}])"#),
    ] {
        let mut play = after_edit(WORLD, &before, &[], &[(&before, &after)]);
        assert_eq!(play.lines(&["save"]).choices.len(), 2, "{after}");
        assert!(play.lines(&["2"]).choices.is_empty(), "{after}");
        assert_eq!(counts(&mut play, "coin").0, 13, "{after}");
    }
}

#[test]
fn an_open_choice_takes_up_edited_conditions() {
    let events = r#"(name: "a", once: true, actions: [(choice: [
        (text: "Buy", if: ["item_count coin,>=,3"]), (text: "Beg", if: ["item_count coin,<,3"])])])"#;
    let mut play = after_edit(WORLD, events, &[], &[(",3", ",5")]);
    assert_eq!(play.lines(&["save"]).choices, ["Beg"]);
}

#[test]
fn a_new_count_multiplies_neither_a_spare_pile_nor_what_was_no_stack() {
    let events = r#"(name: "a", once: true, actions: ["add_to_stack gem,7"])"#;
    let mut play = after_edit(PILES, events, &[], &[("count: 7", "count: 70")]);
    assert_eq!(counts(&mut play, "gem").0, 7);

    let edits = [(r#""lamp": ("#, r#""lamp": (count: 20, "#)];
    let mut play = after_edit(WORLD, "", &["take lamp"], &edits);
    assert_eq!(counts(&mut play, "lamp"), (1, 0));
}

#[test]
fn a_called_scene_can_start_again_when_its_caller_is_removed() {
    let edits = [
        (r#""gift""#, r#""present""#),
        ("Bye", "Farewell"),
        ("not variable_set met", "has_item coin"),
    ];
    let mut play = after_edit(WORLD, GIFT, &["ask"], &edits);
    play.lines(&["ask", "1"]);
    assert_eq!(counts(&mut play, "hat").0, 1);
}

#[test]
fn a_scene_in_a_save_without_outlines_starts_again() {
    let folder = GameFolder::new(WORLD, GIFT);
    let mut play = folder.play();
    play.lines(&["ask"]);
    let save = play.app().world().save_game().unwrap();
    let save = (save.replace("wayfarer.outlines", "other")).replace("checksum", "//");
    folder.write_events(
        &GIFT
            .replace("Here.", "Take it.")
            .replace("Thnaks", "Thanks"),
    );
    let mut play = folder.play();
    play.app().world_mut().load_save(save).unwrap();
    assert_eq!(play.lines(&["save"]).choices, ["Thanks"]);
    assert!(play.lines(&["1"]).inventory.contains(&"hat".into()));
}

#[test]
fn a_kept_lock_stays_only_while_what_releases_it_is_unchanged() {
    let events = r#"
        (name: "trap", trigger: Command(["pull"]), actions: ["lock_controls keep", "say Snap.", (choice: [(text: "Ow")])]),
        (name: "rescue", conditions: ["variable_set rescued"], actions: ["say Free.", "unlock_controls"]),"#;
    for (edit, stays) in [
        (("Free", "At last"), true),
        (("lock_controls keep", "lock_controls"), false),
        ((r#", "unlock_controls""#, ""), false),
        (("variable_set rescued", "in_room cellar"), false),
    ] {
        for lines in [&["pull"][..], &["pull", "1"]] {
            let mut play = after_edit(WORLD, events, lines, &[edit]);
            play.line("1");
            let is_locked = play.app().world().resource::<ControlLock>().is_locked();
            assert_eq!(is_locked, stays, "{edit:?} after {lines:?}");
        }
    }
}

#[test]
fn a_fade_is_lifted_when_the_step_that_would_lift_it_is_gone() {
    let events = r#"(name: "nap", trigger: Command(["nap"]), actions: ["fade_out 0.1", (choice: [(text: "Wake")]), "fade_in 0.1"])"#;
    let edits = [(r#""fade_out 0.1","#, ""), (r#", "fade_in 0.1""#, "")];
    let mut play = after_edit(WORLD, events, &["nap"], &edits);
    play.lines(&["1"]);
    assert!(
        play.app()
            .world()
            .resource::<Stage>()
            .fade
            .colour()
            .is_clear()
    );
}

const PILES: &str = r#"(
    rooms: {"hall": (doors: {"east": "vault"}), "vault": (doors: {"west": "hall"})},
    items: {
        "coin": (count: 1, location: "vault"),
        "pocket": (stack: "coin", count: 2, location: "player"),
        "hoard": (stack: "coin", count: 50, location: "hall"),
        "gem": (count: 7, location: "hall"),
    },
)"#;

#[test]
fn an_edit_neither_destroys_nor_multiplies_what_the_player_took() {
    let pocket = r#""pocket": (stack: "coin", count: 2, location: "player"),"#;
    let hoard = r#""hoard": (stack: "coin", count: 50, location: "hall"),"#;
    for edits in [
        &[(pocket, "")][..],
        &[(hoard, "")],
        &[(pocket, ""), (hoard, "")],
        &[("pocket", "purse"), ("hoard", "treasure")],
        &[
            ("count: 2,", "count: 200,"),
            ("count: 50", "count: 5"),
            ("count: 7", "count: 70"),
        ],
        &[(r#"location: "player""#, r#"location: "hall""#)],
    ] {
        let mut play = after_edit(PILES, "", &["take all"], edits);
        let had = ["coin", "gem"].map(|it| counts(&mut play, it));
        assert_eq!(had, [(52, 0), (7, 0)], "{edits:?}");
        play.lines(&["drop 2 coins", "save", "load"]);
        assert_eq!(counts(&mut play, "coin"), (50, 2), "{edits:?}");
    }
}

#[test]
fn a_pile_that_was_never_touched_follows_the_edit() {
    let edits = [("count: 50", "count: 5"), ("count: 2,", "count: 9,")];
    let mut play = after_edit(PILES, "", &[], &edits);
    assert_eq!(counts(&mut play, "coin"), (2, 5));
    play.lines(&["restart"]);
    assert_eq!(counts(&mut play, "coin"), (9, 5));
}

const BAG: &str = r#"(
    rooms: {"hall": (doors: {"east": "vault"}), "vault": (doors: {"west": "hall"})},
    items: {
        "bag": (container: true, location: "hall"),
        "ring": (location: "bag"),
        "map": (location: "player"),
        "prize": (),
    },
)"#;

#[test]
fn the_player_keeps_things_whose_start_or_holder_has_changed() {
    let events = r#"(name: "win", actions: ["move_item prize,player"])"#;
    let edits = [
        (r#""bag": (container: true, location: "hall"),"#, ""),
        (r#"location: "bag""#, r#"location: "vault""#),
        (r#"location: "player""#, r#"location: "vault""#),
    ];
    let mut play = after_edit(BAG, events, &["take bag", "put prize in bag"], &edits);
    assert_eq!(play.lines(&["i"]).inventory, ["map", "prize", "ring"]);

    let edits = [(r#""vault""#, r#""crypt""#)];
    let mut play = after_edit(BAG, events, &["east", "drop prize", "west"], &edits);
    assert_eq!(counts(&mut play, "prize"), (0, 1));
}

#[test]
fn part_of_a_pile_is_kept_when_its_stack_is_redefined() {
    let joined = [(
        r#""gem": ("#,
        r#""ruby": (count: 1), "gem": (stack: "ruby", "#,
    )];
    let mut play = after_edit(PILES, "", &["take 4 gems"], &joined);
    assert_eq!(counts(&mut play, "ruby"), (4, 3));

    let mut play = after_edit(PILES, "", &["take 4 gems"], &[("count: 7, ", "")]);
    assert_eq!(counts(&mut play, "gem"), (1, 0));
}
