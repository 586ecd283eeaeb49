//! The solver on games of 100 rooms, beside a plain search that saves, loads and updates the app
//! for each move.

#[path = "support/heap.rs"]
mod heap;

use std::{
    collections::{HashSet, VecDeque},
    num::NonZeroUsize,
    ops::ControlFlow,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use bevy_wayfarer::{
    prelude::*,
    tools::{Playthrough, Solver},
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

    let folder = TempDir::new().unwrap();
    let goal = ROOMS - 1;
    for (name, text) in [
        (
            "main.game.ron",
            r#"(seed: 1, files: ["a.world.ron", "a.events.ron"])"#.into(),
        ),
        (
            "a.world.ron",
            format!("(nighttime: None, rooms: {{{rooms}}}, items: {{{items}}})"),
        ),
        (
            "a.events.ron",
            format!(
                r#"(events: [(name: "goal", room: "r{goal}", trigger: Enter, actions: ["win"])])"#
            ),
        ),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn set_up(game: &TempDir) -> impl Fn(&mut App) + Sync {
    |app| {
        let file_path = game.path().to_str().unwrap().into();
        app.add_plugins((
            AssetPlugin {
                file_path,
                ..default()
            },
            WayfarerPlugins,
        ))
        .load_game("main.game.ron");
    }
}

/// The moves a second of a breadth-first search whose states are saves.
fn plain_search(game: &TempDir, time: Duration) -> f64 {
    let mut play = Playthrough::open(set_up(game)).unwrap().0;
    let mut waiting = VecDeque::from([play.app().world().save_game().unwrap()]);
    let (mut seen, mut moves, started) = (HashSet::new(), 0, Instant::now());
    while let Some(save) = waiting.pop_front().filter(|_| started.elapsed() < time) {
        let app = play.app();
        app.world_mut().load_save(&save).unwrap();
        let world = app.world();
        let exits = rules::exits(world, rules::player_room(world).unwrap());
        let ways = exits.map(|(door, it)| {
            (
                if rules::is_open(world, door) {
                    "go"
                } else {
                    "open"
                },
                it.direction(),
            )
        });
        let things = rules::in_reach(world).into_iter().map(|thing| {
            (
                if rules::has_item(world, thing) {
                    "drop"
                } else {
                    "take"
                },
                &world.get::<Identity>(thing).unwrap().id,
            )
        });
        let lines: Vec<_> = ways
            .chain(things)
            .map(|(verb, noun)| format!("{verb} {noun}"))
            .collect();
        for line in lines {
            app.world_mut().load_save(&save).unwrap();
            app.world_mut().resource_mut::<Intents>().send(&*line);
            app.update();
            let next = app.world().save_game().unwrap();
            waiting.extend(seen.insert(next.clone()).then_some(next));
            moves += 1;
        }
    }
    f64::from(moves) / started.elapsed().as_secs_f64()
}

fn main() {
    let games: Vec<_> = (0..GAMES).map(generate).collect();
    let timed = |solver: Solver, game| {
        let started = Instant::now();
        (
            solver.solve(set_up(game)).unwrap(),
            started.elapsed().as_secs_f64(),
        )
    };
    let mut sizes = Vec::new();
    for (seed, game) in games.iter().enumerate() {
        let (report, seconds) = timed(Solver::new(), game);
        let [win, dead_end] =
            [&report.solution, &report.dead_end].map(|it| it.as_ref().map(|it| it.commands.len()));
        println!(
            "game {seed}: {seconds:.2} s, {} states, {} moves, complete: {}, win: {win:?}, dead end: {dead_end:?}",
            report.states, report.moves, report.complete
        );
        sizes.push((report.states, game));
    }

    let (_, largest) = sizes.into_iter().max_by_key(|&(states, _)| states).unwrap();
    let plain = plain_search(largest, Duration::from_secs(5));
    println!("plain search: {plain:.0} moves a second");
    for (name, solver) in [
        ("one thread", Solver::new().threads(NonZeroUsize::MIN)),
        ("all cores", Solver::new()),
    ] {
        let (report, seconds) = timed(solver, largest);
        let rate = report.moves as f64 / seconds;
        println!(
            "{name}: {rate:.0} moves a second, {:.1} times the plain search",
            rate / plain
        );
        let typed = report.moves_typed as f64 / seconds;
        println!(
            "  typed and not remembered: {typed:.0}, {:.1} times",
            typed / plain
        );
    }

    // From the first report on, when the copies of the game have loaded.
    let mut readings = Vec::new();
    let report = Solver::new().solve_watched(set_up(largest), |progress| {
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
