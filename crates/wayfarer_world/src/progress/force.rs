//! Sets one piece of the world's state, with no check and no announcement, for the solver to put a
//! game into any state that it knows to be possible.

use super::*;

/// Puts a thing that is no pile into a holder or the storage.
pub fn force_place(world: &mut World, thing: Entity, holder: Entity) {
    let holder = Some(holder).filter(|&it| world.get::<Storage>(it).is_none());
    match home_of(world, thing) == Some(holder) {
        true => send_home(world, thing),
        false => relocate(world, thing, holder),
    }
    let changes = thing_changes(world, thing).cloned().unwrap_or_default();
    mirror_thing(world, thing, &changes);
}

/// Says whether an item is worn.
pub fn force_worn(world: &mut World, item: Entity, worn: bool) {
    change_thing(world, item, |changes| changes.worn = Some(worn));
}

/// Says whether an item gives light.
pub fn force_shining(world: &mut World, item: Entity, shining: bool) {
    change_thing(world, item, |changes| changes.shining = Some(shining));
}

/// Says whether a container, or one side of a door, is closed.
pub fn force_closed(world: &mut World, entity: Entity, closed: bool) {
    match world.get::<Door>(entity).zip(world.get(entity)) {
        Some((door, &DoorOf(room))) => {
            let direction = door.direction.clone();
            change_room(world, room, |it| _ = it.closed.insert(direction, closed))
        }
        None => change_thing(world, entity, |changes| changes.closed = Some(closed)),
    };
}

/// Says whether a room's hidden doors are revealed.
pub fn force_revealed(world: &mut World, room: Entity, revealed: bool) {
    change_room(world, room, |changes| changes.revealed = revealed);
}

/// Whether they are.
pub fn is_revealed(world: &World, room: Entity) -> bool {
    room_changes(world, room).is_some_and(|it| it.revealed)
}
