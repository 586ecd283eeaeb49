//! Changing the script under running events.

use std::sync::Arc;

use bevy::prelude::*;
use wayfarer_core::{Diagnostic, Diagnostics, FilePlace};

use super::{
    EventEngine, Status,
    frame::Tick,
    locks,
    marks::Marks,
    outline::Outlines,
    position::{Stack, lines_to_skip, relocate},
    run::{Role, Run},
};
use crate::{
    EndReason, EventKey, Variables,
    action::Lock,
    internal::Script,
    script::{EventCode, OpKind},
};

impl Script {
    /// Makes this the script that runs, and returns a warning for each event that it cut short.
    ///
    /// A running event goes on from the step that best matches the one that it was at. If the event
    /// has been removed, it is cancelled, with cleanup.
    ///
    /// # Panics
    ///
    /// If called from an action.
    pub fn install(mut self, world: &mut World) -> Diagnostics {
        let mut warnings = Diagnostics::default();
        super::holders::remove_departed(world);
        super::holders::add_all(&mut self, world);
        (world.resource_mut::<Variables>()).declare_all(self.starting.drain(..));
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
                let outlines = Outlines::of([&*run]);
                let threads = relocate(&stacks, &outlines, &script);
                interrupted.extend(stacks.clone());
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
                moves.push((slot, run, threads, stacks, outlines));
            }

            let mut marks = Marks::of(tick.engine());
            marks.forget_done(&interrupted);
            tick.engine().script = script.clone();
            marks.apply(tick.world);
            for (slot, mut run, threads, stacks, outlines) in moves {
                let is_edited = threads.iter().any(|thread| thread.is_edited);
                for (old, new) in run.threads.iter_mut().zip(threads) {
                    (old.frames, old.may_have_locals) = (new.frames, true);
                }
                run.event = run.threads[0].frames[0].event.clone();
                run.state.event = Some(run.event.key.clone());
                if is_edited {
                    run.adapt_to_edit(&stacks, &outlines, &script);
                }
                tick.engine().take_up(&run);
                tick.runs[slot] = Some(run);
            }
            tick.eventful = true;
        });
        warnings
    }
}

/// Cancels the events that are written in a file, and forgets their marks.
pub(crate) fn end_events_of_file(world: &mut World, file: &str) {
    let is_in_file = |event: &EventCode| {
        (event.ops.last()).is_some_and(|end| end.line.place.file() == Some(file))
    };
    Tick::with(world, |tick| {
        tick.end_where(EndReason::Unloaded, |engine, run| {
            (run.activations()).any(|event| is_in_file(&engine.script.events[event]))
        });
        let script = tick.engine().script.clone();
        for (index, event) in script
            .events
            .iter()
            .enumerate()
            .filter(|it| is_in_file(it.1))
        {
            let engine = tick.engine();
            engine.drop_firings(index);
            engine.cancel_index(index);
            engine.status[index] = Status::default();
            for op in &event.ops {
                let OpKind::Choice { options, .. } = &op.kind else {
                    continue;
                };
                for mark in options.iter().filter_map(|it| it.chosen) {
                    tick.world.resource_mut::<Variables>().assign(mark, None);
                }
            }
        }
    });
}

/// Compiles the script again, since its lines hold entities that rooms or things no longer have.
pub(super) fn follow_respawns(world: &mut World) {
    let mut problems = Diagnostics::default();
    match Script::compile_again(world, &mut problems) {
        Some(script) if !problems.has_errors() => problems = script.install(world),
        _ => {
            let respawns = *world.resource();
            super::holders::edit_script(world, |script, _| script.respawns = respawns);
        }
    }
    let engine = world.resource::<EventEngine>();
    problems.into_iter().for_each(|it| engine.report(it));
}

impl Run {
    /// Fits its state to its edited events, in which it was at `stacks`.
    pub(super) fn adapt_to_edit<'a>(
        &mut self,
        stacks: impl IntoIterator<Item = &'a Stack>,
        outlines: &Outlines,
        script: &Script,
    ) {
        self.state.is_edited = true;
        self.state.lines_to_skip = lines_to_skip(stacks, outlines, &self.threads);
        self.drop_unwritten_lock(script);
    }
}

impl EventEngine {
    /// Counts a run that comes from a save or from another version of the script.
    pub(super) fn take_up(&mut self, run: &Run) {
        run.activations().for_each(|event| self.enter(event));
        // If it was renamed, it has lost its place in the queue.
        if let (Role::Early, Some(event)) = (run.role, run.event.index) {
            self.enqueue(event);
        }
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
