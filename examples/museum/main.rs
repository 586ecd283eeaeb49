//! A game with its own states, menu, player and dialogue box, which adds only events and coroutines.

mod rules;
mod screen;

use bevy::prelude::*;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, rules::plugin, screen::plugin))
        .run()
}
