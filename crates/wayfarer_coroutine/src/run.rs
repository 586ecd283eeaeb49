//! Starting, resuming and ending coroutines: every call into a game's code is made from here, with
//! the scheduler not borrowed, since that code may start and stop coroutines in turn.

use std::{
    cell::RefCell,
    panic::{self, AssertUnwindSafe},
    sync::Arc,
    task::Poll,
    thread,
};

use bevy::{
    ecs::{error::ErrorContext, schedule::InternedScheduleLabel},
    prelude::*,
    utils::prelude::DebugName,
};

use crate::{
    CoroutineError, Coroutines,
    body::Body,
    error::MAX_DEPTH,
    record::{Inbox, Outcome, Record},
    scheduler::{Id, Scheduler, TimelineId},
    scope,
    start::Unstarted,
    time::TickTime,
};

/// Runs every coroutine that is ready in `schedule`.
pub(crate) fn tick(world: &mut World, schedule: InternedScheduleLabel) {
    let inbox = scope::enter(world, |scheduler| {
        let inbox = scheduler.borrow().inbox.clone();
        let timeline = scheduler.borrow_mut().find_or_add_timeline(schedule);
        let time = scope::with_world(|world| {
            if timeline == TimelineId::UPDATE {
                for coroutine in world.resource_mut::<Coroutines>().drain_queued() {
                    scheduler.borrow_mut().enqueue(coroutine);
                }
            }
            read_clocks(world, timeline)
        });
        let time = time.unwrap_or_else(|| {
            warn_once!("No time passes for coroutines: add `TimePlugin` or `MinimalPlugins`");
            TickTime {
                delta: Some(default()),
                real_delta: default(),
                real_elapsed: default(),
            }
        });
        while let Some(relay) = { scheduler.borrow_mut().relays.pop() } {
            relay.wake();
        }
        // Before time moves, so that a pause asked for between ticks holds from then.
        read_mail(scheduler, &inbox);
        scheduler.borrow_mut().begin_tick(timeline, time);
        scope::set_delta(scheduler.borrow().delta);
        resume_ready(scheduler, &inbox, timeline);
        scheduler.borrow_mut().end_tick();
        inbox
    });
    if let Some(inbox) = inbox {
        report_failures(world, &inbox);
    }
}

fn read_clocks(world: &World, timeline: TimelineId) -> Option<TickTime> {
    let game = world.get_resource::<Time<Virtual>>()?;
    let real = world.get_resource::<Time<Real>>()?;
    let delta = match timeline {
        TimelineId::UPDATE => game.delta(),
        _ => world.get_resource::<Time>()?.delta(),
    };
    // A schedule with a clock of its own may go on while virtual time is paused.
    let paused = game.was_paused() && delta.is_zero();
    Some(TickTime {
        delta: (!paused).then_some(delta),
        real_delta: real.delta(),
        real_elapsed: real.elapsed(),
    })
}

#[inline(never)]
fn resume_ready(scheduler: &RefCell<Scheduler>, inbox: &Inbox, timeline: TimelineId) {
    loop {
        if inbox.has_mail() {
            read_mail(scheduler, inbox);
        }
        let Some((id, body)) = scheduler.borrow_mut().next_turn(timeline) else {
            return;
        };
        resume(scheduler, id, body, Scheduler::park);
    }
}

#[cold]
fn read_mail(scheduler: &RefCell<Scheduler>, inbox: &Inbox) {
    loop {
        inbox.collect_into(&mut scheduler.borrow_mut().mail);
        let mut stopped_any = false;
        while let Some(slot) = { scheduler.borrow_mut().mail.pop_front() } {
            stopped_any |= obey(scheduler, slot);
        }
        // Cleanups may have asked for more.
        if !stopped_any {
            return;
        }
    }
}

/// Acts on a coroutine's requests, and tells whether one was to stop.
fn obey(scheduler: &RefCell<Scheduler>, slot: u32) -> bool {
    let stop = scheduler.borrow_mut().obey(slot);
    if stop {
        stop_slot(scheduler, slot);
    }
    stop
}

fn report_failures(world: &World, inbox: &Inbox) {
    while let Some(record) = inbox.next_failure() {
        if let Some(error) = record.take_unclaimed_error() {
            let context = ErrorContext::System {
                name: DebugName::owned(record.name()),
                last_run: world.last_change_tick(),
            };
            world.fallback_error_handler()(error, context);
        }
    }
}

/// Runs a new coroutine to its first pause.
pub(crate) fn start(world: &mut World, coroutine: Unstarted, owner: Option<Entity>) {
    scope::enter(world, |scheduler| {
        let (id, requests) = scheduler.borrow_mut().admit(coroutine, owner);
        if requests.stop {
            return stop_slot(scheduler, id.slot);
        }
        let Some(body) = scheduler.borrow_mut().take_turn(id, TimelineId::UPDATE) else {
            return;
        };
        if scope::depth() > MAX_DEPTH {
            let outcome = Outcome::Failed(CoroutineError::EndlessStart.into());
            return end(scheduler, id.slot, body, Ok(outcome));
        }
        resume(scheduler, id, body, Scheduler::park_newcomer);
        // It may have stopped itself.
        if scheduler.borrow().inbox.has_mail() {
            obey(scheduler, id.slot);
        }
    })
    .expect("add `CoroutinePlugin` to the app before starting a coroutine");
}

/// Carries out a stop that has been requested.
///
/// If that cannot be done now, the request is still in the inbox.
pub(crate) fn stop(world: &mut World, record: &Record) {
    if scope::depth() > MAX_DEPTH {
        return;
    }
    scope::enter(world, |scheduler| {
        let slot = record.slot_in(&scheduler.borrow().inbox);
        if let Some(slot) = slot {
            stop_slot(scheduler, slot);
        }
    });
}

/// Stops `records`, which are oldest first, in the order a stack unwinds.
pub(crate) fn stop_each(world: &mut World, records: &[Arc<Record>]) {
    records.iter().rev().for_each(Record::request_stop);
    for record in records.iter().rev() {
        stop(world, record);
    }
}

fn stop_slot(scheduler: &RefCell<Scheduler>, slot: u32) {
    let body = scheduler.borrow_mut().take_body(slot);
    if let Some(body) = body {
        end(scheduler, slot, body, Ok(Outcome::Stopped));
    }
}

#[inline(always)]
fn resume(
    scheduler: &RefCell<Scheduler>,
    id: Id,
    mut body: Body,
    park: impl FnOnce(&mut Scheduler, Id, Body),
) {
    let mut ended = None;
    let polled = catch(|| match body.as_mut().resume() {
        Poll::Pending => scope::run_postponed(),
        Poll::Ready(outcome) => ended = Some(outcome),
    });
    match polled.map(|()| ended).transpose() {
        None => park(&mut scheduler.borrow_mut(), id, body),
        Some(outcome) => end(scheduler, id.slot, body, outcome),
    }
}

/// Drops the future, which runs its cleanups, and frees the slot. Only then may a panic go on.
#[cold]
fn end(scheduler: &RefCell<Scheduler>, slot: u32, body: Body, outcome: thread::Result<Outcome>) {
    let cleaned = catch(|| drop(body)).and(catch(scope::run_postponed));
    let slot = scheduler.borrow_mut().remove(slot);
    let (outcome, polled) = match outcome {
        Ok(outcome) => (outcome, Ok(())),
        Err(panic) => (Outcome::Panicked, Err(panic)),
    };
    slot.record.finish(outcome);
    // With no handle left this drops the result, which may hold a cleanup too.
    drop(slot);
    rethrow(polled.and(cleaned));
}

/// Every caller puts the scheduler in order and then calls [`rethrow`].
#[inline(always)]
pub(crate) fn catch<R>(f: impl FnOnce() -> R) -> thread::Result<R> {
    panic::catch_unwind(AssertUnwindSafe(f))
}

pub(crate) fn rethrow(caught: thread::Result<()>) {
    if let Err(panic) = caught {
        panic::resume_unwind(panic);
    }
}
