//! Which kinds of search a game gets, and in what order.

use bevy::prelude::*;
use wayfarer_core::{
    Diagnostics,
    footprint::{BattleMode, Effect},
};
use wayfarer_events::EventEngine;

use super::{
    Reduction, SolveReport, Solver,
    conclude::{Searched, Unsettled, conclude},
    explore::{Exploration, Monitor, Stop},
    goal,
    player::{Player, unsavable},
    scripts::Scripts,
    symbolic,
};

/// How many moves a search of single states gets before any other kind is tried. They take about a
/// second.
const FIRST_MOVES: u64 = 20_000;

type Setup<'a> = &'a (dyn Fn(&mut App) + Sync);

enum Found {
    Searched(Box<Searched>, Option<Stop>),
    /// A short search has not ended, and this solver would do better.
    Better(Solver),
}

fn has_battles(player: &Player) -> bool {
    let world = player.app.world();
    let mut lines = world.resource::<EventEngine>().summary().lines();
    lines.any(|(_, it)| it.footprint.has_effect(&Effect::RunsBattle))
}

impl Solver {
    /// The game's setup, with what this solver adds to it.
    pub(super) fn prepared(&self, setup: Setup<'_>) -> impl Fn(&mut App) + Sync {
        move |app| {
            setup(app);
            crate::plugins::add_missing(app);
            if let Some(condition) = &self.goal {
                goal::add(app, condition);
            }
            if self.fights_battles == Some(false) {
                app.insert_resource(BattleMode::Outcomes);
            }
        }
    }

    pub(super) fn search(
        &self,
        setup: Setup<'_>,
        monitor: &mut Monitor<'_>,
    ) -> Result<SolveReport, Diagnostics> {
        let (mut searched, stop) = match self.find(setup, monitor)? {
            Found::Searched(searched, stop) => (searched, stop),
            Found::Better(solver) => return solver.search(setup, monitor),
        };
        if searched.graph.has_read_turn {
            drop(searched);
            let mut report = (self.clone().without(Reduction::Turns)).search(setup, monitor)?;
            report.blame_turns("the game's own code reads the turn");
            return Ok(report);
        }
        let (mut report, unsettled) =
            conclude(&self.prepared(setup), self, &mut searched, stop.as_ref());
        let reductions = &searched.player.reductions;
        if let Some(reader) = reductions.own_code.turn_reader.as_ref()
            && !reductions.uses(Reduction::Turns)
        {
            report.blame_turns(&format!("{reader} is told the turn"));
        }
        if unsettled == Unsettled::Nothing || stop.is_some() {
            return Ok(report);
        }
        drop(searched);
        let counted = (self.clone().without(Reduction::Night)).search(setup, monitor)?;
        Ok(report.settled_by(counted, unsettled))
    }

    fn find(&self, own_setup: Setup<'_>, monitor: &mut Monitor<'_>) -> Result<Found, Diagnostics> {
        let setup = &self.prepared(own_setup);
        let player = Player::new(setup, self)?;
        let mut search = Exploration::new(&player).map_err(unsavable)?;
        let is_symbolic =
            player.reductions.allows(Reduction::Symbolic) && symbolic::applies(&player);
        let first_moves = match is_symbolic && player.reductions.uses(Reduction::Symbolic) {
            true => 0,
            false => FIRST_MOVES,
        };
        let mut stop = search.run(setup, self, monitor, first_moves).err();
        if let Some(Stop::Paused) = stop {
            if self.fights_battles.is_none() && !self.is_plain && has_battles(&player) {
                let fights_battles = Some(false);
                return Ok(Found::Better(Self {
                    fights_battles,
                    ..self.clone()
                }));
            }
            if is_symbolic && let Some(searched) = self.find_symbolically(setup, monitor)? {
                return Ok(Found::Searched(Box::new(searched), None));
            }
            if !is_symbolic && let Some(sliced) = self.sliced(setup, &player)? {
                return Ok(Found::Better(sliced));
            }
            stop = search.run(setup, self, monitor, u64::MAX).err();
        }
        Ok(Found::Searched(
            Box::new(Searched::of(search.graph, player)),
            stop,
        ))
    }

    fn find_symbolically(
        &self,
        setup: Setup<'_>,
        monitor: &mut Monitor<'_>,
    ) -> Result<Option<Searched>, Diagnostics> {
        let player = Player::new(setup, &self.clone().without(Reduction::Keys))?;
        Ok(symbolic::decide(player, self, monitor).ok())
    }

    /// This solver with [`Reduction::Slice`], if that would leave out a variable.
    fn sliced(&self, setup: Setup<'_>, player: &Player) -> Result<Option<Self>, Diagnostics> {
        if player.reductions.uses(Reduction::Slice) || !player.reductions.allows(Reduction::Slice) {
            return Ok(None);
        }
        let sliced = self.clone().with(Reduction::Slice);
        let other = Player::new(setup, &sliced)?;
        let scripts = Scripts::new(other.app.world(), &other.reductions);
        let mut written = scripts.footprints().flat_map(|it| it.parts_written());
        let forgets =
            written.any(|part| player.relevance.reads(part.clone()) && !scripts.matters(&part));
        Ok(forgets.then_some(sliced))
    }
}

impl SolveReport {
    fn blame_turns(&mut self, cause: &str) {
        if !self.complete {
            (self.unknown).push(format!("{cause}, so no two turns are alike"));
        }
    }

    /// This report, with what a search that `counted` the turns of the day has added.
    fn settled_by(mut self, counted: Self, unsettled: Unsettled) -> Self {
        if counted.complete || (self.winnable.is_none() && counted.winnable.is_some()) {
            return counted;
        }
        if unsettled == Unsettled::TimeDeadEnd && counted.time_dead_end.is_some() {
            self.unknown.clear();
        } else {
            self.unknown.extend(counted.unknown);
        }
        self.dead_end = self.dead_end.or(counted.dead_end);
        self.time_dead_end = self.time_dead_end.or(counted.time_dead_end);
        self.complete = self.unknown.is_empty();
        self
    }
}
