//! The XML of Tiled's files. `tiled` keeps no places, so faults are found and placed here.

use std::{fmt::Display, str::FromStr, sync::Arc};

use roxmltree::{Document, Node, ParsingOptions};
use wayfarer_core::{Diagnostic, Diagnostics, FilePlace, internal::Source};
use xmlparser::{ElementEnd, Token, Tokenizer};

/// `roxmltree` and `tiled` recurse, so deeper elements could overflow the stack.
const MAX_DEPTH: usize = 32;
const MAX_TILESET_TILES: u32 = 1 << 18;
const MAX_PIXELS: u32 = 1 << 20;

/// Parses a Tiled file, unless it is malformed or beyond the limits.
pub fn parse_xml(source: &Arc<Source>) -> Result<Document<'_>, Diagnostic> {
    let text = source.text();
    if text.trim_start().starts_with('{') {
        let message = "Tiled's JSON formats are not supported";
        return Err(
            Diagnostic::error("unsupported-map", source.place(0..1), message)
                .with_help("save maps as `.tmx`, tilesets as `.tsx` and templates as `.tx`"),
        );
    }
    check_nesting(source)?;
    let options = ParsingOptions {
        allow_dtd: true,
        ..ParsingOptions::default()
    };
    Document::parse_with_options(text, options).map_err(|error| {
        use roxmltree::Error::{UnclosedRootNode, UnexpectedEndOfStream};
        let is_cut_short = matches!(error, UnclosedRootNode | UnexpectedEndOfStream);
        let position = (!is_cut_short).then(|| (error.pos().row, error.pos().col));
        malformed(source, position, &error)
    })
}

/// Measures the depth with a pull parser, which does not recurse.
fn check_nesting(source: &Arc<Source>) -> Result<(), Diagnostic> {
    let mut depth = 0_usize;
    for token in Tokenizer::from(source.text()) {
        let token = token
            .map_err(|error| malformed(source, Some((error.pos().row, error.pos().col)), &error))?;
        match token {
            Token::ElementStart { span, .. } if depth == MAX_DEPTH => {
                let message = format!("elements are nested more than {MAX_DEPTH} deep");
                return Err(Diagnostic::error(
                    "limit",
                    source.place(span.range()),
                    message,
                ));
            }
            Token::ElementEnd { end, .. } => match end {
                ElementEnd::Open => depth += 1,
                ElementEnd::Close(..) => depth = depth.saturating_sub(1),
                ElementEnd::Empty => {}
            },
            // An entity can expand to any depth or size, and `tiled` would not expand it at all.
            Token::EntityDeclaration { name, .. } => {
                let (place, message) =
                    (source.place(name.range()), "XML entities are not supported");
                return Err(Diagnostic::error("unsupported-map", place, message)
                    .with_help("write out its text where it is used, and remove the declaration"));
            }
            _ => {}
        }
    }
    Ok(())
}

/// A syntax error at a row and column counted from 1, or else at the end of the file.
fn malformed(
    source: &Arc<Source>,
    position: Option<(u32, u32)>,
    cause: &dyn Display,
) -> Diagnostic {
    let text = source.text();
    let offset = position.and_then(|(row, column)| {
        let lines_before = text.split_inclusive('\n').take(row as usize - 1);
        let line: usize = lines_before.map(str::len).sum();
        Some(line + text[line..].char_indices().nth(column as usize - 1)?.0)
    });
    let at = offset.unwrap_or(text.trim_end().len());
    let message = format!("this is not well-formed XML: {cause}");
    Diagnostic::error("syntax", source.place(at..at + 1), message)
}

/// An element, and the file that it is in.
#[derive(Clone, Copy)]
pub(super) struct Xml<'a> {
    source: &'a Arc<Source>,
    node: Node<'a, 'a>,
}

impl<'a> Xml<'a> {
    pub fn root(source: &'a Arc<Source>, document: &'a Document<'a>) -> Self {
        let node = document.root_element();
        Self { source, node }
    }

    pub fn name(self) -> &'a str {
        self.node.tag_name().name()
    }

    pub fn get(self, attribute: &str) -> Option<&'a str> {
        self.node.attribute(attribute)
    }

    pub fn number<N: FromStr>(self, attribute: &str) -> Option<N> {
        self.get(attribute)?.parse().ok()
    }

    pub fn text(self) -> &'a str {
        self.node.text().unwrap_or_default()
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let elements = self.node.children().filter(Node::is_element);
        elements.map(move |node| Self { node, ..self })
    }

    pub fn all(self, name: &str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.name() == name)
    }

    pub fn descendants(self) -> impl Iterator<Item = Self> {
        let elements = self.node.descendants().filter(Node::is_element);
        elements.map(move |node| Self { node, ..self })
    }

    pub fn place(self) -> FilePlace {
        let start = self.node.range().start;
        self.source.place(start..start + 1 + self.name().len())
    }

    /// The place of an attribute's value, or else of the element.
    pub fn place_of(self, attribute: &str) -> FilePlace {
        let written = self.node.attribute_node(attribute);
        written.map_or_else(|| self.place(), |it| self.source.place(it.range_value()))
    }

    /// The place of the element's text.
    pub fn place_of_text(self) -> FilePlace {
        let text = self.node.first_child().filter(Node::is_text);
        text.map_or_else(|| self.place(), |text| self.source.place(text.range()))
    }

    /// The element's text without what `tiled` would refuse or trust too far: the tiles of its
    /// layers, which `data` reads, and colours left unset. The DOCTYPE, comments and processing
    /// instructions are left out too, since `tiled` can mistake the text in them for elements.
    pub fn simplified(self) -> String {
        let text = self.source.text();
        let (mut kept, mut from) = (String::new(), self.node.range().start);
        for node in self.node.descendants() {
            let (part, range) = (Self { node, ..self }, node.range());
            let is_left_out = node.is_comment()
                || node.is_pi()
                || part.name() == "data"
                || part.is_unset_colour();
            if is_left_out && range.start >= from {
                kept.push_str(&text[from..range.start]);
                from = range.end;
            }
        }
        kept + &text[from..]
    }

    fn is_unset_colour(self) -> bool {
        self.name() == "property"
            && self.get("type") == Some("color")
            && self.get("value").is_none_or(str::is_empty)
    }

    /// Reports the attributes that are missing or make no sense.
    pub fn check(self, problems: &mut Diagnostics) {
        let name = self.name();
        let needed: &[&str] = match name {
            "map" => &["orientation", "width", "height", "tilewidth", "tileheight"],
            "tileset" if self.get("source").is_some() => &["firstgid"],
            "tileset" => &["tilewidth", "tileheight", "tilecount"],
            "layer" => &["width", "height"],
            "image" => &["source", "width", "height"],
            "frame" => &["tileid", "duration"],
            "property" => &["name"],
            _ => &[],
        };
        for attribute in needed.iter().filter(|name| self.get(name).is_none()) {
            let message = format!("`<{name}>` needs the attribute `{attribute}`");
            problems.push(Diagnostic::error("bad-map", self.place(), message));
        }
        for attribute in self.node.attributes() {
            if let Some(expected) = self.expectation(attribute.name(), attribute.value()) {
                let message = format!("expected {expected}, found `{}`", attribute.value());
                let place = self.source.place(attribute.range_value());
                problems.push(Diagnostic::error("bad-map", place, message));
            }
        }
    }

    /// What the attribute should have been, if it is not.
    fn expectation(self, attribute: &str, value: &str) -> Option<String> {
        let whole = |min: u32, max: u32| {
            let fits = value.parse().is_ok_and(|n| (min..=max).contains(&n));
            (!fits).then(|| format!("a whole number from {min} to {max}"))
        };
        let is_number = |text: &str| text.parse().is_ok_and(|n: f32| n.abs() < 1e9);
        let unless = |fits: bool, expected: &str| (!fits).then(|| expected.to_owned());
        match (self.name(), attribute) {
            ("map" | "layer", "width" | "height") => whole(1, super::MAX_SIDE),
            ("map", "tilewidth" | "tileheight") => whole(1, MAX_PIXELS),
            ("image", "width") => {
                let tileset = self.node.parent_element();
                let margin = tileset.and_then(|it| it.attribute("margin")?.parse().ok());
                whole(margin.unwrap_or(0), MAX_PIXELS)
            }
            ("tileset", "tilecount" | "columns") => whole(0, MAX_TILESET_TILES),
            ("tileset", "tilewidth" | "tileheight" | "margin" | "spacing")
            | ("image", "height") => whole(0, MAX_PIXELS),
            (_, "firstgid") => whole(1, u32::MAX),
            (_, "id" | "gid" | "tileid" | "duration") => whole(0, u32::MAX),
            (_, "visible") => whole(0, 1),
            (
                _,
                "x" | "y" | "width" | "height" | "rotation" | "opacity" | "offsetx" | "offsety",
            ) => unless(is_number(value), "a number"),
            (_, "points") => {
                let is_point = |point: &str| {
                    (point.split_once(',')).is_some_and(|(x, y)| is_number(x) && is_number(y))
                };
                unless(value.split(' ').all(is_point), "points, as in `0,0 16,0`")
            }
            ("property", "value") => match self.get("type") {
                Some("bool") => unless(value.parse::<bool>().is_ok(), "`true` or `false`"),
                Some("int") => unless(value.parse::<i32>().is_ok(), "a whole number"),
                Some("float") => unless(value.parse::<f32>().is_ok(), "a number"),
                _ => None,
            },
            _ => None,
        }
    }
}
