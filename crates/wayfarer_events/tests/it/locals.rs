//! Parameters, locals, and the blocks that leave or pick.

use wayfarer_core::prelude::*;
use wayfarer_events::prelude::*;

use crate::{saving::transfer, stage::*};

const GIFT: &str = r#"(
    name: "gift", trigger: Called, params: ["what:name", "n:int=1", "note:text?"], locals: {"left": 0},
    conditions: ["variable_is n,>,0"],
    actions: ["set_variable left,{10 - n}", "say {n} {what}, {left} left: {note}"],
)"#;

#[test]
fn parameters_and_locals_hide_variables() {
    let mut stage = Stage::new(&format!(
        r#"{GIFT}, (name: "main", actions: [
            "set_variable n,7", "call gift,Potion", "call gift,pelt,{{n - 5}},Hi, {{n}}!", "call gift,pelt,0", "say {{n}} {{left}}",
        ])"#
    ));
    assert_eq!(
        stage.frame(),
        ["1 potion, 9 left: 0", "2 pelt, 8 left: Hi, 7!", "7 0"]
    );
    assert_eq!(stage.world().resource::<Variables>().iter().count(), 1);
}

#[test]
fn each_call_has_its_own() {
    let mut stage = Stage::new(
        r#"(name: "count", trigger: Called, params: ["n:int"], actions: [
               (if: ["{n == 0}"], then: ["return"]), "call count,{n - 1}", "wait 0", "say {n}",
           ]),
           (name: "main", actions: [(parallel: [["call count,2"], ["call count,3"]])])"#,
    );
    assert_eq!(stage.frames(5), ["1", "1", "2", "2", "3"]);
}

#[test]
fn branches_share_the_locals_of_their_event() {
    let mut stage = Stage::new(
        r#"(name: "main", locals: {"n": 1}, actions: [
            (parallel: [["wait 0", "variable_math n,*,10"], [(parallel: [["variable_math n,+,2"]])]]), "say {n}",
        ])"#,
    );
    assert_eq!(stage.frames(2), ["30"]);
}

#[test]
fn they_are_saved_and_outlast_an_edit() {
    let events = |extra: &str| {
        format!(
            r#"(name: "slow", trigger: Called, params: ["n:int"], locals: {{{extra} "sum": 1}}, actions: [
                   "variable_math sum,+,{{n}}", "wait 0.5", "say {{n}} {{sum}} {{new}}",
               ]),
               (name: "main", conditions: ["{{go}}"], actions: ["start_event queued,8", "call slow,4"]),
               (name: "queued", trigger: Called, params: ["n:int"], conditions: ["{{n == 8}}"], actions: ["say queued {{n}}"])"#
        )
    };
    let (mut edited, mut loaded) = (Stage::new(&events("")), Stage::new(&events(r#""new": 6,"#)));
    edited.set("go", true);
    edited.frame();
    let running = edited.engine().running().next().unwrap();
    assert_eq!(
        running.locals,
        [("n".into(), 4.into()), ("sum".into(), 5.into())]
    );
    loaded.frame();
    assert_eq!(transfer(&edited, &mut loaded), NOTHING);
    edited.edit(&events(r#""new": 6,"#));
    for mut stage in [edited, loaded] {
        assert_eq!(stage.frames(4), ["4 5 6", "queued 8"]);
    }
}

#[test]
fn a_trigger_or_rust_hands_values_to_parameters() {
    let mut stage = Stage::new(
        r#"(name: "rung", trigger: Bell, params: ["times:int"], conditions: ["{times > 1}"], actions: ["say {times}"])"#,
    );
    stage.frame();
    for (rings, said) in [(1, vec![]), (3, vec!["3"])] {
        stage
            .world_mut()
            .fire(Firing::matching(|_: &Bell| true).with("times", rings));
        assert_eq!(stage.frame(), said);
    }
    stage
        .world_mut()
        .fire(Firing::event("rung").with("times", 5));
    assert_eq!(stage.frame(), ["5"]);
}

#[test]
fn a_local_that_holds_an_id_has_variables() {
    let mut stage = Stage::new(
        r#"(name: "burn", trigger: Called, params: ["it:name"], actions: [
               (if: ["variable_set it.fuel"], then: ["variable_math it.fuel,-,1"], else: ["set_variable it.fuel,9"]),
               "say {it} {it.fuel}",
           ]),
           (name: "main", actions: ["set_variable lamp.fuel,3", "call burn,lamp", "call burn,torch", "call burn,torch"])"#,
    );
    assert_eq!(stage.frame(), ["lamp 2", "torch 9", "torch 8"]);
    assert_eq!(stage.get("torch.fuel"), Some(8.into()));
}

#[test]
fn the_event_of_a_call_may_be_an_expression() {
    let mut stage = Stage::new(&format!(
        r#"{GIFT}, (name: "plain", trigger: Called, actions: ["say plain"]),
           (name: "main", locals: {{"which": "gift"}}, actions: [
               "call {{which}},gem,{{1 + 1}}", "set_variable which,plain", "call {{which}}", "set_variable which,no", "call {{which}}",
           ])"#
    ));
    assert_eq!(stage.frame(), ["2 gem, 8 left: 0", "plain"]);
    assert!(stage.take_problems()[0].starts_with("there is no event `no` here"));
}

#[test]
fn cases_run_the_first_that_holds() {
    let mut stage = Stage::running(
        r#"(while: ["{n < 4}"], do: [
            (cases: [(if: ["{n == 1}"], then: ["say one"]), (if: ["{n < 3}"], then: ["say few"])], else: ["say many"]),
            "variable_math n,+,1",
        ])"#,
    );
    assert_eq!(stage.frame(), ["few", "one", "few", "many"]);
}

#[test]
fn break_leaves_the_nearest_loop_and_return_the_event() {
    let mut stage = Stage::running(
        r#"(while: [], do: [
            (while: [], do: ["variable_math n,+,1", "break", "say never"]),
            "say {n}",
            (if: ["{n == 2}"], then: ["return"]),
        ]), "say never""#,
    );
    assert_eq!(stage.frame(), ["1", "2"]);
    assert!(!stage.engine().is_running("main"));
}

#[test]
fn leaving_a_parallel_block_ends_its_other_branches() {
    let mut stage = Stage::new(
        r#"(name: "long", trigger: Called, actions: ["probe long,99"]),
           (name: "main", actions: [
               (while: [], do: [(parallel: [["call long"], ["wait 0", (parallel: [["break"], ["say never"]])]])]),
               "say out",
           ])"#,
    );
    assert_eq!(stage.frames(2), ["out"]);
    assert_eq!(stage.take_log().last().unwrap(), "cleanup long Cancelled");
    assert!(!stage.engine().is_running("long"));
}

#[test]
fn a_once_option_is_left_out_after_it_has_been_chosen() {
    let menu = r#"(name: "menu", locals: {"asked": 0}, actions: [(while: [], do: [(choice: [
        (text: "Name?", once: true, then: ["variable_math asked,+,1"]),
        (text: "Job?", once: true),
        (text: "Bye after {asked * 10}", then: ["break"]),
    ])])])"#;
    let options = |stage: &Stage| match stage.dialogue().current() {
        Some(Prompt::Choice(texts)) => texts.clone(),
        _ => Vec::new(),
    };
    let (mut stage, mut loaded) = (Stage::new(menu), Stage::new(menu));
    stage.frame();
    assert_eq!(options(&stage), ["Name?", "Job?", "Bye after 0"]);
    stage.send(Intent::Choose(0));
    loaded.frame();
    transfer(&stage, &mut loaded);
    loaded.frame();
    assert_eq!(options(&loaded), ["Job?", "Bye after 10"]);
    assert_eq!(loaded.world().resource::<Variables>().iter().count(), 0);
    loaded.send(Intent::Choose(1));
    assert!(!loaded.engine().is_running("menu"));
}

#[test]
fn a_menu_ends_when_its_once_options_have_run_out() {
    let mut stage =
        Stage::running(r#"(while: [], do: [(choice: [(text: "Only", once: true)])]), "say out""#);
    stage.frame();
    assert_eq!(stage.send(Intent::Choose(0)).last().unwrap(), "out");
    assert_eq!(stage.take_problems(), NOTHING);
}

#[test]
fn the_text_in_locals_has_a_limit() {
    let mut stage = Stage::new(
        r#"(name: "deep", trigger: Called, params: ["words:text"], actions: ["call deep,{words}"]),
           (name: "main", actions: ["call deep,{long}"])"#,
    );
    stage.set("long", "x".repeat(60_000));
    stage.frame();
    assert!(stage.take_problems()[0].starts_with("the event's locals hold over 4 MiB of text"));
}
