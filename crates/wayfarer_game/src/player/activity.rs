//! The state machine of the player on a map. Only [`advance`] changes it in play.
//!
//! | From | Cue | If | To | Effect |
//! |---|---|---|---|---|
//! | any | `TeleportRuns` | | `Teleporting` | |
//! | `Teleporting` | `TeleportEnded` | | `Idle` | the fade is cleared |
//! | `Teleporting` | `EventsRan` | its action did not run | `Idle` | the fade is cleared |
//! | `Leaving` | `InputRead` | the fade is over | `Arriving` | the player goes through; fade in |
//! | `Arriving` | `InputRead` | the fade is over | `Idle` | the fade is cleared |
//! | others | `WalkBegan` | | `Walking` | |
//! | others | `RoomEntered` | | `Idle` | |
//! | others | `Steered` | not led to a door under a lock | `Idle` | |
//! | others | `Stepped` | onto a door | `AtDoor` | |
//! | others | `Stepped` | a script made the step | `Idle` | |
//! | others | `EventsRan` | the player chose to step onto a door or pushes on from one, is free, and awaits no scene | `Leaving` | fade out |
//! | others | `Encounter` | the player has chosen steps or a door to go | `Idle` | the walk and its typed line end |
//! | `Walking`, `AtDoor` | `InputRead` | the game is over, or the controls are locked (unless led to a door) | `Idle` | |
//! | `Walking` | `InputRead` | as the next, but the player stands on the door that the walk was for | `Leaving` | fade out |
//! | `Walking` | `InputRead` | the walk has ended, and no scene or dialogue is awaited | `Idle` | its [`AfterWalk`], or a refusal |
//! | `AtDoor` | `InputRead` | no scene or dialogue is awaited | `Leaving`, or `Idle` if the player is off the door, or was led back to one that [refuses them](door_tries) | fade out |
//!
//! "Others" are `Idle`, `Walking` and `AtDoor`. Any other pair changes nothing.

use std::{mem, time::Duration};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::{ControlLock, CurrentRoom, Id};
use wayfarer_events::{
    EventEngine,
    internal::{Scene, SceneInternals},
};
use wayfarer_tiles::{Board, Colour, Goal, Stage, StepCause, Tile, internal::BoardInternals};
use wayfarer_world::{
    Object, intercept,
    internal::{drop_rest_of_line, pass_into},
    rules,
};

use super::{
    commands::{self, AfterWalk},
    door_tries::{self, DoorTries},
    locks::{self, is_free},
};
use crate::maps::layout;

/// How long each half of the fade at a door takes.
const DOOR_FADE: Duration = Duration::from_millis(200);

/// What the player is doing on a map, besides steering.
#[derive(Resource, Clone, Default, PartialEq)]
pub(crate) enum PlayerActivity {
    #[default]
    Idle,
    /// On a walk that was typed, or that a click on something began.
    Walking {
        goal: Goal,
        then: AfterWalk,
        /// The player set off during the current scene, and so does not wait for it.
        ignores_scene: bool,
    },
    /// Standing on a door, so that the events of its tile can run first.
    AtDoor {
        tile: Tile,
        /// A script led the player here, so a control lock only delays the going through.
        is_led: bool,
        ignores_scene: bool,
    },
    /// Fading out at a door of this room.
    Leaving(Id, DoorTarget),
    /// Fading in after a door.
    Arriving,
    /// In a `transition_teleport`.
    Teleporting {
        /// Whether the action has run on this frame. After an edit, a save may lack the action.
        has_run: bool,
    },
}

/// Where a door leads.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum DoorTarget {
    /// The exit of the room in this direction.
    Exit(Id),
    /// This room, without an exit.
    To(Id),
}

/// Something that has happened, and may change the [`PlayerActivity`].
pub(crate) enum Cue {
    /// Once a frame, when its input has been dealt with.
    InputRead,
    /// Once a frame, after the events and before anyone moves.
    EventsRan,
    /// The player pressed a direction key or clicked.
    Steered,
    /// The board has sent the player on this walk.
    WalkBegan(Goal, AfterWalk),
    Stepped(StepCause),
    /// A monster has appeared in the player's room.
    Encounter,
    RoomEntered,
    /// On each frame of a `transition_teleport`.
    TeleportRuns,
    TeleportEnded,
}

/// What a transition does to the game.
enum Effect {
    StopWalk,
    EndWalk(Goal, AfterWalk),
    FadeOut,
    GoThrough(Id, DoorTarget),
    ClearFade,
}

impl PlayerActivity {
    pub fn is_changing_room(&self) -> bool {
        matches!(
            self,
            Self::Leaving(..) | Self::Arriving | Self::Teleporting { .. }
        )
    }

    /// A walk waits for the events that it sets off, so it does what its steps would do one by one.
    /// It does not wait for a scene that loops, which may itself be waiting for the player.
    pub(super) fn awaits_scene(&self, world: &World) -> bool {
        !self.ignores_scene().unwrap_or(true) && scene(world) == Scene::Playing
    }

    /// `None` unless the player is on a walk or at a door.
    fn ignores_scene(&self) -> Option<bool> {
        match *self {
            Self::Walking { ignores_scene, .. } | Self::AtDoor { ignores_scene, .. } => {
                Some(ignores_scene)
            }
            _ => None,
        }
    }
}

/// Makes the transition that `cue` calls for, and then derives the locks from the new activity.
pub(crate) fn advance(world: &mut World, cue: Cue) {
    let activity = mem::take(&mut *world.resource_mut::<PlayerActivity>());
    let is_new_room = matches!(cue, Cue::RoomEntered);
    let (next, effect) = transition(world, activity, cue);
    if world.resource::<DoorTries>().0 > 0 && (is_new_room || is_left_in_peace(world, &next)) {
        *world.resource_mut() = DoorTries(0);
    }
    *world.resource_mut() = next;
    if let Some(effect) = effect {
        apply(world, effect);
    }
    locks::derive(world);
}

fn is_left_in_peace(world: &World, activity: &PlayerActivity) -> bool {
    *activity == PlayerActivity::Idle
        && scene(world) != Scene::Playing
        && !intercept::is_held(world)
}

type Transition = (PlayerActivity, Option<Effect>);

fn transition(world: &World, activity: PlayerActivity, cue: Cue) -> Transition {
    use PlayerActivity::*;

    let board = world.resource::<Board>();
    let has_faded = || world.resource::<Stage>().fade.is_settled();
    let is_in_scene = || scene(world) != Scene::None;
    match (activity, cue) {
        (_, Cue::TeleportRuns) => (Teleporting { has_run: true }, None),
        (Teleporting { has_run: true }, Cue::EventsRan) => (Teleporting { has_run: false }, None),
        (Teleporting { .. }, Cue::EventsRan | Cue::TeleportEnded) => {
            (Idle, Some(Effect::ClearFade))
        }
        (Leaving(room, target), Cue::InputRead) if has_faded() => {
            (Arriving, Some(Effect::GoThrough(room, target)))
        }
        (Arriving, Cue::InputRead) if has_faded() => (Idle, Some(Effect::ClearFade)),
        (activity, _) if activity.is_changing_room() => (activity, None),

        (_, Cue::WalkBegan(goal, then)) => {
            let ignores_scene = is_in_scene();
            (
                Walking {
                    goal,
                    then,
                    ignores_scene,
                },
                None,
            )
        }
        (activity @ AtDoor { is_led: true, .. }, Cue::Steered) if !is_free(world) => {
            (activity, None)
        }
        (_, Cue::Steered | Cue::RoomEntered) => (Idle, None),
        (activity, Cue::Stepped(cause)) => {
            let (tile, is_led) = (board.player().tile(), cause == StepCause::Scripted);
            let ignores_scene = !is_led && activity.ignores_scene().unwrap_or_else(is_in_scene);
            match layout::door_at(world, tile) {
                Some(_) => (
                    AtDoor {
                        tile,
                        is_led,
                        ignores_scene,
                    },
                    None,
                ),
                None if is_led => (Idle, None),
                None => (activity, None),
            }
        }
        (activity, Cue::EventsRan) if enters_door(world, &activity) => {
            leave(world).unwrap_or((activity, None))
        }
        (Idle | Walking { .. }, Cue::Encounter) if board.is_player_on_chosen_walk() => {
            (Idle, Some(Effect::StopWalk))
        }
        (AtDoor { is_led: false, .. }, Cue::Encounter) => (Idle, Some(Effect::StopWalk)),
        (activity @ (Walking { .. } | AtDoor { .. }), Cue::InputRead) => go_on(world, activity),
        (activity, _) => (activity, None),
    }
}

/// Keeps a walk, or a wait at a door, for another frame, or ends it.
fn go_on(world: &World, mut activity: PlayerActivity) -> Transition {
    use PlayerActivity::*;

    let player = world.resource::<Board>().player();
    let is_led = matches!(activity, AtDoor { is_led: true, .. });
    if rules::outcome(world).is_some() || (world.resource::<ControlLock>().is_locked() && !is_led) {
        return (Idle, None);
    }
    if let Walking { ignores_scene, .. } | AtDoor { ignores_scene, .. } = &mut activity {
        *ignores_scene &= scene(world) != Scene::None;
    }
    // The rest of a chosen walk must not carry the player over a door.
    let has_steps_left = player.is_walking() && (is_led || matches!(activity, Walking { .. }));
    // A step lasts until events have seen it, since they may lock the controls.
    let is_moving = has_steps_left || player.step_phase().is_some();
    if is_moving || !is_free(world) || activity.awaits_scene(world) || intercept::has_command(world)
    {
        return (activity, None);
    }
    let is_on = |tile| player.tile() == tile;
    let exit = || layout::door_at(world, player.tile())?.direction.as_ref();
    if is_led && exit().is_some_and(|direction| !door_tries::may_try(world, direction)) {
        return (Idle, None);
    }
    match activity {
        AtDoor { tile, .. }
        | Walking {
            goal: Goal::Tile(tile),
            then: AfterWalk::TakeDoor,
            ..
        } if is_on(tile) => leave(world).unwrap_or_default(),
        Walking { goal, then, .. } => (Idle, Some(Effect::EndWalk(goal, then))),
        _ => (Idle, None),
    }
}

/// Whether the player has just chosen to step onto a door, or pushes on from one, and may go through.
fn enters_door(world: &World, activity: &PlayerActivity) -> bool {
    let board = world.resource::<Board>();
    let cause = board.player().just_stepped();
    let has_stepped = matches!(cause, Some(StepCause::Chosen | StepCause::Pushed))
        && *activity != PlayerActivity::Idle;
    (has_stepped || board.just_bumped().is_some())
        && is_free(world)
        && !activity.awaits_scene(world)
}

/// Begins to leave by the door that the player stands on, if there is one.
fn leave(world: &World) -> Option<Transition> {
    let door = layout::door_at(world, world.resource::<Board>().player().tile())?;
    let exit = door.direction.clone().map(DoorTarget::Exit);
    let target = exit.or(door.to.clone().map(DoorTarget::To))?;
    let room = world.resource::<CurrentRoom>().id()?.clone();
    Some((PlayerActivity::Leaving(room, target), Some(Effect::FadeOut)))
}

fn apply(world: &mut World, effect: Effect) {
    let fade_to = |world: &mut World, colour, length| {
        world.resource_mut::<Stage>().fade.change_to(colour, length);
    };
    match effect {
        Effect::StopWalk => {
            if let Ok(player) = world.resource_mut::<Board>().character_mut("player") {
                player.stop();
            }
            drop_rest_of_line(world);
        }
        Effect::EndWalk(goal, then) => commands::end_walk(world, &goal, then),
        Effect::FadeOut => fade_to(world, Colour::BLACK, DOOR_FADE),
        Effect::GoThrough(room, target) => {
            // A script may have sent the player elsewhere during the fade.
            if world.resource::<CurrentRoom>().id() == Some(&room) {
                go_through(world, target);
            }
            fade_to(world, Colour::default(), DOOR_FADE);
        }
        Effect::ClearFade => fade_to(world, Colour::default(), Duration::ZERO),
    }
}

fn go_through(world: &mut World, target: DoorTarget) {
    match target {
        // As a command, so that monsters, vetoes and `Command` events have their say.
        DoorTarget::Exit(direction) => {
            let DoorTries(tries) = *world.resource();
            *world.resource_mut() = DoorTries(tries.saturating_add(1));
            commands::give(world, "go", Object::Direction(direction));
        }
        DoorTarget::To(room) => {
            if let Some(room) = rules::room(world, &room) {
                pass_into(world, room);
            }
        }
    }
}

fn scene(world: &World) -> Scene {
    world.resource::<EventEngine>().scene()
}
