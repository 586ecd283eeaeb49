//! Foghorn, played in a terminal.

mod horn;
mod terminal;
#[cfg(test)]
mod tests;

use std::time::Duration;

use bevy::{app::ScheduleRunnerPlugin, log::LogPlugin, prelude::*};
use bevy_wayfarer::prelude::*;

fn main() -> AppExit {
    let pace = ScheduleRunnerPlugin::run_loop(Duration::from_secs(1) / 60);
    App::new()
        // Mistakes in the game's files go to the log.
        .add_plugins((MinimalPlugins.set(pace), LogPlugin::default()))
        .add_plugins((game, terminal::plugin))
        .run()
}

/// The rules, without a view. The tools take this function too.
fn game(app: &mut App) {
    app.add_plugins((WayfarerPlugins, horn::plugin))
        .load_game("foghorn/main.game.ron");
}
