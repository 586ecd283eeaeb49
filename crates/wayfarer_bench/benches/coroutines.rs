//! Coroutines beside `bevy_defer`, `bevy_flurx` and a bare loop over boxed futures.
//!
//! Every frame is a whole `App::update` under `MinimalPlugins`, and every contestant is checked to
//! have done the same work.

#[path = "../../wayfarer_coroutine/tests/support/heap.rs"]
mod heap;

use std::{
    future::poll_fn,
    pin::Pin,
    task::{Context, Poll, Waker},
    time::{Duration, Instant},
};

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_defer::{AsyncExecutor, AsyncPlugin, AsyncWorld};
use bevy_flurx::prelude::{FlurxPlugin, Reactor, wait};
use criterion::{
    BenchmarkGroup, BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group,
    criterion_main, measurement::WallTime,
};
use wayfarer_coroutine::prelude::*;

const FRAME: Duration = Duration::from_millis(10);
/// Longer than any run's frames add up to.
const LONG: Duration = Duration::from_secs(1_000_000_000);

#[derive(Resource, Default)]
struct Counter(u64);

fn increment(world: &mut World) {
    world.resource_mut::<Counter>().0 += 1;
}

fn app<M>(plugins: impl bevy::app::Plugins<M>) -> App {
    let mut app = App::new();
    app.add_plugins(MinimalPlugins)
        .add_plugins(plugins)
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
        .init_resource::<Counter>();
    app.update();
    app
}

fn wayfarer<F: Future<Output = ()> + Send + 'static>(count: u64, body: impl Fn(u64) -> F) -> App {
    let mut app = app(CoroutinePlugin);
    for index in 0..count {
        app.start_coroutine(body(index));
    }
    app
}

fn defer<F: Future<Output = ()> + 'static>(count: u64, body: impl Fn(u64) -> F) -> App {
    let app = app(AsyncPlugin::default_settings());
    let executor = app.world().non_send::<AsyncExecutor>();
    for index in 0..count {
        executor.spawn_any(body(index));
    }
    app
}

/// One action that runs every frame: faster than awaiting a new action each time.
fn flurx(count: u64) -> App {
    let mut app = app(FlurxPlugin);
    for _ in 0..count {
        app.world_mut().spawn(Reactor::schedule(|task| async move {
            let step = |mut counter: ResMut<Counter>| {
                counter.0 += 1;
                false
            };
            task.will(Update, wait::until(step)).await;
        }));
    }
    app
}

/// The least any executor can do: no waits, wakers, handles or order.
fn floor(count: u64) -> App {
    scoped_tls_hkt::scoped_thread_local!(static mut WORLD: World);
    let body = || {
        poll_fn(|_| {
            WORLD.with(increment);
            Poll::Pending
        })
    };
    let mut futures: Vec<Pin<Box<dyn Future<Output = ()> + Send + Sync>>> =
        (0..count).map(|_| Box::pin(body()) as _).collect();
    let mut app = app(());
    app.add_systems(Update, move |world: &mut World| {
        let mut cx = Context::from_waker(Waker::noop());
        WORLD.set(world, || {
            futures.retain_mut(|future| future.as_mut().poll(&mut cx).is_pending());
        });
    });
    app
}

fn counted(app: &App) -> u64 {
    app.world().resource::<Counter>().0
}

/// Times `frames` updates, which must add `expected` to the counter.
fn bench_frames(
    group: &mut BenchmarkGroup<WallTime>,
    id: BenchmarkId,
    (frames, expected): (u64, u64),
    build: impl Fn() -> App,
) {
    let mut app = None;
    group.bench_function(id, |bencher| {
        let app = app.get_or_insert_with(|| {
            let mut app = build();
            (0..3 * frames).for_each(|_| app.update());
            app
        });
        bencher.iter(|| {
            let before = counted(app);
            (0..frames).for_each(|_| app.update());
            assert_eq!(counted(app) - before, expected);
        });
    });
}

/// Each coroutine increments a resource and awaits the next frame.
const RESUMERS: [(&str, fn(u64) -> App); 7] = [
    ("wayfarer", |count| {
        wayfarer(count, |_| async {
            loop {
                co::with_world(increment);
                co::next_frame().await;
            }
        })
    }),
    ("wayfarer_resource", |count| {
        wayfarer(count, |_| async {
            loop {
                co::with_resource(|counter: &mut Counter| counter.0 += 1);
                co::next_frame().await;
            }
        })
    }),
    ("bevy_defer_resource", |count| {
        defer(count, |_| async {
            loop {
                AsyncWorld
                    .resource::<Counter>()
                    .get_mut(|counter| counter.0 += 1)
                    .unwrap();
                AsyncWorld.yield_now().await;
            }
        })
    }),
    ("bevy_defer", |count| {
        defer(count, |_| async {
            loop {
                AsyncWorld.run(increment);
                AsyncWorld.yield_now().await;
            }
        })
    }),
    // `yield_now` above is its fastest wait. This is the one that counts frames.
    ("bevy_defer_sleep_frames", |count| {
        defer(count, |_| async {
            loop {
                AsyncWorld.run(increment);
                AsyncWorld.sleep_frames(1).await;
            }
        })
    }),
    ("floor", floor),
    ("bevy_flurx", flurx),
];

fn resume(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("resume");
    group.sampling_mode(SamplingMode::Flat).sample_size(20);
    for count in [10_000, 100_000] {
        group.throughput(Throughput::Elements(count));
        for (name, build) in RESUMERS {
            let id = BenchmarkId::new(name, count);
            bench_frames(&mut group, id, (1, count), || build(count));
        }
    }
}

/// Whether to run a measurement that Criterion does not make: if the filter is absent or `name`.
fn is_selected(name: &str) -> bool {
    let filter = std::env::args().nth(1).filter(|arg| !arg.starts_with('-'));
    filter.is_none_or(|filter| filter == name)
}

/// [`resume`] for a busy machine: the contestants take turns, and each one's best frame counts.
fn interleaved(_: &mut Criterion) {
    const ROUNDS: u64 = 100;
    /// The first of a turn refills the processor's caches.
    const FRAMES: u64 = 3;
    if !is_selected("interleaved") {
        return;
    }
    for count in [10_000, 100_000] {
        let mut contestants = RESUMERS.map(|(name, build)| (name, build(count), Duration::MAX));
        for (_, app, _) in &mut contestants {
            (0..3).for_each(|_| app.update());
        }
        for _ in 0..ROUNDS {
            for (_, app, best) in &mut contestants {
                for _ in 0..FRAMES {
                    let (before, began) = (counted(app), Instant::now());
                    app.update();
                    *best = began.elapsed().min(*best);
                    assert_eq!(counted(app) - before, count);
                }
            }
        }
        let ours = contestants[0].2;
        for (name, _, best) in contestants {
            let (each, ratio) = (
                best.as_nanos() as f64 / count as f64,
                best.div_duration_f64(ours),
            );
            println!("interleaved/{name}/{count}: {each:.1} ns each, {ratio:.2} times Wayfarer's");
        }
    }
}

/// Starts coroutines and gets each as far as its sleep.
///
/// `start` reuses an app, as a running game does. `first_start` takes a new one each time, and so
/// also pays for growing its tables and for the pages under them.
fn start(criterion: &mut Criterion) {
    const COUNT: u64 = 10_000;
    const NAP: Duration = Duration::from_millis(25);
    let ours: fn(&mut World) = |world| {
        world.start_coroutine(async {
            co::with_world(increment);
            co::sleep(NAP).await;
            co::with_world(increment);
        });
    };
    let theirs: fn(&mut World) = |world| {
        world.non_send::<AsyncExecutor>().spawn_any(async {
            AsyncWorld.run(increment);
            AsyncWorld.sleep(NAP).await;
            AsyncWorld.run(increment);
        });
    };
    let contestants: [(_, fn() -> App, _); 2] = [
        ("wayfarer", || app(CoroutinePlugin), ours),
        (
            "bevy_defer",
            || app(AsyncPlugin::default_settings()),
            theirs,
        ),
    ];
    let round = |app: &mut App, start: fn(&mut World)| {
        let before = counted(app);
        let began = Instant::now();
        (0..COUNT).for_each(|_| start(app.world_mut()));
        app.update();
        let took = began.elapsed();
        assert_eq!(counted(app) - before, COUNT);
        (0..3).for_each(|_| app.update());
        assert_eq!(counted(app) - before, 2 * COUNT);
        took
    };
    for (group, reuse) in [("start", true), ("first_start", false)] {
        let mut group = criterion.benchmark_group(group);
        group.sampling_mode(SamplingMode::Flat).sample_size(20);
        group.throughput(Throughput::Elements(COUNT));
        for (name, build, start) in contestants {
            let mut app = build();
            let mut once = |_| {
                if !reuse {
                    app = build();
                }
                round(&mut app, start)
            };
            group.bench_function(BenchmarkId::new(name, COUNT), |bencher| {
                bencher.iter_custom(|rounds| (0..rounds).map(&mut once).sum());
            });
        }
    }
}

/// Each coroutine sleeps, wakes and increments a resource, over and over.
fn wake(criterion: &mut Criterion) {
    const COUNT: u64 = 10_000;
    /// Sleeps of 1, 2, 4 and 8 frames, each to a deadline of its own within the last.
    fn nap(index: u64) -> Duration {
        FRAME * (1 << (index % 4)) - Duration::from_micros(index * 7919 % 9973)
    }
    const WORK: (u64, u64) = (8, COUNT / 4 * (8 + 4 + 2 + 1));

    let mut group = criterion.benchmark_group("wake");
    group.sampling_mode(SamplingMode::Flat).sample_size(20);
    group.throughput(Throughput::Elements(WORK.1));
    bench_frames(
        &mut group,
        BenchmarkId::new("wayfarer", COUNT),
        WORK,
        || {
            wayfarer(COUNT, |index| async move {
                loop {
                    co::sleep(nap(index)).await;
                    co::with_world(increment);
                }
            })
        },
    );
    bench_frames(
        &mut group,
        BenchmarkId::new("bevy_defer", COUNT),
        WORK,
        || {
            defer(COUNT, |index| async move {
                loop {
                    AsyncWorld.sleep(nap(index)).await;
                    AsyncWorld.run(increment);
                }
            })
        },
    );
}

async fn sleeper(_: u64) {
    co::sleep(LONG).await;
}

/// A frame in which nothing wakes.
fn idle(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("idle");
    for count in [0, 1_000_000] {
        let id = BenchmarkId::new("sleepers", count);
        bench_frames(&mut group, id, (1, 0), || wayfarer(count, sleeper));
    }
}

/// Prints the heap bytes that a sleeper holds beyond its future.
fn memory(_: &mut Criterion) {
    const COUNT: u64 = 1_000_000;
    if !is_selected("memory") {
        return;
    }
    let report = |name, future: usize, build: &dyn Fn(u64) -> App| {
        let [none, many] = [0, COUNT].map(|count| {
            let before = heap::held();
            let mut app = build(count);
            app.update();
            heap::held().wrapping_sub(before)
        });
        let each = (many - none) / COUNT as usize - future;
        println!("memory/{name}/{COUNT}: {each} bytes each, beyond a future of {future}");
    };
    report("wayfarer", size_of_val(&sleeper(0)), &|count| {
        wayfarer(count, sleeper)
    });
    let sleeper = |_| async { AsyncWorld.sleep(LONG).await };
    report("bevy_defer", size_of_val(&sleeper(0)), &|count| {
        defer(count, sleeper)
    });
}

criterion_group!(benches, resume, interleaved, start, wake, idle, memory);
criterion_main!(benches);
