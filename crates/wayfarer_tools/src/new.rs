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

/// A file's name in the game's folder, and its bytes.
type Embedded = (&'static str, &'static [u8]);

const TEXT: &[Embedded] = embed!("text":
    "main.game.ron", "main.world.ron", "main.events.ron", "win.transcript"
);
const MAPS: &[Embedded] = embed!("tiles":
    "game.tiled-project", "maps/garden.tmx", "maps/shed.tmx", "maps/tiles.tsx", "maps/tiles.png",
    "items/key.png", "items/pearl.png"
);
const TILES: &[Embedded] = embed!("tiles":
    "main.game.ron", "main.world.ron", "main.events.ron", "win.transcript",
    "sprites/player.png", "sprites/gardener.png"
);
const RPG: &[Embedded] = embed!("rpg":
    "main.game.ron", "main.world.ron", "main.rpg.ron", "main.events.ron", "win.transcript",
    "sprites/player.png", "sprites/gardener.png", "sprites/chest.png", "sprites/chest_open.png",
    "sprites/lever.png", "sprites/lever_on.png", "sprites/block.png",
    "portraits/hero.png", "portraits/gardener.png", "pictures/burr.png",
    "items/tonic.png", "items/billhook.png"
);
const STOCK: &[Embedded] = embed!(".": "stock.events.ron");

impl Starter {
    fn files(self) -> Vec<Embedded> {
        match self {
            Self::Text => TEXT.to_vec(),
            Self::Tiles => [TILES, MAPS].concat(),
            Self::Rpg => [RPG, STOCK, MAPS].concat(),
        }
    }
}

/// Writes a game, named after `folder`, and gives the path of its game file. If any of its files
/// is there already, it writes nothing.
pub fn new_game(folder: &Path, starter: Starter) -> io::Result<PathBuf> {
    refuse_detour(folder)?;
    let files = starter.files();
    let mut paths = files.iter().map(|(name, _)| folder.join(name));
    if let Some(path) = paths.find(|path| path.symlink_metadata().is_ok()) {
        let message = format!("{} exists already, so nothing was written", path.display());
        return Err(io::Error::new(io::ErrorKind::AlreadyExists, message));
    }
    fs::create_dir_all(folder).map_err(|error| at(folder, error))?;
    // Saves belong to a title, so two new games should not share one.
    let title = (folder.canonicalize()?.file_name())
        .map_or(TITLE.into(), |name| format!("{:?}", name.to_string_lossy()));
    for &(name, bytes) in &files {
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
