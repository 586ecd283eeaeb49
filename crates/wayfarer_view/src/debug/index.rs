//! The script's summary, arranged for searching. It is made once for each load.

use std::collections::BTreeMap;

use bevy::{platform::collections::HashMap, prelude::*};
use wayfarer_core::{Area, CurrentRoom, Id};
use wayfarer_events::{
    EventEngine, EventKey,
    summary::{EventSummary, Mention},
};

#[derive(Resource, Default)]
pub(super) struct Index {
    /// Counts the times that it has been made.
    pub edition: u64,
    is_fresh: bool,
    /// In the order of the summary.
    pub events: Vec<Entry>,
    pub variables: BTreeMap<Id, Vec<Use>>,
    areas: HashMap<Option<Id>, Vec<(usize, Area)>>,
}

pub(super) struct Entry {
    pub key: EventKey,
    pub address: String,
    /// Its address, file and lines, in lower case.
    pub words: String,
}

/// A line that mentions a variable, by its position in the summary.
#[derive(PartialEq)]
pub(super) struct Use {
    pub event: usize,
    pub line: usize,
    pub writes: bool,
}

/// The name by which the engine finds this event and no other, wherever the player is.
pub(super) fn address(event: &EventKey) -> String {
    format!(
        "{}/{}",
        event.room.as_deref().unwrap_or_default(),
        event.name
    )
}

/// The events that [`Index`] refers to, once it has been renewed.
pub(super) fn summaries(world: &World) -> &[EventSummary] {
    let engine = world.get_resource::<EventEngine>();
    engine.map_or(&[], |engine| &engine.summary().events)
}

pub(super) fn expire(mut index: ResMut<Index>) {
    index.is_fresh = false;
}

impl Index {
    pub fn renew(world: &mut World) {
        let old = world.resource::<Self>();
        if old.is_fresh && old.events.len() == summaries(world).len() {
            return;
        }
        let mut index = Self {
            edition: old.edition + 1,
            is_fresh: true,
            ..default()
        };
        summaries(world).iter().for_each(|event| index.add(event));
        world.insert_resource(index);
    }

    fn add(&mut self, summary: &EventSummary) {
        let (event, address) = (self.events.len(), address(&summary.key));
        let mut words = vec![address.as_str(), summary.place.file().unwrap_or_default()];
        words.extend(summary.trigger_args.iter().map(|arg| &**arg));
        for (line, written) in summary.lines.iter().enumerate() {
            words.push(written.text());
            for mention in written.mentions() {
                let (name, writes) = match (mention, mention.written()) {
                    (_, Some(name)) => (name, true),
                    (Mention::Reads(name), _) => (name, false),
                    _ => continue,
                };
                let uses = self.variables.entry(name.clone()).or_default();
                let same_line = uses.pop_if(|last| (last.event, last.line) == (event, line));
                let writes = writes || same_line.is_some_and(|it| it.writes);
                uses.push(Use {
                    event,
                    line,
                    writes,
                });
            }
        }
        let areas = self.areas.entry(summary.key.room.clone()).or_default();
        areas.extend(summary.area.map(|area| (event, area)));
        self.events.push(Entry {
            key: summary.key.clone(),
            words: words.join("\n").to_lowercase(),
            address,
        });
    }

    /// The events with an area that lies on the player's map.
    pub fn areas_here(world: &World) -> impl Iterator<Item = (&Entry, Area)> {
        let (index, room) = (world.resource::<Self>(), world.resource::<CurrentRoom>());
        let rooms = room.id().cloned().map(Some).into_iter().chain([None]);
        let areas = rooms.filter_map(|room| index.areas.get(&room)).flatten();
        areas.map(|&(event, area)| (&index.events[event], area))
    }
}
