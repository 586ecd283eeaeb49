//! What the player's activity means for the other plugins. None of it is saved.

use bevy::prelude::*;
use wayfarer_core::{Activity, ControlLock, Id};
use wayfarer_events::{Dialogue, EventEngine, internal::EventEngineInternals};
use wayfarer_tiles::{
    Board, Goal,
    internal::{BoardInternals, Pause},
};
use wayfarer_world::rules;

use super::{activity::PlayerActivity, press::Press, triggers};

/// The name under which maps hold the control lock and the busy flag.
const HOLDER: &str = "map";

/// Whether the player may do anything on the map.
pub(crate) fn is_free(world: &World) -> bool {
    !world.resource::<ControlLock>().is_locked() && !is_paused(world)
}

fn is_paused(world: &World) -> bool {
    world.resource::<Dialogue>().current().is_some() || rules::outcome(world).is_some()
}

/// The character that the player has almost walked up to. It stops, or it might never be caught.
fn approached(world: &World) -> Option<&Id> {
    let PlayerActivity::Walking {
        goal: Goal::Character(id),
        ..
    } = world.resource()
    else {
        return None;
    };
    let board = world.resource::<Board>();
    (board.character(id)?.tile().distance(board.player().tile()) <= 2).then_some(id)
}

/// Recomputes the control lock, busy flag, trigger hold and board pause.
pub(super) fn derive(world: &mut World) {
    let activity = world.resource::<PlayerActivity>();
    let is_changing_room = activity.is_changing_room();
    let is_busy = match activity {
        PlayerActivity::Idle => *world.resource::<Press>() == Press::Waiting,
        // A kept lock may last for good, and the game must come to rest meanwhile.
        PlayerActivity::AtDoor { is_led: true, .. } => !world.resource::<ControlLock>().is_locked(),
        _ => true,
    };
    let is_paused = is_paused(world);
    let pause = Pause {
        habits: is_paused,
        player: is_paused
            || activity.awaits_scene(world)
            || matches!(activity, PlayerActivity::AtDoor { .. }),
        talking_to: (triggers(world).talking_to)(world)
            .or(approached(world))
            .cloned(),
    };
    world
        .resource_mut::<ControlLock>()
        .set(HOLDER, is_changing_room);
    world.resource_mut::<Activity>().set(HOLDER, is_busy);
    world
        .resource_mut::<EventEngine>()
        .hold_triggers(is_changing_room);
    world.resource_mut::<Board>().set_pause(pause);
}
