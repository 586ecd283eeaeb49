//! The player's presses, and which part of the view gets each one.

pub(crate) mod bindings;
pub(crate) mod devices;
#[cfg(feature = "gamepad")]
mod gamepad;
pub(crate) mod layout;
mod touch;
#[cfg(target_family = "wasm")]
mod touch_bar;

use std::collections::{BTreeSet, VecDeque};

use bevy::{input::keyboard::Key, prelude::*};
use serde::{Deserialize, Serialize};
use wayfarer_core::{Heading, Intents, LoadStatus, PlayState};

use crate::ViewSystems;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Controls>()
        .init_resource::<layout::Layout>()
        .init_resource::<HasTouchBar>()
        .add_systems(Update, deal.in_set(ViewSystems::Deal));
}

/// Whether the web page shows buttons and a text field in place of a keyboard.
#[derive(Resource, Default, PartialEq)]
pub(crate) struct HasTouchBar(pub bool);

/// What a key or button means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Control {
    /// Walk up, or select the row above.
    Up,
    /// Walk down, or select the row below.
    Down,
    /// Walk left.
    Left,
    /// Walk right.
    Right,
    /// Run while held.
    Run,
    /// Talk, use, read on or choose.
    Confirm,
    /// Open the pause menu, or go back from a menu.
    Menu,
    /// Open the inventory.
    Inventory,
    /// Show or hide the text view over a map.
    Console,
    /// Open or close the [debug overlay](crate::DebugOverlayPlugin), in a game that has it.
    Debug,
}

impl Control {
    pub(crate) fn heading(self) -> Option<Heading> {
        match self {
            Self::Up => Some(Heading::Up),
            Self::Down => Some(Heading::Down),
            Self::Left => Some(Heading::Left),
            Self::Right => Some(Heading::Right),
            _ => None,
        }
    }
}

/// A part of the screen that takes presses. Of those that are open, the last listed gets them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Focus {
    /// Walking about.
    #[default]
    Map,
    /// The fight menu.
    Fight,
    /// The text view's input line.
    Text,
    /// The dialogue box and its choices.
    Dialogue,
    /// The title and ending screens, and the pause menu with all that it leads to.
    Menu,
    /// A screen of the game's own. The view never claims it.
    Custom,
    /// Errors in the game's files.
    Problems,
    /// The debug overlay.
    Debug,
}

/// One thing that the player did with a device.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Press {
    Control(Control),
    Key(Keystroke),
    /// The pointer moved onto this row of a list.
    Hover(usize),
    /// A click at a place in the window, perhaps on a row of a list.
    Click(Vec2, Option<usize>),
    /// The wheel turned by this many lines, upwards.
    Scroll(f32),
    /// A finger has dragged a list by one row, towards its first if this is positive.
    DragRows(f32),
    /// A whole line, from the text field of a web page.
    #[cfg(target_family = "wasm")]
    Line(String),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Keystroke {
    pub code: KeyCode,
    pub key: Key,
    /// What it types, if that can be printed.
    pub text: Option<String>,
    /// Whether Ctrl was held.
    pub chord: bool,
    pub shift: bool,
    pub repeat: bool,
    pub control: Option<Control>,
}

impl Press {
    pub fn control(&self) -> Option<Control> {
        match self {
            Self::Control(control) => Some(*control),
            Self::Key(stroke) => stroke.control,
            _ => None,
        }
    }

    /// Whether it comes of a key being held.
    pub fn is_repeat(&self) -> bool {
        matches!(self, Self::Key(stroke) if stroke.repeat)
    }

    /// Whether it means "go on".
    pub fn confirms(&self) -> bool {
        matches!(self, Self::Click(..)) || self.control() == Some(Control::Confirm)
    }
}

/// The player's presses, offered one a frame to the part of the view that has the [`Focus`].
///
/// A game with its own input feeds this in place of [`DevicesPlugin`](crate::DevicesPlugin).
#[derive(Resource, Debug, Default)]
pub struct Controls {
    waiting: VecDeque<Press>,
    current: Option<Press>,
    /// In the order in which they went down.
    held: Vec<Control>,
    claims: BTreeSet<Focus>,
    /// As it was when this frame's press was dealt, so that no press is seen by two parts.
    focus: Focus,
}

impl Controls {
    /// Presses `control` once.
    pub fn press(&mut self, control: Control) {
        self.push(Press::Control(control));
    }

    /// Says whether `control` is held down. That matters for walking and running.
    pub fn hold(&mut self, control: Control, held: bool) {
        if !held {
            self.held.retain(|&other| other != control);
        } else if !self.held.contains(&control) {
            self.held.push(control);
        }
    }

    /// The part that gets this frame's press.
    pub fn focus(&self) -> Focus {
        self.focus
    }

    /// Says whether `part` is open. It takes effect with the next press.
    pub fn claim(&mut self, part: Focus, open: bool) {
        if open {
            self.claims.insert(part);
        } else {
            self.claims.remove(&part);
        }
    }

    /// Takes this frame's press, if `part` has the focus and it is a [`Control`].
    ///
    /// Call it in [`ViewSystems::Respond`].
    pub fn take(&mut self, part: Focus) -> Option<Control> {
        self.take_with(part, Press::control)
    }

    /// Takes this frame's press, if `part` has the focus and `read` finds a meaning in it.
    pub(crate) fn take_with<T>(
        &mut self,
        part: Focus,
        read: impl FnOnce(&Press) -> Option<T>,
    ) -> Option<T> {
        let meaning = read(self.current.as_ref().filter(|_| self.focus == part)?)?;
        self.current = None;
        Some(meaning)
    }

    /// Takes this frame's press, if it is `control` and one of `parts` has the focus.
    pub(crate) fn take_control(&mut self, parts: &[Focus], control: Control) -> bool {
        let is_wanted = |press: &Press| (press.control() == Some(control)).then_some(());
        parts.contains(&self.focus) && self.take_with(self.focus, is_wanted).is_some()
    }

    /// Offers the next press in this same frame. Only for one that left the game as it was.
    pub(crate) fn offer_next(&mut self) {
        self.current = self.waiting.pop_front();
        // Esc is the way out however the keys are bound: where letters type, it may be the only one.
        if let Some(Press::Key(stroke)) = &mut self.current
            && stroke.key == Key::Escape
            && !stroke.repeat
        {
            match self.focus {
                Focus::Text => stroke.control = Some(Control::Menu),
                Focus::Menu | Focus::Problems => {
                    stroke.control = stroke.control.or(Some(Control::Menu));
                }
                _ => {}
            }
        }
    }

    pub(crate) fn push(&mut self, press: Press) {
        self.waiting.push_back(press);
    }

    pub(crate) fn has_press(&self) -> bool {
        self.current.is_some()
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.waiting.is_empty()
    }

    /// The part that will get the next press.
    pub(crate) fn front(&self) -> Focus {
        self.claims.last().copied().unwrap_or_default()
    }

    pub(crate) fn is_open(&self, part: Focus) -> bool {
        self.claims.contains(&part)
    }

    /// The controls that are held down, latest first.
    pub(crate) fn held(&self) -> impl Iterator<Item = Control> {
        self.held.iter().rev().copied()
    }
}

fn deal(
    mut controls: ResMut<Controls>,
    intents: Res<Intents>,
    status: Res<LoadStatus>,
    state: Res<PlayState>,
) {
    let focus = controls.front();
    if controls.focus != focus {
        debug!("focus: {focus:?}");
        controls.focus = focus;
    }
    // A press answers what is on the screen, so the rules catch up with the last one first.
    if intents.is_waiting() && status.is_ready() && *state == PlayState::Playing {
        controls.current = None;
    } else {
        controls.offer_next();
    }
}
