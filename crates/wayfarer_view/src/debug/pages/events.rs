//! Every event, and why it has not started.

use bevy::prelude::*;
use wayfarer_core::{CurrentRoom, Id};
use wayfarer_events::{
    EventEngine, Explanation, Standing,
    summary::{EventSummary, LineSummary, Mention, Role},
};

use super::{Filter, Jump, Page, variables::with_value};
use crate::{
    debug::{
        index::{Index, summaries},
        line::{Ink, Line},
    },
    facts::capitalised,
};

/// Of a long event, this many of its actions are shown.
const MOST_STEPS: usize = 200;

#[derive(Default)]
pub(in crate::debug) struct Events {
    /// Positions in the index.
    rows: Vec<usize>,
    made_for: Option<(u64, Option<Id>, Filter)>,
}

impl Page for Events {
    fn refresh(&mut self, world: &World, filter: &Filter) -> usize {
        let (index, room) = (
            world.resource::<Index>(),
            world.resource::<CurrentRoom>().id(),
        );
        let wanted = Some((index.edition, room.cloned(), filter.clone()));
        if self.made_for != wanted {
            self.made_for = wanted;
            let passes = |&event: &usize| filter.passes(&index.events[event].words);
            self.rows = (0..index.events.len()).filter(passes).collect();
            self.rows.sort_by_cached_key(|&event| {
                let event = &index.events[event];
                let its_room = event.key.room.as_ref();
                let only_in_lines = !filter.passes(&event.address);
                (only_in_lines, its_room != room, its_room.is_some())
            });
        }
        self.rows.len()
    }

    fn id<'a>(&'a self, world: &'a World, row: usize) -> &'a str {
        &world.resource::<Index>().events[self.rows[row]].address
    }

    fn line(&self, world: &World, row: usize, columns: usize) -> Line {
        let event = &summaries(world)[self.rows[row]];
        let (ink, standing) = verdict(world, self.id(world, row));
        let line = Line::new(ink, standing)
            .up_to(8)
            .and(Ink::Plain, &event.key.name);
        let room = event.key.room.as_deref().unwrap_or_default();
        let line = line.and(Ink::Dim, format_args!("  {room}"));
        (line.up_to(columns - 8)).and(Ink::Dim, capitalised(&event.trigger().word))
    }

    fn details(&self, world: &World, row: usize) -> Vec<Line> {
        let event = &summaries(world)[self.rows[row]];
        let Ok(explanation) = EventEngine::explain(world, self.id(world, row)) else {
            return Vec::new();
        };
        let mut lines = vec![headline(world, &explanation)];
        let conditions = explanation.conditions.iter();
        for ((_, value), written) in conditions.zip(event.lines_of(Role::Condition)) {
            lines.push(condition(world, written, *value));
        }
        lines.push(trigger(event));
        lines.push(Line::new(Ink::Dim, &event.place));
        if event.lines.iter().any(|line| line.in_block) {
            lines.push(Line::new(
                Ink::Dim,
                "Its lines, whichever branch they are in:",
            ));
        }
        let steps = event
            .lines
            .iter()
            .filter(|it| !matches!(it.role, Role::Trigger | Role::Condition));
        lines.extend(steps.take(MOST_STEPS).map(|step| {
            let indent = if step.in_block { "    " } else { "  " };
            let prefix = match step.role {
                Role::Test => "if ",
                Role::Option => "option ",
                _ => "",
            };
            Line::new(Ink::Dim, format_args!("{indent}{prefix}{}", step.text()))
        }));
        lines
    }

    fn choose(&self, world: &mut World, row: usize) -> Option<Jump> {
        let event = &world.resource::<Index>().events[self.rows[row]];
        let (key, address) = (event.key.clone(), event.address.clone());
        let mut engine = world.resource_mut::<EventEngine>();
        // An edit may have taken the event away on this very frame.
        _ = match engine.is_pending(&key) {
            true => engine.cancel(&address),
            false => engine.start(&address),
        };
        None
    }

    fn hint(&self) -> &'static str {
        "start or cancel"
    }
}

/// Where the event at `address` stands, in one word.
pub(in crate::debug) fn verdict(world: &World, address: &str) -> (Ink, &'static str) {
    (EventEngine::explain(world, address)).map_or((Ink::Dim, "gone"), |it| verdict_on(&it))
}

fn verdict_on(explanation: &Explanation) -> (Ink, &'static str) {
    let is_unmet = (explanation.conditions.iter()).any(|(_, value)| *value == Some(false));
    match explanation.standing {
        Standing::Running => (Ink::Busy, "running"),
        Standing::Queued | Standing::Ready => (Ink::Busy, "queued"),
        Standing::Done => (Ink::Dim, "done"),
        Standing::Stopped => (Ink::Dim, "stopped"),
        Standing::OtherRoom(_) => (Ink::Dim, "away"),
        Standing::Held => (Ink::Dim, "held"),
        _ if is_unmet => (Ink::Bad, "unmet"),
        _ => (Ink::Good, "armed"),
    }
}

fn headline(world: &World, explanation: &Explanation) -> Line {
    let report = explanation.to_string();
    let line = Line::new(
        verdict_on(explanation).0.max(Ink::Plain),
        report.lines().next().unwrap_or_default(),
    );
    let mut running = world.resource::<EventEngine>().running();
    match (explanation.standing == Standing::Queued).then(|| running.find(|it| !it.background)) {
        Some(Some(foreground)) => line.and(Ink::Name, format_args!(": {}", foreground.event)),
        _ => line,
    }
}

/// A condition, with what it comes to and the variables that it reads.
fn condition(world: &World, written: &LineSummary, value: Option<bool>) -> Line {
    let line = match value {
        Some(true) => Line::new(Ink::Good, "  true"),
        Some(false) => Line::new(Ink::Bad, "  false"),
        None => Line::new(Ink::Dim, "  ?"),
    };
    let line = line.up_to(8).and(Ink::Plain, written.text());
    written
        .mentions()
        .fold(line, |line, mention| match mention {
            Mention::Reads(name) => {
                with_value(line.and(Ink::Dim, format_args!("  {name}: ")), world, name)
            }
            _ => line,
        })
}

fn trigger(event: &EventSummary) -> Line {
    let mut line = Line::new(Ink::Name, capitalised(&event.trigger().word));
    if !event.trigger_args.is_empty() {
        line = line.and(
            Ink::Plain,
            format_args!("({})", event.trigger_args.join(", ")),
        );
    }
    if let Some(area) = event.area {
        let (min, max) = (area.min, area.max);
        let length = |first: i32, last: i32| i64::from(last) - i64::from(first) + 1;
        let (width, height) = (length(min.x, max.x), length(min.y, max.y));
        line = line.and(Ink::Plain, format_args!(", area {width}×{height} at {min}"));
    }
    let flags = [(event.once, ", once"), (event.background, ", background")];
    let flags = flags.into_iter().filter(|(is_set, _)| *is_set);
    flags.fold(line, |line, (_, flag)| line.and(Ink::Plain, flag))
}
