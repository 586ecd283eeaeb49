//! How a save names an entity, whose [`Entity`] may differ when the save is loaded.

use std::fmt;

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use serde::{Deserialize, Serialize};

use super::marked::{MarkOrder, Saved};
use crate::{Directory, EntityNames, Id, Identity, Kind, ScriptName, player::PLAYER};

/// An entity, as a save knows it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct EntityKey(pub(super) KeyKind, pub(super) Id);

/// The first five are written as a [`Kind`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum KeyKind {
    Room,
    Item,
    Monster,
    Character,
    Player,
    /// The id is a [`ScriptName`].
    Named,
    /// The id is a position among the marked entities without a name.
    Unnamed,
}

impl EntityKey {
    pub(super) fn player() -> Self {
        Self(KeyKind::Player, PLAYER.into())
    }

    fn of(identity: &Identity) -> Self {
        let kind = match identity.kind {
            Kind::Room => KeyKind::Room,
            Kind::Item => KeyKind::Item,
            Kind::Monster => KeyKind::Monster,
            Kind::Character => KeyKind::Character,
            Kind::Player => KeyKind::Player,
        };
        Self(kind, identity.id.clone())
    }

    /// Padded, so that keys sort as their positions do.
    fn unnamed(position: usize) -> Self {
        Self(KeyKind::Unnamed, format!("{position:07}").into())
    }

    /// What the [`Directory`] has it as, if it is there.
    pub(super) fn kind(&self) -> Option<Kind> {
        match self.0 {
            KeyKind::Room => Some(Kind::Room),
            KeyKind::Item => Some(Kind::Item),
            KeyKind::Monster => Some(Kind::Monster),
            KeyKind::Character => Some(Kind::Character),
            KeyKind::Player => Some(Kind::Player),
            KeyKind::Named | KeyKind::Unnamed => None,
        }
    }
}

impl fmt::Display for EntityKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind() {
            Some(kind) => write!(f, "the {kind} `{}`", self.1),
            None => write!(f, "the entity `{}`", self.1),
        }
    }
}

/// Translates between entities and their keys, until one is marked, named or despawned.
#[derive(Debug)]
pub struct EntityKeys {
    unnamed: Vec<Entity>,
    positions: EntityHashMap<usize>,
}

impl EntityKeys {
    /// The keys of the entities that `world` has now.
    pub fn of(world: &World) -> Self {
        let mut unnamed = MarkOrder::of(world);
        unnamed.retain(|&entity| stable_key(world, entity).is_none());
        let positions = unnamed.iter().copied().zip(0..).collect();
        Self { unnamed, positions }
    }

    /// `None` if a save cannot refer to the entity.
    pub(super) fn key(&self, world: &World, entity: Entity) -> Option<EntityKey> {
        let unnamed = || self.positions.get(&entity).copied().map(EntityKey::unnamed);
        stable_key(world, entity).or_else(unnamed)
    }

    pub(super) fn entity(&self, world: &World, key: &EntityKey) -> Option<Entity> {
        let entity = match (key.kind(), key.0) {
            (Some(kind), _) => world.resource::<Directory>().get(kind, &key.1),
            (_, KeyKind::Named) => world.resource::<EntityNames>().get(&key.1),
            _ => self.unnamed.get(key.1.parse::<usize>().ok()?).copied(),
        };
        entity.filter(|&entity| world.get_entity(entity).is_ok())
    }

    /// Each entity that is marked [`Saved`].
    pub fn marked(&self, world: &World) -> Vec<(EntityKey, Entity)> {
        let with_key = |entity| Some((self.key(world, entity)?, entity));
        (MarkOrder::of(world).into_iter().filter_map(with_key)).collect()
    }

    /// Each entity that a save can refer to, in no particular order.
    pub(super) fn all(&self, world: &World) -> impl Iterator<Item = (EntityKey, Entity)> {
        let of_directory = (world.resource::<Directory>().iter()).map(|(kind, id, entity)| {
            let id = id.clone();
            (EntityKey::of(&Identity { kind, id }), entity)
        });
        let named = (world.resource::<EntityNames>().iter())
            .map(|(name, entity)| (EntityKey(KeyKind::Named, name.clone()), entity));
        let unnamed = (0..).map(EntityKey::unnamed).zip(self.unnamed.clone());
        of_directory.chain(named).chain(unnamed)
    }
}

/// The key of an entity that has an id or a name.
fn stable_key(world: &World, entity: Entity) -> Option<EntityKey> {
    let found = world.get_entity(entity).ok()?;
    let named = || {
        let name = &**found.get::<ScriptName>()?;
        let is_own = *name != PLAYER && world.resource::<EntityNames>().get(name) == Some(entity);
        is_own.then(|| EntityKey(KeyKind::Named, name.clone()))
    };
    match found.get::<Identity>() {
        // Another entity may be the player when the save is loaded.
        Some(identity) if identity.kind == Kind::Player && found.contains::<Saved>() => {
            named().or_else(|| Some(EntityKey::player()))
        }
        Some(identity) => Some(EntityKey::of(identity)),
        None => named(),
    }
}
