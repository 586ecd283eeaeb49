//! Skipping a cutscene. All its lines still run, so none of its effects is lost.

use std::time::Duration;

use bevy::prelude::*;
use wayfarer_core::{Intent, Intents};

use super::EventEngine;
use crate::{Dialogue, Prompt};

/// How much time the actions of a skipped event are told has passed on each frame.
pub(super) const SKIPPED_TIME: Duration = Duration::from_secs(3600);

/// Takes up [`Intent::Skip`], and closes the open line of a skipped event. Gives the slot of its run.
pub(super) fn skipped_slot(world: &mut World) -> Option<usize> {
    let engine = world.resource::<EventEngine>();
    let slot = engine.slot_of(engine.foreground?)?;
    let is_asked = world.resource::<Intents>().current() == Some(&Intent::Skip);
    if !(is_asked || engine.runs[slot].as_ref()?.state.is_skipped) {
        return None;
    }
    world.resource_mut::<EventEngine>().runs[slot]
        .as_mut()?
        .state
        .is_skipped = true;
    if stop_at_choice(world) {
        return None;
    }
    world.resource_mut::<Dialogue>().close_line();
    Some(slot)
}

/// Ends the skip if a choice is open, and says whether one is. It may be answered before the next tick.
pub(super) fn stop_at_choice(world: &mut World) -> bool {
    let is_choosing = matches!(
        world.resource::<Dialogue>().current(),
        Some(Prompt::Choice(_))
    );
    if is_choosing {
        let mut engine = world.resource_mut::<EventEngine>();
        engine
            .runs
            .iter_mut()
            .flatten()
            .for_each(|run| run.state.is_skipped = false);
    }
    is_choosing
}
