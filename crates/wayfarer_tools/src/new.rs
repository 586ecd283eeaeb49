//! `wayfarer new`: a small game to start from.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use crate::files::{at, refuse_detour};

const GAME_FILE: &str = "main.game.ron";
/// The title in each template's game file.
const TITLE: &str = "\"My Game\"";

/// A kind of game to start from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Starter {
    /// Three rooms of text.
    Text,
    /// Two Tiled maps, with their pictures and a Tiled project.
    Tiles,
    /// Those maps, with a party, a battle, a shop and a quest. It needs `RpgPlugin`.
    Rpg,
}

macro_rules! embed {
    ($folder:literal: $($name:literal),+) => {
        &[$(($name, include_bytes!(concat!("../templates/", $folder, "/", $name)))),+]
    };
}

impl Starter {
    fn files(self) -> &'static [(&'static str, &'static [u8])] {
        match self {
            Self::Text => embed!("text":
                "main.game.ron", "main.world.ron", "main.events.ron", "win.transcript"
            ),
            Self::Tiles | Self::Rpg => embed!("tiles":
                "main.game.ron", "main.world.ron", "main.events.ron", "win.transcript", "game.tiled-project",
                "maps/garden.tmx", "maps/shed.tmx", "maps/tiles.tsx", "maps/tiles.png",
                "sprites/player.png", "sprites/gardener.png", "items/key.png", "items/pearl.png"
            ),
        }
    }
}

/// Writes a game, named after `folder`, and gives the path of its game file. If any of its files
/// is there already, it writes nothing.
pub fn new_game(folder: &Path, starter: Starter) -> io::Result<PathBuf> {
    refuse_detour(folder)?;
    let mut paths = starter.files().iter().map(|(name, _)| folder.join(name));
    if let Some(path) = paths.find(|path| path.symlink_metadata().is_ok()) {
        let message = format!("{} exists already, so nothing was written", path.display());
        return Err(io::Error::new(io::ErrorKind::AlreadyExists, message));
    }
    fs::create_dir_all(folder).map_err(|error| at(folder, error))?;
    // Saves belong to a title, so two new games should not share one.
    let title = (folder.canonicalize()?.file_name())
        .map_or(TITLE.into(), |name| format!("{:?}", name.to_string_lossy()));
    for &(name, bytes) in starter.files() {
        let titled =
            (name == GAME_FILE).then(|| String::from_utf8_lossy(bytes).replace(TITLE, &title));
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| File::create_new(&path))
            .and_then(|mut file| file.write_all(titled.as_ref().map_or(bytes, String::as_bytes)))
            .map_err(|error| at(&path, error))?;
    }
    Ok(folder.join(GAME_FILE))
}
