//! A text with a bar.

use bevy::prelude::*;
use wayfarer_game::Gauge;

use super::{Look, column};
use crate::map::colour;

pub(crate) fn draw(parent: &mut ChildSpawnerCommands, look: &Look, gauge: &Gauge, size: f32) {
    let theme = &look.theme;
    let Some((value, full)) = gauge.bar else {
        parent.spawn(look.text(&gauge.label, size, gauge.colour.map_or(theme.text, colour)));
        return;
    };
    let captions = Node {
        justify_content: JustifyContent::SpaceBetween,
        column_gap: look.em(0.6),
        ..default()
    };
    let figures = format!("{}/{}", value.round(), full.round());
    parent
        .spawn(Node {
            flex_shrink: 0.0,
            ..column()
        })
        .with_children(|both| {
            both.spawn((
                captions,
                children![
                    look.text(&gauge.label, size, theme.dim),
                    look.text(figures, size, theme.text)
                ],
            ));
            draw_bar(both, look, gauge);
        });
}

/// Only the bar, if it has one.
pub(crate) fn draw_bar(parent: &mut ChildSpawnerCommands, look: &Look, gauge: &Gauge) {
    let Some((value, full)) = gauge.bar else {
        return;
    };
    let border_radius = BorderRadius::all(look.em(0.12));
    let share = if full > 0.0 {
        (value / full).clamp(0.0, 1.0)
    } else {
        0.0
    };
    let fill = Node {
        width: percent(100.0 * share),
        border_radius,
        ..default()
    };
    parent.spawn((
        Node {
            height: look.em(0.26),
            border_radius,
            ..default()
        },
        BackgroundColor(look.theme.border.with_alpha(0.3)),
        children![(
            fill,
            BackgroundColor(gauge.colour.map_or(look.theme.accent, colour))
        )],
    ));
}
