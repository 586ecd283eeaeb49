//! Choices while the game changes around them.

use bevy_wayfarer::prelude::*;

use crate::folder::*;

fn pay(name: &str, background: bool, others: &str) -> String {
    format!(
        r#"(name: "{name}", trigger: Turn, once: true, background: {background}, actions: [
            (choice: [(text: "Pay {name}", if: ["has_item coin"], then: ["move_item coin,storage"]), {others}]),
            "say Bye from {name}."]),"#
    )
}

#[test]
fn a_queued_choice_loses_an_option_that_no_longer_holds() {
    let no = r#"(text: "No")"#;
    for events in [
        pay("ada", false, no) + &pay("ben", true, no),
        pay("ada", true, no) + &pay("ben", false, no),
    ] {
        let folder = GameFolder::new(WORLD, &events);
        let mut play = folder.play();
        assert_eq!(play.lines(&["wait", "1"]).choices, ["No"]);
        assert_eq!(play.lines(&["undo", "2"]).choices, ["Pay ben", "No"]);
    }
}

#[test]
fn a_choice_with_no_option_left_is_skipped() {
    let folder = GameFolder::new(WORLD, &(pay("ada", false, "") + &pay("ben", true, "")));
    let reply = folder.play().lines(&["wait", "1"]);
    assert_eq!(reply.text, "Bye from ada.\nBye from ben.");
    assert!(reply.choices.is_empty());
}

#[test]
fn an_open_choice_follows_its_conditions_and_draws_no_more_luck() {
    let events = r#"(name: "ask", actions: [(choice: [
        (text: "Shout", if: ["not variable_set hoarse", "chance 1.0"], then: ["say Hey!"]),
        (text: "Never", if: ["chance 0.0"]), (text: "Wave", then: ["say You wave."])])])"#;
    let folder = GameFolder::new(WORLD, events);
    let mut play = folder.play();
    let mut choices_when = |is_hoarse: bool| {
        let mut variables = play.app().world_mut().resource_mut::<Variables>();
        match is_hoarse {
            true => variables.set("hoarse", true),
            false => variables.clear("hoarse"),
        }
        play.lines(&["save", "load"]).choices
    };
    assert_eq!(choices_when(true), ["Wave"]);
    assert_eq!(choices_when(false), ["Shout", "Wave"]);

    // The answer was typed while the option was still shown.
    (play.app().world_mut().resource_mut::<Variables>()).set("hoarse", true);
    let reply = play.lines(&["1"]);
    assert_eq!((&*reply.text, reply.choices), ("", vec!["Wave".into()]));
}

#[test]
fn a_shop_stops_offering_what_has_gone() {
    let world = WORLD.replace(r#""hat": "#, r#""oar": (), "hat": "#);
    let events = r#"(name: "shop", actions: ["open_shop hat:1,oar:2"])"#;
    let folder = GameFolder::new(&world, events);
    let mut play = folder.play();
    (play.app().world_mut().execute_line("move_item hat,bank")).unwrap();
    assert_eq!(play.lines(&["save"]).choices, ["oar (2)", "Leave"]);
}

#[test]
fn a_restored_choice_shows_its_question_again() {
    let choice = r#"(choice: [(text: "Yes"), (text: "No")])"#;
    for (before, question) in [
        (
            r#""dialog Hello.", "dialog_as Ada,Burn it?""#,
            "Ada: Burn it?",
        ),
        (r#""say Burn it?", "wait 0.1""#, "Burn it?"),
        (
            r#"(if: ["has_item coin"], then: ["call rich"], else: ["dialog Beg?"])"#,
            "Spend it?",
        ),
    ] {
        let events = format!(
            r#"(name: "ask", trigger: Command(["ask"]), actions: [{before}, {choice}]),
               (name: "rich", trigger: Called, actions: ["dialog Spend it?"])"#
        );
        let folder = GameFolder::new(WORLD, &events);
        let undone = folder.play().lines(&["ask", "save", "1", "undo"]);
        let loaded = folder.play().lines(&["load"]);
        for reply in [undone, loaded] {
            assert!(reply.text.ends_with(&format!("Gulls circle.\n{question}")));
            assert_eq!(reply.choices, ["Yes", "No"]);
        }
    }
}

#[test]
fn each_restored_choice_has_its_own_question_even_after_an_edit() {
    let events = r#"(name: "ask", trigger: Command(["ask"]), actions: [(parallel: [
        ["dialog Tea?", (choice: [(text: "Yes", then: ["say Poured."])])],
        ["dialog Cake?", (choice: [(text: "Please")])]])]),
        (name: "beg", trigger: Command(["beg"]), actions: ["dialog Alms?", (choice: [(text: "Here")])])"#;
    let folder = GameFolder::new(WORLD, events);
    (folder.play()).lines(&["ask", "save tea", "1", "save cake", "1", "beg", "save alms"]);
    folder.write_events(&events.replace(r#""Here")"#, r#""No"), (text: "Here")"#));
    for (slot, question) in [("tea", "Tea?"), ("cake", "Cake?"), ("alms", "Alms?")] {
        let reply = folder.play().lines(&[&format!("load {slot}")]);
        assert!(reply.text.ends_with(question), "{}", reply.text);
    }
}
