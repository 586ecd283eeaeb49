//! What the words about the world note for the lints, beyond their footprints.

use std::sync::Arc;

use wayfarer_events::summary::Mention;

/// The line only takes from the stack that it moves, and so gives none of it.
pub(crate) struct TakesAway;

impl From<TakesAway> for Mention {
    fn from(note: TakesAway) -> Self {
        Self::Other(Arc::new(note))
    }
}
