//! Plain Bevy systems as actions.

use std::{marker::PhantomData, mem, time::Duration};

use bevy::{
    ecs::system::{RegisteredSystemError, SystemId},
    prelude::*,
};
use serde::{Serialize, de::DeserializeOwned};

use super::{Action, ActionContext};

/// What a system that lasts several frames answers on each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ActionProgress {
    /// Run it again on the next frame.
    Running,
    /// Go on to the next step.
    Done,
}

/// In a system that lasts several frames, the virtual time since its action's last update.
///
/// Unlike `Time`, it is zero on the action's first frame, and follows an
/// [`ActionGuard`](crate::ActionGuard).
#[derive(Resource, Clone, Copy, Debug, Default, Deref)]
pub struct ActionDelta(Duration);

pub(crate) struct InstantSystem<P: 'static> {
    pub system: SystemId<InRef<'static, P>>,
    pub params: P,
}

impl<P: Send + Sync + 'static> Action for InstantSystem<P> {
    type State = ();

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        cx.with_run_context(|world| world.run_system_with(self.system, &self.params))
            .map_err(cause)
    }
}

pub(crate) struct LastingSystem<P: 'static, S: 'static> {
    pub system: SystemId<(InRef<'static, P>, InMut<'static, S>), ActionProgress>,
    pub params: P,
    pub state: PhantomData<S>,
}

impl<P, S> Action for LastingSystem<P, S>
where
    P: Send + Sync + 'static,
    S: Default + Serialize + DeserializeOwned + Send + Sync + 'static,
{
    type State = S;
    const PAUSES: bool = true;

    fn update(&self, state: &mut S, cx: &mut ActionContext<'_>) -> Result {
        let delta = ActionDelta(cx.delta());
        let progress = cx.with_run_context(|world| {
            // An exclusive system may execute another action.
            let outer = mem::replace(&mut *world.resource_mut(), delta);
            let progress = world.run_system_with(self.system, (&self.params, state));
            *world.resource_mut() = outer;
            progress
        });
        if progress.map_err(cause)? == ActionProgress::Done {
            cx.stop();
        }
        Ok(())
    }
}

/// The system's own error, without Bevy's wrapping.
fn cause<I: SystemInput, O>(error: RegisteredSystemError<I, O>) -> BevyError {
    match error {
        RegisteredSystemError::Failed(error) => error,
        other => other.to_string().into(),
    }
}
