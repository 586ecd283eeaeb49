//! What the solver tells each saved part about the differences that matter.

use crate::{Id, footprint::StatePart};

/// What can matter in the game that is being solved. See [`SavedPart::reduce`](super::SavedPart::reduce).
pub trait Relevance: RelevanceInternals {
    /// Whether a script, or the game's own code, may read any of `part`. Built-in rules do not count.
    fn reads(&self, part: StatePart) -> bool;
}

/// What only the built-in parts ask. It also seals [`Relevance`].
pub trait RelevanceInternals {
    /// The turn that stands for all those that no rule tells from `turn`.
    fn canonical_turn(&self, turn: u64) -> u64;

    /// The number that stands for all those that no rule tells from `number` in this variable.
    fn canonical_number(&self, variable: &Id, number: i64) -> i64;

    /// Whether the order in which things arrived in a holder can matter.
    fn keeps_order(&self) -> bool;

    /// One for each event, in written order.
    fn event_traits(&self) -> &[EventTraits];
}

/// What the solver has worked out about an event.
#[derive(Clone, Copy, Debug, Default)]
pub struct EventTraits {
    /// No rule can tell that it is running.
    pub is_cosmetic: bool,
    /// No rule can tell that it has run, even if it is a `once` event.
    pub is_repeatable: bool,
    /// It is a `While` event of which each run may go otherwise than the last.
    pub is_restless: bool,
}
