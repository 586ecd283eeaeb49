//! The part that saves a resource, and what the parts about entities share.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Savable, SaveAppExt, SaveError, Saved, SavedPart,
    entity::{hash_references, resolve_references},
    keys::EntityKey,
    snapshot::note_saved,
};
use crate::{Diagnostic, Diagnostics, FilePlace};

/// Triggered before rooms and things are spawned from new definitions.
#[derive(Event, Debug)]
pub struct Redefining;

/// Triggered once they are spawned, with all that the definitions and their observers give them.
#[derive(Event, Debug)]
pub struct Redefined;

/// Counts the times that rooms, things or the player have been given other entities. What was
/// resolved against the [`Directory`](crate::Directory) at an earlier count is out of date.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Respawns(pub u32);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct SavedResource<R>(Option<R>);

impl<R: Resource + Savable> SavedPart for SavedResource<R> {
    fn capture(world: &World) -> Result<Self, SaveError> {
        let mut value = world.get_resource().cloned();
        hash_references::<R>(world, &mut value);
        Ok(Self(value))
    }

    fn restore(&self, world: &mut World, warnings: &mut Diagnostics) {
        let mut value = self.0.clone();
        resolve_references(world, &mut value, warnings);
        match value {
            value if value.as_ref() == world.get_resource() => {}
            Some(value) => world.insert_resource(value),
            None => _ = world.remove_resource::<R>(),
        }
    }
}

/// Saves a resource that systems count on, so a save without it restores the default.
pub fn init_saved<R: Resource + Savable + Default>(app: &mut App, name: &'static str) {
    note_saved::<R>(app.world_mut());
    app.init_resource::<R>().save_part::<Required<R>>(name);
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
struct Required<R>(SavedResource<R>);

impl<R: Resource + Savable + Default> SavedPart for Required<R> {
    fn capture(world: &World) -> Result<Self, SaveError> {
        SavedResource::capture(world).map(Self)
    }

    fn restore(&self, world: &mut World, warnings: &mut Diagnostics) {
        match self.0 {
            SavedResource(Some(_)) => self.0.restore(world, warnings),
            SavedResource(None) => world.insert_resource(R::default()),
        }
    }
}

pub(super) fn no_longer_has(key: &EntityKey) -> Diagnostic {
    let message = format!("the game no longer has {key}");
    Diagnostic::warning("dropped-from-save", FilePlace::default(), message)
}

/// Inserts or removes a component, unless that would change nothing or the entity has gone.
pub fn set_component<C: Component + PartialEq>(
    world: &mut World,
    entity: Entity,
    value: Option<C>,
) {
    match (world.get_entity_mut(entity), value) {
        (Ok(entity), value) if entity.get::<C>() == value.as_ref() => {}
        (Ok(mut entity), Some(value)) => _ = entity.insert(value),
        (Ok(mut entity), None) => _ = entity.remove::<C>(),
        (Err(_), _) => {}
    }
}

/// The saved values of marked entities' components, to be set once more when all have been.
/// Meanwhile a required component or a game's `On<Add>` observer may have put a default in their place.
#[derive(Resource, Default)]
pub(super) struct FinalValues(pub Vec<Box<dyn FnOnce(&mut World) + Send + Sync>>);

/// As [`set_component`], during a restore.
pub(super) fn restore_component<C: Component + Clone + PartialEq>(
    world: &mut World,
    entity: Entity,
    value: Option<C>,
) {
    if world.get::<Saved>(entity).is_some() {
        let value = value.clone();
        let again = move |world: &mut World| set_component(world, entity, value);
        (world.get_resource_or_init::<FinalValues>().0).push(Box::new(again));
    }
    set_component(world, entity, value);
}
