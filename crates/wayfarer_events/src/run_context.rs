//! Shows a run to the code that is given no [`ActionContext`](crate::ActionContext).

use std::{collections::BTreeMap, mem};

use bevy::prelude::*;
use wayfarer_core::Id;

use crate::{EventKey, Value, action::RunState};

/// The run of an event that a system, an `async` action or a condition is part of.
///
/// It is empty at any other time, such as while the conditions that start an event are asked.
///
/// ```
/// # use {bevy::prelude::*, wayfarer_events::prelude::*};
/// let mut app = App::new();
/// app.add_plugins((MinimalPlugins, EventsPlugin))
///     .add_plain_action("aim", |mut run: ResMut<RunContext>| {
///         run.shared_mut().insert("aimed".into(), true.into());
///     })
///     .add_plain_condition("aimed", |run: Res<RunContext>| run.shared().contains_key("aimed"));
/// ```
#[derive(Resource, Debug, Default)]
pub struct RunContext {
    event: Option<EventKey>,
    shared: BTreeMap<Id, Value>,
}

impl RunContext {
    /// The event that is running, and not one that it has called.
    pub fn event(&self) -> Option<&EventKey> {
        self.event.as_ref()
    }

    /// Values that the steps of this run share. They are saved, and end with it.
    pub fn shared(&self) -> &BTreeMap<Id, Value> {
        &self.shared
    }

    /// Those values, to change.
    pub fn shared_mut(&mut self) -> &mut BTreeMap<Id, Value> {
        &mut self.shared
    }

    /// Makes `run` the context during `work`.
    #[inline]
    pub(crate) fn lend<T>(
        run: &mut RunState,
        world: &mut World,
        work: impl FnOnce(&mut World) -> T,
    ) -> T {
        Self::swap(run, world);
        let outcome = work(world);
        Self::swap(run, world);
        outcome
    }

    /// Lends `run`, or takes it back.
    #[inline]
    pub(crate) fn swap(run: &mut RunState, world: &mut World) {
        // An action can be executed in a world without the engine.
        if let Some(mut context) = world.get_resource_mut::<Self>() {
            let context = context.bypass_change_detection();
            mem::swap(&mut context.event, &mut run.event);
            mem::swap(&mut context.shared, &mut run.shared);
        }
    }
}
