//! Resolves the ids in a world's files, and finds their faults.

mod rooms;
mod things;
mod two_way;

use std::{ops::Range, sync::Arc};

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use wayfarer_core::{
    Catalogue, Diagnostic, Diagnostics, Directory, FilePlace, Id, Kind,
    document::{Document, DocumentNode, Table},
    internal::{DirectoryInternals, LanguageUsesInternals},
};

use super::{Definitions, ExtraTypes, STORAGE, extra::Insertion, translate::Translator};
use crate::{Door, RoomDef, Thing, WorldFile, file::ThingDef, rules::Restrictions};

/// Everything that a commit will spawn.
pub(super) struct Plan {
    pub directory: Directory,
    /// The entities that the game does not have yet.
    pub reserved: Vec<Entity>,
    pub definitions: Definitions,
    pub storage: Entity,
    pub rooms: Vec<PlannedRoom>,
    pub doors: Vec<Door>,
    pub things: Vec<PlannedThing>,
    room_indices: std::sync::OnceLock<EntityHashMap<usize>>,
    thing_indices: std::sync::OnceLock<EntityHashMap<usize>>,
}

pub(super) struct PlannedRoom {
    pub entity: Entity,
    pub id: Id,
    pub def: Arc<RoomDef>,
    /// Its part of [`Plan::doors`].
    pub doors: Range<usize>,
    pub extras: Vec<Insertion>,
}

pub(super) struct PlannedThing {
    pub entity: Entity,
    pub id: Id,
    pub thing: Thing,
    pub extras: Vec<Insertion>,
}

impl Plan {
    pub fn thing(&self, thing: Entity) -> Option<&Thing> {
        let entities = self.things.iter().map(|thing| thing.entity);
        let indices = self
            .thing_indices
            .get_or_init(|| entities.zip(0..).collect());
        indices.get(&thing).map(|&index| &self.things[index].thing)
    }

    pub fn room(&self, room: Entity) -> Option<&PlannedRoom> {
        let entities = self.rooms.iter().map(|room| room.entity);
        let indices = self
            .room_indices
            .get_or_init(|| entities.zip(0..).collect());
        indices.get(&room).map(|&index| &self.rooms[index])
    }

    pub fn has_door(&self, room: Entity, direction: &Id) -> bool {
        self.room(room).is_some_and(|room| {
            let doors = &self.doors[room.doors.clone()];
            doors.iter().any(|door| door.direction == *direction)
        })
    }
}

/// A definition that has been given its entity.
struct Declared<'a, D> {
    entity: Entity,
    id: &'a Id,
    def: D,
    node: DocumentNode<'a>,
}

struct Checker<'a> {
    world: &'a World,
    documents: &'a [Document<WorldFile>],
    plan: Plan,
    problems: Diagnostics,
    /// No fault has hidden a definition, so an id that is not found is really unknown.
    whole: bool,
    /// Help with an id searches all the others, so a huge world gets it for its first faults only.
    searches_left: usize,
    /// The bytes of text that have been [copied](Self::copy) into things.
    copied: usize,
}

pub(super) fn check(world: &World, documents: &[Document<WorldFile>]) -> (Plan, Diagnostics) {
    const MOST_IDS_SEARCHED: usize = 2_000_000;

    let player = world.resource::<Directory>().player();
    let sizes = files(documents).map(|(file, _)| file.rooms.len() + file.items.len());
    let mut checker = Checker {
        world,
        documents,
        problems: Diagnostics::default(),
        whole: documents.iter().all(Document::is_whole),
        searches_left: MOST_IDS_SEARCHED / (sizes.sum::<usize>() + 1) + 1,
        copied: 0,
        plan: Plan {
            directory: Directory::new(player),
            reserved: Vec::new(),
            definitions: Definitions::default(),
            storage: Entity::PLACEHOLDER,
            rooms: Vec::new(),
            doors: Vec::new(),
            things: Vec::new(),
            room_indices: default(),
            thing_indices: default(),
        },
    };
    checker.run();
    (checker.plan, checker.problems)
}

fn files(
    documents: &[Document<WorldFile>],
) -> impl Iterator<Item = (&WorldFile, DocumentNode<'_>)> {
    (documents.iter()).filter_map(|document| Some((document.value()?, document.root())))
}

fn entries<'a, D>(
    table: &'a Table<D>,
    node: DocumentNode<'a>,
) -> impl Iterator<Item = (&'a Id, &'a D, DocumentNode<'a>)> {
    (table.iter().zip(node.items())).map(|((id, def), node)| (id, def, node))
}

fn room_entries<'a>(
    (file, root): (&'a WorldFile, DocumentNode<'a>),
) -> impl Iterator<Item = (&'a Id, &'a Arc<RoomDef>, DocumentNode<'a>)> {
    entries(&file.rooms, root.field("rooms"))
}

fn thing_entries<'a>(
    (file, root): (&'a WorldFile, DocumentNode<'a>),
) -> impl Iterator<Item = (&'a Id, ThingDef, DocumentNode<'a>)> {
    fn of<'a, D>(
        table: &'a Table<Arc<D>>,
        node: DocumentNode<'a>,
        wrap: fn(Arc<D>) -> ThingDef,
    ) -> impl Iterator<Item = (&'a Id, ThingDef, DocumentNode<'a>)> {
        entries(table, node).map(move |(id, def, node)| (id, wrap(def.clone()), node))
    }

    of(&file.items, root.field("items"), ThingDef::Item)
        .chain(of(&file.weapons, root.field("weapons"), ThingDef::Weapon))
        .chain(of(
            &file.characters,
            root.field("characters"),
            ThingDef::Character,
        ))
        .chain(of(
            &file.monsters,
            root.field("monsters"),
            ThingDef::Monster,
        ))
}

impl<'a> Checker<'a> {
    fn run(&mut self) {
        let languages = self.world.resource::<Catalogue>().languages();
        for document in self.documents {
            self.problems.extend(document.problems().iter().cloned());
        }
        let roots = self.documents.iter().map(Document::root);
        let mut words = Translator {
            languages: match languages.check_all_uses(
                roots,
                crate::internal::FILLED_FIELDS,
                &mut self.problems,
            ) {
                true => languages,
                false => &default(),
            },
            found_keys: false,
        };
        self.settings();
        self.plan.storage = self.entity_for(Kind::Room, &STORAGE.into());
        let mut rooms: Vec<_> = (files(self.documents).flat_map(room_entries))
            .filter_map(|(id, def, node)| self.declare(Kind::Room, id, words.room(def), node))
            .collect();
        let things: Vec<_> = (files(self.documents).flat_map(thing_entries))
            .map(|(id, def, node)| (id, things::as_meant(def, node), node))
            .filter_map(|(id, def, node)| {
                let def = self.copy(def, node, |def| words.thing(def));
                self.declare(def.kind(), id, def, node)
            })
            .collect();
        self.plan.definitions.first_room = rooms.first().map(|room| room.id.clone());
        self.plan.definitions.has_keys = words.found_keys;
        self.plan.definitions.has_switches =
            (things.iter()).any(|it| it.def.item().is_some_and(|item| item.switchable));
        self.two_way_doors(&mut rooms);
        self.rooms(&rooms);
        self.things(&things);
        self.restrictions();
    }

    fn settings(&mut self) {
        let nighttime = self.setting("nighttime", |file| file.nighttime);
        let night_length = self.setting("night_length", |file| file.night_length);
        self.plan.definitions.carry_limit = self.setting("carry_limit", |file| file.carry_limit);
        let cycle = &mut self.plan.definitions.day_cycle;
        cycle.day = nighttime.unwrap_or(cycle.day);
        cycle.night = night_length;
        for (file, root) in files(self.documents) {
            for (direction, node) in file.directions.iter().zip(root.field("directions").items()) {
                let directions = &mut self.plan.definitions.directions;
                if crate::parser::split_words(direction).is_empty() {
                    self.bad_value(node, "a direction must be a word that the player can type");
                } else if directions.rank(direction).is_none() {
                    directions.custom.push(direction.clone());
                }
            }
        }
    }

    /// The value on which all the files that give one agree.
    fn setting<T: PartialEq>(&mut self, name: &str, get: fn(&WorldFile) -> Option<T>) -> Option<T> {
        let mut given = files(self.documents)
            .filter_map(|(file, root)| Some((get(file)?, root.field(name).place())));
        let (first, first_place) = given.next()?;
        for (_, place) in given.filter(|(value, _)| *value != first) {
            let message = format!("`{name}` has another value in {first_place}");
            self.problems
                .push(Diagnostic::error("repeated", place, message));
        }
        Some(first)
    }

    fn declare<D>(
        &mut self,
        kind: Kind,
        id: &'a Id,
        def: D,
        node: DocumentNode<'a>,
    ) -> Option<Declared<'a, D>> {
        let message = match id.as_str() {
            "" => "an id cannot be empty".to_owned(),
            "player" | STORAGE => format!("the id `{id}` is reserved; choose another"),
            _ if find(&self.plan.directory, kind, id).is_some() => {
                self.repeated(kind, id, node);
                return None;
            }
            _ => {
                let entity = self.entity_for(kind, id);
                return Some(Declared {
                    entity,
                    id,
                    def,
                    node,
                });
            }
        };
        self.problems
            .push(Diagnostic::error("bad-value", node.key_place(), message));
        None
    }

    fn entity_for(&mut self, kind: Kind, id: &Id) -> Entity {
        let current = find(self.world.resource(), kind, id);
        let current = current.filter(|&entity| self.world.get_entity(entity).is_ok());
        let entity = current.unwrap_or_else(|| {
            let reserved = self.world.entity_allocator().alloc();
            self.plan.reserved.push(reserved);
            reserved
        });
        self.plan.directory.insert(kind, id.clone(), entity);
        entity
    }

    fn repeated(&mut self, kind: Kind, id: &Id, node: DocumentNode<'_>) {
        fn place_of<'a, D>(
            id: &Id,
            mut all: impl Iterator<Item = (&'a Id, D, DocumentNode<'a>)>,
        ) -> Option<FilePlace> {
            all.find(|entry| entry.0 == id)
                .map(|entry| entry.2.key_place())
        }

        let first = match kind {
            _ if !self.may_search() => None,
            Kind::Room => place_of(id, files(self.documents).flat_map(room_entries)),
            _ => place_of(id, files(self.documents).flat_map(thing_entries)),
        };
        let message = format!("the id `{id}` is taken");
        let mut problem = Diagnostic::error("repeated", node.key_place(), message);
        problem
            .help
            .extend(first.map(|place| format!("it is also in {place}")));
        self.problems.push(problem);
    }

    fn restrictions(&mut self) {
        for room in self.world.resource::<Restrictions>().rooms() {
            if self.whole && self.plan.directory.room(room).is_none() {
                let message = format!("there is no room `{room}`, so its restriction never runs");
                (self.problems).push(Diagnostic::warning(
                    "unknown-room",
                    FilePlace::default(),
                    message,
                ));
            }
        }
    }

    fn extras(&mut self, extra: &crate::Extra, owner: DocumentNode<'_>) -> Vec<Insertion> {
        (self.world.resource::<ExtraTypes>()).read(extra, owner, &mut self.problems)
    }

    fn unknown(&mut self, kinds: &[Kind], id: &Id, place: FilePlace) {
        if !self.whole {
            return;
        }
        let problem = if self.may_search() {
            self.plan.directory.unknown(kinds, id, place)
        } else {
            Directory::new(Entity::PLACEHOLDER).unknown(kinds, id, place)
        };
        self.problems.push(problem);
    }

    fn may_search(&mut self) -> bool {
        let may = self.searches_left > 0;
        self.searches_left -= usize::from(may);
        may
    }

    fn bad_value(&mut self, node: DocumentNode<'_>, message: impl Into<String>) {
        (self.problems).push(Diagnostic::error("bad-value", node.place(), message));
    }
}

/// Items, monsters and characters share their ids.
fn find(directory: &Directory, kind: Kind, id: &Id) -> Option<Entity> {
    match kind {
        Kind::Room => directory.get(kind, id),
        _ => directory.thing(id),
    }
}
