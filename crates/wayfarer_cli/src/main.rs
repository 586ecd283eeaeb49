//! The `wayfarer` command.

mod args;
mod assets;
mod battle;
mod output;
mod pack;
mod solve;
#[cfg(feature = "view")]
mod window;

use std::{
    fs,
    io::{self, IsTerminal},
    path::{Path, PathBuf, is_separator},
    process::ExitCode,
};

use bevy::prelude::*;
use bevy_wayfarer::{
    core::internal::printable,
    prelude::*,
    rpg::RpgPlugin,
    tools::{self, Playthrough, Starter, TestMode},
};
use clap::Parser;

use args::{Command, GameArgs, Import};
use output::{note, print, print_problems, refuse};

fn main() -> ExitCode {
    #[cfg(feature = "view")]
    if let Some(status) = window::play_packed_game() {
        return status;
    }
    let fine = match Command::parse() {
        Command::Check { game, json } => check(&game, json),
        Command::Play { game, json, record } => play(&game, json, record.as_deref()),
        #[cfg(feature = "view")]
        Command::Run { game, no_debug } => window::run(&game, !no_debug),
        Command::Test {
            game,
            transcripts,
            bless,
        } => test(&game, transcripts, bless),
        Command::Solve(args) => solve::solve(&args),
        Command::Battle(args) => battle::battle(args),
        Command::Map { game, dot, out } => map(&game, dot, out.as_deref()),
        Command::Tiled { game } => tiled(&game),
        Command::Pack(args) => pack::pack(args),
        Command::New { dir, tiles, rpg } => new(
            &dir,
            match (tiles, rpg) {
                (_, true) => Starter::Rpg,
                (true, _) => Starter::Tiles,
                _ => Starter::Text,
            },
        ),
        Command::Import(from) => import(from),
    };
    match fine {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            note(format_args!("error: {}\n", printable(&error.to_string())));
            ExitCode::FAILURE
        }
    }
}

fn check(game: &Path, json: bool) -> io::Result<bool> {
    let problems = tools::check(headless(game)?);
    print_problems(&problems, json)?;
    Ok(!problems.has_errors())
}

fn play(args: &GameArgs, json: bool, record: Option<&Path>) -> io::Result<bool> {
    let setup = headless(&args.game)?;
    let setup = |app: &mut App| {
        setup(app);
        args.apply(app);
    };
    let opened = match record {
        Some(path) => Playthrough::record(setup, path),
        None => Playthrough::open(setup),
    };
    if record.is_some() && opened.is_ok() {
        note("Recording. Saves will last only until this game is closed.\n\n");
    }
    match opened {
        Ok((play, opening)) if !json && io::stdin().is_terminal() => {
            tools::play_terminal(play, &opening)
        }
        Ok((play, opening)) => tools::play_lines(play, &opening, io::stdin().lock(), json),
        Err(problems) => refuse(&problems),
    }
}

fn test(game: &Path, named: Vec<PathBuf>, bless: bool) -> io::Result<bool> {
    let mut transcripts = Vec::new();
    if named.is_empty() {
        transcripts = tools::find_transcripts(game.parent().unwrap_or(game))?;
    }
    for path in named {
        if path.is_dir() {
            transcripts.extend(tools::find_transcripts(path)?);
        } else {
            transcripts.push(path);
        }
    }
    let mode = if bless {
        TestMode::Bless
    } else {
        TestMode::Compare
    };
    match tools::test(headless(game)?, &transcripts, mode) {
        Ok(found) => print(format_args!("{found}\n")).map(|()| found.passed()),
        Err(problems) => refuse(&problems),
    }
}

fn map(game: &Path, dot: bool, out: Option<&Path>) -> io::Result<bool> {
    let picture = match tools::map(headless(game)?) {
        Ok(map) if dot => map.to_dot(),
        Ok(map) => map.to_svg(),
        Err(problems) => return refuse(&problems),
    };
    match out {
        Some(path) => fs::write(path, picture).map_err(naming(path))?,
        None => print(picture)?,
    }
    Ok(true)
}

/// Adds the file's name to an error.
fn naming(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::other(format!("{}: {error}", path.display()))
}

fn tiled(game: &Path) -> io::Result<bool> {
    let path = match tools::tiled_project(headless(game)?) {
        Ok(project) => project.write(game.parent().unwrap_or(game))?,
        Err(problems) => return refuse(&problems),
    };
    let path = path.to_string_lossy();
    print(format_args!(
        "Wrote {}. Open it in Tiled.\n",
        printable(&path)
    ))?;
    Ok(true)
}

fn new(folder: &Path, starter: Starter) -> io::Result<bool> {
    let game = tools::new_game(folder, starter)?;
    let verb = if starter != Starter::Text && cfg!(feature = "view") {
        "run"
    } else {
        "play"
    };
    let game = quoted(&printable(&game.to_string_lossy()));
    print(format_args!(
        "Made a game. Try it:\n  wayfarer {verb} {game}\n"
    ))?;
    Ok(true)
}

/// `word` as one argument for this platform's shell.
fn quoted(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "/.-_:".contains(c) || is_separator(c);
    if word.chars().all(is_plain) {
        word.into()
    } else if cfg!(windows) {
        format!("\"{word}\"")
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

fn import(from: Import) -> io::Result<bool> {
    let Import::Tuxemon {
        mod_dir,
        out,
        start,
        force,
        json,
    } = from;
    let mut options = tools::ImportOptions::default();
    (options.start, options.force) = (start, force);
    let made = tools::import_tuxemon(&mod_dir, &out, &options, |app| {
        app.add_plugins(WayfarerPlugins);
    })?;
    print_problems(&made.problems, json)?;
    if json {
        note(format_args!("{made}\n"));
    } else {
        print(format_args!("{made}\n"))?;
    }
    Ok(!made.has_errors())
}

/// Reads files relative to the working directory, so that diagnostics name them as the user did.
fn headless(game: &Path) -> io::Result<impl Fn(&mut App) + Sync> {
    let mut folder = std::env::current_dir()?;
    let mut game = game;
    // An asset's path must be UTF-8, but the folder that it is read from need not be.
    if let (None, Some(parent), Some(name)) = (game.to_str(), game.parent(), game.file_name()) {
        folder.push(parent);
        game = name.as_ref();
    }
    Ok(headless_in(folder, game))
}

fn headless_in(folder: PathBuf, game: &Path) -> impl Fn(&mut App) + Sync {
    move |app: &mut App| {
        let assets = assets::read_from(app, &folder);
        app.add_plugins((assets, WayfarerPlugins, RpgPlugin))
            .load_game(game.to_owned());
    }
}
