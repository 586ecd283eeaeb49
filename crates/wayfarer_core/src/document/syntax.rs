use std::{borrow::Cow, sync::Arc};

use ron::{Options, extensions::Extensions};
use serde::de::{DeserializeOwned, IgnoredAny};

use super::{advice::explain, outline::MAX_NESTING};
use crate::{Diagnostic, FilePlace, internal::Source};

/// The two notations, each read by its own crate.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Syntax {
    Ron,
    Json,
}

impl Syntax {
    pub fn of_file(name: &str) -> Result<Self, Diagnostic> {
        match name.rsplit('.').next() {
            Some(extension) if extension.eq_ignore_ascii_case("ron") => Ok(Self::Ron),
            Some(extension) if extension.eq_ignore_ascii_case("json") => Ok(Self::Json),
            _ => Err(Diagnostic::error(
                "file-kind",
                FilePlace::of_file(name),
                "the file's name must end in `.ron` or `.json`",
            )),
        }
    }

    pub fn parse<T: DeserializeOwned>(self, text: &str) -> Option<T> {
        match self {
            Self::Ron => ron_options().from_str(text).ok(),
            Self::Json => serde_json::from_str(text).ok(),
        }
    }

    /// The value of a string literal.
    pub fn unquote(self, literal: &str) -> Option<Cow<'_, str>> {
        let plain = literal
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'));
        match plain {
            Some(text) if !text.contains('\\') => Some(text.into()),
            _ => self.parse(literal).map(Cow::Owned),
        }
    }

    /// Finds the first syntax error, whatever the values mean.
    pub fn check(self, source: &Arc<Source>) -> Result<(), Diagnostic> {
        let text = source.text();
        if text.trim().is_empty() {
            return Err(Diagnostic::error(
                "syntax",
                source.place(0..0),
                "the file is empty",
            ));
        }
        let (at, message) = match self {
            Self::Ron => {
                let Err(error) = ron_options().from_str::<IgnoredAny>(text) else {
                    return Ok(());
                };
                let line = source.line_bytes(error.span.end.line);
                let before = text[line.clone()].chars().take(error.span.end.col - 1);
                let column: usize = before.map(char::len_utf8).sum();
                (line.start + column, error.code.to_string())
            }
            Self::Json => {
                let Err(error) = serde_json::from_str::<IgnoredAny>(text) else {
                    return Ok(());
                };
                let mut message = error.to_string();
                message.truncate(message.rfind(" at line ").unwrap_or(message.len()));
                // Column 0 is the line end before it.
                let line = source.line_bytes(error.line());
                ((line.start + error.column()).saturating_sub(1), message)
            }
        };
        Err(explain(self, source, at, message))
    }
}

pub(super) fn ron_options() -> Options {
    Options::default()
        .with_default_extension(Extensions::IMPLICIT_SOME)
        // `ron` counts several levels for each bracket.
        .with_recursion_limit(MAX_NESTING * 4)
}
