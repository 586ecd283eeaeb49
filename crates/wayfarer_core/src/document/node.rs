use std::{borrow::Cow, iter, ops::Range};

use serde::de::DeserializeOwned;

use super::{
    outline::{Entry, Outline, Repair, Shape},
    reader::Reader,
};
use crate::{Diagnostic, FilePlace};

/// Where one value of a [`Document`](super::Document) is written.
///
/// Finding a part never fails: one that is not written has the place of the value around it, and
/// the default node, for content made in Rust, is nowhere.
#[derive(Clone, Copy, Default)]
pub struct DocumentNode<'a> {
    written: Option<Written<'a>>,
    /// `written` is only the nearest value around this one.
    absent: bool,
}

crate::opaque_debug!(DocumentNode<'_>);

impl<'a> DocumentNode<'a> {
    pub(super) fn root(outline: &'a Outline) -> Self {
        Written { outline, index: 0 }.into()
    }

    /// The field or map entry with this name.
    pub fn field(self, name: &str) -> Self {
        self.any_field(&[name])
    }

    /// The elements of a list or the entries of a map, to zip with their values. It never ends.
    pub fn items(self) -> impl Iterator<Item = Self> {
        let lone = (self.present()).filter(|it| it.entry().repair == Repair::Listed);
        (self.children().chain(lone))
            .map(Self::from)
            .chain(iter::repeat(self.absent_part()))
    }

    /// The written entries of a map or struct, with their keys.
    pub fn entries(self) -> impl Iterator<Item = (Cow<'a, str>, Self)> {
        self.children().map(|child| (child.key(), child.into()))
    }

    /// Whether the file has this value.
    pub fn is_written(self) -> bool {
        self.present().is_some()
    }

    /// The place of the value.
    pub fn place(self) -> FilePlace {
        match self.written {
            Some(written) if self.absent => written.key_place(),
            Some(written) => written.place(),
            None => FilePlace::default(),
        }
    }

    /// The place of the value's key, or of the value if it has none.
    pub fn key_place(self) -> FilePlace {
        self.written.map(Written::key_place).unwrap_or_default()
    }

    /// Reads the value as `T`, for parts of a file whose type is only known later.
    pub fn read<T: DeserializeOwned>(self) -> Result<T, Diagnostic> {
        let Some(written) = self.present() else {
            return Err(Diagnostic::error(
                "missing-field",
                self.place(),
                "a value is missing",
            ));
        };
        Reader::read(written).map_err(|fault| fault.diagnose(written.outline))
    }

    fn present(self) -> Option<Written<'a>> {
        self.written.filter(|_| !self.absent)
    }

    fn children(self) -> impl Iterator<Item = Written<'a>> {
        self.present().into_iter().flat_map(Written::children)
    }

    fn absent_part(self) -> Self {
        Self {
            absent: true,
            ..self
        }
    }
}

/// Questions about how a value is written.
#[easy_ext::ext(DocumentNodeInternals)]
pub impl<'a> DocumentNode<'a> {
    /// Whether there is a `{` in it, which is quicker to learn than its value.
    fn has_brace(self) -> bool {
        self.source_text().contains('{')
    }

    /// Whether a field with one of these names is written, but could not be read.
    fn has_faulty(self, names: &[&str]) -> bool {
        let fields = self.present().into_iter().flat_map(Written::all_children);
        let mut faulty = fields.filter(|field| field.entry().repair == Repair::Dropped);
        faulty.any(|field| {
            names
                .iter()
                .any(|name| field.key().eq_ignore_ascii_case(name))
        })
    }

    /// The field with any of these spellings.
    fn any_field(self, names: &[&str]) -> Self {
        let named = |child: &Written<'_>| {
            let key = child.key();
            names.iter().any(|name| key.eq_ignore_ascii_case(name))
        };
        let found = self.children().find(named);
        found.map_or(self.absent_part(), Self::from)
    }

    /// Splits `Name`, `"Name"`, `Name(values…)` or `{"Name": value}` into the name and the values.
    fn variant(self) -> Option<(Cow<'a, str>, Vec<DocumentNode<'a>>)> {
        let (name, values) = self.present()?.variant()?;
        Some((name, values.into_iter().map(Self::from).collect()))
    }

    /// The value as the file has it.
    fn source_text(self) -> &'a str {
        self.present().map_or("", Written::text)
    }
}

impl<'a> From<Written<'a>> for DocumentNode<'a> {
    fn from(written: Written<'a>) -> Self {
        Self {
            written: Some(written.without_some()),
            absent: false,
        }
    }
}

/// One entry of an outline.
#[derive(Clone, Copy)]
pub(super) struct Written<'a> {
    pub outline: &'a Outline,
    pub index: usize,
}

impl<'a> Written<'a> {
    pub fn entry(self) -> &'a Entry {
        &self.outline.entries[self.index]
    }

    pub fn text(self) -> &'a str {
        self.slice(&self.entry().value)
    }

    pub fn has_key(self) -> bool {
        !self.entry().key.is_empty()
    }

    pub fn key(self) -> Cow<'a, str> {
        if let Repair::Renamed(meant) = self.entry().repair {
            return (*meant).into();
        }
        let key = self.slice(&self.entry().key);
        if key.ends_with(['"', '#']) {
            self.outline.syntax.unquote(key).unwrap_or(key.into())
        } else {
            key.strip_prefix("r#").unwrap_or(key).into()
        }
    }

    /// Everything written directly inside, dropped or not.
    pub fn all_children(self) -> impl Iterator<Item = Self> {
        let end = self.entry().next as usize;
        let at = move |index: usize| (index < end).then_some(Self { index, ..self });
        iter::successors(at(self.index + 1), move |child| {
            at(child.entry().next as usize)
        })
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.all_children()
            .filter(|child| child.entry().repair != Repair::Dropped)
    }

    /// The name before a group's parenthesis.
    pub fn tag(self) -> &'a str {
        let text = self.text();
        &text[..text
            .find(|c: char| !c.is_alphanumeric() && c != '_')
            .unwrap_or(text.len())]
    }

    /// Looks through `Some(…)`.
    pub fn without_some(self) -> Self {
        let is_some = self.entry().shape == Shape::Group && self.tag() == "Some";
        self.children().next().filter(|_| is_some).unwrap_or(self)
    }

    pub fn variant(self) -> Option<(Cow<'a, str>, Vec<Self>)> {
        let children: Vec<_> = self.children().collect();
        match (self.entry().shape, children.as_slice()) {
            (Shape::Word, _) => Some((self.text().into(), children)),
            (Shape::Text, _) => Some((self.outline.syntax.unquote(self.text())?, children)),
            (Shape::Group, _) if !self.tag().is_empty() => Some((self.tag().into(), children)),
            (Shape::Map, [only]) => Some((only.key(), children)),
            _ => None,
        }
    }

    pub fn place(self) -> FilePlace {
        self.place_of(&self.entry().value)
    }

    pub fn key_place(self) -> FilePlace {
        if self.has_key() {
            self.place_of(&self.entry().key)
        } else {
            self.place()
        }
    }

    fn place_of(self, bytes: &Range<u32>) -> FilePlace {
        self.outline
            .source
            .place(bytes.start as usize..bytes.end as usize)
    }

    fn slice(self, bytes: &Range<u32>) -> &'a str {
        &self.outline.source.text()[bytes.start as usize..bytes.end as usize]
    }
}
