//! Which things some words can mean.

use std::{cell::OnceCell, ops::Range};

use bevy::prelude::*;
use wayfarer_core::{Id, internal::unaccented};

use super::{
    Vocabulary, split_words,
    words::{as_thing, is_break},
};
use crate::{Thing, progress::id_of, rules, wording::plural};

/// The most words that are tried as one name.
pub const LONGEST_NAME: usize = 8;

/// The words by which a thing is known.
#[derive(Clone, Debug)]
pub(crate) struct Names {
    spoken: Vec<Vec<Id>>,
    ids: Vec<Vec<Id>>,
}

impl Names {
    pub fn new<'a>(
        spoken: impl Iterator<Item = &'a str>,
        ids: impl Iterator<Item = &'a str>,
    ) -> Self {
        let spoken: Vec<_> = spoken.map(split_words).collect();
        let ids = ids
            .map(split_words)
            .filter(|id| !spoken.contains(id))
            .collect();
        Self { spoken, ids }
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Vec<Id>> {
        self.spoken.iter().chain(&self.ids)
    }
}

/// How well some words name a thing, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Id,
    /// "lamp" for lamp oil.
    SomeWords,
    /// "lamp" for a brass lamp.
    LastWord,
    Exact,
}

/// The things that the player can name.
pub(crate) struct Scope<'w> {
    pub(super) world: &'w World,
    pub(super) vocabulary: &'w Vocabulary,
    things: OnceCell<Vec<Entity>>,
}

impl<'w> Scope<'w> {
    pub fn new(world: &'w World) -> Self {
        Self {
            world,
            vocabulary: world.resource(),
            things: OnceCell::new(),
        }
    }

    pub(super) fn things(&self) -> &[Entity] {
        self.things.get_or_init(|| rules::in_reach(self.world))
    }

    /// Every word in the names of those things.
    pub fn words(&self) -> impl Iterator<Item = &Id> {
        let things = self
            .things()
            .iter()
            .filter_map(|&thing| self.world.get::<Thing>(thing));
        things.flat_map(|thing| thing.names.spoken.iter().flatten())
    }

    /// Whether one name has these two words in a row, fillers aside.
    pub(super) fn has_in_a_row(&self, first: &Id, second: &Id) -> bool {
        let things = self
            .things()
            .iter()
            .filter_map(|&thing| self.world.get::<Thing>(thing));
        things.flat_map(|thing| &thing.names.spoken).any(|name| {
            let name = self.vocabulary.plain(name);
            name.windows(2)
                .any(|pair| pair[0] == *first && pair[1] == *second)
        })
    }

    /// Whether the word at `at` belongs to a name, as the "from" of "postcard from Paris" does. The
    /// whole name must be there, or else its words on both sides of that one.
    pub(super) fn is_inside_name(&self, words: &[Id], at: usize) -> bool {
        let is_word = |word: &&Id| !self.vocabulary.is_filler(word);
        let is_same = |(a, b): &(&Id, &Id)| unaccented(a) == unaccented(b);
        let things = self.things().iter();
        let things = things.filter_map(|&thing| self.world.get::<Thing>(thing));
        let names = things.flat_map(|thing| &thing.names.spoken);
        names.filter(|name| name.contains(&words[at])).any(|name| {
            let name = self.vocabulary.plain(name);
            let mut places = (0..name.len()).filter(|&place| name[place] == words[at]);
            places.any(|place| {
                let before =
                    (name[..place].iter().rev()).zip(words[..at].iter().rev().filter(is_word));
                let after = (name[place + 1..].iter()).zip(words[at + 1..].iter().filter(is_word));
                let (before, after) = (
                    before.take_while(is_same).count(),
                    after.take_while(is_same).count(),
                );
                (before > 0 && after > 0) || (name.len() > 1 && before + 1 + after == name.len())
            })
        })
    }

    /// Whether a name of the thing ends with these words, and has its breaks in the same places.
    pub(super) fn has_name_ending(&self, thing: Entity, words: &[Id]) -> bool {
        let Some(thing) = self.world.get::<Thing>(thing) else {
            return false;
        };
        let is_same =
            |(a, b): (&Id, &Id)| (is_break(a) && is_break(b)) || unaccented(a) == unaccented(b);
        let ends_so = |name: &str| {
            let name = (self.vocabulary).without_articles(&self.vocabulary.read_line(name));
            name.len() >= words.len() && name.iter().rev().zip(words.iter().rev()).all(is_same)
        };
        thing.written_names().any(ends_so) || ends_so(&plural(self.world, thing))
    }

    /// Whether the words are the whole name of something.
    pub(super) fn is_whole_name(&self, words: &[Id]) -> bool {
        let words = self.vocabulary.plain(words);
        (self.things().iter()).any(|&it| self.fit(it, &words) == Some(Fit::Exact))
    }

    /// Whether the things all have one name, so that no answer could tell them apart.
    pub(super) fn are_alike(&self, things: &[Entity]) -> bool {
        let name = |&thing: &Entity| self.world.get::<Thing>(thing).map(Thing::name);
        things.iter().all(|thing| name(thing) == name(&things[0]))
    }

    /// Whether the words name something by more than an adjective.
    pub(super) fn is_noun(&self, words: &[Id]) -> bool {
        let words = self.vocabulary.plain(words);
        let mut fits = self.things().iter().filter_map(|&it| self.fit(it, &words));
        fits.any(|fit| fit != Fit::SomeWords)
    }

    /// The runs of words in `span` that name something, each as long as it can be, and their things.
    pub(super) fn names_in(
        &self,
        words: &[Id],
        span: Range<usize>,
    ) -> Vec<(Range<usize>, Vec<Entity>)> {
        let (mut names, mut start) = (Vec::new(), span.start);
        while start < span.end {
            let runs = (start + 1..=span.end).take(LONGEST_NAME);
            let runs = runs.map(|end| (start..end, self.named(&words[start..end])));
            let longest = runs
                .take_while(|(_, things)| !things.is_empty())
                .filter(|(run, _)| !is_break(&words[run.end - 1]))
                .last();
            start = longest.as_ref().map_or(start + 1, |(run, _)| run.end);
            names.extend(longest);
        }
        names
    }

    /// The things in scope that the words name as a plural, as "apples" does each apple.
    pub(super) fn named_as_plural(&self, words: &[Id]) -> Vec<Entity> {
        let named = self.named(words);
        if !named.is_empty() {
            let is_plural = named.iter().all(|&thing| self.is_plural_of(thing, words));
            return if is_plural { named } else { Vec::new() };
        }
        let positions = (0..words.len().min(LONGEST_NAME)).rev();
        let mut singulars = positions.flat_map(|at| {
            (self.vocabulary.singulars(&words[at]))
                .map(move |word| [&words[..at], &[word], &words[at + 1..]].concat())
        });
        (singulars.find(|it| self.is_noun(it))).map_or_else(Vec::new, |it| self.named(&it))
    }

    /// Whether one of the words is in the thing's plural, and not in its name.
    pub(super) fn is_plural_of(&self, thing: Entity, words: &[Id]) -> bool {
        self.world.get::<Thing>(thing).is_some_and(|thing| {
            let (one, several) = (
                split_words(thing.name()),
                split_words(&plural(self.world, thing)),
            );
            (words.iter()).any(|word| several.contains(word) && !one.contains(word))
        })
    }

    /// The things in scope that `words` name best.
    pub(super) fn named(&self, words: &[Id]) -> Vec<Entity> {
        self.best(self.things().iter().copied(), words)
    }

    pub(super) fn best(&self, things: impl Iterator<Item = Entity>, words: &[Id]) -> Vec<Entity> {
        let words = self.vocabulary.plain(words);
        let fits: Vec<_> = things
            .filter_map(|thing| Some((self.rank(thing, &words)?, thing)))
            .collect();
        let best = fits.iter().map(|&(fit, _)| fit).max();
        fits.into_iter()
            .filter(|&(fit, _)| Some(fit) == best)
            .map(|(_, thing)| thing)
            .collect()
    }

    /// `words` has no fillers.
    pub(super) fn fit(&self, entity: Entity, words: &[Id]) -> Option<Fit> {
        self.rank(entity, words).map(|(fit, _)| fit)
    }

    /// The fit, and whether the accents are right too, which decides between equal fits.
    fn rank(&self, entity: Entity, words: &[Id]) -> Option<(Fit, bool)> {
        let as_typed = self.fit_as_spelled(entity, words).map(|fit| (fit, true));
        let thing = self.world.get::<Thing>(entity)?;
        let spoken = || thing.names.spoken.iter().flatten();
        if spoken().chain(words).all(|word| word.is_ascii()) {
            return as_typed;
        }
        let plural = thing.stack.map(|_| split_words(&plural(self.world, thing)));
        let respell = |word: &Id| {
            let mut known = spoken().chain(plural.iter().flatten());
            known.find(|it| unaccented(it) == unaccented(word)).cloned()
        };
        let respelled: Option<Vec<_>> = words.iter().map(respell).collect();
        let respelled = respelled.and_then(|words| self.fit_as_spelled(entity, &words));
        as_typed.max(respelled.map(|fit| (fit, false)))
    }

    fn fit_as_spelled(&self, entity: Entity, words: &[Id]) -> Option<Fit> {
        let thing = self.world.get::<Thing>(entity)?;
        let last = words.last()?;
        if let ([_], Some(id)) = (words, as_thing(last)) {
            return (*id_of(self.world, entity)? == id).then_some(Fit::Exact);
        }
        let plural = thing.stack.map(|_| split_words(&plural(self.world, thing)));
        let spoken = || thing.names.spoken.iter().chain(&plural);
        let is_exactly = |name: &Vec<Id>| {
            name.contains(last)
                && (name == words
                    || name
                        .iter()
                        .filter(|it| !self.vocabulary.is_filler(it))
                        .eq(words))
        };
        if !words
            .iter()
            .all(|word| spoken().any(|name| name.contains(word)))
        {
            thing.names.ids.iter().any(is_exactly).then_some(Fit::Id)
        } else if spoken().any(is_exactly) {
            Some(Fit::Exact)
        } else if spoken().any(|name| name.last() == Some(last)) {
            Some(Fit::LastWord)
        } else {
            Some(Fit::SomeWords)
        }
    }
}
