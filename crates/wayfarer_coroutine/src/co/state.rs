use std::{
    any::type_name_of_val,
    fmt, mem,
    pin::Pin,
    task::{Context, Poll, ready},
};

use bevy::prelude::Result;

use crate::{CoroutineError, error::MAX_HANDOVERS, scope};

/// A state of a state machine: a future that returns the next state.
///
/// Start one as a coroutine, or await one inside another. It runs state after state, in constant
/// stack and memory, until one returns [`State::done`] or an error. The next state starts in the
/// same tick, after the last one's cleanups.
///
/// ```
/// # use bevy::prelude::*;
/// # use wayfarer_coroutine::prelude::*;
/// fn red(cycles_left: u32) -> co::State {
///     co::State::new(async move {
///         co::sleep(30.0).await;
///         Ok(if cycles_left == 0 { co::State::done(()) } else { green(cycles_left - 1) })
///     })
/// }
///
/// fn green(cycles_left: u32) -> co::State {
///     co::State::new(async move {
///         co::sleep(20.0).await;
///         Ok(red(cycles_left))
///     })
/// }
/// ```
///
/// States that hand over a million times without a pause fail with
/// [`CoroutineError::EndlessHandover`].
#[must_use = "a state does nothing until it is returned, awaited or started"]
pub struct State<T = ()> {
    inner: Inner<T>,
    /// The type of the first state's body, until it has been offered as the coroutine's name.
    name: Option<&'static str>,
}

enum Inner<T> {
    Running(Pin<Box<dyn Future<Output = Result<State<T>>> + Send>>),
    Done(T),
    Ended,
}

impl<T> State<T> {
    /// A state that runs `body`, and then the state that it returns.
    pub fn new(body: impl Future<Output = Result<Self>> + Send + 'static) -> Self {
        Self {
            name: Some(type_name_of_val(&body)),
            inner: Inner::Running(Box::pin(body)),
        }
    }

    /// The end of the machine, whose result is `value`.
    pub fn done(value: T) -> Self {
        Self {
            inner: Inner::Done(value),
            name: None,
        }
    }
}

// The value is never pinned.
impl<T> Unpin for State<T> {}

impl<T> Future for State<T> {
    type Output = Result<T>;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Result<T>> {
        if let Some(name) = self.name.take() {
            scope::try_with_scheduler(|it, id| it.get(id.slot).1.record.suggest_name(name));
        }
        while let Inner::Running(body) = &mut self.inner {
            let next = ready!(body.as_mut().poll(cx));
            self.inner = Inner::Ended;
            self.inner = next?.inner;
            if matches!(self.inner, Inner::Running(_)) {
                if scope::count_handover() > MAX_HANDOVERS {
                    return Poll::Ready(Err(CoroutineError::EndlessHandover.into()));
                }
                // A state that despawned its owner must not start the next.
                if scope::with_slot(|_, slot| slot.record.requests().stop) {
                    return Poll::Pending;
                }
            }
        }
        Poll::Ready(match mem::replace(&mut self.inner, Inner::Ended) {
            Inner::Done(value) => Ok(value),
            _ => Err(CoroutineError::Taken.into()),
        })
    }
}

impl<T> fmt::Debug for State<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("State").finish_non_exhaustive()
    }
}
