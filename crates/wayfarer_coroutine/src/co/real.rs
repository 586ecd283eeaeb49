//! The waits on real time, which go on while virtual time is paused or scaled.
//!
//! For a clock, see [`Clock::start_real`](super::Clock::start_real).

use bevy::{ecs::component::Mutable, prelude::*};
use bevy_math::TryStableInterpolate;

use super::{TweenEnd, clock::over_at, combine::timeout_at, tween::tween_at, wait};
use crate::{CoroutineError, CoroutineOutput, IntoDuration, time::Pace};

/// Waits for the next tick, and gives its real delta in seconds.
#[inline]
pub fn next_frame() -> impl Future<Output = f32> {
    wait::next_frame_at(|| Pace::Real)
}

/// Waits exactly `count` ticks.
pub fn ticks(count: u64) -> impl Future<Output = ()> {
    wait::ticks_at(Pace::Real, count)
}

/// [`co::sleep`](super::sleep) on real time.
pub fn sleep(length: impl IntoDuration) -> impl Future<Output = ()> {
    wait::sleep_at(Pace::Real, length)
}

/// [`co::over`](super::over) on real time.
pub fn over<T, O: CoroutineOutput<Value = ()>>(
    length: impl IntoDuration,
    curve: impl Curve<T>,
    step: impl FnMut(T) -> O,
) -> impl Future<Output = Result> {
    over_at(Pace::Real, length.into_duration(), curve, step)
}

/// [`co::tween`](super::tween()) on real time.
pub fn tween<C: Component<Mutability = Mutable>, V: TryStableInterpolate + 'static>(
    entity: Entity,
    field: impl Fn(&mut C) -> &mut V,
    goal: V,
    length: impl IntoDuration,
    ease: impl Curve<f32>,
) -> impl Future<Output = Result<TweenEnd>> {
    let length = length.into_duration();
    tween_at(Pace::Real, entity, field, goal, length, ease)
}

/// [`co::timeout`](super::timeout) on real time.
pub fn timeout<F: Future>(
    limit: impl IntoDuration,
    future: F,
) -> impl Future<Output = Result<F::Output, CoroutineError>> {
    timeout_at(Pace::Real, limit.into_duration(), future)
}
