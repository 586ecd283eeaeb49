//! The input as a game's files, with `~~~` between them. It is checked, drawn and played.
#![no_main]

use std::fs;

use bevy::prelude::*;
use bevy_wayfarer::{
    prelude::*,
    tools::{self, Playthrough},
};
use wayfarer_fuzz::go_on;

const FILES: [&str; 6] = [
    "main.game.ron",
    "main.world.ron",
    "main.events.ron",
    "maps/garden.tmx",
    "maps/shed.tmx",
    "maps/tiles.tsx",
];

libfuzzer_sys::fuzz_target!(|input: &str| {
    let folder = tempfile::TempDir::new().unwrap();
    fs::create_dir(folder.path().join("maps")).unwrap();
    for (name, text) in FILES.iter().zip(input.split("~~~\n")) {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let picture = include_bytes!("../../crates/wayfarer_tools/templates/tiles/maps/tiles.png");
    fs::write(folder.path().join("maps/tiles.png"), picture).unwrap();
    let setup = |app: &mut App| {
        let file_path = folder.path().to_string_lossy().into();
        let assets = AssetPlugin {
            file_path,
            ..default()
        };
        app.add_plugins((assets, WayfarerPlugins))
            .insert_resource(Chance::seeded(1))
            .load_game(FILES[0]);
    };
    let problems = tools::check(setup);
    problems.to_string();
    if problems.has_errors() {
        return;
    }
    let map = tools::map(setup).unwrap();
    _ = (map.to_svg(), map.to_dot());
    let (mut play, _) = Playthrough::open(setup).unwrap();
    for line in ["take all", "north", "talk to gardener", "1", "undo"] {
        play.app().world_mut().resource_mut::<Intents>().send(line);
        go_on(play.app());
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    wayfarer_fuzz::mutate(data, size, max_size, seed)
});
