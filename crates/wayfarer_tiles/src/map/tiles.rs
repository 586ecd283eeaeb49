//! What a tileset says of its tiles, beside their pictures.

use std::collections::BTreeMap;

use bevy::{asset::AssetPath, prelude::*};
use wayfarer_core::{Diagnostic, Diagnostics, Id};

use super::{
    Properties, Tileset, collision::Rules, element::Element, files::Files, instance::Instance,
};

/// The pictures and rules of one tileset.
pub(super) struct Tiles {
    pub pictures: Tileset,
    /// The tiles of which it says anything.
    pub described: BTreeMap<u32, TileInfo>,
    /// The point of a tile object's box that its position names.
    pub anchor: Vec2,
    /// The keys and surfaces that the rules name.
    pub labels: Vec<Id>,
    pub problems: Diagnostics,
}

pub(super) struct TileInfo {
    pub class: Option<String>,
    /// Without the defaults of its class, since an object may have another.
    pub properties: Properties,
    pub rules: Rules,
}

impl Tiles {
    /// `file` is the one that `element` is in.
    pub fn read(element: &Element, file: &AssetPath<'static>, files: &Files<'_>) -> Self {
        let (mut described, mut problems) = (BTreeMap::new(), Diagnostics::default());
        let pictures = Tileset::read(element, file, files, &mut problems);
        for tile in element.all("tile") {
            let properties = Properties::read(tile, file);
            let with_defaults = files.classes.complete(properties.clone(), tile.class());
            let mut rules = Rules::read(&with_defaults, &mut problems);
            for shape in tile.all("objectgroup").flat_map(|it| it.all("object")) {
                rules.add_shape(&Instance::new(shape, file, files));
            }
            let info = TileInfo {
                class: tile.class().map(Into::into),
                properties,
                rules,
            };
            described.insert(tile.number("id").unwrap_or(0), info);
            for frame in tile.all("animation").flat_map(|it| it.all("frame")) {
                let id = frame.number("tileid").unwrap_or_default();
                if pictures.picture(id).is_none() {
                    let message = format!("the tileset `{}` has no tile {id}", pictures.name);
                    let place = frame.place_of("tileid");
                    problems.push(Diagnostic::error("unknown-tile", place, message));
                }
            }
        }
        let labels = described.values().flat_map(|it| it.rules.labels());
        let mut labels: Vec<_> = labels.cloned().collect();
        labels.sort_unstable();
        labels.dedup();
        Self {
            pictures,
            described,
            anchor: anchor(element.get("objectalignment").unwrap_or_default()),
            labels,
            problems,
        }
    }
}

fn anchor(alignment: &str) -> Vec2 {
    let x = match alignment {
        "top" | "center" | "bottom" => 0.5,
        "topright" | "right" | "bottomright" => 1.0,
        _ => 0.0,
    };
    let y = match alignment {
        "topleft" | "top" | "topright" => 0.0,
        "left" | "center" | "right" => 0.5,
        _ => 1.0,
    };
    Vec2::new(x, y)
}
