//! The player on a map: steps, presses, typed walks and doors.
//!
//! [`activity`] is the state machine. The other modules turn input into its cues, or follow from
//! its state.

pub(crate) mod activity;
pub(crate) mod commands;
mod door_tries;
mod input;
pub(crate) mod locks;
pub(crate) mod own_commands;
pub(crate) mod press;
mod saved;
pub(crate) mod verbs;

use bevy::prelude::*;
use wayfarer_core::{Catalogue, Id};
use wayfarer_events::summary::EventSummary;
use wayfarer_tiles::Tile;
use wayfarer_world::{intercept::ParsedCommand, internal::MatchedPhrase};

const WORDING: [(&str, &str); 3] = [
    ("map.no_way", "You can't get there from here."),
    ("map.nothing", "There is nothing there."),
    ("map.silent", "You get no answer."),
];

pub(crate) fn plugin(app: &mut App) {
    app.world_mut().resource_mut::<Catalogue>().define(WORDING);
    app.init_resource::<activity::PlayerActivity>()
        .add_plugins((input::plugin, saved::plugin, verbs::plugin));
}

/// How this module reaches the triggers, which are defined above it with the other words.
#[derive(Resource, Clone, Copy)]
pub(crate) struct Triggers {
    pub fire_step: fn(&mut World, Tile),
    /// This and the next two return whether an event started.
    pub fire_interact: fn(&mut World, Tile) -> bool,
    pub fire_talk: fn(&mut World, &Id) -> bool,
    pub fire_touch: fn(&mut World, &Id) -> bool,
    /// The character whose `Talk` event is playing.
    pub talking_to: fn(&World) -> Option<&Id>,
    pub command_events: for<'w> fn(&'w World, &ParsedCommand) -> Vec<CommandEvent<'w>>,
}

/// A `Command` event that has a phrase for a typed command.
pub(crate) struct CommandEvent<'w> {
    pub event: &'w EventSummary,
    /// Whether its conditions hold, chance aside.
    pub may_start: bool,
    pub phrases: Vec<MatchedPhrase>,
}

fn triggers(world: &World) -> Triggers {
    *world.resource()
}
