use std::{ops::Range, sync::Arc};

use super::{advice::unclosed_text, syntax::Syntax};
use crate::{Diagnostic, internal::Source};

/// How deeply a file's brackets may nest.
pub const MAX_NESTING: usize = 128;
/// A value takes far more memory than the two bytes that it can be written in, and one that holds
/// fields, such as a room, more again.
const MAX_VALUES: usize = 6_000_000;
const MAX_RECORDS: usize = 3_000_000;

/// Where every value of a file is. Serde's parsers keep no positions, so this is a scan of its
/// own; it only matches brackets and quotes, and leaves judging the syntax to them.
pub(super) struct Outline {
    pub source: Arc<Source>,
    pub syntax: Syntax,
    /// In written order, each followed by what it holds.
    pub entries: Vec<Entry>,
}

pub(super) struct Entry {
    pub shape: Shape,
    /// Empty outside a struct or map.
    pub key: Range<u32>,
    pub value: Range<u32>,
    /// The index after everything that this entry holds.
    pub next: u32,
    pub repair: Repair,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    Text,
    /// A number, character or bare name.
    Word,
    List,
    Map,
    /// Parentheses, perhaps after a name.
    Group,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Repair {
    None,
    Dropped,
    /// A misspelt field, read as the one that was probably meant.
    Renamed(&'static &'static str),
    /// A lone string, read as the list that it should be in.
    Listed,
}

impl Outline {
    pub fn scan(source: Arc<Source>, syntax: Syntax) -> Result<Self, Diagnostic> {
        let mut scanner = Scanner {
            text: source.text().as_bytes(),
            at: 0,
            entries: Vec::new(),
            records: 0,
            last_text: None,
        };
        let scanned = scanner.file();
        let Scanner {
            at,
            entries,
            last_text,
            ..
        } = scanner;
        let place = || source.place(at..at + 1);
        match scanned {
            Ok(()) => Ok(Self {
                source,
                syntax,
                entries,
            }),
            Err(Stop::TooDeep) => {
                let message = format!("brackets nest more than {MAX_NESTING} deep");
                Err(Diagnostic::error("limit", place(), message))
            }
            Err(Stop::TooMany(limit, what)) => {
                let message = format!("the file has more than {limit} {what}");
                Err(Diagnostic::error("limit", place(), message))
            }
            Err(Stop::Malformed) => {
                let unexpected = Diagnostic::error("syntax", place(), "this was not expected here");
                let problem = syntax.check(&source).err().unwrap_or(unexpected);
                let is_suspect = |text: &Range<usize>| {
                    let between = source.text().get(text.end..at).unwrap_or_default();
                    text.start <= problem.place.bytes().start && between.trim().is_empty()
                };
                let suspect = last_text.filter(is_suspect);
                Err((suspect.and_then(|text| unclosed_text(&source, text))).unwrap_or(problem))
            }
        }
    }
}

enum Stop {
    TooDeep,
    TooMany(usize, &'static str),
    Malformed,
}

struct Scanner<'a> {
    text: &'a [u8],
    at: usize,
    entries: Vec<Entry>,
    /// How many of `entries` are maps or groups.
    records: usize,
    /// The latest string. While it is open, it reaches beyond the file.
    last_text: Option<Range<usize>>,
}

impl Scanner<'_> {
    fn file(&mut self) -> Result<(), Stop> {
        // RON's `#![enable(…)]` attributes.
        while self.skip_blank() == Some(b'#') {
            while self.skip_blank().ok_or(Stop::Malformed)? != b']' {
                self.at += 1;
            }
            self.at += 1;
        }
        self.value(0)
    }

    fn value(&mut self, depth: usize) -> Result<(), Stop> {
        let first = self.skip_blank().ok_or(Stop::Malformed)?;
        let (index, start) = (self.entries.len(), self.at as u32);
        if index == MAX_VALUES {
            return Err(Stop::TooMany(MAX_VALUES, "values"));
        }
        let shape = match first {
            b'[' => Shape::List,
            b'{' => Shape::Map,
            b'(' => Shape::Group,
            _ => self.scalar()?,
        };
        self.entries.push(Entry {
            shape,
            key: 0..0,
            value: start..self.at as u32,
            next: index as u32 + 1,
            repair: Repair::None,
        });
        let (shape, closer) = match shape {
            Shape::List => (shape, b']'),
            Shape::Map => (shape, b'}'),
            Shape::Group => (shape, b')'),
            Shape::Word if self.skip_blank() == Some(b'(') => (Shape::Group, b')'),
            Shape::Word | Shape::Text => return Ok(()),
        };
        self.records += usize::from(shape != Shape::List);
        if self.records > MAX_RECORDS {
            return Err(Stop::TooMany(MAX_RECORDS, "pairs of `()` or `{}`"));
        }
        self.contents(closer, depth + 1)?;
        let next = self.entries.len() as u32;
        let entry = &mut self.entries[index];
        (entry.shape, entry.value.end, entry.next) = (shape, self.at as u32, next);
        Ok(())
    }

    fn contents(&mut self, closer: u8, depth: usize) -> Result<(), Stop> {
        if depth > MAX_NESTING {
            return Err(Stop::TooDeep);
        }
        self.at += 1;
        while self.skip_blank() != Some(closer) {
            let index = self.entries.len();
            self.value(depth)?;
            if self.skip_blank() == Some(b':') {
                let key = self.entries[index].value.clone();
                self.entries.truncate(index);
                self.at += 1;
                self.value(depth)?;
                self.entries[index].key = key;
            }
            match self.skip_blank() {
                Some(b',') => self.at += 1,
                Some(next) if next == closer => {}
                _ => return Err(Stop::Malformed),
            }
        }
        self.at += 1;
        Ok(())
    }

    fn scalar(&mut self) -> Result<Shape, Stop> {
        let start = self.at;
        let rest = &self.text[start..];
        let in_word = |byte: &&u8| {
            byte.is_ascii_alphanumeric() || b"_+-.#".contains(byte) || !byte.is_ascii()
        };
        let word = &rest[..rest.iter().take_while(in_word).count()];
        self.at += word.len();
        match (word, self.text.get(self.at)) {
            (_, Some(b'"')) => self.string(start, word).map(|()| Shape::Text),
            (_, Some(b'\'')) => self.quoted(b'\'').map(|()| Shape::Word),
            ([], _) => Err(Stop::Malformed),
            _ => Ok(Shape::Word),
        }
    }

    fn string(&mut self, start: usize, prefix: &[u8]) -> Result<(), Stop> {
        let raw_hashes = match prefix.strip_prefix(b"b").unwrap_or(prefix) {
            [] => None,
            [b'r', hashes @ ..] if hashes.iter().all(|&byte| byte == b'#') => Some(hashes),
            _ => return Err(Stop::Malformed),
        };
        self.last_text = Some(start..usize::MAX);
        if let Some(hashes) = raw_hashes {
            self.at += 1;
            self.skip_past(&[b"\"", hashes].concat())?;
        } else {
            self.quoted(b'"')?;
        }
        self.last_text = Some(start..self.at);
        Ok(())
    }

    fn quoted(&mut self, quote: u8) -> Result<(), Stop> {
        loop {
            self.at += 1;
            match *self.text.get(self.at).ok_or(Stop::Malformed)? {
                b'\\' => self.at += 1,
                byte if byte == quote => break,
                _ => {}
            }
        }
        self.at += 1;
        Ok(())
    }

    fn skip_past(&mut self, end: &[u8]) -> Result<(), Stop> {
        let mut windows = self.text[self.at..].windows(end.len());
        self.at += windows
            .position(|window| window == end)
            .ok_or(Stop::Malformed)?
            + end.len();
        Ok(())
    }

    /// Skips spaces and comments, and gives the byte after them.
    fn skip_blank(&mut self) -> Option<u8> {
        let mut open_comments = 0_usize;
        loop {
            self.at += match self.text[self.at..] {
                [b' ' | b'\t'..=b'\r', ..] => 1,
                // The rest of what RON counts as white space: U+0085, U+200E/F, U+2028/9.
                [0xC2, 0x85, ..] => 2,
                [0xE2, 0x80, 0x8E | 0x8F | 0xA8 | 0xA9, ..] => 3,
                [b'/', b'*', ..] => {
                    open_comments += 1;
                    2
                }
                [b'*', b'/', ..] if open_comments > 0 => {
                    open_comments -= 1;
                    2
                }
                [_, ..] if open_comments > 0 => 1,
                [b'/', b'/', ref rest @ ..] => 2 + rest.iter().take_while(|&&b| b != b'\n').count(),
                [byte, ..] => return Some(byte),
                [] => return None,
            };
        }
    }
}
