//! Every screen has a way out.

use bevy::prelude::{KeyCode::*, *};
use wayfarer_core::Intent;
use wayfarer_view::*;

use crate::{maps::small_yard, support::*};

const FALL: &str = r#"(name: "fall", trigger: Command(["jump"]), actions: ["lose You fall."])"#;

fn await_ending(play: &mut Session) {
    play.run_until(|play| play.focus() == Focus::Menu);
    play.assert_shows("Game Over");
}

fn rebind(play: &mut Session, control: Control, key: KeyCode) {
    let world = play.app.world_mut();
    world.resource_mut::<KeyBindings>().bind(control, [key]);
}

#[test]
fn any_try_at_playing_a_finished_map_returns_to_the_ending() {
    let ways: [fn(&mut Session); 5] = [
        |play| play.tap(&[Escape]),
        |play| play.tap(&[Space]),
        |play| play.tap(&[ArrowLeft]),
        |play| play.click_tile(7.0, 7.0),
        |play| play.tap(&[Tab, Escape, Escape]),
    ];
    let mut play = small_yard(FALL);
    play.send("jump");
    await_ending(&mut play);
    for way in ways {
        play.click("Look back");
        assert_eq!(play.focus(), Focus::Map);
        play.assert_shows("Esc returns to the ending.");
        way(&mut play);
        play.assert_shows("Game Over\nYou fall.");
    }
    play.click("Undo");
    play.assert_hides("returns to the ending");
    play.tap(&[Escape]);
    play.assert_shows("Paused");
}

#[test]
fn a_finished_game_is_not_saved() {
    let mut play = Session::with_events(FALL);
    play.type_text("jump\n");
    play.tap(&[Escape]);
    play.assert_shows("Paused");
    play.assert_hides("Save");
    play.tap(&[Escape]);
    await_ending(&mut play);
    play.click("Look back");
    play.type_text("save\nSave mine\n");
    play.assert_shows("Not saved: the game is over.");
    assert!(!play.folder.path().join("saves/default.save.ron").exists());
    play.tap(&[Escape]);
    play.assert_shows("Game Over");
    Session::open(play.folder, WayfarerViewPlugins.build()).assert_hides("Continue");
}

#[test]
fn a_finished_game_that_was_saved_elsewhere_is_not_continued_and_ends_again() {
    let mut play = Session::with_events(FALL);
    play.type_text("north\nsave 2\nsouth\njump\n");
    play.send(Intent::Save("1".into()));
    await_ending(&mut play);
    play.click("Load");
    play.assert_shows("Slot 1\nfinished  ·  just now");
    play.click("Slot 1");
    await_ending(&mut play);

    let mut play = Session::open(play.folder, WayfarerViewPlugins.build());
    play.click("Continue");
    assert_eq!(play.room(), "inn");
}

#[test]
fn escape_closes_the_console_whatever_is_bound() {
    for escape in [None, Some(Control::Confirm), Some(Control::Inventory)] {
        let mut play = small_yard("");
        rebind(&mut play, Control::Console, KeyT);
        rebind(&mut play, Control::Menu, KeyP);
        if let Some(control) = escape {
            rebind(&mut play, control, Escape);
        }
        play.tap(&[KeyT, KeyT, KeyP]);
        play.assert_shows("tp|");
        play.assert_shows("Esc closes");
        play.tap(&[Escape]);
        assert_eq!(play.focus(), Focus::Map);
    }
}

#[test]
fn escape_opens_and_closes_a_text_games_menu_when_that_is_bound_to_a_letter() {
    let mut play = Session::with_events("");
    rebind(&mut play, Control::Menu, KeyP);
    play.tap(&[Escape]);
    play.assert_shows("Paused");
    play.tap(&[Escape]);
    assert_eq!(play.focus(), Focus::Text);
}

#[test]
fn escape_cancels_the_rebinding_prompt() {
    let mut play = Session::with_events("");
    play.tap(&[Escape]);
    play.click("Keys");
    for control in ["Up", "Menu, back"] {
        play.click(control);
        play.tap(&[Escape]);
        play.assert_shows("Reset all");
        assert_eq!(*play.resource::<KeyBindings>(), KeyBindings::default());
    }
}
