//! A million frames of random play of each demo, with saves, loads and reloads. It fails on a panic, or if the
//! heap or the entities keep growing.

#[path = "../../wayfarer_coroutine/tests/support/heap.rs"]
mod heap;

use std::{fs, path::Path, time::Duration};

use bevy::prelude::*;
use bevy_wayfarer::{core::testing::TestAppExt, game::SaveFolder, prelude::*, rpg::RpgPlugin};
use tempfile::TempDir;

const FRAMES: u32 = 1_000_000;
const READINGS: u32 = 10;
const RELOAD_EVERY: u32 = 10_000;

struct Demo {
    folder: &'static str,
    /// The file that is edited and reloaded.
    edited: &'static str,
    /// A file with the commands that win it.
    walkthrough: &'static str,
}

const DEMOS: [Demo; 2] = [
    Demo {
        folder: "demo",
        edited: "events/point.events.ron",
        walkthrough: "walkthrough.txt",
    },
    Demo {
        folder: "mill",
        edited: "village.events.ron",
        walkthrough: "win.transcript",
    },
];

fn copy_of(name: &str) -> TempDir {
    let demo = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../assets")
        .join(name);
    let copy = TempDir::new().unwrap();
    for folder in ["", "events", "maps"] {
        fs::create_dir_all(copy.path().join(folder)).unwrap();
        let files = fs::read_dir(demo.join(folder))
            .into_iter()
            .flatten()
            .flatten();
        for file in files.filter(|it| it.path().is_file()) {
            fs::copy(file.path(), copy.path().join(folder).join(file.file_name())).unwrap();
        }
    }
    copy
}

fn commands_in(path: &Path) -> Vec<String> {
    let text = fs::read_to_string(path).unwrap();
    let is_transcript = path.extension().is_some_and(|it| it == "transcript");
    let mark = if is_transcript { "> " } else { "" };
    (text
        .lines()
        .filter_map(|it| Some(it.strip_prefix(mark)?.to_owned())))
    .collect()
}

fn random_intent(luck: &mut Chance, commands: &[String]) -> Option<Intent> {
    let mut below = |count: usize| luck.pick(count as u64) as usize;
    let slot = ["a", "b", "c"][below(3)].to_owned();
    Some(match below(2000) {
        0 => Intent::Save(slot),
        1 | 2 => Intent::Load(slot),
        3..6 => Intent::Undo,
        6 if below(20) == 0 => Intent::Restart,
        7..30 => Intent::Steer(Heading::ALL.get(below(12)).copied()),
        30..40 => Intent::WalkTo(Tile::new(below(40) as i32, below(30) as i32)),
        40..100 => Intent::Choose(below(3)),
        100..160 => commands[below(commands.len())].clone().into(),
        160..500 => Intent::Confirm,
        _ => return None,
    })
}

/// Gives the file one more event than it has by itself, and waits until the game has it.
fn reload(app: &mut App, folder: &Path, edited: &'static str, original: &str, number: u32) {
    let name = format!("extra {}", number % 2);
    let extra = format!(r#"events: [(name: "{name}", trigger: Turn, actions: ["wait 0.1"]),"#);
    fs::write(
        folder.join(edited),
        original.replacen("events: [", &extra, 1),
    )
    .unwrap();
    app.world().resource::<AssetServer>().reload(edited);
    let has_it = |app: &App| {
        app.world()
            .resource::<EventEngine>()
            .events()
            .any(|(event, _)| event.name == *name)
    };
    for _ in 0..10_000 {
        if has_it(app) {
            return;
        }
        std::thread::sleep(Duration::from_millis(1));
        app.update();
    }
    panic!("the edit was never taken up");
}

fn main() {
    for demo in &DEMOS {
        println!("{}", demo.folder);
        soak(demo);
    }
}

fn soak(demo: &Demo) {
    let (folder, start) = (copy_of(demo.folder), heap::held());
    let commands = commands_in(&folder.path().join(demo.walkthrough));
    let original = fs::read_to_string(folder.path().join(demo.edited)).unwrap();
    let file_path = folder.path().to_str().unwrap().into();
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        AssetPlugin {
            file_path,
            ..default()
        },
        WayfarerPlugins,
        RpgPlugin,
    ))
    .insert_resource(SaveFolder(folder.path().join("saves")))
    .insert_resource(Chance::seeded(1))
    .load_game("main.game.ron")
    .set_frame_time(Duration::from_millis(100))
    .finish_loading()
    .unwrap();

    let (mut luck, mut readings) = (Chance::seeded(2), Vec::new());
    let (mut rooms, mut wins) = (std::collections::BTreeSet::new(), 0);
    for frame in 1..=FRAMES {
        let world = app.world_mut();
        random_intent(&mut luck, &commands)
            .into_iter()
            .for_each(|it| world.resource_mut::<Intents>().send(it));
        rooms.extend(world.resource::<CurrentRoom>().id().cloned());
        if rules::outcome(world).is_some() {
            wins += u32::from(rules::outcome(world) == Some(Outcome::Won));
            world.resource_mut::<Intents>().send(Intent::Restart);
        }
        if luck.happens(0.01) {
            let save = world.save_game().unwrap();
            world.load_save(save).unwrap();
        }
        app.update();
        if frame % RELOAD_EVERY == 0 {
            reload(
                &mut app,
                folder.path(),
                demo.edited,
                &original,
                frame / RELOAD_EVERY,
            );
        }
        if frame % (FRAMES / READINGS) == 0 {
            let (bytes, entities) = (
                heap::held().wrapping_sub(start),
                app.world().entities().count_spawned(),
            );
            println!("frame {frame}: {} KiB, {entities} entities", bytes >> 10);
            readings.push((bytes, entities));
        }
    }
    println!(
        "{} rooms were entered, and the game was won {wins} times",
        rooms.len()
    );

    // The thousand states of `undo` vary in size with the play, but a leak would raise the floor.
    let (early, late) = readings.split_at(readings.len() / 2);
    let floor = |readings: &[(usize, u32)]| readings.iter().map(|it| it.0).min().unwrap();
    assert!(floor(late) <= floor(early) * 21 / 20, "the heap grows");
    assert!(
        late.iter().all(|it| it.1 <= early[early.len() - 1].1),
        "the entities grow"
    );
}
