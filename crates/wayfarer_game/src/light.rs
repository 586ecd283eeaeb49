//! Lets the scripts answer a change of light that one of them has made.

use bevy::prelude::*;
use wayfarer_core::{WayfarerSystems, is_playing};
use wayfarer_events::{
    EventEngine,
    internal::{EventEngineInternals, Scene, SceneInternals},
};
use wayfarer_world::internal::{is_light_change_untold, tell_light_change};

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        answer_light_change
            .run_if(is_light_change_untold.and_then(is_playing))
            .after(WayfarerSystems::Events)
            .before(WayfarerSystems::Coroutines),
    );
}

fn answer_light_change(world: &mut World) {
    // A scene may bring the light back before it ends, and has its own words until then.
    if world.resource::<EventEngine>().scene() == Scene::Playing {
        return;
    }
    tell_light_change(world);
    // The room may now be visited and scored, and the prompt must wait for an event that asks.
    EventEngine::look_again(world);
}
