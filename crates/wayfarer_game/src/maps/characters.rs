//! Puts the world's characters and monsters on the board.

use bevy::prelude::*;
use wayfarer_core::{Directory, Id, Kind};
use wayfarer_tiles::{Board, Heading, MapCharacter, Tile};
use wayfarer_world::{Character, Item, Monster, MonsterState, Room, internal::id_of, rules};

use super::{
    layout::{self, Layout},
    positions::{DroppedPositions, put_tile, tile_of},
    scenery::set_scenery,
    sync,
};

/// How many steps from the player a monster without a place appears.
const SPAWN_DISTANCE: usize = 3;

/// The world's characters that have a place on this map, whether or not they are in its room.
fn cast(world: &World) -> impl Iterator<Item = (&Id, Tile)> {
    let room = world.resource::<Board>().room().into_iter();
    let figures = room.flat_map(|room| layout::figures(world, room));
    figures
        .map(|it| (it.id(), it.tile()))
        .filter(|&(id, _)| (world.resource::<Directory>().get(Kind::Character, id)).is_some())
}

/// After a load, places the characters afresh only if the map was edited. Otherwise they stay as
/// scripts have left them.
pub(super) fn place_if_edited(world: &mut World) {
    let saved = world.resource::<DroppedPositions>().cast.iter();
    if !cast(world).eq(saved.map(|(id, tile)| (id, *tile))) {
        place_all(world);
    }
}

/// Puts the characters that are in this room on a map that has just been entered or edited.
pub(super) fn place_all(world: &mut World) {
    world.resource_mut::<DroppedPositions>().cast =
        cast(world).map(|(id, tile)| (id.clone(), tile)).collect();
    let (Some(room), Some(layout)) = (rules::player_room(world), layout::current(world).cloned())
    else {
        return sync::force_refresh(world);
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
        if world.get::<Character>(thing).is_some() {
            add_to_board(world, &layout, thing);
            return_to_put_tile(world, thing);
        }
    }
    set_scenery(world);
    sync::mark_stale(world);
}

/// A character stands where a schedule or `unfollow` has left it, and not where it is drawn.
fn return_to_put_tile(world: &mut World, character: Entity) {
    if let Some(id) = id_of(world, character).cloned()
        && let Some(tile) = put_tile(world, &id)
        && world
            .resource::<Board>()
            .followers()
            .all(|it| *it.id() != id)
    {
        let was_left = world
            .resource::<super::positions::DroppedPositions>()
            .left
            .contains(&id);
        let mut board = world.resource_mut::<Board>();
        if let Ok(figure) = board.character_mut(&id) {
            figure.walk_through |= was_left;
        }
        board.place(&id, tile).ok();
    }
}

pub(super) fn place_monsters(world: &mut World) {
    let (Some(room), Some(layout)) = (rules::player_room(world), layout::current(world).cloned())
    else {
        return;
    };
    let present: Vec<_> = rules::monsters_in(world, room).collect();
    let has_gone = |figure: &&MapCharacter| {
        (world.resource::<Directory>().thing(figure.id())).is_some_and(|it| {
            let is_despawned = world.get_entity(it).is_err();
            is_despawned || (world.get::<Monster>(it).is_some() && !present.contains(&it))
        })
    };
    let figures = world.resource::<Board>().characters().iter();
    let gone: Vec<_> = figures.filter(has_gone).map(|it| it.id().clone()).collect();
    for id in gone {
        world.resource_mut::<Board>().remove(&id).ok();
    }
    for monster in present {
        add_to_board(world, &layout, monster);
    }
}

/// Puts a monster or character of the world on the board, if it has a place there.
pub(super) fn add_to_board(world: &mut World, layout: &Layout, thing: Entity) {
    let Some(id) = id_of(world, thing).cloned() else {
        return;
    };
    let own_sprite = sprite_of(world, thing);
    if let Ok(figure) = world.resource_mut::<Board>().character_mut(&id) {
        if let Some(sprite) = own_sprite.filter(|_| *figure.id() == *figure.sprite) {
            figure.sprite = sprite;
        }
        return;
    }
    let Some(tile) = tile_to_appear_on(world, thing) else {
        return;
    };
    let placement = layout.places.get(&id);
    let mut figure = placement.map_or_else(|| MapCharacter::new(&id, tile), |it| it.figure.clone());
    if placement.is_none_or(|it| it.look.is_none()) {
        figure.sprite = own_sprite.unwrap_or(figure.sprite);
    }
    let mut board = world.resource_mut::<Board>();
    board.add(figure).and_then(|_| board.place(&id, tile)).ok();
}

fn tile_to_appear_on(world: &World, thing: Entity) -> Option<Tile> {
    let board = world.resource::<Board>();
    let is_active = matches!(world.get(thing), Some(MonsterState::Active { .. }));
    match tile_of(world, thing) {
        Some(tile) if tile != board.player().destination() => Some(tile),
        placed if is_active || placed.is_some() => free_tile_near_player(board, SPAWN_DISTANCE),
        _ => None,
    }
}

pub(super) fn sprite_of(world: &World, thing: Entity) -> Option<String> {
    let of_item = || world.get::<Item>(thing)?.sprite.clone();
    let of_monster = || world.get::<Monster>(thing)?.sprite.clone();
    let of_character = || world.get::<Character>(thing)?.sprite.clone();
    of_item().or_else(of_monster).or_else(of_character)
}

/// A free tile up to `steps` from the player: the most open, then the furthest, so that whoever
/// stands there is least in the way.
pub(crate) fn free_tile_near_player(board: &Board, steps: usize) -> Option<Tile> {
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
