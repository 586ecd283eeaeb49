use bevy::{ecs::schedule::SingleThreadedExecutor, prelude::*};
use wayfarer_coroutine::prelude::*;

use crate::support::*;

async fn fails_after(ticks: u64) -> Result {
    co::ticks(ticks).await;
    Err("broken".into())
}

#[test]
fn an_unclaimed_error_goes_to_bevys_handler_once() {
    let mut app = app();
    app.start_coroutine(fails_after(0));
    let mut kept = app.start_coroutine(async { fails_after(2).await });
    for expected in [1, 1, 0] {
        app.update();
        assert_eq!(reported(), vec!["broken"; expected]);
    }
    assert_eq!(
        own_error(kept.try_take().unwrap()),
        CoroutineError::Reported
    );
}

#[test]
fn bevys_default_handler_panics() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, CoroutinePlugin));
    app.start_coroutine(fails_after(1));
    assert!(panic_message(|| app.update()).contains("broken"));
}

#[test]
fn a_claimed_or_taken_error_stays_out_of_the_handler() {
    let mut app = app();
    let claimed_after_failing = app.start_coroutine(fails_after(0)).claim();
    let claimed = app.start_coroutine(fails_after(1)).claim();
    let mut asked = app.start_coroutine(fails_after(1));
    assert!(asked.try_take().is_none());
    run(&mut app, 3);
    for mut handle in [claimed_after_failing, claimed, asked] {
        assert_eq!(
            first_line(&handle.try_take().unwrap().unwrap_err()),
            "broken"
        );
    }
    app.update();
    assert!(reported().is_empty());
}

#[test]
fn dropping_a_handle_gives_its_claimed_error_to_the_handler() {
    let mut app = app();
    let failed = app.start_coroutine(fails_after(0)).claim();
    let failing = app.start_coroutine(fails_after(2)).claim();
    app.update();
    drop((failed, failing));
    run(&mut app, 2);
    assert_eq!(reported(), ["broken", "broken"]);
}

#[test]
fn an_error_passes_up_through_calls_and_handles_with_its_type() {
    let (result, _) = finish(&mut app(), async {
        let child = co::start(async {
            let _guard = log_on_cleanup("cleanup");
            co::next_frame().await;
            Ok("x".parse::<u8>()?)
        });
        co::ticks(3).await;
        child.await
    });
    assert!(result.unwrap_err().is::<std::num::ParseIntError>());
    assert_eq!((logged().as_str(), reported().len()), ("cleanup", 0));
}

#[test]
fn a_system_that_fails_gives_its_error() {
    fn system() -> Result {
        Err(CoroutineError::TimedOut.into())
    }
    let (result, _) = finish(&mut app(), async { co::run_system::<(), _>(system) });
    assert_eq!(own_error(result), CoroutineError::TimedOut);
}

/// Runs one tick, and repairs what a panic does to Bevy's schedule and executor.
fn tick_catching_panic(app: &mut App) -> String {
    let world = app.world_mut();
    world.schedule_scope(Update, |world, schedule| {
        let message = panic_message(|| schedule.run(world));
        schedule.set_executor(SingleThreadedExecutor::new());
        message
    })
}

#[test]
fn a_panic_mid_poll_cleans_up_propagates_and_spares_the_others() {
    let mut app = app();
    app.start_coroutine(logs_every_tick("before"));
    let mut handle = app.start_coroutine(async {
        let _outer = log_on_cleanup("outer");
        let _inner = log_on_cleanup("inner");
        co::ticks(2).await;
        co::with_world::<()>(|_| panic!("boom"));
    });
    app.start_coroutine(logs_every_tick("after"));
    app.update();
    assert_eq!(logged(), "before after");

    assert_eq!(tick_catching_panic(&mut app), "boom");
    assert_eq!(logged(), "before inner outer");
    assert_eq!(
        own_error(handle.try_take().unwrap()),
        CoroutineError::Panicked
    );
    app.update();
    assert_eq!(logged(), "before after");
}

#[test]
fn a_panic_in_a_nested_start_ends_both_and_leaves_no_world_behind() {
    let mut app = app();
    let parent = async {
        let _guard = log_on_cleanup("parent");
        co::start(async { panic!("boom") });
    };
    assert_eq!(panic_message(|| app.start_coroutine(parent)), "boom");
    assert_eq!((logged().as_str(), alive(&app)), ("parent", 0));
    assert!(panic_message(|| co::with_world(|_| ())).contains("outside"));
}

#[test]
fn cleanups_that_panic_do_not_abort_or_skip_the_rest() {
    let mut app = app();
    let handle = app.start_coroutine(async {
        let _last = log_on_cleanup("last");
        let _second = co::cleanup(|_| panic!("second"));
        let _first = co::cleanup(|_| panic!("first"));
        forever().await;
    });
    assert_eq!(panic_message(|| handle.stop_now(app.world_mut())), "first");
    assert_eq!((logged().as_str(), alive(&app)), ("last", 0));
}
