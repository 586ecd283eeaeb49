use bevy::prelude::*;
use wayfarer_core::NarrationKind;

use super::{Editor, Paragraph, Transcript};
use crate::{
    Controls, Focus,
    dialogue_box::DialogueArea,
    facts::Facts,
    hud::Hud,
    ui::{
        Canvas, Layer, Look, column, cover,
        scroller::{Edge, Scroller},
    },
};

const TEXT_SIZE: f32 = 0.92;
/// In ems. Longer lines are hard to read.
const MEASURE: f32 = 33.0;

#[derive(Component, Default)]
pub(super) struct Scrollback {
    /// [`Transcript::written`] when it was last drawn.
    drawn: usize,
    /// The [`Transcript::reply_start`] that it last scrolled to.
    shown_reply: Option<usize>,
}

#[derive(Component)]
pub(super) enum Status {
    Room,
    Progress,
}

#[derive(Component)]
pub(super) struct InputBox;

/// Its spans are the text before the caret, the caret, the text after it and a hint.
#[derive(Component)]
pub(super) struct InputLine;

/// What the dialogue box covers.
#[derive(Component)]
pub(super) struct Spacer;

pub(super) fn draw(
    controls: Res<Controls>,
    facts: Res<Facts>,
    look: Look,
    mut canvas: Canvas<bool>,
) {
    let over_map = controls.is_open(Focus::Text).then(|| facts.on_map);
    canvas.show(&look, Layer::Text, over_map, |root, &over_map| {
        let theme = &look.theme;
        let opacity = if over_map { 0.985 } else { 1.0 };
        let screen = Node {
            align_items: AlignItems::Center,
            ..cover()
        };
        let measure = |node| Node {
            width: percent(100),
            max_width: look.em(MEASURE),
            ..node
        };
        let way_out = (over_map && !look.has_touch_bar())
            .then(|| format!("  ·  {}", look.word("view.input.close")));
        let way_out = (
            TextSpan::new(way_out.unwrap_or_default()),
            look.style(0.8, theme.text),
        );
        let mut screen = root.spawn((
            screen,
            BackgroundColor(theme.background.with_alpha(opacity)),
        ));
        screen.with_child((
            Node {
                width: percent(100),
                justify_content: JustifyContent::Center,
                border: UiRect::bottom(px(1)),
                ..default()
            },
            BackgroundColor(theme.panel),
            BorderColor::all(theme.border),
            children![(
                measure(Node {
                    padding: look.pad(0.8, 0.3),
                    column_gap: look.em(1.0),
                    justify_content: JustifyContent::SpaceBetween,
                    align_items: AlignItems::Center,
                    ..default()
                }),
                children![
                    (Status::Room, look.text("", TEXT_SIZE, theme.accent)),
                    (
                        Status::Progress,
                        look.text("", 0.8, theme.dim),
                        children![way_out]
                    ),
                ],
            )],
        ));
        let page = measure(Node {
            flex_grow: 1.0,
            padding: look.pad(0.8, 0.6),
            row_gap: look.em(0.5),
            ..column()
        });
        screen.with_children(|screen| {
            screen.spawn(page).with_children(|page| {
                Scroller::spawn(page, &look, Edge::Bottom, Scrollback::default(), |_| {});
                page.spawn((Spacer, Node::DEFAULT));
                page.spawn(input_box(&look));
            });
        });
    });
}

fn input_box(look: &Look) -> impl Bundle {
    let theme = &look.theme;
    let span = |text: &str, colour| (TextSpan::new(text), look.style(TEXT_SIZE, colour));
    let frame = Node {
        padding: look.pad(0.6, 0.3),
        ..column()
    };
    let prompt = look.fill("view.input.echo", &[("text", &"")]);
    (
        InputBox,
        look.panel(frame),
        children![(
            InputLine,
            look.text(prompt, TEXT_SIZE, theme.accent),
            children![
                span("", theme.text),
                span("|", theme.accent),
                span("", theme.text),
                span("", theme.dim),
            ],
        )],
    )
}

pub(super) fn draw_status(
    mut labels: Query<(&mut Text, Ref<Status>)>,
    (facts, hud): (Res<Facts>, Res<Hud>),
    look: Look,
) {
    for (mut text, label) in &mut labels {
        if facts.is_changed() || hud.is_changed() || label.is_added() {
            text.0 = match *label {
                Status::Room => facts.room_name.clone(),
                Status::Progress => {
                    let parts = hud.texts().chain([facts.status(&look)]);
                    Vec::from_iter(parts.filter(|it| !it.is_empty())).join("  ·  ")
                }
            };
        }
    }
}

pub(super) fn draw_story(
    story: Res<Transcript>,
    view: Single<(&mut Scrollback, &mut Scroller)>,
    children: Query<&Children>,
    look: Look,
    mut commands: Commands,
) {
    let (mut scrollback, mut scroller) = view.into_inner();
    let drawn = children.get(scroller.content).map_or(&[][..], |it| it);
    let count = story.paragraphs.len();
    let fresh = (story.written - scrollback.drawn).min(count);
    for &stale in &drawn[..drawn.len().saturating_sub(count - fresh)] {
        commands.entity(stale).despawn();
    }
    let first_fresh = story.written - fresh;
    for (paragraph, number) in story.paragraphs.range(count - fresh..).zip(first_fresh..) {
        let drawn = commands.spawn((draw_paragraph(paragraph, &look), ChildOf(scroller.content)));
        // A reply that is longer than the window is shown from its beginning.
        if number >= story.reply_start && scrollback.shown_reply != Some(story.reply_start) {
            scrollback.shown_reply = Some(story.reply_start);
            scroller.pinned = Some(drawn.id());
        }
    }
    scrollback.drawn = story.written;
}

fn draw_paragraph(
    Paragraph {
        kind,
        text,
        highlights,
    }: &Paragraph,
    look: &Look,
) -> impl Bundle {
    let theme = &look.theme;
    let (size, colour, above, indent) = match kind {
        None => (TEXT_SIZE, theme.dim, 0.4, 0.0),
        Some(NarrationKind::Heading) => (1.2, theme.accent, 0.1, 0.0),
        Some(NarrationKind::Dialogue) => (TEXT_SIZE, theme.text, 0.0, 1.0),
        Some(NarrationKind::Notice) => (0.84, theme.dim, 0.0, 0.0),
        Some(_) => (TEXT_SIZE, theme.text, 0.0, 0.0),
    };
    let text = match kind {
        None => look.fill("view.input.echo", &[("text", text)]),
        Some(_) => text.clone(),
    };
    let node = Node {
        margin: UiRect::new(look.em(indent), px(0), look.em(above), px(0)),
        ..default()
    };
    (node, look.highlighted(&text, highlights, size, colour))
}

pub(super) fn draw_input(
    editor: Res<Editor>,
    line: Single<(Ref<InputLine>, &Children)>,
    mut spans: Query<(&mut TextSpan, &mut TextColor)>,
    mut edited_at: Local<f32>,
    time: Res<Time<Real>>,
    look: Look,
) {
    let (line, children) = line.into_inner();
    let Ok([mut before, mut caret, mut after, mut hint]) =
        spans.get_many_mut([0, 1, 2, 3].map(|index| children[index]))
    else {
        return;
    };
    let now = time.elapsed_secs_wrapped();
    if editor.is_changed() || line.is_added() {
        *edited_at = now;
        let (head, tail) = editor.halves();
        head.clone_into(&mut before.0.0);
        tail.clone_into(&mut after.0.0);
        hint.0.0.clear();
        if editor.is_unused() {
            hint.0.0 = look.word("view.input.hint");
        }
    }
    let lit = (now - *edited_at).rem_euclid(1.1) < 0.65;
    let colour = if lit { look.theme.accent } else { Color::NONE };
    caret.1.set_if_neq(TextColor(colour));
}

/// Swaps the input line for a gap as tall as the dialogue box, so that the box hides no words.
pub(super) fn make_room(
    dialogue: Option<Single<&ComputedNode, With<DialogueArea>>>,
    mut spacer: Single<&mut Node, With<Spacer>>,
    mut input: Single<&mut Node, (With<InputBox>, Without<Spacer>)>,
    look: Look,
) {
    let (gap, line) = match dialogue {
        Some(_) => (Display::Flex, Display::None),
        None if look.has_touch_bar() => (Display::None, Display::None),
        None => (Display::None, Display::Flex),
    };
    // A box that has only just been drawn has no size yet.
    let covered = dialogue.map(|area| area.size.y * area.inverse_scale_factor);
    let height = covered.filter(|&height| height > 0.0);
    let height = height.map_or(spacer.height, |height| px(height - look.pixels(1.4)));
    if (spacer.display, spacer.height, input.display) != (gap, height, line) {
        (spacer.display, spacer.height, input.display) = (gap, height, line);
    }
}
