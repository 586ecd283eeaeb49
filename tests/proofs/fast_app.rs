//! Loads and steps the real game with as little overhead as possible.

use std::time::Duration;

use bevy::{ecs::schedule::SingleThreadedExecutor, prelude::*};
use bevy_wayfarer::{
    core::UndoLimit,
    core::{Diagnostics, testing::TestAppExt},
};

/// Loads the game that `set_up` adds, on one thread and without undo.
pub fn load(frame: Duration, set_up: impl FnOnce(&mut App)) -> Result<App, Diagnostics> {
    let mut app = App::new();
    set_up(app.add_plugins(MinimalPlugins));
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    app.set_frame_time(frame).finish();
    app.cleanup();
    app.finish_loading()?;
    app.insert_resource(UndoLimit(0));
    Ok(app)
}

/// Advances the clocks and runs only `Update`, which leaves old messages in place.
pub fn run_frame(world: &mut World, frame: Duration) {
    world.resource_mut::<Time<Virtual>>().advance_by(frame);
    world.resource_mut::<Time>().advance_by(frame);
    world.run_schedule(Update);
}
