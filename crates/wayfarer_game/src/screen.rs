//! What a view is to show in place of the map while a battle, a shop or the like is open.

use bevy::prelude::*;
use wayfarer_core::Id;
use wayfarer_tiles::{Colour, Medium};

/// A screen of cards behind the open dialogue. It shows while this resource exists.
///
/// It only illustrates: the player answers an ordinary choice, so the same action plays in a
/// terminal. It is not saved, so the action that inserts it does so again when it resumes, and
/// removes it in its cleanup. The latest narration is shown on it.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CardScreen {
    /// A heading.
    pub title: String,
    /// Shown opposite the heading, as the player's money is in a shop.
    pub header_note: String,
    /// The name of a [`Medium::Picture`] that fills the screen.
    pub backdrop: Option<String>,
    /// Large pictures in a row, each over its title and bars, as foes are shown.
    pub large_cards: Vec<Card>,
    /// Panels, as the party is shown.
    pub cards: Vec<Card>,
    /// For each option of the open choice, what to show while it is selected.
    pub hints: Vec<OptionHint>,
    /// The option that the key for going back picks.
    pub back_option: Option<usize>,
}

/// Someone or something on a [`CardScreen`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Card {
    /// Tells it from the others. A view shows by how much its first bar has changed.
    pub id: Id,
    /// Its name.
    pub title: String,
    /// A few words beside that.
    pub subtitle: String,
    /// Its picture.
    pub picture: Option<(Medium, String)>,
    /// Labelled bars.
    pub gauges: Vec<Gauge>,
    /// Labels and their values.
    pub facts: Vec<(String, String)>,
    /// It is this one's turn.
    pub is_active: bool,
    /// It is out of play.
    pub is_faded: bool,
}

/// What goes with one option of a choice on a [`CardScreen`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct OptionHint {
    /// A description.
    pub text: String,
    /// The id of the card that the option points at.
    pub card: Option<Id>,
}

/// A text, perhaps with a bar.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Gauge {
    /// The text.
    pub label: String,
    /// The bar's value, and the value at which it is full.
    pub bar: Option<(f64, f64)>,
    /// The bar's colour, or without a bar the text's. By default, the view's own.
    pub colour: Option<Colour>,
}

impl Gauge {
    /// A bar that is `value` parts of `full`.
    pub fn bar(label: impl Into<String>, value: f64, full: f64, colour: Colour) -> Self {
        Self {
            label: label.into(),
            bar: Some((value, full)),
            colour: Some(colour),
        }
    }
}
