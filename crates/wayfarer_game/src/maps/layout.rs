//! What the world has on each map: its doors, and the places of its things.

use std::{collections::BTreeMap, sync::Arc};

use bevy::prelude::*;
use wayfarer_core::{Diagnostic, FilePlace, Heading, Id};
use wayfarer_tiles::{Area, Board, Look, MapCharacter, Maps, Tile, map::LayerTile};
use wayfarer_world::{Closed, Door, rules};

/// The layout of each room that has a map.
#[derive(Resource, Default)]
pub(super) struct Layouts(pub BTreeMap<Id, Arc<Layout>>);

#[derive(Default)]
pub(crate) struct Layout {
    pub doors: Vec<MapDoor>,
    pub places: BTreeMap<Id, Placement>,
}

#[derive(Clone)]
pub(crate) struct MapDoor {
    pub area: Area,
    /// The exit of the world that it is. Without one, it leads `to` a room.
    pub direction: Option<Id>,
    pub to: Option<Id>,
    pub arrival: Option<Tile>,
    pub facing: Option<Heading>,
    pub picture: Option<LayerTile>,
    pub place: FilePlace,
}

/// Where a thing is while it is in this room and has not been moved.
pub(crate) struct Placement {
    /// Its tile, and for a monster or character all else about it.
    pub figure: MapCharacter,
    /// How its object says to draw it.
    pub look: Option<Look>,
    pub solid: Option<bool>,
}

/// The layout of the board's room.
pub(crate) fn current(world: &World) -> Option<&Arc<Layout>> {
    of(world, world.get_resource::<Board>()?.room()?)
}

/// Everyone and everything that has a place on a room's map, as they start.
pub(crate) fn figures<'w>(
    world: &'w World,
    room: &Id,
) -> impl Iterator<Item = &'w MapCharacter> + use<'w> {
    let placed = of(world, room)
        .into_iter()
        .flat_map(|it| it.places.values());
    let map = world.resource::<Maps>().get(room);
    (placed.map(|it| &it.figure)).chain(map.into_iter().flat_map(|it| &it.characters))
}

pub(super) fn of<'w>(world: &'w World, room: &Id) -> Option<&'w Arc<Layout>> {
    world.get_resource::<Layouts>()?.0.get(room)
}

pub(crate) fn door_at(world: &World, tile: Tile) -> Option<&MapDoor> {
    (current(world)?.doors.iter()).find(|door| door.area.contains(tile))
}

/// The direction of the door on a tile, if that is an exit that the player sees to be closed.
pub(crate) fn closed_exit_at(world: &World, tile: Tile) -> Option<Id> {
    let way = door_at(world, tile)?.direction.as_ref()?;
    let mut exits = rules::exits(world, rules::player_room(world)?);
    let (exit, _) = exits.find(|(_, door)| door.direction() == way)?;
    world.get::<Closed>(exit).map(|_| way.clone())
}

/// The room behind a door of `room`, unless the door is hidden.
pub(crate) fn beyond(world: &World, room: Entity, door: &MapDoor) -> Option<Entity> {
    match &door.direction {
        Some(way) => world
            .get::<Door>(rules::door(world, room, way)?)?
            .leads_to(),
        None => rules::room(world, door.to.as_ref()?),
    }
}

/// Refuses a tile that the room does not have.
pub(super) fn check_tile(
    maps: &Maps,
    room: &Id,
    tile: Tile,
    place: &FilePlace,
) -> Result<(), Diagnostic> {
    let error = |message| Diagnostic::error("off-map", place.clone(), message);
    match maps.get(room) {
        None => Err(error(format!(
            "the room `{room}` has no map, and so no tile {tile}"
        ))),
        Some(map) if map.is_readable() && !map.grid.area().contains(tile) => {
            Err(error(format!("the tile {tile} is off the map of `{room}`"))
                .with_help(format!("its tiles run from 0,0 to {}", map.grid.area().max)))
        }
        Some(_) => Ok(()),
    }
}
