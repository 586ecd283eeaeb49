//! The program that plays any game in a browser. The page says which.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_wayfarer::{prelude::*, rpg::RpgPlugin};

fn main() -> AppExit {
    let game = js_sys::Reflect::get(&js_sys::global(), &"wayfarerGame".into());
    let game = game.ok().and_then(|it| it.as_string());
    App::new()
        .add_plugins((
            window_plugins(),
            WayfarerPlugins,
            RpgPlugin,
            WayfarerViewPlugins,
            TiledBlendingPlugin,
        ))
        .load_game(PathBuf::from(game.expect("the page names the game file")))
        .run()
}
