//! What the search does to get from one state to the next.

use std::fmt;

use bevy::prelude::*;
use wayfarer_core::Id;
use wayfarer_tiles::Tile;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Move {
    pub line: String,
    pub kind: Kind,
    /// On a map: the tile of the player's region on which it is typed.
    pub stance: Option<Tile>,
    /// A line that reads better, and may do the same.
    pub alias: Option<String>,
    /// The direction of the door that it tries to open.
    pub opens: Option<Id>,
    /// The room that it leads to, if it is a [stroll](super::strolls).
    pub strolls_to: Option<Id>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    #[default]
    Plain,
    /// It drops, puts away or closes something, and is tried after the plain ones.
    Setback,
    /// A setback that cannot help to win.
    Futile,
    /// The player waits until night falls.
    Dusk,
    /// No move, but the clock set back to 0, to learn whether time alone has made a dead end.
    Rewind,
    /// No move, but the game's opening.
    Opening,
}

impl Move {
    pub fn of_kind(kind: Kind) -> Self {
        Self { kind, ..default() }
    }
}

/// As a doubt names it.
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            Kind::Opening => f.write_str("the opening"),
            Kind::Rewind => f.write_str("a frame at rest"),
            _ => write!(f, "`{}`", self.line),
        }
    }
}
