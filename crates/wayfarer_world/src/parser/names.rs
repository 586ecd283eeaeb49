//! Which things some words can mean.

use std::cell::OnceCell;

use bevy::prelude::*;
use wayfarer_core::Id;

use super::{Vocabulary, split_words, words::as_thing};
use crate::{Thing, progress::id_of, rules, wording::plural};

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

    /// The things in scope that `words` name best.
    pub(super) fn named(&self, words: &[Id]) -> Vec<Entity> {
        self.best(self.things().iter().copied(), words)
    }

    pub(super) fn best(&self, things: impl Iterator<Item = Entity>, words: &[Id]) -> Vec<Entity> {
        let words = self.vocabulary.plain(words);
        let fits: Vec<_> = things
            .filter_map(|thing| Some((self.fit(thing, &words)?, thing)))
            .collect();
        let best = fits.iter().map(|&(fit, _)| fit).max();
        fits.into_iter()
            .filter(|&(fit, _)| Some(fit) == best)
            .map(|(_, thing)| thing)
            .collect()
    }

    /// `words` has no fillers.
    pub(super) fn fit(&self, entity: Entity, words: &[Id]) -> Option<Fit> {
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
