use std::{io, marker::PhantomData, sync::Arc};

use bevy::{
    asset::{
        AssetLoader, AssetPath, LoadContext,
        io::{Reader, VecReader},
    },
    prelude::*,
};
use bevy_common_assets::{json::JsonAssetPlugin, ron::RonAssetPlugin};
use serde::{Deserialize, de::DeserializeOwned};

use super::{
    Document, FileFormat, scan,
    syntax::{Syntax, ron_options},
};
use crate::{
    Diagnostic, FilePlace,
    internal::{FileVersion, Watched, WatchedAsset, read_asset_to_limit, watch_presence},
};

/// Registers file formats.
pub trait DocumentAppExt {
    /// Makes [`Document<T>`] an asset. A file with faults still loads, and carries them.
    fn init_document<T: FileFormat>(&mut self) -> &mut Self;
}

impl DocumentAppExt for App {
    fn init_document<T: FileFormat>(&mut self) -> &mut Self {
        self.add_plugins((
            RonAssetPlugin::<FromRon<T>>::new(&[]).with_options(ron_options()),
            JsonAssetPlugin::<FromJson<T>>::new(&[]),
            watch_presence::<Document<T>>,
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
        let version = FileVersion::new(path.clone(), Some(&bytes));
        let versioned = |Document(contents, _)| Document(contents, Some(version));
        let outline = match scan(&path.to_string(), &bytes) {
            Ok(outline) => outline,
            Err(problem) => return Ok(versioned(Document::unreadable(problem))),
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
        Ok(versioned(Document::finish(outline, clean.ok())))
    }

    fn extensions(&self) -> &[&str] {
        T::EXTENSIONS
    }
}

/// A RON or JSON file, followed across edits.
pub type WatchedFile<T> = Watched<Document<T>>;

impl<T: FileFormat> WatchedAsset for Document<T> {
    fn is_same_version(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    fn files(&self) -> &[FileVersion] {
        self.1.as_slice()
    }

    fn from_failure(path: &AssetPath<'_>, named_at: &FilePlace, cause: &str) -> Self {
        let message = format!("cannot read `{path}`: {cause}");
        Self::unreadable(Diagnostic::error(
            "unreadable-file",
            named_at.clone(),
            message,
        ))
    }
}
