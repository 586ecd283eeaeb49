//! Decides what a command's nouns mean.

pub(super) mod bare;
mod lists;

use std::ops::Range;

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use wayfarer_core::Id;

use super::{
    Class, Conversation, PlayerCommand, Referent, Scope,
    command::Noun,
    grammar::Reading,
    pronouns, scripts, slots, split_words,
    trace::ParserTrace,
    words::{direction_word, thing_word},
};
use crate::{
    Closed, Item, Lock, Stack,
    progress::id_of,
    rules::{self, has},
    verbs::{BACK, Verb, Verbs},
};

/// A noun that could mean several things.
pub(super) struct Ambiguity {
    pub span: Range<usize>,
    /// The word that would name each exactly.
    pub options: Vec<Id>,
    /// Whether the verb could take them all.
    pub many: bool,
}

/// What one command of a line means to the parser's verbs.
pub(super) fn understand(scope: &Scope<'_>, typed: &[Id]) -> Result<PlayerCommand, Ambiguity> {
    understand_or_ask(scope, typed, |_| None)
}

/// As [`understand`], but words that only the scripts' phrases know can be ambiguous too.
///
/// A noun for a slot that needs no question is replaced in `typed` by the word for exactly its thing,
/// so that it keeps its meaning when the pronouns change or the player walks.
pub(super) fn understand_with_phrases(
    scope: &Scope<'_>,
    typed: &mut Vec<Id>,
) -> Result<PlayerCommand, Ambiguity> {
    let ask = |command: &PlayerCommand| {
        slots::ambiguity(scope, command).or_else(|| scripts::ambiguity(scope, command))
    };
    loop {
        match understand_or_ask(scope, typed, ask) {
            Err(Ambiguity { span, options, .. })
                if options.len() == 1 && typed[span.clone()] != options =>
            {
                typed.splice(span, options);
            }
            understood => return understood,
        }
    }
}

/// The span of an ambiguity is in `typed`, which has articles that the command lacks.
fn understand_or_ask(
    scope: &Scope<'_>,
    typed: &[Id],
    ask: impl Fn(&PlayerCommand) -> Option<Ambiguity>,
) -> Result<PlayerCommand, Ambiguity> {
    let is_article = |at| scope.vocabulary.is_counting_article(typed, at);
    let kept: Vec<_> = (0..typed.len()).filter(|&at| !is_article(at)).collect();
    let words: Vec<_> = kept.iter().map(|&at| typed[at].clone()).collect();
    let follows_article = |&at: &usize| kept[at].checked_sub(1).is_some_and(is_article);
    let singles: Vec<_> = (0..words.len()).filter(follows_article).collect();
    resolve(scope, &words, &singles)
        .and_then(|command| ask(&command).map_or(Ok(command), Err))
        .map_err(|ambiguity| Ambiguity {
            span: kept[ambiguity.span.start]..kept[ambiguity.span.end - 1] + 1,
            ..ambiguity
        })
}

/// The first reading whose nouns all mean something, or else the likeliest. Those that leave every
/// name whole come first.
pub(super) fn resolve(
    scope: &Scope<'_>,
    words: &[Id],
    singles: &[usize],
) -> Result<PlayerCommand, Ambiguity> {
    ParserTrace::add_words(scope.world, words);
    let mut readings = scope.vocabulary.readings(words);
    let mut is_in_name = vec![None; words.len()];
    let mut cuts_name = |reading: &Reading| {
        let mut own_words =
            (0..words.len()).filter(|at| reading.nouns.iter().all(|noun| !noun.contains(at)));
        own_words.any(|at| *is_in_name[at].get_or_insert_with(|| scope.is_inside_name(words, at)))
    };
    if readings.first().is_some_and(&mut cuts_name) {
        readings.sort_by_cached_key(|it| !it.is_complete() || cuts_name(it));
    }
    let mut likeliest = None;
    for reading in readings {
        let Some(verb) = scope.world.resource::<Verbs>().get(&reading.verb) else {
            continue;
        };
        let is_cut = cuts_name(&reading);
        let command = Resolver {
            scope,
            verb,
            words,
            singles,
            other: None,
        }
        .command(reading)?;
        // "Put ship in bottle" is about one thing, if both nouns mean the ship in a bottle.
        let [first, second] = command.nouns.each_ref().map(|noun| &noun.referents);
        let names_one_twice = is_cut && !first.is_empty() && first == second;
        if !command.has_unknown_noun() && !names_one_twice {
            return Ok(command);
        }
        likeliest.get_or_insert(command);
    }
    Ok(likeliest.unwrap_or_else(|| PlayerCommand::of_words(words)))
}

struct Resolver<'a> {
    scope: &'a Scope<'a>,
    verb: &'a Verb,
    words: &'a [Id],
    /// The positions of the words that followed "a" or "an".
    singles: &'a [usize],
    /// The second noun, once it is known to be a thing.
    other: Option<Entity>,
}

impl Resolver<'_> {
    fn command(mut self, reading: Reading) -> Result<PlayerCommand, Ambiguity> {
        let [first, second] = reading.nouns;
        let world = self.scope.world;
        let [other, exception] = match self.verb.many {
            true => self.split_exception(second.clone()),
            false => [second.clone(), 0..0],
        };
        let other = (!other.is_empty())
            .then(|| self.one(other, false))
            .transpose()?;
        self.other = other
            .as_ref()
            .and_then(|other| rules::thing(world, other.thing()?));
        let referents = match first.is_empty() {
            _ if self.verb.id == BACK => {
                Vec::from_iter(rules::way_back(world).map(Referent::Direction))
            }
            true => Vec::new(),
            false if self.verb.is_map_verb => {
                vec![self.unknown(first.clone())]
            }
            false if self.verb.many => self.several(first.clone(), exception)?,
            false => vec![self.one(first.clone(), true)?],
        };
        Ok(PlayerCommand {
            verb: Some(reading.verb),
            words: self.words.to_vec(),
            nouns: [
                Noun {
                    span: first,
                    referents,
                },
                Noun {
                    span: second,
                    referents: Vec::from_iter(other),
                },
            ],
            unfinished: reading.unfinished,
            ..default()
        })
    }

    fn is(&self, class: Class, at: usize) -> bool {
        self.scope.vocabulary.is(class, &self.words[at])
    }

    /// The count that the words start with, unless it is part of a name, and the words after it.
    fn counted(&self, span: Range<usize>) -> (Option<u32>, Range<usize>) {
        let words = &self.words[span.clone()];
        match self.scope.vocabulary.leading_count(words) {
            Some((count, length)) if self.scope.named(words).is_empty() => {
                (Some(count), self.after_of(span.start + length..span.end))
            }
            _ => (None, span),
        }
    }

    /// The span without the "of" of "two of them".
    fn after_of(&self, span: Range<usize>) -> Range<usize> {
        span.start + usize::from(span.len() > 1 && self.is(Class::Of, span.start))..span.end
    }

    /// What a pronoun stands for, as far as it is in reach. Of a stack, that is every pile.
    fn pronoun(&self, words: &[Id]) -> Option<Vec<Entity>> {
        let world = self.scope.world;
        let meant = pronouns::meaning(self.scope, words)?;
        let ranks: EntityHashMap<_> = meant.into_iter().zip(0..).collect();
        let rank = |&it: &Entity| ranks.get(&rules::stack_of(world, it).unwrap_or(it));
        let mut things = self.scope.things().to_vec();
        things.retain(|it| rank(it).is_some());
        things.sort_by_key(rank);
        Some(things)
    }

    fn unknown(&self, span: Range<usize>) -> Referent {
        Referent::Unknown(self.words[span].to_vec())
    }

    fn referent(&self, thing: Entity, count: Option<u32>) -> Option<Referent> {
        Some(Referent::Thing(
            id_of(self.scope.world, thing)?.clone(),
            count,
        ))
    }

    fn one(&self, span: Range<usize>, is_first: bool) -> Result<Referent, Ambiguity> {
        let (world, vocabulary) = (self.scope.world, self.scope.vocabulary);
        let words = &self.words[span.clone()];
        let direction = vocabulary.direction(words).map(Referent::Direction);
        let takes_ways = is_first && self.verb.takes_ways;
        if let (true, Some(direction)) = (takes_ways, &direction) {
            return Ok(direction.clone());
        }
        let (count, name) = self.counted(span.clone());
        let things = self.candidates(&self.words[name.clone()]);
        let names_door = takes_ways && words.iter().any(|word| vocabulary.is(Class::Door, word));
        if names_door
            && !things
                .iter()
                .any(|&thing| (self.verb.prefers)(world, thing))
            && let Some(door) = self.door(name.clone(), things.is_empty())?
        {
            return Ok(Referent::Direction(door));
        }
        let referent = self
            .choose(things, count, name, is_first)?
            .and_then(|thing| {
                let is_one_of_pile = self.singles.contains(&span.start)
                    && has::<Stack>(world, thing)
                    && !self.scope.is_plural_of(thing, words);
                self.referent(thing, count.or(is_one_of_pile.then_some(1)))
            });
        Ok(referent.or(direction).unwrap_or_else(|| self.unknown(span)))
    }

    /// The things of which the words could mean one.
    fn candidates(&self, words: &[Id]) -> Vec<Entity> {
        if let Some(mut things) = self.pronoun(words) {
            let kind = |&it: &Entity| rules::stack_of(self.scope.world, it).unwrap_or(it);
            let last = things.last().map(kind);
            things.retain(|it| Some(kind(it)) == last);
            return things;
        }
        let named = self.scope.named(words);
        if !named.is_empty() {
            return named;
        }
        let things = self.scope.named_as_plural(words);
        if self.scope.are_alike(&things) {
            things
        } else {
            Vec::new()
        }
    }

    /// Keeps the things that suit the verb, if any do.
    fn prefer(&self, things: &mut Vec<Entity>, is_first: bool) {
        let world = self.scope.world;
        if !is_first {
            return narrow(things, |&thing| (self.verb.prefers_other)(world, thing));
        }
        if self.verb.other_is_source && self.other.is_some() {
            narrow(things, |&thing| rules::location(world, thing) == self.other);
        }
        narrow(things, |&thing| (self.verb.prefers)(world, thing));
    }

    /// Of the piles that a pronoun may mean, keeps the one that the player has just put away.
    fn prefer_put_away(&self, piles: &mut Vec<Entity>) {
        let world = self.scope.world;
        let holder = world.resource::<Conversation>().pile_holder.as_ref();
        if let Some(holder) = holder.and_then(|id| rules::thing(world, id)) {
            narrow(piles, |&it| {
                has::<Stack>(world, it) && rules::location(world, it) == Some(holder)
            });
        }
    }

    fn choose(
        &self,
        mut things: Vec<Entity>,
        count: Option<u32>,
        span: Range<usize>,
        is_first: bool,
    ) -> Result<Option<Entity>, Ambiguity> {
        let world = self.scope.world;
        self.prefer(&mut things, is_first);
        if self
            .scope
            .vocabulary
            .is_only(Class::It, &self.words[span.clone()])
        {
            self.prefer_put_away(&mut things);
        }
        if self.scope.are_alike(&things) {
            rules::keep_reachable(world, &mut things);
            narrow(&mut things, |&it| Some(rules::count(world, it)) >= count);
            narrow(&mut things, |&it| {
                let is_packed = rules::location(world, it).is_some_and(|it| has::<Item>(world, it));
                !(is_packed && has::<Stack>(world, it))
            });
            let typed = &self.words[span];
            narrow(&mut things, |&it| {
                let is_stack = rules::stack_of(world, it) == Some(it);
                !is_stack && id_of(world, it).is_some_and(|id| split_words(id) == typed)
            });
            if things.len() > 1 {
                things.sort_by_cached_key(|&it| rules::steps_to(world, it));
            }
            return Ok(things.first().copied());
        }
        Err(self.which(&things, span, is_first && self.verb.many))
    }

    fn which(&self, things: &[Entity], span: Range<usize>, many: bool) -> Ambiguity {
        let ids = things.iter().filter_map(|&it| id_of(self.scope.world, it));
        Ambiguity {
            span,
            options: ids.map(thing_word).collect(),
            many,
        }
    }

    /// The direction of "the north door", or of "the door" if only one can be meant.
    fn door(&self, span: Range<usize>, any_exit: bool) -> Result<Option<Id>, Ambiguity> {
        let (world, words) = (self.scope.world, &self.words[span.clone()]);
        let mut parts = (1..=words.len().min(2))
            .rev()
            .flat_map(|length| words.windows(length));
        if let Some(direction) = parts.find_map(|part| self.scope.vocabulary.direction(part)) {
            return Ok(Some(direction));
        }
        let room = rules::player_room(world).into_iter();
        let mut doors: Vec<_> = room.flat_map(|room| rules::exits(world, room)).collect();
        let can_close = |door| {
            has::<Lock>(world, door) || has::<Closed>(world, door) || rules::is_keyless(world, door)
        };
        if !any_exit || doors.len() > 1 {
            doors.retain(|&(door, _)| can_close(door));
        }
        narrow(&mut doors, |&(door, _)| (self.verb.prefers)(world, door));
        match doors[..] {
            [] => Ok(None),
            [(_, door)] => Ok(Some(door.direction().clone())),
            _ => {
                let options = doors
                    .iter()
                    .map(|(_, door)| direction_word(door.direction()));
                Err(Ambiguity {
                    span,
                    options: options.collect(),
                    many: false,
                })
            }
        }
    }
}

/// Keeps the preferred ones, if there are any.
fn narrow<T>(candidates: &mut Vec<T>, is_preferred: impl Fn(&T) -> bool) {
    if candidates.len() > 1 && candidates.iter().any(&is_preferred) {
        candidates.retain(is_preferred);
    }
}
