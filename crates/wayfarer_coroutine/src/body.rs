//! A coroutine's future, with its type erased.

use std::{
    pin::Pin,
    task::{Context, Poll, Waker},
};

use pin_project_lite::pin_project;

use crate::{CoroutineOutput, record::Outcome, scope};

pub(crate) type Body = Pin<Box<dyn Resume>>;

pub(crate) trait Resume: Send {
    /// Runs to the next pause, or to the end.
    fn resume(self: Pin<&mut Self>) -> Poll<Outcome>;
}

pub(crate) fn new(
    future: impl Future<Output: CoroutineOutput> + Send + 'static,
    waker: Waker,
) -> Body {
    Box::pin(WithWaker { future, waker })
}

pin_project! {
    // An `async` block around the future would store it twice.
    struct WithWaker<F> {
        #[pin]
        future: F,
        waker: Waker,
    }
}

impl<F: Future<Output: CoroutineOutput> + Send> Resume for WithWaker<F> {
    fn resume(self: Pin<&mut Self>) -> Poll<Outcome> {
        let this = self.project();
        scope::set_own_waker(this.waker);
        let polled = this.future.poll(&mut Context::from_waker(this.waker));
        polled.map(|output| match output.into_result() {
            Ok(value) => Outcome::Value(Box::new(value)),
            Err(error) => Outcome::Failed(error),
        })
    }
}
