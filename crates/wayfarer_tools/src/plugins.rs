//! Fits a game that has only some of the plugins to the tools that need them all.

use bevy::prelude::*;
use wayfarer_core::{InterceptSystems, WayfarerSystems};
use wayfarer_events::EventsPlugin;
use wayfarer_game::GamePlugin;
use wayfarer_world::WorldPlugin;

/// Adds whichever of the world and the events the game lacks, in a way that does not change its play.
pub(crate) fn add_missing(app: &mut App) {
    if !app.is_plugin_added::<WorldPlugin>() {
        let never = || false;
        app.add_plugins(WorldPlugin).configure_sets(
            Update,
            (
                InterceptSystems::Parse.run_if(never),
                WayfarerSystems::Turn.run_if(never),
            ),
        );
    }
    if !app.is_plugin_added::<EventsPlugin>() {
        // With the words about the world, for the solver's goal.
        app.add_plugins((EventsPlugin, GamePlugin));
    }
}
