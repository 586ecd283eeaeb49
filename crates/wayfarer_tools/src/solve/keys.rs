//! Where to drop things, in a game where walking about changes nothing.
//!
//! A *zone* is the rooms that all lead to each other through open doors. Whatever is dropped in the
//! player's zone can be fetched again at no risk, so where it lies matters only to a script that
//! asks, or once the player has left the zone.

use std::rc::Rc;

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use wayfarer_core::Id;
use wayfarer_events::summary::{EventSummary, LineSummary, Mention, Role};
use wayfarer_tiles::Maps;
use wayfarer_world::{
    Closed, Dark, Daytime, Door, DoorOf, Item, Lock, Monster, Room, Shining, Stack, Thing, rules,
    search,
};

use super::{
    relevance::{Relevance, Worth, all, every, id_of, is_carried},
    scripts::{Scripts, is_one_of, things},
};

/// The words that can cut a path, or tell that a lock has been forgotten.
const HAZARDS: &[&str] = &[
    "teleport",
    "transition_teleport",
    "close_door",
    "set_dark",
    "set_daytime",
    "set_light",
    "set_open",
    "door_open",
    "is_open",
    "visited",
];

/// The verbs that fetch a thing.
const FETCHING: &[&str] = &["go", "back", "take", "drop", "open"];

pub(super) struct Keys {
    /// The things that only help, and that scripts at most give or take away.
    cargo: Vec<Entity>,
    /// Those of them that never stop being of use.
    lasting: HashSet<Entity>,
    /// The rooms whose events ask about a thing. `None` stands for all.
    asked_in: HashMap<Id, HashSet<Option<Id>>>,
    /// The things that win by being brought somewhere, and so can be left behind to go there.
    prizes: Vec<Entity>,
    /// The rooms in which something may depend on what the player has as they come or go.
    eventful: HashSet<Option<Id>>,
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
    /// `None` unless walking about changes nothing in this game.
    pub fn of(world: &World, scripts: &Scripts<'_>, relevance: &Relevance) -> Option<Self> {
        let mut asked_in = HashMap::<_, HashSet<_>>::default();
        let mut placed = HashSet::new();
        for (event, line) in scripts
            .summary
            .lines()
            .filter(|(event, _)| !scripts.is_goal(event))
        {
            let asks_where = is_one_of(line, &["item_at", "thing_at"]);
            for thing in things(line).filter(|_| line.role != Role::Action) {
                (asked_in.entry(thing.clone()).or_default())
                    .insert(event.key.room.clone().filter(|_| !asks_where));
            }
            placed.extend(line.mentions().filter_map(|mention| match mention {
                Mention::Moves(_, Some(to)) if *to == "player" || *to == "storage" => None,
                Mention::Moves(thing, _) => Some(thing),
                _ => None,
            }));
        }
        let named: HashSet<_> = scripts
            .summary
            .lines()
            .flat_map(|(_, line)| things(line))
            .collect();
        let is_awkward = |(thing, item): (Entity, &Item)| {
            let is_named = id_of(world, thing).is_some_and(|id| named.contains(id));
            let is_filled = !rules::contents(world, thing).is_empty();
            let is_mobile = rules::is_takable(world, thing) || is_carried(world, thing);
            let is_counted =
                world.get::<Stack>(thing).is_some() && relevance.worth(world, thing) != Worth::Idle;
            is_counted || (item.holds_things() && (is_named || (is_mobile && is_filled)))
        };
        let is_calm = !relevance.clock.is_counted()
            && !relevance.reads_score
            && is_safe(world)
            && !scripts.uses(HAZARDS)
            && !all(world).any(is_awkward)
            && (scripts.summary.events.iter().zip(&scripts.has_effect)).all(
                |(event, &has_effect)| {
                    scripts.is_goal(event) || lets_fetch(world, event, has_effect)
                },
            );
        let is_unasked = |event: &&EventSummary| {
            !matches!(event.trigger().word.as_str(), "command" | "talk" | "called")
        };
        let goals = || (scripts.summary.events.iter()).filter(|event| scripts.is_goal(event));
        let prizes = goals()
            .filter(is_unasked)
            .flat_map(|event| &event.lines)
            .flat_map(things);
        let prizes: Vec<_> = prizes.filter_map(|id| rules::thing(world, id)).collect();
        let asks = |event: &&EventSummary| {
            event
                .lines
                .iter()
                .any(|it| matches!(it.role, Role::Condition | Role::Test))
        };
        let mut eventful: HashSet<_> = (scripts
            .summary
            .events
            .iter()
            .filter(is_unasked)
            .chain(goals()))
        .filter(asks)
        .map(room_of_event)
        .collect();
        eventful.extend(relevance.has_own_code.then_some(None));
        let is_cargo = |&thing: &Entity| {
            relevance.worth(world, thing) == Worth::Helps
                && !prizes.contains(&thing)
                && id_of(world, thing).is_some_and(|id| !placed.contains(id))
        };
        let cargo: Vec<_> = all::<Thing>(world)
            .map(|(thing, _)| thing)
            .filter(is_cargo)
            .collect();
        let wanted = goals().flat_map(|event| &event.lines).flat_map(things);
        let lights = all::<Shining>(world).map(|(thing, _)| thing);
        let is_gate = |&(entity, door): &(Entity, &Door)| {
            door.leads_to().is_none() || !rules::is_open(world, entity)
        };
        is_calm.then(|| Self {
            cargo,
            lasting: wanted
                .filter_map(|id| rules::thing(world, id))
                .chain(lights)
                .collect(),
            asked_in,
            prizes,
            eventful,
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
        self.lasting.contains(&thing) || (code.is_some() && self.locks.iter().any(fits))
    }

    /// Whether dropping the thing in the player's room could lead to anything new.
    pub fn is_worth_dropping(&mut self, world: &World, thing: Entity) -> bool {
        let (Some(room), Some(id)) = (rules::player_room(world), id_of(world, thing)) else {
            return false;
        };
        let is_asked = (self.asked_in.get(id)).is_some_and(|rooms| {
            rooms.contains(&None) || rooms.contains(&id_of(world, room).cloned())
        });
        let is_leaving = open_ways(world, room).any(|beyond| self.is_leaving(world, room, beyond));
        let is_near_goal = || {
            let near = open_ways(world, room).chain([room]);
            near.map(|it| id_of(world, it).cloned())
                .any(|it| self.eventful.contains(&it))
                || (rules::visible_things(world).iter()).any(|other| self.prizes.contains(other))
                || (self.eventful.contains(&None) && Some(room) == rules::start_room(world))
        };
        let is_by_day = rules::daytime(world) == Daytime::Day;
        self.is_of_use(world, thing)
            && (is_asked
                || (is_by_day && (is_leaving || (self.prizes.contains(&thing) && is_near_goal()))))
    }

    /// Whether the step from `room` to `beyond` neither reads nor changes the state of the world.
    pub fn is_stroll(&mut self, world: &World, room: Entity, beyond: Entity) -> bool {
        let rooms = [
            None,
            id_of(world, room).cloned(),
            id_of(world, beyond).cloned(),
        ];
        !rooms.iter().any(|room| self.eventful.contains(room))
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
            rules::location(world, it) == Some(room) && search::home(world, it) != Some(room)
        };
        let last = self.cargo.iter().rposition(lies_dropped)?;
        Some((self.cargo[last], self.cargo[last + 1..].to_vec()))
    }

    /// Forgets what the player has left behind for good, and the keys that are spent. With
    /// `fetches`, gives back what lies dropped in the zone, and says whether anything did.
    pub fn forget(&mut self, world: &mut World, fetches: bool) -> bool {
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
            let has_moved = holder == player || Some(holder) != search::home(world, thing);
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

/// Whether the world itself can neither harm the player, nor hide a thing, nor take a door away.
fn is_safe(world: &World) -> bool {
    let replaces_a_door = |(_, room): (_, &Room)| {
        (room.hidden_doors.iter()).any(|(way, _)| room.doors.iter().any(|(other, _)| way == other))
    };
    world.resource::<Maps>().iter().next().is_none()
        && all::<Dark>(world).next().is_none()
        && !all(world).any(replaces_a_door)
        && all::<Monster>(world)
            .all(|(_, it)| it.status.harmless && !it.status.trap && it.spawn_prob <= 0.0)
}

/// Whether a walk to fetch something can neither set the event off to any effect, nor be taken by it.
fn lets_fetch(world: &World, event: &EventSummary, has_effect: bool) -> bool {
    let is_fetching = |phrase: &str| {
        phrase.contains('*')
            || search::verb_of(world, phrase).is_some_and(|verb| FETCHING.contains(&verb.as_str()))
    };
    let asks_the_room = event.lines.iter().any(|line| line.is_built_in("in_room"));
    match event.trigger().word.as_str() {
        "command" => {
            !event.trigger_args.iter().any(|phrase| is_fetching(phrase)) && !event.background
        }
        "talk" | "called" => !(has_effect && event.background),
        "rising" if event.key.room.is_none() && !asks_the_room && !event.background => true,
        _ => !has_effect,
    }
}

/// The one room in which an event can start, if it has one.
fn room_of_event(event: &EventSummary) -> Option<Id> {
    let asks_room = |line: &&LineSummary| line.is_built_in("in_room") && !line.negated;
    let mut asked = event
        .lines_of(Role::Condition)
        .filter(asks_room)
        .flat_map(LineSummary::mentions);
    event.key.room.clone().or_else(|| {
        asked.find_map(|mention| match mention {
            Mention::Room(room) => Some(room.clone()),
            _ => None,
        })
    })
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
