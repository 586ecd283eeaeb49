//! The events whose conditions are asked on every frame.
//!
//! Every move asks them, so taken at face value each move would depend on all that they read. But a
//! game is at rest before a move, and most moves cannot change their answers.

use std::cmp::Ordering;

use bevy::prelude::*;
use wayfarer_core::{
    Value,
    footprint::{Aspect, Cause, Test},
};
use wayfarer_events::summary::Role;
use wayfarer_world::rules;

use super::{
    cells::{Cell, Cells, FALSE, LARGEST, UNSET},
    cube::{Code, Codes, Literal},
};
use crate::solve::{
    relevance::{Relevance, place},
    scripts::{Scripts, needed_by},
};

pub struct Polled {
    /// Its position among the events.
    pub event: usize,
    pub room: Option<Entity>,
    /// All that its conditions read, if that is only cells and the player's room, and the event does
    /// nothing more until one of those changes.
    pub inputs: Option<Vec<usize>>,
    pub reads_room: bool,
    /// The rooms that the player must be in, or with `false` out of, for its conditions to hold.
    pub needed_rooms: Vec<(Entity, bool)>,
    /// What the cells must hold for that.
    pub needed: Vec<Literal>,
}

impl Polled {
    pub fn of(
        world: &World,
        scripts: &Scripts<'_>,
        relevance: &Relevance,
        cells: &Cells,
        at: usize,
    ) -> Self {
        let event = &scripts.summary.events[at];
        let conditions = || event.lines_of(Role::Condition);
        let read: Vec<_> = conditions()
            .flat_map(|it| it.footprint.parts_read())
            .collect();
        let mobile = cells.holders().filter(|it| relevance.mobile.contains(it));
        let carriers: Vec<_> = mobile.collect();
        let inputs = read.iter().map(|part| {
            let thing = || rules::thing(world, part.subject.id()?);
            match part.aspect {
                Aspect::Room => Some(Vec::new()),
                Aspect::Variable => Some(vec![
                    cells.find(&Cell::Variable(part.subject.id()?.clone()))?,
                ]),
                Aspect::Open => Some(vec![cells.find(&Cell::Closed(thing()?))?]),
                Aspect::Place => {
                    let moved = carriers
                        .iter()
                        .filter_map(|&it| cells.find(&Cell::Place(it)));
                    let is_all_in_cells = carriers.len() == moved.clone().count();
                    let own = cells
                        .find(&Cell::Place(thing()?))
                        .filter(|_| is_all_in_cells)?;
                    Some(moved.chain([own]).collect())
                }
                _ => None,
            }
        });
        // The search takes a cosmetic `While` event out of the queue, so each move starts it afresh.
        let is_steady = event.cause() == Some(&Cause::Rising)
            || (event.cause().is_some() && !relevance.traits[at].is_cosmetic);
        let needed: Vec<_> = conditions().flat_map(needed_by).collect();
        let in_room = |&(test, answer): &(&Test, bool)| match test {
            Test::InRoom(room) => Some((rules::room(world, room)?, answer)),
            _ => None,
        };
        Self {
            event: at,
            room: (event.key.room.as_ref()).and_then(|id| rules::room(world, id)),
            inputs: inputs
                .collect::<Option<Vec<_>>>()
                .map(|it| it.concat())
                .filter(|_| is_steady),
            reads_room: read.iter().any(|it| it.aspect == Aspect::Room),
            needed_rooms: needed.iter().filter_map(in_room).collect(),
            needed: (needed.iter())
                .filter_map(|&(test, answer)| literal(world, cells, &carriers, test, answer))
                .collect(),
        }
    }
}

/// A cell, and codes outside which the test cannot give this answer.
fn literal(
    world: &World,
    cells: &Cells,
    carriers: &[Entity],
    test: &Test,
    answer: bool,
) -> Option<Literal> {
    let place_of = |id| cells.find(&Cell::Place(rules::thing(world, id)?));
    let signed = |codes: Codes| if answer { codes } else { codes.complement() };
    Some(match test {
        Test::IsTrue(name) => (
            cells.find(&Cell::Variable(name.clone()))?,
            signed(Codes::of([UNSET, FALSE]).complement()),
        ),
        Test::ItemAt(item, holder) => {
            let holder = place(world, holder)?;
            (place_of(item)?, signed(Codes::of(cells.code_of(holder))))
        }
        Test::HasItem(item) => {
            let holders = carriers
                .iter()
                .copied()
                .filter(|_| answer)
                .chain([rules::player(world)]);
            (
                place_of(item)?,
                signed(Codes::of(holders.filter_map(|it| cells.code_of(it)))),
            )
        }
        &Test::Compares(ref part, cmp, Value::Int(bound)) if part.aspect == Aspect::Variable => {
            let cell = cells.find(&Cell::Variable(part.subject.id()?.clone()))?;
            let bound = Code::try_from(bound)
                .ok()
                .filter(|it| it.unsigned_abs() < LARGEST as u32)?;
            // The ceiling of a counter stands for numbers that all compare alike.
            let ranges = [
                (Ordering::Less, -LARGEST..=bound - 1),
                (Ordering::Equal, bound..=bound),
                (Ordering::Greater, bound + 1..=LARGEST),
                (0.cmp(&bound), UNSET..=UNSET),
            ];
            let refused = ranges
                .into_iter()
                .filter(|(order, _)| cmp.accepts(*order) != answer);
            let allowed = refused.fold(Codes::all(), |rest, (_, range)| {
                rest.intersection(&Codes::range(range).complement())
            });
            (cell, allowed)
        }
        _ => return None,
    })
}
