//! Records what the parser and the verbs consult, so that the solver knows what a move depended on.

use std::sync::{Mutex, PoisonError};

use bevy::prelude::*;
use wayfarer_core::{Id, internal::unaccented};

use super::{Class, PlayerCommand, Referent, Vocabulary, split_words, words::as_thing};
use crate::{Thing, progress::id_of, rules, wording::plural};

/// Something that the parser has done.
#[derive(Clone, Debug, PartialEq)]
pub enum Parsed {
    /// It looked for the meaning of these words.
    Words(Vec<Id>),
    /// It ran the rule of this verb, on these things and doors.
    Rule(Id, Vec<Entity>),
}

/// While this resource exists, the parser adds to it.
#[derive(Resource, Debug, Default)]
pub struct ParserTrace(Mutex<Vec<Parsed>>);

impl ParserTrace {
    /// What it holds, each once.
    pub fn take(&mut self) -> Vec<Parsed> {
        std::mem::take(self.0.get_mut().unwrap_or_else(PoisonError::into_inner))
    }

    pub(super) fn add_words(world: &World, words: &[Id]) {
        Self::add(world, || Parsed::Words(words.to_vec()));
    }

    pub(crate) fn add_rule(world: &World, verb: &Id, command: &PlayerCommand) {
        let entity = |referent: &Referent| match referent {
            Referent::Thing(id, _) => rules::thing(world, id),
            Referent::Direction(way) => rules::door(world, rules::player_room(world)?, way),
            Referent::Unknown(_) => None,
        };
        let referents = command.nouns.iter().flat_map(|noun| &noun.referents);
        Self::add(world, || {
            Parsed::Rule(verb.clone(), referents.filter_map(entity).collect())
        });
    }

    fn add(world: &World, parsed: impl FnOnce() -> Parsed) {
        if let Some(Self(all)) = world.get_resource() {
            let (mut all, parsed) = (all.lock().unwrap_or_else(PoisonError::into_inner), parsed());
            if !all.contains(&parsed) {
                all.push(parsed);
            }
        }
    }
}

/// Those of `things` whose being in reach could change what the parser makes of the words.
pub fn things_in_words(world: &World, words: &[Id], things: &[Entity]) -> Vec<Entity> {
    let vocabulary = world.resource::<Vocabulary>();
    if words.iter().any(|word| vocabulary.is(Class::All, word)) {
        return things.to_vec();
    }
    let words = vocabulary.plain(words);
    // A thing that has only part of such a name cannot be meant by it.
    let runs = (2..=words.len()).flat_map(|length| words.windows(length));
    let whole_names: Vec<_> = runs
        .filter(|run| !vocabulary.things_called(world, run).is_empty())
        .collect();
    let may_be_meant = |&entity: &Entity| {
        let Some(thing) = world.get::<Thing>(entity) else {
            return false;
        };
        let plural = split_words(&plural(world, thing));
        let names_it = |word: &Id| {
            let mut own = thing.names.all().flatten().chain(&plural);
            own.any(|it| unaccented(it) == unaccented(word))
        };
        let is_own = |word: &Id| {
            names_it(word)
                || vocabulary.singulars(word).any(|it| names_it(&it))
                || as_thing(word).is_some_and(|id| id_of(world, entity).is_some_and(|it| *it == id))
        };
        let is_in_other_name = |word: &Id| {
            let mut names = whole_names.iter().filter(|name| name.contains(word));
            let times = words.iter().filter(|it| *it == word).count();
            names.clone().count() >= times && names.all(|name| !name.iter().all(is_own))
        };
        words
            .iter()
            .any(|word| is_own(word) && !is_in_other_name(word))
    };
    things.iter().copied().filter(may_be_meant).collect()
}

/// Whether the words could mean any door of the room, as "the door" does.
pub fn may_name_any_door(world: &World, words: &[Id]) -> bool {
    let vocabulary = world.resource::<Vocabulary>();
    words.iter().any(|word| vocabulary.is(Class::Door, word))
}
