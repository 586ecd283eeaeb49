//! Who runs when. Nothing here calls a game's code, so it can all sit behind one `RefCell`.
//!
//! Waits do not register themselves. Each poll reports afresh what the coroutine is waiting for, and
//! each wait checks for itself whether it is over. So an abandoned wait needs no cancelling, and a
//! poll too many is harmless.

mod ready;
mod slot;
mod timers;

use std::{collections::VecDeque, sync::Arc, task::Waker};

use bevy::prelude::*;
use slab::Slab;

pub(crate) use self::slot::{Job, Slot, Stage, Wait};
use self::{ready::ReadyQueue, timers::Timers};
use crate::{
    record::{Inbox, Outcome, Requests},
    scope,
    start::Unstarted,
    time::{Counter, Times},
};

/// Names a coroutine for good, though its slot is reused. Sorts by order of starting.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Id {
    pub sequence: u64,
    pub slot: u32,
}

/// A coroutine taken out of its slot to be polled.
pub(crate) struct Turn {
    pub id: Id,
    pub job: Job,
    pub local_time: Times,
}

#[derive(Default)]
pub(crate) struct Scheduler {
    slots: Slab<Slot>,
    started: u64,
    now: Times,
    /// The last tick's length in seconds, by `Pace`.
    pub delta: [f32; 2],
    ready: ReadyQueue,
    timers: [Timers; Counter::ALL.len()],
    pub inbox: Arc<Inbox>,
    /// Collected from the inbox and not yet acted on.
    pub mail: VecDeque<u32>,
    /// Wakers to call at the next tick, for waits inside a combinator with wakers of its own.
    pub relays: Vec<Waker>,
    /// Cleanups that came due when they could not run.
    pub postponed: VecDeque<Box<dyn FnOnce(&mut World) + Send>>,
}

impl Scheduler {
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn now(&self) -> Times {
        self.now
    }

    #[inline]
    fn tick(&self) -> u64 {
        self.now[Counter::RealTicks]
    }

    pub fn slot(&mut self, slot: u32) -> Option<&mut Slot> {
        self.slots.get_mut(slot as usize)
    }

    pub fn oldest_first(&self) -> impl Iterator<Item = &Slot> {
        let mut slots: Vec<_> = self.slots.iter().map(|(_, slot)| slot).collect();
        slots.sort_unstable_by_key(|slot| slot.sequence);
        slots.into_iter()
    }

    /// Gives the coroutine a slot, and tells what was asked of it on the way here.
    pub fn admit(&mut self, coroutine: Unstarted, owner: Option<Entity>) -> (Id, Requests) {
        let (body, record) = coroutine.into_parts();
        self.started += 1;
        let id = Id {
            sequence: self.started,
            slot: u32::try_from(self.slots.vacant_key()).expect("fewer than 2^32 coroutines"),
        };
        let requests = record.admit(&self.inbox, id.slot);
        let mut slot = Slot::new(id.sequence, body, record, owner);
        slot.set_paused(requests.pause, self.now);
        self.slots.insert(slot);
        (id, requests)
    }

    /// Admits a coroutine whose first turn is in the coming tick.
    pub fn enqueue(&mut self, coroutine: Unstarted) {
        let (id, requests) = self.admit(coroutine, None);
        if requests.stop {
            self.mail.push_back(id.slot);
        }
        self.ready.push_later(id);
    }

    pub fn remove(&mut self, slot: u32) -> Slot {
        self.slots.remove(slot as usize)
    }

    /// Moves time on and lines up every coroutine that is due.
    pub fn begin_tick(&mut self, step: Times) {
        self.now = self.now + step;
        self.delta = step.seconds();
        self.ready.begin_tick();
        for counter in Counter::ALL {
            let timers = &mut self.timers[counter as usize];
            while let Some(id) = timers.pop_due(self.now[counter], &self.slots) {
                self.ready.push_now(id);
            }
        }
    }

    /// Pauses, resumes or wakes a coroutine as its record asks. Tells whether it is to be stopped.
    pub fn obey(&mut self, slot: u32) -> bool {
        let (now, tick) = (self.now, self.tick());
        let Some(state) = self.slot(slot) else {
            return false;
        };
        let requests = state.record.take_requests();
        let resumed = state.paused && !requests.pause;
        state.set_paused(requests.pause, now);
        if requests.wake || resumed {
            let sequence = state.sequence;
            // One turn a tick, or two coroutines that wake each other would freeze the frame.
            if state.polled_at == tick {
                self.ready.push_later(Id { sequence, slot });
            } else {
                self.ready.push_now(Id { sequence, slot });
            }
        }
        requests.stop
    }

    /// Takes out the oldest coroutine that is ready in this tick.
    #[inline]
    pub fn next_turn(&mut self) -> Option<Turn> {
        loop {
            let id = self.ready.pop()?;
            if let Some(turn) = self.take_turn(id) {
                return Some(turn);
            }
        }
    }

    /// Takes the coroutine out, unless it has ended, is paused or has had its turn.
    #[inline]
    pub fn take_turn(&mut self, id: Id) -> Option<Turn> {
        let tick = self.tick();
        let slot = self.slots.get_mut(id.slot as usize)?;
        if slot.sequence != id.sequence || slot.paused || slot.polled_at == tick {
            return None;
        }
        slot.polled_at = tick;
        if !slot.waits.is_empty() {
            slot.waits.clear();
        }
        Some(Turn {
            id,
            job: slot.job.take()?,
            local_time: slot.local_time(self.now),
        })
    }

    /// Puts a coroutine back after a pause, and arranges its next turn.
    #[inline]
    pub fn park(&mut self, id: Id, job: Job, next_frame: bool) {
        let slot = &mut self.slots[id.slot as usize];
        slot.job = Some(job);
        if next_frame {
            // Its other waits will be reported again then, so they need no timers.
            slot.stage = Stage::NextFrame;
            self.ready.push_later(id);
        } else {
            slot.stage = Stage::Waiting;
            self.arrange_waits(id);
        }
    }

    fn arrange_waits(&mut self, id: Id) {
        let slot = &self.slots[id.slot as usize];
        if slot.waits.iter().any(Wait::is_checked_every_tick) {
            return self.ready.push_later(id);
        }
        for counter in Counter::ALL {
            if let Some(deadline) = slot.deadline(counter) {
                self.timers[counter as usize].push(deadline, id, &self.slots);
            }
        }
    }
}

impl Drop for Scheduler {
    fn drop(&mut self) {
        // This may be happening inside a coroutine of another world, which is not theirs to clean.
        scope::without_world(|| {
            for slot in self.slots.drain() {
                slot.record.finish(Outcome::Stopped);
            }
        });
    }
}
