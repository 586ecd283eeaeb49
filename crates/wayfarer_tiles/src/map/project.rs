//! A Tiled project's classes. A map holds only the values that differ from their defaults.

use bevy::platform::collections::HashMap;
use wayfarer_core::Id;

use super::{Properties, cache::TiledFile};

/// The name of the project, in the game's folder.
pub const PROJECT_FILE: &str = "game.tiled-project";

/// The members of each class, with their defaults.
#[derive(Default)]
pub(super) struct Classes(HashMap<Id, Properties>);

impl Classes {
    pub fn read(project: &TiledFile) -> Self {
        let classes = project.root.all("class").filter_map(|class| {
            Some((
                Id::new(class.filled("name")?),
                Properties::read(class, &project.path),
            ))
        });
        Self(classes.collect())
    }

    /// The properties of something of this class, with the defaults of those that it leaves out.
    pub fn complete(&self, mut properties: Properties, class: Option<&str>) -> Properties {
        let defaults = |class: &str| self.0.get(&Id::new(class));
        if let Some(defaults) = class.and_then(defaults) {
            properties.take_defaults(defaults);
        }
        for (class, members) in properties.classes_mut() {
            if let Some(defaults) = defaults(class) {
                members.take_defaults(defaults);
            }
        }
        properties
    }
}
