//! A condition that counts as a win. It is an event of the script, so that every reduction keeps
//! what it reads.

use bevy::prelude::*;
use serde_json::json;
use wayfarer_core::{
    Diagnostics, Severity, WayfarerSystems,
    footprint::{Effect, Footprint},
};
use wayfarer_events::{internal::conditions_hold, params::Resolver, prelude::*};

/// The name of the event, and of its action.
pub(super) const GOAL: &str = "solver_goal";

const FILE: &str = "Solver::goal.json";

/// The goal has held since this was last taken. The game itself goes on, so a transcript of the
/// play is one of the game as it is.
#[derive(Resource)]
struct Reached;

pub(super) fn add(app: &mut App, condition: &str) {
    let file = json!({"events": [{
        "name": GOAL,
        "trigger": "While",
        "background": true,
        "conditions": [condition],
        "actions": [GOAL],
    }]});
    app.add_builtins(|app| _ = app.add_action::<Reach>(GOAL))
        .add_events(FILE, file.to_string())
        .add_systems(Update, watch.in_set(WayfarerSystems::View));
}

/// A goal with a misspelt variable would only make the game unwinnable.
pub(super) fn refuse_doubtful(warnings: Diagnostics) -> Result<(), Diagnostics> {
    let mut errors = Diagnostics::default();
    for mut problem in warnings
        .into_iter()
        .filter(|it| it.place.file().is_some_and(|it| it.ends_with(FILE)))
    {
        if problem.code == "unset-variable" {
            problem.severity = Severity::Error;
            errors.push(problem);
        }
    }
    if errors.has_errors() {
        Err(errors)
    } else {
        Ok(())
    }
}

/// The event itself would start a frame late.
fn watch(world: &mut World) {
    if conditions_hold(world, GOAL) {
        world.insert_resource(Reached);
    }
}

pub(super) fn is_reached(world: &World) -> bool {
    world.contains_resource::<Reached>()
}

pub(super) fn forget(world: &mut World) {
    if is_reached(world) {
        world.remove_resource::<Reached>();
    }
}

/// Does nothing, but tells the search that the goal wins.
#[derive(Params)]
#[param(footprint)]
struct Reach;

impl DeclareFootprint for Reach {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().does(Effect::Wins)
    }
}

impl Action for Reach {
    type State = ();
}
