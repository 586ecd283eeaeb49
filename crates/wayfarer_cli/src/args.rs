//! What may be typed after `wayfarer`.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_wayfarer::{
    game::{GameOverrides, SaveFolder},
    prelude::*,
};
use clap::{
    Args, Parser, Subcommand,
    builder::{PathBufValueParser, TypedValueParser},
};

/// Makes, checks, plays, tests, solves and packs Wayfarer games.
///
/// Exit status: 0 fine, 1 the game has errors or a test failed, 2 wrong usage.
#[derive(Parser)]
#[command(name = "wayfarer", version)]
pub enum Command {
    /// Reports every problem in a game's files
    Check {
        /// A game file, a folder with `main.game.ron`, or a lone world file
        #[arg(value_parser = game_path())]
        game: PathBuf,
        /// Print one JSON object for each problem
        #[arg(long)]
        json: bool,
    },
    /// Plays in the terminal, or from standard input
    Play {
        #[command(flatten)]
        game: GameArgs,
        /// Print one JSON object for the opening and one for each line
        #[arg(long)]
        json: bool,
        /// Write the play to a new transcript; saves then last only until it ends
        #[arg(long, value_name = "FILE", conflicts_with = "save_dir")]
        record: Option<PathBuf>,
    },
    /// Plays in a window, and takes up edits to the game's files
    #[cfg(feature = "view")]
    Run {
        #[command(flatten)]
        game: GameArgs,
        /// Leave out the debug overlay, which F3 opens
        #[arg(long)]
        no_debug: bool,
    },
    /// Replays transcripts, and shows where the game now differs
    Test {
        /// A game file, a folder with `main.game.ron`, or a lone world file
        #[arg(value_parser = game_path())]
        game: PathBuf,
        /// Transcripts, or folders of them [default: the *.transcript files beside the game]
        #[arg(value_name = "TRANSCRIPT")]
        transcripts: Vec<PathBuf>,
        /// Rewrite the transcripts with the game's replies
        #[arg(long)]
        bless: bool,
    },
    /// Searches for the shortest win, and for dead ends
    Solve(crate::solve::SolveArgs),
    /// Plays an RPG battle many times, and reports the win rate and the cost
    Battle(crate::battle::BattleArgs),
    /// Draws the rooms, doors and locks as SVG
    Map {
        /// A game file, a folder with `main.game.ron`, or a lone world file
        #[arg(value_parser = game_path())]
        game: PathBuf,
        /// Write Graphviz's DOT instead
        #[arg(long)]
        dot: bool,
        /// Write to this file, not to standard output
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Writes or refreshes the game's Tiled project, with a class for each kind of object
    Tiled {
        /// A game file, a folder with `main.game.ron`, or a lone world file
        #[arg(value_parser = game_path())]
        game: PathBuf,
    },
    /// Writes a folder to hand to players, or a web site
    Pack(crate::pack::PackArgs),
    /// Makes a small game to start from
    New {
        /// The game's folder; no file in it is overwritten
        dir: PathBuf,
        /// Make a game with tile maps, not one of text alone
        #[arg(long)]
        tiles: bool,
        /// Start with an RPG: maps, a party, a battle, a shop and a quest
        #[arg(long, conflicts_with = "tiles")]
        rpg: bool,
    },
    /// Turns another engine's game into a Wayfarer game
    #[command(subcommand)]
    Import(Import),
}

#[derive(Subcommand)]
pub enum Import {
    /// Imports a Tuxemon mod, and reports its faults at their own lines
    Tuxemon {
        /// The mod's folder, which has `maps` in it
        mod_dir: PathBuf,
        /// The folder to write the game to
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// The map to start on [default: guessed from the maps' names]
        #[arg(long, value_name = "MAP")]
        start: Option<String>,
        /// Replace the files that an earlier import wrote to the folder
        #[arg(long)]
        force: bool,
        /// Print one JSON object for each problem
        #[arg(long)]
        json: bool,
    },
}

#[derive(Args)]
pub struct GameArgs {
    /// A game file, a folder with `main.game.ron`, or a lone world file
    #[arg(value_parser = game_path())]
    pub game: PathBuf,
    /// Start in this room
    #[arg(long, value_name = "ROOM")]
    start: Option<String>,
    /// Make luck repeatable
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Play in this language, such as `de`
    #[arg(long, value_name = "ID")]
    language: Option<String>,
    /// Keep saves in this folder
    #[arg(long, value_name = "DIR")]
    save_dir: Option<PathBuf>,
}

impl GameArgs {
    pub fn apply(&self, app: &mut App) {
        app.insert_resource(
            GameOverrides::default()
                .with_start(self.start.as_deref().map(Id::new))
                .with_seed(self.seed),
        );
        if let Some(language) = &self.language {
            (app.set_language(language.as_str())).expect("the game has yet to load");
        }
        if let Some(folder) = &self.save_dir {
            app.insert_resource(SaveFolder(folder.clone()));
        }
    }
}

pub fn game_path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().map(game_file)
}

/// A folder stands for its `main.game.ron`.
pub fn game_file(path: PathBuf) -> PathBuf {
    match path.is_dir() {
        true => path.join("main.game.ron"),
        false => path,
    }
}
