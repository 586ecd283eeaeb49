use std::{io, sync::Arc};

use bevy::{
    asset::{
        AssetLoadError, AssetLoader, AssetPath, LoadContext, LoadDirectError, LoadState,
        io::{AssetReaderError, Reader},
    },
    prelude::*,
};
use wayfarer_core::{FilePlace, document::read_asset_to_limit, without_backtrace};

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
        .register_asset_loader(PartLoader);
}

/// A map with faults still loads, and carries them.
#[derive(Asset, TypePath)]
struct MapAsset(Arc<TileMap>);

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
        while let Some(wanted) = files.next_wanted() {
            // Read through the context, a file that named itself would reload without end.
            let bytes = if wanted.path == files.map {
                Ok(own.clone())
            } else {
                let part = context
                    .load_builder()
                    .load_value::<Part>(&wanted.path)
                    .await;
                part.map(|part| part.take().0).map_err(|error| match error {
                    LoadDirectError::LoadError { error, .. } => load_error(&error),
                    other => io::Error::other(other),
                })
            };
            files.supply(wanted, bytes);
        }
        Ok(MapAsset(Arc::new(read::read(files))))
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

fn load_error(error: &AssetLoadError) -> io::Error {
    match error {
        AssetLoadError::AssetReaderError(AssetReaderError::NotFound(_)) => {
            io::ErrorKind::NotFound.into()
        }
        AssetLoadError::AssetReaderError(other) => io::Error::other(other.to_string()),
        AssetLoadError::AssetLoaderError(other) => {
            io::Error::other(without_backtrace(other.error()))
        }
        other => io::Error::other(other.to_string()),
    }
}

/// A map on its way through the asset server, followed across edits to it and its tilesets.
#[doc(hidden)]
pub struct WatchedMap {
    path: AssetPath<'static>,
    handle: Handle<MapAsset>,
    named_at: FilePlace,
    map: Option<Arc<TileMap>>,
}

wayfarer_core::opaque_debug!(WatchedMap);

impl WatchedMap {
    /// Starts loading. If the file cannot be read, the error is reported at `named_at`.
    pub fn load(world: &World, path: AssetPath<'static>, named_at: Option<FilePlace>) -> Self {
        let mut file = Self {
            handle: world.resource::<AssetServer>().load(&path),
            named_at: named_at.unwrap_or_else(|| FilePlace::of_file(&path.to_string())),
            map: None,
            path,
        };
        // The server answers a path that it will not try with a handle that never loads.
        if file.handle.path().is_none() {
            file.fail(&io::Error::other("it is outside the assets folder"));
        }
        file
    }

    /// The path that was asked for.
    pub fn path(&self) -> &AssetPath<'static> {
        &self.path
    }

    /// The latest version, or `None` while the first is loading.
    pub fn map(&self) -> Option<&Arc<TileMap>> {
        self.map.as_ref()
    }

    /// Whether any map has been read since the calling system last ran.
    pub fn has_news(world: &World) -> bool {
        world.is_resource_changed::<Assets<MapAsset>>()
    }

    /// Takes up a new version, or a failure, and says whether there was one.
    pub fn refresh(&mut self, world: &World) -> bool {
        if let Some(MapAsset(latest)) = world.resource::<Assets<MapAsset>>().get(&self.handle) {
            let is_new = self.map().is_none_or(|seen| !Arc::ptr_eq(seen, latest));
            if is_new {
                self.map = Some(latest.clone());
            }
            return is_new;
        }
        if self.map.is_none()
            && let LoadState::Failed(error) =
                world.resource::<AssetServer>().load_state(&self.handle)
        {
            self.fail(&load_error(&error));
            return true;
        }
        false
    }

    fn fail(&mut self, error: &io::Error) {
        self.map = Some(Arc::new(TileMap {
            problems: unreadable("map", &self.path, &self.named_at, error).into(),
            ..default()
        }));
    }
}
