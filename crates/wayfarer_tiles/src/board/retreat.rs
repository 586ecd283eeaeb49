//! Lets the player step back out of a trap, such as a ledge with someone standing below it.

use wayfarer_core::Heading;

use super::{Board, Mark};
use crate::Tile;

impl Board {
    /// Whether the player, standing on `from`, may take a step that a one-way tile forbids. They may
    /// if there is no way on from there, and the step is the reverse of one that leads there.
    #[doc(hidden)]
    pub fn can_retreat(&self, from: Tile, heading: Heading) -> bool {
        self.is_against_the_way(from, heading) && self.is_trap(from)
    }

    /// Whether the step is forbidden, and is the reverse of one that is allowed.
    pub(super) fn is_against_the_way(&self, from: Tile, heading: Heading) -> bool {
        let behind = from.step(heading);
        !self.can_cross(from, heading)
            && self.can_cross(behind, heading.opposite())
            && self.cell(behind).is_some_and(|cell| !cell.is_solid())
    }

    /// Whether every walk of the player's from this tile ends where no step can be taken.
    pub(super) fn is_trap(&self, start: Tile) -> bool {
        let is_blocked = |tile| self.is_taken(tile) && !self.player().takes_up(tile);
        let (mut reached, mut next) = (vec![start], 0);
        while let Some(&tile) = reached.get(next) {
            if self.mark(tile) == Some(Mark::Exit) {
                return false;
            }
            for way in Heading::ALL {
                let beyond = tile.step(way);
                if !self.can_cross(tile, way) || is_blocked(beyond) {
                    continue;
                }
                // Coming back to a tile shows that there is room to walk about.
                if reached.contains(&beyond) {
                    return false;
                }
                reached.push(beyond);
            }
            next += 1;
        }
        true
    }
}
