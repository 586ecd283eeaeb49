use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::{Heading, Id};

use super::path::Route;
use crate::{Area, Tile};

/// A walking pace, in tiles a second.
pub const WALK_SPEED: f32 = 3.75;
/// A running pace, in tiles a second.
pub const RUN_SPEED: f32 = 7.5;

/// The player, or anyone else on the [`Board`](crate::Board).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MapCharacter {
    id: Id,
    /// The name of its [`Medium::Sprite`](crate::Medium::Sprite).
    pub sprite: String,
    /// The way that it looks.
    pub facing: Heading,
    /// Tiles a second, from its next step on.
    pub speed: f32,
    /// Whether others can walk through it.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub walk_through: bool,
    pub(super) tile: Tile,
    /// A step that the rules have taken at once, and that is still being drawn.
    #[serde(skip)]
    pub(super) glide: Option<Step>,
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub(super) step: Option<Step>,
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub(super) route: Option<Route>,
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub(super) habit: Habit,
    /// The time until its habit next moves it, once that has been drawn.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub(super) rest: Option<Duration>,
    /// Flips with each step, so that the feet take turns.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub(super) left_foot: bool,
    /// How many steps in a row the ground has pushed it.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub(super) slid: u16,
    /// For the player in a trap or on a slide: the tiles that they came by, the latest last.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub(super) way_back: Vec<Tile>,
    /// How long each frame shows while it stands, and how long it has been doing so.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub(super) fidget: Option<(Duration, Duration)>,
}

/// A step under way, or one that ended on the last frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Step {
    pub from: Tile,
    pub heading: Heading,
    pub cause: StepCause,
    pub length: Duration,
    pub elapsed: Duration,
    /// What `elapsed` was a frame ago. Whether another step follows is only known a frame after
    /// this one ends, so drawing one frame behind keeps a walk perfectly even.
    pub shown: Duration,
}

impl Step {
    pub fn is_over(&self) -> bool {
        self.elapsed >= self.length
    }

    fn shown_part(&self) -> f32 {
        self.shown.div_duration_f32(self.length).min(1.0)
    }
}

/// Why a character took a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum StepCause {
    /// The player chose to.
    Chosen,
    /// The ground pushed it on, outside a scripted walk.
    Pushed,
    /// A script or Rust code sent it.
    Scripted,
    /// Its [`Habit`].
    Habit,
}

/// What a character does when nothing sends it anywhere.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Habit {
    /// Nothing.
    #[default]
    Stand,
    /// Takes a step in any direction now and then.
    Wander {
        /// The longest rest between steps. The shortest is half of it.
        period: Duration,
        /// Where it stays.
        area: Option<Area>,
    },
    /// Turns now and then.
    Look {
        /// The longest rest between turns. The shortest is half of it.
        period: Duration,
    },
    /// Takes these steps over and over, and waits where it is blocked.
    Patrol(std::collections::VecDeque<Heading>),
    /// Walks behind the player from room to room, and is in no one's way.
    Follow,
}

impl MapCharacter {
    /// Someone who stands on `tile`, with its id as its sprite.
    pub fn new(id: impl Into<Id>, tile: Tile) -> Self {
        let id = id.into();
        Self {
            sprite: id.to_string(),
            id,
            facing: Heading::Down,
            speed: WALK_SPEED,
            walk_through: false,
            tile,
            glide: None,
            step: None,
            route: None,
            habit: Habit::Stand,
            rest: None,
            left_foot: false,
            slid: 0,
            way_back: Vec::new(),
            fidget: None,
        }
    }

    /// Its id.
    pub fn id(&self) -> &Id {
        &self.id
    }

    /// The tile that the rules see it on. It changes as a step ends.
    pub fn tile(&self) -> Tile {
        self.tile
    }

    /// The tile that it is stepping onto, or else its own.
    pub fn destination(&self) -> Tile {
        let moving = self.step.filter(|step| !step.is_over());
        moving.map_or(self.tile, |step| self.tile.step(step.heading))
    }

    /// The tile that it faces.
    pub fn ahead(&self) -> Tile {
        self.tile.step(self.facing)
    }

    /// Where to draw it, in tiles right and down. On a tile, this is that tile's column and row.
    pub fn position(&self) -> Vec2 {
        self.step
            .or(self.glide)
            .map_or(self.tile.as_vec2(), |step| {
                step.from.as_vec2() + step.heading.offset().as_vec2() * step.shown_part()
            })
    }

    /// How far through a step to draw it, from 0 to 1.
    pub fn step_phase(&self) -> Option<f32> {
        self.step.as_ref().map(Step::shown_part)
    }

    /// The column and row of its sheet to draw. Columns 0 and 2 stand, and 1 and 3 stride.
    pub fn frame(&self) -> UVec2 {
        let row = Heading::ALL.iter().position(|&row| row == self.facing);
        let stride = if self.left_foot { 1 } else { 3 };
        let column = match self.step.or(self.glide) {
            Some(step) if step.cause == StepCause::Pushed => 0,
            Some(step) if step.shown_part() < 0.5 => stride,
            Some(_) => (stride + 1) % 4,
            None => self.fidget.map_or(0, |(frame_time, elapsed)| {
                (elapsed.as_nanos() / frame_time.as_nanos().max(1) % 4) as u32
            }),
        };
        UVec2::new(column, row.unwrap_or(0) as u32)
    }

    /// Whether it is between two tiles.
    pub fn is_stepping(&self) -> bool {
        self.step.is_some_and(|step| !step.is_over())
    }

    /// Why it took the step that has just ended, if one has. This holds from the end of a step
    /// until characters next move, so the rules of the frame between see it exactly once.
    pub fn just_stepped(&self) -> Option<StepCause> {
        self.step.filter(Step::is_over).map(|step| step.cause)
    }

    /// Whether it has somewhere to go.
    pub fn is_walking(&self) -> bool {
        self.route.is_some()
    }

    /// Whether it follows the player.
    pub fn is_follower(&self) -> bool {
        matches!(self.habit, Habit::Follow)
    }

    /// Whether it keeps others off its tile.
    pub fn is_solid(&self) -> bool {
        !self.walk_through && !self.is_follower()
    }

    /// What it does when left alone.
    pub fn habit(&self) -> &Habit {
        &self.habit
    }

    /// Changes what it does when left alone. Giving it the habit that it has changes nothing.
    pub fn set_habit(&mut self, habit: Habit) {
        if habit != self.habit {
            (self.habit, self.rest) = (habit, None);
        }
    }

    /// Makes it go through its frames even while it stands, as a flame does, or not with `None`.
    /// Says whether that changed anything.
    pub fn set_animated(&mut self, frame_time: Option<Duration>) -> bool {
        let changed = self.fidget.map(|(frame_time, _)| frame_time) != frame_time;
        if changed {
            self.fidget = frame_time.map(|frame_time| (frame_time, Duration::ZERO));
        }
        changed
    }

    /// Ends its walk, once any step under way is over.
    pub fn stop(&mut self) {
        self.route = None;
    }

    /// Turns it towards a tile.
    pub fn face(&mut self, tile: Tile) {
        self.facing = self.destination().towards(tile).unwrap_or(self.facing);
    }

    /// Whether it stands on the tile, or is stepping onto it.
    pub(super) fn takes_up(&self, tile: Tile) -> bool {
        self.tile == tile || self.destination() == tile
    }

    pub(super) fn put(&mut self, tile: Tile) {
        (self.tile, self.step, self.route, self.slid) = (tile, None, None, 0);
        self.glide = None;
        self.way_back.clear();
    }
}
