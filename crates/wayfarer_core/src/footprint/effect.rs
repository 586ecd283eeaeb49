//! What an action or a verb does.

use bevy::prelude::*;

use super::{Aspect, StatePart, Subject};
use crate::{EventKey, Id, Tile, Value};

/// An exact change that an action or a verb may make.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Effect {
    /// Gives the variable this value.
    Sets(Id, Value),
    /// Unsets the variable.
    Clears(Id),
    /// Adds to the variable, though the sum may stop at 0. It may fail if the variable holds
    /// anything but a whole number, or on overflow.
    Adds(Id, i64),

    /// Runs the event inside this one.
    Calls(EventKey),
    /// Starts the event, without waiting for it.
    Starts(EventKey),
    /// Cancels the event.
    Cancels(EventKey),
    /// Leaves the nearest `while` block.
    Breaks,
    /// Ends its event.
    Returns,
    /// Locks the controls until its event ends.
    LocksControls,
    /// Locks the controls beyond the end of its event.
    KeepsControlLock,
    /// Releases the locks.
    UnlocksControls,
    /// Runs the usual rule of the command that its event has taken, so it may do whatever the
    /// footprint of that command's verb allows.
    Proceeds,

    /// Moves a thing to a room, a holder, `player` or `storage`.
    Moves(Subject, Subject),
    /// Brings a monster into a room, active.
    Summons(Id, Subject),
    /// Opens a container, or with a direction, that door of a room. For a verb, the subject may be
    /// a door.
    Opens(Subject, Option<Id>),
    /// The reverse of [`Opens`](Self::Opens).
    Closes(Subject, Option<Id>),
    /// Reveals the room's hidden doors.
    Reveals(Id),
    /// Describes the player's room, where a monster may then spawn.
    Looks,
    /// Takes the player through a door.
    Goes,
    /// Puts the player in the room, and perhaps on a tile of it.
    Teleports(Id, Option<Tile>),
    /// Talks to the command's `{thing}`, which a `Talk` event may answer.
    Talks,
    /// Runs a battle, as the [`BattleMode`] says. What the battle changes must be declared too.
    RunsBattle,
    /// Lets a turn pass, with its fight and daylight.
    PassesTurn,
    /// Ends the game as won.
    Wins,
    /// Ends the game as lost.
    Loses,
}

/// How an action with [`Effect::RunsBattle`] is to play its battle. The solver sets it.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum BattleMode {
    /// Turn by turn, as in play.
    #[default]
    TurnByTurn,
    /// As one choice among the ways in which the battle can end.
    Outcomes,
}

const LOOK_READS: &[Aspect] = &[
    Aspect::Room,
    Aspect::Light,
    Aspect::Daytime,
    Aspect::Monster,
    Aspect::Outcome,
    Aspect::Chance,
];
const LOOK_WRITES: &[Aspect] = &[Aspect::Visited, Aspect::Score, Aspect::Monster];
/// Entering a room also sets its map up afresh.
const ENTRY_WRITES: &[Aspect] = &[
    Aspect::Room,
    Aspect::PreviousRoom,
    Aspect::Presence,
    Aspect::Position,
    Aspect::Facing,
    Aspect::Terrain,
    Aspect::Layers,
    Aspect::Screen,
];
const TURN_READS: &[Aspect] = &[Aspect::Room, Aspect::Light, Aspect::Monster];
const TURN_WRITES: &[Aspect] = &[
    Aspect::Turn,
    Aspect::Daytime,
    Aspect::Monster,
    Aspect::Outcome,
    Aspect::Events,
];

impl Effect {
    /// The event that it calls or starts.
    pub fn event_started(&self) -> Option<&EventKey> {
        match self {
            Self::Calls(event) | Self::Starts(event) => Some(event),
            _ => None,
        }
    }

    pub(super) fn parts_read(&self) -> Vec<StatePart> {
        // On a map, what arrives in the player's room appears near the player, and only a monster
        // that is next to the player fights.
        let with_position = |aspects| {
            let mut parts = of_anything(aspects);
            parts.push(Aspect::Position.of("player"));
            parts
        };
        match self {
            Self::Moves(_, to)
                if to
                    .id()
                    .is_some_and(|id| *id == "player" || *id == "storage") =>
            {
                Vec::new()
            }
            Self::Moves(..) | Self::Summons(..) => with_position(&[Aspect::Room]),
            Self::Goes | Self::Teleports(_, Some(_)) => of_anything(LOOK_READS),
            Self::Looks | Self::Teleports(_, None) => with_position(LOOK_READS),
            Self::PassesTurn => with_position(TURN_READS),
            _ => Vec::new(),
        }
    }

    pub(super) fn parts_written(&self) -> Vec<StatePart> {
        match self {
            Self::Sets(name, _) | Self::Clears(name) | Self::Adds(name, _) => {
                vec![Aspect::Variable.of(name)]
            }
            Self::Calls(_) | Self::Starts(_) | Self::Cancels(_) | Self::Breaks | Self::Returns => {
                vec![Aspect::Events.into()]
            }
            Self::LocksControls | Self::KeepsControlLock | Self::UnlocksControls => {
                vec![Aspect::Controls.into()]
            }
            Self::Proceeds => vec![Aspect::Command.into()],
            Self::Moves(thing, _) => [Aspect::Place, Aspect::Worn]
                .map(|aspect| aspect.of(thing.clone()))
                .into(),
            Self::Summons(monster, _) => vec![Aspect::Monster.of(monster)],
            Self::Opens(room, Some(_)) | Self::Closes(room, Some(_)) => {
                vec![Aspect::Doors.of(room.clone())]
            }
            Self::Opens(Subject::Thing, None) | Self::Closes(Subject::Thing, None) => {
                vec![
                    Aspect::Open.of(Subject::Thing),
                    Aspect::Doors.of(Subject::Here),
                ]
            }
            Self::Opens(item, None) | Self::Closes(item, None) => {
                vec![Aspect::Open.of(item.clone())]
            }
            Self::Reveals(room) => vec![Aspect::Doors.of(room)],
            Self::Looks => of_anything(LOOK_WRITES),
            Self::Goes | Self::Teleports(..) => of_anything(&[LOOK_WRITES, ENTRY_WRITES].concat()),
            Self::Talks | Self::RunsBattle => Vec::new(),
            Self::PassesTurn => of_anything(TURN_WRITES),
            Self::Wins | Self::Loses => vec![Aspect::Outcome.into()],
        }
    }
}

fn of_anything(aspects: &[Aspect]) -> Vec<StatePart> {
    aspects.iter().map(|&aspect| aspect.into()).collect()
}
