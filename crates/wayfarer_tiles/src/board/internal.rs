//! What the game crate and the solver need of the board.

use wayfarer_core::Id;

use super::{Board, Goal, Habit, MapCharacter, Mark, PLAYER, Pause, StepCause, terrain::Changes};
use crate::Tile;

/// All that decides where the player can walk on a given map.
#[derive(Clone, Debug, PartialEq)]
pub struct Obstacles {
    changes: Changes,
    marks: Vec<(Tile, Mark)>,
    standing: Vec<Tile>,
    way_back: Vec<Tile>,
}

/// Tells the solver who roams.
#[easy_ext::ext(MapCharacterInternals)]
pub impl MapCharacter {
    /// Whether it moves by itself.
    fn roams(&self) -> bool {
        matches!(
            self.habit,
            Habit::Wander { .. } | Habit::Patrol(_) | Habit::Follow
        )
    }
}

/// Steers the board from outside, and says what is in the way.
#[easy_ext::ext(BoardInternals)]
pub impl Board {
    /// The tile that the player has just walked into in vain. Like
    /// [`MapCharacter::just_stepped`], it holds for one frame, and a
    /// key that stays down does not repeat it.
    fn just_bumped(&self) -> Option<Tile> {
        self.state.control.bumped
    }

    /// Tells whether the player has a way to a goal, for many goals at the cost of one.
    fn way_finder(&self) -> impl FnMut(&Goal) -> bool {
        self.shared_search()
    }

    /// Puts a character after all others, in place of any with its id, and on its tile whoever is there.
    fn put_last(&mut self, character: MapCharacter) {
        if self.remove(character.id()).is_ok() {
            self.state.characters.push(character);
            self.rebuild_indices();
        }
    }

    /// Replaces the marks. They are not saved: their owner sets them again from its own state.
    fn set_marks(&mut self, marks: impl IntoIterator<Item = (Tile, Mark)>) {
        self.marks.clear();
        self.marks.extend(marks);
    }

    /// From now on no one acts by habit, and those who would roam are in no one's way.
    fn still_habits(&mut self) {
        self.is_still = true;
    }

    /// Whether someone other than the player stands on the tile, and will go on doing so.
    fn is_blocked(&self, tile: Tile) -> bool {
        self.standing().any(|other| other == tile)
    }

    /// What is in the player's way.
    fn obstacles(&self) -> Obstacles {
        let mut marks: Vec<_> = self.marks.iter().map(|(&at, &mark)| (at, mark)).collect();
        marks.sort_unstable_by_key(|&(tile, _)| tile);
        Obstacles {
            changes: self.state.changes.clone(),
            marks,
            way_back: self.player().way_back.clone(),
            standing: self.standing().collect(),
        }
    }

    /// Replaces the pause. It is not saved: its owner sets it on every frame.
    fn set_pause(&mut self, pause: Pause) {
        self.pause = pause;
    }

    /// Whether the player is talking to this character, or is near enough to begin on this frame.
    fn may_be_in_talk(&self, id: &Id) -> bool {
        let is_near = |it: &MapCharacter| it.tile().distance(self.player().tile()) <= 2;
        self.pause.talking_to.as_ref() == Some(id) || self.character(id).is_some_and(is_near)
    }

    /// Lets a talk with this character hold up its scripted walk, for this frame.
    fn let_talk_interrupt(&mut self, id: &Id) {
        self.interruptible.push(id.clone());
    }

    /// Whether the player has steps to go on a walk that they chose.
    fn is_player_on_chosen_walk(&self) -> bool {
        let route = self.player().route.as_ref();
        route.is_some_and(|route| route.cause == StepCause::Chosen)
    }
}

impl Board {
    fn standing(&self) -> impl Iterator<Item = Tile> {
        let others = self.state.characters[PLAYER + 1..].iter();
        others
            .filter(|it| it.is_solid() && !it.roams())
            .map(MapCharacter::tile)
    }
}
