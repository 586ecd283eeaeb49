use std::{fmt, sync::Arc, time::Duration};

use bevy::{
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
};

use crate::{
    CoroutineControl,
    record::Record,
    scheduler::{Seat, Slot, Timeline, Wait},
    time::{Counter, Times},
};

/// One line of [`Coroutines::list`](crate::Coroutines::list).
///
/// It displays as `guard (owned by 7v0): waiting for message Alarm, 1.50s`.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct CoroutineInfo {
    /// Gives its name, and stops, pauses or resumes it.
    pub control: CoroutineControl,
    /// The entity it ends with.
    pub owner: Option<Entity>,
    /// The schedule of its next turn.
    pub schedule: InternedScheduleLabel,
    /// Several in a join, race or timeout. Empty while it is running.
    pub waiting_for: Vec<WaitingFor>,
}

/// Something a coroutine is waiting for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum WaitingFor {
    /// Its first turn.
    Start,
    /// The next tick.
    NextFrame,
    /// This many more ticks.
    Ticks(u64),
    /// This many more ticks, whether or not virtual time is paused.
    RealTicks(u64),
    /// This much more virtual time, to the millisecond.
    Time(Duration),
    /// This much more real time, to the millisecond.
    RealTime(Duration),
    /// A condition on the world.
    Condition,
    /// A message of the named type.
    Message(&'static str),
    /// An observer event of the named type.
    Event(&'static str),
    /// An asset of the named type.
    Asset(&'static str),
    /// The end of another coroutine.
    Coroutine,
    /// A future from outside this crate. Listed only when there is no other wait.
    Future,
    /// A value of the named `States` type.
    State(&'static str),
}

impl CoroutineInfo {
    pub(crate) fn queued(record: &Arc<Record>) -> Self {
        Self {
            control: CoroutineControl(record.clone()),
            owner: None,
            schedule: Update.intern(),
            waiting_for: vec![WaitingFor::Start],
        }
    }

    pub(crate) fn of(seat: &Seat, slot: &Slot, timeline: &Timeline) -> Self {
        let now = slot.local_time(timeline.now);
        let waits = slot.waits.iter().map(|wait| WaitingFor::of(*wait, now));
        let waiting_for = match seat {
            Seat { body: None, .. } => Vec::new(),
            Seat {
                polled_at: Seat::NEVER,
                ..
            } => vec![WaitingFor::Start],
            Seat {
                waits_for_next_frame: true,
                ..
            } => [WaitingFor::NextFrame].into_iter().chain(waits).collect(),
            _ if slot.waits.is_empty() => vec![WaitingFor::Future],
            _ => waits.collect(),
        };
        Self {
            control: CoroutineControl(slot.record.clone()),
            owner: slot.owner,
            schedule: timeline.schedule,
            waiting_for,
        }
    }
}

impl WaitingFor {
    fn of(wait: Wait, now: Times) -> Self {
        match wait {
            Wait::Until(counter, deadline) => {
                let left = deadline.saturating_sub(now[counter]);
                let time = Duration::from_millis(left.div_ceil(1_000_000));
                match counter {
                    Counter::Ticks => Self::Ticks(left),
                    Counter::RealTicks => Self::RealTicks(left),
                    Counter::Nanos => Self::Time(time),
                    Counter::RealNanos => Self::RealTime(time),
                }
            }
            Wait::Condition => Self::Condition,
            Wait::State(name) => Self::State(name()),
            Wait::Message(name) => Self::Message(name()),
            Wait::Event(name) => Self::Event(name()),
            Wait::Asset(name) => Self::Asset(name()),
            Wait::Coroutine => Self::Coroutine,
        }
    }
}

impl fmt::Display for CoroutineInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.control.name())?;
        if self.schedule != Update.intern() {
            write!(f, " in {:?}", self.schedule)?;
        }
        if let Some(owner) = self.owner {
            write!(f, " (owned by {owner})")?;
        }
        f.write_str(if self.control.is_paused() {
            ": paused, "
        } else {
            ": "
        })?;
        let Some((first, others)) = self.waiting_for.split_first() else {
            return f.write_str("running");
        };
        write!(f, "waiting for {first}")?;
        others.iter().try_for_each(|wait| write!(f, ", {wait}"))
    }
}

impl fmt::Display for WaitingFor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = |count| if count == 1 { "" } else { "s" };
        match *self {
            Self::Start => f.write_str("its start"),
            Self::NextFrame => f.write_str("the next frame"),
            Self::Ticks(left) => write!(f, "{left} tick{}", plural(left)),
            Self::RealTicks(left) => write!(f, "{left} real tick{}", plural(left)),
            Self::Time(left) => write!(f, "{left:.2?}"),
            Self::RealTime(left) => write!(f, "{left:.2?} of real time"),
            Self::Condition => f.write_str("a condition"),
            Self::State(name) => write!(f, "state {}", ShortName(name)),
            Self::Message(name) => write!(f, "message {}", ShortName(name)),
            Self::Event(name) => write!(f, "event {}", ShortName(name)),
            Self::Asset(name) => write!(f, "asset {}", ShortName(name)),
            Self::Coroutine => f.write_str("another coroutine"),
            Self::Future => f.write_str("a future"),
        }
    }
}
