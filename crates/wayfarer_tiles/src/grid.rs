use wayfarer_core::{Heading, Id};

use crate::{Area, Sides, Tile};

/// A map's collision, as it was drawn. [`Board`](crate::Board) adds what has changed in play.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    width: i32,
    height: i32,
    cells: Vec<Cell>,
    names: Vec<Id>,
}

/// The rules of one tile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    /// The sides that one may come in by.
    pub enter: Sides,
    /// The ways out.
    pub exit: Sides,
    /// The ways that it pushes whoever steps on it.
    pub endure: Sides,
    /// The sides that have a fence.
    pub fences: Sides,
    /// A factor on walking speed. At 0 it blocks.
    pub speed: f32,
    /// Someone behind it can be talked to across it.
    pub(crate) is_counter: bool,
    pub(crate) key: Option<Label>,
    pub(crate) surface: Option<Label>,
}

/// An index into a grid's names.
pub(crate) type Label = u32;

impl Cell {
    pub(crate) const OPEN: Self = Self {
        enter: Sides::ALL,
        exit: Sides::ALL,
        endure: Sides::NONE,
        fences: Sides::NONE,
        speed: 1.0,
        is_counter: false,
        key: None,
        surface: None,
    };

    /// Whether there is no way in.
    pub fn is_solid(&self) -> bool {
        self.enter == Sides::NONE || self.speed <= 0.0
    }

    /// Whether one may step from this cell into `next`, which lies that way.
    pub fn leads_to(&self, next: &Self, heading: Heading) -> bool {
        self.exit.has(heading)
            && !self.fences.has(heading)
            && next.enter.has(heading.opposite())
            && next.speed > 0.0
    }

    /// Where it pushes someone who has come in going this way.
    pub fn push(&self, going: Heading) -> Option<Heading> {
        let mut ways = self.endure.iter();
        let first = ways.next()?;
        Some(if ways.next().is_some() { going } else { first })
    }
}

impl Grid {
    pub(crate) fn open(width: i32, height: i32) -> Self {
        Self {
            width,
            height,
            cells: vec![Cell::OPEN; (width * height) as usize],
            names: Vec::new(),
        }
    }

    /// All of its tiles.
    pub fn area(&self) -> Area {
        Area::sized(Tile::default(), self.width, self.height)
    }

    /// The rules of a tile, unless it is off the map.
    pub fn cell(&self, tile: Tile) -> Option<&Cell> {
        self.index(tile).map(|index| &self.cells[index])
    }

    /// Whether a tile is off the map or has no way in.
    pub fn is_solid(&self, tile: Tile) -> bool {
        self.cell(tile).is_none_or(Cell::is_solid)
    }

    /// The tile's `key`.
    pub fn key(&self, tile: Tile) -> Option<&Id> {
        self.cell(tile)?.key.map(|label| self.name(label))
    }

    /// The tile's surface.
    pub fn surface(&self, tile: Tile) -> Option<&Id> {
        self.cell(tile)?.surface.map(|label| self.name(label))
    }

    /// Every key and surface that the map and its tilesets name.
    pub fn labels(&self) -> &[Id] {
        &self.names
    }

    pub(crate) fn len(&self) -> usize {
        self.cells.len()
    }

    pub(crate) fn index(&self, tile: Tile) -> Option<usize> {
        let inside = (0..self.width).contains(&tile.x) && (0..self.height).contains(&tile.y);
        inside.then(|| (tile.y * self.width + tile.x) as usize)
    }

    pub(crate) fn name(&self, label: Label) -> &Id {
        &self.names[label as usize]
    }

    pub(crate) fn label(&mut self, name: &Id) -> Label {
        let known = self.names.iter().position(|known| known == name);
        known.unwrap_or_else(|| {
            self.names.push(name.clone());
            self.names.len() - 1
        }) as Label
    }

    pub(crate) fn cell_mut(&mut self, tile: Tile) -> Option<&mut Cell> {
        self.index(tile).map(|index| &mut self.cells[index])
    }

    /// Blocks one side of a tile, both ways.
    pub(crate) fn fence(&mut self, tile: Tile, side: Heading) {
        for (tile, side) in [(tile, side), (tile.step(side), side.opposite())] {
            if let Some(cell) = self.cell_mut(tile) {
                cell.fences = cell.fences.with(side);
            }
        }
    }
}
