//! The parts of a state that a symbolic search keeps in its diagram.
//!
//! Any other part belongs to the state's *control*, which is always told apart exactly. So to leave a
//! part out of the cells costs speed, and never a proof.

mod choice;

use bevy::prelude::*;
use indexmap::IndexSet;
use wayfarer_core::{Id, Value};
use wayfarer_events::{Variables, internal::EventMarks};
use wayfarer_world::{Closed, Shining, Stack, internal, rules};

use super::cube::{Bounds, Code};
pub use choice::numbers_in;

/// A whole number up to this size is its own code. Any other value's is higher.
pub const LARGEST: Code = 1 << 28;
/// The code of a variable that is not set.
pub const UNSET: Code = LARGEST + 1;
pub const FALSE: Code = UNSET + 1;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Cell {
    Place(Entity),
    Worn(Entity),
    /// Of a container, or one side of a door.
    Closed(Entity),
    Shining(Entity),
    Revealed(Entity),
    /// How many of a stack a holder has directly.
    Count(Entity, Entity),
    Variable(Id),
    /// Of the event at this position.
    Marks(usize),
}

pub struct Cells {
    /// In the diagram's order.
    all: IndexSet<Cell>,
    bounds: Vec<Bounds>,
    /// Each place, at the position that is its code.
    holders: IndexSet<Entity>,
    /// The values that are not their own codes, from [`UNSET`] on.
    others: Vec<Option<Value>>,
    /// As the game begins.
    pub start: Vec<Code>,
    /// What the cells hold in a control.
    pub blank: Vec<Code>,
}

impl Cells {
    pub fn iter(&self) -> impl Iterator<Item = (usize, &Cell)> {
        self.all.iter().enumerate()
    }

    pub fn get(&self, at: usize) -> &Cell {
        &self.all[at]
    }

    pub fn find(&self, cell: &Cell) -> Option<usize> {
        self.all.get_index_of(cell)
    }

    pub fn bounds(&self, cell: usize) -> Bounds {
        self.bounds[cell]
    }

    pub fn holders(&self) -> impl Iterator<Item = Entity> {
        self.holders.iter().copied()
    }

    pub fn holder(&self, code: Code) -> Entity {
        self.holders[code as usize]
    }

    pub fn code_of(&self, holder: Entity) -> Option<Code> {
        self.holders.get_index_of(&holder).map(|at| at as Code)
    }

    /// What they hold in this world. A counter may be beyond its bounds.
    pub fn read(&mut self, world: &World) -> Vec<Code> {
        let Self {
            all,
            holders,
            others,
            ..
        } = self;
        let variables = world.resource::<Variables>();
        let code = |cell: &Cell| match *cell {
            Cell::Place(thing) => {
                let holder = rules::location(world, thing).unwrap_or(Entity::PLACEHOLDER);
                holders.insert_full(holder).0 as Code
            }
            Cell::Worn(item) => rules::is_worn(world, item).into(),
            Cell::Closed(entity) => world.get::<Closed>(entity).is_some().into(),
            Cell::Shining(item) => world.get::<Shining>(item).is_some().into(),
            Cell::Revealed(room) => internal::is_revealed(world, room).into(),
            Cell::Count(stack, holder) => {
                let piles = rules::contents(world, holder)
                    .iter()
                    .filter_map(|&it| world.get::<Stack>(it));
                let count: u64 = piles
                    .filter(|it| it.of == stack)
                    .map(|it| u64::from(it.count))
                    .sum();
                count.min(UNSET as u64) as Code
            }
            Cell::Variable(ref name) => match variables.get(name) {
                Some(&Value::Int(number)) if number.unsigned_abs() <= LARGEST as u64 => {
                    number as Code
                }
                value => {
                    let known = others.iter().position(|it| it.as_ref() == value);
                    others.extend(known.is_none().then(|| value.cloned()));
                    UNSET + known.unwrap_or(others.len() - 1) as Code
                }
            },
            Cell::Marks(event) => EventMarks::of(world, event).0.into(),
        };
        all.iter().map(code).collect()
    }

    /// Changes a world whose cells hold `from`.
    pub fn write(&self, world: &mut World, from: &[Code], to: &[Code]) {
        // Piles are made afresh, so that it is no part of a control which pile lies where.
        for (at, cell) in self.iter() {
            if let (&Cell::Count(stack, holder), 1..) = (cell, from[at]) {
                let count = rules::count_in(world, stack, holder) as i64;
                rules::add_to_stack(world, stack, holder, -count).ok();
            }
        }
        for (at, cell) in self.iter() {
            let (code, is_set) = (to[at], to[at] != 0);
            match *cell {
                Cell::Count(stack, holder) if is_set => {
                    rules::add_to_stack(world, stack, holder, code.into()).ok();
                }
                // The marks of an event that is under way come back with it.
                Cell::Marks(event) => EventMarks(code as u8).apply(world, event),
                _ if code == from[at] => {}
                Cell::Count(..) => {}
                Cell::Place(thing) => internal::force_place(world, thing, self.holder(code)),
                Cell::Worn(item) => internal::force_worn(world, item, is_set),
                Cell::Closed(entity) => internal::force_closed(world, entity, is_set),
                Cell::Shining(item) => internal::force_shining(world, item, is_set),
                Cell::Revealed(room) => internal::force_revealed(world, room, is_set),
                Cell::Variable(ref name) => match self.value(code) {
                    Some(value) => world.resource_mut::<Variables>().set(name, value),
                    None => world.resource_mut::<Variables>().clear(name),
                },
            }
        }
    }

    fn value(&self, code: Code) -> Option<Value> {
        match code {
            ..UNSET => Some(Value::Int(code.into())),
            _ => self.others[(code - UNSET) as usize].clone(),
        }
    }
}
