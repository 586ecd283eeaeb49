//! What each object of a map is: collision, something for the rules, or a decoration.

use bevy::prelude::*;
use wayfarer_core::{Diagnostic, Id};

use super::{ID_BITS, Reader, info};
use crate::map::{
    Decoration, Drawing, LayerTile, MapObject, MapText, Properties,
    collision::{self, Rules},
    element::Element,
    files::relative,
    instance::{Instance, bounds},
    object,
    tiles::TileInfo,
};

impl Reader<'_> {
    /// Takes in an object whose layer is shifted by `offset`. Gives what its layer is to draw of it.
    pub(super) fn object(
        &mut self,
        element: &Element,
        offset: Vec2,
    ) -> Result<Option<Decoration>, Diagnostic> {
        let files = self.files;
        let instance = Instance::new(element, &files.map, files);
        let picture = self.picture(&instance)?;
        let frame = self.frame(&instance, picture);
        let in_tiles = |point: Vec2| (point + offset) / self.map.tile_size.as_vec2();
        let outline: Vec<_> = instance.outline(frame).into_iter().map(in_tiles).collect();
        let area = object::nearest_area(bounds(outline.iter().copied()));

        let (mut properties, tile) = (
            instance.properties(),
            picture.and_then(|it| info(&self.tilesets, it)),
        );
        let class = (instance.find(Element::class)).or_else(|| tile?.class.as_deref());
        if let Some(tile) = tile {
            inherit(&mut properties, &Id::new(class.unwrap_or_default()), tile);
        }
        let properties = files.classes.complete(properties, class);
        let class = Id::new(class.unwrap_or_default());
        let (is_collision, is_drawn_by_rules) = (
            class.starts_with("collision"),
            object::is_drawn_by_rules(&class),
        );
        let is_visible = instance.find(|it| it.flag("visible")).unwrap_or(true);
        let says_solid = properties.find("solid").map(|it| it.value == "true");
        let looks_solid =
            says_solid.unwrap_or(is_visible && tile.is_some_and(|it| it.rules.is_solid()));
        if looks_solid && !is_collision && !is_drawn_by_rules {
            self.solid_decorations.push((area, element.place.clone()));
        }

        let text = instance.shape().map_or(0, |it| it.text().len());
        let bytes = properties.bytes() + text + size_of_val(&outline[..]);
        self.object_budget.spend(bytes, &element.place)?;

        let decoration = decoration(&instance, picture, frame);
        // With any spelling, so that a slip is warned of.
        let has_behaviour = properties.iter().any(|it| it.name.starts_with("behavio"));
        if is_collision {
            self.collision(&instance, outline, &properties)?;
        } else if !class.is_empty() || has_behaviour {
            let sprite = properties.find("sprite").map(|it| match &it.file {
                Some(file) => relative(files.folder, file.path()),
                None => it.value.trim().into(),
            });
            let object = MapObject {
                number: element.number("id").unwrap_or(0),
                name: Id::new(instance.find(|it| it.get("name")).unwrap_or_default()),
                class,
                area,
                picture,
                decoration: decoration.clone().map(|it| Decoration {
                    frame: it.frame.translate(offset),
                    pivot: it.pivot + offset,
                    ..it
                }),
                sprite,
                properties,
                place: element.place.clone(),
            };
            object::add(self.map, object);
        }
        Ok(decoration.filter(|_| is_visible && !is_drawn_by_rules))
    }

    /// The tile of a tile object. One that no tileset has is reported.
    fn picture(&mut self, instance: &Instance<'_>) -> Result<Option<LayerTile>, Diagnostic> {
        let (element, numbering) = match (instance.own.get("gid"), instance.template) {
            (None, Some((element, file))) => {
                if !self.of_templates.contains_key(&file.path) {
                    let numbering = self.numbering(&file.root, &file.path)?;
                    self.of_templates.insert(file.path.clone(), numbering);
                }
                (element, &self.of_templates[&file.path])
            }
            _ => (instance.own, &self.own),
        };
        let Some(bits) = element.number::<u32>("gid") else {
            return Ok(None);
        };
        let tile = self.tile(bits, numbering);
        if tile.is_none() {
            let message = format!("no tileset has the tile {}", bits & ID_BITS);
            let problem = Diagnostic::error("unknown-tile", element.place_of("gid"), message);
            self.map.problems.push(problem);
        }
        Ok(tile)
    }

    /// An object's box before it is turned, from its position. A tile object without a size has its tile's.
    fn frame(&self, instance: &Instance<'_>, picture: Option<LayerTile>) -> Rect {
        let (mut size, mut anchor) = (instance.size(), Vec2::ZERO);
        if let Some(tile) = picture {
            let tiles = &self.tilesets[usize::from(tile.tileset)];
            let own = tiles
                .pictures
                .picture(tile.id)
                .map(|it| it.rect.size().as_vec2());
            size = Vec2::select(size.cmpeq(Vec2::ZERO), own.unwrap_or_default(), size);
            anchor = tiles.anchor;
        }
        Rect::from_corners(-anchor * size, (1.0 - anchor) * size)
    }

    /// `outline` is in tiles.
    fn collision(
        &mut self,
        instance: &Instance<'_>,
        outline: Vec<Vec2>,
        properties: &Properties,
    ) -> Result<(), Diagnostic> {
        let place = &instance.own.place;
        if instance.is("polyline") {
            let spend = &mut |work| self.collision_budget.spend(work, place);
            return collision::fence(&mut self.map.grid, outline.into_iter(), spend);
        }
        let area = match instance.is("point") {
            true => object::nearest_area(bounds(outline)),
            false => collision::covered(bounds(outline)),
        };
        if area.is_empty() {
            (self.map.problems).push(collision::covers_nothing(place.clone()));
        }
        let rules = Rules::read(properties, &mut self.map.problems);
        for label in rules.labels() {
            self.map.grid.label(label);
        }
        let area = area.within(self.map.grid.area());
        self.collisions.push((area, rules.solid_by_default()));
        self.collision_budget.spend(area.tiles().count(), place)
    }

    pub(super) fn lay_collision_objects(&mut self) {
        for (area, rules) in &self.collisions {
            for tile in area.tiles() {
                rules.lay_object(&mut self.map.grid, tile);
            }
        }
    }

    /// Release 0.1 let the player walk through them, so they cannot begin to block.
    pub(super) fn warn_of_solid_decorations(&mut self) {
        let grid = &self.map.grid;
        let mut open = self.solid_decorations.iter().filter(|(area, _)| {
            // No tree or house is larger, and a map may hold many objects.
            let mut tiles = area.within(grid.area()).tiles().take(1024).peekable();
            tiles.peek().is_some() && !tiles.any(|it| grid.is_solid(it))
        });
        if let Some((_, place)) = open.next() {
            let message = "this object does not block, though it or its tile is solid";
            let mut problem = Diagnostic::warning("solid-decoration", place.clone(), message)
                .with_help("give it the class `collision`, or draw a `collision` object under it");
            let others = open.count();
            (problem.help).extend((others > 0).then(|| format!("the map has {others} more such")));
            self.map.problems.push(problem);
        }
    }
}

/// Gives an object the properties of its tile. One that has a class of its own does not take those
/// that mean something else for that class: the `speed` of mud is not that of a character.
fn inherit(properties: &mut Properties, class: &Id, tile: &TileInfo) {
    let leads_somewhere = properties
        .find("to")
        .or(properties.find("direction"))
        .is_some();
    let skipped: &[&str] = match class.as_str() {
        "door" if leads_somewhere => &["to", "direction"],
        _ if tile
            .class
            .as_deref()
            .is_some_and(|it| Id::new(it) == *class) =>
        {
            &[]
        }
        "item" | "character" | "monster" => &collision::PROPERTIES,
        _ if class.starts_with("collision") => &collision::GROUND,
        _ => &[],
    };
    properties.inherit(&tile.properties, |it| !skipped.contains(&it.name.as_str()));
}

fn decoration(
    instance: &Instance<'_>,
    picture: Option<LayerTile>,
    frame: Rect,
) -> Option<Decoration> {
    let text = || {
        instance
            .shape()
            .filter(|it| &*it.name == "text")
            .map(MapText::read)
    };
    Some(Decoration {
        drawing: picture
            .map(Drawing::Tile)
            .or_else(|| text().map(Drawing::Text))?,
        frame: frame.translate(instance.position()),
        pivot: instance.position(),
        rotation: instance.rotation(),
        opacity: instance.number("opacity").unwrap_or(1.0).clamp(0.0, 1.0),
    })
}
