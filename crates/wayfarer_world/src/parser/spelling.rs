//! Commands as the player would type them, in the game's own words.

use bevy::prelude::*;
use wayfarer_core::Id;

use super::{
    Class, Conversation, Phrase, Question, Scope, Vocabulary,
    names::{Fit, LONGEST_NAME},
    nouns::understand,
    spell, split_words, vocabulary,
    words::is_break,
};
use crate::{
    Thing, intercept::ParsedCommand, progress::id_of, rules, verbs::GO, wording::direction_name,
};

/// One way of writing a script's phrase, in the player's language.
#[derive(Clone, Debug, PartialEq)]
pub struct PhraseWording {
    /// Its words, among which `*` is one.
    pub words: Vec<Id>,
    /// Each verb that the parser could take it for, the likeliest first, with its nouns as written.
    pub readings: Vec<(Id, Vec<String>)>,
}

/// Brings the parser up to date with the player's language, as the next frame would.
pub fn refresh_vocabulary(world: &mut World) {
    world.run_system_cached(vocabulary::rebuild).ok();
}

/// Every way to type a verb with these nouns, the usual one first. There is none unless it can take
/// as many.
pub fn spellings(world: &World, verb: &str, nouns: &[&str]) -> impl Iterator<Item = String> {
    let patterns = world.resource::<Vocabulary>().patterns.iter();
    (patterns.filter(move |it| it.verb == verb)).flat_map(|it| it.spellings(nouns))
}

/// The command that walks to a place on a map, which is named in `words`.
pub fn walk_to(world: &World, words: &str) -> Option<String> {
    let patterns = world.resource::<Vocabulary>().patterns.iter();
    let usual = (patterns.filter(|it| it.verb == GO))
        .filter_map(|it| it.spellings(&[words]).into_iter().next());
    usual.max_by_key(String::len)
}

/// What the parser would make of one command now, unless it would have to ask.
pub fn parse(world: &World, line: &str) -> Option<ParsedCommand> {
    let scope = Scope::new(world);
    let words = scope.vocabulary.read_line(line);
    Some(ParsedCommand(Box::new(understand(&scope, &words).ok()?)))
}

/// Each wording of a phrase.
pub fn wordings(world: &World, phrase: &Phrase) -> Vec<PhraseWording> {
    let vocabulary = world.resource::<Vocabulary>();
    let wordings = phrase.wordings(world).into_iter().map(|words| {
        let words = vocabulary.plain(&words);
        let readings = (vocabulary.phrase_readings(&words).into_iter()).map(|reading| {
            let spans = reading.nouns.into_iter().filter(|span| !span.is_empty());
            let nouns = spans.map(|span| words[span].join(" "));
            (reading.verb, nouns.collect())
        });
        let readings = readings.collect();
        PhraseWording { words, readings }
    });
    wordings.collect()
}

/// The names of a thing that no other thing has.
pub fn own_names(world: &World, thing: Entity) -> Vec<String> {
    let vocabulary = world.resource::<Vocabulary>();
    let names = (world.get::<Thing>(thing).into_iter()).flat_map(|it| it.names.all());
    (names.map(|name| vocabulary.plain(name)))
        .filter(|name| vocabulary.things_called(world, name) == [thing])
        .map(|name| spell(world, &name))
        .collect()
}

/// The names to try for a thing that has none of its own: its first, and its id.
pub fn shared_names(world: &World, thing: Entity) -> Vec<String> {
    let (vocabulary, def) = (world.resource::<Vocabulary>(), world.get::<Thing>(thing));
    let first = def.and_then(|def| def.names.all().next()).cloned();
    let id = id_of(world, thing).filter(|_| def.is_some_and(|def| !def.spare));
    let names = first.into_iter().chain(id.map(|id| split_words(id)));
    let mut names: Vec<_> = (names.map(|name| spell(world, &vocabulary.plain(&name)))).collect();
    names.dedup();
    names
}

/// Every word in the names of a thing.
pub fn name_words(world: &World, thing: Entity) -> impl Iterator<Item = &Id> {
    let names = (world.get::<Thing>(thing).into_iter()).flat_map(|it| it.names.all());
    names.flatten()
}

/// Whether the word has any meaning, in a command or in the name of a thing.
pub fn is_known_word(world: &World, word: &Id) -> bool {
    world.resource::<Vocabulary>().knows(world, word)
}

/// The numbers that some of the words spell out.
pub fn numbers_in(world: &World, words: &[Id]) -> Vec<i64> {
    let vocabulary = world.resource::<Vocabulary>();
    let runs = (1..=LONGEST_NAME).flat_map(|length| words.windows(length));
    runs.filter_map(|run| vocabulary.whole_number(run))
        .collect()
}

/// Whether `{words}` is sure to give just this text when it is typed there.
pub fn is_plain_text(world: &World, text: &str) -> bool {
    let vocabulary = world.resource::<Vocabulary>();
    let is_word = |word: &str| !word.is_empty() && word.chars().all(char::is_alphanumeric);
    text.split(' ').all(is_word)
        && !vocabulary.read_line(text).iter().any(is_break)
        && (split_words(text).first())
            .is_some_and(|it| !vocabulary.is_filler(it) || vocabulary.is(Class::Article, it))
        && (split_words(text).last()).is_some_and(|it| !vocabulary.is_filler(it))
}

/// The word for `all`.
pub fn all_word(world: &World) -> Option<String> {
    (world.resource::<Vocabulary>().first(Class::All)).map(Id::to_string)
}

/// The word for a direction.
pub fn way(world: &World, direction: &Id) -> String {
    direction_name(world, direction)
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

/// The things in the player's room or hands that are best called by these words. Darkness hides
/// none, but a closed container does.
pub fn things_named(world: &World, words: &[Id]) -> Vec<Entity> {
    let scope = Scope::new(world);
    let holders = [rules::player_room(world), Some(rules::player(world))];
    let mut things: Vec<_> = holders.into_iter().flatten().collect();
    let mut next = 0;
    while let Some(&holder) = things.get(next) {
        if world.get::<crate::Closed>(holder).is_none() {
            things.extend(rules::contents(world, holder));
        }
        next += 1;
    }
    // An adjective alone, or the "of" of a name, is too weak a sign.
    things.retain(|&thing| {
        scope
            .fit(thing, words)
            .is_some_and(|fit| fit != Fit::SomeWords)
    });
    scope.best(things.into_iter(), words)
}

/// Whether the two texts have the same words, articles and "and" aside.
pub fn has_same_words(world: &World, one: &str, other: &str) -> bool {
    let vocabulary = world.resource::<Vocabulary>();
    vocabulary.plain(&split_words(one)) == vocabulary.plain(&split_words(other))
}
