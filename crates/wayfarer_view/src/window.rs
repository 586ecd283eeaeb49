#[cfg(target_family = "wasm")]
mod page;

use bevy::{app::PluginGroupBuilder, prelude::*, window::PrimaryWindow};
use wayfarer_core::Catalogue;
use wayfarer_game::Game;

/// What a window is called until its game has loaded.
const UNTITLED: &str = "Wayfarer";

/// Bevy's `DefaultPlugins`, set up for pixel art in a window of 1280 by 720.
///
/// Change any of them with [`set`](PluginGroupBuilder::set).
pub fn window_plugins() -> PluginGroupBuilder {
    let window = Window {
        title: UNTITLED.into(),
        resize_constraints: WindowResizeConstraints {
            min_width: 480.0,
            min_height: 360.0,
            ..default()
        },
        fit_canvas_to_parent: true,
        ..default()
    };
    let plugins = DefaultPlugins
        .set(ImagePlugin::default_nearest())
        .set(WindowPlugin {
            primary_window: Some(window),
            ..default()
        });
    #[cfg(target_family = "wasm")]
    let plugins = page::set_up(plugins);
    plugins
}

/// Names the window after the game.
#[derive(Debug, Default)]
pub struct WindowTitlePlugin;

impl Plugin for WindowTitlePlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(PostUpdate, name.run_if(resource_exists::<Game>));
    }
}

fn name(
    game: Res<Game>,
    catalogue: Res<Catalogue>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
) {
    if game.is_changed() || catalogue.is_changed() {
        let title = game.shown_title(&catalogue);
        #[cfg(target_family = "wasm")]
        page::set_title(&title);
        window
            .reborrow()
            .map_unchanged(|it| &mut it.title)
            .set_if_neq(title);
    }
}
