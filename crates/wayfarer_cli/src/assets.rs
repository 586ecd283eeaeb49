//! Where a game's files are read from.

use std::path::Path;

use bevy::{
    asset::{
        AssetMetaCheck, UnapprovedPathMode,
        io::{
            AssetReader, AssetReaderError, AssetSourceBuilder, AssetSourceId, PathStream, Reader,
            file::FileAssetReader,
        },
    },
    prelude::*,
};
use bevy_wayfarer::core::internal::require_file;

/// Makes `folder` the app's source of assets, and returns the plugin to add for it.
pub fn read_from(app: &mut App, folder: &Path) -> AssetPlugin {
    // Bevy takes the folder as a string, which not every path can be. The reader gets the real one.
    let (name, folder) = (folder.to_string_lossy(), folder.to_owned());
    let source = AssetSourceBuilder::platform_default(&name, None)
        .with_reader(move || Box::new(OrdinaryFiles(FileAssetReader::new(&folder))));
    app.register_asset_source(AssetSourceId::Default, source);
    AssetPlugin {
        file_path: name.into(),
        meta_check: AssetMetaCheck::Never,
        unapproved_path_mode: UnapprovedPathMode::Allow,
        watch_for_changes_override: Some(false),
        ..default()
    }
}

/// Bevy's reader, except that it refuses a named pipe or a device instead of waiting for it.
struct OrdinaryFiles(FileAssetReader);

impl AssetReader for OrdinaryFiles {
    async fn read<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        require_file(&self.0.root_path().join(path))?;
        self.0.read(path).await
    }

    async fn read_meta<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        self.0.read_meta(path).await
    }

    async fn read_directory<'a>(
        &'a self,
        path: &'a Path,
    ) -> Result<Box<PathStream>, AssetReaderError> {
        self.0.read_directory(path).await
    }

    async fn is_directory<'a>(&'a self, path: &'a Path) -> Result<bool, AssetReaderError> {
        self.0.is_directory(path).await
    }
}
