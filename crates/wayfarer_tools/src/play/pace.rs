use std::time::Duration;

use bevy::prelude::*;
use wayfarer_core::{Activity, Intent, Intents, LoadStatus, internal::Session};
use wayfarer_events::{Dialogue, Prompt, internal::has_event_due};

use crate::FRAME;

/// How much virtual time one line may take.
const PATIENCE: Duration = Duration::from_secs(3600);
/// After a minute, frames lengthen to this, so that giving up does not take long.
const LONG_FRAME: Duration = Duration::from_secs(1);
const SHORT_FRAMES_FOR: Duration = Duration::from_secs(60);

/// Brings a game to rest after a line.
#[derive(Default)]
pub(crate) struct Pace {
    elapsed: Duration,
    has_given_up: bool,
}

impl Pace {
    /// Closes any line of dialogue, and gives the length of the next frame. There is none once a
    /// choice is open, nothing more will happen without the player, or patience has run out.
    pub fn next_frame(&mut self, world: &mut World, can_hurry: bool) -> Option<Duration> {
        if world.resource::<LoadStatus>().is_loading() {
            return self.wait_for_files();
        }
        if Session::is_held(world) {
            return None;
        }
        let is_line = match world.get_resource().and_then(Dialogue::current) {
            Some(Prompt::Choice(_)) if has_event_due(world) => false,
            Some(Prompt::Choice(_)) => return None,
            None if world.resource::<Activity>().busy().is_empty() => return None,
            prompt => prompt.is_some(),
        };
        self.has_given_up = self.elapsed >= PATIENCE;
        if self.has_given_up {
            return None;
        }
        if is_line {
            world.resource_mut::<Intents>().send(Intent::Confirm);
        }
        let is_long = can_hurry || self.elapsed >= SHORT_FRAMES_FOR;
        let frame = if is_long { LONG_FRAME } else { FRAME };
        self.elapsed += frame;
        Some(frame)
    }

    /// No game time passes, so that the play does not depend on the disk.
    fn wait_for_files(&mut self) -> Option<Duration> {
        std::thread::sleep(Duration::from_micros(200));
        self.elapsed += FRAME;
        self.has_given_up = self.elapsed >= PATIENCE;
        (!self.has_given_up).then_some(Duration::ZERO)
    }

    /// Gives up as soon as another frame is needed.
    pub fn lose_patience(&mut self) {
        self.elapsed = PATIENCE;
    }

    pub fn has_given_up(&self) -> bool {
        self.has_given_up
    }
}
