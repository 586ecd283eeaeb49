//! From nested blocks to a flat list of steps.

use std::{mem::take, ops::Range};

use wayfarer_core::Diagnostic;

use super::{
    ChoiceOption, Op, OpKind,
    lines::Compiler,
    polling::{awaits_player, polls},
};
use crate::{
    condition::Check,
    file::{BlockDef, OptionDef, StepDef},
    line::Line,
    summary::{Block, BlockKind},
    vocabulary::Deed,
};

impl Compiler<'_> {
    /// The steps of one event.
    pub fn body(&mut self, steps: &[StepDef], name: &Line) -> Box<[Op]> {
        self.steps(steps);
        self.push(
            OpKind::End,
            Line {
                text: Default::default(),
                place: name.place.clone(),
            },
        );
        take(&mut self.ops).into()
    }

    fn steps(&mut self, steps: &[StepDef]) {
        for step in steps {
            if self.resolver.is_full() {
                return;
            }
            match step {
                StepDef::Long(block) => {
                    self.depth += 1;
                    self.block(block);
                    self.depth -= 1;
                }
                StepDef::Short(line) => match self.action(line) {
                    Some(Deed::Step(step)) => {
                        let at = self.push(OpKind::Act(step), line.clone());
                        self.ops[at].is_polling = self.lines.last().is_some_and(awaits_player);
                    }
                    Some(Deed::Call(event)) => _ = self.push(OpKind::Call(event), line.clone()),
                    None => {}
                },
            }
        }
    }

    /// Compiles the steps of a block, which the lines `tests` guard, and adds it to the summary.
    fn nested(&mut self, kind: BlockKind, tests: Range<usize>, steps: &[StepDef]) {
        let (index, parent, first) = (self.blocks.len(), self.block, self.lines.len());
        self.blocks.push(Block {
            kind,
            parent,
            tests,
            lines: first..first,
        });
        self.block = Some(index);
        self.steps(steps);
        (self.block, self.blocks[index].lines.end) = (parent, self.lines.len());
    }

    /// Also gives the positions of the conditions among the summary's lines.
    fn tests(&mut self, conditions: &[Line]) -> (Box<[Check]>, Range<usize>) {
        let first = self.lines.len();
        (self.checks(conditions), first..self.lines.len())
    }

    fn block(&mut self, block: &BlockDef) {
        let BlockDef {
            r#if,
            then,
            r#else,
            r#while,
            r#do,
            choice,
            parallel,
            ..
        } = block;
        let has_branch = then.is_some() || r#else.is_some();
        match (r#if, has_branch, r#while, r#do, choice, parallel) {
            (Some(conditions), true, None, None, None, None) => self.branch(block, conditions),
            (None, false, Some(conditions), Some(steps), None, None) => {
                self.repeat(block, conditions, steps)
            }
            (None, false, None, None, Some(options), None) if !options.is_empty() => {
                self.choice(block, options)
            }
            (None, false, None, None, None, Some(branches)) => self.parallel(block, branches),
            _ => {
                self.is_whole = false;
                self.resolver.report(
                    Diagnostic::error(
                        "bad-block",
                        block.place.clone(),
                        "these fields do not make a block",
                    )
                    .with_help(
                        "a block is `(if: […], then: […], else: […])`, `(while: […], do: […])`, \
                     `(choice: [(text: …, then: […])])` or `(parallel: [[…], […]])`",
                    ),
                );
            }
        }
    }

    fn branch(&mut self, block: &BlockDef, conditions: &[Line]) {
        let ((checks, tests), test) = (self.tests(conditions), self.reserve(block, "if"));
        let then = block.then.as_deref().unwrap_or_default();
        self.nested(BlockKind::Then, tests.clone(), then);
        let skip_else = self.reserve(block, "else");
        self.ops[test].kind = OpKind::Test {
            checks,
            otherwise: self.ops.len(),
        };
        if let Some(steps) = &block.r#else {
            self.nested(BlockKind::Else, tests, steps);
        }
        self.ops[skip_else].kind = OpKind::Jump(self.ops.len());
    }

    fn repeat(&mut self, block: &BlockDef, conditions: &[Line], steps: &[StepDef]) {
        let ((checks, tests), test) = (self.tests(conditions), self.reserve(block, "while"));
        self.nested(BlockKind::Loop, tests.clone(), steps);
        if polls(&self.lines[tests.clone()], &self.lines[tests.end..]) {
            for op in &mut self.ops[test..] {
                op.is_polling = true;
            }
        }
        let again = self.reserve(block, "again");
        self.ops[again].kind = OpKind::Jump(test);
        self.ops[test].kind = OpKind::Test {
            checks,
            otherwise: self.ops.len(),
        };
    }

    fn choice(&mut self, block: &BlockDef, defs: &[OptionDef]) {
        // An open choice refers to its options by position, so they are part of what the step is.
        let texts: Vec<_> = defs.iter().map(|option| &*option.text.text).collect();
        let choice = self.reserve(block, &format!("choice {texts:?}"));
        let (mut options, mut exits) = (Vec::new(), Vec::new());
        for option in defs {
            let text = self.option(&option.text);
            let ((checks, tests), start) = (self.tests(&option.r#if), self.ops.len());
            options.extend(text.map(|text| ChoiceOption {
                text,
                checks,
                start,
            }));
            self.nested(BlockKind::Option, tests, &option.then);
            exits.push(self.reserve(block, "chosen"));
        }
        let after = self.ops.len();
        exits
            .into_iter()
            .for_each(|exit| self.ops[exit].kind = OpKind::Jump(after));
        self.ops[choice].kind = OpKind::Choice {
            options: options.into(),
            after,
        };
    }

    fn parallel(&mut self, block: &BlockDef, defs: &[Vec<StepDef>]) {
        let fork = self.reserve(block, &format!("parallel ({})", defs.len()));
        let outer = self.within.replace(fork);
        let mut branches = Vec::new();
        for steps in defs {
            branches.push(self.ops.len());
            self.nested(BlockKind::Branch, 0..0, steps);
            self.reserve(block, "join");
        }
        self.within = outer;
        self.ops[fork].kind = OpKind::Parallel {
            branches: branches.into(),
            after: self.ops.len(),
        };
    }

    /// Adds an [`OpKind::End`], to be replaced once its targets are known.
    fn reserve(&mut self, block: &BlockDef, label: &str) -> usize {
        self.push(
            OpKind::End,
            Line {
                text: label.into(),
                place: block.place.clone(),
            },
        )
    }

    fn push(&mut self, kind: OpKind, line: Line) -> usize {
        self.ops.push(Op {
            kind,
            line,
            within: self.within,
            is_polling: false,
        });
        self.ops.len() - 1
    }
}
