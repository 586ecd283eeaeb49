pub(crate) mod computed;
mod context;
pub(crate) mod coroutine;
pub(crate) mod erased;
mod guard;
pub(crate) mod system;

use bevy::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

pub use context::{Abandoned, ActionContext};
pub(crate) use context::{Lock, RunState};
pub use coroutine::OnSave;
pub use guard::{ActionGuard, ExecuteExt};
pub use system::{ActionDelta, ActionProgress};

/// One step of a script, which may take any number of frames.
///
/// `self` is the line's parameters, shared by every run of that line; what changes goes in
/// [`State`](Self::State). An error from any method fails the event, and the game goes on.
///
/// ```
/// # use {bevy::prelude::*, wayfarer_events::prelude::*};
/// /// Holds the script for some frames.
/// #[derive(Params)]
/// struct Hold {
///     frames: u32,
/// }
///
/// impl Action for Hold {
///     type State = u32;
///
///     fn update(&self, seen: &mut u32, cx: &mut ActionContext) -> Result {
///         *seen += 1;
///         if *seen >= self.frames {
///             cx.stop();
///         }
///         Ok(())
///     }
/// }
///
/// App::new().add_plugins((MinimalPlugins, EventsPlugin)).add_action::<Hold>("hold");
/// ```
pub trait Action: Send + Sync + 'static {
    /// The progress of one run, which goes into saves. `()` for an action that ends at once.
    type State: Default + Serialize + DeserializeOwned + Send + Sync + 'static;

    /// Whether it may outlast its first frame. An `Enter` event waits its turn before such a step.
    const PAUSES: bool = size_of::<Self::State>() > 0;

    /// Runs once, before the first update.
    fn start(&self, _state: &mut Self::State, _cx: &mut ActionContext<'_>) -> Result {
        Ok(())
    }

    /// Runs every frame, the first included, until the action calls [`ActionContext::stop`].
    fn update(&self, _state: &mut Self::State, cx: &mut ActionContext<'_>) -> Result {
        cx.stop();
        Ok(())
    }

    /// Runs in place of `start` when a save is loaded, to bring back whatever was not saved.
    fn resume(&self, _state: &mut Self::State, _cx: &mut ActionContext<'_>) -> Result {
        Ok(())
    }

    /// Runs exactly once, however the action ends, even if `start` failed.
    fn cleanup(&self, _state: &mut Self::State, _cx: &mut ActionContext<'_>, _why: EndReason) {}
}

/// Why an action or an event ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[non_exhaustive]
pub enum EndReason {
    /// It ran to its end.
    Finished,
    /// It, or another action of its event, gave an error.
    Failed,
    /// It was cancelled, the engine was stopped, or its guard was dropped.
    Cancelled,
    /// The player left the event's room.
    RoomLeft,
    /// Its file was unloaded or edited, or a save was loaded over it.
    Unloaded,
}
