use std::sync::Arc;

use bevy::{prelude::*, ui::FocusPolicy};

use super::sheet::{Sheet, Style};
use crate::{
    Focus,
    ui::{
        Look, cover,
        list::{self, Cursor},
        scroller::{Position, ScrolledBy, Scroller},
        shrinking_column,
    },
};

#[derive(PartialEq)]
pub(super) struct Shown {
    pub sheet: Arc<Sheet>,
    pub cursor: Cursor,
    pub backdrop: Backdrop,
}

/// The page's title and body, which scroll together.
#[derive(Component)]
pub(super) struct SheetText;

/// What lies behind a menu.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Backdrop {
    /// The game, dimmed.
    Game,
    /// A screen of its own, through which a map may show.
    Screen { map_shows: bool },
    /// The theme's title image, whose width is this many times its height.
    Picture { aspect: f32, window_is_wider: bool },
}

pub(super) fn draw(
    root: &mut ChildSpawnerCommands,
    look: &Look,
    shown: &Shown,
    scrolled: Position,
) {
    let screen = Node {
        align_items: AlignItems::Center,
        justify_content: JustifyContent::Center,
        padding: look.pad(0.8, 0.5),
        ..cover()
    };
    draw_backdrop(root, look, shown.backdrop);
    root.spawn((screen, FocusPolicy::Block))
        .with_children(|screen| match shown.sheet.style {
            Style::Panel => draw_panel(screen, look, shown, scrolled),
            Style::Banner(colour) => draw_banner(screen, look, shown, scrolled, colour),
        });
}

fn draw_backdrop(root: &mut ChildSpawnerCommands, look: &Look, backdrop: Backdrop) {
    let theme = &look.theme;
    let shade = |opacity| theme.background.with_alpha(opacity);
    // The plain colour does the hiding, since a gradient is drawn only once its shader is ready.
    let (plain, stops) = match backdrop {
        Backdrop::Game => (shade(0.86), [Color::NONE; 2]),
        Backdrop::Screen { map_shows: true } => (shade(0.8), [shade(0.8), shade(0.2)]),
        Backdrop::Screen { map_shows: false } => (shade(1.0), [shade(1.0), theme.panel]),
        Backdrop::Picture { .. } => (Color::NONE, [shade(0.5), shade(0.0)]),
    };
    if let Backdrop::Picture {
        aspect,
        window_is_wider,
    } = backdrop
        && let Some(image) = &theme.title_image
    {
        let (width, height) = if window_is_wider {
            (vw(100), vw(100.0 / aspect))
        } else {
            (vh(100.0 * aspect), vh(100))
        };
        root.spawn((
            Node {
                align_items: AlignItems::Center,
                justify_content: JustifyContent::Center,
                ..cover()
            },
            children![(
                Node {
                    width,
                    height,
                    flex_shrink: 0.0,
                    ..default()
                },
                ImageNode::new(image.clone()),
            )],
        ));
    }
    let gradient = LinearGradient::to_bottom(stops.map(ColorStop::auto).into());
    root.spawn((
        cover(),
        BackgroundColor(plain),
        BackgroundGradient::from(gradient),
    ));
}

/// The frame of a page's text. It leaves room for the rows, however much the page has to say.
fn text_frame(look: &Look) -> (Node, impl Bundle) {
    let frame = Node {
        width: percent(100),
        max_height: vh(58),
        padding: look.pad(0.75, 0.0),
        ..default()
    };
    (frame, (SheetText, ScrolledBy(Focus::Menu)))
}

fn draw_panel(screen: &mut ChildSpawnerCommands, look: &Look, shown: &Shown, scrolled: Position) {
    let (theme, sheet) = (&look.theme, &shown.sheet);
    let frame = Node {
        width: look.em(19.0),
        max_width: percent(100),
        padding: look.pad(0.7, 0.6),
        row_gap: look.em(0.35),
        ..shrinking_column()
    };
    let inset = Node {
        margin: UiRect::horizontal(look.em(0.75)),
        ..default()
    };
    let rule = || {
        let node = Node {
            height: px(1),
            flex_shrink: 0.0,
            ..default()
        };
        (node, BackgroundColor(theme.border.with_alpha(0.5)))
    };
    screen.spawn(look.panel(frame)).with_children(|frame| {
        Scroller::spawn_fitted(frame, look, text_frame(look), scrolled, |text| {
            text.spawn(look.text(&sheet.title, 1.3, theme.accent));
            for paragraph in &sheet.body {
                text.spawn(look.text(paragraph, 0.85, theme.text));
            }
        });
        if !sheet.rows.is_empty() {
            frame.spawn(rule());
            list::draw(frame, look, Focus::Menu, &sheet.rows, shown.cursor);
        }
        if !sheet.note.is_empty() {
            frame.spawn(rule());
            frame.spawn((inset, look.text(&sheet.note, 0.8, theme.dim)));
        }
    });
}

fn draw_banner(
    screen: &mut ChildSpawnerCommands,
    look: &Look,
    shown: &Shown,
    scrolled: Position,
    colour: Color,
) {
    let (theme, sheet) = (&look.theme, &shown.sheet);
    let page = Node {
        align_items: AlignItems::Center,
        width: percent(100),
        max_width: look.em(31.5),
        row_gap: look.em(0.6),
        ..shrinking_column()
    };
    let shadow = TextShadow {
        offset: Vec2::new(0.0, look.pixels(0.08)),
        color: Color::BLACK.with_alpha(0.8),
    };
    let rule = Node {
        align_self: AlignSelf::Center,
        width: look.em(14.0),
        height: look.em(0.08),
        margin: UiRect::vertical(look.em(0.4)),
        ..default()
    };
    let stops = [0.0, 1.0, 0.0].map(|opacity| ColorStop::auto(colour.with_alpha(opacity)));
    let gradient = BackgroundGradient::from(LinearGradient::to_right(stops.into()));
    let length: usize = sheet.body.iter().map(String::len).sum();
    let size = if length > 400 { 0.8 } else { 1.0 };
    screen.spawn(page).with_children(|page| {
        Scroller::spawn_fitted(page, look, text_frame(look), scrolled, |text| {
            text.spawn((look.centred(&sheet.title, 2.9, colour), shadow));
            text.spawn((rule, gradient));
            for paragraph in &sheet.body {
                text.spawn((look.centred(paragraph, size, theme.text), shadow));
            }
        });
        let frame = Node {
            min_width: look.em(11.0),
            max_width: percent(100),
            margin: UiRect::top(look.em(0.3)),
            padding: look.pad(0.4, 0.4),
            ..shrinking_column()
        };
        page.spawn(look.panel(frame))
            .with_children(|frame| list::draw(frame, look, Focus::Menu, &sheet.rows, shown.cursor));
        if !sheet.note.is_empty() {
            page.spawn((look.centred(&sheet.note, 0.8, theme.text), shadow));
        }
    });
}
