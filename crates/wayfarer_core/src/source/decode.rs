use crate::{Diagnostic, FilePlace, MAX_FILE_BYTES, Source};

pub(super) fn decode(name: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
    if bytes.len() > MAX_FILE_BYTES {
        let message = format!("the file is larger than {} MiB", MAX_FILE_BYTES >> 20);
        return Err(
            Diagnostic::error("limit", FilePlace::of_file(name), message)
                .with_help("split it into several files"),
        );
    }
    // RON and JSON start with an ASCII character, so zero bytes show the encoding without a mark.
    let decoded = match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, ..] | [_, 0, 0, 0, ..] => {
            Err((String::new(), "the file is UTF-32, or not text"))
        }
        [0xFF, 0xFE, ..] | [_, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, _, ..] => utf16(bytes, u16::from_be_bytes),
        _ => utf8(bytes),
    };
    decoded.map(normalise).map_err(|(readable, cause)| {
        let readable = normalise(readable);
        let end = readable.len();
        let place = Source::new(name, readable + "\u{FFFD}").place(end..end + 1);
        Diagnostic::error("encoding", place, cause).with_help("save it as UTF-8")
    })
}

/// The text up to the fault, and its cause.
type Undecodable = (String, &'static str);

fn utf8(bytes: &[u8]) -> Result<String, Undecodable> {
    str::from_utf8(bytes).map(str::to_owned).map_err(|error| {
        let readable = String::from_utf8_lossy(&bytes[..error.valid_up_to()]).into_owned();
        let cause = "the file is not UTF-8; it may be in an older encoding such as Windows-1252";
        (readable, cause)
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Undecodable> {
    const CAUSE: &str = "the file starts as UTF-16 but is damaged here";
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        match character {
            Ok(character) => text.push(character),
            Err(_) => return Err((text, CAUSE)),
        }
    }
    if odd_byte.is_empty() {
        Ok(text)
    } else {
        Err((text, CAUSE))
    }
}

fn normalise(mut text: String) -> String {
    let marks = text.len() - text.trim_start_matches('\u{FEFF}').len();
    text.drain(..marks);
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    text
}
