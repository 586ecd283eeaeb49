use std::{future::poll_fn, task::Poll};

use bevy::prelude::*;

use crate::{
    Seconds,
    scheduler::Wait,
    scope,
    time::{Pace, wait_nanos},
};

/// Waits for the next tick in which virtual time is not paused, and gives its delta in seconds.
#[inline]
pub fn next_frame() -> impl Future<Output = f32> {
    next_frame_at(Pace::Virtual)
}

/// Waits exactly `count` ticks, not counting those in which virtual time is paused.
pub fn ticks(count: u64) -> impl Future<Output = ()> {
    ticks_at(Pace::Virtual, count)
}

/// Waits for `length` of virtual time, and always for at least one tick.
///
/// A wait ends on a tick, so sleeps in a row drift. A [`Clock`](super::Clock) does not.
pub fn sleep(length: impl Seconds) -> impl Future<Output = ()> {
    sleep_at(Pace::Virtual, length)
}

/// Waits until `condition` holds. It is checked at once, and then every tick, even while virtual
/// time is paused.
pub fn until(mut condition: impl FnMut(&mut World) -> bool) -> impl Future<Output = ()> {
    poll_fn(move |cx| {
        if scope::with_world(&mut condition) {
            Poll::Ready(())
        } else {
            scope::wait_for(cx, Wait::Condition)
        }
    })
}

#[inline]
pub(super) fn next_frame_at(pace: Pace) -> impl Future<Output = f32> {
    let mut began = None;
    poll_fn(move |cx| {
        let now = scope::now(pace.ticks());
        if now > *began.get_or_insert(now) {
            Poll::Ready(scope::delta(pace))
        } else {
            scope::wait_for_next_frame(cx)
        }
    })
}

pub(super) fn ticks_at(pace: Pace, count: u64) -> impl Future<Output = ()> {
    let mut deadline = None;
    poll_fn(move |cx| {
        let now = scope::now(pace.ticks());
        let deadline = *deadline.get_or_insert(now.saturating_add(count));
        if now >= deadline {
            Poll::Ready(())
        } else {
            scope::wait_for(cx, Wait::Until(pace.ticks(), deadline))
        }
    })
}

pub(super) fn sleep_at(pace: Pace, length: impl Seconds) -> impl Future<Output = ()> {
    let length = wait_nanos(length);
    let mut began = None;
    poll_fn(move |cx| {
        let (tick, now) = (scope::now(pace.ticks()), scope::now(pace.nanos()));
        let (first_tick, deadline) = *began.get_or_insert((tick, now.saturating_add(length)));
        if tick > first_tick && now >= deadline {
            Poll::Ready(())
        } else {
            scope::wait_for(cx, Wait::Until(pace.nanos(), deadline))
        }
    })
}
