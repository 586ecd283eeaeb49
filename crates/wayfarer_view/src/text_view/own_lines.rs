//! The typed lines that the window answers in place of the game.

use bevy::prelude::*;
use wayfarer_core::{Id, NarrateExt, NarrationKind};

use crate::{facts::Facts, menu, ui::Look};

/// What to do about `line`, unless it is for the game.
pub(super) fn answer(line: &str, facts: &Facts, look: &Look) -> Option<fn(&mut World)> {
    let is = |key, text| (look.word(key).split('|')).any(|word| Id::new(word) == Id::new(text));
    let verb = line.split([' ', '.', ',']).find(|word| !word.is_empty())?;
    if menu::CAN_QUIT && is("word.quit", line) {
        Some(menu::quit)
    } else if facts.outcome.is_some() && is("word.save", verb) {
        // It would replace a save that can be played, and be the one that Continue loads.
        Some(|world| world.narrate_key(NarrationKind::Notice, "view.slot.game_over", &[]))
    } else {
        None
    }
}
