//! Expressions beside plain conditions and `rhai`, and behaviours beside plain events.

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use wayfarer_core::testing::TestAppExt;
use wayfarer_events::prelude::*;

const COUNT: usize = 10_000;
const WAITING: &str = r#"background: true, actions: ["wait 1e9"]"#;

/// A running game with these events, and these other fields in its file.
fn engine(fields: &str, count: usize, event: impl Fn(usize) -> String) -> App {
    let events: String = (0..count)
        .map(|n| format!("(name: \"event_{n}\", {}),\n", event(n)))
        .collect();
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, EventsPlugin))
        .set_frame_time(Duration::from_millis(10))
        .add_events("bench.events.ron", format!("({fields} events: [{events}])"))
        .finish_loading()
        .unwrap();
    app.update();
    app
}

fn running_events(app: &App) -> usize {
    app.world().resource::<EventEngine>().running().count()
}

/// Both variables are looked at on every frame.
fn idle(criterion: &mut Criterion) {
    let conditions = |n| {
        format!(
            r#"conditions: ["not variable_set done_{n}", "variable_is step_{n},>,3"], {WAITING}"#
        )
    };
    let expression = |n| format!(r#"conditions: ["{{not done_{n} and step_{n} > 3}}"], {WAITING}"#);
    let mut group = criterion.benchmark_group("idle");
    group.throughput(Throughput::Elements(COUNT as u64));
    for (name, mut app) in [
        ("conditions", engine("", COUNT, conditions)),
        ("expression", engine("", COUNT, expression)),
    ] {
        group.bench_function(name, |bencher| bencher.iter(|| app.update()));
        assert_eq!(running_events(&app), 0);
    }
}

/// Each side works the formula out from its variables, and compares the result or stores it.
fn damage(criterion: &mut Criterion) {
    const VARIABLES: &str = r#"variables: {"attack": 7, "troll.defence": 3},"#;
    const FORMULA: &str = "max(1, attack * 2 - troll.defence)";
    // Few enough to stay in the processor's cache, as the peer's one formula does.
    const LINES: usize = 1000;

    let mut group = criterion.benchmark_group("damage");
    group.throughput(Throughput::Elements(LINES as u64));
    let mut compares = engine(VARIABLES, LINES, |_| {
        format!(r#"conditions: ["{{{FORMULA} > 11}}"], {WAITING}"#)
    });
    group.bench_function("compared/wayfarer", |bencher| {
        bencher.iter(|| compares.update())
    });
    assert_eq!(running_events(&compares), 0);

    let lines = format!(r#""set_variable damage,{{{FORMULA}}}","#).repeat(LINES);
    let mut stores = engine(VARIABLES, 1, |_| {
        format!(r#"actions: [(while: [], do: [{lines} "wait 0"])]"#)
    });
    group.bench_function("stored/wayfarer", |bencher| {
        bencher.iter(|| stores.update())
    });
    assert_eq!(
        stores.world().resource::<Variables>().get("damage"),
        Some(&Value::Int(11))
    );

    let (peer, formula) = (rhai::Engine::new(), FORMULA.replace('.', "_"));
    let mut scope = rhai::Scope::new();
    scope
        .push("damage", 0_i64)
        .push("attack", 7_i64)
        .push("troll_defence", 3_i64);
    for (name, script) in [
        ("compared/rhai", format!("{formula} > 11")),
        ("stored/rhai", format!("damage = {formula}")),
    ] {
        let compiled = peer.compile(script).unwrap();
        let mut run = |_| {
            peer.run_ast_with_scope(&mut scope, black_box(&compiled))
                .unwrap()
        };
        group.bench_function(name, |bencher| {
            bencher.iter(|| (0..LINES).for_each(&mut run))
        });
    }
    assert_eq!(scope.get_value::<i64>("damage"), Some(11));
}

/// A game with a behaviour, and with events that never start.
fn with_behaviour(events: usize) -> App {
    let behaviour = format!(
        r#"behaviours: {{"waits": (variables: {{"seen": 0}}, events: [(name: "wait", {WAITING})])}},"#
    );
    engine(&behaviour, events, |_| {
        r#"trigger: Called, actions: ["say Hello."]"#.into()
    })
}

fn holder(n: usize) -> Behaviours {
    Behaviours::new(format!("holder_{n}"), ["waits"])
}

fn waiting(criterion: &mut Criterion) {
    let mut holders = with_behaviour(0);
    holders.world_mut().spawn_batch((0..COUNT).map(holder));
    holders.update();
    let mut group = criterion.benchmark_group("waiting");
    group.throughput(Throughput::Elements(COUNT as u64));
    for (name, mut app) in [
        ("events", engine("", COUNT, |_| WAITING.into())),
        ("holders", holders),
    ] {
        group.bench_function(name, |bencher| bencher.iter(|| app.update()));
        assert_eq!(running_events(&app), COUNT);
    }
}

/// The frame in which a holder is added and starts. Its removal is not timed.
fn adding(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("adding_a_holder");
    for events in [100, COUNT] {
        let mut app = with_behaviour(events);
        let mut add_one = || {
            let start = Instant::now();
            let entity = app.world_mut().spawn(holder(0)).id();
            app.update();
            let taken = start.elapsed();
            assert_eq!(running_events(&app), 1);
            app.world_mut().despawn(entity);
            app.update();
            taken
        };
        group.bench_function(BenchmarkId::from_parameter(events), |bencher| {
            bencher.iter_custom(|rounds| (0..rounds).map(|_| add_one()).sum());
        });
    }
}

criterion_group!(benches, idle, damage, waiting, adding);
criterion_main!(benches);
