//! The time of day, in hours and minutes.

use bevy::prelude::*;
use wayfarer_core::{
    Diagnostic,
    footprint::{Aspect, Footprint},
};
use wayfarer_events::{params::Resolver, prelude::*};
use wayfarer_world::rules::{self, TimeOfDay};

use super::{Change, RulesAppExt};
use crate::staging::Staging;

pub(super) const NO_CLOCK: &str = "the world has no clock; give it a `night_length`";

pub(super) fn plugin(app: &mut App) {
    app.add_change::<SetTime>("set_time")
        .add_condition::<TimeBetween>("time_between")
        .add_function::<Hour>("hour")
        .add_function::<Minute>("minute")
        .add_function::<Clock>("clock");
}

#[derive(Clone, Copy)]
pub(super) struct Time(pub TimeOfDay);

impl Param for Time {
    fn kind() -> String {
        "time".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        (text.parse().map(Self)).map_err(|error| resolver.error(error.to_string()))
    }
}

pub(super) fn now(world: &World) -> Result<TimeOfDay> {
    Ok(rules::time_of_day(world).ok_or(NO_CLOCK)?)
}

/// The footprint of a word that asks the time.
pub(super) fn reads_clock(resolver: &Resolver<'_>) -> Footprint {
    let footprint = Footprint::new().reads(Aspect::Daytime);
    if has_clock(resolver) {
        footprint
    } else {
        footprint.can_fail()
    }
}

fn has_clock(resolver: &Resolver<'_>) -> bool {
    match resolver.world().get_resource::<Staging>() {
        Some(staging) => staging.has_clock(),
        None => rules::time_of_day(resolver.world()).is_some(),
    }
}

pub(super) fn warn_without_clock(resolver: &mut Resolver<'_>) {
    if !has_clock(resolver) {
        resolver.warn(format!("this will fail: {NO_CLOCK}"));
    }
}

/// Declares words that only read the clock.
macro_rules! read_clock {
    ($($word:ty),*) => {$(
        impl DeclareFootprint for $word {
            fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
                reads_clock(resolver)
            }
        }

        impl CheckParams for $word {
            fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
                warn_without_clock(resolver);
                Ok(())
            }
        }
    )*};
}

read_clock!(TimeBetween, Hour, Minute, Clock);

/// Sets the clock, and makes it day or night to match. No turn passes.
#[derive(Params)]
#[param(check, footprint)]
struct SetTime {
    /// Such as `6:30`, or `18` on the hour.
    to: Time,
}

impl DeclareFootprint for SetTime {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        reads_clock(resolver).writes(Aspect::Daytime)
    }
}

impl CheckParams for SetTime {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        warn_without_clock(resolver);
        Ok(())
    }
}

impl Change for SetTime {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(rules::set_time_of_day(world, self.to.0).ok_or(NO_CLOCK)?)
    }
}

/// The clock has reached the first time and not yet the second. They may lie either side of midnight,
/// and `0:00,24:00` is the whole day.
#[derive(Params)]
#[param(check, footprint)]
struct TimeBetween {
    from: Time,
    until: Time,
}

impl Condition for TimeBetween {
    fn holds(&self, cx: &mut ConditionContext<'_>) -> Result<bool> {
        let (from, now) = (self.from.0, now(cx.world())?);
        let length = self.until.0.minutes_since(from);
        Ok(length == 0 || now.minutes_since(from) < length)
    }
}

/// The hour of the day, from 0 to 23.
#[derive(Params)]
#[param(check, footprint)]
struct Hour;

impl ScriptFunction for Hour {
    type Output = u32;

    fn value(&self, cx: &mut ConditionContext<'_>) -> Result<u32> {
        Ok(now(cx.world())?.hour())
    }
}

/// The minute of the hour, from 0 to 59.
#[derive(Params)]
#[param(check, footprint)]
struct Minute;

impl ScriptFunction for Minute {
    type Output = u32;

    fn value(&self, cx: &mut ConditionContext<'_>) -> Result<u32> {
        Ok(now(cx.world())?.minute())
    }
}

/// The time of day as text, such as `8:05`.
#[derive(Params)]
#[param(check, footprint)]
struct Clock;

impl ScriptFunction for Clock {
    type Output = String;

    fn value(&self, cx: &mut ConditionContext<'_>) -> Result<String> {
        Ok(now(cx.world())?.to_string())
    }
}
