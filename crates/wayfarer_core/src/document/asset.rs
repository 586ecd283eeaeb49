use std::{io, marker::PhantomData, sync::Arc};

use bevy::{
    asset::{
        AssetLoadError, AssetLoader, AssetPath, AsyncReadExt, LoadContext, LoadState,
        io::{AssetReaderError, Reader, VecReader},
    },
    prelude::*,
};
use bevy_common_assets::{json::JsonAssetPlugin, ron::RonAssetPlugin};
use serde::{Deserialize, de::DeserializeOwned};

use super::{
    Document, FileFormat, scan,
    syntax::{Syntax, ron_options},
};
use crate::{Diagnostic, FilePlace, MAX_FILE_BYTES, without_backtrace};

/// Registers file formats.
#[doc(hidden)]
pub trait DocumentAppExt {
    /// Makes [`Document<T>`] an asset. A file with faults still loads, and carries them.
    fn init_document<T: FileFormat>(&mut self) -> &mut Self;
}

impl DocumentAppExt for App {
    fn init_document<T: FileFormat>(&mut self) -> &mut Self {
        self.add_plugins((
            RonAssetPlugin::<FromRon<T>>::new(&[]).with_options(ron_options()),
            JsonAssetPlugin::<FromJson<T>>::new(&[]),
        ))
        .init_asset::<Document<T>>()
        .register_asset_loader(DocumentLoader::<T>(PhantomData))
    }
}

// A load from a reader finds its loader by asset type alone, so each syntax needs a type.
#[derive(Asset, TypePath, Deserialize)]
#[serde(transparent, bound = "T: DeserializeOwned")]
struct FromRon<T: FileFormat>(T);

#[derive(Asset, TypePath, Deserialize)]
#[serde(transparent, bound = "T: DeserializeOwned")]
struct FromJson<T: FileFormat>(T);

#[derive(TypePath)]
struct DocumentLoader<T: FileFormat>(PhantomData<T>);

impl<T: FileFormat> AssetLoader for DocumentLoader<T> {
    type Asset = Document<T>;
    type Settings = ();
    type Error = io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> io::Result<Document<T>> {
        let bytes = read_asset_to_limit(reader).await?;
        let path = context.path().clone();
        let outline = match scan(&path.to_string(), &bytes) {
            Ok(outline) => outline,
            Err(problem) => return Ok(Document::unreadable(problem)),
        };
        let text = &mut VecReader::new(outline.source.text().into());
        // A context apart, or the file would become its own dependency and reload without end.
        let mut apart = context.begin_labeled_asset();
        let stock = apart.load_builder();
        let clean = match outline.syntax {
            Syntax::Ron => (stock.load_value_from_reader::<FromRon<T>>(path, text).await)
                .map(|asset| asset.take().0),
            Syntax::Json => (stock
                .load_value_from_reader::<FromJson<T>>(path, text)
                .await)
                .map(|asset| asset.take().0),
        };
        Ok(Document::finish(outline, clean.ok()))
    }

    fn extensions(&self) -> &[&str] {
        T::EXTENSIONS
    }
}

/// The whole asset, or enough to show that it is too large.
#[doc(hidden)]
pub async fn read_asset_to_limit(reader: &mut dyn Reader) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let limit = MAX_FILE_BYTES as u64 + 1;
    reader.take(limit).read_to_end(&mut bytes).await?;
    Ok(bytes)
}

/// A file on its way through the asset server, followed across edits.
#[doc(hidden)]
#[derive(Debug)]
pub struct WatchedFile<T: FileFormat> {
    path: AssetPath<'static>,
    handle: Handle<Document<T>>,
    named_at: FilePlace,
    document: Option<Document<T>>,
}

impl<T: FileFormat> WatchedFile<T> {
    /// Starts loading. If the file cannot be read, the error is reported at `named_at`.
    pub fn load(world: &World, path: AssetPath<'static>, named_at: Option<FilePlace>) -> Self {
        let handle = world.resource::<AssetServer>().load(&path);
        let mut file = Self {
            named_at: named_at.unwrap_or_else(|| FilePlace::of_file(&path.to_string())),
            document: None,
            handle,
            path,
        };
        // The server answers a path that it will not try with a handle that never loads.
        if file.handle.path().is_none() {
            file.fail("it is not a file inside the assets folder");
        }
        file
    }

    /// The path that was asked for.
    pub fn path(&self) -> &AssetPath<'static> {
        &self.path
    }

    /// The latest version, or `None` while the first is loading.
    pub fn document(&self) -> Option<&Document<T>> {
        self.document.as_ref()
    }

    /// Takes up a new version, or a failure, and says whether there was one.
    pub fn refresh(&mut self, world: &World) -> bool {
        if let Some(latest) = world.resource::<Assets<Document<T>>>().get(&self.handle) {
            let is_new = self
                .document()
                .is_none_or(|seen| !Arc::ptr_eq(&seen.0, &latest.0));
            if is_new {
                self.document = Some(latest.clone());
            }
            return is_new;
        }
        if self.document.is_none()
            && let LoadState::Failed(error) =
                world.resource::<AssetServer>().load_state(&self.handle)
        {
            self.fail(&cause(&error));
            return true;
        }
        false
    }

    fn fail(&mut self, cause: &str) {
        let message = format!("cannot read `{}`: {cause}", self.path);
        let problem = Diagnostic::error("unreadable-file", self.named_at.clone(), message);
        self.document = Some(Document::unreadable(problem));
    }
}

fn cause(error: &AssetLoadError) -> String {
    match error {
        AssetLoadError::AssetReaderError(AssetReaderError::NotFound(_)) => {
            "there is no such file".into()
        }
        AssetLoadError::AssetReaderError(AssetReaderError::Io(error)) => error.to_string(),
        AssetLoadError::AssetLoaderError(error) => without_backtrace(error.error()),
        other => other.to_string(),
    }
}
