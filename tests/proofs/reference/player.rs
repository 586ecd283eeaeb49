//! Types lines into the real game.

use std::{collections::BTreeSet, time::Duration};

use bevy::{ecs::message::MessageCursor, prelude::*};
use bevy_wayfarer::{
    core::{
        Diagnostics,
        internal::{ChanceInternals, Draw},
    },
    events::{EventCalled, EventStarted, Prompt},
    game::Opening,
    prelude::*,
    tiles::internal::BoardInternals,
    tools::Playthrough,
};

use super::{Abandoned, Witness};
use crate::{fast_app, game::Files};

const FRAME: Duration = Duration::from_micros(16_667);
/// Longer than any scene of a generated game, or a blocked walk's four seconds of patience.
const MAX_FRAMES_TO_REST: usize = 600;
/// A whole update is several times as slow as `Update` alone, and only clears old messages.
const LINES_BETWEEN_WHOLE_UPDATES: usize = 64;
const FRAMES_AS_SLOW_AS_A_LINE: usize = 6;

/// Sets the game up with wanderers that stand still, and with this luck for its opening.
fn set_up(app: &mut App, files: &Files, luck: &[u64]) {
    files.set_up(app);
    app.world_mut().resource_mut::<Board>().still_habits();
    let luck = luck.to_vec();
    app.add_observer(move |_: On<Opening>, mut chance: ResMut<Chance>| chance.rig(luck.clone()));
}

/// Plays a witness through [`Playthrough`], with none of the search's short cuts.
/// `watch` sees the game before each line.
pub fn replay(files: &Files, witness: &Witness, mut watch: impl FnMut(&World)) -> Playthrough {
    let (opening, steps) = witness.0.split_first().expect("there is an opening");
    let (mut play, _) = Playthrough::open(|app| set_up(app, files, &opening.luck)).unwrap();
    for step in steps {
        let mut chance = play.app().world_mut().resource_mut::<Chance>();
        chance.rig(step.luck.iter().copied());
        for line in &step.lines {
            watch(play.app().world());
            play.line(line);
        }
    }
    play
}

/// Does as [`Playthrough`] does, but faster.
pub struct Player {
    app: App,
    started: MessageCursor<EventStarted>,
    called: MessageCursor<EventCalled>,
    lines: usize,
    frames: usize,
    /// The events that have run, in any line of play.
    pub events: BTreeSet<String>,
}

impl Player {
    /// Plays the game's first frame. Chance gives these answers first.
    pub fn load(files: &Files, luck: &[u64]) -> Result<Self, Diagnostics> {
        let app = fast_app::load(FRAME, |app| set_up(app, files, luck))?;
        Ok(Self {
            app,
            started: default(),
            called: default(),
            lines: 0,
            frames: 0,
            events: default(),
        })
    }

    /// Plays the rest of the opening, and returns all that chance was asked in it.
    pub fn finish_opening(&mut self) -> Result<Vec<Draw>, Abandoned> {
        self.come_to_rest()?;
        Ok(self.world().resource_mut::<Chance>().unrig())
    }

    /// The work done so far, counted in lines.
    pub fn work(&self) -> usize {
        self.lines + (self.frames - self.lines) / FRAMES_AS_SLOW_AS_A_LINE
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    /// Types the lines. Chance gives these answers first, and this returns all that it was asked.
    pub fn play(&mut self, lines: &[String], luck: &[u64]) -> Result<Vec<Draw>, Abandoned> {
        (self.world().resource_mut::<Chance>()).rig(luck.iter().copied());
        for line in lines {
            self.world().resource_mut::<Intents>().send(line.as_str());
            self.lines += 1;
            if self.lines.is_multiple_of(LINES_BETWEEN_WHOLE_UPDATES) {
                self.frames += 1;
                self.app.update();
            } else {
                self.run_frame();
            }
            self.come_to_rest()?;
        }
        Ok(self.world().resource_mut::<Chance>().unrig())
    }

    fn run_frame(&mut self) {
        self.frames += 1;
        fast_app::run_frame(self.world(), FRAME);
    }

    fn come_to_rest(&mut self) -> Result<(), Abandoned> {
        for _ in 0..MAX_FRAMES_TO_REST {
            let world = self.world();
            match world.resource::<Dialogue>().current() {
                Some(Prompt::Line { .. }) => world.resource_mut::<Intents>().send(Intent::Confirm),
                Some(_) if bevy_wayfarer::events::internal::has_event_due(world) => {}
                None if world.resource::<Activity>().is_busy() => {}
                _ => {
                    self.note_events();
                    return Ok(());
                }
            }
            self.run_frame();
        }
        Err(Abandoned::NeverRests)
    }

    fn note_events(&mut self) {
        let world = self.app.world();
        let started = self.started.read(world.resource()).map(|it| &it.event);
        let called = self.called.read(world.resource()).map(|it| &it.event);
        (self.events).extend(started.chain(called).map(ToString::to_string));
    }
}
