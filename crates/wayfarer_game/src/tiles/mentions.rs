//! What scripts say of characters, tiles and layers. One line may create what an earlier one
//! names, or lead to the map that it is about, so all are checked together once they are read.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Mutex, PoisonError},
};

use bevy::prelude::*;
use wayfarer_core::{Diagnostic, Diagnostics, Directory, Id, Kind, Place};
use wayfarer_events::params::Resolver;
use wayfarer_tiles::{Maps, Tile, TileMap};

use super::layout::check_tile;

/// It exists while scripts are being read.
#[derive(Resource, Default)]
pub(super) struct Mentions(Mutex<Vec<(Option<Id>, Place, Mention)>>);

pub(super) enum Mention {
    Character(Id),
    Creation(Id),
    Coordinate(Axis, i32),
    Layer(Id),
    Teleport(Id, Option<Tile>),
}

#[derive(Clone, Copy)]
pub(super) enum Axis {
    Column,
    Row,
}

pub(super) fn note(resolver: &Resolver<'_>, mention: Mention) {
    if let Some(Mentions(all)) = resolver.world().get_resource() {
        let mut all = all.lock().unwrap_or_else(PoisonError::into_inner);
        all.push((resolver.room().cloned(), resolver.place(), mention));
    }
}

impl Mentions {
    /// Without a `directory`, a fault elsewhere may have hidden a character.
    pub fn check(self, maps: &Maps, directory: Option<&Directory>, problems: &mut Diagnostics) {
        let mentions = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        let drawn = maps.iter().flat_map(|(_, map)| &map.characters);
        let mut cast: BTreeSet<&Id> = drawn.map(|character| character.id()).collect();
        let everything = directory.into_iter().flat_map(Directory::iter);
        let people = everything.filter(|(kind, ..)| !matches!(kind, Kind::Room | Kind::Item));
        cast.extend(people.map(|(_, id, _)| id));
        let mut teleports = BTreeMap::<Option<&Id>, BTreeSet<&Id>>::new();
        for (room, _, mention) in &mentions {
            match mention {
                Mention::Creation(id) => _ = cast.insert(id),
                Mention::Teleport(to, _) => {
                    _ = teleports.entry(room.as_ref()).or_default().insert(to)
                }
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
        for (room, place, mention) in &mentions {
            let (room, place) = (room.as_ref(), place.clone());
            let own_map = room.and_then(|room| maps.get(room));
            match mention {
                _ if problems.is_full() => break,
                Mention::Character(id) if directory.is_some() && !cast.contains(id) => {
                    let message = format!("there is no character `{id}`");
                    let names = cast.iter().map(|id| id.as_str());
                    let problem = Diagnostic::error("unknown-character", place, message);
                    problems
                        .push(problem.suggest(id, names.chain(["up", "down", "left", "right"])));
                }
                &Mention::Coordinate(axis, at) => {
                    let (name, tile) = match axis {
                        Axis::Column => ("column", Tile::new(at, 0)),
                        Axis::Row => ("row", Tile::new(0, at)),
                    };
                    if !is_on_some_map(room, &|map| map.grid.area().contains(tile)) {
                        let problem = Diagnostic::error(
                            "off-map",
                            place,
                            format!("the {name} {at} is off the map"),
                        );
                        problems.push(problem.with_help(match own_map {
                            Some(map) => {
                                format!("its tiles run from 0,0 to {}", map.grid.area().max)
                            }
                            None => "no map that this event can run on has it".into(),
                        }));
                    }
                }
                Mention::Layer(name)
                    if !is_on_some_map(room, &|map| layers(map).any(|it| it == name)) =>
                {
                    let problem = Diagnostic::error(
                        "unknown-layer",
                        place,
                        format!("the map has no layer `{name}`"),
                    );
                    problems.push(
                        problem.suggest(name, own_map.into_iter().flat_map(|map| layers(map))),
                    );
                }
                Mention::Teleport(to, Some(tile)) => {
                    problems.extend(check_tile(maps, to, *tile, &place).err());
                }
                _ => {}
            }
        }
    }
}

fn layers(map: &TileMap) -> impl Iterator<Item = &Id> {
    let names = map.layers.iter().flat_map(|layer| &layer.visibility);
    names.map(|(name, _)| name)
}
