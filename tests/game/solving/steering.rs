//! Proving a chapter, checking a winning play, and learning why a search does not end.

use std::fs;

use bevy_wayfarer::{
    core::{Diagnostics, SaveGameExt},
    tools::{AlongReport, Deviation},
};

use super::*;

const SNAP: &str = r#"(name: "snap", trigger: Command(["snap key"]), conditions: ["has_item key"], actions: ["move_item key,storage"])"#;
const WINNING: &str = "e\ntake key\nw\nopen north\nn\n";

fn house() -> GameFolder {
    GameFolder::new(HOUSE, &[WIN_IN_VAULT, SNAP].join(","))
}

fn save_after(folder: &GameFolder, lines: &[&str]) -> String {
    let mut play = Playthrough::open(|app| folder.set_up(app)).unwrap().0;
    play.lines(lines);
    play.app().world().save_game().unwrap()
}

fn along(folder: &GameFolder, play: &str) -> Result<AlongReport, Diagnostics> {
    let scratch = TempDir::new().unwrap();
    let path = scratch.path().join("play");
    fs::write(&path, play).unwrap();
    solver().along(|app| folder.set_up(app), path)
}

fn listed(all: &[Deviation]) -> Vec<(&str, &[usize])> {
    all.iter()
        .map(|it| (it.command.as_str(), &it.after[..]))
        .collect()
}

#[test]
fn a_search_starts_from_a_save() {
    let folder = house();
    let solve = |lines| {
        solver()
            .start_from(save_after(&folder, lines))
            .solve(|app| folder.set_up(app))
            .unwrap()
    };
    let report = solve(&["e", "take key", "w"]);
    assert_eq!(
        (win(&report), dead_end(&report)),
        ("open north; go north".into(), "snap key".into())
    );
    assert_eq!(
        verdict(&solve(&["e", "take key", "snap key"])),
        (Some(false), true)
    );
}

#[test]
fn a_save_that_is_damaged_or_over_is_refused() {
    let folder = house();
    let won = save_after(&folder, &Vec::from_iter(WINNING.lines()));
    for (save, why) in [(&won[..won.len() / 2], "damaged"), (&won[..], "is over")] {
        let problems = solver()
            .start_from(save)
            .solve(|app| folder.set_up(app))
            .unwrap_err();
        assert!(problems.to_string().contains(why), "{problems}");
    }
}

#[test]
fn a_goal_with_a_misspelt_variable_is_refused() {
    let folder = house();
    let problems = solver()
        .goal("{resqued}")
        .solve(|app| folder.set_up(app))
        .unwrap_err();
    assert!(problems.to_string().contains("resqued"), "{problems}");
}

#[test]
fn an_error_in_a_goal_shows_the_goal_alone() {
    let folder = house();
    let solver = solver().goal("has_item kye");
    let problems = solver.solve(|app| folder.set_up(app)).unwrap_err();
    let shown = problems.to_string();
    assert!(shown.contains("| \"has_item kye\"\n"), "{shown}");
}

#[test]
fn each_move_that_seals_a_winning_play_is_listed() {
    let leap = r#"(name: "leap", room: "yard", trigger: Command(["leap"]), actions: ["lose"])"#;
    let folder = GameFolder::new(HOUSE, &[WIN_IN_VAULT, SNAP, leap].join(","));
    let as_transcript: String = WINNING.lines().map(|it| format!("> {it}\n")).collect();
    for play in [WINNING, &as_transcript, &WINNING.replace('\n', "\r\n")] {
        let report = along(&folder, play).unwrap();
        assert_eq!(listed(&report.sealing), [("snap key", &[2, 3][..])]);
        assert_eq!(listed(&report.losing), [("leap", &[1, 2][..])]);
        assert_eq!(listed(&report.unknown), []);
        assert!(
            report
                .to_string()
                .contains("`snap key`, after move 2 (`take key`) to move 3"),
            "{report}"
        );
    }
}

#[test]
fn a_sealing_move_that_no_relaxed_plan_sees_is_found_by_trying_all_that_follows() {
    let events = [
        r#"(name: "rude", trigger: Command(["spit"]), actions: ["set_variable rude"])"#,
        r#"(name: "end", trigger: Command(["bow"]), actions: [(if: ["variable_set rude"], else: ["win"])])"#,
    ];
    let report = along(&GameFolder::new(HOUSE, &events.join(",")), "bow").unwrap();
    assert_eq!(listed(&report.sealing), [("spit", &[0][..])]);
}

#[test]
fn a_play_that_does_not_win_is_refused_at_its_last_line() {
    let problems = along(&house(), "e\n\nw\n").unwrap_err();
    assert_eq!((problems[0].code, problems[0].place.line()), ("no-win", 3));
}

#[test]
fn an_endless_search_names_the_counter_and_its_lines() {
    let events = [
        r#"(name: "up", trigger: Command(["raise"]), actions: ["variable_math dial,+,1"])"#,
        r#"(name: "down", trigger: Command(["lower"]), actions: ["variable_math dial,-,1"])"#,
        r#"(name: "end", trigger: Command(["pull"]), conditions: ["variable_is dial,==,3"], actions: ["win"])"#,
    ];
    let folder = GameFolder::new(ONE_ROOM, &events.join(",\n"));
    let report = solve_with(solver().max_states(100), |app| folder.set_up(app));
    let [cause] = &report.growth[..] else {
        panic!("{report}")
    };
    assert_eq!(cause.names, ["dial"]);
    assert!(
        cause.lines[1].ends_with(":2: variable_math dial,-,1"),
        "{report}"
    );
    assert!(report.to_string().contains(&cause.advice));
}

#[test]
fn a_move_is_not_safe_if_night_falls_before_the_win() {
    let world = r#"(nighttime: 2, rooms: {"hall": (doors: {"east": "yard", "west": "shed"}), "yard": (), "shed": (doors: {"east": "hall"})})"#;
    let end = r#"(name: "end", room: "yard", trigger: Enter, conditions: ["daytime day"], actions: ["win"])"#;
    let report = along(&GameFolder::new(world, end), "e").unwrap();
    assert_eq!(listed(&report.sealing), [("go west", &[0][..])]);
}

#[test]
fn a_goal_that_holds_only_once_the_game_is_lost_is_not_reached() {
    let fall =
        r#"(name: "fall", trigger: Command(["jump"]), actions: ["lose", "set_variable down"])"#;
    let folder = GameFolder::new(HOUSE, fall);
    let report = solver()
        .goal("{down}")
        .solve(|app| folder.set_up(app))
        .unwrap();
    assert_eq!(verdict(&report), (Some(false), true));
}

#[test]
fn a_play_that_goes_back_is_refused_at_that_line() {
    for back in ["undo", "restart"] {
        let problems = along(&house(), &format!("wait\n{back}\n{WINNING}"))
            .unwrap_err()
            .to_string();
        assert!(
            problems.contains("goes back here") && problems.contains("play:2"),
            "{problems}"
        );
    }
}
