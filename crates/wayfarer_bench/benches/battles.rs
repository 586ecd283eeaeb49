//! Fights a second of a `Trial` of The Stopped Mill, beside the same fights played through the menus.
//!
//! A trial's time includes loading the game on each thread. The played fights' time does not.

use std::time::Duration;

use bevy::{ecs::schedule::SingleThreadedExecutor, prelude::*};
use bevy_wayfarer::{
    core::{Activity, Chance, save::Snapshot, testing::TestAppExt},
    events::{ExecuteExt, Prompt},
    prelude::*,
    rpg::{RpgPlugin, Trial},
};
use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};

const FIGHTS: u32 = 2000;
/// The event that starts a played fight.
const EVENT: &str = "played_fight";
/// Each battle, and the lines that make the party which meets it.
const BATTLES: [(&str, &[&str]); 2] = [
    ("burrs", &[]),
    (
        "gulp",
        &[
            "join_party osric",
            "gain_xp party,90",
            "equip rue,billhook",
            "equip rue,jerkin",
        ],
    ),
];
/// Without MP or tonics, a trial's party makes the moves that `answer` makes.
const BARE: [&str; 5] = [
    "set_variable rue.max_mp,0",
    "set_variable rue.mp,0",
    "set_variable osric.max_mp,0",
    "set_variable osric.mp,0",
    "add_to_stack tonic,-2",
];

fn set_up(app: &mut App) {
    let assets = AssetPlugin {
        file_path: concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/mill").into(),
        watch_for_changes_override: Some(false),
        ..default()
    };
    app.add_plugins((assets, WayfarerPlugins, RpgPlugin))
        .load_game("main.game.ron");
}

fn trial(battle: &str, lines: &[&str], threads: usize) -> Trial {
    let mut trial = Trial::new(battle);
    trial.setup_lines = lines.iter().map(|&line| line.into()).collect();
    (trial.fights, trial.threads) = (FIGHTS, threads);
    trial
}

/// Guards while Old Gulp is swollen, and otherwise attacks the first foe, which is the weakest.
fn answer(world: &World) -> Option<Intent> {
    let swollen = world.resource::<Variables>().get("gulp.swollen");
    Some(match world.resource::<Dialogue>().current()? {
        Prompt::Choice(_) if matches!(swollen, Some(Value::Int(1..))) => Intent::Choose(1),
        Prompt::Choice(_) => Intent::Choose(0),
        _ => Intent::Confirm,
    })
}

fn play_while(app: &mut App, goes_on: impl Fn(&World) -> bool) {
    loop {
        if let Some(intent) = answer(app.world()) {
            app.world_mut().resource_mut::<Intents>().send(intent);
        }
        app.update();
        app.take_narration();
        if !goes_on(app.world()) {
            return;
        }
    }
}

/// The game after its opening and `lines`. It has a trial's executor and long frames.
fn game(battle: &str, lines: &[&str]) -> App {
    let mut app = App::new();
    set_up(app.add_plugins(MinimalPlugins));
    let event = format!(
        r#"(name: "{EVENT}", trigger: Called, background: true, actions: ["battle {battle}"])"#
    );
    app.add_events("bench.events.ron", format!("(events: [{event}])"));
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    app.set_frame_time(Duration::from_secs(1));
    app.finish_loading().unwrap();
    play_while(&mut app, |world| world.resource::<Activity>().is_busy());
    for line in lines {
        app.world_mut().execute_line(line).unwrap();
    }
    app
}

/// Plays one fight from `start`. Gives its rounds, if it was won.
fn play(app: &mut App, start: &Snapshot, seed: u64) -> Option<i64> {
    let world = app.world_mut();
    start.restore(world);
    world.insert_resource(Chance::seeded(seed));
    world.resource_mut::<EventEngine>().start(EVENT).unwrap();
    play_while(app, |world| {
        world.resource::<EventEngine>().is_running(EVENT)
    });
    let variables = app.world().resource::<Variables>();
    match (
        variables.get("battle.result"),
        variables.get("battle.round"),
    ) {
        (Some(result), Some(&Value::Int(rounds))) if *result == "won".into() => Some(rounds),
        _ => None,
    }
}

fn battles(criterion: &mut Criterion) {
    for (battle, party) in BATTLES {
        let bare = [party, &BARE].concat();
        let mut app = game(battle, &bare);
        let start = Snapshot::capture(app.world()).unwrap();

        // The two ways must be playing the same fight.
        let won = (0..200).filter_map(|seed| play(&mut app, &start, seed));
        let won: Vec<_> = won.collect();
        let played = won.iter().sum::<i64>() as f64 / won.len() as f64;
        let report = trial(battle, &bare, 2).run(set_up).unwrap();
        let tried = report.levels[0].rounds.unwrap();
        assert!(
            (played / tried - 1.0).abs() < 0.05,
            "{battle} takes {played} rounds when played, and {tried} in a trial"
        );

        let mut group = criterion.benchmark_group(format!("battles/{battle}"));
        group.sample_size(10).sampling_mode(SamplingMode::Flat);
        group.throughput(Throughput::Elements(FIGHTS.into()));
        for (name, trial) in [
            ("trial, 1 thread", trial(battle, &bare, 1)),
            ("trial, 2 threads", trial(battle, &bare, 2)),
            ("trial with skills, 2 threads", trial(battle, party, 2)),
        ] {
            group.bench_function(name, |bencher| {
                bencher.iter(|| trial.run(set_up).unwrap());
            });
        }
        group.throughput(Throughput::Elements(1));
        let mut seed = 0;
        group.bench_function("played, 1 thread", |bencher| {
            bencher.iter(|| {
                seed += 1;
                play(&mut app, &start, seed)
            });
        });
    }
}

criterion_group!(benches, battles);
criterion_main!(benches);
