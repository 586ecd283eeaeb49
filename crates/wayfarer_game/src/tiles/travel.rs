//! Going from map to map, and where the player arrives.

use bevy::prelude::*;
use wayfarer_core::{
    Diagnostic, Heading,
    footprint::{Effect, Footprint},
};
use wayfarer_events::{params::Resolver, prelude::*};
use wayfarer_tiles::{Board, StepCause, Tile, enter_room};
use wayfarer_world::{Door, happenings::Entered, rules};

use super::{
    errand::{self, Errand},
    footprints::{enters, on_maps},
    is_free,
    layout::{self, MapDoor},
    params::both,
    press::Press,
    showing, transition,
};
use crate::{
    RoomRef,
    vocabulary::{Change, RulesAppExt},
};

pub(super) fn plugin(app: &mut App) {
    app.add_change::<Teleport>("teleport").add_observer(
        |entered: On<Entered>, mut commands: Commands| {
            let Entered { room, from, .. } = *entered.event();
            commands.queue(move |world: &mut World| arrive(world, room, from));
        },
    );
}

/// The room behind a door of `room`, unless the door is hidden.
pub(super) fn beyond(world: &World, room: Entity, door: &MapDoor) -> Option<Entity> {
    match &door.direction {
        Some(way) => world
            .get::<Door>(rules::door(world, room, way)?)?
            .leads_to(),
        None => rules::room(world, door.to.as_ref()?),
    }
}

/// Sets the map up at once, so that the room's `Enter` events find it ready.
fn arrive(world: &mut World, room: Entity, from: Option<Entity>) {
    let tile = world.resource::<Board>().player().tile();
    let door = layout::door_at(world, tile)
        .filter(|door| from.is_some_and(|from| beyond(world, from, door) == Some(room)))
        .cloned();
    world.remove_resource::<Errand>();
    *world.resource_mut() = Press::None;
    if enter_room(world) {
        showing::people_map(world);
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

fn put_player(world: &mut World, tile: Option<Tile>, facing: Option<Heading>) -> Result {
    let mut board = world.resource_mut::<Board>();
    if let Some(tile) = tile {
        board.place("player", tile)?;
    }
    if let Some(facing) = facing {
        board.character_mut("player")?.facing = facing;
    }
    Ok(())
}

/// Takes the door that the player has just stepped onto, or is pushing on from.
pub(super) fn take_door_underfoot(world: &mut World) {
    let board = world.resource::<Board>();
    let has_stepped = matches!(
        board.player().just_stepped(),
        Some(StepCause::Chosen | StepCause::Pushed)
    );
    if (has_stepped || board.just_bumped().is_some())
        && is_free(world)
        && !errand::is_waiting(world)
    {
        take_door(world);
    }
}

/// Takes the door that the player stands on, if there is one.
pub(super) fn take_door(world: &mut World) {
    let tile = world.resource::<Board>().player().tile();
    if let Some(door) = layout::door_at(world, tile).cloned() {
        world.remove_resource::<Errand>();
        transition::begin_at_door(world, &door);
    }
}

/// Where a script sends the player.
pub(super) struct Destination<'a> {
    pub room: &'a RoomRef,
    pub x: Option<i32>,
    pub y: Option<i32>,
    pub facing: Option<Heading>,
}

impl Destination<'_> {
    pub fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        both(self.x, self.y).map_err(|cause| resolver.line_error(cause))?;
        Ok(())
    }

    pub fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        let tile = self.x.zip(self.y).map(Tile::from);
        let footprint = Footprint::new()
            .does(Effect::Teleports(self.room.id().clone(), tile))
            .and(on_maps(resolver, || enters(resolver)));
        // A room without a map has no tiles.
        footprint.for_each(tile, |footprint, _| footprint.can_fail())
    }
}

pub(super) fn teleport(world: &mut World, to: &Destination<'_>) -> Result {
    rules::teleport(world, **to.room)?;
    // An observer may have sent the player on.
    if rules::player_room(world) != Some(**to.room) {
        return Ok(());
    }
    let start = world.resource::<Board>().map().and_then(|map| map.start);
    match (both(to.x, to.y)?, start) {
        (None, Some((tile, facing))) => put_player(world, Some(tile), to.facing.or(facing)),
        (tile, _) => put_player(world, tile.map(Tile::from), to.facing),
    }
}

/// Puts the player in a room, past any door or monster, and describes it. It costs no turn.
#[derive(Params)]
#[param(check, footprint)]
struct Teleport {
    room: RoomRef,
    /// With `y`, the tile of its map. By default, the map's start.
    x: Option<i32>,
    y: Option<i32>,
}

impl DeclareFootprint for Teleport {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        self.destination().footprint(resolver)
    }
}

impl Teleport {
    fn destination(&self) -> Destination<'_> {
        Destination {
            room: &self.room,
            x: self.x,
            y: self.y,
            facing: None,
        }
    }
}

impl CheckParams for Teleport {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        self.destination().check(resolver)
    }
}

impl Change for Teleport {
    fn apply(&self, world: &mut World) -> Result<bool> {
        teleport(world, &self.destination()).map(|()| true)
    }
}
