//! The engine's part of a save.

use std::{mem, time::Duration};

use bevy::prelude::*;
use ron::value::RawValue;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use wayfarer_core::{
    Diagnostic, Diagnostics, FilePlace, Id,
    internal::{Rebuild, rebuild_on_restore},
    save::{Patch, Relevance, Restoring, SaveAppExt, SaveError, SavedPart},
};

use super::{
    EventEngine,
    choices::OpenChoice,
    frame::Tick,
    install::cut_short,
    internal::is_cosmetic,
    interpreter::Halt,
    locks,
    marks::Marks,
    outline::Outlines,
    position::{Relocated, Stack, relocate},
    run::{Role, Run, Thread, Wait},
};
use crate::{
    ActionContext, Dialogue, EndReason,
    action::{Lock, RunState},
    dialogue::Question,
    internal::Script,
    script::{OpKind, compile_step},
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Outlines>()
        .save_part::<Outlines>("wayfarer.outlines")
        .save_part::<SavedEngine>("wayfarer.events")
        .add_observer(|_: On<Restoring>, mut commands: Commands| commands.queue(end_all));
    rebuild_on_restore(app, Rebuild::Scripts, resume_all);
}

#[derive(Resource, Clone, PartialEq, Serialize, Deserialize)]
struct SavedEngine {
    marks: Marks,
    kept_lock: bool,
    /// The script's [`locks::checksum`], while a lock is kept or is going to be.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    lock_lines: Option<u32>,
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
    /// The state of each action that waits for an event that it called, by its place in `at`.
    /// Without a state it starts again.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    callers: Vec<(usize, Option<Box<RawValue>>)>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
enum SavedWait {
    Nothing,
    Action(Box<RawValue>),
    Choice(Box<OpenChoice>),
    Branches,
}

impl SavedPart for SavedEngine {
    fn capture(world: &World) -> Result<Self, SaveError> {
        let engine = world.resource::<EventEngine>();
        // Every field is named, so that a new one cannot be left out of saves unnoticed.
        let EventEngine {
            ticking,
            kept_lock,
            script,
            // `Marks` and `SavedRun` hold these.
            status: _,
            fired: _,
            backlog: _,
            waiting: _,
            arguments: _,
            runs: _,
            // These follow from the room, the runs and the player's activity.
            room: _,
            in_room: _,
            watched: _,
            foreground: _,
            scene: _,
            last_run: _,
            triggers_held: _,
            disturbed: _,
            // These belong to the host program and its coroutines.
            stopped: _,
            has_fired_early: _,
            lines: _,
            watchers: _,
            // These last for one frame.
            said: _,
            acting: _,
            mover: _,
            problems: _,
        } = engine;
        if *ticking {
            return Err(SaveError::Refused(
                "an action cannot save the game itself; have a system do it".into(),
            ));
        }
        let runs = engine.saved_runs().map(|run| SavedRun::of(run, engine));
        let mut saved = Self {
            marks: Marks::of(engine),
            kept_lock: *kept_lock,
            lock_lines: None,
            runs: runs.collect::<Result<_, _>>()?,
        };
        saved.lock_lines = saved.keeps_lock().then(|| locks::checksum(script));
        Ok(saved)
    }

    /// Fits the state to the script. The actions come back in `resume_all`, once every other part is in place.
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
        let (outlines, mut saved) = (world.resource::<Outlines>(), self.clone());
        (saved.marks).forget_done(self.runs.iter().flat_map(SavedRun::stacks));
        for run in &self.runs {
            let outermost = run.stacks().next().and_then(|stack| stack.calls.first());
            let removed = outermost.filter(|it| outlines.find(&it.event, script).is_none());
            warnings.extend(removed.map(|position| cut_short(&position.event, script)));
        }
        if self.keeps_lock() && !locks::can_stay(self.lock_lines, script) {
            warnings.extend(mem::take(&mut saved.kept_lock).then(locks::released));
            for run in &mut saved.runs {
                run.state.lock = run.state.lock.min(Lock::UntilEnd);
            }
        }
        world.insert_resource(saved);
    }

    fn into_patch(mut self, later: &Self) -> Patch<Self> {
        let marks = mem::take(&mut self.marks).into_patch(&later.marks);
        let runs = Patch::of_list(mem::take(&mut self.runs), &later.runs, SavedRun::into_patch);
        Patch::new(move |later: Self| Self {
            marks: marks.apply(later.marks),
            runs: runs.apply(later.runs),
            ..self
        })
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
        for (at, (status, traits)) in engine.status.iter_mut().zip(traits).enumerate() {
            status.done &= !traits.is_repeatable;
            if traits.is_cosmetic {
                status.queued &= is_choosing && !engine.script.events[at].background;
            }
        }
        for run in engine.runs.iter_mut().flatten() {
            run.state.last_line = None;
            for thread in &mut run.threads {
                if let Wait::Choice(open) = &mut thread.wait {
                    open.last_line = None;
                }
            }
        }
        let is_over =
            |run: &Run| is_cosmetic(run, traits) && (!is_choosing || run.role == Role::Background);
        if engine.runs.iter().flatten().any(|run| is_over(run)) {
            Tick::with(world, |tick| {
                tick.end_where(EndReason::Cancelled, |_, run| is_over(run))
            });
        }
        let statuses = &mut world.resource_mut::<EventEngine>().into_inner().status;
        for (status, traits) in statuses.iter_mut().zip(traits) {
            status.just_ran &= !traits.is_cosmetic;
        }
    }
}

impl SavedEngine {
    fn keeps_lock(&self) -> bool {
        self.kept_lock || self.runs.iter().any(|run| run.state.lock == Lock::Kept)
    }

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
                Wait::Action(action) | Wait::Returned(action) => {
                    action.save()?.map_or(SavedWait::Nothing, SavedWait::Action)
                }
                Wait::Choice(open) => SavedWait::Choice(open.clone()),
                Wait::Branches => SavedWait::Branches,
            };
            let callers = thread.frames.iter().skip(1).enumerate();
            let callers = callers.filter_map(|(at, it)| Some((at, it.caller.as_ref()?)));
            let callers = callers.map(|(at, action)| Ok((at, action.save()?)));
            Ok(SavedThread {
                at: Stack::of(thread),
                wait,
                callers: callers.collect::<Result<_, SaveError>>()?,
            })
        });
        Ok(Self {
            role: run.role,
            room: run.room.clone(),
            state: RunState {
                id: default(),
                event: None,
                is_line_unseen: false,
                ..run.state.clone()
            },
            cancelled: engine.has_cancelled(run),
            threads: threads.collect::<Result<_, SaveError>>()?,
        })
    }

    fn stacks(&self) -> impl Iterator<Item = &Stack> {
        self.threads.iter().map(|thread| &thread.at)
    }

    /// The run's threads in `script`, each with its wait unless it begins its step afresh.
    fn relocate(&self, outlines: &Outlines, script: &Script) -> Option<Vec<(Relocated, Wait)>> {
        let threads = relocate(self.stacks(), outlines, script)?;
        let with_wait = |(mut thread, saved): (Relocated, &SavedThread)| {
            saved.revive_callers(&mut thread);
            let wait = match (&saved.wait, &thread.frames.last()?.op().kind) {
                _ if thread.begins_afresh => Wait::Nothing,
                (SavedWait::Nothing, _) => Wait::Nothing,
                // A new version of the program may not read an action's old state.
                (SavedWait::Action(state), OpKind::Act(step)) => {
                    (step.clone().revive(state)).map_or(Wait::Nothing, Wait::Action)
                }
                (SavedWait::Choice(open), OpKind::Choice { .. }) => Wait::Choice(open.clone()),
                (SavedWait::Branches, OpKind::Parallel { .. }) => Wait::Branches,
                _ => return None,
            };
            Some((thread, wait))
        };
        let pairs = threads.into_iter().zip(&self.threads);
        pairs.map(with_wait).collect()
    }

    /// Most runs change only in the state of the one action that they wait for.
    fn into_patch(mut self, later: &Self) -> Patch<Self> {
        fn action(run: &mut SavedRun) -> Option<&mut Box<RawValue>> {
            match &mut run.threads.last_mut()?.wait {
                SavedWait::Action(state) => Some(state),
                _ => None,
            }
        }
        let with_state = |mut run: Self, state| {
            if let Some(slot) = action(&mut run) {
                *slot = state;
            }
            run
        };
        match action(&mut self).cloned() {
            Some(state) if with_state(later.clone(), state.clone()) == self => {
                Patch::new(move |later| with_state(later, state))
            }
            _ => Patch::whole(self, later),
        }
    }
}

impl SavedThread {
    /// An action that cannot be revived starts again, without the calls that it had made.
    fn revive_callers(&self, thread: &mut Relocated) {
        for (at, state) in &self.callers {
            let Some([frame, callee, ..]) = thread.frames.get_mut(*at..) else {
                return;
            };
            if let (OpKind::Act(step), Some(state)) = (&frame.op().kind, state) {
                callee.caller = step.clone().revive(state);
            }
            if callee.caller.is_none() {
                thread.frames.truncate(at + 1);
                thread.begins_afresh = true;
            }
        }
    }

    /// Lets the actions that do not go on undo what the rest of the save still shows of them.
    /// `kept` is how many of its frames remain.
    fn clean_up(&self, world: &mut World, mut state: RunState, kept: usize) {
        let waiting = match &self.wait {
            SavedWait::Action(saved) => self.at.calls.last().zip(Some(saved)),
            _ => None,
        };
        let callers = (self.callers.iter().rev().filter(|(at, _)| at + 1 >= kept))
            .filter_map(|(at, saved)| self.at.calls.get(*at).zip(saved.as_ref()));
        for (position, saved) in waiting.into_iter().chain(callers) {
            let step = compile_step(world, &position.line).ok();
            if let Some(mut action) = step.and_then(|step| step.revive(saved)) {
                action.cleanup(
                    &mut ActionContext::new(world, &mut state, Duration::ZERO),
                    EndReason::Unloaded,
                );
            }
        }
    }
}

fn end_all(world: &mut World) {
    super::holders::follow_entities(world);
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
    let outlines = mem::take(&mut *world.resource_mut::<Outlines>());
    saved.marks.apply(world);
    Tick::with(world, |tick| {
        let engine = tick.engine();
        (engine.kept_lock, engine.mover, engine.disturbed) = (saved.kept_lock, None, true);
        for run in &saved.runs {
            tick.revive(run, &outlines);
        }
    });
    crate::dialogue::mark_restored(world);
}

impl Tick<'_> {
    fn revive(&mut self, saved: &SavedRun, outlines: &Outlines) {
        let script = self.engine().script.clone();
        let found = saved.relocate(outlines, &script).unwrap_or_default();
        for (at, thread) in saved.threads.iter().enumerate().rev() {
            if found.get(at).is_none_or(|found| found.0.begins_afresh) {
                let kept = found.get(at).map_or(0, |found| found.0.frames.len());
                thread.clean_up(self.world, saved.state.clone(), kept);
            }
        }
        if found.is_empty() {
            return saved.state.abandon(self.world);
        }
        let is_edited = found.iter().any(|(thread, _)| thread.is_edited);
        let threads: SmallVec<[Thread; 1]> = (found.into_iter())
            .map(|(thread, wait)| thread.into_thread(wait))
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
        if is_edited {
            run.adapt_to_edit(saved.stacks(), outlines, &script);
            let is_choosing = |thread: &Thread| matches!(thread.wait, Wait::Choice(_));
            run.state.is_line_unseen = !run.threads.iter().any(is_choosing);
        }
        engine.take_up(&run);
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
        for at in 0..run.threads.len() {
            let thread = &mut run.threads[at];
            let mut callers = thread.frames.iter_mut().filter_map(|it| it.caller.as_mut());
            let mut cx = ActionContext::new(self.world, &mut run.state, Duration::ZERO);
            let resumed = callers.try_for_each(|caller| caller.resume(&mut cx));
            resumed.map_err(|error| Halt::at(thread, error))?;
            self.with_locals(run, at, |tick, run| {
                let thread = &mut run.threads[at];
                let resumed = match &mut thread.wait {
                    Wait::Action(action) | Wait::Returned(action) => action.resume(
                        &mut ActionContext::new(tick.world, &mut run.state, Duration::ZERO),
                    ),
                    Wait::Choice(open) => {
                        open.prompt
                            .reopen_after(tick.world, Question::new(open.last_line.clone(), true));
                        Ok(())
                    }
                    Wait::Nothing | Wait::Branches => Ok(()),
                };
                resumed.map_err(|error| Halt::at(thread, error))
            })?;
        }
        Ok(())
    }
}
