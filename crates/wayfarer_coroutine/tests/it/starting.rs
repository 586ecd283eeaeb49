use bevy::prelude::*;
use wayfarer_coroutine::prelude::*;

use crate::support::*;

async fn two_steps() {
    log("first");
    co::next_frame().await;
    log("second");
}

#[test]
fn with_the_world_at_hand_it_runs_at_once_to_its_first_pause() {
    let mut app = app();
    app.start_coroutine(two_steps());
    app.world_mut().start_coroutine(two_steps());
    app.world_mut().spawn_empty().start_coroutine(two_steps());
    assert_eq!(logged(), "first first first");
    app.update();
    assert_eq!(logged(), "second second second");
    assert_eq!(alive(&app), 0);
}

#[test]
fn a_command_starts_it_when_applied() {
    let mut app = app();
    let mut commands = app.world_mut().commands();
    commands.start_coroutine(two_steps());
    commands.spawn_empty().start_coroutine(two_steps());
    assert_eq!(logged(), "");
    app.world_mut().flush();
    assert_eq!(logged(), "first first");
}

#[test]
fn the_resource_starts_it_at_the_next_tick() {
    let mut app = app();
    app.world_mut()
        .resource_mut::<Coroutines>()
        .start(two_steps());
    assert_eq!((logged().as_str(), alive(&app)), ("", 1));
    app.update();
    assert_eq!(logged(), "first");
    app.update();
    assert_eq!(logged(), "second");
}

#[test]
fn the_resource_works_inside_a_tick() {
    let mut app = app();
    app.start_coroutine(async {
        co::next_frame().await;
        co::with_resource(|coroutines: &mut Coroutines| {
            coroutines.start(two_steps());
            log(coroutines.len());
        });
    });
    app.update();
    assert_eq!(logged(), "2");
    app.update();
    assert_eq!(logged(), "first");
}

#[test]
fn a_coroutine_starts_another_at_once_which_outlives_it() {
    let mut app = app();
    app.start_coroutine(async {
        co::next_frame().await;
        co::start(two_steps());
        log("parent");
    });
    app.update();
    assert_eq!(logged(), "first parent");
    app.update();
    assert_eq!(logged(), "second");
}

#[test]
fn starting_another_does_not_disturb_the_starters_own_waits() {
    let start = async {
        co::start(forever());
    };
    assert_eq!(finish(&mut app(), co::join(co::next_frame(), start)).1, 1);
}

#[test]
fn an_endless_loop_needs_no_return_type() {
    let mut app = app();
    app.start_coroutine(async {
        loop {
            log(co::next_frame().await);
        }
    });
    run(&mut app, 2);
    assert_eq!(logged(), "0.25 0.25");
}

#[test]
fn world_access_calls_and_systems_cost_no_frame() {
    #[derive(Resource)]
    struct Score(u32);
    fn add(In(points): In<u32>, mut score: ResMut<Score>, mut calls: Local<u32>) -> u32 {
        score.0 += points;
        *calls += 1;
        *calls
    }
    async fn add_twice() -> Result<u32> {
        co::run_system_with(add, 10)?;
        co::run_system_with(add, 100)
    }
    let (result, ticks) = finish(&mut app(), async {
        co::run_system(|mut commands: Commands| commands.insert_resource(Score(1))).unwrap();
        let calls = add_twice().await.unwrap();
        (calls, co::with_resource(|score: &mut Score| score.0))
    });
    assert_eq!((result, ticks), ((2, 111), 0));
}

#[test]
fn ready_coroutines_run_in_the_order_they_were_started() {
    let mut app = app();
    // Free slots, so that slot order is not start order.
    let fillers = [(); 4].map(|()| app.start_coroutine(forever()));
    fillers
        .iter()
        .for_each(|filler| filler.stop_now(app.world_mut()));
    let (sender, receiver) = async_channel::bounded(1);
    app.start_coroutine(async {
        co::sleep(0.25).await;
        log("a");
    });
    app.start_coroutine(logs_every_tick("b"));
    app.start_coroutine(async move {
        receiver.recv().await.unwrap();
        log("c");
    });
    app.start_coroutine(async {
        co::sleep(0.1).await;
        log("d");
    });
    app.start_coroutine(async {
        co::ticks(1).await;
        log("e");
    });
    sender.try_send(()).unwrap();
    app.update();
    assert_eq!(logged(), "a b c d e");
}

#[test]
fn two_apps_on_one_thread_keep_apart() {
    #[derive(Resource)]
    struct Label(&'static str);
    let [mut left, mut right] = ["left", "right"].map(|label| {
        let mut app = app();
        app.insert_resource(Label(label)).start_coroutine(async {
            loop {
                co::sleep(0.5).await;
                log(co::with_resource(|label: &mut Label| label.0));
            }
        });
        app
    });
    left.update();
    right.update();
    assert_eq!(logged(), "");
    right.update();
    left.update();
    assert_eq!(logged(), "right left");
}

#[test]
fn an_app_can_live_and_die_inside_a_coroutine_of_another() {
    let mut outer = app();
    let nested = || {
        let mut inner = app();
        set_frame(&mut inner, std::time::Duration::from_millis(125));
        inner.start_coroutine(logs_when_stopped("inner cleanup on the outer world"));
        finish(&mut inner, co::next_frame()).0
    };
    let both = finish(
        &mut outer,
        async move { (nested(), co::next_frame().await) },
    );
    assert_eq!(both, ((0.125, 0.25), 1));
    assert_eq!(logged(), "");
}

#[test]
fn stopping_with_the_wrong_world_stops_nothing_there() {
    let (mut home, mut other) = (app(), app());
    let stopped = home.start_coroutine(logs_when_stopped("home"));
    other.start_coroutine(logs_when_stopped("other"));
    stopped.stop_now(other.world_mut());
    assert_eq!(logged(), "");
    home.update();
    assert_eq!(logged(), "home");
}
