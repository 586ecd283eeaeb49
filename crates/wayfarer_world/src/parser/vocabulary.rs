use std::sync::OnceLock;

use bevy::{platform::collections::HashMap, prelude::*};
use wayfarer_core::{Catalogue, Directory, Id};

use super::{
    grammar::Pattern,
    words::{COMMA, STOP, STOP_SIGNS, as_direction, is_break, split_words, tokens},
};
use crate::{Thing, define::Definitions, verbs::Verbs, wording::direction_words};

/// The small words, each with its entry in the catalogue.
#[derive(Clone, Copy)]
pub(crate) enum Class {
    Article,
    All,
    Except,
    It,
    And,
    Then,
    Again,
    Door,
    Yes,
    No,
}

/// In the order of [`Class`].
const CLASS_KEYS: [&str; 10] = [
    "word.articles",
    "word.all",
    "word.except",
    "word.it",
    "word.and",
    "word.then",
    "word.again",
    "word.door",
    "word.yes",
    "word.no",
];

/// The words that the parser knows, compiled from the catalogue and the definitions.
#[derive(Resource, Default)]
pub(crate) struct Vocabulary {
    classes: [Vec<Id>; CLASS_KEYS.len()],
    directions: HashMap<Vec<Id>, Id>,
    /// A game's own come first.
    pub(super) patterns: Vec<Pattern>,
    /// Only phrases ask about things that are far away, so this waits for the first to do so.
    things: OnceLock<HashMap<Vec<Id>, Vec<Entity>>>,
}

pub(super) fn rebuild(
    mut vocabulary: ResMut<Vocabulary>,
    catalogue: Res<Catalogue>,
    definitions: Res<Definitions>,
    verbs: Res<Verbs>,
) {
    let mut new = Vocabulary::of_small_words(&catalogue);
    for direction in definitions.directions.iter() {
        for words in direction_words(&catalogue, direction).split('|') {
            new.directions
                .insert(new.plain(&split_words(words)), direction.into());
        }
    }
    new.directions.remove(&[][..]);
    new.patterns = (verbs.iter())
        .flat_map(|verb| Pattern::all_of(verb, &catalogue, &new))
        .collect();
    *vocabulary = new;
}

impl Vocabulary {
    /// One that has no verbs or directions yet.
    pub(super) fn of_small_words(catalogue: &Catalogue) -> Self {
        Self {
            classes: CLASS_KEYS.map(|key| split_words(&catalogue.text(key, &[]))),
            ..default()
        }
    }

    pub fn is(&self, class: Class, word: &Id) -> bool {
        self.classes[class as usize].contains(word)
    }

    pub(super) fn first(&self, class: Class) -> Option<&Id> {
        self.classes[class as usize].first()
    }

    pub fn is_only(&self, class: Class, words: &[Id]) -> bool {
        matches!(words, [word] if self.is(class, word))
    }

    /// Whether the word makes no difference to a name or phrase.
    pub(super) fn is_filler(&self, word: &Id) -> bool {
        let fillers = [Class::Article, Class::And, Class::Then];
        is_break(word) || fillers.into_iter().any(|class| self.is(class, word))
    }

    /// The words without fillers, unless that would leave none.
    pub(super) fn plain(&self, words: &[Id]) -> Vec<Id> {
        let plain: Vec<_> = words
            .iter()
            .filter(|word| !self.is_filler(word))
            .cloned()
            .collect();
        if plain.is_empty() {
            words.to_vec()
        } else {
            plain
        }
    }

    /// A typed line as words without articles, with single breaks between them.
    pub(super) fn read_line(&self, line: &str) -> Vec<Id> {
        let mut typed = tokens(line, |sign| match sign {
            ',' => Some(COMMA),
            _ => STOP_SIGNS.contains(&sign).then_some(STOP),
        });
        for word in &mut typed {
            if self.is(Class::And, word) {
                *word = COMMA.into();
            } else if self.is(Class::Then, word) {
                *word = STOP.into();
            }
        }
        let mut words = Vec::with_capacity(typed.len());
        for run in typed.chunk_by(|a, b| is_break(a) == is_break(b)) {
            if !is_break(&run[0]) {
                words.extend(self.plain(run));
            } else if !words.is_empty() {
                words.push(
                    run.iter()
                        .find(|&word| *word == STOP)
                        .unwrap_or(&run[0])
                        .clone(),
                );
            }
        }
        words.pop_if(|last| is_break(last));
        words
    }

    pub(super) fn direction(&self, words: &[Id]) -> Option<Id> {
        match words {
            [word] if let Some(direction) = as_direction(word) => Some(direction.into()),
            _ => self.directions.get(words).cloned(),
        }
    }

    /// The words with which a command can begin.
    pub fn first_words(&self) -> impl Iterator<Item = &Id> {
        let directions = self.directions.keys().filter_map(|words| words.first());
        directions.chain(self.patterns.iter().flat_map(Pattern::first_words))
    }

    /// Whether the word has any meaning, in a command or in the name of a thing.
    pub(super) fn knows(&self, world: &World, word: &Id) -> bool {
        let mut names = self.things(world).keys().chain(self.directions.keys());
        self.classes.iter().any(|class| class.contains(word))
            || self.first_words().any(|first| first == word)
            || names.any(|name| name.contains(word))
    }

    /// The word by which `help` calls a verb.
    pub fn word_for(&self, verb: &Id) -> Option<&Id> {
        let patterns = self.patterns.iter().filter(|pattern| pattern.verb == *verb);
        patterns.flat_map(Pattern::first_words).next()
    }

    /// The things, wherever they are, that have exactly this name, alias or id.
    pub(super) fn things_called(&self, world: &World, words: &[Id]) -> &[Entity] {
        self.things(world).get(words).map_or(&[], Vec::as_slice)
    }

    fn things(&self, world: &World) -> &HashMap<Vec<Id>, Vec<Entity>> {
        self.things.get_or_init(|| {
            let mut things = HashMap::<_, Vec<_>>::default();
            for (.., entity) in world.resource::<Directory>().iter() {
                let thing = world.get::<Thing>(entity).filter(|thing| !thing.spare);
                for name in thing.into_iter().flat_map(|thing| thing.names.all()) {
                    things.entry(self.plain(name)).or_default().push(entity);
                }
            }
            things
        })
    }
}
