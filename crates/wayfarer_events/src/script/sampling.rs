//! The footprint of a line whose parameters are only known in play, found by reading the line with
//! the values that they could have.

use bevy::platform::collections::HashSet;
use wayfarer_core::{
    Id,
    footprint::{Aspect, Footprint},
    internal::FootprintInternals,
};

use super::binding::Unbound;
use crate::{
    Value, Variable,
    params::{
        Resolver,
        braces::{Slot, Source},
        candidates::Candidates,
    },
    summary::Mention,
};

/// With more combinations than this, each parameter is varied by itself.
const MOST_COMBINATIONS: usize = 256;

impl<T> Unbound<T> {
    /// Gives the word as it is read with some values, and a footprint that covers all of them.
    pub(super) fn sample(
        &self,
        unknown: &[Candidates],
        resolver: &mut Resolver<'_>,
    ) -> (Option<T>, Footprint) {
        let (mut combinations, is_every) = combinations(unknown);
        let mut are_all = is_every && unknown.iter().all(|it| it.domain.are_all);
        // Only a built-in word is known to do much the same with any number or text.
        let mut is_covered = are_all || self.word.builtin;
        if combinations.len() > resolver.samples_left {
            combinations.truncate(1);
            resolver.samples_left = 0;
            (are_all, is_covered) = (false, false);
        }
        resolver.samples_left = resolver.samples_left.saturating_sub(combinations.len());

        let (mut first, mut footprints, mut mentions) = (None, Vec::new(), Vec::new());
        for values in &combinations {
            let (sample, notes) = resolver.quietly(|resolver| {
                let word = self.read(self.sources(unknown, values), resolver)?;
                Some((word, resolver.take_footprint(self.word.cosmetic)))
            });
            let Some((word, footprint)) = sample else {
                is_covered &= are_all;
                continue;
            };
            first.get_or_insert(word);
            footprints.push(footprint);
            mentions.extend(
                notes
                    .into_iter()
                    .filter_map(|it| as_possibility(it.mention, are_all && unknown.len() == 1)),
            );
        }
        if let (None, true, Some(values)) = (&first, are_all, combinations.first()) {
            // No value will do, so the fault is in the rest of the line.
            resolver.apart(|resolver| self.read(self.sources(unknown, values), resolver));
        }
        let footprint = match is_covered {
            true => Footprint::covering(&footprints, are_all),
            false => Footprint::everything(),
        };
        // A variable that is named after a made-up value, as a wallet's is, is none of the game's.
        let is_real = |name: &Id| {
            are_all
                || footprints.iter().all(|it| {
                    it.may_read(Aspect::Variable.of(name))
                        || it.may_write(Aspect::Variable.of(name))
                })
        };
        let mut seen = HashSet::new();
        mentions.retain(|it| seen.insert(format!("{it:?}")) && it.variable().is_none_or(is_real));
        mentions.into_iter().for_each(|it| resolver.note(it));
        (first, footprint)
    }

    fn sources(&self, unknown: &[Candidates], values: &[&Value]) -> Vec<Source> {
        let at_load = self.slots.iter().map(|slot| match slot {
            Slot::Fixed(source) => source.clone(),
            Slot::Computed(_, temporary) => Source::Variable(*temporary),
            Slot::Member(_) => Source::Variable(Variable::UNNAMED),
        });
        let mut sources: Vec<_> = at_load.collect();
        for (candidates, &value) in unknown.iter().zip(values) {
            sources[candidates.slot] = Source::Value(value.clone());
        }
        sources
    }
}

/// The values to try together, and whether that is every combination of them.
fn combinations(unknown: &[Candidates]) -> (Vec<Vec<&Value>>, bool) {
    const MOST_PARAMETERS: usize = 16;

    let count = (unknown.iter()).fold(1, |count, it| it.domain.values.len().saturating_mul(count));
    if count == 0 || unknown.len() > MOST_PARAMETERS {
        return (Vec::new(), false);
    }
    let firsts: Vec<_> = unknown.iter().map(|it| &it.domain.values[0]).collect();
    let is_every = count <= MOST_COMBINATIONS || unknown.len() == 1;
    let mut all = vec![firsts];
    for (at, candidates) in unknown.iter().enumerate() {
        for base in 0..if is_every { all.len() } else { 1 } {
            for value in &candidates.domain.values[1..] {
                let mut varied = all[base].clone();
                varied[at] = value;
                all.push(varied);
            }
        }
    }
    (all, is_every)
}

/// What a mention of one sample says that the line may do, without the values that were made up.
/// Of several parameters, even real values may never come together.
fn as_possibility(mention: Mention, is_real: bool) -> Option<Mention> {
    use Mention::*;
    match mention {
        Sets(name, _) | Clears(name) => Some(Writes(name)),
        Moves(thing, to) => Some(Moves(thing, to.filter(|_| is_real))),
        Teleports(room, tile) => Some(Teleports(room, tile.filter(|_| is_real))),
        Reads(_) | Writes(_) | Starts(_) | Opens(..) | Reveals(_) | KeepsLock | Unlocks => {
            Some(mention)
        }
        _ => None,
    }
}
