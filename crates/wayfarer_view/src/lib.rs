//! Draws Wayfarer games and reads the player's devices.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use wayfarer_view::prelude::*;
//!
//! # fn rules_and_game(_: &mut App) {}
//! App::new()
//!     .add_plugins((window_plugins(), rules_and_game, WayfarerViewPlugins))
//!     .run();
//! ```
//!
//! The view only reads the rules' public state and sends [`Intent`](wayfarer_core::Intent)s, so
//! any of its plugins can be left out or replaced. [`Theme`] says how it looks, [`KeyBindings`]
//! what the keys do, and the catalogue's `view.…` messages what it says.

mod captions;
mod controls;
mod debug;
mod dialogue_box;
mod facts;
mod fight;
mod hints;
mod hud;
mod map;
mod menu;
mod pictures;
mod problems;
mod screen;
#[cfg(feature = "audio")]
mod sound;
mod text_view;
mod theme;
mod ui;
mod window;
mod words;

use bevy::{app::plugin_group, prelude::*};
use wayfarer_core::WayfarerSystems;

pub use captions::CaptionsPlugin;
#[cfg(feature = "gamepad")]
pub use controls::bindings::ButtonBindings;
pub use controls::{
    Control, Controls, Focus,
    bindings::{Bindings, KeyBindings},
    devices::DevicesPlugin,
};
pub use debug::DebugOverlayPlugin;
pub use dialogue_box::DialogueBoxPlugin;
pub use fight::FightMenuPlugin;
pub use hints::KeyHintsPlugin;
pub use hud::HudPlugin;
pub use map::{
    MapViewPlugin,
    blending::TiledBlendingPlugin,
    camera::{MapCamera, ViewCameraPlugin},
    depth,
    lighting::LightingPlugin,
    steering::SteeringPlugin,
    tile_centre,
    veils::ScreenEffectsPlugin,
};
pub use menu::{
    ending::EndingScreenPlugin,
    openers::{InventoryPlugin, PauseMenuPlugin},
    title::TitleScreenPlugin,
};
pub use pictures::PicturesPlugin;
pub use problems::ProblemsPlugin;
pub use screen::CardScreenPlugin;
#[cfg(feature = "audio")]
pub use sound::SoundPlugin;
pub use text_view::TextViewPlugin;
pub use theme::Theme;
pub use window::{WindowTitlePlugin, window_plugins};

/// The types that most games use.
pub mod prelude {
    pub use crate::{
        Control, DebugOverlayPlugin, KeyBindings, Theme, TiledBlendingPlugin, WayfarerViewPlugins,
        window_plugins,
    };
}

plugin_group! {
    /// The whole view. Add it after [`window_plugins`] or Bevy's `DefaultPlugins`.
    #[derive(Debug, Default)]
    pub struct WayfarerViewPlugins {
        :DevicesPlugin,
        :SteeringPlugin,
        :ViewCameraPlugin,
        :MapViewPlugin,
        :LightingPlugin,
        :ScreenEffectsPlugin,
        :PicturesPlugin,
        :HudPlugin,
        :CardScreenPlugin,
        :CaptionsPlugin,
        :KeyHintsPlugin,
        :TextViewPlugin,
        :DialogueBoxPlugin,
        :FightMenuPlugin,
        :PauseMenuPlugin,
        :InventoryPlugin,
        :TitleScreenPlugin,
        :EndingScreenPlugin,
        :ProblemsPlugin,
        :WindowTitlePlugin,
        #[cfg(feature = "audio")]
        :SoundPlugin,
    }
}

/// The view's stages, chained in this order in [`Update`].
///
/// The first three are in [`WayfarerSystems::Input`], and the rest in [`WayfarerSystems::View`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ViewSystems {
    /// Devices add to [`Controls`].
    Devices,
    /// One press is offered to the part that has the [`Focus`].
    Deal,
    /// That part answers it, perhaps with an intent.
    Respond,
    /// Parts open and close as the game has changed. Move a camera of your own before this.
    Follow,
    /// Everything is drawn.
    Draw,
}

/// Adds what the view's plugins share, unless it is there already.
fn init(app: &mut App) {
    if !app.is_plugin_added::<SharedPlugin>() {
        app.add_plugins(SharedPlugin);
    }
}

struct SharedPlugin;

impl Plugin for SharedPlugin {
    fn build(&self, app: &mut App) {
        use ViewSystems::*;

        wayfarer_core::init(app);
        // A text game may have disabled `TilesPlugin`, and then shows an empty board.
        app.init_resource::<wayfarer_tiles::Board>()
            .init_resource::<wayfarer_tiles::Media>()
            .init_resource::<wayfarer_tiles::Scenery>()
            .init_resource::<wayfarer_tiles::Stage>()
            .add_message::<wayfarer_tiles::PlaySound>();
        app.configure_sets(
            Update,
            (
                (Devices, Deal, Respond)
                    .chain()
                    .in_set(WayfarerSystems::Input),
                (Follow, Draw).chain().in_set(WayfarerSystems::View),
            ),
        )
        .add_message::<wayfarer_events::DialogueChanged>()
        .add_message::<wayfarer_game::SessionOutcome>()
        .add_message::<dialogue_box::Chosen>()
        .init_resource::<menu::settings::Settings>()
        .init_resource::<hud::Hud>()
        .init_resource::<screen::Showing>()
        .register_type::<MapCamera>()
        .add_plugins((
            words::plugin,
            theme::plugin,
            controls::plugin,
            facts::plugin,
            ui::plugin,
            map::camera::plugin,
        ));
    }
}
