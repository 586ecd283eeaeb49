//! A game's input, kept so that it can be played again exactly.

use std::{collections::VecDeque, time::Duration};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{SaveGameExt, SessionSystems, history::History, requests};
use crate::{Intent, Intents, LoadStatus, save::SaveError, testing::TestAppExt};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (
            record_frame.run_if(resource_exists::<Recorder>),
            (|mut replayer: ResMut<Replayer>| replayer.has_played = true)
                .run_if(resource_exists::<Replayer>),
        )
            .in_set(SessionSystems::Record),
    );
}

/// A save, and then each frame's length and [`Intent`]. Store it with any serde format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    start: String,
    frames: Vec<(Duration, Option<Intent>)>,
    /// What each `save` and `load` found on disk, so that a replay needs no files and writes none.
    disk: VecDeque<DiskAnswer>,
}

/// The length of a "frame" that stands for a request which was answered while the rules were held.
const BETWEEN_FRAMES: Duration = Duration::MAX;

type DiskAnswer = Result<String, String>;

#[derive(Resource)]
struct Recorder(Recording);

#[derive(Resource)]
struct Replayer {
    disk: VecDeque<DiskAnswer>,
    /// The rules have run since this was cleared.
    has_played: bool,
}

impl Recording {
    /// Records from the next frame on. Call it between frames, or outside [`Update`].
    ///
    /// What came before can no longer be undone, since a replay could not follow.
    pub fn start(world: &mut World) -> Result<(), SaveError> {
        let start = world.save_game()?;
        world.insert_resource(History::default());
        world.insert_resource(Recorder(Self {
            start,
            frames: Vec::new(),
            disk: VecDeque::new(),
        }));
        Ok(())
    }

    /// Ends the recording, if one was started.
    pub fn stop(world: &mut World) -> Option<Self> {
        world
            .remove_resource::<Recorder>()
            .map(|recorder| recorder.0)
    }

    /// Plays it in an app that has loaded the same game, calling `after_frame` after each update.
    /// The app is left on a manual clock.
    pub fn replay(
        &self,
        app: &mut App,
        mut after_frame: impl FnMut(&mut App),
    ) -> Result<(), SaveError> {
        app.world_mut().load_save(&self.start)?;
        #[cfg(not(target_family = "wasm"))]
        // The save may need a level. The frame in which that arrives must not count.
        if app.world().resource::<LoadStatus>().is_loading() {
            app.finish_loading().ok();
            app.world_mut().load_save(&self.start)?;
        }
        app.insert_resource(History::default())
            .insert_resource(Replayer {
                disk: self.disk.clone(),
                has_played: false,
            });
        for (length, intent) in &self.frames {
            if let Some(intent) = intent {
                app.world_mut()
                    .resource_mut::<Intents>()
                    .send(intent.clone());
            }
            if *length == BETWEEN_FRAMES {
                requests::answer_waiting(app.world_mut());
            } else {
                play_frame(app.set_frame_time(*length));
                after_frame(app);
            }
        }
        app.world_mut().remove_resource::<Replayer>();
        Ok(())
    }
}

/// The updates in which a level is being read are no frames of the game.
fn play_frame(app: &mut App) {
    app.world_mut().resource_mut::<Replayer>().has_played = false;
    loop {
        app.update();
        let is_loading = app.world().resource::<LoadStatus>().is_loading();
        if app.world().resource::<Replayer>().has_played
            || !is_loading
            || cfg!(target_family = "wasm")
        {
            return;
        }
        std::thread::yield_now();
    }
}

pub(super) fn note_request(world: &mut World) {
    let request = world.resource::<Intents>().current().cloned();
    if let Some(mut recorder) = world.get_resource_mut::<Recorder>() {
        recorder.0.frames.push((BETWEEN_FRAMES, request));
    }
}

fn record_frame(mut recorder: ResMut<Recorder>, time: Res<Time<Virtual>>, intents: Res<Intents>) {
    recorder
        .0
        .frames
        .push((time.delta(), intents.current().cloned()));
}

/// Goes to the disk, unless a replay already has the answer.
pub(super) fn on_disk(
    world: &mut World,
    access: impl FnOnce(&World) -> Result<String, SaveError>,
) -> DiskAnswer {
    let answer = match world.get_resource_mut::<Replayer>() {
        Some(mut replayer) => replayer
            .disk
            .pop_front()
            .unwrap_or_else(|| Err("the recording lacks it".into())),
        None => access(world).map_err(|error| error.to_string()),
    };
    if let Some(mut recorder) = world.get_resource_mut::<Recorder>() {
        recorder.0.disk.push_back(answer.clone());
    }
    answer
}
