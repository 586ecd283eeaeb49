use bevy::prelude::*;
use wayfarer_core::{
    Chance, Diagnostic,
    footprint::{Aspect, Effect, Footprint, Subject},
};
use wayfarer_events::{
    params::{Probability, Resolver},
    prelude::*,
};
use wayfarer_world::rules;

use super::{
    Change, MonsterRef, RulesAppExt,
    footprints::{comes_or_goes, on_maps},
};
use crate::{
    maps::{self, characters::free_tile_near_player, positions, sync},
    player::activity::{Cue, advance},
};

pub(super) fn plugin(app: &mut App) {
    app.add_change::<RandomEncounter>("random_encounter");
}

/// By luck, summons one of these monsters. On a map it appears next to the player, whose walk ends.
/// It picks among the living, and does nothing while one of them is in the room already.
#[derive(Params)]
#[param(check, footprint)]
struct RandomEncounter {
    probability: Probability,
    monsters: Vec<MonsterRef>,
}

impl DeclareFootprint for RandomEncounter {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        let footprint = Footprint::new()
            .reads(Aspect::Chance)
            .reads(Aspect::Monster);
        footprint.with_each(&self.monsters, |footprint, monster| {
            footprint
                .does(Effect::Summons(monster.id().clone(), Subject::Here))
                .and(on_maps(resolver, || comes_or_goes(monster.id())))
        })
    }
}

impl CheckParams for RandomEncounter {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        if self.monsters.is_empty() {
            return Err(resolver.line_error("name at least one monster"));
        }
        Ok(())
    }
}

impl Change for RandomEncounter {
    fn apply(&self, world: &mut World) -> Result<bool> {
        let room = rules::player_room(world).ok_or("the player is in no room")?;
        let mut living: Vec<Entity> = self.monsters.iter().map(|monster| **monster).collect();
        living.retain(|&monster| rules::monster_alive(world, monster));
        if living.is_empty() || rules::monsters_in(world, room).any(|it| living.contains(&it)) {
            return Ok(false);
        }
        let mut chance = world.resource_mut::<Chance>();
        if !chance.happens(self.probability.0) {
            return Ok(false);
        }
        let monster = living[chance.pick(living.len() as u64) as usize];
        if maps::are_enabled(world) {
            sync::refresh(world);
            if let Some(tile) = free_tile_near_player(world.resource(), 1) {
                positions::put(world, monster, tile);
            }
            advance(world, Cue::Encounter);
        }
        Ok(rules::summon(world, monster, room)?)
    }
}
