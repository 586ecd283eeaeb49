//! The player's activity in a save, where it is two parts: a walk and a change of room.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::{
    Diagnostics, Id,
    internal::{Rebuild, init_saved, rebuild_on_restore},
    save::{SaveAppExt, SaveError, SavedPart},
};
use wayfarer_tiles::Goal;

use super::{
    activity::{DoorTarget, PlayerActivity},
    commands::AfterWalk,
    door_tries::DoorTries,
    locks,
    press::Press,
};

/// Format 1 says that a walk ignores the current scene by having `waited` this long for it.
const WAITED_OUT: Duration = Duration::from_secs(30);

pub(super) fn plugin(app: &mut App) {
    init_saved::<Press>(app, "wayfarer.press");
    init_saved::<DoorTries>(app, "wayfarer.door_tries");
    app.save_part::<WalkPart>("wayfarer.errand")
        .save_part::<TransitionPart>("wayfarer.transition");
    rebuild_on_restore(app, Rebuild::Locks, |world| {
        locks::derive(world);
        wayfarer_tiles::internal::mark_activity(world);
    });
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
struct WalkPart(Option<SavedWalk>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct SavedWalk {
    goal: Goal,
    then: AfterWalk,
    #[serde(default, skip_serializing_if = "Duration::is_zero")]
    waited: Duration,
    /// With `TakeDoorIfThere`: a script led the player to the door.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_led: bool,
}

impl SavedPart for WalkPart {
    fn capture(world: &World) -> Result<Self, SaveError> {
        let (goal, then, is_led, ignores_scene) = match world.resource::<PlayerActivity>().clone() {
            PlayerActivity::Walking {
                goal,
                then,
                ignores_scene,
            } => (goal, then, false, ignores_scene),
            PlayerActivity::AtDoor {
                tile,
                is_led,
                ignores_scene,
            } => (
                Goal::Tile(tile),
                AfterWalk::TakeDoorIfThere,
                is_led,
                ignores_scene,
            ),
            _ => return Ok(Self(None)),
        };
        let waited = if ignores_scene {
            WAITED_OUT
        } else {
            Duration::ZERO
        };
        Ok(Self(Some(SavedWalk {
            goal,
            then,
            waited,
            is_led,
        })))
    }

    fn restore(&self, world: &mut World, _: &mut Diagnostics) {
        let mut activity = world.resource_mut::<PlayerActivity>();
        match self.0.clone() {
            Some(SavedWalk {
                goal,
                then,
                waited,
                is_led,
            }) => {
                let ignores_scene = waited >= WAITED_OUT;
                *activity = match (goal, then) {
                    (Goal::Tile(tile), AfterWalk::TakeDoorIfThere) => PlayerActivity::AtDoor {
                        tile,
                        is_led,
                        ignores_scene,
                    },
                    (goal, then) => PlayerActivity::Walking {
                        goal,
                        then,
                        ignores_scene,
                    },
                };
            }
            None if activity.is_changing_room() => {}
            None => *activity = PlayerActivity::Idle,
        }
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
struct TransitionPart(Option<SavedTransition>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
enum SavedTransition {
    None,
    Scripted,
    Leaving(Id, DoorTarget),
    Arriving,
}

impl SavedPart for TransitionPart {
    fn capture(world: &World) -> Result<Self, SaveError> {
        Ok(Self(Some(match world.resource() {
            PlayerActivity::Teleporting { .. } => SavedTransition::Scripted,
            PlayerActivity::Leaving(room, target) => {
                SavedTransition::Leaving(room.clone(), target.clone())
            }
            PlayerActivity::Arriving => SavedTransition::Arriving,
            _ => SavedTransition::None,
        })))
    }

    fn restore(&self, world: &mut World, _: &mut Diagnostics) {
        let mut activity = world.resource_mut::<PlayerActivity>();
        *activity = match self.0.clone() {
            Some(SavedTransition::Scripted) => PlayerActivity::Teleporting { has_run: true },
            Some(SavedTransition::Leaving(room, target)) => PlayerActivity::Leaving(room, target),
            Some(SavedTransition::Arriving) => PlayerActivity::Arriving,
            _ if activity.is_changing_room() => PlayerActivity::Idle,
            _ => return,
        };
    }
}
