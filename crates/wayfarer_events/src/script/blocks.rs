//! From nested blocks to a flat list of steps.

use std::{mem::take, ops::Range};

use wayfarer_core::{
    Diagnostic, Id,
    footprint::{Aspect, Effect},
};

use super::{
    ChoiceOption, Op, OpKind,
    lines::Compiler,
    polling::{awaits_player, polls},
};
use crate::{
    Variable,
    condition::Check,
    file::{BlockDef, OptionDef, StepDef},
    line::Line,
    summary::{Block, BlockKind},
    variables::Hidden,
    vocabulary::Deed,
};

impl Compiler<'_> {
    /// The steps of one event.
    pub fn body(&mut self, steps: &[StepDef], name: &Line) -> Box<[Op]> {
        self.steps(steps);
        for step in take(&mut self.returns) {
            self.ops[step].kind = OpKind::Leave(self.ops.len());
        }
        self.once_options.clear();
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
                        self.ops[at].at = self.last_line();
                        self.ops[at].is_polling = self.lines.last().is_some_and(awaits_player);
                    }
                    Some(Deed::Call(event)) => _ = self.push(OpKind::Call(event), line.clone()),
                    Some(Deed::Return) => {
                        let step = self.push(OpKind::End, line.clone());
                        self.returns.push(step);
                    }
                    Some(Deed::Break) => self.leave_loop(line),
                    None => {}
                },
            }
        }
    }

    fn leave_loop(&mut self, line: &Line) {
        let step = self.push(OpKind::End, line.clone());
        match self.breaks.last_mut() {
            Some(breaks) => breaks.push(step),
            None => {
                let problem = Diagnostic::error(
                    "bad-block",
                    line.place.clone(),
                    "this `break` is in no `while`",
                );
                self.resolver
                    .report(problem.with_help("`return` ends the event"));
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
            cases,
            ..
        } = block;
        let has_branch = then.is_some() || r#else.is_some();
        match (r#if, has_branch, r#while, r#do, choice, parallel, cases) {
            (Some(conditions), true, None, None, None, None, None) => {
                self.branch(
                    block,
                    [(&conditions[..], then.as_deref().unwrap_or_default())],
                );
            }
            (None, _, None, None, None, None, Some(cases))
                if then.is_none() && !cases.is_empty() =>
            {
                self.branch(
                    block,
                    cases.iter().map(|case| (&case.r#if[..], &case.then[..])),
                );
            }
            (None, false, Some(conditions), Some(steps), None, None, None) => {
                self.repeat(block, conditions, steps)
            }
            (None, false, None, None, Some(options), None, None) if !options.is_empty() => {
                self.choice(block, options)
            }
            (None, false, None, None, None, Some(branches), None) => self.parallel(block, branches),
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
                         `(cases: [(if: […], then: […])], else: […])`, \
                     `(choice: [(text: …, then: […])])` or `(parallel: [[…], […]])`",
                    ),
                );
            }
        }
    }

    /// An `if` is one case.
    fn branch<'d>(
        &mut self,
        block: &BlockDef,
        cases: impl IntoIterator<Item = (&'d [Line], &'d [StepDef])>,
    ) {
        let (mut exits, mut last_tests) = (Vec::new(), 0..0);
        for (conditions, steps) in cases {
            let ((checks, tests), test) = (self.tests(conditions), self.reserve(block, "if"));
            self.nested(BlockKind::Then, tests.clone(), steps);
            exits.push(self.reserve(block, "else"));
            self.ops[test].kind = OpKind::Test {
                checks,
                otherwise: self.ops.len(),
            };
            last_tests = tests;
        }
        if let Some(steps) = &block.r#else {
            self.nested(BlockKind::Else, last_tests, steps);
        }
        for exit in exits {
            self.ops[exit].kind = OpKind::Jump(self.ops.len());
        }
    }

    fn repeat(&mut self, block: &BlockDef, conditions: &[Line], steps: &[StepDef]) {
        let ((checks, tests), test) = (self.tests(conditions), self.reserve(block, "while"));
        let returns = self.returns.len();
        self.breaks.push(Vec::new());
        self.nested(BlockKind::Loop, tests.clone(), steps);
        let breaks = self.breaks.pop().unwrap_or_default();
        let can_leave = !breaks.is_empty() || self.returns.len() > returns;
        if polls(
            &self.lines[tests.clone()],
            &self.lines[tests.end..],
            can_leave,
        ) {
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
        for step in breaks {
            self.ops[step].kind = OpKind::Leave(self.ops.len());
        }
    }

    /// The variable that says whether the `once` option which was just read has been chosen. It goes
    /// by the option's text, which outlasts edits around it.
    fn chosen_mark(&mut self, text: &Line) -> Option<Variable> {
        let event = self.resolver.scope.event.as_ref()?;
        let earlier = self.once_options.entry(Id::new(&text.text)).or_default();
        *earlier += 1;
        let name = Hidden::Chosen.name(format_args!("{event}#{earlier} {}", text.text));
        let summary = self.lines.last_mut()?;
        summary.footprint = (take(&mut summary.footprint).reads(Aspect::Variable.of(&name)))
            .does(Effect::Sets(name.clone(), true.into()));
        Some(self.resolver.variables.intern(name))
    }

    fn choice(&mut self, block: &BlockDef, defs: &[OptionDef]) {
        // An open choice refers to its options by position, so they are part of what the step is.
        let texts: Vec<_> = defs.iter().map(|option| &*option.text.text).collect();
        let choice = self.reserve(block, &format!("choice {texts:?}"));
        let (mut options, mut exits) = (Vec::new(), Vec::new());
        for option in defs {
            let text = self.option(&option.text);
            self.ops[choice].at = self.ops[choice].at.or(self.last_line());
            let chosen = option
                .once
                .then(|| self.chosen_mark(&option.text))
                .flatten();
            let ((checks, tests), start) = (self.tests(&option.r#if), self.ops.len());
            options.extend(text.map(|text| ChoiceOption {
                text,
                checks,
                chosen,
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
            at: None,
            within: self.within,
            is_polling: false,
        });
        self.ops.len() - 1
    }
}
