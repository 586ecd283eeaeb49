//! The game file, its lints, and the vocabulary that joins events to the world and to maps.
//!
//! Games depend on `bevy_wayfarer`, which re-exports this crate.

// Each group of modules imports only from the groups above it, and a test keeps it so.
mod screen;
mod theme;
mod used_files;

mod game;
mod interface;
mod light;
mod staging;

mod maps;
mod mentions;

mod player;

mod lints;
mod words;

mod loading;

#[doc(hidden)]
pub mod internal;

use bevy::prelude::*;
use wayfarer_events::{EventsPlugin, VocabularyAppExt};
use wayfarer_tiles::TilesPlugin;
use wayfarer_world::WorldPlugin;

pub use game::{Game, GameOverrides, Opening};
pub use interface::{Corner, Interface};
pub use lints::{LintAppExt, LintContext, Linting};
pub use loading::{FileContext, FileKindAppExt, LoadGameExt};
pub use screen::{Card, CardScreen, Gauge, OptionHint};
pub use theme::ThemeDef;
#[cfg(not(target_family = "wasm"))]
pub use wayfarer_core::SaveFolder;
pub use wayfarer_core::{Recording, SaveGameExt, SaveSlot, SaveSlots, SessionOutcome};
pub use words::triggers::menu::{MenuRow, item_commands, menu_rows};
pub use words::{CharacterRef, ItemRef, MonsterRef, PlaceRef, RoomRef, ThingRef, Who};

/// The types that most games use.
pub mod prelude {
    pub use crate::{
        CharacterRef, Game, GamePlugin, ItemRef, LoadGameExt, MonsterRef, PlaceRef, RoomRef,
        SaveGameExt, ThingRef, Who,
    };
}

/// Loads game files, and lets events see and change the world.
///
/// It adds [`TilesPlugin`] if that is absent, unless the app has disabled it in `WayfarerPlugins`.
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
        if !app.is_plugin_added::<TilesPlugin>() && !app.is_plugin_added::<internal::AddedByGroup>()
        {
            app.add_plugins(TilesPlugin);
        }
        app.add_plugins((
            game::plugin,
            interface::plugin,
            light::plugin,
            loading::plugin,
        ))
        .add_builtins(|app| {
            app.add_plugins(words::plugin);
            if app.is_plugin_added::<TilesPlugin>() {
                app.add_plugins((maps::plugin, player::plugin, words::map::plugin));
            }
        });
    }
}
