//! Decides which events run, and runs them.

mod backlog;
mod choices;
mod explain;
mod firing;
mod frame;
mod holders;
mod install;
pub(crate) mod internal;
mod interpreter;
mod locks;
mod marks;
mod outline;
mod position;
mod run;
mod saved;
pub(crate) mod scene;
mod skipping;
mod starting;
pub(crate) mod trace;
mod watchers;

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, PoisonError},
};

use bevy::{platform::collections::HashMap, prelude::*};
use wayfarer_core::{Diagnostic, Diagnostics, FilePlace, Id, WayfarerSystems};

pub use explain::{Explanation, RunningEvent, Standing};
pub(crate) use frame::tick;
pub use holders::Behaviours;
pub(crate) use install::end_events_of_file;
pub(crate) use outline::Outline;
pub(crate) use run::RunId;
pub(crate) use watchers::Receipt;

use crate::{
    Arguments, EndReason, EventKey, Nature, Trigger,
    action::Lock,
    condition::{Check, MomentaryChecks, ask_all_with_chance},
    internal::Script,
    script::EventCode,
    summary::EventSummary,
};
use backlog::Backlog;
use run::Run;
use scene::Scene;
use watchers::{LineRequest, Watcher};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<EventEngine>()
        .add_message::<EventStarted>()
        .add_message::<EventCalled>()
        .add_message::<EventEnded>()
        .add_message::<ScriptProblem>()
        .add_plugins((backlog::plugin, holders::plugin, saved::plugin))
        .add_systems(Update, tick.in_set(WayfarerSystems::Events))
        .add_systems(
            Last,
            (
                holders::follow_departures.run_if(holders::has_departures),
                frame::clean_up_on_exit.run_if(on_message::<AppExit>),
            )
                .chain(),
        );
}

/// Written when an event starts, but not when it is called by another.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EventStarted {
    /// The event.
    pub event: EventKey,
}

/// Written when an event runs inside another, by `call`.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EventCalled {
    /// The event that is called.
    pub event: EventKey,
}

/// Written once for each [`EventStarted`], after the event's cleanup.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EventEnded {
    /// The event.
    pub event: EventKey,
    /// Why it ended.
    pub reason: EndReason,
}

/// An error or warning from a running script. It is logged too, and the game goes on.
#[derive(Message, Clone, Debug)]
pub struct ScriptProblem(pub Diagnostic);

/// Why an event or line that Rust asked for did not run to its end.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EventError {
    /// No event has this name.
    #[error("there is no event `{0}`")]
    Unknown(String),
    /// The line has faults.
    #[error("{0}")]
    BadLine(Diagnostics),
    /// The event did not start: see [`EventEngine::explain`].
    #[error("the event `{0}` did not start")]
    NotStarted(EventKey),
    /// It failed or was cut short.
    #[error("`{0}` did not finish: {1:?}")]
    Unfinished(EventKey, EndReason),
    /// The event cannot end before the event that awaits it does.
    #[error("the event `{0}` waits for the one that awaits it; `call` it, or make it `background`")]
    Deadlock(EventKey),
}

/// Starts, cancels and inspects events. What it is asked to do happens when events next run.
///
/// An event is named as `name`, which looks in the player's room, then among global events, then
/// anywhere; or as `room/name`, and a global one as `/name`.
#[derive(Resource, Default)]
pub struct EventEngine {
    script: Arc<Script>,
    /// One for each event of the script.
    status: Vec<Status>,
    room: Option<Id>,
    /// The events that can start in this room, and those of them that are asked on every frame.
    in_room: Vec<usize>,
    watched: Vec<usize>,
    /// Events whose trigger has fired, with their conditions yet to be asked.
    fired: Vec<usize>,
    backlog: Backlog,
    /// A trigger has been fired before any event could answer it, and the log says so.
    has_fired_early: bool,
    /// Events that are ready, in the order that they get their turn.
    waiting: VecDeque<usize>,
    /// What the events that are fired or waiting were given for their parameters.
    arguments: HashMap<usize, Arguments>,
    /// Lent to the frame while `ticking`. A slot is empty while its run is stepping or has ended.
    runs: Vec<Option<Box<Run>>>,
    ticking: bool,
    foreground: Option<RunId>,
    scene: Scene,
    last_run: RunId,
    kept_lock: bool,
    stopped: bool,
    triggers_held: bool,
    /// A run may have been cancelled or a lock changed hands, so an idle frame has work to do.
    pub(crate) disturbed: bool,
    lines: Vec<LineRequest>,
    /// The bytes that `say` has given in this frame.
    pub(crate) said: usize,
    watchers: Vec<Watcher>,
    /// The run whose `async` action is being polled, and the last such run to move the player.
    pub(crate) acting: Option<RunId>,
    pub(crate) mover: Option<RunId>,
    /// Behind a lock because conditions report with only `&World`.
    problems: Mutex<Vec<Diagnostic>>,
}

wayfarer_core::opaque_debug!(EventEngine);

#[derive(Clone, Copy, Default, PartialEq)]
struct Status {
    /// Its own run, and each `call` of it.
    running: u32,
    queued: bool,
    /// A `once` event that has started.
    done: bool,
    /// Its conditions must fail before it can start again: a `Rising` event that has seen them
    /// hold, or a `While` event that failed.
    held: bool,
    /// A `While` event that would only repeat itself: its conditions have held since a run that
    /// changed nothing, or that was in the background.
    quiet: bool,
    /// A polling `While` event whose conditions have held since a run that changed the game.
    repeats: bool,
    /// It ended on this frame, so it lets others go first.
    just_ran: bool,
    /// Its conditions give an error, which has been reported.
    faulty: bool,
    /// It was fired while it was busy, and the log says so.
    has_missed_firing: bool,
    cancelled: bool,
    /// While it is queued, the conditions that are not to be asked again.
    momentary: MomentaryChecks,
}

impl Status {
    fn momentary_checks(self) -> MomentaryChecks {
        if self.queued {
            self.momentary
        } else {
            default()
        }
    }

    #[inline]
    fn can_start(self) -> bool {
        self.running == 0 && !self.queued && !self.done
    }
}

impl EventEngine {
    /// Starts an event, whatever its trigger, if its conditions hold and it is not running.
    pub fn start(&mut self, name: &str) -> Result<(), EventError> {
        self.fire_index(self.find(name)?, Arguments::new());
        Ok(())
    }

    /// Cancels an event, with cleanup, and any event that is calling it. Its waiting firings go too.
    pub fn cancel(&mut self, name: &str) -> Result<(), EventError> {
        self.cancel_index(self.find(name)?);
        Ok(())
    }

    /// Cancels every event, releases a kept control lock, and starts none until [`resume`](Self::resume).
    pub fn stop(&mut self) {
        (0..self.status.len()).for_each(|event| self.cancel_index(event));
        self.release_kept_lock();
        self.stopped = true;
    }

    /// Lets events start again after [`stop`](Self::stop).
    pub fn resume(&mut self) {
        self.stopped = false;
    }

    /// Every event in written order, with the place of its name.
    pub fn events(&self) -> impl Iterator<Item = (&EventKey, &FilePlace)> {
        let is_present =
            |event: &&Arc<EventCode>| self.script.index.get(&event.key) == event.index.as_ref();
        let events = self.script.events.iter().filter(is_present);
        events.filter_map(|event| Some((&event.key, &event.ops.last()?.line.place)))
    }

    /// Whether the event is running, by itself or inside a caller.
    pub fn is_running(&self, name: &str) -> bool {
        self.find(name)
            .is_ok_and(|event| self.status[event].running > 0)
    }

    /// Whether the event is running, or has been fired or queued and may yet.
    pub fn is_pending(&self, event: &EventKey) -> bool {
        self.script
            .index
            .get(event)
            .is_some_and(|&index| self.status[index].running > 0 || self.is_due(index))
            || self.backlog.by_event.contains_key(event)
    }

    /// Asks an event's conditions. One that gives an error is reported, and does not hold.
    fn may_start(world: &mut World, event: &EventCode, arguments: &Arguments) -> bool {
        let ask = |world: &mut World| ask_all_with_chance(&event.conditions, world);
        let answer = event.with_arguments(arguments, world, ask);
        let mut engine = world.resource_mut::<Self>();
        let momentary = answer.unwrap_or_else(|problem| {
            engine.report(not_started(*problem, event));
            None
        });
        if let (Some(momentary), Some(index)) = (momentary, event.index) {
            engine.status[index].momentary = momentary;
        }
        momentary.is_some()
    }

    fn find(&self, name: &str) -> Result<usize, EventError> {
        self.find_from(self.room.as_ref(), name)
    }

    fn find_from(&self, room: Option<&Id>, name: &str) -> Result<usize, EventError> {
        let (index, id) = (&self.script.index, Id::new(name));
        let in_named_room = || {
            let (room, name) = name.split_once('/')?;
            index
                .get(&EventKey {
                    room: (!room.is_empty()).then(|| room.into()),
                    name: name.into(),
                })
                .copied()
        };
        (index.visible_from(room, &id).map(|(_, event)| event))
            .or_else(in_named_room)
            .or_else(|| index.anywhere(&id).map(|(_, event)| event))
            .ok_or_else(|| EventError::Unknown(name.into()))
    }

    pub(crate) fn script(&self) -> &Script {
        &self.script
    }

    pub(crate) fn cancel_index(&mut self, event: usize) {
        self.fired.retain(|&fired| fired != event);
        (self.backlog.by_event).remove(&self.script.events[event].key);
        self.dequeue(event);
        self.status[event].cancelled = self.status[event].running > 0;
        self.disturbed = true;
    }

    pub(crate) fn hand_on_lock(&mut self, lock: Lock, why: EndReason) {
        if lock == Lock::Kept && why == EndReason::Finished {
            (self.kept_lock, self.disturbed) = (true, true);
        }
    }

    /// Says whether there was one.
    pub(crate) fn release_kept_lock(&mut self) -> bool {
        self.disturbed = true;
        std::mem::take(&mut self.kept_lock)
    }

    pub(crate) fn report(&self, problem: Diagnostic) {
        self.problems
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(problem);
    }

    fn enqueue(&mut self, event: usize) {
        if !std::mem::replace(&mut self.status[event].queued, true) {
            self.waiting.push_back(event);
        }
    }

    fn dequeue(&mut self, event: usize) {
        if std::mem::take(&mut self.status[event].queued) {
            self.waiting.retain(|&waiting| waiting != event);
        }
    }

    /// Lends a run to the [`RunContext`], or takes it back. While the engine ticks it has no runs,
    /// and the action lends its own.
    pub(crate) fn swap_run_context(world: &mut World, id: RunId) {
        let mut engine = world.resource_mut::<Self>();
        if let Some(slot) = engine.slot_of(id)
            && let Some(mut run) = engine.runs[slot].take()
        {
            crate::RunContext::swap(&mut run.state, world);
            world.resource_mut::<Self>().runs[slot] = Some(run);
        }
    }

    fn slot_of(&self, id: RunId) -> Option<usize> {
        let id_of = |run: &Option<Box<Run>>| run.as_ref().map(|it| it.state.id.0);
        // They are nearly always in the order that they started.
        let slot = self.runs.binary_search_by_key(&Some(id.0), id_of).ok();
        slot.or_else(|| self.runs.iter().position(|it| id_of(it) == Some(id.0)))
    }

    /// The runs that a save holds: all but the lone lines of coroutines.
    fn saved_runs(&self) -> impl Iterator<Item = &Run> {
        let runs = self.runs.iter().flatten().map(|run| &**run);
        runs.filter(|run| run.client.is_none())
    }

    /// The events that wait for their turn. Within a frame, `waiting` may have others too.
    fn queue(&self) -> impl Iterator<Item = usize> {
        self.waiting
            .iter()
            .copied()
            .filter(|&event| self.status[event].queued)
    }

    fn set_room(&mut self, room: Option<Id>) {
        self.in_room = self.script.events_in(room.as_ref());
        let is_watched = |event: &usize| self.script.events[*event].start.is_watched();
        self.watched = self.in_room.iter().copied().filter(is_watched).collect();
        self.room = room;
    }

    /// Makes the `Rising` and `While` events of the player's room start afresh.
    fn reset_room_events(&mut self) {
        for &event in &self.watched {
            if self.script.events[event].key.room.is_some() {
                let status = &mut self.status[event];
                (status.held, status.quiet) = (false, false);
                (status.repeats, status.just_ran) = (false, false);
            }
        }
    }

    fn is_in_room(&self, event: &EventCode) -> bool {
        event.key.room.is_none() || event.key.room == self.room
    }
}

/// Lets the player on a map look at, hold back and take back triggers.
#[easy_ext::ext(EventEngineInternals)]
pub impl EventEngine {
    /// While `held`, as during a change of room, no event becomes ready or gets its turn. Running
    /// ones go on, and `Enter` events still do their instant steps. It is not saved.
    fn hold_triggers(&mut self, held: bool) {
        self.disturbed |= std::mem::replace(&mut self.triggers_held, held) != held;
    }

    /// Queues the events that a change since this frame's tick has made ready.
    fn look_again(world: &mut World) {
        frame::Tick::with(world, |tick| tick.gather(starting::Look::Again));
    }

    /// Takes back each firing of a `T` whose event has yet to start.
    fn withdraw<T: Trigger>(&mut self) {
        let script = self.script.clone();
        let has_trigger = |event: usize| script.events[event].start.as_trigger::<T>().is_some();
        self.fired.retain(|&event| !has_trigger(event));
        for event in self.in_room.clone() {
            if has_trigger(event) {
                self.dequeue(event);
            }
        }
    }

    /// Whether an event is about to start on a condition that holds for this frame only, such as
    /// a press.
    fn answers_this_frame(world: &World) -> bool {
        let engine = world.resource::<Self>();
        let is_momentary = |check: &Check| check.condition.nature() == Nature::Momentary;
        let mut ready = starting::poll(world, starting::Look::First)
            .into_iter()
            .filter(|change| change.2);
        ready.any(|(event, ..)| {
            engine.script.events[event]
                .conditions
                .iter()
                .any(is_momentary)
        })
    }

    /// The events that [`fire_first`](EventEngine::fire_first) would choose among, each with whether its
    /// conditions hold, aside from those of chance, of the moment and of its parameters.
    fn candidates<T: Trigger, R, F: Fn(&T, &World) -> Option<R>>(
        world: &World,
        fits: F,
    ) -> impl Iterator<Item = (&EventSummary, bool, R)> {
        let script = &world.resource::<Self>().script;
        Self::fitting(world, fits)
            .into_iter()
            .map(move |(event, found)| {
                let holds = starting::still_holds(world, event).unwrap_or(false);
                (&script.summary().events[event], holds, found)
            })
    }

    /// As [`fire_first`](EventEngine::fire_first), where `fits` also gives values for the event's parameters.
    fn fire_first_with<T: Trigger, R>(
        world: &mut World,
        fits: impl Fn(&T, &World) -> Option<(R, Arguments)>,
    ) -> Option<(EventKey, R)> {
        let script = world.resource::<Self>().script.clone();
        let mut fitting = Self::fitting(world, fits).into_iter();
        let (first, (found, arguments)) =
            fitting.find(|(event, (_, it))| Self::may_start(world, &script.events[*event], it))?;
        let mut engine = world.resource_mut::<Self>();
        engine.arguments.insert(first, arguments);
        engine.enqueue(first);
        engine.disturbed = true;
        Some((script.events[first].key.clone(), found))
    }
}

fn not_started(problem: Diagnostic, event: &EventCode) -> Diagnostic {
    problem.with_help(format!("the event `{}` did not start", event.key))
}
