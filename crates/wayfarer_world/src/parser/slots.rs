//! What the parser asks or replies when a command nearly fills the slots of a script's phrase.

use std::ops::Range;

use bevy::prelude::*;
use wayfarer_core::Id;

use super::{
    Phrase, PlayerCommand, Scope,
    nouns::{Ambiguity, bare},
    phrase::{Fill, Filling, Found, Slot},
    scripts::{NONSENSE, with_word},
    words::thing_word,
};
use crate::progress::id_of;

/// Gives the phrases of the events in play in written order, each with whether its event could
/// start now. It may give none if none has a slot.
#[derive(Resource, Clone, Copy, Debug)]
pub struct PhrasesInPlay(pub fn(&World) -> Vec<(Phrase, bool)>);

fn in_play(world: &World) -> Vec<(Phrase, bool)> {
    let mut phrases =
        (world.get_resource::<PhrasesInPlay>()).map_or_else(Vec::new, |it| it.0(world));
    // Holders that are out of reach all get the same reply, so one stands for the others.
    let mut away: Vec<(Phrase, bool)> = Vec::new();
    phrases.retain(|(phrase, starts)| {
        if !phrase.is_holder_away(world) {
            return true;
        }
        let is_new = !(away.iter()).any(|it| it.1 == *starts && it.0.has_same_text(phrase));
        away.extend(is_new.then(|| (phrase.clone(), *starts)));
        is_new
    });
    phrases
}

/// The first noun for a slot that is a pronoun or names several things. If the ambiguity has one
/// option, there is no need to ask.
pub(super) fn ambiguity(scope: &Scope<'_>, command: &PlayerCommand) -> Option<Ambiguity> {
    let world = scope.world;
    let (mut noun, mut suited, mut without_slots) = (None, Vec::new(), Vec::new());
    for (phrase, _) in in_play(world).into_iter().filter(|(_, starts)| *starts) {
        let fillings = phrase.fillings(world, command);
        if fillings.is_empty() && phrase.extent(world, command).is_some() {
            // A phrase that spells the command out, and comes first, takes it as it is.
            noun.as_ref()?;
            without_slots.push(phrase);
        }
        let fits = fillings.into_iter().filter(|it| it.flaws() == 0);
        for Fill { span, found, .. } in fits.flat_map(|it| it.fills) {
            if let Found::Unsure(things) = found
                && *noun.get_or_insert(span.clone()) == span
            {
                suited.extend(things);
            }
        }
    }
    let span = noun?;
    let mut things = bare::candidates(scope, &command.words[span.clone()], true);
    things.retain(|&thing| {
        suited.contains(&thing) || is_spelled_out(scope, command, &span, thing, &without_slots)
    });
    match bare::choose(scope, &command.words, span.clone(), &things) {
        Ok(thing) => Some(Ambiguity {
            span: bare::name_in(scope, &command.words, span),
            options: vec![thing_word(id_of(world, thing?)?)],
            many: false,
        }),
        Err(ambiguity) => Some(ambiguity),
    }
}

/// Whether one of the phrases names this thing where the command has the words in `span`.
fn is_spelled_out(
    scope: &Scope<'_>,
    command: &PlayerCommand,
    span: &Range<usize>,
    thing: Entity,
    phrases: &[Phrase],
) -> bool {
    let takes = |phrase: &Phrase, word: Id| {
        let command = with_word(scope, command, span.clone(), word);
        phrase.extent(scope.world, &command).is_some()
    };
    id_of(scope.world, thing).is_some_and(|id| {
        (phrases.iter()).any(|it| takes(it, thing_word(id)) && !takes(it, NONSENSE.into()))
    })
}

/// The things in the slots of the first phrase that the command fits.
pub(super) fn things(world: &World, command: &PlayerCommand) -> Vec<Entity> {
    let phrases = in_play(world);
    let mut fillings = (phrases.iter()).flat_map(|(phrase, _)| phrase.fillings(world, command));
    (fillings.find(|it| it.flaws() == 0)).map_or_else(Vec::new, Filling::things)
}

/// Why no event has taken a command that is like one of the phrases with slots.
#[derive(Debug, PartialEq)]
pub(crate) enum Shortfall {
    /// These words of the command name nothing in reach.
    NoThing(Range<usize>),
    NoNumber(Range<usize>),
    /// A slot is empty. This is the command up to it.
    Unfinished(Vec<Id>),
    /// The slots are filled, but no event's conditions hold, or the thing is no holder.
    Declined,
}

pub(crate) fn shortfall(world: &World, command: &PlayerCommand) -> Option<Shortfall> {
    let phrases = in_play(world);
    let fillings = (phrases.iter()).flat_map(|(phrase, _)| phrase.fillings(world, command));
    // Any nonsense is like a phrase that has only slots.
    let likely = fillings.filter(|it| it.member.is_none() && (it.is_anchored || it.flaws() == 0));
    let Filling {
        fills, unfinished, ..
    } = likely.min_by_key(Filling::cost)?;
    let flaw = fills.into_iter().find(|it| it.found.is_flaw());
    Some(match (flaw, unfinished) {
        (Some(fill), _) if fill.found == Found::WrongThing => Shortfall::Declined,
        (Some(fill), _) if fill.slot == Slot::Number => Shortfall::NoNumber(fill.span),
        (Some(fill), _) => Shortfall::NoThing(fill.span),
        (None, Some(rest)) => Shortfall::Unfinished([&command.words[..], &rest].concat()),
        (None, None) => Shortfall::Declined,
    })
}
