use std::any::Any;

use bevy::prelude::*;

use crate::{EndReason, EventKey};

/// A way for events to start, beyond `Rising`, `While`, `Enter` and `Called`.
///
/// `self` is what the event's file gives it: `Bell` has no parameters, `Talk("ada")` one, and
/// `Command(["a", "b"])` two. The plugin that owns it [fires](crate::FireExt::fire) it.
pub trait Trigger: Any + Send + Sync {
    /// Called when an event with this trigger is over, or with `None` if it was fired but its
    /// conditions no longer held when its turn came. Not called when a save is loaded over it.
    fn ended(&self, _world: &mut World, _event: &EventKey, _why: Option<EndReason>) {}
}

/// What starts an event.
pub(crate) enum Start {
    Rising,
    While,
    Enter,
    Called,
    Fired(Box<dyn Trigger>),
}

impl Start {
    /// Whether the event's conditions are asked on every frame.
    pub fn is_watched(&self) -> bool {
        matches!(self, Self::Rising | Self::While)
    }

    pub fn as_trigger<T: Trigger>(&self) -> Option<&T> {
        let Self::Fired(trigger) = self else {
            return None;
        };
        (&**trigger as &dyn Any).downcast_ref()
    }
}
