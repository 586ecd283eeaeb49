//! What a session asks of the plugins above it.

use bevy::prelude::*;
use ron::value::RawValue;

use crate::{Id, Intent};

/// Each hook belongs to one plugin. Its default suits a game without that one.
#[derive(Resource, Clone, Copy, Debug)]
pub struct SessionHooks {
    /// How many turns have passed.
    pub turn: fn(&World) -> u64,
    /// Whether the part of a save with this name says that the game had ended.
    pub is_finished: fn(&str, &RawValue) -> bool,
    /// Puts the player in the first room, unless they are somewhere.
    pub enter_start: fn(&mut World),
    /// Tells the player where they are, after a load or an undo.
    pub describe_room: fn(&mut World),
    /// Drops the commands of a typed line that are still to come.
    pub drop_line: fn(&mut World),
    /// Whether the game has a verb of its own that takes this word from `save` and the like.
    pub is_own_verb: fn(&World, &Id) -> bool,
    /// The options of the open choice.
    pub choices: fn(&World) -> &[String],
    /// Whether the intent picks one of those options.
    pub is_answer: fn(&World, &Intent) -> bool,
    /// Whether the game's rules let the player save or undo now, as the intent asks.
    pub allows: fn(&World, &Intent) -> bool,
    /// Gives the variables of a new game their present starting values.
    pub start_variables: fn(&mut World),
    /// Makes what was fired before the game began part of its first state.
    pub take_up_firings: fn(&mut World),
    /// Drops what was fired while the game was being left.
    pub drop_firings: fn(&mut World),
}

impl Default for SessionHooks {
    fn default() -> Self {
        Self {
            turn: |_| 0,
            is_finished: |_, _| false,
            enter_start: |_| {},
            describe_room: |_| {},
            drop_line: |_| {},
            is_own_verb: |_, _| false,
            choices: |_| &[],
            is_answer: |_, _| false,
            allows: |_, _| true,
            start_variables: |_| {},
            take_up_firings: |_| {},
            drop_firings: |_| {},
        }
    }
}

impl SessionHooks {
    pub(super) fn of(world: &World) -> Self {
        *world.resource()
    }
}
