//! Which of a game's files are packed.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs, io,
    path::{self, Path, PathBuf},
};

use bevy::prelude::*;
use bevy_wayfarer::{
    core::{Diagnostic, Diagnostics},
    game::internal::{UsedFiles, Uses},
    tiles::{Medium, internal::tidy},
    tools,
};
use walkdir::WalkDir;

use super::folder::Manifest;
use crate::{headless, naming};

const PICTURES: &[&str] = &["png", "jpg", "jpeg", "bmp"];
const SOUNDS: &[&str] = &["ogg", "oga", "wav"];
/// How the names of licences and credits begin.
const NOTICES: &[&str] = &[
    "attribution",
    "authors",
    "copying",
    "credits",
    "licence",
    "license",
    "notice",
    "ofl",
];

pub struct Contents {
    pub title: String,
    /// The name of the game file among the `files`, unless the game has a program of its own.
    pub game: Option<String>,
    /// Each file by its name in the pack's assets, which has `/` between folders.
    pub files: BTreeMap<String, PathBuf>,
    pub warnings: Diagnostics,
}

impl Contents {
    /// The files that a game made of data uses, or its errors.
    pub fn of_game(game: &Path, out: &Path) -> io::Result<Result<Self, Diagnostics>> {
        let (setup, used) = (headless(game)?, UsedFiles::default());
        let mut problems = tools::check(|app| setup(app.insert_resource(used.clone())));
        let uses = used.lock();
        problems.extend(missing_words(&uses));
        if problems.has_errors() {
            return Ok(Err(problems));
        }
        let game = tidy(&path::absolute(game)?);
        let home = game.parent().unwrap_or(&game);
        let mut paths = BTreeSet::from([game.clone()]);
        for path in &uses.files {
            paths.extend(Some(tidy(&path::absolute(path)?)).filter(|it| it.is_file()));
        }
        for (extensions, noun) in [(PICTURES, "picture"), (SOUNDS, "sound")] {
            let is_of_kind =
                |medium| matches!(medium, Medium::Music | Medium::Sound) == (extensions == SOUNDS);
            if let Some((_, place)) = uses.computed.iter().find(|it| is_of_kind(it.0)) {
                let all = files_below(home, out)?.into_iter();
                paths.extend(all.filter(|it| has_extension(it, extensions)));
                let message = format!(
                    "this name is worked out in play, so every {noun} in the game's folder is packed"
                );
                problems.push(Diagnostic::warning("computed-name", place.clone(), message));
            }
        }
        // A file may lie outside the game's folder, and must keep its place beside it.
        let root = (home.ancestors()).find(|root| paths.iter().all(|it| it.starts_with(root)));
        let root =
            root.ok_or_else(|| io::Error::other("the game's files are on several drives"))?;
        paths.extend(notices(&paths, root, home)?);
        Ok(Ok(Self {
            title: uses.title.clone(),
            game: Some(name_below(root, &game)?),
            files: named(root, paths)?,
            warnings: problems,
        }))
    }

    /// All of `assets`, since only the program knows what it will read.
    pub fn of_folder(assets: &Path, program: &Path, out: &Path) -> io::Result<Self> {
        if !assets.is_dir() {
            let error = io::Error::other("with --program, name the program's assets folder");
            return Err(naming(assets)(error));
        }
        let title = program.file_stem().unwrap_or_default();
        Ok(Self {
            title: title.to_string_lossy().into(),
            game: None,
            files: named(assets, files_below(assets, out)?)?,
            warnings: default(),
        })
    }

    pub fn has_sounds(&self) -> bool {
        self.files.values().any(|it| has_extension(it, SOUNDS))
    }
}

/// The words that only the game's own Rust supplies. Each is reported once.
fn missing_words(uses: &Uses) -> impl Iterator<Item = Diagnostic> {
    let mut seen = BTreeSet::new();
    let words = uses.external.iter().filter(move |it| seen.insert(&it.0));
    words.map(|(word, place, is_cosmetic)| {
        let message = format!("`{word}` needs the game's own Rust, which this program lacks");
        let problem = match is_cosmetic {
            true => Diagnostic::warning("external-missing", place.clone(), message),
            false => Diagnostic::error("external-missing", place.clone(), message),
        };
        problem.with_help("to have it, pack your own program with `--program`")
    })
}

/// Leaves out hidden files, and packs.
fn files_below(folder: &Path, out: &Path) -> io::Result<Vec<PathBuf>> {
    let out = out.canonicalize().ok();
    let is_wanted = |entry: &walkdir::DirEntry| {
        let is_pack = entry.file_type().is_dir()
            && (Manifest::read(entry.path()).is_ok() || entry.path().canonicalize().ok() == out);
        entry.depth() == 0 || !(is_pack || entry.file_name().as_encoded_bytes().starts_with(b"."))
    };
    let mut files = Vec::new();
    for entry in (WalkDir::new(folder).follow_links(true).into_iter()).filter_entry(is_wanted) {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// The licences and credits in the folders of `paths`, and in those above them below `root`.
fn notices(paths: &BTreeSet<PathBuf>, root: &Path, home: &Path) -> io::Result<Vec<PathBuf>> {
    let folders: BTreeSet<_> = (paths.iter())
        .flat_map(|path| {
            path.ancestors()
                .skip(1)
                .take_while(|it| it.starts_with(root))
        })
        .chain([home])
        .collect();
    let mut found = Vec::new();
    for folder in folders {
        for entry in fs::read_dir(folder).map_err(naming(folder))? {
            let path = entry?.path();
            let name = path.file_name().unwrap_or_default().to_ascii_lowercase();
            let begins_with = |it: &&str| name.as_encoded_bytes().starts_with(it.as_bytes());
            // `credits.png` is a picture, and `notice.events.ron` a script.
            let is_text =
                !has_extension(&path, &[PICTURES, SOUNDS, &["ron", "json", "tmx"]].concat());
            if NOTICES.iter().any(begins_with) && is_text && path.is_file() {
                found.push(path);
            }
        }
    }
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
    paths.into_iter().map(with_name).collect()
}

fn name_below(root: &Path, path: &Path) -> io::Result<String> {
    let parts = path.strip_prefix(root).unwrap_or(path).iter();
    let parts: Option<Vec<_>> = parts.map(|it| it.to_str()).collect();
    let not_unicode = || naming(path)(io::Error::other("the name is not Unicode"));
    Ok(parts.ok_or_else(not_unicode)?.join("/"))
}
