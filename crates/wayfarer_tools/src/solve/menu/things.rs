//! What is done to the things in reach.

use bevy::prelude::*;
use wayfarer_game::search::tile_of;
use wayfarer_tiles::{Board, Mark};
use wayfarer_world::{Closed, Item, Stack, rules};

use super::{Kind, Menu, Noun};
use crate::solve::relevance::{Worth, id_of, is_carried};

/// The most of a pile that is counted out. Doing so again gives any number.
const MOST_COUNTED: u32 = 16;

impl Menu<'_> {
    pub(super) fn things(&mut self) {
        let world = self.world;
        for &thing in self.in_reach {
            let it = &[Noun::Thing(thing)];
            if rules::monster_alive(world, thing) {
                self.add("attack", it, Kind::Plain);
            }
            if id_of(world, thing).is_some_and(|id| self.relevance.is_worth_talking_to(id)) {
                self.add("talk", it, Kind::Plain);
            }
            let has_lid = |item: &Item| item.has_lid();
            if world.get::<Closed>(thing).is_some() {
                self.add("open", it, Kind::Plain);
            } else if world.get(thing).is_some_and(has_lid) {
                self.close(Noun::Thing(thing));
            }
            self.handle(thing);
        }
    }

    fn handle(&mut self, thing: Entity) {
        let (world, worth) = (self.world, self.relevance.worth(self.world, thing));
        let is_spent = (self.keys.as_ref()).is_some_and(|keys| !keys.is_of_use(world, thing));
        let is_wanted = worth != Worth::Idle && !is_spent;
        let is_in_the_way = || {
            let tile = self.region.as_ref().and_then(|_| tile_of(world, thing));
            tile.and_then(|tile| world.resource::<Board>().mark(tile)) == Some(Mark::Solid)
        };
        let is_in_hand = rules::location(world, thing) == Some(rules::player(world));
        if !is_in_hand && (is_wanted || is_in_the_way()) && rules::is_takable(world, thing) {
            // All piles have one name, which alone means a loose one.
            let source = rules::location(world, thing).filter(|&holder| {
                world.get::<Stack>(thing).is_some() && world.get::<Item>(holder).is_some()
            });
            for some in self.portions(thing) {
                self.add("take", &[some], Kind::Plain);
                if let Some(source) = source {
                    self.add("take", &[some, Noun::Thing(source)], Kind::Plain);
                }
            }
        }
        if !is_wanted || !is_carried(world, thing) {
            return;
        }
        let is_wearable = |item: &Item| item.can_be_worn();
        if self.relevance.reads_worn && world.get(thing).is_some_and(is_wearable) {
            let verb = if rules::is_worn(world, thing) {
                "remove"
            } else {
                "wear"
            };
            self.add(verb, &[Noun::Thing(thing)], Kind::Plain);
        }
        let kind = if worth == Worth::Helps {
            Kind::Futile
        } else {
            Kind::Setback
        };
        self.part_with(thing, kind);
    }

    pub(super) fn part_with(&mut self, thing: Entity, kind: Kind) {
        let world = self.world;
        if !self.relevance.drops
            || self
                .keys
                .as_mut()
                .is_some_and(|keys| !keys.is_worth_dropping(world, thing))
        {
            return;
        }
        let can_hold = |&&it: &&Entity| {
            it != thing
                && rules::location(world, thing) != Some(it)
                && world.get::<Closed>(it).is_none()
                && world
                    .get::<Item>(it)
                    .is_some_and(|item| item.holds_things())
        };
        let holders = if self.keys.is_some() {
            &[]
        } else {
            self.in_reach
        };
        for some in self.portions(thing) {
            self.add("drop", &[some], kind);
            for &holder in holders.iter().filter(can_hold) {
                // Even a key may be better off in something that is carried or sent elsewhere.
                self.add("put", &[some, Noun::Thing(holder)], Kind::Setback);
            }
        }
    }

    pub(super) fn close(&mut self, what: Noun<'_>) {
        if self.relevance.drops && self.keys.is_none() {
            let kind = if self.relevance.reads_open {
                Kind::Setback
            } else {
                Kind::Futile
            };
            self.add("close", &[what], kind);
        }
    }

    /// The thing, and if it is a pile whose size matters, parts of it.
    fn portions(&self, thing: Entity) -> impl Iterator<Item = Noun<'static>> + use<> {
        let pile = self
            .world
            .get::<Stack>(thing)
            .filter(|_| self.relevance.reads_counts);
        let counts = 1..pile.map_or(0, |pile| pile.count.min(MOST_COUNTED + 1));
        [Noun::Thing(thing)]
            .into_iter()
            .chain(counts.map(move |count| Noun::Some(thing, count)))
    }
}
