//! Actions of any type, as the engine holds them.

use std::sync::Arc;

use bevy::prelude::*;
use ron::value::RawValue;
use wayfarer_core::save::SaveError;

use super::{Action, ActionContext, EndReason};

/// An action with its parameters: one line of a script.
pub(crate) trait Step: Send + Sync + 'static {
    fn pauses(&self) -> bool;

    /// A run that has yet to be started.
    fn prepare(self: Arc<Self>) -> Box<dyn Running>;

    /// A run as it was saved, yet to be resumed.
    fn revive(self: Arc<Self>, state: &RawValue) -> Option<Box<dyn Running>>;
}

/// One run of a [`Step`].
pub(crate) trait Running: Send + Sync {
    fn start(&mut self, cx: &mut ActionContext<'_>) -> Result;
    fn update(&mut self, cx: &mut ActionContext<'_>) -> Result;
    fn resume(&mut self, cx: &mut ActionContext<'_>) -> Result;
    fn cleanup(&mut self, cx: &mut ActionContext<'_>, why: EndReason);

    /// The state, or `None` if the step starts again on load.
    fn save(&self) -> Result<Option<Box<RawValue>>, SaveError>;
}

struct Typed<A: Action> {
    action: Arc<A>,
    state: A::State,
}

impl<A: Action> Step for A {
    fn pauses(&self) -> bool {
        A::PAUSES
    }

    fn prepare(self: Arc<Self>) -> Box<dyn Running> {
        Box::new(Typed {
            action: self,
            state: default(),
        })
    }

    fn revive(self: Arc<Self>, state: &RawValue) -> Option<Box<dyn Running>> {
        Some(Box::new(Typed {
            action: self,
            state: state.into_rust().ok()?,
        }))
    }
}

impl<A: Action> Running for Typed<A> {
    fn start(&mut self, cx: &mut ActionContext<'_>) -> Result {
        self.action.start(&mut self.state, cx)
    }

    fn update(&mut self, cx: &mut ActionContext<'_>) -> Result {
        self.action.update(&mut self.state, cx)
    }

    fn resume(&mut self, cx: &mut ActionContext<'_>) -> Result {
        self.action.resume(&mut self.state, cx)
    }

    fn cleanup(&mut self, cx: &mut ActionContext<'_>, why: EndReason) {
        self.action.cleanup(&mut self.state, cx, why);
    }

    fn save(&self) -> Result<Option<Box<RawValue>>, SaveError> {
        RawValue::from_rust(&self.state).map(Some).map_err(|error| {
            SaveError::Refused(format!(
                "the state of `{}` cannot be written: {error}",
                std::any::type_name::<A>()
            ))
        })
    }
}
