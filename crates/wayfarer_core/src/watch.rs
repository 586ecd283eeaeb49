//! Follows a file through the asset server, from its first load across later edits.

pub(crate) mod presence;

use bevy::{
    asset::{AssetLoadError, AssetLoadFailedEvent, AssetPath, LoadState, io::AssetReaderError},
    prelude::*,
};

use crate::{FilePlace, internal::without_backtrace};
use presence::FileVersion;

/// An asset that is cheap to clone, and carries its own problems.
pub trait WatchedAsset: Asset + Clone {
    /// Whether both came from the same load of the file.
    fn is_same_version(&self, other: &Self) -> bool;

    /// An empty asset whose only problem is that the file could not be read.
    fn from_failure(path: &AssetPath<'_>, named_at: &FilePlace, cause: &str) -> Self;

    /// The files that it was read from, its own too.
    fn files(&self) -> &[FileVersion];
}

/// A handle to an asset, with the version of the asset that was last seen.
#[derive(Debug)]
pub struct Watched<A: WatchedAsset> {
    path: AssetPath<'static>,
    handle: Handle<A>,
    named_at: FilePlace,
    latest: Option<A>,
    /// `latest` stands for a file that could not be read.
    has_failed: bool,
}

impl<A: WatchedAsset> Watched<A> {
    /// Starts loading. If the file cannot be read, the error is reported at `named_at`.
    pub fn load(world: &World, path: AssetPath<'static>, named_at: Option<FilePlace>) -> Self {
        Self::load_with(path, named_at, |path| {
            world.resource::<AssetServer>().load(path)
        })
    }

    /// As [`load`](Self::load), with a call of one's own to the asset server.
    pub fn load_with(
        path: AssetPath<'static>,
        named_at: Option<FilePlace>,
        load: impl FnOnce(&AssetPath<'static>) -> Handle<A>,
    ) -> Self {
        // Bevy panics on resolving another path against one that is not UTF-8.
        let is_utf8 = path.path().to_str().is_some();
        let mut file = Self {
            handle: match is_utf8 {
                true => load(&path),
                false => Handle::default(),
            },
            named_at: named_at.unwrap_or_else(|| FilePlace::of_file(&path.to_string())),
            latest: None,
            has_failed: false,
            path,
        };
        if !is_utf8 {
            file.fail("its path is not UTF-8; rename it");
        } else if file.handle.path().is_none() {
            // The server answers a path that it will not try with a handle that never loads.
            file.fail("it is not a file inside the assets folder");
        }
        file
    }

    /// The path that was asked for.
    pub fn path(&self) -> &AssetPath<'static> {
        &self.path
    }

    /// The version that [`refresh`](Self::refresh) last found, or `None` while the first is loading.
    pub fn latest(&self) -> Option<&A> {
        self.latest.as_ref()
    }

    /// Whether any asset of this type has changed since the calling system last ran, or has just
    /// failed to load.
    pub fn has_news(world: &World) -> bool {
        world.is_resource_changed::<Assets<A>>()
            || !world
                .resource::<Messages<AssetLoadFailedEvent<A>>>()
                .is_empty()
    }

    /// Looks for a new version or a failed load, and returns whether it found either.
    pub fn refresh(&mut self, world: &World) -> bool {
        // After a failed reload, the assets still hold the version before it.
        match world.resource::<AssetServer>().load_state(&self.handle) {
            LoadState::Failed(error) if !self.has_failed => {
                self.fail(&load_failure_cause(&error));
                return true;
            }
            LoadState::Loaded => {}
            _ => return false,
        }
        let Some(loaded) = world.resource::<Assets<A>>().get(&self.handle) else {
            return false;
        };
        let is_new = self
            .latest()
            .is_none_or(|seen| !seen.is_same_version(loaded));
        if is_new {
            (self.latest, self.has_failed) = (Some(loaded.clone()), false);
        }
        is_new
    }

    fn fail(&mut self, cause: &str) {
        self.latest = Some(A::from_failure(&self.path, &self.named_at, cause));
        self.has_failed = true;
    }
}

/// Why a file did not load, in words for a game's author.
pub fn load_failure_cause(error: &AssetLoadError) -> String {
    match error {
        AssetLoadError::AssetReaderError(AssetReaderError::NotFound(_)) => {
            "there is no such file".into()
        }
        AssetLoadError::AssetReaderError(AssetReaderError::Io(error)) => error.to_string(),
        AssetLoadError::AssetLoaderError(error) => without_backtrace(error.error()),
        other => other.to_string(),
    }
}
