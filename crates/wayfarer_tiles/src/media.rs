use std::path::Path;

use bevy::{asset::AssetPath, prelude::*};

use crate::internal::beside;

/// Finds the file that a script or map means by the name of a picture or sound.
#[derive(Resource, Clone, Debug, Default)]
#[non_exhaustive]
pub struct Media {
    /// Names are paths from this file's folder. By default, from the assets folder.
    pub game_file: AssetPath<'static>,
}

/// What a name stands for, which decides the folder and extension of a bare one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Medium {
    /// `sprites/NAME.png`: 4 rows (down, left, right, up) of 4 frames.
    Sprite,
    /// `items/NAME.png`.
    Item,
    /// `emotes/NAME.png`.
    Emote,
    /// `animations/NAME.png`: square frames in a row.
    Animation,
    /// `music/NAME.ogg`.
    Music,
    /// `sounds/NAME.ogg`.
    Sound,
    /// `portraits/NAME.png`.
    Portrait,
    /// `pictures/NAME.png`.
    Picture,
}

impl Media {
    /// Finds files from the folder of `game_file`.
    pub fn new(game_file: impl Into<AssetPath<'static>>) -> Self {
        let game_file = game_file.into();
        Self { game_file }
    }

    /// The file for `name`. One with an extension is a path from the game file.
    pub fn path(&self, medium: Medium, name: &str) -> AssetPath<'static> {
        let (folder, extension) = match medium {
            _ if Path::new(name).extension().is_some() => return beside(&self.game_file, name),
            Medium::Sprite => ("sprites", "png"),
            Medium::Item => ("items", "png"),
            Medium::Emote => ("emotes", "png"),
            Medium::Animation => ("animations", "png"),
            Medium::Portrait => ("portraits", "png"),
            Medium::Picture => ("pictures", "png"),
            Medium::Music => ("music", "ogg"),
            Medium::Sound => ("sounds", "ogg"),
        };
        beside(&self.game_file, &format!("{folder}/{name}.{extension}"))
    }
}
