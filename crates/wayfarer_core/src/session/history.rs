//! The states that `undo` can go back to.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::SessionHooks;
use crate::{
    internal::SnapshotInternals,
    save::{Patch, Snapshot},
};

/// How many lines `undo` can take back: 1,000 by default. With 0, no line costs a snapshot.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
pub struct UndoLimit(pub usize);

impl Default for UndoLimit {
    fn default() -> Self {
        Self(1000)
    }
}

/// The game as it was before each line that may have changed it.
#[derive(Resource, Default)]
pub(super) struct History {
    latest: Option<Entry>,
    /// Oldest first. Each turns the entry after it into its own.
    earlier: VecDeque<Patch<Entry>>,
}

#[derive(Clone)]
struct Entry {
    snapshot: Snapshot,
    /// The open choice. An action such as a shop keeps it where `same_progress` cannot see it.
    choices: Vec<String>,
    /// The line answered that choice, and so can be taken back even if it changed nothing.
    is_answer: bool,
}

impl Entry {
    fn capture(world: &World, is_answer: bool) -> Option<Self> {
        Some(Self {
            snapshot: Snapshot::capture(world).ok()?,
            choices: (SessionHooks::of(world).choices)(world).into(),
            is_answer,
        })
    }

    /// Whether going back to this entry from `now` would take nothing back.
    fn is_no_change(&self, now: &Self) -> bool {
        !self.is_answer && self.choices == now.choices && self.snapshot.same_progress(&now.snapshot)
    }

    fn into_patch(self, later: &Self) -> Patch<Self> {
        let snapshot = self.snapshot.into_patch(&later.snapshot);
        Patch::new(move |later: Self| Self {
            snapshot: snapshot.apply(later.snapshot),
            choices: self.choices,
            is_answer: self.is_answer,
        })
    }
}

impl History {
    /// Notes the game before a line.
    pub fn remember(world: &mut World, is_answer: bool) {
        let UndoLimit(limit) = *world.resource();
        if limit == 0 {
            return world.resource_mut::<Self>().clear();
        }
        // While an action refuses saves, undo goes back to before it.
        let Some(now) = Entry::capture(world, is_answer) else {
            return;
        };
        let mut history = world.resource_mut::<Self>();
        if (history.latest.as_ref()).is_some_and(|latest| latest.is_no_change(&now)) {
            history.pop();
        }
        history.push(now, limit);
    }

    /// Removes and gives the state before the last line that changed the game.
    pub fn take_back(world: &mut World) -> Option<Snapshot> {
        let now = Entry::capture(world, false);
        let mut history = world.resource_mut::<Self>();
        let differs = |entry: &Entry| now.as_ref().is_none_or(|now| !entry.is_no_change(now));
        let entry = std::iter::from_fn(|| history.pop()).find(differs)?;
        Some(entry.snapshot)
    }

    fn clear(&mut self) {
        self.latest = None;
        self.earlier.clear();
    }

    fn push(&mut self, entry: Entry, limit: usize) {
        let patch = self.latest.take().map(|latest| latest.into_patch(&entry));
        self.earlier.extend(patch);
        self.latest = Some(entry);
        while self.earlier.len() >= limit {
            self.earlier.pop_front();
        }
    }

    fn pop(&mut self) -> Option<Entry> {
        let entry = self.latest.take()?;
        self.latest = (self.earlier.pop_back()).map(|patch| patch.apply(entry.clone()));
        Some(entry)
    }
}
