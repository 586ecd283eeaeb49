//! Where saves and settings are kept.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod folder;

use std::{io, sync::Arc, time::SystemTime};

use bevy::prelude::*;

#[cfg(target_family = "wasm")]
pub(super) use browser::of;
#[cfg(not(target_family = "wasm"))]
pub use folder::SaveFolder;
#[cfg(not(target_family = "wasm"))]
pub(super) use folder::{of, path_of};

/// Keeps a game's saves and the player's settings, as small text files with names such as
/// `1.save.ron` and `keys.ron`.
///
/// By default they go to a folder on the desktop, and to `localStorage` in a browser. Give another
/// storage to [`set_save_storage`](super::PlayAppExt::set_save_storage). Its methods are called
/// during a frame, so a slow service needs a local copy. The player is shown any error.
pub trait SaveStorage: Send + Sync + 'static {
    /// The name of each file, and when it was last written.
    fn list(&self) -> io::Result<Vec<(String, SystemTime)>>;

    /// A file's bytes. If there is no such file, the error is [`io::ErrorKind::NotFound`].
    fn read(&self, name: &str) -> io::Result<Vec<u8>>;

    /// Creates or replaces a file. After an error or a crash, the earlier file must still be whole.
    fn write(&self, name: &str, text: &str) -> io::Result<()>;

    /// Removes a file. If there is no such file, the error is [`io::ErrorKind::NotFound`].
    fn remove(&self, name: &str) -> io::Result<()>;
}

/// The storage that a game has brought.
#[derive(Resource)]
pub(super) struct OwnStorage(pub Arc<dyn SaveStorage>);

/// Whether Windows takes the name for a device, whatever its extension. The name is in lower case.
pub fn is_device(name: &str) -> bool {
    let port = name
        .strip_prefix("com")
        .or_else(|| name.strip_prefix("lpt"));
    matches!(name, "con" | "prn" | "aux" | "nul")
        || port.is_some_and(|number| {
            number.chars().count() == 1 && number.starts_with(char::is_numeric)
        })
}
