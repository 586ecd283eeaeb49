//! The files of one map: the `.tmx`, and the tilesets and templates that it leads to.

use std::{
    collections::{BTreeMap, BTreeSet},
    io,
    path::{Component, Path, PathBuf},
    sync::Arc,
};

use bevy::asset::AssetPath;
use tiled::{DefaultResourceCache, ResourceCache};
use wayfarer_core::{Diagnostic, Diagnostics, FilePlace};

use super::{
    budget::Budget,
    cache::{TilesetCache, XmlFile},
};

/// The file at `relative`, from the folder of `file`.
pub fn beside(file: &AssetPath<'_>, relative: &str) -> AssetPath<'static> {
    let folder = file.path().parent().unwrap_or(Path::new(""));
    in_source_of(file, &folder.join(relative))
}

/// `path` in the same asset source as `file`.
pub(super) fn in_source_of(file: &AssetPath<'_>, path: &Path) -> AssetPath<'static> {
    AssetPath::from_path_buf(tidy(path)).with_source(file.source().clone_owned())
}

/// Folds away `.` and `..`, and takes a backslash as Windows would.
pub fn tidy(path: &Path) -> PathBuf {
    let path = PathBuf::from(path.to_string_lossy().replace('\\', "/"));
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => _ = tidy.pop(),
            part => tidy.push(part),
        }
    }
    tidy
}

/// A file to fetch.
#[derive(Clone)]
pub(super) struct Wanted {
    pub path: AssetPath<'static>,
    /// The name of its top element.
    pub root: &'static str,
    pub named_at: FilePlace,
}

/// Gathers the files first, so that the reading itself never waits for one.
pub(super) struct Files<'a> {
    pub map: AssetPath<'static>,
    pub problems: Diagnostics,
    pub images: Vec<(AssetPath<'static>, FilePlace)>,
    wanted: Vec<Wanted>,
    asked: BTreeSet<(PathBuf, &'static str)>,
    read: BTreeMap<PathBuf, Arc<XmlFile>>,
    cache: &'a TilesetCache,
    tiles: Budget,
}

impl<'a> Files<'a> {
    pub fn starting_from(map: AssetPath<'static>, cache: &'a TilesetCache) -> Self {
        let wanted = Wanted {
            named_at: FilePlace::of_file(&map.to_string()),
            path: map.clone(),
            root: "map",
        };
        Self {
            map,
            problems: Diagnostics::default(),
            images: Vec::new(),
            wanted: vec![wanted],
            asked: BTreeSet::new(),
            read: BTreeMap::new(),
            cache,
            tiles: Budget::TILESETS,
        }
    }

    pub fn next_wanted(&mut self) -> Option<Wanted> {
        self.wanted.pop()
    }

    pub fn supply(&mut self, wanted: Wanted, bytes: io::Result<Vec<u8>>) {
        let Wanted { path, root, .. } = &wanted;
        let bytes = bytes.map_err(|error| unreadable(root, path, &wanted.named_at, &error));
        let file = match bytes.and_then(|bytes| self.cache.read(&wanted, bytes)) {
            Ok(file) => file,
            Err(problem) => return self.problems.push(problem),
        };
        self.problems.extend(file.problems.iter().cloned());
        let mut counts = file.tile_counts.iter();
        if !file.problems.has_errors()
            && let Err(problem) = counts.try_for_each(|(count, at)| self.tiles.spend(*count, at))
        {
            self.wanted.clear();
            return self.problems.push(problem);
        }
        self.images.extend(file.images.iter().cloned());
        let is_new = |it: &&Wanted| self.asked.insert((it.path.path().to_owned(), it.root));
        self.wanted
            .extend(file.named.iter().filter(is_new).cloned());
        self.read.insert(tidy(path.path()), file);
    }

    pub fn get(&self, path: &Path) -> Option<&XmlFile> {
        self.read.get(&tidy(path)).map(|file| &**file)
    }

    pub fn for_tiled(&self, path: &Path) -> io::Result<io::Cursor<Arc<[u8]>>> {
        let file = self.get(path).ok_or(io::ErrorKind::NotFound)?;
        Ok(io::Cursor::new(file.simplified.clone()))
    }
}

/// Gives `tiled` the tilesets that have been read already.
pub(super) struct TiledCache<'a> {
    files: &'a Files<'a>,
    others: DefaultResourceCache,
}

impl<'a> TiledCache<'a> {
    pub fn of(files: &'a Files<'a>) -> Self {
        let others = DefaultResourceCache::new();
        Self { files, others }
    }
}

impl ResourceCache for TiledCache<'_> {
    fn get_tileset(&self, path: impl AsRef<Path>) -> Option<Arc<tiled::Tileset>> {
        let file = self.files.get(path.as_ref());
        let known = file.and_then(|file| Some(file.tileset.as_ref()?.0.clone()));
        known.or_else(|| self.others.get_tileset(path))
    }

    fn insert_tileset(&mut self, path: impl AsRef<Path>, tileset: Arc<tiled::Tileset>) {
        self.others.insert_tileset(path, tileset);
    }

    fn get_template(&self, path: impl AsRef<Path>) -> Option<Arc<tiled::Template>> {
        self.others.get_template(path)
    }

    fn insert_template(&mut self, path: impl AsRef<Path>, template: Arc<tiled::Template>) {
        self.others.insert_template(path, template);
    }
}

pub(super) fn unreadable(
    kind: &str,
    path: &AssetPath<'_>,
    named_at: &FilePlace,
    error: &io::Error,
) -> Diagnostic {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "there is no such file".into(),
        _ => error.to_string(),
    };
    let message = format!("cannot read the {kind} `{path}`: {cause}");
    Diagnostic::error("unreadable-file", named_at.clone(), message)
}
