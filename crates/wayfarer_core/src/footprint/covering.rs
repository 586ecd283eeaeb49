//! The footprint of a line whose parameters are only known in play.

use std::slice;

use bevy::platform::collections::{HashMap, HashSet};

use super::{Aspect, Effect, Entry, Footprint, Part};

/// With more subjects than this, an aspect is listed as that of anything.
const MOST_SUBJECTS: usize = 64;

/// Combines footprints.
#[easy_ext::ext(FootprintInternals)]
pub impl Footprint {
    /// A footprint that allows whatever one of `samples` does. Unless they are all that there can
    /// be, an aspect whose subject differs among them is listed as that of anything.
    fn covering(samples: &[Footprint], are_all: bool) -> Footprint {
        let Some(first) = samples.first() else {
            return Footprint::everything();
        };
        let is_common = |entry: &&Entry| samples.iter().all(|it| it.entries.contains(entry));
        let mut covering = Footprint {
            entries: first.entries.iter().filter(is_common).cloned().collect(),
            is_declared: samples.iter().all(|it| it.is_declared),
            takes_time: samples.iter().any(|it| it.takes_time),
            can_fail: samples.iter().any(|it| it.can_fail),
        };
        let rest: Vec<_> = (samples.iter())
            .map(|it| without(it, &covering.entries))
            .collect();
        for effect in rest.iter().flat_map(Footprint::effects) {
            if is_more_than_its_parts(effect) && !covering.has_effect(effect) {
                covering = covering.does(effect.clone());
            }
        }
        // Without the effect that says how a part changes, that may depend on what the part held.
        let involved = |it: &Footprint| it.parts_read().chain(it.parts_written()).collect();
        let read = union(rest.iter().map(involved), are_all);
        let written = union(rest.iter().map(|it| it.parts_written().collect()), are_all);
        (covering.for_each(read, Footprint::reads)).for_each(written, Footprint::writes)
    }

    /// The same, for a condition that is only one part of a larger question.
    fn without_test(self) -> Footprint {
        let Some(test) = self.test().cloned() else {
            return self;
        };
        let read = test.parts_read();
        without(&self, slice::from_ref(&Entry::Tests(test))).for_each(read, Footprint::reads)
    }
}

fn without(footprint: &Footprint, entries: &[Entry]) -> Footprint {
    let mut rest = footprint.clone();
    rest.entries.retain(|entry| !entries.contains(entry));
    rest
}

/// Whether the tools need to know of the effect itself.
fn is_more_than_its_parts(effect: &Effect) -> bool {
    use Effect::*;
    !matches!(
        effect,
        Sets(..)
            | Clears(_)
            | Adds(..)
            | Moves(..)
            | Summons(..)
            | Opens(..)
            | Closes(..)
            | Reveals(_)
            | Teleports(..)
    )
}

/// The parts of all the samples, each once, in the order that they first appear.
fn union(samples: impl ExactSizeIterator<Item = Vec<Part>>, are_all: bool) -> Vec<Part> {
    let (count, mut parts) = (samples.len(), Vec::new());
    let mut uses = HashMap::<Part, usize>::new();
    let mut subjects = HashMap::<Aspect, usize>::new();
    for sample in samples {
        let mut seen = HashSet::new();
        for part in sample.iter().filter(|&part| seen.insert(part)) {
            let uses = uses.entry(part.clone()).or_default();
            if *uses == 0 {
                parts.push(part.clone());
                *subjects.entry(part.aspect).or_default() += 1;
            }
            *uses += 1;
        }
    }
    let widened = parts.into_iter().map(|part| {
        let is_exact = uses[&part] == count || (are_all && subjects[&part.aspect] <= MOST_SUBJECTS);
        if is_exact { part } else { part.aspect.into() }
    });
    let mut seen = HashSet::new();
    widened.filter(|part| seen.insert(part.clone())).collect()
}
