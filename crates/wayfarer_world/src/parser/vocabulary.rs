use std::sync::OnceLock;

use bevy::{platform::collections::HashMap, prelude::*};
use wayfarer_core::{Catalogue, Directory, Id, internal::unaccented};

use super::{
    grammar::Pattern,
    quantities::Quantities,
    words::{COMMA, STOP, as_direction, break_sign, is_break, split_words, tokens},
};
use crate::{
    Room, Thing,
    define::Definitions,
    verbs::Verbs,
    wording::{direction_words, plural},
};

/// The small words, each with its entry in the catalogue.
#[derive(Clone, Copy)]
pub(crate) enum Class {
    Article,
    /// The articles that count one of a stack.
    One,
    All,
    Except,
    Of,
    /// Every pronoun. The next four say which is which.
    It,
    ItThing,
    ItMale,
    ItFemale,
    ItSeveral,
    Me,
    And,
    Then,
    Again,
    Door,
    Yes,
    No,
}

/// In the order of [`Class`].
const CLASS_KEYS: [&str; 17] = [
    "word.articles",
    "word.articles.one",
    "word.all",
    "word.except",
    "word.of",
    "word.it",
    "word.it.thing",
    "word.it.male",
    "word.it.female",
    "word.it.several",
    "word.me",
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
    pub(super) quantities: Quantities,
    /// Only phrases ask about things that are far away, so this waits for the first to do so.
    things: OnceLock<HashMap<Vec<Id>, Vec<Entity>>>,
    /// By each word of their names, without accents.
    things_by_word: OnceLock<HashMap<String, Vec<Entity>>>,
    /// By the word before the break, without accents.
    joints: OnceLock<HashMap<String, Vec<Joint>>>,
}

/// A break in a name, as in "Mrs. North".
pub(super) struct Joint {
    pub sign: Id,
    /// The words from there to the next break.
    pub next: Vec<Id>,
    /// All the words from there to the end of the name.
    pub later: Vec<Id>,
}

pub(super) fn rebuild(
    mut vocabulary: ResMut<Vocabulary>,
    catalogue: Res<Catalogue>,
    definitions: Res<Definitions>,
    verbs: Res<Verbs>,
) {
    // A run condition would not do: Bevy asks one while the rules are held too, and uses up the change.
    if !catalogue.is_changed() && !definitions.is_changed() {
        return;
    }
    let mut new = Vocabulary {
        classes: CLASS_KEYS.map(|key| split_words(&catalogue.text(key, &[]))),
        quantities: Quantities::new(&catalogue),
        ..default()
    };
    for direction in definitions.directions.iter() {
        for words in direction_words(&catalogue, direction).split('|') {
            new.directions
                .insert(new.plain(&split_words(words)), direction.into());
        }
    }
    new.directions.remove(&[][..]);
    new.patterns = (verbs.iter())
        .filter(|verb| !verb.needs_switch || definitions.has_switches)
        .flat_map(|verb| Pattern::all_of(verb, &catalogue, &new))
        .collect();
    *vocabulary = new;
}

impl Vocabulary {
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

    /// A typed line as words, with single breaks between them. Of its articles, only those are kept
    /// that may count something.
    pub(super) fn read_line(&self, line: &str) -> Vec<Id> {
        let mut words = self.punctuate(&tokens(line, break_sign));
        words.pop_if(|last| is_break(last));
        words
    }

    /// As [`read_line`](Self::read_line), but a break at the end is kept.
    pub(super) fn punctuate(&self, typed: &[Id]) -> Vec<Id> {
        let kept = (0..typed.len()).filter(|&at| !self.is_inside_number(typed, at));
        let mut typed: Vec<_> = kept.map(|at| typed[at].clone()).collect();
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
                let has_words = !run.iter().all(|word| self.is_filler(word));
                let is_kept = |&at: &usize| {
                    !has_words || !self.is_filler(&run[at]) || self.is_counting_article(run, at)
                };
                words.extend((0..run.len()).filter(is_kept).map(|at| run[at].clone()));
            } else if !words.is_empty() {
                let stop = run.iter().find(|&word| *word == STOP);
                words.push(stop.unwrap_or(&run[0]).clone());
            }
        }
        words
    }

    /// Whether the word at `at` is like the "a" of "a coin".
    pub(super) fn is_counting_article(&self, words: &[Id], at: usize) -> bool {
        self.is(Class::One, &words[at])
            && self.is(Class::Article, &words[at])
            && words.get(at + 1).is_some_and(|next| !self.is_filler(next))
    }

    /// The words of a line without the articles that [`read_line`](Self::read_line) keeps.
    pub(super) fn without_articles(&self, words: &[Id]) -> Vec<Id> {
        let kept = (0..words.len()).filter(|&at| !self.is_counting_article(words, at));
        kept.map(|at| words[at].clone()).collect()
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
        self.is_grammar(word) || self.things(world).keys().any(|name| name.contains(word))
    }

    /// Whether the word begins a verb, is part of a direction, or is in a class such as the articles.
    pub(super) fn is_grammar(&self, word: &Id) -> bool {
        self.classes.iter().any(|class| class.contains(word))
            || self.first_words().any(|first| first == word)
            || self.directions.keys().any(|name| name.contains(word))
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

    /// The things that are called exactly so, or else some among which are all that the words fit.
    pub(super) fn things_maybe_called(&self, world: &World, words: &[Id]) -> &[Entity] {
        let exactly = self.things_called(world, words);
        if !exactly.is_empty() {
            return exactly;
        }
        let by_word = self.things_by_word(world);
        let lists = (words.iter())
            .map(|word| (by_word.get(&*unaccented(word))).map_or(&[][..], Vec::as_slice));
        lists.min_by_key(|it| it.len()).unwrap_or_default()
    }

    /// The breaks that follow this word in the name of any thing or room. Those that start a name,
    /// as in ".45 pistol", follow the empty word.
    pub(super) fn joints_after(&self, world: &World, word: &Id) -> &[Joint] {
        let joints = self.joints.get_or_init(|| {
            let rooms = world.resource::<Directory>().iter();
            let rooms = rooms.filter_map(|(.., room)| world.get::<Room>(room)?.name.as_deref());
            let things = defined_things(world).flat_map(|(_, thing)| thing.written_names());
            let mut joints = HashMap::<_, Vec<_>>::default();
            for name in rooms.chain(things) {
                let mut written = tokens(name, break_sign);
                if written.first().is_some_and(is_break) {
                    written.insert(0, Id::default());
                }
                let words = self.without_articles(&self.punctuate(&written));
                for at in (1..words.len()).filter(|&at| is_break(&words[at])) {
                    let next = words[at + 1..].iter().take_while(|it| !is_break(it));
                    let before = unaccented(&words[at - 1]).into_owned();
                    joints.entry(before).or_default().push(Joint {
                        sign: words[at].clone(),
                        next: next.cloned().collect(),
                        later: words[at + 1..].to_vec(),
                    });
                }
            }
            joints
        });
        joints.get(&*unaccented(word)).map_or(&[], Vec::as_slice)
    }

    fn things(&self, world: &World) -> &HashMap<Vec<Id>, Vec<Entity>> {
        self.things.get_or_init(|| {
            let mut things = HashMap::<_, Vec<_>>::default();
            for (entity, thing) in defined_things(world) {
                for name in thing.names.all() {
                    things.entry(self.plain(name)).or_default().push(entity);
                }
            }
            things
        })
    }

    fn things_by_word(&self, world: &World) -> &HashMap<String, Vec<Entity>> {
        self.things_by_word.get_or_init(|| {
            let mut things = HashMap::<_, Vec<_>>::default();
            for (entity, thing) in defined_things(world) {
                let plural = thing.stack.map(|_| split_words(&plural(world, thing)));
                for word in thing.names.all().chain(&plural).flatten() {
                    let word = unaccented(word).into_owned();
                    things.entry(word).or_default().push(entity);
                }
            }
            things
        })
    }
}

/// Every thing but the piles that were split off in play.
fn defined_things(world: &World) -> impl Iterator<Item = (Entity, &Thing)> {
    let all = world.resource::<Directory>().iter();
    let things = all.filter_map(|(.., entity)| Some((entity, world.get::<Thing>(entity)?)));
    things.filter(|(_, thing)| !thing.spare)
}
