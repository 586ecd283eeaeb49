//! One frame of the engine, and the end of a run.

use std::{mem, sync::PoisonError};

use bevy::prelude::*;
use wayfarer_core::{
    Activity, ControlLock, CurrentRoom, Severity,
    internal::{CurrentRoomInternals, NarrationBudget},
};

use super::{
    EventEnded, EventEngine, Scene, ScriptProblem,
    interpreter::{Halt, MAX_STEPS},
    run::Run,
    skipping::{SKIPPED_TIME, skipped_slot, stop_at_choice},
    starting::Look,
    trace::Trace,
};
use crate::{
    ConditionContext, EndReason,
    action::Lock,
    condition::{ask_all, system::ChangeClock},
    trigger::Start,
};

/// The engine at work. It holds the runs, so that their actions can have the whole world.
pub(super) struct Tick<'w> {
    pub world: &'w mut World,
    pub runs: Vec<Option<Box<Run>>>,
    /// An empty slot of `runs` below this may still be returned to.
    slots_in_use: usize,
    pub steps_left: u32,
    /// How many arrivals are being answered, one inside another.
    pub arrivals: usize,
    /// A run is in mid-step, waiting for the arrival that it caused to be answered.
    mid_step: bool,
    /// Something has happened, so locks and readiness must be worked out again.
    pub eventful: bool,
    /// An action has replaced an entity that lines refer to, so no line starts until they are read again.
    pub is_out_of_date: bool,
    /// The world has a [`Trace`].
    pub is_traced: bool,
}

pub(crate) fn tick(world: &mut World) {
    let delta = world
        .get_resource::<Time<Virtual>>()
        .map(Time::delta)
        .unwrap_or_default();
    super::holders::follow_entities(world);
    super::backlog::address_firings(world);
    let skipped = skipped_slot(world);
    Tick::with(world, |tick| {
        let under_way = tick.runs.len();
        tick.end_cancelled();
        tick.answer_arrival();
        tick.gather(Look::First);
        for slot in 0..under_way {
            tick.update(
                slot,
                if skipped == Some(slot) {
                    SKIPPED_TIME
                } else {
                    delta
                },
            );
        }
        tick.admit();
        tick.start_lines();
        tick.refresh_choices();
        tick.end_cancelled();
        // Looking again now tells the prompt whether the game is at rest.
        if tick.eventful {
            tick.gather(Look::Again);
        }
    });
    if skipped.is_some() {
        stop_at_choice(world);
    }
    // An action may have spawned a holder and fired at it.
    super::backlog::address_firings(world);
    ChangeClock::advance(world, 1);
}

pub(super) fn clean_up_on_exit(world: &mut World) {
    world.resource_mut::<EventEngine>().stop();
    Tick::with(world, |tick| tick.end_cancelled());
}

impl Tick<'_> {
    pub fn with(world: &mut World, work: impl FnOnce(&mut Tick<'_>)) {
        let mut engine = world.resource_mut::<EventEngine>();
        assert!(
            !mem::replace(&mut engine.ticking, true),
            "an action cannot load a save or a script itself; have a system do it"
        );
        engine.said = 0;
        let runs = mem::take(&mut engine.runs);
        // What a typed command narrated is no event's fault.
        world.resource_mut::<NarrationBudget>().is_exceeded = false;
        let mut tick = Tick {
            is_traced: world.contains_resource::<Trace>(),
            world,
            slots_in_use: runs.len(),
            runs,
            steps_left: MAX_STEPS,
            arrivals: 0,
            mid_step: false,
            eventful: false,
            is_out_of_date: false,
        };
        work(&mut tick);
        tick.finish();
    }

    pub fn engine(&mut self) -> &mut EventEngine {
        self.world.resource_mut::<EventEngine>().into_inner()
    }

    /// Takes the run in `slot` through `steps`, and ends it if it is over.
    #[inline(never)]
    pub fn drive(
        &mut self,
        slot: usize,
        steps: impl FnOnce(&mut Self, &mut Run) -> Result<(), Halt>,
    ) {
        let Some(mut run) = self.runs[slot].take() else {
            return;
        };
        if !self.mid_step {
            self.steps_left = MAX_STEPS;
        }
        let in_use = self.slots_in_use;
        // Unless another run is in mid-step, the caller may be going through all the slots.
        self.slots_in_use = match self.mid_step {
            true => in_use.max(slot + 1),
            false => self.runs.len(),
        };
        match steps(self, &mut run) {
            Ok(()) if !run.threads.is_empty() => {
                for thread in &mut run.threads {
                    thread.may_have_locals = !thread.top().event.locals.is_empty();
                }
                self.runs[slot] = Some(run);
            }
            outcome => self.conclude(*run, outcome),
        }
        self.slots_in_use = in_use;
    }

    /// Each arrival looks at every slot, so those of ended runs must not pile up within a frame.
    pub fn drop_spent_slots(&mut self) {
        while self.runs.len() > self.slots_in_use && self.runs.pop_if(|it| it.is_none()).is_some() {
        }
    }

    pub fn conclude(&mut self, run: Run, outcome: Result<(), Halt>) {
        let reason = match outcome {
            Ok(()) => EndReason::Finished,
            Err(Halt::CutShort(reason)) => reason,
            Err(Halt::Failed(problem)) => {
                self.engine().report(
                    problem.with_help(format!("the event `{}` was stopped", run.event.key)),
                );
                EndReason::Failed
            }
        };
        self.end(run, reason);
        // A cleanup, or the trigger's answer, may have moved the player.
        self.answer_arrival();
    }

    /// Takes up whatever an action of `run` did to the player's room or asked of the engine.
    pub fn answer_action(&mut self, run: &mut Run) -> Result<(), Halt> {
        self.eventful = true;
        if self.world.resource::<CurrentRoom>().just_arrived() {
            self.engine().mover = run.client.as_ref().and_then(|client| client.run);
            let was_mid_step = mem::replace(&mut self.mid_step, true);
            self.answer_arrival();
            self.mid_step = was_mid_step;
            if run.room.is_some() {
                run.room = self.engine().room.clone();
            }
        }
        self.end_cancelled();
        if self.engine().has_cancelled(run) {
            Err(Halt::CutShort(EndReason::Cancelled))
        } else {
            Ok(())
        }
    }

    pub fn end_cancelled(&mut self) {
        if mem::take(&mut self.engine().disturbed) {
            self.eventful = true;
            self.end_where(EndReason::Cancelled, |engine, run| {
                engine.has_cancelled(run)
            });
        }
    }

    pub fn end_where(&mut self, reason: EndReason, is_over: impl Fn(&EventEngine, &Run) -> bool) {
        for slot in 0..self.runs.len() {
            let engine = self.world.resource();
            if let Some(run) = self.runs[slot].take_if(|run| is_over(engine, run)) {
                self.end(*run, reason);
            }
        }
    }

    /// Cleans up after a run, and tells its trigger.
    pub fn end(&mut self, run: Run, reason: EndReason) {
        let (event, changed) = (run.event.clone(), run.state.changed);
        self.clean_up(run, reason);
        let Some(index) = event.index else { return };
        match &event.start {
            // They start afresh when the player returns.
            Start::Rising | Start::While if !self.engine().is_in_room(&event) => {}
            // Asked now, so that a fall and a rise within this frame are not missed.
            Start::Rising => {
                let answer = ask_all(&event.conditions, &mut ConditionContext::new(self.world));
                self.engine().status[index].held = !matches!(answer, Ok(None));
            }
            Start::While => {
                let status = &mut self.engine().status[index];
                (status.held, status.just_ran) = (reason == EndReason::Failed, true);
                status.quiet = !changed || event.background;
                status.repeats = !status.quiet && event.is_polling;
            }
            Start::Fired(trigger) => trigger.ended(self.world, &event.key, Some(reason)),
            Start::Enter | Start::Called => {}
        }
    }

    pub fn clean_up(&mut self, mut run: Run, reason: EndReason) {
        self.eventful = true;
        for at in (0..run.threads.len()).rev() {
            self.abandon_wait(&mut run, at, reason);
        }
        if reason != EndReason::Finished || run.state.is_edited {
            run.state.abandon(self.world);
        }
        let engine = self.engine();
        run.activations().for_each(|event| engine.leave(event));
        engine.foreground.take_if(|id| *id == run.state.id);
        engine.hand_on_lock(run.state.lock, reason);
        engine.tell_watchers(&run, reason);
        if let Some(index) = run.event.index {
            engine.dequeue(index);
            self.world.write_message(EventEnded {
                event: run.event.key.clone(),
                reason,
            });
        }
    }

    fn finish(mut self) {
        let eventful = self.eventful || self.engine().disturbed;
        let Self {
            world, mut runs, ..
        } = self;
        let arrival_pending = world.resource::<CurrentRoom>().just_arrived();
        let engine = world.resource_mut::<EventEngine>().into_inner();
        if eventful {
            runs.retain(Option::is_some);
            engine.waiting.retain(|&event| engine.status[event].queued);
            let is_due =
                |event: &usize| engine.status[*event].queued || engine.fired.contains(event);
            engine.arguments.retain(|event, _| is_due(event));
        }
        (engine.runs, engine.ticking) = (runs, false);
        engine.settle_watchers();
        let problems = mem::take(
            engine
                .problems
                .get_mut()
                .unwrap_or_else(PoisonError::into_inner),
        );
        if eventful {
            let held = engine
                .runs
                .iter()
                .flatten()
                .any(|run| run.state.lock != Lock::None);
            engine.scene = match held || arrival_pending {
                true => Scene::Playing,
                false => engine.current_scene(),
            };
            let (locked, busy) = (held || engine.kept_lock, engine.scene != Scene::None);
            world.resource_mut::<ControlLock>().set("events", locked);
            world.resource_mut::<Activity>().set("events", busy);
        }
        for problem in problems {
            match problem.severity {
                Severity::Error => error!("\n{problem}"),
                _ => warn!("\n{problem}"),
            }
            world.write_message(ScriptProblem(problem));
        }
    }
}

impl EventEngine {
    /// Counts a run or a call of `event`.
    pub(super) fn enter(&mut self, event: usize) {
        self.status[event].running += 1;
        self.status[event].done |= self.script.events[event].once;
    }

    pub(super) fn leave(&mut self, event: usize) {
        let status = &mut self.status[event];
        status.running -= 1;
        status.cancelled &= status.running > 0;
    }

    pub(super) fn has_cancelled(&self, run: &Run) -> bool {
        self.stopped
            || run.activations().any(|event| self.status[event].cancelled)
            || run
                .client
                .as_ref()
                .is_some_and(|client| client.receipt.is_abandoned())
    }
}
