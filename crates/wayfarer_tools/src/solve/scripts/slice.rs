//! Which lines can have a bearing on the rest of a game. A condition that only decides what is shown
//! has none, so what it reads need be no part of a state.

use bevy::prelude::*;
use wayfarer_core::{
    Id,
    footprint::{Aspect, Cause, Effect},
};
use wayfarer_events::summary::{BlockKind, EventSummary, LineSummary, Role, Summary};
use wayfarer_tiles::Maps;
use wayfarer_world::internal::{self, PhraseWording};

use super::{Scripts, events::Callees};
use crate::solve::{Reduction, Reductions, phrases::wordings_of};

pub(super) struct Slice {
    /// For each event, whether the tests of its blocks may be left out.
    tests: Vec<bool>,
    /// For each event, whether its own conditions may.
    conditions: Vec<bool>,
    /// Whether any pause can let something happen that otherwise would not.
    pauses_count: bool,
    /// For each event, whether another calls or starts it.
    is_called: Vec<bool>,
}

impl Slice {
    pub fn of(world: &World, summary: &Summary, reductions: &Reductions) -> Self {
        let events = &summary.events;
        let is_while = |event: &EventSummary| event.cause() == Some(&Cause::While);
        // Whether a `While` event ever comes to rest can depend on any of its tests.
        let while_calls =
            (summary.lines()).any(|(event, line)| is_while(event) && starts_event(line));
        let may_slice = |event: &EventSummary| {
            reductions.uses(Reduction::Variables)
                && event.cause().is_some()
                && !is_while(event)
                && !while_calls
        };
        let wordings: Vec<Vec<_>> = match reductions.uses(Reduction::Slice) {
            true => events
                .iter()
                .map(|it| wordings_of(world, it).collect())
                .collect(),
            false => Vec::new(),
        };
        let conditions = (0..events.len()).map(|at| {
            at < wordings.len()
                && may_slice(&events[at])
                && !hides_another(world, events, &wordings, at)
        });
        Self {
            tests: events.iter().map(may_slice).collect(),
            conditions: conditions.collect(),
            is_called: Callees::of(events).called(),
            pauses_count: world.resource::<Maps>().iter().next().is_some()
                || (events.iter())
                    .any(|it| it.background || it.cause().is_none_or(Cause::is_polled)),
        }
    }

    /// Whether a line matters, given those that are already known to.
    pub fn matters(&self, scripts: &Scripts<'_>, event_at: usize, at: usize) -> bool {
        let event = &scripts.summary.events[event_at];
        let line = &event.lines[at];
        // The steps of another branch, or of an `Enter` event, can overtake those that a pause holds up.
        let pauses_count = || {
            self.pauses_count
                || self.is_called[event_at]
                || (event.lines_of(Role::Action))
                    .any(|it| starts_event(it) || scripts.is_effect(event, it))
        };
        let has_bearing = |at: usize| {
            let line = &event.lines[at];
            scripts.lines_matter[event_at][at]
                || starts_event(line)
                || (line.footprint.may_take_time() && pauses_count())
        };
        let guarded = match line.role {
            _ if line.footprint.may_fail() || line.footprint.may_read(Aspect::Chance) => {
                return true;
            }
            Role::Action => return scripts.is_effect(event, line),
            Role::Test if self.tests[event_at] => guarded_by(event, at),
            Role::Condition if self.conditions[event_at] => Some(1..event.lines.len()),
            _ => None,
        };
        let loops = |lines: &std::ops::Range<usize>| {
            (event.blocks.iter()).any(|it| {
                it.kind == BlockKind::Loop && (lines.start..=lines.end).contains(&it.lines.start)
            })
        };
        guarded.is_none_or(|mut lines| loops(&lines) || lines.any(has_bearing))
    }
}

fn starts_event(line: &LineSummary) -> bool {
    line.footprint
        .effects()
        .any(|it| it.event_started().is_some())
}

/// The lines whose running can depend on a test of an `if`. Its later cases look like further `if`s,
/// so all those that follow at once are taken in.
fn guarded_by(event: &EventSummary, test: usize) -> Option<std::ops::Range<usize>> {
    let first = event
        .blocks
        .iter()
        .position(|it| it.tests.contains(&test))?;
    let own = Some(&event.blocks[first]).filter(|it| it.kind == BlockKind::Then)?;
    let siblings = event.blocks[first..]
        .iter()
        .filter(|it| it.parent == own.parent);
    let end = siblings.fold(own.lines.end, |end, next| match next.tests.start <= end {
        true => end.max(next.lines.end),
        false => end,
    });
    Some(own.tests.start..end)
}

/// Whether the event may take input that would otherwise go to a rule or to another event, or may be
/// the only way to let a turn pass.
fn hides_another(
    world: &World,
    events: &[EventSummary],
    wordings: &[Vec<PhraseWording>],
    at: usize,
) -> bool {
    let others = || (0..events.len()).filter(move |&it| it != at);
    match events[at].cause() {
        Some(Cause::Command(phrases)) => {
            let verbs = internal::verbs(world);
            let waits = |id: &Id| {
                (verbs.iter())
                    .any(|it| it.id == *id && it.footprint.has_effect(&Effect::PassesTurn))
            };
            let is_rival = |own: &PhraseWording, other: &PhraseWording| {
                other.words[0] == "*"
                    || other.words[0] == own.words[0]
                    || other.readings.iter().any(|it| waits(&it.0))
            };
            phrases.iter().any(|it| it.contains(['*', '{']))
                || wordings[at].iter().any(|own| {
                    !own.readings.is_empty()
                        || others()
                            .flat_map(|it| &wordings[it])
                            .any(|it| is_rival(own, it))
                })
        }
        Some(Cause::Enter | Cause::Turn | Cause::Rising | Cause::Called) => false,
        _ => true,
    }
}
