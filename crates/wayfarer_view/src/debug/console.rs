//! Runs script lines as they are typed.

mod completion;

use std::collections::VecDeque;

use bevy::prelude::*;
use wayfarer_core::{Diagnostics, LoadStatus};
use wayfarer_coroutine::{CoroutineHandle, Coroutines, StartCoroutineExt};
use wayfarer_events::{
    EventEngine, EventError, ScriptProblem, Vocabulary, ask_line, check_line, run_line,
};

use super::{
    line::{Ink, Line},
    pages::ended,
};
use crate::ui::editor::Editor;
pub(super) use completion::Completion;

const KEPT_LINES: usize = 500;

#[derive(Resource, Default)]
pub(super) struct Console {
    pub input: Editor,
    lines: VecDeque<Line>,
    /// How many rows it has been scrolled back.
    pub scrolled: usize,
    running: Vec<(String, CoroutineHandle<Result<(), EventError>>)>,
}

impl Console {
    /// Runs an action, or answers a condition.
    pub fn submit(&mut self, world: &mut World, text: String) {
        self.print(Line::new(Ink::Dim, "» ").and(Ink::Plain, &text));
        if let Err(refusal) = readiness(world) {
            return self.print(Line::new(Ink::Bad, refusal));
        }
        if is_condition(world.resource(), &text) {
            return match ask_line(world, &text) {
                Ok(true) => self.print(Line::new(Ink::Good, true)),
                Ok(false) => self.print(Line::new(Ink::Bad, false)),
                Err(problems) => self.report(&problems),
            };
        }
        let problems = check_line(world, &text);
        self.report(&problems);
        if !problems.has_errors() {
            let line = run_line(text.clone());
            let handle = world.start_coroutine(async { Ok::<_, BevyError>(line.await) });
            let handle = handle.named(format!("console: {text}")).claim();
            self.running.push((text, handle));
        }
    }

    /// Cancels the lines that are still running.
    pub fn interrupt(&self) {
        for (_, handle) in &self.running {
            handle.control().stop();
        }
    }

    pub fn clear(&mut self) {
        self.lines.clear();
    }

    /// The rows that fit, ending with the latest unless it has been scrolled back.
    pub fn rows(&mut self, height: usize, columns: usize) -> Vec<Line> {
        let running = self.running.iter();
        let running =
            running.map(|(text, _)| Line::new(Ink::Busy, format_args!("running: {text}")));
        let latest_first = self.lines.iter().cloned().chain(running).rev();
        let wrapped = latest_first.flat_map(|line| line.wrapped(columns).into_iter().rev());
        let mut rows: Vec<_> = wrapped.take(self.scrolled + height).collect();
        self.scrolled = rows.len().saturating_sub(height);
        rows.drain(self.scrolled..).rev().collect()
    }

    fn report(&mut self, problems: &Diagnostics) {
        (problems.iter().flat_map(Line::of_problem)).for_each(|line| self.print(line));
    }

    fn print(&mut self, line: Line) {
        if self.lines.len() == KEPT_LINES {
            self.lines.pop_front();
        }
        self.lines.push_back(line);
        self.scrolled = 0;
    }
}

fn readiness(world: &World) -> Result<(), &'static str> {
    if !world.contains_resource::<EventEngine>() || !world.contains_resource::<Coroutines>() {
        Err("the console needs `EventsPlugin` and `CoroutinePlugin`")
    } else if !world.resource::<LoadStatus>().is_ready() {
        Err("the game has not loaded")
    } else {
        Ok(())
    }
}

fn is_condition(vocabulary: &Vocabulary, text: &str) -> bool {
    let first = text.split_whitespace().next().unwrap_or_default();
    let is_first = |name: &str| name.eq_ignore_ascii_case(first);
    let conditions = vocabulary.conditions().map(|word| word.name);
    conditions.chain(["is", "not"]).any(is_first)
        && !vocabulary.actions().any(|word| is_first(word.name))
}

/// Prints how the lines end, and the problems that come while they run.
pub(super) fn listen(mut problems: MessageReader<ScriptProblem>, mut console: ResMut<Console>) {
    if console.running.is_empty() {
        return problems.clear();
    }
    for ScriptProblem(problem) in problems.read() {
        console.report(&problem.clone().into());
    }
    for (text, mut handle) in std::mem::take(&mut console.running) {
        let (ink, how) = match handle.try_take() {
            None => {
                console.running.push((text, handle));
                continue;
            }
            Some(Ok(Ok(()))) => (Ink::Dim, "finished".into()),
            Some(Ok(Err(EventError::Unfinished(_, ending)))) => {
                (ended(ending).0, ended(ending).1.into())
            }
            Some(Ok(Err(EventError::NotStarted(_)))) => (
                Ink::Bad,
                "did not start, since the engine is stopped".into(),
            ),
            Some(Ok(Err(error))) => (Ink::Bad, format!("failed: {error}")),
            Some(Err(_)) => (Ink::Busy, "was cancelled".into()),
        };
        let word = text.split_whitespace().next().unwrap_or_default();
        console.print(Line::new(ink, format_args!("`{word}` {how}")));
    }
}
