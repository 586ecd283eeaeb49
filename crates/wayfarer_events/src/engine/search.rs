//! What a search of the game needs of the engine. It is no stable API.
//!
//! `cosmetic` says of each event, in written order, whether no rule can tell that it has run.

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

/// Ends the cosmetic events that a game at rest has under way, and lets the `once` ones run again.
pub fn forget(world: &mut World, cosmetic: &[bool]) {
    // Behind an open choice, foreground events have yet to run.
    let is_choosing = world.resource::<Dialogue>().current().is_some();
    let engine = world.resource_mut::<EventEngine>().into_inner();
    for (at, status) in engine.status.iter_mut().enumerate() {
        if cosmetic[at] {
            status.done = false;
            status.queued &= is_choosing && !engine.script.events[at].background;
        }
    }
    let is_over =
        |run: &Run| is_cosmetic(run, cosmetic) && (!is_choosing || run.role == Role::Background);
    if engine.runs.iter().flatten().any(|run| is_over(run)) {
        Tick::with(world, |tick| {
            tick.end_where(EndReason::Cancelled, |_, run| is_over(run))
        });
    }
}

/// Whether the length of a frame could change what comes of the events under way: one is in the
/// background, or two branches are racing.
pub fn is_racing(world: &World, cosmetic: &[bool]) -> bool {
    let runs = world.resource::<EventEngine>().runs.iter().flatten();
    let mut branches = 0;
    for run in runs.filter(|run| !is_cosmetic(run, cosmetic)) {
        let leaves = (run.threads.iter()).filter(|it| !matches!(it.wait, Wait::Branches));
        branches += leaves.count() + usize::from(run.role == Role::Background);
    }
    branches > 1
}

fn is_cosmetic(run: &Run, cosmetic: &[bool]) -> bool {
    run.event.index.is_some_and(|index| cosmetic[index])
}
