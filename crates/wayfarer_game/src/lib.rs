//! The game file, its saves, and the vocabulary that joins events to the world and to maps.
//!
//! Games depend on `bevy_wayfarer`, which re-exports this crate.

mod allow;
mod file;
mod game;
mod lints;
mod loading;
mod saving;
#[doc(hidden)]
pub mod search;
mod theme;
mod tiles;
mod triggers;
mod vocabulary;

use bevy::prelude::*;
use wayfarer_events::{EventsPlugin, VocabularyAppExt};
use wayfarer_world::WorldPlugin;

#[doc(hidden)]
pub use allow::WARNINGS;
pub use game::{Game, GameOverrides, Opening};
pub use lints::Linting;
pub use loading::LoadGameExt;
pub use saving::{Recording, SaveGameExt, SessionOutcome};
#[cfg(not(target_family = "wasm"))]
pub use saving::{SaveFolder, SaveSlot, SaveSlots};
pub use theme::ThemeDef;
pub use tiles::Who;
pub use vocabulary::{CharacterRef, ItemRef, MonsterRef, PlaceRef, RoomRef, ThingRef};

/// The types that most games use.
pub mod prelude {
    pub use crate::{
        CharacterRef, Game, GamePlugin, ItemRef, LoadGameExt, MonsterRef, PlaceRef, RoomRef,
        SaveGameExt, ThingRef, Who,
    };
}

/// Loads game files, saves games, and lets events see and change the world.
///
/// # Panics
///
/// Unless [`WorldPlugin`] and [`EventsPlugin`] were added first, as `WayfarerPlugins` does.
#[derive(Debug, Default)]
pub struct GamePlugin;

impl Plugin for GamePlugin {
    fn build(&self, app: &mut App) {
        assert!(
            app.is_plugin_added::<WorldPlugin>() && app.is_plugin_added::<EventsPlugin>(),
            "add `WorldPlugin` and `EventsPlugin` before `GamePlugin`"
        );
        app.add_plugins((loading::plugin, saving::plugin))
            .add_builtins(|app| {
                _ = app.add_plugins((vocabulary::plugin, triggers::plugin, tiles::plugin))
            });
    }
}
