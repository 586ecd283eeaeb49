use bevy::prelude::Entity;

/// How many states may hand over in one turn of one coroutine.
pub(crate) const MAX_HANDOVERS: u32 = 1_000_000;

/// How deeply starts and stops may nest on the call stack.
pub(crate) const MAX_DEPTH: u32 = 64;

/// An error of this crate's own. Find it in a `BevyError` with `downcast_ref`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CoroutineError {
    /// The awaited coroutine was stopped, or its `App` was dropped.
    #[error("the coroutine was stopped before it finished")]
    Stopped,
    /// The awaited coroutine panicked.
    #[error("the coroutine panicked")]
    Panicked,
    /// The coroutine failed before anyone claimed its result, so the error went to Bevy's handler.
    #[error(
        "the coroutine failed, and its error went to Bevy's error handler; \
         call `claim` on the handle to receive the error instead"
    )]
    Reported,
    /// The handle has already given its result.
    #[error("the coroutine's result was already taken; keep it from the first time")]
    Taken,
    /// A coroutine awaited its own handle, which could never end.
    #[error("a coroutine awaited its own handle; return from it instead")]
    AwaitsItself,
    /// The time limit of a [`timeout`](crate::co::timeout) passed.
    #[error("the wait timed out")]
    TimedOut,
    /// States kept handing over and never paused.
    #[error(
        "states handed over {MAX_HANDOVERS} times without pausing; \
         await `co::next_frame()` or another wait somewhere in the cycle"
    )]
    EndlessHandover,
    /// Coroutines kept starting each other and never paused.
    #[error(
        "coroutines started each other {MAX_DEPTH} deep without pausing; \
         await `co::next_frame()` before starting the next, or hand over with `co::State`"
    )]
    EndlessStart,
    /// The entity does not exist, or no longer does.
    #[error("entity {0} does not exist")]
    NoEntity(Entity),
    /// The entity lacks the named component.
    #[error("entity {0} has no `{1}`")]
    NoComponent(Entity, &'static str),
    /// A [`tween`](crate::co::tween) has no way between two values of the named type.
    #[error("a `{0}` cannot be tweened to one in other units; set it in the goal's units first")]
    MismatchedUnits(&'static str),
}
