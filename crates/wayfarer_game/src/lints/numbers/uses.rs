//! Which variables a line uses as numbers.

use bevy::platform::collections::HashSet;
use wayfarer_core::{
    Id,
    footprint::{Aspect, Effect},
    internal::FootprintInternals,
};
use wayfarer_events::{
    internal::NumberUse,
    summary::{LineSummary, LocatedMention, Mention, Origin},
};

use crate::lints::{only_waits, only_writes_variable};

/// The variables that make the line fail unless they hold numbers.
pub(super) fn uses(line: &LineSummary) -> impl Iterator<Item = (&LocatedMention, &Id)> {
    let counts = only_counts(line);
    let read: HashSet<_> = (line.mentions())
        .filter_map(|mention| match mention {
            Mention::Reads(name) => Some(name),
            _ => None,
        })
        .collect();
    line.located_mentions().iter().filter_map(move |note| {
        let name = match &note.mention {
            Mention::Reads(name) | Mention::Writes(name) if counts && read.contains(name) => name,
            other => &other.other::<NumberUse>()?.0,
        };
        (!line.is_faulty).then_some((note, name))
    })
}

/// Whether all that the line reads must be numbers. A built-in word that can fail on a variable does
/// so by counting with it, unless it has a text or an expression.
pub(super) fn only_counts(line: &LineSummary) -> bool {
    let footprint = &line.footprint;
    let adds = footprint.effects().any(|it| matches!(it, Effect::Adds(..)));
    let params = line.text().trim().split_once(' ').map_or("", |it| it.1);
    let is_plain = |param: &str| match in_braces(param) {
        Some(inner) => {
            inner.chars().all(is_in_name) && (only_waits(line) || only_writes_variable(line))
        }
        None => !param.contains('{'),
    };
    // Finding the owner in `what.open` can fail too.
    let names_all = footprint
        .plain_reads()
        .all(|it| *it != Aspect::Variable.into());
    line.origin == Origin::BuiltIn
        && !line.text().trim_start().starts_with('{')
        && footprint.is_declared()
        && (adds || footprint.may_fail())
        && names_all
        && params.split(',').all(is_plain)
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || "_.-".contains(letter)
}

/// What stands in the braces, if one pair is all of the parameter.
pub(super) fn in_braces(param: &str) -> Option<&str> {
    let inner = param.trim().strip_prefix('{')?.strip_suffix('}')?;
    (!inner.contains(['{', '}'])).then_some(inner)
}
