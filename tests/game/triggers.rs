use bevy_wayfarer::{events::Value, prelude::*};

use crate::folder::*;

#[test]
fn a_command_event_takes_the_place_of_the_rule_and_costs_one_turn() {
    let events = r#"(name: "a", trigger: Command(["take iron key", "hail * ferry"]), actions: ["wait 1", "say No."])"#;
    let folder = GameFolder::new(WORLD, events);
    let mut play = folder.play();
    for (line, turn) in ["Pick up the LATCHKEY", "get key", "hail the old grey ferry"]
        .into_iter()
        .zip(1..)
    {
        let reply = play.line(line);
        assert_eq!((&*reply.text, reply.turn), ("No.", turn), "{line}");
    }
    assert_eq!(play.line("take all").inventory, ["coin", "lamp"]);
}

#[test]
fn the_first_event_that_fits_wins_and_proceed_runs_the_rule() {
    let folder = GameFolder::new(
        WORLD,
        r#"(name: "never", trigger: Command(["e"]), conditions: ["has_item key"], actions: ["say no"]),
           (name: "first", room: "quay", trigger: Command(["go east"]), actions: ["say before", "proceed", "proceed", "say after"]),
           (name: "second", trigger: Command(["*"]), actions: ["say no"]),
           (name: "arrive", room: "bank", trigger: Enter, actions: ["say arrived"])"#,
    );
    let reply = folder.play().lines(&["east"]);
    assert!(
        reply.text.starts_with("before\nReeds.") && reply.text.ends_with("arrived\nafter"),
        "{}",
        reply.text
    );
    assert_eq!(reply.turn, 1);
}

#[test]
fn a_commands_turn_passes_when_its_event_ends_however_it_does() {
    let folder = GameFolder::new(
        WORLD,
        r#"(name: "ask", trigger: Command(["ask"]), actions: [(choice: [(text: "Fail", then: ["variable_math x,/,0"])])])"#,
    );
    let mut play = folder.play();
    assert_eq!(play.lines(&["ask", "north"]).turn, 0);
    let reply = play.line("1");
    assert!(reply.turn == 1 && reply.problems.has_errors());
    assert_eq!(play.lines(&["east"]).turn, 2);
}

#[test]
fn an_event_can_release_only_its_own_command() {
    let folder = GameFolder::new(
        WORLD,
        r#"(name: "slow", trigger: Command(["look"]), background: true, actions: ["proceed", "wait 1", "proceed"]),
           (name: "walk", trigger: Command(["east"]), actions: ["wait 2", "say Off you go.", "proceed"])"#,
    );
    let reply = folder.play().lines(&["look", "east"]);
    assert!(
        reply.text.starts_with("Off you go.\nReeds.") && reply.turn == 2,
        "{}",
        reply.text
    );
}

#[test]
fn a_held_command_whose_event_is_gone_does_not_leave_the_player_stuck() {
    let folder = GameFolder::new(
        WORLD,
        r#"(name: "ask", trigger: Command(["ask"]), actions: [(choice: [(text: "A")])])"#,
    );
    folder.play().lines(&["ask", "save mid"]);
    folder.write_events("");
    let mut play = folder.play();
    assert!(play.line("load mid").choices.is_empty());
    assert_eq!(play.lines(&["east"]).room.unwrap(), "bank");
}

#[test]
fn events_follow_the_turn_in_order() {
    let folder = GameFolder::new(
        WORLD,
        r#"(name: "turn", trigger: Turn, actions: ["variable_math turns,+,1", "say turn"]),
           (name: "rising", conditions: ["in_room bank"], actions: ["say rising"]),
           (name: "enter", room: "bank", trigger: Enter, actions: ["say enter"])"#,
    );
    let mut play = folder.play();
    assert!(play.lines(&["east"]).text.ends_with("enter\nturn\nrising"));
    assert_eq!(
        play.lines(&["inventory", "nonsense", "west. look. z"])
            .variables["turns"],
        Value::Int(4)
    );
}

#[test]
fn talk_needs_the_character_to_be_there() {
    let folder = GameFolder::new(
        WORLD,
        r#"(name: "chat", trigger: Talk("Ada"), once: true, actions: ["dialog_as Ada,Hello"])"#,
    );
    let mut play = folder.play();
    assert!(!play.lines(&["talk to ada"]).text.contains("Hello"));
    assert_eq!(play.lines(&["east", "talk to ada"]).text, "Ada: Hello");
    assert_eq!(play.lines(&["talk to ada"]).text, "Ada nods.");
}

#[test]
fn under_a_lock_a_command_is_refused_and_costs_no_turn() {
    let folder = GameFolder::new(
        WORLD,
        r#"(name: "a", trigger: Command(["freeze"]), actions: ["lock_controls keep"])"#,
    );
    let mut play = folder.play();
    let reply = play.lines(&["freeze", "east"]);
    assert!(reply.turn == 1 && reply.room.unwrap() == "quay");
    assert_eq!(play.lines(&["undo", "east"]).room.unwrap(), "bank");
}

#[test]
fn nothing_more_is_triggered_by_the_turn_that_ends_the_game() {
    let folder = GameFolder::new(
        WORLD,
        r#"(name: "a", trigger: Command(["jump"]), actions: ["lose Splash."]), (name: "b", trigger: Turn, actions: ["say tick"])"#,
    );
    let reply = folder.play().lines(&["jump"]);
    assert_eq!(
        (reply.outcome, reply.turn, reply.text.contains("tick")),
        (Some(Outcome::Lost), 1, false)
    );
}

#[test]
fn a_win_on_arrival_is_not_followed_by_turn_events() {
    let folder = GameFolder::new(
        WORLD,
        r#"(name: "a", room: "bank", trigger: Enter, actions: ["win"]), (name: "b", trigger: Turn, actions: ["add_score -1"])"#,
    );
    assert_eq!(folder.play().lines(&["east"]).score, 10);
}

#[test]
fn the_turn_of_take_all_passes_after_its_last_thing() {
    for (actions, inventory) in [
        ("proceed", &["coin", "key", "lamp"][..]),
        ("lock_controls keep", &["coin"]),
    ] {
        let events =
            format!(r#"(name: "a", trigger: Command(["take key"]), actions: ["{actions}"])"#);
        let world = WORLD
            .replacen('(', "(nighttime: 0,", 1)
            .replace(r#""lamp": ("#, r#""lamp": (light: false, "#);
        let reply = GameFolder::new(&world, &events).play().lines(&["take all"]);
        assert!(reply.turn == 1 && reply.inventory == inventory, "{reply:?}");
    }
}

#[test]
fn a_while_event_puts_its_menu_again_before_the_prompt() {
    let folder = GameFolder::new(
        WORLD,
        r#"(name: "a", trigger: While, actions: [(choice: [(text: "Hm")])])"#,
    );
    assert_eq!(folder.play().lines(&["1"]).choices, ["Hm"]);
}

#[test]
fn a_phrase_that_would_save_the_game_gets_a_warning() {
    let folder = GameFolder::new(
        WORLD,
        r#"(name: "a", trigger: Command(["save ada"]), actions: ["say Saved her."])"#,
    );
    assert!(folder.check()[0].contains("never gets here"));
    folder.write(
        "main.game.ron",
        r#"(files: ["a.world.ron", "a.events.ron"], messages: {"word.save": "keep"})"#,
    );
    assert!(folder.check().is_empty());
    assert_eq!(folder.play().lines(&["save ada"]).text, "Saved her.");
}

#[test]
fn play_waits_for_the_foreground_but_not_for_what_changes_nothing() {
    let folder = GameFolder::new(
        WORLD,
        r#"(name: "idle", trigger: While, actions: ["set_dark bank,false", "wait 0.1"]),
           (name: "clock", trigger: While, background: true, actions: ["variable_math ticks,+,1"]),
           (name: "long", trigger: Command(["nap"]), actions: ["wait 100", "say awake"])"#,
    );
    assert_eq!(folder.play().lines(&["nap"]).text, "awake");
}

#[test]
#[ignore = "needs an optimised build"]
fn play_gives_up_on_an_event_that_never_ends_and_names_it() {
    let folder = GameFolder::new(
        WORLD,
        r#"(name: "spin", trigger: Command(["spin"]), actions: [(while: [], do: ["wait 60"])])"#,
    );
    let mut play = folder.play();
    let reply = play.line("spin");
    assert!(
        reply.gave_up
            && reply.problems[0]
                .message
                .ends_with("waiting for the event `spin`"),
        "{}",
        reply.problems
    );
    assert!(!play.line("undo").gave_up);
}

#[test]
fn background_while_events_that_are_ready_together_all_start_before_the_prompt() {
    let event = |name: &str, on: &str, next: &str| {
        format!(
            r#"(name: "{name}", trigger: While, background: true, conditions: ["variable_set step,{on}"],
                actions: ["set_variable step,{next}", "say {name}"]),"#
        )
    };
    let go = r#"(name: "go", trigger: Command(["pull"]), actions: ["set_variable step,1"]),
        (name: "tick", trigger: While, background: true, actions: ["variable_math ticks,+,1"])"#;
    let events = event("a", "1", "2") + &event("b", "1", "2") + &event("c", "2", "3") + go;
    let reply = GameFolder::new(WORLD, &events).play().lines(&["pull"]);
    assert_eq!(reply.text, "a\nb\nc");
}

#[test]
fn back_is_a_go_only_by_the_way_back() {
    let events = r#"(name: "a", trigger: Command(["go west"]), actions: ["say Halt."])"#;
    let folder = GameFolder::new(WORLD, events);
    let mut play = folder.play();
    assert_ne!(play.lines(&["back west"]).text, "Halt.");
    assert_eq!(play.lines(&["east", "back"]).text, "Halt.");
}
