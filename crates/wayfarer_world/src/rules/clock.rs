use std::{num::NonZeroU64, sync::atomic::Ordering, time::Duration};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::ControlLock;

use super::{
    fight_round,
    light::{noting_light, show_room_at_dawn, tell_light_change},
    outcome, player_room,
};
use crate::{
    define::Definitions,
    happenings::{DaytimeChanged, TurnPassed, announce},
    internal::{TurnWatch, turn_unwatched},
    progress::Progress,
    wording::say,
};

/// The time of day. The resource follows from the clock, so changing it has no lasting effect.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Reflect)]
#[reflect(Resource)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Daytime {
    /// Only dark rooms need a light.
    #[default]
    Day,
    /// Every room needs a light, unless it has its own.
    Night,
}

/// While this resource exists, a turn also passes whenever the player lets this much virtual time
/// go by without one. It waits while the controls are locked or a command is held.
#[derive(Resource, Clone, Copy, Debug, Reflect)]
#[reflect(Resource)]
pub struct TurnTimer(pub Duration);

#[derive(Resource, Default)]
pub(crate) struct SinceLastTurn(pub Duration);

pub(crate) struct DayCycle {
    pub day: Option<u64>,
    pub night: Option<NonZeroU64>,
}

impl Default for DayCycle {
    fn default() -> Self {
        Self {
            day: Some(200),
            night: None,
        }
    }
}

impl DayCycle {
    /// The turns in a day and a night, if they take turns.
    pub fn period(&self) -> Option<u64> {
        self.day?.checked_add(self.night?.get())
    }

    fn at(&self, turn: u64) -> Daytime {
        let is_night = self
            .day
            .zip(turn.checked_sub(1))
            .is_some_and(|(day, gone)| {
                let cycle = self.night.and_then(|night| night.checked_add(day));
                cycle.map_or(gone, |cycle| gone % cycle) >= day
            });
        if is_night {
            Daytime::Night
        } else {
            Daytime::Day
        }
    }
}

/// How many turns have passed.
pub fn turn(world: &World) -> u64 {
    if let Some(watch) = world.get_resource::<TurnWatch>() {
        watch.0.store(true, Ordering::Relaxed);
    }
    turn_unwatched(world)
}

/// Whether it is day or night.
pub fn daytime(world: &World) -> Daytime {
    *world.resource::<Daytime>()
}

/// Makes it day or night until the clock next brings dawn or dusk. The player is told only if their
/// room gains or loses its light.
pub fn set_daytime(world: &mut World, daytime: Daytime) -> bool {
    let by_the_clock = by_the_clock(world);
    world.resource_mut::<Progress>().daytime = Some(daytime).filter(|&it| it != by_the_clock);
    follow_clock(world)
}

/// The turn that day and night go by.
pub(super) fn shifted_turn(world: &World) -> u64 {
    turn_unwatched(world).saturating_add(world.resource::<Progress>().clock_shift)
}

fn by_the_clock(world: &World) -> Daytime {
    world
        .resource::<Definitions>()
        .day_cycle
        .at(shifted_turn(world))
}

/// Makes it day or night after the clock has been changed, and says whether that is news.
pub(super) fn follow_clock(world: &mut World) -> bool {
    let changed = noting_light(world, update_daytime);
    if changed {
        let daytime = daytime(world);
        announce(world, DaytimeChanged { daytime });
    }
    changed
}

/// Lets a turn pass: the clock, the fight, then the daylight. None does once the game is over.
pub fn pass_turn(world: &mut World) -> bool {
    let passes = outcome(world).is_none();
    if passes {
        end_turn(world);
    }
    passes
}

/// Counts the turn of a command, even one that ended the game.
pub(crate) fn end_turn(world: &mut World) {
    world.resource_mut::<SinceLastTurn>().0 = Duration::ZERO;
    let turn = turn_unwatched(world).saturating_add(1);
    world.resource_mut::<Progress>().turn = turn;
    tell_light_change(world);
    fight_round(world);
    if update_daytime(world) {
        let daytime = daytime(world);
        match daytime {
            _ if outcome(world).is_some() => {}
            Daytime::Day => {
                say(world, "world.time.dawn", &[]);
                show_room_at_dawn(world);
            }
            Daytime::Night => say(world, "world.time.nightfall", &[]),
        }
        announce(world, DaytimeChanged { daytime });
    }
    announce(world, TurnPassed { turn });
}

pub(crate) fn update_daytime(world: &mut World) -> bool {
    let now = by_the_clock(world);
    let set = &mut world.resource_mut::<Progress>().into_inner().daytime;
    // The clock has caught up.
    set.take_if(|set| *set == now);
    let now = set.unwrap_or(now);
    world.resource_mut::<Daytime>().set_if_neq(now)
}

pub(crate) fn pass_turns_on_timer(world: &mut World) {
    /// Keeps a period of zero from freezing the frame.
    const SHORTEST: Duration = Duration::from_millis(1);

    let is_running = |world: &World| {
        !world.resource::<ControlLock>().is_locked()
            && !crate::intercept::is_held(world)
            && outcome(world).is_none()
            && player_room(world).is_some()
    };
    let (Some(timer), Some(time)) = (
        world.get_resource::<TurnTimer>(),
        world.get_resource::<Time>(),
    ) else {
        return;
    };
    if !is_running(world) {
        return;
    }
    let period = timer.0.max(SHORTEST);
    let mut waited = world.resource::<SinceLastTurn>().0.min(period) + time.delta();
    while waited >= period && is_running(world) {
        waited -= period;
        end_turn(world);
    }
    world.resource_mut::<SinceLastTurn>().0 = waited;
}
