//! Mistakes in how a game names, saves or despawns entities.

use std::sync::{Mutex, MutexGuard, PoisonError};

use bevy::prelude::*;

use crate::{Diagnostic, FilePlace, names::report_repeated_names};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<EntityProblems>()
        .add_message::<EntityProblem>()
        .add_systems(Last, (report_repeated_names, write_messages).chain());
}

/// A mistake in how the game names, saves or despawns an entity, written at the end of its frame.
/// It is logged too, and the game goes on.
#[derive(Message, Clone, Debug)]
pub struct EntityProblem(pub Diagnostic);

/// Collects [`EntityProblem`]s. It has a lock because a game is saved with only `&World`.
#[derive(Resource, Debug, Default)]
pub struct EntityProblems(Mutex<Vec<Diagnostic>>);

impl EntityProblems {
    /// Reports an error.
    pub fn error(&self, code: &'static str, message: String) {
        error!("{message}");
        (self.pending()).push(Diagnostic::error(code, FilePlace::default(), message));
    }

    fn pending(&self) -> MutexGuard<'_, Vec<Diagnostic>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn write_messages(problems: Res<EntityProblems>, mut messages: MessageWriter<EntityProblem>) {
    for problem in problems.pending().drain(..) {
        messages.write(EntityProblem(problem));
    }
}
