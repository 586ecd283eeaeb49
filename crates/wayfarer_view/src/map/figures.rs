//! Everything on a map that is drawn as a sprite.

use bevy::{ecs::system::SystemParam, prelude::*};
use wayfarer_tiles::{
    Board, Colour, Look, MapCharacter, Medium, Prop, Scenery, Stage, Tile, TileMap,
    map::{Content, Decoration, LayerTile, MapObject},
    stage::MapAnimation,
};

use super::{
    colour,
    cutouts::{Cutout, Placed, Sprites},
    depth, depth_in_layer, layer_depth, layer_origin,
    picking::Figures,
    pictures::{Found, Pictures},
    places_reaching,
    stand_ins::{self, SIDE, StandIns},
    tile_of,
};

/// The frames across and down a character's sheet.
const SHEET: UVec2 = UVec2::splat(4);
/// How many times an image layer may repeat along one side of the screen.
const MOST_REPEATS: f32 = 64.0;

#[derive(SystemParam)]
pub(super) struct Painter<'w, 's> {
    sprites: Sprites<'w, 's>,
    pictures: Pictures<'w>,
    stand_ins: Res<'w, StandIns>,
    time: Res<'w, Time<Virtual>>,
    figures: ResMut<'w, Figures>,
}

pub(super) fn draw(
    board: Res<Board>,
    stage: Res<Stage>,
    scenery: Res<Scenery>,
    mut painter: Painter,
) {
    painter.figures.0.clear();
    if let Some(map) = board.map() {
        for index in (0..map.layers.len()).filter(|&index| stage.shows(&map.layers[index])) {
            painter.layer(map, index);
        }
        for prop in &scenery.props {
            painter.prop(map, prop);
        }
        for character in board.characters() {
            painter.character(map, character, stage.bubbles.get(character.id()));
        }
        for animation in &stage.animations {
            painter.animation(map, animation);
        }
    }
    painter.sprites.finish();
}

impl Painter<'_, '_> {
    fn layer(&mut self, map: &TileMap, index: usize) {
        let layer = &map.layers[index];
        let origin = layer_origin(map, layer, &self.sprites.lens);
        let tint = layer.tint;
        match &layer.content {
            Content::Tiles(tiles) if layer.overhang > 0 => {
                let view = self.sprites.lens.view.translate(-origin);
                let places = places_reaching(map, layer, view).tiles();
                let mut laid: Vec<_> = places
                    .filter_map(|at| Some((at, tile_of(map, tiles, at)?)))
                    .collect();
                let is_seen = |area: Rect| !area.intersect(view).is_empty();
                laid.retain(|&(at, tile)| map.drawn_at(tile, at).is_some_and(is_seen));
                let sign = IVec2::select(map.draws_backwards, IVec2::NEG_ONE, IVec2::ONE);
                laid.sort_by_key(|(at, _)| (at.y * sign.y, at.x * sign.x));
                for (nth, &(at, tile)) in laid.iter().enumerate() {
                    if let Some(placed) =
                        Placed::of_tile(map, tile, at, |it| self.tile(map, it, tint))
                    {
                        let z = depth_in_layer(map, index, nth, laid.len());
                        self.put(placed.shifted(origin), z);
                    }
                }
            }
            Content::Decorations(_) => {
                for (nth, object) in layer.decorations.iter().enumerate() {
                    if let Some(placed) =
                        Placed::of_object(map, object, |it| self.tile(map, it, tint))
                    {
                        let z = depth_in_layer(map, index, nth, layer.decorations.len());
                        self.put(placed.shifted(origin), z);
                    }
                }
            }
            Content::Image { path, repeat } => {
                let Found::Ready(image, size) = self.pictures.file(path, layer.transparent, tint)
                else {
                    return;
                };
                let (view, (z, _)) = (self.sprites.lens.view, layer_depth(map, index));
                let first = Vec2::select(*repeat, ((view.min - origin) / size).floor(), Vec2::ZERO);
                let filling = ((view.size() / size).ceil() + 1.0).min(Vec2::splat(MOST_REPEATS));
                let count = Vec2::select(*repeat, filling, Vec2::ONE).as_uvec2();
                for copy in 0..count.element_product() {
                    let copy = first + UVec2::new(copy % count.x, copy / count.x).as_vec2();
                    let cutout = Cutout {
                        colour: Color::WHITE.with_alpha(colour(tint).alpha()),
                        ..Cutout::whole(image.clone(), size)
                    };
                    self.sprites.put(cutout, origin + copy * size, z);
                }
            }
            _ => {}
        }
    }

    fn put(&mut self, Placed { cutout, corner }: Placed, z: f32) -> bool {
        self.sprites.put(cutout, corner, z)
    }

    fn prop(&mut self, map: &TileMap, prop: &Prop) {
        let place = prop.tile.as_vec2();
        let placed = match &prop.look {
            Look::Tile(tile) => match object_of(map, *tile, prop.tile) {
                Some(object) => {
                    Placed::of_object(map, object, |it| self.tile(map, it, Colour::WHITE))
                }
                None => Placed::of_tile(map, *tile, prop.tile, |it| {
                    self.tile(map, it, Colour::WHITE)
                }),
            },
            Look::Named(name) => self.named(map, Medium::Item, name).map(|cutout| Placed {
                corner: standing(map, place, cutout.size),
                cutout,
            }),
            _ => None,
        };
        if let Some(placed) = placed {
            // Behind whoever stands on it, or is stepping onto it from above.
            self.put_clickable(placed, figure_depth(map, place.y - 0.99), prop.tile);
        }
    }

    /// Draws a picture on which a click means `tile`.
    fn put_clickable(&mut self, placed: Placed, z: f32, tile: Tile) {
        if self.put(placed.clone(), z) {
            self.figures.0.push((placed, z, tile));
        }
    }

    fn character(&mut self, map: &TileMap, character: &MapCharacter, emote: Option<&String>) {
        let Some(sheet) = self.named(map, Medium::Sprite, &character.sprite) else {
            return;
        };
        let (place, frame) = (character.position(), sheet.cell(character.frame(), SHEET));
        let corner = standing(map, place, frame.size);
        // Whoever can be walked through stands behind anyone on the same tile.
        let row = place.y - if character.is_solid() { 0.0 } else { 0.1 };
        let (height, z) = (frame.size.y, figure_depth(map, row));
        // A click on the player is for whatever they stand in front of.
        if character.id() == "player" {
            self.sprites.put(frame, corner, z);
        } else {
            self.put_clickable(
                Placed {
                    cutout: frame,
                    corner,
                },
                z,
                character.tile(),
            );
        }
        if let Some(bubble) = emote.and_then(|emote| self.named(map, Medium::Emote, emote)) {
            let bob = (self.time.elapsed_secs_wrapped() * 2.5).fract().round();
            let corner = standing(map, place, bubble.size) - Vec2::Y * (height + bob);
            self.sprites.put(bubble, corner, depth::EMOTES);
        }
    }

    fn animation(&mut self, map: &TileMap, animation: &MapAnimation) {
        let Some(strip) = self.named(map, Medium::Animation, &animation.name) else {
            return;
        };
        let frames = ((strip.image_size.x / strip.image_size.y) as u32).max(1);
        let Some(frame) = animation.frame(frames) else {
            return;
        };
        let frame = strip.cell(UVec2::new(frame, 0), UVec2::new(frames, 1));
        let centre = (animation.tile.as_vec2() + 0.5) * map.tile_size.as_vec2();
        let corner = (centre - frame.size / 2.0).floor();
        self.sprites.put(frame, corner, depth::ANIMATIONS);
    }

    fn tile(&mut self, map: &TileMap, tile: LayerTile, tint: Colour) -> Option<Cutout> {
        let time = self.time.elapsed();
        Cutout::of_tile(map, tile, tint, time, &mut self.pictures, &self.stand_ins)
    }

    /// The whole image for `name`, or a stand-in. `None` while it loads.
    fn named(&mut self, map: &TileMap, medium: Medium, name: &str) -> Option<Cutout> {
        match self.pictures.named(medium, name) {
            Found::Loading => return None,
            Found::Ready(image, size) => return Some(Cutout::whole(image, size)),
            Found::Missing => {}
        }
        let (image, cells, colour) = match medium {
            Medium::Sprite => (&self.stand_ins.person, SHEET, stand_ins::tint(name)),
            Medium::Item => (&self.stand_ins.item, UVec2::ONE, stand_ins::tint(name)),
            Medium::Emote => (&self.stand_ins.emote, UVec2::ONE, Color::WHITE),
            _ => (&self.stand_ins.animation, UVec2::ONE, stand_ins::tint(name)),
        };
        Some(Cutout {
            size: (cells * map.tile_size.min_element()).as_vec2(),
            colour,
            ..Cutout::whole(image.clone(), (cells * SIDE).as_vec2())
        })
    }
}

/// How Tiled draws a door or an item that is still where the map has it.
fn object_of(map: &TileMap, picture: LayerTile, at: Tile) -> Option<&Decoration> {
    let is_it = |it: &&MapObject| {
        it.picture == Some(picture)
            && match it.class.as_str() {
                "door" => it.area.contains(at),
                class => class == "item" && it.tile() == at,
            }
    };
    map.objects.iter().find(is_it)?.decoration.as_ref()
}

/// The top left corner of a picture that stands in the middle of the bottom of a tile.
fn standing(map: &TileMap, place: Vec2, size: Vec2) -> Vec2 {
    let tile = map.tile_size.as_vec2();
    place * tile + Vec2::new(((tile.x - size.x) / 2.0).floor(), tile.y - size.y)
}

fn figure_depth(map: &TileMap, row: f32) -> f32 {
    let range = depth::FIGURES;
    range
        .start
        .lerp(range.end, (row + 2.0) / (map.size.y as f32 + 2.0))
}
