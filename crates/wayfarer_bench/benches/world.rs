//! A turn, an idle frame and a load as the world grows, and a snapshot beside a RON save.
//!
//! Each world is a ring of rooms with two doors each, an item in every tenth, and five monsters
//! able to spawn in any one room.

#[path = "../../wayfarer_coroutine/tests/support/heap.rs"]
mod heap;

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use criterion::{BenchmarkId, Criterion, SamplingMode, criterion_group, criterion_main};
use ron::{Options, extensions::Extensions};
use wayfarer_core::{
    document::Document, internal::SnapshotInternals, prelude::*, save::Snapshot,
    testing::TestAppExt,
};
use wayfarer_world::prelude::*;

/// Rooms and monsters.
const SMALL: (usize, usize) = (100, 10);
const LARGE: (usize, usize) = (100_000, 1_000);
const MONSTERS_PER_ROOM: usize = 5;

fn source((rooms, monsters): (usize, usize), syntax: &str) -> String {
    let zone = |index: usize| format!("zone{:03}", index % (monsters / MONSTERS_PER_ROOM));
    let id = |room: usize| format!("{}_{:06}", zone(room % rooms), room % rooms);
    let record = |fields: &[(&str, String)]| {
        let is_ron = syntax == "ron";
        let quote = if is_ron { "" } else { "\"" };
        let fields = (fields.iter()).map(|(name, value)| format!("{quote}{name}{quote}: {value}"));
        let fields = fields.collect::<Vec<_>>().join(", ");
        if is_ron {
            format!("({fields})")
        } else {
            format!("{{{fields}}}")
        }
    };
    let table = |count: usize, entry: &dyn Fn(usize) -> (String, String)| {
        let entries = (0..count)
            .map(entry)
            .map(|(id, value)| format!("{id:?}: {value}"));
        format!("{{\n{}\n}}", entries.collect::<Vec<_>>().join(",\n"))
    };
    let room = |room| {
        let fields = [
            (
                "description",
                format!(
                    "\"Chamber {room} is cut from grey stone, and water drips from its roof.\""
                ),
            ),
            ("short_description", format!("\"Chamber {room}.\"")),
            (
                "doors",
                format!(
                    r#"{{"east": {:?}, "west": {:?}}}"#,
                    id(room + 1),
                    id(room + rooms - 1)
                ),
            ),
        ];
        (id(room), record(&fields))
    };
    let item = |item: usize| {
        let location = if item == 0 {
            "player".into()
        } else {
            id(item * 10)
        };
        let fields = [
            ("description", "\"A candle burns here.\"".into()),
            ("light", "true".into()),
            ("location", format!("{location:?}")),
        ];
        (format!("candle_{item}"), record(&fields))
    };
    // They vanish and spawn again, so the work of a turn does not dwindle as the run goes on.
    let monster = |monster| {
        let fields = [
            ("spawns_in", format!("[{:?}]", zone(monster))),
            ("spawn_prob", "0.05".into()),
            ("status", record(&[("single_encounter", "true".into())])),
        ];
        (format!("ghost_{monster}"), record(&fields))
    };
    record(&[
        ("nighttime", "3".into()),
        ("night_length", "3".into()),
        ("rooms", table(rooms, &room)),
        ("items", table(rooms / 10, &item)),
        ("monsters", table(monsters, &monster)),
    ])
}

fn empty_app() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, WorldPlugin, FightPlugin))
        // The saving benchmark measures what undo costs.
        .insert_resource(wayfarer_core::UndoLimit(0))
        .insert_resource(Chance::seeded(1));
    app.set_frame_time(Duration::from_millis(20)).update();
    app
}

/// From the file's bytes to the end of the game's first frame.
fn load(app: &mut App, text: &str, syntax: &str) {
    app.insert_world(Document::parse(&format!("bench.world.{syntax}"), text));
    app.update();
    assert!(rules::player_room(app.world()).is_some());
}

fn game(size: (usize, usize)) -> App {
    let mut app = empty_app();
    load(&mut app, &source(size, "ron"), "ron");
    app
}

fn play(app: &mut App, line: &str) {
    app.world_mut().resource_mut::<Intents>().send(line);
    app.update();
}

/// Night falls or ends on every third turn.
fn turn(criterion: &mut Criterion) {
    const LAP: u64 = 99;

    let mut group = criterion.benchmark_group("turn");
    for size in [SMALL, LARGE] {
        let mut app = game(size);
        let start = Snapshot::capture(app.world()).unwrap();
        // The same walk through unvisited rooms in both worlds, with an untimed return.
        let mut walk = |name, step: fn(&mut App)| {
            let mut lap = |steps| {
                start.restore(app.world_mut());
                app.update();
                let began = Instant::now();
                (0..steps).for_each(|_| step(&mut app));
                let took = began.elapsed();
                assert_eq!(
                    (rules::turn(app.world()), rules::score(app.world())),
                    (steps, 5 + 5 * steps as i64)
                );
                took
            };
            group.bench_function(BenchmarkId::new(name, size.0), |bencher| {
                bencher.iter_custom(|steps| {
                    (0..steps / LAP).map(|_| lap(LAP)).sum::<Duration>() + lap(steps % LAP)
                });
            });
        };
        walk("typed, whole frame", |app| play(app, "go east"));
        walk("rules alone", |app| {
            rules::go(app.world_mut(), &"east".into());
            rules::pass_turn(app.world_mut());
        });
        group.bench_function(BenchmarkId::new("idle frame", size.0), |bencher| {
            bencher.iter(|| app.update())
        });
    }
}

fn loading(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("load");
    group.sampling_mode(SamplingMode::Flat).sample_size(10);
    let ron = Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    for syntax in ["ron", "json"] {
        for size in [(10_000, 100), LARGE] {
            let text = source(size, syntax);
            // Freeing the result is left out of both.
            let mut bench = |name, once: &dyn Fn() -> Duration| {
                group.bench_function(
                    BenchmarkId::new(format!("{syntax}/{name}"), size.0),
                    |bencher| {
                        bencher.iter_custom(|rounds| (0..rounds).map(|_| once()).sum());
                    },
                );
            };
            bench("bare parse", &|| {
                let began = Instant::now();
                let _file: WorldFile = black_box(match syntax {
                    "ron" => ron.from_str(&text).unwrap(),
                    _ => serde_json::from_str(&text).unwrap(),
                });
                began.elapsed()
            });
            bench("whole load", &|| {
                let mut app = empty_app();
                let began = Instant::now();
                load(&mut app, &text, syntax);
                began.elapsed()
            });
        }
    }
}

/// Each round captures the game and goes to another state a move away, as a search would.
fn snapshot(criterion: &mut Criterion) {
    let mut app = game(SMALL);
    for line in ["take all", "east"].repeat(90) {
        play(&mut app, line);
    }
    let earlier = Snapshot::capture(app.world()).unwrap();
    play(&mut app, "take all");
    play(&mut app, "east");
    let world = app.world_mut();
    let later = Snapshot::capture(world).unwrap();

    let mut group = criterion.benchmark_group("snapshot");
    let mut other = earlier.clone();
    group.bench_function("in memory", |bencher| {
        bencher.iter(|| {
            std::mem::replace(&mut other, Snapshot::capture(world).unwrap()).restore(world)
        });
    });
    later.restore(world);
    let mut other = earlier.to_ron().unwrap();
    group.bench_function("through RON", |bencher| {
        bencher.iter(|| {
            let saved = std::mem::replace(
                &mut other,
                Snapshot::capture(world).unwrap().to_ron().unwrap(),
            );
            later
                .with_ron(&saved, &mut default())
                .unwrap()
                .restore(world)
        });
    });
}

/// Criterion cannot measure memory, so this prints it when the filter is absent or `memory`.
fn memory(_: &mut Criterion) {
    if std::env::args()
        .nth(1)
        .is_some_and(|arg| !arg.starts_with('-') && arg != "memory")
    {
        return;
    }
    for size in [(1_000, 10), (10_000, 100), LARGE] {
        let (text, mut app) = (source(size, "ron"), empty_app());
        let before = heap::held();
        load(&mut app, &text, "ron");
        let [held, file] =
            [heap::held().wrapping_sub(before), text.len()].map(|bytes| bytes / size.0);
        println!(
            "memory/{}: {held} bytes a room, for {file} bytes of file",
            size.0
        );
    }
}

criterion_group!(benches, turn, loading, snapshot, memory);
criterion_main!(benches);
