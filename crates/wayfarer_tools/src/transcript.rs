//! Recorded play: its file format, and recording and replaying it.

mod choose;
mod diff;
mod file;
mod recording;
mod replay;
pub(crate) mod walkthrough;

use std::{io, path::Path};

use bevy::prelude::*;
use tempfile::TempDir;
use wayfarer_core::{
    Catalogue, Chance, Diagnostic, Diagnostics, FilePlace, Id, Identity, LanguageExt,
    WayfarerSystems,
    internal::{ChanceInternals, Draw, Session},
    is_playing,
};
use wayfarer_game::{GameOverrides, SaveFolder};
use wayfarer_world::{Outcome, internal::has_rules, rules};

pub(crate) use file::one_line;
pub(crate) use recording::Recorder;
pub use replay::{TestMode, TestReport, Verdict, find_transcripts, test};

use crate::{Playthrough, Reply, play::prose};

/// All that decides how a game answers, besides its files and the lines that are typed.
#[derive(Clone)]
pub(crate) struct Setting {
    pub seed: u64,
    /// Empty in a game without rooms.
    pub start: Id,
    /// Unless it is left to the game.
    pub language: Option<Id>,
}

impl Setting {
    /// That of a game which has just loaded.
    pub fn of(world: &World) -> Self {
        let start = has_rules(world).then(|| rules::start_room(world)).flatten();
        let start = start.and_then(|room| world.get::<Identity>(room));
        Self {
            seed: world.resource::<Chance>().seed(),
            start: start.map(|room| room.id.clone()).unwrap_or_default(),
            language: world.resource::<Catalogue>().chosen_language().cloned(),
        }
    }

    /// Opens the game with a save folder of its own, which starts empty and goes with it. Chance
    /// is rigged with `luck` for the opening.
    pub fn open(
        &self,
        setup: impl Fn(&mut App) + Sync,
        luck: Vec<u64>,
    ) -> Result<(Playthrough, Reply), Diagnostics> {
        #[derive(Resource)]
        struct ScratchSaves {
            _folder: TempDir,
        }

        let folder = TempDir::new().map_err(|error| unwritable(&std::env::temp_dir(), &error))?;
        let (mut play, opening) = Playthrough::open(|app| {
            setup(app);
            if let Some(language) = &self.language {
                (app.set_language(language)).expect("the game has yet to load");
            }
            // For a game without a game file, which takes no overrides.
            wayfarer_core::init(app);
            let world = app.world_mut();
            world.insert_resource(Chance::seeded(self.seed));
            world.resource_mut::<Session>().seed = Some(self.seed);
            if has_rules(world) && !self.start.is_empty() {
                rules::set_start_room(world, &self.start);
            }
            let luck = luck.clone();
            // Loading seeds chance anew, so this waits for the game's first frame.
            let rig = move |mut chance: ResMut<Chance>| chance.rig(luck.iter().copied());
            app.add_systems(
                Update,
                rig.run_if(is_playing.and_then(run_once))
                    .in_set(WayfarerSystems::Input),
            )
            .insert_resource(SaveFolder(folder.path().into()))
            .insert_resource(
                GameOverrides::default()
                    .with_start(self.start.clone())
                    .with_seed(self.seed),
            );
        })?;
        play.app().insert_resource(ScratchSaves { _folder: folder });
        Ok((play, opening))
    }
}

/// Turns a game's replies, in order, into a transcript's lines.
#[derive(Default)]
pub(crate) struct Scribe {
    room: Option<Id>,
    score: i64,
    outcome: Option<Outcome>,
}

impl Scribe {
    /// The text for a command, or for the opening, with its luck and its reply.
    pub fn exchange(&mut self, command: Option<&str>, luck: &[Draw], reply: &Reply) -> String {
        let command = command.map(|command| format!("\n{}", file::command_line(command)));
        let lines = file::luck_line(luck).into_iter().chain(self.lines(reply));
        command
            .into_iter()
            .chain(lines.map(|line| line + "\n"))
            .collect()
    }

    /// What was said, and then what has changed, since a game may not say that.
    fn lines(&mut self, reply: &Reply) -> Vec<String> {
        let room = (reply.room.as_ref())
            .filter(|_| reply.room != self.room)
            .map(|room| format!("room {}", file::one_line(room)));
        let score = (reply.score != self.score).then(|| format!("score {}", reply.score));
        let outcome = (reply.outcome != self.outcome).then_some(match reply.outcome {
            Some(Outcome::Won) => "won",
            Some(_) => "lost",
            None => "playing",
        });
        (self.room, self.score, self.outcome) = (reply.room.clone(), reply.score, reply.outcome);

        let changes: Vec<_> = [room, score, outcome.map(String::from)]
            .into_iter()
            .flatten()
            .collect();
        let changes = (!changes.is_empty()).then(|| format!("= {}", changes.join(", ")));
        let said = prose(reply);
        let said = said.lines().filter(|line| !line.trim().is_empty());
        said.map(file::escape).chain(changes).collect()
    }
}

fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    let place = FilePlace::of_file(&path.to_string_lossy());
    Diagnostic::error("unwritable-file", place, format!("cannot write: {error}"))
}
