//! What keys and clicks do to the overlay.

use std::time::Duration;

use bevy::{input::keyboard::Key, prelude::*};

use super::{
    Mode, Overlay, Tab,
    areas::tile_at,
    console::{Completion, Console},
    index::Index,
    pages::Jump,
    screen::{LIST_TOP, tab_labels},
    window,
};
use crate::{
    Control, Controls, Focus,
    controls::{Keystroke, Press},
    ui::editor::Edit,
};

/// The rows that one notch of the wheel moves by.
const NOTCH: f32 = 3.0;

pub(super) fn respond(world: &mut World) {
    if !world.resource::<Controls>().has_press() {
        return;
    }
    world.resource_scope(|world, mut overlay: Mut<Overlay>| {
        while let Some(press) = overlay.take_press(world) {
            let before = overlay.mode;
            overlay.answer(world, &press);
            overlay.due = Some(Duration::ZERO);
            let mut controls = world.resource_mut::<Controls>();
            controls.claim(Focus::Debug, overlay.mode == Mode::Working);
            if overlay.mode != before {
                debug!("overlay: {:?}", overlay.mode);
                return;
            }
            // Typing keeps up with any frame rate. What Enter has done is seen first.
            if controls.focus() != Focus::Debug || is_enter(&press) {
                return;
            }
            controls.offer_next();
        }
    });
}

fn is_enter(press: &Press) -> bool {
    matches!(press, Press::Key(stroke) if stroke.key == Key::Enter)
}

/// Whether it opens or closes the overlay. A key that is bound to that cannot be typed.
fn is_toggle(press: &Press) -> bool {
    press.control() == Some(Control::Debug)
}

impl Overlay {
    fn take_press(&self, world: &mut World) -> Option<Press> {
        let (grid, mode) = (self.grid(world), self.mode);
        let is_on_panel = |place| mode == Mode::Watching && grid.cell_at(place).is_some();
        let mut controls = world.resource_mut::<Controls>();
        let focus = controls.focus();
        controls.take_with(focus, |press| {
            let is_click = matches!(press, Press::Click(place, _) if is_on_panel(*place));
            (focus == Focus::Debug || is_toggle(press) || is_click).then(|| press.clone())
        })
    }

    fn answer(&mut self, world: &mut World, press: &Press) {
        match press {
            _ if is_toggle(press) && self.mode == Mode::Working => {
                self.mode = Mode::Closed;
                self.set_paused(world, false);
            }
            _ if is_toggle(press) => self.mode = Mode::Working,
            Press::Key(stroke) => self.key(world, stroke),
            Press::Click(place, _) => self.click(world, *place),
            Press::Scroll(notches) => {
                let rows = (-notches * NOTCH).round() as isize;
                let pointer = window(world).and_then(Window::cursor_position);
                let grid = self.grid(world);
                let row = pointer.and_then(|place| grid.cell_at(place)).map(|it| it.1);
                let below_list = self
                    .pane()
                    .is_some_and(|it| row >= Some(LIST_TOP + it.height()));
                self.scroll(world, rows, below_list);
            }
            Press::Control(Control::Menu) => self.mode = Mode::Watching,
            Press::Control(Control::Up) => self.scroll(world, -1, false),
            Press::Control(Control::Down) => self.scroll(world, 1, false),
            Press::Control(Control::Left) => self.turn(-1),
            Press::Control(Control::Right) => self.turn(1),
            Press::Control(Control::Confirm) => self.choose(world),
            _ => {}
        }
    }

    fn key(&mut self, world: &mut World, stroke: &Keystroke) {
        let page = self.grid(world).rows as isize / 2;
        let in_list = self.tab != Tab::Console;
        let is_blank = match self.pane() {
            Some(pane) => pane.input.line().is_empty(),
            None => world.resource::<Console>().input.line().is_empty(),
        };
        let chord = match &stroke.key {
            Key::Character(letter) if stroke.chord && !stroke.repeat => letter.as_str(),
            _ => "",
        };
        match (&stroke.key, chord) {
            (Key::Escape, _) => self.mode = Mode::Watching,
            (Key::Tab, _) if stroke.shift => self.turn(-1),
            (Key::Tab, _) if in_list || is_blank => self.turn(1),
            (Key::Tab, _) => complete(world),
            (Key::PageUp, _) => self.scroll(world, -page, stroke.shift),
            (Key::PageDown, _) => self.scroll(world, page, stroke.shift),
            (Key::ArrowUp, _) if in_list => self.scroll(world, -1, stroke.shift),
            (Key::ArrowDown, _) if in_list => self.scroll(world, 1, stroke.shift),
            (Key::Home, _) if in_list && is_blank => self.scroll(world, isize::MIN, false),
            (Key::End, _) if in_list && is_blank => self.scroll(world, isize::MAX, false),
            (Key::Enter, _) if stroke.repeat => {}
            (Key::Enter, _) if in_list => self.choose(world),
            (_, "p") => self.set_paused(world, !self.has_paused),
            (_, "t") => self.shows_areas = !self.shows_areas,
            (_, "d") => self.on_left = !self.on_left,
            (_, "c") if !in_list => world.resource::<Console>().interrupt(),
            (_, "l") if !in_list => world.resource_mut::<Console>().clear(),
            _ => self.edit(world, stroke),
        }
    }

    fn edit(&mut self, world: &mut World, stroke: &Keystroke) {
        if let Some(pane) = self.pane() {
            pane.input.apply(stroke);
            return;
        }
        world.resource_scope(|world, mut console: Mut<Console>| {
            if let Some(Edit::Submitted(line)) = console.input.apply(stroke)
                && !line.is_empty()
            {
                console.submit(world, line);
            }
        });
    }

    fn turn(&mut self, tabs: isize) {
        let count = Tab::ALL.len() as isize;
        self.tab = Tab::ALL[(self.tab as isize + tabs).rem_euclid(count) as usize];
    }

    /// Moves down the list, or else the details under it.
    fn scroll(&mut self, world: &mut World, rows: isize, details: bool) {
        match self.pane() {
            Some(pane) if details => {
                pane.details_from = pane.details_from.saturating_add_signed(rows)
            }
            Some(pane) => pane.move_by(world, rows),
            None => {
                let mut console = world.resource_mut::<Console>();
                console.scrolled = console
                    .scrolled
                    .saturating_add_signed(rows.saturating_neg());
            }
        }
    }

    fn choose(&mut self, world: &mut World) {
        match self.pane().and_then(|pane| pane.choose(world)) {
            Some(Jump::Event(address)) => self.show(Tab::Events, address),
            Some(Jump::Variable(name)) => self.show(Tab::Variables, name),
            Some(Jump::Console(line)) => {
                self.tab = Tab::Console;
                world.resource_mut::<Console>().input.replace(line);
            }
            None => {}
        }
    }

    fn show(&mut self, tab: Tab, id: String) {
        self.tab = tab;
        self.panes[tab as usize].show(id);
    }

    fn click(&mut self, world: &mut World, place: Vec2) {
        let grid = self.grid(world);
        self.mode = Mode::Working;
        match grid.cell_at(place) {
            Some((column, 0)) => {
                let mut labels = tab_labels(world, grid.columns).into_iter();
                let clicked = labels.find(|(.., taken)| taken.contains(&column));
                self.tab = clicked.map_or(self.tab, |(tab, ..)| tab);
            }
            Some((_, row)) => {
                if let (Some(pane), Some(down)) = (self.pane(), row.checked_sub(LIST_TOP)) {
                    pane.pick(world, down);
                }
            }
            None => match self.next_event_at(world, place) {
                Some(address) => self.show(Tab::Events, address),
                None => self.mode = Mode::Watching,
            },
        }
    }

    /// Of the events whose areas lie there, the one after the chosen one.
    fn next_event_at(&self, world: &World, place: Vec2) -> Option<String> {
        let tile = tile_at(world, place).filter(|_| self.shows_areas)?;
        let there = Index::areas_here(world).filter(|(_, area)| area.contains(tile));
        let there: Vec<_> = there.map(|(event, _)| event.address.as_str()).collect();
        let chosen = there.iter().position(|&it| Some(it) == self.chosen_event());
        let next = chosen.map_or(0, |at| (at + 1) % there.len());
        there.get(next).map(|&address| address.into())
    }

    /// It leaves alone a clock that something else has paused.
    fn set_paused(&mut self, world: &mut World, paused: bool) {
        let mut time = world.resource_mut::<Time<Virtual>>();
        if paused && !time.is_paused() {
            time.pause();
            self.has_paused = true;
        } else if !paused && std::mem::take(&mut self.has_paused) {
            time.unpause();
        }
    }
}

fn complete(world: &mut World) {
    let (typed, _) = world.resource::<Console>().input.halves();
    let rest = Completion::of(world, typed).continuation();
    world.resource_mut::<Console>().input.insert(&rest);
}
