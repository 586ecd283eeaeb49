//! Which turns a search tells apart.

use bevy::prelude::*;
use wayfarer_world::{Daytime, Monster, SpawnTime, rules, search};

use super::{
    relevance::all,
    scripts::{Scripts, args},
};

/// The longest day that a play will wait out.
const LONGEST_WAIT: u64 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Clock {
    /// No turn differs from another.
    Unread,
    /// Night can only hinder. It falls when the player waits for it after `dusk` turns, and never
    /// if it would pass again.
    Stopped { dusk: Option<u64> },
    /// From the turn `from` on, turns `period` apart are alike.
    Counted { from: u64, period: u64 },
}

impl Clock {
    pub fn of(world: &World, scripts: &Scripts<'_>, forgets_turns: bool, stops: bool) -> Self {
        if !forgets_turns {
            let (from, period) = (u64::MAX, 1);
            return Self::Counted { from, period };
        }
        let compared = (scripts.lines_with(&["turn_is"]))
            .map(|line| {
                args(line)
                    .last()
                    .and_then(|it| it.parse().ok())
                    .unwrap_or(0)
            })
            .max()
            .map(|last: u64| last.saturating_add(1));
        let keeps_hours = all::<Monster>(world)
            .any(|(_, def)| def.spawn_prob > 0.0 && def.spawns_at != SpawnTime::Always);
        let may_help = keeps_hours
            || scripts.uses(&["daytime", "set_daytime", "is_dark", "visited"])
            || scripts.reads_score();
        let (from, period) = match (search::day_and_night(world), compared) {
            ((None, _), None) => return Self::Unread,
            ((Some(day @ 1..), night), None) if stops && !may_help => {
                let dusk = (night.is_none() && day <= LONGEST_WAIT).then_some(day);
                return Self::Stopped { dusk };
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

    pub fn waits_for_night(self) -> bool {
        matches!(self, Self::Stopped { .. })
    }

    /// Whether the game's turn is one from which the player may wait for a night without end.
    pub fn dusk(self, world: &World) -> Option<u64> {
        match self {
            Self::Stopped { dusk } => dusk.filter(|_| rules::daytime(world) == Daytime::Day),
            _ => None,
        }
    }

    /// Sets the turn to the first of those that are like it. `by_night` says whether the player
    /// has waited for the night.
    pub fn forget(self, world: &mut World, by_night: bool) {
        let turn = match (self, rules::turn(world)) {
            (Self::Stopped { dusk: Some(dusk) }, _) if by_night => dusk + 1,
            (Self::Unread | Self::Stopped { .. }, _) => 0,
            (Self::Counted { from, period }, turn) => turn
                .checked_sub(from)
                .map_or(turn, |past| from + past % period),
        };
        search::set_turn(world, turn);
    }
}
