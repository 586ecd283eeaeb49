use std::any::type_name;

use bevy::{ecs::component::Mutable, prelude::*};

use crate::{
    CoroutineControl, CoroutineError, CoroutineOutput, StartCoroutineExt, scope, start::HandleOf,
};

/// Runs `f` on the world, at once. It costs no frame.
#[inline]
#[track_caller]
pub fn with_world<R>(f: impl FnOnce(&mut World) -> R) -> R {
    scope::with_world(f)
}

/// Runs `f` on a resource, and marks it changed. To only read it, use [`with_world`].
///
/// # Panics
///
/// If the resource does not exist.
#[inline]
#[track_caller]
pub fn with_resource<T: Resource<Mutability = Mutable>, R>(f: impl FnOnce(&mut T) -> R) -> R {
    with_world(|world| f(&mut world.resource_mut()))
}

/// Runs `f` on a component of `entity`, and marks it changed. To only read it, use [`with_world`].
///
/// # Errors
///
/// If the entity does not exist or has no such component.
#[track_caller]
pub fn with_component<T: Component<Mutability = Mutable>, R>(
    entity: Entity,
    f: impl FnOnce(&mut T) -> R,
) -> Result<R> {
    with_world(|world| {
        let mut component = world
            .get_entity_mut(entity)
            .map_err(|_| CoroutineError::NoEntity(entity))?
            .into_mut()
            .ok_or(CoroutineError::NoComponent(entity, type_name::<T>()))?;
        Ok(f(&mut component))
    })
}

/// Runs a system once, at once, and applies its commands. Its `Local`s last from call to call.
///
/// As with [`World::run_system_cached`], it cannot capture: pass data with [`run_system_with`].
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
    use bevy::ecs::system::RegisteredSystemError::Failed;
    with_world(|world| world.run_system_cached_with(system, input)).map_err(|error| match error {
        Failed(error) => error,
        other => other.into(),
    })
}

/// Starts another coroutine, which runs at once to its first pause and outlives this one.
///
/// The handle has [claimed](crate::CoroutineHandle::claim) the result. For work that should stop
/// with this coroutine, await it or use [`join`](super::join) instead.
#[track_caller]
pub fn start<F>(future: F) -> HandleOf<F>
where
    F: Future<Output: CoroutineOutput> + Send + 'static,
{
    with_world(|world| world.start_coroutine(future)).claim()
}

/// The control of the running coroutine.
#[track_caller]
pub fn current() -> CoroutineControl {
    scope::with_slot(|_, slot| CoroutineControl(slot.record.clone()))
}

/// The entity that owns the running coroutine, if one does.
#[track_caller]
pub fn owner() -> Option<Entity> {
    scope::with_slot(|_, slot| slot.owner)
}
