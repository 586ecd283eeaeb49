use std::collections::BTreeMap;

use bevy::prelude::*;

use crate::{Diagnostic, Diagnostics, Severity};

/// How loading the game's files went. The rules wait until it [is ready](Self::is_ready).
#[derive(Resource, Debug, Default)]
pub struct LoadStatus(BTreeMap<&'static str, Load>);

#[derive(Debug, Default)]
struct Load {
    loading: bool,
    /// Some version loaded without errors, and is the one being played.
    playable: bool,
    problems: Diagnostics,
}

impl LoadStatus {
    /// Whether files are still being read.
    pub fn is_loading(&self) -> bool {
        self.0.values().any(|load| load.loading)
    }

    /// Whether any loader but `loader` is still reading files.
    #[doc(hidden)]
    pub fn is_loading_besides(&self, loader: &str) -> bool {
        self.0
            .iter()
            .any(|(&name, load)| load.loading && name != loader)
    }

    /// Whether the game can run. After a broken edit it still can, as it was before the edit.
    pub fn is_ready(&self) -> bool {
        self.0.values().all(|load| load.playable)
    }

    /// Whether the files have been read, and errors keep the game from starting.
    pub fn has_failed(&self) -> bool {
        !self.is_loading() && !self.is_ready()
    }

    /// The errors and warnings in the latest version of the files.
    pub fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.0.values().flat_map(|load| load.problems.iter())
    }

    /// Records that `loader` has begun to read files. The rules wait for a game's own loaders too.
    pub fn begin(&mut self, loader: &'static str) {
        self.0.entry(loader).or_default().loading = true;
    }

    /// Records and logs what `loader` found, the first time or after an edit.
    pub fn finish(&mut self, loader: &'static str, mut problems: Diagnostics) {
        problems.sort();
        for problem in problems.iter() {
            match problem.severity {
                Severity::Error => error!("\n{problem}"),
                Severity::Warning => warn!("\n{problem}"),
            }
        }
        let load = self.0.entry(loader).or_default();
        load.loading = false;
        load.playable |= !problems.has_errors();
        load.problems = problems;
    }
}
