//! Finds the `Command` event that takes a typed command.

use std::{collections::BTreeSet, ptr};

use bevy::{platform::collections::HashMap, prelude::*};
use wayfarer_events::{EventEngine, EventKey, internal::EventEngineInternals};
use wayfarer_world::{
    intercept,
    internal::{PhraseMatch, phrase_matches},
};

use super::Command;

/// Starts the first event that has a phrase for this frame's command and whose conditions hold.
///
/// A condition may ask which thing fills a slot. So where a slot fits the members of a list, each
/// member is offered to the events in turn.
pub(super) fn fire(world: &mut World) -> Option<(EventKey, PhraseMatch)> {
    let typed = intercept::command(world)?;
    let matching = EventEngine::candidates(world, |command: &Command, world| {
        let matches = (command.phrases()).flat_map(|it| phrase_matches(world, &typed, &it.parsed));
        let matches: Vec<_> = matches.collect();
        (!matches.is_empty()).then(|| (ptr::from_ref(command), matches))
    });
    let matches: HashMap<_, _> = matching.map(|(.., matches)| matches).collect();
    let all = || matches.values().flatten();
    let is_by_member = all().any(|it| it.has_slots && it.member.is_some());
    let round_of = |it: &PhraseMatch| it.member.filter(|_| is_by_member).unwrap_or(0);
    let rounds: BTreeSet<_> = all().map(round_of).collect();
    rounds.into_iter().find_map(|round| {
        EventEngine::fire_first_with(world, |command: &Command, _| {
            let mut own = matches.get(&ptr::from_ref(command))?.iter();
            let found = own.find(|it| round_of(it) == round)?;
            Some((found.clone(), found.arguments.clone()))
        })
    })
}
