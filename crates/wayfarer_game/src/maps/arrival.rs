//! Where on a map the player arrives.

use bevy::prelude::*;
use wayfarer_core::Heading;
use wayfarer_tiles::{Board, Tile, internal::enter_room};
use wayfarer_world::happenings::Entered;

use super::{
    characters, followers,
    layout::{self, beyond},
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(|entered: On<Entered>, mut commands: Commands| {
        let Entered { room, from, .. } = *entered.event();
        commands.queue(move |world: &mut World| arrive(world, room, from));
    });
}

/// Sets the map up at once, so that the room's `Enter` events find it ready.
fn arrive(world: &mut World, room: Entity, from: Option<Entity>) {
    let tile = world.resource::<Board>().player().tile();
    let door = layout::door_at(world, tile)
        .filter(|door| from.is_some_and(|from| beyond(world, from, door) == Some(room)))
        .cloned();
    if enter_room(world) {
        followers::bring(world, room, from);
        characters::place_all(world);
    }
    // How far along a wide door the player went through.
    let along = door
        .as_ref()
        .map_or(0, |door| door.area.min.distance(tile) as usize);
    let by_door_back = || beside_door(world, room, from.filter(|&from| from != room)?, along);
    let arrival = match door.as_ref().and_then(|door| door.arrival) {
        Some(tile) => Some((tile, None)),
        None => by_door_back().map(|(tile, facing)| (tile, Some(facing))),
    };
    let facing = door
        .and_then(|door| door.facing)
        .or(arrival.and_then(|it| it.1));
    put_player(world, arrival.map(|it| it.0), facing).ok();
}

/// A tile next to the door that leads back to `from`, and the way that faces away from it.
fn beside_door(world: &World, room: Entity, from: Entity, along: usize) -> Option<(Tile, Heading)> {
    let board = world.resource::<Board>();
    let (player, whole) = (board.player(), board.map()?.grid.area());
    let doors = layout::current(world)?.doors.iter();
    let mut back = doors.filter(|door| beyond(world, room, door) == Some(from));
    let tiles: Vec<_> = back.next()?.area.within(whole).tiles().collect();
    let same_lane = *tiles.get(along).or(tiles.last())?;
    let ways = || [player.facing].into_iter().chain(Heading::ALL);
    let steps =
        ([same_lane].into_iter().chain(tiles)).flat_map(|tile| ways().map(move |way| (tile, way)));
    let mut open = steps.filter(|&(tile, way)| {
        let next = tile.step(way);
        board.can_cross(tile, way) && (board.is_free(next) || next == player.tile())
    });
    let beside = open.next().map(|(tile, way)| (tile.step(way), way));
    beside.or(Some((same_lane, player.facing)))
}

pub(crate) fn put_player(world: &mut World, tile: Option<Tile>, facing: Option<Heading>) -> Result {
    let mut board = world.resource_mut::<Board>();
    if let Some(tile) = tile {
        board.place("player", tile)?;
    }
    if let Some(facing) = facing {
        board.character_mut("player")?.facing = facing;
    }
    Ok(())
}
