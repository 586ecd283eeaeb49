//! Running an action outside the engine.

use std::{sync::Arc, time::Duration};

use bevy::prelude::*;

use super::{
    Action, ActionContext, EndReason, RunState,
    erased::{Running, Step},
};
use crate::{EventEngine, script};

/// A started action that cleans up when it is dropped.
pub struct ActionGuard<'w> {
    world: &'w mut World,
    running: Box<dyn Running>,
    run: RunState,
    ending: Option<EndReason>,
}

wayfarer_core::opaque_debug!(ActionGuard<'_>);

impl<'w> ActionGuard<'w> {
    /// The time that passes between the updates of [`run`](Self::run).
    pub const FRAME: Duration = Duration::from_micros(16_667);
    /// The most updates that [`run`](Self::run) makes: an hour's worth.
    pub const MAX_UPDATES: usize = 216_000;

    /// Starts `action`. If that fails, it has been cleaned up.
    pub fn start(world: &'w mut World, action: impl Action) -> Result<Self> {
        Self::start_step(world, Arc::new(action))
    }

    /// Starts the action that a script line such as `wait 2` names.
    pub fn start_line(world: &'w mut World, line: &str) -> Result<Self> {
        let step = script::compile_step(world, line)?;
        Self::start_step(world, step)
    }

    fn start_step(world: &'w mut World, step: Arc<dyn Step>) -> Result<Self> {
        let mut guard = Self {
            world,
            running: step.prepare(),
            run: default(),
            ending: None,
        };
        guard.call(Duration::ZERO, |running, cx| running.start(cx))?;
        Ok(guard)
    }

    /// Updates the action once, unless it is done.
    pub fn update(&mut self, delta: Duration) -> Result {
        self.call(delta, |running, cx| running.update(cx))
    }

    /// Updates the action until it is done. No system runs meanwhile, so one that waits for the
    /// player or for another frame's work gives an error after [`MAX_UPDATES`](Self::MAX_UPDATES).
    pub fn run(&mut self) -> Result {
        for update in 0..Self::MAX_UPDATES {
            self.update(if update == 0 {
                Duration::ZERO
            } else {
                Self::FRAME
            })?;
            if self.done() {
                return Ok(());
            }
        }
        let updates = Self::MAX_UPDATES;
        Err(
            format!("the action had not stopped after {updates} updates; run it in an event")
                .into(),
        )
    }

    /// Whether the action has stopped or failed.
    pub fn done(&self) -> bool {
        self.ending.is_some()
    }

    /// The world, between updates.
    pub fn world_mut(&mut self) -> &mut World {
        self.world
    }

    fn call(
        &mut self,
        delta: Duration,
        method: impl FnOnce(&mut dyn Running, &mut ActionContext<'_>) -> Result,
    ) -> Result {
        if self.done() {
            return Ok(());
        }
        let mut cx = ActionContext::new(self.world, &mut self.run, delta);
        let result = method(&mut *self.running, &mut cx);
        self.ending = match result {
            Ok(()) => cx.done().then_some(EndReason::Finished),
            Err(_) => Some(EndReason::Failed),
        };
        result
    }
}

impl Drop for ActionGuard<'_> {
    fn drop(&mut self) {
        let why = self.ending.unwrap_or(EndReason::Cancelled);
        self.running.cleanup(
            &mut ActionContext::new(self.world, &mut self.run, Duration::ZERO),
            why,
        );
        if let Some(mut engine) = self.world.get_resource_mut::<EventEngine>() {
            engine.hand_on_lock(self.run.lock, why);
        }
    }
}

/// Runs an action to its end at once: `start`, updates and `cleanup`. See [`ActionGuard::run`].
pub trait ExecuteExt: wayfarer_core::internal::Sealed {
    /// Executes `action`.
    fn execute_action(&mut self, action: impl Action) -> Result;

    /// Executes the action that a script line such as `set_variable gold,5` names.
    fn execute_line(&mut self, line: &str) -> Result;
}

impl ExecuteExt for World {
    fn execute_action(&mut self, action: impl Action) -> Result {
        ActionGuard::start(self, action)?.run()
    }

    fn execute_line(&mut self, line: &str) -> Result {
        ActionGuard::start_line(self, line)?.run()
    }
}
