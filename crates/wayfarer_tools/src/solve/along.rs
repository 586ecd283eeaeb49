//! Tries each single move off a winning play, to find those that seal the game.

mod judge;
mod report;

use std::{ops::ControlFlow, path::Path, thread, time::Instant};

use bevy::prelude::*;
use wayfarer_core::Diagnostics;
use wayfarer_world::Outcome;

use super::{
    Reduction, Solver, goal,
    player::{Player, unsavable},
};
use crate::{Reply, transcript::walkthrough::walk};
use judge::Judge;
pub use report::{AlongReport, Deviation};

/// The share of its time after which it judges no more moves.
const SHARE_OF_TIME: f64 = 0.75;

/// What a move off the play comes to.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Fate {
    /// Some play still wins.
    Safe,
    /// The game ends at once, whatever the luck.
    Loses,
    /// The game may go on, and then no play wins.
    Seals,
    Unknown,
}

impl Solver {
    /// Takes a winning play, and tries each other move at each point of it. It suits a game that is too
    /// large to search. The file is a transcript, or has one command on each line.
    ///
    /// Gives the problems instead if the game does not load, or the play does not win.
    pub fn along(
        &self,
        setup: impl Fn(&mut App) + Sync,
        play: impl AsRef<Path>,
    ) -> Result<AlongReport, Diagnostics> {
        let started = Instant::now();
        // The play goes through real battles and a real day, and may drop anything anywhere.
        let solver = Self {
            save: None,
            ..self
                .clone()
                .without(Reduction::Keys)
                .without(Reduction::Night)
                .fight_battles()
        };
        let setup = solver.prepared(&setup);
        let player = Player::new(&setup, &solver)?;
        let has_won = |world: &World, reply: &Reply| match solver.goal {
            Some(_) => goal::is_reached(world),
            None => reply.outcome == Some(Outcome::Won),
        };
        let steps = walk(
            &setup,
            player.app.world(),
            play.as_ref(),
            self.seed.or(Some(player.seed).filter(|&it| it != 0)),
            has_won,
        )?;
        let has_time = || match started.elapsed().as_secs_f64()
            < SHARE_OF_TIME * self.max_time.as_secs_f64()
        {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        };

        let threads = self.threads.get().min(steps.len());
        let judge = |thread: usize| {
            let mut judge = Judge::new(Player::new(&setup, &solver)?, &steps).map_err(unsavable)?;
            let most_states =
                self.max_states.min(self.max_memory / judge::BYTES_OF_STATE) / threads;
            Ok::<_, Diagnostics>(judge.all(
                (thread..steps.len()).step_by(threads),
                most_states,
                &has_time,
            ))
        };
        let judged = thread::scope(|scope| {
            let workers: Vec<_> = (0..threads)
                .map(|at| scope.spawn(move || judge(at)))
                .collect();
            let results = workers.into_iter().map(|it| {
                it.join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            });
            results.collect::<Result<Vec<_>, _>>()
        })?;
        let play = steps.into_iter().map(|it| it.line).collect();
        Ok(AlongReport::new(play, judged.concat(), player.assumptions))
    }
}
