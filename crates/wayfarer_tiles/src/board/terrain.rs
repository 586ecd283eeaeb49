//! Where one may step: the map's grid, with what has changed in play.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use wayfarer_core::{Heading, Id};

use super::{Board, BoardError, MapCharacter};
use crate::{
    Cell, Sides, Tile,
    internal::{MapCharacterInternals, RetreatInternals},
};

/// What scripts have done to the collision of this room.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Changes {
    /// Whether the tiles with each key block.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    closed: BTreeMap<Id, bool>,
    #[serde(default, skip_serializing_if = "crate::is_default")]
    keys: BTreeMap<Tile, Id>,
    #[serde(default, skip_serializing_if = "crate::is_default")]
    speeds: BTreeMap<Id, f32>,
}

/// What something outside the map makes of a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mark {
    /// It blocks, as a shut door does.
    Solid,
    /// It leads away, so only a walk that is meant to end there steps on it.
    Exit,
}

impl Board {
    /// The rules of a tile as they are now, whoever stands on it.
    pub fn cell(&self, tile: Tile) -> Option<Cell> {
        let grid = &self.map.as_ref()?.grid;
        let (mut cell, changes) = (*grid.cell(tile)?, &self.state.changes);
        if let Some(&speed) = cell
            .surface
            .and_then(|it| changes.speeds.get(grid.name(it)))
        {
            cell.speed = speed;
        }
        if !changes.closed.is_empty()
            && let Some(&closed) = self.key(tile).and_then(|key| changes.closed.get(key))
        {
            cell.enter = if closed { Sides::NONE } else { Sides::ALL };
            (cell.exit, cell.endure) = (Sides::ALL, Sides::NONE);
        }
        if self.mark(tile) == Some(Mark::Solid) {
            cell.enter = Sides::NONE;
        }
        Some(cell)
    }

    /// Whether a tile has `label` as its key or its surface.
    pub fn has_label(&self, tile: Tile, label: &Id) -> bool {
        let surface = self.map.as_ref().and_then(|map| map.grid.surface(tile));
        self.key(tile) == Some(label) || surface == Some(label)
    }

    /// Whether one could be put on a tile: it is not solid, marked or taken.
    pub fn is_free(&self, tile: Tile) -> bool {
        self.cell(tile).is_some_and(|cell| !cell.is_solid())
            && self.mark(tile).is_none()
            && !self.is_taken(tile)
    }

    /// Whether the ground allows a step from a tile, whoever is in the way.
    pub fn can_cross(&self, from: Tile, heading: Heading) -> bool {
        let cells = self.cell(from).zip(self.cell(from.step(heading)));
        cells.is_some_and(|(here, next)| here.leads_to(&next, heading))
    }

    /// Whether a step from a tile can be taken now.
    pub fn can_step(&self, from: Tile, heading: Heading) -> bool {
        let is_retreat = || from == self.player().tile() && self.can_retreat(from, heading);
        (self.can_cross(from, heading) || is_retreat()) && !self.is_taken(from.step(heading))
    }

    /// Closes or opens every tile with this key. Says whether that changed anything.
    pub fn set_closed(&mut self, key: &Id, closed: bool) -> bool {
        self.state.changes.closed.insert(key.clone(), closed) != Some(closed)
    }

    /// Gives a tile a key. Says whether that changed anything.
    pub fn set_key(&mut self, tile: Tile, key: &Id) -> Result<bool, BoardError> {
        self.check(tile)?;
        Ok(self.state.changes.keys.insert(tile, key.clone()).as_ref() != Some(key))
    }

    /// Sets the factor on walking speed of a surface. Says whether that changed anything.
    pub fn set_surface_speed(&mut self, surface: &Id, speed: f32) -> bool {
        self.state.changes.speeds.insert(surface.clone(), speed) != Some(speed)
    }

    /// The mark on a tile.
    pub fn mark(&self, tile: Tile) -> Option<Mark> {
        self.marks.get(&tile).copied()
    }

    pub(super) fn is_taken(&self, tile: Tile) -> bool {
        let is_there = |it: &MapCharacter| it.takes_up(tile) && self.is_obstacle(it);
        self.crowd_on(tile) > 0 && self.characters().iter().any(is_there)
    }

    /// Everyone solid is, but for those who would roam in a search.
    pub(super) fn is_obstacle(&self, character: &MapCharacter) -> bool {
        character.is_solid() && !(self.is_still && character.roams())
    }

    fn key(&self, tile: Tile) -> Option<&Id> {
        let given = self.state.changes.keys.get(&tile);
        given.or_else(|| self.map.as_ref()?.grid.key(tile))
    }
}

/// Tiles with the property `talk_across`, such as a shop's counter.
#[easy_ext::ext(TerrainInternals)]
pub impl Board {
    /// The tiles from which someone on `tile` is faced across a counter.
    fn across_counters(&self, tile: Tile) -> impl Iterator<Item = Tile> {
        let is_counter = move |way: &Heading| self.is_counter(tile.step(*way));
        (Heading::ALL.into_iter().filter(is_counter)).map(move |way| tile.step(way).step(way))
    }

    /// Whether someone behind this tile can be talked to across it.
    fn is_counter(&self, tile: Tile) -> bool {
        let cell = self.map.as_ref().and_then(|map| map.grid.cell(tile));
        cell.is_some_and(|it| it.is_counter)
    }
}
