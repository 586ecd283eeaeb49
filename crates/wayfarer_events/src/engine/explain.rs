//! What the engine is doing, and why not.

use std::fmt;

use bevy::prelude::*;
use wayfarer_core::{FilePlace, Id};

use super::{
    EventEngine, EventError,
    run::{Role, Wait},
};
use crate::{ConditionContext, EventKey, Nature, Value, trigger::Start};

/// Why an event has or has not started. It displays as a short report.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// The event.
    pub event: EventKey,
    /// Where it stands, apart from its conditions.
    pub standing: Standing,
    /// Each condition's line and present value; `None` for luck, which is not drawn, for a
    /// `MessageReader`, which is not read, for a test of a parameter, or for an error.
    pub conditions: Vec<(String, Option<bool>)>,
}

/// Where an event stands.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Standing {
    /// It is running.
    Running,
    /// It is ready, and waits for the foreground.
    Queued,
    /// It is ready, and starts when events next run, or once a change of room is over.
    Ready,
    /// It is a `once` event, and has run.
    Done,
    /// The engine is stopped.
    Stopped,
    /// It belongs to this room, and the player is elsewhere.
    OtherRoom(Id),
    /// It has run or failed, and its conditions have not been false since.
    Held,
    /// It starts when its conditions hold.
    AwaitsConditions,
    /// It starts when its trigger fires or it is called, if its conditions hold then.
    AwaitsTrigger,
}

/// An event that is under way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RunningEvent {
    /// The event.
    pub event: EventKey,
    /// Whether it runs alongside the foreground.
    pub background: bool,
    /// The lines that it waits at, one for each parallel branch.
    pub lines: Vec<(String, FilePlace)>,
    /// The parameters and locals that are set, in it and then in the events that it is calling.
    pub locals: Vec<(Id, Value)>,
}

impl EventEngine {
    /// Answers "why has this event not started?" without changing anything.
    pub fn explain(world: &World, name: &str) -> Result<Explanation, EventError> {
        let engine = world.resource::<Self>();
        let index = engine.find(name)?;
        let (event, status) = (&engine.script.events[index], engine.status[index]);
        let standing = match (&event.key.room, &event.start) {
            _ if status.queued && !event.background && engine.foreground.is_some() => {
                Standing::Queued
            }
            _ if status.queued => Standing::Ready,
            _ if status.running > 0 => Standing::Running,
            _ if status.done => Standing::Done,
            _ if engine.stopped => Standing::Stopped,
            (Some(room), _) if !engine.is_in_room(event) => Standing::OtherRoom(room.clone()),
            (_, Start::Rising | Start::While) if status.held => Standing::Held,
            (_, Start::Rising | Start::While) => Standing::AwaitsConditions,
            _ => Standing::AwaitsTrigger,
        };
        let mut cx = ConditionContext::inspecting(world);
        let conditions = event.conditions.iter().map(|check| {
            let is_known = check.condition.nature() != Nature::Random && !check.reads_locals;
            let value = is_known.then(|| check.holds(&mut cx).ok());
            (check.line.text.to_string(), value.flatten())
        });
        Ok(Explanation {
            event: event.key.clone(),
            standing,
            conditions: conditions.collect(),
        })
    }

    /// The events under way, in the order that they started. Empty when asked from an action.
    pub fn running(&self) -> impl Iterator<Item = RunningEvent> {
        self.runs.iter().flatten().map(|run| {
            let leaves = run
                .threads
                .iter()
                .filter(|thread| !matches!(thread.wait, Wait::Branches));
            let lines = leaves.map(|thread| &thread.top().op().line);
            let frames = run.threads.iter().flat_map(|thread| &thread.frames);
            let locals = frames.flat_map(|frame| frame.event.locals.iter().zip(&frame.locals));
            RunningEvent {
                locals: (locals
                    .filter_map(|(local, value)| Some((local.name.clone(), value.clone()?))))
                .collect(),
                event: run.event.key.clone(),
                background: run.role == Role::Background,
                lines: lines
                    .map(|line| (line.text.to_string(), line.place.clone()))
                    .collect(),
            }
        })
    }

    /// The events that are ready and wait for their turn, in order.
    pub fn queued(&self) -> impl Iterator<Item = &EventKey> {
        self.queue().map(|event| &self.script.events[event].key)
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` ", self.event)?;
        match &self.standing {
            Standing::Running => f.write_str("is running"),
            Standing::Queued => f.write_str("waits for the foreground event to end"),
            Standing::Ready => f.write_str("is about to start"),
            Standing::Done => f.write_str("runs only once, and has"),
            Standing::Stopped => f.write_str("cannot start while the engine is stopped"),
            Standing::OtherRoom(room) => write!(f, "waits for the player to be in `{room}`"),
            Standing::Held => f.write_str("has run, and its conditions have not been false since"),
            Standing::AwaitsConditions => f.write_str("waits for its conditions"),
            Standing::AwaitsTrigger => f.write_str("waits for its trigger or a call"),
        }?;
        self.conditions.iter().try_for_each(|(line, value)| {
            let value = value.map_or("?".into(), |value| value.to_string());
            write!(f, "\n  {value:5}  {line}")
        })
    }
}
