use std::{cmp::Ordering, fmt};

use bevy::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::document::Table;

/// What a variable holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
// Scenes and remote queries know it by this path.
#[type_path = "wayfarer_events::value"]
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
            // Adding 0 turns -0 into 0.
            Self::Decimal(number) => (without_noise(*number) + 0.0).fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// The short decimal that binary arithmetic has just missed, as `0.1 + 0.2` misses 0.3. Any other
/// number stays as it is.
fn without_noise(number: f64) -> f64 {
    /// A number with no more digits than this is what someone wrote.
    const MOST_WRITTEN: usize = 12;
    const MOST_PLACES: usize = 8;
    /// What thousands of sums of everyday numbers can be off by.
    const DRIFT: f64 = 1e-10;

    let scientific = format!("{number:e}");
    let mantissa = scientific.bytes().take_while(|&it| it != b'e');
    if mantissa.filter(u8::is_ascii_digit).count() <= MOST_WRITTEN || number.fract() == 0.0 {
        return number;
    }
    let narrow = number as f32;
    let tolerance = DRIFT.max(number.abs() * 8.0 * f64::EPSILON);
    let rounded = (0..=MOST_PLACES).filter_map(|places| format!("{number:.places$}").parse().ok());
    let mut near = rounded.filter(|short: &f64| (short - number).abs() < tolerance);
    // An `f32` is off by far more. It has six digits that can be trusted.
    let of_f32 = (f64::from(narrow) == number).then(|| format!("{narrow:.5e}").parse().ok());
    let of_f32 = of_f32
        .flatten()
        .filter(|&short: &f64| short as f32 == narrow);
    near.next().or(of_f32).unwrap_or(number)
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

/// Reads the `variables` of a file, whose values are written plainly, as in `{"gold": 10}`.
pub fn starting_values<'de, D: Deserializer<'de>>(from: D) -> Result<Table<Value>, D::Error> {
    let table = Table::<PlainValue>::deserialize(from)?;
    Ok(table.0.into_iter().map(|(name, it)| (name, it.0)).collect())
}

/// A value as a file writes it: `3`, `true` or `"text"`.
#[derive(Debug)]
pub struct PlainValue(pub Value);

impl<'de> Deserialize<'de> for PlainValue {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(PlainValueVisitor).map(Self)
    }
}

struct PlainValueVisitor;

impl de::Visitor<'_> for PlainValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, text in quotes, `true` or `false`")
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(flag.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Value, E> {
        let number = i64::try_from(number).map_err(|_| E::custom("this is too large a number"))?;
        Ok(number.into())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Value, E> {
        (number.is_finite().then(|| number.into()))
            .ok_or_else(|| E::custom("this is not a finite number"))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }
}

/// One of `<`, `<=`, `==`, `!=`, `>=` and `>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is its symbol")]
pub enum Comparison {
    Less,
    AtMost,
    Equal,
    NotEqual,
    AtLeast,
    Greater,
}

impl Comparison {
    /// Whether it holds of a left and a right side in this `order`.
    #[inline]
    pub fn accepts(self, order: Ordering) -> bool {
        match self {
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::AtLeast => order.is_ge(),
            Self::Greater => order.is_gt(),
        }
    }
}
