//! Clears from the world's state what the solver need not tell apart.

use wayfarer_core::{footprint::Aspect, save::Relevance};

use super::*;
use crate::{internal::set_turn, parser::Conversation, rules};

pub(super) fn reduce(world: &mut World, relevance: &dyn Relevance) {
    let reads = |aspect: Aspect| relevance.reads(aspect.into());
    let turn = relevance.canonical_turn(world.resource::<Progress>().turn);
    set_turn(world, turn);
    world.resource_mut::<Conversation>().forget_mentions();
    // A hint is paid for once and a visit scores once, so both count wherever the score does.
    if !reads(Aspect::Score) {
        world.resource_mut::<Progress>().score = 0;
        forget_in_rooms(world, |room| std::mem::take(&mut room.hint_bought));
        forget_unread_visits(world, relevance);
    }
    if !reads(Aspect::PreviousRoom) {
        world.resource_mut::<Progress>().previous_room = None;
    }
    if !reads(Aspect::Description) {
        forget_in_rooms(world, |room| room.description.take().is_some());
        forget_in_things(world, |thing| thing.description.take().is_some());
    }
    if !relevance.keeps_order() {
        forget_order(world);
    }
}

fn forget_unread_visits(world: &mut World, relevance: &dyn Relevance) {
    let rooms = world.resource::<Progress>().rooms.iter();
    let unread =
        rooms.filter(|(id, room)| room.visited && !relevance.reads(Aspect::Visited.of(*id)));
    let unread: Vec<_> = unread
        .filter_map(|(id, _)| rules::room(world, id))
        .collect();
    for room in unread {
        change_room(world, room, |room| room.visited = false);
    }
}

/// `forget` says whether it changed anything.
fn forget_in_rooms(world: &mut World, forget: fn(&mut RoomChanges) -> bool) {
    for id in affected(&world.resource::<Progress>().rooms, forget) {
        if let Some(room) = rules::room(world, id) {
            change_room(world, room, |changes| _ = forget(changes));
        }
    }
}

fn forget_in_things(world: &mut World, forget: fn(&mut ThingChanges) -> bool) {
    for id in affected(&world.resource::<Progress>().things, forget) {
        if let Some(thing) = rules::thing(world, id) {
            change_thing(world, thing, |changes| _ = forget(changes));
        }
    }
}

fn affected<C: Clone>(all: &BTreeMap<Id, C>, forget: fn(&mut C) -> bool) -> Vec<Id> {
    let changed = all
        .iter()
        .filter(|(_, changes)| forget(&mut C::clone(changes)));
    changed.map(|(id, _)| id.clone()).collect()
}

/// Sorts each holder's arrivals, and counts a thing that is back home as one that never left.
fn forget_order(world: &mut World) {
    let thing = |id: &Id| rules::thing(world, id);
    let is_home = |world: &World, it| {
        home_of(world, it)
            .flatten()
            .is_some_and(|home| rules::location(world, it) == Some(home))
    };
    let untidy = (world.resource::<Progress>().arrivals.values()).filter(|ids| {
        !ids.is_sorted() || ids.iter().filter_map(thing).any(|it| is_home(world, it))
    });
    let mut ids: Vec<_> = untidy.flatten().collect();
    ids.sort_unstable();
    for thing in ids.into_iter().filter_map(thing).collect::<Vec<_>>() {
        if is_home(world, thing) {
            send_home(world, thing);
        } else {
            relocate(world, thing, world.get::<Inside>(thing).map(|it| it.0));
        }
    }
}
