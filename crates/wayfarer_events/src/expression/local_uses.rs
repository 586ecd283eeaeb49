//! Notes what a line does with its event's parameters, so that a search knows which values to try.

use std::sync::Arc;

use wayfarer_core::{Comparison, Id};

use super::Expr;
use crate::{Value, Variable, params::Resolver, summary::Mention};

/// One use of a parameter or local, as a [`Mention::Other`] of its line.
#[derive(Clone, Debug)]
pub struct LocalUse {
    /// Its name in the script.
    pub name: Id,
    /// The name by which footprints know it.
    pub variable: Id,
    /// What is done with it.
    pub usage: Usage,
}

/// What a line does with a parameter or local.
#[derive(Clone, Debug, PartialEq)]
pub enum Usage {
    /// It compares it with this constant.
    Compares(Value),
    /// It is a condition that fails unless the local has this value. It also `Compares` it.
    Demands(Value),
    /// Anything else, showing it included.
    Other,
}

impl Resolver<'_> {
    /// The arguments of functions are left out, since each is an expression of its own.
    pub(super) fn note_local_uses(&mut self, expr: &Expr) {
        match (expr, compared(expr)) {
            (_, Some((variable, _, constant))) => {
                self.note_local(variable, Usage::Compares(constant.clone()));
            }
            (Expr::Variable(variable), _) => self.note_local(*variable, Usage::Other),
            (Expr::Member(member), _) => self.note_local(member.owner, Usage::Other),
            _ => expr.parts().iter().for_each(|it| self.note_local_uses(it)),
        }
    }

    /// For an expression that is a whole condition.
    pub(super) fn note_demands(&mut self, expr: &Expr) {
        if let Expr::And(sides) = expr {
            sides.iter().for_each(|it| self.note_demands(it));
        } else if let Some((variable, Comparison::Equal, constant)) = compared(expr) {
            self.note_local(variable, Usage::Demands(constant.clone()));
        }
    }

    /// Does nothing unless the variable is a local's.
    pub(crate) fn note_local(&mut self, variable: Variable, usage: Usage) {
        if let Some(local) = self.scope.locals.iter().find(|it| it.variable == variable) {
            self.note(Mention::Other(Arc::new(LocalUse {
                name: local.name.clone(),
                variable: self.name_of(variable),
                usage,
            })));
        }
    }
}

/// The parts of a comparison between a variable and a constant, on whichever side each is.
fn compared(expr: &Expr) -> Option<(Variable, Comparison, &Value)> {
    let Expr::Compare(cmp, sides) = expr else {
        return None;
    };
    match &**sides {
        [Expr::Variable(variable), Expr::Value(constant)]
        | [Expr::Value(constant), Expr::Variable(variable)] => Some((*variable, *cmp, constant)),
        _ => None,
    }
}
