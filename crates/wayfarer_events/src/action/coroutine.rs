//! `async` functions as actions.

use std::{future::poll_fn, pin::Pin, sync::Arc};

use bevy::prelude::*;
use ron::value::RawValue;
use wayfarer_core::{CurrentRoom, internal::CurrentRoomInternals, save::SaveError};
use wayfarer_coroutine::{CoroutineControl, prelude::*};

use super::{
    ActionContext, EndReason,
    erased::{Running, Step},
};
use crate::{EventEngine, engine::RunId, pausing::AsyncActions};

/// What a save does about an `async` action that is running, since a coroutine cannot be saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OnSave {
    /// The game is saved, and the action starts from its beginning on load.
    Restart,
    /// The save is refused, for this reason.
    Refuse(&'static str),
}

type Body = Pin<Box<dyn Future<Output = Result> + Send>>;

pub(crate) struct AsyncAction {
    pub name: Arc<str>,
    pub on_save: OnSave,
    pub begin: Box<dyn Fn() -> Body + Send + Sync>,
}

struct AsyncRun {
    action: Arc<AsyncAction>,
    coroutine: Option<CoroutineHandle<Result>>,
}

impl Step for AsyncAction {
    fn pauses(&self) -> bool {
        true
    }

    fn prepare(self: Arc<Self>) -> Box<dyn Running> {
        Box::new(AsyncRun {
            action: self,
            coroutine: None,
        })
    }

    fn revive(self: Arc<Self>, _: &RawValue) -> Option<Box<dyn Running>> {
        None
    }
}

impl Running for AsyncRun {
    fn start(&mut self, cx: &mut ActionContext<'_>) -> Result {
        if !cx.world().contains_resource::<Coroutines>() {
            return Err("an `async` action needs `CoroutinePlugin`".into());
        }
        let body = on_behalf_of(cx.run.id, (self.action.begin)());
        // It runs to its first pause before there is a handle to claim its error with.
        let outcome = async { Ok(body.await) };
        let coroutine = cx.with_run_context(|world| world.start_coroutine(outcome));
        let control = CoroutineControl::clone(&coroutine);
        let run = cx.run.id;
        (cx.world_for_showing().resource_mut::<AsyncActions>()).add(run, control);
        self.coroutine = Some(coroutine.named(self.action.name.to_string()).claim());
        Ok(())
    }

    fn update(&mut self, cx: &mut ActionContext<'_>) -> Result {
        if let Some(outcome) = self.coroutine.as_mut().and_then(CoroutineHandle::try_take) {
            outcome??;
            cx.stop();
        }
        Ok(())
    }

    fn resume(&mut self, cx: &mut ActionContext<'_>) -> Result {
        self.start(cx)
    }

    fn cleanup(&mut self, cx: &mut ActionContext<'_>, _: EndReason) {
        if let Some(coroutine) = self.coroutine.take() {
            let has_changed = cx.run.changed;
            cx.with_run_context(|world| coroutine.stop_now(world));
            cx.run.changed = has_changed;
        }
    }

    fn save(&self) -> Result<Option<Box<RawValue>>, SaveError> {
        match self.action.on_save {
            OnSave::Restart => Ok(None),
            OnSave::Refuse(reason) => Err(SaveError::Refused(reason.into())),
        }
    }
}

/// Lets the engine know whose doing it is when `body` moves the player or awaits an event, and
/// shows `body` its run.
fn on_behalf_of(run: RunId, mut body: Body) -> impl Future<Output = Result> {
    let has_arrived = |world: &World| world.resource::<CurrentRoom>().just_arrived();
    poll_fn(move |cx| {
        let (outer, had_arrived) = co::with_world(|world| {
            EventEngine::swap_run_context(world, run);
            (
                world.resource_mut::<EventEngine>().acting.replace(run),
                has_arrived(world),
            )
        });
        let poll = body.as_mut().poll(cx);
        co::with_world(|world| {
            EventEngine::swap_run_context(world, run);
            let moved = has_arrived(world) && !had_arrived;
            let mut engine = world.resource_mut::<EventEngine>();
            engine.acting = outer;
            if moved {
                engine.mover = Some(run);
            }
        });
        poll
    })
}
