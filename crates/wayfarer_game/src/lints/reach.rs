//! `no-reach`: a phrase matches its words, wherever the thing that they name may be.

use bevy::platform::collections::HashMap;
use wayfarer_core::{
    Diagnostic, Id,
    footprint::{Aspect, Cause, Effect, Subject},
};
use wayfarer_events::summary::{EventSummary, Role};
use wayfarer_world::internal::LONGEST_NAME;

use super::{
    Report, Survey,
    nouns::{phrase_words, words},
};

pub(super) fn check(game: &Survey<'_>, report: &mut Report<'_>) {
    // On a map, the player walks to what a phrase names.
    if game.maps.iter().next().is_some() || game.rooms().nth(1).is_none() {
        return;
    }
    let items = game.items().map(|(id, def, _)| (id, &def.name));
    let characters = game.entries("characters", |file| &file.characters);
    let mut things = HashMap::<Vec<String>, &Id>::new();
    for (id, name) in items.chain(characters.map(|(id, def, _)| (id, &def.name))) {
        things.insert(words(name).collect(), id);
        things.insert(words(id).collect(), id);
    }
    for event in game.script.events.iter().filter(|it| acts_anywhere(it)) {
        let Some(Cause::Command(phrases)) = event.cause() else {
            continue;
        };
        let effects = || event.lines.iter().flat_map(|it| it.footprint.effects());
        // A wish for a thing, say, is made while it is elsewhere.
        let is_fetched = |id: &Id| {
            effects().any(|it| matches!(it, Effect::Moves(Subject::Id(moved), to) if moved == id && *to != "storage".into()))
        };
        let named = phrases.iter().find_map(|phrase| {
            let words = phrase_words(phrase);
            let nouns = words.get(1..)?;
            let mut names = (1..=LONGEST_NAME)
                .rev()
                .flat_map(|length| nouns.windows(length));
            Some((phrase, *names.find_map(|it| things.get(it))?)).filter(|it| !is_fetched(it.1))
        });
        if let Some((phrase, thing)) = named {
            let message = format!("`{thing}` need not be near for the phrase `{phrase}` to work");
            let warning = Diagnostic::warning("no-reach", event.trigger().place().clone(), message);
            report.push(warning.with_help(format!("add the condition `in_reach {thing}`")));
        }
    }
}

/// Whether the event changes the game, and never asks where the player or anything else is.
fn acts_anywhere(event: &EventSummary) -> bool {
    let mut tests = event
        .lines
        .iter()
        .filter(|it| matches!(it.role, Role::Condition | Role::Test));
    let whereabouts = [Aspect::Room, Aspect::Place, Aspect::Worn];
    let actions = || event.lines_of(Role::Action).map(|it| &it.footprint);
    let hands_on =
        |effect: &Effect| *effect == Effect::Proceeds || effect.event_started().is_some();
    event.key.room.is_none()
        && event.holder.is_none()
        && !tests.any(|line| whereabouts.iter().any(|&it| line.footprint.may_read(it)))
        && actions().all(|it| it.is_declared() && !it.effects().any(hands_on))
        && actions().any(|it| it.effects().next().is_some())
}
