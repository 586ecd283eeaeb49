use std::{
    any::TypeId,
    mem,
    ops::{Deref, Range},
    sync::Arc,
};

use bevy::{platform::collections::HashMap, prelude::*};
use wayfarer_core::{
    Area, Diagnostic, Diagnostics, Directory, FilePlace, Id, Severity, footprint::Footprint,
};

use super::{
    Param,
    arguments::Parameter,
    braces::Braces,
    candidates::Domain,
    scope::{Declarations, Findings, Scope},
};
use crate::{
    EventEngine, Variable, Variables,
    line::Line,
    script::{EventIndex, Script, expressions::Compiled},
    summary::{LocatedMention, Mention, Origin, Role},
    variables::Hidden,
    vocabulary::Externals,
};

/// What a [`Param`] can look things up in while a script is being loaded.
pub struct Resolver<'a> {
    world: &'a World,
    directory: &'a Directory,
    pub(crate) variables: VariablesAccess<'a>,
    pub(crate) events: &'a EventIndex,
    pub(crate) expressions: &'a [Compiled],
    pub(crate) externals: &'a Externals,
    pub(super) declarations: &'a Declarations,
    pub(crate) findings: Findings,
    pub(crate) scope: Scope,
    /// The room of the event being read.
    pub(crate) room: Option<Id>,
    pub(crate) area: Option<Area>,
    /// A fault in some file may have hidden the definition that a reference means.
    pub(crate) definitions_missing: bool,
    /// What is being read is written elsewhere, so all its parts have the parameter's place.
    is_elsewhere: bool,
    /// The parameter being read. Its exact place is only worked out for an error.
    arg: (FilePlace, Range<usize>),
    /// The line being read, its part in its event, and what it has mentioned so far.
    pub(crate) line: Line,
    pub(crate) role: Role,
    pub(crate) notes: Vec<LocatedMention>,
    /// What its word has declared, and what its parameters add to that.
    pub(crate) declared: Footprint,
    pub(crate) of_params: Footprint,
    pub(crate) braces: Braces,
    /// A word of the game's own that one of its expressions calls.
    pub(crate) own_word: Option<(Id, Origin)>,
    /// The parameter of an event or behaviour that is being given a value.
    pub(crate) parameter: Option<Parameter>,
    /// What each type of parameter takes, once that has been found.
    pub(super) domains: HashMap<(TypeId, String), Arc<Domain>>,
    /// How many more times lines may be read with sample values.
    pub(crate) samples_left: usize,
    /// Problems are counted, but not kept.
    is_quiet: bool,
    /// The variables that its `Variable` parameters name.
    pub(super) named_variables: Vec<Id>,
    /// The game's problems. Errors wait in `pending`, where they can still be given help.
    problems: &'a mut Diagnostics,
    pending: Vec<Diagnostic>,
    faults: usize,
}

wayfarer_core::opaque_debug!(Resolver<'_>);

/// A line that is read again in play, perhaps by a condition, cannot add variables.
pub(crate) enum VariablesAccess<'a> {
    Loading(&'a mut Variables),
    Playing(&'a Variables),
}

impl Deref for VariablesAccess<'_> {
    type Target = Variables;

    fn deref(&self) -> &Variables {
        match self {
            Self::Loading(variables) => variables,
            Self::Playing(variables) => variables,
        }
    }
}

impl VariablesAccess<'_> {
    pub fn intern(&mut self, name: Id) -> Variable {
        match self {
            Self::Loading(variables) => variables.variable(name),
            Self::Playing(variables) => variables.find(&name),
        }
    }
}

impl<'a> Resolver<'a> {
    pub(crate) fn new(
        world: &'a World,
        directory: &'a Directory,
        variables: VariablesAccess<'a>,
        script: &'a Script,
        problems: &'a mut Diagnostics,
    ) -> Self {
        Self {
            world,
            directory,
            variables,
            events: &script.index,
            expressions: &script.expressions,
            externals: &script.externals,
            declarations: &script.declarations,
            findings: default(),
            scope: default(),
            braces: default(),
            own_word: None,
            parameter: None,
            domains: default(),
            samples_left: 500_000,
            is_quiet: false,
            is_elsewhere: false,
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

    /// Runs `read` against the running game, and gives its value or else its first error.
    pub(crate) fn in_play<T>(
        world: &World,
        variables: VariablesAccess<'_>,
        read: impl FnOnce(&mut Resolver<'_>) -> Option<T>,
    ) -> Result<T> {
        let (script, mut warnings) = (world.resource::<EventEngine>().script(), default());
        let mut resolver = Resolver::new(world, world.resource(), variables, script, &mut warnings);
        let value = read(&mut resolver);
        match resolver.pending.first() {
            Some(error) => Err(error.message.clone().into()),
            None => Ok(value.ok_or("its parameters do not fit")?),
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
        self.note_within(mention, 0..self.arg.1.len());
    }

    /// As [`note`](Self::note), at some bytes of the parameter.
    pub(crate) fn note_within(&mut self, mention: Mention, bytes: Range<usize>) {
        if mention.variable().is_some_and(|name| Hidden::is_any(name)) {
            return;
        }
        let bytes = self.in_line(bytes);
        self.notes.push(LocatedMention {
            mention,
            line: self.arg.0.clone(),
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

    /// The name of a [`Variable`] parameter.
    pub fn name_of(&self, variable: Variable) -> Id {
        self.variables.name(variable).clone()
    }

    /// The place of some bytes of the parameter.
    pub(crate) fn place_of(&self, bytes: Range<usize>) -> FilePlace {
        self.arg.0.within_string(self.in_line(bytes))
    }

    fn in_line(&self, bytes: Range<usize>) -> Range<usize> {
        let Range { start, end } = self.arg.1;
        match self.is_elsewhere {
            true => start..end,
            false => (start + bytes.start).min(end)..(start + bytes.end).min(end),
        }
    }

    /// Runs `read` on text that is written elsewhere, and that these bytes of the parameter stand for.
    pub(crate) fn all_at<T>(
        &mut self,
        bytes: Range<usize>,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let bytes = self.in_line(bytes);
        let whole = mem::replace(&mut self.arg.1, bytes);
        let was_elsewhere = mem::replace(&mut self.is_elsewhere, true);
        let value = read(self);
        (self.arg.1, self.is_elsewhere) = (whole, was_elsewhere);
        value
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
        // A missing definition may be the only cause of these.
        const CONSEQUENCES: [&str; 9] = [
            "unknown-room",
            "unknown-item",
            "unknown-monster",
            "unknown-character",
            "unknown-event",
            "unknown-door",
            "unknown-entity",
            "doubtful-parameter",
            "plain-braces",
        ];

        let is_error = problem.severity == Severity::Error;
        let is_doubtful = self.definitions_missing && CONSEQUENCES.contains(&problem.code);
        match is_error {
            _ if is_doubtful || self.is_quiet || self.is_full() => {}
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
        let before = self.errors_pending();
        let value = read(self);
        self.add_help(before, help);
        value
    }

    pub(crate) fn errors_pending(&self) -> usize {
        self.pending.len()
    }

    /// Takes back the errors since there were so many pending, and so many faults. Gives the first.
    pub(crate) fn withdraw_errors(&mut self, pending: usize, faults: usize) -> Option<Diagnostic> {
        self.faults = faults;
        self.pending.drain(pending..).next()
    }

    /// Adds `help` to each error since there were `before` [pending](Self::errors_pending).
    pub(crate) fn add_help(&mut self, before: usize, help: impl Fn() -> String) {
        for problem in &mut self.pending[before..] {
            problem.help.push(help());
        }
    }

    /// Runs `read` for another line, such as a function's, and then goes on with this one.
    pub(crate) fn apart<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let place = (self.arg.clone(), self.line.clone(), self.role);
        let declared = mem::take(&mut self.declared);
        let of_params = mem::replace(&mut self.of_params, Footprint::new());
        let (braces, named) = (
            mem::take(&mut self.braces),
            mem::take(&mut self.named_variables),
        );
        let value = read(self);
        (self.arg, self.line, self.role) = place;
        (self.declared, self.of_params) = (declared, of_params);
        (self.braces, self.named_variables) = (braces, named);
        value
    }

    /// Tries `read` without a trace. Gives its value unless it had a fault, and what it noted.
    pub(crate) fn quietly<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Option<T>,
    ) -> (Option<T>, Vec<LocatedMention>) {
        let (faults, notes) = (self.faults, mem::take(&mut self.notes));
        let was_quiet = mem::replace(&mut self.is_quiet, true);
        let value = self.apart(read).filter(|_| self.faults == faults);
        (self.faults, self.is_quiet) = (faults, was_quiet);
        (value, mem::replace(&mut self.notes, notes))
    }

    /// Whether a value is only being tried, so reading it should start nothing.
    pub(crate) fn is_sampling(&self) -> bool {
        self.is_quiet
    }

    /// Whether the line is being read for the first time, and not again in play.
    pub(crate) fn is_loading(&self) -> bool {
        self.braces.replay.is_none() && matches!(self.variables, VariablesAccess::Loading(_))
    }

    /// Whether so much has been reported that looking further is wasted.
    pub(crate) fn is_full(&self) -> bool {
        self.faults > Diagnostics::LIMIT
    }

    pub(crate) fn finish(self) -> Findings {
        self.problems.extend(self.pending);
        self.findings
    }
}

/// What the built-in words and the derives need of a resolver.
#[easy_ext::ext(ResolverInternals)]
pub impl Resolver<'_> {
    /// Runs a check that makes only warnings. It is given a way to find the parameter's place.
    fn warn_by(&mut self, check: impl FnOnce(&dyn Fn() -> FilePlace, &mut Diagnostics)) {
        let (line, bytes) = &self.arg;
        if !self.is_quiet {
            check(&|| line.within_string(bytes.clone()), self.problems);
        }
    }

    /// The value of the behaviour's parameter with this name. Without a holder, the name stands in.
    fn behaviour_parameter(&self, name: &str) -> Option<String> {
        let name = Some(Id::new(name)).filter(|it| *it != "self")?;
        let given = self.scope.constants.iter().find(|it| it.0 == name);
        let stand_in = || self.scope.stand_ins.iter().find(|it| it.name == name);
        (given.map(|it| it.1.to_string())).or_else(|| Some(stand_in()?.name.to_string()))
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
