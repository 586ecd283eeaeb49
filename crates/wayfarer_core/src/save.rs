//! The registry of everything that changes in play. Saves, undo and restart stand on it.

mod components;
pub mod entity;
pub(crate) mod keys;
pub(crate) mod marked;
pub(crate) mod parts;
mod patch;
pub(crate) mod relevance;
pub(crate) mod snapshot;

use bevy::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

pub use marked::Saved;
pub use patch::Patch;
pub use relevance::Relevance;
pub use snapshot::{Restored, Restoring, Snapshot};

use crate::Diagnostics;

/// A value that can go into a [`Snapshot`] and a save file.
pub trait Savable:
    Serialize + DeserializeOwned + Clone + PartialEq + Send + Sync + 'static
{
}

impl<T: Serialize + DeserializeOwned + Clone + PartialEq + Send + Sync + 'static> Savable for T {}

/// One plugin's share of a [`Snapshot`]: what differs from the definitions, named by id.
pub trait SavedPart: Savable {
    /// Reads the state, or says why it cannot be saved on this frame.
    fn capture(world: &World) -> Result<Self, SaveError>;

    /// Replaces the state. Whatever the game no longer has is dropped with a warning.
    fn restore(&self, world: &mut World, warnings: &mut Diagnostics);

    /// Starts to load any files that this state needs, and says whether they have all arrived. A save
    /// is restored once every part says so, and until then this is asked on each frame.
    #[doc(hidden)]
    fn prepare(&self, _world: &mut World) -> bool {
        true
    }

    /// Spawns and despawns entities that other parts may refer to. Every part does this before any
    /// is [restored](Self::restore).
    #[doc(hidden)]
    fn restore_entities(&self, _world: &mut World) {}

    /// Whether to leave it out of a save file. It is then loaded as it was when the game began.
    #[doc(hidden)]
    fn is_unused(&self) -> bool {
        false
    }

    /// This part, fitted to [`Saved`] entities that come from another version of the game. `theirs` is
    /// what that version had in its place, if anything. `None` if the part is not about entities.
    #[doc(hidden)]
    fn for_other_entities(&self, _theirs: Option<&Self>) -> Option<Self> {
        None
    }

    /// Whether undo would see no difference worth taking back.
    fn same_progress(&self, other: &Self) -> bool {
        self == other
    }

    /// What undo keeps of this state, once it has a `later` one that differs. By default that is all
    /// of it, so implement this for a part that is large and changes a little at a time.
    fn into_patch(self, later: &Self) -> Patch<Self> {
        Patch::whole(self, later)
    }

    /// Clears what no rule reads from the state in `world`, so that the solver takes equivalent
    /// states for one. It is called between moves, and never in play.
    ///
    /// To clear too little only slows the solver. To clear too much makes its verdicts wrong.
    fn reduce(_world: &mut World, _relevance: &dyn Relevance) {}
}

/// Why a game could not be saved or loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// Something running on this frame cannot be saved.
    #[error("{0}")]
    Refused(String),
    /// The save is cut short or altered, or a value could not be written.
    #[error("the save is damaged: {0}")]
    Damaged(String),
    /// A later version of Wayfarer wrote the save.
    #[error("the save has format {0}, which needs a newer version of the game")]
    TooNew(u32),
    /// The save belongs to the game with this title.
    #[error("the save belongs to another game, {}", quoted(.0))]
    OtherGame(String),
    /// The slot's name is not one that every platform allows for a file.
    #[error("{} cannot name a save; use up to 64 letters, digits, spaces, `-` and `_`", quoted(.0))]
    BadName(String),
    /// The slot is empty.
    #[error("there is no save named {}", quoted(.0))]
    NoSuchSlot(String),
    /// The storage refused.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// `{:?}` would escape the vowel signs and accents of many scripts.
fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace(char::is_control, "\u{FFFD}"))
}

/// Registers state for saving. Each `name` is its key in save files, so keep it stable.
/// Those that start with `wayfarer.` are reserved.
///
/// # Panics
///
/// Each method panics if `name` is taken.
pub trait SaveAppExt: crate::internal::Sealed {
    /// Saves the resource, or its absence.
    fn save_resource<R: Resource + Savable>(&mut self, name: &'static str) -> &mut Self;

    /// Saves the component on every entity that is marked [`Saved`]. On the player, rooms and things
    /// it is saved where it differs from what they had when the world was loaded.
    ///
    /// It may [refer to other entities](entity).
    fn save_component<C: Component + Savable>(&mut self, name: &'static str) -> &mut Self;

    /// Saves state that needs its own way in and out.
    fn save_part<P: SavedPart>(&mut self, name: &'static str) -> &mut Self;
}

impl SaveAppExt for App {
    fn save_resource<R: Resource + Savable>(&mut self, name: &'static str) -> &mut Self {
        snapshot::note_saved::<R>(self.world_mut());
        self.save_part::<parts::SavedResource<R>>(name)
    }

    fn save_component<C: Component + Savable>(&mut self, name: &'static str) -> &mut Self {
        snapshot::note_saved::<C>(self.world_mut());
        components::track_component::<C>(self);
        self.save_part::<components::SavedComponents<C>>(name)
    }

    fn save_part<P: SavedPart>(&mut self, name: &'static str) -> &mut Self {
        snapshot::note_saved::<P>(self.world_mut());
        self.world_mut()
            .get_resource_or_init::<snapshot::Registry>()
            .add::<P>(name);
        self
    }
}
