use bevy::prelude::*;
use wayfarer_core::footprint::{Aspect, Effect, Footprint, Subject, Test};
use wayfarer_events::params::{DeclareFootprint, Params, Resolver};
use wayfarer_world::rules;

use super::footprints::{comes_or_goes, leaves, on_maps};
use super::{Change, MonsterRef, Question, RoomRef, RulesAppExt};

pub(super) fn plugin(app: &mut App) {
    app.add_change::<Summon>("summon")
        .add_change::<Banish>("banish")
        .add_change::<KillMonster>("kill_monster")
        .add_question::<MonsterAlive>("monster_alive")
        .add_question::<InFight>("in_fight");
}

/// Brings a living monster into a room, active, as if it had spawned.
#[derive(Params)]
#[param(footprint)]
struct Summon {
    monster: MonsterRef,
    /// The player's, if left out.
    room: Option<RoomRef>,
}

impl DeclareFootprint for Summon {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        let monster = self.monster.id();
        let room = (self.room.as_ref()).map_or(Subject::Here, |room| room.id().into());
        Footprint::new()
            .does(Effect::Summons(monster.clone(), room))
            .and(on_maps(resolver, || comes_or_goes(monster)))
    }
}

impl Change for Summon {
    fn apply(&self, world: &mut World) -> Result<bool> {
        let room = self
            .room
            .as_deref()
            .copied()
            .or_else(|| rules::player_room(world));
        Ok(room.map_or(Ok(false), |room| rules::summon(world, *self.monster, room))?)
    }
}

/// Sends a monster offstage, from where it may spawn again.
#[derive(Params)]
#[param(footprint)]
struct Banish {
    monster: MonsterRef,
}

impl DeclareFootprint for Banish {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        let monster = self.monster.id();
        Footprint::new()
            .writes(Aspect::Monster.of(monster))
            .and(on_maps(resolver, || leaves(monster)))
    }
}

impl Change for Banish {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(rules::banish(world, *self.monster)?)
    }
}

/// Makes a monster a corpse.
#[derive(Params)]
#[param(footprint)]
struct KillMonster {
    monster: MonsterRef,
}

impl DeclareFootprint for KillMonster {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        let monster = self.monster.id();
        // The corpse lies where the monster stood.
        let falls = || {
            leaves(monster)
                .reads(Aspect::Room)
                .reads(Aspect::Position.of(monster))
        };
        Footprint::new()
            .writes(Aspect::Monster.of(monster))
            .and(on_maps(resolver, falls))
    }
}

impl Change for KillMonster {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(rules::kill(world, *self.monster)?)
    }
}

/// The monster has not been killed, wherever it is.
#[derive(Params)]
#[param(footprint)]
struct MonsterAlive {
    monster: MonsterRef,
}

impl DeclareFootprint for MonsterAlive {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().holds_when(Test::Alive(self.monster.id().clone()))
    }
}

impl Question for MonsterAlive {
    fn answer(&self, world: &World) -> bool {
        rules::monster_alive(world, *self.monster)
    }
}

/// An active, harmful monster is in the player's room.
#[derive(Params)]
#[param(footprint)]
struct InFight {
    /// Asks only about this one.
    monster: Option<MonsterRef>,
}

impl DeclareFootprint for InFight {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        let Some(monster) = self.monster.as_ref().map(MonsterRef::id) else {
            return Footprint::new().holds_when(Test::InFight);
        };
        let in_range = || {
            let parts = [
                Aspect::Presence.of(monster),
                Aspect::Position.of(monster),
                Aspect::Position.of("player"),
            ];
            Footprint::new().with_each(parts, Footprint::reads)
        };
        (Footprint::new()
            .reads(Aspect::Room)
            .reads(Aspect::Monster.of(monster)))
        .and(on_maps(resolver, in_range))
    }
}

impl Question for InFight {
    fn answer(&self, world: &World) -> bool {
        rules::hostiles(world).any(|it| self.monster.as_ref().is_none_or(|asked| **asked == it))
    }
}
