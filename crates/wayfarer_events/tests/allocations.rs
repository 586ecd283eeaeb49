//! Idle and waiting events allocate nothing.

#[path = "../../wayfarer_coroutine/tests/support/heap.rs"]
mod heap;

use bevy::{ecs::schedule::SingleThreadedExecutor, prelude::*};
use wayfarer_events::prelude::*;

#[test]
fn idle_and_waiting_events_allocate_nothing() {
    let events: String = (0..100)
        .map(|n| {
            format!(
                r#"(name: "idle{n}", conditions: ["not variable_set off", "variable_is n,>,0"], actions: ["say {{n}}"]),
                   (name: "formula{n}", conditions: ["{{max(n, 0) * 2 > 1 or off}}"]),
                (name: "bound{n}", conditions: ["variable_is n,>,{{off + 1}}"]),
                (name: "pause{n}", background: true, locals: {{"n": 1}}, actions: ["wait {{n * 1000}}"]),
                (name: "wait{n}", background: true, actions: ["lock_controls", "wait 1000"]),
                   (name: "talk{n}", actions: ["dialog Hello"]),"#
            )
        })
        .collect();
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, EventsPlugin))
        .add_events("a.events.ron", format!("(events: [{events}])"))
        .edit_schedule(Update, |schedule| {
            _ = schedule.set_executor(SingleThreadedExecutor::new())
        });
    (0..3).for_each(|_| app.update());
    let allocations_of_a_frame =
        |app: &mut App| heap::measure(|| app.world_mut().run_schedule(Update)).allocations;

    assert_eq!(app.world().resource::<EventEngine>().running().count(), 201);
    assert_eq!(allocations_of_a_frame(&mut app), 0);
    app.world_mut().resource_mut::<Variables>().set("n", 1);
    assert_ne!(
        allocations_of_a_frame(&mut app),
        0,
        "the count sees the engine"
    );
}
