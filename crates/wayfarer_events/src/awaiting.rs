//! Running scripts from coroutines.

use wayfarer_coroutine::co;

use crate::{EventEngine, EventError, engine::Receipt};

/// Starts an event as [`EventEngine::start`] does, or finds it running, and waits for its end.
///
/// Stopping the coroutine leaves the event running.
pub async fn run_event(name: impl AsRef<str>) -> Result<(), EventError> {
    let receipt = co::with_world(|world| {
        world
            .resource_mut::<EventEngine>()
            .start_and_watch(name.as_ref())
    })?;
    outcome(receipt).await
}

/// Runs one script line, such as `dialog Hello`, in the background, and waits for its end.
///
/// The line is checked when it starts. It ends with the coroutine, and no save holds it.
pub async fn run_line(line: impl Into<String>) -> Result<(), EventError> {
    let receipt = co::with_world(|world| {
        world
            .resource_mut::<EventEngine>()
            .request_line(line.into())
    });
    // The dropped receipt is what cancels the line; this makes the engine look.
    let if_stopped = co::cleanup(|world| world.resource_mut::<EventEngine>().disturbed = true);
    let outcome = outcome(receipt).await;
    if_stopped.dismiss();
    outcome
}

async fn outcome(receipt: Receipt) -> Result<(), EventError> {
    loop {
        // In real time, since events also end while the game is paused.
        co::real::next_frame().await;
        if let Some(outcome) = receipt.outcome() {
            return outcome;
        }
    }
}
