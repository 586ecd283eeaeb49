//! What the solver asks about the running events.

use bevy::prelude::*;
use wayfarer_core::internal::EventTraits;

use super::{
    EventEngine,
    run::{Role, Run, Wait},
};
use crate::{ConditionContext, Dialogue, condition::ask_all, pausing::AsyncActions};

/// While it exists, the stand-in for an external word warns each time that it is reached, unless
/// it is cosmetic.
#[derive(Resource, Debug)]
pub struct WarnEachTime;

/// What the engine remembers of an event between its runs, as bits. A new event has none set.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct EventMarks(pub u8);

impl EventMarks {
    /// Those of the event at this position.
    pub fn of(world: &World, event: usize) -> Self {
        let it = world.resource::<EventEngine>().status[event];
        // An event that is done is never polled again.
        let bits = [
            it.done,
            it.held && !it.done,
            it.quiet,
            it.repeats,
            it.just_ran,
        ];
        Self((bits.into_iter().rev()).fold(0, |all, bit| all << 1 | u8::from(bit)))
    }

    /// Gives them to the event at this position.
    pub fn apply(self, world: &mut World, event: usize) {
        let it = &mut world.resource_mut::<EventEngine>().into_inner().status[event];
        [it.done, it.held, it.quiet, it.repeats, it.just_ran] =
            std::array::from_fn(|bit| self.0 >> bit & 1 == 1);
    }

    /// Whether it is a `once` event that has started.
    pub fn is_done(self) -> bool {
        self.0 & 1 == 1
    }
}

/// Whether the caller is an action, which cannot end or restore the events that it runs among.
pub fn is_in_action(world: &World) -> bool {
    world.resource::<EventEngine>().ticking
}

/// Whether a background event has newly become ready, and starts on the next frame. No player
/// could answer an open choice before it does.
pub fn has_event_due(world: &World) -> bool {
    world.get_resource::<EventEngine>().is_some_and(|engine| {
        let is_due =
            |event: usize| engine.script.events[event].background && !engine.status[event].quiet;
        !engine.triggers_held && engine.queue().any(is_due)
    })
}

/// Whether the conditions of the global event with this name hold.
pub fn conditions_hold(world: &World, name: &str) -> bool {
    let engine = world.resource::<EventEngine>();
    engine.find_from(None, name).is_ok_and(|event| {
        let checks = &engine.script.events[event].conditions;
        matches!(
            ask_all(checks, &mut ConditionContext::new(world)),
            Ok(Some(_))
        )
    })
}

/// The name of an `async` action that is under way, unless its event is cosmetic.
pub fn async_action(world: &World, traits: &[EventTraits]) -> Option<String> {
    let runs = world.resource::<EventEngine>().runs.iter().flatten();
    let mut matters = runs
        .filter(|run| !is_cosmetic(run, traits))
        .map(|run| run.state.id);
    let actions = world.resource::<AsyncActions>();
    matters.find_map(|run| actions.name_in(run))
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
