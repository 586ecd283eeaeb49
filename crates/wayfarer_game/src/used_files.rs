//! What `wayfarer pack` needs to know of a game.

use std::{
    collections::BTreeSet,
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use bevy::prelude::*;
use wayfarer_core::{FilePlace, Id};
use wayfarer_tiles::Medium;

/// Insert this beside [`Linting`](crate::Linting), and keep a clone to read once the game has loaded.
#[derive(Resource, Clone, Debug, Default)]
pub struct UsedFiles(Arc<Mutex<Uses>>);

/// What a game reads in play.
#[derive(Debug, Default)]
pub struct Uses {
    /// The game's title, in its own language.
    pub title: String,
    /// The files that it may look for. Some need not exist.
    pub files: BTreeSet<PathBuf>,
    /// The lines that work out the name of a picture or sound in play.
    pub computed: Vec<(Medium, FilePlace)>,
    /// The lines whose word the program lacks.
    pub external: Vec<ExternalUse>,
    /// Each name that a line was read with, including the values that were tried for an expression.
    pub(crate) names: Vec<(Medium, String, FilePlace)>,
}

/// A line with a word that the game file declares `external`.
#[derive(Debug)]
pub struct ExternalUse {
    /// The word.
    pub word: Id,
    /// The line.
    pub place: FilePlace,
    /// Whether the game plays the same without it.
    pub is_cosmetic: bool,
}

impl UsedFiles {
    /// What has been found so far.
    pub fn lock(&self) -> MutexGuard<'_, Uses> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
