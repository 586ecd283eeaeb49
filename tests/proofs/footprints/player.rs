//! Runs one line or command in the real game, and says what came of it.

use std::{collections::BTreeMap, time::Duration};

use bevy::prelude::*;
use bevy_wayfarer::{
    core::{Diagnostics, Severity, footprint::Footprint, internal::ChanceInternals},
    events::ScriptProblem,
    prelude::*,
    tiles::internal::BoardInternals,
};

use super::{
    commands::Typed,
    fixture::{self, ANSWER},
    lines::Line,
};
use crate::fast_app;

/// Long, so that walks and fades take few frames.
const FRAME: Duration = Duration::from_millis(200);
/// A blocked walk waits four seconds, up to 16 times.
const MAX_FRAMES: usize = 2_000;

#[derive(Clone)]
pub enum Move<'a> {
    Line(&'a Line),
    Typed(Typed),
}

impl Move<'_> {
    pub fn label(&self) -> String {
        match self {
            Self::Line(line) => line.label(),
            Self::Typed(typed) => format!("verb {}", typed.verb.id),
        }
    }

    pub fn text(&self) -> &str {
        match self {
            Self::Line(line) => &line.text,
            Self::Typed(typed) => &typed.text,
        }
    }
}

pub struct Report {
    /// Whether it was a condition that held.
    pub answer: bool,
    pub has_failed: bool,
    pub took_time: bool,
    pub drew_luck: bool,
}

pub struct Player {
    app: App,
    /// Of each line, by the name of its event.
    footprints: BTreeMap<String, Footprint>,
}

impl Player {
    pub fn load(lines: &[Line], add_words: fn(&mut App)) -> Result<Self, Diagnostics> {
        let files = fixture::files(lines);
        let app = fast_app::load(FRAME, |app| {
            files.set_up(app);
            add_words(app);
            app.world_mut().resource_mut::<Board>().still_habits();
        })?;
        let events = &app.world().resource::<EventEngine>().summary().events;
        let footprints = (events.iter())
            .map(|it| (it.key.name.to_string(), it.lines[1].footprint.clone()))
            .collect();
        Ok(Self { app, footprints })
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn footprint(&self, line: &Line) -> Footprint {
        self.footprints[&line.event()].clone()
    }

    /// Drops old messages, which [`play`](Self::play) leaves, since a whole update is slow.
    pub fn tidy(&mut self) {
        self.app.update();
    }

    /// `None` if the line's event is in another room.
    pub fn play(&mut self, step: &Move, luck: u64) -> Option<Report> {
        let world = self.world();
        let mut chance = Chance::seeded(luck);
        chance.rig([]);
        world.insert_resource(chance);
        match step {
            Move::Line(line) => {
                let room = world.resource::<CurrentRoom>().id()?;
                if line.needs_area && *room != "hall" {
                    return None;
                }
                let mut engine = world.resource_mut::<EventEngine>();
                engine.start(&line.event()).unwrap();
            }
            Move::Typed(typed) => world.resource_mut::<Intents>().send(typed.text.as_str()),
        }
        self.run_frame();
        let engine = self.world().resource::<EventEngine>();
        let took_time = matches!(step, Move::Line(line) if engine.is_running(&line.event()));
        self.come_to_rest(step);
        if step.label() == "verb hint" {
            self.world().resource_mut::<Intents>().send("yes");
            self.run_frame();
            self.come_to_rest(step);
        }
        self.let_camera_settle();

        let world = self.world();
        let mut variables = world.resource_mut::<Variables>();
        let answer = variables.get(ANSWER).is_some();
        variables.clear(ANSWER);
        let mut problems = world.resource_mut::<Messages<ScriptProblem>>();
        let has_failed = problems.drain().any(|it| it.0.severity == Severity::Error);
        Some(Report {
            answer,
            has_failed,
            took_time,
            drew_luck: !world.resource_mut::<Chance>().unrig().is_empty(),
        })
    }

    /// Of a choice, it takes the first option and then the last.
    fn come_to_rest(&mut self, step: &Move) {
        let mut has_chosen = false;
        for _ in 0..MAX_FRAMES {
            let world = self.world();
            let intent = match world.resource::<Dialogue>().current() {
                Some(Prompt::Choice(all)) if has_chosen => Some(Intent::Choose(all.len() - 1)),
                Some(Prompt::Choice(_)) => Some(Intent::Choose(0)),
                Some(_) => Some(Intent::Confirm),
                None if world.resource::<Activity>().is_busy() => None,
                None => return,
            };
            if let Some(intent) = intent {
                has_chosen = true;
                world.resource_mut::<Intents>().send(intent);
            }
            self.run_frame();
        }
        let characters = self.world().resource::<Board>().characters();
        panic!(
            "the game never rests after `{}`: {characters:?}",
            step.text()
        );
    }

    /// A shake goes on after its line has ended.
    fn let_camera_settle(&mut self) {
        let mut last = None;
        loop {
            let camera = Some(self.world().resource::<Stage>().camera.clone());
            if last == camera {
                return;
            }
            last = camera;
            self.run_frame();
        }
    }

    fn run_frame(&mut self) {
        fast_app::run_frame(self.world(), FRAME);
    }
}
