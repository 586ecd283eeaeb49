//! The player's language as part of a state. It is a setting, so no save holds it, but a script can
//! change it and what is typed depends on it.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::{
    Catalogue, Diagnostics, Id, LanguageExt,
    save::{SaveAppExt, SaveError, SavedPart},
};

pub(super) fn save_language(app: &mut App) {
    app.save_part::<Language>("wayfarer.language");
}

pub(super) fn current(world: &World) -> Option<&Id> {
    world.resource::<Catalogue>().languages().current()
}

pub(super) fn has_several(world: &World) -> bool {
    (world.resource::<Catalogue>().languages().iter().nth(1)).is_some()
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Language(Option<Id>);

impl SavedPart for Language {
    fn capture(world: &World) -> Result<Self, SaveError> {
        Ok(Self(current(world).cloned()))
    }

    fn restore(&self, world: &mut World, _: &mut Diagnostics) {
        if let Some(language) = self.0.as_ref().filter(|&it| Some(it) != current(world)) {
            world.set_language(language).ok();
        }
    }
}
