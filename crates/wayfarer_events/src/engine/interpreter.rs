//! Carries out a run's steps until each of its threads waits.

use std::{fmt::Display, mem, time::Duration};

use bevy::prelude::{Result, World};
use wayfarer_core::{Diagnostic, internal::NarrationBudget};

use super::{
    EventCalled, EventEngine,
    frame::Tick,
    run::{Frame, Role, Run, Thread, Wait},
    trace::{Trace, Traced},
};
use crate::{
    ActionContext, Arguments, EndReason, RunContext,
    action::{RunState, erased::Running},
    condition::all_hold_with_chance,
    script::{EventCode, OpKind},
    variables::text_bytes,
};

/// How many steps an event may take in one frame, those of the `Enter` events it sets off included.
pub(super) const MAX_STEPS: u32 = 100_000;
const MAX_CALL_DEPTH: usize = 256;
const MAX_LOCAL_MIB: usize = 4;
const MAX_BRANCHES: usize = 1024;

/// Why a run cannot go on.
pub(super) enum Halt {
    Failed(Box<Diagnostic>),
    CutShort(EndReason),
}

impl From<Box<Diagnostic>> for Halt {
    fn from(problem: Box<Diagnostic>) -> Self {
        Self::Failed(problem)
    }
}

impl Halt {
    #[cold]
    pub fn at(thread: &Thread, cause: impl Display) -> Self {
        Self::Failed(thread.top().op().line.failure(&cause).into())
    }
}

#[derive(PartialEq)]
pub(super) enum Flow {
    GoesOn,
    Waits,
    Ended,
    /// It goes on at this step, outside some blocks.
    Leaves(usize),
}

/// What came of one update of an action.
struct Updated {
    result: Result,
    done: bool,
    touched: bool,
}

impl Updated {
    #[inline]
    fn call(action: &mut dyn Running, mut cx: ActionContext<'_>, start: bool) -> Self {
        let mut result = if start { action.start(&mut cx) } else { Ok(()) };
        if result.is_ok() && !cx.done() {
            result = action.update(&mut cx);
        }
        Self {
            result,
            done: cx.done(),
            touched: cx.touched,
        }
    }
}

impl Tick<'_> {
    /// Gives the run in `slot` this frame's update.
    #[inline]
    pub fn update(&mut self, slot: usize, delta: Duration) {
        let Some(run) = self.runs[slot].as_deref_mut() else {
            return;
        };
        // Most runs, on most frames, are one action that carries on. That needs no interpreter.
        let [
            Thread {
                wait: Wait::Action(action),
                may_have_locals: false,
                ..
            },
        ] = &mut run.threads[..]
        else {
            return self.drive(slot, |tick, run| tick.advance(run, Some(delta)));
        };
        let updated = Updated::call(
            &mut **action,
            ActionContext::new(self.world, &mut run.state, delta),
            false,
        );
        if updated.result.is_err() || updated.done || updated.touched || run.state.call.is_some() {
            self.drive(slot, |tick, run| {
                tick.follow_up(run, 0, updated)?;
                tick.advance(run, None)
            });
        }
    }

    /// Advances `run` until it has no threads left or they all wait. Without `delta`, the actions
    /// under way have already had this frame's update.
    pub fn advance(&mut self, run: &mut Run, delta: Option<Duration>) -> Result<(), Halt> {
        let mut at = 0;
        while at < run.threads.len() {
            let mut flow =
                self.with_locals(run, at, |tick, run| tick.check_wait(run, at, delta))?;
            while flow == Flow::GoesOn {
                flow = self.with_locals(run, at, |tick, run| tick.step(run, at))?;
                if let Flow::Leaves(target) = flow {
                    (at, flow) = (self.leave_blocks(run, at, target), Flow::GoesOn);
                }
            }
            if flow == Flow::Waits {
                at += 1;
                continue;
            }
            run.threads.remove(at);
            if at > 0 && run.has_joined(at - 1) {
                at -= 1;
            }
        }
        Ok(())
    }

    /// Runs `work` with the locals of the thread at `at` in their variables.
    #[inline]
    pub fn with_locals<T>(
        &mut self,
        run: &mut Run,
        at: usize,
        work: impl FnOnce(&mut Self, &mut Run) -> T,
    ) -> T {
        let event = &run.threads[at].top().event;
        if event.locals.is_empty() {
            return work(self, run);
        }
        let (event, owner) = (event.clone(), run.owner_of_locals(at));
        let depth = run.threads[owner].frames.len() - 1;
        let mut locals = mem::take(&mut run.threads[owner].frames[depth].locals);
        event.swap_locals(&mut locals, self.world);
        let outcome = work(self, run);
        event.swap_locals(&mut locals, self.world);
        // The step may have been its event's last.
        if let Some(frame) = run.threads[owner].frames.get_mut(depth) {
            frame.locals = locals;
        }
        outcome
    }

    /// Jumps to `target`, ending the other branches of any `parallel` that this leaves. Gives the
    /// thread that goes on.
    fn leave_blocks(&mut self, run: &mut Run, mut at: usize, target: usize) -> usize {
        let within = run.threads[at].top().event.ops[target].within;
        while run.threads[at].top().op().within != within
            && let Some(parent) = run.parent(at)
        {
            at = parent;
        }
        let level = run.threads[at].level;
        let branches = run.threads[at + 1..]
            .iter()
            .take_while(|it| it.level > level)
            .count();
        for branch in (at + 1..=at + branches).rev() {
            self.abandon_wait(run, branch, EndReason::Cancelled);
            let ended = run.threads.remove(branch);
            for called in ended.frames[1..].iter().filter_map(|it| it.event.index) {
                self.engine().leave(called);
            }
        }
        run.threads[at].wait = Wait::Nothing;
        run.threads[at].go_to(target);
        at
    }

    fn check_wait(
        &mut self,
        run: &mut Run,
        at: usize,
        delta: Option<Duration>,
    ) -> Result<Flow, Halt> {
        match (&run.threads[at].wait, delta) {
            (Wait::Action(_), Some(delta)) => self.update_action(run, at, delta, false),
            (Wait::Action(_), None) => Ok(Flow::Waits),
            (Wait::Nothing | Wait::Returned(_), _) => Ok(Flow::GoesOn),
            (Wait::Choice(_), _) => self.check_choice(run, at),
            (Wait::Branches, _) => Ok(join(run, at)),
        }
    }

    fn update_action(
        &mut self,
        run: &mut Run,
        at: usize,
        delta: Duration,
        start: bool,
    ) -> Result<Flow, Halt> {
        let Wait::Action(action) = &mut run.threads[at].wait else {
            return Ok(Flow::GoesOn);
        };
        let cx = ActionContext::new(self.world, &mut run.state, delta);
        let updated = Updated::call(&mut **action, cx, start);
        self.follow_up(run, at, updated)
    }

    fn follow_up(&mut self, run: &mut Run, at: usize, updated: Updated) -> Result<Flow, Halt> {
        let Updated {
            result,
            done,
            mut touched,
        } = updated;
        let thread = &mut run.threads[at];
        let call = run.state.call.take();
        result.map_err(|error| Halt::at(thread, error))?;
        if touched && mem::take(&mut self.world.resource_mut::<NarrationBudget>().is_exceeded) {
            let cause =
                "over 64 MiB was narrated without a pause; a loop needs a `wait` or a way out";
            return Err(Halt::at(thread, cause));
        }
        if done && let Wait::Action(mut action) = mem::take(&mut thread.wait) {
            let mut cx = ActionContext::new(self.world, &mut run.state, Duration::ZERO);
            action.cleanup(&mut cx, EndReason::Finished);
            touched |= cx.touched;
        }
        match &call {
            Some(call) => self.call(run, at, call.0, &call.1)?,
            None if done => thread.go_on(),
            None => {}
        }
        if touched {
            self.is_out_of_date = super::holders::is_out_of_date(self.world);
            self.answer_action(run)?;
        }
        Ok(if done || call.is_some() {
            Flow::GoesOn
        } else {
            Flow::Waits
        })
    }

    fn step(&mut self, run: &mut Run, at: usize) -> Result<Flow, Halt> {
        let top = run.threads[at].top();
        let (event, step) = (top.event.clone(), top.step);
        let kind = &event.ops[step].kind;
        if self.is_out_of_date || (run.role == Role::Early && kind.pauses()) {
            return Ok(Flow::Waits);
        }
        self.eventful = true;
        if let Some(line) = event.ops[step].at.filter(|_| self.is_traced) {
            self.world.resource::<Trace>().add(Traced::Line(line));
        }
        let thread = &mut run.threads[at];
        self.steps_left = self.steps_left.checked_sub(1).ok_or_else(|| {
            Halt::at(thread, format_args!("the script took {MAX_STEPS} steps without pausing; a loop needs a `wait` or a way out"))
        })?;
        match kind {
            // The event that it called has ended.
            OpKind::Act(_) if matches!(thread.wait, Wait::Returned(_)) => {
                if let Wait::Returned(action) = mem::take(&mut thread.wait) {
                    thread.wait = Wait::Action(action);
                }
                return self.update_action(run, at, Duration::ZERO, false);
            }
            OpKind::Act(_) | OpKind::Call(_) if skips(&mut run.state, &event, step) => {
                thread.go_on()
            }
            OpKind::Act(action) => {
                thread.wait = Wait::Action(action.clone().prepare());
                return self.update_action(run, at, Duration::ZERO, true);
            }
            OpKind::Call(callee) => self.call(run, at, *callee, &Vec::new())?,
            OpKind::Test { checks, otherwise } => {
                let ask = |world: &mut World| all_hold_with_chance(checks, world);
                let holds = RunContext::lend(&mut run.state, self.world, ask)?;
                thread.go_to(if holds { step + 1 } else { *otherwise });
            }
            OpKind::Jump(target) => thread.go_to(*target),
            OpKind::Leave(target) => return Ok(Flow::Leaves(*target)),
            OpKind::Choice { options, after } => {
                return self.open_choice(thread, &mut run.state, options, *after);
            }
            OpKind::Parallel { branches, .. } => {
                let level = thread.level + 1;
                // The first thread is the event itself.
                if run.threads.len() - 1 + branches.len() > MAX_BRANCHES {
                    let cause =
                        format_args!("the event has more than {MAX_BRANCHES} parallel branches");
                    return Err(Halt::at(&run.threads[at], cause));
                }
                run.threads[at].wait = Wait::Branches;
                let forked = branches.iter().map(|&step| {
                    let frame = Frame {
                        event: event.clone(),
                        step,
                        locals: Vec::new(),
                        caller: None,
                    };
                    Thread::at(frame, level)
                });
                run.threads.insert_many(at + 1, forked);
                return Ok(join(run, at));
            }
            OpKind::End if thread.frames.len() == 1 => return Ok(Flow::Ended),
            OpKind::End => {
                let caller = thread.frames.pop().and_then(|it| it.caller);
                thread.return_to(caller);
                event
                    .index
                    .into_iter()
                    .for_each(|event| self.engine().leave(event));
            }
        }
        Ok(Flow::GoesOn)
    }

    fn call(
        &mut self,
        run: &mut Run,
        at: usize,
        callee: usize,
        arguments: &Arguments,
    ) -> Result<(), Halt> {
        if self.is_traced {
            Trace::add_event(self.world, callee);
        }
        let engine = self.world.resource::<EventEngine>();
        let event = engine.script.events[callee].clone();
        let ask = |world: &mut World| {
            RunContext::lend(&mut run.state, world, |it| {
                all_hold_with_chance(&event.conditions, it)
            })
        };
        if engine.status[callee].done || !event.with_arguments(arguments, self.world, ask)? {
            let caller = run.threads[at].take_action();
            run.threads[at].return_to(caller);
            return Ok(());
        }
        if run
            .lineage(at)
            .map(|thread| thread.frames.len() - 1)
            .sum::<usize>()
            >= MAX_CALL_DEPTH
        {
            let cause = format_args!(
                "calls nest more than {MAX_CALL_DEPTH} deep; repeat with a `while` block instead"
            );
            return Err(Halt::at(&run.threads[at], cause));
        }
        let frames = run.threads.iter().flat_map(|thread| &thread.frames);
        let texts = frames.flat_map(|frame| &frame.locals).map(text_bytes);
        if !event.locals.is_empty() && texts.sum::<usize>() > MAX_LOCAL_MIB << 20 {
            let cause = format_args!("the event's locals hold over {MAX_LOCAL_MIB} MiB of text");
            return Err(Halt::at(&run.threads[at], cause));
        }
        self.engine().enter(callee);
        self.world.write_message(EventCalled {
            event: event.key.clone(),
        });
        let caller = run.threads[at].take_action();
        run.threads[at].frames.push(Frame {
            caller,
            ..Frame::new(event, arguments)
        });
        Ok(())
    }

    /// Ends whatever the thread at `at` is waiting for, and the actions that wait for its calls.
    pub fn abandon_wait(&mut self, run: &mut Run, at: usize, why: EndReason) {
        match mem::take(&mut run.threads[at].wait) {
            Wait::Action(mut action) | Wait::Returned(mut action) => {
                self.with_locals(run, at, |tick, run| {
                    action.cleanup(
                        &mut ActionContext::new(tick.world, &mut run.state, Duration::ZERO),
                        why,
                    );
                })
            }
            Wait::Choice(open) => open.prompt.close(self.world),
            Wait::Nothing | Wait::Branches => {}
        }
        let frames = run.threads[at].frames.iter_mut().rev();
        for mut caller in frames.filter_map(|it| it.caller.take()) {
            caller.cleanup(
                &mut ActionContext::new(self.world, &mut run.state, Duration::ZERO),
                why,
            );
        }
    }
}

/// Whether the run has done this step already, in an earlier version of its event.
#[inline]
fn skips(state: &mut RunState, event: &EventCode, step: usize) -> bool {
    let lines = &mut state.lines_to_skip;
    let found = (lines.iter()).position(|&line| line == event.outline().steps()[step]);
    found.map(|at| lines.remove(at)).is_some()
}

fn join(run: &mut Run, at: usize) -> Flow {
    if !run.has_joined(at) {
        return Flow::Waits;
    }
    let thread = &mut run.threads[at];
    if let OpKind::Parallel { after, .. } = thread.top().op().kind {
        thread.go_to(after);
    }
    thread.wait = Wait::Nothing;
    Flow::GoesOn
}

impl OpKind {
    pub(super) fn pauses(&self) -> bool {
        match self {
            Self::Act(action) => action.pauses(),
            Self::Choice { .. } => true,
            _ => false,
        }
    }
}
