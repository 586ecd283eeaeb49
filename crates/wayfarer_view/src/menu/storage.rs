//! The files, beside the saves, that remember what the player has chosen.

use std::{
    fs,
    path::{Path, PathBuf},
};

use bevy::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

pub(super) fn read<T: DeserializeOwned>(world: &World, name: &str) -> Option<T> {
    let path = path(world, name).filter(|path| path.exists())?;
    attempt(path, |path| {
        let text = fs::read_to_string(path)?;
        Ok(ron::from_str(text.trim_start_matches('\u{feff}'))?)
    })
}

pub(super) fn write(world: &World, name: &str, setting: &impl Serialize) {
    if let Some(path) = path(world, name) {
        attempt(path, |path| {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            let layout = ron::ser::PrettyConfig::new().compact_arrays(true);
            Ok(fs::write(
                path,
                ron::ser::to_string_pretty(setting, layout)?,
            )?)
        });
    }
}

pub(super) fn remove(world: &World, name: &str) {
    if let Some(path) = path(world, name).filter(|path| path.exists()) {
        attempt(path, |path| Ok(fs::remove_file(path)?));
    }
}

fn attempt<T>(path: PathBuf, work: impl FnOnce(&Path) -> Result<T>) -> Option<T> {
    let warn = |error| warn!("a setting is not remembered: {}: {error}", path.display());
    work(&path).map_err(warn).ok()
}

#[cfg(not(target_family = "wasm"))]
fn path(world: &World, name: &str) -> Option<PathBuf> {
    let has_game = world.contains_resource::<wayfarer_game::Game>();
    has_game.then(|| wayfarer_game::SaveSlots::of(world).folder().join(name))
}

/// Without files, a setting lasts until the page is closed.
#[cfg(target_family = "wasm")]
fn path(_: &World, _: &str) -> Option<PathBuf> {
    None
}
