//! Tells each saved part what it may clear.

use bevy::prelude::*;
use wayfarer_core::{
    Chance, Id, Value,
    footprint::{Aspect, StatePart},
    internal::{EventTraits, RelevanceInternals, reduce_parts},
    save,
};

use super::Relevance;
use crate::solve::scripts::is_safe;

impl Relevance {
    /// Clears what no rule reads from a game at rest, so that equivalent states compare equal.
    pub fn canonicalise(&self, world: &mut World) {
        // The search gives every answer itself, so the generator's state means nothing.
        world.resource_mut::<Chance>().set_if_neq(Chance::seeded(0));
        reduce_parts(world, self);
    }
}

impl save::Relevance for Relevance {
    fn reads(&self, part: StatePart) -> bool {
        match part.aspect {
            Aspect::PreviousRoom => self.keeps_previous_room,
            Aspect::Saved if self.keeps_own_state => true,
            _ => self.read.overlaps(&part),
        }
    }
}

impl RelevanceInternals for Relevance {
    fn canonical_turn(&self, turn: u64) -> u64 {
        self.clock.canonical_turn(turn)
    }

    fn canonical_number(&self, variable: &Id, number: i64) -> i64 {
        match self.counters.get(variable) {
            Some(told_apart) if is_safe(&Value::Int(number)) => {
                number.clamp(*told_apart.start(), *told_apart.end())
            }
            _ => number,
        }
    }

    fn keeps_order(&self) -> bool {
        self.keeps_order
    }

    fn event_traits(&self) -> &[EventTraits] {
        &self.traits
    }
}
