//! What braces hold: read and checked at load, and worked out in play.

mod check;
mod local_uses;
mod math;
mod quick;
mod syntax;
mod types;

use std::borrow::Cow;

use bevy::prelude::*;
use smallvec::SmallVec;
use wayfarer_core::{Comparison, Id};

pub(crate) use check::{BareIds, Typed};
pub use check::{FieldUse, NumberUse};
pub use local_uses::{LocalUse, Usage};
pub(crate) use math::{MathFunction, Operator, Rounding, compare, span};
use quick::Quick;
pub(crate) use syntax::{has_call_or_quote, is_name, is_odd_name, tokens};
pub use types::Type;

use crate::{
    Condition, ConditionContext, Nature, Value, Variable, Variables, function::ErasedFunction,
};

/// A checked expression.
pub(crate) enum Expr {
    Value(Value),
    Variable(Variable),
    Member(Member),
    Not(Box<Expr>),
    And(Box<[Expr; 2]>),
    Or(Box<[Expr; 2]>),
    If(Box<[Expr; 3]>),
    Compare(Comparison, Box<[Expr; 2]>),
    Arithmetic(Operator, Box<[Expr; 2]>),
    Math(MathFunction, Box<[Expr]>),
    Condition(Box<dyn Condition>),
    Function(Box<dyn ErasedFunction>),
}

/// `owner.field`, where `owner` is a local that holds an id.
pub(crate) struct Member {
    pub owner: Variable,
    pub field: Id,
}

impl Member {
    /// The name of the variable that it stands for now.
    pub fn name(&self, variables: &Variables) -> Result<Id> {
        match variables.value(self.owner) {
            Some(Value::Text(id)) => Ok(format!("{id}.{}", self.field).into()),
            _ => Err(format!("what stands before `.{}` holds no id", self.field).into()),
        }
    }
}

impl Expr {
    #[inline]
    pub fn value<'a, 'w: 'a>(&'a self, cx: &mut ConditionContext<'w>) -> Result<Cow<'a, Value>> {
        match self {
            Self::Value(value) => Ok(Cow::Borrowed(value)),
            Self::Variable(variable) => Ok(Cow::Borrowed(cx.variables().value_or_zero(*variable))),
            _ => self.compute(cx),
        }
    }

    fn compute<'a, 'w: 'a>(&'a self, cx: &mut ConditionContext<'w>) -> Result<Cow<'a, Value>> {
        Ok(Cow::Owned(match self {
            Self::Member(member) => {
                let value = cx.variables().get(member.name(cx.variables())?);
                return Ok(value.map_or(Cow::Owned(Value::Int(0)), Cow::Borrowed));
            }
            Self::If(parts) => {
                let [test, then, otherwise] = &**parts;
                return if test.is_true(cx)? { then } else { otherwise }.value(cx);
            }
            Self::Arithmetic(operator, sides) => {
                operator.apply(&*sides[0].value(cx)?, &*sides[1].value(cx)?)?
            }
            Self::Math(function, args) => {
                let mut values = SmallVec::<[_; 3]>::new();
                for arg in args {
                    values.push(arg.value(cx)?);
                }
                function.apply(&values, cx)?
            }
            Self::Function(function) => function.value(cx)?,
            _ => self.is_true(cx)?.into(),
        }))
    }

    pub fn is_true(&self, cx: &mut ConditionContext<'_>) -> Result<bool> {
        Ok(match self {
            Self::Not(inner) => !inner.is_true(cx)?,
            Self::And(sides) => sides[0].is_true(cx)? && sides[1].is_true(cx)?,
            Self::Or(sides) => sides[0].is_true(cx)? || sides[1].is_true(cx)?,
            Self::Compare(cmp, sides) => {
                compare(&*sides[0].value(cx)?, *cmp, &*sides[1].value(cx)?)?
            }
            Self::Condition(condition) => condition.holds(cx)?,
            _ => is_true(&*self.value(cx)?),
        })
    }

    pub fn nature(&self) -> Nature {
        match self {
            Self::Condition(condition) => condition.nature(),
            Self::Function(function) => function.nature(),
            Self::Math(MathFunction::Random, _) => Nature::Random,
            _ => Nature::of_all(self.parts().iter().map(Self::nature)),
        }
    }

    /// Every value that it can have, if it only picks among constants.
    pub fn outcomes(&self) -> Option<Vec<Value>> {
        match self {
            Self::Value(value) => Some(vec![value.clone()]),
            Self::If(parts) => Some([parts[1].outcomes()?, parts[2].outcomes()?].concat()),
            _ => None,
        }
    }

    fn parts(&self) -> &[Self] {
        match self {
            Self::Not(inner) => std::slice::from_ref(inner),
            Self::And(sides) | Self::Or(sides) | Self::Compare(_, sides) => &**sides,
            Self::Arithmetic(_, sides) => &**sides,
            Self::If(parts) => &**parts,
            Self::Math(_, args) => args,
            _ => &[],
        }
    }
}

/// `false` and 0 are false, and so an unset variable is.
#[inline]
fn is_true(value: &Value) -> bool {
    match *value {
        Value::Bool(flag) => flag,
        ref other => other.as_f64() != Some(0.0),
    }
}

/// A whole expression, as a condition or a parameter.
pub(crate) struct Formula {
    quick: Option<Quick>,
    expr: Box<Expr>,
    nature: Nature,
}

impl Formula {
    pub fn new(expr: Expr) -> Self {
        Self {
            quick: Quick::of(&expr),
            nature: expr.nature(),
            expr: expr.into(),
        }
    }

    #[inline]
    pub fn value<'a, 'w: 'a>(&'a self, cx: &mut ConditionContext<'w>) -> Result<Cow<'a, Value>> {
        match self.quick.as_ref().and_then(|it| it.number(cx.variables())) {
            Some(number) => Ok(Cow::Owned(number.into())),
            None => self.expr.value(cx),
        }
    }
}

impl Condition for Formula {
    fn nature(&self) -> Nature {
        self.nature
    }

    fn holds(&self, cx: &mut ConditionContext<'_>) -> Result<bool> {
        match self
            .quick
            .as_ref()
            .and_then(|it| it.is_true(cx.variables()))
        {
            Some(answer) => Ok(answer),
            None => self.expr.is_true(cx),
        }
    }
}
