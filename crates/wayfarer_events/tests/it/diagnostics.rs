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

#[test]
fn faults_in_expressions() {
    let report = rendered(
        "quay.events.ron",
        r#"(
    variables: {"gold": 10, "title": "Sir", "brave": false},
    events: [(
        name: "a",
        conditions: ["{gold}", "{gold = 5}", "{0 < gold < 9}", "{brave && true}", "gold > 5", "{brave} or 1"],
        actions: [
            "say Café: {gold +} and {(gold + 1} and {'open}",
            "say {mxa(1, 2)} {clamp(gold, 1)} {say(1)} {variable_set()} {chance(2)}",
            "say {title * 2} {gold == 'ten'} {if gold then 1} {1 / 0}",
            "probe tag,{gold > 1}",
            "wait {title}",
            "set_variable gold,{title}",
            "variable_math title,+,1",
            "set_variable {gold},1",
        ],
    )],
)"#,
    );
    assert_snapshot!(report);
}

#[test]
fn faults_in_parameters_and_behaviours() {
    let report = rendered(
        "quay.events.ron",
        r#"(
    behaviours: {"chest": (params: ["size:int"], variables: {"open": false}, events: [
        (name: "pry", trigger: Called, actions: ["say {self.open + size}", "call lid"]),
    ])},
    events: [
        (name: "gift", trigger: Called, params: ["what:name", "n:int=many", "x:itn"], locals: {"what": 1}),
        (name: "eager", params: ["n:int"], conditions: ["{n > 1}"]),
        (name: "a", trigger: Bell("{self}"), actions: [
            "call gift",
            "call gift,gem,two",
            "call gift,gem,{n > 1}",
            "call gift,gem,1,2,3",
            "break",
            (cases: [], else: []),
        ]),
    ],
)"#,
    );
    assert_snapshot!(report);
}
