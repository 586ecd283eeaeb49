use wayfarer_events::{Standing, prelude::*};

use crate::stage::*;

#[test]
fn rising_starts_each_time_its_conditions_become_true() {
    let mut stage =
        Stage::new(r#"(name: "a", conditions: ["variable_set on"], actions: ["say up"])"#);
    for _ in 0..2 {
        assert_eq!(stage.frames(2), NOTHING);
        stage.set("on", true);
        assert_eq!(stage.frames(3), ["up"]);
        stage.set("on", false);
    }
}

#[test]
fn rising_sees_a_fall_and_a_rise_within_one_frame() {
    let mut stage = Stage::new(
        r#"(name: "a", conditions: ["not variable_set off"], actions: ["say a", "set_variable off"]),
           (name: "b", actions: ["clear_variable off"])"#,
    );
    assert_eq!(stage.frames(4), ["a", "a"]);
}

#[test]
fn a_rooms_events_start_again_on_each_visit_unless_once() {
    let mut stage = Stage::new(
        r#"(name: "rising", room: "Cave", actions: ["say rising"]),
           (name: "enter", room: "cave", trigger: Enter, actions: ["say enter"]),
           (name: "first", room: "cave", trigger: Enter, once: true, actions: ["say first"]),
           (name: "anywhere", trigger: Enter, actions: ["say anywhere"]),
           (name: "global", actions: ["say global"])"#,
    );
    assert_eq!(stage.frames(2), ["global"]);
    stage.enter("cave");
    assert_eq!(stage.frames(2), ["enter", "first", "anywhere", "rising"]);
    stage.enter("hill");
    assert_eq!(stage.frames(2), ["anywhere"]);
    stage.enter("cave");
    assert_eq!(stage.frames(2), ["enter", "anywhere", "rising"]);
}

#[test]
fn while_runs_again_after_the_events_that_it_made_ready() {
    let mut stage = Stage::new(
        r#"(name: "loop", trigger: While, conditions: ["variable_is n,<,3"], actions: ["variable_math n,+,1", "say {n}"]),
           (name: "two", conditions: ["variable_is n,==,2"], actions: ["say two"])"#,
    );
    assert_eq!(stage.frames(5), ["1", "2", "two", "3"]);
}

#[test]
fn the_game_is_busy_until_a_chain_of_events_is_over() {
    let mut stage = Stage::new(
        r#"(name: "b", background: true, conditions: ["variable_set a"], actions: ["say b", "wait 99"]),
           (name: "a", actions: ["set_variable a"])"#,
    );
    stage.frame();
    assert!(stage.is_busy());
    assert_eq!(stage.frame(), ["b"]);
    assert!(!stage.is_busy(), "a background wait does not count");
}

#[test]
fn a_while_event_that_changes_nothing_lets_the_game_rest() {
    let mut stage =
        Stage::new(r#"(name: "a", trigger: While, actions: ["set_variable x", "wait 0.25"])"#);
    let busy: Vec<_> = (0..7).map(|_| (stage.frame(), stage.is_busy()).1).collect();
    assert_eq!(busy, [true, true, true, false, false, false, false]);
}

#[test]
fn a_custom_trigger_gets_its_parameters_and_hears_of_the_end() {
    let mut stage = Stage::new(
        r#"(name: "low", trigger: Bell("do, re"), conditions: ["variable_set never"], actions: ["say no"]),
           (name: "first", trigger: Bell(["mi", "do, re"]), actions: ["say first"]),
           (name: "second", trigger: Bell("do, re"), actions: ["say second"])"#,
    );
    stage.frame();
    let ring = |stage: &mut Stage, note: &str| {
        EventEngine::fire_first(stage.world_mut(), |bell: &Bell, _| {
            bell.notes.iter().position(|own| own == note)
        })
    };
    assert_eq!(ring(&mut stage, "do"), None);
    let (event, position) = ring(&mut stage, "do, re").unwrap();
    assert!(stage.engine().is_pending(&event) && position == 1);
    assert_eq!(stage.frames(2), ["first"]);
    assert_eq!(stage.take_log(), ["bell Some(Finished)"]);
}

#[test]
fn a_trigger_hears_of_an_event_that_lost_its_turn() {
    let mut stage = Stage::new(
        r#"(name: "a", actions: ["wait 0.5", "set_variable late"]),
           (name: "b", trigger: Bell, conditions: ["not variable_set late"], actions: ["say b"])"#,
    );
    stage.frame();
    stage.ring();
    assert_eq!(stage.frames(3), NOTHING);
    assert_eq!(stage.take_log(), ["bell None"]);
}

#[test]
fn a_faulty_condition_is_reported_once() {
    let mut stage =
        Stage::new(r#"(name: "a", conditions: ["variable_is x,>,1"], actions: ["say a"])"#);
    stage.set("x", "many");
    let problems: Vec<_> = (0..3)
        .flat_map(|_| (stage.frame(), stage.take_problems()).1)
        .collect();
    assert_eq!(
        problems,
        ["`many` and `1` are not both numbers; the event `a` did not start"]
    );
    stage.set("x", 2);
    assert_eq!(stage.frame(), ["a"]);
}

#[test]
fn explain_says_why_an_event_has_not_started() {
    let mut stage = Stage::new(
        r#"(name: "gate", trigger: Bell, conditions: ["variable_set key", "not variable_set alarm", "chance 0.5"]),
           (name: "far", room: "hill"), (name: "spent", once: true), (name: "risen"),
           (name: "long", actions: ["wait 9"]), (name: "next")"#,
    );
    stage.frames(2);
    let explain = |name| EventEngine::explain(stage.world(), name).unwrap();
    assert_eq!(
        explain("gate").to_string(),
        "`gate` waits for its trigger or a call\n  false  variable_set key\n  true   not variable_set alarm\n  ?      chance 0.5"
    );
    assert_eq!(
        ["hill/far", "spent", "risen", "long", "next"].map(|name| explain(name).standing),
        [
            Standing::OtherRoom("hill".into()),
            Standing::Done,
            Standing::Held,
            Standing::Running,
            Standing::Queued
        ]
    );
    assert!(EventEngine::explain(stage.world(), "nope").is_err());
    assert_eq!(
        stage.engine().running().next().unwrap().lines[0].0,
        "wait 9"
    );
}

#[test]
fn explain_does_not_say_that_a_background_event_waits_for_the_foreground() {
    let mut stage = Stage::new(
        r#"(name: "long", actions: ["set_variable wind", "wait 9"]),
           (name: "mill", background: true, conditions: ["variable_set wind"], actions: ["say Creak."])"#,
    );
    assert_eq!(stage.frame(), NOTHING);
    assert_eq!(
        EventEngine::explain(stage.world(), "mill")
            .unwrap()
            .to_string(),
        "`mill` is about to start\n  true   variable_set wind"
    );
    assert_eq!(stage.frame(), ["Creak."]);
}

#[test]
fn a_trigger_takes_numbers_and_flags_without_quotes() {
    #[derive(Params, PartialEq)]
    struct Below {
        height: f32,
        is_falling: bool,
    }
    impl wayfarer_events::Trigger for Below {}

    let mut stage = Stage::empty();
    stage.add_trigger::<Below>("Below");
    stage.edit(
        r#"(name: "a", trigger: Below(2.5, true), actions: ["say Low."]),
           (name: "b", trigger: Below([-3, false]), actions: ["say Under."])"#,
    );
    stage.frame();
    for (height, is_falling, said) in [(2.5, true, "Low."), (-3.0, false, "Under.")] {
        stage.world_mut().fire(Below { height, is_falling });
        assert_eq!(stage.frame(), [said]);
    }
}
