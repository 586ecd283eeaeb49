//! Firings that wait: first until it is known which events they are for, then for each event's turn.

use std::{
    collections::{BTreeMap, VecDeque},
    mem,
    sync::Arc,
};

use bevy::prelude::*;
use wayfarer_core::{
    CurrentRoom, Diagnostic, FilePlace, Id, LoadStatus,
    internal::{Session, SessionHooks, SessionSystems},
    save::Restoring,
};

use super::{EventEngine, firing::events_here, holders, not_started};
use crate::{
    Arguments, EventKey, Firing, Value,
    expression::Type,
    firing::{Events, Holder},
    params::{Resolver, resolver::VariablesAccess},
    script::EventCode,
    trigger::Start,
};

/// How many firings may wait for one event, and how many for files to load.
const MOST_WAITING: usize = 1024;

pub(super) fn plugin(app: &mut App) {
    let drop_firings = |world: &mut World| {
        world
            .resource_mut::<EventEngine>()
            .backlog
            .unaddressed
            .clear()
    };
    let mut hooks = app.world_mut().resource_mut::<SessionHooks>();
    hooks.drop_firings = drop_firings;
    // The player has yet to enter the first room, so a firing for a room's event waits on.
    hooks.take_up_firings = |world| address_where(world, is_for_no_room);
    app.add_observer(|_: On<Restoring>, mut engine: ResMut<EventEngine>| {
        engine.backlog.unaddressed.clear();
    })
    // The solver takes its first state before events have run.
    .add_systems(
        Update,
        address_firings
            .in_set(SessionSystems::Departures)
            .after(holders::follow_departures),
    );
}

fn is_for_no_room(firing: &Firing, world: &World) -> bool {
    let Events::Triggered { fits, .. } = &firing.events else {
        return true;
    };
    let events = world.resource::<EventEngine>().script.events.iter();
    !(events.filter(|it| it.key.room.is_some()))
        .any(|it| matches!(&it.start, Start::Fired(trigger) if fits(&**trigger)))
}

/// What each waiting firing gives its event's parameters, the oldest first.
pub(super) type WaitingFirings = BTreeMap<EventKey, VecDeque<Arguments>>;

#[derive(Default)]
pub(super) struct Backlog {
    /// Those whose events may not be in the script yet.
    unaddressed: Vec<Firing>,
    pub by_event: WaitingFirings,
    /// A firing has been refused for lack of room since none was waiting.
    has_overflowed: bool,
}

impl EventEngine {
    pub(crate) fn receive(world: &mut World, firing: Firing) {
        let mut engine =
            (world.get_resource_mut::<Self>()).expect("add `EventsPlugin` before firing a trigger");
        if engine.backlog.unaddressed.len() < MOST_WAITING {
            engine.backlog.unaddressed.push(firing);
        } else {
            let what = match &firing.events {
                Events::Named(name) => name,
                Events::Triggered { label, .. } => *label,
            };
            engine.report_overflow(what, FilePlace::default());
        }
        // Only one that is addressed can be saved.
        address_firings(world);
    }

    fn add_to_backlog(&mut self, event: &EventCode, arguments: Arguments) {
        let waiting = self.backlog.by_event.entry(event.key.clone()).or_default();
        if waiting.len() < MOST_WAITING {
            waiting.push_back(arguments);
            self.disturbed = true;
        } else {
            self.report_overflow(&event.key, place_of(event));
        }
    }

    fn report_overflow(&mut self, what: impl std::fmt::Display, place: FilePlace) {
        if !mem::replace(&mut self.backlog.has_overflowed, true) {
            let message =
                format!("{MOST_WAITING} firings are waiting, so more of `{what}` are dropped");
            self.report(Diagnostic::warning("dropped-firing", place, message));
        }
    }

    /// Fires each event that is free, for the firing that has waited longest.
    pub(super) fn deliver_firings(&mut self) {
        if self.backlog.by_event.is_empty() {
            self.backlog.has_overflowed &= !self.backlog.unaddressed.is_empty();
            return;
        }
        let mut by_event = mem::take(&mut self.backlog.by_event);
        by_event.retain(|key, waiting| self.deliver(key, waiting));
        self.backlog.by_event = by_event;
    }

    /// Whether a firing waits for an event that is free to answer it.
    pub(super) fn has_firing_to_deliver(&self) -> bool {
        let mut events =
            (self.backlog.by_event.keys()).filter_map(|key| self.script.index.get(key));
        events.any(|&event| self.status[event].can_start())
    }

    /// Drops the firings of an event that is being unloaded.
    pub(super) fn drop_firings(&mut self, event: usize) {
        let event = self.script.events[event].clone();
        if self.backlog.by_event.remove(&event.key).is_some() {
            self.report(dropped(
                &event.key,
                place_of(&event),
                "its file was unloaded",
            ));
        }
    }

    /// Says whether any of the event's firings still wait.
    fn deliver(&mut self, key: &EventKey, waiting: &mut VecDeque<Arguments>) -> bool {
        let Some(&index) = self.script.index.get(key) else {
            self.report(dropped(key, FilePlace::default(), "it is gone"));
            return false;
        };
        let (event, status) = (&self.script.events[index], self.status[index]);
        // A `once` event is expected to answer only its first.
        if status.done {
            return false;
        }
        if self.stopped || !self.is_in_room(event) {
            let cause = match self.stopped {
                true => "the engine is stopped",
                false => "the player is not in its room",
            };
            self.report(dropped(key, place_of(event), cause));
            return false;
        }
        if status.can_start()
            && !self.is_due(index)
            && let Some(arguments) = waiting.pop_front()
        {
            self.fire_index(index, arguments);
            self.disturbed = true;
        }
        !waiting.is_empty()
    }
}

/// Finds the events of each firing, if the script has all that it is about to have.
pub(super) fn address_firings(world: &mut World) {
    let has_firings = !world
        .resource::<EventEngine>()
        .backlog
        .unaddressed
        .is_empty();
    if has_firings && world.resource::<Session>().has_begun() {
        address_where(world, |_, _| true);
    }
}

fn address_where(world: &mut World, is_due: fn(&Firing, &World) -> bool) {
    let (engine, status) = (
        world.resource::<EventEngine>(),
        world.resource::<LoadStatus>(),
    );
    if engine.backlog.unaddressed.is_empty() || status.is_loading() || !status.is_ready() {
        return;
    }
    // Holders cannot be added to a script that is in use.
    if !engine.ticking && Arc::strong_count(&engine.script) == 1 {
        holders::follow_entities(world);
    }
    if holders::are_awaited(world) {
        return;
    }
    for firing in mem::take(&mut world.resource_mut::<EventEngine>().backlog.unaddressed) {
        if !is_due(&firing, world) {
            (world.resource_mut::<EventEngine>().backlog.unaddressed).push(firing);
            continue;
        }
        for index in events_of(&firing, world) {
            let event = world.resource::<EventEngine>().script.events[index].clone();
            let arguments = arguments_for(index, &firing, world);
            let engine = world.resource_mut::<EventEngine>().into_inner();
            match arguments {
                Ok(arguments) => engine.add_to_backlog(&event, arguments),
                Err(cause) => {
                    let cause = wayfarer_core::internal::without_backtrace(&cause);
                    let problem = Diagnostic::error("bad-parameter", place_of(&event), cause);
                    engine.report(not_started(problem, &event));
                }
            }
        }
    }
}

fn events_of(firing: &Firing, world: &World) -> Vec<usize> {
    let engine = world.resource::<EventEngine>();
    let fits = match &firing.events {
        Events::Triggered { fits, .. } => fits,
        Events::Named(name) => {
            let name = match &firing.holder {
                Some(Holder::Named(holder)) => format!("{holder}.{name}"),
                Some(Holder::Entity(entity)) => format!("{entity}.{name}"),
                None => name.clone(),
            };
            let found = engine.find_from(world.resource::<CurrentRoom>().id(), &name);
            let problem = |error: super::EventError| {
                Diagnostic::error("unknown-event", FilePlace::default(), error.to_string())
            };
            return Vec::from_iter(found.map_err(|error| engine.report(problem(error))));
        }
    };
    let is_aimed_at = |event: usize| match (&firing.holder, &engine.summary().events[event].holder)
    {
        (Some(Holder::Named(target)), Some(holder)) => target == holder,
        (Some(Holder::Entity(_)), Some(_)) => false,
        (None, _) | (_, None) => true,
    };
    let answers = |&event: &usize| {
        matches!(&engine.script.events[event].start, Start::Fired(trigger) if fits(&**trigger))
            && is_aimed_at(event)
            && !engine.status[event].done
    };
    let here = events_here(world);
    // They are in order of their entities' names, so the rest of a crowd need not be asked.
    let of_entity = |name| {
        let start = here.partition_point(|&it| engine.script.order(it).0 < name);
        (here[start..].iter()).take_while(move |&&it| engine.script.order(it).0 == name)
    };
    match &firing.holder {
        Some(Holder::Named(name)) => (of_entity(None).chain(of_entity(Some(name))))
            .copied()
            .filter(answers)
            .collect(),
        _ => here.iter().copied().filter(answers).collect(),
    }
}

/// The firing's values, checked against what the event at `index` declares.
fn arguments_for(index: usize, firing: &Firing, world: &World) -> Result<Arguments> {
    let script = world.resource::<EventEngine>().script();
    let params = script.index.params_of(index);
    let is_given = |name: &Id| firing.arguments.iter().any(|it| it.0 == *name);
    if let Some(param) = (params.iter()).find(|it| it.is_required() && !is_given(&it.name)) {
        return Err(format!("the firing gives `{}` no value", param.name).into());
    }
    let mut arguments = Arguments::new();
    for (name, value) in &firing.arguments {
        if matches!(value, Value::Decimal(number) if !number.is_finite()) {
            return Err(
                format!("`{name}` is given `{value}`, which is not a finite number").into(),
            );
        }
        if let Some(param) = params.iter().find(|it| it.name == *name) {
            let value = param.convert(value.clone())?;
            if matches!(param.ty(), Type::Id | Type::Unknown) {
                let check = |it: &mut Resolver<'_>| (param.check)(&value, it).then_some(());
                Resolver::in_play(world, VariablesAccess::Playing(world.resource()), check)?;
            }
            arguments.push((name.clone(), value));
        } else if let Events::Named(_) = firing.events {
            return Err(format!("there is no parameter `{name}`").into());
        } else if (script.events[index].locals.iter()).any(|it| it.name == *name) {
            // Its trigger has supplied the parameter.
            arguments.push((name.clone(), value.clone()));
        }
    }
    Ok(arguments)
}

fn place_of(event: &EventCode) -> FilePlace {
    (event.ops.last()).map_or_else(default, |end| end.line.place.clone())
}

fn dropped(event: &EventKey, place: FilePlace, cause: &str) -> Diagnostic {
    let message = format!("the event `{event}` was fired, but {cause}");
    Diagnostic::warning("dropped-firing", place, message)
}
