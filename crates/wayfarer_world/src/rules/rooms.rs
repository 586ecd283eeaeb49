use std::sync::atomic::{AtomicU64, Ordering};

use bevy::prelude::*;
use wayfarer_core::Id;

use super::{light::noting_light, *};
use crate::{
    components::*,
    define::Definitions,
    file::{lookup, name_from_id},
    happenings::{DarkChanged, DoorsRevealed, OpenChanged, announce},
    progress::{change_room, change_thing},
};

/// Whether this is a built-in direction, or one that the world declares.
pub fn is_direction(world: &World, word: &Id) -> bool {
    (world.resource::<Definitions>().directions.rank(word)).is_some()
}

/// The room's name, or else its id with spaces for underscores.
pub fn room_name(world: &World, room: Entity) -> Option<String> {
    let name = world.get::<Room>(room)?.name.clone();
    name.or_else(|| id_of(world, room).map(|id| name_from_id(id)))
}

/// Whether the player has seen the room lit.
pub fn visited(world: &World, room: Entity) -> bool {
    has::<Visited>(world, room)
}

/// Whether the room is dark now, given the time of day and any light in it or on the player there.
pub fn is_dark(world: &World, room: Entity) -> bool {
    let Some(def) = world.get::<Room>(room) else {
        return false;
    };
    let needs_light = has::<Dark>(world, room) || (daytime(world) == Daytime::Night && !def.lit);
    let player = (player_room(world) == Some(room)).then(|| player(world));
    needs_light && !has_light(world, [player, Some(room)])
}

/// The light that was found last. Trying it first spares a search of the room for each thing of `all`.
#[derive(Resource, Default)]
pub(crate) struct LastLight(AtomicU64);

/// Whether something shines in one of the places, outside any closed container.
fn has_light(world: &World, places: [Option<Entity>; 2]) -> bool {
    let last = &world.resource::<LastLight>().0;
    let shines = |&thing: &Entity| has::<Shining>(world, thing);
    let is_there = |thing| {
        let mut open = holders(world, thing).take_while(|&it| !has::<Closed>(world, it));
        open.any(|holder| places.contains(&Some(holder)))
    };
    let likeliest = Entity::try_from_bits(last.load(Ordering::Relaxed));
    if likeliest.filter(shines).is_some_and(is_there) {
        return true;
    }
    let mut things = places
        .into_iter()
        .flatten()
        .flat_map(|it| within(world, it));
    let light = things.find(shines);
    light
        .inspect(|it| last.store(it.to_bits(), Ordering::Relaxed))
        .is_some()
}

/// Whether the player's room [is dark](is_dark).
pub fn in_darkness(world: &World) -> bool {
    player_room(world).is_some_and(|room| is_dark(world, room))
}

/// Says whether the room needs a light even by day.
pub fn set_dark(world: &mut World, room: Entity, dark: bool) -> Result<bool, RuleError> {
    require::<Room>(world, room, "a room")?;
    let changed = noting_light(world, |world| {
        change_room(world, room, |changes| changes.dark = Some(dark))
    });
    if changed {
        announce(world, DarkChanged { room, dark });
    }
    Ok(changed)
}

fn doors(world: &World, room: Entity) -> impl Iterator<Item = (Entity, &Door)> {
    let doors = world
        .get::<Doors>(room)
        .into_iter()
        .flat_map(|doors| doors.as_slice());
    doors.filter_map(|&entity| Some((entity, world.get::<Door>(entity)?)))
}

/// The room's doors that are not hidden, open or closed.
pub fn exits(world: &World, room: Entity) -> impl Iterator<Item = (Entity, &Door)> {
    doors(world, room).filter(|(_, door)| door.leads_to().is_some())
}

/// The room's door in this direction, even if it is hidden.
pub fn door(world: &World, room: Entity, direction: &Id) -> Option<Entity> {
    let found = doors(world, room).find(|(_, door)| door.direction == *direction);
    found.map(|(entity, _)| entity)
}

/// The door in this direction and the room beyond it, unless it is hidden.
pub(crate) fn exit(world: &World, room: Entity, direction: &Id) -> Option<(Entity, Entity)> {
    let door = door(world, room, direction)?;
    let beyond = world.get::<Door>(door)?.leads_to()?;
    has::<Room>(world, beyond).then_some((door, beyond))
}

/// Whether the room has a door in this direction that is neither hidden nor closed.
pub fn door_open(world: &World, room: Entity, direction: &Id) -> bool {
    exit(world, room, direction).is_some_and(|(door, _)| is_open(world, door))
}

/// Whether this is a door or container, and not closed.
pub fn is_open(world: &World, entity: Entity) -> bool {
    let is_container = world.get::<Item>(entity).is_some_and(|item| item.container);
    (is_container || has::<Door>(world, entity)) && !has::<Closed>(world, entity)
}

/// Whether this is a door that the player opens and closes without a key.
pub(crate) fn is_keyless(world: &World, door: Entity) -> bool {
    let lock = side(world, door).and_then(|(def, direction)| lookup(&def.locked, direction));
    lock.is_some_and(|lock| lock.keyless)
}

/// The message for a way that a closed door bars.
pub(crate) fn closed_door_key(world: &World, door: Entity) -> &'static str {
    if is_keyless(world, door) {
        "world.go.shut"
    } else {
        "world.go.closed"
    }
}

/// The room that a door leaves, and its direction.
fn side(world: &World, door: Entity) -> Option<(&Room, &Id)> {
    let room = world.get(**world.get::<DoorOf>(door)?)?;
    Some((room, &world.get::<Door>(door)?.direction))
}

pub(crate) fn other_side(world: &World, near: Entity) -> Option<Entity> {
    let (def, direction) = side(world, near)?;
    let far = def.other_side(direction)?;
    door(world, room(world, &far.room)?, &far.direction)
}

/// Opens the far side of a two-way door, without announcing it.
pub(crate) fn open_other_side(world: &mut World, near: Entity) {
    if let Some(far) = other_side(world, near) {
        set_side_open(world, far, true);
    }
}

/// Opens or closes a [`door`] or container, with no need for its key. Both sides of a two-way door
/// change together.
pub fn set_open(world: &mut World, entity: Entity, open: bool) -> Result<bool, RuleError> {
    let mut changed = Vec::new();
    if has::<Door>(world, entity) {
        changed.extend([entity].into_iter().chain(other_side(world, entity)));
        changed.retain(|&side| set_side_open(world, side, open));
    } else if world.get::<Item>(entity).is_some_and(|item| item.container) {
        let move_lid =
            |world: &mut World| change_thing(world, entity, |changes| changes.closed = Some(!open));
        changed.extend(noting_light(world, move_lid).then_some(entity));
    } else {
        return Err(wrong_kind(world, entity, "a door or container"));
    }
    for &entity in &changed {
        announce(world, OpenChanged { entity, open });
    }
    Ok(!changed.is_empty())
}

fn set_side_open(world: &mut World, entity: Entity, open: bool) -> bool {
    let Some((door, &DoorOf(room))) = world.get::<Door>(entity).zip(world.get(entity)) else {
        return false;
    };
    let direction = door.direction.clone();
    change_room(world, room, |changes| {
        _ = changes.closed.insert(direction, !open)
    })
}

/// Makes the room's hidden doors exist, in place of any others in their directions.
pub fn reveal_doors(world: &mut World, room: Entity) -> Result<bool, RuleError> {
    require::<Room>(world, room, "a room")?;
    let changed = change_room(world, room, |changes| changes.revealed = true);
    if changed {
        announce(world, DoorsRevealed { room });
    }
    Ok(changed)
}
