use std::{fmt::Display, ops::Range};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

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
    /// The parts of `text` that stand out.
    pub highlights: Vec<Highlight>,
}

/// A part of a text that a script has marked, as in `{*}this{/}` or `{#80c0ff}this{/}`.
///
/// A text's highlights are in order, and do not overlap.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[non_exhaustive]
pub struct Highlight {
    /// Which bytes of the text.
    pub bytes: Range<usize>,
    /// Red, green, blue and opacity. Without a colour it is emphasis, in the view's own way.
    pub colour: Option<[u8; 4]>,
}

impl Highlight {
    /// Marks these bytes in a colour, or else as emphasis.
    pub fn new(bytes: Range<usize>, colour: Option<[u8; 4]>) -> Self {
        Self { bytes, colour }
    }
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
        narrate_highlighted(self, kind, text.into(), Vec::new());
    }

    fn narrate_key(&mut self, kind: NarrationKind, key: &str, values: &[(&str, &dyn Display)]) {
        let text = self.resource::<Catalogue>().text(key, values);
        self.narrate(kind, text);
    }
}

/// As [`NarrateExt::narrate`], with parts that stand out.
pub fn narrate_highlighted(
    world: &mut World,
    kind: NarrationKind,
    text: String,
    highlights: Vec<Highlight>,
) {
    if text.is_empty() {
        return;
    }
    let mut budget = world.get_resource_or_init::<NarrationBudget>();
    let bytes = budget.bytes + size_of::<Narration>() + text.len();
    if bytes <= MAX_TEXT_BYTES {
        budget.bytes = bytes;
        world.write_message(Narration {
            text,
            kind,
            highlights,
        });
        return;
    }
    budget.is_exceeded = true;
    if !std::mem::replace(&mut budget.has_apologised, true) {
        world.write_message(Narration {
            text: world
                .resource::<Catalogue>()
                .text("narration.too_long", &[]),
            kind: NarrationKind::Notice,
            highlights: Vec::new(),
        });
    }
}
