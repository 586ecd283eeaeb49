//! Where a screen's parts go. One with figures is laid out as a battle, and any other as a menu.

use bevy::prelude::*;

use super::{Shown, cards};
use crate::{
    Focus,
    dialogue_box::numbered_rows,
    pictures::ART_HEIGHT,
    ui::{LEADING, Look, column, cover, list, shrinking_column},
};

/// The most ems that the panels take across.
const WIDTH: f32 = 40.0;
const GAP: f32 = 0.4;
const TEXT_SIZE: f32 = 0.85;
/// The height of a battle's options and cards, in ems.
const BOTTOM_HEIGHT: f32 = 8.8;

pub(super) fn draw(root: &mut ChildSpawnerCommands, look: &Look, shown: &Shown) {
    let centred = Node {
        align_items: AlignItems::Center,
        justify_content: JustifyContent::Center,
        ..cover()
    };
    let mut ground = root.spawn((
        centred.clone(),
        BackgroundColor(look.theme.background.with_alpha(1.0)),
    ));
    if let Some(backdrop) = &shown.backdrop {
        let size = backdrop.size * (shown.window / backdrop.size).max_element();
        let node = Node {
            width: px(size.x),
            height: px(size.y),
            flex_shrink: 0.0,
            ..default()
        };
        ground.with_child((node, ImageNode::new(backdrop.image.clone())));
    }
    let page = Node {
        width: percent(100),
        max_width: look.em(WIDTH),
        height: percent(100),
        padding: look.pad(0.6, 0.6),
        row_gap: look.em(GAP),
        ..column()
    };
    root.spawn(centred).with_children(|screen| {
        screen.spawn(page).with_children(|page| {
            draw_heading(page, look, shown);
            match shown.figures.is_empty() {
                true => draw_menu(page, look, shown),
                false => draw_battle(page, look, shown),
            }
        });
    });
}

fn draw_heading(page: &mut ChildSpawnerCommands, look: &Look, shown: &Shown) {
    if shown.title.is_empty() && shown.corner.is_empty() {
        return;
    }
    let row = Node {
        flex_shrink: 0.0,
        padding: look.pad(0.9, 0.25),
        justify_content: JustifyContent::SpaceBetween,
        align_items: AlignItems::Center,
        ..default()
    };
    let theme = &look.theme;
    page.spawn((
        look.panel(row),
        children![
            look.text(&shown.title, 1.2, theme.accent),
            look.text(&shown.corner, 1.0, theme.text)
        ],
    ));
}

fn row(look: &Look) -> Node {
    Node {
        min_height: px(0),
        column_gap: look.em(GAP),
        ..default()
    }
}

/// In an upright window, as on a phone, the cards go above the options, and rows of them wrap.
fn draw_battle(page: &mut ChildSpawnerCommands, look: &Look, shown: &Shown) {
    const UPRIGHT_FIGURES_ACROSS: usize = 3;
    const UPRIGHT_CARD_HEIGHT: f32 = 4.4;

    let is_upright = shown.window.y > shown.window.x;
    let wrap = if is_upright {
        FlexWrap::Wrap
    } else {
        FlexWrap::NoWrap
    };
    let text_height = look.pixels(2.0 * TEXT_SIZE * LEADING + 0.7);
    let top = Node {
        height: px(text_height),
        flex_shrink: 0.0,
        ..column()
    };
    page.spawn(top).with_children(|top| {
        let text = if shown.news.is_empty() {
            &shown.hint
        } else {
            &shown.news
        };
        // A long report grows over the figures, and does not push them down.
        let over = Node {
            position_type: PositionType::Absolute,
            width: percent(100),
            max_height: vh(40),
            ..column()
        };
        top.spawn((over, ZIndex(1)))
            .with_children(|it| draw_text(it, look, text, look.theme.text));
    });
    let stage = Node {
        flex_grow: 1.0,
        justify_content: JustifyContent::SpaceEvenly,
        align_items: AlignItems::End,
        flex_wrap: wrap,
        align_content: if is_upright {
            AlignContent::End
        } else {
            AlignContent::Default
        },
        ..row(look)
    };
    let (count, card_rows) = (shown.figures.len(), shown.cards.len().div_ceil(2));
    let (across, below) = match is_upright {
        true => (
            count.min(UPRIGHT_FIGURES_ACROSS),
            BOTTOM_HEIGHT + card_rows as f32 * UPRIGHT_CARD_HEIGHT,
        ),
        false => (count, BOTTOM_HEIGHT),
    };
    let width = shown.window.x.min(look.pixels(WIDTH)) / across as f32 - look.pixels(1.0);
    let room = shown.window.y - text_height - look.pixels(below + 2.0);
    let height = room / count.div_ceil(across) as f32 - look.pixels(2.4);
    page.spawn((stage, ZIndex(-1))).with_children(|stage| {
        for figure in &shown.figures {
            cards::draw_figure(
                stage,
                look,
                figure,
                (shown.window.y / ART_HEIGHT).max(1.0),
                Vec2::new(width, height).max(Vec2::ONE),
            );
        }
    });
    let bottom = Node {
        flex_shrink: 0.0,
        flex_wrap: if is_upright {
            FlexWrap::WrapReverse
        } else {
            FlexWrap::NoWrap
        },
        align_items: AlignItems::End,
        row_gap: look.em(GAP),
        ..row(look)
    };
    page.spawn(bottom).with_children(|bottom| {
        // It keeps its place between turns, so that the cards stay still.
        let place = Node {
            width: if is_upright {
                percent(100)
            } else {
                look.em(10.5)
            },
            height: look.em(BOTTOM_HEIGHT),
            flex_shrink: 0.0,
            justify_content: JustifyContent::End,
            ..shrinking_column()
        };
        bottom
            .spawn(place)
            .with_children(|it| draw_options(it, look, shown));
        let whole = shown.window.x.min(look.pixels(WIDTH));
        let (basis, across) = match is_upright {
            true => (percent(40), whole / shown.cards.len().min(2) as f32),
            false => (
                look.em(13.0),
                (whole - look.pixels(12.0)) / shown.cards.len() as f32,
            ),
        };
        let party = Node {
            flex_grow: 1.0,
            min_width: px(0),
            flex_wrap: wrap,
            row_gap: look.em(GAP),
            justify_content: JustifyContent::End,
            ..row(look)
        };
        bottom.spawn(party).with_children(|party| {
            for card in &shown.cards {
                let node = Node {
                    flex_basis: basis,
                    flex_grow: f32::from(is_upright),
                    min_width: px(0),
                    ..default()
                };
                cards::draw_card(party, look, card, node, across >= look.pixels(11.0));
            }
        });
    });
}

fn draw_menu(page: &mut ChildSpawnerCommands, look: &Look, shown: &Shown) {
    page.spawn(Node {
        flex_grow: 1.0,
        align_items: AlignItems::Start,
        ..row(look)
    })
    .with_children(|body| {
        let left = Node {
            width: percent(42),
            max_height: percent(100),
            flex_shrink: 0.0,
            ..shrinking_column()
        };
        body.spawn(left)
            .with_children(|it| draw_options(it, look, shown));
        let right = Node {
            flex_grow: 1.0,
            flex_basis: px(0),
            max_height: percent(100),
            row_gap: look.em(GAP),
            overflow: Overflow::clip_y(),
            ..shrinking_column()
        };
        body.spawn(right).with_children(|right| {
            // Where there is no room for all, those before the chosen one make way.
            let fitting = ((shown.window.y / look.pixels(5.4)) as usize)
                .saturating_sub(1)
                .max(1);
            let chosen = shown.cards.iter().position(|it| it.is_chosen).unwrap_or(0);
            for card in shown
                .cards
                .iter()
                .skip((chosen + 1).saturating_sub(fitting))
            {
                cards::draw_card(
                    right,
                    look,
                    card,
                    Node {
                        flex_shrink: 0.0,
                        ..default()
                    },
                    true,
                );
            }
            draw_text(right, look, &shown.hint, look.theme.text);
        });
    });
    draw_text(page, look, &shown.news, look.theme.accent);
}

fn draw_options(parent: &mut ChildSpawnerCommands, look: &Look, shown: &Shown) {
    if !shown.options.is_empty() {
        let (frame, rows) = (
            Node {
                padding: look.pad(0.4, 0.4),
                ..shrinking_column()
            },
            numbered_rows(&shown.options),
        );
        parent
            .spawn(look.panel(frame))
            .with_children(|it| list::draw(it, look, Focus::Dialogue, &rows, shown.cursor));
    }
}

fn draw_text(parent: &mut ChildSpawnerCommands, look: &Look, text: &str, colour: Color) {
    if !text.is_empty() {
        let frame = Node {
            padding: look.pad(0.9, 0.3),
            flex_shrink: 0.0,
            overflow: Overflow::clip_y(),
            ..column()
        };
        parent.spawn((
            look.panel(frame),
            children![look.text(text, TEXT_SIZE, colour)],
        ));
    }
}
