use std::{io, sync::Arc};

use bevy::{
    asset::{AssetLoader, AssetPath, LoadContext, LoadDirectError, io::Reader},
    prelude::*,
};
use wayfarer_core::{
    FilePlace,
    internal::{Watched, WatchedAsset, load_failure_cause, read_asset_to_limit, watch_presence},
};

use super::{
    TileMap,
    cache::TilesetCache,
    files::{Files, unreadable},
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
    /// Its tilesets and templates, whether or not they could be read.
    parts: Vec<AssetPath<'static>>,
}

#[derive(Default, TypePath)]
struct MapLoader(TilesetCache);

impl AssetLoader for MapLoader {
    type Asset = MapAsset;
    type Settings = ();
    type Error = io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> io::Result<MapAsset> {
        let own = read_asset_to_limit(reader).await?;
        let mut files = Files::starting_from(context.path().clone(), &self.0);
        let mut parts = Vec::new();
        while let Some(wanted) = files.next_wanted() {
            // Read through the context, a file that named itself would reload without end.
            let bytes = if wanted.path == files.map {
                Ok(own.clone())
            } else {
                parts.push(wanted.path.clone());
                let part = context
                    .load_builder()
                    .load_value::<Part>(&wanted.path)
                    .await;
                part.map(|part| part.take().0).map_err(|error| match error {
                    LoadDirectError::LoadError { error, .. } => {
                        io::Error::other(load_failure_cause(&error))
                    }
                    other => io::Error::other(other),
                })
            };
            files.supply(wanted, bytes);
        }
        let map = Arc::new(read::read(files));
        Ok(MapAsset { map, parts })
    }

    fn extensions(&self) -> &[&str] {
        &["tmx"]
    }
}

/// The bytes of a tileset or template. `read_asset_bytes` would read any amount of them.
#[derive(Asset, TypePath)]
struct Part(Vec<u8>);

#[derive(TypePath)]
struct PartLoader;

impl AssetLoader for PartLoader {
    type Asset = Part;
    type Settings = ();
    type Error = io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        _: &mut LoadContext<'_>,
    ) -> io::Result<Part> {
        read_asset_to_limit(reader).await.map(Part)
    }
}

/// A map, followed across edits to it and to its tilesets.
pub type WatchedMap = Watched<MapAsset>;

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
            parts: Vec::new(),
        }
    }

    fn parts(&self) -> &[AssetPath<'static>] {
        &self.parts
    }
}
