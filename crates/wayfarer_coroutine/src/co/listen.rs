//! Waits for what Bevy announces: messages, observer events and assets.

use std::{
    any::type_name,
    future::poll_fn,
    marker::PhantomData,
    pin::pin,
    sync::{Arc, Mutex},
    task::Poll,
};

use async_channel::Receiver;
use bevy::{asset::AssetPath, prelude::*};

use super::with_world;
use crate::{CoroutineError, Coroutines, backlog::Backlog, record::lock, scheduler::Wait, scope};

/// Waits for the next message of type `M`. To miss none in a loop, keep a [`MessageListener`].
///
/// # Panics
///
/// If the message type has not been added to the app.
pub async fn message<M: Message + Clone>() -> M {
    let mut cursor = with_world(|world| messages::<M>(world).get_cursor_current());
    next_message(|messages| cursor.read(messages).next().cloned()).await
}

/// Keeps, in order, every message of one type from its creation until it is dropped.
///
/// Unlike a `MessageReader` it misses none, however long its coroutine is paused or busy.
#[derive(Debug)]
pub struct MessageListener<M: Message> {
    backlog: Arc<Mutex<Backlog<M>>>,
    /// Keeps the released auto traits, which follow those of `M`.
    message: PhantomData<M>,
}

impl<M: Message + Clone> MessageListener<M> {
    /// Starts listening.
    ///
    /// # Panics
    ///
    /// If the message type has not been added to the app.
    #[track_caller]
    pub fn start() -> Self {
        with_world(|world| {
            let cursor = messages::<M>(world).get_cursor_current();
            Self {
                backlog: world.resource::<Coroutines>().backlogs.add(cursor),
                message: PhantomData,
            }
        })
    }

    /// Gives the next message, pausing only if there is none yet.
    pub async fn next(&mut self) -> M {
        next_message(|messages| lock(&self.backlog).next(messages)).await
    }
}

fn next_message<M: Message>(
    mut read: impl FnMut(&Messages<M>) -> Option<M>,
) -> impl Future<Output = M> {
    poll_fn(move |cx| match with_world(|world| read(messages(world))) {
        Some(message) => Poll::Ready(message),
        None => scope::wait_for(cx, Wait::Message(type_name::<M>)),
    })
}

fn messages<M: Message>(world: &World) -> &Messages<M> {
    world.get_resource().unwrap_or_else(|| {
        let name = ShortName::of::<M>();
        panic!("a coroutine waits for an unknown message; call `app.add_message::<{name}>()` first")
    })
}

/// Waits for the next observer event of type `E`. To miss none in a loop, keep an [`EventListener`].
///
/// # Errors
///
/// If something despawns the observer that it listens with.
pub async fn event<E: Event + Clone>() -> Result<E> {
    EventListener::start().next().await
}

/// Waits for the next event of type `E` that reaches `entity`.
///
/// # Errors
///
/// If the entity does not exist, or is despawned first.
pub async fn entity_event<E: EntityEvent + Clone>(entity: Entity) -> Result<E> {
    EventListener::start_on(entity).next().await
}

/// Keeps, in order, every observer event of one type from its creation until it is dropped.
#[derive(Debug)]
pub struct EventListener<E> {
    events: Receiver<E>,
    observer: Option<Entity>,
    /// The entity whose despawning ends the events.
    source: Entity,
}

impl<E: Event + Clone> EventListener<E> {
    /// Starts listening.
    #[track_caller]
    pub fn start() -> Self {
        Self::observe(None)
    }

    /// Starts listening for the events that reach `entity`.
    #[track_caller]
    pub fn start_on(entity: Entity) -> Self
    where
        E: EntityEvent,
    {
        Self::observe(Some(entity))
    }

    #[track_caller]
    fn observe(target: Option<Entity>) -> Self {
        // The observer holds the only sender, so the channel closes when that goes.
        let (sender, events) = async_channel::unbounded();
        let observer = Observer::new(move |event: On<E>| {
            // It is closed only when the listener is gone.
            sender.try_send(event.event().clone()).ok();
        });
        let observer = with_world(|world| {
            let exists = target.is_none_or(|target| world.get_entity(target).is_ok());
            exists.then(|| world.spawn(observer.with_entities(target)).id())
        });
        let source = target.or(observer).expect("only a target can be missing");
        Self {
            events,
            observer,
            source,
        }
    }

    /// Gives the next event, pausing only if there is none yet.
    ///
    /// # Errors
    ///
    /// If no more can come, because the entity or the observer was despawned.
    pub async fn next(&mut self) -> Result<E> {
        let event = described(Wait::Event(type_name::<E>), self.events.recv()).await;
        Ok(event.map_err(|_| CoroutineError::NoEntity(self.source))?)
    }
}

impl<E> Drop for EventListener<E> {
    fn drop(&mut self) {
        if let Some(observer) = self.observer {
            scope::clean_up(move |world| {
                // Bevy has despawned it already if its entity went first.
                world.try_despawn(observer).ok();
            });
        }
    }
}

/// Waits until an asset and everything it depends on have loaded.
///
/// # Errors
///
/// If any of them fails to load, if nothing is loading it, or without `AssetPlugin`.
pub async fn asset<A: Asset>(handle: &Handle<A>) -> Result {
    let server = asset_server()?;
    let added = |world: &mut World| {
        let assets = world.get_resource::<Assets<A>>();
        assets.is_some_and(|assets| assets.contains(handle))
    };
    if !server.is_managed(handle) && with_world(added) {
        return Ok(());
    }
    Ok(described(Wait::Asset(type_name::<A>), server.wait_for_asset(handle)).await?)
}

/// Loads an asset, and waits for it as [`asset`] does.
///
/// # Errors
///
/// If it or anything it depends on fails to load, or without `AssetPlugin`.
pub async fn load<A: Asset>(path: impl Into<AssetPath<'_>>) -> Result<Handle<A>> {
    let handle = asset_server()?.load(path);
    asset(&handle).await?;
    Ok(handle)
}

fn asset_server() -> Result<AssetServer> {
    let server = with_world(|world| world.get_resource().cloned());
    Ok(server.ok_or("add `AssetPlugin` to the app before waiting for an asset")?)
}

/// Awaits `future`, and shows as `wait` in listings meanwhile.
async fn described<F: Future>(wait: Wait, future: F) -> F::Output {
    let mut future = pin!(future);
    poll_fn(|cx| {
        let polled = future.as_mut().poll(cx);
        if polled.is_pending() {
            scope::describe(wait);
        }
        polled
    })
    .await
}
