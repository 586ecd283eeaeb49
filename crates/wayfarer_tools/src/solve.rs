//! `wayfarer solve`: a search of the game's real rules for a win, and for every way to get stuck.
//!
//! - `scripts` reads the footprints of the game's lines, and `own_code` finds the Rust that has none.
//! - From those, `relevance`, `clock`, `keys` and `regions` say what can matter, and `phrases` and
//!   `menu` what is worth typing. `limits` says what remains unseen or assumed.
//! - A `player` types each move into an app of its own, and forgets what cannot matter.
//! - `explore` has one player on each core make the `expansion` of each state in the `graph`.
//! - `relaxed` guides that search towards a win, and `symbolic` takes over where it would not end.
//!   `strategy` says when.
//! - `verdict` reads the answers from the graph, and `replay` plays each in a new game.

mod along;
mod clock;
mod conclude;
mod door_cache;
mod expansion;
mod explore;
mod frontier;
mod goal;
mod graph;
mod growth;
mod keys;
mod language;
mod limits;
mod menu;
mod moves;
mod noun;
mod observation;
mod outlook;
mod own_code;
mod part_cache;
mod phrases;
mod player;
mod reductions;
mod regions;
mod relaxed;
mod relevance;
mod replay;
mod report;
mod scripts;
mod strategy;
mod symbolic;
mod unsaved;
mod verdict;

use std::{any::TypeId, num::NonZeroUsize, ops::ControlFlow, thread, time::Duration};

use bevy::prelude::*;
use wayfarer_core::Diagnostics;

pub use along::{AlongReport, Deviation};
pub use growth::GrowthCause;
pub use limits::Assumption;
pub use reductions::Reduction;
use reductions::Reductions;
pub use report::{Play, SolveReport};

/// Searches a game for a win and its dead ends.
///
/// ```no_run
/// # use {bevy::prelude::*, wayfarer_tools::Solver};
/// # fn my_game(_: &mut App) {}
/// Solver::new().assert_winnable(my_game);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Solver {
    max_states: usize,
    max_time: Duration,
    max_memory: usize,
    threads: NonZeroUsize,
    seed: Option<u64>,
    goal: Option<String>,
    save: Option<Vec<u8>>,
    /// `None` until it is known whether a search can afford to.
    fights_battles: Option<bool>,
    drops: bool,
    is_plain: bool,
    trusts_own_code: bool,
    /// The reductions that were turned on or off by name. The last word counts.
    chosen: Vec<(Reduction, bool)>,
    ignored: Vec<TypeId>,
}

/// How far a search has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SolveProgress {
    /// The states found.
    pub states: usize,
    /// Those of them whose moves have yet to be tried.
    pub waiting: usize,
    /// Whether some play wins.
    pub has_won: bool,
    /// The time since it began.
    pub elapsed: Duration,
}

impl Default for Solver {
    fn default() -> Self {
        Self {
            max_states: 10_000_000,
            max_time: Duration::from_secs(60),
            max_memory: 2 << 30,
            threads: thread::available_parallelism().unwrap_or(NonZeroUsize::MIN),
            seed: None,
            goal: None,
            save: None,
            fights_battles: None,
            drops: true,
            is_plain: false,
            trusts_own_code: false,
            chosen: Vec::new(),
            ignored: Vec::new(),
        }
    }
}

impl Solver {
    /// A search on all cores, of up to a minute, ten million states and 2 GiB.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops once it has found this many states.
    pub fn max_states(self, max_states: usize) -> Self {
        Self { max_states, ..self }
    }

    /// Stops after this long.
    pub fn max_time(self, max_time: Duration) -> Self {
        Self { max_time, ..self }
    }

    /// Stops once its states take about this many bytes.
    pub fn max_memory(self, max_memory: usize) -> Self {
        Self { max_memory, ..self }
    }

    /// Plays this many copies of the game at once. The answer is the same for any number.
    pub fn threads(self, threads: NonZeroUsize) -> Self {
        Self { threads, ..self }
    }

    /// The first seed to try for replaying the plays. By default it is the game's own, or 0.
    pub fn seed(self, seed: u64) -> Self {
        let seed = Some(seed);
        Self { seed, ..self }
    }

    /// Counts the game as won once this condition holds, such as `variable_set rescued` or
    /// `{gold >= 100}`. Any ending before that is a loss. Events alone have no other way to be won.
    pub fn goal(self, condition: impl Into<String>) -> Self {
        let goal = Some(condition.into());
        Self { goal, ..self }
    }

    /// Starts from this save, and not from a new game. With [`goal`](Self::goal), it proves one
    /// chapter at a time.
    pub fn start_from(self, save: impl Into<Vec<u8>>) -> Self {
        let save = Some(save.into());
        Self { save, ..self }
    }

    /// Plays each battle turn by turn, however many states that takes. Otherwise, if a short search
    /// does not end, a battle becomes a choice of its outcomes.
    pub fn fight_battles(self) -> Self {
        let fights_battles = Some(true);
        Self {
            fights_battles,
            ..self
        }
    }

    /// Assumes that the player never drops, puts away or closes anything, unless a `Command`
    /// event's phrase says to.
    pub fn no_drops(self) -> Self {
        let drops = false;
        Self { drops, ..self }
    }

    /// Does without all reductions but [`Reduction::Turns`], without which no search would end. It is
    /// much slower, and for checking an answer on a small game.
    pub fn plain(self) -> Self {
        let is_plain = true;
        Self { is_plain, ..self }
    }

    /// Assumes that the game's own systems, coroutines and triggers change it only in answer to what
    /// the player types. Without this, one that could act by time or by other input leaves the answer
    /// unknown.
    pub fn trust_own_code(self) -> Self {
        let trusts_own_code = true;
        Self {
            trusts_own_code,
            ..self
        }
    }

    /// Does without a reduction.
    pub fn without(mut self, reduction: Reduction) -> Self {
        self.chosen.push((reduction, false));
        self
    }

    /// Uses a reduction that is off because the game has Rust code without a footprint, and assumes
    /// that this code reads nothing that the reduction leaves out.
    pub fn with(mut self, reduction: Reduction) -> Self {
        self.chosen.push((reduction, true));
        self
    }

    /// Says that a resource or component need not be saved: no rule reads it, or a
    /// [`SavedPart`](wayfarer_core::save::SavedPart) covers it.
    pub fn ignore<T: Component>(mut self) -> Self {
        self.ignored.push(TypeId::of::<T>());
        self
    }

    /// Searches the game. Gives its problems instead if it does not load.
    pub fn solve(&self, setup: impl Fn(&mut App) + Sync) -> Result<SolveReport, Diagnostics> {
        self.solve_watched(setup, |_| ControlFlow::Continue(()))
    }

    /// As [`solve`](Self::solve), and calls `watch` about ten times a second. If that breaks, the
    /// search stops and reports what it has found.
    pub fn solve_watched(
        &self,
        setup: impl Fn(&mut App) + Sync,
        mut watch: impl FnMut(&SolveProgress) -> ControlFlow<()>,
    ) -> Result<SolveReport, Diagnostics> {
        self.search(
            &setup,
            &mut explore::Monitor::new(self.max_time, &mut watch),
        )
    }

    /// For a game's tests: demands proof that it can be won and has no dead end.
    ///
    /// # Panics
    ///
    /// With the report, if there is no such proof.
    #[track_caller]
    pub fn assert_winnable(&self, setup: impl Fn(&mut App) + Sync) {
        match self.solve(setup) {
            Ok(report) => assert!(report.complete && report.passed(), "\n{report}"),
            Err(problems) => panic!("the game does not load:\n{problems}"),
        }
    }
}
