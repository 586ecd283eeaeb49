use std::fmt;

use bevy::prelude::*;

use crate::scope;

/// Runs `f` exactly once when the returned guard is dropped: when its scope returns, fails, panics,
/// loses a race or is stopped. Guards run innermost first. Dropping the `App` skips them.
///
/// ```
/// # use bevy::prelude::*;
/// # use wayfarer_coroutine::prelude::*;
/// async fn show_for_a_while() {
///     let sign = co::with_world(|world| world.spawn(Name::new("sign")).id());
///     let _remove = co::cleanup(move |world| {
///         world.despawn(sign);
///     });
///     co::sleep(3.0).await;
/// }
/// ```
pub fn cleanup<F: FnOnce(&mut World) + Send + 'static>(f: F) -> Cleanup<F> {
    Cleanup(Some(f))
}

/// The guard that [`cleanup`] returns.
#[must_use = "the cleanup runs when this is dropped: keep it with `let _guard = ...`"]
pub struct Cleanup<F: FnOnce(&mut World) + Send + 'static>(Option<F>);

impl<F: FnOnce(&mut World) + Send + 'static> Cleanup<F> {
    /// Drops the guard without running it. At the end of a scope, this makes it run only if the
    /// scope is cut short.
    pub fn dismiss(mut self) {
        self.0 = None;
    }
}

impl<F: FnOnce(&mut World) + Send + 'static> Drop for Cleanup<F> {
    fn drop(&mut self) {
        if let Some(cleanup) = self.0.take() {
            scope::clean_up(cleanup);
        }
    }
}

impl<F: FnOnce(&mut World) + Send + 'static> fmt::Debug for Cleanup<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cleanup").finish_non_exhaustive()
    }
}
