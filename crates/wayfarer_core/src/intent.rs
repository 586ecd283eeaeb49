use std::collections::VecDeque;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Heading, Id, InterceptSystems, Tile, WayfarerSystems};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Intents>().add_systems(
        Update,
        deal.in_set(WayfarerSystems::Intercept)
            .before(InterceptSystems::Session),
    );
}

/// Something the player wants, whether it came from a keyboard, a test or a tool.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Intent {
    /// A typed line: commands, the number of a choice, or `save`, `load` and the like.
    Line(String),
    /// Take the exit in this direction, whatever the game's language.
    Go(Id),
    /// On a map: keep walking this way, as while a key is held, or stop with `None`.
    Steer(Option<Heading>),
    /// On a map: run from now on, or walk.
    Run(bool),
    /// On a map: find a way to this tile.
    WalkTo(Tile),
    /// The action key: close the open line of dialogue, or use whatever the player faces.
    Confirm,
    /// Pick an option of the open choice, counted from 0.
    Choose(usize),
    /// Hurry the foreground event to its end, or to its next choice. Every line still runs, but
    /// dialogue closes by itself and each action is told that a long time has passed.
    Skip,
    /// Save the game in the slot with this name.
    Save(String),
    /// Load the slot with this name.
    Load(String),
    /// Take back the last line that changed the game.
    Undo,
    /// Begin the game again.
    Restart,
}

impl From<String> for Intent {
    fn from(line: String) -> Self {
        Self::Line(line)
    }
}

impl From<&str> for Intent {
    fn from(line: &str) -> Self {
        Self::Line(line.into())
    }
}

/// The player's intents, offered to the rules one a frame. Each has at most one consumer.
#[derive(Resource, Debug, Default)]
pub struct Intents {
    waiting: VecDeque<Intent>,
    current: Option<Intent>,
}

impl Intents {
    /// Queues an intent. The queue waits while files load. While the game is paused, stopped or halted
    /// by a broken level, it takes only those that save, load, undo or restart, and the latest `Steer`
    /// and `Run`.
    pub fn send(&mut self, intent: impl Into<Intent>) {
        self.waiting.push_back(intent.into());
    }

    /// This frame's intent, if nothing has taken it yet. See [`InterceptSystems`].
    pub fn current(&self) -> Option<&Intent> {
        self.current.as_ref()
    }

    /// Takes this frame's intent, so that nothing later sees it.
    pub fn take(&mut self) -> Option<Intent> {
        self.current.take()
    }

    /// Makes the first waiting intent that `fits` this frame's, and says whether there was one.
    pub(crate) fn offer_first(&mut self, fits: impl Fn(&Intent) -> bool) -> bool {
        let at = self.waiting.iter().position(fits);
        self.current = at.and_then(|at| self.waiting.remove(at));
        self.current.is_some()
    }

    /// The intent that has waited longest.
    pub(crate) fn next(&self) -> Option<&Intent> {
        self.waiting.front()
    }

    /// Drops the waiting intents that do not pass `keep`, which is asked of the latest first.
    pub(crate) fn retain(&mut self, mut keep: impl FnMut(&Intent) -> bool) {
        let kept: Vec<_> = self.waiting.drain(..).rev().filter(|it| keep(it)).collect();
        self.waiting.extend(kept.into_iter().rev());
    }

    /// Whether any intent has yet to be offered.
    pub fn is_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }
}

/// Lets a line be offered a part at a time.
#[easy_ext::ext(IntentsInternals)]
pub impl Intents {
    /// Makes this the frame's intent, in place of any other.
    fn offer(&mut self, intent: Intent) {
        self.current = Some(intent);
    }
}

fn deal(mut intents: ResMut<Intents>) {
    intents.current = intents.waiting.pop_front();
}
