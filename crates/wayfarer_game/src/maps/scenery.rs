//! The doors, items and light of the player's room, as the board and a view need them.

use bevy::prelude::*;
use wayfarer_core::Id;
use wayfarer_tiles::{
    Anchor, Board, Light, Look, Mark, Prop, Scenery, Stage, Tile, internal::BoardInternals,
};
use wayfarer_world::{Dark, Daytime, Item, Monster, Room, Shining, Stack, internal::id_of, rules};

use super::{
    characters::sprite_of,
    layout::{self, Layout},
    positions::tile_of,
};

/// How dark the night is, where a dark room is 1.
const NIGHT: f32 = 0.7;
/// How far a lamp shines, in tiles.
const LAMP_RADIUS: f32 = 4.0;

pub(super) fn set_scenery(world: &mut World) {
    let (mut scenery, mut marks) = (Scenery::default(), Vec::new());
    if let (Some(room), Some(layout)) = (rules::player_room(world), layout::current(world)) {
        add_doors(world, room, layout, &mut scenery, &mut marks);
        add_items(world, room, layout, &mut scenery, &mut marks);
        add_light(world, room, &mut scenery);
    }
    world.resource_mut::<Board>().set_marks(marks);
    world.resource_mut::<Scenery>().set_if_neq(scenery);
}

type Marks = Vec<(Tile, Mark)>;

fn add_doors(
    world: &World,
    room: Entity,
    layout: &Layout,
    scenery: &mut Scenery,
    marks: &mut Marks,
) {
    let Some(whole) = world.resource::<Board>().map().map(|map| map.grid.area()) else {
        return;
    };
    for door in &layout.doors {
        let shut = (door.direction.as_ref()).filter(|way| !rules::door_open(world, room, way));
        let mark = if shut.is_some() {
            Mark::Solid
        } else {
            Mark::Exit
        };
        marks.extend(door.area.within(whole).tiles().map(|tile| (tile, mark)));
        scenery
            .props
            .extend(shut.zip(door.picture).map(|(way, picture)| {
                Prop::new(
                    way.clone(),
                    Tile::new(door.area.min.x, door.area.max.y),
                    Look::Tile(picture),
                )
            }));
    }
}

fn add_items(
    world: &World,
    room: Entity,
    layout: &Layout,
    scenery: &mut Scenery,
    marks: &mut Marks,
) {
    for &thing in rules::contents(world, room) {
        let is_takable = rules::is_takable(world, thing);
        let (true, Some(id), Some(tile)) = (
            is_takable || world.get::<Item>(thing).is_some(),
            id_of(world, thing),
            tile_of(world, thing),
        ) else {
            continue;
        };
        let placement = layout.places.get(id);
        if is_solid(world, thing) {
            marks.push((tile, Mark::Solid));
        }
        let kind = world.get::<Stack>(thing).map_or(thing, |pile| pile.of);
        let by_name = || sprite_of(world, kind).or_else(|| id_of(world, kind).map(Id::to_string));
        let look = match world.get::<Monster>(thing) {
            Some(_) => Some(Look::Named(id.to_string())),
            None => {
                (placement.and_then(|it| it.look.clone())).or_else(|| by_name().map(Look::Named))
            }
        };
        let id = id.clone();
        scenery
            .props
            .extend(look.map(|look| Prop::new(id, tile, look)));
    }
}

/// Whether an item or corpse blocks the tile that it lies on, on the player's map.
pub(crate) fn is_solid(world: &World, thing: Entity) -> bool {
    let drawn = || {
        layout::current(world)?
            .places
            .get(id_of(world, thing)?)?
            .solid
    };
    drawn().unwrap_or_else(|| !rules::is_takable(world, thing))
}

fn add_light(world: &World, room: Entity, scenery: &mut Scenery) {
    let is_lit = world.get::<Room>(room).is_some_and(|def| def.lit);
    scenery.darkness = match (world.get::<Dark>(room), rules::daytime(world)) {
        (Some(_), _) => 1.0,
        (None, Daytime::Night) if !is_lit => NIGHT,
        (None, _) => 0.0,
    };
    let drawn = world
        .resource::<Board>()
        .map()
        .map(|map| map.lights.clone());
    scenery.lights = drawn.unwrap_or_default();
    for lamp in rules::in_reach(world) {
        let at = match tile_of(world, lamp) {
            _ if world.get::<Shining>(lamp).is_none() => continue,
            Some(tile) => Anchor::Tile(tile),
            None => Anchor::Character("player".into()),
        };
        let (radius, colour) = (LAMP_RADIUS, Light::WARM);
        scenery.lights.push(Light::new(at, radius, colour));
    }
    for (who, &(radius, colour)) in &world.resource::<Stage>().lights {
        let at = Anchor::Character(who.clone());
        scenery.lights.push(Light::new(at, radius, colour));
    }
}
