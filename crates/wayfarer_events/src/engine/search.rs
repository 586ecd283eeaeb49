//! What a search of the game needs of the engine. It is no stable API.

use bevy::prelude::*;

use super::{
    EventEngine,
    frame::Tick,
    run::{Role, Run, Wait},
};
use crate::{Dialogue, EndReason};

/// While it exists, the stand-in for an external word warns each time that it is reached, unless
/// it is cosmetic.
#[derive(Resource, Debug)]
pub struct WarnEachTime;

/// What a search has worked out about an event. It has one for each, in written order.
#[derive(Clone, Copy, Debug, Default)]
pub struct EventTraits {
    /// No rule can tell that it is running.
    pub is_cosmetic: bool,
    /// No rule can tell that it has run, even if it is a `once` event.
    pub is_repeatable: bool,
    /// It is a `While` event of which each run may go otherwise than the last.
    pub is_restless: bool,
}

/// Ends the cosmetic events that a game at rest has under way, and lets the repeatable ones run again.
pub fn forget(world: &mut World, traits: &[EventTraits]) {
    // Behind an open choice, foreground events have yet to run.
    let is_choosing = world.resource::<Dialogue>().current().is_some();
    let engine = world.resource_mut::<EventEngine>().into_inner();
    for (at, status) in engine.status.iter_mut().enumerate() {
        status.done &= !traits[at].is_repeatable;
        if traits[at].is_cosmetic {
            status.queued &= is_choosing && !engine.script.events[at].background;
        }
    }
    let is_over =
        |run: &Run| is_cosmetic(run, traits) && (!is_choosing || run.role == Role::Background);
    if engine.runs.iter().flatten().any(|run| is_over(run)) {
        Tick::with(world, |tick| {
            tick.end_where(EndReason::Cancelled, |_, run| is_over(run))
        });
    }
}

/// Whether the passing of frames alone could change a game that is at rest.
pub fn is_ticking(world: &World, traits: &[EventTraits]) -> bool {
    let engine = world.resource::<EventEngine>();
    let is_choosing = world.resource::<Dialogue>().current().is_some();
    let goes_on = |run: &Run| run.role == Role::Background || !is_choosing || branches(run) > 1;
    (engine.runs.iter().flatten()).any(|run| !is_cosmetic(run, traits) && goes_on(run))
        || engine.queue().any(|event| traits[event].is_restless)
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

fn is_cosmetic(run: &Run, traits: &[EventTraits]) -> bool {
    (run.event.index).is_some_and(|index| traits[index].is_cosmetic)
}
