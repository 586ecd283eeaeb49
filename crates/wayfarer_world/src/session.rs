//! The world's part in beginning, saving and loading a game.

use bevy::prelude::*;
use wayfarer_core::{NarrateExt, NarrationKind, internal::SessionHooks};

use crate::{parser::Deferred, progress::SavedWorld, rules};

pub(crate) fn plugin(app: &mut App) {
    let mut hooks = app.world_mut().resource_mut::<SessionHooks>();
    hooks.turn = rules::turn;
    hooks.is_own_verb = crate::verbs::is_own_verb;
    hooks.describe_room = describe_room;
    hooks.drop_line = |world| Deferred::set(world, "");
    hooks.is_finished = |name, part| {
        name == SavedWorld::NAME
            && part
                .into_rust()
                .is_ok_and(|it: SavedWorld| it.is_finished())
    };
}

/// Puts the player in the first room, unless they are somewhere.
pub fn enter_start(world: &mut World) {
    if let (None, Some(start)) = (rules::player_room(world), rules::start_room(world)) {
        rules::begin(world, start).ok();
    }
}

/// Unlike `look`, this changes nothing, so that the game goes on just as it was.
fn describe_room(world: &mut World) {
    let Some(room) = rules::player_room(world) else {
        return;
    };
    if rules::is_dark(world, room) {
        return world.narrate_key(NarrationKind::Story, "world.look.dark", &[]);
    }
    let description = rules::description(world, room).unwrap_or_default();
    let description = rules::filled_text(world, room, description);
    world.narrate(NarrationKind::Story, description);
}
