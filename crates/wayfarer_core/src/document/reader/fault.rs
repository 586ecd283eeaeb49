use std::fmt;

use serde::de::{self, Expected, Unexpected};

use crate::{
    Diagnostic,
    document::{node::Written, outline::Outline},
};

/// Why a value could not be read.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub(in crate::document) struct Fault {
    pub cause: Cause,
    message: String,
    /// The outline entry at fault, set by the innermost reader that sees the error.
    index: Option<usize>,
    /// That entry is a field of a struct, and not an entry of a list or table.
    pub is_field: bool,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::document) enum Cause {
    UnknownField(&'static [&'static str]),
    UnknownVariant(&'static [&'static str]),
    MissingField,
    RepeatedField(&'static str),
    /// A list, table or struct was expected.
    NoBrackets,
    Value,
}

impl Fault {
    fn new(cause: Cause, message: String) -> Self {
        Self {
            cause,
            message,
            index: None,
            is_field: false,
        }
    }

    pub fn at(mut self, value: Written<'_>) -> Self {
        self.index.get_or_insert(value.index);
        self
    }

    pub fn in_field(mut self, field: Written<'_>) -> Self {
        self.is_field |= self.index == Some(field.index);
        self
    }

    pub fn value<'a>(&self, outline: &'a Outline) -> Written<'a> {
        Written {
            outline,
            index: self.index.unwrap_or_default(),
        }
    }

    pub fn diagnose(&self, outline: &Outline) -> Diagnostic {
        let value = self.value(outline);
        let error = |code, place| Diagnostic::error(code, place, &self.message);
        let (problem, found, known) = match self.cause {
            Cause::UnknownField(known) => (
                error("unknown-field", value.key_place()),
                value.key(),
                known,
            ),
            Cause::UnknownVariant(known) => {
                let (found, _) = value.variant().unwrap_or_default();
                (error("bad-value", value.place()), found, known)
            }
            Cause::MissingField => return error("missing-field", value.key_place()),
            Cause::RepeatedField(name) => {
                return error("repeated", value.key_place())
                    .with_help(format!("keep `{name}` and remove its other spelling"));
            }
            Cause::NoBrackets | Cause::Value => return error("bad-value", value.place()),
        };
        let problem = problem.suggest(&found, known);
        if problem.help.is_empty() && !known.is_empty() {
            return problem.with_help(format!("expected one of `{}`", known.join("`, `")));
        }
        problem
    }
}

impl de::Error for Fault {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(Cause::Value, message.to_string())
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let found = match found {
            Unexpected::Str(_) => "text".to_owned(),
            Unexpected::Seq => "a list".to_owned(),
            Unexpected::Map => "fields in brackets".to_owned(),
            Unexpected::Unit => "nothing".to_owned(),
            Unexpected::Unsigned(number) => format!("`{number}`"),
            Unexpected::Signed(number) => format!("`{number}`"),
            Unexpected::Float(number) => format!("`{number:?}`"),
            Unexpected::Bool(flag) => format!("`{flag}`"),
            other => other.to_string(),
        };
        let expected = expected.to_string();
        let mut bracketed = ["a sequence", "a map", "struct "].into_iter();
        let cause = match bracketed.any(|start| expected.starts_with(start)) {
            true => Cause::NoBrackets,
            false => Cause::Value,
        };
        let expected = in_plain_words(expected);
        Self::new(cause, format!("expected {expected}, found {found}"))
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        Self::new(
            Cause::UnknownVariant(known),
            format!("`{name}` is not known here"),
        )
    }

    fn unknown_field(name: &str, known: &'static [&'static str]) -> Self {
        Self::new(
            Cause::UnknownField(known),
            format!("unknown field `{name}`"),
        )
    }

    fn missing_field(name: &'static str) -> Self {
        Self::new(
            Cause::MissingField,
            format!("the field `{name}` is missing"),
        )
    }

    fn duplicate_field(name: &'static str) -> Self {
        Self::new(
            Cause::RepeatedField(name),
            format!("the field `{name}` is given twice"),
        )
    }
}

/// Serde describes what it expects by Rust's types, which an author need not know.
fn in_plain_words(expected: String) -> String {
    let whole_number = |min: i128, max: i128| format!("a whole number from {min} to {max}");
    match expected.as_str() {
        "u8" => whole_number(0, u8::MAX.into()),
        "u16" => whole_number(0, u16::MAX.into()),
        "u32" => whole_number(0, u32::MAX.into()),
        "i32" => whole_number(i32::MIN.into(), i32::MAX.into()),
        "u64" | "usize" => "a whole number, 0 or more".into(),
        "a nonzero u32" | "a nonzero u64" => "a whole number, 1 or more".into(),
        "i64" => "a whole number".into(),
        "f32" | "f64" => "a number".into(),
        "a boolean" => "`true` or `false`".into(),
        "a string" => "text in quotes".into(),
        "a sequence" => "a list in square brackets".into(),
        _ if expected.starts_with("struct ") => "fields in brackets".into(),
        _ => expected,
    }
}
