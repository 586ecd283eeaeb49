//! Where a run is, in terms that outlive edits to its script.

use serde::{Deserialize, Serialize};

use super::run::{Frame, Thread, Wait};
use crate::{
    EventKey,
    internal::Script,
    script::{Op, OpKind},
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
    /// Its line was rewritten, so it is begun again.
    pub rewritten: bool,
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
    fn of(Frame { event, step }: &Frame) -> Self {
        let line = &event.ops[*step].line.text;
        Self {
            event: event.key.clone(),
            step: *step,
            line: line.to_string(),
            unique: event.ops.iter().filter(|op| op.line.text == *line).count() == 1,
            around: (before(&event.ops, *step), after(&event.ops, *step)),
        }
    }

    /// The same step in `ops`, and whether its line was rewritten; `None` if that is in doubt.
    fn find_in(&self, ops: &[Op]) -> Option<(usize, bool)> {
        let has_line = |step: &usize| *ops[*step].line.text == *self.line;
        let same_start = self.step < ops.len() && before(ops, self.step) == self.around.0;
        if same_start && has_line(&self.step) {
            return Some((self.step, false));
        }
        let candidates: Vec<_> = (0..ops.len()).filter(has_line).collect();
        if let Some(&step) = candidates
            .iter()
            .find(|&&step| after(ops, step) == self.around.1)
        {
            return Some((step, false));
        }
        // A choice's options are laid out after it, so editing them changes what follows too.
        let is_choice =
            |op: &Op| matches!(op.kind, OpKind::Choice { .. }) && self.line.starts_with("choice [");
        let is_edited_choice = || candidates.is_empty() && is_choice(&ops[self.step]);
        if same_start && (after(ops, self.step) == self.around.1 || is_edited_choice()) {
            return Some((self.step, true));
        }
        match candidates[..] {
            [only] if self.unique => Some((only, false)),
            _ => None,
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

/// Finds each of a run's threads in `script`, if all can be found and still fit together.
pub(super) fn relocate<'a>(
    stacks: impl IntoIterator<Item = &'a Stack>,
    script: &Script,
) -> Option<Vec<Relocated>> {
    let mut threads: Vec<Relocated> = Vec::new();
    // For each level, the thread that was last seen at it.
    let mut forks: Vec<usize> = Vec::new();
    for stack in stacks {
        if stack.level > forks.len() || (stack.level == 0) != threads.is_empty() {
            return None;
        }
        forks.truncate(stack.level);
        let fork = forks.last().map(|&thread| &threads[thread]);
        let thread = relocate_thread(stack, fork, script)?;
        forks.push(threads.len());
        threads.push(thread);
    }
    (!threads.is_empty()).then_some(threads)
}

fn relocate_thread(stack: &Stack, fork: Option<&Relocated>, script: &Script) -> Option<Relocated> {
    let mut thread = Relocated {
        frames: Vec::new(),
        rewritten: false,
    };
    for position in &stack.calls {
        let index = *script.index.get(&position.event)?;
        let event = script.events[index].clone();
        let (step, rewritten) = position.find_in(&event.ops)?;
        let within = event.ops[step].within;
        let fits = match (thread.frames.last(), fork) {
            (Some(caller), _) => {
                matches!(caller.op().kind, OpKind::Call(callee) if callee == index)
                    && within.is_none()
            }
            (None, Some(fork)) => {
                let block = fork.frames.last()?;
                !fork.rewritten && block.event.index == Some(index) && within == Some(block.step)
            }
            (None, None) => within.is_none(),
        };
        if !fits {
            return None;
        }
        thread.frames.push(Frame { event, step });
        thread.rewritten = rewritten;
    }
    (!thread.frames.is_empty()).then_some(thread)
}

impl Relocated {
    pub fn into_thread(self, level: usize, wait: Wait) -> Thread {
        Thread {
            wait,
            frames: self.frames,
            level,
        }
    }
}
