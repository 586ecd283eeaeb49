use std::collections::BTreeSet;

use bevy::prelude::*;

use super::{Control, Controls, bindings::ButtonBindings};

/// How far the stick must lean to count.
const LEAN: f32 = 0.5;

pub(super) fn read(
    gamepads: Query<&Gamepad>,
    bindings: Res<ButtonBindings>,
    mut before: Local<BTreeSet<Control>>,
    mut controls: ResMut<Controls>,
) {
    let mut held = BTreeSet::new();
    let mut pressed = BTreeSet::new();
    for gamepad in &gamepads {
        let meaning = |button: &GamepadButton| bindings.control(*button);
        held.extend(gamepad.get_pressed().filter_map(meaning));
        held.extend(leaning(gamepad.left_stick()));
        pressed.extend(gamepad.get_just_pressed().filter_map(meaning));
    }
    pressed.extend(held.difference(&before));
    for control in pressed {
        controls.press(control);
    }
    for &control in held.symmetric_difference(&before) {
        controls.hold(control, held.contains(&control));
    }
    *before = held;
}

fn leaning(stick: Vec2) -> Option<Control> {
    let control = match (stick.x.abs() > stick.y.abs(), stick.x > 0.0, stick.y > 0.0) {
        (true, true, _) => Control::Right,
        (true, false, _) => Control::Left,
        (false, _, true) => Control::Up,
        (false, _, false) => Control::Down,
    };
    (stick.length() >= LEAN).then_some(control)
}
