use std::{
    cell::RefCell,
    fmt, mem,
    sync::{Arc, Mutex, PoisonError},
};

use bevy::{platform::cell::SyncCell, prelude::*};

use crate::{
    CoroutineInfo, CoroutineOutput,
    record::{Inbox, Record, lock},
    run,
    scheduler::Scheduler,
    scope,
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
#[derive(Resource)]
pub struct Coroutines {
    /// Lent to the running thread while coroutines run, so that resuming one needs no lookup or lock.
    scheduler: Mutex<Option<Box<RefCell<Scheduler>>>>,
    pub(crate) inbox: Arc<Inbox>,
    /// To start at the next tick.
    queued: Vec<(Arc<Record>, SyncCell<Unstarted>)>,
}

impl Coroutines {
    /// Starts `future` at the next tick. [`StartCoroutine`](crate::StartCoroutine) starts one sooner.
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
        self.inspect(Scheduler::len) + self.queued().count()
    }

    /// Whether every coroutine has ended.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Every coroutine that has not ended and what it is waiting for, oldest first.
    pub fn list(&self) -> Vec<CoroutineInfo> {
        let mut list: Vec<_> = self.inspect(|scheduler| {
            let describe = |slot| CoroutineInfo::of(slot, scheduler.now());
            scheduler.oldest_first().map(describe).collect()
        });
        list.extend(self.queued().map(CoroutineInfo::queued));
        list
    }

    fn records(&self) -> Vec<Arc<Record>> {
        let mut records: Vec<_> = self.inspect(|scheduler| {
            let slots = scheduler.oldest_first();
            slots.map(|slot| slot.record.clone()).collect()
        });
        records.extend(self.queued().cloned());
        records
    }

    fn queued(&self) -> impl Iterator<Item = &Arc<Record>> {
        let records = self.queued.iter().map(|(record, _)| record);
        records.filter(|record| !record.is_finished())
    }

    fn inspect<R>(&self, f: impl FnOnce(&Scheduler) -> R) -> R {
        match &*lock(&self.scheduler) {
            Some(scheduler) => f(&scheduler.borrow()),
            None => scope::with_lent(&self.inbox, |scheduler| f(&scheduler.borrow())),
        }
    }

    pub(crate) fn scheduler_mut(&mut self) -> &mut Option<Box<RefCell<Scheduler>>> {
        self.scheduler
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn drain_queued(&mut self) -> impl Iterator<Item = Unstarted> {
        let queued = self.queued.drain(..);
        queued.map(|(_, coroutine)| SyncCell::to_inner(coroutine))
    }
}

impl Default for Coroutines {
    fn default() -> Self {
        let scheduler = Scheduler::default();
        Self {
            inbox: scheduler.inbox.clone(),
            scheduler: Mutex::new(Some(Box::new(RefCell::new(scheduler)))),
            queued: Vec::new(),
        }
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
