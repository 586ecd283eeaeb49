use std::time::Duration;

use bevy::prelude::*;
use wayfarer_core::{Diagnostic, Diagnostics, FilePlace, Id, internal::nearest};

use super::{Decoration, LayerTile, Properties, TileMap};
use crate::{Anchor, Area, Habit, Light, MapCharacter, Tile};

/// Each class, with the properties that it takes.
const CLASSES: [(&str, &[&str]); 8] = [
    ("collision", &[]),
    ("start", &["facing"]),
    ("event", &["act1", "cond1", "trigger", "once", "background"]),
    (
        "character",
        &[
            "sprite",
            "facing",
            "speed",
            "wander",
            "range",
            "animate",
            "walk_through",
            "chase_within",
            "act1",
            "cond1",
            "once",
            "background",
        ],
    ),
    ("door", &["direction", "to", "x", "y", "facing"]),
    ("item", &["sprite", "solid"]),
    (
        "monster",
        &[
            "sprite",
            "facing",
            "speed",
            "wander",
            "range",
            "animate",
            "walk_through",
            "chase_within",
        ],
    ),
    ("light", &["radius", "colour", "color"]),
];

/// How far a wanderer strays unless it says otherwise.
const RANGE: u16 = 3;

/// Far off any map, in tiles, but near enough for sums of columns and rows not to overflow.
pub(super) const FAR: Vec2 = Vec2::splat(1e8);

/// An object with a class or a behaviour.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MapObject {
    /// The number that Tiled gave it, which stays the same across edits.
    pub number: u32,
    /// Its name, which may be empty.
    pub name: Id,
    /// Its class.
    pub class: Id,
    /// The tiles that it covers, at least one.
    pub area: Area,
    /// The tile that it is drawn as.
    pub picture: Option<LayerTile>,
    /// How Tiled draws it, if it is a tile or a text. The offset of its layer is included.
    pub decoration: Option<Decoration>,
    /// Its `sprite`, as a name for [`Media`](crate::Media). A file is given from the game's folder.
    pub sprite: Option<String>,
    /// Its properties, with those of its template, its tile and its class.
    pub properties: Properties,
    /// Where it is written.
    pub place: FilePlace,
}

impl MapObject {
    /// The tile that it stands on: the middle of its bottom row.
    pub fn tile(&self) -> Tile {
        Tile::new(self.area.min.x.midpoint(self.area.max.x), self.area.max.y)
    }
}

/// Makes characters of objects.
#[easy_ext::ext(MapObjectInternals)]
pub impl MapObject {
    /// The object as someone who stands on the map.
    fn to_character(&self, problems: &mut Diagnostics) -> MapCharacter {
        let properties = &self.properties;
        let mut character = MapCharacter::new(&self.name, self.tile());
        character.facing = properties.get("facing", problems).unwrap_or_default();
        if let Some(written) = properties.get("sprite", problems) {
            character.sprite = self.sprite.clone().unwrap_or(written);
        }
        if let Some(speed) = properties.get("speed", problems) {
            character.speed = speed;
        }
        character.walk_through = properties.is_true("walk_through");
        character.set_animated(properties.get("animate", problems));
        let range = properties.get("range", problems).unwrap_or(RANGE);
        let period = properties.get::<Duration>("wander", problems);
        if let Some(period) = period.filter(|period| !period.is_zero()) {
            let area = Some(Area::around(self.tile(), range));
            character.set_habit(Habit::Wander { period, area });
        }
        character
    }
}

/// The whole tiles that a box, in tiles, most nearly is.
pub(super) fn nearest_area(bounds: Rect) -> Area {
    let bounds = Rect::from_corners(bounds.min.clamp(-FAR, FAR), bounds.max.clamp(-FAR, FAR));
    let size = bounds.size().round().max(Vec2::ONE);
    let min = (bounds.center() - size / 2.0 + 0.5).floor();
    let min = Tile::new(min.x as i32, min.y as i32);
    Area::sized(min, size.x as i32, size.y as i32)
}

/// Checks an object and adds it to the map.
pub(super) fn add(map: &mut TileMap, object: MapObject) {
    let MapObject {
        name,
        class,
        properties,
        place,
        ..
    } = &object;
    let problems = &mut map.problems;
    let Some((_, known)) = CLASSES.iter().find(|(known, _)| class == known) else {
        if let Some(meant) = nearest(class, CLASSES.map(|(class, _)| class)) {
            let message = format!("an object of class `{class}` does nothing");
            let problem = Diagnostic::warning("unknown-class", place.clone(), message);
            problems.push(problem.with_help(format!("did you mean `{meant}`?")));
        }
        properties.warn_of_slips(&["behaviour1"], problems);
        return map.objects.push(object);
    };
    properties.warn_of_slips(&[known, &["behaviour1"][..]].concat(), problems);
    let error = |code, message: String| Diagnostic::error(code, place.clone(), message);
    let (tile, whole) = (object.tile(), map.grid.area());
    let is_off = match class.as_str() {
        // Its area may not matter, as for an `Enter` event kept in the margin.
        "event" => false,
        "door" => object.area.within(whole).is_empty(),
        _ => !whole.contains(tile),
    };
    if is_off {
        let what = if name.is_empty() {
            format!("this {class}")
        } else {
            format!("the {class} `{name}`")
        };
        let problem = error("off-map", format!("{what} is off the map, at {tile}"));
        problems.push(problem.with_help(format!("its tiles run from 0,0 to {}", whole.max)));
    }
    match class.as_str() {
        "character" | "item" | "monster" if name.is_empty() => {
            return problems.push(error(
                "bad-map",
                format!("this {class} needs its id as a name"),
            ));
        }
        "character" if name == "player" => {
            let problem = error("repeated", "the player is not a `character` object".into());
            return problems.push(problem.with_help("give it the class `start`"));
        }
        "character" if map.characters.iter().any(|other| other.id() == name) => {
            let message = format!("this map already has the character `{name}`");
            return problems.push(error("repeated", message));
        }
        "character" => map.characters.push(object.to_character(problems)),
        "start" if map.start.is_some() => {
            problems.push(error("repeated", "this map already has a start".into()));
        }
        "start" => map.start = Some((tile, properties.get("facing", problems))),
        "light" => map.lights.push(Light {
            at: Anchor::Tile(Tile::new(tile.x, object.area.min.y.midpoint(tile.y))),
            radius: properties.get("radius", problems).unwrap_or(Light::RADIUS),
            colour: (properties.get("colour", problems))
                .or_else(|| properties.get("color", problems))
                .unwrap_or(Light::WARM),
        }),
        _ => {}
    }
    map.objects.push(object);
}

/// Whether objects of this class mean something to Wayfarer itself.
pub fn is_built_in_class(class: &str) -> bool {
    class.starts_with("collision") || CLASSES.iter().any(|(known, _)| *known == class)
}

/// Whether the rules decide if an object of this class is seen, so that its tile is no decoration.
pub(super) fn is_drawn_by_rules(class: &str) -> bool {
    matches!(class, "start" | "character" | "door" | "item" | "monster")
}
