//! What a game's scripts read and do, from the footprints of their lines.

mod events;
mod parts;
mod slice;
mod slots;
mod variables;

use bevy::prelude::*;
use wayfarer_core::{
    footprint::{Aspect, Cause, Effect, Footprint, StatePart, Test},
    internal::FootprintInternals,
};
use wayfarer_events::{
    EventEngine,
    summary::{EventSummary, LineSummary, Mention, Role, Summary},
};
use wayfarer_world::{
    internal::{self, VerbInfo},
    rules,
};

use super::Reductions;
pub(super) use events::{EventFacts, asks_position_freely};
pub(super) use parts::PartSet;
use slice::Slice;
pub(super) use slots::{SlotUses, constants, noted_slots};
pub(super) use variables::{VariableUses, is_safe};

/// The aspects that the rules themselves read, whatever the scripts do.
const READ_BY_RULES: &[Aspect] = &[
    Aspect::Command,
    Aspect::Controls,
    Aspect::Dark,
    Aspect::Daytime,
    Aspect::Doors,
    Aspect::Events,
    Aspect::Habit,
    Aspect::Language,
    Aspect::Monster,
    Aspect::Open,
    Aspect::Outcome,
    Aspect::Place,
    Aspect::Position,
    Aspect::Presence,
    Aspect::Room,
    Aspect::Saved,
    Aspect::Shining,
    Aspect::Terrain,
];

pub(super) struct Scripts<'a> {
    pub summary: &'a Summary,
    pub verbs: Vec<VerbInfo>,
    /// The parts on which something that the scripts or the game's own verbs do can depend.
    pub read: PartSet,
    pub variables: VariableUses,
    /// For each event, in written order.
    pub facts: Vec<EventFacts>,
    /// For each event, in written order.
    pub slot_uses: Vec<SlotUses>,
    /// For each line of each event, whether anything that matters depends on what it reads.
    pub lines_matter: Vec<Vec<bool>>,
    /// Whether some event can change the game while it is at rest, so that every frame counts.
    pub has_timers: bool,
}

impl<'a> Scripts<'a> {
    pub fn new(world: &'a World, reductions: &Reductions) -> Self {
        let summary = world.resource::<EventEngine>().summary();
        let mut scripts = Self {
            summary,
            verbs: internal::verbs(world),
            read: reductions.assumed_reads(),
            variables: default(),
            facts: Vec::new(),
            slot_uses: Vec::new(),
            lines_matter: (summary.events.iter())
                .map(|it| vec![false; it.lines.len()])
                .collect(),
            has_timers: false,
        };
        // Whatever the player holds, however idle, may keep them from taking something else.
        if internal::carry_limit(world).is_some() {
            scripts.read.extend([Aspect::Place, Aspect::Worn]);
        }
        // Any variable may be in a text, and no footprint says which.
        let texts = [Aspect::Description, Aspect::Screen];
        let reads_text = |it: &Footprint| {
            it.is_declared() && it.parts_read().any(|it| texts.contains(&it.aspect))
        };
        if scripts.footprints().any(reads_text) {
            scripts.read.extend([Aspect::Variable]);
        }
        let mut variables = VariableUses::default();
        (scripts.footprints()).for_each(|footprint| variables.add_writes(footprint));
        variables.add_first_values(world.resource());
        for name in variables.unsafe_to_add_to() {
            scripts.read.insert(Aspect::Variable.of(name));
        }
        scripts.variables = variables;
        let slice = Slice::of(world, summary, reductions);
        scripts.read_slots(world);
        scripts.settle(world, &slice);
        if scripts.facts.iter().any(|facts| facts.is_timer) {
            scripts.count_frames();
            scripts.read_slots(world);
            scripts.settle(world, &slice);
        }
        scripts
    }

    /// A thing fills a slot only while it is in reach, which depends on where it is, on lids and on light.
    fn read_slots(&mut self, world: &World) {
        let events = self.summary.events.iter();
        self.slot_uses = events.map(|it| SlotUses::of(it, self.has_timers)).collect();
        for uses in &self.slot_uses {
            let things = (uses.only.values()).filter(|&id| rules::thing(world, id).is_some());
            let places = things.map(|id| Aspect::Place.of(id));
            let places: Vec<_> =
                (places.chain(uses.takes_any_thing().then(|| Aspect::Place.into()))).collect();
            if !places.is_empty() {
                self.read.extend(places);
                self.read.extend([Aspect::Open, Aspect::Light]);
            }
        }
    }

    /// Where frames count, so does whatever decides how many a line takes.
    fn count_frames(&mut self) {
        self.has_timers = true;
        self.read.insert(Aspect::Dialogue.into());
        self.read.insert(Aspect::Speed.into());
        for (event, line) in self.summary.lines() {
            // A `While` event runs again before the game comes to rest if it has changed anything.
            if event.cause() == Some(&Cause::While) || line.footprint.may_take_time() {
                self.read.extend(line.footprint.parts_written());
            }
        }
    }

    /// Adds the reads of each line that matters, until no more lines do.
    fn settle(&mut self, world: &World, slice: &Slice) {
        let own_verbs = self.verbs.iter().filter(|verb| !verb.is_built_in);
        for verb in own_verbs {
            self.read.extend(verb.footprint.parts_read());
            self.variables.add_reads(&verb.footprint);
        }
        let events = &self.summary.events;
        let mut pending: Vec<_> = (0..events.len())
            .flat_map(|event| {
                (0..events[event].lines.len())
                    .rev()
                    .map(move |line| (event, line))
            })
            .filter(|&(event, line)| !self.lines_matter[event][line])
            .collect();
        loop {
            let before = pending.len();
            pending.retain(|&(event, line)| {
                let matters = slice.matters(self, event, line);
                if matters {
                    self.lines_matter[event][line] = true;
                    self.add_reads(&events[event].lines[line]);
                }
                !matters
            });
            if pending.len() == before {
                break;
            }
        }
        self.facts = events::facts(world, self);
    }

    fn add_reads(&mut self, line: &LineSummary) {
        let footprint = match line.footprint.is_declared() {
            true => line.footprint.clone(),
            false => named_by_parameters(line),
        };
        self.read.extend(footprint.parts_read());
        self.variables.add_reads(&footprint);
    }

    /// Whether a script, or a verb of the game's own, reads any of `part`.
    pub fn reads(&self, part: impl Into<StatePart>) -> bool {
        self.read.overlaps(&part.into())
    }

    /// Whether a change to `part` could change what happens later.
    pub fn matters(&self, part: &StatePart) -> bool {
        READ_BY_RULES.contains(&part.aspect) || self.read.overlaps(part)
    }

    /// Whether a script, or a verb of the game's own, is declared to write any of `part`.
    pub fn writes(&self, part: impl Into<StatePart>) -> bool {
        let part = part.into();
        let mut written = self.footprints().flat_map(Footprint::parts_written);
        written.any(|written| written.overlaps(&part))
    }

    /// The footprints of all lines, and of the game's own verbs.
    pub fn footprints(&self) -> impl Iterator<Item = &Footprint> {
        let own_verbs = self.verbs.iter().filter(|verb| !verb.is_built_in);
        (self.summary.lines().map(|(_, line)| &line.footprint))
            .chain(own_verbs.map(|verb| &verb.footprint))
    }

    pub fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.footprints().flat_map(Footprint::effects)
    }

    pub fn events(&self) -> impl Iterator<Item = (&'a EventSummary, &EventFacts)> {
        self.summary.events.iter().zip(&self.facts)
    }

    /// The events that can change what happens later.
    pub fn effective_events(&self) -> impl Iterator<Item = &'a EventSummary> {
        (self.events().filter(|(_, facts)| facts.has_effect)).map(|(event, _)| event)
    }

    /// Whether the line itself can change what happens later, the events that it starts aside.
    pub fn is_effect(&self, event: &EventSummary, line: &LineSummary) -> bool {
        let footprint = &line.footprint;
        let only_starts_events = || {
            footprint.plain_writes().next().is_none()
                && footprint.effects().all(|it| it.event_started().is_some())
        };
        // A replay must be asked for the same luck as the search was.
        footprint.may_read(Aspect::Chance)
            || line.role == Role::Option
            || (self.has_timers && footprint.may_take_time() && !is_only_background(event))
            || (!only_starts_events() && footprint.parts_written().any(|it| self.matters(&it)))
    }
}

/// The answers that tests must give for a condition to hold.
pub(super) fn needed_by(condition: &LineSummary) -> Vec<(&Test, bool)> {
    match condition.negated {
        true => Vec::from_iter(condition.footprint.test().map(|it| (it, false))),
        false => condition.footprint.needed(),
    }
}

/// A `call` runs any event inside its caller, which may be in the foreground.
fn is_only_background(event: &EventSummary) -> bool {
    event.background && event.cause() != Some(&Cause::Called)
}

/// What a word without a footprint is taken to read, where the solver is told to trust it.
fn named_by_parameters(line: &LineSummary) -> Footprint {
    Footprint::new().with_each(line.mentions(), |footprint, mention| match mention {
        Mention::Reads(name) | Mention::Writes(name) => footprint.reads(Aspect::Variable.of(name)),
        Mention::Room(room) => footprint.reads(Aspect::Visited.of(room)),
        Mention::Thing(thing) => (footprint.reads(Aspect::Place.of(thing)))
            .reads(Aspect::Worn.of(thing))
            .reads(Aspect::Open.of(thing)),
        _ => footprint,
    })
}
