//! A world of rooms, items and monsters as Bevy entities, with turns, daylight and a text parser.
//!
//! ```
//! use bevy::prelude::*;
//! use wayfarer_core::{prelude::*, testing::TestAppExt};
//! use wayfarer_world::prelude::*;
//!
//! let world = WorldFile::default()
//!     .room("quay", RoomDef::new("Gulls circle the quay.").door("north", "cellar"))
//!     .room("cellar", RoomDef::new("Barrels everywhere."))
//!     .item("key", ItemDef::new("A key glints.").at("quay"));
//!
//! let mut app = App::new();
//! app.add_plugins((MinimalPlugins, WorldPlugin, FightPlugin)).insert_world(world);
//! app.update();
//! assert_eq!(app.take_narration(), ["Gulls circle the quay.", "A key glints."]);
//!
//! app.world_mut().resource_mut::<Intents>().send("pick up the key");
//! app.update();
//! assert_eq!(app.take_narration(), ["You take the key."]);
//! ```
//!
//! - A [`WorldFile`] describes the world. [`WorldAppExt`] loads one alone, and [`extend`] adds
//!   to it.
//! - [`Room`]s, [`Door`]s and [`Thing`]s are entities, which [`rules`] reads and changes.
//! - The rules announce [`happenings`], and narrate in the words of the catalogue.
//! - [`WorldAppExt::add_verb`] teaches the parser, and [`intercept`] takes commands from it.

mod components;
mod define;
mod despawning;
mod fight;
mod file;
pub mod happenings;
pub mod intercept;
#[doc(hidden)]
pub mod internal;
mod parser;
mod plugin;
mod progress;
pub mod rules;
mod session;
mod verbs;
mod wording;

pub use components::*;
pub use define::extend;
pub use fight::FightPlugin;
pub use file::{
    CharacterDef, Extra, ItemDef, LockDef, MonsterDef, MonsterStatus, Pronoun, RoomDef, SpawnTime,
    WorldFile,
};
pub use plugin::{WorldAppExt, WorldPlugin};
pub use rules::{Daytime, Outcome, RuleError, TurnTimer};
pub use verbs::{Deed, Object, Verb};
pub use wording::command_line;

/// The types that most games use.
pub mod prelude {
    pub use crate::{
        Character, CharacterDef, Contents, Daytime, Deed, Door, FightPlugin, Inside, Item, ItemDef,
        Monster, MonsterDef, MonsterState, MonsterStatus, Outcome, Room, RoomDef, SpawnTime, Thing,
        TurnTimer, Verb, WorldAppExt, WorldFile, WorldPlugin, happenings, rules,
    };
}
