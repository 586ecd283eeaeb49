use std::fmt;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Id;

/// What names an event across edits and in saves. It displays as `name` or `room/name`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Reflect)]
// Scenes and remote queries know it by this path.
#[type_path = "wayfarer_events::script::index"]
pub struct EventKey {
    /// Its room, or `None` if it is global.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub room: Option<Id>,
    /// Its name, unique in that room.
    pub name: Id,
}

impl fmt::Display for EventKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.room {
            Some(room) => write!(f, "{room}/{}", self.name),
            None => self.name.fmt(f),
        }
    }
}
