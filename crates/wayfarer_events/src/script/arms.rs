//! The blocks of an event, as they lie in its flat list of steps.

use std::ops::Range;

use super::{EventCode, OpKind};

/// Steps that run only if their block sends a thread there: a `then`, `else`, `do`, option or branch.
pub(crate) struct Arm {
    /// The step that begins its block.
    pub block: usize,
    pub steps: Range<usize>,
}

impl EventCode {
    /// Outer blocks first.
    pub(crate) fn arms(&self) -> Vec<Arm> {
        let mut arms = Vec::new();
        for (block, op) in self.ops.iter().enumerate() {
            let bounds = match &op.kind {
                // The step before `otherwise` jumps over the `else`, or back to a loop's test.
                OpKind::Test { otherwise, .. } => match self.ops[otherwise - 1].kind {
                    OpKind::Jump(end) if end > block => vec![block + 1, *otherwise, end],
                    _ => vec![block + 1, *otherwise],
                },
                OpKind::Choice { options, after } => {
                    (options.iter().map(|it| it.start).chain([*after])).collect()
                }
                OpKind::Parallel { branches, after } => [&branches[..], &[*after]].concat(),
                _ => continue,
            };
            let ranges = bounds.windows(2).map(|pair| pair[0]..pair[1]);
            arms.extend(ranges.map(|steps| Arm { block, steps }));
        }
        arms
    }
}
