//! Commands about several things, where they can do what one thing at a time cannot.

use std::cmp::Reverse;

use bevy::prelude::*;
use indexmap::IndexMap;
use wayfarer_game::internal::tile_of;
use wayfarer_world::{
    Stack,
    internal::{self, VerbInfo},
    rules,
};

use super::Builder;
use crate::solve::{
    moves::{Kind, Move},
    noun::Noun,
};

/// The most lists that are tried for one verb and second noun.
const MOST_LISTS: usize = 512;
/// The longest list that is tried in every order, where the order can matter.
const MOST_ORDERED: usize = 4;

/// What the lists of one verb can be made of, by their second noun.
#[derive(Default)]
pub(super) struct Members(IndexMap<Option<Noun>, Vec<Member>>);

#[derive(Clone)]
struct Member {
    /// A list has one of these, or none.
    portions: Vec<Noun>,
    kind: Kind,
}

impl Members {
    pub fn add(&mut self, other: Option<Noun>, portions: Vec<Noun>, kind: Kind) {
        self.0
            .entry(other)
            .or_default()
            .push(Member { portions, kind });
    }
}

impl Builder<'_> {
    /// Whether one command can be told from several that move the same things.
    pub(super) fn lists_count(&self) -> bool {
        self.turns_count || self.facts.lists_count
    }

    pub(super) fn lists(&mut self, verb: &VerbInfo, mut members: Members) {
        if self.lists_count() || self.phrases_ask_position() {
            self.add_phrase_nouns(verb, &mut members);
        }
        for (other, mut members) in members.0 {
            let mut named = (members.iter().map(|it| &it.portions[0])).chain(&other);
            if !self.lists_count() && !named.any(|noun| self.is_worth_leading_to(noun)) {
                continue;
            }
            if !self.tries_all && members.len() > 1 {
                return self.doubt(super::LISTS_LEFT_OUT.into());
            }
            // What is in a bag can be moved only before the bag is.
            members.sort_by_key(|it| Reverse(self.depth(&it.portions[0])));
            let lists = combinations(&members);
            if lists.is_none() {
                self.doubt(format!(
                    "over {MOST_LISTS} lists of things can be typed at once, where that may matter"
                ));
            }
            if lists.is_none() || self.has_twin_piles(&members) {
                let all = internal::all_word(self.world).map(Noun::Words);
                all.into_iter()
                    .for_each(|all| self.add_list(verb, all, &other, Kind::Plain, None));
            }
            let mut lists = lists.unwrap_or_default();
            if self.lists_count() && self.phrases.follows_list_order(&verb.id) {
                lists = self.in_every_order(lists);
            }
            for (list, kind) in lists {
                if list.len() > 1 && self.lists_count() {
                    let is_all = list.len() == members.len();
                    let alias = internal::all_word(self.world).filter(|_| is_all);
                    self.add_list(verb, Noun::List(list.clone()), &other, kind, alias);
                }
                self.add_led_lists(verb, &list, &other, kind);
            }
        }
    }

    fn in_every_order(&mut self, lists: Vec<(Vec<Noun>, Kind)>) -> Vec<(Vec<Noun>, Kind)> {
        let mut ordered = Vec::new();
        for (list, kind) in lists {
            if list.len() <= MOST_ORDERED {
                ordered.extend(orders(&list).into_iter().map(|it| (it, kind)));
            } else {
                self.doubt(format!(
                    "the order of a list of over {MOST_ORDERED} things may matter to a phrase with slots"
                ));
                ordered.push((list, kind));
            }
        }
        ordered
    }

    /// A phrase takes its noun out of a list, whether or not that is a thing in reach.
    fn add_phrase_nouns(&self, verb: &VerbInfo, members: &mut Members) {
        let phrases = self.phrases.nouns.iter();
        let phrases = phrases.filter(|(id, _)| id.as_ref().is_none_or(|id| *id == verb.id));
        for (_, nouns) in phrases.clone().filter(|(_, nouns)| !nouns.is_empty()) {
            let own_group = nouns.get(1).cloned().map(Noun::Words);
            members.0.entry(own_group).or_default();
        }
        let mut nouns: Vec<_> = phrases.filter_map(|(_, nouns)| nouns.first()).collect();
        if !nouns.is_empty() {
            nouns.extend(&self.phrases.rest_of_list);
        }
        for noun in nouns {
            for group in members.0.values_mut() {
                let portions = vec![Noun::Words(noun.clone())];
                let is_known = |it: &Member| it.portions[0].is_written(self.world, noun);
                match group.iter_mut().find(|it| is_known(it)) {
                    Some(member) => member.kind = Kind::Plain,
                    None => group.push(Member {
                        portions,
                        kind: Kind::Plain,
                    }),
                }
            }
        }
    }

    fn phrases_ask_position(&self) -> bool {
        self.menu.region.is_some() && self.phrases.asks_position
    }

    /// Whether it may matter that the player deals with this noun from beside something else.
    fn is_worth_leading_to(&self, noun: &Noun) -> bool {
        let mut phrase_nouns = self.phrases.nouns.iter().flat_map(|(_, nouns)| nouns);
        self.is_beyond_region(noun)
            || (self.phrases_ask_position()
                && phrase_nouns.any(|it| noun.is_written(self.world, it)))
    }

    fn depth(&self, noun: &Noun) -> usize {
        let thing = noun.things().first().copied();
        std::iter::successors(thing, |&it| rules::location(self.world, it)).count()
    }

    /// Two piles of one stack have one name, so only `all` moves both.
    fn has_twin_piles(&self, members: &[Member]) -> bool {
        let things = members.iter().flat_map(|it| it.portions[0].things());
        let mut stacks: Vec<_> = things
            .filter_map(|it| Some(self.world.get::<Stack>(it)?.of))
            .collect();
        stacks.sort_unstable();
        stacks.windows(2).any(|pair| pair[0] == pair[1])
    }

    fn add_list(
        &mut self,
        verb: &VerbInfo,
        list: Noun,
        other: &Option<Noun>,
        kind: Kind,
        alias: Option<String>,
    ) {
        let with_other = |first| Vec::from_iter([first].into_iter().chain(other.clone()));
        let alias = alias.and_then(|all| {
            let lines = self
                .phrases
                .lines(self.world, verb, &with_other(Noun::Words(all)));
            lines.first().cloned()
        });
        self.add(
            verb,
            &with_other(list),
            Move {
                kind,
                alias,
                is_list: true,
                ..default()
            },
        );
    }

    /// On a map, the player walks only to the first thing of a list that is not at hand, and deals
    /// with the others from there. Any thing with a tile can lead a list in that way.
    fn add_led_lists(&mut self, verb: &VerbInfo, list: &[Noun], other: &Option<Noun>, kind: Kind) {
        let world = self.world;
        for &lead in self
            .in_reach
            .iter()
            .filter(|_| self.menu.region.is_some())
            .collect::<Vec<_>>()
        {
            let (own, rest): (Vec<_>, Vec<_>) =
                list.iter().cloned().partition(|it| it.things() == [lead]);
            let mut named = rest.iter().chain(other);
            let Some(tile) =
                tile_of(world, lead).filter(|_| named.any(|it| self.is_worth_leading_to(it)))
            else {
                continue;
            };
            let first = own.into_iter().next().unwrap_or(Noun::Thing(lead));
            let led = Noun::List([first].into_iter().chain(rest).collect());
            let nouns = Vec::from_iter([led].into_iter().chain(other.clone()));
            for line in self.phrases.lines(world, verb, &nouns).iter() {
                let played = Move {
                    kind,
                    is_list: true,
                    ..Move::of_line(line)
                };
                self.add_a_step_from(played, tile);
            }
        }
    }
}

/// The list in each order, starting with its own.
fn orders(list: &[Noun]) -> Vec<Vec<Noun>> {
    if list.len() < 2 {
        return vec![list.to_vec()];
    }
    let starting_with = |first: usize| {
        let rest = [&list[..first], &list[first + 1..]].concat();
        (orders(&rest).into_iter()).map(move |rest| [&list[first..=first], &rest].concat())
    };
    (0..list.len()).flat_map(starting_with).collect()
}

/// Each list of one member or more, with how far it sets the player back, unless there are too many.
fn combinations(members: &[Member]) -> Option<Vec<(Vec<Noun>, Kind)>> {
    let mut lists = vec![(Vec::new(), Kind::Futile)];
    for Member { portions, kind } in members {
        // One pile alone is no list, however many parts it has.
        if members.len() > 1 && lists.len() * (portions.len() + 1) > MOST_LISTS {
            return None;
        }
        let longer = lists.iter().flat_map(|(list, so_far)| {
            let kind = if *kind == Kind::Futile {
                *so_far
            } else {
                *kind
            };
            (portions.iter()).map(move |it| ([&list[..], std::slice::from_ref(it)].concat(), kind))
        });
        lists.extend(longer.collect::<Vec<_>>());
    }
    lists.remove(0);
    Some(lists)
}
