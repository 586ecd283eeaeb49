//! Saves as bytes, slots on disk, undo, restart and recording.

mod chain;
mod format;
mod history;
mod recording;
mod session;
#[cfg(not(target_family = "wasm"))]
mod slots;

use bevy::prelude::*;
use wayfarer_core::{Diagnostics, save::SaveError};
use wayfarer_world::rules;

use crate::game::Game;

pub(crate) use history::History;
pub use recording::Recording;
pub use session::SessionOutcome;
pub(crate) use session::as_session_intent;
#[cfg(not(target_family = "wasm"))]
pub use slots::{SaveFolder, SaveSlot, SaveSlots};

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((chain::plugin, session::plugin, recording::plugin));
}

/// Saves and loads a game, for a program with storage of its own. See also [`SaveSlots`].
pub trait SaveGameExt: wayfarer_core::internal::Sealed {
    /// The game as it is on this frame, as readable RON.
    fn save_game(&self) -> Result<String, SaveError>;

    /// Goes on from a save, and warns of whatever in it the game no longer has.
    ///
    /// After an error, the game in progress is untouched.
    fn load_save(&mut self, save: impl AsRef<[u8]>) -> Result<Diagnostics, SaveError>;
}

impl SaveGameExt for World {
    fn save_game(&self) -> Result<String, SaveError> {
        format::write(self)
    }

    fn load_save(&mut self, save: impl AsRef<[u8]>) -> Result<Diagnostics, SaveError> {
        let mut warnings = Diagnostics::default();
        let snapshot = format::read(self, save.as_ref(), &mut warnings)?;
        warnings.extend(snapshot.restore(self));
        // It was saved before the game began, or edited so.
        if rules::player_room(self).is_none() {
            Game::begin(self);
        }
        warnings.iter().for_each(|warning| warn!("\n{warning}"));
        Ok(warnings)
    }
}
