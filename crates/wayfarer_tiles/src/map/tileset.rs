use std::{collections::BTreeMap, time::Duration};

use bevy::{asset::AssetPath, prelude::*};

use wayfarer_core::{Diagnostic, Diagnostics};

use super::{
    LayerTile,
    attributes::MAX_PIXELS,
    element::Element,
    files::{Files, beside},
};

pub(super) const MAX_TILES: u32 = 1 << 18;

/// The pictures of a tileset.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tileset {
    /// Its name in Tiled.
    pub name: String,
    /// The image that holds all its tiles. `None` for a collection, where each has its own.
    pub image: Option<AssetPath<'static>>,
    /// The size of that image in pixels; if it cannot be read, as Tiled last saw it.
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
    /// Whether its tiles are drawn on a layer at the size of the map's.
    pub fits_grid: bool,
    /// Whether a tile that is drawn at another size keeps its shape.
    pub keeps_aspect: bool,
    collection: BTreeMap<u32, (AssetPath<'static>, URect)>,
    /// The size that Tiled saved for each picture of a collection.
    saved_sizes: Vec<(AssetPath<'static>, UVec2)>,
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

impl Frame {
    fn read(element: &Element) -> Self {
        Self {
            id: element.number("tileid").unwrap_or(0),
            duration: Duration::from_millis(element.number("duration").unwrap_or(0)),
        }
    }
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
    /// `file` is the one that `element` is in.
    pub(super) fn read(
        element: &Element,
        file: &AssetPath<'_>,
        files: &Files<'_>,
        problems: &mut Diagnostics,
    ) -> Self {
        let [margin, spacing] = element.pair(["margin", "spacing"], 0);
        let offset = element.child("tileoffset").map(|it| it.pair(["x", "y"], 0));
        let mut tileset = Self {
            name: element.get("name").unwrap_or_default().into(),
            image: None,
            image_size: UVec2::ZERO,
            tile_size: element.pair(["tilewidth", "tileheight"], 0),
            count: element.number("tilecount").unwrap_or(0),
            columns: element.number("columns").unwrap_or(0),
            margin,
            spacing,
            offset: offset.unwrap_or_default(),
            transparent: element.image().and_then(|it| it.colour("trans")),
            animations: BTreeMap::new(),
            fits_grid: element.get("tilerendersize") == Some("grid"),
            keeps_aspect: element.get("fillmode") == Some("preserve-aspect-fit"),
            collection: BTreeMap::new(),
            saved_sizes: Vec::new(),
        };
        let path_of = |image: &Element| beside(file, image.get("source").unwrap_or_default());
        let mut require = |is_known: bool, image: &Element| {
            if !is_known {
                let message = format!(
                    "cannot read the size of `{}`, and the tileset does not give it",
                    path_of(image)
                );
                problems.push(Diagnostic::error(
                    "bad-map",
                    image.place_of("source"),
                    message,
                ));
            }
        };
        if let Some(image) = element.image() {
            let path = path_of(image);
            let real = files
                .size_of(&path)
                .filter(|it| it.max_element() <= MAX_PIXELS);
            tileset.cut(path, real, image.size());
            require(
                tileset.count > 0 || tileset.image_size != UVec2::ZERO,
                image,
            );
        }
        for tile in element.all("tile") {
            let id = tile.number("id").unwrap_or(0);
            let frames = tile.all("animation").flat_map(|it| it.all("frame"));
            let frames: Vec<_> = frames.map(Frame::read).collect();
            if !frames.is_empty() {
                tileset.animations.insert(id, frames);
            }
            let Some(image) = tile.image() else { continue };
            let path = path_of(image);
            let whole = files.size_of(&path).unwrap_or(image.size());
            let size = UVec2::select(tile.size().cmpeq(UVec2::ZERO), whole, tile.size());
            require(
                size.min_element() > 0 || image.get("width").is_some(),
                image,
            );
            let min: UVec2 = tile.pair(["x", "y"], 0);
            tileset.saved_sizes.push((path.clone(), whole));
            (tileset.collection).insert(
                id,
                (path, URect::from_corners(min, min.saturating_add(size))),
            );
        }
        if tileset.image.is_none() {
            tileset.count = tileset.count.max(tileset.collection.len() as u32);
        }
        tileset
    }

    /// Counts the tiles of its picture. As in Tiled, the picture's `real` size wins over what was saved.
    fn cut(&mut self, path: AssetPath<'static>, real: Option<UVec2>, saved: UVec2) {
        let cells = |size: UVec2| {
            let room = (size + self.spacing).saturating_sub(UVec2::splat(self.margin));
            room.checked_div(self.tile_size + self.spacing)
                .unwrap_or_default()
        };
        let real = real.filter(|&size| cells(size).min_element() > 0);
        let size = real.unwrap_or(saved);
        let cells = cells(size);
        if real.is_some() || self.columns == 0 {
            self.columns = cells.x;
        }
        if real.is_some() || self.count == 0 {
            self.count = self
                .count
                .max(cells.x.saturating_mul(cells.y).min(MAX_TILES));
        }
        (self.image, self.image_size) = (Some(path), size);
    }

    /// Where a tile is drawn when it is given the box `frame`.
    pub fn fit(&self, tile: LayerTile, frame: Rect) -> Option<Rect> {
        let own = self.picture(tile.id)?.rect.size().as_vec2().max(Vec2::ONE);
        let mut scale = frame.size() / own;
        if self.keeps_aspect {
            scale = Vec2::splat(scale.min_element());
        }
        let (centre, size) = (frame.center() + self.offset.as_vec2() * scale, own * scale);
        Some(match tile.flip_diagonal {
            // Its bottom left corner stays where it is.
            true => {
                Rect::from_center_size(centre + (frame.height() - frame.width()) / 2.0, size.yx())
            }
            false => Rect::from_center_size(centre, size),
        })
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

/// What `check` asks of a tileset.
#[easy_ext::ext(TilesetInternals)]
pub impl Tileset {
    /// The pictures of a collection, each with the size that it is taken to have.
    fn saved_sizes(&self) -> &[(AssetPath<'static>, UVec2)] {
        &self.saved_sizes
    }
}
