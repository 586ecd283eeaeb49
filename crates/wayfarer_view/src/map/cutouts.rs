//! Pieces of images to draw, and the sprites that draw them.

use std::time::Duration;

use bevy::{ecs::system::SystemParam, prelude::*};
use wayfarer_tiles::{
    Colour, Tile, TileMap,
    map::{Decoration, Drawing, LayerTile},
};

use super::{
    camera::Lens,
    colour, flip,
    pictures::{Found, Pictures},
    stand_ins::{SIDE, StandIns},
};

/// Keeps a camera that is off the pixel grid from sampling the next picture in a sheet.
const INSET: f32 = 0.01;

#[derive(Clone, PartialEq)]
pub(super) struct Cutout {
    pub image: Handle<Image>,
    pub image_size: Vec2,
    /// The part of the image, in its pixels.
    pub part: Rect,
    /// How large it is drawn.
    pub size: Vec2,
    pub colour: Color,
    /// Its axes are swapped, before it is mirrored.
    pub swapped: bool,
    pub mirrored: BVec2,
    /// In radians, clockwise around its middle.
    pub rotation: f32,
}

/// A picture, with its top left corner in the map's pixels before it is turned.
#[derive(Clone)]
pub(super) struct Placed {
    pub cutout: Cutout,
    pub corner: Vec2,
}

impl Placed {
    /// A tile of a layer. `cut` gives its picture.
    pub fn of_tile(
        map: &TileMap,
        tile: LayerTile,
        at: Tile,
        cut: impl FnOnce(LayerTile) -> Option<Cutout>,
    ) -> Option<Self> {
        let area = map.drawn_at(tile, at)?;
        let cutout = Cutout {
            size: area.size(),
            ..cut(tile)?
        };
        Some(Self {
            cutout,
            corner: area.min,
        })
    }

    /// A tile object. `cut` gives its picture.
    pub fn of_object(
        map: &TileMap,
        object: &Decoration,
        cut: impl FnOnce(LayerTile) -> Option<Cutout>,
    ) -> Option<Self> {
        let Drawing::Tile(tile) = object.drawing else {
            return None;
        };
        let area = map
            .tilesets
            .get(usize::from(tile.tileset))?
            .fit(tile, object.frame)?;
        let mut cutout = cut(tile)?;
        (cutout.size, cutout.rotation) = (area.size(), object.rotation);
        (cutout.colour).set_alpha(cutout.colour.alpha() * object.opacity);
        Some(Self {
            cutout,
            corner: object.rotate_point(area.center()) - area.half_size(),
        })
    }

    pub fn shifted(mut self, offset: Vec2) -> Self {
        self.corner += offset;
        self
    }

    /// Where a pixel of the map is in it, from (0, 0) at its top left to (1, 1).
    pub fn point_at(&self, pixel: Vec2) -> Option<Vec2> {
        let Cutout { size, rotation, .. } = self.cutout;
        let from_middle = Vec2::from_angle(-rotation).rotate(pixel - self.corner - size / 2.0);
        Some(from_middle / size + 0.5).filter(|it| it.floor() == Vec2::ZERO)
    }
}

impl Cutout {
    pub fn whole(image: Handle<Image>, size: Vec2) -> Self {
        Self {
            image,
            image_size: size,
            part: Rect::from_corners(Vec2::ZERO, size),
            size,
            colour: Color::WHITE,
            swapped: false,
            mirrored: BVec2::FALSE,
            rotation: 0.0,
        }
    }

    /// One of the equal cells that it is cut into.
    pub fn cell(self, cell: UVec2, cells: UVec2) -> Self {
        let side = (self.part.size() / cells.as_vec2()).floor();
        let min = self.part.min + side * cell.as_vec2();
        Self {
            part: Rect::from_corners(min, min + side),
            size: (self.size / cells.as_vec2()).floor(),
            ..self
        }
    }

    /// The picture of `tile` at this time, in a layer with this tint. `None` while it loads.
    pub fn of_tile(
        map: &TileMap,
        tile: LayerTile,
        tint: Colour,
        time: Duration,
        pictures: &mut Pictures,
        stand_ins: &StandIns,
    ) -> Option<Self> {
        let picture = map.picture(tile, time)?;
        let clear = map.tilesets[usize::from(tile.tileset)].transparent;
        let part = picture.rect.as_rect();
        let cutout = match pictures.file(picture.image, clear, tint) {
            Found::Loading => return None,
            Found::Missing => Self {
                colour: Color::hsl((tile.id % 360 * 47 % 360) as f32, 0.3, 0.5),
                ..Self::whole(stand_ins.tile.clone(), Vec2::splat(SIDE as f32))
            },
            Found::Ready(image, size) => Self {
                part,
                ..Self::whole(image, size)
            },
        };
        Some(Self {
            size: if tile.flip_diagonal {
                part.size().yx()
            } else {
                part.size()
            },
            colour: cutout.colour.with_alpha(colour(tint).alpha()),
            swapped: tile.flip_diagonal,
            mirrored: BVec2::new(tile.flip_x, tile.flip_y),
            ..cutout
        })
    }

    /// The texture coordinates of a corner, where (0, 0) is the top left as it is drawn.
    pub fn uv(&self, corner: Vec2) -> Vec2 {
        let corner = Vec2::select(self.mirrored, 1.0 - corner, corner);
        let corner = if self.swapped { corner.yx() } else { corner };
        let part = self.part.inflate(-INSET);
        (part.min + corner * part.size()) / self.image_size
    }

    fn sprite(&self, at: Vec3) -> (Sprite, Transform) {
        // A sprite cannot swap its axes, but that is a mirroring and then a quarter turn.
        let (size, mirrored, turn) = if self.swapped {
            let mirrored = BVec2::new(!self.mirrored.y, self.mirrored.x);
            (self.size.yx(), mirrored, std::f32::consts::FRAC_PI_2)
        } else {
            (self.size, self.mirrored, 0.0)
        };
        let sprite = Sprite {
            image: self.image.clone(),
            color: self.colour,
            flip_x: mirrored.x,
            flip_y: mirrored.y,
            custom_size: Some(size),
            rect: Some(self.part.inflate(-INSET)),
            ..default()
        };
        let centre = flip(at.xy() + self.size / 2.0).extend(at.z);
        let transform = Transform::from_translation(centre);
        (
            sprite,
            transform.with_rotation(Quat::from_rotation_z(turn - self.rotation)),
        )
    }
}

/// Sprites that are dealt out afresh on each frame, to whatever is in view.
#[derive(SystemParam)]
pub(super) struct Sprites<'w, 's> {
    pub lens: Res<'w, Lens>,
    commands: Commands<'w, 's>,
    pool: Local<'s, Vec<(Entity, Cutout, Vec3)>>,
    used: Local<'s, usize>,
}

impl Sprites<'_, '_> {
    /// Draws `cutout` with its top left corner at a pixel of the map, and says whether it is in view.
    pub fn put(&mut self, cutout: Cutout, corner: Vec2, z: f32) -> bool {
        let turn = Mat2::from_angle(cutout.rotation).abs();
        let area = Rect::from_center_size(corner + cutout.size / 2.0, turn * cutout.size);
        if area.intersect(self.lens.view).is_empty() {
            return false;
        }
        // The corner of a turned picture is not where it is drawn.
        let is_turned = cutout.rotation != 0.0;
        let at = if is_turned {
            corner
        } else {
            self.lens.snap(corner)
        }
        .extend(z);
        match self.pool.get_mut(*self.used) {
            Some((_, drawn, drawn_at)) if (&*drawn, *drawn_at) == (&cutout, at) => {}
            Some(slot) => {
                self.commands.entity(slot.0).try_insert(cutout.sprite(at));
                (slot.1, slot.2) = (cutout, at);
            }
            None => {
                let entity = self.commands.spawn(cutout.sprite(at)).id();
                self.pool.push((entity, cutout, at));
            }
        }
        *self.used += 1;
        true
    }

    /// Ends the frame.
    pub fn finish(&mut self) {
        for (spare, ..) in self.pool.drain(std::mem::take(&mut *self.used)..) {
            self.commands.entity(spare).try_despawn();
        }
    }
}
