//! The script action `sweep_beam x,y,seconds`, written as a coroutine.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_wayfarer::prelude::*;

pub fn plugin(app: &mut App) {
    // No rule reads the beam, so after a load it can simply begin again.
    app.add_async_action("sweep_beam", OnSave::Restart, sweep_beam);
}

/// A beam of light from a tile.
#[derive(Component)]
#[require(Transform)]
pub struct Beam {
    pub tile: Vec2,
}

/// These types are checked against every `sweep_beam` line when the game loads.
#[derive(Clone, Params)]
struct Sweep {
    x: u16,
    y: u16,
    /// How long one turn takes.
    seconds: f32,
}

/// Turns the beam until its event is cancelled, as it is when the player leaves or loads a save.
async fn sweep_beam(sweep: Sweep) -> Result {
    let tile = Vec2::new(sweep.x.into(), sweep.y.into());
    let beam = co::with_world(|world| world.spawn(Beam { tile }).id());
    let _put_out = co::cleanup(move |world| {
        world.despawn(beam);
    });
    loop {
        // Seen from the side, a turning beam shortens, and then grows the other way.
        co::over(sweep.seconds, EaseFunction::Linear, |turn| {
            co::with_component(beam, |at: &mut Transform| at.scale.x = (turn * TAU).cos())
        })
        .await?;
    }
}
