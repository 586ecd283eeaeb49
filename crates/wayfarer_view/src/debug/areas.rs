//! The areas of events, drawn over the map.

use std::{collections::BTreeMap, sync::Arc};

use bevy::prelude::*;
use wayfarer_tiles::{Board, Tile};

use super::{Overlay, Shown, Tab, drawing::mono, index::Index, line::Ink, pages::verdict};
use crate::{
    map::camera::Lens,
    ui::{Canvas, Layer, Look},
};

/// Areas are gathered for whole blocks of this many tiles, so that a step seldom changes them.
const BLOCK: f32 = 4.0;
const MOST_SHOWN: usize = 500;
const LABEL_SIZE: f32 = 11.0;

#[derive(PartialEq)]
pub(super) struct Areas {
    /// The size of a tile in the window.
    tile: Vec2,
    marks: Vec<Mark>,
}

/// The events that share one area.
#[derive(PartialEq)]
struct Mark {
    tiles: IRect,
    /// The name and the ink of the chosen one, or else of the nearest to running.
    name: String,
    ink: Ink,
    others: usize,
    is_chosen: bool,
}

/// Lies at the map's top left corner.
#[derive(Component)]
pub(super) struct Origin;

fn tile_size(world: &World) -> Option<Vec2> {
    Some(world.get_resource::<Board>()?.map()?.tile_size.as_vec2())
}

/// The map's tile at a place in the window.
pub(super) fn tile_at(world: &World, place: Vec2) -> Option<Tile> {
    let tile = world.resource::<Lens>().pixel_at(place) / tile_size(world)?;
    Some(Tile::new(tile.x.floor() as i32, tile.y.floor() as i32))
}

pub(super) fn gather(overlay: &Overlay, world: &World) -> Option<Areas> {
    let size = tile_size(world).filter(|_| overlay.shows_areas)?;
    let lens = world.resource::<Lens>();
    let block = |pixel: Vec2, by: f32| (((pixel / size / BLOCK).floor() + by) * BLOCK).as_ivec2();
    let near = IRect::from_corners(block(lens.view.min, -1.0), block(lens.view.max, 2.0));
    let chosen = overlay
        .chosen_event()
        .filter(|_| overlay.tab == Tab::Events);

    let mut sharing = BTreeMap::<_, Vec<_>>::new();
    for (event, area) in Index::areas_here(world) {
        let min = IVec2::new(area.min.x, area.min.y);
        let max = IVec2::new(area.max.x, area.max.y).saturating_add(IVec2::ONE);
        let (min, max) = (min.max(near.min), max.min(near.max));
        if min.cmplt(max).all() {
            sharing
                .entry([min.x, min.y, max.x, max.y])
                .or_default()
                .push(event);
        }
    }
    let marks = sharing
        .into_iter()
        .filter_map(|([left, top, right, bottom], events)| {
            let rated = events.iter().map(|&event| {
                let ink = verdict(world, &event.address).0;
                (Some(&*event.address) == chosen, ink, event)
            });
            let (is_chosen, ink, event) = rated
                .rev()
                .max_by_key(|&(is_chosen, ink, _)| (is_chosen, ink))?;
            Some(Mark {
                tiles: IRect::new(left, top, right, bottom),
                name: event.key.name.to_string(),
                ink,
                others: events.len() - 1,
                is_chosen,
            })
        });
    let mut marks: Vec<_> = marks.collect();
    // The small ones are drawn over the large, and the chosen one over all.
    marks.sort_by_key(|mark| (mark.is_chosen, -mark.tiles.size().element_product()));
    marks.drain(..marks.len().saturating_sub(MOST_SHOWN));
    Some(Areas {
        tile: size * lens.scale(),
        marks,
    })
}

pub(super) fn draw(shown: Res<Shown>, look: Look, mut canvas: Canvas<Arc<Areas>>) {
    canvas.show(&look, Layer::Areas, shown.areas.clone(), |root, areas| {
        let origin = Node {
            position_type: PositionType::Absolute,
            ..default()
        };
        root.spawn((origin, Origin)).with_children(|map| {
            for mark in &areas.marks {
                draw_mark(map, &look, mark, areas.tile);
            }
        });
    });
}

fn draw_mark(map: &mut ChildSpawnerCommands, look: &Look, mark: &Mark, tile: Vec2) {
    let (corner, size) = (
        mark.tiles.min.as_vec2() * tile,
        mark.tiles.size().as_vec2() * tile,
    );
    let colour = mark.ink.colour();
    let (width, border, overflow) = if mark.is_chosen {
        (3, Color::WHITE, Overflow::visible())
    } else {
        (2, colour, Overflow::clip())
    };
    let frame = Node {
        position_type: PositionType::Absolute,
        left: px(corner.x),
        top: px(corner.y),
        width: px(size.x),
        height: px(size.y),
        border: px(width).into(),
        align_items: AlignItems::Start,
        overflow,
        ..default()
    };
    let label = match mark.others {
        0 => mark.name.clone(),
        others => format!("+{others} {}", mark.name),
    };
    map.spawn((
        frame,
        BorderColor::all(border),
        Outline::new(px(1), px(0), Color::BLACK),
        BackgroundColor(colour.with_alpha(0.25)),
        children![(
            Node {
                flex_shrink: 0.0,
                ..default()
            },
            Text(label),
            TextLayout::no_wrap(),
            mono(look, LABEL_SIZE, mark.ink),
            BackgroundColor(Color::BLACK),
        )],
    ));
}

pub(super) fn follow_camera(origin: Single<&mut UiTransform, With<Origin>>, lens: Res<Lens>) {
    let corner = lens.place_of(Vec2::ZERO).round();
    let moved = UiTransform::from_translation(Val2::px(corner.x, corner.y));
    origin.into_inner().set_if_neq(moved);
}
