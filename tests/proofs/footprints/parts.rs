//! Divides the state of a game at rest into the parts that footprints name.

use std::{
    collections::BTreeMap,
    fmt::{Debug, Write},
};

use bevy::prelude::*;
use bevy_wayfarer::{
    core::{Kind, footprint::Aspect, internal::SnapshotInternals, save::Snapshot},
    prelude::*,
    world::{Closed, Dark, Doors, Shining, Stack, internal::id_of},
};

use super::fixture::DAY_CYCLE;
use crate::compact_ron::field;

/// An aspect, and the id of its subject. That is empty for an aspect of the whole game.
pub type Key = (Aspect, Id);

/// The pieces of a save that are divided up here, or that are empty in a game at rest. Any other
/// counts as [`Aspect::Saved`], so a word that changes a new piece is caught.
const KNOWN_PIECES: [&str; 8] = [
    "wayfarer.board",
    "wayfarer.chance",
    "wayfarer.events",
    "wayfarer.room",
    "wayfarer.spots",
    "wayfarer.stage",
    "wayfarer.variables",
    "wayfarer.world",
];

/// The value of each part, as text.
#[derive(Default, PartialEq)]
pub struct Parts(BTreeMap<Key, String>);

impl Parts {
    pub fn of(world: &World) -> Self {
        let mut save = BTreeMap::new();
        for piece in Snapshot::capture(world).unwrap().into_pieces() {
            piece.write(save.entry(piece.name()).or_default()).unwrap();
        }
        let mut parts = Self::default();
        parts.add_story(world, &save["wayfarer.world"], &save["wayfarer.events"]);
        parts.add_map(world, &save["wayfarer.board"]);
        let mut known: Vec<_> = world.resource::<Directory>().iter().collect();
        known.sort_unstable();
        for (kind, id, entity) in known {
            if world.get::<Room>(entity).is_some() {
                parts.add_room(world, id, entity, &save["wayfarer.world"]);
            } else if kind != Kind::Room && kind != Kind::Player {
                parts.add_thing(world, id, entity, &save["wayfarer.spots"]);
            }
        }
        for (name, ron) in save.iter().filter(|it| !KNOWN_PIECES.contains(it.0)) {
            match *name {
                // A player who was led onto a door waits there to go through.
                "wayfarer.errand" => parts.add(Aspect::Position, "player", ron),
                _ => parts.add(Aspect::Saved, name, ron),
            }
        }
        parts
    }

    pub fn get(&self, key: &Key) -> &str {
        self.0.get(key).map_or("", String::as_str)
    }

    /// The parts that have another value in `other`.
    pub fn differences(&self, other: &Self) -> Vec<Key> {
        let mut theirs = other.0.iter().peekable();
        let mut keys = Vec::new();
        for (key, value) in &self.0 {
            while let Some((added, _)) = theirs.next_if(|it| it.0 < key) {
                keys.push(added.clone());
            }
            if theirs
                .next_if(|it| it.0 == key)
                .is_none_or(|it| it.1 != value)
            {
                keys.push(key.clone());
            }
        }
        keys.extend(theirs.map(|(added, _)| added.clone()));
        keys
    }

    fn add(&mut self, aspect: Aspect, subject: &str, value: impl Debug) {
        let text = self.0.entry((aspect, subject.into())).or_default();
        write!(text, "{value:?}").unwrap();
    }

    fn add_story(&mut self, world: &World, progress: &str, events: &str) {
        for (name, value) in world.resource::<Variables>().iter() {
            self.add(Aspect::Variable, name, value);
        }
        self.add(
            Aspect::Events,
            "",
            ["marks:", "runs:"].map(|it| field(events, it)),
        );
        self.add(Aspect::Controls, "", field(events, "kept_lock:"));
        self.add(Aspect::Dialogue, "", world.resource::<Dialogue>().current());
        let language = world.resource::<Catalogue>().languages().current();
        self.add(Aspect::Language, "", language);
        self.add(Aspect::Room, "", world.resource::<CurrentRoom>().id());
        self.add(Aspect::PreviousRoom, "", field(progress, "previous_room:"));
        let turn = rules::turn(world);
        self.add(Aspect::Turn, "", turn);
        // The time of day includes how long it will last.
        self.add(
            Aspect::Daytime,
            "",
            (
                rules::daytime(world),
                rules::time_of_day(world),
                turn % DAY_CYCLE,
            ),
        );
        self.add(Aspect::Score, "", rules::score(world));
        self.add(Aspect::Outcome, "", rules::outcome(world));
    }

    fn add_room(&mut self, world: &World, id: &Id, room: Entity, progress: &str) {
        let is_visited = rules::visited(world, room);
        self.add(Aspect::Visited, id, is_visited);
        let changes = field(field(progress, "rooms:"), &format!("\"{id}\":"));
        self.add(
            Aspect::Score,
            "",
            (is_visited, changes.contains("hint_bought")),
        );
        self.add(Aspect::Dark, id, world.get::<Dark>(room).is_some());
        self.add(Aspect::Description, id, rules::description(world, room));
        for &door in world.get::<Doors>(room).unwrap().as_slice() {
            let beyond = world.get::<Door>(door).unwrap().leads_to();
            let is_closed = world.get::<Closed>(door).is_some();
            self.add(Aspect::Doors, id, (beyond.is_some(), is_closed));
        }
    }

    fn add_thing(&mut self, world: &World, id: &Id, thing: Entity, spots: &str) {
        let owner = owner(world, thing);
        if let Some(holder) = rules::location(world, thing).and_then(|it| id_of(world, it))
            && *holder != "storage"
        {
            let count = world.get::<Stack>(thing).map(|it| it.count);
            let spot = field(field(spots, "things:"), &format!("\"{id}\":"));
            let spot = Some(spot).filter(|it| it.contains(holder.as_str()));
            self.add(Aspect::Place, owner, (id, holder, count, spot));
        }
        if owner != id {
            return;
        }
        self.add(Aspect::Place, id, rules::count_in_storage(world, thing));
        self.add(Aspect::Open, id, rules::is_open(world, thing));
        self.add(Aspect::Worn, id, rules::is_worn(world, thing));
        self.add(Aspect::Shining, id, world.get::<Shining>(thing).is_some());
        self.add(Aspect::Monster, id, world.get::<MonsterState>(thing));
        self.add(Aspect::Description, id, rules::description(world, thing));
    }

    fn add_map(&mut self, world: &World, board: &str) {
        for who in world.resource::<Board>().characters() {
            self.add(Aspect::Presence, who.id(), true);
            self.add(Aspect::Position, who.id(), who.tile());
            self.add(Aspect::Facing, who.id(), who.facing);
            self.add(Aspect::Habit, who.id(), (who.habit(), who.walk_through));
            self.add(Aspect::Speed, who.id(), who.speed);
            self.add(Aspect::Sprite, who.id(), &who.sprite);
        }
        self.add(Aspect::Terrain, "", field(board, "changes:"));
        let stage = world.resource::<Stage>();
        self.add(Aspect::Layers, "", &stage.layers);
        self.add(Aspect::Music, "", &stage.music);
        self.add(
            Aspect::Screen,
            "",
            (&stage.fade, &stage.tint, &stage.camera),
        );
        self.add(
            Aspect::Screen,
            "",
            (stage.cinema, &stage.bubbles, &stage.lights, &stage.pictures),
        );
        self.add(Aspect::Screen, "", board.matches("fidget:").count());
        // Any other animation ends by itself, and the clock of one that loops never stops.
        for animation in stage.animations.iter().filter(|it| it.looping) {
            self.add(Aspect::Screen, "", (&animation.name, animation.tile));
        }
    }
}

/// The id by which footprints know a thing. That of a pile is its stack's.
pub fn owner(world: &World, thing: Entity) -> &Id {
    id_of(world, world.get::<Stack>(thing).map_or(thing, |it| it.of)).unwrap()
}
