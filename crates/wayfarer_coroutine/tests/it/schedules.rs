use std::time::Duration;

use bevy::{ecs::schedule::ScheduleLabel, prelude::*};
use wayfarer_coroutine::prelude::*;

use crate::support::*;

/// In milliseconds. A fixed step is 15.625.
const FRAMES: [u64; 5] = [4, 7, 16, 33, 250];

/// A schedule that runs only when a test runs it.
#[derive(ScheduleLabel, Debug, Clone, PartialEq, Eq, Hash)]
struct Turn;

#[derive(Resource, Default)]
struct Steps(u32);

fn fixed_app(frame_millis: u64) -> App {
    let mut app = app_with((
        CoroutinePlugin::in_schedule(FixedUpdate),
        CoroutinePlugin::in_schedule(Turn),
    ));
    set_frame(&mut app, Duration::from_millis(frame_millis));
    app.init_resource::<Steps>()
        .add_systems(FixedFirst, |mut steps: ResMut<Steps>| steps.0 += 1);
    app
}

fn steps() -> u32 {
    co::with_world(|world| world.resource::<Steps>().0)
}

async fn steps_taken(wait: impl Future) -> u32 {
    let before = steps();
    wait.await;
    steps() - before
}

fn turn(app: &mut App) {
    app.world_mut().run_schedule(Turn);
}

#[test]
fn a_dash_of_sixteen_fixed_steps_goes_equally_far_at_any_frame_rate() {
    for frame in FRAMES {
        let dash = async {
            let mut distance = 0.0;
            for _ in 0..16 {
                distance += 400.0 * co::next_frame().await;
            }
            (distance, steps())
        };
        let (end, _) = finish(&mut fixed_app(frame), co::in_schedule(FixedUpdate, dash));
        assert_eq!(end, (100.0, 16), "{frame} ms");
    }
}

#[test]
fn waits_count_fixed_steps_and_fixed_time() {
    for frame in FRAMES {
        let waits = async {
            let clock = co::Clock::start();
            [
                steps_taken(co::sleep(0.0)).await,
                steps_taken(co::sleep(0.02)).await,
                steps_taken(co::ticks(5)).await,
                steps_taken(clock.until(0.25)).await,
                steps_taken(co::over(0.125, EaseFunction::Linear, |_| ())).await,
                steps_taken(co::timeout(0.05, forever())).await,
                steps_taken(co::until(|world| world.resource::<Steps>().0 == 31)).await,
            ]
        };
        let (taken, _) = finish(&mut fixed_app(frame), co::in_schedule(FixedUpdate, waits));
        assert_eq!(taken, [1, 2, 5, 8, 8, 4, 3], "{frame} ms");
    }
}

#[test]
fn any_schedule_of_the_frame_gives_that_frames_delta() {
    for schedule in [First.intern(), Update.intern(), PostUpdate.intern()] {
        let twice = [(); 2].map(|()| CoroutinePlugin::in_schedule(schedule));
        let mut app = app_with(<(_, _)>::from(twice));
        set_frame(&mut app, Duration::from_millis(125));
        let deltas = async { [co::next_frame().await, co::real::next_frame().await] };
        let ran = finish(&mut app, co::in_schedule(schedule, deltas));
        assert_eq!(ran, ([0.125; 2], 2), "{schedule:?}");
    }
}

#[test]
fn a_schedule_with_a_clock_of_its_own_goes_on_while_the_game_is_paused() {
    let mut app = fixed_app(250);
    virtual_time(&mut app).pause();
    app.update();
    let sleeper = app.start_coroutine(co::in_schedule(Turn, co::sleep(6.0)));
    for finished in [false, true] {
        let mut time = app.world_mut().resource_mut::<Time>();
        time.advance_by(Duration::from_secs(3));
        turn(&mut app);
        assert_eq!(sleeper.is_finished(), finished);
    }
}

#[test]
fn a_coroutine_goes_there_and_back_with_its_clock() {
    let mut app = fixed_app(250);
    run(&mut app, 3);
    let (seen, _) = finish(&mut app, async {
        let clock = co::Clock::start();
        let before = co::next_frame().await;
        let inside = co::in_schedule(FixedUpdate, async {
            let nested = co::in_schedule(Update, co::next_frame()).await;
            [nested, co::next_frame().await]
        })
        .await;
        let after = co::next_frame().await;
        (before, inside, after, clock.elapsed_secs())
    });
    assert_eq!(seen, (0.25, [0.25, 0.015625], 0.25, 0.765625));
}

#[test]
fn losing_a_race_brings_a_coroutine_back() {
    let (seen, _) = finish(&mut fixed_app(250), async {
        let dash = co::in_schedule(FixedUpdate, forever());
        let taken = steps_taken(co::timeout(0.125, dash)).await;
        (taken, co::next_frame().await)
    });
    assert_eq!(seen, (8, 0.25));
}

#[test]
fn coroutines_run_in_the_order_they_were_started_whenever_they_arrived() {
    let mut app = fixed_app(250);
    app.start_coroutine(async {
        co::next_frame().await;
        co::in_schedule(Turn, logs_every_tick("first")).await;
    });
    app.start_coroutine(logs_every_tick("update"));
    app.start_coroutine(co::in_schedule(Turn, logs_every_tick("second")));
    app.update();
    turn(&mut app);
    turn(&mut app);
    assert_eq!(logged(), "update first second first second");
}

#[test]
fn a_pause_holds_a_wait_in_fixed_time() {
    for frame in FRAMES {
        let mut app = fixed_app(frame);
        let sleep = async { Ok(steps_taken(co::sleep(0.5)).await) };
        let mut handle = app.start_coroutine(co::in_schedule(FixedUpdate, sleep));
        app.update();
        handle.pause();
        let before = app.world().resource::<Steps>().0;
        run(&mut app, 9);
        let held = app.world().resource::<Steps>().0 - before;
        handle.resume();
        ticks_until_finished(&mut app, &handle);
        assert_eq!(value(&mut handle), 32 + held, "{frame} ms");
    }
}

#[test]
fn a_stop_does_not_wait_for_the_schedule_to_run() {
    let mut app = fixed_app(250);
    let idle = app.start_coroutine(co::in_schedule(Turn, logs_when_stopped("cleanup")));
    let control = idle.control();
    let mut awaiter = app.start_coroutine(idle).claim();
    control.stop();
    app.update();
    assert_eq!(logged(), "cleanup");
    let result = awaiter.try_take().unwrap();
    assert_eq!(own_error(result), CoroutineError::Stopped);
}

#[test]
fn a_woken_coroutine_waits_for_its_own_schedule() {
    let mut app = fixed_app(250);
    let other = app.start_coroutine(co::ticks(1));
    let awaiter = app.start_coroutine(co::in_schedule(Turn, other));
    run(&mut app, 2);
    assert!(!awaiter.is_finished());
    let list = app.world().resource::<Coroutines>().list();
    assert!(list[0].to_string().contains(" in Turn: waiting"));
    turn(&mut app);
    assert!(awaiter.is_finished());
}

#[test]
fn real_time_is_counted_once_however_many_steps_a_frame_has() {
    for (frame, frames) in [(250, 2), (5, 100)] {
        let sleep = co::in_schedule(FixedUpdate, co::real::sleep(0.5));
        assert_eq!(finish(&mut fixed_app(frame), sleep).1, frames);
    }
}

#[test]
fn a_coroutine_can_run_a_schedule_that_stops_it() {
    let mut app = fixed_app(250);
    let outer = app.start_coroutine(async {
        let _guard = log_on_cleanup("cleanup");
        loop {
            co::next_frame().await;
            co::with_world(|world| world.run_schedule(Turn));
            log("ran");
        }
    });
    app.start_coroutine(co::in_schedule(Turn, async move {
        co::ticks(2).await;
        outer.stop();
    }));
    run(&mut app, 3);
    assert_eq!(logged(), "ran ran cleanup");
}

#[test]
fn two_futures_share_a_schedule_and_cannot_have_different_ones() {
    let mut app = fixed_app(250);
    let fixed = |count| co::in_schedule(FixedUpdate, co::ticks(count));
    let both = steps_taken(co::join(fixed(2), fixed(5)));
    assert_eq!(finish(&mut app, both).0, 5);

    let apart = async move { _ = co::join(fixed(2), co::in_schedule(Turn, forever())).await };
    let message = panic_message(|| app.start_coroutine(apart));
    assert!(message.contains("in `FixedUpdate` and `Turn` at once"));
}

#[test]
fn a_schedule_without_its_plugin_names_what_to_add() {
    let message = panic_message(|| app().start_coroutine(co::in_schedule(Last, forever())));
    assert!(message.contains("CoroutinePlugin::in_schedule(Last)"));
}
