//! What can matter in a game.

mod reduce;
mod things;

use std::ops::RangeInclusive;

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use wayfarer_core::{
    Directory, Id,
    footprint::{Aspect, Cause, Effect, Footprint, StatePart},
    internal::{EventTraits, FootprintInternals},
};
use wayfarer_events::{
    EventKey,
    summary::{EventSummary, LineSummary},
};
use wayfarer_tiles::Maps;
use wayfarer_world::{
    Item, Monster, Stack,
    internal::{self, Slot, VerbInfo},
    rules,
};

pub(super) use internal::{id_of, is_carried};
pub(super) use things::{Worth, is_mobile};

use super::{
    Reduction, Reductions,
    clock::Clock,
    phrases::wordings_of,
    scripts::{EventFacts, PartSet, Scripts},
};

pub(super) struct Relevance {
    pub clock: Clock,
    pub verbs: Vec<VerbInfo>,
    /// The parts that scripts read, or that code without a footprint may.
    pub read: PartSet,
    /// For each event, in written order.
    pub traits: Vec<EventTraits>,
    /// Whether anything may come of any command, as where the game has code without a footprint.
    pub tries_everything: bool,
    /// Whether some event or system can change the game while it is at rest.
    pub has_timers: bool,
    pub has_monsters: bool,
    pub can_win: bool,
    pub drops: bool,
    /// Whether to shut a door or a lid could help to win.
    pub closing_may_help: bool,
    /// Whether `back` can do what `go` cannot.
    pub keeps_previous_room: bool,
    /// Whether it can matter which tile of a region a thing is dropped on.
    pub ground_may_change: bool,
    /// The events that can do otherwise on another tile of a region.
    pub position_users: HashSet<EventKey>,
    /// The things that may change rooms, or be carried.
    pub mobile: HashSet<Entity>,
    /// The things that may ever give light, in order of id.
    pub lights: Vec<Entity>,
    /// The global events are under `None`.
    rooms: HashMap<Option<Id>, RoomFacts>,
    talkers: HashSet<Id>,
    worth: HashMap<Entity, Worth>,
    counters: HashMap<Id, RangeInclusive<i64>>,
    pub keeps_order: bool,
    /// Whether to take all of the game's own saved state as read, whatever the footprints say.
    keeps_own_state: bool,
}

/// What the events that can start in a room make of the player's moves.
#[derive(Clone, Copy, Default)]
pub(super) struct RoomFacts {
    pub has_turn_event: bool,
    /// One of those has an effect.
    pub turns_count: bool,
    /// An event can tell one command about several things from several commands.
    pub lists_count: bool,
    /// An event that the player does not start can do otherwise on another tile.
    pub uses_position: bool,
}

impl Relevance {
    pub fn of(world: &World, scripts: &Scripts<'_>, reductions: &Reductions) -> Self {
        let has_maps = world.resource::<Maps>().iter().next().is_some();
        let has_monsters = all::<Monster>(world).next().is_some();
        let has_carry_limit = internal::carry_limit(world).is_some();
        // Otherwise it may help to be refused, or to have something out of the way.
        let more_is_better = !has_maps
            && !has_carry_limit
            && !reductions.tries_everything
            && !scripts.facts.iter().any(|facts| facts.adds_to_command);
        let shows_closing = [
            Aspect::Doors,
            Aspect::Open,
            Aspect::Light,
            Aspect::Visited,
            Aspect::Score,
        ];
        let position_users: HashSet<_> = (scripts.events())
            .filter(|(_, facts)| facts.uses_position)
            .map(|(event, _)| event.key.clone())
            .collect();
        let is_bag =
            |(it, item): (Entity, &Item)| item.holds_things() && rules::is_takable(world, it);
        let mut relevance = Self {
            clock: Clock::of(
                world,
                scripts,
                reductions.uses(Reduction::Turns),
                reductions.uses(Reduction::Night),
            ),
            verbs: scripts.verbs.clone(),
            read: scripts.read.clone(),
            traits: scripts.facts.iter().map(|facts| facts.traits).collect(),
            tries_everything: reductions.tries_everything,
            has_timers: scripts.has_timers || reductions.own_code.has_systems,
            has_monsters,
            can_win: !reductions.own_code.undeclared.is_empty()
                || scripts.footprints().any(may_win),
            drops: reductions.drops,
            closing_may_help: !more_is_better
                || shows_closing.into_iter().any(|it| scripts.reads(it)),
            keeps_previous_room: scripts.reads(Aspect::PreviousRoom)
                || tells_back_from_go(world, scripts),
            ground_may_change: has_monsters || !position_users.is_empty(),
            position_users,
            mobile: (all::<Item>(world).map(|(it, _)| it))
                .filter(|&it| is_mobile(world, scripts, it))
                .collect(),
            lights: things::lights(world, scripts),
            rooms: default(),
            talkers: default(),
            worth: things::worth(world, scripts, more_is_better),
            counters: match scripts.read.has_all(Aspect::Variable) {
                true => HashMap::new(),
                false => scripts.variables.counters(),
            },
            // A script takes from the first pile that it finds, which may be the one in the bag.
            // Under a carry limit, so does `take all`.
            keeps_order: reductions.is_plain
                || (all::<Stack>(world).next().is_some()
                    && (has_carry_limit || all(world).any(is_bag))),
            keeps_own_state: reductions.is_plain
                || reductions.is_opaque()
                || reductions.own_code.has_systems,
        };
        for (event, facts) in scripts.events() {
            relevance.add_event(world, event, facts);
        }
        relevance
    }

    fn add_event(&mut self, world: &World, event: &EventSummary, facts: &EventFacts) {
        let room = self.rooms.entry(event.key.room.clone()).or_default();
        let reads_things = |line: &LineSummary| {
            [Aspect::Place, Aspect::Worn, Aspect::Light]
                .into_iter()
                .any(|it| line.footprint.may_read(it))
        };
        match event.cause() {
            Some(Cause::Turn) => {
                room.has_turn_event = true;
                room.turns_count |= facts.has_effect && !facts.is_goal;
            }
            Some(Cause::Talk(character)) => _ = self.talkers.insert(character.clone()),
            Some(Cause::Command(_)) => {
                let mut wordings = wordings_of(world, event);
                room.lists_count |= facts.adds_to_command
                    && wordings.any(|it| it.words.iter().any(|word| *word == "*"));
            }
            cause if cause.is_none_or(Cause::is_polled) => {
                room.lists_count |= facts.has_effect
                    && !facts.is_goal
                    && !facts.is_deposit
                    && event.lines.iter().any(reads_things);
            }
            _ => {}
        }
        let is_asked_for = |cause: &Cause| cause.takes_input() || *cause == Cause::Called;
        room.uses_position |= facts.uses_position && !event.cause().is_some_and(is_asked_for);
    }

    pub fn room(&self, room: Option<&Id>) -> RoomFacts {
        let [own, global] =
            [room.cloned(), None].map(|it| self.rooms.get(&it).copied().unwrap_or_default());
        RoomFacts {
            has_turn_event: own.has_turn_event || global.has_turn_event,
            turns_count: own.turns_count || global.turns_count,
            lists_count: own.lists_count || global.lists_count,
            uses_position: own.uses_position || global.uses_position,
        }
    }

    pub fn reads(&self, part: impl Into<StatePart>) -> bool {
        self.read.overlaps(&part.into())
    }

    pub fn worth(&self, world: &World, thing: Entity) -> Worth {
        let thing = world.get::<Stack>(thing).map_or(thing, |pile| pile.of);
        self.worth.get(&thing).copied().unwrap_or(Worth::Idle)
    }

    pub fn is_worth_talking_to(&self, character: &Id) -> bool {
        self.tries_everything || self.talkers.contains(character) || self.reads_facing_of(character)
    }

    /// Whoever is talked to turns to the player.
    pub fn reads_facing_of(&self, character: &Id) -> bool {
        self.read.contains(Aspect::Facing, character)
    }
}

fn may_win(footprint: &Footprint) -> bool {
    !footprint.is_declared()
        || footprint.has_effect(&Effect::Wins)
        || footprint
            .plain_writes()
            .any(|it| it.aspect == Aspect::Outcome)
}

/// Whether a phrase can take `back` and not the `go` that it stands for, or the other way round.
fn tells_back_from_go(world: &World, scripts: &Scripts<'_>) -> bool {
    let goes_back = |id: &Id| {
        let verb = scripts.verbs.iter().find(|verb| verb.id == *id);
        verb.is_some_and(|it| it.footprint.may_read(Aspect::PreviousRoom))
    };
    let mut wordings = (scripts.summary.events.iter()).flat_map(|it| wordings_of(world, it));
    let is_keyed = |event: &EventSummary| matches!(event.cause(), Some(Cause::Command(all)) if all.iter().any(|it| it.contains("{@")));
    // Only the present language's wordings are known here.
    (scripts.writes(Aspect::Language) && scripts.summary.events.iter().any(is_keyed))
        // `go {words}` takes no `back`.
        || scripts.slot_uses.iter().any(|it| it.slots.contains(&Slot::Words))
        || wordings.any(|wording| {
            matches!(&wording.words[..], [first, _, ..] if *first == "*")
                || wording.readings.iter().any(|(verb, _)| goes_back(verb))
        })
}

/// The room or holder with this id, which may be `player` or `storage`.
pub(super) fn place(world: &World, id: &Id) -> Option<Entity> {
    let player = (*id == "player").then(|| rules::player(world));
    player
        .or_else(|| rules::room(world, id))
        .or_else(|| rules::thing(world, id))
}

/// The rooms or things with a component, in order of id.
pub(super) fn all<C: Component>(world: &World) -> impl Iterator<Item = (Entity, &C)> {
    let known = world.resource::<Directory>().iter();
    let mut found: Vec<_> = known
        .filter_map(|(_, id, it)| Some((id, it, world.get::<C>(it)?)))
        .collect();
    found.sort_unstable_by_key(|&(id, ..)| id);
    found
        .into_iter()
        .map(|(_, entity, component)| (entity, component))
}

/// As [`all`], with the rooms' doors too.
pub(super) fn every<C: Component>(world: &World) -> impl Iterator<Item = (Entity, &C)> {
    let doors = all::<wayfarer_world::Doors>(world).flat_map(|(_, doors)| doors.as_slice());
    all(world).chain(doors.filter_map(|&door| Some((door, world.get(door)?))))
}
