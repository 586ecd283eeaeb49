//! Fits a command to a phrase with slots, and finds what fills each.
//!
//! A fit may have flaws, such as a noun that names nothing. No event takes such a command, but the
//! flaw says what to reply.

use std::ops::Range;

use bevy::prelude::*;
use wayfarer_core::{Id, Value};

use super::{
    STAR, Slot,
    matcher::{Matcher, Term},
};
use crate::{
    parser::{
        Class, Conversation, Noun, PlayerCommand, Referent, Scope, names::LONGEST_NAME,
        nouns::bare, words::is_break,
    },
    progress::id_of,
    rules,
    verbs::is_in_reach,
};

/// One way in which a command fits a phrase.
#[derive(Clone, Debug, Default)]
pub(in crate::parser) struct Filling {
    /// Set if it is about one of the several things that the command names.
    pub member: Option<usize>,
    pub fills: Vec<Fill>,
    /// If a slot is yet to be filled: the phrase's words between the command's end and that slot.
    pub unfinished: Option<Vec<Id>>,
    /// How many terms a `*`, `{words}` or a flawed slot has covered, and one for each partial name.
    /// The fewer, the likelier the fit.
    loose: usize,
    /// Whether one of the phrase's own words has matched.
    pub is_anchored: bool,
}

#[derive(Clone, Debug)]
pub(in crate::parser) struct Fill {
    pub slot: Slot,
    /// Its part of the command's words.
    pub span: Range<usize>,
    pub found: Found,
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::parser) enum Found {
    Thing(Entity),
    /// The things that suit the slot, where the words are a pronoun or name several.
    Unsure(Vec<Entity>),
    Number(i64),
    Words,
    /// The words name nothing in reach, or are no number.
    Nothing,
    /// The words name something other than the holder.
    WrongThing,
}

impl Found {
    pub fn is_flaw(&self) -> bool {
        matches!(self, Self::Nothing | Self::WrongThing)
    }
}

impl Filling {
    pub fn flaws(&self) -> usize {
        let flawed = self.fills.iter().filter(|it| it.found.is_flaw());
        flawed.count() + usize::from(self.unfinished.is_some())
    }

    /// The likeliest fit has the lowest cost.
    pub fn cost(&self) -> (usize, usize) {
        (self.flaws(), self.loose)
    }

    /// The thing in each slot, or the first that it may be.
    pub fn things(self) -> Vec<Entity> {
        let things = self.fills.into_iter().filter_map(|fill| match fill.found {
            Found::Thing(thing) => Some(thing),
            Found::Unsure(things) => things.first().copied(),
            _ => None,
        });
        things.collect()
    }

    /// The value of each slot but `{self}`, unless the player has yet to say which thing is meant.
    pub fn arguments(
        &self,
        scope: &Scope<'_>,
        command: &PlayerCommand,
    ) -> Option<Vec<(Id, Value)>> {
        let world = scope.world;
        let id = |thing| {
            let id = id_of(world, rules::stack_of(world, thing).unwrap_or(thing))?;
            Some(Value::Text(id.to_string()))
        };
        let fills = self.fills.iter().filter(|it| it.slot != Slot::Holder);
        let arguments = fills.map(|Fill { slot, span, found }| {
            let value = match found {
                &Found::Thing(thing) => id(thing)?,
                Found::Unsure(things) => {
                    id(bare::choose(scope, &command.words, span.clone(), things).ok()??)?
                }
                &Found::Number(number) => Value::Int(number),
                Found::Words => {
                    let typed = &world.resource::<Conversation>().typed;
                    Value::Text(typed.text_of(world, &command.words, span.clone()))
                }
                Found::Nothing | Found::WrongThing => return None,
            };
            Some((slot.name().into(), value))
        });
        arguments.collect()
    }

    fn joined(mut self, other: Self) -> Self {
        self.fills.extend(other.fills);
        self.loose += other.loose;
        self
    }
}

/// Some terms of a command, each with its part of the command's words.
#[derive(Clone, Default)]
struct Terms<'a> {
    terms: Vec<Term<'a>>,
    spans: Vec<Range<usize>>,
    /// The words of a list that are among the terms. They name several things, so fill no noun slot.
    list: Range<usize>,
}

impl<'a> Terms<'a> {
    fn of_words(words: &'a [Id], span: Range<usize>) -> Self {
        let positions = (span.start..span.end.min(words.len())).filter(|&at| !is_break(&words[at]));
        let (terms, spans) = (positions.map(|at| (Term::Word(&words[at]), at..at + 1))).unzip();
        Self {
            terms,
            spans,
            list: 0..0,
        }
    }

    fn append(&mut self, other: &Self) {
        self.terms.extend(&other.terms);
        self.spans.extend_from_slice(&other.spans);
    }

    fn span(&self, terms: Range<usize>) -> Range<usize> {
        let (start, end) = (self.spans[terms.start].start, self.spans[terms.end - 1].end);
        // The nouns of a command from a damaged save may overlap.
        start..end.max(start)
    }
}

/// One way to match some words of a phrase against some terms.
struct Step {
    words: usize,
    terms: usize,
    loose: usize,
    fill: Option<Fill>,
}

impl<'a> Matcher<'a> {
    /// The best fit to the whole command, or else one for each member of its list.
    pub(super) fn fillings(&self) -> Vec<Filling> {
        let noun = &self.command.nouns[0];
        let as_words = || Terms::of_words(&self.command.words, noun.span.clone());
        match &noun.referents[..] {
            [] => Vec::from_iter(self.fill(as_words())),
            // "The oak door" may be taken for an exit, and still name a thing.
            [Referent::Direction(_)] => {
                let fits = [self.noun_terms(noun, noun.referents.first()), as_words()];
                Vec::from_iter(best(fits.into_iter().filter_map(|it| self.fill(it))))
            }
            [only] => Vec::from_iter(self.fill(self.noun_terms(noun, Some(only)))),
            members => {
                let list = noun.span.clone();
                let whole = self.fill(Terms { list, ..as_words() });
                if let Some(whole) = whole.filter(|it| it.flaws() == 0) {
                    return vec![whole];
                }
                let fill = |(at, member)| {
                    let filling = self.fill(self.noun_terms(noun, Some(member)))?;
                    let member = Some(at);
                    Some(Filling { member, ..filling })
                };
                members.iter().enumerate().filter_map(fill).collect()
            }
        }
    }

    fn noun_terms(&self, noun: &'a Noun, referent: Option<&'a Referent>) -> Terms<'a> {
        let (words, typed) = (&self.command.words, self.command.typed(noun));
        if let Some(Referent::Unknown(unknown)) = referent {
            let mut starts = noun.span.clone().take(typed.len());
            let start = starts.find(|&at| words[at..].starts_with(unknown));
            return Terms::of_words(words, start.map_or(0..0, |at| at..at + unknown.len()));
        }
        match self.terms(referent, typed)[..] {
            [term @ (Term::Thing(..) | Term::Way(..))] if !typed.is_empty() => Terms {
                terms: vec![term],
                spans: vec![noun.span.clone()],
                list: 0..0,
            },
            _ => Terms::of_words(words, noun.span.clone()),
        }
    }

    /// The best fit with these terms as the first noun, by a reading of the verb or word for word.
    fn fill(&self, first: Terms<'a>) -> Option<Filling> {
        let (command, other) = (self.command, &self.command.nouns[1]);
        let nouns = [first, self.noun_terms(other, other.referents.first())];
        let readings = (self.readings.iter()).filter(|it| command.verb.as_ref() == Some(&it.verb));
        let by_reading = readings.filter_map(|reading| {
            let [first, second] = reading.nouns.clone().map(|span| &self.phrase[span]);
            let filling = Filling {
                is_anchored: true,
                ..self.align(first, &nouns[0], false)?
            };
            // As without slots, a second noun that the phrase leaves out can be anything.
            match (second, &nouns[1].terms[..]) {
                ([], _) => Some(filling),
                (_, []) => None,
                _ => Some(filling.joined(self.align(second, &nouns[1], false)?)),
            }
        });
        let mut sentence = Terms {
            list: nouns[0].list.clone(),
            ..default()
        };
        for at in 0..command.words.len() {
            match command.nouns.iter().position(|it| it.span.contains(&at)) {
                Some(noun) if command.nouns[noun].span.start == at => sentence.append(&nouns[noun]),
                Some(_) => {}
                None => sentence.append(&Terms::of_words(&command.words, at..at + 1)),
            }
        }
        best(by_reading.chain(self.align(&self.phrase, &sentence, true)))
    }

    /// The best way for `phrase` to cover exactly `terms`. If `may_end_early`, they may end before
    /// one of its slots.
    fn align(&self, phrase: &[Id], terms: &Terms<'_>, may_end_early: bool) -> Option<Filling> {
        let length = terms.terms.len();
        // For each number of words, the best way to have covered each number of terms.
        let mut reached = vec![vec![None::<Filling>; length + 1]; phrase.len() + 1];
        reached[0][0] = Some(default());
        let mut endings = Vec::new();
        for (word, term) in (0..phrase.len()).flat_map(|it| (0..=length).map(move |at| (it, at))) {
            let Some(so_far) = reached[word][term].take() else {
                continue;
            };
            for step in self.steps(phrase, word, terms, term) {
                let is_flawed = step.fill.as_ref().is_some_and(|it| it.found.is_flaw());
                let loose = so_far.loose + step.loose;
                let cost = (so_far.flaws() + usize::from(is_flawed), loose);
                let rival = &mut reached[word + step.words][term + step.terms];
                if rival.as_ref().is_none_or(|it| cost < it.cost()) {
                    let next = rival.insert(so_far.clone());
                    next.loose = loose;
                    next.is_anchored |= step.fill.is_none() && phrase[word] != STAR;
                    next.fills.extend(step.fill);
                }
            }
            let next_slot = || phrase[word..].iter().position(is_slot);
            if let Some(count) = (may_end_early && term == length).then(next_slot).flatten() {
                let own_words = phrase[word..word + count].iter().filter(|it| **it != STAR);
                let unfinished = Some(own_words.cloned().collect());
                endings.push(Filling {
                    unfinished,
                    ..so_far
                });
            }
        }
        best((reached[phrase.len()][length].take().into_iter()).chain(endings))
    }

    /// Each way to go on from these positions in the phrase and in the terms.
    fn steps(&self, phrase: &[Id], word: usize, terms: &Terms<'_>, term: usize) -> Vec<Step> {
        let rest = &terms.terms[term..];
        let step = |words, terms, loose, fill| Step {
            words,
            terms,
            loose,
            fill,
        };
        if phrase[word] == STAR {
            return (0..=rest.len()).map(|it| step(1, it, it, None)).collect();
        }
        let Some(slot) = Slot::of_word(&phrase[word]) else {
            let own_words = phrase[word..].iter().take(LONGEST_NAME);
            let most = own_words.take_while(|it| **it != STAR && !is_slot(it));
            let steps = (1..=most.count()).flat_map(|length| {
                let longer = (word > 1).then(|| &phrase[word - 1..word + length]);
                let runs = self.lengths_meaning(&phrase[word..word + length], longer, rest);
                runs.into_iter().map(move |it| step(length, it, 0, None))
            });
            return steps.collect();
        };
        let mut steps = Vec::new();
        // The parser has made one term of "3 coins", which the rest of the phrase still has to match.
        if let (Slot::Number, Some(&Term::Thing(_, Some(count), _))) = (slot, rest.first()) {
            let (span, found) = (terms.span(term..term + 1), Found::Number(count.into()));
            steps.push(step(1, 0, 0, Some(Fill { slot, span, found })));
        }
        for length in 1..=rest.len() {
            let span = terms.span(term..term + length);
            if slot.is_noun() && span.start < terms.list.end && terms.list.start < span.end {
                break;
            }
            let found = self.find(slot, &rest[..length], span.clone());
            let loose = match found {
                Found::Words | Found::Nothing => length,
                Found::Number(_) => 0,
                // Any words of a name will do, but a whole name is likelier.
                _ => usize::from(!self.scope.is_whole_name(&self.command.words[span.clone()])),
            };
            let fill = Some(Fill { slot, span, found });
            steps.push(step(1, length, loose, fill));
        }
        steps
    }

    /// What these terms are, as the filling of a slot.
    fn find(&self, slot: Slot, terms: &[Term<'_>], span: Range<usize>) -> Found {
        let (vocabulary, words) = (self.scope.vocabulary, &self.command.words[span.clone()]);
        let is_word = |term: &Term<'_>| matches!(term, Term::Word(_));
        match (slot, terms) {
            (Slot::Words, _) => Found::Words,
            _ if terms.len() > 2 * LONGEST_NAME => Found::Nothing,
            (Slot::Number, _) => {
                // "Two of them".
                let is_followed = span.end < self.command.words.len();
                let number = match words.split_last() {
                    Some((of, number)) if is_followed && vocabulary.is(Class::Of, of) => number,
                    _ => words,
                };
                (vocabulary.whole_number(number)).map_or(Found::Nothing, Found::Number)
            }
            // A script may have moved the thing since the command was parsed.
            (_, &[Term::Thing(thing, ..)]) if is_in_reach(self.scope.world, thing) => {
                self.suit(slot, vec![thing], true)
            }
            _ if terms.iter().all(is_word) => {
                let may_count = !self.phrase.iter().any(|it| *it == Slot::Number.word());
                let things = bare::candidates(&self.scope, words, may_count);
                let is_pronoun = words.last().is_some_and(|it| vocabulary.is(Class::It, it));
                let is_sure = things.len() == 1 && !is_pronoun;
                self.suit(slot, things, is_sure)
            }
            _ => Found::Nothing,
        }
    }

    /// Keeps those of the named things that can fill the slot.
    fn suit(&self, slot: Slot, mut things: Vec<Entity>, is_sure: bool) -> Found {
        if things.is_empty() {
            return Found::Nothing;
        }
        let world = self.scope.world;
        if slot == Slot::Holder {
            let is_held_by =
                |it, holder| it == holder || rules::stack_of(world, it) == Some(holder);
            things.retain(|&it| self.holder.is_some_and(|holder| is_held_by(it, holder)));
        }
        match things[..] {
            [] => Found::WrongThing,
            [thing] if is_sure => Found::Thing(thing),
            _ => Found::Unsure(things),
        }
    }
}

pub(super) fn is_slot(word: &Id) -> bool {
    Slot::of_word(word).is_some()
}

fn best(fillings: impl Iterator<Item = Filling>) -> Option<Filling> {
    fillings.min_by_key(Filling::cost)
}
