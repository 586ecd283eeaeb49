//! The four counters that waits are measured on.

use std::{
    array,
    ops::{Add, Index, Sub},
    time::Duration,
};

/// A length of time: a [`Duration`], or seconds as `f32` or `f64`.
///
/// Negative seconds and NaN count as zero, and infinity as forever.
pub trait IntoDuration {
    /// The same length as a [`Duration`].
    fn into_duration(self) -> Duration;
}

impl IntoDuration for Duration {
    fn into_duration(self) -> Duration {
        self
    }
}

impl IntoDuration for f64 {
    fn into_duration(self) -> Duration {
        Duration::try_from_secs_f64(self.max(0.0)).unwrap_or(Duration::MAX)
    }
}

impl IntoDuration for f32 {
    fn into_duration(self) -> Duration {
        f64::from(self).into_duration()
    }
}

#[inline]
pub(crate) fn nanos(duration: Duration) -> u64 {
    duration.as_nanos().try_into().unwrap_or(u64::MAX)
}

/// The nanoseconds that must pass for a wait of `length` to end.
///
/// `0.3_f32` is a little over 0.3. Forgiving one `f32` rounding saves it a whole frame.
pub(crate) fn wait_nanos(length: impl IntoDuration) -> u64 {
    let nanos = nanos(length.into_duration());
    nanos - (nanos >> (f32::MANTISSA_DIGITS - 1))
}

/// Which of Bevy's clocks a wait follows.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Pace {
    /// The time of the coroutine's schedule: virtual time, or fixed time in a fixed step.
    Virtual,
    Real,
}

impl Pace {
    #[inline]
    pub fn ticks(self) -> Counter {
        match self {
            Self::Virtual => Counter::Ticks,
            Self::Real => Counter::RealTicks,
        }
    }

    #[inline]
    pub fn nanos(self) -> Counter {
        match self {
            Self::Virtual => Counter::Nanos,
            Self::Real => Counter::RealNanos,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Counter {
    Ticks,
    Nanos,
    RealTicks,
    RealNanos,
}

impl Counter {
    pub const ALL: [Self; 4] = [Self::Ticks, Self::Nanos, Self::RealTicks, Self::RealNanos];
}

/// What Bevy's clocks read at a tick.
#[derive(Debug, Clone, Copy)]
pub(crate) struct TickTime {
    /// The schedule's own delta, or `None` while its time is paused.
    pub delta: Option<Duration>,
    pub real_delta: Duration,
    pub real_elapsed: Duration,
}

/// A reading of every [`Counter`], or the difference between two.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Times([u64; 4]);

impl Times {
    pub const ZERO: Self = Self([0; 4]);

    /// One tick, without its real time. `delta` is `None` while the schedule's time is paused.
    pub fn tick(delta: Option<Duration>) -> Self {
        Self([delta.is_some().into(), delta.map_or(0, nanos), 1, 0])
    }

    /// Real time alone.
    pub fn real(length: Duration) -> Self {
        Self([0, 0, 0, nanos(length)])
    }

    /// The nanoseconds of each [`Pace`], as seconds.
    pub fn seconds(self) -> [f32; 2] {
        [Pace::Virtual, Pace::Real]
            .map(|pace| Duration::from_nanos(self[pace.nanos()]).as_secs_f32())
    }
}

impl Index<Counter> for Times {
    type Output = u64;

    #[inline]
    fn index(&self, counter: Counter) -> &u64 {
        &self.0[counter as usize]
    }
}

impl Add for Times {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(array::from_fn(|i| self.0[i].saturating_add(other.0[i])))
    }
}

impl Sub for Times {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(array::from_fn(|i| self.0[i].saturating_sub(other.0[i])))
    }
}
