//! What the search does to get from one state to the next.

use bevy::prelude::*;
use wayfarer_core::{Heading, Id};
use wayfarer_tiles::Tile;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Move {
    pub line: String,
    pub kind: Kind,
    /// Whether it names several things.
    pub is_list: bool,
    /// On a map: the tile of the player's region on which it is typed.
    pub stance: Option<Tile>,
    /// The way that the player faces there, if that can matter.
    pub facing: Option<Heading>,
    /// Set if it is typed so late in the day that night falls during it.
    pub nightfall: Option<Box<Nightfall>>,
    /// A line that reads better, and may do the same.
    pub alias: Option<String>,
    /// The direction of the door that it tries to open.
    pub opens: Option<Id>,
    /// The room that it leads to, if it is a step that the [cache](super::door_cache) can hold.
    pub steps_to: Option<Id>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    #[default]
    Plain,
    /// It drops, puts away or closes something, and is tried after the plain ones.
    Setback,
    /// A setback that cannot help to win.
    Futile,
    /// No move, but the clock set back to 0, to learn whether time alone has made a dead end.
    Rewind,
    /// No move, but the game's opening.
    Opening,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Nightfall {
    /// The turn on which the move is typed.
    pub turn: u64,
    /// A line that passes a turn here and changes nothing else, with which to wait until then.
    /// Without one the move is *speculative*: some play may come to it that late, or none.
    pub wait: Option<String>,
}

impl Move {
    pub fn of_kind(kind: Kind) -> Self {
        Self { kind, ..default() }
    }

    pub fn of_line(line: impl Into<String>) -> Self {
        let line = line.into();
        Self { line, ..default() }
    }

    pub fn is_speculative(&self) -> bool {
        self.nightfall.as_ref().is_some_and(|it| it.wait.is_none())
    }
}
