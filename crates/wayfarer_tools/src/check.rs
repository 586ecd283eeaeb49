use bevy::prelude::*;
use serde_json::json;
use wayfarer_core::{Diagnostic, Diagnostics, Severity, WayfarerSystems, testing::TestAppExt};
use wayfarer_game::Linting;

use crate::{headless_app, json_line};

/// Every error and warning in a game's files, and its lints. None of its scripts is run.
pub fn check(setup: impl Fn(&mut App) + Sync) -> Diagnostics {
    let linted = |app: &mut App| setup(app.init_resource::<Linting>());
    load(linted).map_or_else(|problems| problems, |(_, warnings)| warnings)
}

/// The game as it is before any script has run, and its warnings.
pub(crate) fn load(setup: impl Fn(&mut App)) -> Result<(App, Diagnostics), Diagnostics> {
    let mut app = headless_app(setup);
    app.configure_sets(Update, WayfarerSystems::Events.run_if(|| false));
    app.finish_loading().map(|warnings| (app, warnings))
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
