//! Which of a game's files are packed.

use std::{
    collections::{BTreeMap, BTreeSet},
    ffi::OsStr,
    fs, io,
    path::{self, Path, PathBuf},
};

use bevy::prelude::*;
use bevy_wayfarer::{
    core::{Diagnostic, Diagnostics},
    game::internal::{ExternalUse, UsedFiles, Uses},
    tiles::{Medium, internal::tidy},
    tools,
};
use walkdir::WalkDir;

use super::folder::Manifest;
use crate::{headless, headless_in, naming};

const PICTURES: &[&str] = &["png", "jpg", "jpeg", "bmp"];
const SOUNDS: &[&str] = &["ogg", "oga", "wav"];
/// How the names of credits and the like begin.
const NOTICES: &[&str] = &[
    "attribution",
    "authors",
    "copying",
    "credits",
    "notice",
    "ofl",
];
const DOCUMENTS: &[&str] = &["txt", "md", "html", "pdf", "rtf"];

pub struct Contents {
    pub title: String,
    /// The name of the game file among the `files`, unless the game has a program of its own.
    pub game: Option<String>,
    /// Each file by its name in the pack's assets, which has `/` between folders.
    pub files: BTreeMap<String, PathBuf>,
    pub warnings: Vec<Diagnostic>,
}

impl Contents {
    /// The files that a game made of data uses, or its errors.
    pub fn of_game(game: &Path) -> io::Result<Result<Self, Diagnostics>> {
        let (uses, mut problems) = survey(headless(game)?);
        problems.extend(missing_words(&uses));
        if problems.has_errors() {
            return Ok(Err(problems));
        }
        // Read from its own folder, the game shows how far above that it reaches.
        let game = path::absolute(game)?;
        let home = game.parent().unwrap_or(&game).canonicalize()?;
        let name = PathBuf::from(game.file_name().unwrap_or_default());
        let mut paths = survey(headless_in(home.clone(), &name)).0.files;
        if let Some(path) = paths.iter().find(|it| it.has_root()) {
            let cause = "a player has no such folder; name this file by a relative path";
            return Err(naming(path)(io::Error::other(cause)));
        }
        paths.retain(|it| home.join(it).is_file());
        let levels_up = paths
            .iter()
            .map(|path| path.iter().filter(|it| *it == "..").count());
        let root = home
            .ancestors()
            .take(levels_up.max().unwrap_or(0) + 1)
            .last();
        let root = root.unwrap_or(&home);
        let in_full = |path: &PathBuf| path.iter().fold(home.clone(), step);
        let mut paths: BTreeSet<_> = paths.iter().map(in_full).collect();

        for (is_sound, extensions, noun) in [(false, PICTURES, "picture"), (true, SOUNDS, "sound")]
        {
            let is_of_kind = |medium| matches!(medium, Medium::Music | Medium::Sound) == is_sound;
            if let Some((_, place)) = uses.computed.iter().find(|it| is_of_kind(it.0)) {
                let all = files_below(&home)?.into_iter();
                paths.extend(all.filter(|it| has_extension(it, extensions)));
                let message = format!(
                    "this name is worked out in play, so every {noun} in the game's folder is packed"
                );
                problems.push(Diagnostic::warning("computed-name", place.clone(), message));
            }
        }
        paths.extend(notices(&paths, root)?);
        Ok(Ok(Self {
            title: uses.title,
            game: Some(name_below(root, &home.join(name))?),
            files: named(root, paths)?,
            // The pack has those files all the same.
            warnings: (problems
                .iter()
                .filter(|it| it.code != "outside-folder")
                .cloned())
            .collect(),
        }))
    }

    /// All of `assets`, since only the program knows what it will read.
    pub fn of_folder(assets: &Path, program: &Path, out: &Path) -> io::Result<Self> {
        if !assets.is_dir() {
            let error = io::Error::other("with --program, name the program's assets folder");
            return Err(naming(assets)(error));
        }
        if tidy(&path::absolute(out)?).starts_with(tidy(&path::absolute(assets)?)) {
            let error = io::Error::other("a pack cannot go inside the folder that it copies");
            return Err(naming(out)(error));
        }
        let title = program.file_stem().unwrap_or_default();
        Ok(Self {
            title: title.to_string_lossy().into(),
            game: None,
            files: named(assets, files_below(assets)?)?,
            warnings: default(),
        })
    }

    pub fn has_sounds(&self) -> bool {
        self.files.values().any(|it| has_extension(it, SOUNDS))
    }
}

fn survey(setup: impl Fn(&mut App) + Sync) -> (Uses, Diagnostics) {
    let used = UsedFiles::default();
    let problems = tools::check(|app| setup(app.insert_resource(used.clone())));
    (std::mem::take(&mut *used.lock()), problems)
}

/// One part of a relative path, taken from `folder`.
fn step(mut folder: PathBuf, part: &OsStr) -> PathBuf {
    if part == ".." {
        folder.pop();
    } else {
        folder.push(part);
    }
    folder
}

/// The words that only the game's own Rust supplies. Each is reported once.
fn missing_words(uses: &Uses) -> impl Iterator<Item = Diagnostic> {
    let mut seen = BTreeSet::new();
    let words = uses.external.iter().filter(move |it| seen.insert(&it.word));
    words.map(
        |ExternalUse {
             word,
             place,
             is_cosmetic,
         }| {
            let message = format!("`{word}` needs the game's own Rust, which this program lacks");
            let problem = match is_cosmetic {
                true => Diagnostic::warning("external-missing", place.clone(), message),
                false => Diagnostic::error("external-missing", place.clone(), message),
            };
            problem.with_help("to have it, pack your own program with `--program`")
        },
    )
}

/// Leaves out hidden files, and packs.
fn files_below(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let is_hidden = |path: &Path| {
        path != folder
            && (path.file_name()).is_some_and(|it| it.as_encoded_bytes().starts_with(b"."))
    };
    let is_wanted = |entry: &walkdir::DirEntry| {
        !is_hidden(entry.path()) && (entry.depth() == 0 || Manifest::read(entry.path()).is_err())
    };
    let mut files = Vec::new();
    for entry in (WalkDir::new(folder).follow_links(true).into_iter()).filter_entry(is_wanted) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
            // An editor's lock file is a link to nothing.
            Err(error) if !error.path().is_some_and(is_hidden) => return Err(error.into()),
            _ => {}
        }
    }
    Ok(files)
}

/// The licences and credits in the folders of `paths`, and in those above them below `root`.
fn notices(paths: &BTreeSet<PathBuf>, root: &Path) -> io::Result<Vec<PathBuf>> {
    let folders: BTreeSet<_> = (paths.iter())
        .flat_map(|path| {
            path.ancestors()
                .skip(1)
                .take_while(|it| it.starts_with(root))
        })
        .collect();
    let mut found = Vec::new();
    for folder in folders {
        for entry in fs::read_dir(folder).map_err(naming(folder))? {
            let path = entry?.path();
            let name = path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .to_lowercase();
            let is_notice = name.contains("license")
                || name.contains("licence")
                || NOTICES.iter().any(|it| name.starts_with(it));
            if matches!(&*name, "licenses" | "licences") && path.is_dir() {
                found.extend(files_below(&path)?);
            } else if is_notice && path.is_file() {
                found.push(path);
            }
        }
    }
    found.retain(|it| it.extension().is_none() || has_extension(it, DOCUMENTS));
    Ok(found)
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    (path.extension())
        .is_some_and(|found| extensions.iter().any(|it| found.eq_ignore_ascii_case(it)))
}

fn named(
    root: &Path,
    paths: impl IntoIterator<Item = PathBuf>,
) -> io::Result<BTreeMap<String, PathBuf>> {
    let with_name = |path: PathBuf| Ok((name_below(root, &path)?, path));
    let files: BTreeMap<_, _> = paths
        .into_iter()
        .map(with_name)
        .collect::<io::Result<_>>()?;
    // Windows and macOS would keep one of two such names, and a web server then misses the other.
    let mut by_folded = BTreeMap::new();
    for name in files.keys().flat_map(|it| Path::new(it).ancestors()) {
        let other = by_folded.insert(name.to_string_lossy().to_lowercase(), name);
        if let Some(other) = other.filter(|&it| it != name) {
            let cause = format!(
                "it differs from {} only in letter case; spell them alike, or rename one",
                other.display()
            );
            return Err(naming(name)(io::Error::other(cause)));
        }
    }
    Ok(files)
}

pub fn name_below(root: &Path, path: &Path) -> io::Result<String> {
    let parts = path.strip_prefix(root).unwrap_or(path).iter();
    let parts: Option<Vec<_>> = parts.map(|it| it.to_str()).collect();
    let not_unicode = || naming(path)(io::Error::other("the name is not Unicode"));
    Ok(parts.ok_or_else(not_unicode)?.join("/"))
}
