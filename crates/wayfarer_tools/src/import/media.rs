//! The mod's music, sounds and pictures, and stand-ins for its characters.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde_json::Value;
use wayfarer_core::{Diagnostic, FilePlace, internal::read_file};

use super::{
    names::{Names, plain},
    output::{Content, Files},
    source::{has_extension, list, stem_of},
};

/// The sprite of every character but the player.
pub const STAND_IN: &str = "stand_in";
const PLAYER: &[u8] = include_bytes!("../../templates/tiles/sprites/player.png");
const ANYONE: &[u8] = include_bytes!("../../templates/tiles/sprites/gardener.png");
const NOBODY: &[u8] = include_bytes!("../../templates/import/invisible.png");
/// How deep folders are searched.
const MAX_DEPTH: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Music,
    Sound,
    Bubble,
    Animation,
}

pub struct Media {
    /// The mod's files, by the names that its scripts have for them.
    known: BTreeMap<(Kind, String), PathBuf>,
    names: BTreeMap<Kind, Names>,
    files: Files,
    /// With the first line that names each.
    missing: BTreeMap<Kind, BTreeMap<String, FilePlace>>,
}

impl Media {
    pub fn of(the_mod: &Path) -> Self {
        let mut known = BTreeMap::new();
        for (kind, folder) in [
            (Kind::Music, "music"),
            (Kind::Sound, "sounds"),
            (Kind::Bubble, "gfx/bubbles"),
        ] {
            let files = files_in(&the_mod.join(folder), MAX_DEPTH);
            let is_media = |it: &&PathBuf| {
                ["ogg", "mp3", "wav", "flac", "png"]
                    .iter()
                    .any(|kind| has_extension(it, kind))
            };
            for file in files.iter().filter(is_media) {
                let name = file.file_name().unwrap_or_default().to_string_lossy();
                known.extend([stem_of(file), name.into()].map(|name| ((kind, name), file.clone())));
            }
            for (slug, name) in database(&the_mod.join("db").join(folder)) {
                let file = files.iter().filter(is_media).find(|it| it.ends_with(&name));
                known.extend(file.map(|file| ((kind, slug), file.clone())));
            }
        }
        let mut media = Self {
            known,
            names: BTreeMap::new(),
            files: Files::new(),
            missing: BTreeMap::new(),
        };
        media.sprite("player");
        media.sprite(STAND_IN);
        media
    }

    /// The name of a stand-in for this sprite sheet.
    pub fn sprite(&mut self, name: &str) -> String {
        let name = plain(name);
        let picture = match name.as_str() {
            "player" => PLAYER,
            "invisible" => NOBODY,
            _ => ANYONE,
        };
        self.files
            .insert(format!("sprites/{name}.png"), Content::Embedded(picture));
        name
    }

    /// What a Wayfarer script calls this, whose file is then part of the game.
    pub fn name(&mut self, kind: Kind, slug: &str, place: &FilePlace) -> String {
        let (folder, usual) = kind.folder();
        let name = self.names.entry(kind).or_default().of(slug, plain);
        let Some(file) = self.known.get(&(kind, slug.into())) else {
            let missing = self.missing.entry(kind).or_default();
            missing.entry(name.clone()).or_insert_with(|| place.clone());
            return name;
        };
        let extension = file.extension().unwrap_or_default().to_string_lossy();
        let path = format!("{folder}/{name}.{extension}");
        self.files
            .insert(path.clone(), Content::Copied(file.clone()));
        if extension == usual { name } else { path }
    }

    pub fn lacks_any(&self) -> bool {
        !self.missing.is_empty()
    }

    /// Reports what is missing, once for each kind.
    pub fn finish(self, problems: &mut Vec<Diagnostic>) -> Files {
        for (kind, names) in self.missing {
            let Some(place) = names.values().next().cloned() else {
                continue;
            };
            let cause = match kind {
                Kind::Music => "the mod has no file for this music",
                Kind::Sound => "the mod has no file for these sounds",
                Kind::Bubble => "the mod has no picture for these bubbles",
                Kind::Animation => "the frames of animations are not imported",
            };
            let names: Vec<_> = names.into_keys().collect();
            let (folder, extension) = kind.folder();
            let problem = Diagnostic::warning(
                "missing-media",
                place,
                format!("{cause}: `{}`", names.join("`, `")),
            );
            problems.push(problem.with_help(format!(
                "add each to the game as `{folder}/NAME.{extension}`"
            )));
        }
        self.files
    }
}

impl Kind {
    /// Where Wayfarer looks for a bare name, and with what extension.
    fn folder(self) -> (&'static str, &'static str) {
        match self {
            Self::Music => ("music", "ogg"),
            Self::Sound => ("sounds", "ogg"),
            Self::Bubble => ("emotes", "png"),
            Self::Animation => ("animations", "png"),
        }
    }
}

fn files_in(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let inside = |path: PathBuf| match depth.checked_sub(1) {
        Some(depth) if path.is_dir() => files_in(&path, depth),
        _ => vec![path],
    };
    list(folder)
        .into_iter()
        .flatten()
        .flat_map(inside)
        .collect()
}

/// Each `slug` and its `file`. What cannot be read shows up as missing media.
fn database(folder: &Path) -> Vec<(String, String)> {
    let files = list(folder)
        .into_iter()
        .flatten()
        .filter(|it| has_extension(it, "json"));
    let tables = files.filter_map(|path| serde_json::from_slice(&read_file(&path).ok()?).ok());
    let rows = tables.flat_map(|table| match table {
        Value::Array(rows) => rows,
        row => vec![row],
    });
    rows.filter_map(|row| Some((row["slug"].as_str()?.into(), row["file"].as_str()?.into())))
        .collect()
}
