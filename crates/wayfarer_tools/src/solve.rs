//! `wayfarer solve`: a search of the game's real rules for a win, and for every way to get stuck.
//!
//! - `relevance` reads the game to learn what can matter, and `menu` lists what is worth typing.
//! - A `player` types each move into an app of its own, and forgets what cannot matter.
//! - `explore` has one player on each core make the `expansion` of each state in the `graph`.
//! - `verdict` reads the answers from the graph, and `replay` plays each in a new game.

mod clock;
mod conclude;
mod expansion;
mod explore;
mod frontier;
mod graph;
mod ground;
mod keys;
mod menu;
mod moves;
mod own_code;
mod player;
mod relevance;
mod replay;
mod report;
mod scripts;
mod shelf;
mod sights;
mod strolls;
mod verdict;

use std::{
    any::TypeId,
    num::NonZeroUsize,
    ops::ControlFlow,
    thread,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use wayfarer_core::Diagnostics;

pub use report::{Play, SolveReport};

/// Searches a game for its shortest win and its dead ends.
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
    drops: bool,
    /// The reductions that were turned on or off by name. The last word counts.
    chosen: Vec<(Reduction, bool)>,
    ignored: Vec<TypeId>,
}

/// A way to search fewer states. The manual says what each assumes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reduction {
    /// Forgets the score and the rooms visited, where no script asks about them.
    Score,
    /// Forgets the turn, beyond what nightfall and scripts tell apart.
    Turns,
    /// Where night only darkens, lets it fall only when the player waits for it.
    Night,
    /// Forgets variables that no script reads, and events that only show something.
    Variables,
    /// Leaves alone the items that no rule reads.
    Items,
    /// Where walking about changes nothing, drops an item only where that can matter.
    Keys,
    /// On a map, treats as one place the tiles that nothing tells apart.
    Walks,
}

impl Reduction {
    /// Each, with its name on the command line.
    #[doc(hidden)]
    pub const NAMED: &[(&str, Self)] = &[
        ("score", Self::Score),
        ("turns", Self::Turns),
        ("night", Self::Night),
        ("variables", Self::Variables),
        ("items", Self::Items),
        ("keys", Self::Keys),
        ("walks", Self::Walks),
    ];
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
            drops: true,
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

    /// Assumes that the player never drops, puts away or closes anything, unless a `Command`
    /// event's phrase says to.
    pub fn no_drops(self) -> Self {
        let drops = false;
        Self { drops, ..self }
    }

    /// Does without a reduction whose assumption the game's Rust code breaks.
    pub fn without(mut self, reduction: Reduction) -> Self {
        self.chosen.push((reduction, false));
        self
    }

    /// Uses a reduction that is off because the game has Rust code of its own.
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
        self.search(&setup, Instant::now(), &mut watch)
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

    fn search(
        &self,
        setup: &(dyn Fn(&mut App) + Sync),
        started: Instant,
        watch: &mut dyn FnMut(&SolveProgress) -> ControlFlow<()>,
    ) -> Result<SolveReport, Diagnostics> {
        let mut player = player::Player::new(setup, self)?;
        let beginning = graph::Graph::new(player.beginning()).map_err(player::unsavable)?;
        let (graph, stop) = explore::explore(setup, self, beginning, started, watch);
        let (report, has_replayed) =
            conclude::conclude(setup, self, &mut player, &graph, stop.as_ref());
        // A play may be too long for one day.
        if !has_replayed && stop.is_none() && player.relevance.clock.waits_for_night() {
            drop(graph);
            let counted = (self.clone().without(Reduction::Night)).search(setup, started, watch)?;
            let knows_more = counted.complete || report.winnable.is_none();
            return Ok(if knows_more { counted } else { report });
        }
        Ok(report)
    }

    fn uses(&self, reduction: Reduction, has_own_code: bool) -> bool {
        let trusts_scripts = matches!(
            reduction,
            Reduction::Variables | Reduction::Items | Reduction::Keys
        );
        let chosen = self.chosen.iter().rfind(|(it, _)| *it == reduction);
        chosen.map_or(!(has_own_code && trusts_scripts), |&(_, is_on)| is_on)
    }
}
