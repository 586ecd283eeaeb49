//! The games that the fuzz targets play.

mod mutate;

use std::{cell::RefCell, path::Path, time::Duration};

use bevy::prelude::*;
use bevy_wayfarer::{
    core::{save::Snapshot, testing::TestAppExt},
    game::SaveFolder,
    prelude::*,
    tools::Playthrough,
};
use tempfile::TempDir;

pub use mutate::mutate;

/// One has maps and scripts, and the other containers, piles and monsters.
pub const GAMES: [&str; 2] = [
    "assets/demo/main.game.ron",
    "crates/wayfarer_world/tests/manor.world.ron",
];

pub fn set_up(app: &mut App, game: &'static str) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let file_path = root.to_string_lossy().into();
    app.add_plugins((
        AssetPlugin {
            file_path,
            ..default()
        },
        WayfarerPlugins,
    ))
    .insert_resource(Chance::seeded(1))
    .load_game(game);
}

struct Loaded {
    play: Playthrough,
    opening: Snapshot,
    _saves: TempDir,
}

/// Gives `test` each game, at rest after its opening.
pub fn with_games(mut test: impl FnMut(&mut App)) {
    thread_local!(static LOADED: RefCell<[Loaded; 2]> = RefCell::new(GAMES.map(load)));

    LOADED.with_borrow_mut(|games| {
        for Loaded { play, opening, .. } in games {
            *play.app().world_mut().resource_mut() = Intents::default();
            opening.restore(play.app().world_mut());
            test(play.app().set_frame_time(Duration::from_millis(300)));
        }
    });
}

fn load(game: &'static str) -> Loaded {
    let saves = TempDir::new().unwrap();
    let (mut play, _) = Playthrough::open(|app| set_up(app, game)).unwrap();
    play.app().insert_resource(SaveFolder(saves.path().into()));
    let opening = Snapshot::capture(play.app().world()).unwrap();
    Loaded {
        play,
        opening,
        _saves: saves,
    }
}

/// Runs a few frames, after which a game that can be saved must load again.
pub fn go_on(app: &mut App) {
    (0..3).for_each(|_| app.update());
    if let Ok(save) = app.world().save_game() {
        app.world_mut()
            .load_save(&save)
            .unwrap_or_else(|error| panic!("{error}\n{save}"));
    }
}
