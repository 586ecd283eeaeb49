//! Saves under names that the player gives.

use std::{cmp::Reverse, io, panic::AssertUnwindSafe, sync::Arc, time::SystemTime};

use bevy::prelude::*;
use unicode_ident::is_xid_continue;

use super::{
    Session, SessionHooks,
    format::{self, SaveFile},
    storage::{self, SaveStorage, is_device},
};
use crate::{Id, save::SaveError};

const EXTENSION: &str = ".save.ron";
const LONGEST_NAME: usize = 64;
/// In bytes, on the common file systems.
const LONGEST_FILE_NAME: usize = 255;

/// One game's saves.
#[derive(Clone)]
pub struct SaveSlots {
    /// A storage keeps each file whole through a crash, so a panic leaves it usable.
    storage: Arc<AssertUnwindSafe<Arc<dyn SaveStorage>>>,
    #[cfg(not(target_family = "wasm"))]
    folder: std::path::PathBuf,
    title: String,
    hooks: SessionHooks,
}

crate::opaque_debug!(SaveSlots);

/// A stored save.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SaveSlot {
    /// Its name, in lower case.
    pub name: String,
    /// The room that the player was in.
    pub room: Option<Id>,
    /// How many turns had passed.
    pub turn: u64,
    /// When its file was written.
    pub saved_at: SystemTime,
    /// Whether the game had been won or lost, so that there is nothing to continue.
    pub is_finished: bool,
}

impl SaveSlots {
    /// The slots of the game that is loaded.
    pub fn of(world: &World) -> Self {
        let session = world.get_resource::<Session>();
        let title = session.and_then(|it| it.title().ok()).unwrap_or_default();
        Self {
            storage: Arc::new(AssertUnwindSafe(storage::of(world, title))),
            #[cfg(not(target_family = "wasm"))]
            folder: storage::path_of(world, title),
            title: title.into(),
            hooks: world.get_resource().copied().unwrap_or_default(),
        }
    }

    /// The folder, which exists once something has been saved. A game's own storage does not use it.
    #[cfg(not(target_family = "wasm"))]
    pub fn folder(&self) -> &std::path::Path {
        &self.folder
    }

    /// Where the slots are kept. Settings may go there too, under names that do not end in `.save.ron`.
    pub fn storage(&self) -> &dyn SaveStorage {
        &*self.storage.0
    }

    /// The saves that this game can load, newest first.
    pub fn list(&self) -> io::Result<Vec<SaveSlot>> {
        let files = self.storage.list()?;
        let describe = |(file, saved_at): &(String, SystemTime)| {
            let name = slot_name(file)?;
            let bytes = self.storage.read(&file_of(&name, &files).ok()?).ok()?;
            let save = (SaveFile::parse(&bytes).ok()).filter(|save| save.game == self.title)?;
            Some(SaveSlot {
                name,
                is_finished: (save.state.iter())
                    .any(|(name, part)| (self.hooks.is_finished)(name, part)),
                room: save.room,
                turn: save.turn,
                saved_at: *saved_at,
            })
        };
        let mut slots: Vec<_> = files.iter().filter_map(describe).collect();
        slots.sort_by_cached_key(|slot| (Reverse(slot.saved_at), slot.name.clone()));
        Ok(slots)
    }

    /// The bytes of a slot, for [`load_save`](super::SaveGameExt::load_save).
    pub fn read(&self, name: &str) -> Result<Vec<u8>, SaveError> {
        (self.storage.read(&self.file(name)?)).map_err(|error| missing(error, name))
    }

    /// Puts a save in a slot. Whatever happens meanwhile, the slot holds either this save or the
    /// one before, whole. A save of another game or of a newer format is not overwritten.
    pub fn write(&self, name: &str, save: &str) -> Result<(), SaveError> {
        let file = self.file(name)?;
        match self.storage.read(&file) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            earlier => format::check_replaceable(&earlier?, &self.title)?,
        }
        Ok(self.storage.write(&file, save)?)
    }

    /// Empties a slot.
    pub fn delete(&self, name: &str) -> Result<(), SaveError> {
        (self.storage.remove(&self.file(name)?)).map_err(|error| missing(error, name))
    }

    fn file(&self, name: &str) -> Result<String, SaveError> {
        file_of(name, &self.storage.list().unwrap_or_default())
    }
}

/// Names fold case, since some file systems do.
fn file_of(name: &str, files: &[(String, SystemTime)]) -> Result<String, SaveError> {
    let folded = Id::new(name);
    if !is_slot_name(&folded) {
        return Err(SaveError::BadName(name.into()));
    }
    let usual = format!("{folded}{EXTENSION}");
    // Someone may have renamed the file.
    let found = (files.iter().map(|(file, _)| file))
        .filter(|file| slot_name(file).as_deref() == Some(&folded))
        .min_by_key(|&file| (*file != usual, file));
    Ok(found.cloned().unwrap_or(usual))
}

fn is_slot_name(name: &str) -> bool {
    // Identifiers have the marks and joiners that scripts spell with, but for Tibetan's tsheg.
    let is_allowed = |c: char| c.is_alphanumeric() || is_xid_continue(c) || " -\u{F0B}".contains(c);
    let letters = name
        .chars()
        .filter(|&c| c.is_alphanumeric() || c.is_ascii());
    name.chars().all(is_allowed)
        && (1..=LONGEST_NAME).contains(&letters.count())
        && name.len() + EXTENSION.len() <= LONGEST_FILE_NAME
        && !is_device(name)
}

fn slot_name(file: &str) -> Option<String> {
    Id::new(file).strip_suffix(EXTENSION).map(String::from)
}

fn missing(error: io::Error, name: &str) -> SaveError {
    match error.kind() {
        io::ErrorKind::NotFound => SaveError::NoSuchSlot(name.into()),
        _ => error.into(),
    }
}
