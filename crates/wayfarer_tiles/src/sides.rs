use wayfarer_core::Heading;

/// Some of a tile's four sides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sides(u8);

impl Sides {
    /// No side.
    pub const NONE: Self = Self(0);
    /// Every side.
    pub const ALL: Self = Self(0b1111);

    /// Whether `side` is among them.
    pub fn has(self, side: Heading) -> bool {
        self.0 & (1 << side as u8) != 0
    }

    /// These and `side`.
    #[must_use]
    pub fn with(self, side: Heading) -> Self {
        Self(self.0 | (1 << side as u8))
    }

    /// Each of them.
    pub fn iter(self) -> impl Iterator<Item = Heading> {
        Heading::ALL.into_iter().filter(move |&side| self.has(side))
    }

    pub(crate) fn others(self) -> Self {
        Self(!self.0 & Self::ALL.0)
    }
}

impl From<Heading> for Sides {
    fn from(side: Heading) -> Self {
        Self::NONE.with(side)
    }
}
