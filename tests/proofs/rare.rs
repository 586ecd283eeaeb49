//! Generated games that are decided by the way that someone faces, a command's walk, or a list with
//! nonsense. They are kept as files, since a seed's game changes with the vocabulary.

use std::time::Duration;

use bevy::prelude::*;
use bevy_wayfarer::{
    prelude::*,
    tools::{SolveReport, Solver},
};

/// Each with what the reference player found: whether it can be won, and whether it has a dead end.
/// A game that asks where a wanderer looks has no sure answer.
const GAMES: [(&str, Option<bool>, bool); 20] = [
    ("choice-at-a-door", Some(true), false),
    ("door-command-in-the-dark", Some(true), false),
    ("follower-left-on-a-plate", None, false),
    ("interact-and-counter", Some(true), false),
    ("interact-off-the-map", Some(true), false),
    ("interact-then-bow", Some(true), false),
    ("interact-underfoot", Some(true), false),
    ("list-before-the-turn", Some(true), false),
    ("list-from-itself", Some(true), true),
    ("list-past-a-phrase", Some(true), false),
    ("list-that-is-refused", Some(true), false),
    ("list-with-nonsense", Some(true), false),
    ("reworded-go", Some(true), false),
    ("reworded-talk", Some(true), false),
    ("reworded-without-a-walk", Some(true), false),
    ("talk-after-a-walk", Some(true), false),
    ("unwinnable-1", Some(false), true),
    ("unwinnable-2", Some(false), true),
    ("used-up-by-a-refusal", Some(true), true),
    ("watched-wanderer", None, false),
];

fn solve(name: &str) -> SolveReport {
    let set_up = |app: &mut App| {
        let assets = AssetPlugin {
            file_path: format!("{}/tests/proofs/rare/{name}", env!("CARGO_MANIFEST_DIR")),
            ..default()
        };
        app.add_plugins((assets, WayfarerPlugins))
            .load_game("main.game.ron");
    };
    Solver::new().max_time(Duration::MAX).solve(set_up).unwrap()
}

#[test]
#[ignore = "needs an optimised build"]
fn the_solver_agrees_on_them() {
    for (name, is_winnable, has_dead_end) in GAMES {
        let report = solve(name);
        assert_eq!(report.winnable, is_winnable, "{name}: {report}");
        assert_eq!(report.dead_end.is_some(), has_dead_end, "{name}: {report}");
    }
}

#[test]
fn an_event_that_only_a_command_about_a_door_starts_is_reached() {
    let report = solve("door-command-only");
    assert!(
        report.complete && report.unreached_events.is_empty(),
        "{report}"
    );
}

#[test]
fn a_verb_is_tried_on_a_thing_that_an_event_first_hands_over() {
    let win = solve("given-before-the-rule").solution.unwrap();
    assert_eq!(win.commands, ["wear hat", "rub"]);
}

#[test]
fn a_door_is_tried_that_an_event_first_opens_or_reveals() {
    let win = solve("opened-before-the-rule").solution.unwrap();
    assert_eq!(win.commands.len(), 2, "{:?}", win.commands);
    let win = solve("revealed-before-the-rule").solution.unwrap();
    assert_eq!(win.commands, ["go north"]);
}
