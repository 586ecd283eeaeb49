//! From a line to the action, condition or trigger that it names.

use std::{mem::take, ops::Range};

use wayfarer_core::{
    Diagnostic, Id,
    footprint::{Aspect, Footprint},
};

use super::Op;
use crate::{
    Nature, Vocabulary,
    condition::Check,
    file::TriggerDef,
    internal::{Args, Externals},
    line::Line,
    params::{Resolver, ScriptText},
    summary::{Block, LineSummary, Mention, Origin, Role},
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
    /// What has been read of the event being compiled.
    pub lines: Vec<LineSummary>,
    /// Its blocks so far, and the innermost of them that is being read.
    pub blocks: Vec<Block>,
    pub block: Option<usize>,
    /// How many blocks are around the line being read.
    pub depth: usize,
    /// False once a faulty block has hidden its lines.
    pub is_whole: bool,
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
            lines: Vec::new(),
            blocks: Vec::new(),
            block: None,
            depth: 0,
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
        let id = Id::new(&line.text[name.clone()]);
        let (registered, declared) = (&self.vocabulary.conditions, &self.externals.conditions);
        let Some(found) = Found::among(&id, registered, declared) else {
            let may_be_not = (name.start == first.start).then_some("not");
            let problem = unknown("unknown-condition", "condition", line, name);
            let problem = match self.vocabulary.actions.get(&id) {
                Some(_) => problem.with_help("that is an action"),
                None => suggest(
                    problem,
                    &id,
                    registered.names().chain(declared.names()).chain(may_be_not),
                ),
            };
            return self.refuse(role, line, problem);
        };
        let (condition, summary) = self.read(role, id, line, found, Args::of_line(line, name.end));
        summary.negated = negated;
        if (condition.as_ref()).is_some_and(|it| it.nature() == Nature::Random) {
            summary.footprint = take(&mut summary.footprint).reads(Aspect::Luck);
        }
        Some(Check {
            condition: condition?,
            negated,
            line: line.clone(),
        })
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
    pub fn option(&mut self, line: &Line) -> Option<ScriptText> {
        self.resolver.role = Role::Option;
        self.resolver.point_at(line, 0..line.text.len());
        let text = self.resolver.parse(&line.text);
        let summary = self.record(Role::Option, Id::default(), Origin::BuiltIn, line.clone());
        (summary.pauses, summary.is_faulty) = (true, text.is_none());
        summary.footprint = Footprint::new().writes(Aspect::Dialogue).takes_time();
        text
    }

    fn read<T>(
        &mut self,
        role: Role,
        id: Id,
        line: &Line,
        found: Found<'_, T>,
        args: Args<'_>,
    ) -> (Option<T>, &mut LineSummary) {
        let resolver = &mut self.resolver;
        let faults_before = resolver.faults();
        (resolver.role, resolver.line) = (role, line.clone());
        let value = found.word.read(args, resolver);
        if found.origin == Origin::Cosmetic {
            // It can only be showing the variables that it names.
            for note in &mut resolver.notes {
                if let Mention::Writes(name) = &note.mention {
                    note.mention = Mention::Reads(name.clone());
                }
            }
        }
        for name in found.sets {
            resolver.point_at(line, 0..line.text.len());
            resolver.note(Mention::Writes(name.clone()));
        }
        let is_faulty = resolver.faults() > faults_before;
        let line = take(&mut resolver.line);
        let footprint = resolver.take_footprint(found.origin == Origin::Cosmetic);
        let summary = self.record(role, id, found.origin, line);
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

/// The word that a line names.
struct Found<'a, T> {
    word: &'a Word<T>,
    origin: Origin,
    /// The variables that it is declared to write.
    sets: &'a [Id],
}

impl<'a, T> Found<'a, T> {
    /// The game's own word, else one that it declares, else a built-in one.
    fn among(name: &Id, registered: &'a Words<T>, declared: &'a Words<T>) -> Option<Self> {
        match (registered.get(name), declared.get(name)) {
            (Some(word), declaration) if !word.builtin || declaration.is_none() => {
                Some(Self::registered(word, declaration))
            }
            (_, declaration) => declaration.map(|word| Self {
                word,
                origin: if word.cosmetic {
                    Origin::Cosmetic
                } else {
                    Origin::External
                },
                sets: &word.sets,
            }),
        }
    }

    fn registered(word: &'a Word<T>, declaration: Option<&'a Word<T>>) -> Self {
        let declared = declaration.is_some();
        Self {
            word,
            origin: if word.builtin {
                Origin::BuiltIn
            } else if declaration.is_some_and(|it| it.cosmetic) {
                Origin::Cosmetic
            } else {
                Origin::Own { declared }
            },
            sets: declaration.map_or(&[], |it| &it.sets),
        }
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
