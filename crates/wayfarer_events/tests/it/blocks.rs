use wayfarer_core::prelude::*;

use crate::stage::*;

#[test]
fn if_takes_one_branch() {
    let mut stage = Stage::running(
        r#""set_variable a",
           (if: ["variable_set a", "is variable_set a"], then: ["say 1"], else: ["say no"]),
           (if: ["variable_set a", "not variable_set a"], then: ["say no"], else: ["say 2"]),
           (if: ["variable_set b"], then: ["say no"]), "say 3""#,
    );
    assert_eq!(stage.frame(), ["1", "2", "3"]);
}

#[test]
fn while_repeats_across_frames() {
    let mut stage = Stage::running(
        r#"(while: ["variable_is n,<,2"], do: ["variable_math n,+,1", "say {n}", "wait 0"]), "say end""#,
    );
    assert_eq!(
        [stage.frame(), stage.frame(), stage.frame()],
        [["1"], ["2"], ["end"]]
    );
}

#[test]
fn parallel_runs_branches_in_order_and_ends_with_the_last() {
    let mut stage = Stage::running(
        r#"(parallel: [
               ["say a", "wait 0.5", "say a end"],
               [(parallel: [["wait 0.25", "say b end"], [], ["say c"]]), "say inner end"],
               ["say d"],
           ]), (parallel: []), (parallel: [["say x"], ["say y"]]), "say end""#,
    );
    assert_eq!(stage.frame(), ["a", "c", "d"]);
    assert_eq!(stage.frame(), ["b end", "inner end"]);
    assert_eq!(stage.frame(), ["a end", "x", "y", "end"]);
}

#[test]
fn a_choice_leaves_out_failed_options_and_does_not_number_them() {
    let script = r#""set_variable gold,3", (choice: [
        (text: "Hidden", if: ["variable_set never"], then: ["say hidden"]),
        (text: "Pay {gold}, gladly", then: ["say paid"]),
        (text: "Leave", then: ["say left"]),
    ]), "say end""#;
    for (answer, said) in [
        (" 1 ".into(), "paid"),
        ("LEAVE".into(), "left"),
        (Intent::Choose(1), "left"),
    ] {
        let mut stage = Stage::running(script);
        stage.frame();
        assert_eq!(stage.dialogue().choices(), ["Pay 3, gladly", "Leave"]);
        for wrong in ["0", "3", "-1", "north", ""] {
            assert_eq!(stage.send(wrong), ["Choose by number, from 1 to 2."]);
        }
        assert_eq!(stage.send(Intent::Confirm), NOTHING);
        assert_eq!(stage.send(answer), [said, "end"]);
    }
}

#[test]
fn a_choice_with_no_option_left_is_skipped() {
    let mut stage =
        Stage::running(r#"(choice: [(text: "A", if: ["variable_set never"])]), "say end""#);
    assert_eq!(stage.frame(), ["end"]);
}

#[test]
fn call_prefers_the_callers_room_and_skips_what_cannot_run() {
    let mut stage = Stage::new(
        r#"(name: "main", room: "quay", actions: ["call greet", "call shut", "call gift", "call gift"]),
           (name: "greet", trigger: Called, actions: ["say global"]),
           (name: "greet", room: "quay", trigger: Called, actions: ["say local"]),
           (name: "shut", trigger: Called, conditions: ["variable_set open"], actions: ["say no"]),
           (name: "gift", trigger: Called, once: true, actions: ["say gift"])"#,
    );
    stage.enter("quay");
    assert_eq!(stage.frame(), ["local", "gift"]);
}

#[test]
fn an_event_can_cancel_another_or_itself() {
    let mut stage = Stage::new(
        r#"(name: "hum", background: true, actions: ["call inner"]), (name: "inner", trigger: Called, actions: ["probe a,9"]),
           (name: "main", actions: ["cancel_event inner", "cancel_event later", "say one", "cancel_event main", "say two"]),
           (name: "later", actions: ["say later"])"#,
    );
    assert_eq!(stage.frames(3), ["one"]);
    assert_eq!(
        stage.take_log(),
        ["start a", "update a", "cleanup a Cancelled"]
    );
}
