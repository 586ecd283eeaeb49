//! Saves which of a game's own entities exist, with their names, parents and transforms.

use std::{collections::BTreeMap, ops::Range};

use bevy::{
    ecs::{
        entity::{EntityHashMap, EntityHashSet},
        entity_disabling::Disabled,
    },
    prelude::*,
};
use serde::{Deserialize, Serialize};

use super::{
    Patch, SaveAppExt, SaveError, SavedPart,
    keys::{EntityKey, EntityKeys, KeyKind},
    parts::{no_longer_has, restore_component, set_component},
    snapshot::note_saved,
};
use crate::{
    Diagnostics, Directory, Identity, Kind, Player, ScriptName, entity_problem::EntityProblems,
    player::StandIn,
};

/// The name of the part that says which entities there are.
pub(super) const ENTITIES: &str = "wayfarer.entities";

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<MarkOrder>()
        .register_type::<Saved>()
        .save_part::<SavedEntities>(ENTITIES)
        .add_observer(note_mark)
        .add_observer(|on: On<Remove, Saved>, mut order: ResMut<MarkOrder>| {
            order.numbers.remove(&on.entity);
        });
}

/// Marks an entity as part of the game's state. A load, an undo or a restart spawns, updates or
/// despawns it.
///
/// A save holds its [`ScriptName`], [`Transform`], [`ChildOf`] and behaviours, whether it is the
/// [`Player`] or disabled, and each component that is [registered](SaveAppExt::save_component). Give it the
/// rest, such as a sprite, by required components or an `On<Add>` observer of a registered one.
///
/// An entity with a name is updated if it exists. One without is always spawned anew.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component)]
pub struct Saved;

/// The order in which entities were marked. Unlike that of a query, it is the same on every run.
#[derive(Resource, Default)]
pub(super) struct MarkOrder {
    numbers: EntityHashMap<u64>,
    count: u64,
}

impl MarkOrder {
    pub fn of(world: &World) -> Vec<Entity> {
        let numbers = &world.resource::<Self>().numbers;
        let mut entities: Vec<_> = numbers.keys().copied().collect();
        entities.sort_by_cached_key(|entity| numbers[entity]);
        entities
    }
}

/// The number that the next entity to be marked will get. It is never 0.
pub(crate) fn next_mark(world: &World) -> u64 {
    world.resource::<MarkOrder>().count + 1
}

/// The game's own entities that got one of these numbers as they were marked.
pub(crate) fn marked_within(world: &World, numbers: &Range<u64>) -> Vec<EntityKey> {
    let order = world.resource::<MarkOrder>();
    let marked = EntityKeys::of(world).marked(world).into_iter();
    let is_own = |entity| world.get::<StandIn>(entity).is_none();
    marked
        .filter(|(key, _)| key.kind().is_none_or(|kind| kind == Kind::Player))
        .filter(|&(_, entity)| is_own(entity) && numbers.contains(&order.numbers[&entity]))
        .map(|(key, _)| key)
        .collect()
}

pub(crate) fn despawn_marked(world: &mut World, marked: &[EntityKey]) {
    let keys = EntityKeys::of(world);
    let entities: Vec<_> = (marked.iter().filter_map(|key| keys.entity(world, key))).collect();
    for entity in entities {
        world.try_despawn(entity).ok();
    }
}

fn note_mark(on: On<Add, Saved>, order: ResMut<MarkOrder>, mut commands: Commands) {
    let order = order.into_inner();
    if order.count == 0 {
        commands.queue(note_saved::<Transform>);
    }
    order.count += 1;
    order.numbers.insert(on.entity, order.count);
}

/// A part of a save that has a `T` for entities that are marked [`Saved`].
#[derive(Clone, Debug, Deref, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ByEntity<T> {
    #[deref]
    values: BTreeMap<EntityKey, T>,
    /// The game has never marked an entity, as opposed to having despawned them all.
    #[serde(skip)]
    is_unused: bool,
}

impl<T: PartialEq> PartialEq for ByEntity<T> {
    fn eq(&self, other: &Self) -> bool {
        self.values == other.values
    }
}

impl<T: PartialEq + Send + Sync + 'static> ByEntity<T> {
    /// Asks `value` about each marked entity.
    pub fn capture(world: &World, mut value: impl FnMut(Entity, &EntityKeys) -> Option<T>) -> Self {
        let keys = EntityKeys::of(world);
        let marked = keys.marked(world).into_iter();
        let values = marked.filter_map(|(key, entity)| Some((key, value(entity, &keys)?)));
        Self {
            values: values.collect(),
            is_unused: world.resource::<MarkOrder>().count == 0,
        }
    }

    /// See [`SavedPart::is_unused`].
    pub fn is_unused(&self) -> bool {
        self.is_unused
    }

    /// See [`SavedPart::into_patch`]. `field` finds this in the part.
    pub fn into_patch<P: Send + Sync + 'static>(
        self,
        later: &Self,
        field: fn(&mut P) -> &mut Self,
    ) -> Patch<P> {
        let values = Patch::of_map(self.values, &later.values, Patch::whole);
        Patch::new(move |mut part| {
            let own = field(&mut part);
            own.values = values.apply(std::mem::take(&mut own.values));
            own.is_unused = self.is_unused;
            part
        })
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
struct SavedEntities(ByEntity<SavedEntity>);

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SavedEntity {
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_player: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_disabled: bool,
    /// With its position among the parent's marked children.
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<(EntityKey, usize)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    transform: Option<SavedTransform>,
}

/// Bevy's own has no serde support without a feature.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct SavedTransform {
    translation: [f32; 3],
    rotation: [f32; 4],
    scale: [f32; 3],
}

impl From<&Transform> for SavedTransform {
    fn from(transform: &Transform) -> Self {
        Self {
            translation: transform.translation.into(),
            rotation: transform.rotation.into(),
            scale: transform.scale.into(),
        }
    }
}

impl From<SavedTransform> for Transform {
    fn from(saved: SavedTransform) -> Self {
        Self {
            translation: saved.translation.into(),
            rotation: Quat::from_array(saved.rotation),
            scale: saved.scale.into(),
        }
    }
}

impl SavedPart for SavedEntities {
    fn capture(world: &World) -> Result<Self, SaveError> {
        let mut positions = EntityHashMap::default();
        let mut parent_of = |entity, keys: &EntityKeys| {
            let parent = world.get::<ChildOf>(entity)?.parent();
            let Some(key) = keys.key(world, parent) else {
                (world.resource::<EntityProblems>()).warn_unsaved::<ChildOf>(
                    "of a `Saved` entity refers to one that is neither named nor `Saved`, so a load may lose the parent",
                );
                return None;
            };
            if !positions.contains_key(&entity) {
                positions.extend(marked_children(world, parent).zip(0..));
            }
            Some((key, positions.get(&entity).copied()?))
        };
        Ok(Self(ByEntity::capture(world, |entity, keys| {
            Some(SavedEntity {
                is_player: entity == world.resource::<Directory>().player(),
                is_disabled: world.get::<Disabled>(entity).is_some(),
                parent: parent_of(entity, keys),
                transform: world.get::<Transform>(entity).map(Into::into),
            })
        })))
    }

    fn restore_entities(&self, world: &mut World) {
        self.despawn_others(world);
        let keys = EntityKeys::of(world);
        let mut player = None;
        for (key, saved) in self.0.iter() {
            let found = keys.entity(world, key);
            let entity = match (key.0, found) {
                (KeyKind::Unnamed, _) => world.spawn(Saved).id(),
                (KeyKind::Named, None) => world.spawn((ScriptName::new(&key.1), Saved)).id(),
                (KeyKind::Player, Some(it)) if !can_stay_player(world, it, &keys) => {
                    world.spawn(Saved).id()
                }
                (_, Some(entity)) => world.entity_mut(entity).insert_if_new(Saved).id(),
                (_, None) => continue,
            };
            player = player.or(saved.is_player.then_some(entity));
        }
        let present = world.resource::<Directory>().player();
        if let Some(mut player) = player.and_then(|it| world.get_entity_mut(it).ok()) {
            player.insert_if_new(Player);
        } else if keys.key(world, present) != Some(EntityKey::player()) {
            world.entity_mut(present).remove::<Player>();
        }
    }

    fn restore(&self, world: &mut World, warnings: &mut Diagnostics) {
        let keys = EntityKeys::of(world);
        let mut families: BTreeMap<&EntityKey, Vec<(usize, Entity)>> = BTreeMap::new();
        for (key, saved) in self.0.iter() {
            let Some(entity) = keys.entity(world, key) else {
                warnings.push(no_longer_has(key));
                continue;
            };
            restore_component(world, entity, saved.transform.map(Transform::from));
            if saved.is_disabled {
                world.entity_mut(entity).insert_if_new(Disabled);
            } else {
                world.entity_mut(entity).remove::<Disabled>();
            }
            let parent = world.get::<ChildOf>(entity).map(ChildOf::parent);
            match &saved.parent {
                Some((parent, at)) => families.entry(parent).or_default().push((*at, entity)),
                // A save says nothing of a parent that it cannot refer to.
                None if parent.is_some_and(|it| keys.key(world, it).is_none()) => {}
                None => set_component::<ChildOf>(world, entity, None),
            }
        }
        for (key, mut children) in families {
            children.sort_by_key(|it| it.0);
            let children: Vec<_> = children.into_iter().map(|it| it.1).collect();
            match keys.entity(world, key) {
                Some(parent) => adopt(world, parent, &children),
                None => warnings.push(no_longer_has(key)),
            }
        }
    }

    fn is_unused(&self) -> bool {
        self.0.is_unused()
    }

    fn into_patch(self, later: &Self) -> Patch<Self> {
        self.0.into_patch(&later.0, |part| &mut part.0)
    }
}

impl SavedEntities {
    /// Despawns the marked entities that the save lacks, and those without a name: nothing says
    /// that one of those is the same entity, with the right unsaved components.
    fn despawn_others(&self, world: &mut World) {
        let is_kept = |(key, entity): &(EntityKey, Entity)| match key.0 {
            KeyKind::Unnamed => false,
            KeyKind::Named => self.0.contains_key(key),
            KeyKind::Player => self.0.contains_key(key) || world.get::<StandIn>(*entity).is_some(),
            _ => true,
        };
        let marked = EntityKeys::of(world).marked(world).into_iter();
        let (kept, others): (Vec<_>, Vec<_>) = marked.partition(is_kept);
        let kept: EntityHashSet = kept.into_iter().map(|it| it.1).collect();
        let is_spared = |it: EntityRef| {
            kept.contains(&it.id()) || (it.contains::<Identity>() && !it.contains::<Saved>())
        };
        for (_, entity) in others {
            let mut family = vec![entity];
            while let Some(parent) = family.pop() {
                let children = world.get::<Children>(parent).map(|it| it.to_vec());
                for child in children.into_iter().flatten() {
                    match world.get_entity(child).is_ok_and(is_spared) {
                        true => set_component::<ChildOf>(world, child, None),
                        false => family.push(child),
                    }
                }
            }
            world.try_despawn(entity).ok();
        }
    }
}

/// Whether the present player can be taken for a saved one that has no name.
fn can_stay_player(world: &World, player: Entity, keys: &EntityKeys) -> bool {
    let is_spare = world.get::<StandIn>(player).is_some() && world.get::<Saved>(player).is_none();
    !is_spare && keys.key(world, player) == Some(EntityKey::player())
}

fn marked_children(world: &World, parent: Entity) -> impl Iterator<Item = Entity> {
    let children = world.get::<Children>(parent).into_iter().flatten().copied();
    children.filter(|&child| world.get::<Saved>(child).is_some())
}

/// Makes these the marked children of `parent`, in this order.
fn adopt(world: &mut World, parent: Entity, children: &[Entity]) {
    let present = marked_children(world, parent).zip(children);
    let in_place = present.take_while(|(a, b)| a == *b).count();
    for &child in &children[in_place..] {
        if let Ok(mut child) = world.get_entity_mut(child) {
            child.insert(ChildOf(parent));
        }
    }
}
