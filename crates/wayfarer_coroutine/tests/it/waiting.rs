use std::time::Duration;

use bevy::prelude::*;
use wayfarer_coroutine::prelude::*;

use crate::support::*;

#[test]
fn seconds_take_at_least_one_tick() {
    for (seconds, ticks) in [
        (0.0, 1),
        (0.25, 1),
        (0.3, 2),
        (1.0, 4),
        (-1.0, 1),
        (f32::NAN, 1),
    ] {
        assert_eq!(finish(&mut app(), co::sleep(seconds)).1, ticks, "{seconds}");
    }
    assert_eq!(finish(&mut app(), co::sleep(Duration::from_secs(2))).1, 8);
}

#[test]
fn float_rounding_costs_no_frame() {
    let mut app = app();
    set_frame(&mut app, Duration::from_millis(100));
    for tenths in 1..=30_u8 {
        let sleep = co::sleep(f32::from(tenths) / 10.0);
        assert_eq!(finish(&mut app, sleep).1, usize::from(tenths));
    }
}

#[test]
fn the_longest_waits_do_not_wrap_around() {
    let mut app = app();
    app.start_coroutine(co::sleep(f32::INFINITY));
    app.start_coroutine(co::sleep(Duration::MAX));
    app.start_coroutine(co::ticks(u64::MAX));
    run(&mut app, 3);
    assert_eq!(alive(&app), 3);
}

#[test]
fn ticks_take_exactly_that_many() {
    for count in 0..5 {
        assert_eq!(finish(&mut app(), co::ticks(count)).1 as u64, count);
    }
}

#[test]
fn the_next_frame_gives_that_frames_delta() {
    let mut app = app();
    let mut handle = app.start_coroutine(async { Ok(co::next_frame().await) });
    set_frame(&mut app, Duration::from_millis(125));
    app.update();
    assert_eq!(value(&mut handle), 0.125);
}

#[test]
fn two_equal_waits_both_end() {
    let mut app = app();
    app.start_coroutine(co::sleep(0.5));
    app.start_coroutine(co::sleep(0.5));
    assert_eq!(
        finish(&mut app, co::join(co::sleep(0.5), co::sleep(0.5))).1,
        2
    );
    assert_eq!(alive(&app), 0);
}

#[test]
fn a_clock_counts_from_its_creation() {
    let (elapsed, _) = finish(&mut app(), async {
        co::sleep(1.0).await;
        let clock = co::Clock::start();
        co::ticks(2).await;
        co::with_world(|_| clock.elapsed_secs())
    });
    assert_eq!(elapsed, 0.5);
}

#[test]
fn a_clock_does_not_drift_where_sleeps_do() {
    let on_the_clock = |period: f32| async move {
        let clock = co::Clock::start();
        for beat in 1..=10_u8 {
            clock.until(f32::from(beat) * period).await;
        }
    };
    let by_sleeping = async {
        for _ in 0..10 {
            co::sleep(0.3).await;
        }
    };
    assert_eq!(finish(&mut app(), on_the_clock(0.3)).1, 12);
    assert_eq!(finish(&mut app(), on_the_clock(0.1)).1, 4);
    assert_eq!(finish(&mut app(), by_sleeping).1, 20);
}

#[test]
fn a_condition_is_checked_at_once_and_then_every_tick() {
    let on_check = |nth| {
        let mut checks = 0;
        co::until(move |_| {
            checks += 1;
            checks == nth
        })
    };
    assert_eq!(finish(&mut app(), on_check(1)).1, 0);
    assert_eq!(finish(&mut app(), on_check(4)).1, 3);
}

#[test]
fn pausing_virtual_time_holds_every_virtual_wait() {
    let mut app = app();
    app.start_coroutine(co::sleep(0.0));
    app.start_coroutine(co::sleep(0.25));
    app.start_coroutine(co::ticks(1));
    app.start_coroutine(async { log(co::next_frame().await) });
    virtual_time(&mut app).pause();
    run(&mut app, 5);
    assert_eq!(alive(&app), 4);
    virtual_time(&mut app).unpause();
    app.update();
    assert_eq!((alive(&app), logged().as_str()), (0, "0.25"));
}

#[test]
fn real_waits_and_conditions_go_on_while_virtual_time_is_paused() {
    let mut app = app();
    virtual_time(&mut app).pause();
    assert_eq!(finish(&mut app, co::real::next_frame()), (0.25, 1));
    assert_eq!(finish(&mut app, co::real::ticks(3)).1, 3);
    assert_eq!(finish(&mut app, co::real::sleep(0.5)).1, 2);
    assert_eq!(
        finish(&mut app, co::real::timeout(0.5, co::sleep(0.0))),
        (Err(CoroutineError::TimedOut), 2)
    );
    assert_eq!(
        finish(&mut app, co::real::over(1.0, EaseFunction::Linear, |_| ())).1,
        4
    );
    assert_eq!(
        finish(&mut app, async { co::Clock::start_real().until(1.0).await }).1,
        4
    );
    let later = app.world().resource::<Time<Real>>().elapsed_secs() + 0.5;
    let is_later = move |world: &mut World| world.resource::<Time<Real>>().elapsed_secs() >= later;
    assert_eq!(finish(&mut app, co::until(is_later)).1, 2);
}

#[test]
fn virtual_waits_follow_the_games_speed() {
    let mut app = app();
    virtual_time(&mut app).set_relative_speed(2.0);
    assert_eq!(finish(&mut app, co::sleep(1.0)).1, 2);
    assert_eq!(finish(&mut app, co::real::sleep(1.0)).1, 4);
}

#[test]
fn no_time_passes_while_the_set_does_not_run() {
    #[derive(Resource)]
    struct Open;
    let mut app = app();
    app.configure_sets(Update, CoroutineSystems.run_if(resource_exists::<Open>));
    let sleeper = app.start_coroutine(co::sleep(0.5));
    run(&mut app, 9);
    app.insert_resource(Open);
    assert_eq!(ticks_until_finished(&mut app, &sleeper), 2);
}

#[test]
fn over_follows_a_curve_from_its_start_to_exactly_its_end() {
    let mut app = app();
    assert_eq!(
        finish(&mut app, co::over(1.0, EaseFunction::QuadraticIn, log)).1,
        4
    );
    assert_eq!(logged(), "0 0.0625 0.25 0.5625 1");
    let line = EasingCurve::new(10.0_f32, 18.0, EaseFunction::Linear);
    assert_eq!(finish(&mut app, co::over(0.4, line, log)).1, 2);
    assert_eq!(logged(), "10 15 18");
    assert_eq!(
        finish(&mut app, co::over(0.0, EaseFunction::Linear, log)).1,
        1
    );
    assert_eq!(logged(), "0 1");
}

#[test]
fn over_ends_at_the_first_error() {
    let step = |t| {
        if t < 0.5 {
            Ok(())
        } else {
            Err("halfway".into())
        }
    };
    let (result, ticks) = finish(&mut app(), co::over(1.0, EaseFunction::Linear, step));
    assert_eq!(
        (first_line(&result.unwrap_err()).as_str(), ticks),
        ("halfway", 2)
    );
}
