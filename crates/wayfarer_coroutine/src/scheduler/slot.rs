use std::{pin::Pin, sync::Arc, task::Waker};

use bevy::prelude::*;
use smallvec::SmallVec;

use crate::{
    record::Record,
    start::Body,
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

/// What polling needs.
pub(crate) struct Job {
    pub body: Pin<Box<dyn Body>>,
    pub waker: Waker,
}

#[derive(Clone, Copy)]
pub(crate) enum Stage {
    Unstarted,
    NextFrame,
    Waiting,
}

/// The scheduler's side of a coroutine.
pub(crate) struct Slot {
    pub sequence: u64,
    /// The tick of its last turn.
    pub polled_at: u64,
    /// Out while it runs or is being dropped.
    pub job: Option<Job>,
    pub record: Arc<Record>,
    pub owner: Option<Entity>,
    pub waits: SmallVec<[Wait; 1]>,
    pub stage: Stage,
    pub paused: bool,
    /// `None` for the many that are never paused.
    pauses: Option<Box<Pauses>>,
}

#[derive(Default)]
struct Pauses {
    /// The length of those that are over.
    total: Times,
    /// When the latest began.
    since: Times,
}

impl Slot {
    pub fn new(
        sequence: u64,
        body: Pin<Box<dyn Body>>,
        record: Arc<Record>,
        owner: Option<Entity>,
    ) -> Self {
        let waker = record.clone().into();
        Self {
            sequence,
            polled_at: u64::MAX,
            job: Some(Job { body, waker }),
            record,
            owner,
            waits: SmallVec::new(),
            stage: Stage::Unstarted,
            paused: false,
            pauses: None,
        }
    }

    pub fn is_running(&self) -> bool {
        self.job.is_none()
    }

    pub fn set_paused(&mut self, paused: bool, now: Times) {
        if self.paused == paused {
            return;
        }
        self.paused = paused;
        let pauses = self.pauses.get_or_insert_default();
        if paused {
            pauses.since = now;
        } else {
            pauses.total = pauses.total + (now - pauses.since);
        }
    }

    /// The scheduler's time, less this coroutine's pauses.
    #[inline]
    pub fn local_time(&self, now: Times) -> Times {
        match &self.pauses {
            None => now,
            Some(pauses) if self.paused => pauses.since - pauses.total,
            Some(pauses) => now - pauses.total,
        }
    }

    /// Its soonest deadline on `counter`, in the scheduler's time.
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
