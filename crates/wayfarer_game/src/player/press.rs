//! The action key, and walking into things.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::{Id, Intent, Intents};
use wayfarer_events::{EventEngine, internal::EventEngineInternals};
use wayfarer_tiles::{
    Board, Tile,
    internal::{BoardInternals, TerrainInternals},
};
use wayfarer_world::{Character, Closed, Item, Object, Shining, intercept, rules};

use super::{commands, locks::is_free, triggers};
use crate::maps::{layout, positions::tile_of};

/// A press of the action key that has yet to be forgotten.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Press {
    #[default]
    None,
    /// It counts once the player's step has ended.
    Waiting,
    /// Nothing took it, so on this frame the condition `button_pressed` holds.
    Unanswered,
}

/// Answers this frame's press, or the player's walking into something.
pub(super) fn read(world: &mut World) {
    if world.resource::<Intents>().current() == Some(&Intent::Confirm) {
        world.resource_mut::<Intents>().take();
        *world.resource_mut() = Press::Waiting;
    }
    if !is_free(world) {
        world.resource_mut::<Press>().set_if_neq(Press::None);
        return;
    }
    // A press may give a command, and a frame has only one.
    if intercept::has_command(world) {
        return;
    }
    let board = world.resource::<Board>();
    if *world.resource::<Press>() == Press::Waiting && !board.player().is_stepping() {
        press(world);
    } else if let Some(tile) = board.just_bumped()
        && !touch(world, tile)
        && !attack(world, tile)
    {
        open_door(world, tile);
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
    let beyond = board
        .is_counter(ahead)
        .then(|| ahead.step(board.player().facing));
    let faced = (board.character_at(ahead)).or_else(|| board.character_at(beyond?));
    // A follower stands wherever the player has been, and must not hide what is there.
    let [someone, follower] = [false, true].map(|is_follower| {
        faced
            .filter(|it| it.is_follower() == is_follower)
            .map(|it| it.id().clone())
    });
    let is_answered = someone
        .as_ref()
        .is_some_and(|id| start_talk_event(world, id))
        || (triggers(world).fire_interact)(world, ahead)
        || touch(world, ahead)
        || someone.as_ref().is_some_and(|id| talk_by_rule(world, id))
        || attack(world, ahead)
        || open_door(world, ahead)
        || use_item(world, ahead)
        || use_item(world, here)
        || follower.is_some_and(|id| start_talk_event(world, &id) || talk_by_rule(world, &id));
    *world.resource_mut() = Press::None;
    is_answered || leave_to_conditions(world)
}

/// Makes `button_pressed` hold, and says whether that starts an event.
pub(super) fn leave_to_conditions(world: &mut World) -> bool {
    *world.resource_mut() = Press::Unanswered;
    EventEngine::answers_this_frame(world)
}

fn start_talk_event(world: &mut World, id: &Id) -> bool {
    let has_started = (triggers(world).fire_talk)(world, id);
    if has_started {
        turn_to_player(world, id);
    }
    has_started
}

pub(super) fn turn_to_player(world: &mut World, id: &Id) {
    let mut board = world.resource_mut::<Board>();
    let player = board.player().tile();
    if let Ok(character) = board.character_mut(id) {
        character.face(player);
    }
}

fn talk_by_rule(world: &mut World, id: &Id) -> bool {
    let here = rules::player_room(world);
    let is_here =
        |it: &Entity| world.get::<Character>(*it).is_some() && rules::location(world, *it) == here;
    let Some(character) = rules::thing(world, id).filter(is_here) else {
        return false;
    };
    turn_to_player(world, id);
    commands::give(world, "talk", Object::Thing(character));
    true
}

/// Starts the `Touch` event of whoever is on a tile, and says whether there was one.
pub(super) fn touch(world: &mut World, tile: Tile) -> bool {
    let figure = world.resource::<Board>().character_at(tile);
    let id = figure
        .filter(|it| !it.is_follower())
        .map(|it| it.id().clone());
    id.is_some_and(|id| (triggers(world).fire_touch)(world, &id))
}

fn attack(world: &mut World, tile: Tile) -> bool {
    let figure = world.resource::<Board>().character_at(tile);
    let thing = figure.and_then(|it| rules::thing(world, it.id()));
    let Some(monster) = thing.filter(|&it| rules::monster_alive(world, it)) else {
        return false;
    };
    commands::give(world, "attack", Object::Thing(monster));
    true
}

fn open_door(world: &mut World, tile: Tile) -> bool {
    let Some(way) = layout::closed_exit_at(world, tile) else {
        return false;
    };
    commands::give(world, "open", Object::Direction(way));
    true
}

/// Takes the newest thing on a tile; or opens it, takes from it, switches it, reads it or examines it.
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
        None if world.get::<Item>(thing).is_some_and(|it| it.switchable) => {
            let is_on = world.get::<Shining>(thing).is_some();
            (if is_on { "switch_off" } else { "switch_on" }, thing)
        }
        None if world
            .get::<Item>(thing)
            .is_some_and(|it| !it.text.is_empty()) =>
        {
            ("read", thing)
        }
        None => ("examine", thing),
    };
    commands::give(world, verb, Object::Thing(object));
    true
}
