//! What coroutines ask of the allocator. A binary of its own, since it replaces the allocator.

#[path = "support/heap.rs"]
mod heap;

use std::time::Duration;

use bevy::{
    ecs::schedule::SingleThreadedExecutor, prelude::*, tasks::futures_lite::future::yield_now,
    time::TimeUpdateStrategy,
};
use wayfarer_coroutine::prelude::*;

#[derive(Resource, Default)]
struct Turns(u64);

#[derive(Message, Clone)]
struct Never;

fn count_turn() {
    co::with_resource(|turns: &mut Turns| turns.0 += 1);
}

fn app() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, CoroutinePlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
            10,
        )))
        .init_resource::<Turns>()
        .add_message::<Never>();
    app.edit_schedule(Update, |schedule| {
        schedule.set_executor(SingleThreadedExecutor::new());
    });
    app.update();
    app.update();
    app
}

/// Only `Update`, which holds nothing but the tick: Bevy's own schedules may allocate.
fn tick(app: &mut App, count: usize) -> u64 {
    let before = app.world().resource::<Turns>().0;
    app.world_mut().schedule_scope(Update, |world, schedule| {
        (0..count).for_each(|_| schedule.run(world));
    });
    app.world().resource::<Turns>().0 - before
}

/// How far the heap rises above its level after `warm_up` ticks, in `count` more.
fn growth(app: &mut App, warm_up: usize, count: usize) -> isize {
    tick(app, warm_up);
    heap::measure(|| _ = tick(app, count)).peak_growth
}

fn repeat<F: Future + Send>(app: &mut App, wait: impl Fn() -> F + Send + 'static) {
    app.start_coroutine(async move {
        loop {
            wait().await;
            count_turn();
        }
    });
}

#[test]
fn steady_frames_allocate_nothing() {
    let mut app = app();
    for n in 0..100 {
        repeat(&mut app, co::next_frame);
        repeat(&mut app, yield_now);
        repeat(&mut app, move || co::ticks(1 + n % 4));
        repeat(&mut app, move || co::sleep(Duration::from_millis(n % 40)));
        repeat(&mut app, || co::real::sleep(0.03));
        repeat(&mut app, || co::until(|_| false));
        repeat(&mut app, || co::over(0.04, EaseFunction::SineIn, |_| ()));
        repeat(&mut app, || co::timeout(0.02, co::message::<Never>()));
        repeat(&mut app, || co::race(co::sleep(1000.0), co::ticks(2)));
        let entity = app.world_mut().spawn(Transform::default()).id();
        repeat(&mut app, move || {
            co::tween(
                entity,
                |at: &mut Transform| &mut at.scale,
                Vec3::X,
                0.04,
                EaseFunction::SineIn,
            )
        });
        repeat(&mut app, || {
            co::with_query(|all: Query<&Transform>| all.is_empty());
            co::run_system(|_: Res<Turns>| ()).unwrap();
            co::in_schedule(Update, co::next_frame())
        });
        repeat(&mut app, || co::until_system(|| false));
        repeat(&mut app, || async {
            let _guard = co::cleanup(|_| ());
            co::join(co::next_frame(), co::Clock::start().until(0.02)).await
        });
    }
    tick(&mut app, 100);
    let mut turns = 0;
    let usage = heap::measure(|| turns = tick(&mut app, 200));
    assert_eq!(usage.allocations, 0);
    assert!(turns > 90_000, "{turns}");
}

#[test]
fn ten_million_state_changes_take_constant_memory() {
    fn state(changes: u32) -> co::State<u32> {
        co::State::new(async move {
            if changes.is_multiple_of(100_000) {
                co::next_frame().await;
            }
            Ok(match changes {
                10_000_000 => co::State::done(changes),
                _ => state(changes + 1),
            })
        })
    }
    let mut app = app();
    let nested = co::State::new(async { Ok(co::State::done(state(0).await?)) });
    let mut handle = app.start_coroutine(nested);
    assert!(growth(&mut app, 3, 98) < 1024);
    assert_eq!(handle.try_take().unwrap().unwrap(), 10_000_000);
}

#[test]
fn stopped_sleepers_and_finished_owned_coroutines_leave_nothing_behind() {
    let mut app = app();
    let owner = app.world_mut().spawn_empty().id();
    repeat(&mut app, move || {
        co::start(co::sleep(1e6)).stop();
        co::with_world(|world| world.entity_mut(owner).start_coroutine(co::ticks(2)));
        co::next_frame()
    });
    assert!(growth(&mut app, 100, 5000) < 2048);
}
