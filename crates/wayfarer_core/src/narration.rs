use std::fmt::Display;

use bevy::prelude::*;

use crate::{
    Catalogue, WayfarerSystems,
    internal::{MAX_TEXT_BYTES, SessionSystems},
};

pub(crate) fn plugin(app: &mut App) {
    let mut catalogue = app.world_mut().resource_mut::<Catalogue>();
    catalogue.define([(
        "narration.too_long",
        "There is too much to tell, so some is left out.",
    )]);
    let renew = |mut budget: ResMut<NarrationBudget>| *budget = default();
    app.add_message::<Narration>()
        .init_resource::<NarrationBudget>()
        .add_systems(
            Update,
            renew
                .after(SessionSystems::LifeCycle)
                .before(WayfarerSystems::Input),
        );
}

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

/// How much has been narrated in this frame.
#[derive(Resource, Debug, Default)]
pub struct NarrationBudget {
    bytes: usize,
    /// The player has been told that something was left out.
    has_apologised: bool,
    /// Set when a paragraph is left out, and cleared by whoever answers for that.
    pub is_exceeded: bool,
}

/// Writes [`Narration`].
pub trait NarrateExt: crate::internal::Sealed {
    /// Tells the player `text`, unless it is empty. What passes 64 MiB in one frame is left out.
    fn narrate(&mut self, kind: NarrationKind, text: impl Into<String>);

    /// Tells the player the [`Catalogue`]'s entry `key`, with its slots filled from `values`.
    fn narrate_key(&mut self, kind: NarrationKind, key: &str, values: &[(&str, &dyn Display)]);
}

impl NarrateExt for World {
    fn narrate(&mut self, kind: NarrationKind, text: impl Into<String>) {
        let text = text.into();
        if text.is_empty() {
            return;
        }
        let mut budget = self.get_resource_or_init::<NarrationBudget>();
        let bytes = budget.bytes + size_of::<Narration>() + text.len();
        if bytes <= MAX_TEXT_BYTES {
            budget.bytes = bytes;
            self.write_message(Narration { text, kind });
            return;
        }
        budget.is_exceeded = true;
        if !std::mem::replace(&mut budget.has_apologised, true) {
            let text = self.resource::<Catalogue>().text("narration.too_long", &[]);
            let kind = NarrationKind::Notice;
            self.write_message(Narration { text, kind });
        }
    }

    fn narrate_key(&mut self, kind: NarrationKind, key: &str, values: &[(&str, &dyn Display)]) {
        let text = self.resource::<Catalogue>().text(key, values);
        self.narrate(kind, text);
    }
}
