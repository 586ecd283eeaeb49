use insta::assert_snapshot;

use crate::stage::*;
use wayfarer_events::prelude::*;

fn rendered(name: &str, text: &str) -> String {
    let mut stage = Stage::empty();
    stage.add_events(name, text).update();
    assert_eq!(stage.take_log(), NOTHING, "nothing runs");
    stage.load_problems().to_string()
}

#[test]
fn faults_in_lines() {
    let report = rendered(
        "quay.events.ron",
        r#"(
    room: "quay",
    events: [
        (
            name: "ferryman",
            conditions: ["not varaible_set crossed", "chance 0.5", "say hello"],
            actions: [
                "probe fine",
                "dialgo Ho there!",
                "wait soon",
                "wait 1,2",
                "wait,1",
                "wait -1",
                "variable_math gold,^",
                "set_variable gold 5",
                "say \"Café\" \u{2014} costs {price",
                "call cros",
                "call elsewhere",
                "variable_set crossed",
                "",
            ],
        ),
        (name: "cross", trigger: Caled),
        (name: "Cross", trigger: Enter("quay")),
        (name: "elsewhere", room: "hill"),
    ],
)"#,
    );
    assert_snapshot!(report);
}

#[test]
fn faults_in_shape() {
    let report = rendered(
        "quay.events.ron",
        r#"(
    events: [
        (name: "a", actoins: ["wiat 1"], once: "yes"),
        (name: "b", name: "c", colour: 3),
        (actions: ["say I have no name"]),
        (name: "d", actions: [
            (if: ["chance 2"], then: ["say x"], els: ["say y"]),
            (while: [], then: []),
            (choice: [(text: "A", then: "say x")]),
            7,
        ]),
    ],
)"#,
    );
    assert_snapshot!(report);
}

#[test]
fn faults_in_syntax() {
    let files = [
        (
            "comma.events.ron",
            "(events: [\n    (name: \"a\"\n     actions: []),\n])",
        ),
        ("open.events.ron", "(events: [\n    (name: \"a\"),\n"),
        ("quotes.events.ron", "(events: [(name: “a”)])"),
        (
            "escape.events.ron",
            r#"(events: [(name: "a", actions: ["say a\, b"])])"#,
        ),
        (
            "comma.events.json",
            "{\"events\": [\n  {\"name\": \"é\",}\n]}",
        ),
        ("empty.events.ron", ""),
        ("notes.txt", "()"),
    ];
    let report = files.map(|(name, text)| rendered(name, text)).join("\n\n");
    assert_snapshot!(report);
}

#[test]
fn a_flood_of_faults_is_cut_short() {
    let mut stage = Stage::running(&r#""nope","#.repeat(3000));
    stage.update();
    let problems = stage.load_problems();
    assert_eq!(problems.len(), 1001);
    assert_eq!(
        problems[1000].message,
        "only the first 1000 problems are listed"
    );
}
