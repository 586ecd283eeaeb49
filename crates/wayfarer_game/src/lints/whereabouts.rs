//! Which rooms each line may run in, following teleports and calls.

use std::sync::Arc;

use bevy::platform::collections::HashMap;
use wayfarer_core::{
    Id,
    footprint::{Aspect, Cause, Effect, Test},
};
use wayfarer_events::{
    EventKey,
    summary::{EventSummary, LineSummary, Mention, Role, Summary},
};

use super::{Doubts, is_opaque, locks_controls, only_waits, wide};

#[derive(Clone, PartialEq)]
pub(super) enum Rooms<'a> {
    Any,
    Among(Arc<[&'a Id]>),
}

impl<'a> Rooms<'a> {
    /// Any more count as all, which bounds how often a set can grow.
    const MOST: usize = 16;

    fn none() -> Self {
        Self::Among(Arc::default())
    }

    fn only(room: &'a Id) -> Self {
        Self::Among([room].into())
    }

    /// The rooms, unless it may be any.
    pub fn known(&self) -> Option<&[&'a Id]> {
        match self {
            Self::Any => None,
            Self::Among(rooms) => Some(rooms),
        }
    }

    /// Says whether that added any.
    fn add(&mut self, other: &Self) -> bool {
        let both = match (self.known(), other.known()) {
            (None, _) | (_, Some([])) => return false,
            (_, None) => Self::Any,
            (Some(own), Some(others)) => {
                let new = others.iter().filter(|room| !own.contains(room));
                let all: Arc<[_]> = own.iter().chain(new).copied().collect();
                match all.len() {
                    ..=Self::MOST => Self::Among(all),
                    _ => Self::Any,
                }
            }
        };
        std::mem::replace(self, both) != *self
    }
}

pub(super) struct Whereabouts<'a> {
    events: &'a [EventSummary],
    index: HashMap<&'a EventKey, usize>,
    /// For each event: the rooms that it, or what it calls, may send the player to;
    leads: Vec<Rooms<'a>>,
    /// the rooms that it may begin in;
    entries: Vec<Rooms<'a>>,
    /// the rooms that each of its lines may begin in, and then those that it may end in;
    lines: Vec<Vec<Rooms<'a>>>,
    /// and whether anything can start it.
    live: Vec<bool>,
}

impl<'a> Whereabouts<'a> {
    pub fn of(script: &'a Summary, doubts: &Doubts) -> Self {
        let events = &script.events;
        let mut found = Self {
            events,
            index: events.iter().map(|event| &event.key).zip(0..).collect(),
            leads: vec![Rooms::none(); events.len()],
            entries: vec![Rooms::none(); events.len()],
            lines: vec![Vec::new(); events.len()],
            live: Vec::new(),
        };
        found.follow_teleports();

        let starts_any = (script.lines()).any(|(_, line)| wide::changes(line, Aspect::Events));
        let mut roots: Vec<_> = (0..events.len())
            .filter(|&at| {
                starts_any
                    || events[at].cause() != Some(&Cause::Called)
                    || doubts.cover(&events[at].key.name)
            })
            .collect();
        roots.extend(
            script
                .mentions_outside_events()
                .filter_map(|mention| match mention {
                    Mention::Starts(key) => found.index.get(key),
                    _ => None,
                }),
        );
        found.follow_calls(roots);
        found.live = found.lines.iter().map(|it| !it.is_empty()).collect();
        // As if something started them, so that one fault gives one warning.
        found.follow_calls((0..events.len()).filter(|&at| !found.live[at]).collect());
        found
    }

    pub fn of_lines(&self, event: usize) -> &[Rooms<'a>] {
        &self.lines[event]
    }

    pub fn at_end(&self, event: usize) -> &Rooms<'a> {
        self.lines[event].last().unwrap_or(&Rooms::Any)
    }

    pub fn is_live(&self, event: usize) -> bool {
        self.live[event]
    }

    /// Whether the event may take the player out of `room`.
    pub fn may_leave(&self, event: usize, room: &Id) -> bool {
        (self.leads[event].known()).is_none_or(|rooms| rooms.iter().any(|&to| to != room))
    }

    /// The events that a line may call or start.
    pub fn started_by(&self, line: &'a LineSummary) -> impl Iterator<Item = usize> {
        line.mentions().filter_map(move |mention| match mention {
            Mention::Starts(key) => self.index.get(key).copied(),
            Mention::Event(key) if is_opaque(line) => self.index.get(key).copied(),
            _ => None,
        })
    }

    /// The events that a line may cancel.
    pub fn cancelled_by(&self, line: &'a LineSummary) -> impl Iterator<Item = usize> {
        let declared = line.footprint.effects().filter_map(|effect| match effect {
            Effect::Cancels(key) => self.index.get(key).copied(),
            _ => None,
        });
        declared.chain(self.started_by(line).filter(move |_| is_opaque(line)))
    }

    fn follow_teleports(&mut self) {
        let mut callers = vec![Vec::new(); self.events.len()];
        for (at, event) in self.events.iter().enumerate() {
            for line in &event.lines {
                if let Some(rooms) = destinations(line) {
                    self.leads[at].add(&rooms);
                }
                self.started_by(line).for_each(|it| callers[it].push(at));
            }
        }
        let mut changed: Vec<_> = (0..self.events.len()).collect();
        while let Some(callee) = changed.pop() {
            let rooms = self.leads[callee].clone();
            changed.extend((callers[callee].iter()).filter(|&&it| self.leads[it].add(&rooms)));
        }
    }

    fn follow_calls(&mut self, mut changed: Vec<usize>) {
        for &root in &changed {
            let room = self.events[root].key.room.as_ref();
            self.entries[root].add(&room.map_or(Rooms::Any, Rooms::only));
        }
        while let Some(at) = changed.pop() {
            let event = &self.events[at];
            let mut rooms = required_room(event).map_or(self.entries[at].clone(), Rooms::only);
            let mut lines = Vec::with_capacity(event.lines.len() + 1);
            for line in &event.lines {
                lines.push(rooms.clone());
                for callee in self.started_by(line).collect::<Vec<_>>() {
                    if self.entries[callee].add(&rooms) {
                        changed.push(callee);
                    }
                    rooms.add(&self.leads[callee]);
                }
                match destinations(line) {
                    Some(to) if !line.in_block && !is_opaque(line) => rooms = to,
                    Some(to) => _ = rooms.add(&to),
                    None if lets_player_leave(event, line) => rooms = Rooms::Any,
                    None => {}
                }
            }
            lines.push(rooms);
            self.lines[at] = lines;
        }
    }
}

/// Where the line itself may send the player, if anywhere.
fn destinations(line: &LineSummary) -> Option<Rooms<'_>> {
    if (line.is_faulty && line.role == Role::Action) || wide::changes(line, Aspect::Room) {
        return Some(Rooms::Any);
    }
    let mut rooms = None;
    for mention in line.mentions() {
        let to = match mention {
            Mention::Teleports(to, _) => to,
            Mention::Room(to) if is_opaque(line) => to,
            _ => continue,
        };
        rooms.get_or_insert_with(Rooms::none).add(&Rooms::only(to));
    }
    rooms
}

/// Whether the player may walk to another room during the line, and the event go on.
fn lets_player_leave(event: &EventSummary, line: &LineSummary) -> bool {
    let outlasts_room = event.key.room.is_none() && event.cause() != Some(&Cause::Called);
    line.footprint.has_effect(&Effect::Proceeds)
        || (outlasts_room && only_waits(line) && !event.lines.iter().any(locks_controls))
}

fn required_room(event: &EventSummary) -> Option<&Id> {
    event.required_tests().find_map(|test| match test {
        Test::InRoom(room) => Some(room),
        _ => None,
    })
}
