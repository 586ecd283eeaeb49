//! Joins maps to the world and to events.

mod commands;
mod errand;
mod files;
pub(crate) mod footprints;
mod layout;
mod map_events;
mod mentions;
mod params;
mod press;
mod scenery;
mod showing;
mod transition;
mod travel;
mod triggers;
mod words;

use bevy::prelude::*;
use wayfarer_core::{
    Activity, Catalogue, ControlLock, InterceptSystems, WayfarerSystems, save::Restored,
};
use wayfarer_events::{Dialogue, EventEngine, VocabularyAppExt};
use wayfarer_tiles::{Board, StepCause, TilesPlugin, TilesSystems};
use wayfarer_world::rules;

pub(crate) use commands::{answer_for_extra, talked_to};
pub(crate) use files::{MapFiles, MapSource};
pub(crate) use layout::{Draft, current as current_layout, figures};
pub(crate) use mentions::{Motion, OnMap};
pub use params::Who;
pub(crate) use scenery::is_solid;
pub(crate) use showing::tile_of;

use errand::Errand;
use press::Press;
use transition::Transition;

const WORDING: [(&str, &str); 10] = [
    ("map.word.interact", "interact"),
    ("map.word.face", "face"),
    ("map.no_way", "You can't get there from here."),
    ("map.nothing", "There is nothing there."),
    ("map.silent", "You get no answer."),
    ("shop.ware", "{item} ({price})"),
    ("shop.sold_out", "There is nothing left to buy."),
    ("shop.leave", "Leave"),
    ("shop.bought", "You buy the {item}, and have {money} left."),
    ("shop.too_dear", "You have only {money}."),
];

/// The name in which maps hold the controls and the prompt.
const HOLDER: &str = "map";

pub(crate) fn plugin(app: &mut App) {
    if !app.is_plugin_added::<TilesPlugin>() {
        app.add_plugins(TilesPlugin);
    }
    app.world_mut().resource_mut::<Catalogue>().define(WORDING);
    app.add_param_type::<Who>("character")
        .add_param_type::<params::NewId>("new_character")
        .add_plugins((
            errand::plugin,
            press::plugin,
            showing::plugin,
            transition::plugin,
            travel::plugin,
            triggers::plugin,
            words::plugin,
        ))
        .add_systems(
            Update,
            (
                (answer_player.in_set(WayfarerSystems::Intercept))
                    .after(InterceptSystems::Parse)
                    .before(InterceptSystems::Command),
                (showing::refresh.after(WayfarerSystems::Turn)).before(WayfarerSystems::Events),
                (prepare_to_move.in_set(WayfarerSystems::Movement)).before(TilesSystems::Move),
            ),
        )
        .add_observer(|_: On<Restored>, mut commands: Commands| commands.queue(hold));
}

fn answer_player(world: &mut World) {
    if world.resource::<Board>().map().is_some() {
        showing::refresh(world);
        answer_step(world);
        // First, so that it sees only what was typed, and not the commands that the others give.
        commands::answer(world);
        press::answer(world);
        errand::advance(world);
    }
    transition::advance_door(world);
}

/// A step that ended on the last frame is this frame's turn.
fn answer_step(world: &mut World) {
    let player = world.resource::<Board>().player();
    let (tile, cause) = (player.tile(), player.just_stepped());
    if !matches!(cause, Some(StepCause::Chosen | StepCause::Pushed)) {
        return;
    }
    let door = layout::door_at(world, tile);
    let is_exit = door.is_some_and(|door| door.direction.is_some());
    if door.is_some() {
        errand::wait_at_door(world, tile);
    }
    triggers::fire_step(world, tile);
    // Going through an exit is a turn of its own.
    if cause == Some(StepCause::Chosen) && !is_exit {
        rules::pass_turn(world);
    }
}

fn prepare_to_move(world: &mut World) {
    showing::refresh(world);
    press::expire(world);
    transition::end_if_orphaned(world);
    // Only now, so that an event on the door's tile can stop the player first.
    travel::take_door_underfoot(world);
    hold(world);
}

/// Whether the player may do anything on the map.
fn is_free(world: &World) -> bool {
    !world.resource::<ControlLock>().is_locked() && !is_paused(world)
}

fn is_paused(world: &World) -> bool {
    world.resource::<Dialogue>().current().is_some() || rules::outcome(world).is_some()
}

/// Tells the other plugins what follows from the saved state.
fn hold(world: &mut World) {
    let in_transition = world.resource::<Transition>().is_under_way();
    let is_busy = in_transition
        || world.contains_resource::<Errand>()
        || *world.resource::<Press>() == Press::Waiting;
    let paused = is_paused(world);
    let waits = errand::is_waiting(world) || errand::is_at_door(world);
    world
        .resource_mut::<ControlLock>()
        .set(HOLDER, in_transition);
    world.resource_mut::<Activity>().set(HOLDER, is_busy);
    world
        .resource_mut::<EventEngine>()
        .hold_triggers(in_transition);
    world.resource_mut::<Board>().set_paused(paused, waits);
}
