//! What scripts can rely on, one test or more for each promise that needs no map or save.

use bevy::prelude::*;
use wayfarer_core::prelude::*;
use wayfarer_events::{DialogueChanged, Prompt, ScriptProblem, internal::EventEngineInternals};

use crate::stage::*;

#[test]
fn an_event_has_at_most_one_running_copy() {
    let mut stage = Stage::new(
        r#"(name: "a", trigger: Bell, background: true, conditions: ["variable_set go"],
            actions: ["say begin", "clear_variable go", "wait 0.5", "say end"])"#,
    );
    stage.frame();
    let mut said = Vec::new();
    for _ in 0..3 {
        stage.set("go", true);
        stage.ring();
        stage.engine().start("a").unwrap();
        said.push(stage.frame());
    }
    assert_eq!(said, [vec!["begin"], vec![], vec!["end"]]);
}

#[test]
fn conditions_are_not_checked_again_while_an_event_runs() {
    let mut stage = Stage::new(
        r#"(name: "a", conditions: ["not variable_set off"], actions: ["set_variable off", "wait 0.5", "say end"])"#,
    );
    assert_eq!(stage.frames(3), ["end"]);
}

#[test]
fn one_foreground_event_runs_at_a_time_and_the_rest_wait_in_order() {
    let mut stage = Stage::new(
        r#"(name: "a", actions: ["say a", "wait 0.25", "say a end"]),
           (name: "b", actions: ["say b"]),
           (name: "aside", background: true, actions: ["say aside"]),
           (name: "c", actions: ["say c"])"#,
    );
    assert_eq!(stage.frame(), ["a", "aside"]);
    assert_eq!(stage.frame(), ["a end", "b", "c"]);
}

#[test]
fn a_queued_event_is_checked_again_when_its_turn_comes() {
    let mut stage = Stage::new(
        r#"(name: "a", actions: ["wait 0.25", "set_variable met"]),
           (name: "b", conditions: ["not variable_set met"], actions: ["say b"])"#,
    );
    assert_eq!(stage.frames(4), NOTHING);
}

#[test]
fn a_chance_is_not_asked_twice() {
    let mut stage = Stage::new(
        r#"(name: "a", trigger: Bell, actions: ["wait 0.25"]),
           (name: "b", trigger: Bell, conditions: ["chance 0.5"], actions: ["say b"])"#,
    );
    stage.frame();
    let mut luck = Chance::seeded(1);
    for _ in 0..20 {
        stage.ring();
        assert_eq!(stage.frames(2).len(), usize::from(luck.happens(0.5)));
    }
    assert_eq!(*stage.world().resource::<Chance>(), luck);
}

#[test]
fn enter_events_do_their_instant_steps_on_arrival_and_queue_for_the_rest() {
    let mut stage = Stage::new(
        r#"(name: "trip", actions: ["goto cave", "say arrived", "wait 0.5", "say trip over"]),
           (name: "set_up", room: "cave", trigger: Enter, actions: ["say set up", "dialog Boo", "say done"])"#,
    );
    assert_eq!(stage.frame(), ["set up", "arrived"]);
    assert_eq!(stage.frame(), NOTHING);
    assert_eq!(stage.frame(), ["trip over", "Boo"]);
    assert_eq!(stage.send(Intent::Confirm), ["done"]);
}

#[test]
fn call_runs_inside_its_caller_and_never_queues() {
    let mut stage = Stage::new(
        r#"(name: "a", actions: ["call sub", "say back"]), (name: "b", actions: ["say b"]),
           (name: "sub", trigger: Called, actions: ["say in", "wait 0.25"])"#,
    );
    assert_eq!(stage.frame(), ["in"]);
    assert_eq!(stage.frame(), ["back", "b"]);
}

#[test]
fn a_lock_is_released_when_its_event_ends_fails_or_is_cancelled() {
    for (rest, cancel) in [
        ("wait 0.25", false),
        ("probe a,0", false),
        ("wait 99", true),
    ] {
        let mut stage = Stage::running(&format!(r#""lock_controls", "{rest}""#));
        stage.frame();
        assert!(stage.is_locked());
        if cancel {
            stage.engine().cancel("main").unwrap();
        }
        stage.frame();
        assert!(!stage.is_locked(), "after `{rest}`");
    }
}

#[test]
fn a_kept_lock_is_handed_on_and_a_spare_unlock_is_harmless() {
    let mut stage = Stage::new(
        r#"(name: "a", actions: ["unlock_controls", "lock_controls keep"]),
           (name: "b", trigger: Bell, actions: ["unlock_controls", "unlock_controls"])"#,
    );
    stage.frames(3);
    assert!(stage.is_locked() && !stage.is_busy());
    stage.ring();
    stage.frame();
    assert!(!stage.is_locked());
    assert_eq!(stage.take_problems(), NOTHING);
}

#[test]
fn a_failed_event_keeps_no_lock() {
    let mut stage = Stage::running(r#""lock_controls keep", "probe a,0""#);
    stage.frames(2);
    assert!(!stage.is_locked());
}

#[test]
fn an_unlock_leaves_the_lock_of_another_event() {
    let mut stage = Stage::new(
        r#"(name: "a", actions: ["lock_controls", "wait 9"]), (name: "b", background: true, actions: ["unlock_controls"])"#,
    );
    stage.frame();
    assert!(stage.is_locked());
}

#[test]
fn a_lock_never_blocks_a_dialogue() {
    let mut stage = Stage::running(
        r#""lock_controls", "dialog One", (choice: [(text: "Yes", then: ["say Good"])])"#,
    );
    stage.frame();
    stage.send(Intent::Confirm);
    assert_eq!(stage.send("1"), ["Good"]);
}

#[test]
fn the_event_that_teleports_goes_on_and_the_old_rooms_others_are_cancelled() {
    let mut stage = Stage::new(
        r#"(name: "ambience", room: "quay", background: true, actions: ["lock_controls", "probe gulls,99"]),
           (name: "clock", background: true, actions: ["wait 0.5", "say global"]),
           (name: "cross", room: "quay", actions: ["goto bank", "wait 0.25", "say landed", "probe stay,99"]),
           (name: "late", room: "quay", actions: ["say late"])"#,
    );
    stage.enter("quay");
    assert_eq!(
        stage.logged_frame(),
        ["start gulls", "update gulls", "cleanup gulls RoomLeft"]
    );
    assert!(!stage.is_locked());
    assert_eq!(stage.frames(2), ["landed", "global"]);

    stage.take_log();
    stage.enter("hill");
    assert_eq!(
        stage.logged_frame(),
        ["cleanup stay RoomLeft"],
        "it belongs to the new room"
    );
}

#[test]
fn nothing_triggers_while_triggers_are_held() {
    let mut stage = Stage::new(
        r#"(name: "a", room: "cave", actions: ["say rising"]),
           (name: "b", room: "cave", trigger: Enter, actions: ["say set up", "dialog Boo"])"#,
    );
    stage.frame();
    stage.engine().hold_triggers(true);
    stage.enter("cave");
    assert_eq!(stage.frames(3), ["set up"]);
    stage.engine().hold_triggers(false);
    assert_eq!(stage.frame(), ["Boo"]);
    assert_eq!(stage.send(Intent::Confirm), ["rising"]);
}

#[test]
fn one_press_has_one_consumer() {
    let mut stage = Stage::running(r#""dialog One", "dialog Two", "say end""#);
    assert_eq!(stage.frame(), ["One"]);
    assert_eq!(stage.send(Intent::Confirm), ["Two"]);
    assert_eq!(stage.world().resource::<Intents>().current(), None);
    assert_eq!(stage.frames(3), NOTHING);
    assert_eq!(stage.send(Intent::Confirm), ["end"]);
}

#[test]
fn dialogues_queue() {
    let mut stage = Stage::new(
        r#"(name: "a", actions: ["dialog_as Ada,One", "dialog Three"]), (name: "b", background: true, actions: ["dialog Two"])"#,
    );
    assert_eq!(stage.frame(), ["Ada: One"]);
    assert_eq!(
        stage.dialogue().current(),
        Some(&Prompt::line(Some("Ada"), "One"))
    );
    assert_eq!(stage.send(Intent::Confirm), ["Two"]);
    assert_eq!(stage.send(Intent::Confirm), ["Three"]);
}

#[test]
fn a_failed_or_cancelled_event_leaves_no_dialogue_open() {
    for (other, cancel) in [("probe a,0", false), ("wait 9", true)] {
        let mut stage = Stage::running(&format!(
            r#"(parallel: [["dialog Hi"], [(choice: [(text: "A")])], ["{other}"]])"#
        ));
        stage.frame();
        if cancel {
            stage.engine().cancel("main").unwrap();
        }
        stage.frame();
        assert_eq!(stage.dialogue().current(), None);
        assert!(!stage.is_busy());
        let changes = stage
            .world_mut()
            .resource_mut::<Messages<DialogueChanged>>()
            .drain()
            .last();
        assert_eq!(changes, Some(DialogueChanged(None)));
    }
}

#[test]
fn an_error_names_file_line_and_event_and_the_game_goes_on() {
    let mut stage = Stage::new(
        "(name: \"a\", actions: [\n\"variable_math x,/,0\"]), (name: \"b\", actions: [\"say b\"])",
    );
    assert_eq!(stage.frame(), ["b"]);
    let problem = stage
        .world_mut()
        .resource_mut::<Messages<ScriptProblem>>()
        .drain()
        .next()
        .unwrap()
        .0;
    assert_eq!(problem.place.to_string(), "test.events.ron:2:1");
    assert_eq!(
        problem.summary(),
        "division by zero; the event `a` was stopped"
    );
}

#[test]
fn a_script_that_never_pauses_is_stopped() {
    let enter_chain: String = (0..40)
        .map(|n| {
            format!(
                r#"(name: "e", room: "r{n}", trigger: Enter, actions: ["goto r{}"]),"#,
                n + 1
            )
        })
        .collect();
    for (events, cause) in [
        (
            r#"(name: "a", actions: [(while: [], do: [])])"#,
            "100000 steps without pausing",
        ),
        (
            r#"(name: "a", trigger: While, actions: [(while: [], do: ["set_variable x"])])"#,
            "100000 steps",
        ),
        (
            r#"(name: "a", actions: ["call a"])"#,
            "calls nest more than 256 deep",
        ),
        (
            r#"(name: "a", actions: [(parallel: [["call a"], ["call a"]])])"#,
            "calls nest more than 256 deep",
        ),
        (
            r#"(name: "a", actions: ["wait 0", (parallel: [["call a"], ["call a"]])])"#,
            "1024 parallel branches",
        ),
        (
            &format!(r#"{enter_chain} (name: "a", actions: ["goto r0"])"#),
            "32 `Enter` events in a row",
        ),
    ] {
        let mut stage = Stage::new(events);
        let problems: Vec<_> = (0..15)
            .flat_map(|_| (stage.frame(), stage.take_problems()).1)
            .collect();
        assert!(
            problems.len() == 1 && problems[0].contains(cause),
            "{cause}: {problems:?}"
        );
        assert_eq!(stage.engine().running().count(), 0);
    }
}

#[test]
fn events_that_set_each_other_off_do_not_freeze_the_frame() {
    let mut stage = Stage::new(
        r#"(name: "a", actions: ["say a", "start_event b"]), (name: "b", trigger: Called, actions: ["say b", "start_event a"])"#,
    );
    assert_eq!(stage.frames(4), ["a", "b", "a", "b"]);
}

#[test]
fn waits_follow_virtual_time() {
    let mut stage = Stage::running(r#""wait 0.5", "say done""#);
    assert_eq!(stage.frames(2), NOTHING);
    stage.world_mut().resource_mut::<Time<Virtual>>().pause();
    assert_eq!(stage.frames(10), NOTHING);
    stage.world_mut().resource_mut::<Time<Virtual>>().unpause();
    assert_eq!(stage.frame(), ["done"]);
}
