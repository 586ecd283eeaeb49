//! What a world file holds. The same types describe a world in Rust.

mod room;
mod thing;

use std::{num::NonZeroU64, sync::Arc};

use bevy::prelude::*;
use serde::{Deserialize, Deserializer, de::IgnoredAny};
use wayfarer_core::{
    Id,
    document::{FileFormat, Table},
};

pub use room::{LockDef, OtherSide, RoomDef};
pub(crate) use thing::ThingDef;
pub use thing::{CharacterDef, ItemDef, MonsterDef, MonsterStatus, Pronoun, SpawnTime};

/// A `*.world.ron` or `*.world.json` file.
///
/// ```
/// # use wayfarer_world::prelude::*;
/// let world = WorldFile::default()
///     .room("quay", RoomDef::new("Gulls circle the quay.").door("north", "cellar"))
///     .room("cellar", RoomDef::new("Barrels everywhere.").with(|room| room.dark = true))
///     .item("lamp", ItemDef::new("A lamp hangs from a post.").at("quay"));
/// ```
#[derive(Clone, Debug, Default, Deserialize, TypePath)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct WorldFile {
    /// The last turn of the first day, or `Some(None)` for no night. If no file says, 200.
    #[serde(deserialize_with = "written")]
    pub nighttime: Option<Option<u64>>,
    /// How many turns a night lasts. Without it, night never ends.
    pub night_length: Option<NonZeroU64>,
    /// Directions beyond the eight compass points, up, down, in and out.
    pub directions: Vec<Id>,
    /// How many things the player can hold. What is worn, or is inside something held, does not count.
    pub carry_limit: Option<u32>,
    /// The rooms.
    pub rooms: Table<Arc<RoomDef>>,
    /// The items, scenery included.
    pub items: Table<Arc<ItemDef>>,
    /// Items that are also a [`Weapon`](crate::Weapon).
    pub weapons: Table<Arc<ItemDef>>,
    /// People to talk to.
    pub characters: Table<Arc<CharacterDef>>,
    /// The monsters, in the order in which they try to spawn.
    pub monsters: Table<Arc<MonsterDef>>,
}

impl FileFormat for WorldFile {
    const EXTENSIONS: &'static [&'static str] = &["world.ron", "world.json"];
}

impl WorldFile {
    /// Adds a room.
    #[must_use]
    pub fn room(mut self, id: impl Into<Id>, room: RoomDef) -> Self {
        self.rooms.push((id.into(), room.into()));
        self
    }

    /// Adds an item.
    #[must_use]
    pub fn item(mut self, id: impl Into<Id>, item: ItemDef) -> Self {
        self.items.push((id.into(), item.into()));
        self
    }

    /// Adds a weapon.
    #[must_use]
    pub fn weapon(mut self, id: impl Into<Id>, weapon: ItemDef) -> Self {
        self.weapons.push((id.into(), weapon.into()));
        self
    }

    /// Adds a character.
    #[must_use]
    pub fn character(mut self, id: impl Into<Id>, character: CharacterDef) -> Self {
        self.characters.push((id.into(), character.into()));
        self
    }

    /// Adds a monster.
    #[must_use]
    pub fn monster(mut self, id: impl Into<Id>, monster: MonsterDef) -> Self {
        self.monsters.push((id.into(), monster.into()));
        self
    }
}

/// The `extra` table of a room or thing. Its values are read later, as the components that the
/// game has [registered](crate::WorldAppExt::register_extra).
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "Table<IgnoredAny>")]
pub struct Extra(Option<Arc<Table<IgnoredAny>>>);

impl From<Table<IgnoredAny>> for Extra {
    fn from(table: Table<IgnoredAny>) -> Self {
        Self(Some(table.into()))
    }
}

impl Extra {
    pub(crate) fn names(&self) -> impl Iterator<Item = &Id> {
        (self.0.iter()).flat_map(|table| table.iter().map(|(name, _)| name))
    }

    /// Whether both come from one reading of a file.
    pub(crate) fn is(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }
}

/// Tells a field that is written as nothing from one that is left out.
fn written<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Option<u64>>, D::Error> {
    Option::deserialize(deserializer).map(Some)
}

pub(crate) fn lookup<'a, T>(table: &'a Table<T>, key: &Id) -> Option<&'a T> {
    let entry = table.iter().find(|(id, _)| id == key);
    entry.map(|(_, value)| value)
}

/// The name of something that has only an id.
pub(crate) fn name_from_id(id: &str) -> String {
    id.replace('_', " ")
}
