//! Helpers for driving a game headless, in Wayfarer's tests and in a game's own.

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};

#[cfg(not(target_family = "wasm"))]
use crate::Diagnostics;
use crate::Narration;

/// Drives an [`App`] by hand.
pub trait TestAppExt: crate::internal::Sealed {
    /// Makes each update last exactly `frame`, whatever the wall clock says.
    fn set_frame_time(&mut self, frame: Duration) -> &mut Self;

    /// Updates until the files have been read, and gives their warnings, or all their problems if
    /// one is an error. The last of these updates is the game's first frame.
    ///
    /// It blocks, so it does not exist on the web.
    #[cfg(not(target_family = "wasm"))]
    fn finish_loading(&mut self) -> Result<Diagnostics, Diagnostics>;

    /// Takes the text of the [`Narration`] written in the last update.
    fn take_narration(&mut self) -> Vec<String>;
}

impl TestAppExt for App {
    fn set_frame_time(&mut self, frame: Duration) -> &mut Self {
        if let Some(mut time) = self.world_mut().get_resource_mut::<Time<Virtual>>() {
            let limit = time.max_delta().max(frame);
            time.set_max_delta(limit);
        }
        // Bevy's first update only starts the clock; start it now, so that all frames are alike.
        if let Some(mut time) = self.world_mut().get_resource_mut::<Time<Real>>()
            && time.last_update().is_none()
        {
            time.update_with_duration(Duration::ZERO);
        }
        self.insert_resource(TimeUpdateStrategy::ManualDuration(frame))
    }

    #[cfg(not(target_family = "wasm"))]
    fn finish_loading(&mut self) -> Result<Diagnostics, Diagnostics> {
        use bevy::platform::time::Instant;

        use crate::{Diagnostic, FilePlace, LoadStatus};

        const LOAD_PATIENCE: Duration = Duration::from_secs(60);

        self.world_mut().resource_mut::<LoadStatus>().has_reader = true;
        let started = Instant::now();
        while self.world().resource::<LoadStatus>().is_loading() {
            if started.elapsed() > LOAD_PATIENCE {
                let message = format!("the files were still not read after {LOAD_PATIENCE:?}");
                return Err(
                    Diagnostic::error("unreadable-file", FilePlace::default(), message).into(),
                );
            }
            // Leaves the core to the threads that are reading.
            bevy::platform::thread::sleep(Duration::from_micros(200));
            self.update();
        }
        let mut problems = Diagnostics::default();
        problems.extend(self.world().resource::<LoadStatus>().problems().cloned());
        if problems.has_errors() {
            Err(problems)
        } else {
            Ok(problems)
        }
    }

    fn take_narration(&mut self) -> Vec<String> {
        let mut narration = self.world_mut().resource_mut::<Messages<Narration>>();
        narration.drain().map(|paragraph| paragraph.text).collect()
    }
}
