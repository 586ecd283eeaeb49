//! A compact copy of an expression over whole numbers and flags, which most are. It lies in one
//! piece of memory and makes no `Value`s, and so is several times as fast as the tree.

use smallvec::SmallVec;
use wayfarer_core::Comparison;

use super::{Expr, MathFunction, Operator};
use crate::{Value, Variable, Variables};

/// The parts of a node come before it, so the last is the whole.
pub(super) struct Quick(SmallVec<[Node; 6]>);

/// The position of a node.
type At = u16;

#[derive(Clone, Copy)]
enum Node {
    Number(i32),
    Variable(Variable),
    Arithmetic(Operator, At, At),
    Min(At, At),
    Max(At, At),
    If(At, At, At),
    Not(At),
    And(At, At),
    Or(At, At),
    Compare(Comparison, At, At),
}

impl Quick {
    /// `None` if the expression has any other part.
    pub fn of(expr: &Expr) -> Option<Self> {
        let mut quick = Self(SmallVec::new());
        quick.add(expr).map(|_| quick)
    }

    fn add(&mut self, expr: &Expr) -> Option<At> {
        let parts: Option<Vec<_>> = expr.parts().iter().map(|it| self.add(it)).collect();
        self.0.push(match (expr, &parts?[..]) {
            (&Expr::Value(Value::Int(number)), _) => Node::Number(number.try_into().ok()?),
            (&Expr::Variable(variable), _) => Node::Variable(variable),
            (&Expr::Arithmetic(operator, _), &[a, b]) => Node::Arithmetic(operator, a, b),
            (Expr::Math(MathFunction::Min, _), &[a, b]) => Node::Min(a, b),
            (Expr::Math(MathFunction::Max, _), &[a, b]) => Node::Max(a, b),
            (Expr::If(_), &[test, then, otherwise]) => Node::If(test, then, otherwise),
            (Expr::Not(_), &[a]) => Node::Not(a),
            (Expr::And(_), &[a, b]) => Node::And(a, b),
            (Expr::Or(_), &[a, b]) => Node::Or(a, b),
            (&Expr::Compare(cmp, _), &[a, b]) => Node::Compare(cmp, a, b),
            _ => return None,
        });
        (self.0.len() - 1).try_into().ok()
    }

    /// `None` if a value is of another kind or there is an error. The tree then has the answer.
    #[inline]
    pub fn number(&self, variables: &Variables) -> Option<i64> {
        number(&self.0, self.0.len() as At - 1, variables)
    }

    /// As [`number`](Self::number), for a condition.
    #[inline]
    pub fn is_true(&self, variables: &Variables) -> Option<bool> {
        is_true(&self.0, self.0.len() as At - 1, variables)
    }
}

/// A leaf costs no call.
#[inline(always)]
fn number(nodes: &[Node], at: At, variables: &Variables) -> Option<i64> {
    match nodes[usize::from(at)] {
        Node::Number(number) => Some(number.into()),
        Node::Variable(variable) => match variables.value_or_zero(variable) {
            &Value::Int(number) => Some(number),
            _ => None,
        },
        node => compute(nodes, node, variables),
    }
}

fn compute(nodes: &[Node], node: Node, variables: &Variables) -> Option<i64> {
    let number = |at| number(nodes, at, variables);
    match node {
        Node::Arithmetic(operator, a, b) => operator.of_whole_numbers(number(a)?, number(b)?),
        Node::Min(a, b) => Some(number(a)?.min(number(b)?)),
        Node::Max(a, b) => Some(number(a)?.max(number(b)?)),
        Node::If(test, then, otherwise) => number(if is_true(nodes, test, variables)? {
            then
        } else {
            otherwise
        }),
        _ => None,
    }
}

/// A flag or a comparison costs no call.
#[inline(always)]
fn is_true(nodes: &[Node], at: At, variables: &Variables) -> Option<bool> {
    match nodes[usize::from(at)] {
        Node::Variable(variable) => Some(super::is_true(variables.value_or_zero(variable))),
        Node::Not(a) if let Node::Variable(variable) = nodes[usize::from(a)] => {
            Some(!super::is_true(variables.value_or_zero(variable)))
        }
        Node::Compare(cmp, a, b) => {
            Some(cmp.accepts(number(nodes, a, variables)?.cmp(&number(nodes, b, variables)?)))
        }
        _ => decide(nodes, at, variables),
    }
}

fn decide(nodes: &[Node], at: At, variables: &Variables) -> Option<bool> {
    Some(match nodes[usize::from(at)] {
        Node::Not(a) => !is_true(nodes, a, variables)?,
        Node::And(a, b) => is_true(nodes, a, variables)? && is_true(nodes, b, variables)?,
        Node::Or(a, b) => is_true(nodes, a, variables)? || is_true(nodes, b, variables)?,
        _ => number(nodes, at, variables)? != 0,
    })
}
