//! Generates, searches and solves the game of one seed.

use std::{
    fmt::Write,
    panic::{AssertUnwindSafe, catch_unwind},
    time::{Duration, Instant},
};

use bevy_wayfarer::tools::{Reduction, Solver};

use crate::{
    compare::{Comparison, Verdict},
    game::TestGame,
    reference::{Abandoned, Truth, Witness, search},
};

pub struct Trial {
    pub seed: u64,
    pub game: TestGame,
    pub truth: Result<Truth, Abandoned>,
    /// Of each solver that was run, by its name. The default one is first.
    pub verdicts: Vec<(&'static str, Verdict)>,
    pub reference_time: Duration,
    pub solver_time: Duration,
}

impl Trial {
    pub fn run(seed: u64, game: TestGame) -> Self {
        let start = Instant::now();
        let truth = naming_seed(seed, &game, || search(&game));
        let comparison =
            (truth.as_ref().ok()).map(|it| naming_seed(seed, &game, || Comparison::new(&game, it)));
        let reference_time = start.elapsed();

        let mut verdicts = Vec::new();
        if let Some(comparison) = comparison {
            verdicts.push(("default", comparison.judge(Solver::new())));
            // No game this small would come to these by itself.
            let large = Solver::new().with(Reduction::Symbolic);
            let large = if seed.is_multiple_of(3) {
                large.with(Reduction::Slice)
            } else {
                large
            };
            verdicts.push(("large", comparison.judge(large)));
            // Four seeds in a row have a game of every style.
            if (seed / 4).is_multiple_of(4) {
                verdicts.push(("plain", comparison.judge(Solver::new().plain())));
            }
        }
        Self {
            seed,
            game,
            truth,
            verdicts,
            reference_time,
            solver_time: start.elapsed() - reference_time,
        }
    }

    pub fn disagrees(&self) -> bool {
        (self.verdicts.iter()).any(|(_, verdict)| matches!(verdict, Verdict::Disagrees(..)))
    }

    /// The game's files, what the reference found, and what each solver made of it.
    pub fn describe(&self) -> String {
        let mut text = format!("==== seed {}\n{}", self.seed, self.game.files);
        let play = |it: &Option<Witness>| it.as_ref().map_or("none".into(), Witness::to_string);
        match &self.truth {
            Ok(truth) => writeln!(
                text,
                "-- reference, {} states\nwin: {}\ndead end: {}\nneeds luck: {}\nevents run: {:?}",
                truth.states,
                play(&truth.win),
                play(&truth.dead_end),
                truth.needs_luck,
                truth.events,
            ),
            Err(why) => writeln!(text, "-- reference abandoned the game: {why:?}"),
        }
        .unwrap();
        for (solver, verdict) in &self.verdicts {
            let verdict = match verdict {
                Verdict::Agrees(_) => "agrees".into(),
                Verdict::Unknown(reason) => format!("does not know: {reason}"),
                Verdict::Disagrees(faults, report) => format!("is wrong: {faults:?}\n{report}"),
            };
            writeln!(text, "-- {solver} solver {verdict}").unwrap();
        }
        text
    }
}

/// A panic in the rules or the reference is of little use without the game that caused it.
fn naming_seed<T>(seed: u64, game: &TestGame, work: impl FnOnce() -> T) -> T {
    let result = catch_unwind(AssertUnwindSafe(work));
    result.unwrap_or_else(|_| panic!("the reference failed on seed {seed}\n{}", game.files))
}
