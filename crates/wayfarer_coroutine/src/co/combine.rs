use std::{future::poll_fn, pin::pin, task::Poll, time::Duration};

use bevy::tasks::futures_lite::future::{try_zip, zip};

use super::wait::sleep_at;
use crate::{CoroutineError, IntoDuration, scope, time::Pace};

/// Runs both futures side by side, and gives both results.
pub fn join<A: Future, B: Future>(
    first: A,
    second: B,
) -> impl Future<Output = (A::Output, B::Output)> {
    zip(first, second)
}

/// [`join`] for futures that can fail.
///
/// # Errors
///
/// The first error, after the other future's cleanups have run.
pub async fn try_join<A, B, E>(
    first: impl Future<Output = Result<A, E>>,
    second: impl Future<Output = Result<B, E>>,
) -> Result<(A, B), E> {
    let mut both = pin!(try_zip(first, second));
    poll_fn(|cx| scope::forget_waits_if_ready(|| both.as_mut().poll(cx))).await
}

/// Runs all the futures side by side, and gives their results in the same order.
pub fn join_all<F: Future>(
    futures: impl IntoIterator<Item = F>,
) -> impl Future<Output = Vec<F::Output>> {
    let mut entrants: Vec<_> = futures.into_iter().map(|f| (Box::pin(f), None)).collect();
    poll_fn(move |cx| {
        for (future, result) in &mut entrants {
            if result.is_none()
                && let Poll::Ready(output) = future.as_mut().poll(cx)
            {
                *result = Some(output);
            }
        }
        if entrants.iter().any(|(_, result)| result.is_none()) {
            return Poll::Pending;
        }
        Poll::Ready(
            entrants
                .drain(..)
                .filter_map(|(_, result)| result)
                .collect(),
        )
    })
}

/// Which future won a [`race`], and its result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Winner<A, B> {
    /// The first one finished.
    First(A),
    /// The second one finished, and the first had not.
    Second(B),
}

/// Runs both futures until one finishes. The loser's cleanups run before this returns.
///
/// The first wins a tie. A losing [`CoroutineHandle`](crate::CoroutineHandle) is only dropped: its
/// coroutine runs on.
pub async fn race<A: Future, B: Future>(first: A, second: B) -> Winner<A::Output, B::Output> {
    let (mut first, mut second) = (pin!(first), pin!(second));
    poll_fn(|cx| {
        scope::forget_waits_if_ready(|| match first.as_mut().poll(cx) {
            Poll::Ready(output) => Poll::Ready(Winner::First(output)),
            Poll::Pending => second.as_mut().poll(cx).map(Winner::Second),
        })
    })
    .await
}

/// [`race`] for any number of futures. Gives the winner's index and result, or `None` if there are
/// no futures.
pub async fn race_all<F: Future>(
    futures: impl IntoIterator<Item = F>,
) -> Option<(usize, F::Output)> {
    let mut entrants: Vec<_> = futures.into_iter().map(Box::pin).collect();
    if entrants.is_empty() {
        return None;
    }
    poll_fn(|cx| {
        scope::forget_waits_if_ready(|| {
            for (index, future) in entrants.iter_mut().enumerate() {
                if let Poll::Ready(output) = future.as_mut().poll(cx) {
                    return Poll::Ready(Some((index, output)));
                }
            }
            Poll::Pending
        })
    })
    .await
}

/// Runs `future` for at most `limit` of virtual time. Finishing on the last tick counts.
///
/// # Errors
///
/// [`CoroutineError::TimedOut`], after the future's cleanups have run.
pub fn timeout<F: Future>(
    limit: impl IntoDuration,
    future: F,
) -> impl Future<Output = Result<F::Output, CoroutineError>> {
    timeout_at(Pace::Virtual, limit.into_duration(), future)
}

pub(super) async fn timeout_at<F: Future>(
    pace: Pace,
    limit: Duration,
    future: F,
) -> Result<F::Output, CoroutineError> {
    match race(future, sleep_at(pace, limit)).await {
        Winner::First(output) => Ok(output),
        Winner::Second(()) => Err(CoroutineError::TimedOut),
    }
}
