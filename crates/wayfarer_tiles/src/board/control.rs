//! The player's own say in where to go.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::{ControlLock, Heading, Intent, Intents};

use super::{Board, Goal, PLAYER, StepCause};
use crate::Tile;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Control {
    pub held: Option<Heading>,
    /// A press that has yet to be answered, even if the key is up again.
    pub tapped: Option<Heading>,
    pub running: bool,
    pub bumped: Option<Tile>,
}

impl Control {
    pub fn forget_presses(&mut self) {
        (self.tapped, self.bumped) = (None, None);
    }
}

pub(super) fn take_intent(
    mut intents: ResMut<Intents>,
    mut board: ResMut<Board>,
    lock: Res<ControlLock>,
) {
    match intents.current() {
        Some(&Intent::Steer(heading)) => {
            let control = &mut board.state.control;
            if heading.is_some() && heading != control.held {
                control.tapped = heading;
            }
            control.held = heading;
        }
        Some(&Intent::Run(running)) => board.state.control.running = running,
        Some(&Intent::WalkTo(tile)) if !lock.is_locked() => {
            board.walk_player(Goal::Tile(tile));
        }
        _ => return,
    }
    intents.take();
}

impl Board {
    /// Sends the player somewhere by their own choice, so that steering or a control lock ends the
    /// walk. `None` if there is no way there, or a script is walking them.
    pub fn walk_player(&mut self, goal: Goal) -> Option<super::Walk> {
        let route = self.player().route.as_ref();
        let is_free = route.is_none_or(|route| route.cause == StepCause::Chosen);
        (is_free && self.map.is_some() && self.can_reach(PLAYER, &goal))
            .then(|| self.set_off(PLAYER, goal, StepCause::Chosen))
    }

    /// Whether the player will move on, or has just moved, without another intent.
    pub(crate) fn is_player_busy(&self) -> bool {
        let (player, control) = (self.player(), &self.state.control);
        let has_route = player.route.as_ref();
        player.step.is_some()
            || has_route.is_some_and(|route| !self.pause.player || route.cause != StepCause::Chosen)
            || control.tapped.is_some()
            || control.bumped.is_some()
    }

    /// Drops whatever the player asked for that may not happen now.
    pub(super) fn restrain_player(&mut self, locked: bool) {
        let control = &mut self.state.control;
        control.bumped = None;
        let route = &mut self.state.characters[PLAYER].route;
        let is_scripted = route
            .as_ref()
            .is_some_and(|it| it.cause != StepCause::Chosen);
        if locked || self.pause.player || is_scripted || self.map.is_none() {
            control.tapped = None;
        }
        if !is_scripted && (locked || control.tapped.is_some()) {
            *route = None;
        }
    }

    /// The step that the keys ask for, if it can be taken.
    pub(super) fn steer(&mut self, has_just_stepped: bool) -> Option<Heading> {
        let tapped = self.state.control.tapped.take();
        let heading = tapped.or(self.state.control.held)?;
        let player = &mut self.state.characters[PLAYER];
        player.facing = heading;
        let from = player.tile;
        if self.can_step(from, heading) {
            return Some(heading);
        }
        if tapped.is_some() || has_just_stepped {
            self.state.control.bumped = Some(from.step(heading));
        }
        None
    }
}
