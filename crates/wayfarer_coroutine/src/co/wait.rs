use std::{any::type_name, future::poll_fn, num::NonZeroU64, task::Poll};

use bevy::prelude::*;

use crate::{
    IntoDuration,
    scheduler::Wait,
    scope,
    time::{Pace, wait_nanos},
};

/// Waits for the next tick in which virtual time is not paused, and gives its delta in seconds.
#[inline]
pub fn next_frame() -> impl Future<Output = f32> {
    next_frame_at(|| Pace::Virtual)
}

/// Waits exactly `count` ticks, not counting those in which virtual time is paused.
pub fn ticks(count: u64) -> impl Future<Output = ()> {
    ticks_at(Pace::Virtual, count)
}

/// Waits for `length` of virtual time, and always for at least one tick.
///
/// A wait ends on a tick, so sleeps in a row drift. A [`Clock`](super::Clock) does not.
pub fn sleep(length: impl IntoDuration) -> impl Future<Output = ()> {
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

/// Waits until the app is in `state`, which is checked as a condition of [`until`] is.
///
/// A sub-state or computed state that does not exist yet is waited for.
pub fn until_state<S: States>(state: S) -> impl Future<Output = ()> {
    poll_fn(move |cx| {
        if scope::with_world(|world| {
            world
                .get_resource::<State<S>>()
                .is_some_and(|it| *it == state)
        }) {
            Poll::Ready(())
        } else {
            scope::wait_for(cx, Wait::State(type_name::<S>))
        }
    })
}

/// The pace comes from a closure so that, where it is a constant, the future need not store it.
#[inline]
pub(super) fn next_frame_at(pace: impl Fn() -> Pace) -> impl Future<Output = f32> {
    let mut due = None;
    poll_fn(move |cx| {
        let now = scope::now(pace().ticks());
        if now >= due.get_or_insert(NonZeroU64::MIN.saturating_add(now)).get() {
            Poll::Ready(scope::delta(pace()))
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

pub(super) fn sleep_at(pace: Pace, length: impl IntoDuration) -> impl Future<Output = ()> {
    // A length until the first poll, and a deadline from then on.
    let mut nanos = wait_nanos(length);
    let mut earliest_tick = None;
    poll_fn(move |cx| {
        let (tick, now) = (scope::now(pace.ticks()), scope::now(pace.nanos()));
        let earliest_tick = earliest_tick.get_or_insert_with(|| {
            nanos = now.saturating_add(nanos);
            NonZeroU64::MIN.saturating_add(tick)
        });
        if tick >= earliest_tick.get() && now >= nanos {
            Poll::Ready(())
        } else {
            scope::wait_for(cx, Wait::Until(pace.nanos(), nanos))
        }
    })
}
