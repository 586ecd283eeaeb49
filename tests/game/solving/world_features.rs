//! Carry limits, switches, keyless and two-way doors, and corpses.

use super::{WIN_IN_VAULT, solve_with, solver, typed, verdict, win};
use crate::{folder::GameFolder, lints::assert_lints};
use bevy_wayfarer::tools::SolveReport;

fn solve(world: &str, events: &str) -> SolveReport {
    let folder = GameFolder::new(&format!("(nighttime: None, {world})"), events);
    solve_with(solver(), |app| folder.set_up(app))
}

#[test]
fn an_idle_thing_is_dropped_to_make_room() {
    let world = r#"carry_limit: 1, rooms: {"hall": ()},
        items: {"leaf": (location: "player"), "gem": (location: "hall")}"#;
    let rich = r#"(name: "rich", conditions: ["has_item gem"], actions: ["win"])"#;
    assert_eq!(win(&solve(world, rich)), "drop leaf; take gem");
}

#[test]
fn taking_an_idle_thing_can_be_a_dead_end() {
    let world = r#"carry_limit: 1, rooms: {"hall": ()},
        items: {"leaf": (location: "hall"), "gem": (location: "hall")}"#;
    let events = r#"(name: "rich", conditions: ["has_item gem"], actions: ["win"]),
        (name: "sticky", trigger: Command(["drop *"]), actions: ["say It sticks."])"#;
    assert_eq!(typed(&solve(world, events).dead_end).unwrap(), "take leaf");
}

#[test]
fn a_light_is_switched_on_to_win_and_off_to_get_stuck() {
    let world = r#"rooms: {"hall": (dark: true)},
        items: {"lamp": (switchable: true, location: "player"), "gem": (location: "hall")}"#;
    let report = solve(
        world,
        r#"(name: "rich", conditions: ["has_item gem"], actions: ["win"])"#,
    );
    assert_eq!(win(&report), "switch on lamp; take gem");
    assert_eq!(typed(&report.dead_end).unwrap(), "drop lamp");
}

#[test]
fn a_keyless_door_is_opened() {
    let world = r#"rooms: {"hall": (doors: {"north": "vault"}, locked: {"north": (keyless: true)}), "vault": ()}"#;
    let report = solve(world, WIN_IN_VAULT);
    assert_eq!(
        (&*win(&report), verdict(&report)),
        ("open north; go north", (Some(true), true))
    );
}

#[test]
fn a_two_way_door_can_be_locked_with_its_key_out_of_reach() {
    let world = r#"items: {"key": (key: 1, location: "player")}, rooms: {
        "hall": (two_way_doors: {"east": "yard"}, locked: {"east": (key: 1, closed: false)}, doors: {"north": "vault"}),
        "yard": (doors: {"down": "hall"}), "vault": ()}"#;
    assert!(solve(world, WIN_IN_VAULT).dead_end.is_none());
    // The key can be left in the yard, with the only way there locked from inside.
    let world = world.replace(r#", doors: {"north": "vault"}"#, "").replace(
        r#"{"down": "hall"}"#,
        r#"{"down": "hall", "north": "vault"}"#,
    );
    let dead_end = typed(&solve(&world, WIN_IN_VAULT).dead_end).unwrap();
    assert!(
        dead_end.contains("close") && dead_end.ends_with("go down"),
        "{dead_end}"
    );
}

#[test]
fn a_script_opens_both_sides_and_the_lints_know_the_way_back() {
    let world = r#"rooms: {"hall": (), "vault": (two_way_doors: {"south": "hall"}, locked: {"south": ()})}"#;
    let events = format!(
        r#"(name: "a", trigger: Command(["knock"]), actions: ["open_door hall,north"]), {WIN_IN_VAULT}"#
    );
    assert_lints(&GameFolder::new(&format!("({world})"), &events), &[]);
    assert_eq!(win(&solve(world, &events)), "knock; go north");
}

#[test]
fn a_takable_corpse_is_an_item_to_scripts() {
    let world = r#"rooms: {"hall": ()},
        monsters: {"rat": (location: "hall", takable: true, status: (active: true, harmless: true))}"#;
    for (condition, solution) in [
        ("has_item rat", "attack rat; take rat"),
        ("item_count rat,==,1", "attack rat; take rat"),
        ("item_at rat,hall", "attack rat"),
    ] {
        let events = format!(
            r#"(name: "a", conditions: ["{condition}"], actions: ["move_item rat,storage", "win"])"#
        );
        assert_lints(&GameFolder::new(&format!("({world})"), &events), &[]);
        assert_eq!(win(&solve(world, &events)), solution);
        let fixed = GameFolder::new(
            &format!("({})", world.replace("takable: true,", "")),
            &events,
        );
        assert!(fixed.check()[0].contains("monster"), "{:?}", fixed.check());
    }
}
