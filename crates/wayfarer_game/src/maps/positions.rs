//! The tile of each thing in the player's room, and the way to it.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::{Id, internal::init_saved};
use wayfarer_tiles::{Board, Goal, MapCharacter, Maps, Tile, internal::BoardInternals};
use wayfarer_world::{
    Character, Room,
    happenings::{MonsterKilled, ThingMoved},
    internal::{FightRange, MapQueries, id_of},
    rules,
};

use super::{characters::add_to_board, layout, sync};

pub(super) fn plugin(app: &mut App) {
    init_saved::<DroppedPositions>(app, "wayfarer.spots");
    app.insert_resource(FightRange(is_in_fighting_range))
        .insert_resource(MapQueries {
            own_tile,
            steps_to,
            reachable,
        })
        .add_observer(|moved: On<ThingMoved>, mut commands: Commands| {
            let moved = moved.event().clone();
            commands.queue(move |world: &mut World| follow_move(world, &moved));
        })
        .add_observer(|killed: On<MonsterKilled>, mut commands: Commands| {
            let monster = killed.monster;
            commands.queue(move |world: &mut World| leave_corpse(world, monster));
        });
}

#[derive(Resource, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct DroppedPositions {
    /// The room and tile of each thing that was put down in play.
    things: BTreeMap<Id, (Id, Tile)>,
    /// The characters among them that followed the player there. Those can be walked through.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub left: BTreeSet<Id>,
    /// The world's characters that had a place on this map when it was entered. A load compares
    /// them with the map, to learn whether it has been edited since.
    pub cast: Vec<(Id, Tile)>,
}

/// Where a thing in the player's room is on the map. One in a container is where that is.
pub(crate) fn tile_of(world: &World, thing: Entity) -> Option<Tile> {
    let (room, board) = (rules::player_room(world)?, world.resource::<Board>());
    board.map()?;
    let holder = rules::location(world, thing)?;
    if holder != room {
        return tile_of(world, holder);
    }
    let figure = board.character(id_of(world, thing)?);
    (figure.map(MapCharacter::destination)).or_else(|| own_tile(world, thing))
}

/// Where a thing was put down, or else is drawn, in whichever room holds it directly.
pub(super) fn own_tile(world: &World, thing: Entity) -> Option<Tile> {
    let room = rules::location(world, thing).filter(|&it| world.get::<Room>(it).is_some())?;
    let (room, id) = (id_of(world, room)?, id_of(world, thing)?);
    let spot = world
        .resource::<DroppedPositions>()
        .things
        .get(id)
        .filter(|it| it.0 == *room);
    let drawn = || Some(layout::of(world, room)?.places.get(id)?.figure.tile());
    // The map may have shrunk since.
    let area = world.resource::<Maps>().get(room)?.grid.area();
    (spot
        .map(|(_, tile)| *tile)
        .filter(|&tile| area.contains(tile)))
    .or_else(drawn)
}

/// Says that a thing which is in the player's room, or is about to be, is on this tile.
pub(crate) fn put(world: &mut World, thing: Entity, tile: Tile) {
    put_in(
        world,
        thing,
        world.resource::<Board>().room().cloned(),
        tile,
    );
}

/// As [`put`], in any room.
pub(super) fn put_in(world: &mut World, thing: Entity, room: Option<Id>, tile: Tile) {
    if let Some((id, room)) = id_of(world, thing).cloned().zip(room) {
        let mut positions = world.resource_mut::<DroppedPositions>();
        positions.left.remove(&id);
        positions.things.insert(id, (room, tile));
    }
    sync::mark_stale(world);
}

/// Where on this map a thing has been put in play.
pub(super) fn put_tile(world: &World, id: &Id) -> Option<Tile> {
    let (room, tile) = world.resource::<DroppedPositions>().things.get(id)?;
    (world.resource::<Board>().room() == Some(room)).then_some(*tile)
}

/// On a map, a monster fights only from the next tile.
fn is_in_fighting_range(world: &World, monster: Entity) -> bool {
    let board = world.resource::<Board>();
    let figure = id_of(world, monster).and_then(|id| board.character(id));
    board.map().is_none() || figure.is_some_and(|it| it.tile().distance(board.player().tile()) <= 1)
}

fn follow_move(world: &mut World, moved: &ThingMoved) {
    sync::mark_stale(world);
    let (Some(id), Some(layout)) = (
        id_of(world, moved.thing).cloned(),
        layout::current(world).cloned(),
    ) else {
        return forget_position(world, moved.thing);
    };
    let here = rules::player_room(world);
    if world.get::<Character>(moved.thing).is_some() {
        forget_position(world, moved.thing);
        if Some(moved.from) == here {
            world.resource_mut::<Board>().remove(&id).ok();
        } else if Some(moved.to) == here {
            add_to_board(world, &layout, moved.thing);
        }
    } else if Some(moved.to) != here {
        forget_position(world, moved.thing);
    } else if !rules::monster_alive(world, moved.thing) {
        let player = rules::player(world);
        let is_dropped = moved.from == player || rules::is_inside(world, moved.from, player);
        if is_dropped || !layout.places.contains_key(&id) {
            put(
                world,
                moved.thing,
                world.resource::<Board>().player().destination(),
            );
        }
    }
}

pub(super) fn forget_position(world: &mut World, thing: Entity) {
    if let Some(id) = id_of(world, thing).cloned() {
        let mut positions = world.resource_mut::<DroppedPositions>();
        positions.left.remove(&id);
        positions.things.remove(&id);
    }
}

fn leave_corpse(world: &mut World, monster: Entity) {
    sync::mark_stale(world);
    if let Some(tile) = tile_of(world, monster) {
        put(world, monster, tile);
    }
}

/// Where to walk to have a thing at hand, if it is somewhere on the map.
pub(crate) fn approach(world: &World, thing: Entity) -> Option<Goal> {
    let board = world.resource::<Board>();
    let figure = id_of(world, thing).and_then(|id| board.character(id));
    let tile = tile_of(world, thing)?;
    Some(match figure {
        Some(figure) => Goal::Character(figure.id().clone()),
        None if tile == board.player().destination() => Goal::Tile(tile),
        None => Goal::Beside(tile),
    })
}

fn reachable(world: &World, things: &[Entity]) -> Vec<bool> {
    let mut has_way = world.resource::<Board>().way_finder();
    let goals = things.iter().map(|&thing| approach(world, thing));
    goals
        .map(|goal| goal.is_none_or(|it| has_way(&it)))
        .collect()
}

/// How many steps the player must take to have a thing at hand. `None` if there is no way.
pub(crate) fn steps_to(world: &World, thing: Entity) -> Option<usize> {
    let board = world.resource::<Board>();
    let Some(goal) = approach(world, thing).filter(|goal| !board.has_reached("player", goal))
    else {
        return Some(0);
    };
    let way = board.path(board.player().destination(), &goal, false);
    way.map(|steps| steps.len())
}
