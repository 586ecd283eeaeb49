//! `joined-phrases`.

use wayfarer_core::{Diagnostic, footprint::Cause};

use super::{Report, Survey};

pub(super) fn check(game: &Survey<'_>, report: &mut Report<'_>) {
    for event in &game.script.events {
        let Some(Cause::Command(phrases)) = event.cause() else {
            continue;
        };
        report.extend(phrases.iter().filter_map(|phrase| {
            let mark = ignored_mark(phrase)?;
            let message = format!("`{mark}` is read as a space, in the phrase `{phrase}`");
            let place = event.trigger().place().clone();
            let warning = Diagnostic::warning("joined-phrases", place, message);
            Some(warning.with_help("give each wording a phrase of its own"))
        }));
    }
}

/// A mark that separates synonyms in a game's messages, but not in this phrase.
fn ignored_mark(phrase: &str) -> Option<char> {
    // With a text key, `|` does separate wordings.
    let has_bar = phrase.contains('|') && !phrase.contains("{@");
    // A fraction or a date is meant as it is written.
    let is_synonym = |rest: &str| !rest.starts_with(|it: char| it.is_ascii_digit());
    let has_slash = phrase.split('/').skip(1).any(is_synonym);
    has_bar.then_some('|').or(has_slash.then_some('/'))
}
