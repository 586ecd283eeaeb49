//! Timed game logic as straight-line `async` code, run in any of Bevy's schedules.
//!
//! ```
//! use bevy::prelude::*;
//! use wayfarer_coroutine::prelude::*;
//!
//! #[derive(Component)]
//! struct Door {
//!     open: bool,
//! }
//!
//! async fn open_for_a_while(door: Entity) -> Result {
//!     co::with_component(door, |door: &mut Door| door.open = true)?;
//!     co::sleep(2.0).await;
//!     co::with_component(door, |door: &mut Door| door.open = false)
//! }
//!
//! let mut app = App::new();
//! app.add_plugins((MinimalPlugins, CoroutinePlugin));
//! let door = app.world_mut().spawn(Door { open: false }).id();
//!
//! // The door owns the coroutine: despawning it would stop it.
//! let handle = app.world_mut().entity_mut(door).start_coroutine(open_for_a_while(door));
//!
//! assert!(app.world().get::<Door>(door).unwrap().open);
//! assert!(!handle.is_finished());
//! ```
//!
//! - [`StartCoroutineExt`] and the [`Coroutines`] resource start coroutines.
//! - A [`CoroutineHandle`] stops, pauses and resumes one, and gives its result.
//! - The [`co`] module is what a coroutine calls: waits, world access, cleanup and states.
//!
//! A *tick* is one run of [`CoroutineSystems`]. In a tick, the coroutines that are ready run in the
//! order they were started, each at most once, until their next pause.

mod backlog;
mod body;
pub mod co;
mod error;
mod handle;
mod listing;
mod name;
mod owner;
mod plugin;
mod record;
mod run;
mod scheduler;
mod scope;
mod start;
mod time;

pub use error::CoroutineError;
pub use handle::{CoroutineControl, CoroutineHandle};
pub use listing::{CoroutineInfo, WaitingFor};
pub use plugin::{CoroutinePlugin, CoroutineSystems, Coroutines};
pub use start::{CoroutineOutput, StartCoroutineExt};
pub use time::IntoDuration;

/// What most games need. Waits and world access stay behind [`co`]: `co::sleep(1.0)`.
pub mod prelude {
    pub use crate::{
        CoroutineControl, CoroutineError, CoroutineHandle, CoroutinePlugin, CoroutineSystems,
        Coroutines, StartCoroutineExt, co,
    };
}

/// Compiles the guide's examples. The guide is the README, which packaging moves into the crate.
#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Guide;
