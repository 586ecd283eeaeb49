//! Builds a [`TileMap`] from its files.

mod extent;
mod layers;
mod objects;

use std::sync::Arc;

use bevy::{asset::AssetPath, platform::collections::HashMap, prelude::*};
use wayfarer_core::{Diagnostic, FilePlace};

use super::{
    LayerTile, Properties, TileMap,
    budget::Budget,
    collision::Rules,
    element::Element,
    files::{Files, Kind, beside},
    tiles::{TileInfo, Tiles},
};
use crate::{Area, Grid};

/// A global tile id without its four flags.
const ID_BITS: u32 = (1 << 28) - 1;

pub(super) fn read(mut files: Files<'_>) -> TileMap {
    let mut map = TileMap {
        problems: std::mem::take(&mut files.problems),
        images: std::mem::take(&mut files.images),
        files: std::mem::take(&mut files.named),
        ..default()
    };
    if let Some(file) = files.get(&files.map, Kind::Map)
        && let Err(problem) = read_into(&mut map, &file.root, &files)
    {
        map.problems.push(problem);
    }
    map.problems.sort();
    map
}

fn read_into(map: &mut TileMap, root: &Element, files: &Files<'_>) -> Result<(), Diagnostic> {
    map.place = root.place.clone();
    if let Some(kind) = root.get("orientation").filter(|it| *it != "orthogonal") {
        let message = format!("{kind} maps are not supported");
        let problem = Diagnostic::error("unsupported-map", root.place_of("orientation"), message);
        return Err(problem.with_help("draw an orthogonal one"));
    }
    if map.problems.has_errors() {
        return Ok(());
    }
    let (corner, size) = extent::of(root, &mut map.problems)?;
    let order = root.get("renderorder").unwrap_or_default();
    map.size = size;
    map.tile_size = root.pair(["tilewidth", "tileheight"], 1);
    map.background = root.colour("backgroundcolor");
    map.draws_backwards = BVec2::new(order.starts_with("left"), order.ends_with("up"));
    map.grid = Grid::open(size.x as i32, size.y as i32);
    map.properties = (files.classes).complete(Properties::read(root, &files.map), root.class());

    let mut reader = Reader {
        map,
        files,
        is_infinite: root.flag("infinite") == Some(true),
        corner,
        tilesets: Vec::new(),
        own: Numbering::default(),
        of_templates: HashMap::new(),
        tileset_budget: Budget::TILESETS,
        collision_budget: Budget::COLLISIONS,
        object_budget: Budget::OBJECTS,
        collisions: Vec::new(),
        solid_decorations: Vec::new(),
    };
    let parallax_origin: Vec2 = root.pair(["parallaxoriginx", "parallaxoriginy"], 0.0);
    reader.map.parallax_origin = parallax_origin + reader.shift();
    reader.own = reader.numbering(root, &files.map)?;
    reader.layers(root, &default())?;
    // Last, since objects win over tiles wherever their layer is.
    reader.lay_collision_objects();
    reader.warn_of_solid_decorations();
    Ok(())
}

struct Reader<'a> {
    map: &'a mut TileMap,
    files: &'a Files<'a>,
    is_infinite: bool,
    /// The column and row in Tiled of the map's tile 0,0.
    corner: IVec2,
    /// In the order of [`TileMap::tilesets`].
    tilesets: Vec<Arc<Tiles>>,
    own: Numbering,
    of_templates: HashMap<AssetPath<'static>, Numbering>,
    tileset_budget: Budget,
    collision_budget: Budget,
    object_budget: Budget,
    collisions: Vec<(Area, Rules)>,
    /// The objects that do not block, though they or their tiles are solid.
    solid_decorations: Vec<(Area, FilePlace)>,
}

/// How a file numbers its tiles: each tileset's first global id, and its index in the map.
#[derive(Default)]
struct Numbering(Vec<(u32, usize)>);

impl Reader<'_> {
    /// From Tiled's pixels to the map's.
    fn shift(&self) -> Vec2 {
        -self.corner.as_vec2() * self.map.tile_size.as_vec2()
    }

    /// Adds the tilesets of a map or template, which is in `file`.
    fn numbering(
        &mut self,
        root: &Element,
        file: &AssetPath<'static>,
    ) -> Result<Numbering, Diagnostic> {
        let mut numbering = Numbering::default();
        for element in root.all("tileset") {
            let source = element.filled("source").map(|it| beside(file, it));
            let tiles = match source.and_then(|it| self.files.get(&it, Kind::Tileset)) {
                Some(file) => file.tiles(self.files),
                None => Arc::new(Tiles::read(element, file, self.files)),
            };
            let known = self.tilesets.iter().position(|it| Arc::ptr_eq(it, &tiles));
            let index = known.unwrap_or(self.tilesets.len());
            numbering
                .0
                .push((element.number("firstgid").unwrap_or(1), index));
            // Each counts as some tiles at least, since every tile is looked up among them all.
            let count = tiles.described.len().max(256);
            self.tileset_budget.spend(count, &element.place)?;
            if known.is_none() {
                for label in &tiles.labels {
                    self.map.grid.label(label);
                }
                self.map.problems.extend(tiles.problems.iter().cloned());
                self.map.tilesets.push(tiles.pictures.clone());
                self.tilesets.push(tiles);
            }
        }
        Ok(numbering)
    }

    /// The tile with this global id, if a tileset has it.
    fn tile(&self, bits: u32, numbering: &Numbering) -> Option<LayerTile> {
        let global = bits & ID_BITS;
        let &(first, tileset) = numbering.0.iter().rfind(|(first, _)| *first <= global)?;
        let id = global - first;
        self.map.tilesets[tileset].picture(id)?;
        Some(LayerTile {
            tileset: tileset.try_into().ok()?,
            id,
            flip_x: bits & (1 << 31) != 0,
            flip_y: bits & (1 << 30) != 0,
            flip_diagonal: bits & (1 << 29) != 0,
        })
    }
}

fn info(tilesets: &[Arc<Tiles>], tile: LayerTile) -> Option<&TileInfo> {
    tilesets[usize::from(tile.tileset)].described.get(&tile.id)
}
