//! Makes a checked game the running one.

use bevy::prelude::*;
use wayfarer_core::{
    Catalogue, Chance, Diagnostic, Diagnostics, FilePlace,
    internal::{CatalogueInternals, Session},
    save::Snapshot,
};
use wayfarer_events::internal::EventFiles;
use wayfarer_world::{
    internal::{HidesScore, forget_world},
    rules,
};

use super::analysis::CheckedGame;
use crate::{game::Game, interface::Interface, maps, player};

/// After an edit, the player goes on in the new version.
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
    checked.interface.install(world);
    rules::set_start_room(world, &start);
    problems.extend(checked.world.commit(world));
    if maps::are_enabled(world) {
        player::verbs::set_enabled(world, checked.maps.iter().next().is_some());
        checked.maps.commit(world, &path);
    }
    problems.extend(EventFiles::install(world, checked.script));

    let mut session = world.resource_mut::<Session>();
    (session.title, session.seed) = (Some(title.clone()), seed);
    if let Some(mut game) = world.get_resource_mut::<Game>() {
        (game.title, game.written_title, game.theme) = (title, written_title, theme);
        return;
    }
    if let Some(seed) = seed {
        world.insert_resource(Chance::seeded(seed));
    }
    match Snapshot::capture(world) {
        Ok(_) => world.insert_resource(Game {
            title,
            written_title,
            theme,
            path,
        }),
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

/// Changes only the script, when nothing but a level's events has changed.
pub(super) fn commit_script(world: &mut World, checked: CheckedGame, problems: &mut Diagnostics) {
    checked.world.discard(world);
    problems.extend(EventFiles::install(world, checked.script));
}

/// Leaves the game that was loaded, and removes what the next one must not inherit.
pub(super) fn unload(world: &mut World) {
    if world.resource::<Session>().has_begun() {
        Session::leave(world);
    }
    if world.resource_mut::<Session>().seed.take().is_some() {
        world.insert_resource(Chance::default());
    }
    world.remove_resource::<Game>();
    world.remove_resource::<Interface>();
    world.remove_resource::<HidesScore>();
    world.resource_mut::<Catalogue>().forget_wording();
    forget_world(world);
}
