//! The objects that are drawn: tiles and texts.

use bevy::prelude::*;

use super::{LayerTile, element::Element};
use crate::Colour;

/// A tile object or a text object, as it is drawn.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decoration {
    /// What it shows.
    pub drawing: Drawing,
    /// Its box before it is turned, in the map's pixels. See [`Tileset::fit`](super::Tileset::fit).
    pub frame: Rect,
    /// The point that it is turned around.
    pub pivot: Vec2,
    /// In radians, clockwise.
    pub rotation: f32,
    /// From 0 to 1.
    pub opacity: f32,
}

impl Decoration {
    /// Where a point of its box is once it is turned.
    pub fn rotate_point(&self, point: Vec2) -> Vec2 {
        self.pivot + Vec2::from_angle(self.rotation).rotate(point - self.pivot)
    }
}

/// What a [`Decoration`] shows.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Drawing {
    /// A tile.
    Tile(LayerTile),
    /// Words.
    Text(MapText),
}

/// The words of a text object, and their style.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapText {
    /// The words.
    pub text: String,
    /// The size of the font, in the map's pixels.
    pub size: f32,
    /// The colour of the letters.
    pub colour: Colour,
    /// Where the text lies in its box, from (0, 0) at the top left to (1, 1).
    pub alignment: Vec2,
    /// Whether its lines are stretched to the width of the box.
    pub justified: bool,
    /// Whether long lines are broken to fit the box.
    pub wraps: bool,
    /// Whether there is a line under it.
    pub underlined: bool,
    /// Whether there is a line through it.
    pub struck_out: bool,
}

impl MapText {
    pub(super) fn read(element: &Element) -> Self {
        let share = |attribute| match element.get(attribute) {
            Some("center") => 0.5,
            Some("right" | "bottom") => 1.0,
            _ => 0.0,
        };
        let flag = |attribute| element.flag(attribute).unwrap_or(false);
        Self {
            text: element.text().into(),
            size: element.number("pixelsize").unwrap_or(16.0),
            colour: element.colour("color").unwrap_or(Colour::BLACK),
            alignment: Vec2::new(share("halign"), share("valign")),
            justified: element.get("halign") == Some("justify"),
            wraps: flag("wrap"),
            underlined: flag("underline"),
            struck_out: flag("strikeout"),
        }
    }
}
