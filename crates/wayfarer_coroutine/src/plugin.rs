use std::{fmt, mem, sync::Arc};

use bevy::{platform::cell::SyncCell, prelude::*};

use crate::{
    CoroutineInfo, CoroutineOutput,
    record::Record,
    run,
    scheduler::Scheduler,
    scope::{self, SharedScheduler},
    start::{HandleOf, Unstarted},
};

/// Adds the [`Coroutines`] resource and ticks it in [`CoroutineSystems`].
#[derive(Debug, Default, Clone, Copy)]
pub struct CoroutinePlugin;

impl Plugin for CoroutinePlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Coroutines>()
            .add_systems(Update, run::tick.in_set(CoroutineSystems));
    }
}

/// The set in [`Update`] where coroutines run. Each run of it is one *tick*.
///
/// While a run condition keeps it from running, no time passes for coroutines.
#[derive(SystemSet, Debug, Default, Clone, Copy, PartialEq, Eq, Hash)]
pub struct CoroutineSystems;

/// Every coroutine of a world.
///
/// Dropping it, as dropping the `App` does, drops their futures and skips their cleanups.
#[derive(Resource, Default)]
pub struct Coroutines {
    pub(crate) scheduler: SharedScheduler,
    /// To start at the next tick.
    queued: Vec<(Arc<Record>, SyncCell<Unstarted>)>,
}

impl Coroutines {
    /// Starts `future` at the next tick. [`StartCoroutineExt`](crate::StartCoroutineExt) starts one sooner.
    pub fn start<F>(&mut self, future: F) -> HandleOf<F>
    where
        F: Future<Output: CoroutineOutput> + Send + 'static,
    {
        Unstarted::hand_to(future, |coroutine| {
            let record = coroutine.record().clone();
            self.queued.push((record, SyncCell::new(coroutine)));
        })
    }

    /// Stops every coroutine. None resumes, and their cleanups run at the start of the next tick.
    pub fn stop_all(&mut self) {
        self.records().iter().rev().for_each(Record::request_stop);
    }

    /// Stops every coroutine and runs their cleanups now, newest first.
    ///
    /// Coroutines that those cleanups start are left running.
    pub fn stop_all_now(world: &mut World) {
        if let Some(records) = world.get_resource().map(Self::records) {
            run::stop_each(world, &records);
        }
    }

    /// How many coroutines have not ended.
    pub fn len(&self) -> usize {
        self.scheduler.inspect(Scheduler::len) + self.queued().count()
    }

    /// Whether every coroutine has ended.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Every coroutine that has not ended and what it is waiting for, oldest first.
    pub fn list(&self) -> Vec<CoroutineInfo> {
        let mut list: Vec<_> = self.scheduler.inspect(|scheduler| {
            let describe = |(seat, slot)| CoroutineInfo::of(seat, slot, scheduler.now());
            scheduler.oldest_first().map(describe).collect()
        });
        list.extend(self.queued().map(CoroutineInfo::queued));
        list
    }

    fn records(&self) -> Vec<Arc<Record>> {
        let mut records: Vec<_> = self.scheduler.inspect(|scheduler| {
            let slots = scheduler.oldest_first();
            slots.map(|(_, slot)| slot.record.clone()).collect()
        });
        records.extend(self.queued().cloned());
        records
    }

    fn queued(&self) -> impl Iterator<Item = &Arc<Record>> {
        let records = self.queued.iter().map(|(record, _)| record);
        records.filter(|record| !record.is_finished())
    }

    pub(crate) fn drain_queued(&mut self) -> impl Iterator<Item = Unstarted> {
        let queued = self.queued.drain(..);
        queued.map(|(_, coroutine)| SyncCell::to_inner(coroutine))
    }
}

impl Drop for Coroutines {
    fn drop(&mut self) {
        scope::without_world(|| drop(mem::take(&mut self.queued)));
    }
}

impl fmt::Debug for Coroutines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.list()).finish()
    }
}
