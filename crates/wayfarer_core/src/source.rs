mod decode;

use std::{
    fmt,
    fs::File,
    io::{self, Read},
    ops::Range,
    path::Path,
    sync::{Arc, OnceLock},
};

use bevy::tasks::futures_lite::{AsyncRead, AsyncReadExt, future::block_on, io::AssertAsync};

use crate::Diagnostic;

/// The largest file that is read: 64 MiB.
pub const MAX_FILE_BYTES: usize = 64 << 20;

/// The whole file, or enough to show that it is too large.
pub async fn read_asset_to_limit(file: impl AsyncRead + Unpin) -> io::Result<Vec<u8>> {
    let (mut bytes, limit) = (Vec::new(), MAX_FILE_BYTES as u64 + 1);
    file.take(limit).read_to_end(&mut bytes).await?;
    Ok(bytes)
}

/// The blocking form of [`read_asset_to_limit`].
pub fn read_to_limit(file: impl Read) -> io::Result<Vec<u8>> {
    block_on(read_asset_to_limit(AssertAsync::new(file)))
}

/// Fails if `path` is a folder, a named pipe or a device. Opening a pipe could wait for ever.
pub fn require_file(path: &Path) -> io::Result<()> {
    match path.metadata() {
        Ok(found) if !found.is_file() => Err(io::Error::other("it is not an ordinary file")),
        _ => Ok(()),
    }
}

/// [`read_to_limit`] for the ordinary file at `path`.
pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    require_file(path)?;
    read_to_limit(File::open(path)?)
}

/// The text of a file, kept so that a diagnostic can quote it.
pub struct Source {
    name: String,
    text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    /// Keeps `text` as it is.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self {
            name: name.into(),
            text: text.into(),
            line_starts: OnceLock::new(),
        })
    }

    /// Reads UTF-8 or UTF-16, with or without a byte-order mark, and makes every line end `\n`.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Arc<Self>, Diagnostic> {
        decode::decode(name, bytes).map(|text| Self::new(name, text))
    }

    /// The file's path, as diagnostics show it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The decoded text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The place of a byte range of the text.
    pub fn place(self: &Arc<Self>, bytes: Range<usize>) -> FilePlace {
        let start = self.text.floor_char_boundary(bytes.start);
        let end = self.text.ceil_char_boundary(bytes.end).max(start);
        FilePlace {
            source: Some(self.clone()),
            start: start as u32,
            end: end as u32,
        }
    }

    /// The bytes of a line counted from 1, without its line end.
    pub(crate) fn line_bytes(&self, line: usize) -> Range<usize> {
        let starts = self.line_starts();
        let index = line.clamp(1, starts.len()) - 1;
        let end = starts
            .get(index + 1)
            .map_or(self.text.len(), |next| next - 1);
        starts[index]..end
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let after_breaks = self.text.match_indices('\n').map(|(at, _)| at + 1);
            [0].into_iter().chain(after_breaks).collect()
        })
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Source").field(&self.name).finish()
    }
}

/// A stretch of a file. The default is nowhere, for content made in Rust.
#[derive(Clone, Default)]
pub struct FilePlace {
    source: Option<Arc<Source>>,
    start: u32,
    end: u32,
}

impl FilePlace {
    /// The start of a file whose text is unknown.
    pub fn of_file(name: &str) -> Self {
        Source::new(name, "").place(0..0)
    }

    /// The file's path, unless this is nowhere.
    pub fn file(&self) -> Option<&str> {
        self.source.as_deref().map(Source::name)
    }

    /// The line, from 1.
    pub fn line(&self) -> usize {
        self.source.as_ref().map_or(1, |source| {
            let starts = source.line_starts();
            starts.partition_point(|&start| start <= self.start as usize)
        })
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> usize {
        self.source.as_ref().map_or(1, |source| {
            let line = source.line_bytes(self.line());
            source.text[line.start..self.start as usize].chars().count() + 1
        })
    }

    /// Narrows the place of a string to some bytes of its value, allowing for quotes and escapes.
    pub fn within_string(&self, bytes: Range<usize>) -> Self {
        let Some(source) = &self.source else {
            return Self::default();
        };
        let written = &source.text[self.bytes()];
        let offset = |value_offset: usize| {
            let in_literal = match written.as_bytes() {
                [b'"', ..] => 1 + escaped_offset(&written[1..], value_offset),
                [b'r', b'"' | b'#', ..] => written.find('"').map_or(0, |q| q + 1) + value_offset,
                _ => value_offset,
            };
            self.start as usize + in_literal.min(written.len())
        };
        source.place(offset(bytes.start)..offset(bytes.end))
    }

    pub(crate) fn source(&self) -> Option<&Source> {
        self.source.as_deref()
    }

    pub(crate) fn bytes(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Where the byte `value_offset` of a string's value is in the string as `written`.
fn escaped_offset(written: &str, value_offset: usize) -> usize {
    let (mut at, mut value_len) = (0, 0);
    while value_len < value_offset && at < written.len() {
        let (written_bytes, value_bytes) = first_unit(&written.as_bytes()[at..]);
        at += written_bytes;
        value_len += value_bytes;
    }
    at
}

/// The length of the byte or escape that starts `rest`, as written and as read.
fn first_unit(rest: &[u8]) -> (usize, usize) {
    let utf8_len = |hex: &[u8]| {
        let code = str::from_utf8(hex)
            .ok()
            .and_then(|hex| u32::from_str_radix(hex, 16).ok());
        // Each half of a JSON surrogate pair gives two of its character's four bytes.
        code.and_then(char::from_u32).map_or(2, char::len_utf8)
    };
    match rest {
        [b'\\', b'u', b'{', code @ ..] => {
            let digits = code.iter().take_while(|&&byte| byte != b'}').count();
            (digits + 4, utf8_len(&code[..digits]))
        }
        [b'\\', b'u', code @ ..] if code.len() >= 4 => (6, utf8_len(&code[..4])),
        [b'\\', b'x', ..] => (4, 1),
        [b'\\', ..] => (2, 1),
        _ => (1, 1),
    }
}

impl fmt::Display for FilePlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.file() {
            Some(file) => write!(f, "{file}:{}:{}", self.line(), self.column()),
            None => f.write_str("Rust code"),
        }
    }
}

impl fmt::Debug for FilePlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
