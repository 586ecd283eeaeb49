//! The ledger of what differs from the definitions.
//!
//! Every change to a room or thing goes through here, and is then mirrored in its components. So a
//! snapshot is a clone of the ledger, and a restore touches only the entities that differ.

pub(crate) mod force;
mod origins;
mod reduce;
mod restore;

use std::{collections::BTreeMap, sync::Arc};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::{Id, Identity, Kind, internal::set_component};

pub(crate) use origins::{Origins, SavedOrigins};
pub use restore::SavedWorld;

use crate::{components::*, define::STORAGE, rules::Ending};

#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Progress {
    pub turn: u64,
    /// A time of day that was set against the clock.
    #[serde(skip_serializing_if = "is_default")]
    pub daytime: Option<crate::Daytime>,
    /// How many turns the time of day has been put forward, within one day and night.
    #[serde(skip_serializing_if = "is_default")]
    pub clock_shift: u64,
    /// Light has come to the player's room or gone, and they have yet to be told.
    #[serde(skip_serializing_if = "is_default")]
    pub light_changed: bool,
    pub score: i64,
    pub ending: Option<Ending>,
    pub previous_room: Option<Id>,
    pub rooms: BTreeMap<Id, RoomChanges>,
    pub things: BTreeMap<Id, ThingChanges>,
    /// The things that have moved, by holder. They follow those that have been there all along.
    arrivals: BTreeMap<Holder, Vec<Id>>,
}

type Holder = (Kind, Id);

impl Progress {
    /// The holder of each thing that has moved.
    fn holders(&self) -> BTreeMap<&Id, &Holder> {
        let arrivals = self.arrivals.iter();
        let pairs = arrivals.flat_map(|(holder, ids)| ids.iter().map(move |id| (id, holder)));
        pairs.collect()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct RoomChanges {
    #[serde(skip_serializing_if = "is_default")]
    pub visited: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub revealed: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub hint_bought: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub dark: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    pub description: Option<Arc<str>>,
    /// By direction.
    #[serde(skip_serializing_if = "is_default")]
    pub closed: BTreeMap<Id, bool>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ThingChanges {
    #[serde(skip_serializing_if = "is_default")]
    pub worn: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    pub closed: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    pub shining: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    pub count: Option<u32>,
    /// Of a stack, how many are in storage.
    #[serde(skip_serializing_if = "is_default")]
    pub stock: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub state: Option<MonsterState>,
    #[serde(skip_serializing_if = "is_default")]
    pub description: Option<Arc<str>>,
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The id of a room, a thing or the player.
pub fn id_of(world: &World, entity: Entity) -> Option<&Id> {
    world.get::<Identity>(entity).map(|identity| &identity.id)
}

pub(crate) fn room_changes(world: &World, room: Entity) -> Option<&RoomChanges> {
    world.resource::<Progress>().rooms.get(id_of(world, room)?)
}

pub(crate) fn thing_changes(world: &World, thing: Entity) -> Option<&ThingChanges> {
    (world.resource::<Progress>().things).get(id_of(world, thing)?)
}

/// Changes a room, and says whether that made a difference.
pub(crate) fn change_room(
    world: &mut World,
    room: Entity,
    change: impl FnOnce(&mut RoomChanges),
) -> bool {
    let (Some(id), Some(def)) = (id_of(world, room).cloned(), world.get::<Room>(room)) else {
        return false;
    };
    let mut changes = room_changes(world, room).cloned().unwrap_or_default();
    change(&mut changes);
    changes.revealed &= !def.hidden_doors.is_empty();
    changes.dark.take_if(|dark| *dark == def.dark);
    (changes.description).take_if(|text| **text == def.description);
    (changes.closed).retain(|direction, closed| *closed != def.starts_closed(direction));
    let differs = record(&mut world.resource_mut::<Progress>().rooms, id, &changes);
    if differs {
        mirror_room(world, room, &changes);
    }
    differs
}

/// Changes a thing, and says whether that made a difference.
pub(crate) fn change_thing(
    world: &mut World,
    entity: Entity,
    change: impl FnOnce(&mut ThingChanges),
) -> bool {
    let (Some(id), Some(thing)) = (id_of(world, entity).cloned(), world.get::<Thing>(entity))
    else {
        return false;
    };
    let mut changes = thing_changes(world, entity).cloned().unwrap_or_default();
    change(&mut changes);
    let item = thing.def.item();
    let wearable = item.filter(|item| item.can_be_worn());
    let container = item.filter(|item| item.container);
    let first_state = thing.def.monster().map(|monster| monster.first_state());
    forget_unless_new(&mut changes.worn, wearable.map(|item| item.worn));
    forget_unless_new(&mut changes.closed, container.map(|it| it.starts_closed()));
    forget_unless_new(&mut changes.shining, item.map(|_| thing.starts_shining));
    forget_unless_new(&mut changes.count, thing.stack.map(|_| thing.first_count()));
    forget_unless_new(&mut changes.stock, thing.first_stock(entity));
    forget_unless_new(&mut changes.state, first_state);
    // A pile with an id of its own stays used up. Any other is given a count when it is used again.
    let is_reused = thing.spare || thing.stack == Some(entity);
    changes.count.take_if(|count| *count == 0 && is_reused);
    (changes.description).take_if(|text| **text == *thing.def.basics().description);
    let differs = record(&mut world.resource_mut::<Progress>().things, id, &changes);
    if differs {
        mirror_thing(world, entity, &changes);
    }
    differs
}

/// `defined` is `None` where the thing has no such property.
fn forget_unless_new<T: PartialEq>(change: &mut Option<T>, defined: Option<T>) {
    if defined.is_none() || *change == defined {
        *change = None;
    }
}

fn record<C: Clone + Default + PartialEq>(all: &mut BTreeMap<Id, C>, id: Id, changes: &C) -> bool {
    if is_default(changes) {
        all.remove(&id).is_some()
    } else {
        all.insert(id, changes.clone()).as_ref() != Some(changes)
    }
}

pub(crate) fn mirror_room(world: &mut World, room: Entity, changes: &RoomChanges) {
    let Some(def) = world.get::<Room>(room).cloned() else {
        return;
    };
    mark(world, room, Visited, changes.visited);
    mark(world, room, Dark, changes.dark.unwrap_or(def.dark));
    let nth_door = |world: &World, index| world.get::<Doors>(room)?.get(index).copied();
    for index in 0.. {
        let Some(entity) = nth_door(world, index) else {
            break;
        };
        if let Some(mut door) = world.get_mut::<Door>(entity) {
            let revealed = changes.revealed;
            (door.reborrow().map_unchanged(|door| &mut door.revealed)).set_if_neq(revealed);
            let changed = changes.closed.get(&door.direction).copied();
            let closed = changed.unwrap_or_else(|| def.starts_closed(&door.direction));
            mark(world, entity, Closed, closed);
        }
    }
}

pub(crate) fn mirror_thing(world: &mut World, entity: Entity, changes: &ThingChanges) {
    let Some(thing) = world.get::<Thing>(entity) else {
        return;
    };
    let item = thing.def.item();
    let holder = world.get::<Inside>(entity).map(|inside| inside.0);
    let worn = (changes.worn.or(item.map(|item| item.worn)) == Some(true))
        && holder == Some(crate::rules::player(world));
    let closed = changes.closed.or(item.map(|item| item.starts_closed())) == Some(true);
    let shining = changes.shining.unwrap_or(thing.starts_shining);
    let count = changes.count.unwrap_or(thing.first_count());
    let stack = thing.stack.map(|of| Stack { of, count });
    let state = (changes.state).or(thing.def.monster().map(|monster| monster.first_state()));
    mark(world, entity, Worn, worn);
    mark(world, entity, Closed, closed);
    mark(world, entity, Shining, shining);
    set_component(world, entity, stack);
    set_component(world, entity, state);
}

fn mark<C: Component>(world: &mut World, entity: Entity, marker: C, wanted: bool) {
    if let Ok(mut entity) = world.get_entity_mut(entity)
        && entity.contains::<C>() != wanted
    {
        put(&mut entity, wanted.then_some(marker));
    }
}

/// Inserts the component, or removes it.
pub(crate) fn put<C: Component>(entity: &mut EntityWorldMut, value: Option<C>) {
    match value {
        Some(value) => _ = entity.insert(value),
        None if entity.contains::<C>() => _ = entity.remove::<C>(),
        None => {}
    }
}

/// Makes `thing` the latest arrival in `holder`, or puts it in storage, without any checks.
pub(crate) fn relocate(world: &mut World, thing: Entity, holder: Option<Entity>) {
    // A home that has been despawned counts too, as it is there when a save is loaded.
    let home = world.get::<Thing>(thing).map(|thing| thing.home);
    let (Some(id), Some(home)) = (id_of(world, thing).cloned(), home) else {
        return;
    };
    forget_arrival(world, thing, &id);
    if holder.is_some() || home.is_some() {
        let key = holder_key(world, holder);
        let progress = world.resource_mut::<Progress>().into_inner();
        let arrivals = progress.arrivals.entry(key).or_default();
        // Order means nothing in storage, so it must not tell two states apart.
        let at = holder.map_or_else(
            || arrivals.partition_point(|it| *it < id),
            |_| arrivals.len(),
        );
        arrivals.insert(at, id);
    }
    put(&mut world.entity_mut(thing), holder.map(Inside));
}

/// Strikes a despawned room or thing from the ledger. What it held goes to its own `holder`, or else
/// to storage.
pub(crate) fn forget(world: &mut World, key: &Holder, holder: Option<Entity>, contents: &[Entity]) {
    let progress = world.resource_mut::<Progress>().into_inner();
    progress.arrivals.remove(key);
    if key.0 == Kind::Room {
        progress.rooms.remove(&key.1);
    } else {
        progress.things.remove(&key.1);
        progress.arrivals.retain(|_, ids| {
            ids.retain(|id| *id != key.1);
            !ids.is_empty()
        });
    }
    let holder = holder.filter(|&holder| world.get_entity(holder).is_ok());
    for &thing in contents {
        relocate(world, thing, holder);
    }
}

/// Puts `thing` back as if it had never moved.
fn send_home(world: &mut World, thing: Entity) {
    let (Some(id), Some(home)) = (id_of(world, thing).cloned(), home_of(world, thing)) else {
        return;
    };
    forget_arrival(world, thing, &id);
    put(&mut world.entity_mut(thing), home.map(Inside));
    let Some((home, contents)) = home.and_then(|home| Some((home, world.get::<Contents>(home)?)))
    else {
        return;
    };
    let key = holder_key(world, Some(home));
    let arrivals = world.resource::<Progress>().arrivals.get(&key);
    let residents = contents
        .len()
        .saturating_sub(1 + arrivals.map_or(0, Vec::len));
    let order = |thing| world.get::<Thing>(thing).map(|thing| thing.order);
    let at = contents[..residents].partition_point(|&other| order(other) < order(thing));
    if let Some(mut contents) = world.get_mut::<Contents>(home) {
        contents.collection_mut_risky()[at..].rotate_right(1);
    }
}

/// `None` if this is no thing; `Some(None)` if it starts in storage.
fn home_of(world: &World, thing: Entity) -> Option<Option<Entity>> {
    let home = world.get::<Thing>(thing)?.home;
    Some(home.filter(|&home| world.get_entity(home).is_ok()))
}

fn forget_arrival(world: &mut World, thing: Entity, id: &Id) {
    let key = holder_key(world, world.get::<Inside>(thing).map(|inside| inside.0));
    let all = &mut world.resource_mut::<Progress>().into_inner().arrivals;
    if let Some(arrivals) = all.get_mut(&key) {
        arrivals.retain(|other| other != id);
        if arrivals.is_empty() {
            all.remove(&key);
        }
    }
}

fn holder_key(world: &World, holder: Option<Entity>) -> Holder {
    match holder.and_then(|holder| world.get::<Identity>(holder)) {
        Some(identity) => (identity.kind, identity.id.clone()),
        None => (Kind::Room, STORAGE.into()),
    }
}
