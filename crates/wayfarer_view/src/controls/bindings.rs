use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::Control;

/// Which inputs mean which [`Control`]. An input has one meaning; a control may have many inputs.
#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Bindings<I>(BTreeMap<Control, Vec<I>>);

/// The keyboard's [`Bindings`], by a key's place on the keyboard.
///
/// ```
/// # use bevy::prelude::*;
/// # use wayfarer_view::{Control, KeyBindings};
/// let mut keys = KeyBindings::default();
/// keys.bind(Control::Confirm, [KeyCode::KeyZ, KeyCode::Enter]);
/// assert_eq!(keys.control(KeyCode::KeyZ), Some(Control::Confirm));
/// assert_eq!(keys.control(KeyCode::Space), None);
/// ```
pub type KeyBindings = Bindings<KeyCode>;

/// The gamepads' [`Bindings`]. The left stick always steers.
#[cfg(feature = "gamepad")]
pub type ButtonBindings = Bindings<GamepadButton>;

impl<I: Copy + PartialEq> Bindings<I> {
    /// Makes `inputs`, and no others, mean `control`. They lose any other meaning.
    pub fn bind(&mut self, control: Control, inputs: impl IntoIterator<Item = I>) -> &mut Self {
        let inputs: Vec<_> = inputs.into_iter().collect();
        for others in self.0.values_mut() {
            others.retain(|other| !inputs.contains(other));
        }
        self.0.insert(control, inputs);
        self
    }

    /// The inputs that mean `control`.
    pub fn inputs(&self, control: Control) -> &[I] {
        self.0.get(&control).map_or(&[], Vec::as_slice)
    }

    /// What `input` means.
    pub fn control(&self, input: I) -> Option<Control> {
        let (control, _) = self.0.iter().find(|(_, inputs)| inputs.contains(&input))?;
        Some(*control)
    }

    /// Takes over the controls that `other` has inputs for.
    pub fn merge(&mut self, other: Self) {
        for (control, inputs) in other.0.into_iter().filter(|(_, it)| !it.is_empty()) {
            self.bind(control, inputs);
        }
    }

    /// Makes `input` the first of `control`'s, in place of the one that was.
    ///
    /// The control that had `input` gets that one in exchange, so none is left without.
    pub(crate) fn exchange(&mut self, control: Control, input: I) {
        let Some(&former) = self.inputs(control).first() else {
            if self.control(input).is_none() {
                self.bind(control, [input]);
            }
            return;
        };
        for bound in self.0.values_mut().flatten() {
            if *bound == input {
                *bound = former;
            } else if *bound == former {
                *bound = input;
            }
        }
    }
}

impl Default for KeyBindings {
    fn default() -> Self {
        use KeyCode::*;

        Self(BTreeMap::from([
            (Control::Up, vec![ArrowUp, KeyW]),
            (Control::Down, vec![ArrowDown, KeyS]),
            (Control::Left, vec![ArrowLeft, KeyA]),
            (Control::Right, vec![ArrowRight, KeyD]),
            (Control::Run, vec![ShiftLeft, ShiftRight]),
            (Control::Confirm, vec![Space, Enter, KeyE, NumpadEnter]),
            (Control::Menu, vec![Escape]),
            (Control::Inventory, vec![KeyI]),
            (Control::Console, vec![Tab]),
            (Control::Debug, vec![F3]),
        ]))
    }
}

#[cfg(feature = "gamepad")]
impl Default for ButtonBindings {
    fn default() -> Self {
        use GamepadButton::*;

        Self(BTreeMap::from([
            (Control::Up, vec![DPadUp]),
            (Control::Down, vec![DPadDown]),
            (Control::Left, vec![DPadLeft]),
            (Control::Right, vec![DPadRight]),
            (Control::Run, vec![West, RightTrigger]),
            (Control::Confirm, vec![South]),
            (Control::Menu, vec![Start, East]),
            (Control::Inventory, vec![North]),
            (Control::Console, vec![Select]),
        ]))
    }
}
