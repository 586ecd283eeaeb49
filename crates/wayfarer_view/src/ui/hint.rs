//! One line of help in a corner of the map.

use std::sync::Arc;

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    Canvas, Layer, Look,
    placing::{Place, Side, Subjects},
};

const TEXT_SIZE: f32 = 0.8;

#[derive(SystemParam)]
pub(crate) struct Hint<'w, 's> {
    canvas: Canvas<'w, 's, (Place, Arc<str>)>,
    subjects: Res<'w, Subjects>,
    shown: Local<'s, Option<(Place, Arc<str>)>>,
}

impl Hint<'_, '_> {
    /// Shows the line while it `is_wanted`, unless `text` makes an empty one.
    pub fn show(&mut self, look: &Look, is_wanted: bool, text: impl FnOnce() -> String) {
        let places = [Side::Right, Side::Left].map(Place::bottom);
        if !is_wanted {
            *self.shown = None;
        } else if self.shown.is_none() || look.is_changed() {
            *self.shown = Some((places[0], text().into()));
        }
        if let Some((place, text)) = &mut *self.shown {
            let size = look.guess_size([&**text], TEXT_SIZE, f32::INFINITY);
            *place = self.subjects.clearest(size, Some(*place), places);
        }
        let shown = self.shown.clone().filter(|(_, text)| !text.is_empty());
        self.canvas
            .show(look, Layer::Corner, shown, |root, (place, text)| {
                let label = look.label(Node::DEFAULT, text, TEXT_SIZE, look.theme.text);
                root.spawn((place.screen(look), children![label]));
            });
    }
}
