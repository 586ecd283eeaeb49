//! Nouns that have no verb to prefer one thing to another, as in the slots of a phrase.

use std::ops::Range;

use bevy::prelude::*;
use wayfarer_core::Id;

use super::{Ambiguity, Resolver};
use crate::{Verb, parser::Scope};

fn with_resolver<T>(scope: &Scope<'_>, words: &[Id], ask: impl FnOnce(&Resolver<'_>) -> T) -> T {
    ask(&Resolver {
        scope,
        verb: &Verb::new("", ""),
        words,
        singles: &[],
        other: None,
    })
}

/// The things in reach of which the words could mean one. If `may_count`, they may start with a count.
pub(in crate::parser) fn candidates(
    scope: &Scope<'_>,
    words: &[Id],
    may_count: bool,
) -> Vec<Entity> {
    with_resolver(scope, words, |resolver| {
        let (_, name) = resolver.counted(0..words.len());
        resolver.candidates(if may_count { &words[name] } else { words })
    })
}

/// The one of `things` that the words in `span` mean, unless the player has to say.
pub(in crate::parser) fn choose(
    scope: &Scope<'_>,
    words: &[Id],
    span: Range<usize>,
    things: &[Entity],
) -> Result<Option<Entity>, Ambiguity> {
    with_resolver(scope, words, |resolver| {
        let (count, name) = resolver.counted(span);
        resolver.choose(things.to_vec(), count, name, false)
    })
}

/// The part of a noun that is its name, and not its count.
pub(in crate::parser) fn name_in(
    scope: &Scope<'_>,
    words: &[Id],
    span: Range<usize>,
) -> Range<usize> {
    with_resolver(scope, words, |resolver| resolver.counted(span).1)
}
