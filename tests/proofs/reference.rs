//! The reference player: an exhaustive search of the real game, which shares nothing with the solver.

mod commands;
mod graph;
mod player;
mod search;
mod state;

use std::{collections::BTreeSet, fmt};

pub use commands::{Cost, moves};
pub use player::{Player, replay};
pub use search::search;
pub use state::State;

/// What is true of a game.
pub struct Truth {
    /// A win of the lowest [`Cost`].
    pub win: Option<Witness>,
    /// A play after which the game goes on, but no luck wins it.
    pub dead_end: Option<Witness>,
    /// Whether it can be won, but not against the worst luck.
    pub needs_luck: bool,
    /// The events that some play runs, each as `room/name` or `name`.
    pub events: BTreeSet<String>,
    pub states: usize,
}

/// Why a game was not searched to the end.
#[derive(Clone, Copy, Debug)]
pub enum Abandoned {
    TooLarge,
    Unbounded,
    NeverRests,
}

/// A play from the start of the game. Its first step is the opening, which has no lines.
pub struct Witness(Vec<Step>);

#[derive(Clone)]
struct Step {
    lines: Vec<String>,
    /// The answers that chance gave.
    luck: Vec<u64>,
}

impl Witness {
    pub fn cost(&self) -> Cost {
        Cost::of(self.0.iter().flat_map(|step| &step.lines))
    }
}

impl fmt::Display for Witness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "(opening)")?;
        for Step { lines, luck } in &self.0 {
            lines.iter().try_for_each(|line| write!(f, "; {line}"))?;
            if !luck.is_empty() {
                write!(f, " with luck {luck:?}")?;
            }
        }
        Ok(())
    }
}
