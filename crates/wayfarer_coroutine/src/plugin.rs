use std::{fmt, mem, sync::Arc};

use bevy::{
    ecs::{
        message::MessageUpdateSystems,
        schedule::{InternedScheduleLabel, ScheduleLabel},
    },
    platform::cell::SyncCell,
    prelude::*,
    time::TimeSystems,
};

use crate::{
    CoroutineInfo, CoroutineOutput,
    backlog::{Backlogs, keep_unread_messages},
    record::Record,
    run,
    scheduler::{Scheduler, Seat},
    scope::{self, SharedScheduler},
    start::{HandleOf, Unstarted},
};

/// Adds the [`Coroutines`] resource and ticks it in the [`CoroutineSystems`] of [`Update`].
#[derive(Debug, Default, Clone, Copy)]
pub struct CoroutinePlugin;

impl CoroutinePlugin {
    /// A plugin that ticks coroutines in `schedule` as well, for those that ask with
    /// [`co::in_schedule`](crate::co::in_schedule). Adding it twice is harmless.
    pub fn in_schedule(schedule: impl ScheduleLabel) -> impl Plugin {
        SchedulePlugin(schedule.intern())
    }
}

impl Plugin for CoroutinePlugin {
    fn build(&self, app: &mut App) {
        tick_in(app, Update.intern());
    }
}

struct SchedulePlugin(InternedScheduleLabel);

impl Plugin for SchedulePlugin {
    fn build(&self, app: &mut App) {
        CoroutinePlugin.build(app);
        tick_in(app, self.0);
    }

    fn is_unique(&self) -> bool {
        false
    }
}

fn tick_in(app: &mut App, schedule: InternedScheduleLabel) {
    let mut coroutines = app.world_mut().get_resource_or_init::<Coroutines>();
    if coroutines.schedules.contains(&schedule) {
        return;
    }
    coroutines.schedules.push(schedule);
    coroutines.scheduler.add_schedule(schedule);
    let tick = move |world: &mut World| run::tick(world, schedule);
    app.add_systems(schedule, tick.in_set(CoroutineSystems));
    if schedule == Update.intern() {
        let keep = keep_unread_messages.before(MessageUpdateSystems);
        app.add_systems(First, keep.ambiguous_with_all());
    } else if schedule == First.intern() {
        app.configure_sets(First, CoroutineSystems.after(TimeSystems));
    }
}

/// The set where coroutines run: in [`Update`], and in each schedule given to
/// [`CoroutinePlugin::in_schedule`]. Each run of it is one *tick* of that schedule.
///
/// While a run condition keeps it from running, no time passes for that schedule's coroutines,
/// except real time outside `Update`.
#[derive(SystemSet, Debug, Default, Clone, Copy, PartialEq, Eq, Hash)]
pub struct CoroutineSystems;

/// Every coroutine of a world.
///
/// Dropping it, as dropping the `App` does, drops their futures and skips their cleanups.
#[derive(Resource, Default)]
pub struct Coroutines {
    pub(crate) scheduler: SharedScheduler,
    pub(crate) backlogs: Backlogs,
    /// The schedules that have been given the system that ticks.
    schedules: Vec<InternedScheduleLabel>,
    /// To start at the next tick of `Update`.
    queued: Vec<(Arc<Record>, SyncCell<Unstarted>)>,
}

impl Coroutines {
    /// Starts `future` at the next tick of [`Update`].
    /// [`StartCoroutineExt`](crate::StartCoroutineExt) starts one sooner.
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
            let describe = |(seat, slot): (&Seat, _)| {
                CoroutineInfo::of(seat, slot, scheduler.timeline(seat.timeline))
            };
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
