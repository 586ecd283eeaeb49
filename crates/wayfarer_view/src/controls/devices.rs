use bevy::{
    input::{
        keyboard::KeyboardInput,
        mouse::{AccumulatedMouseScroll, MouseScrollUnit},
    },
    prelude::*,
    window::PrimaryWindow,
};

use super::{Control, Controls, Keystroke, Press, bindings::KeyBindings, layout::Layout};
use crate::{ViewSystems, ui::list::RowOf};

/// Reads the keyboard, mouse and touch screen, and with the `gamepad` feature the gamepads, into
/// [`Controls`]. On a web page that is played by touch, it adds a bar of buttons and a text field.
#[derive(Debug, Default)]
pub struct DevicesPlugin;

impl Plugin for DevicesPlugin {
    fn build(&self, app: &mut App) {
        crate::init(app);
        app.init_resource::<KeyBindings>().add_systems(
            Update,
            (read_keys, super::touch::read, read_mouse)
                .chain()
                .in_set(ViewSystems::Devices),
        );
        #[cfg(target_family = "wasm")]
        app.add_plugins(super::touch_bar::plugin);
        #[cfg(feature = "gamepad")]
        app.init_resource::<super::bindings::ButtonBindings>()
            .add_systems(
                Update,
                super::gamepad::read
                    .after(read_mouse)
                    .in_set(ViewSystems::Devices),
            );
    }
}

/// Goes by the messages and not by `ButtonInput`, which loses order and count in a slow frame.
fn read_keys(
    mut inputs: MessageReader<KeyboardInput>,
    mut down: Local<Vec<(KeyCode, Option<Control>)>>,
    bindings: Res<KeyBindings>,
    mut layout: ResMut<Layout>,
    mut controls: ResMut<Controls>,
) {
    for input in inputs.read() {
        let code = input.key_code;
        if !input.state.is_pressed() {
            // The key lets go of what it meant when it went down, even if it was rebound since.
            let released = down.iter().position(|&(key, _)| key == code);
            if let Some((_, Some(control))) = released.map(|index| down.swap_remove(index)) {
                controls.hold(control, down.iter().any(|&(_, held)| held == Some(control)));
            }
            continue;
        }
        let control = bindings.control(code);
        if down.iter().all(|&(key, _)| key != code) {
            down.push((code, control));
            if let Some(control) = control {
                controls.hold(control, true);
            }
        }
        // Repeats must not pile up, or they would go on after the key is let go.
        if input.repeat && !controls.is_idle() {
            continue;
        }
        let is_down = |keys: &[KeyCode]| down.iter().any(|(key, _)| keys.contains(key));
        let shift = is_down(&[KeyCode::ShiftLeft, KeyCode::ShiftRight]);
        let alt = is_down(&[KeyCode::AltLeft, KeyCode::AltRight]);
        // Windows reports AltGr as Ctrl and Alt together.
        let chord = is_down(&[KeyCode::ControlLeft, KeyCode::ControlRight]) && !alt;
        if !(shift || alt || chord) {
            layout.learn(code, &input.logical_key);
        }
        let text = input.text.as_deref();
        controls.push(Press::Key(Keystroke {
            code,
            key: input.logical_key.clone(),
            text: text
                .filter(|text| !chord && !text.contains(char::is_control))
                .map(String::from),
            chord,
            shift,
            repeat: input.repeat,
            // A held action key must not race through a conversation.
            control: control.filter(|control| !input.repeat || control.heading().is_some()),
        }));
    }
}

fn read_mouse(
    window: Single<&Window, With<PrimaryWindow>>,
    mut moves: MessageReader<CursorMoved>,
    buttons: Res<ButtonInput<MouseButton>>,
    wheel: Res<AccumulatedMouseScroll>,
    rows: Query<(&RowOf, &Interaction)>,
    mut controls: ResMut<Controls>,
) {
    const PIXELS_PER_LINE: f32 = 40.0;

    let row = rows
        .iter()
        .find(|(row, pointer)| row.part == controls.focus() && **pointer != Interaction::None)
        .map(|(row, _)| row.index);
    // A pointer at rest must not pull the selection back from the keys.
    if let (Some(_), Some(row)) = (moves.read().last(), row) {
        controls.push(Press::Hover(row));
    }
    if let Some(place) = window.cursor_position()
        && buttons.just_pressed(MouseButton::Left)
    {
        controls.push(Press::Click(place, row));
    }
    if buttons.just_pressed(MouseButton::Right) {
        controls.press(Control::Menu);
    }
    if wheel.delta.y != 0.0 {
        controls.push(Press::Scroll(match wheel.unit {
            MouseScrollUnit::Line => wheel.delta.y,
            MouseScrollUnit::Pixel => wheel.delta.y / PIXELS_PER_LINE,
        }));
    }
}
