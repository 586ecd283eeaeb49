//! Keeps the board in step with the world: where things lie, and who is on the map.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::{
    Id,
    save::{Redefined, Restored, init_saved},
};
use wayfarer_tiles::{Board, Heading, MapCharacter, Maps, Tile};
use wayfarer_world::{Item, Monster, MonsterState, Room, happenings::*, rules, search::id_of};

use super::{
    commands::steps_to,
    layout::{self, Layout},
    scenery::set_scenery,
};

/// How many steps from the player a monster without a place appears.
const SPAWN_DISTANCE: usize = 3;

pub(super) fn plugin(app: &mut App) {
    init_saved::<Spots>(app, "wayfarer.spots");
    macro_rules! stale_on {
        ($($happening:ty),*) => {
            $(app.add_observer(|_: On<$happening>, mut stale: ResMut<Stale>| stale.0 = true);)*
        };
    }
    stale_on!(
        Redefined,
        OpenChanged,
        ShiningChanged,
        CountChanged,
        DoorsRevealed,
        DarkChanged,
        DaytimeChanged,
        MonsterSpawned,
        MonsterVanished
    );
    app.init_resource::<Stale>()
        .insert_resource(rules::FightRange(is_in_fighting_range))
        .insert_resource(rules::Ground { own_tile, steps_to })
        .add_observer(|moved: On<ThingMoved>, mut commands: Commands| {
            let moved = moved.event().clone();
            commands.queue(move |world: &mut World| follow_move(world, &moved));
        })
        .add_observer(|killed: On<MonsterKilled>, mut commands: Commands| {
            let monster = killed.monster;
            commands.queue(move |world: &mut World| leave_corpse(world, monster));
        })
        .add_observer(|_: On<Restored>, mut commands: Commands| commands.queue(show_restored));
}

/// Whether the world has changed since it was last shown.
#[derive(Resource, Default)]
struct Stale(bool);

#[derive(Resource, Clone, Default, PartialEq, Serialize, Deserialize)]
struct Spots {
    /// The room and tile of each thing that was put down in play.
    things: BTreeMap<Id, (Id, Tile)>,
    /// The [`cast`] when the map was peopled, by which a load knows that it has been edited.
    cast: Vec<(Id, Tile)>,
}

/// The world's characters that have a place on this map, whether or not they are in its room.
fn cast(world: &World) -> impl Iterator<Item = (&Id, Tile)> {
    let room = world.resource::<Board>().room().into_iter();
    let figures = room.flat_map(|room| layout::figures(world, room));
    figures.map(|it| (it.id(), it.tile())).filter(|&(id, _)| {
        rules::thing(world, id)
            .is_some_and(|it| world.get::<wayfarer_world::Character>(it).is_some())
    })
}

/// Peopling the map at every load would undo what scripts have done to its characters.
fn show_restored(world: &mut World) {
    let saved = world.resource::<Spots>().cast.iter();
    if !cast(world).eq(saved.map(|(id, tile)| (id, *tile))) {
        people_map(world);
    }
    redo(world);
}

/// Where a thing in the player's room is on the map. One in a container is where that is.
pub(crate) fn tile_of(world: &World, thing: Entity) -> Option<Tile> {
    let (room, board) = (rules::player_room(world)?, world.resource::<Board>());
    let holder = rules::location(world, thing)?;
    if holder != room {
        return tile_of(world, holder);
    }
    let figure = board.character(id_of(world, thing)?);
    (figure.map(MapCharacter::destination)).or_else(|| own_tile(world, thing))
}

/// Where a thing was put down, or else is drawn, in whichever room holds it directly.
fn own_tile(world: &World, thing: Entity) -> Option<Tile> {
    let room = rules::location(world, thing).filter(|&it| world.get::<Room>(it).is_some())?;
    let (room, id) = (id_of(world, room)?, id_of(world, thing)?);
    let spot = world
        .resource::<Spots>()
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
pub(super) fn put(world: &mut World, thing: Entity, tile: Tile) {
    let room = world.resource::<Board>().room().cloned();
    if let Some((id, room)) = id_of(world, thing).cloned().zip(room) {
        world
            .resource_mut::<Spots>()
            .things
            .insert(id, (room, tile));
    }
    world.resource_mut::<Stale>().0 = true;
}

/// On a map, a monster fights only from the next tile.
fn is_in_fighting_range(world: &World, monster: Entity) -> bool {
    let board = world.resource::<Board>();
    let figure = id_of(world, monster).and_then(|id| board.character(id));
    board.map().is_none() || figure.is_some_and(|it| it.tile().distance(board.player().tile()) <= 1)
}

fn follow_move(world: &mut World, moved: &ThingMoved) {
    world.resource_mut::<Stale>().0 = true;
    let (Some(id), Some(layout)) = (
        id_of(world, moved.thing).cloned(),
        layout::current(world).cloned(),
    ) else {
        return forget_spot(world, moved.thing);
    };
    let here = rules::player_room(world);
    if world
        .get::<wayfarer_world::Character>(moved.thing)
        .is_some()
    {
        if Some(moved.from) == here {
            world.resource_mut::<Board>().remove(&id).ok();
        } else if Some(moved.to) == here {
            bring_on(world, &layout, moved.thing);
        }
    } else if Some(moved.to) != here {
        forget_spot(world, moved.thing);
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

fn forget_spot(world: &mut World, thing: Entity) {
    if let Some(id) = id_of(world, thing).cloned() {
        world.resource_mut::<Spots>().things.remove(&id);
    }
}

fn leave_corpse(world: &mut World, monster: Entity) {
    world.resource_mut::<Stale>().0 = true;
    if let Some(tile) = tile_of(world, monster) {
        put(world, monster, tile);
    }
}

/// Sets the world's characters on a map that has just been entered, and shows the rest.
pub(super) fn people_map(world: &mut World) {
    world.resource_mut::<Spots>().cast = cast(world).map(|(id, tile)| (id.clone(), tile)).collect();
    let (Some(room), Some(layout)) = (rules::player_room(world), layout::current(world).cloned())
    else {
        return redo(world);
    };
    let is_in_another_room = |figure: &&MapCharacter| {
        let holder = rules::thing(world, figure.id()).and_then(|it| rules::location(world, it));
        holder.is_some_and(|holder| holder != room && world.get::<Room>(holder).is_some())
    };
    let figures = world.resource::<Board>().characters().iter();
    let away: Vec<_> = figures
        .filter(is_in_another_room)
        .map(|it| it.id().clone())
        .collect();
    for id in away {
        world.resource_mut::<Board>().remove(&id).ok();
    }
    for thing in rules::contents(world, room).to_vec() {
        if world.get::<wayfarer_world::Character>(thing).is_some() {
            bring_on(world, &layout, thing);
        }
    }
    set_scenery(world);
    world.resource_mut::<Stale>().0 = true;
}

pub(super) fn take_up_edits(world: &mut World) {
    people_map(world);
    refresh(world);
}

/// Shows the world again, whether or not it is known to have changed.
pub(super) fn redo(world: &mut World) {
    world.resource_mut::<Stale>().0 = true;
    refresh(world);
}

/// Shows whatever has changed in the world.
pub(super) fn refresh(world: &mut World) {
    if world.resource::<Stale>().0 {
        world.resource_mut::<Stale>().0 = false;
        set_scenery(world);
        set_monsters(world);
    }
}

fn set_monsters(world: &mut World) {
    let (Some(room), Some(layout)) = (rules::player_room(world), layout::current(world).cloned())
    else {
        return;
    };
    let present: Vec<_> = rules::monsters_in(world, room).collect();
    let has_gone = |figure: &&MapCharacter| {
        rules::thing(world, figure.id())
            .is_some_and(|it| world.get::<Monster>(it).is_some() && !present.contains(&it))
    };
    let figures = world.resource::<Board>().characters().iter();
    let gone: Vec<_> = figures.filter(has_gone).map(|it| it.id().clone()).collect();
    for id in gone {
        world.resource_mut::<Board>().remove(&id).ok();
    }
    for monster in present {
        bring_on(world, &layout, monster);
    }
}

/// Puts a monster or character of the world on the board, if it has a place there.
fn bring_on(world: &mut World, layout: &Layout, thing: Entity) -> Option<()> {
    let id = id_of(world, thing)?.clone();
    let own_sprite = sprite_of(world, thing);
    if let Ok(figure) = world.resource_mut::<Board>().character_mut(&id) {
        if let Some(sprite) = own_sprite.filter(|_| *figure.id() == *figure.sprite) {
            figure.sprite = sprite;
        }
        return None;
    }
    let board = world.resource::<Board>();
    let is_active = matches!(world.get(thing), Some(MonsterState::Active { .. }));
    let tile = match tile_of(world, thing) {
        Some(tile) if tile != board.player().destination() => tile,
        placed if is_active || placed.is_some() => free_tile_near_player(board, SPAWN_DISTANCE)?,
        _ => return None,
    };
    let placement = layout.places.get(&id);
    let mut figure = placement.map_or_else(|| MapCharacter::new(&id, tile), |it| it.figure.clone());
    if placement.is_none_or(|it| it.look.is_none()) {
        figure.sprite = own_sprite.unwrap_or(figure.sprite);
    }
    let mut board = world.resource_mut::<Board>();
    board.add(figure).and_then(|_| board.place(&id, tile)).ok()
}

pub(super) fn sprite_of(world: &World, thing: Entity) -> Option<String> {
    let of_item = || world.get::<Item>(thing)?.sprite.clone();
    let of_monster = || world.get::<Monster>(thing)?.sprite.clone();
    let of_character = || {
        world
            .get::<wayfarer_world::Character>(thing)?
            .sprite
            .clone()
    };
    of_item().or_else(of_monster).or_else(of_character)
}

/// A free tile up to `steps` from the player: the most open, then the furthest, so that whoever
/// stands there is least in the way.
pub(super) fn free_tile_near_player(board: &Board, steps: usize) -> Option<Tile> {
    let start = board.player().destination();
    let ways = |tile: Tile| {
        let is_open = move |way: &_| board.can_cross(tile, *way) && board.is_free(tile.step(*way));
        Heading::ALL
            .into_iter()
            .filter(is_open)
            .map(move |way| tile.step(way))
    };
    let mut reached = vec![start];
    for _ in 0..steps {
        for next in reached.clone().into_iter().flat_map(ways) {
            if !reached.contains(&next) {
                reached.push(next);
            }
        }
    }
    let openness = |tile: &Tile| (ways(*tile).count(), tile.distance(start));
    reached.into_iter().skip(1).max_by_key(openness)
}
