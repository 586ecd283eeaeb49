//! What a search needs to know of a new state to decide when to try it.

use std::hash::{BuildHasher, Hash};

use bevy::{
    platform::{collections::HashSet, hash::FixedHasher},
    prelude::*,
};
use wayfarer_core::{CurrentRoom, Id, Value, footprint::Effect};
use wayfarer_events::Variables;
use wayfarer_tiles::Board;
use wayfarer_world::{Closed, Door, DoorOf, Item, Shining, Thing, internal, rules};

use super::{
    relaxed::Estimate,
    relevance::{Relevance, Worth, all, every, id_of, place},
    scripts::Scripts,
};

/// Up to this size, each value of a number is a fact of its own.
const EXACT_UP_TO: u64 = 4;

#[derive(Clone)]
pub(super) struct Outlook {
    /// Hashes of what is so in the state. The first is the player's room.
    pub facts: Vec<u64>,
    /// Whether the move to it was one of the relaxed plan of the state before.
    pub is_helpful: bool,
    /// Whether chance gave that move other than its first answers, as in a random encounter.
    pub is_lucky: bool,
    /// On a map, of which the relaxed game knows little: how much the player has done or gained.
    pub achievements: Option<u32>,
    pub estimate: Estimate,
}

/// The things and doors that facts are about.
pub(super) struct Subjects {
    things: Vec<Entity>,
    doors: Vec<Entity>,
    /// Each thing, with a place that a script can put it in.
    placed: HashSet<(Entity, Entity)>,
    /// Whether it is a fact where a thing has been dropped. A search for a win would find each place new.
    pub has_places: bool,
}

impl Subjects {
    pub fn of(world: &World, scripts: &Scripts<'_>, relevance: &Relevance) -> Self {
        let placed = scripts.effects().filter_map(|effect| match effect {
            Effect::Moves(thing, to) => {
                rules::thing(world, thing.id()?).zip(place(world, to.id()?))
            }
            _ => None,
        });
        let things = all::<Thing>(world).map(|(it, _)| it);
        let doors = every::<Door>(world).map(|(it, _)| it);
        Self {
            things: things
                .filter(|&it| relevance.worth(world, it) != Worth::Idle)
                .collect(),
            doors: doors
                .filter(|&it| world.get::<Closed>(it).is_some())
                .collect(),
            placed: placed.collect(),
            has_places: false,
        }
    }

    pub fn outlook(&self, world: &World, estimate: Estimate) -> Outlook {
        let mut facts = vec![Outlook::room_fact(world.resource::<CurrentRoom>().id())];
        let variables = world.resource::<Variables>().iter();
        facts.extend(variables.map(|(name, value)| match *value {
            // Or else a counter without a bound would always look new.
            Value::Int(number) if number.unsigned_abs() > EXACT_UP_TO => {
                hash((name, number < 0, number.unsigned_abs().ilog2()))
            }
            _ => hash((name, value.to_string())),
        }));
        for &door in self.doors.iter().filter(|&&it| rules::is_open(world, it)) {
            let room = world.get::<DoorOf>(door).and_then(|it| id_of(world, **it));
            facts.push(hash((room, world.get::<Door>(door).map(Door::direction))));
        }
        let holder = |thing| rules::location(world, thing);
        for &thing in &self.things {
            let is_told = |it| {
                self.has_places || it == rules::player(world) || self.placed.contains(&(thing, it))
            };
            let has_moved = |it| {
                it == rules::player(world)
                    || Some(it) != internal::home(world, thing).or(rules::storage(world))
            };
            if holder(thing).is_some_and(|it| is_told(it) && has_moved(it)) {
                facts.push(hash((
                    id_of(world, thing),
                    holder(thing).map(|it| id_of(world, it)),
                )));
            }
            let states = [
                rules::is_open(world, thing),
                rules::is_worn(world, thing),
                world.get::<Item>(thing).is_some_and(|it| it.switchable)
                    && world.get::<Shining>(thing).is_some(),
            ];
            let held = states.into_iter().enumerate().filter(|it| it.1);
            facts.extend(held.map(|(state, _)| hash((state, id_of(world, thing)))));
        }
        let board = world.resource::<Board>();
        let variables = world.resource::<Variables>().iter();
        let idle =
            variables.filter(|(_, value)| **value == false.into() || value.as_f64() == Some(0.0));
        let achievements = board.map().map(|_| (facts.len() - idle.count()) as u32);
        if board.map().is_some() {
            // Where others stand is told only from beside them, where the player can push or meet them.
            let here = board.player().tile();
            let beside = board
                .characters()
                .iter()
                .filter(|it| it.tile().distance(here) <= 2);
            facts.extend(beside.map(|it| hash((board.room(), it.id(), it.tile(), here))));
        }
        Outlook {
            facts,
            achievements,
            is_helpful: false,
            is_lucky: false,
            estimate,
        }
    }
}

impl Outlook {
    /// That of the same state in another room.
    pub fn in_room(&self, room: &Id) -> Self {
        let mut outlook = self.clone();
        outlook.facts[0] = Self::room_fact(Some(room));
        outlook
    }

    pub fn room_fact(room: Option<&Id>) -> u64 {
        hash(("room", room))
    }
}

fn hash(fact: impl Hash) -> u64 {
    FixedHasher.hash_one(fact)
}
