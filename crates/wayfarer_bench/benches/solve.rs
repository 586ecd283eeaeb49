//! The time that the solver takes to decide named games.

#[path = "../../../tests/game/solving/families.rs"]
mod families;
#[path = "../../wayfarer_coroutine/tests/support/heap.rs"]
mod heap;

use std::{
    ops::ControlFlow,
    path::Path,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use bevy_wayfarer::{
    prelude::*,
    tools::{Reduction, SolveReport, Solver},
};
use tempfile::TempDir;

const ROOMS: usize = 100;
const KEYS: usize = 10;
const IDLE_ITEMS: usize = 30;
const GAMES: u64 = 10;
const WAYS: [(&str, &str); 6] = [
    ("north", "south"),
    ("east", "west"),
    ("up", "down"),
    ("in", "out"),
    ("northeast", "southwest"),
    ("northwest", "southeast"),
];

/// A random tree of rooms, won in the last. Two doors on the way there are one-way, any ten are
/// locked, and each key lies where it can be had before its door.
fn generate(seed: u64) -> TempDir {
    let mut chance = Chance::seeded(seed);
    let mut below = |count: usize| chance.pick(count as u64) as usize;
    let parents: Vec<_> = (0..ROOMS)
        .map(|room| room.saturating_sub(1 + below(5)))
        .collect();
    let way: Vec<_> =
        std::iter::successors(Some(ROOMS - 1), |&room| (room > 0).then(|| parents[room])).collect();
    let one_way = [way[way.len() / 3], way[way.len() * 2 / 3]];
    let mut zones = vec![0; ROOMS];
    (1..ROOMS)
        .for_each(|room| zones[room] = zones[parents[room]] + usize::from(one_way.contains(&room)));

    let mut locked = Vec::new();
    while locked.len() < KEYS {
        locked.extend(Some(1 + below(ROOMS - 1)).filter(|room| !locked.contains(room)));
    }
    let (mut doors, mut locks) = (vec![Vec::new(); ROOMS], vec![String::new(); ROOMS]);
    let mut items = String::new();
    for (room, &parent) in parents.iter().enumerate().skip(1) {
        let is_free = |(there, _): &(&str, &str)| doors[parent].iter().all(|(way, _)| way != there);
        let (there, back) = WAYS.into_iter().find(is_free).unwrap();
        doors[parent].push((there, room));
        doors[room].extend((!one_way.contains(&room)).then_some((back, parent)));
        if let Some(key) = locked.iter().position(|&it| it == room) {
            let before: Vec<_> = (0..room).filter(|&it| zones[it] <= zones[parent]).collect();
            locks[parent] += &format!(r#""{there}": (key: {key}),"#);
            items += &format!(
                r#""key{key}": (key: {key}, location: "r{}"),"#,
                before[below(before.len())]
            );
        }
    }
    items.extend(
        (0..IDLE_ITEMS).map(|item| format!(r#""toy{item}": (location: "r{}"),"#, below(ROOMS))),
    );
    let rooms = (0..ROOMS).map(|room| {
        let doors: String = doors[room]
            .iter()
            .map(|(way, to)| format!(r#""{way}": "r{to}","#))
            .collect();
        format!(
            r#""r{room}": (description: "A room.", doors: {{{doors}}}, locked: {{{}}}),"#,
            locks[room]
        )
    });
    let rooms: String = rooms.collect();

    let goal = format!(
        r#"(name: "goal", room: "r{}", trigger: Enter, actions: ["win"])"#,
        ROOMS - 1
    );
    write(
        &format!("(nighttime: None, rooms: {{{rooms}}}, items: {{{items}}})"),
        &goal,
    )
}

fn write(world: &str, events: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in [
        (
            "main.game.ron",
            r#"(seed: 1, files: ["a.world.ron", "a.events.ron"])"#,
        ),
        ("a.world.ron", world),
        ("a.events.ron", &format!("(events: [{events}])")),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn set_up(folder: &Path) -> impl Fn(&mut App) + Sync {
    |app| {
        let assets = AssetPlugin {
            file_path: folder.to_str().unwrap().into(),
            ..default()
        };
        app.add_plugins((assets, WayfarerPlugins))
            .load_game("main.game.ron");
    }
}

/// Prints how long the game takes.
fn decide(name: &str, folder: &Path) -> SolveReport {
    let started = Instant::now();
    let report = Solver::new().solve(set_up(folder)).unwrap();
    let seconds = started.elapsed().as_secs_f64();
    assert!(report.complete, "{name}:\n{report}");
    println!("{name}: {seconds:.2} s, {} states", report.states);
    report
}

fn decide_sample(name: &str, game: &families::Sample) {
    let report = decide(name, write(&game.world, &game.events).path());
    assert_eq!(report.dead_end.is_some(), game.has_dead_end, "{name}");
}

fn main() {
    let assets = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets");
    _ = decide("cloak", &assets.join("cloak"));
    _ = decide("demo", &assets.join("demo"));
    for (name, size, make) in families::FAMILIES {
        for size in [size, 3 * size] {
            decide_sample(&format!("{name}, {size}"), &make(size));
        }
    }
    decide_sample("mixed", &families::mixed(false));
    decide_sample("mixed, with a fault", &families::mixed(true));
    let games: Vec<_> = (0..GAMES).map(generate).collect();
    // What `symbolic` counts says nothing of how many single states a search would hold.
    let sizes = (games.iter().enumerate()).filter_map(|(seed, game)| {
        let report = decide(&format!("game {seed}"), game.path());
        (!report.reductions.contains(&Reduction::Symbolic)).then_some((report.states, game.path()))
    });
    let (_, largest) = sizes.max().unwrap();

    // From the first report on, when the copies of the game have loaded.
    let mut readings = Vec::new();
    let report = Solver::new()
        .max_time(Duration::MAX)
        .without(Reduction::Symbolic)
        .solve_watched(set_up(largest), |progress| {
            readings.extend((progress.states > 0).then(|| (heap::held(), progress.states)));
            ControlFlow::Continue(())
        });
    assert!(report.unwrap().complete);
    let ((first_bytes, first_states), (bytes, states)) =
        (readings[0], readings[readings.len() - 1]);
    println!(
        "memory: {} bytes a state",
        bytes.wrapping_sub(first_bytes) / (states - first_states)
    );
}
