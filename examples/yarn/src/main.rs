//! An event runs a Yarn Spinner dialogue and waits for it. Played in a terminal.

#[cfg(test)]
mod tests;
mod yarn;

use bevy::prelude::*;
use bevy_wayfarer::{
    prelude::*,
    tools::{self, Playthrough},
};

use crate::yarn::YarnGamePlugin;

fn main() -> Result {
    let (play, opening) = Playthrough::open(game("main.game.ron", "main.yarn"))?;
    tools::play_terminal(play, &opening)?;
    Ok(())
}

fn game(game: &'static str, yarn: &'static str) -> impl Fn(&mut App) + Sync {
    move |app| {
        app.add_plugins((WayfarerPlugins, YarnGamePlugin { game, yarn }));
    }
}
