//! The buttons and the text field under the game, on a web page that is played by touch.
//!
//! They are the page's own elements, since a phone opens its keyboard for nothing else.

use bevy::prelude::*;
use wasm_bindgen::prelude::wasm_bindgen;

use super::{Control, Controls, Focus, HasTouchBar, Press};
use crate::{
    ViewSystems,
    facts::Facts,
    menu::{Menus, openers::HasInventory},
    text_view::Console,
    ui::Look,
};

#[wasm_bindgen(module = "/src/controls/touch_bar.js")]
extern "C" {
    fn is_shown() -> bool;
    fn set_buttons(labels: Vec<String>);
    fn set_field(hint: Option<String>);
    fn set_colours(panel: String, border: String, text: String);
    fn take_button() -> Option<usize>;
    fn take_line() -> Option<String>;
}

/// In their order on the bar, each with the key of its label.
const BUTTONS: [(Control, &str); 4] = [
    (Control::Menu, "view.touch.menu"),
    (Control::Inventory, "view.touch.inventory"),
    (Control::Console, "view.touch.console"),
    (Control::Confirm, "view.touch.confirm"),
];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (
            read.in_set(ViewSystems::Devices),
            draw.in_set(ViewSystems::Draw),
        ),
    );
}

fn read(mut controls: ResMut<Controls>, mut has_bar: ResMut<HasTouchBar>) {
    has_bar.set_if_neq(HasTouchBar(is_shown()));
    while let Some(button) = take_button() {
        controls.press(BUTTONS[button].0);
    }
    while let Some(line) = take_line() {
        controls.push(Press::Line(line));
    }
}

fn draw(
    (controls, facts): (Res<Controls>, Res<Facts>),
    (inventory, console): (Option<Res<HasInventory>>, Option<Res<Console>>),
    menus: Option<Res<Menus>>,
    look: Look,
    mut shown: Local<Option<([bool; BUTTONS.len()], Focus)>>,
) {
    let (front, on_map) = (controls.front(), facts.on_map);
    let (is_typing, is_playing) = (front == Focus::Text, front <= Focus::Dialogue);
    let offered = [
        menus.is_none_or(|it| !it.is_at_title()),
        is_playing && !is_typing && inventory.is_some(),
        is_playing && on_map && console.is_some(),
        !is_typing,
    ];
    if shown.replace((offered, front)) == Some((offered, front)) && !look.is_changed() {
        return;
    }
    let label = |((control, key), is_offered): ((Control, &str), bool)| match control {
        _ if !is_offered => String::new(),
        Control::Menu if !is_playing => look.word("view.menu.back"),
        Control::Console if is_typing => look.word("view.touch.map"),
        _ => look.word(key),
    };
    set_buttons(BUTTONS.into_iter().zip(offered).map(label).collect());
    set_field(is_typing.then(|| look.word("view.input.hint")));
    let css = |colour: Color| colour.with_alpha(1.0).to_srgba().to_hex();
    let theme = &look.theme;
    set_colours(css(theme.panel), css(theme.border), css(theme.text));
}
