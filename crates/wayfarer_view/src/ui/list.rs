//! Rows to choose from, with keys or the pointer.

use bevy::prelude::*;

use super::{Look, column};
use crate::controls::{Control, Focus, Press};

/// A longer list scrolls.
const VISIBLE_ROWS: usize = 11;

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
            (Press::Scroll(lines), _) if *lines > 0.0 => (at.saturating_sub(1), false),
            (Press::Scroll(_), _) => ((at + 1).min(last), false),
            (Press::Hover(row), _) if *row < count => (*row, false),
            (Press::Click(_, Some(row)), _) if *row < count => (*row, true),
            _ => return None,
        };
        self.selected = row;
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
    }
}

pub(crate) fn draw(
    parent: &mut ChildSpawnerCommands,
    look: &Look,
    part: Focus,
    rows: &[Row],
    cursor: Cursor,
) {
    let theme = &look.theme;
    parent.spawn(column()).with_children(|list| {
        let shown = rows.iter().enumerate().skip(cursor.first);
        for (index, row) in shown.take(VISIBLE_ROWS) {
            let (colour, bar) = if index == cursor.selected {
                (theme.accent, theme.accent)
            } else {
                (theme.text, Color::NONE)
            };
            let node = Node {
                padding: look.pad(0.6, 0.12),
                border: UiRect::left(look.em(0.15)),
                align_items: AlignItems::Center,
                ..default()
            };
            let mut drawn = list.spawn((
                node,
                RowOf { part, index },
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
        if rows.len() > VISIBLE_ROWS {
            let (row, count) = (cursor.selected + 1, rows.len());
            let place = look.fill("view.list.place", &[("row", &row), ("count", &count)]);
            list.spawn(look.centred(place, 0.7, theme.dim));
        }
    });
}
