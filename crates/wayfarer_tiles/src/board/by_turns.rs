//! Steps that are taken at once, so that where they lead never depends on the frame rate.

use std::{mem, time::Duration};

use super::{Board, BoardError, Goal, StepCause, character::Step};
use crate::Tile;

impl Board {
    /// Takes a character one tile along a shortest way to `goal`, at once for the rules, and is drawn
    /// as a step. It ends any walk. Says whether there was a step to take.
    ///
    /// It goes round those who stand, unless it can be walked through. Wanderers are not in its way.
    pub fn step_towards(&mut self, id: &str, goal: &Goal) -> Result<bool, BoardError> {
        let at = self.find(id)?;
        let (from, is_solid) = (
            self.state.characters[at].destination(),
            self.state.characters[at].is_solid(),
        );
        let was_still = mem::replace(&mut self.is_still, true);
        let way = self.path(from, goal, is_solid);
        self.is_still = was_still;
        let Some(&heading) = way.iter().flatten().next() else {
            return Ok(false);
        };
        // Keeping the player's pace makes a chase look even.
        let length = self
            .player()
            .step
            .map_or(Duration::from_millis(250), |it| it.length);
        self.jump(at, from.step(heading));
        let character = &mut self.state.characters[at];
        (character.facing, character.left_foot) = (heading, !character.left_foot);
        character.glide = Some(Step {
            from,
            heading,
            cause: StepCause::Scripted,
            length,
            elapsed: Duration::ZERO,
            shown: Duration::ZERO,
        });
        Ok(true)
    }

    /// Whether no solid tile lies on the straight line between two tiles.
    pub fn is_in_sight(&self, from: Tile, to: Tile) -> bool {
        let (start, end) = (from.as_vec2(), to.as_vec2());
        let steps = (end - start).abs().max_element() as u32;
        (1..steps).all(|step| {
            let point = start.lerp(end, step as f32 / steps as f32).round();
            let cell = self.cell(Tile::new(point.x as i32, point.y as i32));
            cell.is_some_and(|it| !it.is_solid())
        })
    }

    /// Puts a character on a tile, whoever else is there.
    pub(super) fn jump(&mut self, at: usize, tile: Tile) {
        self.count(at, -1);
        self.state.characters[at].put(tile);
        self.count(at, 1);
    }
}
