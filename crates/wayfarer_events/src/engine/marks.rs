//! The status and queue of the events, by name, for a save or another version of the script.

use std::mem;

use bevy::{platform::collections::HashSet, prelude::*};
use serde::{Deserialize, Serialize};
use wayfarer_core::{CurrentRoom, save::Patch};

use super::{EventEngine, Status, backlog::WaitingFirings, position::Stack};
use crate::{Arguments, EventKey, condition::MomentaryChecks};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Marks {
    pub done: Vec<EventKey>,
    held: Vec<EventKey>,
    quiet: Vec<EventKey>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    repeats: Vec<EventKey>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    just_ran: Vec<EventKey>,
    waiting: Vec<EventKey>,
    fired: Vec<EventKey>,
    /// Of the events that are fired or waiting.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    arguments: Vec<(EventKey, Arguments)>,
    #[serde(skip_serializing_if = "WaitingFirings::is_empty")]
    backlog: WaitingFirings,
    /// For each queued event, the conditions that are not asked again.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    momentary: Vec<(EventKey, MomentaryChecks)>,
}

impl Marks {
    pub fn of(engine: &EventEngine) -> Self {
        let key = |event: usize| engine.script.events[event].key.clone();
        let mut marks = Self {
            waiting: engine.queue().map(key).collect(),
            fired: engine.fired.iter().copied().map(key).collect(),
            backlog: engine.backlog.by_event.clone(),
            ..default()
        };
        let given = (engine.arguments.iter())
            .filter(|(event, it)| !it.is_empty() && engine.is_due(**event));
        marks.arguments = given.map(|(&event, it)| (key(event), it.clone())).collect();
        marks.arguments.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let statuses = engine.status.iter().enumerate();
        let mut statuses: Vec<_> = statuses.filter(|it| *it.1 != Status::default()).collect();
        statuses.sort_by_key(|it| engine.script.order(it.0));
        for (event, &status) in statuses {
            // Every field is named, so that a new one cannot be left out of saves unnoticed.
            let Status {
                done,
                held,
                quiet,
                repeats,
                just_ran,
                momentary: _,
                // These follow from the queue and the runs.
                queued: _,
                running: _,
                cancelled: _,
                // These only keep a problem from being reported twice.
                faulty: _,
                has_missed_firing: _,
            } = status;
            let momentary = status.momentary_checks();
            (marks.momentary).extend((!momentary.is_empty()).then(|| (key(event), momentary)));
            for (is_set, list) in [
                (done, &mut marks.done),
                (held, &mut marks.held),
                (quiet, &mut marks.quiet),
                (repeats, &mut marks.repeats),
                (just_ran, &mut marks.just_ran),
            ] {
                list.extend(is_set.then(|| key(event)));
            }
        }
        marks
    }

    /// Lets the `once` events that these threads are in start again, unless their runs go on.
    pub fn forget_done<'a>(&mut self, stacks: impl IntoIterator<Item = &'a Stack>) {
        let positions = stacks.into_iter().flat_map(|stack| &stack.calls);
        let under_way: HashSet<_> = positions.map(|position| &position.event).collect();
        self.done.retain(|event| !under_way.contains(event));
    }

    /// Replaces every event's status, so the caller must count the runs again.
    pub fn apply(&self, world: &mut World) {
        let room = world.resource::<CurrentRoom>().id().cloned();
        let engine = world.resource_mut::<EventEngine>().into_inner();
        let script = engine.script.clone();
        let known = |keys: &[EventKey]| -> Vec<usize> {
            let indices = keys.iter().filter_map(|key| script.index.get(key));
            indices.copied().collect()
        };
        engine.set_room(room);
        engine.status = vec![Status::default(); script.events.len()];
        let mut mark = |keys, set: fn(&mut Status)| {
            for event in known(keys) {
                set(&mut engine.status[event]);
            }
        };
        mark(&self.held, |status| status.held = true);
        mark(&self.quiet, |status| status.quiet = true);
        mark(&self.repeats, |status| status.repeats = true);
        mark(&self.just_ran, |status| status.just_ran = true);
        for event in known(&self.done) {
            engine.status[event].done = script.events[event].once;
        }
        engine.waiting.clear();
        for event in known(&self.waiting) {
            engine.enqueue(event);
        }
        for (key, momentary) in &self.momentary {
            if let Some(&event) = script.index.get(key) {
                engine.status[event].momentary = *momentary;
            }
        }
        engine.backlog.by_event.clone_from(&self.backlog);
        engine.fired = known(&self.fired);
        let given = (self.arguments.iter())
            .filter_map(|(key, it)| Some((*script.index.get(key)?, it.clone())));
        engine.arguments = given.collect();
    }

    pub fn into_patch(mut self, later: &Self) -> Patch<Self> {
        let patch = |list, later| Patch::of_list(mem::take(list), later, Patch::whole);
        let done = patch(&mut self.done, &later.done);
        let held = patch(&mut self.held, &later.held);
        let quiet = patch(&mut self.quiet, &later.quiet);
        Patch::new(|later: Self| Self {
            done: done.apply(later.done),
            held: held.apply(later.held),
            quiet: quiet.apply(later.quiet),
            ..self
        })
    }
}
