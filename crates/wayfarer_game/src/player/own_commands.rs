//! What a command of the game's own is about, so that the player can walk there first.

use bevy::prelude::*;
use wayfarer_core::{
    Id,
    footprint::{Aspect, Test, TileSelector},
};
use wayfarer_events::summary::{EventSummary, Role};
use wayfarer_tiles::{Board, Goal, internal::BoardInternals};
use wayfarer_world::{Object, intercept::ParsedCommand, internal, rules};

use super::{CommandEvent, commands::character_called, triggers};
use crate::maps::positions::{approach, steps_to};

/// Where to walk for the words of a command that the parser did not take for things.
pub(crate) fn goals(world: &World, command: &ParsedCommand) -> Vec<Goal> {
    let objects = command.objects(world);
    let mut unresolved = objects.iter().filter_map(|object| match object {
        Object::Words(words) => Some(words),
        _ => None,
    });
    // The object of `back` is the way back, whatever words follow it.
    if command.verb().is_some_and(|verb| verb != "back") && unresolved.clone().next().is_none() {
        return Vec::new();
    }
    let command_events = (triggers(world).command_events)(world, command);
    // An event that asks where the player is decides for itself how far its command reaches.
    if command_events
        .iter()
        .any(|it| asks_where_player_is(it.event))
    {
        return Vec::new();
    }
    if let Some(taker) = command_events.iter().find(|it| it.may_start) {
        let in_slots = taker.phrases.iter().take(1).flat_map(|it| &it.things);
        let named = taker.phrases.iter().map(|it| first_named(world, &it.words));
        let named = named.collect::<Option<Vec<_>>>().unwrap_or_default();
        let goals = in_slots.filter_map(|&thing| approach(world, thing));
        let named = (named.into_iter().next()).or_else(|| beside_holder(world, taker));
        return goals.chain(named).collect();
    }
    let takes_any_words = || {
        let mut verbs = internal::verbs(world).into_iter();
        verbs.any(|it| command.verb() == Some(&it.id) && it.takes_any_words && !it.is_built_in)
    };
    let character = unresolved.find_map(|words| character_called(world, words));
    Vec::from_iter((character.filter(|_| takes_any_words()).cloned()).map(Goal::Character))
}

/// The goal for an object on the map that holds the event's behaviour, if a phrase has `{self}`.
fn beside_holder(world: &World, taker: &CommandEvent<'_>) -> Option<Goal> {
    let names_holder = taker.phrases.iter().any(|it| it.names_other_holder);
    let board = world.resource::<Board>();
    let area = (taker.event.area.filter(|_| names_holder)?).within(board.map()?.grid.area());
    let goals = || area.tiles().map(Goal::Beside);
    goals().find(board.way_finder()).or_else(|| goals().next())
}

/// Whether the event needs the player to be somewhere, or branches on their being in an area.
fn asks_where_player_is(event: &EventSummary) -> bool {
    let position = Aspect::Position.of("player");
    event
        .lines
        .iter()
        .any(|line| match (line.role, line.footprint.test()) {
            (Role::Condition, _) if !line.negated => line
                .footprint
                .parts_read()
                .any(|part| part.overlaps(&position)),
            (Role::Test, Some(Test::Stands(who, TileSelector::Area(_)))) => *who == "player",
            _ => false,
        })
}

/// The goal for the first thing or character that a phrase names and the player does not carry.
fn first_named(world: &World, words: &[Id]) -> Option<Goal> {
    let mut start = 0;
    while start < words.len() {
        let longest = words.len().min(start + internal::LONGEST_NAME);
        let mut names = (start + 1..=longest).rev().map(|end| &words[start..end]);
        let found = names.find_map(|name| {
            let things = internal::things_named(world, name);
            let character = character_called(world, &name.join(" "));
            (!things.is_empty() || character.is_some()).then_some((name.len(), things, character))
        });
        let Some((length, things, character)) = found else {
            start += 1;
            continue;
        };
        let is_carried = |&thing: &Entity| rules::is_inside(world, thing, rules::player(world));
        if !things.iter().any(is_carried) {
            let nearest = things
                .into_iter()
                .min_by_key(|&it| steps_to(world, it).unwrap_or(usize::MAX));
            return match nearest {
                Some(thing) => approach(world, thing),
                None => character.cloned().map(Goal::Character),
            };
        }
        start += length;
    }
    None
}
