//! Lines from a pipe or a file. Each is given as soon as it ends, since the next may depend on it.

use std::io::{self, BufRead, Bytes};

use encoding_rs::{Decoder, UTF_8};

/// The rest of a line is dropped. What is kept is still too long for a game, which says so.
const MAX_LINE_BYTES: usize = 16 * 1024;
/// More than the decoder can write in answer to one byte.
const DECODED_CAPACITY: usize = 32;

/// UTF-8, or UTF-16 with a byte-order mark as PowerShell writes it, with any line ends.
pub(super) struct PipedLines<R> {
    input: Bytes<R>,
    /// `None` once the input has ended.
    decoder: Option<Decoder>,
    decoded: String,
    is_odd_length: bool,
    after_return: bool,
}

impl<R: BufRead> PipedLines<R> {
    pub fn new(input: R) -> Self {
        Self {
            input: input.bytes(),
            decoder: Some(UTF_8.new_decoder()),
            decoded: String::with_capacity(DECODED_CAPACITY),
            is_odd_length: false,
            after_return: false,
        }
    }

    pub fn next_line(&mut self) -> io::Result<Option<String>> {
        let mut line = String::new();
        while let Some(character) = self.next_char()? {
            let after_return = std::mem::replace(&mut self.after_return, character == '\r');
            match character {
                '\n' if after_return => {}
                '\n' | '\r' => return Ok(Some(trim(&line))),
                _ if line.len() < MAX_LINE_BYTES => line.push(character),
                _ => {}
            }
        }
        Ok((!line.is_empty()).then(|| trim(&line)))
    }

    /// Reads a byte at a time, so that it never waits for input beyond the end of a line.
    fn next_char(&mut self) -> io::Result<Option<char>> {
        while self.decoded.is_empty() {
            let Some(decoder) = &mut self.decoder else {
                return Ok(None);
            };
            if let Some(byte) = self.input.next().transpose()? {
                self.is_odd_length = !self.is_odd_length;
                _ = decoder.decode_to_string(&[byte], &mut self.decoded, false);
                continue;
            }
            // A stray byte after UTF-16, such as a line end that a shell added, is ignored.
            if decoder.encoding() == UTF_8 || !self.is_odd_length {
                _ = decoder.decode_to_string(&[], &mut self.decoded, true);
            }
            self.decoder = None;
        }
        Ok(Some(self.decoded.remove(0)))
    }
}

fn trim(line: &str) -> String {
    let is_cut = line.len() >= MAX_LINE_BYTES;
    // Files that were joined together each bring a byte-order mark.
    let line = line.trim_start_matches('\u{FEFF}');
    // Trimming the end of a line that was cut could make a command of its start.
    if is_cut {
        format!("{line}…")
    } else {
        line.trim_end().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_given_without_reading_beyond_it() {
        for line in [&b"n\n"[..], b"n\r", b"\xFF\xFEn\0\r\0", b"\xFE\xFF\0n\0\n"] {
            let bytes = [line, b"next"].concat();
            let mut input = &bytes[..];
            let first = PipedLines::new(&mut input).next_line().unwrap();
            assert_eq!((first.as_deref(), input), (Some("n"), &b"next"[..]));
        }
    }

    #[test]
    fn damage_shows_in_its_line_and_spares_the_others() {
        for (input, expected) in [
            (&b"a\xE9\nb"[..], ["a\u{FFFD}", "b"]),
            (b"\xEF\xBB\nb\xE2\x82", ["\u{FFFD}", "b\u{FFFD}"]),
            (b"\xFF\xFE\0\xD8\n\0b\0\0\xD8", ["\u{FFFD}", "b\u{FFFD}"]),
            (b"\xFF\xFEa\0\n\0b\0\n", ["a", "b"]),
            (b"\xEF\xBB\xBFa \n\xEF\xBB\xBFb\n", ["a", "b"]),
        ] {
            let mut lines = PipedLines::new(input);
            let lines: Vec<_> = std::iter::from_fn(|| lines.next_line().unwrap()).collect();
            assert_eq!(lines, expected, "{input:?}");
        }
    }
}
