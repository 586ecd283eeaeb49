//! The tiles of a layer, in each of Tiled's encodings.

use std::io::{self, Read};

use base64::Engine;
use bevy::prelude::*;
use wayfarer_core::{Diagnostic, FilePlace};

use super::element::{Element, TEXT};

/// A rectangle of a layer's tiles: all of them, or one chunk of an infinite map.
pub(super) struct Block<'a> {
    /// The `<data>`, which names the encoding.
    data: &'a Element,
    pub element: &'a Element,
    corner: IVec2,
    pub size: UVec2,
}

impl<'a> Block<'a> {
    pub fn all(layer: &'a Element, is_infinite: bool) -> Vec<Self> {
        let Some(data) = layer.child("data") else {
            return Vec::new();
        };
        let block = |element, sized: &Element, corner| Self {
            data,
            element,
            corner,
            size: sized.size(),
        };
        let is_blank = data.children.is_empty() && data.text().trim().is_empty();
        match data.child("chunk").is_some() || (is_infinite && is_blank) {
            true => (data
                .all("chunk")
                .map(|it| block(it, it, it.pair(["x", "y"], 0))))
            .collect(),
            false => vec![block(data, layer, IVec2::ZERO)],
        }
    }

    pub fn count(&self) -> usize {
        (self.size.x as usize).saturating_mul(self.size.y as usize)
    }

    /// The column and row of the tile at `index`, as Tiled counts them.
    pub fn position(&self, index: usize) -> IVec2 {
        let width = self.size.x as usize;
        self.corner + IVec2::new((index % width) as i32, (index / width) as i32)
    }

    /// Its global tile ids, flips included.
    pub fn decode(&self) -> Result<Vec<u32>, Diagnostic> {
        let (Self { data, element, .. }, count) = (self, self.count());
        let fault = |message: String| Diagnostic::error("bad-map", element.place.clone(), message);
        let gids: Vec<u32> = match data.get("encoding") {
            None => (element
                .all("tile")
                .map(|tile| tile.number("gid").unwrap_or(0)))
            .collect(),
            Some("csv") => self.csv()?,
            Some("base64") => {
                let text: String = element.text().split_ascii_whitespace().collect();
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
            found if found > count => {
                Err(fault(format!("the layer has more than its {count} tiles")))
            }
            _ => Ok(gids),
        }
    }

    /// Where the tile at `index` is written, as nearly as the encoding allows.
    pub fn place_of(&self, index: usize) -> FilePlace {
        let element = self.element;
        let exact = match self.data.get("encoding") {
            None => element
                .all("tile")
                .nth(index)
                .map(|tile| tile.place_of("gid")),
            Some("csv") => fields(element.text())
                .nth(index)
                .map(|(at, field)| element.place_of(TEXT).within_string(at..at + field.len())),
            Some(_) => None,
        };
        exact.unwrap_or_else(|| element.place.clone())
    }

    fn csv(&self) -> Result<Vec<u32>, Diagnostic> {
        let gid = |(index, (_, field)): (usize, (usize, &str))| {
            field.parse().map_err(|_| {
                let message = format!("expected the number of a tile, found `{field}`");
                Diagnostic::error("bad-map", self.place_of(index), message)
            })
        };
        fields(self.element.text()).enumerate().map(gid).collect()
    }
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
    data: &Element,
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

fn unsupported(data: &Element, attribute: &str, value: &str) -> Diagnostic {
    let message = format!("the {attribute} `{value}` is not supported");
    Diagnostic::error("unsupported-map", data.place_of(attribute), message)
}
