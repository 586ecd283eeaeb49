use std::{collections::BTreeMap, time::Duration};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::Id;

use crate::{
    Arguments, ConditionContext, EventEngine, EventKey, Prompt, RunContext, Value, Variable,
    Variables, builtins::calls::NEEDS_ENGINE, engine::RunId,
};

/// What an [`Action`](crate::Action) works with.
pub struct ActionContext<'a> {
    world: &'a mut World,
    pub(crate) run: &'a mut RunState,
    delta: Duration,
    done: bool,
    /// The action had the world to write to, so the player may have moved.
    pub(crate) touched: bool,
}

wayfarer_core::opaque_debug!(ActionContext<'_>);

/// Triggered for each thing that an event had left [unfinished](ActionContext::set_unfinished)
/// when it failed or was cut short.
#[derive(Event, Clone, Debug, PartialEq)]
pub struct Abandoned(pub Id);

/// What the actions of one run of an event have in common.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct RunState {
    #[serde(skip)]
    pub id: RunId,
    #[serde(skip)]
    pub event: Option<EventKey>,
    /// The event that its action has just asked the interpreter to call.
    #[serde(skip)]
    pub call: Option<Box<(usize, Arguments)>>,
    pub shared: BTreeMap<Id, Value>,
    pub lock: Lock,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unfinished: Vec<Id>,
    /// The run has changed the game.
    pub changed: bool,
    /// What it last said, which is shown again with a restored choice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_line: Option<Prompt>,
    /// It was loaded into an edited event and has said nothing since, so its next choice repeats
    /// `last_line`.
    #[serde(skip)]
    pub is_line_unseen: bool,
    /// Its steps were edited while it ran, so those that would put `unfinished` right may be gone.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_edited: bool,
    /// The player has asked to skip it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_skipped: bool,
    /// The checksums of lines that it ran before an edit, each of which it passes over once.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lines_to_skip: Vec<u32>,
}

impl RunState {
    pub fn note_line(&mut self, line: Prompt) {
        (self.last_line, self.is_line_unseen) = (Some(line), false);
    }

    pub fn abandon(&self, world: &mut World) {
        for what in &self.unfinished {
            world.trigger(Abandoned(what.clone()));
        }
    }
}

/// In order of how long it lasts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Lock {
    #[default]
    None,
    UntilEnd,
    /// Handed on if the event finishes.
    Kept,
}

impl<'a> ActionContext<'a> {
    #[inline]
    pub(crate) fn new(world: &'a mut World, run: &'a mut RunState, delta: Duration) -> Self {
        Self {
            world,
            run,
            delta,
            done: false,
            touched: false,
        }
    }

    /// Ends the action: there are no more updates, and the next step starts on this frame.
    #[inline]
    pub fn stop(&mut self) {
        self.done = true;
    }

    /// Runs an event inside this one when the action's method returns, as the word `call` does.
    ///
    /// Unless the action has also stopped, it waits without updates until that event has ended, and
    /// is then updated again on the same frame. Declare each such event as an
    /// [`Effect::Calls`](wayfarer_core::footprint::Effect::Calls). It works in `start` and `update`.
    ///
    /// # Errors
    ///
    /// If there is no such event, or the action is running outside the engine.
    pub fn call(
        &mut self,
        event: &EventKey,
        arguments: impl IntoIterator<Item = (Id, Value)>,
    ) -> Result {
        self.event().ok_or(NEEDS_ENGINE)?;
        let index = self
            .world
            .resource::<EventEngine>()
            .script()
            .index
            .get(event);
        let index = *index.ok_or_else(|| format!("there is no event `{event}`"))?;
        self.run.call = Some(Box::new((index, arguments.into_iter().collect())));
        Ok(())
    }

    /// Cancels the event that is running, as `cancel_event` would, so that no later step of it runs.
    pub fn cancel_event(&mut self) {
        let mut engine = self.world.resource_mut::<EventEngine>();
        let index = (self.run.event.as_ref()).and_then(|it| engine.script().index.get(it));
        if let Some(&index) = index {
            engine.cancel_index(index);
            self.touched = true;
        }
    }

    /// Whether the action has stopped.
    #[inline]
    pub fn done(&self) -> bool {
        self.done
    }

    /// The virtual time since the action's last update; zero on its first frame. While its event is
    /// [skipped](wayfarer_core::Intent::Skip) it is an hour, so that the action can go to its end.
    #[inline]
    pub fn delta(&self) -> Duration {
        self.delta
    }

    /// The world, to read.
    #[inline]
    pub fn world(&self) -> &World {
        self.world
    }

    /// The world, to change.
    #[inline]
    pub fn world_mut(&mut self) -> &mut World {
        self.run.changed = true;
        self.world_for_showing()
    }

    /// As [`world_mut`](Self::world_mut), for a change that says whether it made a difference.
    ///
    /// A `While` event that makes none lets the game come to rest.
    pub fn change<E>(
        &mut self,
        change: impl FnOnce(&mut World) -> Result<bool, E>,
    ) -> Result<(), E> {
        let changed = change(self.world_for_showing())?;
        self.run.changed |= changed;
        Ok(())
    }

    /// The game's variables.
    pub fn variables(&self) -> &Variables {
        self.world.resource()
    }

    /// Sets a variable, or unsets it with `None`.
    pub fn set_variable(&mut self, variable: Variable, value: Option<Value>) {
        self.run.changed |= self
            .world
            .resource_mut::<Variables>()
            .assign(variable, value);
    }

    /// The event that is running, and not one that it has called. `None` outside the engine.
    pub fn event(&self) -> Option<&EventKey> {
        self.run.event.as_ref()
    }

    /// Values that the actions of this run of the event share. They are saved, and end with it.
    pub fn shared(&mut self) -> &mut BTreeMap<Id, Value> {
        &mut self.run.shared
    }

    /// Says whether the event has left `what`, such as a faded screen, for a later step to put
    /// right. If it ends without finishing while that is so, [`Abandoned`] is triggered.
    pub fn set_unfinished(&mut self, what: &str, unfinished: bool) {
        let what = Id::new(what);
        self.run.unfinished.retain(|other| *other != what);
        self.run.unfinished.extend(unfinished.then_some(what));
    }

    /// As [`world_mut`](Self::world_mut), for a game's code that may look at the [`RunContext`].
    pub(crate) fn with_run_context<T>(&mut self, work: impl FnOnce(&mut World) -> T) -> T {
        (self.run.changed, self.touched) = (true, true);
        RunContext::lend(self.run, self.world, work)
    }

    /// The world, for a change to the engine's hidden variables.
    pub(crate) fn world_unnoticed(&mut self) -> &mut World {
        self.world
    }

    /// Works out expressions, with the game's luck if one `is_random`, and with the [`RunContext`]
    /// if one `calls_own_word`.
    pub(crate) fn ask<T>(
        &mut self,
        is_random: bool,
        calls_own_word: bool,
        ask: impl FnOnce(&mut ConditionContext<'_>) -> T,
    ) -> T {
        self.run.changed |= is_random;
        let ask = |world: &mut World| ConditionContext::with_chance(world, is_random, ask);
        match calls_own_word {
            true => RunContext::lend(self.run, self.world, ask),
            false => ask(self.world),
        }
    }

    /// The world, for what the player sees but no rule reads.
    #[inline]
    pub(crate) fn world_for_showing(&mut self) -> &mut World {
        self.touched = true;
        self.world
    }
}
