//! Walks with a goal, and finding the way.

use std::{collections::VecDeque, time::Duration};

use bevy::platform::collections::HashSet;
use serde::{Deserialize, Serialize};
use wayfarer_core::{Heading, Id};

use super::{Board, BoardError, PLAYER, StepCause, terrain::TerrainInternals};
use crate::{Tile, internal::RetreatInternals};

/// How often a blocked walk tries again before it ends.
pub const MAX_REPLANS: u8 = 16;

/// How long a walk waits, after a try in vain, for someone to get out of its way.
const PATIENCE: Duration = Duration::from_millis(250);

/// The ground pushes no one further than this in one go.
pub(super) const LONGEST_SLIDE: u16 = 2 * crate::map::MAX_SIDE as u16;

/// Where a walk is to end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Goal {
    /// On this tile, by a shortest way.
    Tile(Tile),
    /// Next to this tile, facing it.
    Beside(Tile),
    /// Next to this character or across a counter from it, facing it.
    Character(Id),
    /// After exactly these steps.
    Steps(Vec<Heading>),
}

/// Names one walk, so that its owner can tell when it is over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Walk(u64);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Route {
    pub walk: Walk,
    pub goal: Goal,
    pub cause: StepCause,
    pub steps: VecDeque<Heading>,
    plans: u8,
    wait: Duration,
}

/// What a walk does on this frame.
pub(super) enum Progress {
    Step(Heading),
    Wait,
    End { arrived: bool },
}

/// A tile, and the way that it pushes whoever has just come in.
type Stance = (Tile, Option<Heading>);

impl Board {
    /// Sends a character somewhere, in place of any walk that it was on.
    pub fn walk(&mut self, id: &str, goal: Goal) -> Result<Walk, BoardError> {
        let at = self.find(id)?;
        match &goal {
            Goal::Tile(tile) | Goal::Beside(tile) => self.check(*tile)?,
            Goal::Character(other) => _ = self.find(other)?,
            Goal::Steps(_) => {}
        }
        self.check(self.state.characters[at].tile)?;
        Ok(self.set_off(at, goal, StepCause::Scripted))
    }

    /// Whether a character is still on this walk.
    pub fn is_on(&self, id: &str, walk: Walk) -> bool {
        let route = self.character(id).and_then(|it| it.route.as_ref());
        route.is_some_and(|route| route.walk == walk)
    }

    /// Whether a character stands where a walk to `goal` would end.
    pub fn has_reached(&self, id: &str, goal: &Goal) -> bool {
        let tile = self.character(id).map(|character| character.tile);
        tile.is_some_and(|tile| self.ends_on(goal, tile))
    }

    /// The steps of a shortest way from a tile, those that the ground forces included. With
    /// `around_characters`, it avoids the tiles that are taken now.
    pub fn path(&self, from: Tile, goal: &Goal, around_characters: bool) -> Option<Vec<Heading>> {
        let (target, gap) = match goal {
            Goal::Steps(steps) => return Some(steps.clone()),
            _ => self.aim(goal)?,
        };
        let is_shut = |tile| around_characters && tile != from && self.is_taken(tile);
        // Otherwise the search would cover the whole map to learn as much.
        if gap == 0 && from != target && (self.cell(target)?.is_solid() || is_shut(target)) {
            return None;
        }
        let is_trapped = self.is_player_trapped_at(from);
        let successors = |&stance: &Stance| {
            let door = (gap == 0).then_some(target);
            let next = self.next_stances(stance, is_trapped, door, is_shut);
            next.map(|stance| (stance, 1))
        };
        let across: Vec<_> = self.ends_across_counters(goal).collect();
        let reach = gap + u32::from(!across.is_empty());
        let search = |avoids_traps: bool| {
            let is_end = |&(tile, push): &Stance| {
                (tile.distance(target) == gap || across.contains(&tile))
                    && (gap == 0 || push.is_none())
                    && !(avoids_traps && self.is_trap(tile))
            };
            let estimate = |(tile, _): &Stance| tile.distance(target).saturating_sub(reach);
            pathfinding::directed::astar::astar(&(from, None), successors, estimate, is_end)
        };
        let (mut stances, _) = search(false)?;
        let ends_in_trap = gap > 0 && stances.len() > 1 && self.is_trap(stances.last()?.0);
        if ends_in_trap && let Some((safer, _)) = search(true) {
            stances = safer;
        }
        let steps = stances.windows(2).map(|pair| pair[0].0.towards(pair[1].0));
        steps.collect()
    }

    /// Tells for each of many goals whether the player has a way there. All share one search, which
    /// goes only as far as it must.
    pub(super) fn shared_search(&self) -> impl FnMut(&Goal) -> bool {
        let from = self.player().destination();
        let is_trapped = self.is_player_trapped_at(from);
        let successors = move |&it: &Stance| self.next_stances(it, is_trapped, None, |_| false);
        let stances = pathfinding::directed::bfs::bfs_reach((from, None), successors);
        let mut stops = stances.filter_map(|(tile, push)| push.is_none().then_some(tile));
        let mut found = HashSet::new();
        move |goal| {
            let Some((target, 1)) = self.aim(goal) else {
                return self.path(from, goal, false).is_some();
            };
            let mut beside = Vec::from(Heading::ALL.map(|way| target.step(way)));
            beside.extend(self.ends_across_counters(goal));
            beside.iter().any(|tile| found.contains(tile))
                || stops.any(|tile| found.insert(tile) && beside.contains(&tile))
        }
    }

    fn is_player_trapped_at(&self, tile: Tile) -> bool {
        self.player().takes_up(tile) && self.is_trap(tile)
    }

    /// Where one step can lead. Of the marked tiles, only `door` may be stepped on.
    fn next_stances(
        &self,
        (tile, push): Stance,
        is_trapped: bool,
        door: Option<Tile>,
        is_shut: impl Fn(Tile) -> bool + Copy,
    ) -> impl Iterator<Item = Stance> {
        let is_retreat = move |way| is_trapped && self.can_retreat(tile, way);
        let ways = Heading::ALL.into_iter().filter(move |&way| {
            let next = tile.step(way);
            push.is_none_or(|push| push == way)
                && (self.can_cross(tile, way) || is_retreat(way))
                && !is_shut(next)
                && (self.mark(next).is_none() || Some(next) == door)
        });
        ways.map(move |way| {
            let next = tile.step(way);
            let push = self.push_from(next, way).filter(|_| !is_retreat(way));
            (next, push.filter(|&push| !is_shut(next.step(push))))
        })
    }

    /// Whether the step would cut across the player, or the character that `route` leads to, after
    /// that one has already had to plan again. Otherwise a follower could block each new plan.
    pub(super) fn must_give_way(&self, at: usize, route: &Route, heading: Heading) -> bool {
        let followed = match &route.goal {
            Goal::Steps(_) => return false,
            Goal::Character(id) => self.index.get(id).copied(),
            _ => None,
        };
        let tile = self.state.characters[at].tile;
        let has_right_of_way = |other: usize| {
            let character = &self.state.characters[other];
            let Some(route) = character.route.as_ref().filter(|it| it.plans > 1) else {
                return false;
            };
            // Of two that follow each other, only the later gives way.
            let is_follower = other > at && matches!(route.goal, Goal::Character(_));
            let is_paused = (route.cause == StepCause::Chosen && self.pause.player)
                || self.is_interrupted(character.id());
            let ahead = route
                .steps
                .iter()
                .scan(character.destination(), |tile, &way| {
                    *tile = tile.step(way);
                    Some(*tile)
                });
            let is_ahead = |tile| ahead.clone().any(|it| it == tile);
            !is_follower && !is_paused && is_ahead(tile.step(heading)) && !is_ahead(tile)
        };
        at != PLAYER
            && [Some(PLAYER), followed]
                .into_iter()
                .flatten()
                .any(has_right_of_way)
    }

    /// Whether the player's talk with this character holds up its walk.
    pub(super) fn is_interrupted(&self, id: &Id) -> bool {
        self.pause.talking_to.as_ref() == Some(id) && self.interruptible.contains(id)
    }

    /// Where the ground sends someone who has come onto `tile` going this way.
    pub(super) fn push_from(&self, tile: Tile, going: Heading) -> Option<Heading> {
        let push = self.cell(tile)?.push(going);
        push.filter(|&push| self.can_cross(tile, push))
    }

    /// Whether someone who has been pushed `slid` steps has been all round a ring of conveyors, which
    /// then lets go. Asking only at powers of two keeps a long slide cheap.
    pub(super) fn ends_slide(&self, tile: Tile, push: Heading, slid: u16) -> bool {
        let next = |&(tile, way): &(Tile, Heading)| {
            Some((tile.step(way), self.push_from(tile.step(way), way)?))
        };
        let mut ahead = std::iter::successors(Some((tile, push)), next)
            .skip(1)
            .take(slid.into());
        slid >= LONGEST_SLIDE || (slid.is_power_of_two() && ahead.any(|it| it == (tile, push)))
    }

    pub(super) fn can_reach(&self, at: usize, goal: &Goal) -> bool {
        let from = self.state.characters[at].destination();
        self.path(from, goal, false).is_some()
    }

    pub(super) fn set_off(&mut self, at: usize, goal: Goal, cause: StepCause) -> Walk {
        self.state.walks = self.state.walks.wrapping_add(1);
        let walk = Walk(self.state.walks);
        let (goal, steps) = match goal {
            Goal::Steps(steps) => (Goal::Steps(Vec::new()), steps.into()),
            goal => (goal, VecDeque::new()),
        };
        self.state.characters[at].route = Some(Route {
            walk,
            goal,
            cause,
            steps,
            plans: 0,
            wait: Duration::ZERO,
        });
        walk
    }

    /// The tile that a goal is about, and how far from it the walk ends.
    pub(super) fn aim(&self, goal: &Goal) -> Option<(Tile, u32)> {
        match goal {
            Goal::Tile(tile) => Some((*tile, 0)),
            Goal::Beside(tile) => Some((*tile, 1)),
            Goal::Character(id) => Some((self.character(id)?.destination(), 1)),
            Goal::Steps(_) => None,
        }
    }

    pub(super) fn has_arrived(&self, route: &Route, tile: Tile) -> bool {
        match route.goal {
            Goal::Steps(_) => route.steps.is_empty(),
            _ => self.ends_on(&route.goal, tile),
        }
    }

    fn ends_on(&self, goal: &Goal, tile: Tile) -> bool {
        (self.aim(goal)).is_some_and(|(target, gap)| tile.distance(target) == gap)
            || self.ends_across_counters(goal).any(|it| it == tile)
    }

    fn ends_across_counters(&self, goal: &Goal) -> impl Iterator<Item = Tile> {
        let aim = self
            .aim(goal)
            .filter(|_| matches!(goal, Goal::Character(_)));
        aim.into_iter()
            .flat_map(|(tile, _)| self.across_counters(tile))
    }

    /// What someone who stands on `tile` does next about `route`.
    pub(super) fn follow(&self, route: &mut Route, tile: Tile, delta: Duration) -> Progress {
        if self.has_arrived(route, tile) {
            return Progress::End { arrived: true };
        }
        let next = |route: &mut Route| {
            route
                .steps
                .pop_front_if(|&mut way| self.can_step(tile, way))
        };
        if let Some(heading) = next(route) {
            route.wait = Duration::ZERO;
            return Progress::Step(heading);
        }
        route.wait = route.wait.saturating_sub(delta);
        if !route.wait.is_zero() {
            return Progress::Wait;
        }
        if route.plans > MAX_REPLANS {
            return Progress::End { arrived: false };
        }
        route.plans += 1;
        let may_clear = if let Goal::Steps(_) = route.goal {
            (route.steps.front()).is_some_and(|&way| self.can_cross(tile, way))
        } else {
            // With no way round, go as far as the one in the way, who may have left by then.
            let mut ways = [true, false].into_iter();
            let path = ways.find_map(|around| self.path(tile, &route.goal, around));
            route.steps = path.unwrap_or_default().into();
            if let Some(heading) = next(route) {
                return Progress::Step(heading);
            }
            !route.steps.is_empty()
        };
        route.wait = PATIENCE;
        if may_clear {
            Progress::Wait
        } else {
            Progress::End { arrived: false }
        }
    }
}
