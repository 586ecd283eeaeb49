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

/// Runs `f` on a resource, and marks it changed. To only read it, use [`read_resource`].
///
/// # Panics
///
/// If the resource does not exist.
#[inline]
#[track_caller]
pub fn with_resource<T: Resource<Mutability = Mutable>, R>(f: impl FnOnce(&mut T) -> R) -> R {
    with_world(
        |world| match scope::with_resource_cache(|cache| cache.get(world)) {
            Some(mut resource) => f(&mut resource),
            None => f(&mut world.resource_mut()),
        },
    )
}

/// Runs `f` on a component of `entity`, and marks it changed. To only read it, use [`read_component`].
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

/// Reads a resource, without marking it changed.
///
/// # Panics
///
/// If the resource does not exist.
#[inline]
#[track_caller]
pub fn read_resource<T: Resource, R>(f: impl FnOnce(&T) -> R) -> R {
    with_world(|world| f(world.resource()))
}

/// Reads a component of `entity`, without marking it changed.
///
/// # Errors
///
/// If the entity does not exist or has no such component.
#[track_caller]
pub fn read_component<T: Component, R>(entity: Entity, f: impl FnOnce(&T) -> R) -> Result<R> {
    with_world(|world| {
        let component = world
            .get_entity(entity)
            .map_err(|_| CoroutineError::NoEntity(entity))?
            .get()
            .ok_or(CoroutineError::NoComponent(entity, type_name::<T>()))?;
        Ok(f(component))
    })
}

/// Tells the compiler that an `async` block returns Bevy's [`Result`], and does nothing else.
///
/// It cannot infer that from a block that only ends by `?`:
///
/// ```
/// # use bevy::prelude::*;
/// # use wayfarer_coroutine::prelude::*;
/// # fn spin(mut commands: Commands, coin: Entity) {
/// commands.start_coroutine(co::fallible(async move {
///     loop {
///         let delta = co::next_frame().await;
///         co::with_component(coin, |at: &mut Transform| at.rotate_y(delta))?;
///     }
/// }));
/// # }
/// ```
pub fn fallible<F: Future<Output = Result>>(future: F) -> F {
    future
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
