//! What a condition asks.

use super::{Aspect, StatePart};
use crate::{Area, Comparison, Id, Value};

/// The exact question of a condition, from which the tools learn which differences matter.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Test {
    /// The variable is set, and is not `false`.
    IsTrue(Id),
    /// The variable has one of these values.
    OneOf(Id, Vec<Value>),
    /// A variable, the turn or the score compares so with a number. An unset variable is 0.
    Compares(StatePart, Comparison, Value),
    /// The player is in this room.
    InRoom(Id),
    /// The player has seen this room.
    Visited(Id),
    /// The player has this item.
    HasItem(Id),
    /// The item is directly in or on this room, holder, `player` or `storage`.
    ItemAt(Id, Id),
    /// This monster has not been killed.
    Alive(Id),
    /// The player is fighting a monster.
    InFight,
    /// The game has been won or lost.
    GameOver,
    /// The player may move.
    PlayerFree,
    /// The player has pressed the action key, and nothing else has answered.
    Pressed,
    /// The character is on one of these tiles.
    Stands(Id, TileSelector),
    /// The character faces one of these tiles.
    Faces(Id, TileSelector),
    /// The character has just stepped onto one of these tiles.
    Stepped(Id, TileSelector),
}

/// Some tiles of the player's map.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum TileSelector {
    /// All of them.
    All,
    /// Those in this area.
    Area(Area),
    /// Those with this key or surface.
    Labelled(Id),
    /// The one that this character is on.
    Under(Id),
}

impl Test {
    pub(super) fn parts_read(&self) -> Vec<StatePart> {
        match self {
            Self::IsTrue(name) | Self::OneOf(name, _) => vec![Aspect::Variable.of(name)],
            Self::Compares(part, ..) => vec![part.clone()],
            Self::InRoom(_) => vec![Aspect::Room.into()],
            Self::Visited(room) => vec![Aspect::Visited.of(room)],
            Self::HasItem(item) | Self::ItemAt(item, _) => vec![Aspect::Place.of(item)],
            Self::Alive(monster) => vec![Aspect::Monster.of(monster)],
            Self::InFight => [Aspect::Room, Aspect::Monster, Aspect::Position]
                .map(StatePart::from)
                .into(),
            Self::GameOver => vec![Aspect::Outcome.into()],
            Self::PlayerFree => [Aspect::Controls, Aspect::Dialogue, Aspect::Outcome]
                .map(StatePart::from)
                .into(),
            // Whether anything else answers depends on what is in front of the player.
            Self::Pressed => vec![
                Aspect::Command.into(),
                Aspect::Position.of("player"),
                Aspect::Facing.of("player"),
                Aspect::Place.into(),
            ],
            Self::Stands(who, tiles) | Self::Stepped(who, tiles) => tiles.parts_read(who),
            Self::Faces(who, tiles) => {
                let mut parts = tiles.parts_read(who);
                parts.push(Aspect::Facing.of(who));
                parts
            }
        }
    }
}

impl TileSelector {
    /// What decides whether `who` is on one of them.
    fn parts_read(&self, who: &Id) -> Vec<StatePart> {
        let whereabouts = |who: &Id| [Aspect::Presence.of(who), Aspect::Position.of(who)];
        let mut parts = Vec::from(whereabouts(who));
        match self {
            Self::All | Self::Area(_) => {}
            Self::Labelled(_) => parts.push(Aspect::Terrain.into()),
            Self::Under(other) => parts.extend(whereabouts(other)),
        }
        parts
    }
}
