//! Parses Tiled's files, and caches those that maps share.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use bevy::{asset::AssetPath, platform::collections::HashMap, prelude::*};
use wayfarer_core::{Diagnostic, Diagnostics, FilePlace, internal::Source};

use super::{
    attributes,
    element::Element,
    files::{Files, Kind, Part, Wanted, beside},
    tiles::Tiles,
};

/// The latest version of each tileset, template and project.
#[derive(Default)]
pub(super) struct FileCache(Mutex<HashMap<(AssetPath<'static>, Kind), Arc<CacheEntry>>>);

struct CacheEntry {
    bytes: Vec<u8>,
    file: OnceLock<Result<Arc<TiledFile>, Diagnostic>>,
}

impl FileCache {
    /// Parses a file, or returns the cached result if its bytes have not changed.
    pub fn read(&self, wanted: &Wanted, bytes: Vec<u8>) -> Result<Arc<TiledFile>, Diagnostic> {
        if wanted.kind == Kind::Map {
            return TiledFile::read(wanted, &bytes);
        }
        let entry = {
            let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            let key = (wanted.path.clone(), wanted.kind);
            if entries.get(&key).is_none_or(|known| known.bytes != bytes) {
                let file = OnceLock::new();
                entries.insert(key.clone(), Arc::new(CacheEntry { bytes, file }));
            }
            entries[&key].clone()
        };
        let read = || TiledFile::read(wanted, &entry.bytes);
        entry.file.get_or_init(read).clone()
    }
}

/// A map, tileset, template or project that is well-formed.
pub(super) struct TiledFile {
    pub path: AssetPath<'static>,
    pub root: Element,
    pub problems: Diagnostics,
    pub images: Vec<(AssetPath<'static>, FilePlace)>,
    /// The other files that it takes to read this one.
    pub named: Vec<Wanted>,
    /// What a tileset was last read as, and the other files as they were then.
    tiles: Mutex<Option<(Vec<Option<Part>>, Arc<Tiles>)>>,
}

impl TiledFile {
    fn read(Wanted { path, kind, .. }: &Wanted, bytes: &[u8]) -> Result<Arc<Self>, Diagnostic> {
        let root = Element::parse(&Source::decode(&path.to_string(), bytes)?, kind.name())?;
        if &*root.name != kind.name() {
            let message = format!("expected a Tiled {}, found `<{}>`", kind.name(), root.name);
            return Err(Diagnostic::error("bad-map", root.place, message));
        }
        let (mut problems, mut images, mut named) = (Diagnostics::default(), vec![], vec![]);
        for element in root.descendants() {
            attributes::check(element, &mut problems);
            let name = |element: &Element, attribute, kind| {
                Some(Wanted {
                    path: beside(path, element.filled(attribute)?),
                    kind,
                    named_at: element.place_of(attribute),
                })
            };
            if let Some(image) = element.image()
                && let Some(picture) = name(image, "source", Kind::Picture)
            {
                images.push((picture.path.clone(), picture.named_at.clone()));
                // A collection may have hundreds of pictures, so their saved sizes are trusted.
                let is_unsized_tile = &*element.name == "tile" && image.size().min_element() == 0;
                named.extend((&*element.name == "tileset" || is_unsized_tile).then_some(picture));
            }
            named.extend(match &*element.name {
                "tileset" if *kind != Kind::Tileset => name(element, "source", Kind::Tileset),
                "object" if *kind == Kind::Template && element.get("template").is_some() => {
                    let place = element.place_of("template");
                    let message = "an object in a template cannot have a template";
                    return Err(Diagnostic::error("unsupported-map", place, message));
                }
                "object" => name(element, "template", Kind::Template),
                _ => None,
            });
        }
        Ok(Arc::new(Self {
            path: path.clone(),
            root,
            problems,
            images,
            named,
            tiles: default(),
        }))
    }

    /// What this file, a tileset, holds.
    pub fn tiles(&self, files: &Files<'_>) -> Arc<Tiles> {
        let named = self.named.iter().map(|it| files.part(&it.path, it.kind));
        let parts: Vec<_> = named
            .chain([files.project_part()])
            .map(|it| it.cloned())
            .collect();
        let mut known = self.tiles.lock().unwrap_or_else(PoisonError::into_inner);
        known.take_if(|(old, _)| *old != parts);
        let read = || (parts, Arc::new(Tiles::read(&self.root, &self.path, files)));
        known.get_or_insert_with(read).1.clone()
    }
}
