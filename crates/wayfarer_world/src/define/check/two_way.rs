//! Writes each two-way door into both of its rooms, as if the files had.

use std::sync::Arc;

use bevy::{platform::collections::HashMap, prelude::*};
use wayfarer_core::{Diagnostic, Id};

use super::{Checker, Declared, rooms::entries};
use crate::{
    RoomDef,
    file::{OtherSide, lookup},
};

const OPPOSITES: [[&str; 2]; 6] = [
    ["north", "south"],
    ["west", "east"],
    ["northeast", "southwest"],
    ["northwest", "southeast"],
    ["up", "down"],
    ["in", "out"],
];

/// One side of a door: a room, by its position among all, and a direction.
type Side<'a> = (usize, &'a Id);

impl Checker<'_> {
    pub(super) fn two_way_doors(&mut self, rooms: &mut [Declared<'_, Arc<RoomDef>>]) {
        let written = (rooms.iter().enumerate()).filter(|(_, it)| !it.def.two_way_doors.is_empty());
        let written: Vec<_> = written
            .map(|(near, it)| (near, it.def.clone(), it.node))
            .collect();
        if written.is_empty() {
            return;
        }
        let positions: HashMap<_, _> = rooms.iter().map(|room| room.id).zip(0..).collect();
        for (near, def, node) in written {
            for (way, to, at) in entries(&def.two_way_doors, node, &["two_way_doors"]) {
                self.destination(to, at);
                if let (Some(_), Some(&far)) = (self.direction(way, at), positions.get(to))
                    && let Err(message) = join(rooms, (near, way), far)
                {
                    let place = at.node().key_place();
                    (self.problems).push(Diagnostic::error("bad-value", place, message));
                }
            }
        }
    }
}

fn join(
    rooms: &mut [Declared<'_, Arc<RoomDef>>],
    near: Side<'_>,
    far: usize,
) -> Result<(), String> {
    let back = way_back(&rooms[far].def, rooms[near.0].id, near.1).ok_or_else(|| {
        let (way, here, beyond) = (near.1, rooms[near.0].id, rooms[far].id);
        format!("`{way}` has no opposite, so `{beyond}` needs a door that leads to `{here}`")
    })?;
    let far = (far, &back);
    let pairs = [(near, far), (far, near)];
    let [is_joined, _] = [check_side(rooms, near, far)?, check_side(rooms, far, near)?];
    if is_joined {
        return Ok(());
    }
    let lock = |(room, way): Side<'_>| lookup(&rooms[room].def.locked, way).cloned();
    let mut other_locks = pairs.map(|(_, other)| lock(other));
    let has_two_locks = other_locks.iter().all(Option::is_some);
    // The sides are joined all the same, so that this one slip leads to no other report.
    if has_two_locks {
        other_locks = [None, None];
    }
    for (((room, way), (beyond, back)), other_lock) in pairs.into_iter().zip(other_locks) {
        let beyond = rooms[beyond].id.clone();
        let def = Arc::make_mut(&mut rooms[room].def);
        if lookup(&def.doors, way).is_none() {
            def.doors.push((way.clone(), beyond.clone()));
        }
        def.other_sides.push(OtherSide {
            of: way.clone(),
            room: beyond,
            direction: back.clone(),
            has_the_lock: other_lock.is_some(),
        });
        def.locked
            .extend(other_lock.map(|lock| (way.clone(), lock)));
    }
    if has_two_locks {
        return Err("a two-way door has one lock; give it in only one of its rooms".into());
    }
    Ok(())
}

/// The opposite direction. For a world's own direction, that of a door which leads back.
fn way_back(far: &RoomDef, near: &Id, way: &Id) -> Option<Id> {
    let mut both_orders = OPPOSITES.into_iter().flat_map(|[a, b]| [(a, b), (b, a)]);
    let opposite = both_orders.find_map(|(one, other)| (*way == one).then(|| other.into()));
    let mut doors = far.doors.iter().chain(far.two_way_doors.iter());
    opposite.or_else(|| Some(doors.find(|(_, to)| to == near)?.0.clone()))
}

/// Whether the side is joined to `other` already, unless it cannot be.
fn check_side(
    rooms: &[Declared<'_, Arc<RoomDef>>],
    (room, way): Side<'_>,
    other: Side<'_>,
) -> Result<bool, String> {
    let (Declared { id, def, .. }, beyond) = (&rooms[room], rooms[other.0].id);
    let joined = def.other_side(way);
    if lookup(&def.doors, way).is_some_and(|to| to != beyond)
        || lookup(&def.hidden_doors, way).is_some()
        || joined.is_some_and(|it| it.direction != *other.1)
    {
        return Err(format!(
            "this door needs the way `{way}` of `{id}`, which another door has"
        ));
    }
    Ok(joined.is_some())
}
