//! Typed commands on a map. One about something that is not at hand waits for a walk there.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::{Heading, Id, NarrateExt, NarrationKind};
use wayfarer_tiles::{Area, Board, Goal, Tile, internal::BoardInternals};
use wayfarer_world::{
    Object,
    intercept::{self, ParsedCommand},
    internal::{has_same_words, id_of},
    rules,
};

use super::{
    activity::{Cue, advance},
    own_commands, press, triggers, verbs,
};
use crate::maps::{
    layout::{self, MapDoor},
    positions::approach,
};

/// What the player does at the end of a walk. Saves hold these names.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum AfterWalk {
    Nothing,
    Press,
    TakeDoor,
    /// Only in saves, where it stands for the wait at a door.
    TakeDoorIfThere,
    /// Carries out the command that needed the walk.
    Command(ParsedCommand),
    /// As `Command`, once this character has turned to the player.
    Talk(Id, ParsedCommand),
}

/// What the map does about a command.
pub(super) enum Plan {
    /// A walk to the first of these goals that has a way to it.
    Walk(Vec<Goal>, AfterWalk),
    /// A refusal, since the command is about something that there is no way to.
    NoWay,
    Face(Heading),
    Press,
}

/// Gives the world a command that needs no walk, as if it had been typed.
pub(super) fn give(world: &mut World, verb: &str, object: Object) {
    intercept::set_command(world, ParsedCommand::new(world, verb, &object));
}

/// The character that this frame's command talks to, in the world or only on the map.
pub(crate) fn talked_to(world: &World) -> Option<Id> {
    let command = intercept::command(world).filter(|it| it.verb() == Some("talk"))?;
    let id = match command.objects(world).first()? {
        Object::Thing(thing) => id_of(world, *thing),
        Object::Words(words) => character_called(world, words),
        _ => None,
    };
    id.cloned()
}

/// Answers a talk that no event took, if it is to a character that exists only on the map.
pub(crate) fn answer_silent_character(world: &mut World) {
    if talked_to(world).is_some_and(|id| rules::thing(world, id).is_none()) {
        intercept::discard_command(world);
        if !press::leave_to_conditions(world) {
            world.narrate_key(NarrationKind::Story, "map.silent", &[]);
        }
        rules::pass_turn(world);
    }
}

/// Takes this frame's typed command, if the map has a part in it.
pub(super) fn plan_typed(world: &mut World) {
    if let Some(plan) = intercept::command(world).and_then(|command| plan(world, command)) {
        intercept::discard_command(world);
        carry_out(world, plan);
    }
}

pub(super) fn carry_out(world: &mut World, plan: Plan) {
    match plan {
        Plan::Walk(goals, then) => {
            if !goals.into_iter().any(|goal| try_walk(world, goal, &then)) {
                carry_out(world, Plan::NoWay);
            }
        }
        Plan::NoWay => world.narrate_key(NarrationKind::Notice, "map.no_way", &[]),
        Plan::Face(heading) => {
            if let Ok(player) = world.resource_mut::<Board>().character_mut("player") {
                player.facing = heading;
            }
        }
        Plan::Press => {
            if !press::press(world) {
                world.narrate_key(NarrationKind::Notice, "map.nothing", &[]);
            }
        }
    }
}

/// Sends the player on a walk, and says whether there is a way.
pub(super) fn try_walk(world: &mut World, goal: Goal, then: &AfterWalk) -> bool {
    let has_way = world
        .resource_mut::<Board>()
        .walk_player(goal.clone())
        .is_some();
    if has_way {
        advance(world, Cue::WalkBegan(goal, then.clone()));
    }
    has_way
}

/// Does what a walk was for, or says why it fell short.
pub(super) fn end_walk(world: &mut World, goal: &Goal, then: AfterWalk) {
    if !board(world).has_reached("player", goal) {
        let plan = go_to_closed_door(world, goal);
        return carry_out(world, plan.unwrap_or(Plan::NoWay));
    }
    match then {
        AfterWalk::Nothing if matches!(goal, Goal::Character(_)) => {
            press::touch(world, board(world).player().ahead());
        }
        AfterWalk::Nothing | AfterWalk::TakeDoor | AfterWalk::TakeDoorIfThere => {}
        AfterWalk::Press => _ = press::press(world),
        AfterWalk::Talk(id, command) => {
            press::turn_to_player(world, &id);
            intercept::set_command(world, command);
        }
        AfterWalk::Command(command) => intercept::set_command(world, command),
    }
}

/// If the goal was a door that has closed on the way: `go` there, so that the world says so.
fn go_to_closed_door(world: &World, goal: &Goal) -> Option<Plan> {
    let &Goal::Tile(tile) = goal else { return None };
    let way = layout::closed_exit_at(world, tile)?;
    plan(
        world,
        ParsedCommand::new(world, "go", &Object::Direction(way)),
    )
}

/// Whether the player walks to a door before the verb with this id is given its direction.
pub fn walks_to_doors(verb: &str) -> bool {
    matches!(verb, "go" | "back" | "open" | "close")
}

fn plan(world: &World, command: ParsedCommand) -> Option<Plan> {
    let objects = command.objects(world);
    let own_plan = match (command.verb(), &objects[..]) {
        (Some(verb), [Object::Direction(way), ..]) if walks_to_doors(verb) => {
            let doors = doors(world, |door| door.direction.as_ref() == Some(way));
            if matches!(verb, "go" | "back") {
                return go_through(world, &doors, AfterWalk::Command(command));
            }
            let goals = nearest_first(world, doors.iter().map(|door| door.area), Goal::Beside);
            return (!goals.is_empty()).then_some(Plan::Walk(goals, AfterWalk::Command(command)));
        }
        (Some("go"), _) if is_spelled_out_by_event(world, &command) => None,
        (Some("go"), [Object::Thing(thing)]) => {
            return Some(Plan::Walk(
                vec![approach(world, *thing)?],
                AfterWalk::Nothing,
            ));
        }
        (Some("go"), [Object::Words(words)]) => walk_to(world, words),
        (Some("talk"), _) => talked_to(world)
            .filter(|id| board(world).character(id).is_some())
            .map(|id| {
                let goal = Goal::Character(id.clone());
                Plan::Walk(vec![goal], AfterWalk::Talk(id, command.clone()))
            }),
        _ => verbs::plan_unless_taken(world, &command),
    };
    own_plan.or_else(|| walk_into_reach(world, command, &objects))
}

/// Whether an event has a phrase such as `go to bed` for the command. One with a `*` leaves walks be.
fn is_spelled_out_by_event(world: &World, command: &ParsedCommand) -> bool {
    let command_events = (triggers(world).command_events)(world, command);
    let mut takers = command_events.iter().filter(|it| it.may_start);
    // A walk to a tile must always work, since it stands for the keys.
    let is_to_tile =
        |it: &Object| matches!(it, Object::Words(it) if goals_at(it, Goal::Tile).is_some());
    takers.any(|it| it.phrases.iter().any(|it| !it.has_star))
        && !command.objects(world).iter().any(is_to_tile)
}

/// Of several things the player walks to the first that is not at hand, but must have a way to all.
fn walk_into_reach(world: &World, command: ParsedCommand, objects: &[Object]) -> Option<Plan> {
    let board = board(world);
    let things = objects.iter().filter_map(Object::thing);
    let goals = things.filter_map(|thing| approach(world, thing));
    let mut far: Vec<_> = goals.chain(own_commands::goals(world, &command)).collect();
    far.retain(|goal| !board.has_reached("player", goal));
    if far.is_empty() {
        return None;
    }
    if !far.iter().all(board.way_finder()) {
        return Some(Plan::NoWay);
    }
    Some(Plan::Walk(far, AfterWalk::Command(command)))
}

fn board(world: &World) -> &Board {
    world.resource()
}

/// The goal on a tile that is named as `4,7`, which is none if the numbers are beyond any map.
pub(super) fn goals_at(words: &str, goal: fn(Tile) -> Goal) -> Option<Vec<Goal>> {
    let fields = words.split([' ', ',']).filter(|field| !field.is_empty());
    let numbers: Result<Vec<i64>, _> = fields.map(str::parse).collect();
    let [x, y] = numbers.ok()?.try_into().ok()?;
    let tile = x.try_into().ok().zip(y.try_into().ok()).map(Tile::from);
    Some(Vec::from_iter(tile.map(goal)))
}

/// `walk to` a tile, a character, the room behind a door, or anything with a name on the map.
fn walk_to(world: &World, words: &str) -> Option<Plan> {
    if let Some(goals) = goals_at(words, Goal::Tile) {
        return Some(Plan::Walk(goals, AfterWalk::Nothing));
    }
    if let Some(id) = character_called(world, words) {
        return Some(Plan::Walk(
            vec![Goal::Character(id.clone())],
            AfterWalk::Nothing,
        ));
    }
    let room = rules::player_room(world)?;
    let doors = doors(world, |door| {
        layout::beyond(world, room, door).is_some_and(|beyond| {
            let names = [
                id_of(world, beyond).map(Id::to_string),
                rules::room_name(world, beyond),
            ];
            names
                .iter()
                .flatten()
                .any(|name| is_called(world, name, words))
        })
    });
    if let Some(plan) = go_through(world, &doors, AfterWalk::Press) {
        return Some(plan);
    }
    let objects = board(world).map()?.objects.iter();
    let mut named =
        objects.filter(|it| !matches!(it.class.as_str(), "character" | "item" | "monster"));
    let area = named
        .find(|object| is_called(world, &object.name, words))?
        .area;
    let mut goals = nearest_first(world, [area], Goal::Tile);
    goals.extend(nearest_first(world, [area], Goal::Beside));
    Some(Plan::Walk(goals, AfterWalk::Nothing))
}

/// Walks through one of `doors`, or up to it if it is closed, and then does as `if_closed` says.
fn go_through(world: &World, doors: &[&MapDoor], if_closed: AfterWalk) -> Option<Plan> {
    let (room, areas) = (
        rules::player_room(world)?,
        doors.iter().map(|door| door.area),
    );
    let way = doors.first()?.direction.as_ref();
    Some(
        if way.is_none_or(|way| rules::door_open(world, room, way)) {
            Plan::Walk(nearest_first(world, areas, Goal::Tile), AfterWalk::TakeDoor)
        } else {
            Plan::Walk(nearest_first(world, areas, Goal::Beside), if_closed)
        },
    )
}

/// The doors of this map that fit and are not hidden.
fn doors(world: &World, fits: impl Fn(&MapDoor) -> bool) -> Vec<&MapDoor> {
    let is_seen =
        |door| rules::player_room(world).and_then(|room| layout::beyond(world, room, door));
    let doors = layout::current(world)
        .into_iter()
        .flat_map(|layout| &layout.doors);
    doors
        .filter(|door| is_seen(door).is_some() && fits(door))
        .collect()
}

fn nearest_first(
    world: &World,
    areas: impl IntoIterator<Item = Area>,
    goal: fn(Tile) -> Goal,
) -> Vec<Goal> {
    /// Each goal costs a search, and an area may be the whole map.
    const MOST: usize = 64;

    let (player, map) = (board(world).player().destination(), board(world).map());
    let on_map = areas
        .into_iter()
        .filter_map(|area| Some(area.within(map?.grid.area())));
    let mut tiles: Vec<_> = on_map.flat_map(Area::tiles).collect();
    tiles.sort_by_key(|tile| tile.distance(player));
    tiles.into_iter().take(MOST).map(goal).collect()
}

pub(super) fn character_called<'w>(world: &'w World, words: &str) -> Option<&'w Id> {
    let others = world.get_resource::<Board>()?.characters().iter().skip(1);
    others
        .map(|it| it.id())
        .find(|id| is_called(world, id, words))
}

/// The parser has split `old_man` into two words, and dropped the article of `The Hollow`.
fn is_called(world: &World, name: &str, words: &str) -> bool {
    let name = Id::new(name);
    has_same_words(world, &name, words)
        || parts(&name).eq(parts(words))
        || parts(&name).skip_while(|it| *it == "the").eq(parts(words))
}

fn parts(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|part| !part.is_empty())
}
