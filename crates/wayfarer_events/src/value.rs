use std::{cmp::Ordering, fmt};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// What a variable holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[non_exhaustive]
pub enum Value {
    /// `true` or `false`.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// A number with a fraction.
    Decimal(f64),
    /// Text, which is never read as script.
    Text(String),
}

impl Value {
    /// The number, whole or not.
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number as f64),
            Self::Decimal(number) => Some(number),
            Self::Bool(_) | Self::Text(_) => None,
        }
    }

    /// Reads a number as scripts write it: `None` if `text` is not one, an error if it is too large.
    pub(crate) fn number(text: &str) -> Option<Result<Self, String>> {
        let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
        // Rust would also read "inf" and "nan".
        if !digits.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            return None;
        }
        let number = if digits.bytes().all(|byte| byte.is_ascii_digit()) {
            text.parse().ok().map(Self::Int)
        } else {
            let decimal: f64 = text.parse().ok()?;
            decimal.is_finite().then_some(Self::Decimal(decimal))
        };
        Some(number.ok_or_else(|| format!("`{text}` is too large a number")))
    }

    /// The order of two numbers. Anything else has none.
    pub fn order(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => Some(a.cmp(b)),
            _ => self.as_f64()?.partial_cmp(&other.as_f64()?),
        }
    }

    /// Equality as scripts see it, where `1` is `1.0`.
    pub fn same_as(&self, other: &Self) -> bool {
        self == other || self.order(other) == Some(Ordering::Equal)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(flag) => flag.fmt(f),
            Self::Int(number) => number.fmt(f),
            Self::Decimal(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

macro_rules! value_from {
    ($($from:ty => $variant:ident),*) => {$(
        impl From<$from> for Value {
            fn from(value: $from) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

value_from!(
    bool => Bool, i32 => Int, u32 => Int, i64 => Int, f32 => Decimal, f64 => Decimal,
    &str => Text, String => Text
);
