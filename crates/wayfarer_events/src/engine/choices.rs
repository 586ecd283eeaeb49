//! A choice, from when it opens until the player answers it.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    frame::Tick,
    interpreter::{Flow, Halt},
    run::{Frame, Run, Thread, Wait},
    starting::steady_checks_hold,
};
use crate::{
    Dialogue, OpenPrompt, Prompt,
    condition::all_hold_with_chance,
    script::{ChoiceOption, OpKind},
};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct OpenChoice {
    pub prompt: OpenPrompt,
    /// For each option shown, its position among those written.
    options: Vec<usize>,
    /// The options that held when it opened and do not hold now. They can come back.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    withdrawn: Vec<usize>,
}

impl Tick<'_> {
    pub fn open_choice(
        &mut self,
        thread: &mut Thread,
        written: &[ChoiceOption],
        after: usize,
    ) -> Result<Flow, Halt> {
        let mut options = Vec::new();
        for (position, option) in written.iter().enumerate() {
            if all_hold_with_chance(&option.checks, self.world)? {
                options.push(position);
            }
        }
        if options.is_empty() {
            thread.go_to(after);
            return Ok(Flow::GoesOn);
        }
        let prompt =
            prompt(self.world, written, &options).map_err(|cause| Halt::at(thread, cause))?;
        thread.wait = Wait::Choice(Box::new(OpenChoice {
            prompt: OpenPrompt::open(self.world, prompt),
            options,
            withdrawn: Vec::new(),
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
        let chosen = (open.options.get(answer)).and_then(|&option| options.get(option));
        if let Some(option) = chosen
            && steady_checks_hold(self.world, &option.checks)?
        {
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
                    let mut is_skipped = false;
                    for thread in &mut run.threads {
                        is_skipped |= tick.refresh_choice(thread)?;
                    }
                    if is_skipped && may_go_on {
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
        let Frame { event, step } = thread.top().clone();
        let (Wait::Choice(open), OpKind::Choice { options, after }) =
            (&mut thread.wait, &event.ops[step].kind)
        else {
            return Ok(false);
        };
        let holds = |at: usize| match options.get(at) {
            Some(option) => steady_checks_hold(self.world, &option.checks),
            None => Ok(false),
        };
        let mut is_stale = open.prompt.is_in_other_language(self.world);
        for (positions, held) in [(&open.options, true), (&open.withdrawn, false)] {
            for &at in positions {
                is_stale |= holds(at)? != held;
            }
        }
        if !is_stale {
            return Ok(false);
        }
        let mut candidates = [&open.options[..], &open.withdrawn].concat();
        candidates.sort_unstable();
        (open.options, open.withdrawn) =
            (candidates.into_iter()).partition(|&at| holds(at).unwrap_or(false));
        if open.options.is_empty() {
            open.prompt.close(self.world);
            thread.wait = Wait::Nothing;
            thread.go_to(*after);
            return Ok(true);
        }
        let prompt = prompt(self.world, options, &open.options)
            .map_err(|cause| Box::new(event.ops[step].line.failure(&cause)))?;
        open.prompt.reword(self.world, prompt);
        Ok(false)
    }
}

impl Run {
    fn is_choosing(&self) -> bool {
        (self.threads.iter()).any(|thread| matches!(thread.wait, Wait::Choice(_)))
    }
}

fn prompt(
    world: &World,
    written: &[ChoiceOption],
    shown: &[usize],
) -> Result<Prompt, &'static str> {
    let (mut texts, mut bytes) = (Vec::new(), 0);
    for &at in shown {
        let text = written[at].text.fill(world.resource());
        bytes += text.len();
        world.resource::<Dialogue>().check_room(bytes)?;
        texts.push(text);
    }
    Ok(Prompt::Choice(texts))
}
