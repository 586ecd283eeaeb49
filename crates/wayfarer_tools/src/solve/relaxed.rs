//! A *relaxed* game, in which whatever has been true stays true.
//!
//! It is built from the footprints, and allows all that the real game does. So the length of a plan
//! that wins it guides the search, and a state from which no plan does is a dead end.

mod carrying;
mod facts;
mod scripts;
mod world;

use std::collections::BTreeMap;

use bevy::prelude::*;
use indexmap::IndexSet;
use wayfarer_events::summary::Origin;
use wayfarer_tiles::Maps;

use super::{Reductions, relevance::Relevance, scripts::Scripts};
use carrying::Passage;
use facts::{Fact, Situation};

/// A game with more ways to make facts true than this is not relaxed, as it would cost more than it saves.
const MOST_OPERATORS: usize = 200_000;

/// What it is taken to cost to do a thing in some other way than the plain one. There may be none, but
/// the relaxed game must allow all that could be.
const DETOUR: u32 = 20;

/// What it costs to do without a [`Fact::Guessed`]: more than any plan that makes it true.
const GUESS_WAS_WRONG: u32 = 10_000;

/// The place of [`Fact::Won`] among the facts.
const WON: usize = 0;

/// Makes some facts true, once all that it needs are.
struct Operator {
    needs: Vec<usize>,
    gives: Vec<usize>,
    /// Roughly how many moves it takes.
    cost: u32,
}

#[derive(Default)]
pub(super) struct Relaxed {
    facts: IndexSet<Fact>,
    operators: Vec<Operator>,
    /// For each fact, the operators that need it.
    users: Vec<Vec<usize>>,
    /// For each operator, how many facts it needs and what it costs.
    starts: Vec<(u32, u32)>,
    /// Whether nothing can happen in the game that the operators leave out.
    is_complete: bool,
}

/// How far a state is from a win.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Estimate {
    Plan {
        moves: u32,
        /// The facts that it makes true.
        wanted: Vec<usize>,
    },
    Unknown,
    /// No play wins from it, whatever the luck and the time of day.
    Hopeless,
}

/// Facts by their cost. Many have the same, which makes this faster than a heap.
#[derive(Default)]
struct Agenda(BTreeMap<u32, Vec<usize>>);

impl Agenda {
    fn push(&mut self, cost: u32, fact: usize) {
        self.0.entry(cost).or_default().push(fact);
    }

    fn pop(&mut self) -> Option<(u32, usize)> {
        loop {
            let mut cheapest = self.0.first_entry()?;
            match cheapest.get_mut().pop() {
                Some(fact) => return Some((*cheapest.key(), fact)),
                None => _ = cheapest.remove(),
            }
        }
    }
}

struct Builder<'a> {
    world: &'a World,
    scripts: &'a Scripts<'a>,
    relevance: &'a Relevance,
    /// With a goal, no other win counts.
    has_goal: bool,
    passages: Vec<Passage>,
    relaxed: Relaxed,
}

impl Relaxed {
    pub fn of(
        world: &World,
        scripts: &Scripts<'_>,
        relevance: &Relevance,
        reductions: &Reductions,
        has_goal: bool,
    ) -> Self {
        let mut builder = Builder {
            world,
            scripts,
            relevance,
            has_goal,
            passages: Vec::new(),
            relaxed: default(),
        };
        builder.fact(Fact::Won);
        builder.add_events();
        builder.add_world();
        builder.add_carrying();
        builder.add_effects();
        let mut relaxed = builder.relaxed;
        if relaxed.operators.len() > MOST_OPERATORS {
            return default();
        }
        relaxed.keep_useful();
        // A map has ways between rooms, and ways to move things, of its own.
        relaxed.is_complete = reductions.uses(super::Reduction::Relaxed)
            && world.resource::<Maps>().iter().next().is_none()
            && !reductions.is_opaque()
            && !reductions.own_code.has_systems
            && scripts.summary.by_host.is_empty()
            && scripts.footprints().all(|it| it.is_declared())
            && scripts
                .summary
                .lines()
                .all(|(_, it)| it.origin != Origin::External);
        relaxed
    }

    /// Whether it can prove a state hopeless.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// Drops the operators that no win can need.
    fn keep_useful(&mut self) {
        let mut makers = vec![Vec::new(); self.facts.len()];
        for (at, operator) in self.operators.iter().enumerate() {
            operator
                .gives
                .iter()
                .for_each(|&fact| makers[fact].push(at));
        }
        let (mut is_useful, mut waiting) = (vec![false; self.operators.len()], vec![WON]);
        while let Some(fact) = waiting.pop() {
            for at in std::mem::take(&mut makers[fact]) {
                if !std::mem::replace(&mut is_useful[at], true) {
                    waiting.extend(&self.operators[at].needs);
                }
            }
        }
        let mut is_useful = is_useful.into_iter();
        self.operators.retain(|_| is_useful.next() == Some(true));
        self.starts = self
            .operators
            .iter()
            .map(|it| (it.needs.len() as u32, it.cost))
            .collect();
        self.users = vec![Vec::new(); self.facts.len()];
        for (at, operator) in self.operators.iter().enumerate() {
            operator
                .needs
                .iter()
                .for_each(|&fact| self.users[fact].push(at));
        }
    }

    /// The length of a relaxed plan, as in the planner FF: each fact is made in the way that costs
    /// least if the costs of what it needs simply add up.
    pub fn estimate(&self, world: &World) -> Estimate {
        let mut costs = vec![u32::MAX; self.facts.len()];
        let mut makers = vec![None; self.facts.len()];
        let mut waiting = Agenda::default();
        let situation = Situation::of(world);
        let is_used = |at: usize| !self.users[at].is_empty();
        for (at, _) in self
            .facts
            .iter()
            .enumerate()
            .filter(|&(at, it)| is_used(at) && it.may_hold(&situation))
        {
            costs[at] = 0;
            waiting.push(0, at);
        }
        let mut progress = self.starts.clone();
        let mut ready = Vec::from_iter((0..progress.len()).filter(|&at| progress[at].0 == 0));
        loop {
            for at in ready.drain(..) {
                let cost = progress[at].1.min(u32::MAX - 1);
                for &fact in &self.operators[at].gives {
                    if cost < costs[fact] {
                        (costs[fact], makers[fact]) = (cost, Some(at));
                        waiting.push(cost, fact);
                    }
                }
            }
            match waiting.pop() {
                None if self.is_complete => return Estimate::Hopeless,
                None => return Estimate::Unknown,
                Some((_, WON)) => return self.plan(makers),
                Some((cost, fact)) if cost == costs[fact] => {
                    for &at in &self.users[fact] {
                        let (missing, sum) = &mut progress[at];
                        (*missing, *sum) = (*missing - 1, sum.saturating_add(cost));
                        if *missing == 0 {
                            ready.push(at);
                        }
                    }
                }
                Some(_) => {}
            }
        }
    }

    /// Whether the game has come to one of the facts that the plan of an earlier state wanted.
    pub fn follows(&self, world: &World, earlier: &Estimate) -> bool {
        let situation = Situation::of(world);
        matches!(earlier, Estimate::Plan { wanted, .. } if wanted.iter().any(|&it| self.facts[it].may_hold(&situation)))
    }

    fn plan(&self, mut makers: Vec<Option<usize>>) -> Estimate {
        let (mut plan, mut waiting, mut wanted) = (IndexSet::new(), vec![WON], Vec::new());
        while let Some(fact) = waiting.pop() {
            if let Some(at) = makers[fact].take().filter(|&at| plan.insert(at)) {
                waiting.extend(&self.operators[at].needs);
                wanted.push(fact);
            }
        }
        let moves = plan.iter().map(|&at| self.operators[at].cost).sum();
        Estimate::Plan { moves, wanted }
    }
}

impl Builder<'_> {
    fn fact(&mut self, fact: Fact) -> usize {
        self.relaxed.facts.insert_full(fact).0
    }

    /// What it needs the player to have, it needs them to have brought to the room that it needs.
    fn add(
        &mut self,
        cost: u32,
        needs: impl IntoIterator<Item = Fact>,
        gives: impl IntoIterator<Item = Fact>,
    ) {
        let (mut needs, player) = (
            Vec::from_iter(needs),
            wayfarer_world::rules::player(self.world),
        );
        if let Some(room) = Fact::room_among(&needs) {
            for need in &mut needs {
                if let Fact::At(thing, holder) = *need
                    && holder == player
                {
                    *need = Fact::Brought(thing, room);
                }
            }
        }
        self.push(cost, needs, gives);
    }

    fn push(
        &mut self,
        cost: u32,
        needs: impl IntoIterator<Item = Fact>,
        gives: impl IntoIterator<Item = Fact>,
    ) {
        if self.relaxed.operators.len() > MOST_OPERATORS {
            return;
        }
        let mut needs: Vec<_> = needs.into_iter().map(|it| self.fact(it)).collect();
        needs.sort_unstable();
        needs.dedup();
        let gives: Vec<_> = gives.into_iter().map(|it| self.fact(it)).collect();
        if !gives.is_empty() {
            self.relaxed.operators.push(Operator { needs, gives, cost });
        }
    }
}
