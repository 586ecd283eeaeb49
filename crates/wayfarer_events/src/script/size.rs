//! Refuses a script that would take too much memory to compile.

use wayfarer_core::{Diagnostic, FilePlace};

use crate::{
    Value,
    file::{BehaviourDef, BlockDef, DeclaredVariables, EventDef, StepDef},
    line::Line,
};

/// A compiled part takes some hundred bytes, however few it is written in.
const MOST_PARTS: usize = 3_000_000;

/// Each holder of a behaviour has a copy of its texts.
const BYTES_IN_A_PART: usize = 256;

/// Fails at the first part that is one too many.
pub(super) fn check<'a>(
    mut events: impl Iterator<Item = &'a EventDef>,
    mut held: impl Iterator<Item = &'a BehaviourDef>,
) -> Result<(), Diagnostic> {
    let mut count = Count(0);
    held.try_for_each(|it| count.variables(&it.variables, &it.place))?;
    events.try_for_each(|event| count.event(event))
}

struct Count(usize);

impl Count {
    fn event(&mut self, event: &EventDef) -> Result<(), Diagnostic> {
        self.add(2, &event.name.place)?;
        let args = event.trigger.iter().flatten().flat_map(|it| &it.args);
        self.lines(args.chain(&event.conditions).chain(&event.params))?;
        self.variables(&event.locals, &event.name.place)?;
        self.steps(&event.actions)
    }

    fn variables(
        &mut self,
        declared: &DeclaredVariables,
        place: &FilePlace,
    ) -> Result<(), Diagnostic> {
        declared.iter().try_for_each(|(name, value, _)| {
            let text = if let Value::Text(text) = value {
                text.len()
            } else {
                0
            };
            self.add(1 + (name.len() + text) / BYTES_IN_A_PART, place)
        })
    }

    fn steps<'a>(
        &mut self,
        steps: impl IntoIterator<Item = &'a StepDef>,
    ) -> Result<(), Diagnostic> {
        steps.into_iter().try_for_each(|step| match step {
            StepDef::Short(line) => self.lines([line]),
            StepDef::Long(block) => self.block(block),
        })
    }

    fn block(&mut self, block: &BlockDef) -> Result<(), Diagnostic> {
        self.lines(
            [&block.r#if, &block.r#while]
                .into_iter()
                .flatten()
                .flatten(),
        )?;
        for option in block.choice.iter().flatten() {
            self.lines([&option.text].into_iter().chain(&option.r#if))?;
            self.steps(&option.then)?;
        }
        for case in block.cases.iter().flatten() {
            self.add(1, &block.place)?;
            self.lines(&case.r#if)?;
            self.steps(&case.then)?;
        }
        let bodies = [&block.then, &block.r#else, &block.r#do]
            .into_iter()
            .flatten();
        for steps in bodies.chain(block.parallel.iter().flatten()) {
            self.add(1, &block.place)?;
            self.steps(steps)?;
        }
        Ok(())
    }

    fn lines<'a>(&mut self, lines: impl IntoIterator<Item = &'a Line>) -> Result<(), Diagnostic> {
        (lines.into_iter()).try_for_each(|line| self.add(parts_of(&line.text), &line.place))
    }

    fn add(&mut self, parts: usize, place: &FilePlace) -> Result<(), Diagnostic> {
        self.0 += parts;
        if self.0 <= MOST_PARTS {
            return Ok(());
        }
        let message = format!("the game's events have more than {MOST_PARTS} parts");
        Err(
            Diagnostic::error("limit", place.clone(), message).with_help(
                "an event is two parts; a line, a branch, a `{`, four commas, 16 bytes in braces and 256 of text are one each",
            ),
        )
    }
}

fn parts_of(line: &str) -> usize {
    let (mut braces, mut commas, mut in_braces, mut opened) = (0, 0, 0, None);
    for (at, byte) in line.bytes().enumerate() {
        match byte {
            b'{' => (braces, opened) = (braces + 1, Some(at)),
            b'}' => in_braces += opened.take().map_or(0, |start| at - start - 1),
            b',' => commas += 1,
            _ => {}
        }
    }
    1 + braces + commas / 4 + in_braces / 16 + line.len() / BYTES_IN_A_PART
}
