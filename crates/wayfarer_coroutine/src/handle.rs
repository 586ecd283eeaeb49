use std::{
    borrow::Cow,
    fmt,
    marker::PhantomData,
    ops::Deref,
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, Waker},
};

use bevy::prelude::*;

use crate::{CoroutineError, record::Record, run, scheduler::Wait, scope};

/// Stops, pauses and resumes a coroutine, from anywhere. Clones control the same coroutine.
///
/// A [`CoroutineHandle`] dereferences to one. Once the coroutine has ended, its commands do nothing.
#[derive(Clone)]
pub struct CoroutineControl(pub(crate) Arc<Record>);

impl CoroutineControl {
    /// Stops the coroutine: it never resumes.
    ///
    /// Called by a coroutine, this runs the cleanups at once. From a system, or a closure that holds
    /// the world, they run before the next coroutine resumes. A coroutine that stops itself goes on
    /// to its next pause.
    pub fn stop(&self) {
        self.0.request_stop();
        if scope::world_is_free() {
            scope::with_world(|world| run::stop(world, &self.0));
        }
    }

    /// Stops the coroutine and runs its cleanups before returning.
    ///
    /// If it is running further up the call stack, it goes on to its next pause and is stopped there.
    pub fn stop_now(&self, world: &mut World) {
        self.0.request_stop();
        run::stop(world, &self.0);
    }

    /// Holds the coroutine at its current wait. Its waits and clocks stand still until it resumes.
    pub fn pause(&self) {
        self.0.request_pause(true);
    }

    /// Lets a paused coroutine go on from where it was held.
    pub fn resume(&self) {
        self.0.request_pause(false);
    }

    /// Whether the coroutine is alive and paused.
    pub fn is_paused(&self) -> bool {
        self.0.requests().pause && !self.is_finished()
    }

    /// Whether the coroutine has ended, in any way, and its cleanups have run.
    pub fn is_finished(&self) -> bool {
        self.0.is_finished()
    }

    /// The name given by [`CoroutineHandle::named`], or else the path of its function.
    ///
    /// That is the game's own function, inside any `co::` wrappers, or a state machine's first state.
    pub fn name(&self) -> String {
        self.0.name()
    }
}

impl PartialEq for CoroutineControl {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for CoroutineControl {}

impl fmt::Debug for CoroutineControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Coroutine")
            .field("name", &self.name())
            .field("paused", &self.is_paused())
            .field("finished", &self.is_finished())
            .finish()
    }
}

/// A started coroutine: its [`CoroutineControl`], and the right to its result.
///
/// Await it, or ask it with [`try_take`](Self::try_take). Dropping it lets the coroutine run on.
///
/// An error has exactly one receiver. It goes to Bevy's error handler at the end of the tick, unless
/// the handle has [claimed](Self::claim) it. Dropping the handle gives up the claim.
pub struct CoroutineHandle<T = ()> {
    control: CoroutineControl,
    /// A copy of the record's flag, which saves most handles a lock when they are dropped.
    claimed: bool,
    value: PhantomData<fn() -> T>,
}

impl<T: 'static> CoroutineHandle<T> {
    pub(crate) fn new(record: Arc<Record>) -> Self {
        Self {
            control: CoroutineControl(record),
            claimed: false,
            value: PhantomData,
        }
    }

    /// Names the coroutine, for listings and errors.
    pub fn named(self, name: impl Into<Cow<'static, str>>) -> Self {
        self.control.0.rename(name.into());
        self
    }

    /// Keeps an error for this handle, out of Bevy's error handler.
    ///
    /// Awaiting, [`try_take`](Self::try_take) and [`co::start`](crate::co::start) claim too.
    pub fn claim(mut self) -> Self {
        self.claimed = true;
        self.control.0.set_claimed(true);
        self
    }

    /// Takes the result if the coroutine has ended, and [claims](Self::claim) it if not.
    ///
    /// # Errors
    ///
    /// The coroutine's own error, or a [`CoroutineError`] such as `Stopped`.
    pub fn try_take(&mut self) -> Option<Result<T>> {
        self.take(None)
    }

    fn take(&mut self, waker: Option<&Waker>) -> Option<Result<T>> {
        self.claimed = true;
        let result = self.control.0.take_result(waker)?;
        Some(result.map(|value| *value.downcast().expect("a handle has its coroutine's type")))
    }

    /// A control for the same coroutine, which can be cloned and kept anywhere.
    pub fn control(&self) -> CoroutineControl {
        self.control.clone()
    }
}

impl<T: 'static> Future for CoroutineHandle<T> {
    type Output = Result<T>;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Result<T>> {
        match self.take(Some(cx.waker())) {
            Some(result) => Poll::Ready(result),
            None if scope::is_current(&self.control.0) => {
                Poll::Ready(Err(CoroutineError::AwaitsItself.into()))
            }
            None => {
                scope::describe(Wait::Coroutine);
                Poll::Pending
            }
        }
    }
}

impl<T> Deref for CoroutineHandle<T> {
    type Target = CoroutineControl;

    fn deref(&self) -> &CoroutineControl {
        &self.control
    }
}

impl<T> Drop for CoroutineHandle<T> {
    fn drop(&mut self) {
        if self.claimed {
            self.control.0.set_claimed(false);
        }
    }
}

impl<T> fmt::Debug for CoroutineHandle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.control.fmt(f)
    }
}
