//! Skipping a cutscene. All its lines run, so the game ends up as if it had been watched.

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
    let mut dialogue = world.resource_mut::<Dialogue>();
    let is_choosing = matches!(dialogue.current(), Some(Prompt::Choice(_)));
    if !is_choosing {
        dialogue.close_line();
    }
    let mut engine = world.resource_mut::<EventEngine>();
    engine.runs[slot].as_mut()?.state.is_skipped = !is_choosing;
    (!is_choosing).then_some(slot)
}
