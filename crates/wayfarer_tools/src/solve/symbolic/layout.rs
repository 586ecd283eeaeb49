//! What is fixed in a game, and bears on which cells a move depends on.

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use wayfarer_core::{
    Id,
    footprint::{Aspect, Cause},
};
use wayfarer_world::{Dark, Room, Stack, Thing, internal, rules};

use super::{cells::Cells, polled::Polled};
use crate::solve::{
    phrases::wordings_of,
    relevance::{Relevance, all, id_of},
    scripts::Scripts,
};

pub struct Layout {
    pub things: Vec<Entity>,
    /// The rooms that may need a light by day.
    pub dark_rooms: HashSet<Entity>,
    /// Whether light can matter to any move, since it decides visits or fights.
    pub light_always_counts: bool,
    /// For each line of each event, whether anything depends on what it reads.
    pub lines_matter: Vec<Vec<bool>>,
    pub polled: Vec<Polled>,
    /// For each word of the phrases, the things that have it in a name.
    by_phrase_word: HashMap<Id, Vec<Entity>>,
    by_words: HashMap<Vec<Id>, Vec<Entity>>,
}

impl Layout {
    pub fn of(world: &World, scripts: &Scripts<'_>, relevance: &Relevance, cells: &Cells) -> Self {
        let things: Vec<_> = all::<Thing>(world).map(|(it, _)| it).collect();
        let may_be_dark = |&room: &Entity| {
            world.get::<Dark>(room).is_some()
                || id_of(world, room).is_some_and(|id| scripts.writes(Aspect::Dark.of(id)))
        };
        let events = &scripts.summary.events;
        let mut by_phrase_word = HashMap::new();
        for word in events
            .iter()
            .flat_map(|it| wordings_of(world, it))
            .flat_map(|it| it.words)
        {
            (by_phrase_word.entry(word)).or_insert_with_key(|word: &Id| {
                internal::things_in_words(world, std::slice::from_ref(word), &things)
            });
        }
        let polled =
            (0..events.len()).filter(|&at| events[at].cause().is_none_or(Cause::is_polled));
        Self {
            dark_rooms: all::<Room>(world)
                .map(|(it, _)| it)
                .filter(may_be_dark)
                .collect(),
            light_always_counts: relevance.has_monsters
                || scripts.reads(Aspect::Visited)
                || scripts.reads(Aspect::Score),
            lines_matter: scripts.lines_matter.clone(),
            polled: polled
                .map(|at| Polled::of(world, scripts, relevance, cells, at))
                .collect(),
            by_phrase_word,
            by_words: default(),
            things,
        }
    }

    /// The things whose being in reach could change what the words do.
    pub fn things_named(&mut self, world: &World, words: &[Id]) -> Vec<Entity> {
        if let Some(known) = self.by_words.get(words) {
            return known.clone();
        }
        let named = internal::things_in_words(world, words, &self.things);
        // Whether a phrase's word means the thing depends on what else it could mean.
        let groups = self.by_phrase_word.values();
        let rivals = groups
            .filter(|all| all.iter().any(|it| named.contains(it)))
            .flatten();
        let found: HashSet<_> = rivals.chain(&named).copied().collect();
        let found: Vec<_> = self
            .things
            .iter()
            .copied()
            .filter(|it| found.contains(it))
            .collect();
        self.by_words.insert(words.to_vec(), found.clone());
        found
    }
}

/// The holders of each thing in one control. A stack has one for each pile. Those of a thing whose
/// place is in a cell mean nothing.
#[derive(Default)]
pub struct Locations(HashMap<Entity, Vec<Entity>>);

impl Locations {
    pub fn of(world: &World) -> Self {
        let mut locations = Self::default();
        for (thing, _) in all::<Thing>(world) {
            let holders = locations.0.entry(stack_or_thing(world, thing)).or_default();
            holders.extend(rules::location(world, thing));
        }
        locations
    }

    pub fn holders(&self, thing: Entity) -> &[Entity] {
        self.0.get(&thing).map_or(&[], Vec::as_slice)
    }
}

pub fn stack_or_thing(world: &World, thing: Entity) -> Entity {
    world.get::<Stack>(thing).map_or(thing, |pile| pile.of)
}
