//! What the player is told about the keys.

use std::time::Duration;

use bevy::prelude::KeyCode::*;
use wayfarer_core::testing::TestAppExt;
use wayfarer_view::*;

use crate::{
    maps::{open_yard, small_yard},
    support::*,
};

#[test]
fn keys_are_named_by_the_layout_and_the_next_run_remembers() {
    let mut play = Session::with_events("");
    play.tap_letter(KeyW, "z");
    play.tap(&[Escape]);
    play.click("Keys");
    for (control, key, letter) in [
        ("Inventory", Semicolon, "ö"),
        ("Log and typing", Minus, "ß"),
    ] {
        play.click(control);
        play.tap_letter(key, letter);
    }
    for _ in 0..2 {
        play.assert_shows("↑,  Z");
        play.assert_shows("Inventory\nÖ\nLog and typing\nß");
        play = Session::open(play.folder, untitled());
        play.tap(&[Escape]);
        play.click("Keys");
    }
    play.tap_letter(KeyW, "w");
    play.assert_shows("↑,  W");
}

#[test]
fn a_capital_or_a_letter_that_the_font_lacks_does_not_rename_a_key() {
    let mut play = Session::with_events("");
    play.tap_letter(KeyS, "س");
    play.key(ShiftLeft, bevy::input::ButtonState::Pressed, false);
    play.tap_letter(KeyW, "!");
    play.tap(&[Escape]);
    play.click("Keys");
    play.assert_shows("↑,  W\nDown\n↓,  S");
}

#[test]
fn the_first_free_moments_on_a_map_name_the_keys() {
    let hint = "I: inventory  ·  Hold Left Shift: run  ·  Tab: log and typing";
    let mut play =
        small_yard(r#"(name: "a", trigger: Enter, actions: ["lock_controls", "wait 1"])"#);
    play.assert_hides(hint);
    play.run(25);
    assert!(play.sees(hint));
    play.app.set_frame_time(Duration::from_millis(250));
    play.run(100);
    play.assert_hides(hint);
}

#[test]
fn only_keys_that_do_something_are_named() {
    let view = (untitled().disable::<InventoryPlugin>()).disable::<TextViewPlugin>();
    assert!(open_yard(10, "", view).sees("Hold Left Shift: run"));
    Session::with_events("").assert_hides("run");
}

#[test]
fn no_press_is_lost_when_a_key_gets_its_name() {
    let mut play = Session::with_events("");
    play.tap(&[Escape]);
    play.tap_letter(Semicolon, "m");
    play.click("Keys");
    play.click("Run");
    play.tap(&[Semicolon, ArrowDown, ArrowDown, Enter]);
    play.assert_shows("Menu, back\nPress the key");
}

#[test]
fn no_two_keys_have_one_name() {
    let mut play = Session::with_events("");
    play.tap(&[Escape]);
    play.click("Keys");
    play.click("Inventory");
    play.tap_letter(KeyQ, "a");
    play.assert_shows("←,  Q");
    play.tap_letter(KeyA, "a");
    play.assert_shows("←,  A");
    play.assert_shows("Inventory\nQ");
}
