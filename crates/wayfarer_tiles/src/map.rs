//! A map as it was drawn in Tiled.

pub(crate) mod asset;
mod attributes;
mod budget;
mod cache;
mod collision;
mod data;
mod decoration;
mod element;
pub(crate) mod files;
mod instance;
mod json;
pub(crate) mod object;
pub(crate) mod picture;
pub(crate) mod project;
mod properties;
mod read;
pub(crate) mod reader;
mod tiles;
pub(crate) mod tileset;
pub(crate) mod xml;

use std::{io, path::Path, time::Duration};

use bevy::{asset::AssetPath, prelude::*};
use wayfarer_core::{Diagnostics, FilePlace, Heading, Id};

pub(crate) use asset::plugin;
pub use decoration::{Decoration, Drawing, MapText};
pub use object::MapObject;
pub use properties::{FromProperty, Properties, Property};
pub use tileset::{Frame, Picture, Tileset};

use crate::{Colour, Grid, Light, MapCharacter, Tile};
use reader::MapReader;

/// The most tiles that a map may have along one side.
pub const MAX_SIDE: u32 = 1024;

/// A map as far as it could be read, with the problems met on the way.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct TileMap {
    /// Its columns and rows.
    pub size: UVec2,
    /// The size of a tile in pixels.
    pub tile_size: UVec2,
    /// What shows where nothing is drawn.
    pub background: Option<Colour>,
    /// The tilesets, as [`LayerTile::tileset`] counts them.
    pub tilesets: Vec<Tileset>,
    /// What is to be drawn, from the bottom up. Groups are folded into their layers.
    pub layers: Vec<Layer>,
    /// Whether tiles that overlap are drawn from right to left, and from the bottom row up.
    pub draws_backwards: BVec2,
    /// The pixel at which a view must be centred for parallax to shift nothing.
    pub parallax_origin: Vec2,
    /// Its collision.
    pub grid: Grid,
    /// Its objects that have a behaviour, or a class other than collision, in the order of the file.
    pub objects: Vec<MapObject>,
    /// Its `character` objects.
    pub characters: Vec<MapCharacter>,
    /// Its `light` objects.
    pub lights: Vec<Light>,
    /// Its `start` object, and the way that it faces.
    pub start: Option<(Tile, Option<Heading>)>,
    /// The file of each picture that it or its tilesets name, and where that is written.
    pub images: Vec<(AssetPath<'static>, FilePlace)>,
    /// Likewise for its tilesets and templates.
    pub files: Vec<(AssetPath<'static>, FilePlace)>,
    /// The map's own properties.
    pub properties: Properties,
    /// Where the `<map>` element is.
    pub place: FilePlace,
    /// What is wrong with it. After an error, parts or all of the map may be missing.
    pub problems: Diagnostics,
}

impl TileMap {
    /// Reads a map without the asset server. `read` gives the bytes of `path`, and of each tileset
    /// and template that it names. It may fail for their pictures, and for `game.tiled-project`.
    pub fn read(
        path: impl Into<AssetPath<'static>>,
        read: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Self {
        MapReader::default().read(path, read)
    }

    /// Whether it could be read at all.
    pub fn is_readable(&self) -> bool {
        self.size != UVec2::ZERO
    }

    /// The picture of a tile, at this time into its animation.
    pub fn picture(&self, tile: LayerTile, time: Duration) -> Option<Picture<'_>> {
        let tileset = self.tilesets.get(usize::from(tile.tileset))?;
        tileset.picture(tileset.shown_at(tile.id, time))
    }

    /// The pixels on which a layer draws `tile` when it lies at `place`, before the layer's offset.
    pub fn drawn_at(&self, tile: LayerTile, place: Tile) -> Option<Rect> {
        let (tileset, cell) = (
            self.tilesets.get(usize::from(tile.tileset))?,
            self.tile_size.as_vec2(),
        );
        let size = match tileset.fits_grid {
            true => cell,
            false => tileset.picture(tile.id)?.rect.size().as_vec2(),
        };
        let foot = (place.as_vec2() + Vec2::Y) * cell;
        tileset.fit(tile, Rect::from_corners(foot, foot + size.with_y(-size.y)))
    }

    /// The objects of one class.
    pub fn objects_of<'a>(&'a self, class: &'a str) -> impl Iterator<Item = &'a MapObject> {
        self.objects.iter().filter(move |it| it.class == class)
    }
}

/// One layer to draw.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Layer {
    /// Its name in Tiled.
    pub name: String,
    /// Whether it lies over the characters.
    pub above: bool,
    /// What its colours are multiplied by, opacity included.
    pub tint: Colour,
    /// How far it is shifted, in pixels right and down.
    pub offset: Vec2,
    /// How fast it scrolls, where 1 is with the map.
    pub parallax: Vec2,
    /// What is in it.
    pub content: Content,
    /// All that an object layer draws, from the bottom up.
    pub decorations: Vec<Decoration>,
    /// How many places beyond its own the largest picture of a tile layer reaches.
    pub overhang: u32,
    /// A colour in the picture of an image layer that is not to be drawn.
    pub transparent: Option<Colour>,
    /// The name of each group around it, then its own, with whether Tiled shows it.
    /// See [`Stage::shows`](crate::Stage::shows).
    pub visibility: Vec<(Id, bool)>,
}

/// What a [`Layer`] holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Content {
    /// One entry for each tile of the map, row by row from the top.
    Tiles(Vec<Option<LayerTile>>),
    /// The tiles among [`Layer::decorations`], each with only the box around it, in pixels.
    Decorations(Vec<(LayerTile, Rect)>),
    /// One picture, with its top left at the layer's offset.
    Image {
        /// Its file.
        path: AssetPath<'static>,
        /// Whether it repeats across and down.
        repeat: BVec2,
    },
}

/// A tile of a tileset, as it is laid on a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
#[non_exhaustive]
pub struct LayerTile {
    /// An index into [`TileMap::tilesets`].
    pub tileset: u16,
    /// The tile's number in that tileset, from 0.
    pub id: u32,
    /// Its x and y are swapped, before the other two flips.
    pub flip_diagonal: bool,
    /// Its left and right are swapped.
    pub flip_x: bool,
    /// Its top and bottom are swapped.
    pub flip_y: bool,
}
