//! Fits words to the patterns of the verbs.

use std::{cmp::Reverse, ops::Range};

use wayfarer_core::{Catalogue, Id};

use super::{Class, Vocabulary, split_words};
use crate::verbs::{GO, Verb};

/// One way to type a verb, such as `put {thing} in/into {other}`.
pub(super) struct Pattern {
    pub verb: Id,
    parts: Vec<Part>,
}

enum Part {
    /// Any one of these.
    Word(Vec<Id>),
    /// One or more words, for the noun with this index.
    Slot(usize),
}

/// One way in which some words fit a pattern.
#[derive(Clone, Debug, Default)]
pub(super) struct Reading {
    pub verb: Id,
    /// Empty where there is no such noun.
    pub nouns: [Range<usize>; 2],
    /// If a noun is yet to come: the command up to it.
    pub unfinished: Vec<Id>,
    /// How many words the pattern itself accounts for.
    literals: usize,
    /// The pattern has no slot, and the first noun is only what was left over.
    loose: bool,
}

impl Reading {
    /// Whether the words fit the whole pattern, and none is left over.
    pub fn is_complete(&self) -> bool {
        self.unfinished.is_empty() && !self.loose
    }
}

impl Pattern {
    pub fn all_of(verb: &Verb, catalogue: &Catalogue, vocabulary: &Vocabulary) -> Vec<Self> {
        let part = |token: &str| match token {
            "\0" => vec![Part::Slot(0)],
            "\0\0" => vec![Part::Slot(1)],
            _ if token.contains('/') => vec![Part::Word(split_words(token))],
            _ => split_words(token)
                .into_iter()
                .map(|word| Part::Word(vec![word]))
                .collect(),
        };
        let is_article = |part: &Part| matches!(part, Part::Word(words) if vocabulary.is_only(Class::Article, words));
        let mut entry = catalogue.text(
            &format!("verb.{}", verb.id),
            &[("thing", &" \0 "), ("other", &" \0\0 ")],
        );
        let synonyms = verb
            .is_map_verb
            .then(|| catalogue.text(&format!("map.word.{}", verb.id), &[]));
        if let Some(words) = synonyms.filter(|words| verb.id != **words) {
            entry += &format!("|{words} \0|{words}");
        }
        let patterns = entry.split('|').filter_map(|pattern| {
            let mut parts: Vec<_> = pattern.split_whitespace().flat_map(part).collect();
            if parts.len() > 1 {
                parts.retain(|part| !is_article(part));
            }
            let slots = parts
                .iter()
                .filter(|part| matches!(part, Part::Slot(_)))
                .count();
            let verb = verb.id.clone();
            (slots < parts.len() && slots <= 2).then_some(Self { verb, parts })
        });
        patterns.collect()
    }

    pub fn begins_with_noun(&self) -> bool {
        matches!(self.parts.first(), Some(Part::Slot(_)))
    }

    pub fn first_words(&self) -> &[Id] {
        let words = self.parts.iter().find_map(|part| match part {
            Part::Word(words) => Some(words.as_slice()),
            Part::Slot(_) => None,
        });
        words.unwrap_or_default()
    }

    /// The pattern with `nouns` in its slots, if it has as many, in each choice of its words.
    pub fn spellings(&self, nouns: &[&str]) -> Vec<String> {
        const MOST: usize = 64;

        let is_slot = |part: &&Part| matches!(part, Part::Slot(_));
        if self.parts.iter().filter(is_slot).count() != nouns.len() {
            return Vec::new();
        }
        let mut lines = vec![Vec::new()];
        for part in &self.parts {
            let choices: Vec<_> = match *part {
                Part::Word(ref choices) => choices.iter().map(Id::as_str).collect(),
                Part::Slot(slot) => Vec::from_iter(nouns.get(slot).or(nouns.last()).copied()),
            };
            let longer = (lines.iter())
                .flat_map(|line| choices.iter().map(|&word| [&line[..], &[word]].concat()));
            lines = longer.take(MOST).collect();
        }
        lines.iter().map(|words| words.join(" ")).collect()
    }

    /// Adds each way in which `words[at..]` fits the parts from `part` on.
    fn fit(&self, words: &[Id], part: usize, at: usize, so_far: Fit, found: &mut Vec<Reading>) {
        let has_slot = |parts: &[Part]| parts.iter().any(|part| matches!(part, Part::Slot(_)));
        let reading = |fit: Fit| Reading {
            verb: self.verb.clone(),
            nouns: fit.nouns.map(|(start, end)| start..end),
            literals: fit.literals,
            ..Reading::default()
        };
        match (self.parts.get(part), words.get(at)) {
            (None, None) => found.push(reading(so_far)),
            (None, Some(_)) if !has_slot(&self.parts) => found.push(Reading {
                nouns: [at..words.len(), 0..0],
                loose: true,
                ..reading(so_far)
            }),
            (Some(_), None) if so_far.literals > 0 && has_slot(&self.parts[part..]) => {
                let unfinished = self.up_to_missing_noun(words, so_far);
                found.push(Reading {
                    unfinished,
                    ..reading(so_far)
                });
            }
            (Some(Part::Word(choices)), Some(word)) if choices.contains(word) => {
                let literals = so_far.literals + 1;
                self.fit(words, part + 1, at + 1, Fit { literals, ..so_far }, found);
            }
            (Some(&Part::Slot(slot)), Some(_)) => {
                for end in at + 1..=words.len() {
                    let mut fit = so_far;
                    fit.nouns[slot] = (at, end);
                    self.fit(words, part + 1, end, fit, found);
                }
            }
            _ => {}
        }
    }

    fn up_to_missing_noun(&self, words: &[Id], fit: Fit) -> Vec<Id> {
        let spelled = self.parts.iter().map_while(|part| match *part {
            Part::Word(ref choices) => choices.get(..1),
            Part::Slot(slot) => {
                let (start, end) = fit.nouns[slot];
                (start < end).then(|| &words[start..end])
            }
        });
        spelled.flatten().cloned().collect()
    }
}

#[derive(Clone, Copy, Default)]
struct Fit {
    nouns: [(usize, usize); 2],
    literals: usize,
}

impl Vocabulary {
    /// Every reading of a command, the likeliest first.
    pub(super) fn readings(&self, words: &[Id]) -> Vec<Reading> {
        if self.direction(words).is_some() {
            return vec![Reading {
                verb: GO.into(),
                nouns: [0..words.len(), 0..0],
                ..Reading::default()
            }];
        }
        let mut found = Vec::new();
        for pattern in &self.patterns {
            pattern.fit(words, 0, 0, Fit::default(), &mut found);
        }
        found.sort_by_key(|it| (Reverse(it.literals), it.loose, !it.unfinished.is_empty()));
        found
    }

    /// The readings of a script's phrase. One that lacks a noun counts only if all do.
    pub(super) fn phrase_readings(&self, words: &[Id]) -> Vec<Reading> {
        let mut readings = self.readings(words);
        if readings.iter().any(|reading| reading.unfinished.is_empty()) {
            readings.retain(|reading| reading.unfinished.is_empty());
        }
        readings
    }

    pub(super) fn is_command(&self, words: &[Id]) -> bool {
        let words = self.without_articles(words);
        self.is_only(Class::Again, &words) || !self.readings(&words).is_empty()
    }
}
