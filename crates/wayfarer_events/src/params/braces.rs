//! The variables and expressions in a line's parameters.
//!
//! A type such as `ScriptText` reads braces itself, and gets a [`Source`] for each.

use std::{mem::take, sync::Arc, vec};

use wayfarer_core::{
    Diagnostic,
    footprint::{Aspect, Footprint},
    internal::FootprintInternals,
};

use super::{Resolver, candidates::Candidates, scope::Meaning};
use crate::{
    Value, Variable, Variables,
    expression::{BareIds, Expr, FieldUse, Formula, Member, Type, Typed, Usage, is_odd_name},
    summary::{Mention, Role},
    variables::Hidden,
};

/// Where a parameter gets the value of a pair of braces from.
#[derive(Clone, Debug)]
pub(crate) enum Source {
    Variable(Variable),
    Value(Value),
}

impl Source {
    /// An unset variable is 0.
    #[inline]
    pub fn value<'a>(&'a self, variables: &'a Variables) -> &'a Value {
        match self {
            Self::Variable(variable) => variables.value_or_zero(*variable),
            Self::Value(value) => value,
        }
    }

    pub fn fixed(&self) -> Option<&Value> {
        match self {
            Self::Variable(_) => None,
            Self::Value(value) => Some(value),
        }
    }
}

/// One pair of braces, or one variable's name, of a line.
pub(crate) enum Slot {
    Fixed(Source),
    /// At load, the temporary variable stands for its value.
    Computed(Box<Formula>, Variable),
    /// The name of a variable whose owner is only known in play.
    Member(Member),
}

/// What has been found in the line that is being read.
#[derive(Default)]
pub(crate) struct Braces {
    /// In the order that they are read.
    pub slots: Vec<Slot>,
    /// The positions of the parameters that a slot's value is substituted for.
    pub substituted: Vec<usize>,
    /// For each of those whose value is only known in play, what it could be.
    pub unknown: Vec<Candidates>,
    /// What working out the expressions reads, whatever becomes of their values.
    pub footprint: Option<Footprint>,
    /// What the other expressions read, which counts only if the word depends on their values.
    shown: Vec<(Variable, Footprint)>,
    /// Set when the line is read again.
    pub replay: Option<Replay>,
    /// The parameter being read is a value, in which braces mean nothing.
    pub is_value: bool,
}

pub(crate) struct Replay {
    /// One for each slot.
    pub sources: vec::IntoIter<Source>,
    pub substituted: Arc<[usize]>,
}

impl Braces {
    pub fn has_expressions(&self) -> bool {
        self.slots.iter().any(|it| !matches!(it, Slot::Fixed(_)))
    }

    pub fn fixed_sources(&self) -> impl Iterator<Item = &Source> {
        self.slots.iter().filter_map(|slot| match slot {
            Slot::Fixed(source) => Some(source),
            _ => None,
        })
    }

    pub fn clear(&mut self) {
        self.slots.clear();
        self.substituted.clear();
        self.unknown.clear();
        self.shown.clear();
        self.footprint = None;
    }

    pub(super) fn add_footprint(&mut self, footprint: Footprint) {
        self.footprint = Some(footprint.with_each(self.footprint.take(), Footprint::and));
    }

    /// The next slot's source, if the line is being read again.
    pub(super) fn replayed(&mut self) -> Option<Source> {
        // A game's own type may read more braces with some values than it did at load.
        let next = self.replay.as_mut()?.sources.next();
        Some(next.unwrap_or(Source::Variable(Variable::UNNAMED)))
    }
}

/// What stands in the braces, if they are all of `text` and hold no `{@key}`.
pub(crate) fn in_braces(text: &str) -> Option<&str> {
    let inner = text.strip_prefix('{')?.strip_suffix('}')?;
    let first = inner.trim_start().chars().next()?;
    (first != '@' && !inner.contains(['{', '}'])).then_some(inner)
}

impl Resolver<'_> {
    /// Reads what stands in a pair of braces, at the byte `offset` of the parameter.
    pub(crate) fn read_braces(&mut self, text: &str, offset: usize) -> (Source, Type) {
        self.read_slot(|resolver| {
            // Release 0.1 could show a variable of any name, and Rust may set one at any time.
            if is_odd_name(text) && !resolver.is_variable(&text.into()) {
                resolver.warn(format!(
                    "`{text}` is no expression, so it is taken for one variable's name"
                ));
                return Some(resolver.name_expression(text));
            }
            resolver.expression(text, offset, BareIds::No)
        })
    }

    /// Reads a parameter that is all one name, whatever characters it has.
    pub(super) fn read_name(&mut self, name: &str) -> (Source, Type) {
        self.read_slot(|it| Some(it.name_expression(name)))
    }

    /// Fails unless what is `written`, of the type `found`, could be of the type `wanted`.
    pub(crate) fn require(
        &self,
        wanted: Type,
        found: Type,
        written: &str,
    ) -> Result<(), Diagnostic> {
        if found.fits(wanted) {
            return Ok(());
        }
        let message = format!("expected {wanted}, but `{written}` is {found}");
        Err(Diagnostic::error("wrong-type", self.place(), message))
    }

    fn read_slot(&mut self, read: impl FnOnce(&mut Self) -> Option<Typed>) -> (Source, Type) {
        if let Some(source) = self.braces.replayed() {
            return (source, Type::Unknown);
        }
        let Some(typed) = read(self) else {
            return (self.fix(Source::Variable(Variable::UNNAMED)), Type::Unknown);
        };
        let Typed {
            expr,
            ty,
            footprint,
        } = typed;
        let source = match expr {
            Expr::Value(value) => self.fix(Source::Value(value)),
            Expr::Variable(it) if !Hidden::is_any(self.variables.name(it)) => {
                self.fix(Source::Variable(it))
            }
            expr => {
                let (temporary, footprint) = (self.compute(expr), footprint.without_test());
                if footprint.may_fail() || footprint.may_read(Aspect::Chance) {
                    self.braces.add_footprint(footprint);
                } else {
                    self.braces.shown.push((temporary, footprint));
                }
                Source::Variable(temporary)
            }
        };
        (source, ty)
    }

    /// Records that what the word does depends on this value.
    pub(crate) fn depend_on(&mut self, source: &Source) {
        let &Source::Variable(variable) = source else {
            return;
        };
        let name = self.name_of(variable);
        // Those of one parameter are at the end.
        if let Some(at) = self.braces.shown.iter().rposition(|it| it.0 == variable) {
            let (_, footprint) = self.braces.shown.swap_remove(at);
            self.braces.add_footprint(footprint);
        } else if !Hidden::is_any(&name) {
            self.of_params = take(&mut self.of_params).reads(Aspect::Variable.of(name));
        }
    }

    /// The variable that a parameter names.
    pub(super) fn named_variable(&mut self, text: &str) -> Result<Variable, Diagnostic> {
        let writes = self.role == Role::Action;
        // A name that is made of a value, as a wallet's may be, has no slot.
        let (replayed, meaning) = match self.braces.is_value {
            true => (None, Meaning::Variable(text.into())),
            false => (self.braces.replayed(), self.scope.meaning(&text.into())),
        };
        let variable = match (replayed, meaning) {
            (Some(Source::Variable(variable)), _) => variable,
            (Some(Source::Value(_)), _) | (_, Meaning::Constant(..)) => {
                let problem = self.error(format!("`{text}` is no variable, and cannot change"));
                return Err(problem.with_help(format!("`{{{text}}}` is its value")));
            }
            (_, Meaning::Member(member)) => return Ok(self.member(member, writes)),
            (_, Meaning::Local(variable, _)) => variable,
            (_, Meaning::Variable(name)) => self.variables.intern(name),
        };
        let name = self.name_of(variable);
        self.note(if writes {
            Mention::Writes
        } else {
            Mention::Reads
        }(name.clone()));
        self.named_variables.push(name);
        self.note_local(variable, Usage::Other);
        if !self.braces.is_value {
            self.fix(Source::Variable(variable));
        }
        Ok(variable)
    }

    fn member(&mut self, member: Member, writes: bool) -> Variable {
        self.note_local(member.owner, Usage::Other);
        let footprint = Footprint::new().reads(Aspect::Variable).can_fail();
        self.findings.fields_read.insert(member.field.clone());
        let field = FieldUse {
            field: member.field.clone(),
            writes,
        };
        self.note(Mention::Other(Arc::new(field)));
        if writes {
            self.findings.fields_written.insert(member.field.clone());
        }
        (self.braces).add_footprint(if writes {
            footprint.writes(Aspect::Variable)
        } else {
            footprint
        });
        self.braces.slots.push(Slot::Member(member));
        Variable::UNNAMED
    }

    pub(super) fn fix(&mut self, source: Source) -> Source {
        self.braces.slots.push(Slot::Fixed(source.clone()));
        source
    }

    pub(super) fn compute(&mut self, expr: Expr) -> Variable {
        let temporary = (self.variables).intern(Hidden::Temporary.name(self.braces.slots.len()));
        self.braces
            .slots
            .push(Slot::Computed(Formula::new(expr).into(), temporary));
        temporary
    }
}
