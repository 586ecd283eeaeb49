//! Forgetting what cannot matter.

use bevy::prelude::*;
use wayfarer_core::{Chance, Value, footprint::Aspect};
use wayfarer_events::Variables;
use wayfarer_tiles::Stage;
use wayfarer_world::internal;

use super::Relevance;
use crate::solve::scripts::is_safe;

impl Relevance {
    /// Clears what no rule reads from a game at rest, so that equivalent states compare equal.
    pub fn canonicalise(&self, world: &mut World) {
        self.clock.canonicalise(world);
        world.resource_mut::<Chance>().set_if_neq(Chance::seeded(0));
        if !self.reads(Aspect::Score) {
            internal::forget_score(world);
            internal::forget_visits(world, |room| !self.read.contains(Aspect::Visited, room));
        }
        wayfarer_events::internal::forget(world, &self.traits);
        self.canonicalise_variables(&mut world.resource_mut());
        self.canonicalise_stage(&mut world.resource_mut());
        internal::forget_mentions(world);
        if !self.keeps_previous_room {
            internal::forget_previous_room(world);
        }
        if !self.reads(Aspect::Description) {
            internal::forget_descriptions(world);
        }
        if !self.keeps_order {
            internal::forget_order(world);
        }
    }

    fn canonicalise_variables(&self, variables: &mut Variables) {
        let unread =
            (variables.iter()).filter(|(name, _)| !self.read.contains(Aspect::Variable, name));
        for name in unread.map(|(name, _)| name.clone()).collect::<Vec<_>>() {
            variables.clear(name);
        }
        for (name, told_apart) in &self.counters {
            if let Some(&Value::Int(count)) = variables.get(name).filter(|it| is_safe(it)) {
                variables.set(name, count.clamp(*told_apart.start(), *told_apart.end()));
            }
        }
    }

    fn canonicalise_stage(&self, stage: &mut Stage) {
        let old = std::mem::take(stage);
        if self.reads(Aspect::Screen) {
            *stage = old.clone();
            // The clock of one that loops has no end.
            stage.animations.clear();
        }
        stage.music = old.music.filter(|_| self.reads(Aspect::Music));
        stage.layers = Some(old.layers)
            .filter(|_| self.reads(Aspect::Layers))
            .unwrap_or_default();
    }
}
