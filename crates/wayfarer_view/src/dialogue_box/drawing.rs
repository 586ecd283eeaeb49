use std::{iter, ops::Range, sync::Arc};

use bevy::prelude::*;
use wayfarer_events::DialogueChanged;
use wayfarer_tiles::{Medium, Stage};

use super::{Reading, line::Speech};
use crate::{
    Controls, Focus,
    screen::Showing,
    ui::{
        Canvas, DIALOGUE_SIZE, LEADING, Layer, Look, Sides, column, cover,
        images::{Images, Loaded},
        list::{self, Cursor, Row},
        placing::{Place, Side, Subjects, cheapest},
        shrinking_column,
    },
};

/// The width of the box with the space around it, and that space, in ems.
const WIDTH: f32 = 33.0;
const MARGIN: f32 = 0.8;
/// The narrowest list of options, in ems.
const OPTIONS_WIDTH: f32 = 10.0;
/// The ems of the text view that stay uncovered, if the box's frame and options still get enough.
const HEADROOM: f32 = 4.5;
const LEAST_AROUND_PAGE: f32 = 13.0;

/// The box together with its choices, for others to keep clear of.
#[derive(Component)]
pub(crate) struct DialogueArea;

/// The text of a page, with the bytes of each run of one colour. A run is two spans, of which this
/// is the first: what has been typed, and the rest unseen, so that words wrap before they appear.
#[derive(Component)]
pub(super) struct PageText(Vec<Range<usize>>);

/// Shows that a press will go on.
#[derive(Component)]
pub(super) struct Chevron;

#[derive(PartialEq)]
pub(super) struct Shown {
    line: Option<(Arc<Speech>, Range<usize>)>,
    portrait: Option<Loaded>,
    options: Arc<[String]>,
    cursor: Cursor,
    /// The edge that the box is at, and the side that its options are on.
    place: Place,
    /// The pixels that long options leave free, for the text view's status line and latest words.
    headroom: f32,
}

pub(super) fn draw(
    reading: Res<Reading>,
    (controls, showing, mut images): (Res<Controls>, Res<Showing>, Images),
    (subjects, stage, mut sides): (Res<Subjects>, Res<Stage>, ResMut<Sides>),
    mut prompts: MessageReader<DialogueChanged>,
    mut chosen_place: Local<Option<Place>>,
    look: Look,
    mut canvas: Canvas<Shown>,
) {
    // The box moves only between one prompt and the next, never while it is being read.
    let may_move = prompts.read().count() > 0 || look.is_changed();
    let is_elsewhere =
        controls.is_open(Focus::Menu) || reading.choice_on_screen(&showing).is_some();
    if !controls.is_open(Focus::Dialogue) || is_elsewhere {
        *chosen_place = None;
    } else if may_move || chosen_place.is_none() {
        let was_at_top = chosen_place.is_some_and(|place| place.at_top);
        *chosen_place = Some(clearest_place(&reading, was_at_top, &subjects, &look));
    }
    // The text view makes room below, and screens and pictures are mostly seen above.
    let has_pictures = !stage.pictures.is_empty();
    let place = chosen_place.map(|place| Place {
        at_top: place.at_top && !controls.is_open(Focus::Text) && !showing.is_open && !has_pictures,
        ..place
    });
    sides.box_at_top = place.map(|place| place.at_top);
    let spare = subjects.window.height() - page_height(&look) - look.pixels(LEAST_AROUND_PAGE);
    let headroom = if controls.is_open(Focus::Text) {
        spare.clamp(0.0, look.pixels(HEADROOM))
    } else {
        0.0
    };
    let line = reading.line.as_ref();
    let shown = place.map(|place| Shown {
        line: line.map(|line| (line.speech.clone(), line.rest.clone())),
        portrait: line.and_then(|it| images.get(Medium::Portrait, it.speech.portrait.as_ref()?)),
        options: reading.options.clone(),
        cursor: reading.cursor,
        place,
        headroom,
    });
    canvas.show(&look, Layer::Dialogue, shown, |root, shown| {
        let flex_direction = if shown.place.at_top {
            FlexDirection::Column
        } else {
            FlexDirection::ColumnReverse
        };
        let screen = Node {
            flex_direction,
            align_items: AlignItems::Center,
            padding: UiRect::top(px(shown.headroom)),
            ..cover()
        };
        let area = Node {
            flex_direction,
            width: percent(100),
            max_width: look.em(WIDTH),
            padding: look.pad(MARGIN, MARGIN),
            row_gap: look.em(0.4),
            align_items: shown.place.alignment(),
            ..shrinking_column()
        };
        root.spawn(screen).with_children(|screen| {
            screen.spawn((area, DialogueArea)).with_children(|area| {
                if let Some((speech, bytes)) = &shown.line {
                    draw_line(area, &look, speech, bytes.clone(), shown.portrait.as_ref());
                }
                if !shown.options.is_empty() {
                    draw_options(area, &look, shown);
                }
            });
        });
    });
}

/// Where the box and its options hide least of the scene. On a tie the box stays as it is.
fn clearest_place(reading: &Reading, was_at_top: bool, subjects: &Subjects, look: &Look) -> Place {
    let window = subjects.window;
    let width = look.pixels(WIDTH).min(window.width());
    let area = Rect::from_center_size(window.center(), Vec2::new(width, window.height()))
        .inflate(-look.pixels(MARGIN));
    let (height, usual_side) = match &reading.line {
        Some(_) => (page_height(look) + look.pixels(2.4), Side::Right),
        None => (0.0, Side::Middle),
    };
    let options = reading.options.iter().map(String::as_str);
    let options = look.guess_size(options, 1.0, WIDTH) + Vec2::new(look.pixels(2.0), height);
    let options = options.max(Vec2::X * look.pixels(OPTIONS_WIDTH));
    let places = [was_at_top, !was_at_top].into_iter().flat_map(|at_top| {
        [usual_side, Side::Right, Side::Left].map(|side| Place { at_top, side })
    });
    cheapest(places, |place| {
        let line = place.rect(area, Vec2::new(area.width(), height));
        let options = place.rect(area, options * f32::from(!reading.options.is_empty()));
        subjects.hidden_by(line) + subjects.hidden_by(options)
            - subjects.hidden_by(line.intersect(options))
    })
}

fn page_height(look: &Look) -> f32 {
    look.pixels(DIALOGUE_SIZE * LEADING) * look.dialogue_lines() as f32
}

fn draw_line(
    area: &mut ChildSpawnerCommands,
    look: &Look,
    speech: &Speech,
    bytes: Range<usize>,
    portrait: Option<&Loaded>,
) {
    let theme = &look.theme;
    // The portrait's place is kept while it loads, so that the words do not move.
    let side = (page_height(look) + look.pixels(2.1)).min(look.window().x / 4.0);
    let indent = if speech.portrait.is_some() { side } else { 0.0 };
    let frame = Node {
        width: percent(100),
        flex_shrink: 0.0,
        padding: look.pad(1.0, 0.55).with_left(px(look.pixels(1.0) + indent)),
        ..column()
    };
    area.spawn(look.panel(frame)).with_children(|frame| {
        if let Some(portrait) = portrait {
            let place = Node {
                position_type: PositionType::Absolute,
                left: look.em(0.4),
                bottom: px(0),
                width: px(side),
                justify_content: JustifyContent::Center,
                ..default()
            };
            frame.spawn((
                place,
                children![portrait.fitted(f32::INFINITY, Vec2::splat(side))],
            ));
        }
        if let Some(speaker) = &speech.speaker {
            frame.spawn(look.text(speaker, 0.9, theme.accent));
        }
        let page = Node {
            height: px(page_height(look)),
            margin: UiRect::right(look.em(0.4)),
            ..default()
        };
        frame
            .spawn(page)
            .with_children(|page| draw_page(page, look, speech, bytes));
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

fn draw_page(page: &mut ChildSpawnerCommands, look: &Look, speech: &Speech, bytes: Range<usize>) {
    let runs = look.runs(bytes, &speech.highlights, look.theme.text);
    let node = Node {
        position_type: PositionType::Absolute,
        width: percent(100),
        ..default()
    };
    let marker = PageText(runs.iter().map(|(bytes, _)| bytes.clone()).collect());
    page.spawn((marker, node, look.text("", DIALOGUE_SIZE, look.theme.text)))
        .with_children(|text| {
            for (at, (bytes, colour)) in runs.into_iter().enumerate() {
                if at > 0 {
                    text.spawn((TextSpan::default(), look.style(DIALOGUE_SIZE, colour)));
                }
                let unseen = TextSpan::new(speech.text.get(bytes).unwrap_or_default());
                text.spawn((unseen, look.style(DIALOGUE_SIZE, Color::NONE)));
            }
        });
}

pub(crate) fn numbered_rows(options: &[String]) -> Vec<Row> {
    // Only the first nine have a key.
    let digits = ('1'..='9')
        .map(String::from)
        .chain(iter::repeat(String::new()));
    options
        .iter()
        .zip(digits)
        .map(|(option, digit)| Row::new(option, digit))
        .collect()
}

fn draw_options(area: &mut ChildSpawnerCommands, look: &Look, shown: &Shown) {
    let rows = numbered_rows(&shown.options);
    let frame = Node {
        min_width: look.em(OPTIONS_WIDTH),
        max_width: percent(100),
        padding: look.pad(0.4, 0.4),
        ..shrinking_column()
    };
    area.spawn(look.panel(frame))
        .with_children(|frame| list::draw(frame, look, Focus::Dialogue, &rows, shown.cursor));
}

pub(super) fn reveal(
    reading: Res<Reading>,
    page: Single<(Entity, &PageText)>,
    mut spans: TextUiWriter,
    chevron: Single<(&mut Visibility, &mut UiTransform), With<Chevron>>,
    time: Res<Time<Real>>,
) {
    let Some(line) = &reading.line else {
        return;
    };
    let (text, PageText(runs)) = *page;
    for (at, run) in runs.iter().enumerate() {
        let cut = (line.rest.start + line.typed).clamp(run.start, run.end);
        for (span, bytes) in [(2 * at, run.start..cut), (2 * at + 1, cut..run.end)] {
            if let (Some(mut span), Some(words)) =
                (spans.get_text(text, span), line.speech.text.get(bytes))
                && *span != words
            {
                words.clone_into(&mut span);
            }
        }
    }
    let (mut visibility, mut transform) = chevron.into_inner();
    let waits = line.page_is_typed() && reading.options.is_empty();
    visibility.set_if_neq(crate::ui::visible_if(waits));
    transform.translation.y = percent(25.0 * (time.elapsed_secs_wrapped() * 6.0).sin());
}
