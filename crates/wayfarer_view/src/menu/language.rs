//! The page on which the player picks a language.

use bevy::prelude::*;
use wayfarer_core::{Catalogue, Id, LanguageExt};
use wayfarer_game::Opening;

use super::{Act, sheet::Sheet, storage, title::OpeningIsStale};
use crate::ui::{Look, list::Row};

const FILE: &str = "language.ron";

pub(super) fn plugin(app: &mut App) {
    app.add_observer(|_: On<Opening>, mut commands: Commands| commands.queue(recall));
}

pub(super) fn list(world: &World, look: &Look) -> Sheet {
    let mut sheet = Sheet::titled(look.word("view.menu.language"));
    let languages = world.resource::<Catalogue>().languages();
    for (id, name) in languages.iter() {
        let mark = (languages.current() == Some(id)).then(|| look.word("view.language.current"));
        let row = Row::new(name, mark.unwrap_or_default());
        sheet.offer(row, Act::SetLanguage(id.clone()));
    }
    sheet.with_back(look)
}

pub(super) fn choose(world: &mut World, language: Id) {
    if world.set_language(&language).is_ok() {
        world.insert_resource(OpeningIsStale);
        storage::write(world, FILE, &language);
    }
}

/// A language that the program asked for comes first.
fn recall(world: &mut World) {
    if world.resource::<Catalogue>().chosen_language().is_none()
        && let Some(language) = storage::read::<Id>(world, FILE)
        && let Err(error) = world.set_language(language)
    {
        warn!("the player's language is not remembered: {error}");
    }
}
