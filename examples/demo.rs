//! The Borrowed Light, a ten-minute adventure.
//!
//! The game is the data in `assets/demo`. Rust adds one action, the lighthouse's beam.

#[path = "demo/beam.rs"]
mod beam;

use bevy::{prelude::*, sprite::Anchor};
use bevy_wayfarer::{prelude::*, tiles::Board, view};

fn main() -> AppExit {
    App::new()
        .add_plugins((
            window_plugins(),
            WayfarerPlugins,
            WayfarerViewPlugins,
            TiledBlendingPlugin,
        ))
        .add_plugins((beam::plugin, DebugOverlayPlugin))
        .add_observer(draw_beam)
        .load_game("demo/main.game.ron")
        .run()
}

/// Drawing stays out of the action, so that the game also runs without a window.
fn draw_beam(
    added: On<Add, beam::Beam>,
    mut beams: Query<(&beam::Beam, &mut Transform)>,
    board: Res<Board>,
    assets: Res<AssetServer>,
    mut commands: Commands,
) -> Result {
    let (beam, mut transform) = beams.get_mut(added.entity)?;
    let map = board.map().ok_or("the beam needs a map")?;
    transform.translation = view::tile_centre(map, beam.tile).extend(view::depth::LIGHT + 1.0);
    let picture = Sprite::from_image(assets.load("demo/effects/beam.png"));
    commands
        .entity(added.entity)
        .insert((picture, Anchor::CENTER_LEFT));
    Ok(())
}
