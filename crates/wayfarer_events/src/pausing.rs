//! What the engine does while the game is paused, stopped or loading a level.

use bevy::prelude::*;
use wayfarer_core::{WayfarerSystems, is_playing};
use wayfarer_coroutine::{CoroutineControl, CoroutineSystems};

use crate::{dialogue, engine::RunId};

pub(crate) fn plugin(app: &mut App) {
    let has_paused = |actions: Res<AsyncActions>| actions.are_paused;
    let follow = || {
        let resume = resume_actions.run_if(has_paused.and_then(is_playing));
        (pause_actions.run_if(not(is_playing)), resume).chain()
    };
    app.init_resource::<AsyncActions>()
        .add_systems(FixedFirst, follow())
        .add_systems(
            Update,
            // Leaving or loading a game closes and opens dialogues.
            (follow(), dialogue::show.run_if(not(is_playing)))
                .chain()
                .in_set(WayfarerSystems::Coroutines)
                .before(CoroutineSystems),
        );
}

/// The coroutines of the `async` actions that are running.
#[derive(Resource, Default)]
pub(crate) struct AsyncActions {
    coroutines: Vec<(RunId, CoroutineControl)>,
    are_paused: bool,
}

impl AsyncActions {
    pub fn add(&mut self, run: RunId, coroutine: CoroutineControl) {
        // Only when the list is full, so that starting many actions stays linear.
        if self.coroutines.len() == self.coroutines.capacity() {
            self.coroutines.retain(|it| !it.1.is_finished());
        }
        self.coroutines.push((run, coroutine));
    }

    /// The name of one that is part of this run.
    pub fn name_in(&self, run: RunId) -> Option<String> {
        let found = (self.coroutines.iter()).find(|it| it.0 == run && !it.1.is_finished());
        found.map(|it| it.1.name().to_string())
    }
}

fn pause_actions(mut actions: ResMut<AsyncActions>) {
    actions.are_paused = true;
    actions.coroutines.iter().for_each(|it| it.1.pause());
}

fn resume_actions(mut actions: ResMut<AsyncActions>) {
    actions.are_paused = false;
    actions.coroutines.iter().for_each(|it| it.1.resume());
}
