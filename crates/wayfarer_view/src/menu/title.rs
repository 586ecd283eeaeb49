//! The screen that a game opens on.

use bevy::prelude::*;
use wayfarer_core::{Intent, Intents};
use wayfarer_game::Game;

use super::{Menus, Page};
use crate::ViewSystems;

/// Holds the game at its first frame behind its title: new game, continue, load, keys and quit.
#[derive(Debug, Default)]
pub struct TitleScreenPlugin;

impl Plugin for TitleScreenPlugin {
    fn build(&self, app: &mut App) {
        super::init(app);
        app.world_mut().resource_mut::<Menus>().open(Page::Title);
        app.add_systems(Update, note_edit.in_set(ViewSystems::Follow));
    }
}

/// The game behind the title screen began before its files or its language changed.
#[derive(Resource)]
pub(super) struct OpeningIsStale;

fn note_edit(game: If<Res<Game>>, mut commands: Commands) {
    if game.0.is_changed() && !game.0.is_added() {
        commands.insert_resource(OpeningIsStale);
    }
}

/// Uncovers the game that waits behind the title, or restarts it if it is out of date.
pub(super) fn begin(world: &mut World) {
    if world.contains_resource::<OpeningIsStale>() {
        world.resource_mut::<Intents>().send(Intent::Restart);
    } else {
        world.resource_mut::<Menus>().close();
    }
}
