use std::{future::poll_fn, task::Poll, time::Duration};

use bevy::prelude::Result;
use bevy_math::Curve;

use super::wait::next_frame_at;
use crate::{
    CoroutineOutput, IntoDuration,
    scheduler::{TimelineId, Wait},
    scope,
    time::{Pace, nanos, wait_nanos},
};

/// A local clock, which counts from its creation and can be waited on without drift.
///
/// To the coroutine that made it, it stands still while that coroutine is paused. Other coroutines
/// may read a copy, and to them it never pauses.
///
/// ```
/// # use wayfarer_coroutine::prelude::*;
/// # fn drum() {}
/// async fn keep_the_beat() {
///     let clock = co::Clock::start();
///     for beat in 1..=64 {
///         clock.until(f64::from(beat) * 0.4).await;
///         drum();
///     }
/// }
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Clock {
    pace: Pace,
    /// The sequence number of the coroutine that made it.
    maker: u64,
    /// When it was made, in the maker's time.
    local_origin: u64,
    /// Where it was made, and so whose time it shows to other coroutines.
    timeline: TimelineId,
    /// When it was made, in that timeline's time.
    origin: u64,
}

impl Clock {
    /// A clock on virtual time, reading zero.
    #[track_caller]
    pub fn start() -> Self {
        Self::start_at(Pace::Virtual)
    }

    /// A clock on real time, reading zero.
    #[track_caller]
    pub fn start_real() -> Self {
        Self::start_at(Pace::Real)
    }

    #[track_caller]
    fn start_at(pace: Pace) -> Self {
        scope::with_scheduler(|scheduler, id| {
            let timeline = scheduler.get(id.slot).0.timeline;
            Self {
                pace,
                maker: id.sequence,
                local_origin: scope::now(pace.nanos()),
                timeline,
                origin: scheduler.timeline(timeline).now[pace.nanos()],
            }
        })
    }

    /// The time since its creation.
    #[track_caller]
    pub fn elapsed(&self) -> Duration {
        Duration::from_nanos(self.nanos())
    }

    /// The time since its creation, in seconds.
    #[track_caller]
    pub fn elapsed_secs(&self) -> f32 {
        self.elapsed().as_secs_f32()
    }

    /// Waits until the clock reads `time`. If it already does, there is no pause, so a loop whose
    /// period is shorter than a frame keeps up.
    pub fn until(self, time: impl IntoDuration) -> impl Future<Output = ()> {
        let time = wait_nanos(time);
        let counter = self.pace.nanos();
        poll_fn(move |cx| match time.saturating_sub(self.nanos()) {
            0 => Poll::Ready(()),
            left => {
                let deadline = scope::now(counter).saturating_add(left);
                scope::wait_for(cx, Wait::Until(counter, deadline))
            }
        })
    }

    #[track_caller]
    fn nanos(&self) -> u64 {
        let counter = self.pace.nanos();
        scope::with_scheduler(|scheduler, id| {
            if id.sequence == self.maker {
                scope::now(counter).saturating_sub(self.local_origin)
            } else {
                let now = scheduler.timeline(self.timeline).now;
                now[counter].saturating_sub(self.origin)
            }
        })
    }
}

/// Follows `curve` from 0 to 1 over `length` of virtual time, giving `step` a value each frame.
///
/// The first value, given at once, is the curve's start. The last is exactly its end, and comes on
/// the tick on which a [`sleep`](super::sleep) of that length would end.
///
/// ```
/// # use bevy::prelude::*;
/// # use wayfarer_coroutine::prelude::*;
/// async fn slide(entity: Entity, from: Vec3, to: Vec3) -> Result {
///     let path = EasingCurve::new(from, to, EaseFunction::CubicOut);
///     co::over(0.5, path, |point| {
///         co::with_component(entity, |transform: &mut Transform| transform.translation = point)
///     })
///     .await
/// }
/// ```
///
/// # Errors
///
/// `step` may return `()` or a `Result`. Its first error ends the run.
pub fn over<T, O: CoroutineOutput<Value = ()>>(
    length: impl IntoDuration,
    curve: impl Curve<T>,
    step: impl FnMut(T) -> O,
) -> impl Future<Output = Result> {
    over_at(Pace::Virtual, length.into_duration(), curve, step)
}

pub(super) async fn over_at<T, O: CoroutineOutput<Value = ()>>(
    pace: Pace,
    length: Duration,
    curve: impl Curve<T>,
    mut step: impl FnMut(T) -> O,
) -> Result {
    let began = scope::now(pace.nanos());
    let mut progress = 0.0;
    loop {
        step(curve.sample_clamped(progress)).into_result()?;
        next_frame_at(move || pace).await;
        let elapsed = scope::now(pace.nanos()) - began;
        if elapsed >= wait_nanos(length) {
            return step(curve.sample_clamped(1.0)).into_result();
        }
        progress = (elapsed as f64 / nanos(length) as f64) as f32;
    }
}
