//! Which things are worth moving.

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use wayfarer_core::{
    Id,
    footprint::{Aspect, Effect, Footprint, Subject},
    internal::FootprintInternals,
};
use wayfarer_events::summary::{LineSummary, Role};
use wayfarer_world::{Dark, Item, Lock, Monster, Shining, Stack, Thing, internal, rules};

use super::{all, every, id_of};
use crate::solve::{phrases::wordings_of, scripts::Scripts};

/// What an item or corpse is to the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Worth {
    /// No rule asks where it is.
    Idle,
    /// Having it at hand is never worse than not.
    Helps,
    /// Anything may depend on where it is.
    Matters,
}

/// The things that lines ask about. A pile counts as its stack.
#[derive(Default)]
struct Asked {
    /// By a goal, which only wants them carried.
    wanted: HashSet<Entity>,
    /// By a line that moves them, only to decide how.
    moved: HashSet<Entity>,
    tested: HashSet<Entity>,
}

/// Unless `more_is_better`, no thing merely helps.
pub(super) fn worth(
    world: &World,
    scripts: &Scripts<'_>,
    more_is_better: bool,
) -> HashMap<Entity, Worth> {
    let asked = Asked::of(world, scripts);
    let codes: HashSet<_> = (every::<Lock>(world).filter_map(|(_, lock)| lock.key)).collect();
    let has_monsters = all::<Monster>(world).next().is_some();
    let gets_dark = internal::day_and_night(world).0.is_some()
        || all::<Dark>(world).next().is_some()
        || scripts.writes(Aspect::Dark)
        || scripts.writes(Aspect::Daytime);
    let shows_light = [Aspect::Light, Aspect::Visited, Aspect::Score]
        .into_iter()
        .any(|it| scripts.reads(it));
    let lights = lights(world, scripts);

    let worth = |thing: Entity| {
        let item = world.get::<Item>(thing);
        let lights = gets_dark && lights.contains(&thing);
        let helps = lights
            || asked.wanted.contains(&thing)
            || (item.and_then(|it| it.key)).is_some_and(|code| codes.contains(&code))
            || (has_monsters && item.is_some_and(|it| it.bonus > 0.0));
        let matters = scripts.read.has_all(Aspect::Place)
            || scripts.read.has_all(Aspect::Worn)
            || asked.tested.contains(&thing)
            || item.is_some_and(|it| it.holds_things())
            || (lights && shows_light)
            || (helps && (!more_is_better || asked.moved.contains(&thing)));
        match (matters, helps) {
            (true, _) => Worth::Matters,
            (_, true) => Worth::Helps,
            _ => Worth::Idle,
        }
    };
    all::<Thing>(world).map(|(it, _)| (it, worth(it))).collect()
}

/// The things that may ever give light.
pub(super) fn lights(world: &World, scripts: &Scripts<'_>) -> Vec<Entity> {
    let written = scripts.footprints().flat_map(|it| it.plain_writes());
    let kindled: Vec<_> = written.filter(|it| it.aspect == Aspect::Shining).collect();
    let may_shine = |&thing: &Entity| {
        world.get::<Shining>(thing).is_some()
            || world.get::<Item>(thing).is_some_and(|it| it.switchable)
            || id_of(world, thing).is_some_and(|id| kindled.iter().any(|it| it.subject.may_be(id)))
    };
    all::<Thing>(world)
        .map(|(it, _)| it)
        .filter(may_shine)
        .collect()
}

/// Whether the thing may change rooms or be carried, by itself or inside another.
pub fn is_mobile(world: &World, scripts: &Scripts<'_>, thing: Entity) -> bool {
    let is_moved = |it| id_of(world, it).is_some_and(|id| scripts.writes(Aspect::Place.of(id)));
    let mut outwards = std::iter::successors(Some(thing), |&it| rules::location(world, it));
    outwards.any(|it| {
        it == rules::player(world)
            || (world.get::<Item>(it).is_some() && (rules::is_takable(world, it) || is_moved(it)))
    })
}

impl Asked {
    fn of(world: &World, scripts: &Scripts<'_>) -> Self {
        let mut asked = Self::default();
        // A line that writes more than this, as a shop does, may act on where it finds the thing.
        let moving = Footprint::new().does(Effect::Moves(Subject::Any, Subject::Any));
        let stack_of = |it: Entity| world.get::<Stack>(it).map_or(it, |pile| pile.of);
        for (event, facts) in scripts.events() {
            for (line, id) in
                (event.lines.iter()).flat_map(|it| things_read(it).map(move |id| (it, id)))
            {
                let footprint = &line.footprint;
                let only_moves = line.role == Role::Action
                    && !footprint.may_fail()
                    && footprint.may_write(Aspect::Place.of(&id))
                    && footprint
                        .parts_written()
                        .all(|it| moving.may_write(it.aspect));
                let list = match (facts.is_goal, only_moves) {
                    (true, _) => &mut asked.wanted,
                    (_, true) => &mut asked.moved,
                    _ => &mut asked.tested,
                };
                list.extend(rules::thing(world, id).map(stack_of));
            }
        }
        // What is left was read by a verb, or by a word that is trusted without a footprint.
        for (thing, _) in all::<Thing>(world) {
            let is_read = id_of(world, thing).is_some_and(|id| {
                scripts.read.contains(Aspect::Place, id) || scripts.read.contains(Aspect::Worn, id)
            });
            let is_explained = asked.wanted.contains(&thing) || asked.moved.contains(&thing);
            let is_read_by_verb = (scripts.verbs.iter().filter(|it| !it.is_built_in)).any(|verb| {
                id_of(world, thing).is_some_and(|id| {
                    verb.footprint.is_declared() && verb.footprint.may_read(Aspect::Place.of(id))
                })
            });
            if is_read_by_verb || (is_read && !is_explained) {
                asked.tested.insert(stack_of(thing));
            }
        }
        let in_slots = scripts.slot_uses.iter().flat_map(|it| it.only.values());
        (asked.tested).extend(in_slots.filter_map(|id| rules::thing(world, id)));
        asked
            .tested
            .extend(named_in_two_ways(world, scripts).map(stack_of));
        asked
    }
}

fn things_read(line: &LineSummary) -> impl Iterator<Item = Id> {
    let parts = line.footprint.parts_read();
    (parts.filter(|it| matches!(it.aspect, Aspect::Place | Aspect::Worn)))
        .filter_map(|it| it.subject.id().cloned())
}

/// The things for which the phrases of two events have different words. Part of a name means a thing
/// only while that is in reach, so which event takes a command can depend on where the thing is.
fn named_in_two_ways(world: &World, scripts: &Scripts<'_>) -> impl Iterator<Item = Entity> {
    let mut things = HashMap::<&Id, HashSet<Entity>>::default();
    for (thing, _) in all::<Thing>(world) {
        internal::name_words(world, thing)
            .for_each(|word| _ = things.entry(word).or_default().insert(thing));
    }
    // For each thing and each verb or first word: the events, with their words for the thing.
    let mut uses = HashMap::<Entity, Vec<(usize, Id, Vec<Id>)>>::default();
    for (at, event) in scripts.summary.events.iter().enumerate() {
        for wording in wordings_of(world, event) {
            let verb = (wording.readings.first().map(|it| &it.0)).unwrap_or(&wording.words[0]);
            let named: HashSet<_> = (wording.words.iter().filter_map(|it| things.get(it)))
                .flatten()
                .collect();
            for &thing in named {
                let is_of_thing =
                    |word: &&Id| things.get(*word).is_some_and(|it| it.contains(&thing));
                let words = wording.words.iter().filter(is_of_thing).cloned().collect();
                uses.entry(thing)
                    .or_default()
                    .push((at, verb.clone(), words));
            }
        }
    }
    let clash = |(a, b): (&(usize, Id, Vec<Id>), &(usize, Id, Vec<Id>))| {
        a.0 != b.0 && (a.1 == b.1 || a.1 == "*") && a.2 != b.2
    };
    uses.into_iter().filter_map(move |(thing, uses)| {
        let mut pairs = uses.iter().flat_map(|a| uses.iter().map(move |b| (a, b)));
        pairs.any(clash).then_some(thing)
    })
}
