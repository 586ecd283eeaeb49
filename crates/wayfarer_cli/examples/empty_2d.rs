//! An empty Bevy 2D app, beside which `.ci/web-size` measures the web runtime.

use bevy::prelude::*;

fn main() -> AppExit {
    App::new()
        .add_plugins(DefaultPlugins)
        .add_systems(Startup, |mut commands: Commands| {
            _ = commands.spawn(Camera2d)
        })
        .run()
}
