//! Where to drop things, in a game where walking about changes nothing.
//!
//! A *zone* is the rooms that all lead to each other through open doors. Whatever is dropped in the
//! player's zone can be fetched again at no risk, so where it lies matters only to a script that
//! asks, or once the player has left the zone.
//!
//! Nor does it matter what the player closes, as long as no script takes a key away. The last door
//! that they took out of each room is still open, so they can follow their own steps from any door
//! that they have closed to wherever they left its key.

mod demands;
mod preconditions;

use std::rc::Rc;

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use wayfarer_world::{Closed, Daytime, Door, DoorOf, Item, Lock, Room, Thing, internal, rules};

use super::{
    relevance::{Relevance, Worth, all, every},
    scripts::Scripts,
};
use demands::Demands;

pub(super) struct Keys {
    /// The things that only help, and that scripts at most give or take away.
    cargo: Vec<Entity>,
    demands: Demands,
    locks: Vec<Entity>,
    /// The doors that are closed or hidden at first.
    gates: Vec<Entity>,
    /// By which of the gates are open.
    zones: HashMap<Vec<bool>, Vec<Rc<Zone>>>,
}

struct Zone {
    rooms: HashSet<Entity>,
    /// The rooms that the player could reach from it if every door were open.
    ahead: HashSet<Entity>,
}

impl Keys {
    /// `None` unless walking about changes nothing in this game, and all can be fetched again.
    pub fn of(world: &World, scripts: &Scripts<'_>, relevance: &Relevance) -> Option<Self> {
        if !preconditions::hold(world, scripts, relevance) {
            return None;
        }
        let demands = Demands::of(world, scripts);
        let is_cargo = |&thing: &Entity| {
            relevance.worth(world, thing) == Worth::Helps
                && rules::is_takable(world, thing)
                && !demands.has_place_for(thing)
        };
        let things = all::<Thing>(world).map(|(thing, _)| thing);
        let is_gate = |&(entity, door): &(Entity, &Door)| {
            door.leads_to().is_none() || !rules::is_open(world, entity)
        };
        Some(Self {
            cargo: things.filter(is_cargo).collect(),
            demands,
            locks: every::<Lock>(world).map(|(lock, _)| lock).collect(),
            gates: every(world).filter(is_gate).map(|(door, _)| door).collect(),
            zones: default(),
        })
    }

    /// Whether it could ever help to have the thing.
    pub fn is_of_use(&self, world: &World, thing: Entity) -> bool {
        let item = world.get::<Item>(thing);
        if !self.cargo.contains(&thing) {
            return item.is_none_or(|item| !item.holds_things());
        }
        let code = item.and_then(|item| item.key);
        let fits = |&lock: &Entity| {
            world.get::<Closed>(lock).is_some()
                && world.get::<Lock>(lock).is_some_and(|lock| lock.key == code)
        };
        self.demands.lasting.contains(&thing) || (code.is_some() && self.locks.iter().any(fits))
    }

    /// Whether dropping the thing in the player's room could lead to anything new.
    pub fn is_worth_dropping(&mut self, world: &World, thing: Entity) -> bool {
        let Some(room) = rules::player_room(world) else {
            return false;
        };
        let is_left_behind = rules::daytime(world) == Daytime::Day
            && open_ways(world, room).any(|beyond| self.is_leaving(world, room, beyond));
        self.is_of_use(world, thing)
            && (is_left_behind
                || !rules::is_takable(world, thing)
                || self.demands.may_notice(world, thing, room))
    }

    /// Whether the step from `room` to `beyond` neither reads nor changes the state of the world.
    pub fn is_plain_step(&mut self, world: &World, room: Entity, beyond: Entity) -> bool {
        ![room, beyond]
            .iter()
            .any(|&it| self.demands.is_eventful(world, it))
            && self.last_dropped(world, room).is_none()
            && !self.is_leaving(world, room, beyond)
    }

    /// Whether the step from `room` to `beyond` has no way back.
    pub fn is_leaving(&mut self, world: &World, room: Entity, beyond: Entity) -> bool {
        !self.zone(world, room).rooms.contains(&beyond)
    }

    /// The last of the cargo that lies dropped in `room`, and the cargo that comes after it.
    pub fn last_dropped(&self, world: &World, room: Entity) -> Option<(Entity, Vec<Entity>)> {
        let lies_dropped = |&it: &Entity| {
            rules::location(world, it) == Some(room) && internal::home(world, it) != Some(room)
        };
        let last = self.cargo.iter().rposition(lies_dropped)?;
        Some((self.cargo[last], self.cargo[last + 1..].to_vec()))
    }

    /// Forgets what the player has left behind for good, and the keys that are spent. With
    /// `fetches`, gives back what lies dropped in the zone, and says whether anything did.
    pub fn canonicalise(&mut self, world: &mut World, fetches: bool) -> bool {
        let (Some(here), Some(storage)) = (rules::player_room(world), rules::storage(world)) else {
            return false;
        };
        let (zone, player) = (self.zone(world, here), rules::player(world));
        let is_behind =
            |world: &World, it| room_of(world, it).is_some_and(|room| !zone.ahead.contains(&room));
        for &lock in &self.locks {
            if world.get::<Closed>(lock).is_some() && is_behind(world, lock) {
                rules::set_open(world, lock, true).ok();
            }
        }
        let mut has_fetched = false;
        for &thing in &self.cargo {
            let holder = rules::location(world, thing).unwrap_or(storage);
            let has_moved = holder == player || Some(holder) != internal::home(world, thing);
            if holder == storage {
                continue;
            } else if is_behind(world, thing) || (has_moved && !self.is_of_use(world, thing)) {
                rules::move_thing(world, thing, storage).ok();
            } else if fetches
                && has_moved
                && zone.rooms.contains(&holder)
                && rules::daytime(world) == Daytime::Day
            {
                has_fetched |= rules::move_thing(world, thing, player).is_ok();
            }
        }
        has_fetched
    }

    fn zone(&mut self, world: &World, room: Entity) -> Rc<Zone> {
        let is_open = |&gate: &Entity| {
            world.get::<Closed>(gate).is_none()
                && world
                    .get::<Door>(gate)
                    .is_some_and(|it| it.leads_to().is_some())
        };
        let known = self
            .zones
            .entry(self.gates.iter().map(is_open).collect())
            .or_default();
        if let Some(zone) = known.iter().find(|zone| zone.rooms.contains(&room)) {
            return zone.clone();
        }
        let mut ways_in = HashMap::<_, Vec<_>>::default();
        for from in flood(room, |room| open_ways(world, room)) {
            open_ways(world, from).for_each(|to| ways_in.entry(to).or_default().push(from));
        }
        let all_ways = |room| {
            let doors = world
                .get::<Room>(room)
                .into_iter()
                .flat_map(|def| def.doors.iter().chain(def.hidden_doors.iter()));
            doors.filter_map(|(_, beyond)| rules::room(world, beyond))
        };
        known.push(Rc::new(Zone {
            rooms: flood(room, |room| ways_in.remove(&room).unwrap_or_default()),
            ahead: flood(room, all_ways),
        }));
        known[known.len() - 1].clone()
    }
}

fn open_ways(world: &World, room: Entity) -> impl Iterator<Item = Entity> {
    let open = rules::exits(world, room).filter(|&(door, _)| rules::is_open(world, door));
    open.filter_map(|(_, door)| door.leads_to())
}

/// The room that has a door, or that holds a thing at any depth.
fn room_of(world: &World, entity: Entity) -> Option<Entity> {
    let mut holders = std::iter::successors(Some(entity), |&it| rules::location(world, it));
    let holding = || holders.find(|&it| world.get::<Room>(it).is_some());
    world
        .get::<DoorOf>(entity)
        .map(|room| **room)
        .or_else(holding)
}

fn flood<I: IntoIterator<Item = Entity>>(
    start: Entity,
    mut next: impl FnMut(Entity) -> I,
) -> HashSet<Entity> {
    let (mut found, mut waiting) = (HashSet::from([start]), vec![start]);
    while let Some(room) = waiting.pop() {
        waiting.extend(next(room).into_iter().filter(|&it| found.insert(it)));
    }
    found
}
