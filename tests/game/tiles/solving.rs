//! `wayfarer solve` on maps.

use bevy_wayfarer::tools::{Reduction, SolveReport};

use super::*;
use crate::solving::{solve_with, solver, typed};

const WIN_IN_HALL: &str = r#"(name: "goal", room: "hall", trigger: Enter, actions: ["win"])"#;

/// A search of single steps must come to the same verdict.
fn solve(objects: &[String], events: &[&str]) -> SolveReport {
    let folder = game_with(objects, &events.join(","));
    folder.write(
        "a.world.ron",
        WORLD.replace("nighttime: 30", "nighttime: None"),
    );
    let [by_regions, by_steps] = [solver(), solver().without(Reduction::Walks)]
        .map(|solver| solve_with(solver.no_drops(), |app| folder.set_up(app)));
    let verdict = |it: &SolveReport| {
        (
            it.winnable,
            it.dead_end.is_some(),
            it.losses.len(),
            it.unreached_events.len(),
            it.complete,
        )
    };
    assert_eq!(verdict(&by_regions), verdict(&by_steps));
    assert!(by_regions.complete);
    by_regions
}

#[test]
#[ignore = "needs an optimised build"]
fn a_walk_is_part_of_the_command_that_it_leads_to() {
    let report = solve(&[], &[WIN_IN_HALL]);
    assert_eq!(
        typed(&report.solution).unwrap(),
        "take key; open north; go north"
    );
    assert!(report.dead_end.is_none());
}

#[test]
#[ignore = "needs an optimised build"]
fn a_play_walks_round_a_trap() {
    let trap = r#"(name: "trap", room: "yard", trigger: Step, area: (x: 3, y: 1), actions: ["lose Snap."])"#;
    let report = solve(&[], &[WIN_IN_HALL, trap]);
    assert_eq!(report.losses[0].commands, ["go to 3,1"]);
    assert!(report.solution.is_some());
}

#[test]
#[ignore = "needs an optimised build"]
fn a_step_that_cannot_be_taken_back_is_a_dead_end() {
    let rockfall = r#"(name: "rocks", room: "yard", trigger: Step, area: (x: 1, y: 4), actions: ["add_collision rocks,1,3"])"#;
    assert_eq!(
        typed(&solve(&[], &[WIN_IN_HALL, rockfall]).dead_end).unwrap(),
        "go to 1,4"
    );
}

#[test]
#[ignore = "needs an optimised build"]
fn presses_talks_and_facings_are_tried() {
    let report = solve(
        &[],
        &[
            r#"(name: "a", room: "yard", trigger: Talk("ada"), actions: ["set_variable told"])"#,
            r#"(name: "b", room: "yard", trigger: Interact, area: (x: 3, y: 3), conditions: ["variable_set told"], actions: ["set_variable loose"])"#,
            r#"(name: "c", room: "yard", trigger: While, area: (x: 5, y: 1), actions: ["win"],
            conditions: ["variable_set loose", "char_at player", "char_facing player,up", "button_pressed"])"#,
        ],
    );
    assert_eq!(
        typed(&report.solution).unwrap(),
        "talk to ada; interact 3,3; interact 5,0"
    );
}

#[test]
#[ignore = "needs an optimised build"]
fn one_who_stands_blocks_the_way_and_one_who_wanders_does_not() {
    let guard = [object("character", "guard", (4, 1), &[])];
    assert_eq!(solve(&guard, &[WIN_IN_HALL]).winnable, Some(false));

    let folder = game_with(
        &guard,
        &format!(
            r#"{WIN_IN_HALL}, (name: "a", room: "yard", trigger: Enter, actions: ["char_wander guard,0.2"])"#
        ),
    );
    let report = solve_with(solver().no_drops(), |app| folder.set_up(app));
    assert_eq!((report.winnable, report.dead_end), (Some(true), None));
}

#[test]
fn a_win_is_replayed_though_the_one_to_talk_to_has_wandered_off() {
    let folder = game_with(
        &[object("character", "bo", (3, 2), &[("wander", "0.1")])],
        r#"(name: "dawdle", room: "yard", trigger: Enter, actions: ["wait 7"]),
        (name: "late", trigger: Turn, conditions: ["turn_is >,9"], actions: ["lose"]),
        (name: "meet", trigger: Talk("bo"), actions: ["win"])"#,
    );
    folder.write(
        "a.world.ron",
        WORLD.replace(r#""hall", tile: (1, 1)"#, r#""yard""#),
    );
    for seed in 0..3 {
        let report = solve_with(solver().no_drops().max_states(60).seed(seed), |app| {
            folder.set_up(app)
        });
        assert_eq!(typed(&report.solution).unwrap(), "go to 2,2; talk to bo");
    }
}

#[test]
fn an_idle_item_is_taken_if_it_is_in_the_way() {
    let folder = game_with(
        &[object("item", "hat", (4, 1), &[("solid", "true")])],
        WIN_IN_HALL,
    );
    folder.write(
        "a.world.ron",
        WORLD.replace(r#""hat": ()"#, r#""hat": (location: "yard")"#),
    );
    let report = solve_with(solver().no_drops(), |app| folder.set_up(app));
    assert!(typed(&report.solution).unwrap().contains("take hat"));
}

#[test]
fn interact_walks_to_a_tile_and_presses_the_key_there() {
    let folder = game(
        r#"(name: "a", room: "yard", trigger: Interact, area: (x: 5, y: 3), actions: ["say Hollow."])"#,
    );
    let mut play = folder.play();
    assert_eq!(play.line("interact 5,3").text, "Hollow.");
    assert_eq!(
        play.line("interact 50,3").text,
        "You can't get there from here."
    );
}

#[test]
#[ignore = "needs an optimised build"]
fn a_game_that_asks_where_a_roamer_is_has_no_proof() {
    for (question, who) in [
        ("char_position ada,5,1", "ada"),
        ("char_facing_char player,ada", "ada"),
        ("char_position rat,4,4", "rat"),
    ] {
        let folder = game_with(
            &[object("monster", "rat", (3, 4), &[("wander", "0.2")])],
            &format!(
                r#"(name: "round", room: "yard", trigger: Enter, actions: ["char_patrol ada,left 2,right 2"]),
                (name: "seen", room: "yard", conditions: ["{question}", "has_item hat"], actions: ["win"])"#
            ),
        );
        folder.write(
            "a.world.ron",
            WORLD.replace("nighttime: 30", "nighttime: None"),
        );
        let report = solve_with(solver().no_drops(), |app| folder.set_up(app));
        assert_eq!((report.winnable, report.complete), (None, false));
        assert!(report.unknown[0].contains(&format!("asks where `{who}` is")));
    }
}

#[test]
fn where_the_player_stands_decides_where_a_character_is_led() {
    let folder = game(
        r#"(name: "call", room: "yard", once: true, trigger: Command(["whistle"]), actions: ["pathfind_to_player ada"]),
        (name: "here", room: "yard", area: (x: 1, y: 3), conditions: ["char_at ada"], actions: ["win"])"#,
    );
    folder.write(
        "a.world.ron",
        WORLD.replace("nighttime: 30", "nighttime: None"),
    );
    let report = solve_with(solver().no_drops(), |app| folder.set_up(app));
    assert!(
        typed(&report.solution)
            .unwrap()
            .ends_with("go to 1,4; whistle")
    );
    assert!(report.complete && report.dead_end.is_some());
}

#[test]
fn a_walk_that_does_not_stop_outruns_the_timer_that_it_starts() {
    let folder = GameFolder::new(
        r#"(nighttime: None, rooms: {"mine": (map: "mine.tmx")})"#,
        r#"(name: "prop", room: "mine", trigger: Step, area: (x: 1, y: 0), background: true, once: true,
            actions: ["wait 0.01", "add_collision rubble,2,0"]),
           (name: "out", room: "mine", trigger: Step, area: (x: 3, y: 0), actions: ["win"])"#,
    );
    folder.write(
        "mine.tmx",
        r#"<map version="1.10" orientation="orthogonal" width="4" height="1" tilewidth="16" tileheight="16">
        <layer id="1" name="ground" width="4" height="1"><data encoding="csv">0,0,0,0</data></layer>
        <objectgroup id="2" name="objects"><object id="1" type="start" x="0" y="0" width="16" height="16"/></objectgroup>
        </map>"#,
    );
    let report = solve_with(solver(), |app| folder.set_up(app));
    assert_eq!(typed(&report.solution).unwrap(), "go to 3,0");
}

#[test]
fn a_command_about_a_door_can_end_in_a_name_that_is_out_of_reach() {
    let world = r#"(nighttime: None, rooms: {"cell": (map: "maps/cell.tmx")}, characters: {"ada": (location: "cell", tile: (2, 0))})"#;
    let folder = game(r#"(name: "goal", trigger: Command(["* ada"]), actions: ["win"])"#);
    folder.write("a.world.ron", world);
    folder.write(
        "maps/cell.tmx",
        tmx(&[".#."], &[object("start", "", (0, 0), &[])]),
    );
    let report = solve_with(solver(), |app| folder.set_up(app));
    assert!(typed(&report.solution).unwrap().ends_with(" with ada"));
}

#[test]
fn a_line_that_only_shows_something_may_fail_by_the_players_tile() {
    let folder = game(
        r#"(name: "zap", trigger: Command(["zap"]), actions: ["say {10 / (x(player) - 1)}", "win"])"#,
    );
    folder.write(
        "a.world.ron",
        r#"(nighttime: None, rooms: {"yard": (map: "maps/yard.tmx")})"#,
    );
    folder.write(
        "maps/yard.tmx",
        tmx(&["..."], &[object("start", "", (1, 0), &[])]),
    );
    let report = crate::solving::solve_with(crate::solving::solver(), |app| folder.set_up(app));
    assert_eq!(report.winnable, Some(true));
}
