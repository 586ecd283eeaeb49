//! Typed commands on a map. One about something that is not at hand waits for a walk there.

use bevy::prelude::*;
use wayfarer_core::{Catalogue, Heading, Id, NarrateExt, NarrationKind};
use wayfarer_tiles::{Area, Board, Goal, Tile};
use wayfarer_world::{
    Object,
    intercept::{self, Command},
    rules,
    search::id_of,
};

use super::{
    errand::{self, Then},
    layout::{self, MapDoor},
    press,
    showing::tile_of,
    travel,
};

/// Gives the world a command that needs no walk, as if it had been typed.
pub(super) fn order(world: &mut World, verb: &str, object: Object) {
    intercept::offer(world, Command::new(world, verb, &object));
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

/// Answers a talk that no event took, if it is to someone of whom the world knows nothing.
pub(crate) fn answer_for_extra(world: &mut World) {
    if talked_to(world).is_some_and(|id| rules::thing(world, id).is_none()) {
        intercept::withdraw(world);
        if !press::leave_to_conditions(world) {
            world.narrate_key(NarrationKind::Story, "map.silent", &[]);
        }
        rules::pass_turn(world);
    }
}

/// What the map does about a command.
enum Plan {
    Walk(Vec<Goal>, Then),
    Face(Heading),
    Press,
}

/// Takes this frame's typed command, if the map has a part in it.
pub(super) fn answer(world: &mut World) {
    let Some(plan) = intercept::command(world).and_then(|command| plan(world, command)) else {
        return;
    };
    intercept::withdraw(world);
    match plan {
        Plan::Walk(goals, then) => errand::begin(world, goals, then),
        Plan::Face(heading) => {
            if let Ok(player) = world.resource_mut::<Board>().character_mut("player") {
                player.facing = heading;
            }
        }
        Plan::Press if press::press(world) => {}
        Plan::Press => world.narrate_key(NarrationKind::Notice, "map.nothing", &[]),
    }
}

fn plan(world: &World, command: Command) -> Option<Plan> {
    let objects = command.objects(world);
    match (command.verb(), &objects[..]) {
        (None, _) => own_verb(world, command.words()),
        (Some("go" | "back"), [Object::Direction(way)]) => {
            let doors = doors(world, |door| door.direction.as_ref() == Some(way));
            go_through(world, &doors, Then::Command(command))
        }
        (Some("go"), [Object::Thing(thing)]) => {
            Some(Plan::Walk(vec![approach(world, *thing)?], Then::Nothing))
        }
        (Some("go"), [Object::Words(words)]) => walk_to(world, words),
        (Some("talk"), _) => {
            let id = talked_to(world).filter(|id| board(world).character(id).is_some())?;
            Some(Plan::Walk(
                vec![Goal::Character(id.clone())],
                Then::Talk(id, command),
            ))
        }
        (Some("open" | "close"), [Object::Direction(way), ..]) => {
            let doors = doors(world, |door| door.direction.as_ref() == Some(way));
            let goals = nearest_first(world, doors.iter().map(|door| door.area), Goal::Beside);
            (!goals.is_empty()).then_some(Plan::Walk(goals, Then::Command(command)))
        }
        _ => {
            let things = objects.iter().filter_map(Object::thing);
            let mut far: Vec<_> = things.filter_map(|thing| approach(world, thing)).collect();
            far.retain(|goal| !is_at_hand(world, goal));
            // Of several things the player walks to one, but must have a way to all.
            let has_way = |goal| {
                board(world)
                    .path(board(world).player().destination(), goal, false)
                    .is_some()
            };
            let goals = if far.iter().all(has_way) {
                far.clone()
            } else {
                Vec::new()
            };
            (!far.is_empty()).then_some(Plan::Walk(goals, Then::Command(command)))
        }
    }
}

fn board(world: &World) -> &Board {
    world.resource()
}

fn own_verb(world: &World, words: &[Id]) -> Option<Plan> {
    let is = |word: &Id, key| {
        let known = world.resource::<Catalogue>().text(key, &[]);
        known.split('/').any(|known| Id::new(known) == *word)
    };
    match words {
        [verb] if is(verb, "map.word.interact") => Some(Plan::Press),
        [verb, place @ ..] if is(verb, "map.word.interact") => {
            let tile = tile_named(&place.join(" "))?;
            Some(Plan::Walk(
                Vec::from_iter(tile.map(Goal::Beside)),
                Then::Press,
            ))
        }
        [verb, way] if is(verb, "map.word.face") => Some(Plan::Face(match way.as_str() {
            "north" => Heading::Up,
            "south" => Heading::Down,
            "west" => Heading::Left,
            "east" => Heading::Right,
            way => Heading::named(way)?,
        })),
        _ => None,
    }
}

/// Reads `4,7`. `Some(None)` is a tile that is beyond any map.
fn tile_named(words: &str) -> Option<Option<Tile>> {
    let fields = words.split([' ', ',']).filter(|field| !field.is_empty());
    let numbers: Result<Vec<i64>, _> = fields.map(str::parse).collect();
    let [x, y] = numbers.ok()?.try_into().ok()?;
    Some(x.try_into().ok().zip(y.try_into().ok()).map(Tile::from))
}

/// `walk to` a tile, a character, the room behind a door, or anything with a name on the map.
fn walk_to(world: &World, words: &str) -> Option<Plan> {
    if let Some(tile) = tile_named(words) {
        return Some(Plan::Walk(
            Vec::from_iter(tile.map(Goal::Tile)),
            Then::Nothing,
        ));
    }
    if let Some(id) = character_called(world, words) {
        return Some(Plan::Walk(vec![Goal::Character(id.clone())], Then::Nothing));
    }
    let room = rules::player_room(world)?;
    let doors = doors(world, |door| {
        travel::beyond(world, room, door).is_some_and(|beyond| {
            let names = [
                id_of(world, beyond).map(Id::to_string),
                rules::room_name(world, beyond),
            ];
            names.iter().flatten().any(|name| is_called(name, words))
        })
    });
    if let Some(plan) = go_through(world, &doors, Then::Press) {
        return Some(plan);
    }
    let objects = board(world).map()?.objects.iter();
    let mut named =
        objects.filter(|it| !matches!(it.class.as_str(), "character" | "item" | "monster"));
    let area = named.find(|object| is_called(&object.name, words))?.area;
    let mut goals = nearest_first(world, [area], Goal::Tile);
    goals.extend(nearest_first(world, [area], Goal::Beside));
    Some(Plan::Walk(goals, Then::Nothing))
}

/// Walks through one of `doors`, or up to it if it is closed, and then does as `if_closed` says.
fn go_through(world: &World, doors: &[&MapDoor], if_closed: Then) -> Option<Plan> {
    let (room, areas) = (
        rules::player_room(world)?,
        doors.iter().map(|door| door.area),
    );
    let way = doors.first()?.direction.as_ref();
    Some(
        if way.is_none_or(|way| rules::door_open(world, room, way)) {
            Plan::Walk(nearest_first(world, areas, Goal::Tile), Then::TakeDoor)
        } else {
            Plan::Walk(nearest_first(world, areas, Goal::Beside), if_closed)
        },
    )
}

/// The doors of this map that fit and are not hidden.
fn doors(world: &World, fits: impl Fn(&MapDoor) -> bool) -> Vec<&MapDoor> {
    let is_seen =
        |door| rules::player_room(world).and_then(|room| travel::beyond(world, room, door));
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

/// Where to go to have a thing at hand, if it is somewhere on the map.
fn approach(world: &World, thing: Entity) -> Option<Goal> {
    let figure = id_of(world, thing).and_then(|id| board(world).character(id));
    let tile = tile_of(world, thing)?;
    Some(match figure {
        Some(figure) => Goal::Character(figure.id().clone()),
        None if tile == board(world).player().destination() => Goal::Tile(tile),
        None => Goal::Beside(tile),
    })
}

pub(super) fn steps_to(world: &World, thing: Entity) -> Option<usize> {
    let Some(goal) = approach(world, thing).filter(|goal| !is_at_hand(world, goal)) else {
        return Some(0);
    };
    let way = board(world).path(board(world).player().destination(), &goal, false);
    way.map(|steps| steps.len())
}

fn is_at_hand(world: &World, goal: &Goal) -> bool {
    board(world).has_reached("player", goal)
}

fn character_called<'w>(world: &'w World, words: &str) -> Option<&'w Id> {
    let others = board(world).characters().iter().skip(1);
    others.map(|it| it.id()).find(|id| is_called(id, words))
}

/// The parser has split `old_man` into two words, and dropped the article of `The Hollow`.
fn is_called(name: &str, words: &str) -> bool {
    let name = Id::new(name);
    parts(&name).eq(parts(words)) || parts(&name).skip_while(|it| *it == "the").eq(parts(words))
}

fn parts(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|part| !part.is_empty())
}
