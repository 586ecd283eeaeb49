//! What the other Wayfarer crates need of this one. It is no stable API.

use bevy::prelude::*;

pub use crate::{
    catalogue::{CatalogueInternals, Wording},
    chance::{ChanceInternals, Draw},
    colour::parse_colour,
    diagnostic::{
        DiagnosticInternals, DiagnosticsInternals, nearest, printable, without_backtrace,
    },
    directory::DirectoryInternals,
    document::{
        asset::{DocumentAppExt, WatchedFile},
        node::DocumentNodeInternals,
        outline::MAX_NESTING,
    },
    entity_problem::EntityProblems,
    footprint::covering::FootprintInternals,
    id::unaccented,
    intent::IntentsInternals,
    language::{LanguageCheckInternals, LanguageUsesInternals, LanguagesInternals, TextsFile},
    load_status::LoadStatusInternals,
    names::{EntityNamesInternals, NameLink},
    narration::{NarrationBudget, narrate_highlighted},
    player::{CurrentRoomInternals, PlayerReplaced},
    save::{
        keys::EntityKeys,
        marked::ByEntity,
        parts::{Redefined, Redefining, Respawns, init_saved, set_component},
        relevance::{EventTraits, RelevanceInternals},
        snapshot::{
            Piece, Rebuild, SnapshotInternals, rebuild_on_restore, reduce_parts, saved_types,
        },
    },
    session::{
        Beginning, Session, SessionHooks, SessionSystems, answer as answer_session_intent,
        as_session_intent, is_device,
    },
    source::{MAX_FILE_BYTES, Source, read_asset_to_limit, read_file, read_to_limit, require_file},
    template::{MAX_TEXT_BYTES, Template},
    value::{PlainValue, starting_values},
    watch::{
        Watched, WatchedAsset, load_failure_cause,
        presence::{FileVersion, watch_presence},
    },
};

/// Keeps other crates from implementing an extension trait, so that it can gain methods.
pub trait Sealed {}

impl Sealed for App {}
impl Sealed for World {}
impl Sealed for Commands<'_, '_> {}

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
