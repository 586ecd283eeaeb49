//! The wordings of a verb's command that a room's phrases can tell apart.

use std::rc::Rc;

use bevy::{platform::collections::HashSet, prelude::*};
use wayfarer_core::footprint::Effect;
use wayfarer_world::internal::{self, VerbInfo};

use super::{RoomPhrases, Signature, is_about_the_session};
use crate::solve::noun::Noun;

/// How many commands' lines are kept for one room.
const CAPACITY: usize = 10_000;

impl RoomPhrases {
    /// The ways to give this command that the phrases can tell apart, the usual one first.
    pub fn lines(&self, world: &World, verb: &VerbInfo, nouns: &[Noun]) -> Rc<[String]> {
        let (key, mut cache) = ((verb.id.clone(), nouns.to_vec()), self.lines.borrow_mut());
        if cache.len() > CAPACITY {
            cache.clear();
        }
        let lines = cache
            .entry(key)
            .or_insert_with(|| self.find_lines(world, verb, nouns).into());
        lines.clone()
    }

    fn find_lines(&self, world: &World, verb: &VerbInfo, nouns: &[Noun]) -> Vec<String> {
        let mut namings = vec![Vec::new()];
        for noun in nouns {
            let names = noun.names(world);
            let longer = namings.iter().flat_map(|before: &Vec<String>| {
                names
                    .iter()
                    .map(|name| [&before[..], std::slice::from_ref(name)].concat())
            });
            namings = longer.collect();
        }
        // What a shared name means depends on the state, so each is worth a try.
        let is_exact = nouns.iter().all(|noun| noun.has_own_name(world));
        let means_it = |line: &String| {
            internal::parse(world, line).is_none_or(|command| {
                let mut pairs = nouns.iter().zip(command.objects(world));
                command.verb() == Some(&verb.id)
                    && (!is_exact || pairs.all(|(noun, it)| noun.is(&it)))
            })
        };
        let mut lines = Vec::new();
        for names in &namings {
            let names: Vec<_> = names.iter().map(String::as_str).collect();
            let mut spellings: Vec<_> = internal::spellings(world, &verb.id, &names).collect();
            match nouns {
                // A verb without a noun ignores any words after it.
                [] => spellings.extend(
                    spellings
                        .first()
                        .map(|it| format!("{it} {}", self.nonsense)),
                ),
                [Noun::Way(_)] if verb.footprint.has_effect(&Effect::Goes) => {
                    spellings.push(names[0].into())
                }
                // A rule may ignore a second noun, which gets the line past a phrase for the first.
                [_] if self.has_leading_star => {
                    let nouns = [names[0], &self.nonsense];
                    spellings.extend(internal::spellings(world, &verb.id, &nouns));
                }
                _ => {}
            }
            let mut seen = HashSet::new();
            let usable = (spellings.into_iter())
                .filter(|line| !is_about_the_session(world, line) && means_it(line))
                .filter(|line| seen.insert(self.signature(world, line)));
            lines.extend(usable.take(if self.listeners.is_empty() {
                1
            } else {
                usize::MAX
            }));
            if is_exact && !lines.is_empty() {
                break;
            }
        }
        // The phrase's own line stands for these, which would otherwise fill lists too.
        if is_exact && verb.takes_lists {
            lines.retain(|line| !self.always_refuses(&self.signature(world, line)));
        }
        lines
    }

    /// Whether an event without effect always takes the line, and none with an effect may.
    fn always_refuses(&self, signature: &Signature) -> bool {
        let matches = signature.iter().flat_map(|(matches, _)| matches);
        let takers = || {
            self.listeners
                .iter()
                .zip(matches.clone())
                .filter(|(_, it)| **it)
        };
        takers().any(|(it, _)| it.always_starts) && takers().all(|(it, _)| !it.facts.has_effect)
    }
}
