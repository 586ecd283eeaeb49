//! Reads maps without the asset server.

use std::{io, path::Path};

use bevy::asset::AssetPath;

use super::{TileMap, cache::FileCache, files::Files, read};

/// Reads many maps without the asset server, and parses the tilesets that they share only once.
#[derive(Default)]
pub struct MapReader(FileCache);

wayfarer_core::opaque_debug!(MapReader);

impl MapReader {
    /// As [`TileMap::read`].
    pub fn read(
        &self,
        path: impl Into<AssetPath<'static>>,
        mut read: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> TileMap {
        let mut files = Files::starting_from(path.into(), Path::new(""), &self.0);
        while let Some(wanted) = files.next_wanted() {
            let bytes = read(wanted.path.path());
            files.supply(wanted, bytes);
        }
        read::read(files)
    }
}
