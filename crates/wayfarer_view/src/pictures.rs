use bevy::prelude::*;
use wayfarer_tiles::{Medium, Stage};

use crate::{
    Controls, Focus, ViewSystems,
    facts::Facts,
    ui::{
        Canvas, Layer, Look,
        images::{Images, Loaded},
    },
};

/// A picture is enlarged as if the window were this many pixels high.
pub(crate) const ART_HEIGHT: f32 = 180.0;

/// Draws the pictures that scripts lay over the map.
#[derive(Debug, Default)]
pub struct PicturesPlugin;

impl Plugin for PicturesPlugin {
    fn build(&self, app: &mut App) {
        crate::init(app);
        app.add_systems(Update, draw.in_set(ViewSystems::Draw));
    }
}

fn draw(
    stage: Res<Stage>,
    (controls, facts): (Res<Controls>, Res<Facts>),
    mut images: Images,
    look: Look,
    mut canvas: Canvas<(Vec<(Loaded, Vec2)>, Vec2)>,
) {
    let is_reading_back = facts.on_map && controls.is_open(Focus::Text);
    let pictures = stage.pictures.iter().filter(|_| !is_reading_back);
    let placed = pictures.filter_map(|it| {
        Some((
            images.get(Medium::Picture, &it.name)?,
            Vec2::new(it.across, it.down),
        ))
    });
    let model = Some((Vec::from_iter(placed), look.window())).filter(|(all, _)| !all.is_empty());
    canvas.show(&look, Layer::Pictures, model, |root, (pictures, window)| {
        for (picture, place) in pictures {
            let (node, image) = picture.fitted((window.y / ART_HEIGHT).max(1.0), *window);
            // Moving it back by the same share of its own size keeps it inside the window.
            let shift =
                UiTransform::from_translation(Val2::percent(-100.0 * place.x, -100.0 * place.y));
            let (left, top) = (percent(100.0 * place.x), percent(100.0 * place.y));
            root.spawn((
                Node {
                    position_type: PositionType::Absolute,
                    left,
                    top,
                    ..node
                },
                image,
                shift,
            ));
        }
    });
}
