//! Changing the script under running events.

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::{CurrentRoom, Diagnostic, Diagnostics, FilePlace};

use super::{
    EventEngine, Status,
    frame::Tick,
    position::{Stack, relocate},
    run::Run,
};
use crate::{EndReason, EventKey, internal::Script};

impl Script {
    /// Makes this the script that runs, and returns a warning for each event that it cut short.
    ///
    /// A running event goes on from the same line where edits leave no doubt which that is.
    /// Otherwise it is cancelled, with cleanup.
    ///
    /// # Panics
    ///
    /// If called from an action.
    pub fn install(self, world: &mut World) -> Diagnostics {
        let mut warnings = Diagnostics::default();
        Tick::with(world, |tick| {
            tick.end_cancelled();
            let mut moves = Vec::new();
            for slot in 0..tick.runs.len() {
                // A lone line's action does not depend on the script.
                let is_affected = |run: &mut Box<Run>| run.activations().next().is_some();
                let Some(mut run) = tick.runs[slot].take_if(is_affected) else {
                    continue;
                };
                let stacks: Vec<_> = run.threads.iter().map(Stack::of).collect();
                let Some(threads) = relocate(&stacks, &self).filter(|_| run.client.is_none())
                else {
                    warnings.push(cut_short(&run.event.key, &self));
                    tick.end(*run, EndReason::Unloaded);
                    continue;
                };
                for (at, _) in threads
                    .iter()
                    .enumerate()
                    .filter(|(_, thread)| thread.rewritten)
                {
                    tick.abandon_wait(&mut run, at, EndReason::Unloaded);
                }
                moves.push((slot, run, threads));
            }

            let marks = Marks::of(tick.engine());
            tick.engine().script = Arc::new(self);
            marks.apply(tick.world);
            for (slot, mut run, threads) in moves {
                run.threads
                    .iter_mut()
                    .zip(threads)
                    .for_each(|(old, new)| old.frames = new.frames);
                run.event = run.threads[0].frames[0].event.clone();
                run.activations()
                    .for_each(|event| tick.engine().enter(event));
                tick.runs[slot] = Some(run);
            }
            tick.eventful = true;
        });
        warnings
    }
}

pub(super) fn cut_short(event: &EventKey, script: &Script) -> Diagnostic {
    let edited = script
        .index
        .get(event)
        .and_then(|&index| script.events[index].ops.last());
    let (place, cause) = match edited {
        Some(end) => (end.line.place.clone(), "edited"),
        None => (FilePlace::default(), "removed"),
    };
    let message = format!("the event `{event}` was {cause} while it ran, so it is cancelled");
    Diagnostic::warning("event-cancelled", place, message)
}

/// What the engine remembers of events that are not running, by name.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Marks {
    pub done: Vec<EventKey>,
    held: Vec<EventKey>,
    quiet: Vec<EventKey>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    repeats: Vec<EventKey>,
    waiting: Vec<EventKey>,
    fired: Vec<EventKey>,
}

impl Marks {
    pub fn of(engine: &EventEngine) -> Self {
        let key = |event: usize| engine.script.events[event].key.clone();
        let status = |event: &usize| engine.status[*event];
        // Other rooms' events start afresh when the player gets there.
        let watched = || engine.watched.iter().copied();
        Self {
            done: (0..engine.status.len())
                .filter(|event| status(event).done)
                .map(key)
                .collect(),
            held: watched()
                .filter(|event| status(event).held)
                .map(key)
                .collect(),
            quiet: watched()
                .filter(|event| status(event).quiet)
                .map(key)
                .collect(),
            repeats: watched()
                .filter(|event| status(event).repeats)
                .map(key)
                .collect(),
            waiting: engine.queue().map(key).collect(),
            fired: engine.fired.iter().copied().map(key).collect(),
        }
    }

    /// Replaces every event's status, so the caller must count the runs again.
    pub fn apply(&self, world: &mut World) {
        let room = world.resource::<CurrentRoom>().id().cloned();
        let mut engine = world.resource_mut::<EventEngine>();
        let script = engine.script.clone();
        let known = |keys: &[EventKey]| -> Vec<usize> {
            keys.iter()
                .filter_map(|key| script.index.get(key).copied())
                .collect()
        };
        engine.set_room(room);
        engine.status = vec![Status::default(); script.events.len()];
        known(&self.done)
            .into_iter()
            .for_each(|event| engine.status[event].done = script.events[event].once);
        known(&self.held)
            .into_iter()
            .for_each(|event| engine.status[event].held = true);
        known(&self.quiet)
            .into_iter()
            .for_each(|event| engine.status[event].quiet = true);
        for event in known(&self.repeats) {
            engine.status[event].repeats = true;
        }
        engine.waiting.clear();
        known(&self.waiting)
            .into_iter()
            .for_each(|event| engine.enqueue(event));
        engine.fired = known(&self.fired);
    }
}
