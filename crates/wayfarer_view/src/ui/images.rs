//! The pictures that panels show, by their names in a game.

use bevy::{ecs::system::SystemParam, platform::collections::HashMap, prelude::*};
use wayfarer_tiles::{Media, Medium};

use crate::map::load_crisp;

#[derive(SystemParam)]
pub(crate) struct Images<'w, 's> {
    server: Res<'w, AssetServer>,
    media: Res<'w, Media>,
    loaded: Res<'w, Assets<Image>>,
    /// They stay loaded, so that one which comes again does not flicker.
    kept: Local<'s, HashMap<(Medium, String), Handle<Image>>>,
}

/// A picture that has loaded.
#[derive(Clone, PartialEq)]
pub(crate) struct Loaded {
    pub image: Handle<Image>,
    pub size: Vec2,
}

impl Images<'_, '_> {
    /// `None` until it has loaded, and if it cannot be.
    pub fn get(&mut self, medium: Medium, name: &str) -> Option<Loaded> {
        if self.media.is_changed() {
            self.kept
                .retain(|(medium, name), it| it.path() == Some(&self.media.path(*medium, name)));
        }
        let load = || load_crisp(&self.server, &self.media.path(medium, name));
        let image = self
            .kept
            .entry((medium, name.into()))
            .or_insert_with(load)
            .clone();
        Some(Loaded {
            size: self.loaded.get(&image)?.size_f32(),
            image,
        })
    }
}

impl Loaded {
    /// The picture at `zoom` times its size, or as large as fits `room`. Pixel art stays even, since
    /// it is enlarged only by whole numbers.
    pub fn fitted(&self, zoom: f32, room: Vec2) -> (Node, ImageNode) {
        let zoom = zoom.min((room / self.size).min_element());
        let size = self.size * if zoom >= 1.0 { zoom.floor() } else { zoom };
        let node = Node {
            width: px(size.x),
            height: px(size.y),
            flex_shrink: 0.0,
            ..default()
        };
        (node, ImageNode::new(self.image.clone()))
    }
}
