use bevy::prelude::{KeyCode::*, *};
use wayfarer_core::Catalogue;
use wayfarer_view::{DebugOverlayPlugin, Focus, WayfarerViewPlugins};

use crate::support::*;

#[test]
fn lines_typed_within_one_frame_are_all_played() {
    let mut play = Session::with_events("");
    play.assert_shows("Gulls circle.");
    play.type_text("north\nsouth\nn\n");
    assert_eq!(play.room(), "inn");
    play.assert_shows("›  south");
    play.assert_shows("A fire burns.");
    play.assert_shows("Score 10  ·  Turn 3  ·  Day");
    assert_eq!(play.window().1.title, "Café");
}

#[test]
fn the_line_is_edited_by_letter_and_by_word() {
    let mut play = Session::with_events("");
    play.type_text("éé thé");
    play.tap(&[Backspace, ArrowLeft, ArrowLeft]);
    play.type_text("nor");
    play.assert_shows("éé nor|th");

    play.tap(&[ArrowLeft, ArrowLeft, ArrowLeft]);
    play.key(ControlLeft, bevy::input::ButtonState::Pressed, false);
    play.tap(&[Backspace]);
    play.assert_shows("›  |north");
    play.tap(&[Backspace, Home, Enter]);
    assert_eq!(play.room(), "inn");
}

#[test]
fn the_line_takes_400_bytes() {
    let mut play = Session::with_events("");
    play.type_text(&format!("{}xyz", "é".repeat(199)));
    play.assert_shows("éxy|");
}

#[test]
fn history_comes_back_and_keeps_the_draft() {
    let mut play = Session::with_events("");
    play.type_text("north\nsouth\nloo");
    play.tap(&[ArrowUp, ArrowUp, ArrowUp]);
    play.assert_shows("north|");
    play.tap(&[ArrowDown, ArrowDown, ArrowDown]);
    play.assert_shows("loo|");
}

#[test]
fn a_bound_letter_is_typed_and_opens_nothing() {
    let mut play = Session::with_events("");
    play.tap(&[KeyI, Space, KeyI]);
    play.assert_shows("i i|");
    assert_eq!(play.focus(), Focus::Text);
}

#[test]
fn only_the_latest_of_a_long_story_is_kept() {
    let lines: String = (0..450).map(|n| format!("\"say Line {n}.\",")).collect();
    let mut play = Session::with_events(&format!("(name: \"long\", actions: [{lines}])"));
    play.type_text("wait\n");
    play.assert_hides("Line 51.");
    play.assert_shows("Line 52.\nLine 53.");
    play.assert_shows("Line 449.\n›  wait");

    let last = play.place_of("Line 449.").y;
    assert!((400.0..720.0).contains(&last));
    play.tap(&[PageUp]);
    assert!(play.place_of("Line 449.").y > last + 400.0);
    play.tap(&[PageDown, PageDown]);
    assert_eq!(play.place_of("Line 449.").y, last);
}

#[test]
fn the_words_follow_the_catalogue() {
    let mut play = Session::with_events("");
    let mut catalogue = play.app.world_mut().resource_mut::<Catalogue>();
    catalogue.define([
        ("view.status", "{daytime}, Zug {turn}"),
        ("view.status.day", "Tag"),
    ]);
    play.run(1);
    play.assert_shows("Tag, Zug 0");
    play.assert_shows("Gulls circle.");
}

#[test]
fn a_text_game_needs_no_tiles_plugin() {
    let event =
        r#"(name: "end", room: "inn", trigger: Enter, actions: ["dialog Hush.", "win Home."])"#;
    let no_tiles = |_: &mut App| {};
    let view = WayfarerViewPlugins.build().add(DebugOverlayPlugin);
    let mut play = Session::open_with(game(ROOMS, event, &[]), no_tiles, view);
    play.click("New game");
    play.tap(&[F3, F3, Tab, Escape]);
    for label in ["Inventory", "Cloak", "Wear"] {
        play.click(label);
    }
    play.assert_shows("You put on the cloak.");
    play.type_text("save\nnorth\n");
    assert_eq!(play.line(), Some("Hush."));
    play.tap(&[Space, Space]);
    play.run_until(|play| play.focus() == Focus::Menu);
    play.click("Load");
    play.click("default");
    assert_eq!((play.room(), play.focus()), ("quay", Focus::Text));
}
