//! `unread-variable`.

use bevy::platform::collections::{HashMap, HashSet};
use wayfarer_core::{Diagnostic, Id};
use wayfarer_events::summary::{LineSummary, LocatedMention, Mention, Origin};

use super::{Report, Survey, only_writes_variable, wide};

/// The inventory shows this variable.
const MONEY: &str = "money";

/// How many lines use one variable.
#[derive(Default)]
struct Uses {
    reads: usize,
    writes: usize,
    is_set: bool,
    is_cleared: bool,
}

/// Returns the variables that are unset only because a write that was reported misspells them.
pub(super) fn check<'a>(game: &Survey<'a>, report: &mut Report<'_>) -> HashSet<&'a Id> {
    let lines = || game.script.lines().map(|(_, line)| line);
    let mut explained = HashSet::new();
    if wide::reads_any_variable(game.script) || report.has_faulty_texts() {
        return explained;
    }
    let uses = count_uses(game);
    let is_read = |name: &Id| uses[name].reads > 0;
    let has_unseen_code =
        lines().any(|it| it.origin != Origin::BuiltIn && !it.footprint.is_declared());
    let mut seen = HashSet::new();
    for (note, name) in lines().flat_map(plain_writes) {
        let may_be_read = is_read(name) || *name == MONEY;
        if may_be_read || !seen.insert(name) || game.doubts.cover(name) {
            continue;
        }
        let message = format!("the variable `{name}` is written, but nothing reads it");
        let warning = Diagnostic::warning("unread-variable", note.place(), message);
        let read = (uses.keys().copied()).filter(|it| is_read(it) && !are_siblings(it, name));
        let meant = (report.may_search_for(&warning)).then(|| report.nearest(name, read));
        let own = &uses[name];
        let Some(meant) = meant.flatten() else {
            // Rust code may read it. A flag that is raised and lowered is likely there for that.
            let is_for_host = has_unseen_code || (own.is_set && own.is_cleared);
            report.extend((!is_for_host).then_some(warning));
            continue;
        };
        // Of two spellings that never meet, the rarer is the mistake. In a tie, both are reported.
        if uses[meant].writes == 0 {
            if own.writes > uses[meant].reads {
                continue;
            }
            explained.extend((own.writes < uses[meant].reads).then_some(meant));
        }
        report.push(warning.with_help(format!("did you mean `{meant}`?")));
    }
    explained
}

fn count_uses<'a>(game: &Survey<'a>) -> HashMap<&'a Id, Uses> {
    let mut uses = HashMap::<_, Uses>::new();
    for mention in game.script.mentions_outside_events() {
        if let Mention::Reads(name) = mention {
            uses.entry(name).or_default().reads += 1;
        } else if let Some(name) = mention.written() {
            uses.entry(name).or_default().writes += 1;
        }
    }
    for (_, line) in game.script.lines() {
        let written: HashSet<_> = line.mentions().filter_map(Mention::written).collect();
        for &name in &written {
            uses.entry(name).or_default().writes += 1;
        }
        for mention in line.mentions() {
            match mention {
                Mention::Sets(name, _) => uses.entry(name).or_default().is_set = true,
                Mention::Clears(name) => uses.entry(name).or_default().is_cleared = true,
                _ => {}
            }
        }
        let read = line.mentions().filter_map(|mention| match mention {
            Mention::Reads(name) => Some(name),
            // A faulty line, or one without a footprint, may read what it names.
            _ if line.is_faulty || !line.footprint.is_declared() => mention.written(),
            _ => None,
        });
        // Arithmetic reads a variable only to write it again.
        let is_update = only_writes_variable(line);
        for name in HashSet::<_>::from_iter(read) {
            uses.entry(name).or_default().reads +=
                usize::from(!(is_update && written.contains(name)));
        }
    }
    uses
}

/// What a built-in word writes. A game's own word may well set more than the scripts need.
fn plain_writes(line: &LineSummary) -> impl Iterator<Item = (&LocatedMention, &Id)> {
    let notes = line
        .located_mentions()
        .iter()
        .filter(|_| line.origin == Origin::BuiltIn);
    notes.filter_map(|note| Some((note, note.mention.written()?)))
}

/// Whether two names differ only in their numbers, as `chest1` and `chest2` do.
fn are_siblings(one: &str, other: &str) -> bool {
    let stem = |name| str::trim_end_matches(name, |it: char| it.is_ascii_digit());
    stem(one) == stem(other) && stem(one) != one && stem(other) != other
}
