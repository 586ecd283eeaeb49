//! Running scripts from coroutines.

use std::sync::{Arc, OnceLock};

use bevy::prelude::Result;
use wayfarer_coroutine::co;

use crate::{
    Action, ActionContext, EndReason, EventEngine, EventError, OpenPrompt, Prompt,
    action::erased::Step, engine::Receipt,
};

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
/// A load, an undo, a restart or the game's stopping ends it with an error.
pub async fn run_line(line: impl Into<String>) -> Result<(), EventError> {
    run_alone(line.into(), None).await
}

/// Shows a line or a choice in its turn, and gives the option that the player chose, or 0 once a
/// line is closed. Its text is shown as it is, and never read as script.
///
/// It closes with the coroutine. No save holds it, and a load or an undo ends it with an error.
pub async fn run_prompt(prompt: Prompt) -> Result<usize, EventError> {
    let answer = OnceLock::new();
    let ask = Arc::new(Ask { prompt, answer });
    run_alone("run_prompt".into(), Some(ask.clone())).await?;
    Ok(*ask.answer.get().expect("it only finishes with an answer"))
}

struct Ask {
    prompt: Prompt,
    answer: OnceLock<usize>,
}

impl Action for Ask {
    type State = Option<OpenPrompt>;

    fn start(&self, open: &mut Self::State, cx: &mut ActionContext<'_>) -> Result {
        if matches!(&self.prompt, Prompt::Choice(options) if options.is_empty()) {
            return Err("a choice needs an option".into());
        }
        *open = Some(OpenPrompt::open(
            cx.world_for_showing(),
            self.prompt.clone(),
        ));
        Ok(())
    }

    fn update(&self, open: &mut Self::State, cx: &mut ActionContext<'_>) -> Result {
        if let Some(answer) = open.as_ref().and_then(|open| open.answer(cx.world())) {
            self.answer.get_or_init(|| answer);
            cx.stop();
        }
        Ok(())
    }

    fn cleanup(&self, open: &mut Self::State, cx: &mut ActionContext<'_>, _: EndReason) {
        open.iter()
            .for_each(|open| open.close(cx.world_for_showing()));
    }
}

async fn run_alone(text: String, step: Option<Arc<dyn Step>>) -> Result<(), EventError> {
    let receipt =
        co::with_world(|world| world.resource_mut::<EventEngine>().request_line(text, step));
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
