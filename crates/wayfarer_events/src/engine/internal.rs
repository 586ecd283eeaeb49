//! What the solver asks about the running events.

use bevy::prelude::*;
use wayfarer_core::internal::EventTraits;

use super::{
    EventEngine,
    run::{Role, Run, Wait},
};
use crate::Dialogue;

/// While it exists, the stand-in for an external word warns each time that it is reached, unless
/// it is cosmetic.
#[derive(Resource, Debug)]
pub struct WarnEachTime;

/// Whether the caller is an action, which cannot end or restore the events that it runs among.
pub fn is_in_action(world: &World) -> bool {
    world.resource::<EventEngine>().ticking
}

/// Whether the passing of frames alone could change a game that is at rest.
pub fn is_ticking(world: &World, traits: &[EventTraits]) -> bool {
    let engine = world.resource::<EventEngine>();
    let is_choosing = world.resource::<Dialogue>().current().is_some();
    let goes_on = |run: &Run| run.role == Role::Background || !is_choosing || branches(run) > 1;
    (engine.runs.iter().flatten()).any(|run| !is_cosmetic(run, traits) && goes_on(run))
        || engine
            .queue()
            .any(|event| traits.get(event).is_none_or(|it| it.is_restless))
}

/// How many lines are under way in the events that are not cosmetic.
pub fn lines_under_way(world: &World, traits: &[EventTraits]) -> usize {
    let runs = world.resource::<EventEngine>().runs.iter().flatten();
    (runs.filter(|run| !is_cosmetic(run, traits)))
        .map(|run| branches(run))
        .sum()
}

fn branches(run: &Run) -> usize {
    let threads = run.threads.iter();
    (threads.filter(|it| !matches!(it.wait, Wait::Branches))).count()
}

pub(super) fn is_cosmetic(run: &Run, traits: &[EventTraits]) -> bool {
    (run.event.index)
        .and_then(|index| traits.get(index))
        .is_some_and(|it| it.is_cosmetic)
}
