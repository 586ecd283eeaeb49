//! Which variables a line uses as numbers.

use bevy::platform::collections::HashSet;
use wayfarer_core::{
    Id,
    footprint::{Aspect, Effect},
};
use wayfarer_events::summary::{LineSummary, Mention, Note, Origin};

use crate::lints::{only_waits, only_writes_variable};

/// The variables that make the line fail unless they hold numbers.
pub(super) fn uses(line: &LineSummary) -> impl Iterator<Item = (&Note, &Id)> {
    let counts = only_counts(line);
    let operands = operands(line.text());
    let read: HashSet<_> = (line.mentions())
        .filter_map(|mention| match mention {
            Mention::Reads(name) => Some(name),
            _ => None,
        })
        .collect();
    line.notes().iter().filter_map(move |note| {
        let (Mention::Reads(name) | Mention::Writes(name)) = &note.mention else {
            return None;
        };
        let is_used = operands.contains(name) || (counts && read.contains(name));
        (is_used && !line.is_faulty).then_some((note, name))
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
        && footprint.is_declared()
        && (adds || footprint.may_fail())
        && names_all
        && params.split(',').all(is_plain)
}

/// The names that stand beside a sign of arithmetic or order, in the expressions of a line.
fn operands(line: &str) -> HashSet<Id> {
    const SIGNS: [&str; 9] = ["+", "-", "*", "/", "%", "<", ">", "<=", ">="];

    let expressions = line.split(['{', '}']).skip(1).step_by(2);
    let mut names = HashSet::new();
    for code in expressions.flat_map(|it| it.split('\'').step_by(2)) {
        let mut before = 0;
        for piece in code.split_inclusive(|it| !is_in_name(it)) {
            let name = piece.trim_end_matches(|it| !is_in_name(it));
            let is_beside = |sign: &&str| {
                code[..before].trim_end().ends_with(sign)
                    || code[before + name.len()..].trim_start().starts_with(sign)
            };
            if !name.is_empty() && SIGNS.iter().any(is_beside) {
                names.insert(Id::new(name));
            }
            before += piece.len();
        }
    }
    names
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || "_.-".contains(letter)
}

/// What stands in the braces, if one pair is all of the parameter.
pub(super) fn in_braces(param: &str) -> Option<&str> {
    let inner = param.trim().strip_prefix('{')?.strip_suffix('}')?;
    (!inner.contains(['{', '}'])).then_some(inner)
}
