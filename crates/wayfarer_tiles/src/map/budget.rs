//! Bounds on the work that a small file can ask for.

use wayfarer_core::{Diagnostic, FilePlace};

/// How many more tiles some part of a map may have.
pub(super) struct Budget {
    parts: &'static str,
    limit: usize,
    spent: usize,
}

impl Budget {
    pub const LAYERS: Self = Self::new("layers", 32 << 20);
    pub const COLLISIONS: Self = Self::new("collision shapes", 32 << 20);
    pub const TILESETS: Self = Self::new("tilesets", 1 << 20);

    const fn new(parts: &'static str, limit: usize) -> Self {
        Self {
            parts,
            limit,
            spent: 0,
        }
    }

    pub fn spend(&mut self, tiles: usize, place: &FilePlace) -> Result<(), Diagnostic> {
        self.spent = self.spent.saturating_add(tiles);
        if self.spent <= self.limit {
            return Ok(());
        }
        let Self { parts, limit, .. } = self;
        let message = format!("the map's {parts} have more than {limit} tiles in all");
        Err(Diagnostic::error("limit", place.clone(), message))
    }
}
