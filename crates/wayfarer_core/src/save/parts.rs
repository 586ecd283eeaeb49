//! The parts that save a resource and a component.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Patch, Savable, SaveAppExt, SaveError, SavedPart, snapshot::note_saved};
use crate::{Diagnostic, Diagnostics, Directory, FilePlace, Id, Identity, Kind};

/// Triggered before rooms and things are spawned from new definitions.
#[derive(Event, Debug)]
pub struct Redefining;

/// Triggered once they are spawned, with all that the definitions and their observers give them.
#[derive(Event, Debug)]
pub struct Redefined;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct SavedResource<R>(Option<R>);

impl<R: Resource + Savable> SavedPart for SavedResource<R> {
    fn capture(world: &World) -> Result<Self, SaveError> {
        Ok(Self(world.get_resource().cloned()))
    }

    fn restore(&self, world: &mut World, _: &mut Diagnostics) {
        match &self.0 {
            value if value.as_ref() == world.get_resource() => {}
            Some(value) => world.insert_resource(value.clone()),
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

type Key = (Kind, Id);

/// Where a component differs from its [`Baseline`]; `None` where it was removed.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct SavedComponents<C>(BTreeMap<Key, Option<C>>);

#[derive(Resource)]
struct Baseline<C: Component> {
    defined: BTreeMap<Key, C>,
    /// The player's progress, set aside between [`Redefining`] and [`Redefined`].
    progress: Option<SavedComponents<C>>,
}

pub(super) fn track_component<C: Component + Savable>(app: &mut App) {
    app.world_mut().register_component::<C>();
    app.insert_resource(Baseline::<C> {
        defined: BTreeMap::new(),
        progress: None,
    })
    .add_observer(|_: On<Redefining>, mut commands: Commands| {
        commands.queue(set_progress_aside::<C>);
    })
    .add_observer(|_: On<Redefined>, mut commands: Commands| commands.queue(rebase::<C>));
}

fn set_progress_aside<C: Component + Savable>(world: &mut World) {
    let mut progress = SavedComponents::<C>::changes(world);
    // No definition gives the player anything, so what it starts with is its baseline.
    if world.resource::<Directory>().iter().nth(1).is_none() {
        progress.0.clear();
    } else {
        SavedComponents::<C>(BTreeMap::new()).restore(world, &mut Diagnostics::default());
    }
    world.resource_mut::<Baseline<C>>().progress = Some(progress);
}

fn rebase<C: Component + Savable>(world: &mut World) {
    let defined = current::<C>(world)
        .into_iter()
        .map(|(key, value)| (key, value.clone()))
        .collect();
    let mut baseline = world.resource_mut::<Baseline<C>>();
    baseline.defined = defined;
    if let Some(progress) = baseline.progress.take() {
        // The world warns of whatever was removed.
        progress.restore(world, &mut Diagnostics::default());
    }
}

fn current<C: Component>(world: &World) -> BTreeMap<Key, &C> {
    let Some(mut query) = world.try_query::<(&Identity, &C)>() else {
        return BTreeMap::new();
    };
    query
        .iter(world)
        .map(|(identity, value)| ((identity.kind, identity.id.clone()), value))
        .collect()
}

impl<C: Component + Savable> SavedComponents<C> {
    fn changes(world: &World) -> Self {
        let defined = &world.resource::<Baseline<C>>().defined;
        let current = current::<C>(world);
        let removed = defined
            .keys()
            .filter(|key| !current.contains_key(key))
            .map(|key| (key.clone(), None));
        let changed = current
            .iter()
            .filter(|&(key, &value)| defined.get(key) != Some(value));
        Self(
            changed
                .map(|(key, &value)| (key.clone(), Some(value.clone())))
                .chain(removed)
                .collect(),
        )
    }
}

impl<C: Component + Savable> SavedPart for SavedComponents<C> {
    fn capture(world: &World) -> Result<Self, SaveError> {
        Ok(Self::changes(world))
    }

    fn restore(&self, world: &mut World, warnings: &mut Diagnostics) {
        let mut wanted = Self::changes(world).0;
        for (key, value) in &mut wanted {
            *value = world.resource::<Baseline<C>>().defined.get(key).cloned();
        }
        wanted.extend(self.0.clone());
        for ((kind, id), value) in wanted {
            let entity = world.resource::<Directory>().get(kind, &id);
            match (
                entity.and_then(|entity| world.get_entity_mut(entity).ok()),
                value,
            ) {
                (Some(mut entity), Some(value)) => _ = entity.insert(value),
                (Some(mut entity), None) => _ = entity.remove::<C>(),
                (None, _) => warnings.push(Diagnostic::warning(
                    "dropped-from-save",
                    FilePlace::default(),
                    format!("the game no longer has the {kind} `{id}`"),
                )),
            }
        }
    }

    fn into_patch(self, later: &Self) -> Patch<Self> {
        let changes = Patch::of_map(self.0, &later.0, Patch::whole);
        Patch::new(|later: Self| Self(changes.apply(later.0)))
    }
}
