//! Loops that nothing can leave.

use super::*;

/// An event with these fields and a loop, and the other events.
fn with(fields: &str, tests: &str, body: &str, others: &str) -> String {
    format!(
        r#"(name: "a", {fields} actions: ["set_variable on", "set_variable n,0", "say {{on}} {{n}}",
            (while: [{tests}], do: [{body}]), "clear_variable on"]), {others}"#
    )
}

const ON: &str = r#""variable_set on""#;
const MENU: &str =
    r#"(choice: [(text: "Buy", then: ["transfer_money player,1,player"]), (text: "Leave")])"#;

#[test]
fn a_loop_that_nothing_can_leave_is_found() {
    let queued = r#"(name: "b", trigger: Turn, actions: ["clear_variable on"])"#;
    let helper = r#"(name: "b", trigger: Called, actions: ["dialog Hi", "return"])"#;
    for (fields, tests, body, others, at) in [
        ("", ON, MENU, "", "variable_set"),
        (r#"room: "quay","#, ON, MENU, queued, "variable_set"),
        (
            "",
            ON,
            r#""set_variable on,yes", "call b""#,
            helper,
            "variable_set",
        ),
        ("", "", MENU, "", "Buy"),
        ("", "", r#""wait 1""#, "", "wait"),
        (
            r#"room: "quay","#,
            "",
            r#""lock_controls", "wait 1""#,
            "",
            "lock",
        ),
        (
            "background: true,",
            ON,
            r#""say Hi""#,
            queued,
            "variable_set",
        ),
        (
            "",
            "",
            r#"(while: [], do: ["break"]), "say Hi""#,
            "",
            "break",
        ),
        (
            "",
            r#""variable_is n,<,3""#,
            r#""variable_math n,-,1""#,
            "",
            "variable_is",
        ),
        ("", r#""variable_is n,<=,on""#, "", "", "variable_is"),
        (
            "",
            r#""has_item coin""#,
            r#""variable_math n,+,1""#,
            "",
            "has_item",
        ),
    ] {
        let events = with(fields, tests, body, others)
            .replace(r#""set_variable on","#, r#""set_variable on,1","#);
        assert_events(
            &events,
            &[("endless-loop", &format!("\"{at}"), "a`, nothing can leave")],
        );
    }
}

#[test]
fn any_way_out_of_a_loop_will_do() {
    let other = |fields: &str, line: &str| format!(r#"(name: "b", {fields}, actions: ["{line}"])"#);
    let called = |line| other("trigger: Called", line);
    let timer = |line| other("background: true", line);
    let option = |line| format!(r#"(choice: [(text: "Leave", then: ["{line}"])])"#);
    let none = String::new;
    for (fields, tests, body, others) in [
        ("", ON, option("clear_variable on"), none()),
        ("", ON, option("set_variable on,false"), none()),
        ("", "", option("break"), none()),
        (
            "",
            "",
            format!("(while: [], do: [{}])", option("return")),
            none(),
        ),
        ("", "", option("cancel_event a"), none()),
        ("", ON, option("call b"), called("clear_variable on")),
        ("", "", option("call b"), called("cancel_event b")),
        ("", ON, MENU.into(), timer("clear_variable on")),
        ("", "", MENU.into(), timer("cancel_event a")),
        (
            "",
            r#""variable_is n,<,3""#,
            r#""variable_math n,+,1""#.into(),
            none(),
        ),
        (
            "",
            r#""not variable_is n,>=,3""#,
            r#""variable_math n,+,1""#.into(),
            none(),
        ),
        ("", r#""variable_set on", "chance 0.5""#, none(), none()),
        (
            "",
            r#""has_item coin""#,
            r#""move_item coin,bank""#.into(),
            none(),
        ),
        ("", "", r#""add_to_stack coin,-1""#.into(), none()),
        ("background: true,", "", r#""wait 1""#.into(), none()),
        (
            r#"room: "quay","#,
            "",
            r#""call b""#.into(),
            called("wait 1"),
        ),
    ] {
        assert_events(&with(fields, tests, &body, &others), &[]);
    }
    assert_events(
        r#"(name: "a", actions: [(parallel: [
            [(while: ["not variable_set done"], do: ["wait 1"])], ["wait 5", "set_variable done"]])])"#,
        &[],
    );
}

#[test]
fn a_loop_over_a_local_or_an_expression_is_followed() {
    let with = |test: &str, line: &str| {
        format!(
            r#"(name: "a", locals: {{"i": 0, "j": 0}}, actions: [(while: ["{test}"], do: ["{line}"])])"#
        )
    };
    for test in ["{i < 3}", "{i * 2 < 3}", "variable_is i,<,3"] {
        assert_events(
            &with(test, "set_variable j,{j + 1}"),
            &[("endless-loop", &format!("\"{test}"), "")],
        );
        assert_events(&with(test, "set_variable i,{i + 1}"), &[]);
        assert_events(&with(test, "variable_math i,+,1"), &[]);
    }
}

#[test]
fn a_starting_value_ends_no_loop_but_the_host_may() {
    let events = r#"(variables: {"open": false}, events: [
        (name: "a", actions: ["set_variable open", (while: ["{open}"], do: ["dialog Hi"])])])"#;
    let by_host = r#"external: (sets: ["open"])"#;
    for (fields, expected) in [
        ("", &[("endless-loop", "\"{open}", "")][..]),
        (by_host, &[]),
    ] {
        let folder = with_fields(fields, "");
        folder.write("a.events.ron", events);
        assert_lints(&folder, expected);
    }
}
