//! What the Wayfarer plugins share: ids, files and their diagnostics, chance, the message
//! catalogue, the life cycle, saves, player intents and the order of a frame.
//!
//! Games depend on `bevy_wayfarer`, which re-exports this crate.

mod catalogue;
mod chance;
mod colour;
mod control;
mod diagnostic;
mod directory;
pub mod document;
mod entity_problem;
mod event_key;
pub mod footprint;
mod id;
mod intent;
#[doc(hidden)]
pub mod internal;
mod language;
mod load_status;
mod names;
mod narration;
mod player;
pub mod save;
mod schedule;
mod session;
mod source;
mod template;
pub mod testing;
mod tile;
mod value;
mod watch;

use bevy::prelude::*;

pub use catalogue::Catalogue;
pub use chance::Chance;
pub use control::{Activity, ControlLock};
pub use diagnostic::{Diagnostic, Diagnostics, Severity};
pub use directory::{Directory, Identity, Kind};
pub use entity_problem::EntityProblem;
pub use event_key::EventKey;
pub use id::Id;
pub use intent::{Intent, Intents};
pub use language::{LanguageChanged, LanguageExt, Languages, UnknownLanguage};
pub use load_status::LoadStatus;
pub use names::{EntityNames, ScriptName};
pub use narration::{Highlight, NarrateExt, Narration, NarrationKind};
pub use player::{CurrentRoom, Player};
pub use schedule::{InterceptSystems, WayfarerSystems};
#[cfg(not(target_family = "wasm"))]
pub use session::SaveFolder;
pub use session::{
    PlayAppExt, PlayState, PlayStatus, Recording, SaveGameExt, SaveSlot, SaveSlots, SaveStorage,
    SessionOutcome, UndoLimit, is_playing,
};
pub use source::FilePlace;
pub use tile::{Area, Heading, Tile};
pub use value::{Comparison, Value};

/// The types that most games use.
pub mod prelude {
    pub use crate::{
        Activity, Catalogue, Chance, ControlLock, CurrentRoom, Directory, EntityNames, Heading, Id,
        Identity, Intent, Intents, LanguageExt, LoadStatus, NarrateExt, Narration, NarrationKind,
        PlayAppExt, PlayState, Player, SaveGameExt, ScriptName, Tile, WayfarerSystems, is_playing,
        save::{Restored, SaveAppExt, Saved},
    };
}

/// Adds what the Wayfarer plugins share, and [`AssetPlugin`], unless they are there already.
///
/// A plugin that builds on this crate calls it first.
pub fn init(app: &mut App) {
    if !app.is_plugin_added::<CorePlugin>() {
        app.add_plugins(CorePlugin);
    }
}

struct CorePlugin;

impl Plugin for CorePlugin {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<AssetPlugin>() {
            app.add_plugins(AssetPlugin::default());
        }
        app.init_resource::<Catalogue>()
            .init_resource::<LoadStatus>()
            .init_resource::<Activity>()
            .init_resource::<internal::Respawns>()
            .init_resource::<ControlLock>()
            .register_type::<Identity>()
            .register_type::<Player>()
            .register_type::<Name>()
            .register_type::<CurrentRoom>()
            .register_type::<ControlLock>()
            .register_type::<Activity>()
            .add_plugins((
                schedule::plugin,
                intent::plugin,
                narration::plugin,
                chance::plugin,
                player::plugin,
                names::plugin,
                save::marked::plugin,
                entity_problem::plugin,
                session::plugin,
            ));
    }
}
