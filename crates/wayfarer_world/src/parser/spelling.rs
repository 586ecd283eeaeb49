//! Commands as the player would type them, in the game's own words.

use bevy::prelude::*;
use wayfarer_core::Id;

use super::{Class, Conversation, Question, Vocabulary, spell, split_words};
use crate::{Thing, rules, verbs::GO, wording::direction_name};

/// The usual way to type a verb with these nouns, if it can take as many.
pub fn command(world: &World, verb: &str, nouns: &[&str]) -> Option<String> {
    spellings(world, verb, nouns).next()
}

/// The command that walks to a place on a map, which is named in `words`.
pub fn walk_to(world: &World, words: &str) -> Option<String> {
    spellings(world, GO, &[words]).max_by_key(String::len)
}

fn spellings(world: &World, verb: &str, nouns: &[&str]) -> impl Iterator<Item = String> {
    let patterns = world.resource::<Vocabulary>().patterns.iter();
    (patterns.filter(move |it| it.verb == verb)).filter_map(|it| it.spell(nouns))
}

/// A name that no other thing has, or failing that the thing's first.
pub fn noun(world: &World, thing: Entity) -> Option<String> {
    let thing = rules::stack_of(world, thing).unwrap_or(thing);
    let (vocabulary, names) = (
        world.resource::<Vocabulary>(),
        &world.get::<Thing>(thing)?.names,
    );
    let is_its_own =
        |name: &&Vec<Id>| vocabulary.things_called(world, &vocabulary.plain(name)) == [thing];
    let name = (names.all().find(is_its_own)).or_else(|| names.all().next())?;
    Some(spell(world, &vocabulary.plain(name)))
}

/// The word for a direction.
pub fn way(world: &World, direction: &Id) -> String {
    direction_name(world, direction)
}

/// The id of the verb that the parser would take `words` for.
pub fn verb_of(world: &World, words: &str) -> Option<Id> {
    let vocabulary = world.resource::<Vocabulary>();
    let readings = vocabulary.readings(&vocabulary.plain(&split_words(words)));
    readings.into_iter().next().map(|reading| reading.verb)
}

/// The answers to the parser's open question, where they can be listed.
pub fn answers(world: &World) -> Vec<String> {
    match &world.resource::<Conversation>().question {
        Some(Question::Hint(_)) => [Class::Yes, Class::No]
            .into_iter()
            .filter_map(|class| world.resource::<Vocabulary>().first(class))
            .map(Id::to_string)
            .collect(),
        Some(Question::Which { options, .. }) => {
            (1..=options.len()).map(|it| it.to_string()).collect()
        }
        Some(Question::What(_)) | None => Vec::new(),
    }
}
