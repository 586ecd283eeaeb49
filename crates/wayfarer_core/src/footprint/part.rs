//! The parts into which footprints divide a game's state.

use crate::Id;

/// A kind of state. One that belongs to something, such as a variable or a room, is narrowed to
/// that by [`of`](Self::of).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Aspect {
    /// A variable's value.
    Variable,
    /// Which events are running, are waiting, or have run.
    Events,
    /// The open lines and choices.
    Dialogue,
    /// Whether the player's controls are locked.
    Controls,
    /// The command or key press that is being answered.
    Command,
    /// The answers of [`Chance`](crate::Chance).
    Chance,
    /// The player's language.
    Language,

    /// The room that the player is in.
    Room,
    /// The room that the player was in before.
    PreviousRoom,
    /// Whether a room has been seen lit.
    Visited,
    /// Which of a room's doors are closed or hidden.
    Doors,
    /// Whether a room needs a light by day.
    Dark,
    /// Where the player could see. No word writes it: it follows from the rooms, the time of day
    /// and the lights. Whatever brings it to the player's room may also visit and score that room,
    /// and need not declare so.
    Light,
    /// Where a thing is, through whatever holds it. Of a stack, how many are where. That a follower
    /// changes rooms with the player need not be declared.
    Place,
    /// Whether a container is open.
    Open,
    /// Whether an item is worn.
    Worn,
    /// Whether an item gives light.
    Shining,
    /// Whether a monster is alive and active, and which room it is in while it lives.
    Monster,
    /// The description of a room or thing.
    Description,
    /// How many turns have passed.
    Turn,
    /// Whether it is day or night, and what time it is.
    Daytime,
    /// The score, with the visits and hints that it has counted.
    Score,
    /// Whether the game has been won or lost.
    Outcome,

    /// Whether a character is on the map. One that appears brings its position, sprite and the like.
    Presence,
    /// A character's tile.
    Position,
    /// The way that a character faces.
    Facing,
    /// Whether a character wanders, patrols, follows or looks about, and can be walked through.
    Habit,
    /// A character's pace.
    Speed,
    /// A character's sprite sheet.
    Sprite,
    /// The collision and surfaces of the map.
    Terrain,
    /// Which layers of the map are shown.
    Layers,
    /// The camera, fades, emotes and all else that is only seen.
    Screen,
    /// The music.
    Music,

    /// A game's own state, by the name that it is saved under.
    Saved,
}

/// Whose state a [`StatePart`] is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Subject {
    /// Anyone's or anything's.
    Any,
    /// That of the variable, room, thing or character with this id.
    Id(Id),
    /// That of anyone or anything but the one with this id.
    AllBut(Id),
    /// That of the player's room.
    Here,
    /// In a verb's footprint: that of the command's `{thing}`.
    Thing,
    /// In a verb's footprint: that of the command's `{other}`.
    Other,
}

/// A piece of a game's state. An [`Aspect`] alone is that aspect of anything.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct StatePart {
    /// The kind of state.
    pub aspect: Aspect,
    /// Whose it is.
    pub subject: Subject,
}

impl Aspect {
    /// This aspect of one variable, room, thing or character.
    pub fn of(self, subject: impl Into<Subject>) -> StatePart {
        StatePart {
            aspect: self,
            subject: subject.into(),
        }
    }
}

impl Subject {
    /// The id, if it is known before play.
    pub fn id(&self) -> Option<&Id> {
        match self {
            Self::Id(id) => Some(id),
            _ => None,
        }
    }

    /// Whether it is, or in play could be, the one with this id.
    pub fn may_be(&self, id: &str) -> bool {
        match self {
            Self::Id(own) => *own == id,
            Self::AllBut(excepted) => *excepted != id,
            _ => true,
        }
    }
}

impl StatePart {
    /// Whether the two could be the same state.
    pub fn overlaps(&self, other: &Self) -> bool {
        let may_cover = |one: &Subject, other: &Subject| other.id().is_none_or(|id| one.may_be(id));
        self.aspect == other.aspect
            && may_cover(&self.subject, &other.subject)
            && may_cover(&other.subject, &self.subject)
    }
}

impl<T: Into<Id>> From<T> for Subject {
    fn from(id: T) -> Self {
        Self::Id(id.into())
    }
}

impl From<Aspect> for StatePart {
    fn from(aspect: Aspect) -> Self {
        aspect.of(Subject::Any)
    }
}
