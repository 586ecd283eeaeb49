//! The files, beside the saves, that remember what the player has chosen.

use std::io;

use bevy::prelude::*;
use serde::{Serialize, de::DeserializeOwned};
use wayfarer_core::{NarrateExt, NarrationKind};
use wayfarer_game::{Game, SaveSlots};

pub(super) fn read<T: DeserializeOwned>(world: &World, name: &str) -> Option<T> {
    let parse = |bytes| {
        let text = String::from_utf8(bytes).map_err(io::Error::other)?;
        ron::from_str(text.trim_start_matches('\u{feff}')).map_err(io::Error::other)
    };
    let setting = slots(world)?.storage().read(name).and_then(parse);
    setting.inspect_err(|error| warn_of(name, error)).ok()
}

/// Stores what the player has chosen, and tells them if that fails.
pub(super) fn write(world: &mut World, name: &str, setting: &impl Serialize) {
    if let Err(reason) = try_write(world, name, setting) {
        let values = [("reason", &reason as _)];
        world.narrate_key(NarrationKind::Notice, "view.settings.not_kept", &values);
    }
}

pub(super) fn try_write(world: &World, name: &str, setting: &impl Serialize) -> io::Result<()> {
    let layout = ron::ser::PrettyConfig::new().compact_arrays(true);
    let text = ron::ser::to_string_pretty(setting, layout).map_err(io::Error::other)?;
    let written = slots(world).map_or(Ok(()), |it| it.storage().write(name, &text));
    written.inspect_err(|error| warn_of(name, error))
}

pub(super) fn remove(world: &World, name: &str) {
    if let Some(Err(error)) = slots(world).map(|it| it.storage().remove(name)) {
        warn_of(name, &error);
    }
}

fn warn_of(name: &str, error: &io::Error) {
    if error.kind() != io::ErrorKind::NotFound {
        warn!("a setting is not remembered: {name}: {error}");
    }
}

fn slots(world: &World) -> Option<SaveSlots> {
    (world.contains_resource::<Game>()).then(|| SaveSlots::of(world))
}
