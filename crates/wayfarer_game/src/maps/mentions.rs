//! What scripts say of characters, tiles and layers. One line may create what an earlier one
//! names, or lead to the map that it is about, so all are checked together once they are read.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use wayfarer_core::{
    Diagnostic, Diagnostics, Directory, Heading, Id, Kind, internal::DiagnosticsInternals,
};
use wayfarer_events::{
    params::Resolver,
    summary::{Mention, Summary},
};
use wayfarer_tiles::{Area, Maps, Medium, Tile, TileMap};

use super::layout::check_tile;
use crate::used_files::UsedFiles;

/// What a line says of the map that it runs on.
pub(crate) enum OnMap {
    Coordinate(Axis, i32),
    Layer(Id),
    /// It is about its event's area: who is inside it, or who faces it.
    Area {
        area: Area,
        is_faced: bool,
    },
    Moves(Id, Motion),
    /// This character may be on any map from then on.
    Travels(Id),
    /// It names this tile of this room.
    TileIn(Id, Tile),
    /// It may let characters onto the tiles with this key or surface.
    Opens(Id),
    /// It changes the tiles that already have this key or surface.
    Label(LabelKind, Id),
    /// It gives a tile this key.
    GivesKey(Id),
    /// It names a picture or sound.
    Shows(Medium, String),
    /// It draws this character with the sprite of its own name.
    DefaultSprite(Id),
}

/// How a line moves a character.
pub(crate) enum Motion {
    Appears(Tile),
    Jumps(Tile),
    Seeks(Tile),
    Steps(Vec<(Heading, u16)>),
    Patrols(Vec<(Heading, u16)>),
    /// To a tile that only play can tell.
    Roams,
}

/// The two kinds of name that a tile can have.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum LabelKind {
    Key,
    Surface,
}

impl LabelKind {
    pub const BOTH: [Self; 2] = [Self::Key, Self::Surface];

    pub fn noun(self) -> &'static str {
        match self {
            Self::Key => "key",
            Self::Surface => "surface",
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Axis {
    Column,
    Row,
}

impl OnMap {
    pub fn note(self, resolver: &mut Resolver<'_>) {
        // The summary keeps no mention of this kind from a line that has an expression.
        if let Some(used) = resolver.world().get_resource::<UsedFiles>() {
            let shown = match &self {
                Self::Shows(medium, name) => Some((*medium, name.clone())),
                Self::DefaultSprite(id) => Some((Medium::Sprite, id.to_string())),
                _ => None,
            };
            let named = shown.map(|(medium, name)| (medium, name, resolver.place()));
            used.lock().names.extend(named);
        }
        resolver.note(Mention::Other(Arc::new(self)));
    }
}

/// Without a `directory`, a fault elsewhere may have hidden a character.
pub(crate) fn check(
    summary: &Summary,
    maps: &Maps,
    directory: Option<&Directory>,
    problems: &mut Diagnostics,
) {
    let notes = || {
        summary.lines().flat_map(|(event, line)| {
            line.located_mentions()
                .iter()
                .map(|note| (event.key.room.as_ref(), note))
        })
    };
    let drawn = maps.iter().flat_map(|(_, map)| &map.characters);
    let mut cast: BTreeSet<&Id> = drawn.map(|character| character.id()).collect();
    let everything = directory.into_iter().flat_map(Directory::iter);
    let people = everything.filter(|(kind, ..)| !matches!(kind, Kind::Room | Kind::Item));
    cast.extend(people.map(|(_, id, _)| id));
    let mut teleports = BTreeMap::<Option<&Id>, BTreeSet<&Id>>::new();
    for (room, note) in notes() {
        match &note.mention {
            Mention::Creates(id) => _ = cast.insert(id),
            Mention::Teleports(to, _) => _ = teleports.entry(room).or_default().insert(to),
            _ => {}
        }
    }
    // An event goes on in the room that it, or a global event that it calls, teleports to.
    let is_on_some_map = |room: Option<&Id>, fits: &dyn Fn(&TileMap) -> bool| {
        let fits = |map: &TileMap| !map.is_readable() || fits(map);
        let Some(room) = room else {
            return maps.iter().any(|(_, map)| fits(map));
        };
        let beyond = [Some(room), None]
            .into_iter()
            .filter_map(|it| teleports.get(&it));
        let mut rooms = [room].into_iter().chain(beyond.flatten().copied());
        rooms.any(|room| maps.get(room).is_some_and(|map| fits(map)))
    };
    for (room, note) in notes() {
        let own_map = || room.and_then(|room| maps.get(room));
        match (&note.mention, note.mention.other()) {
            _ if problems.is_full() => break,
            (Mention::Character(id), _) if directory.is_some() && !cast.contains(id) => {
                let message = format!("there is no character `{id}`");
                let names = cast.iter().map(|id| id.as_str());
                let problem = Diagnostic::error("unknown-character", note.place(), message);
                problems.push(problem.suggest(id, names.chain(["up", "down", "left", "right"])));
            }
            (_, Some(&OnMap::Coordinate(axis, at))) => {
                let (name, tile) = match axis {
                    Axis::Column => ("column", Tile::new(at, 0)),
                    Axis::Row => ("row", Tile::new(0, at)),
                };
                if !is_on_some_map(room, &|map| map.grid.area().contains(tile)) {
                    let problem = Diagnostic::error(
                        "off-map",
                        note.place(),
                        format!("the {name} {at} is off the map"),
                    );
                    problems.push(problem.with_help(match own_map() {
                        Some(map) => {
                            format!("its tiles run from 0,0 to {}", map.grid.area().max)
                        }
                        None => "no map that this event can run on has it".into(),
                    }));
                }
            }
            (_, Some(OnMap::Layer(name)))
                if !is_on_some_map(room, &|map| layers(map).any(|it| it == name)) =>
            {
                let problem = Diagnostic::error(
                    "unknown-layer",
                    note.place(),
                    format!("the map has no layer `{name}`"),
                );
                problems
                    .push(problem.suggest(name, own_map().into_iter().flat_map(|map| layers(map))));
            }
            (Mention::Teleports(to, Some(tile)), _) | (_, Some(OnMap::TileIn(to, tile))) => {
                problems.extend(check_tile(maps, to, *tile, &note.place()).err());
            }
            _ => {}
        }
    }
}

fn layers(map: &TileMap) -> impl Iterator<Item = &Id> {
    let names = map.layers.iter().flat_map(|layer| &layer.visibility);
    names.map(|(name, _)| name)
}
