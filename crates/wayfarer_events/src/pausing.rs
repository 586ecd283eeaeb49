//! What the engine does while the game is paused, stopped or loading a level.

use bevy::prelude::*;
use wayfarer_core::{WayfarerSystems, is_playing};
use wayfarer_coroutine::{CoroutineControl, CoroutineSystems};

use crate::dialogue;

pub(crate) fn plugin(app: &mut App) {
    let has_paused = |actions: Res<AsyncActions>| actions.are_paused;
    app.init_resource::<AsyncActions>().add_systems(
        Update,
        (
            // Leaving or loading a game closes and opens dialogues.
            (pause_actions, dialogue::show)
                .chain()
                .run_if(not(is_playing)),
            resume_actions.run_if(has_paused.and_then(is_playing)),
        )
            .chain()
            .in_set(WayfarerSystems::Coroutines)
            .before(CoroutineSystems),
    );
}

/// The coroutines of the `async` actions that are running.
#[derive(Resource, Default)]
pub(crate) struct AsyncActions {
    coroutines: Vec<CoroutineControl>,
    are_paused: bool,
}

impl AsyncActions {
    pub fn add(&mut self, coroutine: CoroutineControl) {
        // Only when the list is full, so that starting many actions stays linear.
        if self.coroutines.len() == self.coroutines.capacity() {
            self.coroutines.retain(|it| !it.is_finished());
        }
        self.coroutines.push(coroutine);
    }
}

fn pause_actions(mut actions: ResMut<AsyncActions>) {
    actions.are_paused = true;
    actions.coroutines.iter().for_each(CoroutineControl::pause);
}

fn resume_actions(mut actions: ResMut<AsyncActions>) {
    actions.are_paused = false;
    actions.coroutines.iter().for_each(CoroutineControl::resume);
}
