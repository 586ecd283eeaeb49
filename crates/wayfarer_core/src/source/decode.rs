//! Turns the bytes of a file into text.

use encoding_rs::{DecoderResult, UTF_8, UTF_16BE, UTF_16LE};

use crate::{
    Diagnostic, FilePlace,
    internal::{MAX_FILE_BYTES, Source},
};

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
    // The decoder obeys a byte-order mark, but UTF-16 must also be read without one. Files start
    // with an ASCII character, whose zero byte shows the order.
    let mut decoder = match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, ..] | [_, 0, 0, 0, ..] => {
            return Err(fault_after(
                String::new(),
                "the file is UTF-32, or not text",
            ));
        }
        [_, 0, ..] => UTF_16LE.new_decoder(),
        [0, _, ..] => UTF_16BE.new_decoder(),
        _ => UTF_8.new_decoder(),
    };
    let capacity = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
    let mut text = String::with_capacity(capacity.expect("the file's size is limited"));
    let (result, _) = decoder.decode_to_string_without_replacement(bytes, &mut text, true);
    text.shrink_to_fit();
    let text = normalise(text);
    let cause = match result {
        DecoderResult::InputEmpty => return Ok(text),
        _ if decoder.encoding() == UTF_8 => {
            "the file is not UTF-8; it may be in an older encoding such as Windows-1252"
        }
        _ => "the file starts as UTF-16 but is damaged here",
    };
    Err(fault_after(text, cause))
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
