//! Turns tile properties and collision shapes into a [`Grid`].

use bevy::prelude::*;
use wayfarer_core::{Diagnostic, Diagnostics, FilePlace, Heading, Id};

use super::{
    LayerTile, Properties, TileMap,
    instance::{Instance, bounds},
    object::{FAR, nearest_area},
};
use crate::{Area, Cell, Grid, Sides, Tile};

pub(super) const PROPERTIES: [&str; 12] = [
    "solid",
    "talk_across",
    "ledge",
    "enter_from",
    "exit_from",
    "endure",
    "key",
    "surface",
    "speed",
    "surfable",
    "walkable",
    "climbable",
];

/// Those of them that make a collision object block less, without saying how it is crossed.
pub(super) const GROUND: [&str; 6] = [
    "solid",
    "surface",
    "speed",
    "surfable",
    "walkable",
    "climbable",
];

/// Counts work against a limit, before it is done.
pub(super) type Spend<'a> = &'a mut dyn FnMut(usize) -> Result<(), Diagnostic>;

/// What a tile or a collision object says of the places that it covers.
#[derive(Clone, Debug, Default)]
pub(super) struct Rules {
    passage: Option<Passage>,
    ledge: Option<Heading>,
    ground: Option<(Option<Id>, f32)>,
    /// The boxes of a tile's closed shapes, in pixels from its top left.
    shapes: Vec<Rect>,
    /// Its polylines, likewise.
    fences: Vec<Vec<Vec2>>,
}

#[derive(Clone, Debug)]
struct Passage {
    enter: Sides,
    exit: Sides,
    endure: Sides,
    key: Option<Id>,
    is_counter: bool,
}

impl Passage {
    const SOLID: Self = Self {
        enter: Sides::NONE,
        exit: Sides::ALL,
        endure: Sides::NONE,
        key: None,
        is_counter: false,
    };

    fn lay(&self, grid: &mut Grid, tile: Tile) {
        let key = self.key.as_ref().map(|it| grid.label(it));
        if let Some(cell) = grid.cell_mut(tile) {
            (cell.enter, cell.exit) = (self.enter, self.exit);
            (cell.endure, cell.key) = (self.endure, key);
            cell.is_counter = self.is_counter;
        }
    }

    fn read(properties: &Properties, problems: &mut Diagnostics) -> Option<Self> {
        let [enter, exit, endure] =
            ["enter_from", "exit_from", "endure"].map(|it| properties.get::<Sides>(it, problems));
        let is_counter = properties.is_true("talk_across");
        let solid = is_counter
            .then_some(true)
            .or(properties.get("solid", problems));
        let key = properties.find("key").map(|key| Id::new(&key.value));
        let key = key.filter(|key| !key.is_empty());
        let some = |sides: &Sides| *sides != Sides::NONE;
        let (exit, mut endure) = (exit.filter(some), endure.filter(some));
        let is_ice = key.as_deref() == Some("slide");
        if is_ice {
            endure = Some(Sides::ALL);
        }
        let enter = match (solid, enter, exit) {
            (Some(true), ..) => Sides::NONE,
            _ if is_ice => Sides::ALL,
            (_, Some(enter), _) if some(&enter) => enter,
            (_, _, Some(exit)) => exit.others(),
            (_, Some(none), _) => none,
            (Some(false), ..) => Sides::ALL,
            _ if endure.is_some() => Sides::ALL,
            _ if key.is_some() => Sides::NONE,
            _ => return None,
        };
        Some(Self {
            enter,
            exit: exit.filter(|_| !is_ice).unwrap_or(Sides::ALL),
            endure: endure.unwrap_or_default(),
            key,
            is_counter,
        })
    }
}

impl Rules {
    pub fn read(properties: &Properties, problems: &mut Diagnostics) -> Self {
        properties.warn_of_slips(&PROPERTIES, problems);
        let mut surface = properties.get::<Id>("surface", problems);
        let mut speed = properties.get::<f32>("speed", problems);
        for name in ["surfable", "walkable", "climbable"] {
            let factor = match properties.find(name).map(|it| it.value.as_str()) {
                Some("true") => Some(1.0),
                Some("false") => Some(0.0),
                _ => properties.get(name, problems),
            };
            if factor.is_some() {
                (surface, speed) = (Some(name.into()), factor);
            }
        }
        let is_bridge = properties
            .find("solid")
            .is_some_and(|it| it.value == "false");
        let has_ground = is_bridge || surface.is_some() || speed.is_some();
        Self {
            passage: Passage::read(properties, problems),
            ledge: properties.get("ledge", problems),
            ground: has_ground.then(|| (surface, speed.unwrap_or(1.0))),
            shapes: Vec::new(),
            fences: Vec::new(),
        }
    }

    /// Its key and its surface.
    pub fn labels(&self) -> impl Iterator<Item = &Id> {
        self.key().into_iter().chain(self.surface())
    }

    fn key(&self) -> Option<&Id> {
        self.passage.as_ref()?.key.as_ref()
    }

    fn surface(&self) -> Option<&Id> {
        self.ground.as_ref()?.0.as_ref()
    }

    /// Blocks, unless its properties say how it is crossed.
    pub fn solid_by_default(mut self) -> Self {
        if self.ledge.is_none() && self.ground.is_none() {
            self.passage.get_or_insert(Passage::SOLID);
        }
        self
    }

    /// Adds a shape from the tile's collision editor.
    pub fn add_shape(&mut self, object: &Instance<'_>) {
        let points = object.outline(Rect::from_corners(Vec2::ZERO, object.size()));
        if object.is("polyline") {
            self.fences.push(points);
        } else if !object.is("point") {
            self.shapes.push(bounds(points));
        }
    }

    /// Whether a tile with these rules cannot be entered from any side.
    pub fn is_solid(&self) -> bool {
        (self.passage.as_ref()).map_or(!self.shapes.is_empty(), |it| it.enter == Sides::NONE)
    }

    /// Lays the rules of the tile `laid`, which is at `at`.
    pub fn lay_tile(
        &self,
        map: &mut TileMap,
        at: Tile,
        laid: LayerTile,
        spend: Spend<'_>,
    ) -> Result<(), Diagnostic> {
        if self.shapes.is_empty() && self.fences.is_empty() {
            self.lay(&mut map.grid, at, self.passage.as_ref(), Some(laid));
            return Ok(());
        }
        let picture = map.tilesets[usize::from(laid.tileset)].picture(laid.id);
        let (Some(picture), Some(drawn)) = (picture, map.drawn_at(laid, at)) else {
            return Ok(());
        };
        let (own, cell) = (
            picture.rect.size().as_vec2().max(Vec2::ONE),
            map.tile_size.as_vec2(),
        );
        // A tile that fits on its place speaks of that place, however it is shifted.
        let is_large = drawn.size().cmpgt(cell).any();
        let frame = match is_large {
            true => Rect::from_corners(drawn.min / cell, drawn.max / cell),
            false => Rect::from_center_size(at.as_vec2() + 0.5, Vec2::ONE),
        };
        let place = |point: Vec2| frame.center() + flipped(point / own - 0.5, laid) * frame.size();
        let grid = &mut map.grid;
        for line in &self.fences {
            fence(grid, line.iter().copied().map(place), spend)?;
        }
        let mut passage = self.passage.as_ref();
        let solid = Passage::SOLID;
        let of_shapes = passage.unwrap_or(&solid);
        if is_large {
            for shape in &self.shapes {
                let shape = Rect::from_corners(place(shape.min), place(shape.max));
                let area = Some(covered(shape)).filter(|it| !it.is_empty());
                let area = area
                    .unwrap_or_else(|| nearest_area(shape))
                    .within(grid.area());
                spend(1 + area.tiles().count())?;
                area.tiles().for_each(|tile| of_shapes.lay(grid, tile));
            }
        } else if !self.shapes.is_empty() {
            passage = Some(of_shapes);
        }
        self.lay(grid, at, passage, Some(laid));
        Ok(())
    }

    /// Lays the rules of a collision object on one of its places.
    pub fn lay_object(&self, grid: &mut Grid, tile: Tile) {
        self.lay(grid, tile, self.passage.as_ref(), None);
    }

    fn lay(&self, grid: &mut Grid, tile: Tile, passage: Option<&Passage>, laid: Option<LayerTile>) {
        let flip = |offset: Vec2| laid.map_or(offset, |laid| flipped(offset, laid));
        if let Some(passage) = passage {
            passage.lay(grid, tile);
        }
        let surface = self.surface().map(|it| grid.label(it));
        let Some(cell) = grid.cell_mut(tile) else {
            return;
        };
        if let Some(ledge) = self.ledge {
            let way = flip(ledge.offset().as_vec2()).as_ivec2();
            let way = Tile::default().towards(Tile::new(way.x, way.y));
            let way = way.unwrap_or(ledge);
            (cell.enter, cell.exit, cell.endure) = (way.opposite().into(), way.into(), way.into());
        }
        if let Some((_, speed)) = self.ground {
            (cell.surface, cell.speed) = (surface, speed);
        }
    }
}

fn flipped(offset: Vec2, laid: LayerTile) -> Vec2 {
    let sign = |flip| if flip { -1.0 } else { 1.0 };
    let turned = if laid.flip_diagonal {
        offset.yx()
    } else {
        offset
    };
    turned * Vec2::new(sign(laid.flip_x), sign(laid.flip_y))
}

pub(super) fn block(grid: &mut Grid, tile: Tile) {
    if let Some(Cell { enter, .. }) = grid.cell_mut(tile) {
        *enter = Sides::NONE;
    }
}

fn snap(point: Vec2) -> Tile {
    let point = point.clamp(-FAR, FAR);
    Tile::new(
        point.x.round_ties_even() as i32,
        point.y.round_ties_even() as i32,
    )
}

/// The tiles between the grid points nearest to a box's corners.
pub(super) fn covered(bounds: Rect) -> Area {
    let (min, end) = (snap(bounds.min), snap(bounds.max));
    Area::sized(min, end.x - min.x, end.y - min.y)
}

/// Builds a fence through the grid points nearest to `points`. A slanted stretch becomes stairs.
pub(super) fn fence(
    grid: &mut Grid,
    points: impl Iterator<Item = Vec2>,
    spend: Spend<'_>,
) -> Result<(), Diagnostic> {
    let reach = Vec2::splat(2.0 * super::MAX_SIDE as f32);
    let mut corners = points.map(|point| snap(point.clamp(-reach, reach)));
    let Some(mut at) = corners.next() else {
        return Ok(());
    };
    for corner in corners {
        spend(1 + at.distance(corner) as usize)?;
        let (from, line) = (at.as_vec2(), corner.as_vec2() - at.as_vec2());
        let stray = |tile: &Tile| line.perp_dot(tile.as_vec2() - from).abs();
        while at != corner {
            let across = Tile::new(at.x + (corner.x - at.x).signum(), at.y);
            let along = Tile::new(at.x, at.y + (corner.y - at.y).signum());
            if along == at || (across != at && stray(&across) <= stray(&along)) {
                grid.fence(at.min(across), Heading::Up);
                at = across;
            } else {
                grid.fence(at.min(along), Heading::Left);
                at = along;
            }
        }
    }
    Ok(())
}

pub(super) fn covers_nothing(place: FilePlace) -> Diagnostic {
    Diagnostic::warning("empty-collision", place, "this collision covers no tile")
        .with_help("its corners go to the nearest grid points; make it larger")
}
