//! `unset-variable`, for an `a.b` whose `a` is only known in play.

use std::collections::BTreeSet;

use wayfarer_core::Diagnostic;
use wayfarer_events::{internal::FieldUse, summary::LocatedMention};

use super::{Report, Survey};

pub(super) fn check(game: &Survey<'_>, report: &mut Report<'_>) {
    let notes = game
        .script
        .lines()
        .flat_map(|(_, line)| line.located_mentions());
    let uses: Vec<(&FieldUse, &LocatedMention)> = notes
        .chain(&game.script.by_expressions)
        .filter_map(|it| Some((it.mention.other()?, it)))
        .collect();
    if uses.is_empty() {
        return;
    }
    let written = game.mentions().filter_map(|(mention, _)| mention.written());
    let of_variables = written.filter_map(|name| Some(name.split_once('.')?.1));
    let of_fields = uses
        .iter()
        .filter(|(it, _)| it.writes)
        .map(|(it, _)| it.field.as_str());
    let known: BTreeSet<_> = of_variables.chain(of_fields).collect();
    for (FieldUse { field, .. }, note) in &uses {
        if !known.contains(field.as_str()) && !game.doubts.cover(field) {
            let message =
                format!("`{field}` is read here, but nothing has a variable of that name");
            let warning = Diagnostic::warning("unset-variable", note.place(), message);
            report.suggesting(warning, field, &known);
        }
    }
}
