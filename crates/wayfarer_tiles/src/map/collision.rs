//! Turns tile properties and collision shapes into a [`Grid`].

use bevy::prelude::*;
use tiled::ObjectShape;
use wayfarer_core::{Diagnostic, Diagnostics, FilePlace, Heading, Id};

use super::{LayerTile, Properties};
use crate::{Area, Cell, Grid, Sides, Tile};

pub(super) const PROPERTIES: [&str; 11] = [
    "solid",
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

/// What a tile or a collision object says of the places that it covers.
#[derive(Clone, Debug, Default)]
pub(super) struct Rules {
    passage: Option<Passage>,
    ledge: Option<Heading>,
    ground: Option<(Option<Id>, f32)>,
    /// Polylines, in tiles from the tile's top left.
    fences: Vec<Vec<Vec2>>,
}

#[derive(Clone, Debug)]
struct Passage {
    enter: Sides,
    exit: Sides,
    endure: Sides,
    key: Option<Id>,
}

impl Passage {
    const SOLID: Self = Self {
        enter: Sides::NONE,
        exit: Sides::ALL,
        endure: Sides::NONE,
        key: None,
    };

    fn read(properties: &Properties, problems: &mut Diagnostics) -> Option<Self> {
        let [enter, exit, endure] =
            ["enter_from", "exit_from", "endure"].map(|it| properties.get::<Sides>(it, problems));
        let solid = properties.get::<bool>("solid", problems);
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
    pub fn add_shape(&mut self, object: &tiled::ObjectData, tile_size: Vec2) {
        let points = outline(object, Vec2::ZERO).into_iter();
        match object.shape {
            ObjectShape::Polyline { .. } => {
                self.fences.push(points.map(|p| p / tile_size).collect())
            }
            ObjectShape::Point(..) => {}
            _ => _ = self.passage.get_or_insert(Passage::SOLID),
        }
    }

    /// Lays the rules on one place, turned as `laid` is.
    pub fn lay(&self, grid: &mut Grid, tile: Tile, laid: Option<LayerTile>) {
        let flip = |offset: Vec2| laid.map_or(offset, |laid| flipped(offset, laid));
        for line in &self.fences {
            let corner = |&point: &Vec2| flip(point - 0.5) + 0.5 + tile.as_vec2();
            fence(grid, line.iter().map(corner));
        }
        let [key, surface] = [self.key(), self.surface()].map(|it| Some(grid.label(it?)));
        let Some(cell) = grid.cell_mut(tile) else {
            return;
        };
        if let Some(passage) = &self.passage {
            (cell.enter, cell.exit) = (passage.enter, passage.exit);
            (cell.endure, cell.key) = (passage.endure, key);
        }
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

/// An object's corners in pixels. `anchor` is the part of its box that its position names.
pub(super) fn outline(object: &tiled::ObjectData, anchor: Vec2) -> Vec<Vec2> {
    let corners = match &object.shape {
        ObjectShape::Polyline { points } | ObjectShape::Polygon { points } => {
            points.iter().map(|&point| point.into()).collect()
        }
        ObjectShape::Point(..) => vec![Vec2::ZERO],
        ObjectShape::Rect { width, height }
        | ObjectShape::Ellipse { width, height }
        | ObjectShape::Capsule { width, height }
        | ObjectShape::Text { width, height, .. } => [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y]
            .map(|corner| (corner - anchor) * Vec2::new(*width, *height))
            .to_vec(),
    };
    let turn = Vec2::from_angle(object.rotation.to_radians());
    let placed = |corner| Vec2::new(object.x, object.y) + turn.rotate(corner);
    corners.into_iter().map(placed).collect()
}

fn snap(point: Vec2) -> Tile {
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
pub(super) fn fence(grid: &mut Grid, points: impl Iterator<Item = Vec2>) {
    let reach = Vec2::splat(2.0 * super::MAX_SIDE as f32);
    let mut corners = points.map(|point| snap(point.clamp(-reach, reach)));
    let Some(mut at) = corners.next() else { return };
    for corner in corners {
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
}

pub(super) fn covers_nothing(place: FilePlace) -> Diagnostic {
    Diagnostic::warning("empty-collision", place, "this collision covers no tile")
        .with_help("its corners go to the nearest grid points; make it larger")
}
