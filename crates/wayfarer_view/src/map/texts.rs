//! The text objects of a map.

use std::sync::Arc;

use bevy::{platform::collections::HashMap, prelude::*, sprite::Anchor, text::TextBounds};
use wayfarer_tiles::{
    Board, Stage, TileMap,
    map::{Decoration, Drawing, MapText},
};

use super::{camera::Lens, colour, depth_in_layer, flip, layer_origin};
use crate::Theme;

/// Larger letters are drawn at this size and stretched, so that they fit in a texture.
const MAX_FONT_SIZE: f32 = 256.0;

#[derive(Default)]
pub(super) struct Drawn {
    source: Option<(Arc<TileMap>, f32)>,
    /// By the index of the layer, and of the object in it.
    texts: HashMap<(usize, usize), (Entity, Transform)>,
}

pub(super) fn draw(
    (board, stage): (Res<Board>, Res<Stage>),
    (lens, theme): (Res<Lens>, Res<Theme>),
    mut drawn: Local<Drawn>,
    mut commands: Commands,
) {
    // Letters are drawn at the screen's resolution, so that they stay sharp.
    let zoom = lens.zoom.ceil().max(1.0);
    let is_current = (drawn.source.as_ref().zip(board.map()))
        .is_some_and(|((old, old_zoom), map)| Arc::ptr_eq(old, map) && *old_zoom == zoom);
    let mut old = std::mem::take(&mut drawn.texts);
    drawn.source = board.map().map(|map| (map.clone(), zoom));
    for map in board.map().iter() {
        let shown = (map.layers.iter().enumerate()).filter(|(_, it)| stage.shows(it));
        for (index, layer) in shown {
            let origin = layer_origin(map, layer, &lens);
            for (nth, object) in layer.decorations.iter().enumerate() {
                let Drawing::Text(text) = &object.drawing else {
                    continue;
                };
                let scale = zoom.min(MAX_FONT_SIZE / text.size);
                let point =
                    object.rotate_point(object.frame.min + object.frame.size() * text.alignment);
                let z = depth_in_layer(map, index, nth, layer.decorations.len());
                let place = Transform::from_translation(flip(lens.snap(origin + point)).extend(z))
                    .with_rotation(Quat::from_rotation_z(-object.rotation))
                    .with_scale(Vec2::splat(scale.recip()).extend(1.0));
                let may_keep = is_current && !theme.is_changed();
                let entity = match may_keep.then(|| old.remove(&(index, nth))).flatten() {
                    Some((entity, was)) if was == place => entity,
                    Some((entity, _)) => commands.entity(entity).try_insert(place).id(),
                    None => {
                        let look = look(text, object, colour(layer.tint), scale, &theme);
                        let mut entity = commands.spawn((look, place));
                        entity.insert_if(Underline, || text.underlined);
                        entity.insert_if(Strikethrough, || text.struck_out).id()
                    }
                };
                drawn.texts.insert((index, nth), (entity, place));
            }
        }
    }
    for (entity, _) in old.into_values() {
        commands.entity(entity).try_despawn();
    }
}

fn look(
    text: &MapText,
    object: &Decoration,
    tint: Color,
    scale: f32,
    theme: &Theme,
) -> impl Bundle {
    let ink = colour(text.colour).with_alpha(colour(text.colour).alpha() * object.opacity);
    let justify = match text.alignment.x {
        _ if text.justified => Justify::Justified,
        0.0 => Justify::Left,
        1.0 => Justify::Right,
        _ => Justify::Center,
    };
    let (width, linebreak) = match text.wraps {
        true => (
            Some(object.frame.width() * scale),
            LineBreak::WordOrCharacter,
        ),
        false => (None, LineBreak::NoWrap),
    };
    (
        Text2d::new(&text.text),
        TextFont {
            font: theme.font.clone().into(),
            font_size: (text.size * scale).max(1.0).into(),
            ..default()
        },
        TextColor(
            LinearRgba::from_vec4(ink.to_linear().to_vec4() * tint.to_linear().to_vec4()).into(),
        ),
        TextLayout::new(justify, linebreak),
        TextBounds {
            width,
            height: None,
        },
        Anchor(flip(text.alignment - 0.5)),
    )
}
