//! Behaviours that entities hold.

use bevy::prelude::*;
use wayfarer_events::prelude::*;

use crate::{saving::transfer, stage::*};

fn file(greeting: &str) -> String {
    format!(
        r#"(behaviours: {{"guard": (
            params: ["rank:int=1"],
            variables: {{"alarms": 0}},
            events: [
                (name: "watch", background: true, actions: ["probe {{self}},99"]),
                (name: "wake", trigger: Bell, once: true, background: true, actions: ["wait 0", "call report"]),
                (name: "report", trigger: Called, actions: [
                    "variable_math self.alarms,+,{{rank}}", "say {greeting} {{self}} {{self.alarms}}",
                ]),
            ],
        )}})"#
    )
}

fn spawn(stage: &mut Stage, id: &str, line: &str) -> Entity {
    stage.world_mut().spawn(Behaviours::new(id, [line])).id()
}

#[test]
fn each_holder_has_its_own_runs_marks_and_variables() {
    let mut stage = Stage::with_file(&file("I am"));
    spawn(&mut stage, "ann", "guard 3");
    stage.frame();
    stage.ring();
    assert_eq!(stage.frames(2), ["I am ann 3"]);
    spawn(&mut stage, "bob", "guard");
    stage.frame();
    stage.ring();
    assert_eq!(stage.frames(2), ["I am bob 1"]);
    assert_eq!(stage.engine().running().count(), 2);
}

#[test]
fn a_holder_that_goes_is_cleaned_up_and_leaves_nothing() {
    let mut stage = Stage::with_file(&file("I am"));
    spawn(&mut stage, "bob", "guard");
    for round in 0..3 {
        let ann = spawn(&mut stage, "ann", "guard 3");
        stage.frame();
        stage.ring();
        assert_eq!(stage.frames(2)[0], "I am ann 3", "{round}");
        stage.take_log();
        stage.world_mut().despawn(ann);
        assert_eq!(
            stage.logged_frame(),
            ["cleanup ann Cancelled", "update bob"]
        );
        assert_eq!(
            (stage.get("ann.alarms"), stage.engine().events().count()),
            (None, 3)
        );
        assert_eq!(stage.engine().summary().events.len(), 6);
    }
}

#[test]
fn holders_go_on_after_a_load_and_after_an_edit() {
    let (mut edited, mut loaded) = (
        Stage::with_file(&file("I am")),
        Stage::with_file(&file("It is")),
    );
    spawn(&mut edited, "ann", "guard 3");
    spawn(&mut edited, "bob", "guard 4");
    edited.frame();
    edited.ring();
    edited.frame();
    loaded.frame();
    spawn(&mut loaded, "bob", "guard 4");
    spawn(&mut loaded, "ann", "guard 3");
    assert_eq!(transfer(&edited, &mut loaded), NOTHING);
    edited.add_events("test.events.ron", file("It is"));
    for mut stage in [edited, loaded] {
        assert_eq!(stage.frames(2), ["It is ann 3", "It is bob 4"]);
    }
}

#[test]
fn a_run_does_not_pass_to_another_holder() {
    let (mut stage, mut loaded) = (
        Stage::with_file(&file("I am")),
        Stage::with_file(&file("I am")),
    );
    spawn(&mut stage, "ann", "guard");
    spawn(&mut loaded, "bob", "guard");
    stage.frame();
    loaded.frame();
    let warnings = transfer(&stage, &mut loaded);
    assert_eq!(
        warnings,
        ["the event `ann.guard.watch` was removed while it ran, so it is cancelled"]
    );
}

#[test]
fn a_faulty_holder_is_reported_and_the_game_goes_on() {
    let mut stage = Stage::with_file(&file("I am"));
    spawn(&mut stage, "ann", "guard");
    stage.frame();
    for (id, line, fault) in [
        (
            "bob",
            "gaurd",
            "there is no behaviour `gaurd`; did you mean `guard`?",
        ),
        (
            "bob",
            "guard high",
            "expected a whole number, found `high`; expected `guard rank:int=1`",
        ),
        (
            "bob",
            "guard {level}",
            "the parameters of a behaviour must be known at load",
        ),
        ("ann", "guard", "there are two holders `ann`"),
    ] {
        spawn(&mut stage, id, line);
        stage.frame();
        assert_eq!(stage.take_problems(), [fault]);
        assert_eq!(
            (stage.get("bob.alarms"), stage.engine().events().count()),
            (None, 3)
        );
    }
}

#[test]
fn no_line_keeps_hold_of_an_event_that_may_not_last() {
    let file = r#"(behaviours: {"door": (events: [(name: "open", trigger: Called)]),
                              "knocker": (params: ["at:event"], events: [(name: "knock", actions: ["call {at}"])])},
                  events: [EVENTS])"#;
    let spare = file.replace("EVENTS", r#"(name: "a", actions: ["call door.open"])"#);
    assert_eq!(
        Stage::with_file(&spare).faults(),
        ["there is no event `door.open` here"]
    );

    let mut stage = Stage::with_file(&file.replace("EVENTS", "").replace("at:event", "at:name"));
    spawn(&mut stage, "gate", "door");
    spawn(&mut stage, "ann", "knocker gate.door.open");
    stage.frame();
    assert!(stage.take_problems()[0].starts_with("there is no event `gate.door.open` here"));
}

#[test]
fn a_holder_that_comes_back_starts_afresh() {
    let mut stage = Stage::with_file(
        r#"(behaviours: {"asks": (events: [(name: "ask", actions: [
            "variable_math self.times,+,1", (choice: [(text: "Only {self.times}", once: true)]),
        ])])})"#,
    );
    for _ in 0..2 {
        let ann = spawn(&mut stage, "ann", "asks");
        stage.frame();
        assert_eq!(stage.dialogue().choices(), ["Only 1"]);
        stage.send(wayfarer_core::Intent::Choose(0));
        stage.world_mut().despawn(ann);
        stage.frame();
    }
}
