//! Texts, numbers and conditions that stand outside any event, and that Rust works out.

use std::{fmt, marker::PhantomData};

use bevy::prelude::*;
use wayfarer_core::{Diagnostic, Id, footprint::Footprint, internal::FootprintInternals};

use super::lines::Compiler;
use crate::{
    ConditionContext, EventEngine, Nature, Value,
    condition::Check,
    expression::{BareIds, Expr, Formula, Type},
    line::Line,
    params::{Resolver, braces::in_braces, scope::Scope, text::ShownText},
    summary::{LocatedMention, Role},
};

/// A text, a number or some conditions that were added to the [`ScriptBuilder`](crate::ScriptBuilder).
///
/// It may be worked out at any time and any number of times, so it cannot draw on luck. It belongs
/// to the version of the game that it was added to.
pub struct Expression<T>(pub(super) usize, pub(super) PhantomData<fn() -> T>);

#[derive(Clone, Debug)]
pub(super) struct ExpressionDef {
    pub form: Form,
    pub constants: Vec<(Id, Value)>,
}

#[derive(Clone, Debug)]
pub(super) enum Form {
    Text(Line),
    Number(Line),
    Conditions(Vec<Line>),
}

pub(crate) struct Compiled {
    code: Code,
    footprint: Footprint,
}

enum Code {
    Text(ShownText, Line),
    Number(Formula, Line),
    Conditions(Box<[Check]>),
    Faulty,
}

impl<T> Expression<T> {
    /// What working it out reads, for the footprint of a word that depends on it.
    pub fn footprint(self, resolver: &Resolver<'_>) -> Footprint {
        let compiled = resolver.expressions.get(self.0);
        compiled.map_or(Footprint::everything(), |it| it.footprint.clone())
    }

    fn code(self, world: &World) -> &Code {
        let compiled = world
            .resource::<EventEngine>()
            .script()
            .expressions
            .get(self.0);
        compiled.map_or(&Code::Faulty, |it| &it.code)
    }
}

const STALE: &str = "the expression belongs to another version of the game";

impl Expression<String> {
    /// The text, in the player's language. An error names the place that it is written at.
    pub fn get(self, world: &World) -> Result<String> {
        let Code::Text(text, line) = self.code(world) else {
            return Err(STALE.into());
        };
        text.fill(world)
            .map_err(|cause| placed(line.failure(&cause)))
    }
}

impl Expression<f64> {
    /// The number. An error names the place that it is written at.
    pub fn get(self, world: &World) -> Result<f64> {
        let Code::Number(formula, line) = self.code(world) else {
            return Err(STALE.into());
        };
        let value = formula.value(&mut ConditionContext::new(world));
        let number =
            value.and_then(|it| Ok(it.as_f64().ok_or_else(|| format!("`{it}` is no number"))?));
        number.map_err(|cause| placed(line.failure(&cause)))
    }
}

impl Expression<bool> {
    /// Whether all the conditions hold. An error names the place that it is written at.
    pub fn get(self, world: &World) -> Result<bool> {
        let Code::Conditions(checks) = self.code(world) else {
            return Err(STALE.into());
        };
        for check in checks {
            if !check
                .holds(&mut ConditionContext::new(world))
                .map_err(|it| placed(*it))?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn placed(problem: Diagnostic) -> BevyError {
    format!("{}, at {}", problem.message, problem.place).into()
}

impl<T> Clone for Expression<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Expression<T> {}

impl<T> fmt::Debug for Expression<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Expression").field(&self.0).finish()
    }
}

impl Compiler<'_> {
    /// Adds what it mentions to `notes`.
    pub(super) fn outside_line(
        &mut self,
        def: &ExpressionDef,
        notes: &mut Vec<LocatedMention>,
    ) -> Compiled {
        let constant = |(name, value): &(Id, Value)| match Type::of(value) {
            Type::Text => (name.clone(), value.clone(), Type::Id),
            ty => (name.clone(), value.clone(), ty),
        };
        self.resolver.scope = Scope {
            constants: def.constants.iter().map(constant).collect(),
            ..default()
        };
        let (code, footprint) = match &def.form {
            Form::Text(line) => {
                let (text, footprint) = self.shown_text(line);
                (text.map(|it| Code::Text(it, line.clone())), footprint)
            }
            Form::Number(line) => match number(line, &mut self.resolver) {
                Some((expr, footprint)) => (
                    Some(Code::Number(Formula::new(expr), line.clone())),
                    footprint,
                ),
                None => (None, Footprint::new()),
            },
            Form::Conditions(lines) => {
                let checks = self.checks(lines);
                for check in checks
                    .iter()
                    .filter(|it| it.condition.nature() == Nature::Random)
                {
                    self.resolver.report(no_luck(&check.line));
                }
                let footprints = self
                    .lines
                    .iter()
                    .map(|it| it.footprint.clone().without_test());
                (
                    Some(Code::Conditions(checks)),
                    Footprint::new().with_each(footprints, Footprint::and),
                )
            }
        };
        notes.extend(self.lines.drain(..).flat_map(|it| it.notes));
        notes.append(&mut self.resolver.notes);
        Compiled {
            code: code.unwrap_or(Code::Faulty),
            footprint,
        }
    }
}

fn number(line: &Line, resolver: &mut Resolver<'_>) -> Option<(Expr, Footprint)> {
    (resolver.role, resolver.line) = (Role::Option, line.clone());
    resolver.point_at(line, 0..line.text.len());
    if let Some(number) = line.text.parse::<f64>().ok().filter(|it| it.is_finite()) {
        return Some((Expr::Value(number.into()), Footprint::new()));
    }
    let Some(inner) = in_braces(&line.text) else {
        let message = format!(
            "expected a number, or an expression in braces, found `{}`",
            line.text
        );
        resolver.report(Diagnostic::error("bad-value", resolver.place(), message));
        return None;
    };
    let typed = resolver.expression(inner, 1, BareIds::No)?;
    if let Err(problem) = resolver.require(Type::Number, typed.ty, inner) {
        resolver.report(problem);
    }
    if typed.expr.nature() == Nature::Random {
        resolver.report(no_luck(line));
    }
    Some((typed.expr, typed.footprint.without_test()))
}

fn no_luck(line: &Line) -> Diagnostic {
    let message = "this may be worked out any number of times, so it cannot draw on luck";
    Diagnostic::error("chance-every-frame", line.place.clone(), message)
}
