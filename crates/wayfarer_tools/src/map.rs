//! `wayfarer map`: a game's rooms and doors as a picture.

mod dot;
mod layout;
mod svg;

use std::collections::BTreeMap;

use bevy::prelude::*;
use wayfarer_core::{Diagnostics, Directory, Id};
use wayfarer_game::Game;
use wayfarer_tiles::Maps;
use wayfarer_world::{Item, LockDef, Room, Thing, rules};

use crate::check::load_whole;

/// A game's rooms and doors as they start. The same game always gives the same picture.
#[derive(Clone, Debug)]
pub struct RoomMap {
    title: String,
    /// In order of id.
    rooms: Vec<MapRoom>,
    links: Vec<Link>,
}

#[derive(Clone, Debug)]
struct MapRoom {
    name: String,
    dark: bool,
    start: bool,
}

/// A way from one room to another, by their positions in the list.
#[derive(Clone, Debug)]
struct Exit {
    from: usize,
    to: usize,
    direction: Id,
    hidden: bool,
    /// What opens it, in words.
    lock: Option<String>,
}

/// An exit, and the one that leads back if there is one.
#[derive(Clone, Debug)]
struct Link {
    there: Exit,
    back: Option<Exit>,
}

/// Surveys the game, or gives its problems if it does not load. None of its scripts is run.
pub fn map(setup: impl Fn(&mut App) + Sync) -> Result<RoomMap, Diagnostics> {
    let (app, _) = load_whole(setup)?;
    let world = app.world();
    let directory = world.resource::<Directory>();
    let rooms: BTreeMap<_, _> = (directory.iter())
        .filter_map(|(_, id, entity)| Some((id, (entity, world.get::<Room>(entity)?))))
        .collect();
    let ids: Vec<_> = rooms.keys().copied().collect();

    let mut keys = BTreeMap::<_, Vec<_>>::new();
    for (_, _, entity) in directory.iter() {
        if let Some(code) = world.get::<Item>(entity).and_then(|item| item.key) {
            let name = world.get::<Thing>(entity).map(Thing::name);
            keys.entry(code).or_default().extend(name);
        }
    }
    keys.values_mut().for_each(|names| names.sort_unstable());

    let mut exits = Vec::new();
    for (from, (id, (_, room))) in rooms.iter().enumerate() {
        let usual = room.doors.iter().cloned().map(|door| (door, false));
        let hidden = room.hidden_doors.iter().cloned().map(|door| (door, true));
        let drawn = drawn_doors(world, id).map(|to| (("door".into(), to), false));
        exits.extend(
            (usual.chain(hidden).chain(drawn)).filter_map(|((direction, to), hidden)| {
                let lock = room.locked.iter().find(|(side, _)| *side == direction);
                Some(Exit {
                    from,
                    to: ids.binary_search(&&to).ok()?,
                    lock: lock.map(|(_, lock)| describe(lock, &keys)),
                    direction,
                    hidden,
                })
            }),
        );
    }
    let name = |entity| rules::room_name(world, entity).unwrap_or_default();
    let mut namesakes = BTreeMap::<_, usize>::new();
    for &(entity, _) in rooms.values() {
        *namesakes.entry(name(entity)).or_default() += 1;
    }
    let room = |(id, &(entity, room)): (&&Id, &(Entity, &Room))| MapRoom {
        // The rooms of a maze share a name. The id comes first, where no shortening cuts it.
        name: match namesakes[&name(entity)] {
            1 => name(entity),
            _ => format!("{id}: {}", name(entity)),
        },
        dark: room.dark,
        start: rules::start_room(world) == Some(entity),
    };
    Ok(RoomMap {
        title: (world.get_resource().map(Game::title).unwrap_or_default()).into(),
        rooms: rooms.iter().map(room).collect(),
        links: pair(exits),
    })
}

/// The rooms behind those doors of a room's tile map that the world does not know of.
fn drawn_doors(world: &World, room: &Id) -> impl Iterator<Item = Id> {
    let map = world.get_resource::<Maps>().and_then(|maps| maps.get(room));
    let mut rooms: Vec<_> = (map.into_iter().flat_map(|map| map.objects_of("door")))
        .filter(|door| door.properties.find("direction").is_none())
        .filter_map(|door| Some(Id::new(&door.properties.find("to")?.value)))
        .collect();
    rooms.sort();
    rooms.dedup();
    rooms.into_iter()
}

fn describe(lock: &LockDef, keys: &BTreeMap<i64, Vec<&str>>) -> String {
    let opener = match lock.key.map(|code| (code, keys.get(&code))) {
        None if lock.keyless => "needs no key".into(),
        None => "opened by a script".into(),
        Some((code, None)) => format!("key {code}, which no item has"),
        Some((_, Some(names))) => names.join(" or "),
    };
    if lock.closed {
        opener
    } else {
        format!("{opener} (starts open)")
    }
}

/// Joins exits that lead between the same rooms, opposite directions first.
fn pair(exits: Vec<Exit>) -> Vec<Link> {
    let mut between = BTreeMap::<_, (Vec<Exit>, Vec<Exit>)>::new();
    for exit in exits {
        let (there, back) = between
            .entry((exit.from.min(exit.to), exit.from.max(exit.to)))
            .or_default();
        if exit.from <= exit.to { there } else { back }.push(exit);
    }
    let mut links = Vec::new();
    for (there, mut back) in between.into_values() {
        let first = links.len();
        for there in there {
            let opposite = there.bearing().map(|step| -step);
            let found = back.iter().position(|exit| exit.bearing() == opposite);
            let back = found.map(|index| back.remove(index));
            links.push(Link { there, back });
        }
        let mut back = back.into_iter();
        for link in links[first..].iter_mut().filter(|link| link.back.is_none()) {
            link.back = back.next();
        }
        links.extend(back.map(|there| Link { there, back: None }));
    }
    links
}

/// Each point's name, its abbreviation, and its step on a page with north at the top.
const COMPASS: [(&str, &str, IVec2); 8] = [
    ("north", "N", ivec2(0, -1)),
    ("northeast", "NE", ivec2(1, -1)),
    ("east", "E", ivec2(1, 0)),
    ("southeast", "SE", ivec2(1, 1)),
    ("south", "S", ivec2(0, 1)),
    ("southwest", "SW", ivec2(-1, 1)),
    ("west", "W", ivec2(-1, 0)),
    ("northwest", "NW", ivec2(-1, -1)),
];

impl Exit {
    fn point(&self) -> Option<&(&str, &str, IVec2)> {
        COMPASS.iter().find(|(name, ..)| self.direction == *name)
    }

    fn bearing(&self) -> Option<IVec2> {
        self.point().map(|&(.., step)| step)
    }

    fn label(&self) -> &str {
        self.point().map_or(&self.direction, |(_, short, _)| short)
    }
}

impl Link {
    fn exits(&self) -> impl Iterator<Item = &Exit> {
        [&self.there].into_iter().chain(&self.back)
    }
}

/// Without the characters that neither XML nor DOT can hold.
fn plain(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}'),
        " ",
    )
}
