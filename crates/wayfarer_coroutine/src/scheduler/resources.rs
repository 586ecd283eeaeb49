use std::{
    any::{Any, TypeId},
    hash::BuildHasher,
};

use bevy::{ecs::component::Mutable, platform::hash::NoOpHash, prelude::*};

const ENTRIES: usize = 32;

/// Remembers where resources are, which saves the first half of Bevy's look-up.
///
/// Each type has one entry that it can use, which is known at compile time. A type that finds its
/// entry taken is looked up as usual.
#[derive(Default)]
pub(crate) struct ResourceCache([Option<Box<dyn Any + Send>>; ENTRIES]);

struct Found<T: Resource<Mutability = Mutable>> {
    entity: Entity,
    query: QueryState<&'static mut T>,
}

impl ResourceCache {
    /// `None` if it has to be looked up.
    #[inline]
    pub fn get<'w, T: Resource<Mutability = Mutable>>(
        &mut self,
        world: &'w mut World,
    ) -> Option<Mut<'w, T>> {
        let entry = &mut self.0[NoOpHash.hash_one(TypeId::of::<T>()) as usize % ENTRIES];
        if entry.is_none() {
            *entry = find::<T>(world);
        }
        let found = entry.as_mut()?.downcast_mut::<Found<T>>()?;
        found.query.get_mut(world, found.entity).ok()
    }
}

#[cold]
fn find<T: Resource<Mutability = Mutable>>(world: &mut World) -> Option<Box<dyn Any + Send>> {
    let entity = world.resource_entities().get(world.component_id::<T>()?)?;
    let query = world.query();
    Some(Box::new(Found::<T> { entity, query }))
}
