//! Rooms and things that the game despawns, and a player that it replaces.
//!
//! A despawn is one more saved change. To take it back, the world is defined again.

use std::{collections::BTreeSet, mem};

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use serde::{Deserialize, Serialize};
use wayfarer_core::{
    CurrentRoom, Diagnostics, Directory, Id, Identity, Kind,
    internal::{EntityProblems, PlayerReplaced},
    save::{SaveAppExt, SaveError, SavedPart},
};

use crate::{
    Contents, DoorOf, Inside, Thing,
    define::{is_committing, respawn},
    progress::forget,
};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Despawned>()
        .save_part::<Despawned>("wayfarer.despawned")
        .add_observer(note_despawn)
        .add_observer(put_door_back)
        .add_observer(|_: On<PlayerReplaced>, mut commands: Commands| commands.queue(respawn));
}

/// The rooms and things that are defined, but have no entity.
#[derive(Resource, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Despawned(BTreeSet<(Kind, Id)>);

impl Despawned {
    pub fn take(world: &mut World) -> Self {
        mem::take(&mut *world.resource_mut::<Self>())
    }

    /// Despawns those of them that exist.
    pub fn apply(&self, world: &mut World) {
        for (kind, id) in self.0.iter().filter(|it| it.0 != Kind::Player) {
            if let Some(entity) = world.resource::<Directory>().get(*kind, id) {
                world.try_despawn(entity).ok();
            }
        }
    }
}

impl SavedPart for Despawned {
    fn capture(world: &World) -> Result<Self, SaveError> {
        Ok(world.resource::<Self>().clone())
    }

    fn restore_entities(&self, world: &mut World) {
        if !world.resource::<Self>().0.is_subset(&self.0) {
            Self::take(world);
            respawn(world);
        }
    }

    /// Follows the world's own part, which has emptied them.
    fn restore(&self, world: &mut World, _: &mut Diagnostics) {
        self.apply(world);
    }

    fn is_unused(&self) -> bool {
        self.0.is_empty()
    }
}

type Whereabouts<'a> = (
    &'a Identity,
    Option<&'a Thing>,
    Option<&'a Inside>,
    Option<&'a Contents>,
);

/// It observes `Remove` so that its command follows those with which Bevy unlinks the contents.
fn note_despawn(
    on: On<Remove, Identity>,
    entities: Query<Whereabouts<'_>, Allow<Disabled>>,
    directory: Res<Directory>,
    mut commands: Commands,
) {
    let entity = on.entity;
    let Ok((Identity { kind, id }, thing, inside, contents)) = entities.get(entity) else {
        return;
    };
    // What an edit removes has left the directory already.
    if *kind == Kind::Player || directory.get(*kind, id) != Some(entity) {
        return;
    }
    let (key, is_spare) = ((*kind, id.clone()), thing.is_some_and(|it| it.spare));
    let holder = inside.map(|inside| inside.0);
    let contents = contents.map(|it| it.to_vec()).unwrap_or_default();
    commands.queue(move |world: &mut World| {
        if world.get_entity(entity).is_ok() {
            return;
        }
        forget(world, &key, holder, &contents);
        if key.0 == Kind::Room && world.resource::<CurrentRoom>().id() == Some(&key.1) {
            let message = format!("the room `{}` was despawned with the player in it", key.1);
            world
                .resource::<EntityProblems>()
                .error("despawned", message);
        }
        // A spare pile has no definition, and is made again whenever it is needed.
        if !is_spare {
            world.resource_mut::<Despawned>().0.insert(key);
        }
    });
}

/// A room's doors are part of its definition, so no save could say that one has gone.
fn put_door_back(on: On<Despawn, DoorOf>, doors: Query<&DoorOf>, mut commands: Commands) {
    let Ok(&DoorOf(room)) = doors.get(on.entity) else {
        return;
    };
    commands.queue(move |world: &mut World| {
        if let (Some(room), false) = (world.get::<Identity>(room), is_committing(world)) {
            let message = format!(
                "a door of `{}` was despawned, and is put back; close it instead",
                room.id
            );
            world
                .resource::<EntityProblems>()
                .error("despawned", message);
            respawn(world);
        }
    });
}
