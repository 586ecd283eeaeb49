//! A condition that counts as a win. It is an event of the script, so that every reduction keeps
//! what it reads.

use bevy::prelude::*;
use wayfarer_core::{
    Diagnostic, WayfarerSystems,
    footprint::{Aspect, Effect, Footprint},
};
use wayfarer_events::{internal::conditions_hold, params::Resolver, prelude::*};
use wayfarer_world::{Outcome, rules};

use super::scripts::Scripts;

/// The name of the event, and of its action.
pub(super) const GOAL: &str = "solver_goal";

/// The goal has held since this was last taken. The game itself goes on, so a transcript of the
/// play is one of the game as it is.
#[derive(Resource)]
struct Reached;

pub(super) fn add(app: &mut App, condition: &str) {
    // The condition has a line to itself, so that an error shows it and nothing else.
    let file = format!(
        "(events: [(name: {GOAL:?}, trigger: While, background: true, actions: [{GOAL:?}], conditions: [\n\
        {condition:?}\n\
        ])])"
    );
    app.add_builtins(|app| _ = app.add_action::<Reach>(GOAL))
        .add_events("goal.ron", file)
        .add_systems(Update, watch.in_set(WayfarerSystems::View));
}

/// A misspelt name in an expression is a variable that is never set, and would only make the game
/// unwinnable.
pub(super) fn check_names(world: &World, scripts: &Scripts<'_>) -> Result<(), Diagnostic> {
    let lines = (scripts.summary.lines())
        .filter(|(event, line)| event.key.name == GOAL && line.word.is_empty());
    for part in lines.flat_map(|(_, line)| line.footprint.parts_read()) {
        if let (Aspect::Variable, Some(name)) = (part.aspect, part.subject.id())
            && world.resource::<Variables>().get(name).is_none()
            && !scripts.writes(part.clone())
            && !scripts
                .summary
                .by_host
                .iter()
                .any(|it| it.written() == Some(name))
        {
            let message = format!("the goal reads `{name}`, which nothing sets");
            let written = Vec::from_iter(scripts.footprints().flat_map(Footprint::parts_written));
            let variables = written.iter().filter(|it| it.aspect == Aspect::Variable);
            let problem = Diagnostic::error("unset-variable", default(), message);
            return Err(problem.suggest(
                name,
                variables.filter_map(|it| Some(it.subject.id()?.as_str())),
            ));
        }
    }
    Ok(())
}

/// The event itself would start a frame late.
fn watch(world: &mut World) {
    if rules::outcome(world) != Some(Outcome::Lost) && conditions_hold(world, GOAL) {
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
