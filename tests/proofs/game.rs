//! A generated game: its files, and what its author knows about it.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt, fs,
    path::Path,
};

use bevy::prelude::*;
use bevy_wayfarer::prelude::*;
use tempfile::TempDir;

pub struct TestGame {
    pub files: Files,
    pub names: Names,
    pub clock: Clock,
    pub has_maps: bool,
    /// How many lines the reference player may type before it abandons the game.
    pub max_lines: usize,
    /// The labels of the actions, conditions and triggers that were drawn for it.
    pub words: BTreeSet<String>,
    /// The name of each event with a phrase over a built-in verb, and that verb's label.
    pub verbs: Vec<(String, String)>,
}

/// What a player might have read about, and so might type.
#[derive(Default)]
pub struct Names {
    pub things: Vec<String>,
    /// Those of `things` that are stacks.
    pub stacks: Vec<String>,
    /// An alias that several things have.
    pub shared_alias: Option<String>,
    pub has_switch: bool,
    pub directions: Vec<String>,
    pub rooms: Vec<String>,
    /// The phrases of the `Command` events, in every language.
    pub phrases: Vec<String>,
}

/// What scripts compare `{number}` and `{words}` with, and so what a player has to type there.
pub struct SlotValues;

impl SlotValues {
    pub const COMPARED: [i64; 3] = [1, 2, 3];
    /// Those, what lies beyond them, and the numbers that other conditions have.
    pub const NUMBERS: [&str; 6] = ["-1", "0", "1", "2", "3", "4"];
    pub const PASSWORD: &str = "Sesame";
}

/// How the game depends on the number of turns that have passed.
#[derive(Clone, Copy, Default)]
pub struct Clock {
    pub day: Option<u64>,
    pub night: Option<u64>,
    /// The largest number that a script compares the turn with.
    pub last_compared: Option<u64>,
}

impl Clock {
    /// The earliest turn that the game cannot tell from this one, now or later.
    pub fn earliest_like(&self, turn: u64) -> u64 {
        let (settled, period) = match (self.day, self.night) {
            (Some(day), Some(night)) => (1, day + night),
            (Some(day), None) => (day + 1, 1),
            (None, _) => (0, 1),
        };
        let settled = settled.max(self.last_compared.map_or(0, |last| last + 1));
        (turn.checked_sub(settled)).map_or(turn, |beyond| settled + beyond % period)
    }
}

/// A game's files, in a temporary folder.
pub struct Files {
    folder: TempDir,
    texts: BTreeMap<String, String>,
}

impl Files {
    pub fn new() -> Self {
        Self {
            folder: TempDir::new().unwrap(),
            texts: BTreeMap::new(),
        }
    }

    pub fn write(&mut self, name: &str, text: String) {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, &text).unwrap();
        self.texts.insert(name.into(), text);
    }

    pub fn copy_to(&self, folder: &Path) {
        fs::create_dir_all(folder).unwrap();
        for (name, text) in &self.texts {
            fs::write(folder.join(name), text).unwrap();
        }
    }

    /// Adds the rules and this game to an app.
    pub fn set_up(&self, app: &mut App) {
        let assets = AssetPlugin {
            file_path: self.folder.path().to_str().unwrap().into(),
            watch_for_changes_override: Some(false),
            ..default()
        };
        app.add_plugins((assets, WayfarerPlugins))
            .load_game("main.game.ron");
        // The words that change a transform need one. Other games are faster without.
        if self.texts.values().any(|text| text.contains("entity_")) {
            let player = rules::player(app.world());
            (app.world_mut().entity_mut(player)).insert((Saved, Transform::default()));
        }
    }
}

impl fmt::Display for Files {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.texts.iter()).try_for_each(|(name, text)| writeln!(f, "-- {name}\n{text}"))
    }
}
