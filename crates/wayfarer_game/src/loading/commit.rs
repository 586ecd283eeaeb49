//! Makes a checked game the running one.

use bevy::prelude::*;
use wayfarer_core::{
    Catalogue, Chance, Diagnostic, Diagnostics, FilePlace, internal::CatalogueInternals,
    save::Snapshot,
};
use wayfarer_world::rules;

use super::analysis::CheckedGame;
use crate::{
    game::{Game, Opening},
    maps, player,
};

/// Starts the game on its first load. After an edit, the player goes on in the new version.
pub(super) fn commit(world: &mut World, checked: CheckedGame, problems: &mut Diagnostics) {
    let CheckedGame {
        path,
        title,
        written_title,
        theme,
        start,
        seed,
        mut own,
        ..
    } = checked;
    world
        .resource_mut::<Catalogue>()
        .set_wording(checked.wording);
    own.swap(world);
    rules::set_start_room(world, &start);
    problems.extend(checked.world.commit(world));
    if maps::are_enabled(world) {
        player::verbs::set_enabled(world, checked.maps.iter().next().is_some());
        checked.maps.commit(world, &path);
    }
    problems.extend(checked.script.install(world));

    if let Some(mut game) = world.get_resource_mut::<Game>() {
        (game.title, game.start, game.seed) = (title, start, seed);
        (game.written_title, game.theme) = (written_title, theme);
        return;
    }
    if let Some(seed) = seed {
        world.insert_resource(Chance::seeded(seed));
    }
    match Snapshot::capture(world) {
        Ok(beginning) => {
            world.insert_resource(Game {
                title,
                written_title,
                theme,
                path,
                start,
                seed,
                beginning,
            });
            world.trigger(Opening);
            world.flush();
            Game::begin(world);
        }
        Err(error) => {
            let message = format!("the game's first state must be one that can be saved: {error}");
            problems.push(Diagnostic::error(
                "unsavable",
                FilePlace::default(),
                message,
            ));
        }
    }
}
