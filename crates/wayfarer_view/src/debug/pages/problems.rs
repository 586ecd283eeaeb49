//! The errors and warnings of the files, and of running scripts.

use bevy::prelude::*;
use wayfarer_core::{Diagnostic, LoadStatus, Severity};

use super::{Filter, Page};
use crate::debug::{
    index::Index,
    journal::Journal,
    line::{Ink, Line},
};

#[derive(Default)]
pub(in crate::debug) struct Problems {
    rows: Vec<Row>,
    made_for: Option<(u64, u64, Filter)>,
}

struct Row {
    id: String,
    problem: Diagnostic,
    /// How often a script has met it. None has met a fault in a file.
    times: u64,
}

impl Problems {
    pub fn all(world: &World) -> impl Iterator<Item = (&Diagnostic, u64)> {
        let running = world.resource::<Journal>().problems.iter();
        let loading = world.resource::<LoadStatus>().problems();
        (running.map(|(problem, times)| (problem, *times))).chain(loading.map(|it| (it, 0)))
    }
}

impl Page for Problems {
    fn refresh(&mut self, world: &World, filter: &Filter) -> usize {
        let met = world.resource::<Journal>().problems_met;
        let wanted = Some((world.resource::<Index>().edition, met, filter.clone()));
        if self.made_for != wanted {
            self.made_for = wanted;
            let rows = Self::all(world).map(|(problem, times)| Row {
                id: format!("{} {} {}", problem.place, problem.code, problem.message),
                problem: problem.clone(),
                times,
            });
            self.rows = rows
                .filter(|row| filter.passes_with(|| row.id.clone()))
                .collect();
            self.rows
                .sort_by_key(|row| row.problem.severity != Severity::Error);
        }
        self.rows.len()
    }

    fn id<'a>(&'a self, _: &'a World, row: usize) -> &'a str {
        &self.rows[row].id
    }

    fn line(&self, _: &World, row: usize, _: usize) -> Line {
        let Row { problem, times, .. } = &self.rows[row];
        let severity = format!("{:?}", problem.severity).to_lowercase();
        let line = Line::new(Ink::of(problem.severity), severity).up_to(8);
        let times = (*times > 1).then(|| format!("{times}× "));
        (line.and(Ink::Name, times.unwrap_or_default())).and(Ink::Plain, &problem.message)
    }

    fn details(&self, _: &World, row: usize) -> Vec<Line> {
        let problem = &self.rows[row].problem;
        let mut lines = Line::of_problem(problem);
        lines.insert(1, Line::new(Ink::Dim, format_args!("  {}", problem.place)));
        lines
    }
}
