//! Playing in a window: for the author under `wayfarer run`, and for a player of a packed game.

use std::{
    env, io,
    path::{Path, PathBuf},
    process::ExitCode,
};

use bevy::prelude::*;
use bevy_wayfarer::{prelude::*, rpg::RpgPlugin, tools};

use crate::{
    args::GameArgs,
    assets, headless,
    output::refuse,
    pack::{ASSETS, Manifest},
};

pub fn run(args: &GameArgs, debug: bool) -> io::Result<bool> {
    let setup = headless(&args.game)?;
    let problems = tools::check(|app| {
        setup(app);
        args.apply(app);
    });
    if problems.has_errors() {
        return refuse(&problems);
    }
    // Only the game's own folder is watched for edits.
    let game = std::path::absolute(&args.game)?;
    let (folder, name) = (
        game.parent().unwrap_or(&game),
        game.file_name().unwrap_or_default(),
    );
    let mut app = windowed(folder, true);
    if debug {
        app.add_plugins(DebugOverlayPlugin);
    }
    args.apply(&mut app);
    Ok(app.load_game(PathBuf::from(name)).run().is_success())
}

/// Plays the game that `wayfarer pack` has put beside this program, if there is one.
pub fn play_packed_game() -> Option<ExitCode> {
    // A link on the desktop has none of the game's files beside it.
    let program = env::current_exe().ok()?.canonicalize().ok()?;
    let folder = program.parent()?;
    let game = Manifest::read(folder).ok()?.game?;
    let mut app = windowed(&folder.join(ASSETS), false);
    Some(match app.load_game(PathBuf::from(game)).run() {
        AppExit::Success => ExitCode::SUCCESS,
        AppExit::Error(_) => ExitCode::FAILURE,
    })
}

fn windowed(folder: &Path, watches: bool) -> App {
    let mut app = App::new();
    let assets = AssetPlugin {
        watch_for_changes_override: Some(watches),
        ..assets::read_from(&mut app, folder)
    };
    app.add_plugins((
        window_plugins().set(assets),
        WayfarerPlugins,
        RpgPlugin,
        WayfarerViewPlugins,
        TiledBlendingPlugin,
    ));
    app
}
