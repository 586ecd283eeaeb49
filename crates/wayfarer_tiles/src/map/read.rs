//! Builds a [`TileMap`] by walking what `tiled` read beside the XML that it came from.

use std::{path::Path, sync::Arc};

use bevy::prelude::*;
use tiled::{LayerType, ObjectAlignment, ObjectShape, TilesetLocation};
use wayfarer_core::{Diagnostic, Diagnostics, FilePlace, Id};

use super::{
    Content, Layer, LayerTile, MapObject, Properties, TileMap, Tileset,
    budget::Budget,
    cache::Tiles,
    collision::{self, Rules},
    data,
    files::{Files, TiledCache, in_source_of},
    object,
    xml::{Xml, parse_xml},
};
use crate::{Area, Colour, Grid};

pub(super) fn read(mut files: Files<'_>) -> TileMap {
    let mut map = TileMap {
        problems: std::mem::take(&mut files.problems),
        images: std::mem::take(&mut files.images),
        ..default()
    };
    if let Err(problem) = read_into(&mut map, &files) {
        map.problems.push(problem);
    }
    map.problems.sort();
    map
}

fn read_into(map: &mut TileMap, files: &Files<'_>) -> Result<(), Diagnostic> {
    let Some(source) = files.get(files.map.path()).map(|it| &it.source) else {
        return Ok(());
    };
    let document = parse_xml(source)?;
    let root = Xml::root(source, &document);
    map.place = root.place();
    refuse_unsupported(root)?;
    if map.problems.has_errors() {
        return Ok(());
    }
    let mut budget = Budget::LAYERS;
    let [width, height] = ["width", "height"].map(|side| root.number(side).unwrap_or(0_usize));
    for layer in root.descendants().filter(|it| it.name() == "layer") {
        budget.spend(width * height, &layer.place())?;
    }
    let text = |path: &Path| files.for_tiled(path);
    let mut loader = tiled::Loader::with_cache_and_reader(TiledCache::of(files), text);
    let read = loader.load_tmx_map(files.map.path()).map_err(|error| {
        let message = format!("cannot read this map or its tilesets: {error}");
        Diagnostic::error("bad-map", root.place(), message)
    })?;
    map.size = UVec2::new(read.width, read.height);
    map.tile_size = UVec2::new(read.tile_width, read.tile_height);
    map.background = read.background_color.map(Colour::from_tiled);
    map.grid = Grid::open(read.width as i32, read.height as i32);
    map.properties = Properties::read(&read.properties, root);

    let mut reader = Reader {
        map,
        files,
        first_ids: Vec::new(),
        tilesets: Vec::new(),
        collisions: Vec::new(),
    };
    for (tileset, element) in read.tilesets().iter().zip(root.all("tileset")) {
        reader.tileset(tileset, element);
    }
    let top = Group {
        layer: Layer {
            name: String::new(),
            above: false,
            tint: Colour::WHITE,
            offset: Vec2::ZERO,
            parallax: Vec2::ONE,
            content: Content::Decorations(Vec::new()),
            visibility: Vec::new(),
        },
        solid: false,
    };
    reader.layers(&mut read.layers(), root, &top);
    let mut budget = Budget::COLLISIONS;
    for (area, _, place) in reader.collisions.iter().filter(|it| !it.0.is_empty()) {
        let (width, height) = (area.max.x - area.min.x + 1, area.max.y - area.min.y + 1);
        budget.spend((width * height) as usize, place)?;
    }
    // Last, since objects win over tiles wherever their layer is.
    for (area, rules, _) in reader.collisions {
        for tile in area.tiles() {
            rules.lay(&mut map.grid, tile, None);
        }
    }
    Ok(())
}

fn refuse_unsupported(root: Xml<'_>) -> Result<(), Diagnostic> {
    let (attribute, kind, help) = match (root.get("orientation"), root.get("infinite")) {
        (Some(kind), _) if kind != "orthogonal" => ("orientation", kind, "draw an orthogonal one"),
        (_, Some("1")) => (
            "infinite",
            "infinite",
            "clear Infinite in the map's properties",
        ),
        _ => return Ok(()),
    };
    let message = format!("{kind} maps are not supported");
    Err(Diagnostic::error("unsupported-map", root.place_of(attribute), message).with_help(help))
}

struct Reader<'a> {
    map: &'a mut TileMap,
    files: &'a Files<'a>,
    /// The global id of each tileset's first tile.
    first_ids: Vec<u32>,
    tilesets: Vec<Arc<Tiles>>,
    collisions: Vec<(Area, Rules, FilePlace)>,
}

/// What a layer has, counting the groups around it.
struct Group {
    layer: Layer,
    solid: bool,
}

impl Group {
    fn inner(&self, read: &tiled::Layer<'_>, element: Xml<'_>, problems: &mut Diagnostics) -> Self {
        let properties = Properties::read(&read.properties, element);
        properties.warn_of_slips(&["above", "solid"], problems);
        let (name, mut layer) = (Id::new(&read.name), self.layer.clone());
        let above = properties.get("above", problems);
        layer.name.clone_from(&read.name);
        layer.above = above.unwrap_or(layer.above || name.starts_with("above"));
        let opacity = Colour([255, 255, 255, (read.opacity * 255.0).round() as u8]);
        let tint = read.tint_color.map_or(Colour::WHITE, Colour::from_tiled);
        layer.tint = layer.tint.multiply(tint).multiply(opacity);
        layer.offset += Vec2::new(read.offset_x, read.offset_y);
        layer.parallax *= Vec2::new(read.parallax_x, read.parallax_y);
        layer.visibility.push((name, read.visible));
        let solid = properties.get("solid", problems).unwrap_or(self.solid);
        Self { layer, solid }
    }
}

impl Reader<'_> {
    fn tileset(&mut self, read: &tiled::Tileset, in_map: Xml<'_>) {
        let file = in_map.get("source").and(self.files.get(&read.source));
        let tiles = match file.and_then(|file| file.tileset.as_ref()) {
            Some((_, tiles)) => tiles.clone(),
            None => Arc::new(Tiles::read(read, in_map, &self.files.map)),
        };
        for label in &tiles.labels {
            self.map.grid.label(label);
        }
        self.map.problems.extend(tiles.problems.iter().cloned());
        self.map.tilesets.push(tiles.pictures.clone());
        self.first_ids.push(in_map.number("firstgid").unwrap_or(1));
        self.tilesets.push(tiles);
    }

    fn layers(
        &mut self,
        layers: &mut dyn Iterator<Item = tiled::Layer<'_>>,
        parent: Xml<'_>,
        outer: &Group,
    ) {
        let is_layer =
            |it: &Xml<'_>| matches!(it.name(), "layer" | "objectgroup" | "imagelayer" | "group");
        for (read, element) in layers.zip(parent.children().filter(is_layer)) {
            let group = outer.inner(&read, element, &mut self.map.problems);
            let content = match read.layer_type() {
                LayerType::Group(inner) => {
                    self.layers(&mut inner.layers(), element, &group);
                    None
                }
                LayerType::Tiles(_) => self.tiles(element, &group).map(Content::Tiles),
                LayerType::Objects(objects) => {
                    let pairs = objects.objects().zip(element.all("object"));
                    let offset = group.layer.offset;
                    let drawn: Vec<_> = pairs
                        .filter_map(|(read, element)| self.object(&read, element, offset))
                        .collect();
                    (!drawn.is_empty()).then_some(Content::Decorations(drawn))
                }
                LayerType::Image(layer) => layer.image.as_ref().map(|image| Content::Image {
                    path: in_source_of(&self.files.map, &image.source),
                    repeat: BVec2::new(layer.repeat_x, layer.repeat_y),
                }),
            };
            let layer = content.map(|content| Layer {
                content,
                ..group.layer
            });
            self.map.layers.extend(layer);
        }
    }

    /// Reads a tile layer and lays its collision. `None` if it has a fault, which is reported.
    fn tiles(&mut self, element: Xml<'_>, group: &Group) -> Option<Vec<Option<LayerTile>>> {
        let count = self.map.grid.len();
        let data = element.all("data").next()?;
        let size = ["width", "height"].map(|side| element.number(side).unwrap_or(0));
        let decoded = if size == self.map.size.to_array() {
            data::decode(data, count)
        } else {
            let message = "this layer is not the size of its map";
            Err(Diagnostic::error("bad-map", element.place(), message))
        };
        let ids = decoded.map_err(|it| self.map.problems.push(it)).ok()?;
        let is_shown = group.layer.visibility.iter().all(|(_, shown)| *shown);
        let (mut tiles, mut unknown) = (Vec::with_capacity(count), Vec::new());
        for (at, id) in self.map.grid.area().tiles().zip(ids) {
            let laid = self.tile(id);
            match laid {
                Some(_) if group.solid => collision::block(&mut self.map.grid, at),
                Some(laid) if is_shown => {
                    if let Some(rules) =
                        self.tilesets[usize::from(laid.tileset)].rules.get(&laid.id)
                    {
                        rules.lay(&mut self.map.grid, at, Some(laid));
                    }
                }
                None if id & ID_BITS != 0 => unknown.push((tiles.len(), at, id & ID_BITS)),
                _ => {}
            }
            tiles.push(laid);
        }
        if let [(index, at, id), others @ ..] = &unknown[..] {
            let name = &group.layer.name;
            let message = format!("no tileset has the tile {id}, at {at} in the layer `{name}`");
            let mut problem =
                Diagnostic::error("unknown-tile", data::place_of(data, *index), message);
            if !others.is_empty() {
                problem = problem.with_help(format!("the layer has {} more such", others.len()));
            }
            self.map.problems.push(problem);
        }
        Some(tiles)
    }

    /// The tile with this global id, if a tileset has it.
    fn tile(&self, bits: u32) -> Option<LayerTile> {
        let global = bits & ID_BITS;
        let tileset = self.first_ids.iter().rposition(|&first| first <= global)?;
        let id = global - self.first_ids[tileset];
        self.map.tilesets[tileset].picture(id)?;
        Some(LayerTile {
            tileset: tileset.try_into().ok()?,
            id,
            flip_x: bits & (1 << 31) != 0,
            flip_y: bits & (1 << 30) != 0,
            flip_diagonal: bits & (1 << 29) != 0,
        })
    }

    /// Takes in an object, and gives it back if it is only a decoration.
    fn object(
        &mut self,
        read: &tiled::Object<'_>,
        element: Xml<'_>,
        offset: Vec2,
    ) -> Option<(LayerTile, Rect)> {
        let picture = self.picture(read, element);
        let tile = read.get_tile();
        let anchor = tile.map_or(Vec2::ZERO, |it| anchor(it.get_tileset().object_alignment));
        let corners = collision::outline(read, anchor);
        let pixels = (corners.iter()).fold(Rect::EMPTY, |bounds, &it| bounds.union_point(it));
        let in_tiles = |point: Vec2| (point + offset) / self.map.tile_size.as_vec2();
        let bounds = Rect::from_corners(in_tiles(pixels.min), in_tiles(pixels.max));
        let mut class = Id::new(&read.user_type);
        // A tile object has the class of its tile, unless it names its own.
        if let Some(tile) = tile
            .and_then(|it| it.get_tile())
            .filter(|_| class.is_empty())
        {
            class = Id::new(&tile.user_type);
        }
        let properties = Properties::read(&read.properties, element);
        if class.starts_with("collision") {
            let area = match read.shape {
                ObjectShape::Polyline { .. } => {
                    let points: Vec<_> = corners.into_iter().map(in_tiles).collect();
                    collision::fence(&mut self.map.grid, points.into_iter());
                    return None;
                }
                ObjectShape::Point(..) => object::nearest_area(bounds),
                _ => collision::covered(bounds),
            };
            if area.is_empty() {
                (self.map.problems).push(collision::covers_nothing(element.place()));
            }
            let rules = Rules::read(&properties, &mut self.map.problems);
            for label in rules.labels() {
                self.map.grid.label(label);
            }
            let area = area.within(self.map.grid.area());
            self.collisions
                .push((area, rules.solid_by_default(), element.place()));
        } else if !class.is_empty() || properties.iter().any(|it| it.name.starts_with("behavio")) {
            let object = MapObject {
                number: read.id(),
                name: Id::new(&read.name),
                class: class.clone(),
                area: object::nearest_area(bounds),
                picture,
                properties,
                place: element.place(),
            };
            object::add(self.map, object);
        }
        let is_drawn = read.visible && !object::is_drawn_by_rules(&class);
        picture.filter(|_| is_drawn).map(|tile| (tile, pixels))
    }

    fn picture(&mut self, read: &tiled::Object<'_>, element: Xml<'_>) -> Option<LayerTile> {
        if let Some(bits) = element.number::<u32>("gid") {
            let tile = self.tile(bits);
            if tile.is_none() {
                let message = format!("no tileset has the tile {}", bits & ID_BITS);
                let problem = Diagnostic::error("unknown-tile", element.place_of("gid"), message);
                self.map.problems.push(problem);
            }
            return tile;
        }
        let from_template = read.tile_data()?;
        let TilesetLocation::Template(tileset) = from_template.tileset_location() else {
            return None;
        };
        let (tileset, tilesets) = (
            Tileset::new(tileset, &self.files.map),
            &mut self.map.tilesets,
        );
        let same = |known: &Tileset| known.name == tileset.name && known.image == tileset.image;
        let index = tilesets.iter().position(same).unwrap_or_else(|| {
            tilesets.push(tileset.clone());
            tilesets.len() - 1
        });
        Some(LayerTile {
            tileset: index.try_into().ok()?,
            id: from_template.id(),
            flip_x: from_template.flip_h,
            flip_y: from_template.flip_v,
            flip_diagonal: from_template.flip_d,
        })
    }
}

/// A global tile id without its four flags.
const ID_BITS: u32 = (1 << 28) - 1;

/// The point of a tile object's box that its position names.
fn anchor(alignment: ObjectAlignment) -> Vec2 {
    use ObjectAlignment::*;
    let x = match alignment {
        Unspecified | TopLeft | Left | BottomLeft => 0.0,
        Top | Center | Bottom => 0.5,
        TopRight | Right | BottomRight => 1.0,
    };
    let y = match alignment {
        TopLeft | Top | TopRight => 0.0,
        Left | Center | Right => 0.5,
        Unspecified | BottomLeft | Bottom | BottomRight => 1.0,
    };
    Vec2::new(x, y)
}
