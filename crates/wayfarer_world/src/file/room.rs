use serde::{Deserialize, Deserializer};
use wayfarer_core::{
    Id, Value,
    document::{ShortOrLong, Table},
};

use super::{Extra, lookup};

/// A room as it starts.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RoomDef {
    /// The heading above its description. Without one, there is no heading.
    pub name: Option<String>,
    /// Shown on the first visit and by `look`.
    #[serde(alias = "descript")]
    pub description: String,
    /// Shown on later visits. If empty, the long one is.
    #[serde(alias = "sdescript")]
    pub short_description: String,
    /// The score for first seeing it lit. The default is 5.
    pub value: i64,
    /// Whether it needs a light even by day.
    #[serde(deserialize_with = "darkness")]
    pub dark: bool,
    /// Whether it has a light of its own at night.
    pub lit: bool,
    /// What `listen` says.
    pub sound: String,
    /// What `hint` sells.
    pub hint: String,
    /// The price of the hint. The default is 2.
    #[serde(alias = "hint_value")]
    pub hint_cost: u32,
    /// The room that each direction leads to, one way.
    pub doors: Table<Id>,
    /// Doors that also lead back, in the opposite direction. Both sides have one lock, and open and
    /// close together. In a [`Room`](crate::Room), each side is also among its room's `doors`.
    pub two_way_doors: Table<Id>,
    /// Filled in when the world is checked.
    #[serde(skip)]
    pub(crate) other_sides: Vec<OtherSide>,
    /// Doors that exist only once revealed, and then replace any in the same direction.
    #[serde(alias = "hiddendoors")]
    pub hidden_doors: Table<Id>,
    /// The locks on this side of its doors, by direction.
    pub locked: Table<LockDef>,
    /// What to say when there is no door in a direction.
    #[serde(alias = "errors")]
    pub refusals: Table<String>,
    /// What to say of the journey in a direction.
    #[serde(alias = "dir_descriptions")]
    pub travel: Table<String>,
    /// Its Tiled map, as a path from the world file.
    pub map: Option<String>,
    /// Whether the scripts that are drawn on its map are read, as they are by default.
    pub map_events: bool,
    /// Starting values for scripts' variables: `{"fuel": 100}` on `lamp` declares `lamp.fuel`.
    #[serde(deserialize_with = "wayfarer_core::internal::starting_values")]
    pub variables: Table<Value>,
    /// The behaviours that it holds, each a line such as `chest potion`.
    pub behaviours: Vec<String>,
    /// The game's own components.
    pub extra: Extra,
}

impl Default for RoomDef {
    fn default() -> Self {
        Self {
            name: None,
            description: String::new(),
            short_description: String::new(),
            value: 5,
            dark: false,
            lit: false,
            sound: String::new(),
            hint: String::new(),
            hint_cost: 2,
            doors: Table::default(),
            two_way_doors: Table::default(),
            other_sides: Vec::new(),
            hidden_doors: Table::default(),
            locked: Table::default(),
            refusals: Table::default(),
            travel: Table::default(),
            map: None,
            map_events: true,
            variables: Table::default(),
            behaviours: Vec::new(),
            extra: Extra::default(),
        }
    }
}

impl RoomDef {
    /// A room with this description.
    pub fn new(description: impl Into<String>) -> Self {
        Self {
            description: description.into(),
            ..Self::default()
        }
    }

    /// Changes any of its fields, as in `.with(|room| room.dark = true)`.
    #[must_use]
    pub fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    /// Adds a door.
    #[must_use]
    pub fn door(mut self, direction: impl Into<Id>, to: impl Into<Id>) -> Self {
        self.doors.push((direction.into(), to.into()));
        self
    }

    /// Closes the door in `direction`, for a key with this code to open.
    #[must_use]
    pub fn lock(mut self, direction: impl Into<Id>, key: i64) -> Self {
        let lock = LockDef {
            key: Some(key),
            ..LockDef::default()
        };
        self.locked.push((direction.into(), lock));
        self
    }

    pub(crate) fn starts_closed(&self, direction: &Id) -> bool {
        lookup(&self.locked, direction).is_some_and(|lock| lock.closed)
    }

    pub(crate) fn other_side(&self, direction: &Id) -> Option<&OtherSide> {
        self.other_sides.iter().find(|side| side.of == *direction)
    }
}

/// The far side of a two-way door.
#[derive(Clone, Debug)]
pub struct OtherSide {
    /// The direction of the near side.
    pub(crate) of: Id,
    /// The room beyond.
    pub room: Id,
    /// The direction in which the door leaves that room.
    pub direction: Id,
    /// Whether the files give the lock there.
    pub has_the_lock: bool,
}

/// The lock on one side of a door.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LockDef {
    /// Whether it starts closed, as it does by default.
    pub closed: bool,
    /// The code of the key that fits. Without one, only a script opens it, unless it is `keyless`.
    pub key: Option<i64>,
    /// Whether the player opens and closes it without any key.
    pub keyless: bool,
}

impl Default for LockDef {
    fn default() -> Self {
        Self {
            closed: true,
            key: None,
            keyless: false,
        }
    }
}

/// `true`, `false`, or textgame's pair of flags.
fn darkness<'de, D: Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
    #[derive(Default, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    struct Flags {
        now: bool,
        always: bool,
    }

    Ok(match ShortOrLong::deserialize(deserializer)? {
        ShortOrLong::Short(dark) => dark,
        ShortOrLong::Long(Flags { now, always }) => now || always,
    })
}
