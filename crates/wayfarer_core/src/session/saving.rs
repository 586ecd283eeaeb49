//! Saves as bytes.

use bevy::prelude::*;

use super::{
    Session, SessionHooks,
    format::{self, SaveFile},
    requests,
};
use crate::{
    Diagnostic, Diagnostics, LoadStatus, NarrateExt, NarrationKind, Severity,
    internal::{LoadStatusInternals, SnapshotInternals},
    save::{SaveError, Snapshot},
};

/// Stands in the [`LoadStatus`] for the files that a save needs.
const LOADER: &str = "save";

/// Saves and loads a game, as text. See also [`SaveSlots`](super::SaveSlots).
pub trait SaveGameExt: crate::internal::Sealed {
    /// The game as it is on this frame, as readable RON.
    fn save_game(&self) -> Result<String, SaveError>;

    /// Goes on from a save, and warns of whatever in it the game no longer has.
    ///
    /// If the game has yet to begin, the save needs a level that has yet to be read, or the caller is
    /// an action, the save is checked now and restored as soon as it can be. Its warnings, or why it
    /// was refused after all, then go to [`LoadStatus`].
    ///
    /// After an error, the game in progress is untouched.
    fn load_save(&mut self, save: impl AsRef<[u8]>) -> Result<Diagnostics, SaveError>;

    /// Loads a file that the player has chosen, as [`Intent::Load`](crate::Intent::Load) loads a slot:
    /// the player is told, it can be undone, and a [`SessionOutcome`](super::SessionOutcome) is written.
    fn import_save(&mut self, name: &str, save: impl AsRef<[u8]>);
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
            restore(self, &snapshot, &mut warnings)?;
            warnings.iter().for_each(|warning| warn!("\n{warning}"));
        } else {
            self.resource_mut::<Session>().waiting_save = Some(save);
            hold_rules(self);
        }
        Ok(warnings)
    }

    fn import_save(&mut self, name: &str, save: impl AsRef<[u8]>) {
        requests::import(self, name, save.as_ref());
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

/// Parts that the save lacks take their values from the start of the game.
fn read(world: &World, save: &SaveFile, warnings: &mut Diagnostics) -> Result<Snapshot, SaveError> {
    match world.resource::<Session>() {
        session if session.has_begun() => session.beginning()?.with_ron(&save.state, warnings),
        _ => Snapshot::capture(world)?.with_ron(&save.state, warnings),
    }
}

/// Whether the save's level has errors only shows once it is restored, so that may be taken back.
fn restore(
    world: &mut World,
    snapshot: &Snapshot,
    warnings: &mut Diagnostics,
) -> Result<(), SaveError> {
    let earlier = Snapshot::capture(world).ok();
    let found = snapshot.restore(world);
    let status = world.resource::<LoadStatus>();
    let error = status.problems().find(|it| it.severity == Severity::Error);
    let outcome = match (error.filter(|_| status.has_failed()), earlier) {
        (Some(error), Some(earlier)) => {
            let refusal = format!("a file that it needs does not load: {}", error.message);
            earlier.restore(world);
            Err(SaveError::Refused(refusal))
        }
        _ => {
            warnings.extend(found);
            Ok(())
        }
    };
    // It may have been saved as the game opened, or edited so.
    (SessionHooks::of(world).enter_start)(world);
    outcome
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
    let snapshot = read(world, save, &mut warnings);
    if snapshot.as_ref().is_ok_and(|it| !it.prepare(world)) {
        return hold_rules(world);
    }
    drop_waiting_save(world);
    match snapshot.and_then(|it| restore(world, &it, &mut warnings)) {
        Ok(()) => (SessionHooks::of(world).describe_room)(world),
        Err(error) => {
            let refusal = requests::refusal(world, "session.not_loaded", &error.to_string());
            world.narrate(NarrationKind::Notice, &refusal);
            warnings.push(Diagnostic::warning("dropped-from-save", default(), refusal));
            (SessionHooks::of(world).enter_start)(world);
        }
    }
    world.resource_mut::<LoadStatus>().finish(LOADER, warnings);
}
