//! Records which lines and events the engine consults, so that the solver knows what a move depended on.

use std::{
    mem,
    sync::{Mutex, PoisonError},
};

use bevy::prelude::*;

use super::EventEngine;

/// A line of the [`Summary`](crate::summary::Summary), by its event's position and its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LineAt {
    /// Among the events.
    pub event: u32,
    /// Among the event's lines.
    pub line: u32,
}

/// Something that the engine has consulted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Traced {
    /// A condition was asked, or an action or a choice was under way. A choice is its first option.
    Line(LineAt),
    /// Something other than the polling of its conditions tried to start the event at this position.
    Event(usize),
}

/// While this resource exists, the engine adds to it.
#[derive(Resource, Debug, Default)]
pub struct Trace(Mutex<Vec<(Traced, u32)>>);

impl Trace {
    /// Empties it but for the lines that are under way.
    pub fn restart(world: &mut World) {
        let trace = Self::default();
        let runs = world.resource::<EventEngine>().runs.iter().flatten();
        for frame in runs.flat_map(|run| &run.threads).flat_map(|it| &it.frames) {
            (frame.event.index.into_iter()).for_each(|event| trace.add(Traced::Event(event)));
            (frame.op().at.into_iter()).for_each(|line| trace.add(Traced::Line(line)));
        }
        world.insert_resource(trace);
    }

    /// What it holds in order of first appearance, each with how often it came.
    pub fn take(&mut self) -> Vec<(Traced, u32)> {
        mem::take(self.0.get_mut().unwrap_or_else(PoisonError::into_inner))
    }

    #[cold]
    pub(crate) fn add(&self, traced: Traced) {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match all.iter_mut().rfind(|it| it.0 == traced) {
            Some((_, times)) => *times = times.saturating_add(1),
            None => all.push((traced, 1)),
        }
    }

    pub(super) fn add_event(world: &World, event: usize) {
        if let Some(trace) = world.get_resource::<Self>() {
            trace.add(Traced::Event(event));
        }
    }
}
