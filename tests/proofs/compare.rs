//! Holds the solver's report on one game against what the reference player found.

use std::{
    num::NonZeroUsize,
    panic::{AssertUnwindSafe, catch_unwind},
    time::Duration,
};

use bevy_wayfarer::{
    prelude::*,
    tools::{Reduction, SolveReport, Solver},
    world::intercept,
};

use crate::{
    game::TestGame,
    reference::{Cost, Truth, replay},
};

/// Many times what the reference player can reach.
const MAX_STATES: usize = 5_000;
/// A rare game has so many lists to try that one state takes seconds. It then counts as unknown.
const MAX_TIME: Duration = Duration::from_secs(120);

pub enum Verdict {
    /// With the reductions that it used.
    Agrees(Vec<Reduction>),
    /// The solver's search was not complete, for this reason, and all that it claimed is true.
    Unknown(String),
    /// What the solver got wrong, and its report.
    Disagrees(Vec<&'static str>, String),
}

pub struct Comparison<'a> {
    game: &'a TestGame,
    truth: &'a Truth,
    /// The solver may then miss the shortest win, since it need not count the turns of the day.
    night_falls_in_win: bool,
    /// Likewise if the win has a line that waits for an earlier command, about things not yet in reach.
    types_ahead: bool,
}

impl<'a> Comparison<'a> {
    /// Also checks the reference, by replaying its win in a new game.
    pub fn new(game: &'a TestGame, truth: &'a Truth) -> Self {
        let mut types_ahead = false;
        let night_falls_in_win = truth.win.as_ref().is_some_and(|win| {
            let mut play = replay(&game.files, win, |world| {
                types_ahead |=
                    intercept::is_held(world) && world.resource::<Dialogue>().current().is_none();
            });
            let world = play.app().world();
            let outcome = rules::outcome(world);
            assert_eq!(outcome, Some(Outcome::Won), "the reference's win: {win}");
            game.clock.day.is_some_and(|day| rules::turn(world) > day)
        });
        Self {
            game,
            truth,
            night_falls_in_win,
            types_ahead,
        }
    }

    pub fn judge(&self, solver: Solver) -> Verdict {
        let solver = (solver.threads(NonZeroUsize::MIN))
            .max_time(MAX_TIME)
            .max_states(MAX_STATES);
        let solve = || solver.solve(|app| self.game.files.set_up(app)).unwrap();
        let Ok(report) = catch_unwind(AssertUnwindSafe(solve)) else {
            return Verdict::Disagrees(vec!["panic"], String::new());
        };
        let checks = self.checks(&report).into_iter();
        let faults: Vec<_> = checks.filter(|it| !it.1).map(|it| it.0).collect();
        if !faults.is_empty() {
            Verdict::Disagrees(faults, report.to_string())
        } else if report.complete {
            Verdict::Agrees(report.reductions)
        } else {
            Verdict::Unknown(report.unknown[0].to_string())
        }
    }

    /// The name of each check, and whether the report passes it.
    fn checks(&self, report: &SolveReport) -> [(&'static str, bool); 6] {
        let (truth, is_complete) = (self.truth, report.complete);
        let is_winnable = truth.win.is_some();
        let has_dead_end = truth.dead_end.is_some();
        let claims_dead_end = report.dead_end.is_some() || report.time_dead_end.is_some();
        let mut unreached = report.unreached_events.iter().map(|it| it.0.to_string());
        [
            (
                "winnable",
                (report.winnable).map_or(!is_complete, |it| it == is_winnable),
            ),
            (
                "dead end",
                claims_dead_end == has_dead_end
                    || (!claims_dead_end && !is_complete)
                    || self.is_lost_in_opening(),
            ),
            (
                "needs luck",
                report.needs_luck.is_none_or(|it| it == truth.needs_luck),
            ),
            (
                "unreached events",
                !is_complete || !unreached.any(|event| truth.events.contains(&event)),
            ),
            ("shortest win", self.has_right_length(report)),
            ("contradicts itself", self.is_consistent(report)),
        ]
    }

    /// Such a game has no state to be stuck in, though it cannot be won, so either answer is fair.
    fn is_lost_in_opening(&self) -> bool {
        self.truth.states == 0 && self.truth.win.is_none()
    }

    fn has_right_length(&self, report: &SolveReport) -> bool {
        let (Some(solution), Some(win)) = (&report.solution, &self.truth.win) else {
            return true;
        };
        let cost = Cost::of(&solution.commands);
        if self.game.has_maps {
            // The solver counts a walk as part of the command that it leads to.
            true
        } else if self.night_falls_in_win || self.types_ahead || !solution.is_shortest {
            cost >= win.cost()
        } else {
            cost == win.cost()
        }
    }

    fn is_consistent(&self, report: &SolveReport) -> bool {
        let starts_stuck = (report.dead_end.as_ref()).is_some_and(|it| it.commands.is_empty());
        let fits_winnable = match report.winnable {
            Some(true) => report.solution.is_some() && !starts_stuck,
            Some(false) => report.solution.is_none() && (starts_stuck || self.is_lost_in_opening()),
            None => report.solution.is_none() && !starts_stuck,
        };
        let doubts_footprints = report
            .unknown
            .iter()
            .any(|it| it.contains("footprint is wrong"));
        fits_winnable && !doubts_footprints && report.complete == report.unknown.is_empty()
    }
}
