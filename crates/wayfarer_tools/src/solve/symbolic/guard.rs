//! From one run of a move, the states in which it would have gone the same way.
//!
//! The real rules say which lines and verbs ran, and their footprints say what those read and wrote.

mod events;
mod things;
mod writes;

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use wayfarer_core::{
    footprint::{Aspect, Effect, Footprint, StatePart, Subject, Test},
    internal::FootprintInternals,
};
use wayfarer_events::{
    EventEngine,
    internal::Traced,
    summary::{LineSummary, Origin, Role},
};
use wayfarer_world::{
    DoorOf,
    internal::{self, Parsed},
    rules,
};

use super::{
    cells::{Cell, Cells, LARGEST, numbers_in},
    cube::{Code, Codes, Literal, Write},
    layout::{Layout, Locations},
    polled::Polled,
};
use crate::solve::relevance::{Relevance, id_of, place};
use writes::Counter;

/// What one run of a move did, with one luck.
pub struct Run {
    pub parsed: Vec<Parsed>,
    pub traced: Vec<(Traced, u32)>,
    /// The cells as the game came to rest, with the counters not yet held to their bounds.
    pub after: Vec<Code>,
    pub has_arrived: bool,
    /// Whether the game went on, so that it matters what the cells hold.
    pub goes_on: bool,
}

pub struct Guard<'a> {
    /// It is in some later state, so only what is fixed may be asked of it.
    world: &'a World,
    cells: &'a Cells,
    layout: &'a Layout,
    relevance: &'a Relevance,
    locations: &'a Locations,
    before: &'a [Code],
    /// The rooms that the player was in.
    rooms: Vec<Entity>,
    has_night: bool,
    literals: Vec<Literal>,
    pinned: HashSet<usize>,
    /// How many times a line may have written each cell.
    written: HashMap<usize, u32>,
    counters: Vec<(usize, Counter)>,
    in_scope: HashSet<Entity>,
    reads_light: bool,
}

/// What a move depends on and does, in the state that it was run in and all like it.
pub struct Generalised {
    pub literals: Vec<Literal>,
    pub writes: Vec<(usize, Write)>,
}

/// All that a guard is worked out from, besides the move.
pub struct Context<'a> {
    pub world: &'a World,
    pub cells: &'a Cells,
    pub layout: &'a Layout,
    pub relevance: &'a Relevance,
    pub locations: &'a Locations,
    pub before: &'a [Code],
}

impl<'a> Guard<'a> {
    pub fn new(context: Context<'a>, rooms: Vec<Entity>, has_night: bool) -> Self {
        let Context {
            world,
            cells,
            layout,
            relevance,
            locations,
            before,
        } = context;
        Self {
            world,
            cells,
            layout,
            relevance,
            locations,
            before,
            rooms,
            has_night,
            literals: Vec::new(),
            pinned: default(),
            written: default(),
            counters: Vec::new(),
            in_scope: default(),
            reads_light: false,
        }
    }

    /// What the questions that it has been told of depend on.
    pub fn into_literals(mut self) -> Vec<Literal> {
        self.light();
        self.literals
    }

    /// `named` is the things that the typed words could mean. It gives nothing if the move has changed
    /// what no footprint allows, or needs the exact value of a counter that holds plenty.
    pub fn generalise(mut self, run: &Run, named: &[Entity]) -> Option<Generalised> {
        let events = &self.world.resource::<EventEngine>().summary().events;
        let mut lines = Vec::new();
        for &(traced, times) in &run.traced {
            let Traced::Line(at) = traced else { continue };
            let (event, line) = (at.event as usize, at.line as usize);
            // A choice shows and marks all its options.
            let all = &events.get(event)?.lines;
            let last = if all[line].role == Role::Option {
                all.len() - 1
            } else {
                line
            };
            let involved = (line..=last).filter(|&it| it == line || all[it].role == Role::Option);
            lines.extend(involved.map(|it| (event, it, &all[it], times)));
        }
        for &(.., line, times) in &lines {
            self.writes_of_line(line, times);
        }
        self.commands(run, named)?;

        let tried = |event| run.traced.iter().any(|it| it.0 == Traced::Event(event));
        let (layout, mut unchanged) = (self.layout, Vec::new());
        for polled in &layout.polled {
            if polled.room.is_some_and(|it| !self.rooms.contains(&it)) {
                continue;
            }
            if !tried(polled.event) && self.cannot_start(polled, run) {
                unchanged.push(polled.event);
            } else {
                self.pin(&Cell::Marks(polled.event));
            }
        }
        for &(traced, _) in &run.traced {
            if let Traced::Event(event) = traced {
                self.pin(&Cell::Marks(event));
                self.reads_of(&events.get(event)?.trigger().footprint);
            }
        }
        for (event, at, line, _) in lines {
            if *layout.lines_matter.get(event)?.get(at)? && !unchanged.contains(&event) {
                self.reads_of(&line.footprint);
            }
        }
        self.reads_light |= layout.light_always_counts;
        self.light();
        self.finish(run)
    }

    fn commands(&mut self, run: &Run, named: &[Entity]) -> Option<()> {
        let relevance = self.relevance;
        let rules = run.parsed.iter().filter_map(|parsed| match parsed {
            Parsed::Rule(id, nouns) => {
                Some((relevance.verbs.iter().find(|it| it.id == *id), nouns))
            }
            Parsed::Words(_) => None,
        });
        for (verb, _) in rules.clone() {
            let verb = verb?;
            if !verb.is_built_in {
                self.writes_of(&verb.footprint, None);
            }
        }
        named.iter().for_each(|&thing| self.scope(thing));
        let names_any_door = |parsed: &Parsed| matches!(parsed, Parsed::Words(words) if internal::may_name_any_door(self.world, words));
        if relevance.keeps_previous_room || run.parsed.iter().any(names_any_door) {
            self.reads(&Aspect::Doors.of(Subject::Here), None);
        }
        for (verb, nouns) in rules {
            let verb = verb?;
            for &noun in nouns {
                self.noun(noun);
                self.tools(verb, noun);
            }
            if !verb.is_built_in {
                self.reads_of(&verb.footprint);
            }
            self.reads_light |= verb
                .footprint
                .plain_reads()
                .any(|it| it.aspect == Aspect::Light);
            // The verb may have changed any cell that is pinned by now, even if a line has undone that.
            for &cell in &self.pinned {
                if self.before[cell] != run.after[cell] || self.written.contains_key(&cell) {
                    let count = self.written.entry(cell).or_default();
                    *count = count.saturating_add(1);
                }
            }
        }
        Some(())
    }

    fn writes_of_line(&mut self, line: &LineSummary, times: u32) {
        // A game's own action may go on adding for as long as it runs.
        let is_counted = line.origin == Origin::BuiltIn || !line.footprint.may_take_time();
        self.writes_of(&line.footprint, is_counted.then_some(times));
    }

    /// `times` is how often it ran, if that is known.
    fn writes_of(&mut self, footprint: &Footprint, times: Option<u32>) {
        for part in footprint.parts_written() {
            for cell in self.cells_of(&part) {
                let count = self.written.entry(cell).or_default();
                *count = count.saturating_add(times.unwrap_or(u32::MAX));
            }
        }
        self.has_night |= footprint
            .plain_writes()
            .any(|it| it.aspect == Aspect::Daytime);
        footprint
            .plain_writes()
            .for_each(|part| self.reads(part, None));
        for effect in footprint.effects() {
            match effect {
                Effect::Adds(name, _) if times.is_none() => self.pin(&Cell::Variable(name.clone())),
                Effect::Adds(name, step)
                    if let Some(counter) = self.counter(&Aspect::Variable.of(name)) =>
                {
                    let most = step.saturating_mul(times.unwrap_or(1).into());
                    counter.fall = counter.fall.saturating_add(most.min(0));
                    counter.rise = counter.rise.saturating_add(most.max(0));
                    counter.is_added_to = true;
                }
                Effect::Sets(name, _) | Effect::Clears(name)
                    if let Some(counter) = self.counter(&Aspect::Variable.of(name)) =>
                {
                    counter.is_set = true;
                }
                Effect::Moves(Subject::Id(_), to) => {
                    let holder = to.id().and_then(|id| place(self.world, id));
                    holder.into_iter().for_each(|it| self.chain(it));
                }
                Effect::Moves(..) | Effect::Opens(..) | Effect::Closes(..) => {
                    let parts = Footprint::new().does(effect.clone());
                    parts
                        .parts_written()
                        .for_each(|part| self.reads(&part, None));
                }
                _ => {}
            }
        }
    }

    fn reads_of(&mut self, footprint: &Footprint) {
        for (part, test) in footprint.questions() {
            self.reads(&part, test);
        }
    }

    fn reads(&mut self, part: &StatePart, test: Option<&Test>) {
        let thing = part
            .subject
            .id()
            .and_then(|id| rules::thing(self.world, id));
        match (part.aspect, test, thing) {
            (Aspect::Light, ..) => self.reads_light = true,
            (Aspect::Variable, Some(test), _) if let Some(counter) = self.counter(part) => {
                counter.compared.extend(numbers_in(test));
                counter.is_tested = true;
            }
            (Aspect::Place, Some(Test::HasItem(_)), Some(thing)) => self.carried(thing),
            (Aspect::Place, Some(Test::ItemAt(_, holder)), Some(thing))
                if let Some(holder) = place(self.world, holder) =>
            {
                self.is_at(thing, holder);
            }
            (Aspect::Place, _, Some(thing)) => self.chain(thing),
            // The nouns of a command are in scope.
            _ if matches!(part.subject, Subject::Thing | Subject::Other) => {}
            _ => self
                .cells_of(part)
                .into_iter()
                .for_each(|cell| self.pin_at(cell)),
        }
    }

    /// The cells that may be this part.
    fn cells_of(&self, part: &StatePart) -> Vec<usize> {
        let world = self.world;
        if let (Aspect::Variable, Some(name)) = (part.aspect, part.subject.id()) {
            return Vec::from_iter(self.cells.find(&Cell::Variable(name.clone())));
        }
        let is_subject = |entity: Entity| match &part.subject {
            Subject::Here if part.aspect == Aspect::Doors => self.rooms.contains(&entity),
            Subject::Thing | Subject::Other => false,
            subject => id_of(world, entity).is_some_and(|id| subject.may_be(id)),
        };
        let room_of = |door: Entity| world.get::<DoorOf>(door).map(|it| **it);
        let fits = |cell: &Cell| match (part.aspect, cell) {
            (Aspect::Variable, Cell::Variable(name)) => part.subject.may_be(name),
            (Aspect::Place, &Cell::Place(it) | &Cell::Count(it, _))
            | (Aspect::Worn, &Cell::Worn(it))
            | (Aspect::Open, &Cell::Closed(it))
            | (Aspect::Shining, &Cell::Shining(it))
            | (Aspect::Doors, &Cell::Revealed(it)) => is_subject(it),
            (Aspect::Doors, &Cell::Closed(door)) => {
                let sides = [door].into_iter().chain(internal::far_side(world, door));
                sides.filter_map(room_of).any(is_subject)
            }
            _ => false,
        };
        let is_in_cells = matches!(
            part.aspect,
            Aspect::Variable
                | Aspect::Place
                | Aspect::Worn
                | Aspect::Open
                | Aspect::Shining
                | Aspect::Doors
        );
        let cells = self.cells.iter().take_while(|_| is_in_cells);
        cells
            .filter(|(_, cell)| fits(cell))
            .map(|(at, _)| at)
            .collect()
    }

    fn counter(&mut self, part: &StatePart) -> Option<&mut Counter> {
        let cell = self
            .cells
            .find(&Cell::Variable(part.subject.id()?.clone()))?;
        let at = self
            .counters
            .iter()
            .position(|it| it.0 == cell)
            .unwrap_or_else(|| {
                self.counters.push((cell, default()));
                self.counters.len() - 1
            });
        Some(&mut self.counters[at].1)
    }

    /// Says that the move depends on exactly what this holds, if it is a cell.
    fn pin(&mut self, cell: &Cell) {
        self.cells
            .find(cell)
            .into_iter()
            .for_each(|at| self.pin_at(at));
    }

    fn pin_at(&mut self, cell: usize) {
        if self.pinned.insert(cell) {
            self.literals.push((cell, Codes::of([self.before[cell]])));
        }
    }
}
