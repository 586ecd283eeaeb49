//! One frame of everyone's movement.
//!
//! A character never ends one step and begins the next on the same frame, so the rules see every
//! tile that it crosses. The time left over is carried on, so its pace is the same at any frame rate.

use std::time::Duration;

use bevy::prelude::*;
use wayfarer_core::{Activity, Chance, ControlLock, Heading, Id};

use super::{
    Board, Goal, Habit, PLAYER, RUN_SPEED, StepCause, WALK_SPEED, character::Step, path::Progress,
};
use crate::Tile;

/// Written when a character finishes a step.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stepped {
    /// The character.
    pub who: Id,
    /// The tile that it left.
    pub from: Tile,
    /// The tile that it is on.
    pub to: Tile,
    /// Why it stepped.
    pub cause: StepCause,
}

/// Written when a walk reaches its goal or gives up, but not when it is stopped or replaced.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WalkEnded {
    /// The character.
    pub who: Id,
    /// Whether it reached its goal.
    pub arrived: bool,
}

pub(crate) fn advance(
    mut board: ResMut<Board>,
    time: Res<Time<Virtual>>,
    lock: Res<ControlLock>,
    mut activity: ResMut<Activity>,
    stepped: MessageWriter<Stepped>,
    ended: MessageWriter<WalkEnded>,
) {
    let board = &mut *board;
    board.restrain_player(lock.is_locked());
    let mut frame = Frame {
        delta: time.delta(),
        held: lock.is_locked() || board.pause.habits,
        board,
        stepped,
        ended,
    };
    if frame.board.map.is_some() {
        (0..frame.board.state.characters.len()).for_each(|at| frame.advance(at));
    }
    frame.board.interruptible.clear();
    frame.board.displaced.clear();
    activity.set("tiles", frame.board.is_player_busy());
}

struct Frame<'a, 'w1, 'w2> {
    board: &'a mut Board,
    delta: Duration,
    /// Only scripts and the ground move anyone.
    held: bool,
    stepped: MessageWriter<'w1, Stepped>,
    ended: MessageWriter<'w2, WalkEnded>,
}

impl Frame<'_, '_, '_> {
    fn advance(&mut self, at: usize) {
        let character = &mut self.board.state.characters[at];
        if let Some((_, elapsed)) = &mut character.fidget {
            *elapsed = elapsed.saturating_add(self.delta);
        }
        if let Some(glide) = &mut character.glide {
            glide.shown = glide.shown.saturating_add(self.delta);
            character.glide.take_if(|it| it.shown >= it.length);
        }
        if !character.is_stepping() {
            let last = character.step.take();
            if let Some((heading, cause)) = self.decide(at, last) {
                let spare = last.map(|last| (last.elapsed - last.length).min(last.length));
                self.begin(at, heading, cause, spare.unwrap_or_default());
            }
        }
        if let Some(step) = &mut self.board.state.characters[at].step {
            (step.shown, step.elapsed) = (step.elapsed, step.elapsed.saturating_add(self.delta));
            if step.is_over() {
                let step = *step;
                self.land(at, step);
            }
        }
    }

    fn decide(&mut self, at: usize, last: Option<Step>) -> Option<(Heading, StepCause)> {
        let character = &self.board.state.characters[at];
        if character.is_follower() && character.route.is_none() {
            return Some((self.board.keep_up(at)?, StepCause::Habit));
        }
        let push = last.and_then(|last| self.push(at, last));
        let character = &mut self.board.state.characters[at];
        character.slid = if push.is_some() {
            character.slid + 1
        } else {
            0
        };
        if let Some(heading) = push {
            let Some(route) = &mut character.route else {
                return Some((heading, StepCause::Pushed));
            };
            let is_planned = route.steps.pop_front_if(|next| *next == heading).is_some();
            if !is_planned && !matches!(route.goal, Goal::Steps(_)) {
                route.steps.clear();
            }
            let is_scripted = route.cause == StepCause::Scripted;
            return Some((
                heading,
                if is_scripted {
                    route.cause
                } else {
                    StepCause::Pushed
                },
            ));
        }
        let is_held = self.held || (at == PLAYER && self.board.pause.player);
        let character = &self.board.state.characters[at];
        match &character.route {
            Some(route) if route.cause == StepCause::Chosen && is_held => None,
            Some(_) if self.board.is_interrupted(character.id()) => None,
            Some(_) => self.follow_route(at),
            None if is_held => None,
            None if at == PLAYER => Some((self.board.steer(last.is_some())?, StepCause::Chosen)),
            None if self.board.is_still => None,
            None => Some((self.follow_habit(at)?, StepCause::Habit)),
        }
    }

    fn push(&self, at: usize, last: Step) -> Option<Heading> {
        let character = &self.board.state.characters[at];
        let push = self.board.push_from(character.tile, last.heading)?;
        let is_clear = !self.board.is_taken(character.tile.step(push));
        (is_clear && !self.board.ends_slide(character.tile, push, character.slid)).then_some(push)
    }

    fn follow_route(&mut self, at: usize) -> Option<(Heading, StepCause)> {
        let character = &mut self.board.state.characters[at];
        let (mut route, tile) = (character.route.take()?, character.tile);
        let seeks_itself = matches!(&route.goal, Goal::Character(id) if id == character.id());
        let mut progress = match seeks_itself {
            true => Progress::End { arrived: false },
            false => self.board.follow(&mut route, tile, self.delta),
        };
        if let Progress::Step(heading) = progress
            && self.board.must_give_way(at, &route, heading)
        {
            route.steps.push_front(heading);
            progress = Progress::Wait;
        }
        let (character, cause) = (&mut self.board.state.characters[at], route.cause);
        if let (Goal::Steps(_), Some(&blocked)) = (&route.goal, route.steps.front()) {
            character.facing = blocked;
        }
        character.route = Some(route);
        match progress {
            Progress::Step(heading) => return Some((heading, cause)),
            Progress::Wait => {}
            Progress::End { arrived } => self.end_walk(at, arrived),
        }
        None
    }

    fn end_walk(&mut self, at: usize, arrived: bool) {
        let route = self.board.state.characters[at].route.take();
        let aim = route.and_then(|route| self.board.aim(&route.goal));
        let character = &mut self.board.state.characters[at];
        if let (true, Some((target, _))) = (arrived, aim) {
            character.face(target);
        }
        let who = character.id().clone();
        self.ended.write(WalkEnded { who, arrived });
    }

    fn follow_habit(&mut self, at: usize) -> Option<Heading> {
        let state = &mut self.board.state;
        let (character, luck) = (&mut state.characters[at], state.luck.as_mut()?);
        let tile = character.tile;
        let heading = match &character.habit {
            Habit::Stand | Habit::Follow => return None,
            Habit::Patrol(steps) => *steps.front()?,
            Habit::Wander { period, .. } | Habit::Look { period } => {
                let rest = character.rest.get_or_insert_with(|| rest(*period, luck));
                *rest = rest.saturating_sub(self.delta);
                character.rest.take_if(|rest| rest.is_zero())?;
                Heading::ALL[luck.pick(4) as usize]
            }
        };
        if self.is_wanted_by_player(at) {
            return None;
        }
        let (board, next) = (&mut *self.board, tile.step(heading));
        let is_open = board.can_step(tile, heading) && board.mark(next).is_none();
        let has_way_back = is_open && board.can_cross(next, heading.opposite());
        let character = &mut board.state.characters[at];
        character.facing = heading;
        let goes = match &mut character.habit {
            Habit::Wander { area, .. } => {
                // One that a script has led outside finds its way back.
                let strays = area.is_some_and(|area| area.distance(next) > area.distance(tile));
                has_way_back && !strays
            }
            Habit::Patrol(steps) if is_open => {
                steps.rotate_left(1);
                true
            }
            _ => false,
        };
        goes.then_some(heading)
    }

    /// Whether the player faces the character or is on the way to it, so that it should stay.
    fn is_wanted_by_player(&self, at: usize) -> bool {
        let (player, character) = (self.board.player(), &self.board.state.characters[at]);
        let goal = player.route.as_ref().map(|route| &route.goal);
        let is_faced = player.ahead() == character.tile;
        match goal {
            Some(Goal::Character(id)) => id == character.id(),
            Some(_) => false,
            // One that the player pushes against may be in the way, and must be free to leave.
            None => is_faced && self.board.state.control.held.is_none(),
        }
    }

    fn begin(&mut self, at: usize, heading: Heading, cause: StepCause, elapsed: Duration) {
        let board = &mut *self.board;
        let from = board.state.characters[at].tile;
        let ground = board.cell(from.step(heading)).map_or(1.0, |it| it.speed);
        let runs = at == PLAYER && board.state.control.running && cause != StepCause::Scripted;
        let haste = if runs { RUN_SPEED / WALK_SPEED } else { 1.0 };
        let character = &board.state.characters[at];
        let follows = character.is_follower() && cause == StepCause::Habit;
        let speed = match follows {
            true => RUN_SPEED,
            false => (character.speed * ground * haste).clamp(0.05, 1000.0),
        };
        let own_length = Duration::try_from_secs_f64(1.0 / f64::from(speed)).unwrap_or_default();
        // A follower that is in line lands on the same frame as its leader.
        let lead = follows.then(|| board.leader_of(at).step).flatten();
        let lead = lead.filter(|it| it.from == from.step(heading));
        let (length, elapsed) = lead.map_or((own_length, elapsed), |it| (it.length, it.shown));
        let character = &mut board.state.characters[at];
        (character.facing, character.left_foot) = (heading, !character.left_foot);
        character.step = Some(Step {
            from,
            heading,
            cause,
            length,
            elapsed,
            shown: elapsed,
        });
        board.count_on(from.step(heading), 1);
    }

    fn land(&mut self, at: usize, step: Step) {
        let to = step.from.step(step.heading);
        self.board.count_on(step.from, -1);
        self.board.state.characters[at].tile = to;
        if at == PLAYER {
            self.board.remember_step(step.from, step.heading);
        }
        let character = &self.board.state.characters[at];
        self.stepped.write(Stepped {
            who: character.id().clone(),
            from: step.from,
            to,
            cause: step.cause,
        });
        // Ending the walk now lets a script begin the next without a frame's halt.
        let route = character.route.as_ref();
        if let Some(route) = route.filter(|route| self.board.has_arrived(route, to))
            && (matches!(route.goal, Goal::Tile(_)) || self.push(at, step).is_none())
        {
            self.end_walk(at, true);
        }
    }
}

/// From half of `period` to all of it.
fn rest(period: Duration, luck: &mut Chance) -> Duration {
    const PARTS: u32 = 512;
    period / (2 * PARTS) * (PARTS + luck.pick(PARTS.into()) as u32)
}
