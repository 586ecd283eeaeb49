//! RON and JSON files, read so that every value can be traced to its line.
//!
//! [`Document::parse`] reads one without the asset server.

// A clean file is parsed by `bevy_common_assets`. One that it refuses is read again from its
// outline, value by value: that forgives letter case, and lists each fault where serde would
// stop at the first.

mod advice;
pub(crate) mod asset;
pub(crate) mod node;
pub(crate) mod outline;
mod reader;
mod repair;
mod shapes;
mod syntax;

use std::sync::Arc;

use bevy::prelude::*;
use serde::de::DeserializeOwned;

pub use node::DocumentNode;
pub use shapes::{ShortOrLong, Table};

use crate::{
    Diagnostic, Diagnostics,
    internal::{FileVersion, Source},
};
use outline::Outline;
use syntax::Syntax;

/// The contents of one kind of file.
///
/// For each fault to be reported at its place, give the format's structs lower-case field names and
/// `#[serde(deny_unknown_fields)]`, and avoid `flatten` and `untagged` (see [`ShortOrLong`]).
pub trait FileFormat: DeserializeOwned + TypePath + Send + Sync + 'static {
    /// The extensions that name it, such as `world.ron` and `world.json`.
    const EXTENSIONS: &'static [&'static str];

    /// Called once after parsing, for a format that keeps places inside its values.
    #[doc(hidden)]
    fn locate(&mut self, _root: DocumentNode<'_>) {}
}

/// A file as far as it could be read, with the problems met on the way. Cloning is cheap.
#[derive(Asset, TypePath)]
pub struct Document<T: FileFormat>(Arc<Contents<T>>, Option<FileVersion>);

struct Contents<T> {
    value: Option<T>,
    outline: Option<Outline>,
    problems: Diagnostics,
    whole: bool,
}

impl<T: FileFormat> Document<T> {
    /// Reads a file's bytes without the asset server. `name` ends in `.ron` or `.json`.
    pub fn parse(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        match scan(name, bytes.as_ref()) {
            Ok(outline) => {
                let clean = outline.syntax.parse(outline.source.text());
                Self::finish(outline, clean)
            }
            Err(problem) => Self::unreadable(problem),
        }
    }

    /// What the file says, less any faulty values. `None` if it is beyond repair.
    pub fn value(&self) -> Option<&T> {
        self.0.value.as_ref()
    }

    /// Where the top value is. Walk it beside [`value`](Self::value) to find places.
    pub fn root(&self) -> DocumentNode<'_> {
        self.0
            .outline
            .as_ref()
            .map(DocumentNode::root)
            .unwrap_or_default()
    }

    /// The faults of encoding, syntax and shape.
    pub fn problems(&self) -> &Diagnostics {
        &self.0.problems
    }

    /// False if a fault may have hidden a definition, so that "unknown id" errors would mislead.
    pub fn is_whole(&self) -> bool {
        self.0.whole
    }

    fn unreadable(problem: Diagnostic) -> Self {
        Self(
            Arc::new(Contents {
                value: None,
                outline: None,
                problems: problem.into(),
                whole: false,
            }),
            None,
        )
    }

    fn finish(mut outline: Outline, clean: Option<T>) -> Self {
        if clean.is_none()
            && let Err(problem) = outline.syntax.check(&outline.source)
        {
            return Self::unreadable(problem);
        }
        let mut problems = repair::drop_repeated_keys(&mut outline);
        let (mut value, whole) = match clean {
            Some(value) if problems.is_empty() => (Some(value), true),
            _ => repair::read_around_faults(&mut outline, &mut problems),
        };
        if let Some(value) = &mut value {
            value.locate(DocumentNode::root(&outline));
        }
        Self(
            Arc::new(Contents {
                value,
                outline: Some(outline),
                problems,
                whole,
            }),
            None,
        )
    }
}

fn scan(name: &str, bytes: &[u8]) -> Result<Outline, Diagnostic> {
    let syntax = Syntax::of_file(name)?;
    Outline::scan(Source::decode(name, bytes)?, syntax)
}

/// Content made in Rust, which has no places.
impl<T: FileFormat> From<T> for Document<T> {
    fn from(value: T) -> Self {
        Self(
            Arc::new(Contents {
                value: Some(value),
                outline: None,
                problems: Diagnostics::default(),
                whole: true,
            }),
            None,
        )
    }
}

impl<T: FileFormat> std::fmt::Debug for Document<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Document")
            .field("problems", self.problems())
            .finish_non_exhaustive()
    }
}

impl<T: FileFormat> Clone for Document<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), self.1.clone())
    }
}
