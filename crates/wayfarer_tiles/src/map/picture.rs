//! What the rules and `check` need to know of a picture's file.

use std::{io::Cursor, path::Path};

use bevy::prelude::*;
use image::{ImageFormat, ImageReader};

/// Enough of a file to find its size in, even after a photograph's metadata.
pub(super) const HEADER_BYTES: u64 = 256 << 10;
/// The longest side of a texture that every graphics card takes, by wgpu's default limits.
const MAX_TEXTURE_SIDE: u32 = 8192;

pub(super) fn size(header: &[u8]) -> Option<UVec2> {
    let reader = ImageReader::new(Cursor::new(header)).with_guessed_format();
    reader.ok()?.into_dimensions().ok().map(UVec2::from)
}

/// Decodes a picture as the view would. Gives its size, or why the view could not show it.
pub fn try_picture(path: &Path, bytes: &[u8]) -> Result<UVec2, String> {
    use ImageFormat::{Bmp, Jpeg, Png};

    let Ok(format @ (Png | Jpeg | Bmp)) = ImageFormat::from_path(path) else {
        return Err("only PNG, JPEG and BMP files are read".into());
    };
    if let Some(real) = image::guess_format(bytes).ok().filter(|it| *it != format) {
        return Err(format!(
            "it is really a `.{}` file",
            real.extensions_str().first().unwrap_or(&"")
        ));
    }
    if size(bytes).is_some_and(|size| size.max_element() > MAX_TEXTURE_SIDE) {
        return Err(format!(
            "many graphics cards take no more than {MAX_TEXTURE_SIDE} pixels on a side"
        ));
    }
    let picture = image::load_from_memory_with_format(bytes, format)
        .map_err(|error| format!("it is damaged: {error}"))?;
    if picture.color().bytes_per_pixel() > picture.color().channel_count() {
        return Err("it has 16 bits a channel; save it with 8".into());
    }
    Ok(UVec2::new(picture.width(), picture.height()))
}
