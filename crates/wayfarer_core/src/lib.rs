//! What the Wayfarer plugins share: ids, files and their diagnostics, chance, the message
//! catalogue, saved state, player intents and the order of a frame.
//!
//! Games depend on `bevy_wayfarer`, which re-exports this crate.

mod catalogue;
mod chance;
mod control;
mod diagnostic;
mod directory;
pub mod document;
mod event_key;
pub mod footprint;
mod id;
mod intent;
mod language;
mod load_status;
mod narration;
mod player;
pub mod save;
mod schedule;
mod source;
mod template;
pub mod testing;
mod tile;
mod value;
#[doc(hidden)]
pub mod watch;

use bevy::prelude::*;

pub use catalogue::Catalogue;
#[doc(hidden)]
pub use catalogue::Wording;
pub use chance::Chance;
#[doc(hidden)]
pub use chance::Draw;
pub use control::{Activity, ControlLock};
pub use diagnostic::{Diagnostic, Diagnostics, Severity};
#[doc(hidden)]
pub use diagnostic::{nearest, printable, without_backtrace};
pub use directory::{Directory, Identity, Kind};
pub use event_key::EventKey;
pub use id::Id;
pub use intent::{Intent, Intents};
#[doc(hidden)]
pub use language::TextsFile;
pub use language::{LanguageChanged, LanguageExt, Languages, UnknownLanguage};
pub use load_status::LoadStatus;
pub use narration::{NarrateExt, Narration, NarrationKind};
pub use player::{CurrentRoom, Player};
pub use schedule::{InterceptSystems, WayfarerSystems};
pub use source::FilePlace;
#[doc(hidden)]
pub use source::{MAX_FILE_BYTES, Source, read_asset_to_limit, read_to_limit};
#[doc(hidden)]
pub use template::{Template, TemplateError};
pub use tile::{Area, Heading, Tile};
pub use value::{Comparison, Value};

/// The types that most games use.
pub mod prelude {
    pub use crate::{
        Activity, Catalogue, Chance, ControlLock, CurrentRoom, Directory, Heading, Id, Identity,
        Intent, Intents, LanguageExt, LoadStatus, NarrateExt, Narration, NarrationKind, Player,
        Tile, WayfarerSystems,
        save::{Restored, SaveAppExt},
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
            .init_resource::<ControlLock>()
            .register_type::<Identity>()
            .register_type::<Player>()
            .register_type::<Name>()
            .register_type::<CurrentRoom>()
            .register_type::<ControlLock>()
            .register_type::<Activity>()
            .add_message::<Narration>()
            .add_plugins((
                schedule::plugin,
                intent::plugin,
                chance::plugin,
                player::plugin,
            ));
    }
}

/// Keeps other crates from implementing an extension trait, so that it can gain methods.
#[doc(hidden)]
pub trait Sealed {}

impl Sealed for App {}
impl Sealed for World {}

/// Implements `Debug` by name alone, for types whose contents have nothing to show.
#[doc(hidden)]
#[macro_export]
macro_rules! opaque_debug {
    ($name:ident $(<$lifetime:lifetime>)?) => {
        impl ::std::fmt::Debug for $name $(<$lifetime>)? {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    };
}
