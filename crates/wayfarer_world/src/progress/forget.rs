//! Dropping from the ledger what a search need not tell apart.

use super::*;
use crate::rules;

/// `forget` says whether it changed anything.
pub(crate) fn forget_in_rooms(world: &mut World, forget: fn(&mut RoomChanges) -> bool) {
    for id in affected(&world.resource::<Progress>().rooms, forget) {
        if let Some(room) = rules::room(world, id) {
            change_room(world, room, |changes| _ = forget(changes));
        }
    }
}

pub(crate) fn forget_in_things(world: &mut World, forget: fn(&mut ThingChanges) -> bool) {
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
pub(crate) fn forget_order(world: &mut World) {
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
