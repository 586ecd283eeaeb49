//! The verbs `face` and `interact`, which the parser knows in a game that has maps.

use bevy::prelude::*;
use wayfarer_core::{Catalogue, Heading, Id, NarrateExt, NarrationKind};
use wayfarer_tiles::{Board, Goal, internal::TerrainInternals};
use wayfarer_world::{Deed, Object, intercept::ParsedCommand, internal};

use super::{
    commands::{self, AfterWalk, Plan},
    press::Press,
    triggers,
};

const FACE: &str = "face";
const INTERACT: &str = "interact";

const WORDING: [(&str, &str); 7] = [
    ("verb.face", "face {thing}"),
    ("verb.interact", "interact|interact {thing}"),
    ("direction.left", "left"),
    ("direction.right", "right"),
    ("map.face.where", "Name a direction to face."),
    // Further words for the two verbs, separated by `/`.
    ("map.word.face", FACE),
    ("map.word.interact", INTERACT),
];

pub(super) fn plugin(app: &mut App) {
    app.world_mut().resource_mut::<Catalogue>().define(WORDING);
}

/// Teaches the parser the two verbs, or makes it forget them.
pub(crate) fn set_enabled(world: &mut World, enabled: bool) {
    let verbs = [
        internal::MapVerb {
            id: FACE,
            rule: |world, deed| rule(world, FACE, deed),
        },
        internal::MapVerb {
            id: INTERACT,
            rule: |world, deed| rule(world, INTERACT, deed),
        },
    ];
    internal::set_map_verbs(world, if enabled { &verbs } else { &[] });
}

/// The plan for one of these verbs, unless an event takes it by a phrase that names the verb.
pub(super) fn plan_unless_taken(world: &World, command: &ParsedCommand) -> Option<Plan> {
    let verb = command
        .verb()
        .filter(|verb| internal::is_map_verb(world, verb))?;
    let plan = plan(
        world,
        verb,
        command.objects(world).first().unwrap_or(&Object::Nothing),
    )?;
    let command_events = (triggers(world).command_events)(world, command);
    let mut phrases = command_events
        .iter()
        .filter(|it| it.may_start)
        .flat_map(|it| &it.phrases);
    phrases
        .all(|it| it.verb.as_deref() != Some(verb))
        .then_some(plan)
}

fn plan(world: &World, verb: &str, object: &Object) -> Option<Plan> {
    match (verb, object) {
        (FACE, Object::Words(words)) => heading_named(world, words).map(Plan::Face),
        (INTERACT, Object::Nothing) => Some(Plan::Press),
        (INTERACT, Object::Words(words)) => {
            let goals = commands::goals_at(words, Goal::Beside)?.into_iter();
            let goals = goals.map(|goal| behind_counter(world, &goal).unwrap_or(goal));
            Some(Plan::Walk(goals.collect(), AfterWalk::Press))
        }
        _ => None,
    }
}

/// The character on the goal's tile, if it can be reached across a counter.
fn behind_counter(world: &World, goal: &Goal) -> Option<Goal> {
    let (&Goal::Beside(tile), board) = (goal, world.resource::<wayfarer_tiles::Board>()) else {
        return None;
    };
    board.across_counters(tile).next()?;
    Some(Goal::Character(board.character_at(tile)?.id().clone()))
}

/// The usual rule, which runs after `proceed`, off the map, or for a noun that makes no sense.
fn rule(world: &mut World, verb: &str, deed: &Deed) {
    let is_on_map = world.resource::<Board>().map().is_some();
    match plan(world, verb, &deed.object) {
        None if verb == FACE => world.narrate_key(NarrationKind::Notice, "map.face.where", &[]),
        // A press may give a command, for which this frame is too late.
        Some(Plan::Press) if is_on_map => *world.resource_mut() = Press::Waiting,
        Some(plan) if is_on_map => commands::carry_out(world, plan),
        _ => world.narrate_key(NarrationKind::Notice, "map.nothing", &[]),
    }
}

/// The English names work in any language.
fn heading_named(world: &World, words: &str) -> Option<Heading> {
    const DIRECTIONS: [(Heading, [&str; 2]); 4] = [
        (Heading::Up, ["up", "north"]),
        (Heading::Down, ["down", "south"]),
        (Heading::Left, ["left", "west"]),
        (Heading::Right, ["right", "east"]),
    ];

    let typed = Id::new(words);
    let is_named = |direction: &&str| {
        let names = world
            .resource::<Catalogue>()
            .text(&format!("direction.{direction}"), &[]);
        typed == *direction || names.split('|').any(|name| Id::new(name) == typed)
    };
    let mut directions = DIRECTIONS.into_iter();
    directions
        .find(|(_, names)| names.iter().any(is_named))
        .map(|(heading, _)| heading)
}
