//! Writing a transcript as the game is played.

use std::{
    fs::File,
    io::Write,
    path::{Path, PathBuf},
};

use bevy::prelude::*;
use wayfarer_core::Diagnostics;

use super::{Scribe, Setting, unwritable};
use crate::{Playthrough, Reply, check::load};

/// Writes each exchange at once, so that nothing is lost however play ends.
#[derive(Resource)]
pub(crate) struct Recorder {
    path: PathBuf,
    file: File,
    scribe: Scribe,
}

impl Playthrough {
    /// As [`open`](Self::open), and writes all that follows to a new transcript at `path`.
    ///
    /// As in a replay, saves go to an empty folder that lasts only as long as the playthrough.
    pub fn record(
        setup: impl Fn(&mut App) + Sync,
        path: &Path,
    ) -> Result<(Self, Reply), Diagnostics> {
        let setting = Setting::of(load(&setup)?.0.world());
        let (mut play, mut opening) = setting.open(setup, Vec::new())?;
        let mut recorder = Recorder {
            file: File::create_new(path).map_err(|error| unwritable(path, &error))?,
            path: path.into(),
            scribe: default(),
        };
        let text = setting.to_string() + &recorder.scribe.exchange(None, &[], &opening);
        recorder.write(&text, &mut opening);
        play.app().insert_resource(recorder);
        Ok((play, opening))
    }
}

impl Recorder {
    /// Adds an exchange, if the game is being recorded.
    pub fn note(world: &mut World, command: &str, reply: &mut Reply) {
        if let Some(mut recorder) = world.get_resource_mut::<Self>() {
            let text = recorder.scribe.exchange(Some(command), &[], reply);
            recorder.write(&text, reply);
        }
    }

    fn write(&mut self, text: &str, reply: &mut Reply) {
        if let Err(error) = self.file.write_all(text.as_bytes()) {
            reply.problems.push(unwritable(&self.path, &error));
        }
    }
}
