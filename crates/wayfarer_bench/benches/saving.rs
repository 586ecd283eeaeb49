//! A snapshot in memory beside a save as RON, for a game of 100 rooms in mid-play.

use bevy::prelude::*;
use criterion::{Criterion, criterion_group, criterion_main};
use wayfarer_core::{Intents, save::Snapshot, testing::TestAppExt};
use wayfarer_events::EventsPlugin;
use wayfarer_game::{GamePlugin, LoadGameExt, SaveGameExt};
use wayfarer_tiles::TilesPlugin;
use wayfarer_world::{WorldPlugin, rules};

const ROOMS: usize = 100;

/// A corridor with an item in every other room, and an event in each.
fn game() -> App {
    let each = |step: usize, entry: &dyn Fn(usize) -> String| {
        (0..ROOMS).step_by(step).map(entry).collect::<String>()
    };
    let rooms = each(1, &|n| {
        let (next, previous) = ((n + 1) % ROOMS, (n + ROOMS - 1) % ROOMS);
        format!(
            r#""r{n}": (description: "A room.", doors: {{"east": "r{next}", "west": "r{previous}"}}),"#
        )
    });
    let items = each(2, &|n| format!(r#""item{n}": (location: "r{n}"),"#));
    let events = each(1, &|n| {
        format!(
            r#"(name: "first", room: "r{n}", trigger: Enter, once: true, actions: ["variable_math seen_{},+,1"]),"#,
            n % 20
        )
    });
    let folder = tempfile::TempDir::new().unwrap();
    for (name, text) in [
        (
            "main.game.ron",
            r#"(seed: 1, files: ["a.world.ron", "a.events.ron"])"#.into(),
        ),
        (
            "a.world.ron",
            format!("(nighttime: None, rooms: {{{rooms}}}, items: {{{items}}})"),
        ),
        ("a.events.ron", format!("(events: [{events}])")),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let mut app = App::new();
    let assets = AssetPlugin {
        file_path: folder.path().to_str().unwrap().into(),
        ..default()
    };
    app.add_plugins((
        MinimalPlugins,
        assets,
        WorldPlugin,
        EventsPlugin,
        TilesPlugin,
        GamePlugin,
    ));
    app.load_game("main.game.ron").finish_loading().unwrap();
    app
}

fn play(app: &mut App, line: &str) {
    app.world_mut().resource_mut::<Intents>().send(line);
    (0..4).for_each(|_| app.update());
}

/// Each round captures the game and goes to another state a move away, as a search would.
fn saving(criterion: &mut Criterion) {
    let mut app = game();
    (0..ROOMS * 3 / 5).for_each(|_| play(&mut app, "take all. east"));
    let (mut snapshot, mut save) = (
        Snapshot::capture(app.world()).unwrap(),
        app.world().save_game().unwrap(),
    );
    play(&mut app, "take all. east");
    let world = app.world_mut();
    assert_eq!(rules::inventory_ids(world).len(), 31);
    let later = Snapshot::capture(world).unwrap();

    let mut group = criterion.benchmark_group("saving");
    group.bench_function("snapshot", |bencher| {
        bencher.iter(|| {
            let now = Snapshot::capture(world).unwrap();
            std::mem::replace(&mut snapshot, now).restore(world)
        });
    });
    later.restore(world);
    group.bench_function("ron", |bencher| {
        bencher.iter(|| {
            let now = world.save_game().unwrap();
            world.load_save(std::mem::replace(&mut save, now)).unwrap()
        });
    });
}

criterion_group!(benches, saving);
criterion_main!(benches);
