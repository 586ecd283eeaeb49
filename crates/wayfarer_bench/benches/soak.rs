//! A million frames of random play, with saves, loads and reloads. It fails on a panic, or if the
//! heap or the entities keep growing.

#[path = "../../wayfarer_coroutine/tests/support/heap.rs"]
mod heap;

use std::{fs, path::Path, time::Duration};

use bevy::prelude::*;
use bevy_wayfarer::{core::testing::TestAppExt, game::SaveFolder, prelude::*};
use tempfile::TempDir;

const FRAMES: u32 = 1_000_000;
const READINGS: u32 = 10;
const RELOAD_EVERY: u32 = 10_000;
const EDITED: &str = "events/point.events.ron";
const WALKTHROUGH: &str = include_str!("../../../assets/demo/walkthrough.txt");

fn copy_demo() -> TempDir {
    let (demo, copy) = (
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/demo"),
        TempDir::new().unwrap(),
    );
    for folder in ["", "events", "maps"] {
        fs::create_dir_all(copy.path().join(folder)).unwrap();
        for file in fs::read_dir(demo.join(folder))
            .unwrap()
            .flatten()
            .filter(|it| it.path().is_file())
        {
            fs::copy(file.path(), copy.path().join(folder).join(file.file_name())).unwrap();
        }
    }
    copy
}

fn random_intent(luck: &mut Chance) -> Option<Intent> {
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
        100..160 => WALKTHROUGH
            .lines()
            .nth(below(WALKTHROUGH.lines().count()))?
            .into(),
        160..500 => Intent::Confirm,
        _ => return None,
    })
}

/// Gives the file one more event than it has by itself, and waits until the game has it.
fn reload(app: &mut App, folder: &Path, original: &str, number: u32) {
    let name = format!("extra {}", number % 2);
    let extra = format!(r#"events: [(name: "{name}", trigger: Turn, actions: ["wait 0.1"]),"#);
    fs::write(
        folder.join(EDITED),
        original.replacen("events: [", &extra, 1),
    )
    .unwrap();
    app.world().resource::<AssetServer>().reload(EDITED);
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
    let (folder, start) = (copy_demo(), heap::held());
    let original = fs::read_to_string(folder.path().join(EDITED)).unwrap();
    let file_path = folder.path().to_str().unwrap().into();
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        AssetPlugin {
            file_path,
            ..default()
        },
        WayfarerPlugins,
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
        random_intent(&mut luck)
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
            reload(&mut app, folder.path(), &original, frame / RELOAD_EVERY);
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
