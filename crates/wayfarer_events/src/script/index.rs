use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use wayfarer_core::{Diagnostic, EventKey, FilePlace, Id};

use crate::params::arguments::Parameter;

/// Finds an event's position in its script.
#[derive(Default, Deref, DerefMut)]
pub(crate) struct EventIndex {
    #[deref]
    positions: HashMap<EventKey, usize>,
    /// By position, for the events that declare any.
    pub params: HashMap<usize, Vec<Parameter>>,
    /// The positions of the events that entities hold.
    pub of_entities: HashSet<usize>,
}

impl EventIndex {
    pub fn params_of(&self, event: usize) -> &[Parameter] {
        self.params.get(&event).map_or(&[], Vec::as_slice)
    }

    /// The event of `room` with this name, or else the global one.
    pub fn visible_from(&self, room: Option<&Id>, name: &Id) -> Option<(EventKey, usize)> {
        [room, None].into_iter().find_map(|room| {
            let key = EventKey {
                room: room.cloned(),
                name: name.clone(),
            };
            self.get(&key).map(|&index| (key, index))
        })
    }

    /// The first event with this name, in any room.
    pub fn anywhere(&self, name: &Id) -> Option<(&EventKey, usize)> {
        let named = self.iter().filter(|(key, _)| key.name == *name);
        named
            .map(|(key, &index)| (key, index))
            .min_by_key(|&(_, index)| index)
    }

    /// The error for a `name` that is not visible from `room`.
    pub fn unknown(&self, room: Option<&Id>, name: &Id, place: FilePlace) -> Diagnostic {
        let problem = Diagnostic::error(
            "unknown-event",
            place,
            format!("there is no event `{name}` here"),
        );
        if let Some(other_room) = self.anywhere(name).and_then(|(key, _)| key.room.as_ref()) {
            return problem.with_help(format!(
                "the room `{other_room}` has one, but an event reaches only those of its own room and global ones"
            ));
        }
        let visible = self
            .keys()
            .filter(|key| key.room.is_none() || key.room.as_ref() == room);
        problem.suggest(name, visible.map(|key| &key.name))
    }
}
