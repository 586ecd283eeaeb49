//! Bevy plugins for adventure games and RPGs whose worlds and scripts are data.
//!
// The README's example opens a window.
#![cfg_attr(feature = "view", doc = include_str!("../../../README.md"))]

use bevy::{app::PluginGroupBuilder, prelude::*};

#[doc(inline)]
pub use {
    wayfarer_core as core, wayfarer_coroutine as coroutine, wayfarer_events as events,
    wayfarer_game as game, wayfarer_tiles as tiles, wayfarer_world as world,
};

#[cfg(feature = "rpg")]
#[doc(inline)]
pub use wayfarer_rpg as rpg;
#[cfg(all(feature = "tools", not(target_family = "wasm")))]
#[doc(inline)]
pub use wayfarer_tools as tools;
#[cfg(feature = "view")]
#[doc(inline)]
pub use wayfarer_view as view;

/// The types that most games use. None clashes with Bevy's prelude.
pub mod prelude {
    #[cfg(feature = "view")]
    pub use wayfarer_view::prelude::*;
    pub use {
        crate::WayfarerPlugins, wayfarer_core::prelude::*, wayfarer_coroutine::prelude::*,
        wayfarer_events::prelude::*, wayfarer_game::prelude::*, wayfarer_tiles::prelude::*,
        wayfarer_world::prelude::*,
    };
}

/// All the rules, and nothing that draws. It works under [`MinimalPlugins`].
///
/// Add it after `DefaultPlugins`, since it adds [`AssetPlugin`] if there is none yet.
#[derive(Debug, Default)]
pub struct WayfarerPlugins;

impl PluginGroup for WayfarerPlugins {
    fn build(self) -> PluginGroupBuilder {
        PluginGroupBuilder::start::<Self>()
            .add(game::internal::AddedByGroup)
            .add(coroutine::CoroutinePlugin)
            .add(world::WorldPlugin)
            .add(world::FightPlugin)
            .add(events::EventsPlugin)
            .add(tiles::TilesPlugin)
            .add(game::GamePlugin)
    }
}

/// Compiles the manual's examples.
#[cfg(all(doctest, feature = "tools"))]
mod manual {
    #[doc = include_str!("../../../docs/actions.md")]
    struct Actions;
    #[doc = include_str!("../../../docs/extending.md")]
    struct Extending;
    #[doc = include_str!("../../../docs/games.md")]
    struct Games;
    #[doc = include_str!("../../../docs/checks.md")]
    struct Checks;
    #[doc = include_str!("../../../docs/languages.md")]
    struct Languages;
    #[doc = include_str!("../../../docs/own-view.md")]
    struct OwnView;
    #[doc = include_str!("../../../docs/saving.md")]
    struct Saving;
    #[doc = include_str!("../../../docs/world.md")]
    struct World;
    #[doc = include_str!("../../../docs/commands.md")]
    struct Commands;
    #[doc = include_str!("../../../docs/solving.md")]
    struct Solving;
    #[doc = include_str!("../../../docs/transcripts.md")]
    struct Transcripts;
    #[doc = include_str!("../../../docs/tuxemon.md")]
    struct Tuxemon;
    #[cfg(feature = "view")]
    #[doc = include_str!("../../../docs/your-game.md")]
    struct YourGame;
    #[cfg(feature = "rpg")]
    #[doc = include_str!("../../../docs/rpg.md")]
    struct Rpg;
    #[cfg(feature = "view")]
    #[doc = include_str!("../../../docs/view.md")]
    struct View;
    #[cfg(feature = "view")]
    #[doc = include_str!("../../../docs/debugging.md")]
    struct Debugging;
}
