//! The `wayfarer` command's tools, as functions.
//!
//! Each takes a game's setup: a function that adds the rule plugins, the game's own words and the
//! game itself to an [`App`]. The tool builds a headless app from it, so it knows those words too.

mod check;
mod files;
mod import;
mod map;
mod new;
mod play;
mod plugins;
mod project;
mod solve;
mod transcript;

use std::time::Duration;

use bevy::{
    ecs::schedule::{Schedules, SingleThreadedExecutor},
    prelude::*,
};
use wayfarer_core::{Diagnostic, Diagnostics, internal::Session, testing::TestAppExt};

pub use check::{check, check_levels, problem_json};
pub use import::{ImportOptions, ImportReport, import_tuxemon};
pub use map::{RoomMap, map};
pub use new::{Starter, new_game};
pub use play::{Playthrough, Reply, play_lines, play_terminal};
pub use project::{TiledProject, tiled_project};
pub use solve::{
    AlongReport, Assumption, Deviation, GrowthCause, Play, Reduction, SolveProgress, SolveReport,
    Solver,
};
pub use transcript::{TestMode, TestReport, Verdict, find_transcripts, test};

/// The virtual time of one frame in a headless app.
const FRAME: Duration = Duration::from_micros(16_667);

fn headless_app(setup: impl Fn(&mut App)) -> App {
    let mut app = App::new();
    app.add_plugins(MinimalPlugins);
    setup(&mut app);
    wayfarer_core::init(&mut app);
    app.set_frame_time(FRAME);
    // The rules run in a chain, so threads would only add their cost to each of many frames.
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    app.finish();
    app.cleanup();
    app
}

/// Updates the app up to its game's first frame, and gives the warnings of its files.
fn begin(app: &mut App) -> Result<Diagnostics, Diagnostics> {
    /// An app may pass through states of its own first.
    const MOST_FRAMES: usize = 600;

    for _ in 0..MOST_FRAMES {
        let warnings = app.finish_loading()?;
        if app.world().resource::<Session>().has_begun() {
            return Ok(warnings);
        }
        app.update();
    }
    let problem = Diagnostic::error("not-begun", default(), "the game does not begin");
    let help = "have the setup start in a state whose `PlayState` is `Playing`";
    Err(problem.with_help(help).into())
}

/// Also escapes what JSON allows, but a terminal would obey or a reader take for a line's end.
fn json_line(value: &serde_json::Value) -> String {
    let mut line = String::new();
    for c in value.to_string().chars() {
        if c.is_control() || matches!(c, '\u{2028}' | '\u{2029}') {
            line += &format!("\\u{:04x}", u32::from(c));
        } else {
            line.push(c);
        }
    }
    line
}
