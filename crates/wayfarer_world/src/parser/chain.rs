//! `save`, `load`, `undo` and `restart` among other commands, as in `take hat. save one`.
//!
//! The line is offered in parts, each as if it had been typed once the one before was done.

use bevy::prelude::*;
use wayfarer_core::{
    Intent, Intents, InterceptSystems, SessionOutcome,
    internal::{
        IntentsInternals, SessionHooks, SessionSystems, answer_session_intent, as_session_intent,
    },
};

use super::deferring::{Deferred, divide_line};

pub(super) fn plugin(app: &mut App) {
    let has_input = |intents: Res<Intents>, deferred: Res<Deferred>| {
        intents.current().is_some() || deferred.is_set()
    };
    app.add_systems(
        Update,
        offer_next_part
            .run_if(has_input)
            .in_set(InterceptSystems::Session)
            .after(SessionSystems::Record)
            .before(SessionSystems::Answer),
    );
}

fn offer_next_part(world: &mut World) {
    let mut line = match world.resource::<Intents>().current().cloned() {
        Some(Intent::Line(line)) => line,
        Some(intent) => return drop_deferred_if_leaving(world, &intent),
        None => match Deferred::take(world) {
            Some(line) => line,
            None => return,
        },
    };
    loop {
        let is_session = |text: &str| as_session_intent(text, world).is_some();
        let (part, rest) = divide_line(world, &line, is_session).unwrap_or((&line, ""));
        world.resource_mut::<Intents>().offer(part.into());
        if rest.is_empty() && !world.resource::<Deferred>().is_set() {
            return;
        }
        let intent = as_session_intent(part, world);
        if let Some(intent) = &intent {
            drop_deferred_if_leaving(world, intent);
        }
        if rest.is_empty() || (intent.is_some() && !answer_now(world)) {
            return;
        }
        // A choice waits for the player, so what is deferred could never answer it.
        if intent.is_none() || (world.resource::<SessionHooks>().choices)(world).is_empty() {
            return Deferred::set(world, rest);
        }
        line = rest.to_owned();
    }
}

/// The rest of an earlier line was meant for the game as it was.
fn drop_deferred_if_leaving(world: &mut World, intent: &Intent) {
    if matches!(intent, Intent::Load(_) | Intent::Undo | Intent::Restart) {
        Deferred::set(world, "");
    }
}

/// Carries out this frame's session command, and says whether that worked.
fn answer_now(world: &mut World) -> bool {
    answer_session_intent(world);
    let outcomes = world.resource::<Messages<SessionOutcome>>();
    (outcomes.iter_current_update_messages().last()).is_some_and(|it| it.error.is_none())
}
