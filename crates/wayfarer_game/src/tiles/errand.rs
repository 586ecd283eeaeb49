//! A walk that the player has asked for, and what is to happen at its end.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::{
    Activity, ControlLock, Id, Intent, Intents, InterceptSystems, NarrateExt, NarrationKind,
    WayfarerSystems, save::SaveAppExt,
};
use wayfarer_tiles::{Board, Goal, StepCause, Tile, TilesSystems};
use wayfarer_world::{intercept, rules};

use super::{hold, is_free, press, showing::tile_of, travel};

/// How long an errand waits for a scene, which may itself be waiting for the player.
const PATIENCE: Duration = Duration::from_secs(30);

pub(super) fn plugin(app: &mut App) {
    let steers = |intents: Res<Intents>| {
        matches!(
            intents.current(),
            Some(Intent::Steer(Some(_)) | Intent::WalkTo(..))
        )
    };
    app.save_resource::<Errand>("wayfarer.errand").add_systems(
        Update,
        (change_of_mind.run_if(steers))
            .in_set(WayfarerSystems::Intercept)
            .after(InterceptSystems::Dialogue)
            .before(TilesSystems::Control),
    );
}

/// It exists while the player is on the way.
#[derive(Resource, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Errand {
    goal: Goal,
    then: Then,
    /// For the present scene, its dialogues aside.
    #[serde(default, skip_serializing_if = "Duration::is_zero")]
    waited: Duration,
}

impl Errand {
    fn new(world: &World, goal: Goal, then: Then) -> Self {
        // The player has chosen to walk during this scene.
        let waited = if is_in_scene(world) {
            PATIENCE
        } else {
            Duration::ZERO
        };
        Self { goal, then, waited }
    }
}

fn is_in_scene(world: &World) -> bool {
    world.resource::<Activity>().busy().contains(&"events")
}

/// An errand waits for the events that it sets off, so it does what its steps would do one by one.
pub(super) fn is_waiting(world: &World) -> bool {
    (world.get_resource::<Errand>()).is_some_and(|it| it.waited < PATIENCE) && is_in_scene(world)
}

fn count_wait(world: &mut World) {
    let waited = world.resource::<Errand>().waited;
    world.resource_mut::<Errand>().waited = match (is_in_scene(world), is_free(world)) {
        (false, _) => Duration::ZERO,
        (true, false) => waited,
        (true, true) => {
            (waited.saturating_add(world.resource::<Time<Virtual>>().delta())).min(PATIENCE)
        }
    };
}

/// Takes the door on `tile` once any scene that begins there is over, if the player is still on it.
pub(super) fn wait_at_door(world: &mut World, tile: Tile) {
    let mut errand = Errand::new(world, Goal::Tile(tile), Then::TakeDoorIfThere);
    errand.waited = (world.get_resource::<Errand>()).map_or(errand.waited, |it| it.waited);
    world.insert_resource(errand);
}

/// A held key, or the rest of a walk, must not carry the player over the door meanwhile.
pub(super) fn is_at_door(world: &World) -> bool {
    (world.get_resource::<Errand>()).is_some_and(|it| it.then == Then::TakeDoorIfThere)
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) enum Then {
    Nothing,
    Press,
    TakeDoor,
    TakeDoorIfThere,
    /// Carries out the command that needed the walk.
    Command(intercept::Command),
    /// As `Command`, once this character has turned to the player.
    Talk(Id, intercept::Command),
}

/// Sets off for the first of `goals` that has a way to it, or says that none has.
pub(super) fn begin(world: &mut World, goals: impl IntoIterator<Item = Goal>, then: Then) {
    let mut board = world.resource_mut::<Board>();
    let mut goals = goals.into_iter();
    match goals.find(|goal| board.walk_player(goal.clone()).is_some()) {
        Some(goal) => world.insert_resource(Errand::new(world, goal, then)),
        None => refuse(world),
    }
    hold(world);
}

pub(super) fn refuse(world: &mut World) {
    world.narrate_key(NarrationKind::Notice, "map.no_way", &[]);
}

/// Steering ends an errand. A click on something is a new one: to go and press the key at it.
fn change_of_mind(world: &mut World) {
    world.remove_resource::<Errand>();
    let (&Intent::WalkTo(tile), true) = (
        world
            .resource::<Intents>()
            .current()
            .unwrap_or(&Intent::Confirm),
        is_free(world),
    ) else {
        return;
    };
    let board = world.resource::<Board>();
    let things = rules::player_room(world).map_or(&[][..], |room| rules::contents(world, room));
    let has_item = things
        .iter()
        .any(|&it| rules::is_takable(world, it) && tile_of(world, it) == Some(tile));
    let goal = match board.character_at(tile) {
        Some(character) => Goal::Character(character.id().clone()),
        None if has_item || board.cell(tile).is_some_and(|it| it.is_solid()) => Goal::Beside(tile),
        None => return,
    };
    world.resource_mut::<Intents>().take();
    if world
        .resource_mut::<Board>()
        .walk_player(goal.clone())
        .is_some()
    {
        world.insert_resource(Errand::new(world, goal, Then::Press));
    }
}

pub(super) fn advance(world: &mut World) {
    if !world.contains_resource::<Errand>() {
        return;
    }
    count_wait(world);
    let player = world.resource::<Board>().player();
    // Events see the last step before the errand ends, and may lock the controls.
    let is_on_the_way =
        (player.is_walking() && !is_at_door(world)) || player.step_phase().is_some();
    let is_over = world.resource::<ControlLock>().is_locked()
        || rules::outcome(world).is_some()
        || player.just_stepped() == Some(StepCause::Scripted);
    let is_held = !is_free(world) || is_waiting(world) || intercept::has_command(world);
    if !is_over && (is_on_the_way || is_held) {
        return;
    }
    let Some(Errand { goal, then, .. }) = world.remove_resource().filter(|_| !is_over) else {
        return;
    };
    if !world.resource::<Board>().has_reached("player", &goal) {
        if then != Then::TakeDoorIfThere {
            refuse(world);
        }
        return;
    }
    match then {
        Then::Nothing => {}
        Then::Press => _ = press::press(world),
        Then::TakeDoor | Then::TakeDoorIfThere => travel::take_door(world),
        Then::Talk(id, command) => {
            press::turn_to_player(world, &id);
            intercept::offer(world, command);
        }
        Then::Command(command) => intercept::offer(world, command),
    }
}
