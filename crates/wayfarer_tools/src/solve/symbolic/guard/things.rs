//! The cells that decide where a thing is, and whether the player can reach it.

use wayfarer_world::{Item, Room, internal::VerbInfo};

use super::*;
use crate::solve::symbolic::layout::stack_or_thing;

impl Guard<'_> {
    /// The move depends on a thing or door that its command names.
    pub fn noun(&mut self, noun: Entity) {
        match self.world.get::<DoorOf>(noun) {
            Some(room) => {
                self.pin(&Cell::Revealed(**room));
                let sides = [noun]
                    .into_iter()
                    .chain(internal::far_side(self.world, noun));
                sides.for_each(|side| self.pin(&Cell::Closed(side)));
            }
            None => self.scope(noun),
        }
    }

    /// It depends on the keys, weapons and the like that the verb's rule looks for.
    pub fn tools(&mut self, verb: &VerbInfo, noun: Entity) {
        for &thing in &self.layout.things {
            if (verb.consults)(self.world, noun, thing) {
                self.within(thing, false);
            }
        }
    }

    /// It depends on whether the thing is in reach, and if it may be, on all about it.
    pub fn scope(&mut self, thing: Entity) {
        let thing = stack_or_thing(self.world, thing);
        if self.in_scope.insert(thing) {
            self.within(thing, true);
        }
    }

    /// It depends on whether the player has the thing.
    pub(super) fn carried(&mut self, thing: Entity) {
        let thing = stack_or_thing(self.world, thing);
        let near = self.near(false);
        for holder in self.holders_among(thing, &near) {
            if self.world.get::<Item>(holder).is_some() {
                self.carried(holder);
            }
        }
    }

    pub(super) fn is_at(&mut self, thing: Entity, holder: Entity) {
        self.holders_among(thing, &[holder]);
    }

    /// It depends on exactly where the thing is, through whatever holds it.
    pub(super) fn chain(&mut self, thing: Entity) {
        let (thing, anywhere) = (
            stack_or_thing(self.world, thing),
            Vec::from_iter(self.cells.holders()),
        );
        self.pin(&Cell::Closed(thing));
        for holder in self.holders_among(thing, &anywhere) {
            if self.world.get::<Item>(holder).is_some() {
                self.chain(holder);
            }
        }
    }

    /// The lights, if the move has depended on them and they can make a difference.
    pub(super) fn light(&mut self) {
        let needs_light = |room: &Entity| {
            self.layout.dark_rooms.contains(room)
                || (self.has_night && self.world.get::<Room>(*room).is_some_and(|it| !it.lit))
        };
        if !self.reads_light || !self.rooms.iter().any(needs_light) {
            return;
        }
        for &light in &self.relevance.lights {
            let cell = self.cells.find(&Cell::Shining(light));
            cell.into_iter().for_each(|it| self.pin_at(it));
            let may_shine = |cell| self.before[cell] != 0 || self.written.contains_key(&cell);
            if cell.is_none_or(may_shine) {
                self.scope(light);
            }
        }
    }

    /// Pins all about the thing and its holders, if it is on the player or, `in_rooms`, beside them.
    fn within(&mut self, thing: Entity, in_rooms: bool) {
        let thing = stack_or_thing(self.world, thing);
        let near = self.near(in_rooms);
        let holders = self.holders_among(thing, &near);
        let place = self.cells.find(&Cell::Place(thing));
        let is_moved = match place {
            Some(cell) => self.written.contains_key(&cell),
            None => {
                self.relevance.mobile.contains(&thing) || self.world.get::<Item>(thing).is_none()
            }
        };
        if is_moved || !holders.is_empty() {
            for cell in [Cell::Worn(thing), Cell::Closed(thing), Cell::Shining(thing)] {
                self.pin(&cell);
            }
        }
        self.reads_light |= in_rooms && is_moved;
        for holder in holders {
            self.reads_light |= self.world.get::<Room>(holder).is_some();
            if self.world.get::<Item>(holder).is_some() {
                self.within(holder, in_rooms);
            }
        }
    }

    /// The holders that may be on the player, or `in_rooms`, in a room of theirs too.
    pub fn near(&self, in_rooms: bool) -> Vec<Entity> {
        let (world, player) = (self.world, rules::player(self.world));
        let is_near = |&holder: &Entity| {
            let outermost =
                || std::iter::successors(Some(holder), |&it| rules::location(world, it)).last();
            holder == player
                || self.relevance.mobile.contains(&holder)
                || (in_rooms && outermost().is_some_and(|it| self.rooms.contains(&it)))
        };
        self.cells.holders().filter(is_near).collect()
    }

    /// Which of these holders have the thing. The move depends on that, but not on where else it is.
    fn holders_among(&mut self, thing: Entity, holders: &[Entity]) -> Vec<Entity> {
        if let Some(cell) = self.cells.find(&Cell::Place(thing)) {
            let holder = self.cells.holder(self.before[cell]);
            if holders.contains(&holder) {
                self.pin_at(cell);
                return vec![holder];
            }
            let codes = holders.iter().filter_map(|&it| self.cells.code_of(it));
            self.literals.push((cell, Codes::of(codes).complement()));
            return Vec::new();
        }
        let mut found = holders.to_vec();
        found.retain(
            |&holder| match self.cells.find(&Cell::Count(thing, holder)) {
                Some(cell) => {
                    self.pin_at(cell);
                    self.before[cell] > 0 || self.written.contains_key(&cell)
                }
                None => self.locations.holders(thing).contains(&holder),
            },
        );
        found
    }
}
