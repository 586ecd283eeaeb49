//! The scheduler's side of a coroutine, in two halves with the same index.

use std::sync::Arc;

use bevy::prelude::*;
use smallvec::SmallVec;

use crate::{
    body::Body,
    record::Record,
    time::{Counter, Times},
};

/// Half the size of the `&str` it gives.
type TypeName = fn() -> &'static str;

/// Something a poll reported waiting for, other than the next frame.
#[derive(Clone, Copy)]
pub(crate) enum Wait {
    /// A deadline in the coroutine's local time.
    Until(Counter, u64),
    Condition,
    Message(TypeName),
    Event(TypeName),
    Asset(TypeName),
    Coroutine,
}

impl Wait {
    pub fn is_checked_every_tick(&self) -> bool {
        matches!(self, Self::Condition | Self::Message(_))
    }
}

/// All that is read to resume a coroutine that only waits for the next frame.
#[derive(Default)]
pub(crate) struct Seat {
    /// Zero when vacant.
    pub sequence: u64,
    /// The tick of its last turn.
    pub polled_at: u64,
    /// Out while it runs or is being dropped.
    pub body: Option<Body>,
    pub paused: bool,
    pub waits_for_next_frame: bool,
    /// Whether its [`Slot`] may hold waits or pauses, so that a turn must look there.
    pub uses_slot: bool,
}

impl Seat {
    pub const NEVER: u64 = u64::MAX;
}

/// The rest.
pub(crate) struct Slot {
    pub record: Arc<Record>,
    pub owner: Option<Entity>,
    pub waits: SmallVec<[Wait; 1]>,
    /// `None` for the many that are never paused.
    pub pauses: Option<Box<Pauses>>,
}

#[derive(Default)]
pub(crate) struct Pauses {
    /// The length of those that are over.
    total: Times,
    /// When the present one began.
    since: Option<Times>,
}

impl Slot {
    pub fn set_paused(&mut self, paused: bool, now: Times) {
        let pauses = self.pauses.get_or_insert_default();
        if paused {
            pauses.since.get_or_insert(now);
        } else if let Some(since) = pauses.since.take() {
            pauses.total = pauses.total + (now - since);
        }
    }

    /// The scheduler's time, less this coroutine's pauses.
    pub fn local_time(&self, now: Times) -> Times {
        match &self.pauses {
            None => now,
            Some(pauses) => pauses.since.unwrap_or(now) - pauses.total,
        }
    }

    /// Its soonest deadline on `counter`, in the scheduler's time. The turn that this one brings
    /// reports the later ones again.
    pub fn deadline(&self, counter: Counter) -> Option<u64> {
        let deadlines = self.waits.iter().filter_map(|wait| match *wait {
            Wait::Until(on, deadline) if on == counter => Some(deadline),
            _ => None,
        });
        let paused_for = self
            .pauses
            .as_ref()
            .map_or(0, |pauses| pauses.total[counter]);
        Some(deadlines.min()?.saturating_add(paused_for))
    }
}
