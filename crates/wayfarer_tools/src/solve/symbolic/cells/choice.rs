//! Which parts of a game become cells, and in what order.

use bevy::platform::collections::HashMap;
use wayfarer_core::{
    footprint::{Aspect, Cause, Effect, Footprint, Test},
    internal::{FootprintInternals, RelevanceInternals},
};
use wayfarer_events::summary::EventSummary;
use wayfarer_world::{Door, DoorOf, Item, Lock, Room};

use super::*;
use crate::solve::{
    relevance::{Relevance, Worth, all, every, id_of},
    scripts::Scripts,
};

/// An event about more cells than this, as a goal is, does not draw them together.
const LARGEST_GROUP: usize = 6;

impl Cells {
    pub fn of(world: &World, scripts: &Scripts<'_>, relevance: &Relevance) -> Self {
        let rooms = all::<Room>(world).map(|(room, _)| room);
        let containers = all::<Item>(world).filter(|(_, item)| item.holds_things());
        let holders: IndexSet<_> = (rooms.chain(containers.map(|(it, _)| it)))
            .chain([rules::player(world)])
            .collect();
        let game = Game {
            world,
            scripts,
            relevance,
            holders: &holders,
        };
        let mut groups = game.doors();
        let mut items: Vec<_> = all::<Item>(world)
            .map(|(it, item)| game.item(it, item))
            .collect();
        items.sort_by_key(|cells| !cells.iter().any(|it| matches!(it, Cell::Shining(_))));
        groups.extend(items);
        groups.extend(game.variables().map(|it| vec![Cell::Variable(it)]));
        for (at, event) in scripts.summary.events.iter().enumerate() {
            if event.once || event.cause().is_none_or(Cause::is_polled) {
                groups.push(vec![Cell::Marks(at)]);
            }
        }
        let all = game.in_order(groups);
        let mut cells = Self {
            bounds: all.iter().map(|cell| game.bounds(cell)).collect(),
            all,
            holders: holders
                .iter()
                .copied()
                .chain(rules::storage(world))
                .collect(),
            others: vec![None, Some(false.into())],
            start: Vec::new(),
            blank: Vec::new(),
        };
        cells.start = cells.read(world);
        let blank = |(at, cell): (usize, &Cell)| match cell {
            Cell::Count(..) => 0,
            _ => cells.start[at],
        };
        cells.blank = cells.iter().map(blank).collect();
        cells
    }
}

struct Game<'a> {
    world: &'a World,
    scripts: &'a Scripts<'a>,
    relevance: &'a Relevance,
    /// All but the storage.
    holders: &'a IndexSet<Entity>,
}

impl Game<'_> {
    fn is_written(&self, aspect: Aspect, entity: Entity) -> bool {
        id_of(self.world, entity).is_some_and(|id| self.scripts.writes(aspect.of(id)))
    }

    fn doors(&self) -> Vec<Vec<Cell>> {
        let world = self.world;
        let can_change = |&door: &Entity| {
            let Some((own, room)) = world.get::<Door>(door).zip(world.get::<DoorOf>(door)) else {
                return false;
            };
            let mut locked = world
                .get::<Room>(**room)
                .into_iter()
                .flat_map(|it| it.locked.iter());
            locked.any(|(way, _)| way == own.direction())
                || internal::far_side(world, door).is_some()
                || self.is_written(Aspect::Doors, **room)
        };
        let doors = every::<Door>(world)
            .map(|(door, _)| door)
            .filter(can_change);
        let sides = doors.map(|door| {
            let sides = [door].into_iter().chain(internal::far_side(world, door));
            sides.map(Cell::Closed).collect()
        });
        let secrets = all::<Room>(world).filter(|(_, room)| !room.hidden_doors.is_empty());
        sides
            .chain(secrets.map(|(room, _)| vec![Cell::Revealed(room)]))
            .collect()
    }

    fn item(&self, entity: Entity, item: &Item) -> Vec<Cell> {
        let world = self.world;
        let matters = self.relevance.worth(world, entity) != Worth::Idle;
        if world.get::<Stack>(entity).is_some() {
            let holders = self
                .holders
                .iter()
                .filter(|_| matters && self.is_only_counted(entity));
            return holders.map(|&it| Cell::Count(entity, it)).collect();
        }
        let is_loose = rules::is_takable(world, entity) || internal::is_carried(world, entity);
        let cells = [
            (
                (matters && is_loose) || self.is_written(Aspect::Place, entity),
                Cell::Place(entity),
            ),
            (item.wearable || item.worn, Cell::Worn(entity)),
            (item.container, Cell::Closed(entity)),
            (
                self.relevance.lights.contains(&entity),
                Cell::Shining(entity),
            ),
        ];
        cells
            .into_iter()
            .filter_map(|(is_cell, cell)| is_cell.then_some(cell))
            .collect()
    }

    /// Whether nothing can tell one pile of the stack from another.
    fn is_only_counted(&self, stack: Entity) -> bool {
        let (world, relevance) = (self.world, self.relevance);
        let Some(id) = id_of(world, stack) else {
            return false;
        };
        let is_first = |(pile, it): (Entity, &Stack)| (it.of == stack) == (pile == stack);
        let picks_piles = |footprint: &Footprint| {
            let mut questions = footprint.questions().into_iter();
            questions.any(|(part, test)| test.is_none() && part.overlaps(&Aspect::Place.of(id)))
        };
        all::<Stack>(world).all(is_first)
            && !relevance.lights.contains(&stack)
            && !self.holders.iter().any(|it| relevance.mobile.contains(it))
            && !self.scripts.footprints().any(picks_piles)
    }

    /// Those that scripts both write and read.
    fn variables(&self) -> impl Iterator<Item = Id> {
        let written = self.scripts.footprints().flat_map(Footprint::parts_written);
        let names = written
            .filter(|it| it.aspect == Aspect::Variable)
            .filter_map(|it| it.subject.id().cloned());
        names.filter(|name| {
            // A text may show any variable, and no footprint says which.
            !self.scripts.read.has_all(Aspect::Variable)
                && self.scripts.read.contains(Aspect::Variable, name)
        })
    }

    /// A diagram is small if the cells that depend on each other are close together.
    fn in_order(&self, groups: Vec<Vec<Cell>>) -> IndexSet<Cell> {
        let mut by_subject = HashMap::<Id, Vec<usize>>::new();
        let mut links: Vec<Vec<usize>> = vec![Vec::new(); self.scripts.summary.events.len()];
        let mut by_code = HashMap::<i64, Vec<usize>>::new();
        for (group, cell) in (0..)
            .zip(&groups)
            .filter_map(|(at, cells)| Some((at, cells.first()?)))
        {
            match *cell {
                Cell::Variable(ref name) => by_subject.entry(name.clone()).or_default().push(group),
                Cell::Marks(event) => links[event].push(group),
                Cell::Place(it)
                | Cell::Worn(it)
                | Cell::Closed(it)
                | Cell::Shining(it)
                | Cell::Revealed(it)
                | Cell::Count(it, _) => {
                    let owner = self.world.get::<DoorOf>(it).map_or(it, |room| **room);
                    let id = id_of(self.world, owner).cloned().unwrap_or_default();
                    by_subject.entry(id).or_default().push(group);
                    let code = (self.world.get::<Lock>(it).and_then(|lock| lock.key))
                        .or_else(|| self.world.get::<Item>(it)?.key);
                    code.into_iter()
                        .for_each(|code| by_code.entry(code).or_default().push(group));
                }
            }
        }
        for (event, link) in self.scripts.summary.events.iter().zip(&mut links) {
            link.extend(
                subjects(event)
                    .filter_map(|id| by_subject.get(&id))
                    .flatten(),
            );
        }
        links.extend(by_code.into_values());
        let mut neighbours = vec![Vec::new(); groups.len()];
        for mut link in links {
            link.sort_unstable();
            link.dedup();
            for &group in link.iter().filter(|_| link.len() <= LARGEST_GROUP) {
                neighbours[group].extend(&link);
            }
        }
        let (mut ordered, mut waiting) = (IndexSet::new(), Vec::from_iter((0..groups.len()).rev()));
        while let Some(group) = waiting.pop() {
            ordered.extend(groups[group].iter().cloned());
            let mut next: Vec<usize> = std::mem::take(&mut neighbours[group]);
            next.sort_unstable();
            waiting.extend(next.into_iter().rev());
        }
        ordered
    }

    fn bounds(&self, cell: &Cell) -> Bounds {
        let Cell::Variable(name) = cell else {
            return Bounds {
                floor: -LARGEST,
                ceiling: LARGEST,
                is_plenty: false,
            };
        };
        let clamped = |number: Code| {
            let number = self.relevance.canonical_number(name, number.into());
            number.clamp((-LARGEST).into(), LARGEST.into()) as Code
        };
        let plenty = self.plenty(name);
        Bounds {
            floor: clamped(-LARGEST),
            ceiling: plenty.unwrap_or_else(|| clamped(LARGEST)),
            is_plenty: plenty.is_some(),
        }
    }

    /// For a variable that rises and falls: a value from which no move takes it down to any number
    /// that it is compared with.
    fn plenty(&self, name: &Id) -> Option<Code> {
        /// How many times one move may run each line that takes from it.
        const SPARE: i64 = 3;

        let first = self
            .world
            .resource::<Variables>()
            .get(name)
            .and_then(Value::as_f64);
        let (mut highest, mut falls, mut rises) = (first.unwrap_or(0.0).max(0.0), 0_i64, false);
        let own = Aspect::Variable.of(name);
        for footprint in self.scripts.footprints() {
            for (_, test) in footprint
                .questions()
                .into_iter()
                .filter(|it| it.0.overlaps(&own))
            {
                highest = numbers_in(test?).fold(highest, f64::max);
            }
            for effect in footprint.effects() {
                match effect {
                    Effect::Adds(it, step @ ..0) if it == name => {
                        falls = falls.saturating_sub(*step)
                    }
                    Effect::Adds(it, _) if it == name => rises = true,
                    Effect::Sets(it, value) if it == name => {
                        highest = highest.max(value.as_f64().unwrap_or(0.0))
                    }
                    _ => {}
                }
            }
        }
        let plenty = (highest.ceil() as i64)
            .saturating_add(falls.saturating_mul(SPARE))
            .saturating_add(1);
        (rises && falls > 0 && plenty < (LARGEST / 2).into()).then_some(plenty as Code)
    }
}

/// The numbers that a test compares a variable with.
pub fn numbers_in(test: &Test) -> impl Iterator<Item = f64> {
    let values = match test {
        Test::OneOf(_, values) => &values[..],
        Test::Compares(.., value) => std::slice::from_ref(value),
        _ => &[],
    };
    values.iter().filter_map(Value::as_f64)
}

/// The ids of all that the event reads or writes.
fn subjects(event: &EventSummary) -> impl Iterator<Item = Id> {
    let footprints = event.lines.iter().map(|line| &line.footprint);
    let parts = footprints.flat_map(|it| it.parts_read().chain(it.parts_written()));
    parts.filter_map(|part| part.subject.id().cloned())
}
