//! A report agrees with itself, and says what it assumes.

use std::collections::HashSet;

use bevy_wayfarer::tools::{Reduction, SolveReport};
use serde_json::{Value, json};

use super::{HOUSE, WIN_IN_VAULT, solve, solve_with, solver, verdict, win};
use crate::folder::GameFolder;

/// What must hold of every report.
pub fn assert_consistent(report: &SolveReport) {
    let has_win = report.solution.is_some();
    assert_eq!(has_win, report.winnable == Some(true));
    assert!(!(has_win && report.unproved_win.is_some()));
    assert!(!(has_win && report.to_string().contains("whether it can be won")));
    if let Some(dead_end) = &report.dead_end {
        assert_eq!(dead_end.commands.is_empty(), report.winnable == Some(false));
    }
    assert_eq!(report.complete, report.unknown.is_empty());
    assert!(report.winnable.is_some() || !report.complete);
    let reasons: HashSet<_> = report.unknown.iter().collect();
    assert_eq!(reasons.len(), report.unknown.len());
}

pub fn assumed(report: &SolveReport) -> Vec<&str> {
    report.assumptions.iter().map(|it| it.name).collect()
}

fn json_of(report: &SolveReport) -> Value {
    serde_json::from_str(&report.to_json()).unwrap()
}

#[test]
fn an_assumption_is_in_the_text_and_the_json() {
    assert!(solve(HOUSE, &[WIN_IN_VAULT]).assumptions.is_empty());

    let folder = GameFolder::new(HOUSE, WIN_IN_VAULT);
    let report = solve_with(solver().no_drops(), |app| folder.set_up(app));
    let about = "The player never drops, puts away or closes anything";
    assert!(report.to_string().contains(about));
    assert_eq!(
        json_of(&report)["assumptions"],
        json!([{"name": "no-drops", "about": about}])
    );
}

#[test]
#[ignore = "needs an optimised build"]
fn the_reductions_that_were_used_are_listed() {
    let folder = GameFolder::new(HOUSE, WIN_IN_VAULT);
    let [usual, with_items, plain] = [
        solver(),
        solver().without(Reduction::Items),
        solver().plain(),
    ]
    .map(|solver| solve_with(solver, |app| folder.set_up(app)));
    assert!(usual.reductions.contains(&Reduction::Items));
    assert!(!with_items.reductions.contains(&Reduction::Items));
    assert_eq!(json_of(&plain)["reductions"], json!(["turns"]));
    assert_eq!(win(&plain), win(&usual));
}

fn solve_with_external(events: &str) -> SolveReport {
    let folder = GameFolder::new(HOUSE, events);
    folder.write(
        "main.game.ron",
        r#"(files: ["a.world.ron", "a.events.ron"], external: (actions: {"duel": ()}))"#,
    );
    solve_with(solver(), |app| folder.set_up(app))
}

#[test]
fn a_reason_is_named_once_however_many_states_meet_it() {
    let report = solve_with_external(r#"(name: "a", trigger: Turn, actions: ["duel"])"#);
    assert_eq!(verdict(&report), (None, false));
    assert!(matches!(&report.unknown[..], [reason] if reason.contains("`duel`")));
}

#[test]
fn a_win_that_avoids_a_missing_word_is_a_win() {
    let report = solve_with_external(&format!(
        r#"{WIN_IN_VAULT}, (name: "a", trigger: Command(["duel"]), actions: ["duel", "win"])"#
    ));
    assert_eq!(verdict(&report), (Some(true), false));
    assert_eq!(json_of(&report)["solution"][4], "go north");
}

#[test]
fn a_win_through_a_missing_word_is_listed_apart() {
    let report =
        solve_with_external(r#"(name: "a", trigger: Command(["duel"]), actions: ["duel", "win"])"#);
    let found = json_of(&report);
    assert_eq!(
        json!([found["winnable"], found["solution"], found["unproved_win"]]),
        json!([null, null, ["duel"]])
    );
}
