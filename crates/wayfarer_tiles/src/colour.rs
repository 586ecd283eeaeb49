use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};

/// Red, green, blue and opacity, in sRGB.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Reflect)]
pub struct Colour(pub [u8; 4]);

impl Colour {
    /// Opaque black.
    pub const BLACK: Self = Self([0, 0, 0, 255]);
    /// Opaque white.
    pub const WHITE: Self = Self([255; 4]);

    /// Reads `#rrggbb`, `#rrggbbaa`, `r:g:b`, `r:g:b:a`, `black` or `white`.
    pub fn parse(text: &str) -> Option<Self> {
        wayfarer_core::internal::parse_colour(text).map(Self)
    }

    /// Whether it hides nothing.
    pub fn is_clear(self) -> bool {
        self.0[3] == 0
    }

    /// The same hue with no opacity.
    #[must_use]
    pub fn clear(self) -> Self {
        let [red, green, blue, _] = self.0;
        Self([red, green, blue, 0])
    }

    /// The colour `amount` of the way to `other`. A clear end takes the hue of the other.
    pub(crate) fn mix(self, other: Self, amount: f32) -> Self {
        let from = if self.is_clear() { other.clear() } else { self };
        let to = if other.is_clear() {
            from.clear()
        } else {
            other
        };
        Self(std::array::from_fn(|channel| {
            let (from, to) = (f32::from(from.0[channel]), f32::from(to.0[channel]));
            (from + (to - from) * amount).round() as u8
        }))
    }

    pub(crate) fn multiply(self, other: Self) -> Self {
        Self(std::array::from_fn(|channel| {
            (u16::from(self.0[channel]) * u16::from(other.0[channel]) / 255) as u8
        }))
    }

    /// Reads `#rrggbb` or `#aarrggbb`, with or without the `#`.
    pub(crate) fn from_tiled(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#').unwrap_or(text);
        let mut colour = Self::parse(&format!("#{digits}"))?;
        if digits.len() == 8 {
            colour.0.rotate_left(1);
        }
        Some(colour)
    }
}
