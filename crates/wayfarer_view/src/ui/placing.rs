//! Keeps panels off whatever the player is meant to be looking at.

use bevy::prelude::*;

use super::{Look, cover};

/// A place along the top or bottom of the window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Place {
    pub at_top: bool,
    pub side: Side,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Side {
    Left,
    Middle,
    Right,
}

impl Place {
    pub const fn bottom(side: Side) -> Self {
        Self {
            at_top: false,
            side,
        }
    }

    /// What a panel of `size` covers when it is put in this place of `area`.
    pub fn rect(self, area: Rect, size: Vec2) -> Rect {
        let across = match self.side {
            Side::Left => 0.0,
            Side::Middle => 0.5,
            Side::Right => 1.0,
        };
        let share = Vec2::new(across, if self.at_top { 0.0 } else { 1.0 });
        let corner = area.min + (area.size() - size) * share;
        Rect::from_corners(corner, corner + size)
    }

    /// How a column puts its children on this side.
    pub fn alignment(self) -> AlignItems {
        match self.side {
            Side::Left => AlignItems::Start,
            Side::Middle => AlignItems::Center,
            Side::Right => AlignItems::End,
        }
    }

    /// A node that covers the window, and has its children in this place.
    pub fn screen(self, look: &Look) -> Node {
        Node {
            padding: look.pad(0.6, 0.6),
            align_items: self.alignment(),
            justify_content: if self.at_top {
                JustifyContent::Start
            } else {
                JustifyContent::End
            },
            ..cover()
        }
    }
}

/// Marks a panel that the others avoid if they can.
#[derive(Component)]
pub(crate) struct KeepClear;

/// What the scene on the map is about, in the window's logical pixels.
#[derive(Resource, Default)]
pub(crate) struct Subjects {
    pub window: Rect,
    /// Each with how much it matters.
    pub areas: Vec<(Rect, f32)>,
}

impl Subjects {
    /// How much it would matter if `panel` were covered.
    pub fn hidden_by(&self, panel: Rect) -> f32 {
        let area = |rect: Rect| rect.size().element_product();
        let hidden = |&(subject, weight): &(Rect, f32)| {
            weight * area(subject.intersect(panel)) / area(subject).max(1.0)
        };
        self.areas.iter().map(hidden).sum()
    }

    /// Which of `places` a panel of `size` hides least in. It leaves `current` only for a better one.
    pub fn clearest(
        &self,
        size: Vec2,
        current: Option<Place>,
        places: impl IntoIterator<Item = Place, IntoIter: Clone>,
    ) -> Place {
        let places = places.into_iter();
        let current = current.filter(|&current| places.clone().any(|place| place == current));
        cheapest(current.into_iter().chain(places), |place| {
            self.hidden_by(place.rect(self.window, size))
        })
    }
}

/// The first of the places that cost least.
pub(crate) fn cheapest(places: impl Iterator<Item = Place>, cost: impl Fn(Place) -> f32) -> Place {
    let best = places.min_by(|&a, &b| cost(a).total_cmp(&cost(b)));
    best.expect("a panel has at least one place")
}
