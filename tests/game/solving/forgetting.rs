//! The reductions forget nothing that decides a game.

use super::{dead_end, solve, win};

#[test]
fn a_night_that_comes_round_can_seal_a_dead_end() {
    let world = r#"(nighttime: 2, night_length: 2, rooms: {"coop": ()}, items: {
        "egg": (location: "player"), "nest": (container: true, scenery: true, location: "coop"),
    })"#;
    let events = r#"(name: "a", trigger: Command(["put egg in nest"]), conditions: ["has_item egg"], actions: [
        "proceed", (if: ["item_at egg,nest"], then: ["win"], else: ["move_item egg,storage"]),
    ])"#;
    let report = solve(world, &[events]);
    assert_eq!(win(&report), "put egg in nest");
    assert_eq!(dead_end(&report), "wait; wait; wait; put egg in nest");
}

#[test]
fn a_scene_that_has_played_once_does_not_delay_a_later_race() {
    let world = r#"(nighttime: None, rooms: {
        "mill": (doors: {"east": "weir"}), "weir": (doors: {"west": "mill"}),
    })"#;
    let events = r#"
        (name: "view", room: "weir", once: true, trigger: Enter, actions: ["wait 0.4"]),
        (name: "pull", room: "mill", once: true, trigger: Command(["pull"]), actions: ["start_event sluice"]),
        (name: "sluice", trigger: Called, background: true, actions: ["set_variable dry", "wait 0.25", "clear_variable dry"]),
        (name: "wade", room: "weir", trigger: Command(["wade"]), conditions: ["variable_set dry"], actions: ["win"])"#;
    assert_eq!(
        win(&solve(world, &[events])),
        "go east; go west; pull; go east; wade"
    );
}

#[test]
fn a_bound_on_the_turn_is_read_as_the_script_reads_it() {
    let world = r#"(nighttime: None, rooms: {"kitchen": ()})"#;
    let events = r#"(name: "serve", trigger: Command(["serve"]), conditions: ["turn_is  > , 2 ,"], actions: ["win"])"#;
    let report = solve(world, &[events]);
    assert_eq!(win(&report), "wait; wait; wait; serve");
    assert!(report.dead_end.is_none());
}

#[test]
fn a_variable_that_nothing_tests_can_still_fail_a_script() {
    let world = r#"(nighttime: None, rooms: {"range": ()})"#;
    let events = r#"
        (name: "boast", trigger: Command(["boast"]), actions: ["set_variable shots,countless"]),
        (name: "shoot", trigger: Command(["shoot"]), actions: ["variable_math shots,+,1", "win"])"#;
    let report = solve(world, &[events]);
    assert_eq!(dead_end(&report), "boast");
    assert_eq!(report.failures[0].commands, ["boast", "shoot"]);
}
