//! Finds the tile that a click means, when a picture reaches beyond the tile that it stands on.

use std::time::Duration;

use bevy::{ecs::system::SystemParam, prelude::*};
use wayfarer_tiles::{
    Board, Colour, Scenery, Stage, Tile, TileMap,
    map::{Content, Layer},
};

use super::{
    cutouts::{Cutout, Placed},
    pictures::Pictures,
    places_reaching,
    stand_ins::StandIns,
    tile_of,
};

/// A click goes through anything clearer, such as a shadow or mist.
const OPAQUE: f32 = 0.75;
/// The columns, from the clicked one, in which a roof or a treetop may have its foot.
const FOOT_COLUMNS: [i32; 5] = [0, -1, 1, -2, 2];

/// The characters and things as they were last drawn, each with its z and its tile.
#[derive(Resource, Default)]
pub(super) struct Figures(pub Vec<(Placed, f32, Tile)>);

#[derive(SystemParam)]
pub(super) struct Picker<'w> {
    board: Res<'w, Board>,
    stage: Res<'w, Stage>,
    scenery: Res<'w, Scenery>,
    figures: Res<'w, Figures>,
    pictures: Pictures<'w>,
    stand_ins: Res<'w, StandIns>,
}

pub(super) fn tile_at(map: &TileMap, pixel: Vec2) -> Tile {
    let tile = (pixel / map.tile_size.as_vec2()).floor().as_ivec2();
    Tile::new(tile.x, tile.y)
}

impl Picker<'_> {
    /// The tile of whatever is seen at `pixel`, unless that is only the ground.
    pub fn owner(&mut self, map: &TileMap, pixel: Vec2) -> Option<Tile> {
        self.overhead_owner(map, pixel)
            .or_else(|| self.figure(pixel))
            .or_else(|| self.event_object(map, pixel))
    }

    fn figure(&self, pixel: Vec2) -> Option<Tile> {
        let hit = self
            .figures
            .0
            .iter()
            .filter(|it| self.shows_at(&it.0, pixel));
        hit.max_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.2)
    }

    /// An event that is drawn as a tile object is used from beside its solid part.
    fn event_object(&self, map: &TileMap, pixel: Vec2) -> Option<Tile> {
        let clicked = tile_at(map, pixel);
        let mut events = map.objects_of("event");
        let event = events.find(|it| it.picture.is_some() && it.area.contains(clicked))?;
        let tiles = event.area.within(map.grid.area()).tiles();
        let solid = tiles.filter(|&tile| self.is_occupied(tile));
        solid.min_by_key(|tile| tile.distance(clicked))
    }

    /// Follows a picture in the layers over the characters down to what it stands on.
    fn overhead_owner(&mut self, map: &TileMap, pixel: Vec2) -> Option<Tile> {
        let overhead = self.overhead(map, pixel);
        if !overhead.iter().any(|it| self.shows_at(it, pixel)) {
            return None;
        }
        let step = map.tile_size.as_vec2();
        FOOT_COLUMNS.into_iter().find_map(|column| {
            let mut pixel = pixel + Vec2::X * step * column as f32;
            let mut is_attached = false;
            while self.board.cell(tile_at(map, pixel)).is_some() {
                let is_covered = !self.overhead(map, pixel).is_empty();
                is_attached |= is_covered;
                if is_attached && self.is_occupied(tile_at(map, pixel)) {
                    return Some(tile_at(map, pixel));
                }
                if !is_covered {
                    break;
                }
                pixel.y += step.y;
            }
            None
        })
    }

    /// Whether a tile has a wall, a door or a thing on it.
    fn is_occupied(&self, tile: Tile) -> bool {
        self.board.cell(tile).is_some_and(|cell| cell.is_solid())
            || self.board.mark(tile).is_some()
            || self.scenery.props.iter().any(|prop| prop.tile == tile)
    }

    fn shows_at(&self, placed: &Placed, pixel: Vec2) -> bool {
        let cutout = &placed.cutout;
        placed.point_at(pixel).is_some_and(|point| {
            let texel = (cutout.uv(point) * cutout.image_size).as_uvec2();
            self.pictures.alpha(&cutout.image, texel) * cutout.colour.alpha() >= OPAQUE
        })
    }

    /// The pictures over the characters that have `pixel` in their boxes.
    fn overhead(&mut self, map: &TileMap, pixel: Vec2) -> Vec<Placed> {
        let is_scenery = |layer: &&Layer| {
            let alpha = super::colour(layer.tint).alpha();
            layer.above && layer.parallax == Vec2::ONE && alpha >= OPAQUE && self.stage.shows(layer)
        };
        let mut cut = |tile| {
            Cutout::of_tile(
                map,
                tile,
                Colour::WHITE,
                Duration::ZERO,
                &mut self.pictures,
                &self.stand_ins,
            )
        };
        let mut found = Vec::new();
        for layer in map.layers.iter().filter(is_scenery) {
            let shifted = |placed: Placed| placed.shifted(layer.offset);
            if let Content::Tiles(tiles) = &layer.content {
                let point = Rect::from_center_size(pixel - layer.offset, Vec2::ZERO);
                let near = places_reaching(map, layer, point).tiles();
                let placed = |at| Placed::of_tile(map, tile_of(map, tiles, at)?, at, &mut cut);
                found.extend(near.filter_map(placed).map(shifted));
            }
            let placed = |object| Placed::of_object(map, object, &mut cut);
            found.extend(layer.decorations.iter().filter_map(placed).map(shifted));
        }
        found.retain(|placed| placed.point_at(pixel).is_some());
        found
    }
}
