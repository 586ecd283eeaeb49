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

pub(crate) use self::slot::{Seat, Slot, Wait};
use self::{ready::ReadyQueue, timers::Timers};
use crate::{
    body::Body,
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

#[derive(Default)]
pub(crate) struct Scheduler {
    seats: Vec<Seat>,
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

    #[inline]
    pub fn now(&self) -> Times {
        self.now
    }

    #[inline]
    fn tick(&self) -> u64 {
        self.now[Counter::RealTicks]
    }

    #[inline]
    pub fn get(&mut self, slot: u32) -> Option<(&mut Seat, &mut Slot)> {
        let index = slot as usize;
        self.seats.get_mut(index).zip(self.slots.get_mut(index))
    }

    pub fn oldest_first(&self) -> impl Iterator<Item = (&Seat, &Slot)> {
        let with_seat = |(index, slot)| (&self.seats[index], slot);
        let mut all: Vec<(&Seat, _)> = self.slots.iter().map(with_seat).collect();
        all.sort_unstable_by_key(|(seat, _)| seat.sequence);
        all.into_iter()
    }

    /// Gives the coroutine a slot, and tells what was asked of it on the way here.
    #[inline]
    pub fn admit(&mut self, coroutine: Unstarted, owner: Option<Entity>) -> (Id, Requests) {
        let (body, record) = coroutine.into_parts();
        let index = self.slots.vacant_key();
        self.started += 1;
        let id = Id {
            sequence: self.started,
            slot: u32::try_from(index).expect("fewer than 2^32 coroutines"),
        };
        let requests = record.admit(&self.inbox, id.slot);
        self.slots.insert(Slot {
            record,
            owner,
            waits: default(),
            pauses: None,
        });
        let seat = Seat {
            sequence: id.sequence,
            polled_at: Seat::NEVER,
            body: Some(body),
            ..default()
        };
        match self.seats.get_mut(index) {
            Some(vacant) => *vacant = seat,
            None => self.seats.push(seat),
        }
        self.set_paused(index, requests.pause);
        (id, requests)
    }

    /// Admits a coroutine whose first turn is in the coming tick.
    pub fn enqueue(&mut self, coroutine: Unstarted) {
        let (id, requests) = self.admit(coroutine, None);
        if requests.stop {
            self.mail.push_back(id.slot);
        }
        self.ready.push_next(id);
    }

    pub fn remove(&mut self, slot: u32) -> Slot {
        self.seats[slot as usize] = Seat::default();
        self.slots.remove(slot as usize)
    }

    /// Moves time on and lines up every coroutine that is due.
    pub fn begin_tick(&mut self, step: Times) {
        self.now = self.now + step;
        self.delta = step.seconds();
        for counter in Counter::ALL {
            let timers = &mut self.timers[counter as usize];
            while let Some(id) = timers.pop_due(self.now[counter], &self.seats) {
                self.ready.push_next(id);
            }
        }
        self.ready.begin_tick();
    }

    /// Pauses, resumes or wakes a coroutine as its record asks. Tells whether it is to be stopped.
    pub fn obey(&mut self, slot: u32) -> bool {
        let Some((seat, Slot { record, .. })) = self.get(slot) else {
            return false;
        };
        let requests = record.take_requests();
        if requests.wake || (seat.paused && !requests.pause) {
            let id = Id {
                sequence: seat.sequence,
                slot,
            };
            // One turn a tick, or two coroutines that wake each other would freeze the frame.
            if seat.polled_at == self.tick() {
                self.ready.push_next(id);
            } else {
                self.ready.push_late(id);
            }
        }
        self.set_paused(slot as usize, requests.pause);
        requests.stop
    }

    fn set_paused(&mut self, index: usize, paused: bool) {
        let seat = &mut self.seats[index];
        if seat.paused != paused {
            seat.paused = paused;
            seat.uses_slot = true;
            self.slots[index].set_paused(paused, self.now);
        }
    }

    /// Begins the turn of the oldest coroutine that is ready in this tick.
    #[inline]
    pub fn next_turn(&mut self) -> Option<(Id, Body)> {
        loop {
            let id = self.ready.pop()?;
            if let Some(body) = self.take_turn(id) {
                return Some((id, body));
            }
        }
    }

    /// Takes the coroutine out and makes it the current one, unless it has ended, is paused or has
    /// had its turn.
    #[inline]
    pub fn take_turn(&mut self, id: Id) -> Option<Body> {
        let tick = self.tick();
        let seat = &mut self.seats[id.slot as usize];
        if seat.sequence != id.sequence || seat.paused || seat.polled_at == tick {
            return None;
        }
        seat.polled_at = tick;
        self.take_body(id.slot)
    }

    /// Takes the coroutine out and makes it the current one, unless it is running or has ended.
    #[inline]
    pub fn take_body(&mut self, slot: u32) -> Option<Body> {
        let seat = &mut self.seats[slot as usize];
        let body = seat.body.take()?;
        scope::begin_turn(slot, self.now);
        if seat.uses_slot {
            let slot = &mut self.slots[slot as usize];
            slot.waits.clear();
            seat.uses_slot = slot.pauses.is_some();
            scope::set_local_time(slot.local_time(self.now));
        }
        Some(body)
    }

    /// Puts back a coroutine from [`next_turn`](Self::next_turn), and arranges its next turn.
    #[inline]
    pub fn park(&mut self, id: Id, body: Body) {
        if self.put_back(id, body) {
            self.ready.push_again(id);
        }
    }

    /// [`park`](Self::park) for a first turn, which is taken out of order.
    pub fn park_newcomer(&mut self, id: Id, body: Body) {
        if self.put_back(id, body) {
            self.ready.push_next(id);
        }
    }

    /// Tells whether it must run in the next tick. If so it needs no timers, since it will report
    /// its other waits again then.
    #[inline]
    fn put_back(&mut self, id: Id, body: Body) -> bool {
        let seat = &mut self.seats[id.slot as usize];
        seat.body = Some(body);
        seat.waits_for_next_frame = scope::waits_for_next_frame();
        seat.waits_for_next_frame || !self.set_timers(id)
    }

    /// False if one of its waits cannot do without a check every tick.
    #[inline(never)]
    fn set_timers(&mut self, id: Id) -> bool {
        let slot = &self.slots[id.slot as usize];
        // A lone sleep is by far the commonest.
        if let [Wait::Until(counter, deadline)] = slot.waits[..]
            && slot.pauses.is_none()
        {
            self.timers[counter as usize].push(deadline, id, &self.seats);
            return true;
        }
        if slot.waits.iter().any(Wait::is_checked_every_tick) {
            return false;
        }
        for (timers, counter) in self.timers.iter_mut().zip(Counter::ALL) {
            if let Some(deadline) = slot.deadline(counter) {
                timers.push(deadline, id, &self.seats);
            }
        }
        true
    }
}

impl Drop for Scheduler {
    fn drop(&mut self) {
        // This may be happening inside a coroutine of another world, which is not theirs to clean.
        scope::without_world(|| {
            self.seats.clear();
            for slot in self.slots.drain() {
                slot.record.finish(Outcome::Stopped);
            }
        });
    }
}
