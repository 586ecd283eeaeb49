//! Arithmetic and comparison, for expressions and for the words about variables.

use std::borrow::Cow;

use bevy::prelude::*;
use wayfarer_core::Comparison;

use crate::{ConditionContext, Value, params::Param};

const OVERFLOW: &str = "overflow: the result is too large a number";

#[derive(Clone, Copy, Debug, PartialEq, Param)]
pub(crate) enum Operator {
    #[param(name = "+")]
    Add,
    #[param(name = "-")]
    Subtract,
    #[param(name = "*")]
    Multiply,
    #[param(name = "/")]
    Divide,
    #[param(name = "%")]
    Remainder,
}

impl Operator {
    #[inline]
    pub fn apply(self, left: &Value, right: &Value) -> Result<Value> {
        let result = match (left, right) {
            (&Value::Int(a), &Value::Int(b)) => self.of_whole_numbers(a, b).map(Value::Int),
            _ => self
                .of_decimals(number(left)?, number(right)?)
                .map(Value::Decimal),
        };
        result.ok_or_else(|| match right.as_f64() == Some(0.0) {
            true => "division by zero".into(),
            false => OVERFLOW.into(),
        })
    }

    #[inline]
    pub(super) fn of_whole_numbers(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide => a.checked_div(b),
            Self::Remainder => (b != 0).then(|| a.wrapping_rem(b)),
        }
    }

    fn of_decimals(self, a: f64, b: f64) -> Option<f64> {
        let result = match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Remainder => a % b,
        };
        result.is_finite().then_some(result)
    }
}

fn number(value: &Value) -> Result<f64> {
    Ok((value.as_f64()).ok_or_else(|| format!("`{value}` is not a number"))?)
}

/// Text and booleans can only be equal or not.
#[inline]
pub(crate) fn compare(left: &Value, cmp: Comparison, right: &Value) -> Result<bool> {
    match (left.order(right), cmp) {
        (Some(order), _) => Ok(cmp.accepts(order)),
        (None, Comparison::Equal) => Ok(left == right),
        (None, Comparison::NotEqual) => Ok(left != right),
        (None, _) => Err(format!("`{left}` and `{right}` are not both numbers").into()),
    }
}

#[derive(Clone, Copy, Param)]
pub(crate) enum Rounding {
    Nearest,
    Down,
    Up,
    Truncate,
}

impl Rounding {
    pub fn apply(self, value: &Value) -> Result<Value> {
        if let Value::Int(_) = value {
            return Ok(value.clone());
        }
        let rounded = match self {
            Self::Nearest => number(value)?.round(),
            Self::Down => number(value)?.floor(),
            Self::Up => number(value)?.ceil(),
            Self::Truncate => number(value)?.trunc(),
        };
        Ok(i64::try_from(rounded as i128).map_err(|_| OVERFLOW)?.into())
    }
}

/// The lowest number of a draw, and how many there are.
pub(crate) fn span(low: &Value, high: &Value) -> Result<(i64, u64), String> {
    match (low, high) {
        (Value::Decimal(end), _) | (_, Value::Decimal(end)) => {
            Err(format!("expected whole numbers, found `{end:?}`"))
        }
        (&Value::Int(low), &Value::Int(high)) if low <= high => {
            Ok((low, high.abs_diff(low).saturating_add(1)))
        }
        _ => Err(format!(
            "expected whole numbers, the lower first; found `{low}` and `{high}`"
        )),
    }
}

/// A function of numbers that is part of the language.
#[derive(Clone, Copy)]
pub(crate) enum MathFunction {
    Min,
    Max,
    Abs,
    Clamp,
    Round(Rounding),
    Random,
}

impl MathFunction {
    /// Each with its name and its parameters.
    pub const ALL: [(&str, &[&str], Self); 8] = [
        ("min", &["a", "b..."], Self::Min),
        ("max", &["a", "b..."], Self::Max),
        ("abs", &["number"], Self::Abs),
        ("clamp", &["number", "low", "high"], Self::Clamp),
        ("round", &["number"], Self::Round(Rounding::Nearest)),
        ("floor", &["number"], Self::Round(Rounding::Down)),
        ("ceil", &["number"], Self::Round(Rounding::Up)),
        ("random", &["low", "high"], Self::Random),
    ];

    /// `args` has a value for each parameter.
    pub fn apply(self, args: &[Cow<'_, Value>], cx: &mut ConditionContext<'_>) -> Result<Value> {
        let first = &*args[0];
        let extreme = |cmp| {
            let mut best = first;
            for next in &args[1..] {
                if compare(next, cmp, best)? {
                    best = next;
                }
            }
            Ok(best.clone())
        };
        match self {
            Self::Min => extreme(Comparison::Less),
            Self::Max => extreme(Comparison::Greater),
            Self::Abs if number(first)? < 0.0 => Operator::Subtract.apply(&Value::Int(0), first),
            Self::Abs => Ok(first.clone()),
            Self::Clamp => clamp(first, &args[1], &args[2]).cloned(),
            Self::Round(way) => way.apply(first),
            Self::Random => {
                let (low, count) = span(first, &args[1])?;
                Ok(low.wrapping_add_unsigned(cx.chance()?.pick(count)).into())
            }
        }
    }
}

fn clamp<'a>(value: &'a Value, low: &'a Value, high: &'a Value) -> Result<&'a Value> {
    if compare(low, Comparison::Greater, high)? {
        Err(format!("expected the lower bound first, found `{low}` and `{high}`").into())
    } else if compare(value, Comparison::Less, low)? {
        Ok(low)
    } else if compare(value, Comparison::Greater, high)? {
        Ok(high)
    } else {
        Ok(value)
    }
}
