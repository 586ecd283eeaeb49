use bevy_wayfarer::tools::{self, Playthrough, Solver, TestMode};

use crate::game;

#[test]
fn it_has_no_mistakes() {
    let problems = tools::check(game);
    assert!(problems.is_empty(), "{problems}");
}

#[test]
fn it_can_always_be_won() {
    Solver::new().assert_winnable(game);
}

#[test]
fn it_plays_as_recorded() {
    let mode = match std::env::var_os("BLESS") {
        Some(_) => TestMode::Bless,
        None => TestMode::Compare,
    };
    let transcripts = tools::find_transcripts("assets/foghorn").unwrap();
    let report = tools::test(game, &transcripts, mode).unwrap();
    assert!(report.passed(), "{report}");
}

#[test]
fn undo_takes_back_the_pressure() {
    let (mut play, _opening) = Playthrough::open(game).unwrap();
    for line in ["talk to keeper", "1", "open north", "north"] {
        play.line(line);
    }
    assert_eq!(play.line("pump horn").text, "The needle climbs to 1.");
    play.line("undo");
    assert_eq!(play.line("pump horn").text, "The needle climbs to 1.");
}
