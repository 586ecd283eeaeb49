//! Keeps two characters from being put on one tile.

use std::cmp::Reverse;

use pathfinding::directed::bfs::bfs_reach;
use wayfarer_core::{Heading, Id};

use super::{Board, Habit, PLAYER};
use crate::{Area, Sides, Tile};

/// How many tiles from a taken tile a free one is looked for.
const SEARCH_RADIUS: u16 = 8;

/// A character that was put beside its tile on this frame, since that was taken.
#[derive(Debug)]
pub(super) struct Displaced {
    pub id: Id,
    wanted: Tile,
}

impl Board {
    /// Counts in a character that has just been put on a tile. If someone is there already, the
    /// newcomer goes to the nearest free tile. A wanderer makes way instead, and so does a player
    /// whom the newcomer would otherwise shut in.
    pub(super) fn settle(&mut self, at: usize) {
        let wanted = self.state.characters[at].tile();
        let Some(occupant) = self.rival_for(wanted, at) else {
            return self.count(at, 1);
        };
        let occupant_yields = !self.makes_way(at)
            && (self.makes_way(occupant) || (occupant == PLAYER && self.is_dead_end(wanted)));
        let aside = match occupant_yields {
            true => None,
            // The player is never moved through a wall.
            false if at == PLAYER => {
                (self.roomiest_neighbour(wanted)).or_else(|| self.free_tile_in_reach(wanted))
            }
            false => (self.free_tile_in_reach(wanted)).or_else(|| self.free_tile_near(wanted)),
        };
        if let Some(aside) = aside {
            let id = self.state.characters[at].id().clone();
            self.displaced.push(Displaced { id, wanted });
            self.state.characters[at].put(aside);
        }
        self.count(at, 1);
        if aside.is_none() && (at == PLAYER || occupant_yields) {
            self.resettle(occupant);
        }
    }

    /// Moves apart any characters that share a tile, as those of a new or edited map may.
    pub(super) fn separate(&mut self) {
        for at in (PLAYER + 1..self.state.characters.len()).rev() {
            let character = &self.state.characters[at];
            let is_shared = |tile| self.crowd_on(tile) > 1 && self.rival_for(tile, at).is_some();
            if is_shared(character.tile()) || is_shared(character.destination()) {
                self.resettle(at);
            }
        }
    }

    /// Gives displaced characters the tiles that have come free, so that a script can swap two.
    pub(super) fn return_displaced(&mut self) {
        while let Some(index) = (self.displaced.iter()).position(|it| !self.is_taken(it.wanted)) {
            let Displaced { id, wanted } = self.displaced.remove(index);
            if let Some(&at) = self.index.get(&id) {
                self.count(at, -1);
                self.state.characters[at].tile = wanted;
                self.count(at, 1);
            }
        }
    }

    fn resettle(&mut self, at: usize) {
        self.count(at, -1);
        let character = &mut self.state.characters[at];
        character.put(character.tile());
        self.settle(at);
    }

    /// Who else is on the tile or is stepping onto it, and cannot share it with this character.
    fn rival_for(&self, tile: Tile, at: usize) -> Option<usize> {
        let characters = &self.state.characters;
        if self.crowd_on(tile) == 0 || !self.is_obstacle(&characters[at]) {
            return None;
        }
        // Games park actors inside walls, and stack props there.
        let is_solid = self.cell(tile).is_some_and(|cell| cell.is_solid());
        (0..characters.len()).find(|&other| {
            other != at
                && characters[other].takes_up(tile)
                && self.is_obstacle(&characters[other])
                && (!is_solid || at == PLAYER || other == PLAYER)
        })
    }

    /// Whether the tile has one way out, which leads to a free tile and back.
    fn is_dead_end(&self, tile: Tile) -> bool {
        let mut ways = Heading::ALL
            .into_iter()
            .filter(|&way| self.can_step(tile, way));
        let (Some(way), None) = (ways.next(), ways.next()) else {
            return false;
        };
        self.free_tile_in_reach(tile) == Some(tile.step(way))
    }

    /// Where a wanderer happens to be must not change where a script's characters end up.
    fn makes_way(&self, at: usize) -> bool {
        let character = &self.state.characters[at];
        at != PLAYER && matches!(character.habit, Habit::Wander { .. }) && !character.is_walking()
    }

    /// The free tile next to `start` from which the most tiles can be reached without passing it.
    fn roomiest_neighbour(&self, start: Tile) -> Option<Tile> {
        const ENOUGH_TILES: usize = 64;

        let steps = |&tile: &Tile| {
            let ways = Heading::ALL
                .into_iter()
                .filter(move |&way| self.can_step(tile, way));
            ways.map(move |way| tile.step(way))
        };
        let two_way = steps(&start).filter(|&tile| {
            let back = tile.towards(start);
            self.is_standing_room(tile) && back.is_some_and(|way| self.can_cross(tile, way))
        });
        two_way.min_by_key(|&tile| Reverse(bfs_reach(tile, steps).take(ENOUGH_TILES).count()))
    }

    /// The nearest tile to stand on from which one can walk to `start`, and back.
    fn free_tile_in_reach(&self, start: Tile) -> Option<Tile> {
        let (mut reached, mut next) = (vec![start], 0);
        while let Some(&tile) = reached.get(next) {
            for way in Heading::ALL {
                let beyond = tile.step(way);
                let is_two_way =
                    self.can_cross(tile, way) && self.can_cross(beyond, way.opposite());
                if !is_two_way
                    || beyond.distance(start) > SEARCH_RADIUS.into()
                    || reached.contains(&beyond)
                {
                    continue;
                }
                if self.is_standing_room(beyond) {
                    return Some(beyond);
                }
                reached.push(beyond);
            }
            next += 1;
        }
        None
    }

    /// The nearest tile to stand on, whatever lies between.
    fn free_tile_near(&self, start: Tile) -> Option<Tile> {
        let near = Area::around(start, SEARCH_RADIUS).tiles();
        (near.filter(|&tile| self.is_standing_room(tile))).min_by_key(|tile| tile.distance(start))
    }

    fn is_standing_room(&self, tile: Tile) -> bool {
        self.is_free(tile) && self.cell(tile).is_some_and(|it| it.endure == Sides::NONE)
    }
}
