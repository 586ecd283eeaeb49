//! A search of sets of states, for games with too many to take one at a time.
//!
//! A state is a *control*, such as the player's room and any open choice, and some `cells`, such as
//! where each item lies. For each control, a `diagram` holds all the ways that play can fill the cells.
//!
//! The search has no model of the rules to begin with. The `learner` makes a move in one state of the
//! real game, and its `guard` works out from the footprints in which other states it goes the same
//! way. That gives a rule of the `model`, whose `image` adds to the diagram, until every move has a
//! rule in every state that play reaches.

mod cells;
mod cube;
mod diagram;
mod guard;
mod history;
mod image;
mod layout;
mod learner;
mod model;
mod plays;
mod polled;
mod tour;
mod verdict;

use bevy::platform::collections::HashSet;
use wayfarer_core::{footprint::Aspect, save::SaveError};
use wayfarer_events::summary::Origin;
use wayfarer_tiles::Maps;

use super::{
    Solver, conclude::Searched, explore::Monitor, observation::Observation, player::Player,
    scripts::Scripts,
};
use cells::Cells;
use diagram::Diagram;
use history::History;
use image::Direction;
use layout::Layout;
use learner::{COST_OF_RUN, Learner};
use model::{Model, Stage, States, of_control};
use tour::Tour;

/// The most work that it may take to find all states, and again those that can win, for each minute
/// that the search is given. It is about twelve seconds.
const BUDGET: i64 = 600_000_000;
/// So that a search with no time limit still comes to try single states.
const MOST_MINUTES: u64 = 10;
/// The diagram's functions recurse once for each cell.
const MOST_CELLS: usize = 1000;

/// The game is too large, or has something that only a search of single states can report on.
pub(super) struct GaveUp;

impl From<SaveError> for GaveUp {
    fn from(_: SaveError) -> Self {
        Self
    }
}

/// Whether the footprints say all that a move of this game depends on.
pub(super) fn applies(player: &Player) -> bool {
    let (world, relevance) = (player.app.world(), &player.relevance);
    let events = &world
        .resource::<wayfarer_events::EventEngine>()
        .summary()
        .events;
    world.resource::<Maps>().iter().next().is_none()
        && wayfarer_world::rules::start_room(world).is_some()
        && !(relevance.has_timers || relevance.keeps_order || relevance.tries_everything)
        && !player.reductions.is_opaque()
        && !player.changes_language
        && !relevance.reads(Aspect::Events)
        && player.standing_doubts.is_empty()
        && events
            .iter()
            .all(|it| it.trigger().origin == Origin::BuiltIn)
}

struct Search {
    learner: Learner,
    model: Model,
    diagram: Diagram,
    history: History,
    /// The time at which each exact stage ended.
    stages: Vec<(Stage, u32)>,
    /// The states that some play is sure to reach.
    exact: States,
    /// Those that one may reach.
    possible: States,
    /// What the moves from those show.
    seen: HashSet<Observation>,
}

/// Decides the game, unless it gives up.
pub(super) fn decide(
    player: Player,
    solver: &Solver,
    monitor: &mut Monitor<'_>,
) -> Result<Searched, GaveUp> {
    let (world, relevance) = (player.app.world(), &player.relevance);
    let scripts = Scripts::new(world, &player.reductions);
    let cells = Cells::of(world, &scripts, relevance);
    if cells.start.len() > MOST_CELLS {
        return Err(GaveUp);
    }
    let layout = Layout::of(world, &scripts, relevance, &cells);
    let minutes = (solver.max_time.as_secs() / 60).clamp(1, MOST_MINUTES) as i64;
    let for_states = i64::try_from(solver.max_states).unwrap_or(i64::MAX);
    let budget = for_states.saturating_mul(COST_OF_RUN).min(BUDGET * minutes);
    let mut diagram = Diagram::new(budget, solver.max_memory);
    // The other half is for a search of single states, which can report what it has so far.
    diagram.deadline = monitor.started.checked_add(solver.max_time / 2);
    let mut search = Search {
        history: History::starting(&mut diagram, &cells.start),
        learner: Learner::new(player, cells, layout)?,
        model: Model::default(),
        diagram,
        stages: Vec::new(),
        exact: States::new(),
        possible: States::new(),
        seen: HashSet::new(),
    };
    for stage in Stage::ALL {
        search.reach(stage, monitor)?;
        if stage < Stage::Inexact {
            search.stages.push((stage, search.history.now));
            search.exact = search.history.reached.clone();
        }
        if stage < Stage::Rewind {
            (search.possible, search.seen) =
                (search.history.reached.clone(), search.learner.seen.clone());
        }
    }
    // So that a search which was given little time does not outlast it by much.
    search.diagram.budget = (4 * (budget - search.diagram.budget))
        .max(budget / 8)
        .min(budget);
    search.diagram.deadline = monitor.started.checked_add(solver.max_time);
    search.conclude(&mut || monitor.check().is_ok())
}

impl Search {
    /// Finds all the states that moves of this stage and the earlier ones reach.
    fn reach(&mut self, stage: Stage, monitor: &mut Monitor<'_>) -> Result<(), GaveUp> {
        let Self {
            learner,
            model,
            diagram,
            history,
            ..
        } = self;
        let has_plenty = learner
            .cells
            .iter()
            .any(|(at, _)| learner.cells.bounds(at).is_plenty);
        let has_moves =
            stage == Stage::Plain || model.moves.iter().any(|it| Stage::of(it) == stage);
        if !(has_moves || (stage == Stage::Inexact && has_plenty)) {
            return Ok(());
        }
        let follows = |rule: &model::Rule| rule.stage() <= stage;
        let mut tour = Tour::new(history.reached.keys().copied());
        while let Some(control) = tour.current() {
            let set = of_control(&history.reached, control);
            let Some(to) = tour.next(set, model.targets(control)) else {
                continue;
            };
            let image = if to == control {
                learner.learn(model, diagram, control, set, stage)?;
                diagram.closure(
                    set,
                    &model.ways(control, to, &follows),
                    Direction::Forwards,
                    stage.mode(),
                )
            } else {
                diagram.step(
                    set,
                    &model.ways(control, to, &follows),
                    Direction::Forwards,
                    stage.mode(),
                )
            };
            history.now += 1;
            if history.add(diagram, to, image) {
                tour.go_to(to);
            }
            if diagram.is_spent()
                || diagram.is_past_limits(learner.bytes())
                || monitor.check().is_err()
            {
                return Err(GaveUp);
            }
        }
        Ok(())
    }
}
