//! What each row of the panel says.

use std::ops::Range;

use bevy::prelude::*;
use wayfarer_core::{Activity, ControlLock, CurrentRoom, Severity};
use wayfarer_tiles::{Board, Tile};

use super::{
    Mode, Overlay, Tab,
    areas::tile_at,
    console::{Completion, Console},
    grid::Grid,
    line::{Ink, Line},
    pages::Problems,
    window,
};
use crate::{Control, KeyBindings, ui::editor::Editor};

/// The tabs and the status are above the list.
pub(super) const LIST_TOP: usize = 2;

#[derive(PartialEq)]
pub(super) struct Screen {
    pub grid: Grid,
    pub rows: Vec<(Line, Shade)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shade {
    None,
    Bar,
    Details,
    Selected,
}

pub(super) fn compose(overlay: &mut Overlay, world: &mut World) -> Screen {
    let grid = overlay.grid(world);
    let pointer = window(world).and_then(Window::cursor_position);
    let pointer = pointer.filter(|&place| grid.cell_at(place).is_none());
    let (columns, has_keys) = (grid.columns, overlay.mode == Mode::Working);
    let hints = hints(overlay, world).wrapped(columns);
    // Less the input line.
    let room = grid.rows.saturating_sub(LIST_TOP + 1 + hints.len());
    let mut rows = vec![
        (tabs(overlay.tab, world, columns), Shade::Bar),
        (status(world, pointer), Shade::Bar),
    ];

    let (details, input) = if let Some(pane) = overlay.pane() {
        pane.refresh(world);
        let height = room * 2 / 5;
        let list = pane.rows(world, room - height, columns).into_iter();
        rows.extend(list.map(|(line, selected)| {
            (
                line,
                if selected {
                    Shade::Selected
                } else {
                    Shade::None
                },
            )
        }));
        let mut details = window_on(
            pane.details(world),
            &mut pane.details_from,
            height,
            columns,
            "Shift+Down",
        );
        details.resize(height, default());
        let place = pane.place();
        let width = columns - place.len();
        let input = input_line("filter: ", &pane.input, has_keys, width).up_to(width);
        (details, input.and(Ink::Dim, place))
    } else {
        let editor = &world.resource::<Console>().input;
        let help = match editor.line() {
            "" => vec![Line::new(
                Ink::Dim,
                "Type an action to run it, or a condition to ask it.",
            )],
            _ => Completion::of(world, editor.halves().0).lines(),
        };
        let mut help = window_on(help, &mut 0, room / 4, columns, "type on");
        help.resize(room / 4, default());
        let input = input_line("» ", editor, has_keys, columns);
        let lines = world
            .resource_mut::<Console>()
            .rows(room - help.len(), columns);
        rows.extend(lines.into_iter().map(|line| (line, Shade::None)));
        (help, input)
    };
    rows.resize(LIST_TOP + room - details.len(), (default(), Shade::None));
    rows.extend(details.into_iter().map(|line| (line, Shade::Details)));
    rows.extend(
        [input]
            .into_iter()
            .chain(hints)
            .map(|line| (line, Shade::Bar)),
    );
    let rows = rows
        .into_iter()
        .map(|(line, shade)| (line.fitted(columns), shade));
    Screen {
        grid,
        rows: rows.collect(),
    }
}

/// The part of `lines` that fits, starting at the row `from`, which is kept within them.
fn window_on(
    lines: Vec<Line>,
    from: &mut usize,
    height: usize,
    columns: usize,
    for_more: &str,
) -> Vec<Line> {
    let mut rows: Vec<_> = lines
        .into_iter()
        .flat_map(|it| it.wrapped(columns))
        .collect();
    *from = rows.len().saturating_sub(height).min(*from);
    rows.drain(..*from);
    if rows.len() > height {
        let hidden = rows.drain(height.saturating_sub(1)..).count();
        rows.push(Line::new(
            Ink::Name,
            format_args!("… {hidden} more lines: {for_more}"),
        ));
    }
    rows
}

/// Each tab with its label and the columns that it takes.
pub(super) fn tab_labels(world: &World, columns: usize) -> Vec<(Tab, String, Range<usize>)> {
    let count = match Problems::all(world).count() {
        0 => String::new(),
        count @ ..100 => format!(" {count}"),
        _ => " 99+".into(),
    };
    let lay_out = |names: [&str; 6], pad: &str| {
        let mut end = 0;
        let labels = Tab::ALL.into_iter().zip(names).map(|(tab, name)| {
            let count = if tab == Tab::Problems { &*count } else { "" };
            let label = format!("{pad}{name}{count}{pad}");
            let taken = end..end + label.chars().count() + usize::from(pad.is_empty());
            end = taken.end;
            (tab, label, taken)
        });
        Vec::from_iter(labels)
    };
    let long = [
        "Now",
        "Events",
        "Variables",
        "Coroutines",
        "Problems",
        "Console",
    ];
    let short = ["Now", "Events", "Vars", "Coros", "Problems", "Console"];
    let fitting = [lay_out(long, " "), lay_out(long, "")].into_iter();
    let mut fitting = fitting.filter(|labels| labels.iter().all(|it| it.2.end <= columns + 1));
    fitting.next().unwrap_or_else(|| lay_out(short, ""))
}

fn tabs(open: Tab, world: &World, columns: usize) -> Line {
    let worst = Problems::all(world)
        .map(|(it, _)| it.severity)
        .max_by_key(|&severity| severity == Severity::Error);
    let labels = tab_labels(world, columns).into_iter();
    labels.fold(Line::default(), |line, (tab, label, taken)| {
        let ink = match (tab, worst) {
            _ if tab == open => Ink::Marked,
            (Tab::Problems, Some(severity)) => Ink::of(severity),
            _ => Ink::Plain,
        };
        let gap = " ".repeat(taken.start - line.len());
        line.and(Ink::Dim, gap).and(ink, label)
    })
}

fn status(world: &World, pointer: Option<Vec2>) -> Line {
    let room = world.resource::<CurrentRoom>().id();
    let mut line = Line::new(Ink::Name, room.map_or("no room", |id| id));
    if let Some(board) = world
        .get_resource::<Board>()
        .filter(|it| it.map().is_some())
    {
        line = line.and(Ink::Plain, format_args!(" {}", board.player().tile()));
    }
    if world.resource::<Time<Virtual>>().is_paused() {
        line = line.and(Ink::Busy, "  paused");
    }
    if world.resource::<ControlLock>().is_locked() {
        line = line.and(Ink::Bad, "  locked");
    }
    if let Some(Tile { x, y }) = pointer.and_then(|place| tile_at(world, place)) {
        line = line
            .and(Ink::Dim, "  pointer ")
            .and(Ink::Plain, format_args!("{x},{y}"));
    }
    match world.resource::<Activity>().busy() {
        [] => line,
        busy => line.and(Ink::Dim, format_args!("  busy: {}", busy.join(", "))),
    }
}

/// It scrolls sideways to keep the caret within `columns`.
fn input_line(prompt: &str, editor: &Editor, has_caret: bool, columns: usize) -> Line {
    let line = Line::new(Ink::Dim, prompt);
    let (before, after) = editor.halves();
    let hidden = (line.len() + before.chars().count() + 3).saturating_sub(columns);
    let line = line.and(Ink::Plain, String::from_iter(before.chars().skip(hidden)));
    let mut after = after.chars();
    // An ordinary space at the end of a line has no width.
    let under = after.next().filter(|&it| it != ' ').unwrap_or('\u{a0}');
    let ink = if has_caret { Ink::Marked } else { Ink::Plain };
    line.and(ink, under).and(Ink::Plain, after.as_str())
}

fn hints(overlay: &mut Overlay, world: &World) -> Line {
    let keys = world.get_resource::<KeyBindings>();
    let key = keys.and_then(|keys| keys.inputs(Control::Debug).first());
    let key = key.map_or("Debug".into(), |key| format!("{key:?}"));
    let (is_watching, enter) = (
        overlay.mode == Mode::Watching,
        overlay.pane().map(|it| it.hint()),
    );
    let mut hints = match enter {
        _ if is_watching => vec![(&*key, "take the keys from the game")],
        Some(enter) => vec![("Enter", enter), ("Tab", "next")],
        None => vec![("Tab", "complete"), ("^C", "cancel")],
    };
    if !is_watching {
        let common = [
            ("Esc", "play"),
            ("^P", "pause"),
            ("^T", "areas"),
            ("^D", "side"),
        ];
        hints.extend(common.into_iter().chain([(&*key, "close")]));
    }
    let hints = hints.into_iter().filter(|(_, does)| !does.is_empty());
    hints.fold(Line::default(), |line, (key, does)| {
        // A key stays on one row with its meaning.
        let gap = if line.len() == 0 { "" } else { "  " };
        let does = format!(" {does}").replace(' ', "\u{a0}");
        line.and(Ink::Plain, format_args!("{gap}{key}"))
            .and(Ink::Dim, does)
    })
}
