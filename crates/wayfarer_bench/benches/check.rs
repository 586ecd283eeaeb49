//! `check` on a whole game, beside the bare parse of its files.
//!
//! The game is the Tuxemon mod in the folder `TUXEMON_MOD`, imported; without that, one is generated.
//! `check` starts from nothing but the path. The bare parse has the files in memory, and is `ron` into
//! the same types and `tiled`, which reads each tileset once.

use std::{
    collections::BTreeMap,
    fs,
    hint::black_box,
    io,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use bevy::{asset::AssetMetaCheck, prelude::*};
use ron::{Options, extensions::Extensions};
use serde::de::{DeserializeOwned, IgnoredAny};
use wayfarer_core::internal::TextsFile;
use wayfarer_events::{EventsPlugin, internal::EventsFile};
use wayfarer_game::prelude::*;
use wayfarer_tiles::internal::tidy;
use wayfarer_tools::{ImportOptions, check, import_tuxemon};
use wayfarer_world::prelude::*;

const ROUNDS: usize = 31;

type Files = BTreeMap<PathBuf, Vec<u8>>;

fn add_rules(app: &mut App) {
    app.add_plugins((WorldPlugin, FightPlugin, EventsPlugin, GamePlugin));
}

/// A ring of 120 maps, with 24 events in each.
fn generate(folder: &Path) -> io::Result<()> {
    const ROOMS: usize = 120;

    let write = |name: &str, text: String| fs::write(folder.join(name), text);
    let solid = |id| {
        format!(
            r#"<tile id="{id}"><properties><property name="solid" type="bool" value="true"/></properties></tile>"#
        )
    };
    let solids: String = (128..256).map(solid).collect();
    write("tiles.png", String::new())?;
    write(
        "tiles.tsx",
        format!(
            r#"<tileset name="tiles" tilewidth="16" tileheight="16" tilecount="256" columns="16">
            <image source="tiles.png" width="256" height="256"/>{solids}</tileset>"#
        ),
    )?;
    let (mut rooms, mut files) = (String::new(), String::new());
    for room in 0..ROOMS {
        let tiles = Vec::from_iter((0..40 * 40).map(|at| (1 + (at + room) % 128).to_string()));
        let layer = format!(
            r#"<layer name="ground" width="40" height="40"><data encoding="csv">{}</data></layer>"#,
            tiles.join(",")
        );
        let map = format!(
            r#"<map version="1.10" orientation="orthogonal" width="40" height="40" tilewidth="16" tileheight="16">
            <tileset firstgid="1" source="tiles.tsx"/>{layer}</map>"#
        );
        let next = (room + 1) % ROOMS;
        let event = |n| {
            format!(
                r#"(name: "scene {n}", trigger: While, area: (x: {n}, y: 3),
                conditions: ["char_at player", "not variable_set scene_{room}_{n},seen"],
                actions: ["create_npc guide_{n},{n},9", "pathfind guide_{n},{n},4", "dialog This way, please.",
                    "set_variable scene_{room}_{n},seen", "teleport room_{next},{n},20"]),"#
            )
        };
        let events: String = (0..24).map(event).collect();
        write(&format!("{room}.tmx"), map)?;
        write(
            &format!("{room}.events.ron"),
            format!(r#"(room: "room_{room}", events: [{events}])"#),
        )?;
        rooms += &format!(r#""room_{room}": (map: "{room}.tmx"),"#);
        files += &format!(r#""{room}.events.ron","#);
    }
    write("main.world.ron", format!("(rooms: {{{rooms}}})"))?;
    write(
        "main.game.ron",
        format!(r#"(files: ["main.world.ron", {files}])"#),
    )
}

fn read_all(folder: &Path, files: &mut Files) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        match entry?.path() {
            path if path.is_dir() => read_all(&path, files)?,
            path => _ = files.insert(path.clone(), fs::read(path)?),
        }
    }
    Ok(())
}

fn bare_parse(files: &Files) {
    fn ron<T: DeserializeOwned>(bytes: &[u8]) {
        let options = Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
        black_box(options.from_bytes::<T>(bytes).unwrap());
    }

    let mut maps = tiled::Loader::with_reader(|path: &Path| {
        io::Result::Ok(io::Cursor::new(&files[&tidy(path)]))
    });
    for (path, bytes) in files {
        match path.to_string_lossy() {
            name if name.ends_with(".tmx") => _ = black_box(maps.load_tmx_map(path).unwrap()),
            name if name.ends_with(".events.ron") => ron::<EventsFile>(bytes),
            name if name.ends_with(".world.ron") => ron::<WorldFile>(bytes),
            name if name.ends_with(".texts.ron") => ron::<TextsFile>(bytes),
            name if name.ends_with(".game.ron") => ron::<IgnoredAny>(bytes),
            _ => {}
        }
    }
}

fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn main() -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    match std::env::var_os("TUXEMON_MOD") {
        Some(path) => {
            let report =
                import_tuxemon(path.as_ref(), folder, &ImportOptions::default(), add_rules)?;
            println!("{} maps and {} events", report.rooms, report.events);
        }
        None => generate(folder)?,
    }
    let mut files = Files::new();
    read_all(folder, &mut files)?;
    let set_up = |app: &mut App| {
        add_rules(app.add_plugins(AssetPlugin {
            file_path: folder.to_string_lossy().into(),
            meta_check: AssetMetaCheck::Never,
            watch_for_changes_override: Some(false),
            ..default()
        }));
        app.load_game("main.game.ron");
    };
    let problems = check(set_up);
    assert!(!problems.has_errors(), "{problems}");

    // In turns, so that whatever else the machine does slows both alike.
    let round = |_| (time(|| drop(check(set_up))), time(|| bare_parse(&files)));
    let (checks, parses): (Vec<_>, Vec<_>) = (0..ROUNDS).map(round).unzip();
    let [check, parse] = [checks, parses].map(|mut times| {
        times.sort();
        times[ROUNDS / 2]
    });
    println!("check       {check:.1?}, with {} warnings", problems.len());
    println!("bare parse  {parse:.1?}");
    println!("ratio       {:.2}", check.div_duration_f64(parse));
    Ok(())
}
