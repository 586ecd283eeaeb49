//! The actions, conditions and triggers that need `TilesPlugin`.

mod camera;
mod characters;
mod collision;
mod conditions;
mod effects;
mod functions;
mod movers;
mod params;
mod pictures;
mod schedule;
mod screen;
mod sound;
mod transition;
mod triggers;
mod walking;

use bevy::prelude::*;
use wayfarer_core::{
    Id,
    footprint::{Aspect, Footprint},
};
use wayfarer_events::VocabularyAppExt;
use wayfarer_tiles::{Board, BoardError, MapCharacter, Stage};

use crate::maps::sync;

pub(crate) fn plugin(app: &mut App) {
    app.add_param_type::<params::NewId>("new_character")
        .add_plugins((
            camera::plugin,
            characters::plugin,
            collision::plugin,
            conditions::plugin,
            effects::plugin,
            functions::plugin,
            movers::plugin,
            pictures::plugin,
            schedule::plugin,
            screen::plugin,
            sound::plugin,
            transition::plugin,
            triggers::plugin,
            walking::plugin,
        ));
}

/// The board, with whatever the script has done to the world so far.
fn board(world: &mut World) -> &mut Board {
    sync::refresh(world);
    world.resource_mut::<Board>().into_inner()
}

fn character<'w>(world: &'w mut World, id: &str) -> Result<&'w mut MapCharacter, BoardError> {
    board(world).character_mut(id)
}

/// The footprint of an action that fails unless the character `who` is on the map.
fn needs_character(who: &Id) -> Footprint {
    let footprint = Footprint::new();
    match who.as_str() {
        "player" => footprint,
        _ => footprint.reads(Aspect::Presence.of(who)).can_fail(),
    }
}

/// The footprint of an action that fails if it is off the map, or the room has none.
fn needs_map() -> Footprint {
    Footprint::new().reads(Aspect::Room).can_fail()
}

/// The stage of the player's room, even if the script has only just gone there.
fn stage(world: &mut World) -> &mut Stage {
    sync::refresh(world);
    world.resource_mut::<Stage>().into_inner()
}

/// Assigns, and says whether that changed anything.
fn set<T: PartialEq>(place: &mut T, value: T) -> bool {
    let changed = *place != value;
    *place = value;
    changed
}
