//! What rooms, doors and things are made of.
//!
//! Games query and observe these, and change them through [`rules`](crate::rules), which also
//! records each change for saving.

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::Id;

use crate::{
    CharacterDef, ItemDef, MonsterDef, RoomDef,
    file::{ThingDef, name_from_id},
    parser::Names,
};

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<Room>()
        .register_type::<Thing>()
        .register_type::<Item>()
        .register_type::<Character>()
        .register_type::<Monster>()
        .register_type::<Storage>()
        .register_type::<Visited>()
        .register_type::<Dark>()
        .register_type::<Door>()
        .register_type::<DoorOf>()
        .register_type::<Doors>()
        .register_type::<Lock>()
        .register_type::<Closed>()
        .register_type::<Weapon>()
        .register_type::<MonsterState>()
        .register_type::<Inside>()
        .register_type::<Contents>()
        .register_type::<Worn>()
        .register_type::<Shining>()
        .register_type::<Stack>();
}

/// A room. It dereferences to its definition.
#[derive(Component, Clone, Debug, Deref, Reflect)]
#[reflect(opaque, Component, Debug)]
#[component(immutable)]
pub struct Room(pub(crate) Arc<RoomDef>);

/// Marks the entity that stands for offstage, whose id is `storage`. It is not a [`Room`].
#[derive(Component, Debug, Reflect)]
#[reflect(Component)]
#[non_exhaustive]
pub struct Storage;

/// Marks a room that the player has seen lit.
#[derive(Component, Debug, Reflect)]
#[reflect(Component)]
#[non_exhaustive]
pub struct Visited;

/// Marks a room that needs a light even by day. See also [`is_dark`](crate::rules::is_dark).
#[derive(Component, Debug, Reflect)]
#[reflect(Component)]
#[non_exhaustive]
pub struct Dark;

/// A way out of a room, in one direction.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component)]
pub struct Door {
    pub(crate) direction: Id,
    pub(crate) usual: Option<Entity>,
    pub(crate) hidden: Option<Entity>,
    pub(crate) revealed: bool,
}

impl Door {
    /// The direction in which it leaves its room.
    pub fn direction(&self) -> &Id {
        &self.direction
    }

    /// The room beyond, or `None` while the door is hidden.
    pub fn leads_to(&self) -> Option<Entity> {
        self.hidden.filter(|_| self.revealed).or(self.usual)
    }
}

/// The room that a [`Door`] leaves.
#[derive(Component, Debug, Deref, Reflect)]
#[reflect(Component)]
#[relationship(relationship_target = Doors)]
pub struct DoorOf(pub(crate) Entity);

/// A room's doors, hidden ones included.
#[derive(Component, Debug, Deref, Reflect)]
#[reflect(Component)]
#[relationship_target(relationship = DoorOf, linked_spawn)]
pub struct Doors(Vec<Entity>);

/// The lock of a door or container.
#[derive(Component, Debug, Reflect)]
#[reflect(Component)]
#[component(immutable)]
#[non_exhaustive]
pub struct Lock {
    /// The code of the key that fits, if any does.
    pub key: Option<i64>,
}

/// Marks a closed door or container.
#[derive(Component, Debug, Reflect)]
#[reflect(Component)]
#[non_exhaustive]
pub struct Closed;

/// An item, character or monster.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(opaque, Component, Debug)]
#[component(immutable)]
pub struct Thing {
    pub(crate) def: ThingDef,
    name: String,
    pub(crate) names: Names,
    /// Where it starts; `None` for storage.
    pub(crate) home: Option<Entity>,
    /// Its position among the definitions.
    pub(crate) order: usize,
    /// The stack that it is, or is a pile of.
    pub(crate) stack: Option<Entity>,
    pub(crate) starts_shining: bool,
    /// A pile that was split off in play, and has no definition of its own.
    pub(crate) spare: bool,
}

impl Thing {
    pub(crate) fn new(id: &Id, def: ThingDef, order: usize) -> Self {
        let basics = def.basics();
        let name = match basics.name.trim() {
            "" => name_from_id(id),
            name => name.to_owned(),
        };
        let ids = || [id].into_iter().chain(basics.other_id).map(Id::as_str);
        let plural = def.item().and_then(|item| item.plural.as_deref());
        let aliases = basics.aliases.iter().map(String::as_str).chain(plural);
        let shines_by_default = || ids().any(|id| matches!(id, "lamp" | "torch" | "candles"));
        Self {
            names: Names::new([&*name].into_iter().chain(aliases), ids()),
            starts_shining: (def.item()).is_some_and(|item| {
                item.light
                    .unwrap_or_else(|| !item.switchable && shines_by_default())
            }),
            home: None,
            stack: None,
            spare: false,
            name,
            def,
            order,
        }
    }

    /// What it is called, without an article.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its name, aliases and plural, with their punctuation.
    pub(crate) fn written_names(&self) -> impl Iterator<Item = &str> {
        let plural = self.def.item().and_then(|item| item.plural.as_deref());
        let aliases = self.def.basics().aliases.iter().map(String::as_str);
        [self.name()].into_iter().chain(aliases).chain(plural)
    }

    /// How many start in storage, if this, being `entity`, is a stack.
    pub(crate) fn first_stock(&self, entity: Entity) -> Option<u32> {
        (self.stack == Some(entity)).then(|| self.home.map_or(self.first_count(), |_| 0))
    }

    pub(crate) fn first_count(&self) -> u32 {
        let count = self.def.item().and_then(|item| item.count);
        count.map_or(1, u32::from)
    }
}

/// An item. It dereferences to its definition.
#[derive(Component, Clone, Debug, Deref, Reflect)]
#[reflect(opaque, Component, Debug)]
#[component(immutable)]
pub struct Item(pub(crate) Arc<ItemDef>);

/// Marks an [`Item`] from the `weapons` table.
#[derive(Component, Debug, Reflect)]
#[reflect(Component)]
#[non_exhaustive]
pub struct Weapon;

/// Someone to talk to. It dereferences to its definition.
#[derive(Component, Clone, Debug, Deref, Reflect)]
#[reflect(opaque, Component, Debug)]
#[component(immutable)]
pub struct Character(pub(crate) Arc<CharacterDef>);

/// A monster, alive or dead. It dereferences to its definition.
#[derive(Component, Clone, Debug, Deref, Reflect)]
#[reflect(opaque, Component, Debug)]
#[component(immutable)]
pub struct Monster(pub(crate) Arc<MonsterDef>);

/// What a [`Monster`] is doing.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Reflect)]
#[reflect(Component)]
#[component(immutable)]
#[non_exhaustive]
pub enum MonsterState {
    /// It takes no notice of the player, and may spawn.
    Inactive,
    /// It has spawned or been summoned.
    #[non_exhaustive]
    Active {
        /// How many rounds it has fought.
        round: u32,
    },
    /// It is a corpse.
    Dead,
}

/// The room, container, supporter or player that holds a thing. One in storage has none.
#[derive(Component, Debug, Deref, Reflect)]
#[reflect(Component)]
#[relationship(relationship_target = Contents)]
pub struct Inside(pub(crate) Entity);

/// What a room, container, supporter or the player holds, in order of arrival.
#[derive(Component, Debug, Deref, Reflect)]
#[reflect(Component)]
#[relationship_target(relationship = Inside)]
pub struct Contents(Vec<Entity>);

/// Marks an item that the player is wearing.
#[derive(Component, Debug, Reflect)]
#[reflect(Component)]
#[non_exhaustive]
pub struct Worn;

/// Marks an item that gives light.
#[derive(Component, Debug, Reflect)]
#[reflect(Component)]
#[non_exhaustive]
pub struct Shining;

/// A pile of like items, such as coins.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component)]
#[component(immutable)]
#[non_exhaustive]
pub struct Stack {
    /// The item that defines the stack: this one, or the one that this is another pile of.
    pub of: Entity,
    /// How many are in this pile.
    pub count: u32,
}
