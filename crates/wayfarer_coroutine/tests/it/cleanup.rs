use bevy::prelude::*;
use wayfarer_coroutine::prelude::*;

use crate::support::*;

#[test]
fn stopping_cleans_up_innermost_first_exactly_once_with_the_world() {
    #[derive(Resource)]
    struct Cleaned;
    let mut app = app();
    let handle = app.start_coroutine(async {
        let _outermost = co::cleanup(|world| world.insert_resource(Cleaned));
        let _outer = log_on_cleanup("outer");
        let _middle = log_on_cleanup("middle");
        logs_when_stopped("inner").await;
    });
    handle.stop_now(app.world_mut());
    assert_eq!(logged(), "inner middle outer");
    assert!(app.world().contains_resource::<Cleaned>());
    handle.stop_now(app.world_mut());
    app.update();
    assert_eq!(logged(), "");
}

#[test]
fn a_cleanup_runs_when_its_scope_ends_unless_dismissed() {
    finish(&mut app(), async {
        {
            let _guard = log_on_cleanup("scope");
        }
        co::cleanup(|_| log("dismissed")).dismiss();
        log("end");
    });
    assert_eq!(logged(), "scope end");
}

#[test]
fn a_guard_dropped_while_the_world_is_held_runs_in_order_soon_after() {
    let mut app = app();
    app.start_coroutine(async {
        let [first, second, third] = ["first", "second", "third"].map(log_on_cleanup);
        co::with_world(|_| drop(first));
        drop(second);
        co::with_world(|_| drop(third));
        forever().await;
    });
    assert_eq!(logged(), "first second third");
}

#[test]
fn a_cleanup_can_start_and_stop_coroutines() {
    let mut app = app();
    let other = app.start_coroutine(logs_when_stopped("other")).control();
    let handle = app.start_coroutine(async move {
        let this = co::current();
        let _guard = co::cleanup(move |world| {
            other.stop_now(world);
            this.stop_now(world);
            world.start_coroutine(logs_every_tick("heir"));
            log("cleaned");
        });
        forever().await;
    });
    handle.stop();
    app.update();
    assert_eq!((logged().as_str(), alive(&app)), ("other cleaned heir", 1));
}

#[test]
fn what_a_cleanup_starts_survives_stop_all() {
    let mut app = app();
    app.start_coroutine(async {
        let _guard = co::cleanup(|world| drop(world.start_coroutine(forever())));
        forever().await;
    });
    Coroutines::stop_all_now(app.world_mut());
    app.update();
    assert_eq!(alive(&app), 1);
}

#[test]
fn a_long_chain_of_stops_does_not_overflow_the_stack() {
    let mut app = app();
    let mut last = app.start_coroutine(logs_when_stopped("end")).control();
    for _ in 0..20_000 {
        let link = async move {
            let _guard = co::cleanup(move |world| last.stop_now(world));
            forever().await;
        };
        last = app.start_coroutine(link).control();
    }
    last.stop();
    app.update();
    assert_eq!((logged().as_str(), alive(&app)), ("end", 0));
}

#[test]
fn dropping_the_app_drops_futures_and_skips_cleanups() {
    struct Plain;
    impl Drop for Plain {
        fn drop(&mut self) {
            log("dropped");
        }
    }
    let mut app = app();
    let owned = app.world_mut().spawn_empty().start_coroutine(async {
        let _plain = Plain;
        logs_when_stopped("cleanup").await;
    });
    let queued = app
        .world_mut()
        .resource_mut::<Coroutines>()
        .start(forever());
    drop(app);
    assert_eq!(logged(), "dropped");
    for mut handle in [owned, queued] {
        handle.stop();
        assert_eq!(
            own_error(handle.try_take().unwrap()),
            CoroutineError::Stopped
        );
    }
}

#[test]
fn a_coroutine_can_remove_the_resource() {
    let mut app = app();
    let handle = app.start_coroutine(async {
        co::next_frame().await;
        co::with_world(World::remove_resource::<Coroutines>);
        forever().await;
    });
    run(&mut app, 2);
    assert!(handle.is_finished());
}
