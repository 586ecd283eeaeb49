//! Places and directions on a map.

use std::fmt;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// A square of a map, counted from 0,0 at the top left.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Reflect,
)]
pub struct Tile {
    /// The column.
    pub x: i32,
    /// The row.
    pub y: i32,
}

impl Tile {
    /// The tile in column `x` and row `y`.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The next tile in this direction.
    #[must_use]
    pub fn step(self, heading: Heading) -> Self {
        let by = heading.offset();
        Self::new(self.x.saturating_add(by.x), self.y.saturating_add(by.y))
    }

    /// How many steps apart two tiles are on open ground.
    pub fn distance(self, other: Self) -> u32 {
        (self.x.abs_diff(other.x)).saturating_add(self.y.abs_diff(other.y))
    }

    /// The direction that points most nearly at `other`. A tie goes to up or down.
    pub fn towards(self, other: Self) -> Option<Heading> {
        let across = self.x.abs_diff(other.x) > self.y.abs_diff(other.y);
        (self != other).then_some(match across {
            true if other.x < self.x => Heading::Left,
            true => Heading::Right,
            false if other.y < self.y => Heading::Up,
            false => Heading::Down,
        })
    }

    /// Its column and row.
    pub fn as_vec2(self) -> Vec2 {
        Vec2::new(self.x as f32, self.y as f32)
    }
}

impl From<(i32, i32)> for Tile {
    fn from((x, y): (i32, i32)) -> Self {
        Self { x, y }
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

/// A box of tiles, with both corners included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Reflect)]
pub struct Area {
    /// The top left tile.
    pub min: Tile,
    /// The bottom right tile.
    pub max: Tile,
}

impl Area {
    /// The box with its top left at `min`. It is empty if it has no width or height.
    pub fn sized(min: Tile, width: i32, height: i32) -> Self {
        let last = |first: i32, count: i32| first.saturating_add(count).saturating_sub(1);
        let max = Tile::new(last(min.x, width), last(min.y, height));
        Self { min, max }
    }

    /// The box with these opposite corners.
    pub fn between(a: Tile, b: Tile) -> Self {
        Self {
            min: Tile::new(a.x.min(b.x), a.y.min(b.y)),
            max: Tile::new(a.x.max(b.x), a.y.max(b.y)),
        }
    }

    /// The box that reaches `range` tiles from `centre` each way.
    pub fn around(centre: Tile, range: u16) -> Self {
        let shifted = |by: i32| Tile::new(centre.x.saturating_add(by), centre.y.saturating_add(by));
        Self::between(shifted(-i32::from(range)), shifted(range.into()))
    }

    /// Whether `tile` is inside.
    pub fn contains(self, tile: Tile) -> bool {
        (self.min.x..=self.max.x).contains(&tile.x) && (self.min.y..=self.max.y).contains(&tile.y)
    }

    /// How many steps `tile` is from the nearest tile inside.
    pub fn distance(self, tile: Tile) -> u32 {
        let x = tile.x.max(self.min.x).min(self.max.x);
        tile.distance(Tile::new(x, tile.y.max(self.min.y).min(self.max.y)))
    }

    /// Whether it has no tiles.
    pub fn is_empty(self) -> bool {
        self.max.x < self.min.x || self.max.y < self.min.y
    }

    /// The tiles that are in both boxes.
    #[must_use]
    pub fn within(self, other: Self) -> Self {
        Self {
            min: Tile::new(self.min.x.max(other.min.x), self.min.y.max(other.min.y)),
            max: Tile::new(self.max.x.min(other.max.x), self.max.y.min(other.max.y)),
        }
    }

    /// Its tiles, row by row.
    pub fn tiles(self) -> impl Iterator<Item = Tile> {
        let row = move |y| (self.min.x..=self.max.x).map(move |x| Tile::new(x, y));
        (self.min.y..=self.max.y).flat_map(row)
    }
}

/// A way to face or step on a map, as the screen shows it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Reflect)]
pub enum Heading {
    /// Towards row 0.
    Up,
    /// Towards the viewer.
    #[default]
    Down,
    /// Towards column 0.
    Left,
    /// Away from column 0.
    Right,
}

impl Heading {
    /// All four, in the order of a character sheet's rows.
    pub const ALL: [Self; 4] = [Self::Down, Self::Left, Self::Right, Self::Up];

    /// One step, with rows counted downwards.
    pub fn offset(self) -> IVec2 {
        match self {
            Self::Up => IVec2::NEG_Y,
            Self::Down => IVec2::Y,
            Self::Left => IVec2::NEG_X,
            Self::Right => IVec2::X,
        }
    }

    /// The other way.
    #[must_use]
    pub fn opposite(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Down => Self::Up,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }

    /// Reads `up`, `down`, `left` or `right`, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        let mut named = ["down", "left", "right", "up"].into_iter().zip(Self::ALL);
        named.find_map(|(word, heading)| name.trim().eq_ignore_ascii_case(word).then_some(heading))
    }
}
