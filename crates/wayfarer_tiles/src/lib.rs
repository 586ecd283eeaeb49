//! Tiled maps as rules for Bevy: collision, characters, grid movement and paths. It draws nothing.
//!
//! A [`TileMap`] is what was drawn. The [`Board`] is the map that the player is on, with everyone
//! on it. A view reads those two, with the [`Stage`], the [`Scenery`] and [`Media`].
//!
//! ```no_run
//! use bevy::prelude::*;
//! use wayfarer_core::{CurrentRoom, Intent, Intents};
//! use wayfarer_tiles::prelude::*;
//!
//! let mut app = App::new();
//! app.add_plugins((MinimalPlugins, TilesPlugin)).load_map("quay", "maps/quay.tmx");
//! app.world_mut().resource_mut::<CurrentRoom>().enter("quay");
//! app.world_mut().resource_mut::<Intents>().send(Intent::WalkTo(Tile::new(4, 7)));
//! app.run();
//! ```

mod board;
mod colour;
mod grid;
#[doc(hidden)]
pub mod internal;
pub mod map;
mod maps;
mod media;
mod scenery;
mod sides;
pub mod stage;

use bevy::prelude::*;
use wayfarer_core::WayfarerSystems;

pub use board::{
    Board, BoardError, Goal, Habit, MAX_REPLANS, MapCharacter, Mark, RUN_SPEED, StepCause, Stepped,
    WALK_SPEED, Walk, WalkEnded,
};
pub use colour::Colour;
pub use grid::{Cell, Grid};
pub use map::TileMap;
pub use maps::{MapAppExt, Maps};
pub use media::{Media, Medium};
pub use scenery::{Anchor, Light, Look, Prop, Scenery};
pub use sides::Sides;
pub use stage::{PlaySound, Stage};
#[doc(no_inline)]
pub use wayfarer_core::{Area, Heading, Tile};

/// The types that most games use.
pub mod prelude {
    pub use crate::{
        Board, Goal, MapAppExt, Stage, Stepped, Tile, TileMap, TilesPlugin, WalkEnded,
    };
}

/// Keeps saves short, above all those of games without maps.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Loads Tiled maps and moves characters on them.
#[derive(Debug, Default)]
pub struct TilesPlugin;

/// Where the plugin's systems run, in [`Update`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TilesSystems {
    /// The player's intent to steer, run or walk is taken, in [`WayfarerSystems::Intercept`].
    Control,
    /// The board follows the player's room and characters move, in [`WayfarerSystems::Movement`].
    Move,
}

impl Plugin for TilesPlugin {
    fn build(&self, app: &mut App) {
        wayfarer_core::init(app);
        app.init_resource::<Media>()
            .init_resource::<Scenery>()
            .register_type::<Scenery>()
            .register_type::<Stage>()
            .add_plugins((map::plugin, maps::plugin, board::plugin, stage::plugin))
            .configure_sets(
                Update,
                (
                    TilesSystems::Control
                        .in_set(WayfarerSystems::Intercept)
                        .after(wayfarer_core::InterceptSystems::Dialogue)
                        .before(wayfarer_core::InterceptSystems::Parse),
                    TilesSystems::Move.in_set(WayfarerSystems::Movement),
                ),
            );
    }
}
