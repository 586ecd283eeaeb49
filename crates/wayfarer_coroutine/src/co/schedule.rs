use std::{future::poll_fn, pin::pin};

use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};

use crate::{
    scheduler::{Id, TimelineId},
    scope,
};

/// Runs `future` in the ticks of `schedule`, on the `Time` that a system there would read.
///
/// Start it as a coroutine, or await it inside one. Entering and leaving cost no tick.
///
/// ```
/// # use bevy::prelude::*;
/// # use wayfarer_coroutine::prelude::*;
/// async fn dash(runner: Entity, velocity: Vec3) -> Result {
///     for _ in 0..16 {
///         let step = velocity * co::next_frame().await;
///         co::with_component(runner, |at: &mut Transform| at.translation += step)?;
///     }
///     Ok(())
/// }
///
/// let mut app = App::new();
/// app.add_plugins((MinimalPlugins, CoroutinePlugin, CoroutinePlugin::in_schedule(FixedUpdate)));
/// let runner = app.world_mut().spawn(Transform::default()).id();
/// app.start_coroutine(co::in_schedule(FixedUpdate, dash(runner, Vec3::X)));
/// ```
///
/// The whole coroutine moves, so whatever is joined or raced with this runs in `schedule` too. Its
/// clocks and timeouts go on from where they stood.
///
/// # Panics
///
/// If [`CoroutinePlugin::in_schedule`](crate::CoroutinePlugin::in_schedule) has not been added for
/// `schedule`, or if a future joined or raced with this one is in a different schedule.
pub async fn in_schedule<F: Future>(schedule: impl ScheduleLabel, future: F) -> F::Output {
    let _visit = Visit::begin(schedule.intern());
    let mut future = pin!(future);
    poll_fn(|cx| scope::inside_visit(|| future.as_mut().poll(cx))).await
}

/// Keeps a coroutine in a schedule until it is dropped.
struct Visit {
    coroutine: Id,
    timeline: TimelineId,
}

impl Visit {
    fn begin(schedule: InternedScheduleLabel) -> Self {
        scope::with_scheduler(|scheduler, coroutine| {
            let Some(timeline) = scheduler.find_timeline(schedule) else {
                panic!(
                    "coroutines do not run in `{schedule:?}`; \
                     add `CoroutinePlugin::in_schedule({schedule:?})` to the app"
                );
            };
            let (seat, slot) = scheduler.get(coroutine.slot);
            let has_sibling = slot.visits().len() > scope::enclosing_visits();
            assert!(
                !has_sibling || seat.timeline == timeline,
                "a coroutine cannot be in `{:?}` and `{schedule:?}` at once; \
                 give one of the two a coroutine of its own with `co::start`",
                scheduler.timeline(seat.timeline).schedule,
            );
            scheduler.edit_visits(coroutine.slot, |visits| visits.push(timeline));
            Self {
                coroutine,
                timeline,
            }
        })
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        scope::try_with_scheduler(|scheduler, current| {
            if current == self.coroutine {
                scheduler.edit_visits(current.slot, |visits| {
                    if let Some(index) = visits.iter().rposition(|it| *it == self.timeline) {
                        visits.remove(index);
                    }
                });
            }
        });
    }
}
