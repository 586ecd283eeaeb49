//! Draws the map that the player is on.
//!
//! One unit of the world is one pixel of the art, and the map's top left corner is the origin.

pub(crate) mod blending;
pub(crate) mod camera;
mod cutouts;
mod figures;
mod layers;
pub(crate) mod lighting;
mod picking;
mod pictures;
mod stand_ins;
pub(crate) mod steering;
mod subjects;
mod texts;
pub(crate) mod veils;

use bevy::prelude::*;
use wayfarer_tiles::{
    Area, Board, Colour, Tile, TileMap,
    map::{Layer, LayerTile},
};

use crate::ViewSystems;
pub(crate) use pictures::load_crisp;

/// Where the map's parts lie along the z axis, for a game that draws among them.
pub mod depth {
    use std::ops::Range;

    /// The layers under the characters.
    pub const GROUND: Range<f32> = 0.0..100.0;
    /// Characters and things. The lower on the map, the nearer.
    pub const FIGURES: Range<f32> = 100.0..200.0;
    /// The layers over the characters.
    pub const ABOVE: Range<f32> = 200.0..300.0;
    /// Animations.
    pub const ANIMATIONS: f32 = 310.0;
    /// The night, which darkens all that is behind it.
    pub const LIGHT: f32 = 400.0;
    /// Emotes.
    pub const EMOTES: f32 = 410.0;
}

/// Draws the map's layers, and the characters, things, emotes and animations on it.
#[derive(Debug, Default)]
pub struct MapViewPlugin;

impl Plugin for MapViewPlugin {
    fn build(&self, app: &mut App) {
        crate::init(app);
        app.init_resource::<pictures::Library>()
            .init_resource::<picking::Figures>()
            .init_resource::<stand_ins::StandIns>()
            .add_systems(
                Update,
                (
                    pictures::refresh,
                    layers::draw,
                    figures::draw,
                    texts::draw,
                    stand_ins::replace_icons,
                )
                    .chain()
                    .in_set(ViewSystems::Draw)
                    .run_if(resource_exists::<Board>),
            );
    }
}

/// The middle of a tile in the world, given its column and row, which may be fractions.
pub fn tile_centre(map: &TileMap, tile: Vec2) -> Vec2 {
    flip((tile + 0.5) * map.tile_size.as_vec2())
}

/// Turns the map's pixels, which count downwards, into the world's, or back.
fn flip(point: Vec2) -> Vec2 {
    Vec2::new(point.x, -point.y)
}

fn pixel_size(map: &TileMap) -> Vec2 {
    map.size.as_vec2() * map.tile_size.as_vec2()
}

pub(crate) fn colour(Colour([red, green, blue, alpha]): Colour) -> Color {
    Color::srgba_u8(red, green, blue, alpha)
}

/// The z of the layer at `index`, and how much room it has before the next.
fn layer_depth(map: &TileMap, index: usize) -> (f32, f32) {
    let range = if map.layers[index].above {
        depth::ABOVE
    } else {
        depth::GROUND
    };
    let room = (range.end - range.start) / map.layers.len() as f32;
    (range.start + room * index as f32, room)
}

/// Where a layer's top left corner is, in the map's pixels.
fn layer_origin(map: &TileMap, layer: &Layer, lens: &camera::Lens) -> Vec2 {
    lens.snap(layer.offset + (lens.view.center() - map.parallax_origin) * (1.0 - layer.parallax))
}

/// The z of the picture that is drawn `nth` of `count` in the layer at `index`.
fn depth_in_layer(map: &TileMap, index: usize, nth: usize, count: usize) -> f32 {
    let (z, room) = layer_depth(map, index);
    z + room * nth as f32 / count as f32
}

/// The tile of a layer's `tiles` at a place on the map.
fn tile_of(map: &TileMap, tiles: &[Option<LayerTile>], at: Tile) -> Option<LayerTile> {
    *tiles.get(at.y as usize * map.size.x as usize + at.x as usize)?
}

/// The places of a layer whose pictures may reach into `pixels`, which count from its corner.
fn places_reaching(map: &TileMap, layer: &Layer, pixels: Rect) -> Area {
    let place = |pixel: Vec2, margin: f32| {
        let place = (pixel / map.tile_size.as_vec2() + margin)
            .floor()
            .as_ivec2();
        Tile::new(place.x, place.y)
    };
    let (margin, mut area) = (layer.overhang as f32, map.grid.area());
    (area.min, area.max) = (place(pixels.min, -margin), place(pixels.max, margin));
    area.within(map.grid.area())
}
