use bevy::prelude::*;
use wayfarer_coroutine::prelude::*;

use crate::support::*;

#[test]
fn a_handle_gives_the_result_once() {
    let mut app = app();
    let mut handle = app.start_coroutine(async {
        co::next_frame().await;
        Ok(7)
    });
    assert!(handle.try_take().is_none() && !handle.is_finished());
    app.update();
    assert_eq!(value(&mut handle), 7);
    assert_eq!(own_error(handle.try_take().unwrap()), CoroutineError::Taken);
    assert!(handle.is_finished());
}

#[test]
fn awaiting_a_handle_resumes_in_the_tick_it_finishes() {
    let (result, ticks) = finish(&mut app(), async {
        let child = co::start(async {
            co::ticks(3).await;
            Ok("done")
        });
        child.await.unwrap()
    });
    assert_eq!((result, ticks), ("done", 3));
}

#[test]
fn awaiting_a_stopped_coroutine_gives_an_error() {
    let mut app = app();
    let target = app.start_coroutine(forever());
    let control = target.control();
    let mut awaiter = app.start_coroutine(target).claim();
    control.stop();
    app.update();
    assert_eq!(
        own_error(awaiter.try_take().unwrap()),
        CoroutineError::Stopped
    );
}

#[test]
fn without_the_world_a_stop_cleans_up_at_the_next_tick_and_never_resumes() {
    let mut app = app();
    app.start_coroutine(logs_every_tick("older"));
    let handle = app.start_coroutine(async {
        let _guard = log_on_cleanup("cleanup");
        logs_every_tick("resumed").await;
    });
    let control = handle.control();
    std::thread::spawn(move || control.stop()).join().unwrap();
    assert!(!handle.is_finished());
    app.update();
    assert_eq!(logged(), "cleanup older");
    assert!(handle.is_finished());
}

#[test]
fn stopping_before_the_start_runs_nothing() {
    let mut app = app();
    let queued = app
        .world_mut()
        .resource_mut::<Coroutines>()
        .start(async { log("ran") });
    let commanded = app
        .world_mut()
        .commands()
        .start_coroutine(async { log("ran") });
    for mut handle in [queued, commanded] {
        handle.stop();
        assert_eq!(
            own_error(handle.try_take().unwrap()),
            CoroutineError::Stopped
        );
    }
    app.world_mut().flush();
    assert_eq!(alive(&app), 0);
    app.update();
    assert_eq!((logged().as_str(), alive(&app)), ("", 0));
}

#[test]
fn an_old_handle_does_not_touch_the_next_coroutine_in_its_slot() {
    let mut app = app();
    let old = app.start_coroutine(co::ticks(1));
    old.stop_now(app.world_mut());
    let new = app.start_coroutine(co::ticks(3));
    old.pause();
    old.stop_now(app.world_mut());
    assert_eq!(ticks_until_finished(&mut app, &new), 3);
}

#[test]
fn a_coroutine_that_stops_itself_goes_on_to_its_next_pause() {
    for delay in [0, 1] {
        let mut app = app();
        let mut handle = app.start_coroutine(async move {
            let _guard = log_on_cleanup("cleanup");
            co::ticks(delay).await;
            co::current().stop();
            log("before");
            co::next_frame().await;
            log("after");
        });
        run(&mut app, delay as usize);
        assert_eq!(logged(), "before cleanup");
        assert_eq!(
            own_error(handle.try_take().unwrap()),
            CoroutineError::Stopped
        );
    }
}

#[test]
fn a_coroutine_stops_another_at_once_even_one_due_in_this_tick() {
    let mut app = app();
    let (sender, receiver) = async_channel::bounded::<CoroutineControl>(1);
    app.start_coroutine(async move {
        receiver.recv().await.unwrap().stop();
        log("stopper");
    });
    let victim = app.start_coroutine(async {
        let _guard = log_on_cleanup("cleanup");
        logs_every_tick("victim").await;
    });
    sender.try_send(victim.control()).unwrap();
    app.update();
    assert_eq!(logged(), "cleanup stopper");
}

#[test]
fn a_child_can_stop_the_parent_that_is_starting_it() {
    let mut app = app();
    app.start_coroutine(async {
        let parent = co::current();
        co::start(async move { parent.stop() });
        logs_when_stopped("parent").await;
    });
    assert_eq!((logged().as_str(), alive(&app)), ("parent", 0));
}

#[test]
fn a_pause_keeps_what_is_left_of_each_wait() {
    let mut app = app();
    let handles = [
        app.start_coroutine(co::sleep(1.0)),
        app.start_coroutine(co::ticks(4)),
        app.start_coroutine(co::real::sleep(1.0)),
        app.start_coroutine(async { co::Clock::start().until(1.0).await }),
        app.start_coroutine(co::over(1.0, EaseFunction::Linear, |_| ())),
    ];
    app.update();
    handles.iter().for_each(|handle| handle.pause());
    run(&mut app, 10);
    assert!(handles.iter().all(|handle| handle.is_paused()));
    handles.iter().for_each(|handle| handle.resume());
    run(&mut app, 2);
    assert_eq!(alive(&app), 5);
    app.update();
    assert_eq!(alive(&app), 0);
}

#[test]
fn a_wake_during_a_pause_is_kept_for_the_resume() {
    let mut app = app();
    let (sender, receiver) = async_channel::bounded(1);
    let mut handle = app.start_coroutine(async move { Ok(receiver.recv().await?) });
    handle.pause();
    sender.try_send(5).unwrap();
    run(&mut app, 2);
    assert!(!handle.is_finished());
    handle.resume();
    app.update();
    assert_eq!(value(&mut handle), 5);
}

#[test]
fn pausing_before_the_start_holds_the_first_step() {
    let mut app = app();
    let handle = app
        .world_mut()
        .commands()
        .start_coroutine(async { log("ran") });
    handle.pause();
    app.world_mut().flush();
    run(&mut app, 2);
    assert_eq!(logged(), "");
    handle.resume();
    app.update();
    assert_eq!(logged(), "ran");
}

#[test]
fn a_paused_coroutine_can_be_stopped() {
    let mut app = app();
    let handle = app.start_coroutine(logs_when_stopped("cleanup"));
    handle.pause();
    app.update();
    handle.stop();
    app.update();
    assert_eq!((logged().as_str(), handle.is_paused()), ("cleanup", false));
}

#[test]
fn a_borrowed_clock_ignores_its_makers_pause() {
    let mut app = app();
    let maker = app.start_coroutine(async {
        let clock = co::Clock::start();
        co::start(async move {
            clock.until(1.0).await;
            log(clock.elapsed_secs());
        });
        forever().await;
    });
    maker.pause();
    run(&mut app, 4);
    assert_eq!(logged(), "1");
}

#[test]
fn stop_all_cleans_up_newest_first() {
    for now in [true, false] {
        let mut app = app();
        app.start_coroutine(logs_when_stopped("old"));
        app.start_coroutine(logs_when_stopped("new"));
        let mut coroutines = app.world_mut().resource_mut::<Coroutines>();
        coroutines.start(async { log("queued") });
        if now {
            Coroutines::stop_all_now(app.world_mut());
        } else {
            coroutines.stop_all();
            app.update();
        }
        assert_eq!((logged().as_str(), alive(&app)), ("new old", 0));
        app.update();
        assert_eq!(logged(), "");
    }
}

#[test]
fn a_coroutine_can_stop_all_itself_included() {
    let mut app = app();
    app.start_coroutine(async {
        co::next_frame().await;
        co::with_world(Coroutines::stop_all_now);
        logs_when_stopped("self").await;
    });
    app.start_coroutine(logs_when_stopped("other"));
    app.update();
    assert_eq!((logged().as_str(), alive(&app)), ("other self", 0));
}
