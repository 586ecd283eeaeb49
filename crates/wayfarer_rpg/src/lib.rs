//! A party, turn-based battles, shops and quests, described in `*.rpg.ron` files.
//!
//! Stats are variables, formulas are expressions, effects are script lines, and every menu is a
//! choice. So all of it is checked at load, is saved on any frame, and plays in a terminal.
//!
//! The crate uses only the public API of the others.

mod bag;
mod battle;
mod cards;
mod define;
mod effects;
mod fighter;
mod file;
mod menu;
mod params;
mod party;
mod quests;
mod rules;
mod shop;
#[cfg(not(target_family = "wasm"))]
mod trial;
mod wording;

use bevy::prelude::*;
use wayfarer_events::VocabularyAppExt;
use wayfarer_game::{FileKindAppExt, GamePlugin};

#[cfg(not(target_family = "wasm"))]
pub use trial::{LevelReport, Trial, TrialReport};

/// Lets a game list `*.rpg.ron` files, and adds the words that go with them.
///
/// It has no systems and saves nothing of its own, so a game without such a file is as it was.
///
/// # Panics
///
/// Unless `WayfarerPlugins` was added first.
#[derive(Debug, Default)]
pub struct RpgPlugin;

impl Plugin for RpgPlugin {
    fn build(&self, app: &mut App) {
        assert!(
            app.is_plugin_added::<GamePlugin>(),
            "add `WayfarerPlugins` before `RpgPlugin`"
        );
        app.add_file_kind(define::define).add_builtins(|app| {
            app.add_plugins((
                wording::plugin,
                battle::plugin,
                effects::plugin,
                party::plugin,
                quests::plugin,
                shop::plugin,
            ));
        });
    }
}
