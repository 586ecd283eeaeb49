//! Hours and minutes, in a world whose days and nights take turns.

use std::{fmt, str::FromStr};

use bevy::prelude::*;

use super::clock::{follow_clock, shifted_turn};
use crate::{define::Definitions, internal::turn_unwatched, progress::Progress};

const MINUTES_A_DAY: u32 = 24 * 60;
/// Each day begins at this minute.
const DAWN: u32 = 6 * 60;

/// A time on a 24-hour clock, written as `8:30`, or as `8` on the hour.
///
/// A day begins at 6:00, and with its night takes 24 hours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TimeOfDay(u32);

/// The text is no [`TimeOfDay`].
#[derive(Clone, Debug, thiserror::Error)]
#[error("expected a time from `0:00` to `24:00`, found `{0}`")]
pub struct ParseTimeError(String);

impl TimeOfDay {
    /// From 0 to 23.
    pub fn hour(self) -> u32 {
        self.0 / 60
    }

    /// From 0 to 59.
    pub fn minute(self) -> u32 {
        self.0 % 60
    }

    /// How many minutes ago it last was `earlier`.
    pub fn minutes_since(self, earlier: Self) -> u32 {
        (self.0 + MINUTES_A_DAY - earlier.0) % MINUTES_A_DAY
    }

    /// The first turn after dawn, of `period` in all, on which it is this late.
    fn phase(self, period: u64) -> u64 {
        let parts = u128::from(self.minutes_since(Self(DAWN))) * u128::from(period);
        parts.div_ceil(MINUTES_A_DAY.into()) as u64 % period
    }
}

impl FromStr for TimeOfDay {
    type Err = ParseTimeError;

    fn from_str(text: &str) -> Result<Self, ParseTimeError> {
        let (hour, minute) = text.split_once(':').unwrap_or((text, "00"));
        match (hour.parse(), minute.parse()) {
            (Ok(hour @ 0..24u32), Ok(at @ 0..60u32)) if minute.len() == 2 => {
                Ok(Self(hour * 60 + at))
            }
            (Ok(24), Ok(0)) => Ok(Self(0)),
            _ => Err(ParseTimeError(text.into())),
        }
    }
}

impl fmt::Display for TimeOfDay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{:02}", self.hour(), self.minute())
    }
}

/// The turns since dawn, and those from one dawn to the next.
fn phase_and_period(world: &World) -> Option<(u64, u64)> {
    let period = world.resource::<Definitions>().day_cycle.period()?;
    Some((shifted_turn(world).saturating_sub(1) % period, period))
}

/// What time it is. `None` in a world without a `night_length`, which has no clock.
pub fn time_of_day(world: &World) -> Option<TimeOfDay> {
    let (phase, period) = phase_and_period(world)?;
    let minutes = u128::from(phase) * u128::from(MINUTES_A_DAY) / u128::from(period);
    Some(TimeOfDay((DAWN + minutes as u32) % MINUTES_A_DAY))
}

/// How many turns ago the clock last reached `time`, if there is a clock.
pub fn turns_since(world: &World, time: TimeOfDay) -> Option<u64> {
    let (phase, period) = phase_and_period(world)?;
    Some(difference(phase, time.phase(period), period))
}

/// Sets the clock to its first turn at or after `time`, and makes it day or night to match. No turn
/// passes. Says whether that changed anything, if there is a clock.
pub fn set_time_of_day(world: &mut World, time: TimeOfDay) -> Option<bool> {
    let (_, period) = phase_and_period(world)?;
    let shift = match turn_unwatched(world) {
        0 => time.phase(period) + 1,
        turn => difference(time.phase(period), (turn - 1) % period, period),
    };
    let mut progress = world.resource_mut::<Progress>();
    let changed = (progress.clock_shift, progress.daytime) != (shift, None);
    (progress.clock_shift, progress.daytime) = (shift, None);
    follow_clock(world);
    Some(changed)
}

/// `later - earlier`, round a cycle that both are inside.
fn difference(later: u64, earlier: u64, period: u64) -> u64 {
    later
        .checked_sub(earlier)
        .unwrap_or(period - earlier.abs_diff(later))
}
