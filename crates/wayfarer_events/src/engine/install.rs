//! Changing the script under running events.

use std::sync::Arc;

use bevy::prelude::*;
use wayfarer_core::{Diagnostic, Diagnostics, FilePlace};

use super::{
    frame::Tick,
    locks,
    marks::Marks,
    outline::Outlines,
    position::{Stack, relocate},
    run::Run,
};
use crate::{EndReason, EventKey, action::Lock, internal::Script};

impl Script {
    /// Makes this the script that runs, and returns a warning for each event that it cut short.
    ///
    /// A running event goes on from the step that best matches the one that it was at. If the event
    /// has been removed, it is cancelled, with cleanup.
    ///
    /// # Panics
    ///
    /// If called from an action.
    pub fn install(self, world: &mut World) -> Diagnostics {
        let mut warnings = Diagnostics::default();
        let script = Arc::new(self);
        Tick::with(world, |tick| {
            tick.end_cancelled();
            warnings.extend(tick.release_edited_locks(&script));
            let (mut moves, mut interrupted) = (Vec::new(), Vec::new());
            for slot in 0..tick.runs.len() {
                // A lone line's action does not depend on the script.
                let is_affected = |run: &mut Box<Run>| run.activations().next().is_some();
                let Some(mut run) = tick.runs[slot].take_if(is_affected) else {
                    continue;
                };
                let stacks: Vec<_> = run.threads.iter().map(Stack::of).collect();
                let threads = relocate(&stacks, &Outlines::of([&*run]), &script);
                interrupted.extend(stacks);
                let Some(threads) = threads.filter(|_| run.client.is_none()) else {
                    warnings.push(cut_short(&run.event.key, &script));
                    tick.end(*run, EndReason::Unloaded);
                    continue;
                };
                for at in (0..run.threads.len()).rev() {
                    if threads.get(at).is_none_or(|it| it.begins_afresh) {
                        tick.abandon_wait(&mut run, at, EndReason::Unloaded);
                    }
                }
                run.threads.truncate(threads.len());
                moves.push((slot, run, threads));
            }

            let mut marks = Marks::of(tick.engine());
            marks.forget_done(&interrupted);
            tick.engine().script = script.clone();
            marks.apply(tick.world);
            for (slot, mut run, threads) in moves {
                let is_edited = threads.iter().any(|thread| thread.is_edited);
                for (old, new) in run.threads.iter_mut().zip(threads) {
                    old.frames = new.frames;
                }
                run.event = run.threads[0].frames[0].event.clone();
                if is_edited {
                    run.mark_edited(&script);
                }
                run.activations()
                    .for_each(|event| tick.engine().enter(event));
                tick.runs[slot] = Some(run);
            }
            tick.eventful = true;
        });
        warnings
    }
}

impl Tick<'_> {
    fn release_edited_locks(&mut self, script: &Script) -> Option<Diagnostic> {
        let earlier = locks::checksum(self.engine().script());
        if locks::can_stay(Some(earlier), script) {
            return None;
        }
        for run in self.runs.iter_mut().flatten() {
            run.state.lock = run.state.lock.min(Lock::UntilEnd);
        }
        self.engine().release_kept_lock().then(locks::released)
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
