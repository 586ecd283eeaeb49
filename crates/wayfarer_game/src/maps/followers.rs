//! Keeps the world's characters who follow the player in the player's room.

use bevy::prelude::*;
use wayfarer_core::Id;
use wayfarer_tiles::{Board, BoardError, Habit, MapCharacter, internal::BoardInternals};
use wayfarer_world::{Character, rules};

use super::{characters::sprite_of, positions, sync};

fn character_of_world(world: &World, id: &Id) -> Option<Entity> {
    rules::thing(world, id).filter(|&it| world.get::<Character>(it).is_some())
}

/// Makes a character of the map or of the world a follower. Says whether it was none.
pub(crate) fn start(world: &mut World, id: &Id) -> Result<bool> {
    sync::refresh(world);
    let figure = world.resource::<Board>().character(id).cloned();
    if figure.as_ref().is_some_and(MapCharacter::is_follower) {
        return Ok(false);
    }
    if rules::thing(world, id).is_some_and(|it| rules::monster_alive(world, it)) {
        return Err(format!("the monster `{id}` cannot follow the player").into());
    }
    let thing = character_of_world(world, id);
    let mut figure = figure
        .or_else(|| {
            let mut figure =
                MapCharacter::new(id, world.resource::<Board>().player().destination());
            figure.sprite = sprite_of(world, thing?).unwrap_or(figure.sprite);
            Some(figure)
        })
        .ok_or_else(|| BoardError::Absent(id.clone()))?;
    figure.set_habit(Habit::Follow);
    figure.stop();
    world.resource_mut::<Board>().put_last(figure);
    if let Some((thing, room)) = thing.zip(rules::player_room(world)) {
        rules::move_thing(world, thing, room)?;
    }
    Ok(true)
}

/// Leaves a follower where it is, in no one's way, since that may be a corridor. Says whether it was one.
pub(crate) fn stop(world: &mut World, id: &Id) -> Result<bool> {
    let mut board = world.resource_mut::<Board>();
    let Some(tile) = board
        .followers()
        .find(|it| it.id() == id)
        .map(MapCharacter::destination)
    else {
        return Ok(false);
    };
    if board.map().is_none() {
        return Ok(board.remove(id)?);
    }
    let figure = board.character_mut(id)?;
    figure.set_habit(Habit::Stand);
    figure.walk_through = true;
    board.place(id, tile)?;
    let tile = board.character(id).map_or(tile, MapCharacter::tile);
    if let Some(thing) = character_of_world(world, id) {
        positions::put(world, thing, tile);
        world
            .resource_mut::<positions::DroppedPositions>()
            .left
            .insert(id.clone());
    }
    Ok(true)
}

/// Brings the followers into the room that the player has entered. One that a script has moved away
/// from `from` follows no more.
pub(super) fn bring(world: &mut World, room: Entity, from: Option<Entity>) {
    let ids = Vec::from_iter(
        world
            .resource::<Board>()
            .followers()
            .map(|it| it.id().clone()),
    );
    for id in ids {
        let Some(thing) = character_of_world(world, &id) else {
            continue;
        };
        match rules::location(world, thing) {
            at if at == from || at == Some(room) => _ = rules::move_thing(world, thing, room),
            _ => _ = world.resource_mut::<Board>().remove(&id),
        }
    }
}
