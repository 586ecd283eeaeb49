//! What fires a trigger.

use crate::{Area, Id};

/// What starts an event, if its conditions hold.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cause {
    /// Its conditions becoming true. They are asked on every frame.
    Rising,
    /// Its not running. Its conditions are asked on every frame.
    While,
    /// The player's arrival in its room.
    Enter,
    /// Another event, or Rust code.
    Called,
    /// The end of a turn.
    Turn,
    /// A command that matches one of these phrases. The event takes the place of its usual rule.
    Command(Vec<String>),
    /// Talking to this character.
    Talk(Id),
    /// The player's touching this character, or being caught by it.
    Touch(Id),
    /// The action key, pressed facing this area.
    Interact(Option<Area>),
    /// The player's step into this area, or with none, any step.
    Step(Option<Area>),
}

impl Cause {
    /// Whether the event takes a command or a press from the player, which nothing else then gets.
    pub fn takes_input(&self) -> bool {
        matches!(self, Self::Command(_) | Self::Talk(_) | Self::Interact(_))
    }

    /// Whether the event's conditions are asked on every frame.
    pub fn is_polled(&self) -> bool {
        matches!(self, Self::Rising | Self::While)
    }
}
