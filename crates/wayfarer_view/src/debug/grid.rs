//! Where the panel and its letters lie in the window.

use bevy::prelude::*;

/// The width of a letter, as a share of its size, in the usual monospaced fonts.
const ADVANCE: f32 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Grid {
    /// In logical pixels, like the rest.
    pub panel: Rect,
    /// The shares of the window's width that it takes at the left and at the right.
    pub covered: (f32, f32),
    pub font_size: f32,
    pub cell: Vec2,
    pub columns: usize,
    pub rows: usize,
}

impl Grid {
    pub fn new(window: Vec2, on_left: bool) -> Self {
        let font_size = (window.y / 52.0)
            .min(window.x / 90.0)
            .round()
            .clamp(11.0, 28.0);
        let cell = Vec2::new(font_size * ADVANCE, (font_size * 1.35).round());
        let width = (window.x * 0.45)
            .clamp(cell.x * 44.0, cell.x * 90.0)
            .round();
        let left = if on_left { 0.0 } else { window.x - width };
        let share = (width / window.x).min(1.0);
        Self {
            covered: if on_left { (share, 0.0) } else { (0.0, share) },
            panel: Rect::new(left, 0.0, left + width, window.y),
            font_size,
            cell,
            // One is a margin on each side.
            columns: (width / cell.x).round() as usize - 2,
            rows: ((window.y / cell.y) as usize).max(12),
        }
    }

    /// The column and row at a place in the window, if that is on the panel.
    pub fn cell_at(&self, place: Vec2) -> Option<(usize, usize)> {
        let cell = (place - self.panel.min) / self.cell - Vec2::X;
        (self.panel.contains(place)).then_some((cell.x as usize, cell.y as usize))
    }
}
