//! What each tab lists.

mod coroutines;
mod events;
mod now;
mod problems;
mod variables;

use bevy::prelude::*;

use super::line::Line;
pub(super) use coroutines::Coroutines;
pub(super) use events::{Events, verdict};
pub(super) use now::{Now, ended};
pub(super) use problems::Problems;
pub(super) use variables::Variables;

/// A list of any length. A row is asked for only while it can be seen, and only after a refresh.
pub(super) trait Page: Send + Sync + 'static {
    /// Looks at the game, and says how many rows pass `filter`.
    fn refresh(&mut self, world: &World, filter: &Filter) -> usize;

    /// What stays the same about a row while others come and go.
    fn id<'a>(&'a self, world: &'a World, row: usize) -> &'a str;

    fn line(&self, world: &World, row: usize, columns: usize) -> Line;

    /// What is shown under the list while the row is selected.
    fn details(&self, world: &World, row: usize) -> Vec<Line>;

    /// Answers the Enter key.
    fn choose(&self, _: &mut World, _row: usize) -> Option<Jump> {
        None
    }

    /// What the Enter key does.
    fn hint(&self) -> &'static str {
        ""
    }
}

/// A move to another tab.
pub(super) enum Jump {
    /// By its address.
    Event(String),
    Variable(String),
    /// With this line typed.
    Console(String),
}

/// Words that must all be found, in any order and any case.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Filter(Vec<String>);

impl Filter {
    pub fn new(typed: &str) -> Self {
        Self(typed.split_whitespace().map(str::to_lowercase).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// For text that is in lower case already.
    fn passes(&self, text: &str) -> bool {
        self.0.iter().all(|word| text.contains(word))
    }

    /// For text that is worth making only if there is a filter.
    fn passes_with(&self, text: impl FnOnce() -> String) -> bool {
        self.is_empty() || self.passes(&text().to_lowercase())
    }
}
