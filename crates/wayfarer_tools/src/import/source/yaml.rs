//! The events of a YAML file.

use std::{collections::HashMap, rc::Rc, sync::Arc};

use saphyr_parser::{Event as Token, Marker, Parser, ScalarStyle};
use wayfarer_core::{Diagnostic, FilePlace, internal::Source};
use wayfarer_events::internal::AreaDef;

use super::{Event, Findings, Lines, Written};

const MAX_DEPTH: usize = 32;
/// How many values a file may stand for, with its aliases spelt out.
const MAX_VALUES: usize = 1 << 20;
const FIELDS: [&str; 8] = [
    "type",
    "x",
    "y",
    "width",
    "height",
    "behav",
    "conditions",
    "actions",
];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Null,
    Text,
    List,
    Table,
}

struct Node {
    kind: Kind,
    written: Written,
    /// In a table, keys and values by turns.
    items: Vec<Rc<Node>>,
    size: usize,
    depth: usize,
}

impl Node {
    fn expected(&self, what: &str) -> Diagnostic {
        Diagnostic::error(
            "bad-value",
            self.written.place.clone(),
            format!("expected {what}"),
        )
    }

    /// The entries of a table, after those that `<<` merges in.
    fn entries(&self) -> Vec<(&Written, &Node)> {
        if self.kind != Kind::Table {
            return self
                .items
                .iter()
                .rev()
                .flat_map(|it| it.entries())
                .collect();
        }
        let pairs = self
            .items
            .chunks_exact(2)
            .map(|pair| (&pair[0].written, &*pair[1]));
        let (merged, own): (Vec<_>, Vec<_>) = pairs.partition(|(key, _)| key.text == "<<");
        let merged = merged.into_iter().flat_map(|(_, table)| table.entries());
        let inherited = merged.filter(|(key, _)| own.iter().all(|(own, _)| own.text != key.text));
        inherited.chain(own.iter().copied()).collect()
    }
}

pub(super) fn events(source: &Arc<Source>, found: &mut Findings) -> Vec<Event> {
    let documents = parse(source).unwrap_or_else(|problem| {
        found
            .problems
            .push(problem.with_help("the file's events are left out"));
        Vec::new()
    });
    let mut events = Vec::new();
    for document in &documents {
        for (key, value) in table(document, "`events:`", &mut found.problems) {
            if key.text == "events" {
                events.extend(table(value, "events by their names", &mut found.problems));
            } else {
                found.problems.push(unknown_field(key, &["events"]));
            }
        }
    }
    found.events += events.len();
    let written = events.len();
    let events = without_repeats(events, &mut found.problems).into_iter();
    let read = |(name, fields)| event(name, fields, &mut found.problems);
    let events: Vec<_> = events.filter_map(read).collect();
    found.left_out += written - events.len();
    events
}

fn table<'a>(
    node: &'a Node,
    of: &str,
    problems: &mut Vec<Diagnostic>,
) -> Vec<(&'a Written, &'a Node)> {
    match node.kind {
        Kind::Table => return node.entries(),
        Kind::Null => {}
        _ => problems.push(node.expected(of).with_help("this is left out")),
    }
    Vec::new()
}

/// The last of a name takes the place of the first.
fn without_repeats<'a>(
    entries: Vec<(&'a Written, &'a Node)>,
    problems: &mut Vec<Diagnostic>,
) -> Vec<(&'a Written, &'a Node)> {
    let (mut kept, mut positions) = (Vec::new(), HashMap::new());
    for entry @ (key, _) in entries {
        let position = *positions.entry(&key.text).or_insert(kept.len());
        let Some(earlier) = kept.get_mut(position) else {
            kept.push(entry);
            continue;
        };
        let (earlier, _) = std::mem::replace(earlier, entry);
        let message = format!(
            "the `{}` on line {} replaces this one, so it is left out",
            key.text,
            key.place.line()
        );
        problems.push(Diagnostic::warning(
            "repeated",
            earlier.place.clone(),
            message,
        ));
    }
    kept
}

fn unknown_field(key: &Written, known: &[&str]) -> Diagnostic {
    let message = format!("`{}` means nothing here, so it is left out", key.text);
    Diagnostic::warning("unknown-field", key.place.clone(), message).suggest(&key.text, known)
}

fn event(name: &Written, node: &Node, problems: &mut Vec<Diagnostic>) -> Option<Event> {
    let fields = without_repeats(table(node, "an event's fields", problems), problems);
    let strangers = fields
        .iter()
        .filter(|(key, _)| !FIELDS.contains(&&*key.text));
    problems.extend(strangers.map(|(key, _)| unknown_field(key, &FIELDS)));
    let field = |name: &str| {
        let entry = fields.iter().find(|(key, _)| key.text == name);
        entry
            .map(|(_, value)| *value)
            .filter(|it| it.kind != Kind::Null)
    };
    let kind = field("type").map_or("", |it| &it.written.text);
    if !matches!(kind, "event" | "init") {
        let message = "its `type` is not `event` or `init`, so this event is left out";
        let problem = Diagnostic::warning("unknown-class", name.place.clone(), message);
        problems.push(problem.suggest(kind, ["event", "init"]));
        return None;
    }
    let number = |name, default: i32| {
        field(name).map_or(Ok(default), |it| {
            it.written
                .text
                .parse()
                .map_err(|_| it.expected("a whole number"))
        })
    };
    let lines = |name| match field(name) {
        None => Ok(Vec::new()),
        Some(list) if list.kind == Kind::List => Ok(list.items.iter().map(|it| line(it)).collect()),
        Some(other) => Err(other.expected("a list of lines, each after `- `")),
    };
    let read = || -> Result<_, Diagnostic> {
        let area = AreaDef {
            x: number("x", 0)?,
            y: number("y", 0)?,
            width: number("width", 1)?.try_into().unwrap_or(0),
            height: number("height", 1)?.try_into().unwrap_or(0),
        };
        let lines = [lines("behav")?, lines("conditions")?, lines("actions")?];
        Ok(Event::new(name.clone(), kind == "init", area, lines))
    };
    read()
        .map_err(|it| problems.push(it.with_help("the event is left out")))
        .ok()
}

/// YAML takes a line with a colon and a space in it for a table.
fn line(node: &Node) -> Written {
    match &node.items[..] {
        [key, value] if node.kind == Kind::Table => Written {
            text: format!("{}: {}", key.written.text, value.written.text),
            place: key.written.place.clone(),
        },
        _ => node.written.clone(),
    }
}

fn parse(source: &Arc<Source>) -> Result<Vec<Rc<Node>>, Diagnostic> {
    let lines = Lines::of(source.text());
    let place = |from: &Marker, to: &Marker| -> FilePlace {
        source.place(lines.byte(from.line(), from.col())..lines.byte(to.line(), to.col()))
    };
    let (mut documents, mut anchors) = (Vec::new(), HashMap::<usize, Rc<Node>>::new());
    let (mut open, mut values) = (Vec::<(Node, usize)>::new(), 0);
    for token in Parser::new_from_str(source.text()) {
        let (token, span) = token.map_err(|error| {
            let message = format!("this is not well-formed YAML: {}", error.info());
            Diagnostic::error("syntax", place(error.marker(), error.marker()), message)
        })?;
        let here = || place(&span.start, &span.end);
        let node = |kind, text: &str| Node {
            kind,
            written: Written {
                text: text.into(),
                place: here(),
            },
            items: Vec::new(),
            size: 1,
            depth: 1,
        };
        let finished = match token {
            Token::Scalar(text, style, anchor, _) => {
                let is_null = style == ScalarStyle::Plain && matches!(&*text, "" | "~" | "null");
                values += 1;
                Some((
                    Rc::new(node(if is_null { Kind::Null } else { Kind::Text }, &text)),
                    anchor,
                ))
            }
            Token::SequenceStart(anchor, _) => {
                open.push((node(Kind::List, ""), anchor));
                None
            }
            Token::MappingStart(anchor, _) => {
                open.push((node(Kind::Table, ""), anchor));
                None
            }
            Token::SequenceEnd | Token::MappingEnd => {
                open.pop().map(|(node, anchor)| (Rc::new(node), anchor))
            }
            Token::Alias(anchor) => {
                let endless = || {
                    Diagnostic::error("syntax", here(), "this alias is inside what it stands for")
                };
                let node = anchors.get(&anchor).ok_or_else(endless)?;
                values += node.size;
                Some((node.clone(), 0))
            }
            _ => None,
        };
        let depth = open.len() + finished.as_ref().map_or(0, |(node, _)| node.depth);
        if depth > MAX_DEPTH || values > MAX_VALUES {
            let message = format!(
                "the file nests more than {MAX_DEPTH} deep, or has more than {MAX_VALUES} values"
            );
            return Err(Diagnostic::error("limit", here(), message));
        }
        let Some((node, anchor)) = finished else {
            continue;
        };
        anchors.insert(anchor, node.clone());
        match open.last_mut() {
            Some((parent, _)) => {
                parent.size += node.size;
                parent.depth = parent.depth.max(node.depth + 1);
                parent.items.push(node);
            }
            None => documents.push(node),
        }
    }
    Ok(documents)
}
