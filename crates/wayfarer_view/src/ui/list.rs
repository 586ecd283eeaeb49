//! Rows to choose from, with keys or the pointer.

use std::ops::Range;

use bevy::prelude::*;

use super::{
    Look, display_if,
    scroller::{ScrolledBy, Scroller},
    shrinking_column,
};
use crate::controls::{Control, Focus, Press};

/// The most rows that are drawn. A longer list scrolls, as does one that has too little room.
const VISIBLE_ROWS: usize = 12;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Row {
    pub label: String,
    /// Shown at the right.
    pub detail: String,
    pub icon: Option<Handle<Image>>,
}

impl Row {
    pub fn new(label: impl Into<String>, detail: impl Into<String>) -> Self {
        Self {
            label: label.into(),
            detail: detail.into(),
            icon: None,
        }
    }
}

/// Marks a drawn row, for the pointer to find.
#[derive(Component)]
pub(crate) struct RowOf {
    pub part: Focus,
    pub index: usize,
}

/// Marks the picture in a row.
#[derive(Component)]
pub(crate) struct Icon;

/// Which row of a list is selected, and which is the first on the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Cursor {
    pub selected: usize,
    first: usize,
    /// The row that is kept in view. The pointer leaves it alone, or rows would slide from under it.
    in_view: usize,
}

/// The node that holds the drawn rows.
#[derive(Component)]
pub(super) struct Rows;

/// Says which row of how many is selected.
#[derive(Component)]
pub(super) struct PlaceLabel {
    is_all_drawn: bool,
}

/// What a press did to a list.
pub(crate) enum Step {
    Moved,
    Chose(usize),
}

impl Cursor {
    /// Answers `press` in a list of `count` rows, if it means anything there.
    pub fn respond(&mut self, press: &Press, count: usize) -> Option<Step> {
        let last = count.checked_sub(1)?;
        let at = self.selected.min(last);
        let (row, chosen) = match (press, press.control()) {
            (_, Some(Control::Up)) => (at.checked_sub(1).unwrap_or(last), false),
            (_, Some(Control::Down)) => ((at + 1) % count, false),
            (_, Some(Control::Confirm)) => (at, true),
            (Press::Scroll(lines) | Press::DragRows(lines), _) if *lines > 0.0 => {
                (at.saturating_sub(1), false)
            }
            (Press::Scroll(_) | Press::DragRows(_), _) => ((at + 1).min(last), false),
            (Press::Hover(row), _) if *row < count => (*row, false),
            (Press::Click(_, Some(row)), _) if *row < count => (*row, true),
            _ => return None,
        };
        self.selected = row;
        if !matches!(press, Press::Hover(_) | Press::Click(..)) {
            self.in_view = row;
        }
        self.fit(count);
        Some(if chosen {
            Step::Chose(row)
        } else {
            Step::Moved
        })
    }

    /// Keeps the selection inside a list of `count` rows, and on the screen.
    pub fn fit(&mut self, count: usize) {
        self.selected = self.selected.min(count.saturating_sub(1));
        let earliest = (self.selected + 1).saturating_sub(VISIBLE_ROWS);
        let latest = self.selected.min(count.saturating_sub(VISIBLE_ROWS));
        self.first = self.first.clamp(earliest, latest);
        let last = count.min(self.first + VISIBLE_ROWS).saturating_sub(1);
        self.in_view = self.in_view.clamp(self.first, last);
    }
}

/// Draws the rows. Where room is short, layout alone keeps one in view, by cutting off the others.
pub(crate) fn draw(
    parent: &mut ChildSpawnerCommands,
    look: &Look,
    part: Focus,
    rows: &[Row],
    mut cursor: Cursor,
) {
    cursor.fit(rows.len());
    let (in_view, end) = (cursor.in_view, rows.len().min(cursor.first + VISIBLE_ROWS));
    let draw_rows = |parent: &mut ChildSpawnerCommands, range: Range<usize>| {
        for (index, row) in rows.iter().enumerate().take(range.end).skip(range.start) {
            draw_row(
                parent,
                look,
                row,
                RowOf { part, index },
                index == cursor.selected,
            );
        }
    };
    let others = |justify_content| Node {
        // So that these have no room left before the row in view loses any.
        flex_shrink: 1e5,
        justify_content,
        overflow: Overflow::clip_y(),
        ..shrinking_column()
    };
    parent
        .spawn((Rows, shrinking_column()))
        .with_children(|list| {
            list.spawn(others(JustifyContent::End))
                .with_children(|it| draw_rows(it, cursor.first..in_view));
            let frame = (Node::DEFAULT, ScrolledBy(part));
            Scroller::spawn_fitted(list, look, frame, default(), |it| {
                draw_rows(it, in_view..in_view + 1);
            });
            list.spawn(others(JustifyContent::Start))
                .with_children(|it| draw_rows(it, in_view + 1..end));
        });
    let (row, count) = (cursor.selected + 1, rows.len());
    let place = look.fill("view.list.place", &[("row", &row), ("count", &count)]);
    let is_all_drawn = count <= VISIBLE_ROWS;
    parent.spawn((
        PlaceLabel { is_all_drawn },
        look.centred(place, 0.7, look.theme.dim),
    ));
}

fn draw_row(parent: &mut ChildSpawnerCommands, look: &Look, row: &Row, of: RowOf, selected: bool) {
    let theme = &look.theme;
    let (colour, bar) = if selected {
        (theme.accent, theme.accent)
    } else {
        (theme.text, Color::NONE)
    };
    let node = Node {
        flex_shrink: 0.0,
        padding: look.pad(0.6, if look.has_touch_bar() { 0.45 } else { 0.12 }),
        border: UiRect::left(look.em(0.15)),
        align_items: AlignItems::Center,
        ..default()
    };
    let mut drawn = parent.spawn((
        node,
        of,
        Interaction::None,
        BorderColor::all(bar),
        BackgroundColor(bar.with_alpha(bar.alpha() * 0.05)),
    ));
    if let Some(icon) = &row.icon {
        // Icons are mostly 16 pixels a side, and stay crisp at a multiple of that.
        let side = px((look.pixels(1.4) / 16.0).round().max(1.0) * 16.0);
        let place = Node {
            width: side,
            height: side,
            margin: UiRect::right(look.em(0.5)),
            ..default()
        };
        drawn.with_child((Icon, place, ImageNode::new(icon.clone())));
    }
    let wide = Node {
        flex_grow: 1.0,
        margin: UiRect::right(look.em(1.0)),
        ..default()
    };
    drawn.with_child((wide, look.text(&row.label, 1.0, colour)));
    if !row.detail.is_empty() {
        drawn.with_child(look.text(&row.detail, 0.8, theme.dim));
    }
}

/// Shows the [`PlaceLabel`] only while some rows are out of sight. One list is drawn at a time.
pub(super) fn show_place(
    list: Option<Single<&ComputedNode, With<Rows>>>,
    rows: Query<&ComputedNode, With<RowOf>>,
    mut labels: Query<(&PlaceLabel, &mut Node)>,
    mut is_cut_off: Local<bool>,
) {
    match list {
        None => *is_cut_off = false,
        // It has been drawn again, and has yet to be laid out.
        Some(list) if list.size == Vec2::ZERO => {}
        Some(list) => {
            *is_cut_off = rows.iter().map(|it| it.size.y).sum::<f32>() > list.size.y + 2.0
        }
    }
    for (label, mut node) in &mut labels {
        display_if(&mut node, *is_cut_off || !label.is_all_drawn);
    }
}
