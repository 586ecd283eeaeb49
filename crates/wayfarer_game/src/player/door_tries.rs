//! Keeps a script from sending the player through the same door without end.
//!
//! Going through a door is the command `go`. An event that takes that command, and walks the player
//! off the door and back on, would otherwise set itself off again.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::{Id, footprint::Effect};
use wayfarer_events::summary::LineSummary;
use wayfarer_world::{Object, intercept::ParsedCommand};

use super::triggers;

const MOST_TRIES: u8 = 3;

/// How often a door has turned the player back since they were last left in peace.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct DoorTries(pub u8);

/// Whether a script that has led the player onto the exit in this direction sends them through.
pub(super) fn may_try(world: &World, direction: &Id) -> bool {
    match world.resource::<DoorTries>().0 {
        0 => true,
        tries => tries < MOST_TRIES && !is_barred(world, direction),
    }
}

/// Whether an event would take the `go` that can run again, and never lets it proceed.
fn is_barred(world: &World, direction: &Id) -> bool {
    let go = ParsedCommand::new(world, "go", &Object::Direction(direction.clone()));
    let proceeds = |line: &LineSummary| line.footprint.has_effect(&Effect::Proceeds);
    let mut events = (triggers(world).command_events)(world, &go).into_iter();
    let taker = events.find(|it| it.may_start).map(|it| it.event);
    taker.is_some_and(|event| !event.once && !event.lines.iter().any(proceeds))
}
