//! Mistakes in how a game names, saves or despawns entities.

use std::{
    any::TypeId,
    sync::{Mutex, MutexGuard, PoisonError},
};

use bevy::{platform::collections::HashSet, prelude::*};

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
pub struct EntityProblems {
    pending: Mutex<Vec<Diagnostic>>,
    /// Each type with what has been said of it.
    warned: Mutex<HashSet<(TypeId, &'static str)>>,
}

impl EntityProblems {
    /// Reports an error.
    pub fn error(&self, code: &'static str, message: String) {
        error!("{message}");
        (self.pending()).push(Diagnostic::error(code, FilePlace::default(), message));
    }

    /// Warns that something about a `T` is not saved, unless that has been said before.
    pub(crate) fn warn_unsaved<T: 'static>(&self, what: &'static str) {
        let mut warned = self.warned.lock().unwrap_or_else(PoisonError::into_inner);
        if warned.insert((TypeId::of::<T>(), what)) {
            let message = format!("`{}` {what}", ShortName::of::<T>());
            warn!("{message}");
            (self.pending()).push(Diagnostic::warning(
                "unsavable",
                FilePlace::default(),
                message,
            ));
        }
    }

    fn pending(&self) -> MutexGuard<'_, Vec<Diagnostic>> {
        self.pending.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn write_messages(problems: Res<EntityProblems>, mut messages: MessageWriter<EntityProblem>) {
    for problem in problems.pending().drain(..) {
        messages.write(EntityProblem(problem));
    }
}
