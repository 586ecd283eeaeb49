//! Whether a game is one in which walking about changes nothing, and all can be fetched again.

use bevy::prelude::*;
use wayfarer_core::{
    Id,
    footprint::{Aspect, Cause, Effect, Footprint, Test},
    internal::FootprintInternals,
};
use wayfarer_events::summary::EventSummary;
use wayfarer_tiles::Maps;
use wayfarer_world::{Dark, Item, Lock, Monster, Room, Stack, internal, rules};

use crate::solve::{
    phrases::wordings_of,
    relevance::{Relevance, Worth, all, every, id_of, is_carried},
    scripts::{EventFacts, Scripts},
};

/// A script that reads one of these could tell that a walk, a lid or a lock was left out.
const TELLING: &[Aspect] = &[
    Aspect::Daytime,
    Aspect::Doors,
    Aspect::Light,
    Aspect::Open,
    Aspect::PreviousRoom,
    Aspect::Score,
    Aspect::Visited,
];
/// A script that writes one of these could cut a path, or hide a thing.
const CUTTING: &[Aspect] = &[
    Aspect::Dark,
    Aspect::Daytime,
    Aspect::Language,
    Aspect::Room,
    Aspect::Shining,
];
/// A verb that writes one of these is needed to fetch a thing, or is one that the search leaves out.
const FETCHING: &[Aspect] = &[Aspect::Room, Aspect::Place, Aspect::Open];

pub(super) fn hold(world: &World, scripts: &Scripts<'_>, relevance: &Relevance) -> bool {
    let mut own_verbs = scripts.verbs.iter().filter(|verb| !verb.is_built_in);
    let is_inert = |it: &Footprint| !it.is_declared() || it.parts_written().next().is_none();
    let closes = |footprint: &Footprint| {
        footprint
            .effects()
            .any(|it| matches!(it, Effect::Closes(..)))
            || (footprint.plain_writes())
                .any(|it| matches!(it.aspect, Aspect::Doors | Aspect::Open))
    };
    !relevance.clock.is_counted()
        && !scripts.has_timers
        && !relevance.keeps_previous_room
        && !scripts.read.has_all(Aspect::Place)
        && !TELLING.iter().any(|&aspect| scripts.reads(aspect))
        && !CUTTING.iter().any(|&aspect| scripts.writes(aspect))
        && !scripts.footprints().any(closes)
        && own_verbs.all(|verb| is_inert(&verb.footprint))
        && is_world_safe(world)
        && !may_lose_a_key(world, scripts)
        && all(world).all(|(thing, item)| is_simple(world, scripts, relevance, thing, item))
        && (scripts.events()).all(|(event, facts)| lets_fetch(world, scripts, event, facts))
}

/// Whether the world itself can neither harm the player, nor hide a thing, nor take a door away.
fn is_world_safe(world: &World) -> bool {
    let replaces_a_door = |(_, room): (_, &Room)| {
        (room.hidden_doors.iter()).any(|(way, _)| room.doors.iter().any(|(other, _)| way == other))
    };
    // The player could lock such a door behind them, and leave its key where there is no way back to.
    let can_shut_behind = |(_, room): (_, &Room)| {
        (room.locked.iter()).any(|(way, _)| internal::other_side(room, way).is_some())
    };
    let is_tame = |(_, def): (_, &Monster)| {
        let status = &def.status;
        status.harmless && !status.trap && !status.single_encounter && def.spawn_prob <= 0.0
    };
    world.resource::<Maps>().iter().next().is_none()
        && all::<Dark>(world).next().is_none()
        && !all(world).any(replaces_a_door)
        && !all(world).any(can_shut_behind)
        && !all::<Item>(world).any(|(_, item)| item.switchable)
        && all(world).all(is_tame)
}

/// Whether the player could close a lock, and then be left without its key.
fn may_lose_a_key(world: &World, scripts: &Scripts<'_>) -> bool {
    let mut keys = all::<Item>(world).filter(|(_, item)| {
        item.key.is_some() && every::<Lock>(world).any(|(_, lock)| lock.key == item.key)
    });
    keys.any(|(key, _)| {
        let is_key = |id: &Id| id_of(world, key) == Some(id);
        let takes_away = |footprint: &Footprint| {
            let moves_away = |effect: &Effect| {
                matches!(effect, Effect::Moves(thing, to)
                    if thing.id().is_none_or(is_key) && to.id().is_none_or(|to| *to != "player"))
            };
            footprint.effects().any(moves_away)
                || (footprint.plain_writes())
                    .any(|it| it.aspect == Aspect::Place && it.subject.id().is_none_or(is_key))
        };
        !rules::is_takable(world, key) || scripts.footprints().any(takes_away)
    })
}

/// Whether the item is no pile that counts, and putting a thing into it is as good as dropping that.
fn is_simple(
    world: &World,
    scripts: &Scripts<'_>,
    relevance: &Relevance,
    thing: Entity,
    item: &Item,
) -> bool {
    if world.get::<Stack>(thing).is_some() {
        return relevance.worth(world, thing) == Worth::Idle;
    }
    let Some(id) = id_of(world, thing).filter(|_| item.holds_things()) else {
        return true;
    };
    let is_named = scripts.reads(Aspect::Place.of(id))
        || scripts.writes(Aspect::Place.of(id))
        || (scripts.effects()).any(|it| matches!(it, Effect::Moves(_, to) if to.may_be(id)));
    // A thing in a holder is neither in the room itself, nor in the player's own hands.
    let asks_where = |footprint: &Footprint| {
        matches!(footprint.test(), Some(Test::ItemAt(..)))
            || footprint.plain_reads().any(|it| it.aspect == Aspect::Place)
    };
    let is_mobile = rules::is_takable(world, thing) || is_carried(world, thing);
    // A carried box can be locked with its own key inside.
    let is_awkward =
        !rules::contents(world, thing).is_empty() || world.get::<Lock>(thing).is_some();
    !(is_named || scripts.footprints().any(asks_where) || (is_mobile && is_awkward))
}

/// Whether a walk to fetch something can neither set the event off to any effect, nor be taken by it.
fn lets_fetch(
    world: &World,
    scripts: &Scripts<'_>,
    event: &EventSummary,
    facts: &EventFacts,
) -> bool {
    let is_fetching = |verb: &Id| {
        let info = scripts.verbs.iter().find(|it| it.id == *verb);
        info.is_none_or(|it| {
            FETCHING
                .iter()
                .any(|&aspect| it.footprint.may_write(aspect))
        })
    };
    let asks_the_room = (event.lines.iter()).any(|line| line.footprint.may_read(Aspect::Room));
    match event.cause() {
        Some(Cause::Command(_)) => wordings_of(world, event).all(|wording| {
            !wording.words.iter().any(|word| *word == "*")
                && !wording.readings.iter().any(|(verb, _)| is_fetching(verb))
        }),
        Some(Cause::Talk(_) | Cause::Called) => true,
        Some(Cause::Rising) if event.key.room.is_none() && !asks_the_room => true,
        _ => facts.is_goal || !facts.has_effect,
    }
}
