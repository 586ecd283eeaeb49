//! The files of one map: the `.tmx`, and the tilesets and templates that it leads to.

use std::{
    collections::{BTreeMap, BTreeSet},
    io,
    path::{Component, Path, PathBuf},
    sync::Arc,
};

use bevy::asset::AssetPath;
use wayfarer_core::{Diagnostic, Diagnostics, Place, Source};

use super::xml::{self, Xml};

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
fn tidy(path: &Path) -> PathBuf {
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
pub(super) struct Wanted {
    pub path: AssetPath<'static>,
    /// The name of its top element.
    root: &'static str,
    named_at: Place,
}

/// Gathers the files first, so that the reading itself never waits for one.
pub(super) struct Files {
    pub map: AssetPath<'static>,
    pub problems: Diagnostics,
    pub images: Vec<(AssetPath<'static>, Place)>,
    wanted: Vec<Wanted>,
    asked: BTreeSet<(PathBuf, &'static str)>,
    /// Each file as written, and as `tiled` is to see it.
    texts: BTreeMap<PathBuf, (Arc<Source>, Arc<[u8]>)>,
}

impl Files {
    pub fn starting_from(map: AssetPath<'static>) -> Self {
        let wanted = Wanted {
            named_at: Place::of_file(&map.to_string()),
            path: map.clone(),
            root: "map",
        };
        Self {
            map,
            problems: Diagnostics::default(),
            images: Vec::new(),
            wanted: vec![wanted],
            asked: BTreeSet::new(),
            texts: BTreeMap::new(),
        }
    }

    pub fn next_wanted(&mut self) -> Option<Wanted> {
        self.wanted.pop()
    }

    pub fn supply(&mut self, wanted: Wanted, bytes: io::Result<Vec<u8>>) {
        if let Err(problem) = self.take_in(&wanted, bytes) {
            self.problems.push(problem);
        }
    }

    pub fn source(&self, path: &Path) -> Option<&Arc<Source>> {
        self.texts.get(&tidy(path)).map(|(source, _)| source)
    }

    pub fn for_tiled(&self, path: &Path) -> io::Result<io::Cursor<Arc<[u8]>>> {
        let (_, text) = self.texts.get(&tidy(path)).ok_or(io::ErrorKind::NotFound)?;
        Ok(io::Cursor::new(text.clone()))
    }

    fn take_in(&mut self, wanted: &Wanted, bytes: io::Result<Vec<u8>>) -> Result<(), Diagnostic> {
        let Wanted { path, root, .. } = wanted;
        let bytes = bytes.map_err(|error| unreadable(root, path, &wanted.named_at, &error))?;
        let source = Source::decode(&path.to_string(), &bytes)?;
        let document = xml::parse(&source)?;
        let top = Xml::root(&source, &document);
        if top.name() != *root {
            let message = format!("expected a Tiled {root}, found `<{}>`", top.name());
            return Err(Diagnostic::error("bad-map", top.place(), message));
        }
        for element in top.descendants() {
            element.check(&mut self.problems);
            if let ("image", Some(relative)) = (element.name(), element.get("source")) {
                (self.images).push((beside(path, relative), element.place_of("source")));
            }
            let (attribute, kind) = match element.name() {
                "tileset" if *root != "tileset" => ("source", "tileset"),
                "object" => ("template", "template"),
                _ => continue,
            };
            let Some(relative) = element.get(attribute) else {
                continue;
            };
            let named_at = element.place_of(attribute);
            if kind == "template" && *root != "map" {
                let message = format!("an object in a {root} cannot have a template");
                return Err(Diagnostic::error("unsupported-map", named_at, message));
            }
            let path = beside(path, relative);
            if self.asked.insert((path.path().to_owned(), kind)) {
                let root = kind;
                self.wanted.push(Wanted {
                    path,
                    root,
                    named_at,
                });
            }
        }
        let simplified = top.simplified().into_bytes().into();
        self.texts
            .insert(tidy(path.path()), (source.clone(), simplified));
        Ok(())
    }
}

pub(super) fn unreadable(
    kind: &str,
    path: &AssetPath<'_>,
    named_at: &Place,
    error: &io::Error,
) -> Diagnostic {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "there is no such file".into(),
        _ => error.to_string(),
    };
    let message = format!("cannot read the {kind} `{path}`: {cause}");
    Diagnostic::error("unreadable-file", named_at.clone(), message)
}
