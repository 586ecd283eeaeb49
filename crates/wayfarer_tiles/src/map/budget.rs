//! Bounds on the work that a small file can ask for.

use wayfarer_core::{Diagnostic, FilePlace};

/// How much more some parts of a map may have.
pub(super) struct Budget {
    parts: &'static str,
    limit: usize,
    unit: &'static str,
    spent: usize,
}

impl Budget {
    pub const LAYERS: Self = Self::new("layers", 32 << 20, "tiles");
    pub const COLLISIONS: Self = Self::new("collision shapes", 32 << 20, "tiles");
    pub const TILESETS: Self = Self::new("tilesets", 1 << 20, "tiles");
    /// Each object has a copy of what it takes from its template, tile and class.
    pub const OBJECTS: Self = Self::new("objects", 256 << 20, "bytes of properties and text");

    const fn new(parts: &'static str, limit: usize, unit: &'static str) -> Self {
        Self {
            parts,
            limit,
            unit,
            spent: 0,
        }
    }

    pub fn spend(&mut self, amount: usize, place: &FilePlace) -> Result<(), Diagnostic> {
        self.spent = self.spent.saturating_add(amount);
        if self.spent <= self.limit {
            return Ok(());
        }
        let Self {
            parts, limit, unit, ..
        } = self;
        let message = format!("the map's {parts} have more than {limit} {unit} in all");
        Err(Diagnostic::error("limit", place.clone(), message))
    }
}
