//! The part that saves a component.

use std::{collections::BTreeMap, mem};

use bevy::{
    ecs::{entity::EntityIndexMap, entity_disabling::Disabled},
    prelude::*,
};
use serde::{Deserialize, Serialize};

use super::{
    Patch, Savable, SaveError, Saved, SavedPart,
    entity::{hash_references, resolve_references},
    keys::{EntityKey, EntityKeys, KeyKind},
    parts::{Redefined, Redefining, no_longer_has, restore_component, set_component},
};
use crate::{
    Diagnostics, Directory, Identity, Kind,
    entity_problem::EntityProblems,
    player::{PlayerReplaced, has_own_player},
};

/// Where a component differs from its [`Baseline`]; `None` where it was removed.
type Changes<C> = BTreeMap<EntityKey, Option<C>>;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct SavedComponents<C> {
    changes: Changes<C>,
    /// The save is from before the component was saved, so its entities keep any that they are given.
    #[serde(skip)]
    is_missing: bool,
}

#[derive(Resource)]
struct Baseline<C: Component> {
    /// What rooms, things and the player's stand-in had when the world was loaded.
    defined: BTreeMap<EntityKey, C>,
    /// What a game's own unmarked entity had when it became the player.
    own_player: Option<C>,
    /// Between [`Redefining`] and [`Redefined`]: the player's progress.
    progress: Changes<C>,
    /// Between them too: the baseline of what had been despawned.
    despawned: Vec<(EntityKey, C)>,
}

impl<C: Component> Baseline<C> {
    fn get(&self, key: &EntityKey) -> Option<&C> {
        let own = self.own_player.as_ref().filter(|_| is_player(key));
        own.or_else(|| self.defined.get(key))
    }
}

fn is_player(key: &EntityKey) -> bool {
    key.kind() == Some(Kind::Player)
}

/// Tells which keys get their baseline as the world is defined.
fn is_defined(world: &World) -> impl Fn(&EntityKey) -> bool + use<> {
    let has_own_player = has_own_player(world);
    move |key| key.kind().is_some() && !(has_own_player && is_player(key))
}

pub(super) fn track_component<C: Component + Savable>(app: &mut App) {
    app.world_mut().register_component::<C>();
    app.insert_resource(Baseline::<C> {
        defined: default(),
        own_player: None,
        progress: default(),
        despawned: default(),
    })
    .add_observer(|_: On<Redefining>, mut commands: Commands| {
        commands.queue(set_progress_aside::<C>);
    })
    .add_observer(|_: On<Redefined>, mut commands: Commands| commands.queue(rebase::<C>))
    .add_observer(|on: On<PlayerReplaced>, mut commands: Commands| {
        let stand_in = on.stand_in;
        commands.queue(move |world: &mut World| follow_player::<C>(world, stand_in));
    });
}

fn follow_player<C: Component + Savable>(world: &mut World, stand_in: Option<Entity>) {
    let player = world.resource::<Directory>().player();
    let is_unmarked = has_own_player(world) && world.get::<Saved>(player).is_none();
    let own = world.get::<C>(player).filter(|_| is_unmarked).cloned();
    world.resource_mut::<Baseline<C>>().own_player = own;
    if let Some(value) = stand_in.and_then(|it| world.get::<C>(it)).cloned() {
        set_component(world, player, Some(value));
    }
}

fn set_progress_aside<C: Component + Savable>(world: &mut World) {
    let (is_defined, keys) = (is_defined(world), EntityKeys::of(world));
    let mut progress = changes::<C>(world);
    // No definition gives the player anything, so what it starts with is its baseline.
    let is_first = world.resource::<Directory>().iter().nth(1).is_none();
    progress.retain(|key, _| !is_first && is_defined(key));
    let mut despawned = Vec::new();
    for (key, value) in baseline_of(world, &progress) {
        match keys.entity(world, &key) {
            Some(entity) => set_component(world, entity, value),
            None => despawned.extend(value.map(|value| (key, value))),
        }
    }
    let mut baseline = world.resource_mut::<Baseline<C>>();
    (baseline.progress, baseline.despawned) = (progress, despawned);
}

fn rebase<C: Component + Savable>(world: &mut World) {
    let (is_defined, keys) = (is_defined(world), EntityKeys::of(world));
    // The system that gave the component to the despawned entity may not run again.
    for (key, value) in mem::take(&mut world.resource_mut::<Baseline<C>>().despawned) {
        if let Some(entity) = keys.entity(world, &key) {
            world.entity_mut(entity).insert_if_new(value);
        }
    }
    let defined = current::<C>(world).into_iter();
    let defined: Vec<_> = (defined.filter(|it| is_defined(&it.0)))
        .map(|(key, value)| (key, value.clone()))
        .collect();
    let mut baseline = world.resource_mut::<Baseline<C>>();
    baseline.defined.retain(|key, _| !is_defined(key));
    baseline.defined.extend(defined);
    let progress = mem::take(&mut baseline.progress);
    // The world warns of whatever was removed.
    apply(world, progress, &mut Diagnostics::default(), set_component);
}

/// The component on each entity that is saved.
fn current<C: Component>(world: &World) -> BTreeMap<EntityKey, &C> {
    let Some(mut query) = world.try_query_filtered::<(Entity, &C), Allow<Disabled>>() else {
        return BTreeMap::new();
    };
    let keys = EntityKeys::of(world);
    let saved = query.iter(world).filter_map(|(entity, value)| {
        if world.get::<Identity>(entity).is_none() && world.get::<Saved>(entity).is_none() {
            return None;
        }
        Some((keys.key(world, entity)?, value))
    });
    saved.collect()
}

fn warn_of_unmarked<C: Component>(world: &World) {
    type Unmarked<C> = (With<C>, Without<Identity>, Without<Saved>);

    let query = world.try_query_filtered::<(), Unmarked<C>>();
    if query.is_some_and(|mut it| it.iter(world).next().is_some()) {
        (world.resource::<EntityProblems>())
            .warn_unsaved::<C>("is not saved on an entity that is not marked `Saved`");
    }
}

fn changes<C: Component + Savable>(world: &World) -> Changes<C> {
    let (baseline, current) = (world.resource::<Baseline<C>>(), current::<C>(world));
    let own_player = baseline.own_player.as_ref().map(|_| EntityKey::player());
    let removed = (baseline.defined.keys().chain(&own_player))
        .filter(|key| !current.contains_key(key))
        .map(|key| (key.clone(), None));
    // A game's own player may have begun with another value when the save is loaded.
    let is_defined = is_defined(world);
    let changed = (current.iter())
        .filter(|&(key, &value)| !is_defined(key) || baseline.get(key) != Some(value));
    let changed = changed.map(|(key, &value)| (key.clone(), Some(value.clone())));
    changed.chain(removed).collect()
}

/// What would take these changes back.
fn baseline_of<C: Component + Savable>(world: &World, changes: &Changes<C>) -> Changes<C> {
    let baseline = world.resource::<Baseline<C>>();
    let with_value = |key: &EntityKey| (key.clone(), baseline.get(key).cloned());
    changes.keys().map(with_value).collect()
}

/// Of two values for one entity, the later counts.
fn apply<C: Component + Savable>(
    world: &mut World,
    values: impl IntoIterator<Item = (EntityKey, Option<C>)>,
    warnings: &mut Diagnostics,
    set: fn(&mut World, Entity, Option<C>),
) {
    let (keys, mut wanted) = (EntityKeys::of(world), EntityIndexMap::default());
    for (key, value) in values {
        match keys.entity(world, &key) {
            Some(entity) => _ = wanted.insert(entity, value),
            None => warnings.extend(value.map(|_| no_longer_has(&key))),
        }
    }
    for (entity, value) in wanted {
        set(world, entity, value);
    }
}

impl<C: Component + Savable> SavedPart for SavedComponents<C> {
    fn capture(world: &World) -> Result<Self, SaveError> {
        warn_of_unmarked::<C>(world);
        let mut changes = changes::<C>(world);
        hash_references(world, changes.values_mut().flatten());
        Ok(Self {
            changes,
            is_missing: false,
        })
    }

    fn restore(&self, world: &mut World, warnings: &mut Diagnostics) {
        let mut saved = self.changes.clone();
        resolve_references(world, saved.values_mut().flatten(), warnings);
        let mut undone = baseline_of(world, &changes::<C>(world));
        // Another component may yet bring this one to a marked entity that was saved without it.
        let marked = EntityKeys::of(world)
            .marked(world)
            .into_iter()
            .map(|it| it.0);
        undone.extend(
            marked
                .filter(|key| key.kind().is_none())
                .map(|key| (key, None)),
        );
        undone.retain(|key, _| {
            !(saved.contains_key(key) || (self.is_missing && key.kind().is_none()))
        });
        apply(
            world,
            undone.into_iter().chain(saved),
            warnings,
            restore_component,
        );
    }

    fn for_other_entities(&self, theirs: Option<&Self>) -> Option<Self> {
        let mut changes = self.changes.clone();
        changes.retain(|key, _| key.0 != KeyKind::Unnamed);
        for (key, value) in theirs.into_iter().flat_map(|it| &it.changes) {
            if key.kind().is_none() {
                changes.entry(key.clone()).or_insert_with(|| value.clone());
            }
        }
        let is_missing = theirs.is_none();
        Some(Self {
            changes,
            is_missing,
        })
    }

    fn into_patch(self, later: &Self) -> Patch<Self> {
        let changes = Patch::of_map(self.changes, &later.changes, Patch::whole);
        Patch::new(|later: Self| Self {
            changes: changes.apply(later.changes),
            ..later
        })
    }
}
