use std::sync::Arc;

use bevy::{prelude::*, text::LineHeight, ui::FocusPolicy};

use super::{
    Shown,
    line::Ink,
    screen::{Screen, Shade},
};
use crate::ui::{Canvas, Layer, Look, column};

/// The style of the overlay's text.
pub(super) fn mono(look: &Look, size: f32, ink: Ink) -> impl Bundle + use<> {
    let font = TextFont {
        font: (&look.theme.mono_font).into(),
        font_size: size.into(),
        ..default()
    };
    let height = LineHeight::Px((size * 1.35).round());
    (font, height, TextColor(ink.colour()))
}

pub(super) fn draw(shown: Res<Shown>, look: Look, mut canvas: Canvas<Arc<Screen>>) {
    canvas.show(&look, Layer::Debug, shown.screen.clone(), |root, screen| {
        let grid = screen.grid;
        let panel = Node {
            position_type: PositionType::Absolute,
            left: px(grid.panel.min.x),
            width: px(grid.panel.width()),
            height: percent(100),
            overflow: Overflow::clip(),
            ..column()
        };
        let paint = BackgroundColor(shade(Shade::Bar));
        let mut panel = root.spawn((panel, paint, FocusPolicy::Block));
        panel.with_children(|panel| {
            for (line, behind) in &screen.rows {
                let row = Node {
                    height: px(grid.cell.y),
                    flex_shrink: 0.0,
                    padding: UiRect::left(px(grid.cell.x.round())),
                    ..default()
                };
                let mut row = panel.spawn((row, BackgroundColor(shade(*behind))));
                if line.len() == 0 {
                    continue;
                }
                let style = |ink| mono(&look, grid.font_size, ink);
                let text = (Text::default(), TextLayout::no_wrap(), style(Ink::Plain));
                row.with_children(|row| {
                    row.spawn(text).with_children(|text| {
                        for (ink, span) in line.spans() {
                            let light = TextBackgroundColor(Ink::Name.colour());
                            text.spawn((TextSpan(span), style(ink)))
                                .insert_if(light, || ink == Ink::Marked);
                        }
                    });
                });
            }
        });
    });
}

fn shade(shade: Shade) -> Color {
    match shade {
        Shade::None => Color::srgb_u8(0x10, 0x12, 0x1a),
        Shade::Details => Color::srgb_u8(0x19, 0x1c, 0x28),
        Shade::Bar => Color::srgb_u8(0x24, 0x28, 0x38),
        Shade::Selected => Color::srgb_u8(0x2b, 0x3d, 0x5e),
    }
}
