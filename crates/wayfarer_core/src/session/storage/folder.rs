//! Storage in a folder.

use std::{
    env, fs,
    io::{self, Write},
    path::PathBuf,
    sync::Arc,
    time::SystemTime,
};

use bevy::prelude::*;

use super::{OwnStorage, SaveStorage, is_device};
use crate::internal::read_file;

const LONGEST_NAME: usize = 64;

/// Where saves go. Without this resource it is `$WAYFARER_SAVE_DIR`, or else
/// `wayfarer/<title>` in the platform's data folder. A game with no title goes by its program's name.
///
/// It takes the place of a game's own [`SaveStorage`] too, so that tests never touch a player's saves.
#[derive(Resource, Clone, Debug)]
pub struct SaveFolder(pub PathBuf);

pub fn of(world: &World, title: &str) -> Arc<dyn SaveStorage> {
    match world.get_resource::<OwnStorage>() {
        Some(own) if !world.contains_resource::<SaveFolder>() => own.0.clone(),
        _ => Arc::new(Folder(path_of(world, title))),
    }
}

pub fn path_of(world: &World, title: &str) -> PathBuf {
    let chosen = world.get_resource::<SaveFolder>().map(|it| it.0.clone());
    let from_environment = || env::var_os("WAYFARER_SAVE_DIR").filter(|it| !it.is_empty());
    chosen
        .or_else(|| from_environment().map(PathBuf::from))
        .unwrap_or_else(|| {
            dirs::data_dir()
                .unwrap_or_default()
                .join("wayfarer")
                .join(folder_name(&title_or_program(title)))
        })
}

struct Folder(PathBuf);

impl SaveStorage for Folder {
    fn list(&self) -> io::Result<Vec<(String, SystemTime)>> {
        let entries = match fs::read_dir(&self.0) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        let describe = |entry: fs::DirEntry| {
            let written = entry.metadata().ok()?.modified().ok()?;
            Some((entry.file_name().into_string().ok()?, written))
        };
        Ok(entries.flatten().filter_map(describe).collect())
    }

    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        read_file(&self.0.join(name))
    }

    fn write(&self, name: &str, text: &str) -> io::Result<()> {
        fs::create_dir_all(&self.0)?;
        let mut file = tempfile::NamedTempFile::new_in(&self.0)?;
        file.write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(self.0.join(name))?;
        // Makes the rename durable. Windows cannot open a folder, and some file systems refuse.
        fs::File::open(&self.0).and_then(|it| it.sync_all()).ok();
        Ok(())
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        fs::remove_file(self.0.join(name))
    }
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
