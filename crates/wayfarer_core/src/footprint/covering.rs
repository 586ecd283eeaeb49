//! The footprint of a line that is made of several questions, or whose parameters are only known in play.

use bevy::platform::collections::{HashMap, HashSet};

use super::{Aspect, Effect, Entry, Footprint, StatePart, Test};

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
        (covering.with_each(read, Footprint::reads)).with_each(written, Footprint::writes)
    }

    /// The same, for a condition that is only one part of a larger question.
    fn without_test(mut self) -> Footprint {
        let test = self.test().cloned();
        (self.entries).retain(|it| !matches!(it, Entry::Tests(_) | Entry::Needs(..)));
        self.with_each(test, Footprint::asks)
    }

    /// What the word answers or does depends on the answer to this test. [`Test::HasItem`] of a
    /// stack stands for how many the player has, and in what.
    fn asks(self, test: Test) -> Footprint {
        self.with_each(test.parts_read(), |footprint, part| {
            footprint.with(Entry::Reads(part, Some(test.clone())))
        })
    }

    /// It is a condition that holds only if the test gives this answer.
    fn needs(self, test: Test, answer: bool) -> Footprint {
        self.with(Entry::Needs(test, answer))
    }

    /// The answers without which the condition does not hold.
    fn needed(&self) -> Vec<(&Test, bool)> {
        let needed = self.entries.iter().filter_map(|entry| match entry {
            Entry::Tests(test) => Some((test, true)),
            Entry::Needs(test, answer) => Some((test, *answer)),
            _ => None,
        });
        needed.collect()
    }

    /// Each part that it reads or tests, with the test if only the answer to that matters. What its
    /// effects read is left out.
    fn questions(&self) -> Vec<(StatePart, Option<&Test>)> {
        let questions = self.entries.iter().flat_map(|entry| match entry {
            Entry::Reads(part, test) => vec![(part.clone(), test.as_ref())],
            Entry::Tests(test) => (test.parts_read().into_iter())
                .map(|part| (part, Some(test)))
                .collect(),
            _ => Vec::new(),
        });
        questions.collect()
    }

    /// The parts given to [`reads`](Footprint::reads), of which any difference may matter.
    fn plain_reads(&self) -> impl Iterator<Item = &StatePart> {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::Reads(part, _) => Some(part),
            _ => None,
        })
    }

    /// The parts given to [`writes`](Footprint::writes), which may change in any way.
    fn plain_writes(&self) -> impl Iterator<Item = &StatePart> {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::Writes(part) => Some(part),
            _ => None,
        })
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
fn union(samples: impl ExactSizeIterator<Item = Vec<StatePart>>, are_all: bool) -> Vec<StatePart> {
    let (count, mut parts) = (samples.len(), Vec::new());
    let mut uses = HashMap::<StatePart, usize>::new();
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
