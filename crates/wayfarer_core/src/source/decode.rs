//! Turns the bytes of a file into text.

use crate::{
    Diagnostic, FilePlace,
    internal::{MAX_FILE_BYTES, Source},
};

const BAD_UTF8: &str = "the file is not UTF-8; it may be in an older encoding such as Windows-1252";
const BAD_UTF16: &str = "the file starts as UTF-16 but is damaged here";

pub(super) fn decode(name: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
    if bytes.len() > MAX_FILE_BYTES {
        let message = format!("the file is larger than {} MiB", MAX_FILE_BYTES >> 20);
        return Err(
            Diagnostic::error("limit", FilePlace::of_file(name), message)
                .with_help("split it into several files"),
        );
    }
    let fault_after = |readable: String, cause| {
        let end = readable.len();
        let place = Source::new(name, readable + "\u{FFFD}").place(end..end + 1);
        Diagnostic::error("encoding", place, cause).with_help("save it as UTF-8")
    };
    // UTF-16 must also be read without a byte-order mark. Files start with an ASCII character,
    // whose zero byte shows the order.
    let ((text, is_whole), cause) = match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, ..] | [_, 0, 0, 0, ..] => {
            ((String::new(), false), "the file is UTF-32, or not text")
        }
        [0xFF, 0xFE, ..] | [_, 0, ..] => (utf16(bytes, u16::from_le_bytes), BAD_UTF16),
        [0xFE, 0xFF, ..] | [0, _, ..] => (utf16(bytes, u16::from_be_bytes), BAD_UTF16),
        _ => {
            let valid = bytes.utf8_chunks().next().map_or("", |it| it.valid());
            ((valid.into(), valid.len() == bytes.len()), BAD_UTF8)
        }
    };
    match is_whole {
        true => Ok(normalise(text)),
        false => Err(fault_after(normalise(text), cause)),
    }
}

/// The text up to any damage, and whether that is all. `encoding_rs` would add the tables of every
/// other encoding to a web game's download.
fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> (String, bool) {
    let units = bytes.as_chunks().0.iter().copied().map(unit);
    let text: String = char::decode_utf16(units).map_while(Result::ok).collect();
    let is_whole = text.encode_utf16().count() * 2 == bytes.len();
    (text, is_whole)
}

/// Drops repeated byte-order marks, and makes every line end `\n`.
fn normalise(mut text: String) -> String {
    let marks = text.len() - text.trim_start_matches('\u{FEFF}').len();
    text.drain(..marks);
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    text
}
