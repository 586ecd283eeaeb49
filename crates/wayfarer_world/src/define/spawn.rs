//! Makes the entities match a plan. Those that exist are reused, with the game's own components.

use std::mem;

use bevy::{ecs::relationship::RelationshipHookMode, prelude::*};
use wayfarer_core::{Directory, Identity, Kind};

use super::{
    ExtraTypes, STORAGE,
    check::{Plan, PlannedRoom, PlannedThing},
    extra::Insertion,
};
use crate::{
    Extra, RoomDef,
    components::*,
    file::{ThingDef, lookup},
    progress::{mirror_room, mirror_thing, put},
};

pub(super) fn spawn(world: &mut World, plan: Plan) {
    let old = mem::replace(&mut *world.resource_mut::<Directory>(), plan.directory);
    world.insert_resource(plan.definitions);
    despawn_removed(world, &old);
    let storage = Identity {
        kind: Kind::Room,
        id: STORAGE.into(),
    };
    insert_or_spawn(world, plan.storage, (Storage, storage));
    for room in plan.rooms {
        let doors = &plan.doors[room.doors.clone()];
        spawn_room(world, room, doors);
    }
    let homes: Vec<_> = (plan.things.iter())
        .map(|planned| (planned.entity, planned.thing.home))
        .collect();
    for thing in plan.things {
        spawn_thing(world, thing);
    }
    for (thing, home) in homes {
        if let Ok(mut entity) = world.get_entity_mut(thing) {
            put(&mut entity, home.map(Inside));
            mirror_thing(world, thing, &default());
        }
    }
}

fn despawn_removed(world: &mut World, old: &Directory) {
    let new = world.resource::<Directory>();
    let mut removed: Vec<_> = (old.iter())
        .filter(|&(kind, id, entity)| match kind {
            Kind::Room => new.get(kind, id).is_none() && world.get::<Room>(entity).is_some(),
            _ => new.thing(id).is_none() && world.get::<Thing>(entity).is_some(),
        })
        .collect();
    removed.sort_unstable();
    for (.., entity) in removed {
        world.try_despawn(entity).ok();
    }
}

fn insert_or_spawn(world: &mut World, entity: Entity, bundle: impl Bundle) {
    if let Ok(mut existing) = world.get_entity_mut(entity) {
        existing.insert(bundle);
    } else if let Err(error) = world.spawn_at(entity, bundle) {
        warn!("an entity was despawned while the world was being defined: {error}");
    }
}

fn spawn_room(world: &mut World, planned: PlannedRoom, doors: &[Door]) {
    let PlannedRoom {
        entity: room,
        id,
        def,
        extras,
        ..
    } = planned;
    let old = world.get::<Room>(room).cloned();
    let identity = Identity {
        kind: Kind::Room,
        id,
    };
    let bundle = (Room(def.clone()), identity);
    if old.is_some() {
        insert_or_spawn(world, room, bundle);
        replace_doors(world, room, &def, doors);
    } else {
        // The relationship's hooks would queue a command for each door; both ends are known here.
        let entities = doors.iter().map(|door| spawn_door(world, room, &def, door));
        let doors = Doors::from_collection_risky(entities.collect());
        insert_or_spawn(world, room, (bundle, doors));
    }
    if old.is_some() || def.dark || !def.locked.is_empty() {
        mirror_room(world, room, &default());
    }
    if old.as_ref().is_none_or(|old| !old.extra.is(&def.extra)) {
        let old = old.as_ref().map(|old| &old.extra);
        replace_extras(world, room, old, &def.extra, extras);
    }
}

fn spawn_door(world: &mut World, room: Entity, def: &RoomDef, door: &Door) -> Entity {
    let mut entity = world.spawn_empty();
    let bundle = (door.clone(), DoorOf(room));
    entity.insert_with_relationship_hook_mode(bundle, RelationshipHookMode::Skip);
    if let Some(lock) = lock_of(def, door) {
        entity.insert(lock);
    }
    entity.id()
}

fn lock_of(def: &RoomDef, door: &Door) -> Option<Lock> {
    let lock = lookup(&def.locked, &door.direction).filter(|lock| !lock.keyless);
    lock.map(|lock| Lock { key: lock.key })
}

/// A door keeps its entity as long as its room has one in that direction.
fn replace_doors(world: &mut World, room: Entity, def: &RoomDef, doors: &[Door]) {
    let mut old = world
        .get::<Doors>(room)
        .map(|doors| doors.to_vec())
        .unwrap_or_default();
    for door in doors {
        let same_way = |&entity: &Entity| {
            (world.get::<Door>(entity)).is_some_and(|old| old.direction == door.direction)
        };
        let mut entity = match old.iter().position(same_way) {
            Some(index) => world.entity_mut(old.swap_remove(index)),
            None => world.spawn_empty(),
        };
        entity.insert((door.clone(), DoorOf(room)));
        put(&mut entity, lock_of(def, door));
    }
    for door in old {
        world.try_despawn(door).ok();
    }
}

fn spawn_thing(world: &mut World, planned: PlannedThing) {
    let PlannedThing {
        entity,
        id,
        thing,
        extras,
    } = planned;
    let old = world.get::<Thing>(entity).map(|old| old.def.clone());
    let def = thing.def.clone();
    let kind = def.kind();
    insert_thing(world, entity, Identity { kind, id }, thing);
    let (old, new) = (
        old.as_ref().map(|old| old.basics().extra),
        def.basics().extra,
    );
    if old.is_none_or(|old| !old.is(new)) {
        replace_extras(world, entity, old, new, extras);
    }
}

/// Gives the entity the components that follow from its definition alone.
pub(crate) fn insert_thing(world: &mut World, entity: Entity, identity: Identity, thing: Thing) {
    let def = thing.def.clone();
    let common = (identity, thing);
    match def.clone() {
        ThingDef::Item(def) => insert_or_spawn(world, entity, (common, Item(def))),
        ThingDef::Weapon(def) => insert_or_spawn(world, entity, (common, Item(def), Weapon)),
        ThingDef::Character(def) => insert_or_spawn(world, entity, (common, Character(def))),
        ThingDef::Monster(def) => insert_or_spawn(world, entity, (common, Monster(def))),
    }
    let Ok(mut entity) = world.get_entity_mut(entity) else {
        return;
    };
    let key = def.item().and_then(|item| item.lock);
    put(&mut entity, key.map(|key| Lock { key: Some(key) }));
    // An edit may have moved the id to another table.
    if def.kind() != Kind::Item {
        put::<Item>(&mut entity, None);
    }
    if !matches!(def, ThingDef::Weapon(_)) {
        put::<Weapon>(&mut entity, None);
    }
    if def.kind() != Kind::Character {
        put::<Character>(&mut entity, None);
    }
    if def.kind() != Kind::Monster {
        put::<Monster>(&mut entity, None);
    }
}

fn replace_extras(
    world: &mut World,
    entity: Entity,
    old: Option<&Extra>,
    new: &Extra,
    insertions: Vec<Insertion>,
) {
    if let Ok(mut entity) = world.get_entity_mut(entity) {
        if let Some(old) = old {
            ExtraTypes::remove_dropped(&mut entity, old, new);
        }
        insertions
            .into_iter()
            .for_each(|insert| insert(&mut entity));
    }
}
