//! Tells the player when light comes to their room, or goes.
//!
//! A rule only notes the change. It is told once the command or the scene is over, so that
//! it follows their own words, and a change that is undone before then is not told at all.

use bevy::prelude::*;

use super::{Detail, describe_room, in_darkness, outcome, player_room, visited};
use crate::{parser::others_are_busy, progress::Progress, wording::say};

/// Runs `change`, and notes whether it has brought light to the player or taken it away.
pub(super) fn noting_light<R>(world: &mut World, change: impl FnOnce(&mut World) -> R) -> R {
    let was_dark = in_darkness(world);
    let result = change(world);
    if in_darkness(world) != was_dark {
        world.resource_mut::<Progress>().light_changed ^= true;
    }
    result
}

/// Whether a change of light has yet to be told.
pub fn is_light_change_untold(world: &World) -> bool {
    world.resource::<Progress>().light_changed
}

/// Says that the light has gone, or that it has come and what it shows.
pub fn tell_light_change(world: &mut World) {
    let is_due = std::mem::take(&mut world.resource_mut::<Progress>().light_changed);
    let Some(room) = player_room(world).filter(|_| is_due && outcome(world).is_none()) else {
        return;
    };
    if !in_darkness(world) {
        say(world, "world.look.light", &[]);
    }
    describe_room(world, room, Detail::Usual);
}

pub(super) fn tell_light_change_at_rest(world: &mut World) {
    if !others_are_busy(world) {
        tell_light_change(world);
    }
}

/// Dawn has its own message, so only a room that is new to the player is described.
pub(super) fn show_room_at_dawn(world: &mut World) {
    let is_new = |&room: &Entity| !visited(world, room) && !in_darkness(world);
    if let Some(room) = player_room(world).filter(is_new) {
        describe_room(world, room, Detail::Usual);
    }
}
