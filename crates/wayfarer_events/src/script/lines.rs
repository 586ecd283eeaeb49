//! From a line to the action, condition or trigger that it names.

use std::ops::Range;

use wayfarer_core::{Diagnostic, Id};

use super::Op;
use crate::{
    Externals, Vocabulary,
    condition::Check,
    file::TriggerDef,
    line::Line,
    params::{Args, Resolver},
    trigger::Start,
    vocabulary::{Deed, Word, Words},
};

pub(super) struct Compiler<'a> {
    pub resolver: Resolver<'a>,
    vocabulary: &'a Vocabulary,
    externals: &'a Externals,
    /// The steps of the event being compiled.
    pub ops: Vec<Op>,
    /// The parallel block being compiled.
    pub within: Option<usize>,
}

impl<'a> Compiler<'a> {
    pub fn new(resolver: Resolver<'a>, externals: &'a Externals) -> Self {
        let vocabulary = resolver.world().resource();
        Self {
            resolver,
            vocabulary,
            externals,
            ops: Vec::new(),
            within: None,
        }
    }

    pub fn action(&mut self, line: &Line) -> Option<Deed> {
        let name = line.word(0);
        let id = Id::new(&line.text[name.clone()]);
        let (registered, declared) = (&self.vocabulary.actions, &self.externals.actions);
        let Some(word) = find(&id, registered, declared) else {
            let problem = unknown("unknown-action", "action", line, name);
            self.resolver
                .report(match self.vocabulary.conditions.get(&id) {
                    Some(_) => {
                        problem.with_help("that is a condition; use it in `conditions` or an `if`")
                    }
                    None => suggest(problem, &id, registered.names().chain(declared.names())),
                });
            return None;
        };
        word.read(Args::of_line(line, name.end), &mut self.resolver)
    }

    pub fn checks(&mut self, lines: &[Line]) -> Box<[Check]> {
        let mut checks = Vec::with_capacity(lines.len());
        checks.extend(lines.iter().filter_map(|line| self.check(line)));
        checks.into()
    }

    fn check(&mut self, line: &Line) -> Option<Check> {
        let first = line.word(0);
        let starts_with = |word| line.text[first.clone()].eq_ignore_ascii_case(word);
        let negated = starts_with("not");
        let name = if negated || starts_with("is") {
            line.word(first.end)
        } else {
            first.clone()
        };
        let id = Id::new(&line.text[name.clone()]);
        let (registered, declared) = (&self.vocabulary.conditions, &self.externals.conditions);
        let Some(word) = find(&id, registered, declared) else {
            let may_be_not = (name.start == first.start).then_some("not");
            let problem = unknown("unknown-condition", "condition", line, name);
            self.resolver
                .report(match self.vocabulary.actions.get(&id) {
                    Some(_) => problem.with_help("that is an action"),
                    None => suggest(
                        problem,
                        &id,
                        registered.names().chain(declared.names()).chain(may_be_not),
                    ),
                });
            return None;
        };
        let condition = word.read(Args::of_line(line, name.end), &mut self.resolver)?;
        Some(Check {
            condition,
            negated,
            line: line.clone(),
        })
    }

    pub fn trigger(&mut self, TriggerDef { name, args }: &TriggerDef) -> Option<Start> {
        let triggers = &self.vocabulary.triggers;
        let Some(word) = triggers.get(&Id::new(&name.text)) else {
            let problem = unknown("unknown-trigger", "trigger", name, 0..name.text.len());
            self.resolver
                .report(suggest(problem, &name.text, triggers.names()));
            return None;
        };
        word.read(Args::of_list(name, args), &mut self.resolver)
    }
}

/// The game's own word, else one that it declares, else a built-in one.
fn find<'a, T>(name: &Id, registered: &'a Words<T>, declared: &'a Words<T>) -> Option<&'a Word<T>> {
    match registered.get(name) {
        Some(own) if !own.builtin => Some(own),
        builtin => declared.get(name).or(builtin),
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
