//! The scheduler's side of a coroutine, in two halves with the same index.

use std::sync::Arc;

use bevy::prelude::*;
use smallvec::SmallVec;

use super::{TimelineId, cache::Cache};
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
    State(TypeName),
    Message(TypeName),
    Event(TypeName),
    Asset(TypeName),
    Coroutine,
}

impl Wait {
    pub fn is_checked_every_tick(&self) -> bool {
        matches!(self, Self::Condition | Self::State(_) | Self::Message(_))
    }
}

/// All that is read to resume a coroutine that only waits for the next frame.
#[derive(Default)]
pub(crate) struct Seat {
    /// Zero when vacant.
    pub sequence: u64,
    /// The tick of its last turn, or of its arrival in its timeline.
    pub polled_at: u64,
    /// Out while it runs or is being dropped.
    pub body: Option<Body>,
    pub timeline: TimelineId,
    pub paused: bool,
    pub waits_for_next_frame: bool,
    /// Whether its [`Slot`] may hold waits or a time of its own, so that a turn must look there.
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
    /// `None` for the many that need none of it.
    pub extras: Option<Box<Extras>>,
}

#[derive(Default)]
pub(crate) struct Extras {
    pub time: LocalTime,
    /// The timeline of each `in_schedule` that is under way, oldest first.
    pub visits: Vec<TimelineId>,
    cache: Cache,
}

/// A coroutine's own time, which stands still in a pause and carries over between timelines.
#[derive(Default)]
pub(crate) struct LocalTime {
    /// What it read when its timeline read `since`.
    reading: Times,
    since: Times,
    paused: bool,
}

impl LocalTime {
    #[inline]
    fn at(&self, now: Times) -> Times {
        if self.paused {
            self.reading
        } else {
            self.reading + (now - self.since)
        }
    }

    pub fn set_paused(&mut self, paused: bool, now: Times) {
        self.carry_over(now, now);
        self.paused = paused;
    }

    /// Leaves a timeline that reads `from` for one that reads `to`.
    pub fn carry_over(&mut self, from: Times, to: Times) {
        self.reading = self.at(from);
        self.since = to;
    }
}

impl Slot {
    /// The coroutine's own time, when its timeline reads `now`.
    #[inline]
    pub fn local_time(&self, now: Times) -> Times {
        self.extras.as_ref().map_or(now, |it| it.time.at(now))
    }

    pub fn cache(&mut self) -> &mut Cache {
        &mut self.extras.get_or_insert_default().cache
    }

    pub fn visits(&self) -> &[TimelineId] {
        self.extras.as_ref().map_or(&[], |it| &it.visits)
    }

    /// Its soonest deadline on `counter`, in the time of its timeline, which reads `now`. The turn
    /// that this one brings reports the later ones again.
    pub fn deadline(&self, counter: Counter, now: Times) -> Option<u64> {
        let deadlines = self.waits.iter().filter_map(|wait| match *wait {
            Wait::Until(on, deadline) if on == counter => Some(deadline),
            _ => None,
        });
        let left = (deadlines.min()?).saturating_sub(self.local_time(now)[counter]);
        Some(now[counter].saturating_add(left))
    }
}
