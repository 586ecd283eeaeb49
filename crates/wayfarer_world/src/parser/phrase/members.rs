//! Finds the member of a list that a phrase is about, without trying each in turn. Every phrase is
//! offered what is left of `take all` after each one that takes a thing, so a search would be slow.

use std::sync::OnceLock;

use bevy::{ecs::entity::EntityHashMap, prelude::*};

use super::{
    STAR,
    matcher::{Matcher, Term},
};
use crate::{
    parser::{Referent, names::LONGEST_NAME},
    rules,
};

/// The positions of a command's things in its first noun, worked out on first use.
#[derive(Debug, Default)]
pub(crate) struct MemberIndex(OnceLock<Positions>);

#[derive(Debug, Default)]
struct Positions {
    /// A pile is under its stack.
    things: EntityHashMap<usize>,
    first_thing: Option<usize>,
    /// The members that are no things, or that have a count.
    others: Vec<usize>,
}

/// A copy starts empty, since its members may be changed.
impl Clone for MemberIndex {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for MemberIndex {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

fn stack_or_self(world: &World, thing: Entity) -> Entity {
    rules::stack_of(world, thing).unwrap_or(thing)
}

impl Positions {
    fn of(world: &World, members: &[Referent]) -> Self {
        let mut positions = Self::default();
        for (at, member) in members.iter().enumerate() {
            if let Some(thing) = member.thing().and_then(|id| rules::thing(world, id)) {
                let thing = stack_or_self(world, thing);
                positions.things.entry(thing).or_insert(at);
                positions.first_thing.get_or_insert(at);
                if matches!(member, Referent::Thing(_, Some(_))) {
                    positions.others.push(at);
                }
            } else {
                positions.others.push(at);
            }
        }
        positions
    }
}

impl Matcher<'_> {
    /// The position of the first member for which the phrase matches.
    pub(super) fn first_member(&self) -> Option<usize> {
        let (world, vocabulary) = (self.scope.world, self.scope.vocabulary);
        let members = &self.command.nouns[0].referents;
        let positions = (self.command.index.0).get_or_init(|| Positions::of(world, members));
        let mut others = positions.others.iter().copied();
        let other = others.find(|&at| self.fits(Some(&members[at]), false));
        let under_star = positions.first_thing.filter(|_| {
            self.phrase.iter().any(|word| *word == STAR) && self.fits_terms(vec![Term::Called(&[])])
        });
        let names = (1..=LONGEST_NAME).flat_map(|length| self.phrase.windows(length));
        let named = names.filter_map(|name| {
            let things = vocabulary.things_maybe_called(world, name);
            if things.is_empty() || !self.fits_terms(vec![Term::Called(name)]) {
                return None;
            }
            let position = |&thing: &Entity| {
                let at = positions.things.get(&stack_or_self(world, thing))?;
                self.designates(name, thing).then_some(*at)
            };
            things.iter().filter_map(position).min()
        });
        named.chain(other).chain(under_star).min()
    }
}
