//! The engine's part of a save.

use std::time::Duration;

use bevy::prelude::*;
use ron::value::RawValue;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use wayfarer_core::{
    Diagnostic, Diagnostics, FilePlace, Id,
    save::{Relevance, Restored, Restoring, SaveAppExt, SaveError, SavedPart},
};

use super::{
    EventEngine,
    frame::Tick,
    install::{Marks, cut_short},
    internal::is_cosmetic,
    interpreter::Halt,
    position::{Relocated, Stack, relocate},
    run::{OpenChoice, Role, Run, Thread, Wait},
};
use crate::{
    ActionContext, Dialogue, EndReason,
    action::RunState,
    internal::Script,
    script::{OpKind, compile_step},
};

pub(super) fn plugin(app: &mut App) {
    app.save_part::<SavedEngine>("wayfarer.events")
        .add_observer(|_: On<Restoring>, mut commands: Commands| commands.queue(end_all))
        .add_observer(|_: On<Restored>, mut commands: Commands| commands.queue(resume_all));
}

#[derive(Resource, Clone, PartialEq, Serialize, Deserialize)]
struct SavedEngine {
    marks: Marks,
    kept_lock: bool,
    runs: Vec<SavedRun>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct SavedRun {
    role: Role,
    room: Option<Id>,
    state: RunState,
    cancelled: bool,
    threads: Vec<SavedThread>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct SavedThread {
    at: Stack,
    wait: SavedWait,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
enum SavedWait {
    Nothing,
    Action(Box<RawValue>),
    Choice(OpenChoice),
    Branches,
}

impl SavedPart for SavedEngine {
    fn capture(world: &World) -> Result<Self, SaveError> {
        let engine = world.resource::<EventEngine>();
        if engine.ticking {
            return Err(SaveError::Refused(
                "an action cannot save the game itself; have a system do it".into(),
            ));
        }
        let runs = engine
            .runs
            .iter()
            .flatten()
            .filter(|run| run.client.is_none());
        Ok(Self {
            marks: Marks::of(engine),
            kept_lock: engine.kept_lock,
            runs: runs
                .map(|run| SavedRun::of(run, engine))
                .collect::<Result<_, _>>()?,
        })
    }

    /// Only warns. The actions come back in `resume_all`, once every other part is in place.
    fn restore(&self, world: &mut World, warnings: &mut Diagnostics) {
        let script = world.resource::<EventEngine>().script();
        for event in self
            .marks
            .done
            .iter()
            .filter(|&event| !script.index.contains_key(event))
        {
            let message = format!("the game no longer has the event `{event}`");
            warnings.push(Diagnostic::warning(
                "dropped-from-save",
                FilePlace::default(),
                message,
            ));
        }
        for run in self
            .runs
            .iter()
            .filter(|run| run.relocate(script).is_none())
        {
            let outermost = run
                .threads
                .first()
                .and_then(|thread| thread.at.calls.first());
            warnings.extend(outermost.map(|position| cut_short(&position.event, script)));
        }
        world.insert_resource(self.clone());
    }

    /// Time alone moves actions and background events along, and that is nothing to undo.
    fn same_progress(&self, other: &Self) -> bool {
        self.marks.done == other.marks.done
            && self.kept_lock == other.kept_lock
            && self.open_choices().eq(other.open_choices())
    }

    /// Ends the cosmetic events that are under way, and lets the repeatable ones run again.
    fn reduce(world: &mut World, relevance: &dyn Relevance) {
        let traits = relevance.event_traits();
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
}

impl SavedEngine {
    fn open_choices(&self) -> impl Iterator<Item = &Stack> {
        let threads = self.runs.iter().flat_map(|run| &run.threads);
        threads
            .filter(|thread| matches!(thread.wait, SavedWait::Choice(_)))
            .map(|thread| &thread.at)
    }
}

impl SavedRun {
    fn of(run: &Run, engine: &EventEngine) -> Result<Self, SaveError> {
        let threads = run.threads.iter().map(|thread| {
            let wait = match &thread.wait {
                Wait::Nothing => SavedWait::Nothing,
                Wait::Action(action) => {
                    action.save()?.map_or(SavedWait::Nothing, SavedWait::Action)
                }
                Wait::Choice(open) => SavedWait::Choice(OpenChoice::clone(open)),
                Wait::Branches => SavedWait::Branches,
            };
            Ok(SavedThread {
                at: Stack::of(thread),
                wait,
            })
        });
        Ok(Self {
            role: run.role,
            room: run.room.clone(),
            state: RunState {
                id: default(),
                event: None,
                ..run.state.clone()
            },
            cancelled: engine.has_cancelled(run),
            threads: threads.collect::<Result<_, SaveError>>()?,
        })
    }

    /// The run's threads in `script`, each with its wait unless its line was rewritten.
    fn relocate(&self, script: &Script) -> Option<Vec<(Relocated, Wait)>> {
        let threads = relocate(self.threads.iter().map(|thread| &thread.at), script)?;
        let with_wait = |(thread, saved): (Relocated, &SavedThread)| {
            let wait = match (&saved.wait, &thread.frames.last()?.op().kind) {
                _ if thread.rewritten => Wait::Nothing,
                (SavedWait::Nothing, _) => Wait::Nothing,
                (SavedWait::Action(state), OpKind::Act(step)) => {
                    Wait::Action(step.clone().revive(state)?)
                }
                (SavedWait::Choice(open), OpKind::Choice { .. }) => {
                    Wait::Choice(Box::new(open.clone()))
                }
                (SavedWait::Branches, OpKind::Parallel { .. }) => Wait::Branches,
                _ => return None,
            };
            Some((thread, wait))
        };
        threads
            .into_iter()
            .zip(&self.threads)
            .map(with_wait)
            .collect()
    }
}

impl SavedThread {
    /// Lets an action whose line is gone undo what the rest of the save still shows of it.
    fn clean_up(&self, world: &mut World, mut state: RunState) {
        if let (SavedWait::Action(saved), Some(position)) = (&self.wait, self.at.calls.last())
            && let Some(mut action) = compile_step(world, &position.line)
                .ok()
                .and_then(|step| step.revive(saved))
        {
            action.cleanup(
                &mut ActionContext::new(world, &mut state, Duration::ZERO),
                EndReason::Unloaded,
            );
        }
    }
}

fn end_all(world: &mut World) {
    Tick::with(world, |tick| {
        for run in std::mem::take(&mut tick.runs).into_iter().flatten() {
            tick.clean_up(*run, EndReason::Unloaded);
        }
    });
}

fn resume_all(world: &mut World) {
    let Some(saved) = world.remove_resource::<SavedEngine>() else {
        return;
    };
    saved.marks.apply(world);
    Tick::with(world, |tick| {
        let engine = tick.engine();
        (engine.kept_lock, engine.mover, engine.disturbed) = (saved.kept_lock, None, true);
        for run in &saved.runs {
            tick.revive(run);
        }
    });
}

impl Tick<'_> {
    fn revive(&mut self, saved: &SavedRun) {
        let found = saved.relocate(self.engine().script());
        for (at, thread) in saved.threads.iter().enumerate().rev() {
            if found.as_ref().is_none_or(|found| found[at].0.rewritten) {
                thread.clean_up(self.world, saved.state.clone());
            }
        }
        let Some(found) = found else {
            return saved.state.abandon(self.world);
        };
        let levels = saved.threads.iter().map(|thread| thread.at.level);
        let threads: SmallVec<[Thread; 1]> = found
            .into_iter()
            .zip(levels)
            .map(|((thread, wait), level)| thread.into_thread(level, wait))
            .collect();

        let engine = self.engine();
        let mut run = Run {
            event: threads[0].frames[0].event.clone(),
            state: RunState {
                id: engine.next_run_id(),
                event: Some(threads[0].frames[0].event.key.clone()),
                ..saved.state.clone()
            },
            room: saved.room.clone(),
            role: saved.role,
            client: None,
            threads,
        };
        run.activations().for_each(|event| engine.enter(event));
        if run.role == Role::Foreground {
            engine.foreground = Some(run.state.id);
        }
        if let Some(event) = run.event.index.filter(|_| saved.cancelled) {
            engine.cancel_index(event);
        }
        match self.resume(&mut run) {
            Ok(()) => self.runs.push(Some(Box::new(run))),
            failure => self.conclude(run, failure),
        }
    }

    fn resume(&mut self, run: &mut Run) -> Result<(), Halt> {
        for thread in &mut run.threads {
            match &mut thread.wait {
                Wait::Action(action) => {
                    let resumed = action.resume(&mut ActionContext::new(
                        self.world,
                        &mut run.state,
                        Duration::ZERO,
                    ));
                    resumed.map_err(|error| Halt::at(thread, error))?;
                }
                Wait::Choice(open) => open.prompt.reopen(self.world),
                Wait::Nothing | Wait::Branches => {}
            }
        }
        Ok(())
    }
}
