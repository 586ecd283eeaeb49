//! Offers a trigger to the events that can start now.

use std::{any::type_name, borrow::Cow, mem};

use bevy::prelude::*;
use wayfarer_core::{CurrentRoom, LoadStatus};

use super::{EventEngine, trace::Trace};
use crate::{Arguments, EventKey, Trigger, engine::EventEngineInternals, summary::Origin};

impl EventEngine {
    /// Fires each event in the player's room whose trigger is a `T` that `fits`. Those whose
    /// conditions hold then start.
    ///
    /// An event that is running, queued or yet to be loaded misses it, and the log says so once.
    /// With [`FireExt::fire`](crate::FireExt::fire) the firing waits.
    pub fn fire<T: Trigger>(world: &mut World, fits: impl Fn(&T, &World) -> bool) {
        let fits = |trigger: &T, world: &World| fits(trigger, world).then(Arguments::new);
        Self::warn_of_missed(world, fits);
        for (event, arguments) in Self::fitting(world, fits) {
            world.resource_mut::<Self>().fire_index(event, arguments);
        }
    }

    /// As [`fire`](Self::fire), but for only the first whose conditions hold. Gives that event, and
    /// what `fits` found in its trigger.
    pub fn fire_first<T: Trigger, R>(
        world: &mut World,
        fits: impl Fn(&T, &World) -> Option<R>,
    ) -> Option<(EventKey, R)> {
        Self::fire_first_with(world, |trigger, world| {
            Some((fits(trigger, world)?, Arguments::new()))
        })
    }

    pub(super) fn fitting<T: Trigger, R>(
        world: &World,
        fits: impl Fn(&T, &World) -> Option<R>,
    ) -> Vec<(usize, R)> {
        let (engine, in_room) = (world.resource::<Self>(), events_here(world));
        let trigger = |event: usize| engine.script.events[event].start.as_trigger();
        let can_start = |event: usize| !engine.stopped && engine.status[event].can_start();
        // A trace also has the events that would have fitted, had they been able to start.
        let is_traced = world.contains_resource::<Trace>();
        let mut fitting: Vec<_> = (in_room.iter().copied())
            .filter(|&event| is_traced || can_start(event))
            .filter_map(|event| Some((event, fits(trigger(event)?, world)?)))
            .collect();
        if is_traced {
            fitting.iter().for_each(|it| Trace::add_event(world, it.0));
            fitting.retain(|it| can_start(it.0));
        }
        // A holder's event is the more particular, so a game's general reply must not hide it.
        fitting.sort_by_key(|it| engine.script.events[it.0].holder.is_none());
        fitting
    }

    /// Logs, once for each event, a firing of a game's own trigger that comes too early or finds
    /// its event busy.
    fn warn_of_missed<T: Trigger, R>(world: &mut World, fits: impl Fn(&T, &World) -> Option<R>) {
        const ADVICE: &str = "`FireExt::fire` would have it wait";

        if !world.resource::<LoadStatus>().is_ready() {
            if !mem::replace(&mut world.resource_mut::<Self>().has_fired_early, true) {
                let trigger = type_name::<T>();
                warn!("`{trigger}` was fired before the events had loaded; {ADVICE}");
            }
            return;
        }
        let engine = world.resource::<Self>();
        let is_missed = |&event: &usize| {
            let (status, code) = (engine.status[event], &engine.script.events[event]);
            let first_line = || engine.summary().events[event].lines.first();
            (status.running > 0 || status.queued)
                && !(status.done || status.has_missed_firing)
                && first_line().is_some_and(|trigger| trigger.origin != Origin::BuiltIn)
                && (code.start.as_trigger()).is_some_and(|it| fits(it, world).is_some())
        };
        let missed: Vec<_> = events_here(world)
            .iter()
            .copied()
            .filter(is_missed)
            .collect();
        for event in missed {
            let mut engine = world.resource_mut::<Self>();
            engine.status[event].has_missed_firing = true;
            let event = &engine.script.events[event].key;
            warn!("the event `{event}` was fired again before it had ended; {ADVICE}");
        }
    }

    /// An event that is already due keeps the arguments that it has.
    pub(crate) fn fire_index(&mut self, event: usize, arguments: Arguments) {
        if !self.script.events[event].locals.is_empty() && !self.is_due(event) {
            self.arguments.insert(event, arguments);
        }
        self.fired.push(event);
    }

    pub(super) fn is_due(&self, event: usize) -> bool {
        self.status[event].queued || self.fired.contains(&event)
    }

    pub(super) fn arguments_of(&self, event: usize) -> Arguments {
        self.arguments.get(&event).cloned().unwrap_or_default()
    }
}

/// The events that can start in the player's room, who may have moved since events last ran.
pub(super) fn events_here(world: &World) -> Cow<'_, [usize]> {
    let engine = world.resource::<EventEngine>();
    match world.resource::<CurrentRoom>().id() {
        room if room == engine.room.as_ref() => Cow::Borrowed(&engine.in_room),
        room => Cow::Owned(engine.script.events_in(room)),
    }
}
