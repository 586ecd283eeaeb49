//! Where a run is, in terms that outlive edits to its script.

use std::{collections::BTreeSet, sync::Arc};

use serde::{Deserialize, Serialize};
use wayfarer_core::Id;

use super::{
    outline::{Outline, Outlines},
    run::{Frame, Thread, Wait},
};
use crate::{
    EventKey, Value,
    internal::Script,
    params::scope::Local,
    script::{EventCode, Op, OpKind},
};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Position {
    pub event: EventKey,
    step: usize,
    pub line: String,
    /// No other step of the event has this line.
    unique: bool,
    /// Checksums of the steps before and after it.
    around: (u32, u32),
    /// The values of the event's parameters and locals.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    locals: Vec<(Id, Option<Value>)>,
}

/// Where one thread is.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Stack {
    pub level: usize,
    pub calls: Vec<Position>,
}

/// A thread's place in another version of the script.
pub(super) struct Relocated {
    pub frames: Vec<Frame>,
    level: usize,
    /// What it was waiting for is gone, so it begins its step afresh.
    pub begins_afresh: bool,
    /// One of its events has been edited.
    pub is_edited: bool,
}

impl Stack {
    pub fn of(thread: &Thread) -> Self {
        Self {
            level: thread.level,
            calls: thread.frames.iter().map(Position::of).collect(),
        }
    }
}

impl Position {
    fn of(
        Frame {
            event,
            step,
            locals,
            ..
        }: &Frame,
    ) -> Self {
        let line = &event.ops[*step].line.text;
        Self {
            event: event.key.clone(),
            step: *step,
            locals: (event
                .locals
                .iter()
                .map(|it| it.name.clone())
                .zip(locals.clone()))
            .collect(),
            line: line.to_string(),
            unique: event.ops.iter().filter(|op| op.line.text == *line).count() == 1,
            around: (before(&event.ops, *step), after(&event.ops, *step)),
        }
    }

    /// The values for the locals of `event`. One that is new has its starting value.
    fn locals_in(&self, event: &EventCode) -> Vec<Option<Value>> {
        let value = |local: &Local| match self.locals.iter().find(|it| it.0 == local.name) {
            Some((_, value)) => value.clone(),
            None => local.first.clone(),
        };
        event.locals.iter().map(value).collect()
    }

    fn has_same_start(&self, ops: &[Op]) -> bool {
        self.step < ops.len() && before(ops, self.step) == self.around.0
    }

    fn is_unedited(&self, ops: &[Op]) -> bool {
        self.has_same_start(ops)
            && *ops[self.step].line.text == *self.line
            && after(ops, self.step) == self.around.1
    }

    /// The step to go on from in an edited event, and whether it begins afresh. `earlier` is the
    /// event as it was, which saves of release 0.1 lack.
    fn find_in(&self, event: &EventCode, earlier: Option<&Outline>) -> (usize, bool) {
        let ops = &event.ops;
        let (step, begins_afresh) = match (self.find_line(ops), earlier) {
            (Some(step), _) => (step, false),
            (None, Some(earlier)) => earlier.align(self.step, event),
            (None, None) if self.has_same_start(ops) => (self.step, true),
            (None, None) => (0, true),
        };
        match earlier.and_then(|it| it.first_moved_before(self.step, event, step)) {
            Some(moved) => (moved, true),
            None => (step, begins_afresh),
        }
    }

    /// The step that has this line, unless there is doubt which that is.
    fn find_line(&self, ops: &[Op]) -> Option<usize> {
        let has_line = |step: &usize| *ops[*step].line.text == *self.line;
        if self.has_same_start(ops) && has_line(&self.step) {
            return Some(self.step);
        }
        match (0..ops.len()).filter(has_line).collect::<Vec<_>>()[..] {
            [only] if self.unique => Some(only),
            ref steps => (steps.iter().copied()).find(|&step| after(ops, step) == self.around.1),
        }
    }
}

fn before(ops: &[Op], step: usize) -> u32 {
    checksum(&ops[..step])
}

fn after(ops: &[Op], step: usize) -> u32 {
    checksum(&ops[step + 1..])
}

fn checksum(ops: &[Op]) -> u32 {
    let mut sum = crc32fast::Hasher::new();
    for op in ops {
        sum.update(op.line.text.as_bytes());
        sum.update(b"\n");
    }
    sum.finalize()
}

/// Finds a run's threads in `script`, or gives `None` if its event is gone.
///
/// If the branches of a `parallel` block no longer fit it, there is only the first thread, which
/// begins that block again.
pub(super) fn relocate<'a>(
    stacks: impl IntoIterator<Item = &'a Stack>,
    outlines: &Outlines,
    script: &Script,
) -> Option<Vec<Relocated>> {
    let mut stacks = stacks.into_iter();
    let first = stacks.next().filter(|stack| stack.level == 0)?;
    let mut threads = vec![relocate_thread(first, None, outlines, script)?];
    // For each level, the thread that was last seen at it.
    let mut forks = vec![0];
    for stack in stacks {
        forks.truncate(stack.level);
        let fork = forks.last().filter(|_| forks.len() == stack.level);
        let branch =
            fork.and_then(|&fork| relocate_thread(stack, Some(&threads[fork]), outlines, script));
        let Some(branch) = branch else {
            threads.truncate(1);
            (threads[0].begins_afresh, threads[0].is_edited) = (true, true);
            break;
        };
        forks.push(threads.len());
        threads.push(branch);
    }
    Some(threads)
}

/// The checksums of the lines that these stacks had run, and that no longer lie behind the run's
/// new `threads`. If the run meets one again, an edit has put it there.
pub(super) fn lines_to_skip<'a>(
    stacks: impl IntoIterator<Item = &'a Stack>,
    outlines: &Outlines,
    threads: &[Thread],
) -> Vec<u32> {
    let positions = stacks.into_iter().flat_map(|stack| &stack.calls);
    let mut lines: BTreeSet<_> = positions
        .filter_map(|it| Some(outlines.get(&it.event)?.lines_run(it.step)))
        .flatten()
        .collect();
    for Frame { event, step, .. } in threads.iter().flat_map(|thread| &thread.frames) {
        for behind in &event.outline().steps()[..*step] {
            lines.remove(behind);
        }
    }
    lines.into_iter().collect()
}

/// Follows the stack's calls as far as they are still made.
fn relocate_thread(
    stack: &Stack,
    fork: Option<&Relocated>,
    outlines: &Outlines,
    script: &Script,
) -> Option<Relocated> {
    let mut thread = Relocated {
        frames: Vec::new(),
        level: stack.level,
        begins_afresh: false,
        is_edited: false,
    };
    for position in &stack.calls {
        let Some(event) = thread.next_event(position, outlines, script) else {
            (thread.begins_afresh, thread.is_edited) = (true, true);
            break;
        };
        let is_edited = !position.is_unedited(&event.ops);
        let (mut step, mut begins_afresh) = match is_edited {
            true => position.find_in(&event, outlines.get(&position.event)),
            false => (position.step, false),
        };
        if let Some(fork) = fork.filter(|_| thread.frames.is_empty()) {
            let block = fork.frames.last()?;
            let is_in_block =
                block.event.index == event.index && event.ops[step].within == Some(block.step);
            if fork.begins_afresh || !is_in_block {
                return None;
            }
        } else {
            // Only a branch can be inside a `parallel` block, so this thread begins the block.
            while let Some(block) = event.ops[step].within {
                (step, begins_afresh) = (block, true);
            }
        }
        let is_branch = fork.is_some() && thread.frames.is_empty();
        let locals = if is_branch {
            Vec::new()
        } else {
            position.locals_in(&event)
        };
        thread.frames.push(Frame {
            event,
            step,
            locals,
            caller: None,
        });
        thread.begins_afresh = begins_afresh;
        thread.is_edited |= is_edited;
    }
    (!thread.frames.is_empty()).then_some(thread)
}

impl Relocated {
    /// The event of `position`, if it exists and the last frame, if any, calls it.
    fn next_event(
        &self,
        position: &Position,
        outlines: &Outlines,
        script: &Script,
    ) -> Option<Arc<EventCode>> {
        let event = outlines.find(&position.event, script)?;
        let calls = |caller: &Frame| match caller.op().kind {
            OpKind::Call(callee) => Some(callee) == event.index,
            // A `call` with arguments, if it is still the same line.
            OpKind::Act(_) => !self.begins_afresh,
            _ => false,
        };
        (self.frames.last().is_none_or(calls)).then(|| event.clone())
    }

    pub fn into_thread(self, wait: Wait) -> Thread {
        Thread {
            wait,
            frames: self.frames,
            may_have_locals: true,
            level: self.level,
        }
    }
}
