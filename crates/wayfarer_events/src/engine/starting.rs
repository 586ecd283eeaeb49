//! Which events start, and in what order.

use std::{mem, sync::Arc};

use bevy::prelude::*;
use wayfarer_core::{CurrentRoom, Diagnostic, internal::CurrentRoomInternals};

use super::{
    EventEngine, EventStarted, Status,
    frame::Tick,
    not_started,
    run::{Client, Frame, Role, Run, RunId, Thread},
    trace::Trace,
};
use crate::{
    ConditionContext, EndReason, Nature,
    action::RunState,
    condition::{Check, ask_all, steady},
    script::EventCode,
    trigger::Start,
};

/// How many `Enter` events may move the player, one inside another.
const MAX_ARRIVALS: usize = 32;

/// Which time on this frame the conditions are being asked.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Look {
    First,
    Again,
}

impl Tick<'_> {
    /// If the player has changed room: ends the old room's events, and begins the `Enter` ones.
    pub fn answer_arrival(&mut self) {
        if !self.world.resource::<CurrentRoom>().just_arrived() {
            return;
        }
        self.eventful = true;
        let mut current = self.world.resource_mut::<CurrentRoom>();
        current.settle();
        let room = current.id().cloned();

        let engine = self.engine();
        engine.reset_room_events();
        engine.set_room(room.clone());
        engine.reset_room_events();
        let (script, in_room, mover) = (
            engine.script.clone(),
            engine.in_room.clone(),
            engine.mover.take(),
        );
        for run in self
            .runs
            .iter_mut()
            .flatten()
            .filter(|run| Some(run.state.id) == mover)
        {
            run.room = run.room.as_ref().and(room.clone());
        }
        self.end_where(EndReason::RoomLeft, |_, run| {
            run.room.is_some() && run.room != room
        });

        self.arrivals += 1;
        for index in in_room {
            let (event, engine) = (&script.events[index], self.engine());
            // An earlier one may have moved the player on already.
            if engine.room != room || engine.stopped {
                break;
            }
            if !matches!(event.start, Start::Enter) {
                continue;
            }
            let can_start = engine.status[index].can_start();
            Trace::add_event(self.world, index);
            if can_start && EventEngine::may_start(self.world, event, &Vec::new()) {
                self.begin_on_arrival(index, event);
            }
        }
        self.arrivals -= 1;
    }

    fn begin_on_arrival(&mut self, index: usize, event: &Arc<EventCode>) {
        if self.arrivals > MAX_ARRIVALS {
            let cause = format_args!(
                "{MAX_ARRIVALS} `Enter` events in a row moved the player without pausing"
            );
            let problem = event.ops[0].line.failure(&cause);
            return self.engine().report(not_started(problem, event));
        }
        if event.background {
            return self.begin(event.clone(), Role::Background, None);
        }
        self.engine().enqueue(index);
        if !event.ops[0].kind.pauses() {
            self.begin(event.clone(), Role::Early, None);
        }
    }

    /// Queues the events that have become ready, in written order.
    pub fn gather(&mut self, look: Look) {
        if self.engine().stopped {
            self.engine().deliver_firings();
            return self.engine().fired.clear();
        }
        if self.engine().triggers_held {
            return;
        }
        let changes = poll(self.world, look);
        let engine = self.engine();
        engine.deliver_firings();
        let mut ready = Vec::new();
        for (event, status, is_ready) in changes {
            engine.status[event] = status;
            ready.extend(is_ready.then_some(event));
        }
        let mut fired = mem::take(&mut engine.fired);
        if fired.is_empty() && ready.is_empty() {
            return;
        }
        fired.sort_unstable_by_key(|&event| engine.script.order(event));
        fired.dedup();
        let script = engine.script.clone();
        for index in fired {
            Trace::add_event(self.world, index);
            let (event, engine) = (&script.events[index], self.engine());
            let arguments = engine.arguments_of(index);
            if engine.status[index].can_start()
                && engine.is_in_room(event)
                && EventEngine::may_start(self.world, event, &arguments)
            {
                ready.push(index);
            }
        }
        let engine = self.engine();
        ready.sort_unstable_by_key(|&event| (engine.status[event].just_ran, script.order(event)));
        for event in ready {
            engine.status[event].just_ran = false;
            engine.enqueue(event);
        }
        self.eventful = true;
    }

    /// Starts each waiting event whose turn has come. Those queued meanwhile wait for the next
    /// frame, so that events which set each other off cannot freeze this one.
    pub fn admit(&mut self) {
        if self.engine().waiting.is_empty() {
            return;
        }
        let mut waiting = mem::take(&mut self.engine().waiting);
        // Asked before any of them acts, so that one cannot talk another out of starting.
        let together = waiting.iter().filter(|&&event| self.starts_unasked(event));
        let mut together = together.copied().collect::<Vec<_>>().into_iter().peekable();
        waiting.retain(|&event| self.must_wait(event, together.next_if_eq(&event).is_some()));
        let engine = self.engine();
        waiting.append(&mut engine.waiting);
        engine.waiting = waiting;
    }

    /// Whether it is a background `While` event that has newly become ready, and still is.
    fn starts_unasked(&self, index: usize) -> bool {
        let engine = self.world.resource::<EventEngine>();
        let event = &engine.script.events[index];
        (event.background && matches!(event.start, Start::While))
            && !(engine.status[index].quiet || engine.triggers_held)
            && still_holds(self.world, index).unwrap_or(false)
    }

    fn must_wait(&mut self, index: usize, unasked: bool) -> bool {
        if self.is_traced {
            Trace::add_event(self.world, index);
        }
        let engine = self.world.resource::<EventEngine>();
        let (event, status) = (engine.script.events[index].clone(), engine.status[index]);
        let (has_turn, in_room) = (
            event.background || engine.foreground.is_none(),
            engine.is_in_room(&event),
        );
        let is_held = engine.triggers_held && !unasked;
        if !status.queued || is_held || (status.running > 0 && !has_turn) {
            return status.queued;
        }
        if status.running > 0 {
            return !self.promote(index);
        }
        if in_room && !has_turn {
            return true;
        }
        self.eventful = true;
        self.engine().status[index].queued = false;
        let arguments = self.engine().arguments_of(index);
        let mut holds = || {
            let ask = |world: &mut World| {
                let checks = steady(&event.conditions, status.momentary);
                ask_all(checks, &mut ConditionContext::new(world)).map(|it| it.is_some())
            };
            event
                .with_arguments(&arguments, self.world, ask)
                .unwrap_or_else(|problem| {
                    let engine = self.world.resource::<EventEngine>();
                    engine.report(not_started(*problem, &event));
                    false
                })
        };
        if in_room && !status.done && (unasked || holds()) {
            let role = if event.background {
                Role::Background
            } else {
                Role::Foreground
            };
            self.begin(event, role, None);
        } else if let Start::Fired(trigger) = &event.start {
            trigger.ended(
                self.world,
                &event.key,
                (!in_room).then_some(EndReason::RoomLeft),
            );
            self.answer_arrival();
        }
        false
    }

    /// Gives the foreground to the event's early run. Without one, it is only being called.
    fn promote(&mut self, index: usize) -> bool {
        let is_early = |run: &Run| run.role == Role::Early && run.event.index == Some(index);
        let mut slots = self.runs.iter_mut().enumerate();
        let Some((slot, Some(run))) = slots.find(|(_, run)| run.as_deref().is_some_and(is_early))
        else {
            return false;
        };
        run.role = Role::Foreground;
        let id = run.state.id;
        let engine = self.engine();
        (engine.foreground, engine.status[index].queued) = (Some(id), false);
        self.eventful = true;
        self.drive(slot, |tick, run| tick.advance(run, None));
        true
    }

    pub fn begin(&mut self, event: Arc<EventCode>, role: Role, client: Option<Client>) {
        let engine = self.engine();
        let id = engine.next_run_id();
        if role == Role::Foreground {
            engine.foreground = Some(id);
        }
        let arguments = event.index.and_then(|it| engine.arguments.remove(&it));
        let first = Frame::new(event.clone(), &arguments.unwrap_or_default());
        if let Some(index) = event.index {
            engine.enter(index);
            self.world.write_message(EventStarted {
                event: event.key.clone(),
            });
        }
        self.eventful = true;
        self.drop_spent_slots();
        self.runs.push(Some(Box::new(Run {
            threads: [Thread::at(first, 0)].into(),
            state: RunState {
                id,
                event: Some(event.key.clone()),
                ..default()
            },
            room: event.key.room.clone(),
            event,
            role,
            client,
        })));
        self.drive(self.runs.len() - 1, |tick, run| tick.advance(run, None));
    }
}

impl EventEngine {
    pub(super) fn next_run_id(&mut self) -> RunId {
        self.last_run.0 += 1;
        self.last_run
    }
}

/// Asks the conditions of `Rising` and `While` events. Gives those whose status changes or which
/// are ready, and so allocates nothing on an idle frame.
pub(super) fn poll(world: &World, look: Look) -> Vec<(usize, Status, bool)> {
    let engine = world.resource::<EventEngine>();
    let mut cx = ConditionContext::new(world);
    let mut changes = Vec::new();
    for &index in &engine.watched {
        let before = engine.status[index];
        if !before.can_start() {
            continue;
        }
        let event = &engine.script.events[index];
        // One press or step starts a `While` event once, though it lasts the whole frame.
        let is_momentary = |check: &Check| check.condition.nature() == Nature::Momentary;
        // Nor does it start one in the background that only its own effects have made ready.
        let is_spent = before.just_ran || (event.background && matches!(event.start, Start::While));
        if look == Look::Again && is_spent && event.conditions.iter().any(is_momentary) {
            continue;
        }
        let answer = ask_all(&event.conditions, &mut cx);
        let (holds, momentary) = match answer {
            Ok(Some(momentary)) => (true, momentary),
            _ => (false, default()),
        };
        if look == Look::Again && before.just_ran && !momentary.is_empty() {
            continue;
        }
        // A change or a message is new on each frame, though the last frame had one too.
        let goes_on = holds && (look == Look::Again || momentary.is_empty());
        let was_held = goes_on && before.held;
        let after = Status {
            held: was_held || (holds && matches!(event.start, Start::Rising)),
            quiet: goes_on && before.quiet,
            repeats: goes_on && before.repeats,
            just_ran: holds && before.just_ran,
            faulty: answer.is_err(),
            momentary,
            ..before
        };
        let is_ready = holds && !was_held;
        if is_ready || after != before {
            changes.push((index, after, is_ready));
        }
        if let (Err(problem), false) = (answer, before.faulty) {
            engine.report(not_started(*problem, event));
        }
    }
    changes
}

/// Asks an event's conditions, but for those that are only asked once or need its arguments.
pub(super) fn still_holds(world: &World, index: usize) -> Result<bool, Box<Diagnostic>> {
    let engine = world.resource::<EventEngine>();
    let momentary = engine.status[index].momentary_checks();
    let checks = steady(&engine.script.events[index].conditions, momentary);
    let checks = checks.filter(|it| !it.reads_locals);
    Ok(ask_all(checks, &mut ConditionContext::new(world))?.is_some())
}
