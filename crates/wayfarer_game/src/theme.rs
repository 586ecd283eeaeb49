//! The `theme` of a game file. It is read here, so that a game checks alike with or without a view.

use std::{fmt::Display, num::NonZeroU8, path::Path};

use serde::{Deserialize, Deserializer, de::Error};
use wayfarer_tiles::Colour;

/// How a game's file asks a view to look. What it leaves out is up to the view.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ThemeDef {
    /// A TrueType or OpenType font for the game's words, as a path from the game file.
    #[serde(deserialize_with = "font")]
    pub font: Option<String>,
    /// A picture for the title screen, as a path from the game file.
    #[serde(deserialize_with = "picture")]
    pub title_image: Option<String>,
    /// Multiplies the size of text and panels.
    #[serde(deserialize_with = "positive")]
    pub text_scale: Option<f32>,
    /// How fast dialogue appears.
    #[serde(deserialize_with = "positive")]
    pub letters_per_second: Option<f32>,
    /// The lines in one page of the dialogue box.
    pub dialogue_lines: Option<NonZeroU8>,
    /// The fewest tiles to show along the window's shorter side.
    #[serde(deserialize_with = "positive")]
    pub tiles_high: Option<f32>,
    /// Behind text, and around a small map.
    #[serde(deserialize_with = "colour")]
    pub background: Option<Colour>,
    /// Inside boxes and menus.
    #[serde(deserialize_with = "colour")]
    pub panel: Option<Colour>,
    /// Around boxes and menus.
    #[serde(deserialize_with = "colour")]
    pub border: Option<Colour>,
    /// Ordinary text.
    #[serde(deserialize_with = "colour")]
    pub text: Option<Colour>,
    /// Hints and notices.
    #[serde(deserialize_with = "colour")]
    pub dim: Option<Colour>,
    /// Headings, speakers and the selected row.
    #[serde(deserialize_with = "colour")]
    pub accent: Option<Colour>,
    /// Errors, fights and defeat.
    #[serde(deserialize_with = "colour")]
    pub danger: Option<Colour>,
    /// The light on a map at night.
    #[serde(deserialize_with = "colour")]
    pub night: Option<Colour>,
    /// The light on the map of a dark room.
    #[serde(deserialize_with = "colour")]
    pub darkness: Option<Colour>,
}

pub(crate) fn colour<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Colour>, D::Error> {
    checked(from, "a colour such as `#f4c46a`", |text: &String| {
        Colour::parse(text.trim())
    })
}

fn positive<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f32>, D::Error> {
    checked(from, "a number above 0", |&number: &f32| {
        (number > 0.0).then_some(number)
    })
}

fn font<'de, D: Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    checked(from, "a `.ttf` or `.otf` file", |path: &String| {
        let path = path.trim().replace('\\', "/");
        let is = |extension| path.to_lowercase().ends_with(extension);
        (is(".ttf") || is(".otf")).then_some(path)
    })
}

fn picture<'de, D: Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    checked(from, "a file such as `title.png`", |path: &String| {
        let path = path.trim().replace('\\', "/");
        Path::new(&path).extension().is_some().then_some(path)
    })
}

fn checked<'de, D: Deserializer<'de>, W: Deserialize<'de> + Display, T>(
    from: D,
    expected: &str,
    read: impl Fn(&W) -> Option<T>,
) -> Result<Option<T>, D::Error> {
    let refuse = |found: &W| D::Error::custom(format!("expected {expected}, found `{found}`"));
    let written = Option::<W>::deserialize(from)?;
    (written.map(|written| read(&written).ok_or_else(|| refuse(&written)))).transpose()
}
