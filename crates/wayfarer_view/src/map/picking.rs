//! Finds the tile that a click means, when a picture reaches beyond the tile that it stands on.

use std::time::Duration;

use bevy::{ecs::system::SystemParam, prelude::*};
use wayfarer_tiles::{
    Area, Board, Scenery, Stage, Tile, TileMap,
    map::{Content, Layer},
};

use super::{cutouts::Cutout, layers::OVERHANG, pictures::Pictures, stand_ins::StandIns};

/// A click goes through anything clearer, such as a shadow or mist.
const OPAQUE: f32 = 0.75;
/// The columns, from the clicked one, in which a roof or a treetop may have its foot.
const FOOT_COLUMNS: [i32; 5] = [0, -1, 1, -2, 2];

/// A picture, with its top left corner in the map's pixels.
pub(super) struct Placed {
    pub cutout: Cutout,
    pub corner: Vec2,
}

impl Placed {
    fn covers(&self, pixel: Vec2) -> bool {
        let inside = pixel - self.corner;
        inside.cmpge(Vec2::ZERO).all() && inside.cmplt(self.cutout.size).all()
    }
}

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
        let Placed { cutout, corner } = placed;
        let texel = cutout.uv((pixel - corner) / cutout.size) * cutout.image_size;
        placed.covers(pixel) && self.pictures.alpha(&cutout.image, texel.as_uvec2()) >= OPAQUE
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
                Duration::ZERO,
                &mut self.pictures,
                &self.stand_ins,
            )
        };
        let mut found = Vec::new();
        for layer in map.layers.iter().filter(is_scenery) {
            match &layer.content {
                Content::Tiles(tiles) => {
                    let near = Area::around(tile_at(map, pixel - layer.offset), OVERHANG as u16);
                    found.extend(near.within(map.grid.area()).tiles().filter_map(|at| {
                        let tile =
                            (*tiles.get(at.y as usize * map.size.x as usize + at.x as usize)?)?;
                        let cutout = cut(tile)?;
                        let shift = map.tilesets[usize::from(tile.tileset)].offset.as_vec2();
                        let foot = (at.as_vec2() + Vec2::Y) * map.tile_size.as_vec2() + shift;
                        let corner = layer.offset + foot - Vec2::Y * cutout.size.y;
                        Some(Placed { cutout, corner })
                    }));
                }
                Content::Decorations(decorations) => {
                    found.extend(decorations.iter().filter_map(|&(tile, area)| {
                        let cutout = Cutout {
                            size: area.size(),
                            ..cut(tile)?
                        };
                        let corner = layer.offset + area.min;
                        Some(Placed { cutout, corner })
                    }));
                }
                _ => {}
            }
        }
        found.retain(|placed| placed.covers(pixel));
        found
    }
}
