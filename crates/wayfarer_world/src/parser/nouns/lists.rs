//! Nouns that mean several things: lists, plurals and `all`, with their exceptions.

use std::ops::Range;

use bevy::{ecs::entity::EntityHashSet, platform::collections::HashMap, prelude::*};
use wayfarer_core::Id;

use super::{Ambiguity, Resolver};
use crate::{
    Stack,
    parser::{
        Class, Referent,
        words::{is_break, name_with_breaks},
    },
    rules::{self, has},
};

/// The most pieces between breaks that are tried as one name.
const MOST_PIECES: usize = 8;

impl Resolver<'_> {
    /// Divides a noun at its "except", into what comes before and what is left out.
    pub(super) fn split_exception(&self, span: Range<usize>) -> [Range<usize>; 2] {
        let is_except =
            |&at: &usize| self.is(Class::Except, at) && !self.scope.is_inside_name(self.words, at);
        match (span.start + 1..span.end.saturating_sub(1)).find(is_except) {
            Some(at) => [span.start..at, at + 1..span.end],
            None => [span, 0..0],
        }
    }

    /// `late_exception` follows the second noun, as in "take all from box except coins".
    pub(super) fn several(
        &self,
        span: Range<usize>,
        late_exception: Range<usize>,
    ) -> Result<Vec<Referent>, Ambiguity> {
        let [list, exception] = self.split_exception(span);
        let mut referents = Vec::new();
        for member in self.members(list) {
            referents.extend(self.group(member)?);
        }
        let mut referents = self.without_repeats(referents);
        for member in [exception, late_exception]
            .into_iter()
            .flat_map(|it| self.members(it))
        {
            if !self.leave_out(&mut referents, member.clone()) {
                return Ok(vec![self.unknown(member)]);
            }
        }
        Ok(referents)
    }

    /// A thing that is named twice is meant once, but "2 nuts and 2 nuts" are four.
    fn without_repeats(&self, mut referents: Vec<Referent>) -> Vec<Referent> {
        let world = self.scope.world;
        let mut times = HashMap::<_, u32>::new();
        referents.retain(|it| {
            let times = times.entry(it.clone()).or_default();
            *times += 1;
            *times == 1
        });
        for referent in &mut referents {
            let times = times[&*referent];
            if let Referent::Thing(id, Some(count)) = referent
                && rules::thing(world, &*id).is_some_and(|it| has::<Stack>(world, it))
            {
                *count = count.saturating_mul(times);
            }
        }
        referents
    }

    /// The parts of a list. A break inside a name, as in "salt and pepper", separates nothing.
    fn members(&self, span: Range<usize>) -> Vec<Range<usize>> {
        let (mut pieces, mut start) = (Vec::new(), span.start);
        for piece in self.words[span].split(is_break) {
            pieces.extend((!piece.is_empty()).then_some(start..start + piece.len()));
            start += piece.len() + 1;
        }
        let (mut members, mut rest) = (Vec::new(), &pieces[..]);
        while let Some(first) = rest.first() {
            let mut lengths = (2..=rest.len().min(MOST_PIECES)).rev();
            let length = lengths
                .find(|&it| self.is_one_name(&rest[..it]))
                .unwrap_or(1);
            members.push(first.start..rest[length - 1].end);
            rest = &rest[length..];
        }
        members
    }

    /// "Lamp and oil" are two things where each names one, even if there is lamp oil. A name that
    /// is written with the break wins if it is whole, and its end does unless each piece is whole.
    fn is_one_name(&self, pieces: &[Range<usize>]) -> bool {
        let scope = self.scope;
        let (_, name) = self.counted(pieces[0].start..pieces[pieces.len() - 1].end);
        let name = &self.words[name];
        let is_noun = |piece: &Range<usize>| {
            let (_, name) = self.counted(piece.clone());
            name.is_empty() || scope.is_noun(&self.words[name])
        };
        let is_whole =
            |piece: &Range<usize>| scope.is_whole_name(&self.words[self.counted(piece.clone()).1]);
        let things = scope.named(name);
        let is_written_so = || {
            things.iter().any(|&it| scope.has_name_ending(it, name))
                && (scope.is_whole_name(name) || !pieces.iter().all(is_whole))
        };
        if things.is_empty() {
            // A thing that is elsewhere is missed once, by its whole name.
            let is_here =
                |piece: &Range<usize>| !scope.named(&self.words[piece.clone()]).is_empty();
            return name_with_breaks(scope.world, name).is_some() && !pieces.iter().any(is_here);
        }
        is_written_so() || !pieces.iter().all(is_noun)
    }

    /// What one member of a list means.
    fn group(&self, span: Range<usize>) -> Result<Vec<Referent>, Ambiguity> {
        let (world, words) = (self.scope.world, &self.words[span.clone()]);
        if self.is(Class::All, span.start)
            && (words.len() == 1 || self.scope.named(words).is_empty())
        {
            return Ok(self.all_of(self.after_of(span.start + 1..span.end)));
        }
        if words.len() == 2 && self.is(Class::It, span.start) && self.is(Class::All, span.end - 1) {
            return Ok(self.all_of(span.start..span.end - 1));
        }
        let (count, name) = self.counted(span.clone());
        let name = &self.words[name];
        let pronoun = self.pronoun(name);
        if let (None, Some(things @ [_, _, ..])) = (count, pronoun.as_deref()) {
            let stack = |&it: &Entity| rules::stack_of(world, it);
            let kinds = things.chunk_by(|a, b| stack(a).is_some() && stack(a) == stack(b));
            let preferred = kinds.flat_map(|piles| {
                let mut piles = piles.to_vec();
                self.prefer(&mut piles, true);
                self.prefer_put_away(&mut piles);
                piles
            });
            return Ok(self.referents(&Vec::from_iter(preferred)));
        }
        let mut things = pronoun.unwrap_or_else(|| self.scope.named_as_plural(name));
        if things.is_empty() && count > Some(1) {
            things = self.scope.named(name);
        }
        if things.len() < 2 || things.iter().any(|&it| has::<Stack>(world, it)) {
            return Ok(vec![self.one(span, true)?]);
        }
        self.prefer(&mut things, true);
        rules::keep_reachable(world, &mut things);
        match (count.map(|it| it as usize), self.scope.are_alike(&things)) {
            // The rule says that there are too few.
            (Some(wanted), true) if wanted > things.len() => {
                return Ok(Vec::from_iter(self.referent(things[0], count)));
            }
            (Some(wanted), true) => {
                things.sort_by_cached_key(|&it| rules::steps_to(world, it));
                things.truncate(wanted);
            }
            (Some(wanted), false) if wanted < things.len() => {
                return Err(self.which(&things, span, true));
            }
            _ => {}
        }
        Ok(self.referents(&things))
    }

    /// `all`, or only what the words in `span` name. A count there changes nothing.
    fn all_of(&self, span: Range<usize>) -> Vec<Referent> {
        let (_, name) = self.counted(span.clone());
        let mut things = self.all();
        if !name.is_empty() {
            let named = self.all_named(&self.words[name]);
            if named.is_empty() {
                return vec![self.unknown(span)];
            }
            things.retain(|it| named.contains(it));
        }
        self.referents(&things)
    }

    fn all(&self) -> Vec<Entity> {
        let world = self.scope.world;
        let belongs = |&thing: &Entity| match self.other {
            _ if rules::is_scenery(world, thing) => false,
            Some(other) if self.verb.other_is_source => {
                rules::location(world, thing) == Some(other)
            }
            other => other != Some(thing) && (self.verb.in_all)(world, thing),
        };
        let things = self.scope.things().iter().copied();
        let mut things = things.filter(belongs).collect();
        rules::keep_reachable(world, &mut things);
        things
    }

    /// Everything in reach that the words fit, however well.
    fn all_named(&self, words: &[Id]) -> EntityHashSet {
        if let Some(things) = self.pronoun(words) {
            return things.into_iter().collect();
        }
        let (scope, plain) = (self.scope, self.scope.vocabulary.plain(words));
        let things = scope.things().iter().copied();
        let fitting = things.filter(|&it| scope.fit(it, &plain).is_some());
        fitting.chain(scope.named_as_plural(words)).collect()
    }

    /// Takes what the words in `span` name out of `referents`, or as many as they count. Says
    /// whether they name anything.
    fn leave_out(&self, referents: &mut Vec<Referent>, span: Range<usize>) -> bool {
        let world = self.scope.world;
        let (count, name) = self.counted(span.clone());
        let named = (!name.is_empty()).then(|| self.all_named(&self.words[name]));
        let mut left = count.or(self.singles.contains(&span.start).then_some(1));
        referents.retain_mut(|referent| {
            let Referent::Thing(id, portion) = referent else {
                return true;
            };
            let is_named = |it: &Entity| named.as_ref().is_none_or(|named| named.contains(it));
            let Some(thing) = rules::thing(world, &*id).filter(is_named) else {
                return true;
            };
            let Some(left) = &mut left else {
                return false;
            };
            let size = portion.unwrap_or_else(|| rules::count(world, thing));
            let spared = size.min(*left);
            *left -= spared;
            if spared > 0 {
                *portion = Some(size - spared);
            }
            spared < size
        });
        named.is_none_or(|named| !named.is_empty())
    }

    fn referents(&self, things: &[Entity]) -> Vec<Referent> {
        let referents = things.iter().filter_map(|&it| self.referent(it, None));
        referents.collect()
    }
}
