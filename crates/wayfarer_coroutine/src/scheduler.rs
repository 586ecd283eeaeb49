//! Who runs when. Nothing here calls a game's code, so it can all sit behind one `RefCell`.
//!
//! Waits do not register themselves. Each poll reports afresh what the coroutine is waiting for, and
//! each wait checks for itself whether it is over. So an abandoned wait needs no cancelling, and a
//! poll too many is harmless.

mod cache;
mod ready;
mod resources;
mod slot;
mod timeline;
mod timers;

use std::{collections::VecDeque, sync::Arc, task::Waker, time::Duration};

use bevy::{
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
};
use slab::Slab;

pub(crate) use self::{
    resources::ResourceCache,
    slot::{Seat, Slot, Wait},
    timeline::{Timeline, TimelineId},
};
use crate::{
    body::Body,
    record::{Inbox, Outcome, Requests},
    scope,
    start::Unstarted,
    time::{Counter, TickTime, Times},
};

/// Names a coroutine for good, though its slot is reused. Sorts by order of starting.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Id {
    pub sequence: u64,
    pub slot: u32,
}

pub(crate) struct Scheduler {
    seats: Vec<Seat>,
    slots: Slab<Slot>,
    started: u64,
    timelines: Vec<Timeline>,
    /// What Bevy's real clock read at the last tick of any timeline.
    real_elapsed: Option<Duration>,
    /// The last tick's length in seconds, by `Pace`.
    pub delta: [f32; 2],
    pub inbox: Arc<Inbox>,
    /// Collected from the inbox and not yet acted on.
    pub mail: VecDeque<u32>,
    /// For coroutines further up the stack, one of which is running a schedule that ticks.
    held_mail: Vec<u32>,
    /// Wakers to call at the next tick, for waits inside a combinator with wakers of its own.
    pub relays: Vec<Waker>,
    pub resources: ResourceCache,
    /// Cleanups that came due when they could not run.
    pub postponed: VecDeque<Box<dyn FnOnce(&mut World) + Send>>,
}

impl Default for Scheduler {
    fn default() -> Self {
        Self {
            seats: default(),
            slots: default(),
            started: 0,
            timelines: vec![Timeline::new(Update.intern())],
            real_elapsed: None,
            delta: default(),
            inbox: default(),
            mail: default(),
            held_mail: default(),
            relays: default(),
            resources: default(),
            postponed: default(),
        }
    }
}

impl Scheduler {
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    #[inline]
    pub fn timeline(&self, id: TimelineId) -> &Timeline {
        &self.timelines[id.index()]
    }

    pub fn find_timeline(&self, schedule: InternedScheduleLabel) -> Option<TimelineId> {
        let mut ids = (0..).map(TimelineId).zip(&self.timelines);
        ids.find_map(|(id, timeline)| (timeline.schedule == schedule).then_some(id))
    }

    pub fn find_or_add_timeline(&mut self, schedule: InternedScheduleLabel) -> TimelineId {
        self.find_timeline(schedule).unwrap_or_else(|| {
            let id = u16::try_from(self.timelines.len()).expect("fewer than 2^16 schedules");
            self.timelines.push(Timeline::new(schedule));
            TimelineId(id)
        })
    }

    /// The coroutine in `slot`, if there is one.
    #[inline]
    pub fn id_at(&self, slot: u32) -> Option<Id> {
        let sequence = self.seats.get(slot as usize)?.sequence;
        (sequence != 0).then_some(Id { sequence, slot })
    }

    #[inline]
    pub fn get(&self, slot: u32) -> (&Seat, &Slot) {
        (&self.seats[slot as usize], &self.slots[slot as usize])
    }

    #[inline]
    pub fn get_mut(&mut self, slot: u32) -> (&mut Seat, &mut Slot) {
        let index = slot as usize;
        (&mut self.seats[index], &mut self.slots[index])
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
            extras: None,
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
        let update = &mut self.timelines[TimelineId::UPDATE.index()];
        update.ready.push_next(id);
    }

    pub fn remove(&mut self, slot: u32) -> Slot {
        self.seats[slot as usize] = Seat::default();
        self.slots.remove(slot as usize)
    }

    /// Changes the running coroutine's visits, and moves it to the timeline of the latest.
    pub fn edit_visits(&mut self, slot: u32, edit: impl FnOnce(&mut Vec<TimelineId>)) {
        let seat = &mut self.seats[slot as usize];
        let extras = self.slots[slot as usize].extras.get_or_insert_default();
        edit(&mut extras.visits);
        let destination = extras.visits.last().copied().unwrap_or(TimelineId::UPDATE);
        let [from, to] = [seat.timeline, destination].map(|id| &self.timelines[id.index()]);
        extras.time.carry_over(from.now, to.now);
        seat.timeline = destination;
        seat.polled_at = to.tick();
        seat.uses_slot = true;
    }

    /// Moves time on and lines up every coroutine that is due.
    pub fn begin_tick(&mut self, timeline: TimelineId, time: TickTime) {
        // Other schedules run any number of times in a frame, so their ticks cannot add up real time.
        let before = self.real_elapsed.replace(time.real_elapsed);
        let passed = before.map_or(time.real_delta, |it| time.real_elapsed.saturating_sub(it));
        for other in &mut self.timelines[1..] {
            other.now = other.now + Times::real(passed);
        }
        let mut step = Times::tick(time.delta);
        if timeline == TimelineId::UPDATE {
            step = step + Times::real(time.real_delta);
        }
        let timeline = &mut self.timelines[timeline.index()];
        self.delta = timeline.begin_tick(step, &self.seats).seconds();
    }

    pub fn end_tick(&mut self) {
        for slot in self.held_mail.drain(..) {
            self.inbox.post(slot);
        }
    }

    /// Pauses, resumes or wakes a coroutine as its record asks. Tells whether it is to be stopped.
    pub fn obey(&mut self, slot: u32) -> bool {
        let Some(id) = self.id_at(slot) else {
            return false;
        };
        let seat = &self.seats[slot as usize];
        if seat.body.is_none() {
            self.held_mail.push(slot);
            return false;
        }
        let requests = self.slots[slot as usize].record.take_requests();
        if requests.wake || (seat.paused && !requests.pause) {
            let timeline = &mut self.timelines[seat.timeline.index()];
            // One turn a tick, or two coroutines that wake each other would freeze the frame.
            if seat.polled_at == timeline.tick() {
                timeline.ready.push_next(id);
            } else {
                timeline.ready.push_late(id);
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
            let now = self.timelines[seat.timeline.index()].now;
            let extras = self.slots[index].extras.get_or_insert_default();
            extras.time.set_paused(paused, now);
        }
    }

    /// Begins the turn of the oldest coroutine that is ready in this tick.
    #[inline]
    pub fn next_turn(&mut self, timeline: TimelineId) -> Option<(Id, Body)> {
        loop {
            let id = self.timelines[timeline.index()].ready.pop()?;
            if let Some(body) = self.take_turn(id, timeline) {
                return Some((id, body));
            }
        }
    }

    /// Takes the coroutine out and makes it the current one, unless it has ended, is paused, has
    /// left `timeline` or has had its turn.
    #[inline]
    pub fn take_turn(&mut self, id: Id, timeline: TimelineId) -> Option<Body> {
        let tick = self.timeline(timeline).tick();
        let seat = &mut self.seats[id.slot as usize];
        if seat.sequence != id.sequence
            || seat.paused
            || seat.timeline != timeline
            || seat.polled_at == tick
        {
            return None;
        }
        seat.polled_at = tick;
        self.take_body(id.slot)
    }

    /// Takes the coroutine out and makes it the current one, unless it is running or has ended.
    #[inline(always)]
    pub fn take_body(&mut self, slot: u32) -> Option<Body> {
        let seat = &mut self.seats[slot as usize];
        let body = seat.body.take()?;
        let now = self.timelines[seat.timeline.index()].now;
        scope::begin_turn(slot, now);
        if seat.uses_slot {
            let slot = &mut self.slots[slot as usize];
            slot.waits.clear();
            seat.uses_slot = slot.extras.is_some();
            scope::set_local_time(slot.local_time(now));
        }
        Some(body)
    }

    /// Puts back a coroutine from [`next_turn`](Self::next_turn), and arranges its next turn.
    #[inline]
    pub fn park(&mut self, id: Id, body: Body) {
        if let Some(timeline) = self.put_back(id, body) {
            timeline.ready.push_again(id);
        }
    }

    /// [`park`](Self::park) for a first turn, which is taken out of order.
    pub fn park_newcomer(&mut self, id: Id, body: Body) {
        if let Some(timeline) = self.put_back(id, body) {
            timeline.ready.push_next(id);
        }
    }

    /// Gives its timeline if it must run in the next tick. If so it needs no timers, since it will
    /// report its other waits again then.
    #[inline]
    fn put_back(&mut self, id: Id, body: Body) -> Option<&mut Timeline> {
        let seat = &mut self.seats[id.slot as usize];
        seat.body = Some(body);
        seat.waits_for_next_frame = scope::waits_for_next_frame();
        let timeline = seat.timeline;
        (seat.waits_for_next_frame || !self.set_timers(id, timeline))
            .then(|| &mut self.timelines[timeline.index()])
    }

    /// False if one of its waits cannot do without a check every tick.
    #[inline(never)]
    fn set_timers(&mut self, id: Id, timeline: TimelineId) -> bool {
        let slot = &self.slots[id.slot as usize];
        let timeline = &mut self.timelines[timeline.index()];
        // A lone sleep is by far the commonest.
        if let [Wait::Until(counter, deadline)] = slot.waits[..]
            && slot.extras.is_none()
        {
            timeline.timers[counter as usize].push(deadline, id, &self.seats);
            return true;
        }
        if slot.waits.iter().any(Wait::is_checked_every_tick) {
            return false;
        }
        for (timers, counter) in timeline.timers.iter_mut().zip(Counter::ALL) {
            if let Some(deadline) = slot.deadline(counter, timeline.now) {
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
