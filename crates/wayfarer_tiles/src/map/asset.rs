use std::{
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy::{
    asset::{AssetLoader, AssetPath, AsyncReadExt, LoadContext, LoadDirectError, io::Reader},
    prelude::*,
};
use wayfarer_core::{
    FilePlace,
    internal::{
        FileVersion, Watched, WatchedAsset, load_failure_cause, read_asset_to_limit, watch_presence,
    },
};

use super::{
    TileMap,
    cache::FileCache,
    files::{Files, Kind, unreadable},
    picture::HEADER_BYTES,
    read,
};

pub(crate) fn plugin(app: &mut App) {
    app.init_asset::<MapAsset>()
        .init_asset::<Part>()
        .register_asset_loader(MapLoader::default())
        .register_asset_loader(PartLoader)
        .add_plugins(watch_presence::<MapAsset>);
}

/// A map with faults still loads, and carries them.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct MapAsset {
    /// The map as it was read.
    pub map: Arc<TileMap>,
    /// Its own file, and all others that were asked for, whether or not they could be read.
    files: Vec<FileVersion>,
}

#[derive(Default, TypePath)]
struct MapLoader(FileCache);

impl AssetLoader for MapLoader {
    type Asset = MapAsset;
    /// The game's folder.
    type Settings = PathBuf;
    type Error = io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        folder: &PathBuf,
        context: &mut LoadContext<'_>,
    ) -> io::Result<MapAsset> {
        let own = read_asset_to_limit(reader).await?;
        let mut files = Files::starting_from(context.path().clone(), folder, &self.0);
        let mut versions = Vec::new();
        while let Some(wanted) = files.next_wanted() {
            let is_picture = wanted.kind == Kind::Picture;
            // Read through the context, a file that named itself would reload without end.
            let bytes = if wanted.path == files.map {
                Ok(own.clone())
            } else {
                let part = context
                    .load_builder()
                    .with_settings(move |header_only: &mut bool| *header_only = is_picture)
                    .load_value::<Part>(&wanted.path)
                    .await;
                part.map(|part| part.take().0).map_err(|error| match error {
                    LoadDirectError::LoadError { error, .. } => {
                        io::Error::other(load_failure_cause(&error))
                    }
                    other => io::Error::other(other),
                })
            };
            let version = FileVersion::new(wanted.path.clone(), bytes.as_deref().ok());
            versions.push(if is_picture {
                version.of_first(HEADER_BYTES)
            } else {
                version
            });
            files.supply(wanted, bytes);
        }
        let map = Arc::new(read::read(files));
        Ok(MapAsset {
            map,
            files: versions,
        })
    }

    fn extensions(&self) -> &[&str] {
        &["tmx", "tmj"]
    }
}

/// The bytes of a file that a map names. `read_asset_bytes` would read any amount of them.
#[derive(Asset, TypePath)]
struct Part(Vec<u8>);

#[derive(TypePath)]
struct PartLoader;

impl AssetLoader for PartLoader {
    type Asset = Part;
    /// Whether to read only the start of the file.
    type Settings = bool;
    type Error = io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        header_only: &bool,
        _: &mut LoadContext<'_>,
    ) -> io::Result<Part> {
        let limit = if *header_only { HEADER_BYTES } else { u64::MAX };
        read_asset_to_limit(reader.take(limit)).await.map(Part)
    }
}

/// A map, followed across edits to it and to its tilesets.
pub type WatchedMap = Watched<MapAsset>;

/// Starts loading a map of the game in `folder`. See [`Watched::load`].
pub fn watch_map(
    world: &World,
    path: AssetPath<'static>,
    named_at: Option<FilePlace>,
    folder: &Path,
) -> WatchedMap {
    let folder = folder.to_owned();
    Watched::load_with(path, named_at, |path| {
        let builder = world.resource::<AssetServer>().load_builder();
        (builder.with_settings(move |it: &mut PathBuf| it.clone_from(&folder))).load(path)
    })
}

impl WatchedAsset for MapAsset {
    fn is_same_version(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.map, &other.map)
    }

    fn from_failure(path: &AssetPath<'_>, named_at: &FilePlace, cause: &str) -> Self {
        let map = Arc::new(TileMap {
            problems: unreadable("map", path, named_at, &io::Error::other(cause)).into(),
            ..default()
        });
        Self {
            map,
            files: Vec::new(),
        }
    }

    fn files(&self) -> &[FileVersion] {
        &self.files
    }
}
