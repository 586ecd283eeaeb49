//! The files of one map: its own, its project, and the tilesets and templates that it leads to.

use std::{
    io,
    path::{Component, Path, PathBuf},
    sync::Arc,
};

use bevy::{
    asset::AssetPath,
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use wayfarer_core::{Diagnostic, Diagnostics, FilePlace};

use super::{
    cache::{FileCache, TiledFile},
    picture,
    project::{Classes, PROJECT_FILE},
};

/// The file at `relative`, from the folder of `file`.
pub fn beside(file: &AssetPath<'_>, relative: &str) -> AssetPath<'static> {
    let folder = file.path().parent().unwrap_or(Path::new(""));
    in_source_of(file, &folder.join(relative))
}

/// `path` in the same asset source as `file`.
fn in_source_of(file: &AssetPath<'_>, path: &Path) -> AssetPath<'static> {
    AssetPath::from_path_buf(tidy(path)).with_source(file.source().clone_owned())
}

/// Folds away `.` and `..`, and takes a backslash as Windows would. The result has `/` on every platform.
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
    tidy.to_string_lossy().replace('\\', "/").into()
}

/// The way from `folder` to `file`.
pub fn relative(folder: &Path, file: &Path) -> String {
    let folder = tidy(folder);
    let mut steps = folder.ancestors().enumerate();
    let way = steps.find_map(|(ups, common)| Some((ups, file.strip_prefix(common).ok()?)));
    let (ups, rest) = way
        .filter(|(_, rest)| rest.is_relative())
        .unwrap_or((0, file));
    "../".repeat(ups) + &rest.to_string_lossy().replace('\\', "/")
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Map,
    Tileset,
    Template,
    Project,
    /// Only its size is read.
    Picture,
}

impl Kind {
    /// Also the name of the file's top element.
    pub fn name(self) -> &'static str {
        match self {
            Self::Map => "map",
            Self::Tileset => "tileset",
            Self::Template => "template",
            Self::Project => "project",
            Self::Picture => "picture",
        }
    }
}

/// A file to fetch.
#[derive(Clone)]
pub(super) struct Wanted {
    pub path: AssetPath<'static>,
    pub kind: Kind,
    pub named_at: FilePlace,
}

/// What has been read of a file.
#[derive(Clone)]
pub(super) enum Part {
    File(Arc<TiledFile>),
    Picture(UVec2),
}

impl PartialEq for Part {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File(a), Self::File(b)) => Arc::ptr_eq(a, b),
            (Self::Picture(a), Self::Picture(b)) => a == b,
            _ => false,
        }
    }
}

/// Gathers the files first, so that the reading itself never waits for one.
pub(super) struct Files<'a> {
    pub map: AssetPath<'static>,
    /// The game's folder.
    pub folder: &'a Path,
    pub classes: Classes,
    pub problems: Diagnostics,
    pub images: Vec<(AssetPath<'static>, FilePlace)>,
    /// The tilesets and templates.
    pub named: Vec<(AssetPath<'static>, FilePlace)>,
    project: AssetPath<'static>,
    wanted: Vec<Wanted>,
    asked: HashSet<(AssetPath<'static>, Kind)>,
    read: HashMap<(AssetPath<'static>, Kind), Part>,
    cache: &'a FileCache,
}

impl<'a> Files<'a> {
    pub fn starting_from(map: AssetPath<'static>, folder: &'a Path, cache: &'a FileCache) -> Self {
        let project = in_source_of(&map, &folder.join(PROJECT_FILE));
        let wanted = [(&project, Kind::Project), (&map, Kind::Map)].map(|(path, kind)| Wanted {
            named_at: FilePlace::of_file(&path.to_string()),
            path: path.clone(),
            kind,
        });
        Self {
            map,
            folder,
            classes: default(),
            problems: default(),
            images: default(),
            named: default(),
            project,
            wanted: wanted.into(),
            asked: default(),
            read: default(),
            cache,
        }
    }

    pub fn next_wanted(&mut self) -> Option<Wanted> {
        self.wanted.pop()
    }

    pub fn supply(&mut self, wanted: Wanted, bytes: io::Result<Vec<u8>>) {
        let Wanted {
            path,
            kind,
            named_at,
        } = &wanted;
        let part = match (kind, bytes) {
            // `check` reports a picture that cannot be shown, and a project is optional.
            (Kind::Picture, Ok(bytes)) => picture::size(&bytes).map(Part::Picture),
            (Kind::Picture | Kind::Project, Err(_)) => None,
            (_, Ok(bytes)) => self.parse(&wanted, bytes).map(Part::File),
            (_, Err(error)) => {
                self.problems
                    .push(unreadable(kind.name(), path, named_at, &error));
                None
            }
        };
        if matches!(kind, Kind::Tileset | Kind::Template) {
            self.named.push((path.clone(), named_at.clone()));
        }
        self.read
            .extend(part.map(|part| ((wanted.path, wanted.kind), part)));
    }

    fn parse(&mut self, wanted: &Wanted, bytes: Vec<u8>) -> Option<Arc<TiledFile>> {
        let file = self.cache.read(wanted, bytes);
        let problems = match &file {
            Ok(file) => &file.problems[..],
            Err(problem) => std::slice::from_ref(problem),
        };
        for mut problem in problems.iter().cloned() {
            // Release 0.1 played a game whatever its project was like.
            if wanted.kind == Kind::Project {
                problem = Diagnostic::warning("bad-project", problem.place, problem.message);
            }
            self.problems.push(problem);
        }
        let file = file.ok()?;
        if wanted.kind == Kind::Project {
            self.classes = Classes::read(&file);
            return Some(file);
        }
        self.images.extend(file.images.iter().cloned());
        let is_new = |it: &&Wanted| self.asked.insert((it.path.clone(), it.kind));
        (self.wanted).extend(file.named.iter().filter(is_new).cloned());
        Some(file)
    }

    pub fn part(&self, path: &AssetPath<'static>, kind: Kind) -> Option<&Part> {
        self.read.get(&(path.clone(), kind))
    }

    pub fn project_part(&self) -> Option<&Part> {
        self.part(&self.project, Kind::Project)
    }

    pub fn get(&self, path: &AssetPath<'static>, kind: Kind) -> Option<&TiledFile> {
        match self.part(path, kind)? {
            Part::File(file) => Some(file),
            Part::Picture(_) => None,
        }
    }

    /// The size that a picture has now, if it was read.
    pub fn size_of(&self, path: &AssetPath<'static>) -> Option<UVec2> {
        match self.part(path, Kind::Picture)? {
            Part::Picture(size) => Some(*size),
            Part::File(_) => None,
        }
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
