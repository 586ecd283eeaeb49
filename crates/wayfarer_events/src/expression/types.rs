//! What can be known of a value at load.

use std::fmt;

use crate::Value;

/// The type of an expression, a variable or a parameter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Type {
    Bool,
    Number,
    Text,
    /// Text that names a room or thing.
    Id,
    /// Only play can tell.
    #[default]
    Unknown,
}

impl Type {
    pub(crate) fn of(value: &Value) -> Self {
        match value {
            Value::Bool(_) => Self::Bool,
            Value::Text(_) => Self::Text,
            _ => Self::Number,
        }
    }

    /// The type of a parameter whose [kind](crate::params::Param::kind) is this.
    pub(crate) fn of_kind(kind: &str) -> Self {
        match kind {
            "bool" => Self::Bool,
            "int" | "number" | "seconds" | "probability" => Self::Number,
            "text" | "name" | "character" | "event" => Self::Text,
            "room" | "item" | "monster" | "thing" | "place" => Self::Id,
            "stack" | "wearable" | "container" | "entity" => Self::Id,
            _ => Self::Unknown,
        }
    }

    /// Whether a value could be of both types.
    pub(crate) fn fits(self, other: Self) -> bool {
        use Type::*;
        self == other
            || matches!(
                (self, other),
                (Unknown, _) | (_, Unknown) | (Text, Id) | (Id, Text)
            )
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Bool => "`true` or `false`",
            Self::Number => "a number",
            Self::Text => "text",
            Self::Id => "an id",
            Self::Unknown => "a value",
        })
    }
}
