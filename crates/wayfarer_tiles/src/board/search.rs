//! What a search of the game needs of the board. It is no stable API.

use wayfarer_core::Heading;

use super::{Board, Habit, MapCharacter, Mark, PLAYER, terrain::Changes};
use crate::Tile;

/// All that decides where the player can walk on a given map.
#[derive(Clone, Debug, PartialEq)]
pub struct Obstacles {
    changes: Changes,
    marks: Vec<(Tile, Mark)>,
    standing: Vec<Tile>,
}

impl MapCharacter {
    /// Whether it moves by itself.
    #[doc(hidden)]
    pub fn roams(&self) -> bool {
        matches!(self.habit, Habit::Wander { .. } | Habit::Patrol(_))
    }
}

#[doc(hidden)]
impl Board {
    /// From now on no one acts by habit, and those who would roam are in no one's way.
    pub fn still_habits(&mut self) {
        self.is_still = true;
    }

    /// Forgets what only changes the picture, and each facing for which `forgets_facing` holds.
    pub fn forget_looks(&mut self, forgets_facing: impl Fn(&MapCharacter) -> bool) {
        let state = &mut self.state;
        for character in &mut state.characters {
            (character.rest, character.fidget, character.left_foot) = (None, None, false);
            if forgets_facing(character) {
                character.facing = Heading::default();
            }
        }
        state.luck = None;
        if !state.characters.iter().any(MapCharacter::is_walking) {
            state.walks = 0;
        }
    }

    /// Whether someone other than the player stands on the tile, and will go on doing so.
    pub fn is_blocked(&self, tile: Tile) -> bool {
        self.standing().any(|other| other == tile)
    }

    /// What is in the player's way.
    pub fn obstacles(&self) -> Obstacles {
        let mut marks: Vec<_> = self.marks.iter().map(|(&at, &mark)| (at, mark)).collect();
        marks.sort_unstable_by_key(|&(tile, _)| tile);
        Obstacles {
            changes: self.state.changes.clone(),
            marks,
            standing: self.standing().collect(),
        }
    }

    fn standing(&self) -> impl Iterator<Item = Tile> {
        let others = self.state.characters[PLAYER + 1..].iter();
        others.filter(|it| !it.roams()).map(MapCharacter::tile)
    }
}
