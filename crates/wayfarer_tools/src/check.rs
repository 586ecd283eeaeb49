use std::collections::HashSet;

use bevy::prelude::*;
use serde_json::json;
use wayfarer_core::{
    Diagnostic, Diagnostics, LoadStatus, Severity, WayfarerSystems, testing::TestAppExt,
};
use wayfarer_events::{EventEngine, LoadEventsExt, VocabularyAppExt, summary::Mention};
use wayfarer_game::{Game, Linting, internal::lint_without_game_file};

use crate::{headless_app, json_line, plugins};

/// Every error and warning in a game's files, and its lints. None of its scripts is run.
pub fn check(setup: impl Fn(&mut App) + Sync) -> Diagnostics {
    let linted = |app: &mut App| setup(app.init_resource::<Linting>());
    let outcome = load(linted).and_then(|(app, warnings)| {
        // A game file is linted as it loads.
        if app.world().contains_resource::<Game>() {
            return Ok(warnings);
        }
        let (mut app, mut warnings) = load_whole(linted)?;
        warnings.extend(lint_without_game_file(app.world_mut()));
        warnings.sort();
        Ok(warnings)
    });
    outcome.unwrap_or_else(|problems| problems)
}

/// As [`check`], for a game that loads one level's events at a time. `setup` adds all but those.
///
/// Each level is checked with the events that stay loaded. It may read a variable that only another
/// level sets.
pub fn check_levels(setup: impl Fn(&mut App) + Sync, levels: &[&str]) -> Diagnostics {
    let with_level = |app: &mut App, level: &str| {
        setup(app);
        app.load_events(level.to_owned());
    };
    let mentions_of = |level: &&str| {
        let (app, _) = load_whole(|app| with_level(app, level)).ok()?;
        let lines = app.world().resource::<EventEngine>().summary().lines();
        let mentions = lines.flat_map(|(_, line)| line.mentions());
        let is_shared = |it: &&Mention| {
            it.written().is_some() || matches!(it, Mention::Reads(_) | Mention::Starts(_))
        };
        Some(Vec::from_iter(mentions.filter(is_shared).cloned()))
    };
    if levels.is_empty() {
        return check(setup);
    }
    let mentions: Vec<_> = levels.iter().map(mentions_of).collect();
    // What a level with an error sets is not known, so the warnings about the others might be false.
    let has_errors = mentions.iter().any(Option::is_none);
    let mentions: Vec<_> = mentions
        .into_iter()
        .map(Option::unwrap_or_default)
        .collect();
    let (mut problems, mut seen) = (Diagnostics::default(), HashSet::new());
    for (at, level) in levels.iter().enumerate() {
        let of_others = [&mentions[..at], &mentions[at + 1..]].concat().concat();
        let found = check(|app| {
            with_level(app, level);
            app.add_mentions(of_others.clone());
        });
        let found = found
            .into_iter()
            .filter(|it| !has_errors || it.severity == Severity::Error);
        problems.extend(found.filter(|it| seen.insert(it.to_string())));
    }
    problems.sort();
    problems
}

/// The game as it is before any script has run, and its warnings.
pub(crate) fn load(setup: impl Fn(&mut App)) -> Result<(App, Diagnostics), Diagnostics> {
    let mut app = headless_app(setup);
    app.configure_sets(Update, WayfarerSystems::Events.run_if(|| false));
    let has_files = app.world().resource::<LoadStatus>().is_loading();
    // Startup systems, and those of the first state, may load files too.
    if !has_files {
        app.update();
    }
    app.finish_loading().map(|warnings| (app, warnings))
}

/// As [`load`], with both the world and the events.
pub(crate) fn load_whole(setup: impl Fn(&mut App)) -> Result<(App, Diagnostics), Diagnostics> {
    load(|app| {
        setup(app);
        plugins::add_missing(app);
    })
}

/// A problem as `wayfarer check --json` prints it: one line of JSON.
pub fn problem_json(problem: &Diagnostic) -> String {
    json_line(&json!({
        "severity": match problem.severity {
            Severity::Error => "error",
            _ => "warning",
        },
        "code": problem.code,
        "file": problem.place.file(),
        "line": problem.place.line(),
        "column": problem.place.column(),
        "message": problem.summary(),
    }))
}
