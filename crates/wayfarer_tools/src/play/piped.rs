//! Lines from a pipe or a file. Each is given as soon as it ends, since the next may depend on it.

use std::io::{self, BufRead};

/// The rest of a line is dropped. What is kept is still too long for a game, which says so.
const MOST_UNITS: usize = 16 * 1024;

/// UTF-8, or UTF-16 with a byte-order mark as PowerShell writes it, with any line ends.
pub(super) struct PipedLines<R> {
    input: R,
    utf16: Option<fn([u8; 2]) -> u16>,
    after_return: bool,
}

impl<R: BufRead> PipedLines<R> {
    pub fn new(mut input: R) -> io::Result<Self> {
        // UTF-8 has neither of the bytes that a mark can start with.
        let utf16: Option<fn([u8; 2]) -> u16> = match input.fill_buf()? {
            [0xFF] | [0xFF, 0xFE, ..] => Some(u16::from_le_bytes),
            [0xFE] | [0xFE, 0xFF, ..] => Some(u16::from_be_bytes),
            _ => None,
        };
        Ok(Self {
            input,
            utf16,
            after_return: false,
        })
    }

    pub fn next_line(&mut self) -> io::Result<Option<String>> {
        let mut units = Vec::new();
        loop {
            let unit = match self.next_unit() {
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                    return Ok((!units.is_empty()).then(|| self.decode(&units)));
                }
                unit => unit?,
            };
            let after_return = std::mem::replace(&mut self.after_return, unit == 0x0D);
            match unit {
                0x0A if after_return => {}
                0x0A | 0x0D => return Ok(Some(self.decode(&units))),
                _ if units.len() < MOST_UNITS => units.push(unit),
                _ => {}
            }
        }
    }

    fn next_unit(&mut self) -> io::Result<u16> {
        let mut bytes = [0; 2];
        match self.utf16 {
            Some(unit) => self.input.read_exact(&mut bytes).map(|()| unit(bytes)),
            None => (self.input.read_exact(&mut bytes[..1])).map(|()| bytes[0].into()),
        }
    }

    fn decode(&self, units: &[u16]) -> String {
        let line = match self.utf16 {
            Some(_) => String::from_utf16_lossy(units),
            None => {
                let bytes: Vec<_> = units.iter().map(|&unit| unit as u8).collect();
                String::from_utf8_lossy(&bytes).into()
            }
        };
        let line = line.trim_start_matches('\u{FEFF}');
        // Trimming a line that was cut could make a command of its start.
        let is_cut = units.len() == MOST_UNITS;
        if is_cut {
            format!("{line}…")
        } else {
            line.trim_end().into()
        }
    }
}
