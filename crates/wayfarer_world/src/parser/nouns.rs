//! Decides what a command's nouns mean.

use std::ops::Range;

use bevy::prelude::*;
use wayfarer_core::Id;

use super::{
    Class, Conversation, PlayerCommand, Referent, Scope,
    command::Noun,
    grammar::Reading,
    split_words,
    words::{direction_word, is_break, thing_word},
};
use crate::{
    Closed, Item, Lock, Stack, Thing,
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

/// The first reading whose nouns all mean something, or else the likeliest.
pub(super) fn understand(scope: &Scope<'_>, words: &[Id]) -> Result<PlayerCommand, Ambiguity> {
    let mut likeliest = None;
    for reading in scope.vocabulary.readings(words) {
        let Some(verb) = scope.world.resource::<Verbs>().get(&reading.verb) else {
            continue;
        };
        let command = Resolver {
            scope,
            verb,
            words,
            other: None,
        }
        .command(reading)?;
        if !command.has_unknown_noun() {
            return Ok(command);
        }
        likeliest.get_or_insert(command);
    }
    Ok(likeliest.unwrap_or_else(|| PlayerCommand {
        words: words.to_vec(),
        ..default()
    }))
}

struct Resolver<'a> {
    scope: &'a Scope<'a>,
    verb: &'a Verb,
    words: &'a [Id],
    /// The second noun, once it is known to be a thing.
    other: Option<Entity>,
}

impl Resolver<'_> {
    fn command(mut self, reading: Reading) -> Result<PlayerCommand, Ambiguity> {
        let [first, second] = reading.nouns;
        let world = self.scope.world;
        let other = (!second.is_empty())
            .then(|| self.one(second.clone(), false))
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
                vec![Referent::Unknown(self.words[first.clone()].to_vec())]
            }
            false if self.verb.many => self.several(first.clone())?,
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
            is_rest: false,
        })
    }

    fn several(&self, span: Range<usize>) -> Result<Vec<Referent>, Ambiguity> {
        let (vocabulary, words) = (self.scope.vocabulary, &self.words[span.clone()]);
        match words {
            [all] if vocabulary.is(Class::All, all) => return Ok(self.referents(self.all())),
            [it] if vocabulary.is(Class::It, it) && self.it().len() > 1 => {
                return Ok(self.referents(self.it()));
            }
            _ if !self.scope.named(words).is_empty() => return Ok(vec![self.one(span, true)?]),
            [all, rest @ ..] if vocabulary.is(Class::All, all) => return Ok(self.all_of(rest)),
            _ => {}
        }
        let mut referents = Vec::new();
        let mut start = span.start;
        for member in words.split(is_break) {
            let referent = self.one(start..start + member.len(), true)?;
            if !referents.contains(&referent) {
                referents.push(referent);
            }
            start += member.len() + 1;
        }
        Ok(referents)
    }

    /// `all`, less what follows "except", or only what the words after it name.
    fn all_of(&self, words: &[Id]) -> Vec<Referent> {
        let words = words
            .strip_prefix(&[super::words::COMMA.into()])
            .unwrap_or(words);
        let is_except = words
            .first()
            .is_some_and(|it| self.scope.vocabulary.is(Class::Except, it));
        let mut named = Vec::new();
        for member in words[usize::from(is_except)..].split(is_break) {
            let fits = |&thing: &Entity| self.scope.fit(thing, member).is_some();
            let before = named.len();
            named.extend(self.scope.things().iter().copied().filter(fits));
            if named.len() == before {
                return vec![Referent::Unknown(member.to_vec())];
            }
        }
        let mut things = self.all();
        things.retain(|thing| named.contains(thing) != is_except);
        self.referents(things)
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
        let mut things: Vec<_> = (self.scope.things().iter().copied())
            .filter(belongs)
            .collect();
        narrow(&mut things, |&it| rules::steps_to(world, it).is_some());
        things
    }

    fn it(&self) -> Vec<Entity> {
        let ids = self.scope.world.resource::<Conversation>().it.iter();
        let things = ids.filter_map(|id| rules::thing(self.scope.world, id));
        things
            .filter(|thing| self.scope.things().contains(thing))
            .collect()
    }

    fn referents(&self, things: Vec<Entity>) -> Vec<Referent> {
        things
            .into_iter()
            .filter_map(|thing| self.referent(thing, None))
            .collect()
    }

    fn referent(&self, thing: Entity, count: Option<u32>) -> Option<Referent> {
        Some(Referent::Thing(
            id_of(self.scope.world, thing)?.clone(),
            count,
        ))
    }

    fn one(&self, mut span: Range<usize>, is_first: bool) -> Result<Referent, Ambiguity> {
        let (world, vocabulary) = (self.scope.world, self.scope.vocabulary);
        let words = &self.words[span.clone()];
        let direction = vocabulary.direction(words).map(Referent::Direction);
        let takes_ways = is_first && self.verb.takes_ways;
        if let (true, Some(direction)) = (takes_ways, &direction) {
            return Ok(direction.clone());
        }
        let mut count = None;
        let mut things = match vocabulary.is_only(Class::It, words) {
            true => Vec::from_iter(self.it().pop()),
            false => self.scope.named(words),
        };
        if let (true, [number, name @ ..]) = (things.is_empty(), words)
            && let Ok(number @ 1..) = number.parse()
        {
            things = self.scope.named(name);
            count = Some(number);
            span.start += 1;
        }
        let names_door = takes_ways && words.iter().any(|word| vocabulary.is(Class::Door, word));
        if names_door
            && !things
                .iter()
                .any(|&thing| (self.verb.prefers)(world, thing))
            && let Some(door) = self.door(span.clone(), things.is_empty())?
        {
            return Ok(Referent::Direction(door));
        }
        let thing = self.choose(things, count, span, is_first)?;
        let referent = thing
            .and_then(|thing| self.referent(thing, count))
            .or(direction);
        Ok(referent.unwrap_or_else(|| Referent::Unknown(words.to_vec())))
    }

    fn choose(
        &self,
        mut things: Vec<Entity>,
        count: Option<u32>,
        span: Range<usize>,
        is_first: bool,
    ) -> Result<Option<Entity>, Ambiguity> {
        let world = self.scope.world;
        if !is_first {
            narrow(&mut things, |&thing| {
                (self.verb.prefers_other)(world, thing)
            });
        } else {
            if self.verb.other_is_source && self.other.is_some() {
                narrow(&mut things, |&thing| {
                    rules::location(world, thing) == self.other
                });
            }
            narrow(&mut things, |&thing| (self.verb.prefers)(world, thing));
        }
        let name = |&thing: &Entity| world.get::<Thing>(thing).map(Thing::name);
        if things.iter().all(|thing| name(thing) == name(&things[0])) {
            // No answer could tell them apart.
            narrow(&mut things, |&it| rules::steps_to(world, it).is_some());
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
        let ids = things.iter().filter_map(|&thing| id_of(world, thing));
        let many = is_first && self.verb.many;
        Err(Ambiguity {
            span,
            options: ids.map(thing_word).collect(),
            many,
        })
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
        let has_lock = |door| has::<Lock>(world, door) || has::<Closed>(world, door);
        if !any_exit || doors.len() > 1 {
            doors.retain(|&(door, _)| has_lock(door));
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
