use bevy::prelude::*;
use wayfarer_core::Id;

use crate::{Board, Colour, Tile, map::LayerTile};

/// How the world shows on the current map. It follows from other state, so it is not saved.
///
/// It is marked as changed only when it differs.
#[derive(Resource, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Resource)]
#[non_exhaustive]
pub struct Scenery {
    /// The items that lie about, and the doors that are shut.
    pub props: Vec<Prop>,
    /// How dark it is away from the lights, from 0 by day to 1 in a dark room.
    pub darkness: f32,
    /// What shines in that darkness.
    pub lights: Vec<Light>,
}

/// Something that stands still on a tile.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[non_exhaustive]
pub struct Prop {
    /// The item, or the door's direction.
    pub id: Id,
    /// Where it is. A picture taller than a tile rises from the bottom of this one.
    pub tile: Tile,
    /// What to draw.
    pub look: Look,
}

impl Prop {
    /// One that stands on `tile`.
    pub fn new(id: Id, tile: Tile, look: Look) -> Self {
        Self { id, tile, look }
    }
}

/// What a [`Prop`] looks like.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[non_exhaustive]
pub enum Look {
    /// A tile of the current map: see [`TileMap::picture`](crate::TileMap::picture).
    Tile(LayerTile),
    /// The name of a [`Medium::Item`](crate::Medium::Item).
    Named(String),
}

/// A pool of light.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[non_exhaustive]
pub struct Light {
    /// Its centre.
    pub at: Anchor,
    /// How far it reaches, in tiles.
    pub radius: f32,
    /// Its colour.
    pub colour: Colour,
}

impl Light {
    /// How far a light reaches unless it says otherwise.
    pub const RADIUS: f32 = 3.0;
    /// The colour of a light unless it says otherwise.
    pub const WARM: Colour = Colour([255, 214, 150, 255]);

    /// One that reaches `radius` tiles from `at`.
    pub fn new(at: Anchor, radius: f32, colour: Colour) -> Self {
        Self { at, radius, colour }
    }
}

/// A tile, or wherever a character is.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, Reflect)]
#[non_exhaustive]
pub enum Anchor {
    /// It stays put.
    Tile(Tile),
    /// It moves with this character.
    Character(Id),
}

impl Anchor {
    /// Where it is now, as [`MapCharacter::position`](crate::MapCharacter::position) counts.
    pub fn position(&self, board: &Board) -> Option<Vec2> {
        match self {
            Self::Tile(tile) => Some(tile.as_vec2()),
            Self::Character(id) => board.character(id).map(crate::MapCharacter::position),
        }
    }
}
