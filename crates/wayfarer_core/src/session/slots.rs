//! Saves as files in a folder.

use std::{
    cmp::Reverse,
    env, fs,
    io::{self, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

use bevy::prelude::*;
use unicode_ident::is_xid_continue;

use super::{
    Session, SessionHooks,
    format::{self, SaveFile},
};
use crate::{Id, internal::read_file, save::SaveError};

const EXTENSION: &str = ".save.ron";
const LONGEST_NAME: usize = 64;
/// In bytes, on the common file systems.
const LONGEST_FILE_NAME: usize = 255;

/// Where saves go. Without this resource it is `$WAYFARER_SAVE_DIR`, or else
/// `wayfarer/<title>` in the platform's data folder. A game with no title goes by its program's name.
#[derive(Resource, Clone, Debug)]
pub struct SaveFolder(pub PathBuf);

/// One game's saves on disk.
#[derive(Clone, Debug)]
pub struct SaveSlots {
    folder: PathBuf,
    title: String,
    hooks: SessionHooks,
}

/// A save on disk.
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
        let chosen = world
            .get_resource::<SaveFolder>()
            .map(|folder| folder.0.clone());
        let from_environment =
            || env::var_os("WAYFARER_SAVE_DIR").filter(|folder| !folder.is_empty());
        let folder = chosen
            .or_else(|| from_environment().map(PathBuf::from))
            .unwrap_or_else(|| {
                dirs::data_dir()
                    .unwrap_or_default()
                    .join("wayfarer")
                    .join(folder_name(&title_or_program(title)))
            });
        Self {
            folder,
            title: title.into(),
            hooks: world.get_resource().copied().unwrap_or_default(),
        }
    }

    /// The folder, which exists once something has been saved.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The saves that this game can load, newest first.
    pub fn list(&self) -> io::Result<Vec<SaveSlot>> {
        let entries = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        let mut slots: Vec<_> = entries
            .filter_map(|entry| self.describe(&entry.ok()?))
            .collect();
        slots.sort_by_cached_key(|slot| (Reverse(slot.saved_at), slot.name.clone()));
        Ok(slots)
    }

    /// The bytes of a slot, for [`load_save`](super::SaveGameExt::load_save).
    pub fn read(&self, name: &str) -> Result<Vec<u8>, SaveError> {
        read_file(&self.path(name)?).map_err(|error| missing(error, name))
    }

    /// Puts a save in a slot. Whatever happens meanwhile, the slot holds either this save or the
    /// one before, whole. A save of another game or of a newer format is not overwritten.
    pub fn write(&self, name: &str, save: &str) -> Result<(), SaveError> {
        let path = self.path(name)?;
        match self.read(name) {
            Err(SaveError::NoSuchSlot(_)) => {}
            earlier => format::check_replaceable(&earlier?, &self.title)?,
        }
        fs::create_dir_all(&self.folder)?;
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(save.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(path).map_err(io::Error::from)?;
        // Makes the rename durable. Windows cannot open a folder, and some file systems refuse.
        fs::File::open(&self.folder)
            .and_then(|folder| folder.sync_all())
            .ok();
        Ok(())
    }

    /// Empties a slot.
    pub fn delete(&self, name: &str) -> Result<(), SaveError> {
        fs::remove_file(self.path(name)?).map_err(|error| missing(error, name))
    }

    fn describe(&self, entry: &fs::DirEntry) -> Option<SaveSlot> {
        let name = slot_name(entry)?;
        let save = SaveFile::parse(&self.read(&name).ok()?)
            .ok()
            .filter(|save| save.game == self.title)?;
        let saved_at = entry.metadata().ok()?.modified().ok()?;
        Some(SaveSlot {
            name,
            is_finished: (save.state.iter())
                .any(|(name, part)| (self.hooks.is_finished)(name, part)),
            room: save.room,
            turn: save.turn,
            saved_at,
        })
    }

    /// Names fold case, since some file systems do.
    fn path(&self, name: &str) -> Result<PathBuf, SaveError> {
        let folded = Id::new(name);
        if !is_slot_name(&folded) {
            return Err(SaveError::BadName(name.into()));
        }
        let usual = self.folder.join(format!("{folded}{EXTENSION}"));
        if usual.exists() {
            return Ok(usual);
        }
        // Someone may have renamed the file.
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let renamed = entries.filter(|entry| slot_name(entry).as_deref() == Some(&folded));
        Ok(renamed.map(|entry| entry.path()).min().unwrap_or(usual))
    }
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

fn slot_name(entry: &fs::DirEntry) -> Option<String> {
    let file = Id::new(entry.file_name().to_str()?);
    file.strip_suffix(EXTENSION).map(String::from)
}

fn missing(error: io::Error, name: &str) -> SaveError {
    match error.kind() {
        io::ErrorKind::NotFound => SaveError::NoSuchSlot(name.into()),
        _ => error.into(),
    }
}

/// Whether Windows takes the name for a device, whatever its extension.
fn is_device(name: &str) -> bool {
    let port = name
        .strip_prefix("com")
        .or_else(|| name.strip_prefix("lpt"));
    matches!(name, "con" | "prn" | "aux" | "nul")
        || port.is_some_and(|number| {
            number.chars().count() == 1 && number.starts_with(char::is_numeric)
        })
}

fn title_or_program(title: &str) -> String {
    let program = || Some(env::current_exe().ok()?.file_stem()?.display().to_string());
    (title.is_empty().then(program).flatten()).unwrap_or_else(|| title.into())
}

fn folder_name(title: &str) -> String {
    let words = title
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty());
    let name: String = words
        .collect::<Vec<_>>()
        .join("-")
        .to_lowercase()
        .chars()
        .take(LONGEST_NAME)
        .collect();
    if name.is_empty() || is_device(&name) {
        format!("game-{name}")
    } else {
        name
    }
}
