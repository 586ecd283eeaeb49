//! A choice, from when it opens until the player answers it.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use wayfarer_core::Diagnostic;

use super::{
    frame::Tick,
    interpreter::{Flow, Halt},
    run::{Run, Thread, Wait},
};
use crate::{
    ConditionContext, Dialogue, Nature, OpenPrompt, Prompt, RunContext, Variables,
    action::RunState,
    condition::{MomentaryChecks, ask_all, ask_all_with_chance, steady},
    dialogue::Question,
    script::{ChoiceOption, OpKind},
};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct OpenChoice {
    pub prompt: OpenPrompt,
    /// For each option shown, its position among those written.
    options: Vec<usize>,
    /// The options that luck or a press allowed when it opened, and that do not hold now.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    withdrawn: Vec<usize>,
    /// The options that a change or a message allowed when it opened.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    momentary: Vec<(usize, MomentaryChecks)>,
    /// What its event had last said when it opened.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_line: Option<Prompt>,
}

impl OpenChoice {
    /// Whether the option that is written at `position` holds now.
    fn allows(
        &self,
        written: &[ChoiceOption],
        position: usize,
        world: &World,
    ) -> Result<bool, Box<Diagnostic>> {
        let Some(option) = written.get(position).filter(|it| !it.is_spent(world)) else {
            return Ok(false);
        };
        let momentary = self.momentary.iter().find(|it| it.0 == position);
        let checks = steady(&option.checks, momentary.map(|it| it.1).unwrap_or_default());
        // An option that only this frame allows would flash past.
        let answer = ask_all(checks, &mut ConditionContext::new(world))?;
        Ok(answer.is_some_and(MomentaryChecks::is_empty))
    }
}

impl Tick<'_> {
    pub fn open_choice(
        &mut self,
        thread: &mut Thread,
        state: &mut RunState,
        written: &[ChoiceOption],
        after: usize,
    ) -> Result<Flow, Halt> {
        let (mut options, mut momentary) = (Vec::new(), Vec::new());
        for (position, option) in written.iter().enumerate() {
            if !option.is_spent(self.world)
                && let Some(checks) = RunContext::lend(state, self.world, |it| {
                    ask_all_with_chance(&option.checks, it)
                })?
            {
                options.push(position);
                momentary.extend((!checks.is_empty()).then_some((position, checks)));
            }
        }
        if options.is_empty() {
            thread.go_to(after_skipping(thread, written, after));
            return Ok(Flow::GoesOn);
        }
        let prompt =
            prompt(self.world, written, &options).map_err(|cause| Halt::at(thread, cause))?;
        let last_line = state.last_line.clone();
        let is_unseen = std::mem::take(&mut state.is_line_unseen);
        let question = Question::new(last_line.clone(), is_unseen);
        thread.wait = Wait::Choice(Box::new(OpenChoice {
            prompt: OpenPrompt::open_after(self.world, prompt, question),
            last_line,
            options,
            withdrawn: Vec::new(),
            momentary,
        }));
        Ok(Flow::Waits)
    }

    /// Goes on with the chosen option, once there is one.
    pub fn check_choice(&mut self, run: &mut Run, at: usize) -> Result<Flow, Halt> {
        let thread = &mut run.threads[at];
        let (Wait::Choice(open), OpKind::Choice { options, .. }) =
            (&thread.wait, &thread.top().op().kind)
        else {
            return Ok(Flow::GoesOn);
        };
        let Some(answer) = open.prompt.answer(self.world) else {
            return Ok(Flow::Waits);
        };
        open.prompt.close(self.world);
        // So that a `While` event puts its menu again before the game comes to rest.
        run.state.changed = true;
        // If another event has spoilt the option earlier in this frame, the choice is put again.
        if let Some(&chosen) = open.options.get(answer)
            && RunContext::lend(&mut run.state, self.world, |it| {
                open.allows(options, chosen, it)
            })?
        {
            let option = &options[chosen];
            if let Some(mark) = option.chosen {
                self.world
                    .resource_mut::<Variables>()
                    .assign(mark, Some(true.into()));
            }
            thread.go_to(option.start);
        }
        thread.wait = Wait::Nothing;
        Ok(Flow::GoesOn)
    }

    /// Makes each open or queued choice show the options that hold now, in the player's language.
    pub fn refresh_choices(&mut self) {
        if self.world.resource::<Dialogue>().current().is_none() {
            return;
        }
        // An event whose choice has no option left goes on, and that can spoil other choices. The
        // second pass lets none go on, so that two events cannot keep the frame from ending.
        for may_go_on in [true, false] {
            let mut has_gone_on = false;
            for slot in 0..self.runs.len() {
                if !self.runs[slot].as_deref().is_some_and(Run::is_choosing) {
                    continue;
                }
                self.drive(slot, |tick, run| {
                    let mut has_no_options = false;
                    for at in 0..run.threads.len() {
                        has_no_options |= tick.with_locals(run, at, |tick, run| {
                            RunContext::swap(&mut run.state, tick.world);
                            let has_no_options = tick.refresh_choice(&mut run.threads[at]);
                            RunContext::swap(&mut run.state, tick.world);
                            has_no_options
                        })?;
                    }
                    if has_no_options && may_go_on {
                        has_gone_on = true;
                        tick.advance(run, None)?;
                    }
                    Ok(())
                });
            }
            if !has_gone_on {
                break;
            }
        }
    }

    /// Returns whether the choice has no option left, and so was skipped.
    fn refresh_choice(&mut self, thread: &mut Thread) -> Result<bool, Halt> {
        let (event, step) = (thread.top().event.clone(), thread.top().step);
        let (Wait::Choice(open), OpKind::Choice { options, after }) =
            (&mut thread.wait, &event.ops[step].kind)
        else {
            return Ok(false);
        };
        let is_steady = |option: &ChoiceOption| {
            (option.checks.iter()).all(|check| check.condition.nature() == Nature::Steady)
        };
        let is_candidate = |at: &usize| {
            is_steady(&options[*at]) || open.options.contains(at) || open.withdrawn.contains(at)
        };
        let (mut shown, mut withdrawn) = (
            SmallVec::<[usize; 16]>::new(),
            SmallVec::<[usize; 4]>::new(),
        );
        for at in (0..options.len()).filter(is_candidate) {
            if open.allows(options, at, self.world)? {
                shown.push(at);
            } else if !is_steady(&options[at]) {
                withdrawn.push(at);
            }
        }
        if open.options == *shown
            && matches!(open.prompt.prompt(), Prompt::Choice(texts) if texts.len() == shown.len())
            && !shown.is_empty()
            && !open.prompt.is_in_other_language(self.world)
        {
            return Ok(false);
        }
        (open.options, open.withdrawn) = (shown.into_vec(), withdrawn.into_vec());
        if open.options.is_empty() {
            open.prompt.close(self.world);
            thread.wait = Wait::Nothing;
            thread.go_to(after_skipping(thread, options, *after));
            return Ok(true);
        }
        let prompt = prompt(self.world, options, &open.options)
            .map_err(|cause| Box::new(event.ops[step].line.failure(&cause)))?;
        open.prompt.reword(self.world, prompt);
        Ok(false)
    }
}

/// Where a thread goes from a choice that has no option left. A menu whose `once` options have run
/// out would repeat for ever, so that leaves its `while` too.
fn after_skipping(thread: &Thread, options: &[ChoiceOption], after: usize) -> usize {
    let top = thread.top();
    let is_whole_loop =
        matches!(top.event.ops[after].kind, OpKind::Jump(test) if test + 1 == top.step);
    after + usize::from(is_whole_loop && options.iter().any(|it| it.chosen.is_some()))
}

impl ChoiceOption {
    /// Whether it is a `once` option that has been chosen.
    fn is_spent(&self, world: &World) -> bool {
        (self.chosen).is_some_and(|mark| world.resource::<Variables>().value(mark).is_some())
    }
}

impl Run {
    fn is_choosing(&self) -> bool {
        (self.threads.iter()).any(|thread| matches!(thread.wait, Wait::Choice(_)))
    }
}

fn prompt(world: &World, written: &[ChoiceOption], shown: &[usize]) -> Result<Prompt> {
    let (mut texts, mut bytes) = (Vec::new(), 0);
    for &at in shown {
        let text = written[at].text.fill(world)?;
        bytes += text.len();
        world.resource::<Dialogue>().check_room(bytes)?;
        texts.push(text);
    }
    Ok(Prompt::Choice(texts))
}
