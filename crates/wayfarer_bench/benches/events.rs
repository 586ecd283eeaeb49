//! The event engine beside a bare loop over futures, `bevy-sequential-actions` and `ron` itself.

use std::{
    future::poll_fn,
    hint::black_box,
    pin::Pin,
    task::{Context, Poll, Waker},
    time::Duration,
};

use bevy::prelude::*;
use bevy_sequential_actions::{
    ActionsProxy, ManageActions, SequentialActions, SequentialActionsPlugin, StopReason,
};
use criterion::{
    BatchSize, BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main,
};
use serde::Deserialize;
use wayfarer_core::{CurrentRoom, LoadStatus, document::ShortOrLong, testing::TestAppExt};
use wayfarer_events::prelude::*;

const COUNT: usize = 10_000;
const FRAME: Duration = Duration::from_millis(10);
const LONG: Duration = Duration::from_secs(1_000_000_000);

#[derive(Resource, Default)]
struct Counter(u64);

#[derive(Params)]
struct CounterOver {
    limit: u64,
}

fn app<M>(plugins: impl bevy::app::Plugins<M>) -> App {
    let mut app = App::new();
    app.add_plugins(MinimalPlugins)
        .add_plugins(plugins)
        .init_resource::<Counter>()
        .set_frame_time(FRAME);
    app
}

fn file(count: usize, event: impl Fn(usize) -> String) -> String {
    let events: String = (0..count)
        .map(|n| format!("(name: \"event_{n}\", {}),\n", event(n)))
        .collect();
    format!("(events: [\n{events}])")
}

fn engine(count: usize, event: impl Fn(usize) -> String) -> App {
    let mut app = app(EventsPlugin);
    app.add_condition_system(
        "counter_over",
        |over: InRef<CounterOver>, counter: Res<Counter>| counter.0 > over.limit,
    );
    app.world_mut().resource_mut::<CurrentRoom>().enter("here");
    app.add_events("bench.events.ron", file(count, event))
        .finish_loading()
        .unwrap();
    app.update();
    app
}

fn running_events(app: &App) -> usize {
    app.world().resource::<EventEngine>().running().count()
}

/// The coroutine benchmark's floor: each future increments a resource.
fn floor() -> App {
    scoped_tls_hkt::scoped_thread_local!(static mut WORLD: World);
    let body = || {
        poll_fn(|_| {
            WORLD.with(|world| world.resource_mut::<Counter>().0 += 1);
            Poll::Pending
        })
    };
    let mut futures: Vec<Pin<Box<dyn Future<Output = ()> + Send + Sync>>> =
        (0..COUNT).map(|_| Box::pin(body()) as _).collect();
    let mut app = app(());
    app.add_systems(Update, move |world: &mut World| {
        let mut cx = Context::from_waker(Waker::noop());
        WORLD.set(world, || {
            futures.retain_mut(|future| future.as_mut().poll(&mut cx).is_pending())
        });
    });
    app
}

/// The first condition holds and the second does not, so both are asked on every frame.
fn idle(criterion: &mut Criterion) {
    let variables = |room: &'static str| {
        move |n| {
            format!(
                r#"room: "{room}", conditions: ["not variable_set done_{n}", "variable_is step_{n},>,3"], actions: ["wait 1e9"]"#
            )
        }
    };
    let systems =
        |_| r#"conditions: ["not counter_over 1", "counter_over 2"], actions: ["wait 1e9"]"#.into();
    let mut group = criterion.benchmark_group("idle");
    group.throughput(Throughput::Elements(COUNT as u64));
    for (name, mut app) in [
        ("variables", engine(COUNT, variables("here"))),
        ("systems", engine(COUNT, systems)),
        ("other_room", engine(COUNT, variables("elsewhere"))),
        ("no_events", engine(0, systems)),
    ] {
        group.bench_function(name, |bencher| bencher.iter(|| app.update()));
        assert_eq!(running_events(&app), 0);
    }
    let mut app = floor();
    group.bench_function("floor", |bencher| bencher.iter(|| app.update()));
}

/// The peer's own pattern for a wait: a component that a system counts down.
struct PeerWait;

#[derive(Component)]
struct Left(Duration);

impl bevy_sequential_actions::Action for PeerWait {
    fn is_finished(&self, agent: Entity, world: &World) -> bool {
        world.get::<Left>(agent).is_none_or(|left| left.0.is_zero())
    }

    fn on_start(&mut self, agent: Entity, world: &mut World) -> bool {
        world.entity_mut(agent).insert(Left(LONG));
        false
    }

    fn on_stop(&mut self, _: Option<Entity>, _: &mut World, _: StopReason) {}
}

/// Every action counts down a wait of its own.
fn running(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("running");
    group.throughput(Throughput::Elements(COUNT as u64));

    let mut ours = engine(COUNT, |_| {
        r#"background: true, actions: ["wait 1e9"]"#.into()
    });
    group.bench_function("wayfarer", |bencher| bencher.iter(|| ours.update()));
    assert_eq!(running_events(&ours), COUNT);

    let mut peer = app(SequentialActionsPlugin);
    peer.add_systems(Update, |mut waits: Query<&mut Left>, time: Res<Time>| {
        waits
            .iter_mut()
            .for_each(|mut left| left.0 = left.0.saturating_sub(time.delta()));
    });
    for _ in 0..COUNT {
        let agent = peer.world_mut().spawn(SequentialActions).id();
        peer.world_mut().actions(agent).add(PeerWait);
    }
    group.bench_function("bevy_sequential_actions", |bencher| {
        bencher.iter(|| peer.update())
    });
}

/// The file's shape with plain strings, for `ron` alone.
#[derive(Deserialize)]
#[expect(dead_code, reason = "only parsed")]
struct BareFile {
    events: Vec<BareEvent>,
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "only parsed")]
struct BareEvent {
    name: String,
    room: String,
    trigger: BareTrigger,
    conditions: Vec<String>,
    actions: Vec<ShortOrLong<String, BareBlock>>,
}

#[derive(Deserialize)]
enum BareTrigger {
    Enter,
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "only parsed")]
struct BareBlock {
    r#if: Vec<String>,
    then: Vec<String>,
}

/// From text to a checked script that has run its first frame.
fn load(criterion: &mut Criterion) {
    let event = |n: usize| {
        format!(
            r#"room: "room_{}", trigger: Enter,
    conditions: ["not variable_set met_{n}", "variable_is gold,>=,3"],
    actions: [
        "dialog Well met, traveller. You carry {{gold}} coins.",
        (if: ["chance 0.5"], then: ["variable_math gold,-,3", "call event_{n}"]),
        "wait 0.5",
        "set_variable met_{n}",
    ]"#,
            n / 20
        )
    };
    let mut group = criterion.benchmark_group("load");
    group.sampling_mode(SamplingMode::Flat).sample_size(10);
    for count in [4_000, 40_000] {
        let text = file(count, event);
        group.bench_function(BenchmarkId::new("wayfarer", count), |bencher| {
            let load = |app: &mut App| {
                app.add_events("bench.events.ron", &text).update();
                assert!(app.world().resource::<LoadStatus>().is_ready());
            };
            bencher.iter_batched_ref(|| app(EventsPlugin), load, BatchSize::PerIteration);
        });
        group.bench_function(BenchmarkId::new("bare_ron", count), |bencher| {
            let parse = |()| ron::from_str::<BareFile>(black_box(&text)).unwrap();
            bencher.iter_batched(|| (), parse, BatchSize::PerIteration);
        });
    }
}

criterion_group!(benches, idle, running, load);
criterion_main!(benches);
