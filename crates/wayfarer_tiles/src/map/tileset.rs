use std::{collections::BTreeMap, time::Duration};

use bevy::{asset::AssetPath, prelude::*};

use super::files::in_source_of;

/// The pictures of a tileset.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tileset {
    /// Its name in Tiled.
    pub name: String,
    /// The image that holds all its tiles. `None` for a collection, where each has its own.
    pub image: Option<AssetPath<'static>>,
    /// The size of that image in pixels, as Tiled last saw it.
    pub image_size: UVec2,
    /// The size of a tile in pixels. One larger than the map's stands on its tile's bottom left.
    pub tile_size: UVec2,
    /// How many tiles it has.
    pub count: u32,
    /// How many of them are in a row of the image.
    pub columns: u32,
    /// The pixels around the edge of the image.
    pub margin: u32,
    /// The pixels between tiles.
    pub spacing: u32,
    /// How far its tiles are shifted when drawn, in pixels right and down.
    pub offset: IVec2,
    /// A colour in the image that is not to be drawn.
    pub transparent: Option<crate::Colour>,
    /// The frames of each animated tile.
    pub animations: BTreeMap<u32, Vec<Frame>>,
    collection: BTreeMap<u32, (AssetPath<'static>, URect)>,
}

/// One frame of an animated tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// The tile to show, from the same tileset.
    pub id: u32,
    /// For how long.
    pub duration: Duration,
}

/// A part of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Picture<'a> {
    /// The file.
    pub image: &'a AssetPath<'static>,
    /// The pixels, from its top left.
    pub rect: URect,
}

impl Tileset {
    pub(super) fn new(read: &tiled::Tileset, map: &AssetPath<'_>) -> Self {
        let size = |width: i32, height: i32| IVec2::new(width, height).max(IVec2::ZERO).as_uvec2();
        let (mut animations, mut collection) = (BTreeMap::new(), BTreeMap::new());
        for (id, tile) in read.tiles() {
            if let Some(frames) = tile.animation.as_ref().filter(|it| !it.is_empty()) {
                let frames = frames.iter().map(|frame| Frame {
                    id: frame.tile_id,
                    duration: Duration::from_millis(frame.duration.into()),
                });
                animations.insert(id, frames.collect());
            }
            if let (Some(image), Some(part)) = (&tile.image, tile.image_rect) {
                let min = size(part.x, part.y);
                let rect = URect::from_corners(min, min + size(part.width, part.height));
                collection.insert(id, (in_source_of(map, &image.source), rect));
            }
        }
        let image = read.image.as_ref();
        Self {
            name: read.name.clone(),
            image: image.map(|image| in_source_of(map, &image.source)),
            image_size: image.map_or(UVec2::ZERO, |image| size(image.width, image.height)),
            tile_size: UVec2::new(read.tile_width, read.tile_height),
            count: read.tilecount,
            columns: read.columns,
            margin: read.margin,
            spacing: read.spacing,
            offset: IVec2::new(read.offset_x, read.offset_y),
            transparent: image.and_then(|it| it.transparent_colour.map(crate::Colour::from_tiled)),
            animations,
            collection,
        }
    }

    /// The picture of a tile, or `None` if the tileset has no such tile.
    pub fn picture(&self, id: u32) -> Option<Picture<'_>> {
        let Some(image) = &self.image else {
            let (image, rect) = self.collection.get(&id)?;
            return Some(Picture { image, rect: *rect });
        };
        let cell = UVec2::new(id.checked_rem(self.columns)?, id / self.columns);
        let min = cell.saturating_mul(self.tile_size + self.spacing);
        let min = min.saturating_add(UVec2::splat(self.margin));
        let rect = URect::from_corners(min, min.saturating_add(self.tile_size));
        (id < self.count).then_some(Picture { image, rect })
    }

    /// The tile that stands for `id` at this time, which is itself unless it is animated.
    pub fn shown_at(&self, id: u32, time: Duration) -> u32 {
        let frames = self.animations.get(&id).map_or(&[][..], Vec::as_slice);
        let round: u128 = frames.iter().map(|frame| frame.duration.as_millis()).sum();
        let mut left = time.as_millis().checked_rem(round).unwrap_or(0);
        for frame in frames {
            match left.checked_sub(frame.duration.as_millis()) {
                Some(rest) => left = rest,
                None => return frame.id,
            }
        }
        id
    }
}
