//! Coroutines that end with an entity.

use std::{mem, sync::Arc};

use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};
use smallvec::SmallVec;

use crate::{record::Record, run, start::Unstarted};

/// The coroutines an entity owns, oldest first.
#[derive(Component, Default)]
#[component(storage = "SparseSet", on_remove = stop_owned)]
struct OwnedCoroutines(SmallVec<[Arc<Record>; 2]>);

/// An owner that is already gone stops the coroutine, as it would have a moment later.
pub(crate) fn start(world: &mut World, coroutine: Unstarted, owner: Entity) {
    let Ok(mut entity) = world.get_entity_mut(owner) else {
        return;
    };
    let mut owned = entity.entry::<OwnedCoroutines>().or_default().into_mut();
    if owned.0.len() == owned.0.capacity() {
        owned.0.retain(|record| !record.is_finished());
        // Room for as many again keeps the sweep rare.
        let alive = owned.0.len();
        owned.0.reserve(alive);
    }
    owned.0.push(coroutine.record().clone());
    run::start(world, coroutine, Some(owner));
}

fn stop_owned(mut world: DeferredWorld, context: HookContext) {
    let Some(mut owned) = world.get_mut::<OwnedCoroutines>(context.entity) else {
        return;
    };
    let records = mem::take(&mut owned.0);
    world
        .commands()
        .queue(move |world: &mut World| run::stop_each(world, &records));
}
