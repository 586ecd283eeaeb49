use bevy::ecs::schedule::InternedScheduleLabel;

use super::{Seat, ready::ReadyQueue, timers::Timers};
use crate::time::{Counter, Times};

/// The index of a [`Timeline`] in its scheduler.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct TimelineId(pub(super) u16);

impl TimelineId {
    pub const UPDATE: Self = Self(0);

    #[inline]
    pub(super) fn index(self) -> usize {
        self.0.into()
    }
}

/// One schedule's time, and the coroutines that wait for its ticks.
pub(crate) struct Timeline {
    pub schedule: InternedScheduleLabel,
    pub now: Times,
    last_tick: Times,
    pub(super) ready: ReadyQueue,
    pub(super) timers: [Timers; Counter::ALL.len()],
}

impl Timeline {
    pub(super) fn new(schedule: InternedScheduleLabel) -> Self {
        Self {
            schedule,
            now: Times::ZERO,
            last_tick: Times::ZERO,
            ready: ReadyQueue::default(),
            timers: Default::default(),
        }
    }

    /// The number of the latest tick.
    #[inline]
    pub(super) fn tick(&self) -> u64 {
        self.now[Counter::RealTicks]
    }

    /// Moves time on, lines up every coroutine that is due, and gives the time since the last tick.
    pub(super) fn begin_tick(&mut self, step: Times, seats: &[Seat]) -> Times {
        self.now = self.now + step;
        for (timers, counter) in self.timers.iter_mut().zip(Counter::ALL) {
            while let Some(id) = timers.pop_due(self.now[counter], seats) {
                self.ready.push_next(id);
            }
        }
        self.ready.begin_tick();
        self.now - std::mem::replace(&mut self.last_tick, self.now)
    }
}
