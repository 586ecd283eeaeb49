//! What the parser has to know of the scripts' phrases before it offers them a command.

use std::ops::Range;

use bevy::prelude::*;
use wayfarer_core::{EventKey, Id};

use super::{
    Phrase, PlayerCommand, Referent, Scope,
    nouns::{Ambiguity, resolve},
    words::{is_break, thing_word},
};
use crate::progress::id_of;

/// The most breaks that a phrase can hold together.
const MOST_BREAKS: usize = 16;
/// A word that cannot be typed, so only a `*` matches it.
pub(super) const NONSENSE: &str = "?";

/// Finds the first event that could start now and has a phrase that passes a test. Without this
/// resource, there are no such events.
#[derive(Resource, Clone, Copy, Debug)]
pub struct FirstTaker(pub fn(&World, &PhraseTest<'_>) -> Option<EventKey>);

type PhraseTest<'a> = dyn Fn(&Phrase) -> bool + 'a;

fn first_taker(world: &World, test: &PhraseTest<'_>) -> Option<EventKey> {
    (world.get_resource::<FirstTaker>()?.0)(world, test)
}

/// How many words at the start of the line are one phrase with breaks in it, as "mara, take hat" is.
pub(super) fn longest_phrase(scope: &Scope<'_>, line: &[Id]) -> usize {
    let breaks = (0..line.len()).filter(|&at| is_break(&line[at]));
    let ends: Vec<_> = breaks.chain([line.len()]).take(MOST_BREAKS + 1).collect();
    let starts_with_command = scope.vocabulary.is_command(&line[..ends[0]]);
    let is_phrase = |&end: &usize| {
        let command = PlayerCommand::of_words(&line[..end]);
        let spans = |phrase: &Phrase| phrase.spans(scope.world, &command, starts_with_command);
        first_taker(scope.world, &spans).is_some()
    };
    ends[1..].iter().copied().rfind(is_phrase).unwrap_or(0)
}

/// Whether an event has a phrase for these words that spells out the first of them.
pub(super) fn has_phrase_for(scope: &Scope<'_>, words: &[Id]) -> bool {
    let command = PlayerCommand::of_words(words);
    is_spelled_out(
        scope.world,
        &command,
        &with_word(scope, &command, 0..1, NONSENSE.into()),
    )
}

/// Whether an event has a phrase with this very word in it.
pub(super) fn has_word(world: &World, word: &Id) -> bool {
    let has_it = |phrase: &Phrase| phrase.wordings(world).iter().any(|it| it.contains(word));
    first_taker(world, &has_it).is_some()
}

/// Whether a phrase takes the line up to the break at `at`, and none takes more of it.
pub(super) fn phrase_ends_at(scope: &Scope<'_>, line: &[Id], at: usize) -> bool {
    let breaks = (at + 1..line.len()).filter(|&it| is_break(&line[it]));
    let mut ends = breaks.chain([line.len()]).take(MOST_BREAKS);
    has_phrase_for(scope, &line[..at]) && !ends.any(|end| has_phrase_for(scope, &line[..end]))
}

/// The first words that the parser has left unresolved, and that could mean things for which
/// different events have phrases.
pub(super) fn ambiguity(scope: &Scope<'_>, command: &PlayerCommand) -> Option<Ambiguity> {
    let world = scope.world;
    world.get_resource::<FirstTaker>()?;
    let unknown = (command.nouns.iter())
        .filter(|noun| matches!(noun.referents[..], [Referent::Unknown(_)]))
        .map(|noun| noun.span.clone());
    let whole = command.verb.is_none().then_some(0..command.words.len());
    let mut names = (unknown.chain(whole)).flat_map(|span| scope.names_in(&command.words, span));
    names.find_map(|(span, things)| {
        if scope.are_alike(&things) {
            return None;
        }
        let about_nothing = with_word(scope, command, span.clone(), NONSENSE.into());
        let answers = things.iter().filter_map(|&thing| {
            let option = thing_word(id_of(world, thing)?);
            let answered = with_word(scope, command, span.clone(), option.clone());
            let taker = first_taker(world, &|it| it.extent(world, &answered).is_some())?;
            is_spelled_out(world, &answered, &about_nothing).then_some((option, taker))
        });
        let (options, takers): (Vec<_>, Vec<_>) = answers.unzip();
        (takers.iter().any(|it| *it != takers[0])).then_some(Ambiguity {
            span,
            options,
            many: false,
        })
    })
}

/// Whether a phrase matches `command` but not `other`, and so has no `*` where the two differ.
fn is_spelled_out(world: &World, command: &PlayerCommand, other: &PlayerCommand) -> bool {
    let tells_apart =
        |it: &Phrase| it.extent(world, command).is_some() && it.extent(world, other).is_none();
    first_taker(world, &tells_apart).is_some()
}

/// The command with `word` in place of the words in `span`.
pub(super) fn with_word(
    scope: &Scope<'_>,
    command: &PlayerCommand,
    span: Range<usize>,
    word: Id,
) -> PlayerCommand {
    let mut words = command.words.clone();
    words.splice(span, [word]);
    resolve(scope, &words, &[]).unwrap_or_else(|_| PlayerCommand::of_words(&words))
}
