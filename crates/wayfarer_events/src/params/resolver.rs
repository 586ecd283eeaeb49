use std::ops::Range;

use bevy::prelude::*;
use wayfarer_core::{
    Area, Diagnostic, Diagnostics, Directory, FilePlace, Id, Severity, footprint::Footprint,
};

use super::Param;
use crate::{
    Variable, Variables,
    line::Line,
    script::EventIndex,
    summary::{Mention, Note, Role},
};

/// What a [`Param`] can look things up in while a script is being loaded.
pub struct Resolver<'a> {
    world: &'a World,
    directory: &'a Directory,
    variables: &'a mut Variables,
    pub(crate) events: &'a EventIndex,
    /// The room of the event being read.
    pub(crate) room: Option<Id>,
    pub(crate) area: Option<Area>,
    /// A fault in some file may have hidden the definition that a reference means.
    pub(crate) definitions_missing: bool,
    /// The parameter being read. Its exact place is only worked out for an error.
    arg: (FilePlace, Range<usize>),
    /// The line being read, its part in its event, and what it has mentioned so far.
    pub(crate) line: Line,
    pub(crate) role: Role,
    pub(crate) notes: Vec<Note>,
    /// What its word has declared, and what its parameters add to that.
    pub(super) declared: Footprint,
    pub(super) of_params: Footprint,
    /// The variables that its `Variable` parameters name.
    pub(super) named_variables: Vec<Id>,
    /// The game's problems. Errors wait in `pending`, where they can still be given help.
    problems: &'a mut Diagnostics,
    pending: Vec<Diagnostic>,
    faults: usize,
}

wayfarer_core::opaque_debug!(Resolver<'_>);

impl<'a> Resolver<'a> {
    pub(crate) fn new(
        world: &'a World,
        directory: &'a Directory,
        variables: &'a mut Variables,
        events: &'a EventIndex,
        problems: &'a mut Diagnostics,
    ) -> Self {
        Self {
            world,
            directory,
            variables,
            events,
            room: None,
            area: None,
            definitions_missing: false,
            arg: default(),
            line: default(),
            role: default(),
            notes: Vec::new(),
            declared: default(),
            of_params: Footprint::new(),
            named_variables: Vec::new(),
            problems,
            pending: Vec::new(),
            faults: 0,
        }
    }

    /// The app's world, for a game's own tables. It lacks [`Variables`] for the moment.
    pub fn world(&self) -> &'a World {
        self.world
    }

    /// The rooms and things of the game being loaded, which the world may not have yet.
    pub fn directory(&self) -> &'a Directory {
        self.directory
    }

    /// The room of the event that the line is in, unless that is global.
    pub fn room(&self) -> Option<&Id> {
        self.room.as_ref()
    }

    /// The area of the event that the line is in.
    pub fn area(&self) -> Option<Area> {
        self.area
    }

    /// Where the parameter is written; before the first, the whole line.
    pub fn place(&self) -> FilePlace {
        self.arg.0.within_string(self.arg.1.clone())
    }

    /// An error about the parameter.
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error("bad-parameter", self.place(), message)
    }

    /// An error about the whole line.
    pub fn line_error(&self, message: impl Into<String>) -> Diagnostic {
        let place = self.line.place_of(0..self.line.text.len());
        Diagnostic::error("bad-parameter", place, message)
    }

    /// Records for the [summary](crate::summary) something that the parameter names or does.
    pub fn note(&mut self, mention: Mention) {
        let (line, bytes) = &self.arg;
        self.notes.push(Note {
            mention,
            line: line.clone(),
            bytes: bytes.start as u32..bytes.end as u32,
        });
    }

    /// Reports a warning about the parameter, which is read all the same.
    pub fn warn(&mut self, message: impl Into<String>) {
        self.report(Diagnostic::warning(
            "doubtful-parameter",
            self.place(),
            message,
        ));
    }

    /// A variable that the line reads.
    pub(crate) fn variable(&mut self, name: Id) -> Variable {
        self.noted_variable(name, Mention::Reads)
    }

    pub(crate) fn noted_variable(&mut self, name: Id, usage: fn(Id) -> Mention) -> Variable {
        self.note(usage(name.clone()));
        self.variables.variable(name)
    }

    /// The name of a [`Variable`] parameter.
    pub fn name_of(&self, variable: Variable) -> Id {
        self.variables.name(variable).clone()
    }

    /// The place of some bytes of the parameter.
    pub(crate) fn place_of(&self, bytes: Range<usize>) -> FilePlace {
        let start = self.arg.1.start;
        self.arg
            .0
            .within_string(start + bytes.start..start + bytes.end)
    }

    pub(crate) fn point_at(&mut self, line: &Line, bytes: Range<usize>) {
        self.arg = (line.place.clone(), bytes);
    }

    pub(crate) fn parse<P: Param>(&mut self, text: &str) -> Option<P> {
        P::parse(text, self)
            .map_err(|problem| self.report(problem))
            .ok()
    }

    /// Reports a problem with a code or place of its own. An error makes the line faulty.
    pub fn report(&mut self, problem: Diagnostic) {
        const REFERENCES: [&str; 6] = [
            "unknown-room",
            "unknown-item",
            "unknown-monster",
            "unknown-character",
            "unknown-event",
            "unknown-door",
        ];

        let is_error = problem.severity == Severity::Error;
        let is_doubtful = self.definitions_missing && REFERENCES.contains(&problem.code);
        match is_error {
            _ if is_doubtful || self.is_full() => {}
            true => self.pending.push(problem),
            false => self.problems.push(problem),
        }
        self.faults += usize::from(is_error);
    }

    /// How many errors have been reported so far.
    pub(crate) fn faults(&self) -> usize {
        self.faults
    }

    /// Runs `read`, and adds `help` to each error that it reports.
    pub(crate) fn with_help<T>(
        &mut self,
        help: impl Fn() -> String,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let before = self.pending.len();
        let value = read(self);
        for problem in &mut self.pending[before..] {
            problem.help.push(help());
        }
        value
    }

    /// Whether so much has been reported that looking further is wasted.
    pub(crate) fn is_full(&self) -> bool {
        self.faults > Diagnostics::LIMIT
    }

    pub(crate) fn finish(self) {
        self.problems.extend(self.pending);
    }
}

/// What the built-in words and the derives need of a resolver.
#[easy_ext::ext(ResolverInternals)]
pub impl Resolver<'_> {
    /// Runs a check that makes only warnings. It is given a way to find the parameter's place.
    fn warn_by(&mut self, check: impl FnOnce(&dyn Fn() -> FilePlace, &mut Diagnostics)) {
        let (line, bytes) = &self.arg;
        check(&|| line.within_string(bytes.clone()), self.problems);
    }

    /// Warns if the line, as written, would fail whenever it ran.
    fn foresee<T>(&mut self, outcome: Option<Result<T, impl std::fmt::Display>>) {
        if let Some(Err(cause)) = outcome {
            self.allow_for_failure();
            let cause = wayfarer_core::internal::without_backtrace(&cause);
            let mut problem = self.line_error(format!("this line will fail: {cause}"));
            (problem.severity, problem.code) = (Severity::Warning, "doubtful-parameter");
            self.report(problem);
        }
    }

    /// The error for a `text` that no variant of a derived enum takes.
    fn no_variant<P: Param>(
        &self,
        text: &str,
        keywords: &[&str],
        refusals: Vec<Diagnostic>,
    ) -> Diagnostic {
        let kinds = P::kind().replace('|', "`, `");
        let mut problem = self.error(format!("expected one of `{kinds}`, found `{text}`"));
        // Any one symbol is near any other.
        if text.len() > 2 {
            problem = problem.suggest(text, keywords);
        }
        problem
            .help
            .extend(refusals.into_iter().flat_map(|refusal| refusal.help));
        problem
    }

    /// Returns `params` if they pass their check, and otherwise reports why not.
    fn checked<P: super::CheckParams>(&mut self, params: P) -> Option<P> {
        let outcome = params.check(self).map_err(|problem| self.report(problem));
        outcome.ok().map(|()| params)
    }

    /// Records the footprint of the line.
    fn declare(&mut self, params: &impl super::DeclareFootprint) {
        let footprint = params.footprint(self);
        self.note_footprint(&footprint);
        self.declared = footprint;
    }
}
