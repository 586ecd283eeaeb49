//! Saves as bytes.

use bevy::prelude::*;

use super::{
    Session, SessionHooks,
    format::{self, SaveFile},
};
use crate::{
    Diagnostics, LoadStatus,
    internal::{LoadStatusInternals, SnapshotInternals},
    save::{SaveError, Snapshot},
};

/// Stands in the [`LoadStatus`] for the files that a save needs.
const LOADER: &str = "save";

/// Saves and loads a game, for a program with storage of its own. See also `SaveSlots`.
pub trait SaveGameExt: crate::internal::Sealed {
    /// The game as it is on this frame, as readable RON.
    fn save_game(&self) -> Result<String, SaveError>;

    /// Goes on from a save, and warns of whatever in it the game no longer has.
    ///
    /// If the game has yet to begin, or the save needs a level that has yet to be read, the save is
    /// checked now and restored as soon as it can be. Its warnings then go to [`LoadStatus`].
    ///
    /// After an error, the game in progress is untouched.
    fn load_save(&mut self, save: impl AsRef<[u8]>) -> Result<Diagnostics, SaveError>;
}

impl SaveGameExt for World {
    fn save_game(&self) -> Result<String, SaveError> {
        let session = Session::of(self)?;
        session.beginning()?;
        match &session.waiting_save {
            Some(save) => save.to_text(),
            None => format::write(self),
        }
    }

    fn load_save(&mut self, save: impl AsRef<[u8]>) -> Result<Diagnostics, SaveError> {
        let title = Session::of(self)?.title()?;
        let save = SaveFile::parse(save.as_ref())?;
        if save.game != title {
            return Err(SaveError::OtherGame(save.game));
        }
        let mut warnings = Diagnostics::default();
        let snapshot = read(self, &save, &mut warnings)?;
        drop_waiting_save(self);
        if snapshot.prepare(self) && self.resource::<Session>().has_begun() {
            restore(self, &snapshot, &mut warnings);
            warnings.iter().for_each(|warning| warn!("\n{warning}"));
        } else {
            self.resource_mut::<Session>().waiting_save = Some(save);
            hold_rules(self);
        }
        Ok(warnings)
    }
}

impl Session {
    fn of(world: &World) -> Result<&Self, SaveError> {
        world.get_resource().ok_or_else(no_game)
    }

    pub(super) fn title(&self) -> Result<&str, SaveError> {
        self.title.as_deref().ok_or_else(no_game)
    }
}

fn no_game() -> SaveError {
    SaveError::Refused("no game is loaded".into())
}

/// What the game has only begun to save since the save was written starts fresh.
fn read(world: &World, save: &SaveFile, warnings: &mut Diagnostics) -> Result<Snapshot, SaveError> {
    match world.resource::<Session>() {
        session if session.has_begun() => session.beginning()?.with_ron(&save.state, warnings),
        _ => Snapshot::capture(world)?.with_ron(&save.state, warnings),
    }
}

fn restore(world: &mut World, snapshot: &Snapshot, warnings: &mut Diagnostics) {
    warnings.extend(snapshot.restore(world));
    // It may have been saved as the game opened, or edited so.
    (SessionHooks::of(world).enter_start)(world);
}

/// A game that has yet to begin is not held, since it begins only when nothing is loading.
fn hold_rules(world: &mut World) {
    if world.resource::<Session>().has_begun() {
        world.resource_mut::<LoadStatus>().begin_afresh(LOADER);
    }
}

pub(super) fn drop_waiting_save(world: &mut World) {
    world.resource_mut::<Session>().waiting_save = None;
    world.resource_mut::<LoadStatus>().forget(LOADER);
}

pub(super) fn restore_waiting_save(world: &mut World) {
    let session = world.resource::<Session>();
    let Some(save) = (session.waiting_save.as_ref()).filter(|_| session.has_begun()) else {
        return;
    };
    let mut warnings = Diagnostics::default();
    match read(world, save, &mut warnings) {
        Ok(snapshot) if !snapshot.prepare(world) => return hold_rules(world),
        Ok(snapshot) => {
            drop_waiting_save(world);
            restore(world, &snapshot, &mut warnings);
            (SessionHooks::of(world).describe_room)(world);
        }
        Err(error) => {
            drop_waiting_save(world);
            error!("the save was not loaded: {error}");
            (SessionHooks::of(world).enter_start)(world);
        }
    }
    world.resource_mut::<LoadStatus>().finish(LOADER, warnings);
}
