//! Where the scripts can notice that the player has put a thing down.

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use wayfarer_core::{
    Id,
    footprint::{Aspect, Cause, Effect, Test},
};
use wayfarer_events::summary::{EventSummary, LineSummary, Role};
use wayfarer_world::{Item, Shining, rules};

use super::open_ways;
use crate::solve::{
    phrases::wordings_of,
    relevance::{all, id_of},
    scripts::Scripts,
};

/// Some rooms, among which `None` stands for all.
type Rooms = HashSet<Option<Id>>;

#[derive(Default)]
pub(super) struct Demands {
    /// The things that never stop being of use.
    pub lasting: HashSet<Entity>,
    /// The rooms whose events ask about each thing.
    asked_in: HashMap<Entity, Rooms>,
    /// The things that scripts put somewhere other than on the player or offstage.
    placed: HashSet<Entity>,
    /// The things that win unasked by being brought somewhere. Only without one can the player go
    /// past that place.
    prizes: HashSet<Entity>,
    /// The rooms in which prizes win, but for a goal that is everywhere.
    goal_rooms: Rooms,
    /// The rooms in which a script may give the player a prize.
    giving_rooms: Rooms,
    /// The rooms in which something may depend on the world as the player comes or goes.
    eventful: Rooms,
}

impl Demands {
    pub fn of(world: &World, scripts: &Scripts<'_>) -> Self {
        let mut demands = Self::default();
        let things = |line: &LineSummary| {
            let parts = line.footprint.parts_read();
            let asked = parts.filter(|it| matches!(it.aspect, Aspect::Place | Aspect::Worn));
            Vec::from_iter(asked.filter_map(|it| rules::thing(world, it.subject.id()?)))
        };
        for (event, facts) in scripts.events() {
            let is_unasked =
                (event.cause()).is_none_or(|it| !it.takes_input() && *it != Cause::Called);
            let room = room_of(event);
            let reads_world = |line: &LineSummary| {
                let mut parts = line.footprint.parts_read();
                parts.any(|it| !matches!(it.aspect, Aspect::Variable | Aspect::Room))
                    || line
                        .footprint
                        .effects()
                        .any(|it| it.event_started().is_some())
            };
            if is_unasked && event.lines.iter().any(reads_world) {
                demands.eventful.insert(room.clone());
            }
            for (line, thing) in (event.lines.iter())
                .flat_map(|line| things(line).into_iter().map(move |it| (line, it)))
            {
                if !facts.is_goal || (!is_unasked && hides_another(world, scripts, event)) {
                    let asks_where = !matches!(line.footprint.test(), Some(Test::HasItem(_)));
                    let room = room.clone().filter(|_| !asks_where);
                    demands.asked_in.entry(thing).or_default().insert(room);
                } else if is_unasked {
                    demands.prizes.insert(thing);
                    demands.goal_rooms.extend(room.clone().map(Some));
                } else {
                    demands.lasting.insert(thing);
                }
            }
        }
        demands.add_moves(world, scripts);
        let weapons = all::<Item>(world).filter(|(_, item)| item.bonus > 0.0);
        (demands.lasting).extend(weapons.map(|(thing, _)| thing));
        (demands.lasting).extend(all::<Shining>(world).map(|(thing, _)| thing));
        demands
    }

    fn add_moves(&mut self, world: &World, scripts: &Scripts<'_>) {
        for (event, line) in scripts
            .summary
            .lines()
            .filter(|it| it.1.role == Role::Action)
        {
            for effect in line.footprint.effects() {
                if let Effect::Moves(thing, to) = effect
                    && let Some(thing) = thing.id().and_then(|id| rules::thing(world, id))
                {
                    if to.id().is_none_or(|to| *to != "player" && *to != "storage") {
                        self.placed.insert(thing);
                    }
                    if self.prizes.contains(&thing) {
                        self.giving_rooms.insert(room_of(event));
                    }
                }
            }
        }
    }

    /// Whether it can matter where the thing is, even within a zone.
    pub fn has_place_for(&self, thing: Entity) -> bool {
        self.placed.contains(&thing)
            || self.prizes.contains(&thing)
            || self.asked_in.contains_key(&thing)
    }

    /// Whether an event could go otherwise if the thing were dropped in `room`, and not later.
    pub fn may_notice(&self, world: &World, thing: Entity, room: Entity) -> bool {
        let is_about_to_win = || {
            (open_ways(world, room).chain([room])).any(|it| has(&self.goal_rooms, world, it))
                || has(&self.giving_rooms, world, room)
                || (rules::visible_things(world).iter()).any(|other| self.prizes.contains(other))
                || Some(room) == rules::start_room(world)
        };
        (self.asked_in.get(&thing)).is_some_and(|rooms| has(rooms, world, room))
            || (self.prizes.contains(&thing) && is_about_to_win())
    }

    pub fn is_eventful(&self, world: &World, room: Entity) -> bool {
        has(&self.eventful, world, room)
    }
}

fn has(rooms: &Rooms, world: &World, room: Entity) -> bool {
    rooms.contains(&None) || rooms.contains(&id_of(world, room).cloned())
}

/// The one room in which an event can start, if it has one.
fn room_of(event: &EventSummary) -> Option<Id> {
    let asked = || {
        event.required_tests().find_map(|test| match test {
            Test::InRoom(room) => Some(room.clone()),
            _ => None,
        })
    };
    event.key.room.clone().or_else(asked)
}

/// Whether the event may take a command that, if its conditions failed, would do something else.
fn hides_another(world: &World, scripts: &Scripts<'_>, event: &EventSummary) -> bool {
    let others = || {
        scripts
            .summary
            .events
            .iter()
            .filter(|it| it.key != event.key)
    };
    match event.cause() {
        Some(Cause::Command(_)) => wordings_of(world, event).any(|own| {
            let mut wordings = others().flat_map(|other| wordings_of(world, other));
            !own.readings.is_empty() || wordings.any(|it| it.words.first() == own.words.first())
        }),
        cause => others().any(|other| other.cause() == cause),
    }
}
