//! A Tiled file as a tree, in the terms of the XML format, with the place of every value.

use std::{str::FromStr, sync::Arc};

use bevy::prelude::*;
use wayfarer_core::{Diagnostic, FilePlace, internal::Source};

use super::{json, xml};
use crate::Colour;

/// Reading recurses, so deeper elements could overflow the stack.
pub(super) const MAX_DEPTH: usize = 32;
/// The name under which an element's text is among its attributes.
pub(super) const TEXT: &str = "#text";

pub(super) struct Element {
    pub name: Box<str>,
    pub place: FilePlace,
    pub attributes: Vec<Attribute>,
    pub children: Vec<Element>,
}

pub(super) struct Attribute {
    pub name: Box<str>,
    pub value: Box<str>,
    pub place: FilePlace,
}

impl Element {
    /// Parses XML or JSON. JSON that does not say what it holds is taken to hold `root`.
    pub fn parse(source: &Arc<Source>, root: &str) -> Result<Self, Diagnostic> {
        // Tiled's names for XML files all end in `x`, which decides for a file that starts as neither.
        let is_json = match source.text().trim_start().chars().next() {
            Some(first @ ('{' | '<')) => first == '{',
            _ => !source.name().ends_with(['x', 'X']),
        };
        match is_json {
            true => json::parse(source, root),
            false => xml::parse(source),
        }
    }

    pub fn new(name: &str, place: FilePlace) -> Self {
        Self {
            name: name.into(),
            place,
            attributes: Vec::new(),
            children: Vec::new(),
        }
    }

    pub fn set(&mut self, name: &str, value: impl Into<Box<str>>, place: FilePlace) {
        let (name, value) = (name.into(), value.into());
        self.attributes.push(Attribute { name, value, place });
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|it| &*it.name == name)
    }

    pub fn get(&self, attribute: &str) -> Option<&str> {
        self.attribute(attribute).map(|it| &*it.value)
    }

    /// An attribute's value, unless it is missing or empty.
    pub fn filled(&self, attribute: &str) -> Option<&str> {
        self.get(attribute).filter(|value| !value.is_empty())
    }

    pub fn number<N: FromStr>(&self, attribute: &str) -> Option<N> {
        self.get(attribute)?.parse().ok()
    }

    /// Two numbers that belong together, such as `x` and `y`.
    pub fn pair<N: FromStr + Copy, V: From<[N; 2]>>(&self, names: [&str; 2], default: N) -> V {
        names
            .map(|name| self.number(name).unwrap_or(default))
            .into()
    }

    pub fn size(&self) -> UVec2 {
        self.pair(["width", "height"], 0)
    }

    pub fn flag(&self, attribute: &str) -> Option<bool> {
        self.get(attribute).map(|value| value == "1")
    }

    pub fn colour(&self, attribute: &str) -> Option<Colour> {
        Colour::from_tiled(self.get(attribute)?)
    }

    /// Tiled 1.9 wrote `class` where other versions write `type`.
    pub fn class(&self) -> Option<&str> {
        self.filled("type").or_else(|| self.filled("class"))
    }

    pub fn text(&self) -> &str {
        self.get(TEXT).unwrap_or_default()
    }

    /// The place of an attribute's value, or else of the element.
    pub fn place_of(&self, attribute: &str) -> FilePlace {
        let written = self.attribute(attribute);
        written.map_or(&self.place, |it| &it.place).clone()
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |it| &*it.name == name)
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.all(name).next()
    }

    /// Its `<image>`, if that names a file.
    pub fn image(&self) -> Option<&Self> {
        self.child("image")
            .filter(|it| it.filled("source").is_some())
    }

    /// Itself and all inside it, in written order.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut stack = vec![self];
        std::iter::from_fn(move || {
            let next = stack.pop()?;
            stack.extend(next.children.iter().rev());
            Some(next)
        })
    }
}

pub(super) fn too_deep(place: FilePlace) -> Diagnostic {
    let message = format!("elements are nested more than {MAX_DEPTH} deep");
    Diagnostic::error("limit", place, message)
}
