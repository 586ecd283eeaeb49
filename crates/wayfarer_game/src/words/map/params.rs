//! The types of parameter that the words for maps take.

use bevy::prelude::*;
use wayfarer_core::{Diagnostic, Heading, Id};
use wayfarer_events::{
    internal::{Args, Signature},
    params::{Param, Params, Resolver},
    summary::Mention,
};
use wayfarer_tiles::{Area, Colour, Medium, Tile};

use crate::maps::mentions::{Axis, OnMap};

/// The id of a character that the line creates.
#[derive(Deref)]
pub(super) struct NewId(Id);

impl Param for NewId {
    fn kind() -> String {
        "name".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        resolver.note(Mention::Creates(text.into()));
        Ok(Self(text.into()))
    }
}

/// The name of a layer or group.
#[derive(Deref)]
pub(super) struct LayerName(Id);

impl Param for LayerName {
    fn kind() -> String {
        "layer".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        OnMap::Layer(text.into()).note(resolver);
        Ok(Self(text.into()))
    }
}

macro_rules! coordinates {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy)]
        pub(super) struct $name(i32);

        impl Param for $name {
            fn kind() -> String {
                i32::kind()
            }

            fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
                let at = i32::parse(text, resolver)?;
                OnMap::Coordinate(Axis::$name, at).note(resolver);
                Ok(Self(at))
            }
        }
    )*};
}

coordinates!(Column, Row);

pub(super) fn tile(x: Column, y: Row) -> Tile {
    Tile::new(x.0, y.0)
}

#[derive(Clone, Copy)]
pub(super) struct Direction(pub Heading);

impl Param for Direction {
    fn kind() -> String {
        "up|down|left|right".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        Heading::named(text).map(Self).ok_or_else(|| {
            let message = format!("expected `up`, `down`, `left` or `right`, found `{text}`");
            (resolver.error(message)).suggest(text, ["up", "down", "left", "right"])
        })
    }
}

/// `up`, or `up 3`.
pub(super) struct Move(Heading, u16);

impl Move {
    pub fn runs(moves: &[Self]) -> Vec<(Heading, u16)> {
        moves.iter().map(|it| (it.0, it.1)).collect()
    }

    pub fn steps(moves: &[Self]) -> impl Iterator<Item = Heading> {
        (moves.iter()).flat_map(|&Self(heading, count)| std::iter::repeat_n(heading, count.into()))
    }
}

impl Param for Move {
    fn kind() -> String {
        "move".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        let (direction, count) = text.split_once(char::is_whitespace).unwrap_or((text, "1"));
        let Direction(heading) = Direction::parse(direction, resolver)?;
        Ok(Self(heading, u16::parse(count.trim(), resolver)?))
    }
}

macro_rules! file_names {
    ($($name:ident: $medium:ident),*) => {$(
        /// The name of a picture or sound. Unlike an id, it keeps its letter case, as files do.
        #[derive(Deref)]
        pub(super) struct $name(String);

        impl Param for $name {
            fn kind() -> String {
                "file".into()
            }

            fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
                OnMap::Shows(Medium::$medium, text.into()).note(resolver);
                Ok(Self(text.into()))
            }
        }
    )*};
}

file_names!(
    SpriteName: Sprite, EmoteName: Emote, AnimationName: Animation, MusicName: Music,
    SoundName: Sound, PictureName: Picture
);

#[derive(Clone, Copy)]
pub(super) struct Hue(pub Colour);

impl Param for Hue {
    fn kind() -> String {
        "colour".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        Colour::parse(text).map(Self).ok_or_else(|| {
            resolver.error(format!(
                "expected a colour such as `#ffd696` or `0:0:80:96`, found `{text}`"
            ))
        })
    }
}

/// A number from 0 to `MAX`.
#[derive(Clone, Copy)]
pub(super) struct UpTo<const MAX: u16>(pub f32);

impl<const MAX: u16> Param for UpTo<MAX> {
    fn kind() -> String {
        f32::kind()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        let number = text
            .parse()
            .ok()
            .filter(|it| (0.0..=f32::from(MAX)).contains(it));
        let refuse =
            || resolver.error(format!("expected a number from 0 to {MAX}, found `{text}`"));
        number.map(Self).ok_or_else(refuse)
    }
}

/// The parameters of a word that is about its event's area.
pub(super) trait AboutArea: Params {
    /// Whether it is about the tile that someone faces, and not the one underfoot.
    const IS_FACED: bool = false;

    /// Whether it could never hold in an event without one.
    fn needs_area(&self) -> bool {
        true
    }
}

/// A word's parameters, with the area of its event.
#[derive(Deref)]
pub(super) struct InArea<P> {
    #[deref]
    params: P,
    pub area: Option<Area>,
}

impl<P> InArea<P> {
    pub fn covers(&self, tile: Tile) -> bool {
        self.area.is_some_and(|area| area.contains(tile))
    }
}

impl<P: AboutArea> Params for InArea<P> {
    fn signature() -> Signature {
        P::signature()
    }

    fn parse(args: &mut Args<'_>, resolver: &mut Resolver<'_>) -> Option<Self> {
        let place = resolver.place();
        let params = P::parse(args, resolver)?;
        let area = resolver.area();
        // Those that can do without an area still keep to it, unless they look at a label instead.
        let is_used = params.needs_area() || (area.is_some() && !P::IS_FACED);
        match area.filter(|area| !area.is_empty()) {
            _ if !is_used => {}
            Some(area) => {
                let is_faced = P::IS_FACED;
                OnMap::Area { area, is_faced }.note(resolver);
            }
            None => {
                let message = "this is about its event's area, and the event has none";
                let problem = Diagnostic::warning("no-area", place, message);
                resolver.report(problem.with_help(match area {
                    Some(_) => "its `width` and `height` must be at least 1",
                    None => "add one, as in `area: (x: 3, y: 4)`",
                }));
            }
        }
        Some(Self { params, area })
    }
}
