//! Systems and queries, whose state belongs to the coroutine that runs them.

use std::{any::Any, future::poll_fn, panic::Location, task::Poll};

use bevy::{
    ecs::{
        query::{QueryData, QueryFilter},
        system::{RegisteredSystemError, RunSystemError, SystemIn, SystemState},
    },
    prelude::*,
};

use super::with_world;
use crate::{scheduler::Wait, scope};

/// Runs a system once, at once, and applies its commands.
///
/// Each coroutine has its own copy of the system's state (`Local`s, message cursors and what counts
/// as `Changed`), which lasts from call to call. The system cannot capture: pass data with
/// [`run_system_with`].
///
/// # Errors
///
/// If the system fails, or its parameters cannot be had.
#[track_caller]
pub fn run_system<O: 'static, M>(system: impl IntoSystem<(), O, M> + 'static) -> Result<O> {
    run_system_with(system, ())
}

/// [`run_system`] for a system that takes an input.
///
/// # Errors
///
/// If the system fails, or its parameters cannot be had.
#[track_caller]
pub fn run_system_with<I: SystemInput + 'static, O: 'static, M>(
    system: impl IntoSystem<I, O, M> + 'static,
    input: I::Inner<'_>,
) -> Result<O> {
    assert_captures_nothing(&system);
    let create = |world: &mut World| initialize(system, world);
    let ran = with_cached(None, create, |system, world| run(system, input, world));
    ran.map_err(|error| match error {
        RunSystemError::Failed(error) => error,
        RunSystemError::Skipped(error) => RegisteredSystemError::<I, O>::Skipped(error).into(),
    })
}

/// A system is cached by its type, so a later call's captures would be ignored.
fn assert_captures_nothing<S>(_: &S) {
    const {
        assert!(
            size_of::<S>() == 0,
            "`co::run_system` cannot capture or take a function pointer; use `co::run_system_with`"
        );
    }
}

/// Runs `f` on a query, at once. Unlike a system given to [`run_system`], `f` may borrow.
///
/// The query is cached for this coroutine and this place in the code, so `Changed` and `Added` mean
/// since this coroutine last made this call.
///
/// ```
/// # use bevy::prelude::*;
/// # use wayfarer_coroutine::prelude::*;
/// # #[derive(Component)]
/// # struct Leaf;
/// async fn blow(wind: Vec3) {
///     loop {
///         let step = wind * co::next_frame().await;
///         co::with_query(|mut leaves: Query<&mut Transform, With<Leaf>>| {
///             leaves.iter_mut().for_each(|mut at| at.translation += step);
///         });
///     }
/// }
/// ```
#[track_caller]
pub fn with_query<D: QueryData + 'static, F: QueryFilter + 'static, R>(
    f: impl FnOnce(Query<D, F>) -> R,
) -> R {
    let create = SystemState::<Query<D, F>>::new;
    with_cached(Some(Location::caller()), create, |state, world| {
        f(state.get_mut(world).expect("a query is always valid"))
    })
}

/// Waits until a system answers `true`. Any run condition will do.
///
/// The system is run at once and then every tick, with state of its own, and may capture. A tick in
/// which Bevy would skip it, as for a `Single` with no match, counts as `false`.
///
/// # Errors
///
/// If the system fails, or its parameters cannot be had.
pub async fn until_system<M>(system: impl IntoSystem<(), bool, M>) -> Result {
    until_answer(system, |holds| holds.then_some(())).await
}

/// Waits until a system answers `Some`, and gives the value. See [`until_system`].
///
/// # Errors
///
/// If the system fails, or its parameters cannot be had.
pub async fn until_some<T, M>(system: impl IntoSystem<(), Option<T>, M>) -> Result<T> {
    until_answer(system, |answer| answer).await
}

async fn until_answer<O, T, M>(
    system: impl IntoSystem<(), O, M>,
    accept: fn(O) -> Option<T>,
) -> Result<T> {
    let mut system = with_world(|world| initialize(system, world));
    poll_fn(
        |cx| match with_world(|world| run(&mut system, (), world)).map(accept) {
            Ok(Some(answer)) => Poll::Ready(Ok(answer)),
            Err(RunSystemError::Failed(error)) => Poll::Ready(Err(error)),
            Ok(None) | Err(RunSystemError::Skipped(_)) => scope::wait_for(cx, Wait::Condition),
        },
    )
    .await
}

fn initialize<I: SystemInput, O, M, S: IntoSystem<I, O, M>>(
    system: S,
    world: &mut World,
) -> S::System {
    let mut system = IntoSystem::into_system(system);
    system.initialize(world);
    system
}

/// Unlike `System::run`, this applies the commands of a system that fails, as a schedule does.
fn run<S: System>(
    system: &mut S,
    input: SystemIn<'_, S>,
    world: &mut World,
) -> Result<S::Out, RunSystemError> {
    let output = system.run_without_applying_deferred(input, world);
    system.apply_deferred(world);
    output
}

/// Lends `f` the running coroutine's own `T` for `place`, which `create` makes the first time.
#[track_caller]
fn with_cached<T: Any + Send, R>(
    place: Option<&'static Location<'static>>,
    create: impl FnOnce(&mut World) -> T,
    f: impl FnOnce(&mut T, &mut World) -> R,
) -> R {
    // It is taken out meanwhile, since `f` may start coroutines.
    let cached = scope::with_slot(|_, slot| slot.cache().take(place));
    let (value, output) = with_world(|world| {
        let mut value = cached.unwrap_or_else(|| Box::new(create(world)));
        let output = f(&mut value, world);
        (value, output)
    });
    scope::with_slot(|_, slot| slot.cache().put(place, value));
    output
}
