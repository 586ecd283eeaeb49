//! Layers, and the groups that they are in.

use bevy::prelude::*;
use wayfarer_core::{Diagnostic, Id};

use super::{ID_BITS, Reader, info};
use crate::{
    Colour, Tile,
    map::{
        Content, Decoration, Drawing, Layer, LayerTile, Properties, collision, data::Block,
        element::Element, files::beside, instance::bounds,
    },
};

/// What a layer has, counting the groups around it.
pub(super) struct Group {
    layer: Layer,
    solid: bool,
}

impl Default for Group {
    fn default() -> Self {
        let layer = Layer {
            name: String::new(),
            above: false,
            tint: Colour::WHITE,
            offset: Vec2::ZERO,
            parallax: Vec2::ONE,
            content: Content::Decorations(Vec::new()),
            decorations: Vec::new(),
            overhang: 0,
            transparent: None,
            visibility: Vec::new(),
        };
        Self {
            layer,
            solid: false,
        }
    }
}

impl Reader<'_> {
    pub(super) fn layers(&mut self, parent: &Element, outer: &Group) -> Result<(), Diagnostic> {
        for element in &parent.children {
            let read = match &*element.name {
                "layer" => Self::tile_layer,
                "objectgroup" => Self::object_layer,
                "imagelayer" => Self::image_layer,
                "group" => {
                    |reader: &mut Self, element: &Element, group| reader.layers(element, &group)
                }
                _ => continue,
            };
            let group = self.group(element, outer);
            read(self, element, group)?;
        }
        Ok(())
    }

    fn group(&mut self, element: &Element, outer: &Group) -> Group {
        let properties = Properties::read(element, &self.files.map);
        let properties = self.files.classes.complete(properties, element.class());
        let (problems, mut layer) = (&mut self.map.problems, outer.layer.clone());
        properties.warn_of_slips(&["above", "solid"], problems);
        layer.name = element.get("name").unwrap_or_default().into();
        let (name, above) = (Id::new(&layer.name), properties.get("above", problems));
        layer.above = above.unwrap_or(layer.above || name.starts_with("above"));
        let opacity = element.number("opacity").unwrap_or(1.0_f32);
        let opacity = Colour([255, 255, 255, (opacity * 255.0).round() as u8]);
        let tint = element.colour("tintcolor").unwrap_or(Colour::WHITE);
        layer.tint = layer.tint.multiply(tint).multiply(opacity);
        layer.offset += element.pair::<_, Vec2>(["offsetx", "offsety"], 0.0);
        layer.parallax *= element.pair::<_, Vec2>(["parallaxx", "parallaxy"], 1.0);
        layer
            .visibility
            .push((name, element.flag("visible").unwrap_or(true)));
        let solid = properties.get("solid", problems);
        let is_collision = element.class().is_some_and(|it| Id::new(it) == "collision");
        if &*element.name == "objectgroup" && solid.unwrap_or(is_collision) {
            let message = "an object layer does not make its objects block";
            let problem = Diagnostic::warning("solid-decoration", element.place.clone(), message);
            problems.push(problem.with_help("give each the class `collision`"));
        }
        let solid = solid.unwrap_or(outer.solid);
        Group { layer, solid }
    }

    fn image_layer(
        &mut self,
        element: &Element,
        Group { mut layer, .. }: Group,
    ) -> Result<(), Diagnostic> {
        let Some(image) = element.image() else {
            return Ok(());
        };
        // Before Tiled 0.15, an image layer had a position in place of an offset.
        if element.get("offsetx").or(element.get("offsety")).is_none() {
            layer.offset += element.pair::<_, Vec2>(["x", "y"], 0.0);
        }
        layer.offset += self.shift();
        layer.transparent = image.colour("trans");
        layer.content = Content::Image {
            path: beside(&self.files.map, image.get("source").unwrap_or_default()),
            repeat: ["repeatx", "repeaty"]
                .map(|it| element.flag(it) == Some(true))
                .into(),
        };
        self.map.layers.push(layer);
        Ok(())
    }

    fn object_layer(
        &mut self,
        element: &Element,
        Group { mut layer, .. }: Group,
    ) -> Result<(), Diagnostic> {
        layer.offset += self.shift();
        for object in element.all("object") {
            layer.decorations.extend(self.object(object, layer.offset)?);
        }
        if element.get("draworder") != Some("index") {
            (layer.decorations).sort_by(|a, b| a.pivot.y.total_cmp(&b.pivot.y));
        }
        let boxed = |it: &Decoration| {
            let Drawing::Tile(tile) = it.drawing else {
                return None;
            };
            let Rect { min, max } = it.frame;
            let corners = [min, max, min.with_x(max.x), max.with_x(min.x)];
            Some((tile, bounds(corners.map(|corner| it.rotate_point(corner)))))
        };
        layer.content = Content::Decorations(layer.decorations.iter().filter_map(boxed).collect());
        if !layer.decorations.is_empty() {
            self.map.layers.push(layer);
        }
        Ok(())
    }

    fn tile_layer(
        &mut self,
        element: &Element,
        Group { mut layer, solid }: Group,
    ) -> Result<(), Diagnostic> {
        if element.child("data").is_none() {
            return Ok(());
        }
        let tiles = match self.tiles(element, &layer.name) {
            Ok(tiles) => tiles,
            Err(problem) => {
                self.map.problems.push(problem);
                return Ok(());
            }
        };
        let is_shown = layer.visibility.iter().all(|(_, shown)| *shown);
        let mut last = None;
        for (at, &laid) in self.map.grid.area().tiles().zip(&tiles) {
            let Some(laid) = laid else { continue };
            if solid {
                collision::block(&mut self.map.grid, at);
            } else if let Some(info) = info(&self.tilesets, laid).filter(|_| is_shown) {
                let spend = &mut |work| self.collision_budget.spend(work, &element.place);
                info.rules.lay_tile(self.map, at, laid, spend)?;
            }
            if last.replace(laid) != Some(laid) {
                layer.overhang = layer.overhang.max(self.overhang(laid));
            }
        }
        layer.content = Content::Tiles(tiles);
        self.map.layers.push(layer);
        Ok(())
    }

    /// How many places beyond its own a tile's picture reaches.
    fn overhang(&self, tile: LayerTile) -> u32 {
        let (drawn, cell) = (
            self.map.drawn_at(tile, Tile::default()),
            self.map.tile_size.as_vec2(),
        );
        let beyond = drawn.map_or(Vec2::ZERO, |it| (-it.min).max(it.max - cell));
        (beyond / cell).max_element().ceil() as u32
    }

    /// One entry for each place of the map.
    fn tiles(
        &mut self,
        element: &Element,
        name: &str,
    ) -> Result<Vec<Option<LayerTile>>, Diagnostic> {
        let size = self.map.size;
        if !self.is_infinite && element.size() != size {
            let message = "this layer is not the size of its map";
            return Err(Diagnostic::error("bad-map", element.place.clone(), message));
        }
        let (mut tiles, mut unknown, mut others) = (vec![None; self.map.grid.len()], None, 0);
        for block in Block::all(element, self.is_infinite) {
            for (index, bits) in block.decode()?.into_iter().enumerate() {
                let (at, id) = (block.position(index) - self.corner, bits & ID_BITS);
                if id == 0 || at.min_element() < 0 || at.as_uvec2().cmpge(size).any() {
                    continue;
                }
                match self.tile(bits, &self.own) {
                    Some(tile) => tiles[(at.y * size.x as i32 + at.x) as usize] = Some(tile),
                    None if unknown.is_some() => others += 1,
                    None => unknown = Some((block.place_of(index), Tile::new(at.x, at.y), id)),
                }
            }
        }
        if let Some((place, at, id)) = unknown {
            let message = format!("no tileset has the tile {id}, at {at} in the layer `{name}`");
            let mut problem = Diagnostic::error("unknown-tile", place, message);
            (problem.help)
                .extend((others > 0).then(|| format!("the layer has {others} more such")));
            self.map.problems.push(problem);
        }
        Ok(tiles)
    }
}
