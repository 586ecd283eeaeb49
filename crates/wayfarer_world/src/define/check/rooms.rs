use std::sync::Arc;

use bevy::prelude::*;
use wayfarer_core::{
    Diagnostic, Id, Kind,
    document::{DocumentNode, Table},
    internal::DocumentNodeInternals,
};

use super::{Checker, Declared, PlannedRoom};
use crate::{Door, RoomDef, file::lookup};

/// One entry of one of a room's tables. Its place is looked up only for a fault.
#[derive(Clone, Copy)]
pub(super) struct EntryAt<'a> {
    room: DocumentNode<'a>,
    spellings: &'static [&'static str],
    index: usize,
}

impl<'a> EntryAt<'a> {
    pub fn node(self) -> DocumentNode<'a> {
        let mut entries = self.room.any_field(self.spellings).items();
        entries.nth(self.index).unwrap_or_default()
    }
}

pub(super) fn entries<'a, T>(
    table: &'a Table<T>,
    room: DocumentNode<'a>,
    spellings: &'static [&'static str],
) -> impl Iterator<Item = (&'a Id, &'a T, EntryAt<'a>)> {
    let at = move |index| EntryAt {
        room,
        spellings,
        index,
    };
    (table.iter().enumerate()).map(move |(index, (direction, value))| (direction, value, at(index)))
}

impl Checker<'_> {
    pub(super) fn rooms(&mut self, rooms: &[Declared<'_, Arc<RoomDef>>]) {
        self.plan.rooms.reserve(rooms.len());
        self.plan
            .doors
            .reserve(rooms.iter().map(|room| room.def.doors.len()).sum());
        let mut doors = Vec::new();
        for room in rooms {
            let (def, node) = (&room.def, room.node);
            self.doors(def, node, &mut doors);
            for (direction, lock, at) in entries(&def.locked, node, &["locked"]) {
                if def.other_side(direction).is_some_and(|it| it.has_the_lock) {
                    continue;
                }
                if lock.keyless && lock.key.is_some() {
                    let node = at.node().field("keyless");
                    self.bad_value(node, "a door with a `key` cannot be `keyless`");
                }
                let has_door = doors.iter().any(|(_, door)| door.direction == *direction)
                    || lookup(&def.two_way_doors, direction).is_some();
                if self.direction(direction, at).is_some() && !has_door && self.whole {
                    let message = format!("there is no door `{direction}` for this lock");
                    let place = at.node().key_place();
                    self.problems
                        .push(Diagnostic::warning("unknown-door", place, message));
                }
            }
            let refusals = entries(&def.refusals, node, &["refusals", "errors"]);
            let travel = entries(&def.travel, node, &["travel", "dir_descriptions"]);
            for (direction, _, at) in refusals.chain(travel) {
                self.direction(direction, at);
            }
            let first_door = self.plan.doors.len();
            doors.sort_unstable_by_key(|&(rank, _)| rank);
            self.plan
                .doors
                .extend(doors.drain(..).map(|(_, door)| door));
            let extras = self.extras(&def.extra, node);
            self.plan.rooms.push(PlannedRoom {
                entity: room.entity,
                id: room.id.clone(),
                def: def.clone(),
                doors: first_door..self.plan.doors.len(),
                extras,
            });
        }
    }

    /// Fills `doors` with one door for each direction, beside that direction's rank.
    fn doors(&mut self, def: &RoomDef, node: DocumentNode<'_>, doors: &mut Vec<(usize, Door)>) {
        let usual = entries(&def.doors, node, &["doors"]).map(|entry| (false, entry));
        let hidden = entries(&def.hidden_doors, node, &["hidden_doors", "hiddendoors"]);
        for (is_hidden, (direction, to, at)) in usual.chain(hidden.map(|entry| (true, entry))) {
            let to = self.destination(to, at);
            let Some(rank) = self.direction(direction, at) else {
                continue;
            };
            let index = (doors.iter().position(|door| door.0 == rank)).unwrap_or_else(|| {
                let door = Door {
                    direction: direction.clone(),
                    usual: None,
                    hidden: None,
                    revealed: false,
                };
                doors.push((rank, door));
                doors.len() - 1
            });
            let door = &mut doors[index].1;
            let slot = if is_hidden {
                &mut door.hidden
            } else {
                &mut door.usual
            };
            if std::mem::replace(slot, to).is_some() {
                let message = format!("`{direction}` is given twice");
                self.problems.push(Diagnostic::error(
                    "repeated",
                    at.node().key_place(),
                    message,
                ));
            }
        }
    }

    pub(super) fn destination(&mut self, id: &Id, at: EntryAt<'_>) -> Option<Entity> {
        let room = self.plan.directory.get(Kind::Room, id);
        if room.is_none() {
            self.unknown(&[Kind::Room], id, at.node().place());
        } else if room == Some(self.plan.storage) {
            self.bad_value(at.node(), "no door can lead to the storage");
        }
        room
    }

    pub(super) fn direction(&mut self, direction: &Id, at: EntryAt<'_>) -> Option<usize> {
        let directions = &self.plan.definitions.directions;
        let rank = directions.rank(direction);
        if rank.is_none() && self.whole {
            let message = format!("there is no direction `{direction}`");
            let mut problem =
                Diagnostic::error("unknown-direction", at.node().key_place(), message)
                    .suggest(direction, directions.iter());
            if problem.help.is_empty() {
                problem = problem.with_help("write it in full, or declare it in `directions`");
            }
            self.problems.push(problem);
        }
        rank
    }
}
