use std::{fmt::Display, ops::Range, sync::Arc};

use serde::{Deserialize, Deserializer};
use wayfarer_core::{Diagnostic, FilePlace, internal::without_backtrace};

/// A string of a script, and where it was written.
#[derive(Clone, Debug, Default)]
pub struct Line {
    pub(crate) text: Arc<str>,
    pub(crate) place: FilePlace,
}

impl Line {
    /// The string `text`, written at `place`.
    pub fn new(text: &str, place: FilePlace) -> Self {
        Self {
            text: text.into(),
            place,
        }
    }

    /// The first word at or after the byte `from`; empty at the end of the line.
    pub(crate) fn word(&self, from: usize) -> Range<usize> {
        let rest = self.text[from..].trim_start();
        let start = self.text.len() - rest.len();
        start..start + rest.find(char::is_whitespace).unwrap_or(rest.len())
    }

    pub(crate) fn place_of(&self, bytes: Range<usize>) -> FilePlace {
        self.place.within_string(bytes)
    }

    /// The error of a line that could not be carried out.
    #[cold]
    pub(crate) fn failure(&self, cause: &dyn Display) -> Diagnostic {
        let problem =
            Diagnostic::error("event-failed", self.place.clone(), without_backtrace(cause));
        match self.place.file() {
            Some(_) => problem,
            None => problem.with_help(format!("the line is `{}`", self.text)),
        }
    }
}

impl<'de> Deserialize<'de> for Line {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = Deserialize::deserialize(deserializer)?;
        Ok(Self {
            text,
            place: FilePlace::default(),
        })
    }
}
