//! The action key, and walking into things.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::{Id, Intent, Intents, save::init_saved};
use wayfarer_events::EventEngine;
use wayfarer_tiles::{Board, Tile};
use wayfarer_world::{Character, Closed, Item, Object, intercept, rules};

use super::{commands::order, is_free, layout, showing::tile_of, triggers};

pub(super) fn plugin(app: &mut App) {
    init_saved::<Press>(app, "wayfarer.press");
}

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Press {
    #[default]
    None,
    /// For the player's step to end.
    Waiting,
    /// Nothing took it, so on this frame the condition `button_pressed` holds.
    Unanswered,
}

pub(super) fn answer(world: &mut World) {
    if world.resource::<Intents>().current() == Some(&Intent::Confirm) {
        world.resource_mut::<Intents>().take();
        *world.resource_mut() = Press::Waiting;
    }
    let board = world.resource::<Board>();
    let (bumped, is_stepping) = (board.just_bumped(), board.player().is_stepping());
    let is_waiting = *world.resource::<Press>() == Press::Waiting;
    if !is_free(world) {
        world.resource_mut::<Press>().set_if_neq(Press::None);
    } else if intercept::has_command(world) {
        // There is one command a frame.
    } else if is_waiting && !is_stepping {
        press(world);
    } else if let Some(tile) = bumped {
        _ = attack(world, tile) || open_door(world, tile);
    }
}

pub(super) fn expire(world: &mut World) {
    if *world.resource::<Press>() == Press::Unanswered {
        *world.resource_mut() = Press::None;
    }
}

/// Offers a press to each thing that could take it, until one does. Says whether one did.
pub(super) fn press(world: &mut World) -> bool {
    let board = world.resource::<Board>();
    let (here, ahead) = (board.player().tile(), board.player().ahead());
    let someone = board.character_at(ahead).map(|it| it.id().clone());
    let is_answered = someone.as_ref().is_some_and(|id| talk(world, id))
        || triggers::fire_interact(world, ahead)
        || someone.as_ref().is_some_and(|id| chat(world, id))
        || attack(world, ahead)
        || open_door(world, ahead)
        || use_item(world, ahead)
        || use_item(world, here);
    *world.resource_mut() = Press::None;
    is_answered || leave_to_conditions(world)
}

/// Makes `button_pressed` hold, and says whether that starts an event.
pub(super) fn leave_to_conditions(world: &mut World) -> bool {
    *world.resource_mut() = Press::Unanswered;
    EventEngine::answers_this_frame(world)
}

/// Starts a character's `Talk` event, and says whether there was one.
fn talk(world: &mut World, id: &Id) -> bool {
    let answered = crate::triggers::fire_talk(world, id).is_some();
    if answered {
        turn_to_player(world, id);
    }
    answered
}

pub(super) fn turn_to_player(world: &mut World, id: &Id) {
    let mut board = world.resource_mut::<Board>();
    let player = board.player().tile();
    if let Ok(character) = board.character_mut(id) {
        character.face(player);
    }
}

/// Talks to a character of the world by the usual rule.
fn chat(world: &mut World, id: &Id) -> bool {
    let here = rules::player_room(world);
    let is_here =
        |it: &Entity| world.get::<Character>(*it).is_some() && rules::location(world, *it) == here;
    let character = rules::thing(world, id).filter(is_here);
    if character.is_some() {
        turn_to_player(world, id);
    }
    order_about(world, "talk", character)
}

fn attack(world: &mut World, tile: Tile) -> bool {
    let figure = world.resource::<Board>().character_at(tile);
    let thing = figure.and_then(|it| rules::thing(world, it.id()));
    order_about(
        world,
        "attack",
        thing.filter(|&it| rules::monster_alive(world, it)),
    )
}

fn open_door(world: &mut World, tile: Tile) -> bool {
    let way = layout::door_at(world, tile).and_then(|door| door.direction.clone());
    let Some((room, way)) = rules::player_room(world).zip(way) else {
        return false;
    };
    let is_closed = rules::exits(world, room)
        .any(|(entity, door)| *door.direction() == way && world.get::<Closed>(entity).is_some());
    if is_closed {
        order(world, "open", Object::Direction(way));
    }
    is_closed
}

/// Takes the newest thing on a tile; or opens it, takes from it, reads it or examines it.
fn use_item(world: &mut World, tile: Tile) -> bool {
    let things = rules::player_room(world).map_or(&[][..], |room| rules::contents(world, room));
    let is_takable = |thing: &Entity| rules::is_takable(world, *thing);
    let is_there = |thing: &Entity| {
        (is_takable(thing) || world.get::<Item>(*thing).is_some())
            && tile_of(world, *thing) == Some(tile)
    };
    let Some(thing) = things.iter().copied().rfind(is_there) else {
        return false;
    };
    let inside = rules::contents(world, thing)
        .iter()
        .copied()
        .find(is_takable);
    let (verb, object) = match inside {
        _ if is_takable(&thing) => ("take", thing),
        _ if world.get::<Closed>(thing).is_some() => ("open", thing),
        Some(inside) => ("take", inside),
        None if world
            .get::<Item>(thing)
            .is_some_and(|it| !it.text.is_empty()) =>
        {
            ("read", thing)
        }
        None => ("examine", thing),
    };
    order_about(world, verb, Some(object))
}

fn order_about(world: &mut World, verb: &str, thing: Option<Entity>) -> bool {
    thing
        .inspect(|&thing| order(world, verb, Object::Thing(thing)))
        .is_some()
}
