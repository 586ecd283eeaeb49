//! What the word being typed may become.

use std::collections::BTreeSet;

use bevy::prelude::*;
use wayfarer_core::Directory;
use wayfarer_events::{Variables, Vocabulary, WordInfo};

use crate::debug::{
    index::Index,
    line::{Ink, Line},
};

const MOST_SHOWN: usize = 40;

pub(in crate::debug) struct Completion<'a> {
    /// The action or condition that the line names, or those that it may yet.
    words: Vec<WordInfo<'a>>,
    /// Whether that word is still being typed.
    at_word: bool,
    /// What there is of the word or parameter being typed, in lower case.
    stem: String,
    candidates: BTreeSet<&'a str>,
}

impl<'a> Completion<'a> {
    /// For the text before the caret.
    pub fn of(world: &'a World, typed: &str) -> Self {
        let typed = typed.trim_start().to_lowercase();
        let question = ["is ", "not "].iter().find_map(|it| typed.strip_prefix(it));
        let line = question.map_or(&*typed, str::trim_start);
        let (name, params) = match line.split_once(' ') {
            Some((name, params)) => (name, Some(params)),
            None => (line, None),
        };
        let vocabulary = world.get_resource::<Vocabulary>().into_iter();
        let words = vocabulary.flat_map(|it| {
            let actions = it.actions().filter(|_| question.is_none());
            actions.chain(it.conditions())
        });
        let mut words: Vec<_> = words
            .filter(|word| match params {
                Some(_) => word.name.eq_ignore_ascii_case(name),
                None => word.name.starts_with(name),
            })
            .collect();
        words.sort_by_key(|word| word.name);
        let stem = params.map_or(name, |it| it.rsplit(',').next().unwrap_or(it).trim_start());
        let candidates = match params {
            None => words.iter().map(|word| word.name).collect(),
            Some(_) if stem.is_empty() => default(),
            Some(_) => names(world).filter(|name| name.starts_with(stem)).collect(),
        };
        Self {
            words,
            at_word: params.is_none(),
            stem: stem.into(),
            candidates,
        }
    }

    /// What all the candidates go on with.
    pub fn continuation(&self) -> String {
        let (Some(first), Some(last)) = (self.candidates.first(), self.candidates.last()) else {
            return String::new();
        };
        let common = first.chars().zip(last.chars()).take_while(|(a, b)| a == b);
        let rest = common
            .map(|(letter, _)| letter)
            .skip(self.stem.chars().count());
        rest.chain((self.at_word && first == last).then_some(' '))
            .collect()
    }

    pub fn lines(&self) -> Vec<Line> {
        let mut lines = Vec::new();
        for word in self.words.iter().take(MOST_SHOWN) {
            let params = word.usage.strip_prefix(word.name).unwrap_or_default();
            lines.push(Line::new(Ink::Name, word.name).and(Ink::Plain, params));
            if self.words.len() == 1 {
                lines.push(Line::new(Ink::Dim, word.about));
            }
        }
        if !self.at_word && !self.candidates.is_empty() {
            let names: Vec<_> = self.candidates.iter().take(MOST_SHOWN).copied().collect();
            lines.push(Line::new(Ink::Good, names.join("  ")));
        }
        lines
    }
}

/// Of rooms, things, events and variables.
fn names(world: &World) -> impl Iterator<Item = &str> {
    let index = world.resource::<Index>();
    let set = world.get_resource::<Variables>().into_iter();
    (world.resource::<Directory>().iter().map(|(_, id, _)| id))
        .chain(index.events.iter().map(|event| &event.key.name))
        .chain(index.variables.keys())
        .chain(set.flat_map(|it| it.iter().map(|(name, _)| name)))
        .map(|name| name.as_str())
}
