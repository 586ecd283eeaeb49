//! Which turns a search tells apart.

use bevy::prelude::*;
use wayfarer_core::{
    footprint::{Aspect, Cause, Footprint, Test},
    internal::FootprintInternals,
};
use wayfarer_world::{
    Monster, SpawnTime,
    internal::{self, turn_unwatched},
};

use super::{relevance::all, scripts::Scripts};

/// The longest day that a play will wait out. A longer one is assumed never to end.
pub(super) const LONGEST_DAY: u64 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Clock {
    /// No turn differs from another.
    Unread,
    /// Nights pass, only keep the player from doing things, and can be waited out anywhere. So the
    /// search stays in the day.
    AlwaysDay,
    /// Night falls for good after `day` turns. The search tells only day from night, and tries each
    /// move both early in the day and as night falls.
    DayOrNight { day: u64 },
    /// From the turn `from` on, turns `period` apart are alike.
    Counted { from: u64, period: u64 },
}

impl Clock {
    /// With `skips_day`, it does not count the turns of a day if it can do without.
    pub fn of(world: &World, scripts: &Scripts<'_>, forgets_turns: bool, skips_day: bool) -> Self {
        let Some(compared) = last_turn_compared(scripts).filter(|_| forgets_turns) else {
            let (from, period) = (u64::MAX, 1);
            return Self::Counted { from, period };
        };
        let skips_day = skips_day && compared.is_none();
        let (from, period) = match (internal::day_and_night(world), compared) {
            ((None, _), None) => return Self::Unread,
            ((Some(day), _), None) if skips_day && day > LONGEST_DAY => return Self::Unread,
            ((Some(day @ 1..), None), _) if skips_day => return Self::DayOrNight { day },
            ((Some(1..), Some(_)), _) if skips_day && night_only_delays(world, scripts) => {
                return Self::AlwaysDay;
            }
            ((None, _), Some(from)) => (from, 1),
            ((Some(day), Some(night)), from) => (from.unwrap_or(1), day.saturating_add(night)),
            ((Some(day), None), from) => (day.saturating_add(1).max(from.unwrap_or(0)), 1),
        };
        Self::Counted { from, period }
    }

    pub fn is_counted(self) -> bool {
        matches!(self, Self::Counted { .. })
    }

    /// Whether its plays leave out how long the day is, and so may not fit into a real one.
    pub fn skips_day(self) -> bool {
        matches!(self, Self::AlwaysDay | Self::DayOrNight { .. })
    }

    /// The last turn of the day, if night has yet to fall in this canonical state.
    pub fn dusk(self, world: &World) -> Option<u64> {
        match self {
            Self::DayOrNight { day } if turn_unwatched(world) == 0 => Some(day),
            _ => None,
        }
    }

    /// The first of the turns that are like `turn`.
    pub fn canonical_turn(self, turn: u64) -> u64 {
        match (self, turn) {
            (Self::DayOrNight { day }, turn) if turn > day => day + 1,
            (Self::Unread | Self::AlwaysDay | Self::DayOrNight { .. }, _) => 0,
            (Self::Counted { from, period }, turn) => turn
                .checked_sub(from)
                .map_or(turn, |past| from + past % period),
        }
    }
}

/// The turn from which all are alike to the scripts, if they compare any. `None` if all may differ.
fn last_turn_compared(scripts: &Scripts<'_>) -> Option<Option<u64>> {
    let reads_any = |it: &Footprint| it.plain_reads().any(|part| part.aspect == Aspect::Turn);
    let bounds = scripts.footprints().filter_map(|it| match it.test()? {
        Test::Compares(part, _, bound) if part.aspect == Aspect::Turn => {
            Some((bound.as_f64()?.ceil() as u64).saturating_add(1))
        }
        _ => None,
    });
    (!scripts.footprints().any(reads_any)).then(|| bounds.max())
}

/// Whether nothing can happen by night that could not by day, and waiting changes nothing.
fn night_only_delays(world: &World, scripts: &Scripts<'_>) -> bool {
    let is_harmless = |(_, def): (_, &Monster)| {
        def.status.harmless && (def.spawn_prob <= 0.0 || def.spawns_at == SpawnTime::Always)
    };
    let shows_night = [
        Aspect::Daytime,
        Aspect::Light,
        Aspect::Visited,
        Aspect::Score,
    ];
    let answers_waiting = |cause: &Cause| match cause {
        Cause::Turn => true,
        Cause::Command(phrases) => phrases.iter().any(|it| it.contains(['*', '{'])),
        _ => false,
    };
    all(world).all(is_harmless)
        && !scripts.has_timers
        && !scripts.writes(Aspect::Daytime)
        && !shows_night.into_iter().any(|it| scripts.reads(it))
        && !scripts.facts.iter().any(|facts| facts.adds_to_command)
        && !(scripts.effective_events()).any(|event| event.cause().is_none_or(answers_waiting))
}
