//! Tiled's XML formats.

use std::{fmt::Display, sync::Arc};

use roxmltree::{Document, Node, ParsingOptions};
use wayfarer_core::{Diagnostic, internal::Source};
use xmlparser::{ElementEnd, Token, Tokenizer};

use super::element::{Element, MAX_DEPTH, TEXT, too_deep};

/// Elements that matter only while editing, and that have changed between versions of Tiled.
const FOR_EDITING: [&str; 3] = ["editorsettings", "terraintypes", "wangsets"];

pub(super) fn parse(source: &Arc<Source>) -> Result<Element, Diagnostic> {
    Ok(element(source, parse_xml(source)?.root_element()))
}

fn element(source: &Arc<Source>, node: Node<'_, '_>) -> Element {
    let (name, start) = (node.tag_name().name(), node.range().start);
    let mut read = Element::new(name, source.place(start..start + 1 + name.len()));
    for it in node.attributes() {
        read.set(it.name(), it.value(), source.place(it.range_value()));
    }
    let children = node.children().filter(Node::is_element);
    read.children = (children.filter(|it| !FOR_EDITING.contains(&it.tag_name().name())))
        .map(|it| element(source, it))
        .collect();
    let texts = node.children().filter(Node::is_text);
    if let Some(first) = texts.clone().next().filter(|_| read.children.is_empty()) {
        let text: String = texts.filter_map(|it| it.text()).collect();
        read.set(TEXT, text, source.place(first.range()));
    }
    read
}

/// Parses XML, unless it is malformed or beyond the limits.
pub fn parse_xml(source: &Arc<Source>) -> Result<Document<'_>, Diagnostic> {
    let text = source.text();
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
                return Err(too_deep(source.place(span.range())));
            }
            Token::ElementEnd { end, .. } => match end {
                ElementEnd::Open => depth += 1,
                ElementEnd::Close(..) => depth = depth.saturating_sub(1),
                ElementEnd::Empty => {}
            },
            // An entity can expand to any depth or size.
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
