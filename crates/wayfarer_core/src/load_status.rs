use std::collections::BTreeMap;

use bevy::{log::tracing::dispatcher, prelude::*};

use crate::{Diagnostic, Diagnostics, Severity};

/// How loading the game's files went. The rules wait until it [is ready](Self::is_ready).
#[derive(Resource, Debug, Default)]
pub struct LoadStatus {
    loads: BTreeMap<&'static str, Load>,
    /// The problems are handed to a caller, who shows them.
    pub(crate) has_reader: bool,
}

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
        self.loads.values().any(|load| load.loading)
    }

    /// Whether the game can run. After a broken edit it still can, as it was before the edit. It
    /// cannot while another game or level is loading, or if that has errors.
    pub fn is_ready(&self) -> bool {
        self.loads.values().all(|load| load.playable)
    }

    /// Whether the files have been read, and errors keep the game from starting.
    pub fn has_failed(&self) -> bool {
        !self.is_loading() && !self.is_ready()
    }

    /// Whether nothing has been asked to load.
    pub(crate) fn is_empty(&self) -> bool {
        self.loads.is_empty()
    }

    /// The errors and warnings in the latest version of the files.
    pub fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.loads.values().flat_map(|load| load.problems.iter())
    }

    /// Records that `loader` has begun to read files. The rules wait for a game's own loaders too.
    pub fn begin(&mut self, loader: &'static str) {
        self.loads.entry(loader).or_default().loading = true;
    }

    /// Records and logs what `loader` found, the first time or after an edit. In an app with no
    /// log, errors go to standard error.
    pub fn finish(&mut self, loader: &'static str, mut problems: Diagnostics) {
        problems.sort();
        for problem in problems.iter() {
            match problem.severity {
                // Otherwise a game under `MinimalPlugins` would stand still without a word.
                Severity::Error if !self.has_reader && !dispatcher::has_been_set() => {
                    eprintln!("{problem}\n");
                }
                Severity::Error => error!("\n{problem}"),
                Severity::Warning => warn!("\n{problem}"),
            }
        }
        let load = self.loads.entry(loader).or_default();
        load.loading = false;
        load.playable |= !problems.has_errors();
        load.problems = problems;
    }
}

/// Lets loaders wait for each other, and replace what they have loaded.
#[easy_ext::ext(LoadStatusInternals)]
pub impl LoadStatus {
    /// As [`begin`](LoadStatus::begin), where what `loader` had loaded is not to be played any more.
    fn begin_afresh(&mut self, loader: &'static str) {
        self.loads.remove(loader);
        self.begin(loader);
    }

    /// Takes `loader` and its problems off the record.
    fn forget(&mut self, loader: &str) {
        self.loads.remove(loader);
    }

    /// Whether any loader but `loader` is still reading files.
    fn is_loading_besides(&self, loader: &str) -> bool {
        self.loads
            .iter()
            .any(|(&name, load)| load.loading && name != loader)
    }
}
