//! Lets the player step back out of a trap, such as a ledge with someone standing below it.

use pathfinding::directed::bfs::{bfs_loop, bfs_reach};
use wayfarer_core::Heading;

use super::{Board, Mark, PLAYER, path::LONGEST_SLIDE};
use crate::Tile;

impl Board {
    /// Whether every walk of the player's from this tile ends where they can go no further.
    pub(super) fn is_trap(&self, start: Tile) -> bool {
        let successors = |&tile: &Tile| {
            let ends = Heading::ALL.map(|way| self.end_of_step(tile, way));
            ends.into_iter().filter(move |&end| end != tile)
        };
        let is_conveyor =
            |tile: Tile| (Heading::ALL.into_iter()).all(|way| self.push_from(tile, way).is_some());
        let can_return = |tile: Tile| {
            !is_conveyor(tile)
                && successors(&tile).any(|next| successors(&next).any(|back| back == tile))
        };
        // The first test ends within a few tiles on open ground, so the second is rarely needed.
        !bfs_reach(start, successors).any(|tile| self.is_exit(tile) || can_return(tile))
            && (is_conveyor(start) || bfs_loop(&start, successors).is_none())
    }

    /// Notes a step that the player has just finished, if they may need to take it back.
    pub(super) fn remember_step(&mut self, from: Tile, heading: Heading) {
        let to = from.step(heading);
        self.state.characters[PLAYER].way_back.push(from);
        let is_retreat = self.can_retreat(from, heading);
        let may_strand = self.push_from(to, heading).is_some() || self.is_trap(to);
        let player = &mut self.state.characters[PLAYER];
        let earlier = player.way_back.iter().position(|&tile| tile == to);
        let kept = earlier.unwrap_or(player.way_back.len());
        player.way_back.truncate(if may_strand { kept } else { 0 });
        // The ground would only push the player back into the trap, so it must let go.
        if is_retreat {
            player.slid = LONGEST_SLIDE;
        }
    }

    /// Where the player comes to rest after trying one step, and whatever pushes follow it.
    fn end_of_step(&self, mut tile: Tile, mut way: Heading) -> Tile {
        for slid in 0..u16::MAX {
            let next = tile.step(way);
            let is_blocked = self.is_taken(next) && !self.player().takes_up(next);
            if is_blocked || !self.can_cross(tile, way) {
                break;
            }
            tile = next;
            match self.push_from(tile, way) {
                Some(push) if !self.is_exit(tile) && !self.ends_slide(tile, push, slid) => {
                    way = push
                }
                _ => break,
            }
        }
        tile
    }

    fn is_exit(&self, tile: Tile) -> bool {
        self.mark(tile) == Some(Mark::Exit)
    }
}

/// Says where the player may step back out of a trap.
#[easy_ext::ext(RetreatInternals)]
pub impl Board {
    /// Whether the player, standing on `from`, may step against a one-way tile and stay there. They
    /// may if there is no other way on, and they came to `from` by the reverse of this step.
    fn can_retreat(&self, from: Tile, heading: Heading) -> bool {
        let (behind, back) = (from.step(heading), heading.opposite());
        let player = self.player();
        let onward = player.way_back.iter().skip(1).chain([&player.tile]);
        let mut steps_taken = player.way_back.iter().zip(onward);
        steps_taken.any(|step| step == (&behind, &from))
            && (!self.can_cross(from, heading) || self.push_from(behind, heading) == Some(back))
            && self.cell(behind).is_some_and(|cell| !cell.is_solid())
            && self.is_trap(from)
    }
}
