use bevy::prelude::*;
use wayfarer_core::Diagnostic;
use wayfarer_events::{
    params::{CheckParams, Params, Resolver},
    summary::Mention,
};
use wayfarer_world::rules;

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
#[param(check)]
struct Summon {
    monster: MonsterRef,
    /// The player's, if left out.
    room: Option<RoomRef>,
}

impl CheckParams for Summon {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        let room = self.room.as_ref().map(|room| room.id().clone());
        resolver.note(Mention::Moves(self.monster.id().clone(), room));
        Ok(())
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
struct Banish {
    monster: MonsterRef,
}

impl Change for Banish {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(rules::banish(world, *self.monster)?)
    }
}

/// Makes a monster a corpse.
#[derive(Params)]
struct KillMonster {
    monster: MonsterRef,
}

impl Change for KillMonster {
    fn apply(&self, world: &mut World) -> Result<bool> {
        Ok(rules::kill(world, *self.monster)?)
    }
}

/// The monster has not been killed, wherever it is.
#[derive(Params)]
struct MonsterAlive {
    monster: MonsterRef,
}

impl Question for MonsterAlive {
    fn answer(&self, world: &World) -> bool {
        rules::monster_alive(world, *self.monster)
    }
}

/// An active, harmful monster is in the player's room.
#[derive(Params)]
struct InFight;

impl Question for InFight {
    fn answer(&self, world: &World) -> bool {
        rules::hostiles(world).next().is_some()
    }
}
