//! Tile layers, as meshes of many tiles each. Only the chunks near the view exist.
//!
//! A layer whose tiles overlap is left to `figures`, since a mesh cannot lie partly over another.

use std::{sync::Arc, time::Duration};

use bevy::{
    asset::RenderAssetUsages,
    ecs::system::SystemParam,
    mesh::{Indices, PrimitiveTopology},
    platform::collections::HashMap,
    prelude::*,
    sprite_render::AlphaMode2d,
};
use wayfarer_tiles::{
    Board, Stage, Tile, TileMap,
    map::{Content, LayerTile},
};

use super::{
    camera::Lens, cutouts::Cutout, flip, layer_depth, layer_origin, pictures::Pictures,
    stand_ins::StandIns,
};

/// The tiles along one side of a chunk.
const CHUNK: u32 = 32;
/// How many tiles before it comes into view a chunk is built, so that its images have time to load.
const MARGIN: f32 = 16.0;

/// A chunk's animated tiles have meshes of their own, so that the rest are built only once.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    layer: usize,
    cell: UVec2,
    animated: bool,
}

struct Chunk {
    /// One for each image that it uses.
    meshes: Vec<Entity>,
    origin: Vec3,
    /// Its animated tiles, each with the tile that stands for it in the meshes.
    frames: HashMap<LayerTile, u32>,
    in_view: bool,
}

#[derive(Default)]
pub(super) struct Drawn {
    source: Option<(Arc<TileMap>, u32)>,
    chunks: HashMap<Key, Chunk>,
}

#[derive(SystemParam)]
pub(super) struct Builder<'w, 's> {
    commands: Commands<'w, 's>,
    pictures: Pictures<'w>,
    stand_ins: Res<'w, StandIns>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<ColorMaterial>>,
    /// Sharing a material lets Bevy batch the chunks.
    shared: Local<'s, HashMap<AssetId<Image>, Handle<ColorMaterial>>>,
}

pub(super) fn draw(
    board: Res<Board>,
    stage: Res<Stage>,
    lens: Res<Lens>,
    time: Res<Time<Virtual>>,
    mut drawn: Local<Drawn>,
    mut builder: Builder,
) {
    let edition = builder.pictures.library.edition;
    let is_current = (drawn.source.as_ref().zip(board.map()))
        .is_some_and(|((old, old_edition), map)| Arc::ptr_eq(old, map) && *old_edition == edition);
    if !is_current {
        drawn.source = board.map().map(|map| (map.clone(), edition));
        drawn.chunks.drain().for_each(|(_, it)| builder.remove(&it));
        builder.shared.clear();
    }
    let Some(map) = board.map() else {
        return;
    };
    for (index, layer) in map.layers.iter().enumerate() {
        if !matches!(layer.content, Content::Tiles(_)) || layer.overhang > 0 || !stage.shows(layer)
        {
            continue;
        }
        let corner = layer_origin(map, layer, &lens);
        let (z, _) = layer_depth(map, index);
        for cell in cells_in_view(map, lens.view, corner) {
            for animated in [false, true] {
                let key = Key {
                    layer: index,
                    cell,
                    animated,
                };
                let origin = flip(corner).extend(z);
                drawn.keep(map, key, origin, time.elapsed(), &mut builder);
            }
        }
    }
    drawn.chunks.retain(|_, chunk| {
        if !chunk.in_view {
            builder.remove(chunk);
        }
        std::mem::take(&mut chunk.in_view)
    });
}

impl Drawn {
    /// Sees to it that a chunk exists, and is up to date.
    fn keep(
        &mut self,
        map: &TileMap,
        key: Key,
        origin: Vec3,
        now: Duration,
        builder: &mut Builder,
    ) {
        let is_fresh = |chunk: &Chunk| {
            let mut frames = chunk.frames.iter();
            frames.all(|(&tile, &frame)| shown_at(map, tile, now) == frame)
        };
        if !self.chunks.get(&key).is_some_and(is_fresh)
            && let Some(chunk) = builder.build(map, key, origin, now)
            && let Some(old) = self.chunks.insert(key, chunk)
        {
            builder.remove(&old);
        }
        let Some(chunk) = self.chunks.get_mut(&key) else {
            return;
        };
        chunk.in_view = true;
        if std::mem::replace(&mut chunk.origin, origin) != origin {
            for &mesh in &chunk.meshes {
                let moved = Transform::from_translation(origin);
                builder.commands.entity(mesh).try_insert(moved);
            }
        }
    }
}

fn shown_at(map: &TileMap, tile: LayerTile, now: Duration) -> u32 {
    map.tilesets[usize::from(tile.tileset)].shown_at(tile.id, now)
}

fn cells_in_view(map: &TileMap, view: Rect, corner: Vec2) -> impl Iterator<Item = UVec2> {
    let cell = |pixel: Vec2, margin: f32| {
        let tile = (pixel - corner) / map.tile_size.as_vec2() + margin;
        tile.as_uvec2().min(map.size.saturating_sub(UVec2::ONE)) / CHUNK
    };
    grid(cell(view.min, -MARGIN), cell(view.max, MARGIN) + 1)
}

/// Row by row, from `start` up to `end`.
fn grid(start: UVec2, end: UVec2) -> impl Iterator<Item = UVec2> {
    (start.y..end.y).flat_map(move |y| (start.x..end.x).map(move |x| UVec2::new(x, y)))
}

impl Builder<'_, '_> {
    /// `None` while one of its images is loading.
    fn build(&mut self, map: &TileMap, key: Key, origin: Vec3, now: Duration) -> Option<Chunk> {
        let layer = &map.layers[key.layer];
        let Content::Tiles(tiles) = &layer.content else {
            return None;
        };
        let mut cutouts = HashMap::new();
        let mut batches: Vec<(Handle<Image>, Quads)> = Vec::new();
        let mut frames = HashMap::new();
        for place in grid(key.cell * CHUNK, ((key.cell + 1) * CHUNK).min(map.size)) {
            let index = (place.y * map.size.x + place.x) as usize;
            let Some(&Some(tile)) = tiles.get(index) else {
                continue;
            };
            let Some(tileset) = map.tilesets.get(usize::from(tile.tileset)) else {
                continue;
            };
            if tileset.animations.contains_key(&tile.id) != key.animated {
                continue;
            }
            if !cutouts.contains_key(&tile) {
                if key.animated {
                    frames.insert(tile, shown_at(map, tile, now));
                }
                if map.picture(tile, now).is_none() {
                    continue;
                }
                let cutout = Cutout::of_tile(
                    map,
                    tile,
                    layer.tint,
                    now,
                    &mut self.pictures,
                    &self.stand_ins,
                )?;
                cutouts.insert(tile, cutout);
            }
            let Some(area) = map.drawn_at(tile, Tile::new(place.x as i32, place.y as i32)) else {
                continue;
            };
            let cutout = &cutouts[&tile];
            let batch = batches.iter().position(|(image, _)| *image == cutout.image);
            let batch = batch.unwrap_or_else(|| {
                batches.push((cutout.image.clone(), Quads::default()));
                batches.len() - 1
            });
            batches[batch].1.push(cutout, area);
        }
        let meshes = batches.into_iter();
        Some(Chunk {
            meshes: meshes.map(|it| self.spawn(it.0, it.1, origin)).collect(),
            origin,
            frames,
            in_view: true,
        })
    }

    fn spawn(&mut self, image: Handle<Image>, quads: Quads, origin: Vec3) -> Entity {
        let material = self.shared.entry(image.id()).or_insert_with(|| {
            self.materials.add(ColorMaterial {
                texture: Some(image),
                alpha_mode: AlphaMode2d::Blend,
                ..default()
            })
        });
        let mesh = (
            Mesh2d(self.meshes.add(quads.into_mesh())),
            MeshMaterial2d(material.clone()),
            Transform::from_translation(origin),
        );
        self.commands.spawn(mesh).id()
    }

    fn remove(&mut self, chunk: &Chunk) {
        for &mesh in &chunk.meshes {
            self.commands.entity(mesh).try_despawn();
        }
    }
}

#[derive(Default)]
struct Quads {
    positions: Vec<Vec3>,
    uvs: Vec<Vec2>,
    colours: Vec<Vec4>,
}

impl Quads {
    fn push(&mut self, cutout: &Cutout, area: Rect) {
        let colour = cutout.colour.to_linear().to_vec4();
        for corner in [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X] {
            let position = flip(area.min + corner * area.size());
            self.positions.push(position.extend(0.0));
            self.uvs.push(cutout.uv(corner));
            self.colours.push(colour);
        }
    }

    fn into_mesh(self) -> Mesh {
        let firsts = (0..self.positions.len() as u16).step_by(4);
        let indices = firsts.flat_map(|first| [0, 1, 2, 0, 2, 3].map(|corner| first + corner));
        Mesh::new(
            PrimitiveTopology::TriangleList,
            RenderAssetUsages::default(),
        )
        .with_inserted_indices(Indices::U16(indices.collect()))
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, self.positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, self.uvs)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, self.colours)
    }
}
