//! One card of a screen, as a panel or as a large figure.

use bevy::prelude::*;

use super::ShownCard;
use crate::ui::{Look, column, gauge};

const SMALL: f32 = 0.72;

fn border(look: &Look, shown: &ShownCard) -> Color {
    match shown {
        _ if shown.change < 0.0 => look.theme.danger,
        _ if shown.is_chosen => look.theme.text,
        _ if shown.card.is_active => look.theme.accent,
        _ => look.theme.border,
    }
}

fn tint(shown: &ShownCard) -> Color {
    match shown {
        _ if shown.change < 0.0 => Color::linear_rgb(6.0, 1.2, 1.0),
        _ if shown.card.is_faded => Color::srgb(0.35, 0.35, 0.4),
        _ => Color::WHITE,
    }
}

/// A panel that is laid out in its parent as `node` says.
pub(super) fn draw_card(
    parent: &mut ChildSpawnerCommands,
    look: &Look,
    shown: &ShownCard,
    node: Node,
    has_room_for_picture: bool,
) {
    let (card, theme) = (&shown.card, &look.theme);
    let frame = Node {
        padding: look.pad(0.5, 0.4),
        column_gap: look.em(0.5),
        align_items: AlignItems::Start,
        ..node
    };
    parent
        .spawn(look.framed(frame, border(look, shown)))
        .with_children(|frame| {
            if let Some(picture) = shown.picture.as_ref().filter(|_| has_room_for_picture) {
                let side = look.pixels(if card.facts.is_empty() { 3.6 } else { 5.4 });
                let (node, image) = picture.fitted(f32::INFINITY, Vec2::splat(side));
                frame.spawn((node, image.with_color(tint(shown))));
            }
            frame
                .spawn(Node {
                    flex_grow: 1.0,
                    flex_basis: px(0),
                    min_width: px(0),
                    row_gap: look.em(0.12),
                    ..column()
                })
                .with_children(|body| {
                    draw_title(body, look, shown, 0.9);
                    card.gauges
                        .iter()
                        .for_each(|it| gauge::draw(body, look, it, SMALL));
                    for (label, value) in &card.facts {
                        let row = Node {
                            justify_content: JustifyContent::SpaceBetween,
                            column_gap: look.em(0.8),
                            ..default()
                        };
                        let label = (
                            Node {
                                flex_shrink: 0.0,
                                ..default()
                            },
                            look.text(label, 0.8, theme.dim),
                        );
                        body.spawn((row, children![label, look.text(value, 0.8, theme.text)]));
                    }
                });
            draw_change(frame, look, shown, -1.3);
        });
}

/// A picture over a small panel. `room` is the most that the picture may take.
pub(super) fn draw_figure(
    parent: &mut ChildSpawnerCommands,
    look: &Look,
    shown: &ShownCard,
    zoom: f32,
    room: Vec2,
) {
    // One that has fallen keeps its place, so that the others stay still.
    let is_gone = shown.card.is_faded && shown.change == 0.0;
    let node = Node {
        align_items: AlignItems::Center,
        row_gap: look.em(0.2),
        min_width: px(0),
        ..column()
    };
    parent
        .spawn((node, crate::ui::visible_if(!is_gone)))
        .with_children(|figure| {
            if let Some(picture) = &shown.picture {
                let (node, image) = picture.fitted(zoom, room);
                let lift = if shown.is_chosen || shown.card.is_active {
                    -0.3
                } else {
                    0.0
                };
                figure.spawn((
                    node,
                    image.with_color(tint(shown)),
                    UiTransform::from_translation(Val2::new(px(0), look.em(lift))),
                ));
            }
            let plate = Node {
                min_width: px(look.pixels(5.5).min(room.x)),
                max_width: px(room.x),
                padding: look.pad(0.4, 0.2),
                row_gap: look.em(0.1),
                ..column()
            };
            figure
                .spawn(look.framed(plate, border(look, shown)))
                .with_children(|plate| {
                    draw_title(plate, look, shown, 0.8);
                    for bar in &shown.card.gauges {
                        gauge::draw_bar(plate, look, bar);
                    }
                });
            draw_change(figure, look, shown, 0.0);
        });
}

fn draw_title(parent: &mut ChildSpawnerCommands, look: &Look, shown: &ShownCard, size: f32) {
    let (card, theme) = (&shown.card, &look.theme);
    let colour = match card {
        _ if card.is_faded => theme.danger,
        _ if card.is_active || shown.is_chosen => theme.accent,
        _ => theme.text,
    };
    let row = Node {
        flex_wrap: FlexWrap::Wrap,
        justify_content: JustifyContent::SpaceBetween,
        align_items: AlignItems::Center,
        column_gap: look.em(0.5),
        ..default()
    };
    let mut row = parent.spawn((row, children![look.text(&card.title, size, colour)]));
    if !card.subtitle.is_empty() {
        row.with_child(look.text(&card.subtitle, SMALL, theme.accent));
    }
}

/// The number by which its first bar has just changed, so many ems below its top.
fn draw_change(parent: &mut ChildSpawnerCommands, look: &Look, shown: &ShownCard, top: f32) {
    if shown.change == 0.0 {
        return;
    }
    let colour = if shown.change < 0.0 {
        look.theme.danger
    } else {
        Color::srgb(0.55, 0.9, 0.5)
    };
    let over = Node {
        position_type: PositionType::Absolute,
        top: look.em(top),
        width: percent(100),
        justify_content: JustifyContent::Center,
        ..default()
    };
    parent.spawn((
        over,
        children![look.label(
            Node::DEFAULT,
            &format!("{:+}", shown.change.round()),
            1.1,
            colour
        )],
    ));
}
