use std::{iter, sync::Arc};

use bevy::prelude::*;

use super::Reading;
use crate::{
    Controls, Focus,
    ui::{
        Canvas, LEADING, Layer, Look, Sides, column, cover,
        list::{self, Cursor, Row},
    },
};

const TEXT_SIZE: f32 = 1.08;

/// The box together with its choices, for others to keep clear of.
#[derive(Component)]
pub(crate) struct DialogueArea;

/// What has been typed. Its child holds the rest unseen, so that words wrap before they appear.
#[derive(Component)]
pub(super) struct PageText;

/// Shows that a press will go on.
#[derive(Component)]
pub(super) struct Chevron;

#[derive(PartialEq)]
pub(super) struct Shown {
    line: Option<(Option<Arc<str>>, Arc<str>)>,
    options: Arc<[String]>,
    cursor: Cursor,
    at_top: bool,
}

pub(super) fn draw(
    reading: Res<Reading>,
    controls: Res<Controls>,
    mut sides: ResMut<Sides>,
    look: Look,
    mut canvas: Canvas<Shown>,
) {
    let open = controls.is_open(Focus::Dialogue) && !controls.is_open(Focus::Menu);
    // The box keeps its side to the end of the conversation. The text view makes room below.
    let at_top = sides.box_at_top.unwrap_or(sides.player_is_low);
    sides.box_at_top = open.then_some(at_top && !controls.is_open(Focus::Text));
    let line = reading.line.as_ref();
    let shown = sides.box_at_top.map(|at_top| Shown {
        line: line.map(|line| (line.speaker.clone(), line.rest.clone())),
        options: reading.options.clone(),
        cursor: reading.cursor,
        at_top,
    });
    canvas.show(&look, Layer::Dialogue, shown, |root, shown| {
        let flex_direction = if shown.at_top {
            FlexDirection::Column
        } else {
            FlexDirection::ColumnReverse
        };
        let screen = Node {
            flex_direction,
            align_items: AlignItems::Center,
            ..cover()
        };
        let area = Node {
            flex_direction,
            width: percent(100),
            max_width: look.em(33.0),
            padding: look.pad(0.8, 0.8),
            row_gap: look.em(0.4),
            ..default()
        };
        root.spawn(screen).with_children(|screen| {
            screen.spawn((area, DialogueArea)).with_children(|area| {
                if let Some((speaker, text)) = &shown.line {
                    draw_line(area, &look, speaker.as_deref(), text);
                }
                if !shown.options.is_empty() {
                    draw_options(area, &look, shown);
                }
            });
        });
    });
}

fn draw_line(area: &mut ChildSpawnerCommands, look: &Look, speaker: Option<&str>, text: &str) {
    let theme = &look.theme;
    let frame = Node {
        padding: look.pad(1.0, 0.55),
        ..column()
    };
    area.spawn(look.panel(frame)).with_children(|frame| {
        if let Some(speaker) = speaker {
            frame.spawn(look.text(speaker, 0.9, theme.accent));
        }
        let lines = theme.dialogue_lines.max(1) as f32;
        frame.spawn((
            Node {
                height: px(look.pixels(TEXT_SIZE * LEADING) * lines),
                margin: UiRect::right(look.em(0.4)),
                ..default()
            },
            children![(
                PageText,
                Node {
                    position_type: PositionType::Absolute,
                    width: percent(100),
                    ..default()
                },
                look.text("", TEXT_SIZE, theme.text),
                children![(TextSpan::new(text), look.style(TEXT_SIZE, Color::NONE))],
            )],
        ));
        frame.spawn((
            Chevron,
            Node {
                position_type: PositionType::Absolute,
                right: look.em(0.7),
                bottom: look.em(0.65),
                width: look.em(0.42),
                height: look.em(0.42),
                border: UiRect::new(px(0), look.em(0.13), px(0), look.em(0.13)),
                ..default()
            },
            BorderColor::all(theme.accent),
            UiTransform::from_rotation(Rot2::FRAC_PI_4),
            Visibility::Hidden,
        ));
    });
}

fn draw_options(area: &mut ChildSpawnerCommands, look: &Look, shown: &Shown) {
    // Only the first nine have a key.
    let digits = ('1'..='9')
        .map(String::from)
        .chain(iter::repeat(String::new()));
    let numbered = shown.options.iter().zip(digits);
    let rows: Vec<_> = numbered
        .map(|(option, digit)| Row::new(option, digit))
        .collect();
    let frame = Node {
        align_self: if shown.line.is_some() {
            AlignSelf::End
        } else {
            AlignSelf::Center
        },
        min_width: look.em(10.0),
        max_width: percent(100),
        padding: look.pad(0.4, 0.4),
        ..column()
    };
    area.spawn(look.panel(frame))
        .with_children(|frame| list::draw(frame, look, Focus::Dialogue, &rows, shown.cursor));
}

pub(super) fn reveal(
    reading: Res<Reading>,
    page: Single<(&mut Text, &Children), With<PageText>>,
    mut spans: Query<&mut TextSpan>,
    chevron: Single<(&mut Visibility, &mut UiTransform), With<Chevron>>,
    time: Res<Time<Real>>,
) {
    let Some(line) = &reading.line else {
        return;
    };
    let (mut text, children) = page.into_inner();
    let (typed, untyped) = line.rest.split_at(line.typed);
    if text.0 != typed
        && let Ok(mut span) = spans.get_mut(children[0])
    {
        typed.clone_into(&mut text.0);
        untyped.clone_into(&mut span.0);
    }

    let (mut visibility, mut transform) = chevron.into_inner();
    let waits = line.page_is_typed() && reading.options.is_empty();
    visibility.set_if_neq(crate::ui::visible_if(waits));
    transform.translation.y = percent(25.0 * (time.elapsed_secs_wrapped() * 6.0).sin());
}
