//! Saves an [`Entity`] field without Bevy's `serialize` feature.
//!
//! A saved component or resource may refer to the player, a room, a thing, or an entity that is
//! named or marked [`Saved`](super::Saved). Bevy's `#[entities]` attribute says which fields do.
//! A resource also needs `#[derive(MapEntities)]` and `#[component(map_entities)]`.
//! A reference to anything else is loaded as [`Entity::PLACEHOLDER`].
//!
//! ```
//! # use {bevy::prelude::*, serde::{Deserialize, Serialize}, wayfarer_core::save};
//! #[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
//! struct Chasing {
//!     #[entities]
//!     #[serde(with = "save::entity")]
//!     target: Entity,
//! }
//! ```

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use serde::{Deserialize, Deserializer, Serializer, de, ser};

use super::keys::{EntityKey, EntityKeys};
use crate::{Diagnostic, Diagnostics, FilePlace, entity_problem::EntityProblems};

/// No real entity has a generation this high.
const HASHED: u64 = 1 << 63;

/// Writes the field. It fails unless that has the attribute `#[entities]`.
pub fn serialize<S: Serializer>(entity: &Entity, serializer: S) -> Result<S::Ok, S::Error> {
    if entity.to_bits() & HASHED == 0 && *entity != Entity::PLACEHOLDER {
        return Err(ser::Error::custom(
            "an `Entity` can only be saved in a field of a component or resource that has `#[entities]`",
        ));
    }
    serializer.serialize_u64(entity.to_bits())
}

/// Reads the field.
pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Entity, D::Error> {
    Entity::try_from_bits(u64::deserialize(deserializer)?)
        .ok_or_else(|| de::Error::custom("expected an entity"))
}

/// What stands for the entity in a saved value: the FNV-1a hash of its key. Unlike a position in a
/// table, that leaves the value the same whatever other entities there are.
fn hashed(key: &EntityKey) -> Entity {
    let bytes = [key.0 as u8].into_iter().chain(key.1.bytes());
    let hash = bytes.fold(0xcbf2_9ce4_8422_2325, |hash: u64, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    });
    // The low half of an entity's bits cannot be 0.
    Entity::from_bits(hash | HASHED | u64::from(hash as u32 == 0))
}

struct MapWith<F>(F);

impl<F: FnMut(Entity) -> Entity> EntityMapper for MapWith<F> {
    fn get_mapped(&mut self, source: Entity) -> Entity {
        self.0(source)
    }

    fn set_mapped(&mut self, _: Entity, _: Entity) {}
}

/// Replaces each entity in the values by what stands for it in a save.
pub(super) fn hash_references<'a, C: Component>(
    world: &World,
    values: impl IntoIterator<Item = &'a mut C>,
) {
    let mut keys = None;
    let mut mapper = MapWith(|entity| {
        let keys = keys.get_or_insert_with(|| EntityKeys::of(world));
        let key = keys.key(world, entity);
        if key.is_none() && world.get_entity(entity).is_ok() {
            (world.resource::<EntityProblems>()).warn_unsaved::<C>(
                "refers to an entity that is neither named nor `Saved`, so a load loses the reference",
            );
        }
        key.map_or(Entity::PLACEHOLDER, |key| hashed(&key))
    });
    (values.into_iter()).for_each(|value| C::map_entities(value, &mut mapper));
}

/// The reverse of [`hash_references`].
pub(super) fn resolve_references<'a, C: Component>(
    world: &World,
    values: impl IntoIterator<Item = &'a mut C>,
    warnings: &mut Diagnostics,
) {
    let (mut entities, mut is_any_lost) = (None::<EntityHashMap<Entity>>, false);
    let mut mapper = MapWith(|hash| {
        let entities = entities.get_or_insert_with(|| {
            let keys = EntityKeys::of(world);
            keys.all(world).map(|it| (hashed(&it.0), it.1)).collect()
        });
        let found = entities.get(&hash).copied();
        is_any_lost |= found.is_none() && hash != Entity::PLACEHOLDER;
        found.unwrap_or(Entity::PLACEHOLDER)
    });
    (values.into_iter()).for_each(|value| C::map_entities(value, &mut mapper));
    if is_any_lost {
        let name = ShortName::of::<C>();
        let message = format!("`{name}` refers to an entity that the game no longer has");
        warnings.push(Diagnostic::warning(
            "dropped-from-save",
            FilePlace::default(),
            message,
        ));
    }
}
