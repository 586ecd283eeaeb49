use bevy::prelude::*;
use wayfarer_coroutine::prelude::*;

use crate::support::*;

#[derive(Message, Event, Clone)]
struct Alarm;

fn lines(world: &World) -> Vec<String> {
    let list = world.resource::<Coroutines>().list();
    list.iter().map(ToString::to_string).collect()
}

#[test]
fn the_list_tells_what_each_is_waiting_for_oldest_first() {
    let mut app = app();
    app.add_message::<Alarm>();
    app.start_coroutine(logs_every_tick("")).named("frame");
    app.start_coroutine(co::ticks(3)).named("ticks");
    app.start_coroutine(co::real::sleep(2.0)).named("real");
    app.start_coroutine(co::until(|_| false)).named("until");
    app.start_coroutine(co::event::<Alarm>()).named("event");
    let unnamed = app.start_coroutine(forever());
    app.start_coroutine(unnamed).named("awaiter");
    let mut guard = app.world_mut().spawn_empty();
    let owner = guard.id();
    guard
        .start_coroutine(async { Ok(co::timeout(1.75, co::message::<Alarm>()).await?) })
        .named("guard");
    app.start_coroutine(co::sleep(1.0)).named("held").pause();
    app.update();
    app.world_mut()
        .resource_mut::<Coroutines>()
        .start(forever())
        .named("queued");
    assert_eq!(
        lines(app.world()),
        [
            "frame: waiting for the next frame",
            "ticks: waiting for 2 ticks",
            "real: waiting for 1.75s of real time",
            "until: waiting for a condition",
            "event: waiting for event Alarm",
            "it::support::forever: waiting for a future",
            "awaiter: waiting for another coroutine",
            &format!("guard (owned by {owner}): waiting for message Alarm, 1.50s"),
            "held: paused, waiting for 1.00s",
            "queued: waiting for its start",
        ]
    );
}

#[test]
fn the_loser_of_a_race_is_not_listed() {
    let mut app = app();
    app.start_coroutine(async {
        co::race(co::join(co::sleep(9.0), co::next_frame()), async {}).await;
        co::ticks(1).await;
    })
    .named("racer");
    assert_eq!(lines(app.world()), ["racer: waiting for 1 tick"]);
}

#[test]
fn a_coroutine_sees_itself_running() {
    let mut app = app();
    app.start_coroutine(async {
        co::next_frame().await;
        log(co::with_world(|world| lines(world).concat()));
    })
    .named("curious");
    app.update();
    assert_eq!(logged(), "curious: running");
}
