//! What to put in the slots of a room's phrases.

use std::collections::BTreeSet;

use bevy::prelude::*;
use wayfarer_core::{Id, Value};
use wayfarer_events::Variables;
use wayfarer_world::{
    Stack,
    internal::{self, PhraseWording, Slot},
    rules,
};

use super::{Listener, STAR};
use crate::solve::{noun::Noun, scripts::SlotUses};

/// The most ways in which one wording is filled.
const MOST_FILLINGS: usize = 4096;
/// The most constants, and the most variables, that are tried where no few values stand for all.
const MOST_GUESSES: usize = 32;

/// A wording without slots. It may have a `*`.
pub(super) struct Filled {
    pub text: String,
    /// Each verb that the parser could take it for, with its nouns.
    pub readings: Vec<(Id, Vec<String>)>,
}

/// The part of a state on which the fillings of a room's phrases depend.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Situation {
    in_reach: Vec<Entity>,
    /// Numbers that are worth a try, as are those on either side.
    numbers: BTreeSet<i64>,
    /// The numbers in variables. To try those beside them too would make ever more states.
    held: BTreeSet<i64>,
    texts: BTreeSet<String>,
}

impl Situation {
    /// `constants` are those of all the scripts.
    pub fn of<'a>(
        world: &World,
        listeners: impl Iterator<Item = &'a Listener>,
        in_reach: &[Entity],
        constants: &[Value],
    ) -> Self {
        let (mut situation, mut has_nouns, mut is_open) = (Self::default(), false, false);
        for Listener { uses, .. } in listeners {
            has_nouns |= uses.slots.iter().any(|slot| slot.is_noun());
            is_open |= !uses.open.is_empty();
        }
        if has_nouns {
            situation.in_reach = in_reach.to_vec();
            situation
                .in_reach
                .sort_by_key(|&it| internal::id_of(world, it));
        }
        if is_open {
            let variables = world.resource::<Variables>().iter().map(|(_, value)| value);
            situation.add(variables.take(MOST_GUESSES));
            situation.held = std::mem::take(&mut situation.numbers);
            situation.add(constants.iter().take(MOST_GUESSES));
        }
        situation
    }

    fn add<'a>(&mut self, values: impl Iterator<Item = &'a Value>) {
        for value in values {
            match value {
                Value::Int(number) => _ = self.numbers.insert(*number),
                Value::Text(text) => _ = self.texts.insert(text.clone()),
                _ => {}
            }
        }
    }
}

pub(super) struct Filler<'a> {
    world: &'a World,
    in_reach: Vec<Entity>,
    /// One from each run of numbers that the room's events and phrases treat alike.
    numbers: BTreeSet<i64>,
    texts: Vec<String>,
    /// The wordings that may take one name of a thing and not another, by a `*` or `{words}`.
    wild: Vec<PhraseWording>,
    /// Why the fillings may not be enough.
    pub doubts: Vec<String>,
}

impl<'a> Filler<'a> {
    pub fn new(
        world: &'a World,
        mut situation: Situation,
        wordings: &[(PhraseWording, &Listener)],
    ) -> Self {
        let has =
            |word: &str| (wordings.iter()).any(|(it, _)| it.words.iter().any(|it| it == word));
        for (_, listener) in wordings {
            situation.add(listener.uses.compared.iter());
        }
        if has(Slot::Number.word()) {
            // Another phrase may take a number that it spells out, or that names a thing.
            let written = wordings.iter().map(|(it, _)| it.words.clone());
            let names = (situation.in_reach.iter())
                .map(|&it| internal::name_words(world, it).cloned().collect());
            for words in written.chain(names) {
                (situation.numbers).extend(internal::numbers_in(world, &words));
            }
        }
        let is_wild = |it: &&PhraseWording| {
            (it.words.iter()).any(|it| *it == STAR || *it == Slot::Words.word())
        };
        let around = |it: i64| [it.saturating_sub(1), it, it.saturating_add(1)];
        let mut texts = Vec::from_iter(situation.texts);
        texts.retain(|it| internal::is_plain_text(world, it));
        if wordings.len() > 1 {
            // These are the same words to every other phrase, and get past a comparison.
            texts.extend(texts.clone().into_iter().map(|it| it + "~"));
        }
        Self {
            world,
            in_reach: situation.in_reach,
            numbers: (situation.numbers.into_iter().flat_map(around))
                .chain(situation.held)
                .chain([1])
                .collect(),
            texts,
            wild: Vec::from_iter((wordings.iter().map(|it| &it.0).filter(is_wild)).cloned()),
            doubts: Vec::new(),
        }
    }

    /// The wording with each choice for each of its slots.
    pub fn fill(&mut self, wording: &PhraseWording, uses: &SlotUses) -> Vec<Filled> {
        let text = wording.words.join(" ");
        let names_matter = self.wild.iter().any(|it| may_overlap(it, wording));
        let mut all = vec![Filled {
            text: text.clone(),
            readings: wording.readings.clone(),
        }];
        for slot in wording.words.iter().filter_map(|it| Slot::of_word(it)) {
            let choices = self.choices(slot, uses, names_matter);
            if all.len() * choices.len() > MOST_FILLINGS {
                (self.doubts).push(format!(
                    "`{text}` can be typed in over {MOST_FILLINGS} ways"
                ));
            }
            if !self.are_enough(slot, wording, uses) {
                let slot = slot.word();
                (self.doubts).push(format!(
                    "not every value of `{slot}` in `{text}` can be tried; use it only in text, or write a phrase for each value"
                ));
            }
            let longer =
                (all.iter()).flat_map(|it| choices.iter().map(|value| it.with(slot, value)));
            all = longer.take(MOST_FILLINGS).collect();
        }
        all
    }

    fn choices(&self, slot: Slot, uses: &SlotUses, names_matter: bool) -> Vec<String> {
        let world = self.world;
        match slot {
            Slot::Number => self.numbers.iter().map(i64::to_string).collect(),
            Slot::Words => (self.texts.iter().cloned().chain([STAR.into()])).collect(),
            Slot::Thing | Slot::Other | Slot::Holder => {
                let only = uses.only.get(&slot).map(|id| rules::thing(world, id));
                let suits = |&&thing: &&Entity| {
                    let stack = world.get::<Stack>(thing).map_or(thing, |pile| pile.of);
                    only.is_none_or(|only| only == Some(stack))
                };
                let names = self.in_reach.iter().filter(suits).flat_map(|&thing| {
                    let noun = Noun::Thing(thing);
                    let needs_all = names_matter || !noun.has_own_name(world);
                    let most = if needs_all { usize::MAX } else { 1 };
                    noun.names(world).into_iter().take(most)
                });
                names.collect()
            }
        }
    }

    /// Whether any other filling of the slot does the same as one of its choices.
    fn are_enough(&self, slot: Slot, wording: &PhraseWording, uses: &SlotUses) -> bool {
        let is_compared = uses.compared.iter().any(|it| matches!(it, Value::Text(_)));
        // Any way to write a verb's nouns might get past the comparison, and on to the verb's rule.
        let may_have_verb = !wording.readings.is_empty() || starts_freely(wording);
        let is_tried =
            |value: &Value| !matches!(value, Value::Text(it) if !self.texts.contains(it));
        !uses.open.contains(&slot)
            && (slot != Slot::Words
                || (!(is_compared && may_have_verb) && uses.compared.iter().all(is_tried)))
    }
}

fn starts_freely(wording: &PhraseWording) -> bool {
    (wording.words.first()).is_some_and(|it| *it == STAR || Slot::of_word(it).is_some())
}

/// Whether one line could match both.
fn may_overlap(one: &PhraseWording, other: &PhraseWording) -> bool {
    one.words.first() == other.words.first()
        || [one, other].into_iter().any(starts_freely)
        || !(one.readings.is_empty() || other.readings.is_empty())
}

impl Filled {
    fn with(&self, slot: Slot, value: &str) -> Self {
        let fill = |text: &String| text.replace(slot.word(), value);
        let readings = self.readings.iter();
        let readings =
            readings.map(|(verb, nouns)| (verb.clone(), nouns.iter().map(fill).collect()));
        Self {
            text: fill(&self.text),
            readings: readings.collect(),
        }
    }
}
