//! Checks the maps of a game that is being loaded against its world.

use std::collections::BTreeMap;

use bevy::{asset::AssetPath, platform::collections::HashSet, prelude::*};
use wayfarer_core::{Diagnostic, Diagnostics, Directory, FilePlace, Id, Kind, document::Document};
use wayfarer_events::internal::EventsFile;
use wayfarer_tiles::{
    Look, MapCharacter, Maps, Media, Tile, TileMap, internal::MapObjectInternals, map::MapObject,
};
use wayfarer_world::{RoomDef, WorldFile, internal::Staged};

use super::{
    both, characters, events,
    files::MapSource,
    layout::{Layout, Layouts, MapDoor, Placement, check_tile},
    sync,
};
use crate::staging::checked_room;

/// The maps of a game that is being loaded, which the running game has yet to see.
#[derive(Deref)]
pub(crate) struct StagedMaps {
    #[deref]
    maps: Maps,
    layouts: Layouts,
    /// The events that are drawn on the maps.
    pub events: Document<EventsFile>,
    /// The rooms whose maps' scripts are read.
    scripted: Vec<Id>,
    /// The file of each room's map, and where it is named.
    pub files: Vec<(AssetPath<'static>, FilePlace)>,
    /// False if a map could not be read, and so may have hidden a character or an event.
    pub is_whole: bool,
}

impl StagedMaps {
    pub fn new(
        sources: &[MapSource],
        worlds: &[Document<WorldFile>],
        staged: &Staged,
        directory: Option<&Directory>,
        problems: &mut Diagnostics,
    ) -> Self {
        let files = worlds.iter().filter_map(Document::value);
        let mut checker = Checker {
            maps: (sources.iter().map(|it| (it.room.clone(), it.map.clone()))).collect(),
            rooms: (files.flat_map(|file| file.rooms.iter()))
                .map(|(id, def)| (id, checked_room(staged, id, def)))
                .collect(),
            directory,
            problems,
        };
        let (mut layouts, mut drawn_events, mut scripted) =
            (BTreeMap::new(), Vec::new(), Vec::new());
        // Rooms may share a map, and maps a tileset.
        let mut seen = HashSet::new();
        for MapSource { room, map, .. } in sources {
            let is_new = |it: &&Diagnostic| seen.insert((it.place.to_string(), it.message.clone()));
            (checker.problems).extend(map.problems.iter().filter(is_new).cloned());
            layouts.insert(room.clone(), checker.layout(room, map));
            if checker.rooms.get(room).is_some_and(|def| def.map_events) {
                drawn_events.extend(events::of(room, map, checker.problems));
                scripted.push(room.clone());
            }
        }
        for document in worlds {
            checker.place_things(document, &mut layouts);
        }
        Self {
            maps: checker.maps,
            layouts: Layouts(
                layouts
                    .into_iter()
                    .map(|(id, it)| (id, it.into()))
                    .collect(),
            ),
            events: Document::from(EventsFile::from_iter(drawn_events)),
            scripted,
            files: sources.iter().map(|it| it.file.clone()).collect(),
            is_whole: sources.iter().all(|source| source.map.is_readable()),
        }
    }

    /// The maps whose scripts are read, each with its room.
    pub fn with_events(&self) -> impl Iterator<Item = (&Id, &TileMap)> {
        (self.scripted.iter()).filter_map(|room| Some((room, &**self.maps.get(room)?)))
    }

    pub fn layout(&self, room: &Id) -> Option<&Layout> {
        self.layouts.0.get(room).map(|layout| &**layout)
    }

    /// Makes these the game's maps.
    pub fn commit(self, world: &mut World, game_file: &AssetPath<'static>) {
        world.insert_resource(Media::new(game_file.clone()));
        world.insert_resource(self.layouts);
        self.maps.install(world);
        characters::place_all(world);
        sync::refresh(world);
    }
}

struct Checker<'a> {
    maps: Maps,
    rooms: BTreeMap<&'a Id, &'a RoomDef>,
    /// `None` if a fault elsewhere may have left ids out of it.
    directory: Option<&'a Directory>,
    problems: &'a mut Diagnostics,
}

impl Checker<'_> {
    fn layout(&mut self, room: &Id, map: &TileMap) -> Layout {
        let mut layout = Layout::default();
        for object in &map.objects {
            let kind = match object.class.as_str() {
                "door" => {
                    let door = self.door(room, object);
                    layout
                        .doors
                        .extend(door.map_err(|it| self.problems.push(it)));
                    continue;
                }
                "item" => Kind::Item,
                "monster" => Kind::Monster,
                _ => continue,
            };
            self.require(kind, &object.name, &object.place);
            let placement = Placement {
                figure: object.to_character(self.problems),
                look: (object.sprite.clone().map(Look::Named)).or(object.picture.map(Look::Tile)),
                solid: object.properties.get("solid", self.problems),
            };
            if layout
                .places
                .insert(object.name.clone(), placement)
                .is_some()
            {
                let message = format!("this map already has the {kind} `{}`", object.name);
                (self.problems).push(Diagnostic::error("repeated", object.place.clone(), message));
            }
        }
        layout
    }

    fn door(&mut self, room: &Id, object: &MapObject) -> Result<MapDoor, Diagnostic> {
        let properties = &object.properties;
        let error = |message: &str| Diagnostic::error("bad-door", object.place.clone(), message);
        let [x, y] = ["x", "y"].map(|name| properties.get(name, self.problems));
        let [direction, to] = ["direction", "to"].map(|name| properties.find(name));
        let door = MapDoor {
            area: object.area,
            direction: direction.map(|it| Id::new(&it.value)),
            to: to.map(|it| Id::new(&it.value)),
            arrival: both(x, y).map_err(error)?.map(Tile::from),
            facing: properties.get("facing", self.problems),
            picture: object.picture,
            place: object.place.clone(),
        };
        let beyond = match (
            direction.zip(door.direction.as_ref()),
            to.zip(door.to.as_ref()),
        ) {
            (Some((written, direction)), None) => self.beyond(room, direction, &written.place)?,
            (None, Some((written, to))) => {
                self.require(Kind::Room, to, &written.place);
                vec![to.clone()]
            }
            _ => return Err(error("a door needs either a `direction` or a `to`")),
        };
        if let Some(tile) = door.arrival {
            for room in beyond {
                self.require_tile(&room, tile, &object.place);
            }
        }
        Ok(door)
    }

    /// The rooms that an exit leads to, before and after it is revealed.
    fn beyond(&self, room: &Id, direction: &Id, place: &FilePlace) -> Result<Vec<Id>, Diagnostic> {
        let def = self.rooms.get(room).into_iter();
        let exits = def.flat_map(|def| def.doors.iter().chain(def.hidden_doors.iter()));
        let (found, others): (Vec<_>, Vec<_>) = exits.partition(|(way, _)| way == direction);
        if found.is_empty() && self.directory.is_some() {
            let message = format!("the room `{room}` has no door `{direction}`");
            let problem = Diagnostic::error("unknown-door", place.clone(), message);
            return Err(problem.suggest(direction, others.iter().map(|(way, _)| way)));
        }
        Ok(found
            .into_iter()
            .map(|(_, beyond)| beyond.clone())
            .collect())
    }

    /// Places the things whose definitions have a `tile`.
    fn place_things(&mut self, document: &Document<WorldFile>, layouts: &mut BTreeMap<Id, Layout>) {
        let Some(file) = document.value() else { return };
        macro_rules! things {
            ($table:ident) => {{
                let nodes = document.root().field(stringify!($table)).items();
                (file.$table.iter().zip(nodes))
                    .map(|((id, def), node)| (id, &def.location, def.tile, node))
            }};
        }
        let things = things!(items).chain(things!(weapons));
        for (id, room, tile, node) in things.chain(things!(characters)).chain(things!(monsters)) {
            let Some(tile) = tile.map(Tile::from) else {
                continue;
            };
            let place = node.field("tile").place();
            let Some((room, layout)) = room
                .as_ref()
                .and_then(|it| Some((it, layouts.get_mut(it)?)))
            else {
                let message = format!("`{id}` has a tile, but does not start in a room with a map");
                self.problems
                    .push(Diagnostic::error("off-map", place, message));
                continue;
            };
            self.require_tile(room, tile, &place);
            (layout.places.entry(id.clone())).or_insert_with(|| Placement {
                figure: MapCharacter::new(id, tile),
                look: None,
                solid: None,
            });
        }
    }

    fn require(&mut self, kind: Kind, id: &Id, place: &FilePlace) {
        if let Some(directory) = self.directory.filter(|it| it.get(kind, id).is_none()) {
            (self.problems).push(directory.unknown(&[kind], id, place.clone()));
        }
    }

    fn require_tile(&mut self, room: &Id, tile: Tile, place: &FilePlace) {
        (self.problems).extend(check_tile(&self.maps, room, tile, place).err());
    }
}
