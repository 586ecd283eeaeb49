//! From a line to the action, condition or trigger that it names.

use std::{mem::take, ops::Range};

use bevy::platform::collections::HashMap;
use wayfarer_core::{
    Diagnostic, Id,
    footprint::{Aspect, Footprint},
};

use super::{
    Op,
    words::{Found, Meaning},
};
use crate::{
    Condition, Nature, Vocabulary,
    condition::Check,
    expression::Formula,
    file::TriggerDef,
    internal::{Args, Externals, LineAt},
    line::Line,
    params::{Resolver, braces::in_braces, text::ShownText},
    summary::{Block, LineSummary, Origin, Role},
    trigger::Start,
    vocabulary::Deed,
};

pub(super) struct Compiler<'a> {
    pub resolver: Resolver<'a>,
    vocabulary: &'a Vocabulary,
    externals: &'a Externals,
    /// The position in the script of the event being compiled.
    pub index: Option<usize>,
    /// The steps of the event being compiled.
    pub ops: Vec<Op>,
    /// The parallel block being compiled.
    pub within: Option<usize>,
    /// What has been read of the event being compiled.
    pub lines: Vec<LineSummary>,
    /// Its blocks so far, and the innermost of them that is being read.
    pub blocks: Vec<Block>,
    pub block: Option<usize>,
    /// How many blocks are around the line being read.
    pub depth: usize,
    /// For each `while` around the line being read, its `break` steps so far.
    pub breaks: Vec<Vec<usize>>,
    /// The `return` steps of the event so far.
    pub returns: Vec<usize>,
    /// How many of its `once` options so far have each text.
    pub once_options: HashMap<Id, usize>,
    /// False once a faulty block has hidden its lines.
    pub is_whole: bool,
}

impl<'a> Compiler<'a> {
    pub fn new(resolver: Resolver<'a>) -> Self {
        let (vocabulary, externals) = (resolver.vocabulary(), resolver.externals);
        Self {
            resolver,
            vocabulary,
            externals,
            index: None,
            ops: Vec::new(),
            within: None,
            lines: Vec::new(),
            blocks: Vec::new(),
            block: None,
            depth: 0,
            breaks: Vec::new(),
            returns: Vec::new(),
            once_options: HashMap::new(),
            is_whole: true,
        }
    }

    pub fn action(&mut self, line: &Line) -> Option<Deed> {
        let name = line.word(0);
        let id = Id::new(&line.text[name.clone()]);
        let (registered, declared) = (&self.vocabulary.actions, &self.externals.actions);
        let Some(found) = Found::among(&id, registered, declared) else {
            let problem = unknown("unknown-action", "action", line, name);
            let problem = match self.vocabulary.conditions.get(&id) {
                Some(_) => {
                    problem.with_help("that is a condition; use it in `conditions` or an `if`")
                }
                None => suggest(problem, &id, registered.names().chain(declared.names())),
            };
            let problem = match registered.get(&Id::new("win")) {
                None if problem.help.is_empty() => problem.with_help(
                    "add it with `add_action_system`; the built-in words for rooms, maps, the screen and sound need `WayfarerPlugins`",
                ),
                _ => problem,
            };
            return self.refuse(Role::Action, line, problem);
        };
        let args = Args::of_line(line, name.end);
        let (deed, summary) = self.read(Role::Action, id, line, found, args);
        summary.pauses = matches!(&deed, Some(Deed::Step(step)) if step.pauses());
        if summary.pauses {
            summary.footprint = take(&mut summary.footprint).takes_time();
        }
        deed
    }

    pub fn checks(&mut self, lines: &[Line]) -> Box<[Check]> {
        let mut checks = Vec::with_capacity(lines.len());
        checks.extend(lines.iter().filter_map(|line| self.check(line)));
        checks.into()
    }

    fn check(&mut self, line: &Line) -> Option<Check> {
        let role = match self.depth {
            0 => Role::Condition,
            _ => Role::Test,
        };
        let first = line.word(0);
        let starts_with = |word| line.text[first.clone()].eq_ignore_ascii_case(word);
        let negated = starts_with("not");
        let name = if negated || starts_with("is") {
            line.word(first.end)
        } else {
            first.clone()
        };
        self.resolver.scope.has_used_locals = false;
        let (condition, summary) = match line.text[name.start..].starts_with('{') {
            true => self.expression(role, line, name.start),
            false => self.condition(role, line, name, negated)?,
        };
        summary.negated = negated;
        if (condition.as_ref()).is_some_and(|it| it.nature() == Nature::Random) {
            summary.footprint = take(&mut summary.footprint).reads(Aspect::Chance);
        }
        Some(Check {
            condition: condition?,
            negated,
            reads_locals: self.resolver.scope.has_used_locals,
            line: line.clone(),
            at: self.last_line(),
        })
    }

    /// The line that was recorded last.
    pub fn last_line(&self) -> Option<LineAt> {
        Some(LineAt {
            event: self.index?.try_into().ok()?,
            line: self.lines.len().checked_sub(1)?.try_into().ok()?,
        })
    }

    fn condition(
        &mut self,
        role: Role,
        line: &Line,
        name: Range<usize>,
        negated: bool,
    ) -> Option<(Option<Box<dyn Condition>>, &mut LineSummary)> {
        let id = Id::new(&line.text[name.clone()]);
        if let Some(found) = self.resolver.condition(&id) {
            return Some(self.read(role, id, line, found, Args::of_line(line, name.end)));
        }
        let may_be_not = (!negated && name == line.word(0)).then_some("not");
        let known = (self.vocabulary.conditions.names()).chain(self.externals.conditions.names());
        let is_formula = line.text.contains(['<', '>', '=', '(']);
        let problem = unknown("unknown-condition", "condition", line, name);
        let problem = match self.vocabulary.actions.get(&id) {
            Some(_) => problem.with_help("that is an action"),
            None => suggest(problem, &id, known.chain(may_be_not)),
        };
        let problem = match is_formula {
            true => problem.with_help("an expression stands in braces, as in `{gold >= 5}`"),
            false => problem,
        };
        self.refuse(role, line, problem)
    }

    /// A condition that is an expression, whose `{` is at the byte `start`.
    fn expression(
        &mut self,
        role: Role,
        line: &Line,
        start: usize,
    ) -> (Option<Box<dyn Condition>>, &mut LineSummary) {
        let (resolver, text) = (&mut self.resolver, line.text[start..].trim_end());
        let faults = resolver.faults();
        (resolver.role, resolver.line) = (role, line.clone());
        resolver.point_at(line, start..start + text.len());
        let typed = match in_braces(text) {
            Some(inner) => resolver.test_expression(inner, 1),
            None => {
                let message = "expected one expression between `{` and `}`, and nothing after it";
                resolver.report(Diagnostic::error(
                    "bad-expression",
                    resolver.place(),
                    message,
                ));
                None
            }
        };
        let is_faulty = resolver.faults() > faults;
        let footprint = typed.as_ref().map(|it| it.footprint.clone());
        let summary = self.record(role, Id::default(), Origin::BuiltIn, line.clone());
        (summary.is_faulty, summary.footprint) = (is_faulty, footprint.unwrap_or_default());
        (
            typed.map(|it| Box::new(Formula::new(it.expr)) as _),
            summary,
        )
    }

    pub fn trigger(&mut self, TriggerDef { name, args }: &TriggerDef) -> Option<Start> {
        let (triggers, id) = (&self.vocabulary.triggers, Id::new(&name.text));
        let Some(word) = triggers.get(&id) else {
            let problem = unknown("unknown-trigger", "trigger", name, 0..name.text.len());
            return self.refuse(
                Role::Trigger,
                name,
                suggest(problem, &name.text, triggers.names()),
            );
        };
        let found = Found::registered(word, None);
        self.read(Role::Trigger, id, name, found, Args::of_list(name, args))
            .0
    }

    /// The text of an option of a choice.
    pub fn option(&mut self, line: &Line) -> Option<ShownText> {
        let faults = self.resolver.faults();
        let (text, of_braces) = self.shown_text(line);
        let footprint = Footprint::new()
            .writes(Aspect::Dialogue)
            .takes_time()
            .and(of_braces);
        let is_faulty = self.resolver.faults() > faults;
        let summary = self.record(Role::Option, Id::default(), Origin::BuiltIn, line.clone());
        (summary.pauses, summary.is_faulty, summary.footprint) = (true, is_faulty, footprint);
        text
    }

    /// A text on its own, and the footprint of the expressions in it.
    pub fn shown_text(&mut self, line: &Line) -> (Option<ShownText>, Footprint) {
        let resolver = &mut self.resolver;
        resolver.role = Role::Option;
        resolver.point_at(line, 0..line.text.len());
        let text = ShownText::read(&line.text, resolver);
        let footprint =
            Footprint::new().with_each(resolver.braces.footprint.take(), Footprint::and);
        resolver.braces.clear();
        (text, footprint)
    }

    fn read<T: Meaning>(
        &mut self,
        role: Role,
        id: Id,
        line: &Line,
        found: Found<'_, T>,
        args: Args<'_>,
    ) -> (Option<T>, &mut LineSummary) {
        let faults_before = self.resolver.faults();
        let (value, footprint) = self.resolver.read_word(&found, args, role);
        let is_faulty = self.resolver.faults() > faults_before;
        let summary = self.record(role, id, found.origin, line.clone());
        (summary.is_faulty, summary.footprint) = (is_faulty, footprint);
        (value, summary)
    }

    /// Reports a line whose word is unknown.
    pub fn refuse<T>(&mut self, role: Role, line: &Line, problem: Diagnostic) -> Option<T> {
        self.resolver.report(problem);
        self.record(role, Id::default(), Origin::Unknown, line.clone())
            .is_faulty = true;
        None
    }

    /// Adds a line to the summary, with all that has been noted since the last.
    pub fn record(&mut self, role: Role, word: Id, origin: Origin, line: Line) -> &mut LineSummary {
        let (word, origin) = match self.resolver.own_word.take() {
            Some((own, of_own)) if origin == Origin::BuiltIn => {
                let is_registered = matches!(of_own, Origin::Own { .. });
                (
                    if word.is_empty() { own } else { word },
                    if is_registered { of_own } else { origin },
                )
            }
            _ => (word, origin),
        };
        self.lines.push(LineSummary {
            role,
            word,
            origin,
            negated: false,
            pauses: false,
            in_block: self.depth > 0,
            block: self.block,
            footprint: Footprint::everything(),
            is_faulty: false,
            line,
            notes: self.resolver.notes.drain(..).collect(),
        });
        self.lines.last_mut().expect("it was just added")
    }
}

fn unknown(code: &'static str, kind: &str, line: &Line, name: Range<usize>) -> Diagnostic {
    match &line.text[name.clone()] {
        "" => Diagnostic::error(
            code,
            line.place.clone(),
            format!("the name of the {kind} is missing"),
        ),
        text => Diagnostic::error(
            code,
            line.place_of(name),
            format!("there is no {kind} `{text}`"),
        ),
    }
}

fn suggest<'a>(
    problem: Diagnostic,
    found: &str,
    known: impl Iterator<Item = &'a str>,
) -> Diagnostic {
    match found.split_once([',', ':', '(', '=']) {
        Some((name, _)) => problem
            .suggest(name, known)
            .with_help("a space goes between the name and the parameters"),
        None => problem.suggest(found, known),
    }
}
