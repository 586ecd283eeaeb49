//! The tiles of a layer, in each of Tiled's encodings.
//!
//! `tiled` lacks the XML encoding, needs a C compiler for Zstandard, unpacks without a limit and
//! does not count what it finds, so this part of the format is read here.

use std::io::{self, Read};

use base64::Engine;
use wayfarer_core::{Diagnostic, FilePlace};

use super::xml::Xml;

/// The `count` global tile ids of a `<data>` element, flips included.
pub(super) fn decode(data: Xml<'_>, count: usize) -> Result<Vec<u32>, Diagnostic> {
    let fault = |message: String| Diagnostic::error("bad-map", data.place(), message);
    let gids: Vec<u32> = match data.get("encoding") {
        None => (data.all("tile").map(|tile| tile.number("gid").unwrap_or(0))).collect(),
        Some("csv") => csv(data)?,
        Some("base64") => {
            let text: String = data.text().split_ascii_whitespace().collect();
            let packed = base64::engine::general_purpose::STANDARD.decode(text);
            let damaged = |cause: &dyn std::fmt::Display| {
                fault(format!("the layer's tiles are damaged: {cause}"))
            };
            let packed = packed.map_err(|error| damaged(&error))?;
            let mut bytes = Vec::new();
            unpacker(data, &packed)?
                .and_then(|reader| reader.take(count as u64 * 4 + 4).read_to_end(&mut bytes))
                .map_err(|error| damaged(&error))?;
            let (gids, _) = bytes.as_chunks();
            gids.iter().copied().map(u32::from_le_bytes).collect()
        }
        Some(other) => return Err(unsupported(data, "encoding", other)),
    };
    match gids.len() {
        found if found < count => Err(fault(format!(
            "the layer has only {found} of its {count} tiles"
        ))),
        found if found > count => Err(fault(format!("the layer has more than its {count} tiles"))),
        _ => Ok(gids),
    }
}

/// Where the tile at `index` is written, as nearly as the encoding allows.
pub(super) fn place_of(data: Xml<'_>, index: usize) -> FilePlace {
    let exact = match data.get("encoding") {
        None => data.all("tile").nth(index).map(|tile| tile.place_of("gid")),
        Some("csv") => fields(data.text())
            .nth(index)
            .map(|(at, field)| (data.place_of_text()).within_string(at..at + field.len())),
        Some(_) => None,
    };
    exact.unwrap_or_else(|| data.place())
}

fn csv(data: Xml<'_>) -> Result<Vec<u32>, Diagnostic> {
    let gid = |(index, (_, field)): (usize, (usize, &str))| {
        field.parse().map_err(|_| {
            let message = format!("expected the number of a tile, found `{field}`");
            Diagnostic::error("bad-map", place_of(data, index), message)
        })
    };
    fields(data.text()).enumerate().map(gid).collect()
}

/// Each value with its offset.
fn fields(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut next = 0;
    text.trim_end().split_terminator(',').map(move |field| {
        let at = next + field.len() - field.trim_start().len();
        next += field.len() + 1;
        (at, field.trim())
    })
}

fn unpacker<'a>(
    data: Xml<'_>,
    packed: &'a [u8],
) -> Result<io::Result<Box<dyn Read + 'a>>, Diagnostic> {
    Ok(match data.get("compression").unwrap_or_default() {
        "" => Ok(Box::new(packed)),
        "zlib" => Ok(Box::new(flate2::bufread::ZlibDecoder::new(packed))),
        "gzip" => Ok(Box::new(flate2::bufread::GzDecoder::new(packed))),
        "zstd" => match ruzstd::decoding::StreamingDecoder::new(packed) {
            Ok(reader) => Ok(Box::new(reader)),
            Err(error) => Err(io::Error::other(error)),
        },
        other => return Err(unsupported(data, "compression", other)),
    })
}

fn unsupported(data: Xml<'_>, attribute: &str, value: &str) -> Diagnostic {
    let message = format!("the {attribute} `{value}` is not supported");
    Diagnostic::error("unsupported-map", data.place_of(attribute), message)
}
