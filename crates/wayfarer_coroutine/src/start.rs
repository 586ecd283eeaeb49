use std::{any::type_name, sync::Arc};

use bevy::prelude::*;

use crate::{
    CoroutineHandle,
    body::{self, Body},
    owner,
    record::{Outcome, Record},
    run,
};

/// What a coroutine may return: nothing, or Bevy's [`Result`].
#[diagnostic::on_unimplemented(
    message = "a coroutine cannot return `{Self}`",
    note = "return `()` or `bevy::prelude::Result<T>`: wrap a value in `Ok`"
)]
pub trait CoroutineOutput {
    /// What the handle gives on success.
    type Value: Send + 'static;

    /// Tells success from failure.
    ///
    /// # Errors
    ///
    /// The coroutine's error, if it returned one.
    fn into_result(self) -> Result<Self::Value>;
}

impl CoroutineOutput for () {
    type Value = ();

    fn into_result(self) -> Result {
        Ok(())
    }
}

impl<T: Send + 'static> CoroutineOutput for Result<T> {
    type Value = T;

    fn into_result(self) -> Self {
        self
    }
}

/// Names `!`, which stable Rust allows only as a return type.
pub trait Returns {
    type Output;
}

impl<R> Returns for fn() -> R {
    type Output = R;
}

/// `!`, the output of `async { loop { .. } }`.
impl CoroutineOutput for <fn() -> ! as Returns>::Output {
    type Value = ();

    fn into_result(self) -> Result {
        self
    }
}

pub(crate) type HandleOf<F> = CoroutineHandle<<<F as Future>::Output as CoroutineOutput>::Value>;

/// Starts coroutines from an [`App`], a [`World`], [`Commands`], or an entity that will own them.
///
/// A coroutine started on [`EntityCommands`] or [`EntityWorldMut`] stops when that entity is
/// despawned. Give the entity `DespawnOnExit` to scope the coroutine to a state.
pub trait StartCoroutineExt: Sealed {
    /// Runs `future` to its first pause: at once, or when the command is applied.
    ///
    /// # Panics
    ///
    /// If [`CoroutinePlugin`](crate::CoroutinePlugin) has not been added.
    fn start_coroutine<F>(&mut self, future: F) -> HandleOf<F>
    where
        F: Future<Output: CoroutineOutput> + Send + 'static;
}

/// Keeps other crates from implementing [`StartCoroutineExt`], so that it can gain methods.
pub trait Sealed {}

impl Sealed for World {}
impl Sealed for App {}
impl Sealed for Commands<'_, '_> {}
impl Sealed for EntityWorldMut<'_> {}
impl Sealed for EntityCommands<'_> {}

impl StartCoroutineExt for World {
    fn start_coroutine<F>(&mut self, future: F) -> HandleOf<F>
    where
        F: Future<Output: CoroutineOutput> + Send + 'static,
    {
        Unstarted::hand_to(future, |coroutine| run::start(self, coroutine, None))
    }
}

impl StartCoroutineExt for App {
    fn start_coroutine<F>(&mut self, future: F) -> HandleOf<F>
    where
        F: Future<Output: CoroutineOutput> + Send + 'static,
    {
        self.world_mut().start_coroutine(future)
    }
}

impl StartCoroutineExt for Commands<'_, '_> {
    fn start_coroutine<F>(&mut self, future: F) -> HandleOf<F>
    where
        F: Future<Output: CoroutineOutput> + Send + 'static,
    {
        Unstarted::hand_to(future, |coroutine| {
            self.queue(|world: &mut World| run::start(world, coroutine, None));
        })
    }
}

impl StartCoroutineExt for EntityWorldMut<'_> {
    fn start_coroutine<F>(&mut self, future: F) -> HandleOf<F>
    where
        F: Future<Output: CoroutineOutput> + Send + 'static,
    {
        let owner = self.id();
        Unstarted::hand_to(future, |coroutine| {
            self.world_scope(|world| owner::start(world, coroutine, owner));
        })
    }
}

impl StartCoroutineExt for EntityCommands<'_> {
    fn start_coroutine<F>(&mut self, future: F) -> HandleOf<F>
    where
        F: Future<Output: CoroutineOutput> + Send + 'static,
    {
        let owner = self.id();
        Unstarted::hand_to(future, |coroutine| {
            self.commands_mut()
                .queue(move |world: &mut World| owner::start(world, coroutine, owner));
        })
    }
}

/// A coroutine on its way to a scheduler. If it never arrives, it counts as stopped.
pub(crate) struct Unstarted(Option<(Body, Arc<Record>)>);

impl Unstarted {
    pub fn hand_to<F>(future: F, receiver: impl FnOnce(Self)) -> HandleOf<F>
    where
        F: Future<Output: CoroutineOutput> + Send + 'static,
    {
        let record = Record::new(type_name::<F>());
        let body = body::new(future, record.clone().into());
        receiver(Self(Some((body, record.clone()))));
        CoroutineHandle::new(record)
    }

    pub fn record(&self) -> &Arc<Record> {
        &self.0.as_ref().expect("only `into_parts` empties it").1
    }

    pub fn into_parts(mut self) -> (Body, Arc<Record>) {
        self.0.take().expect("only `into_parts` empties it")
    }
}

impl Drop for Unstarted {
    fn drop(&mut self) {
        if let Some((_, record)) = &self.0 {
            record.finish(Outcome::Stopped);
        }
    }
}
