use std::fmt::Display;

use bevy::prelude::*;

use crate::Catalogue;

/// Words for the player. Every plugin writes to this one stream, so its order is the story's.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Narration {
    /// One paragraph.
    pub text: String,
    /// What it is, so that a view can style it.
    pub kind: NarrationKind,
}

/// What a [`Narration`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NarrationKind {
    /// Something that happens in the game.
    Story,
    /// The name of the room that is about to be described.
    Heading,
    /// A room's description, or the line of a thing in it.
    Description,
    /// A line of dialogue as it opens. A view with a dialogue box can leave it out of its log.
    Dialogue,
    /// Something about the program: a refused line, a save, help.
    Notice,
}

/// Writes [`Narration`].
pub trait NarrateExt: crate::internal::Sealed {
    /// Tells the player `text`, unless it is empty.
    fn narrate(&mut self, kind: NarrationKind, text: impl Into<String>);

    /// Tells the player the [`Catalogue`]'s entry `key`, with its slots filled from `values`.
    fn narrate_key(&mut self, kind: NarrationKind, key: &str, values: &[(&str, &dyn Display)]);
}

impl NarrateExt for World {
    fn narrate(&mut self, kind: NarrationKind, text: impl Into<String>) {
        let text = text.into();
        if !text.is_empty() {
            self.write_message(Narration { text, kind });
        }
    }

    fn narrate_key(&mut self, kind: NarrationKind, key: &str, values: &[(&str, &dyn Display)]) {
        let text = self.resource::<Catalogue>().text(key, values);
        self.narrate(kind, text);
    }
}
