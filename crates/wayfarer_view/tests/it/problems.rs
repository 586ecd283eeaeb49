use std::fs;

use bevy::prelude::{KeyCode::*, *};
use wayfarer_view::{Focus, WayfarerViewPlugins};

use crate::support::*;

fn edit_world(play: &mut Session, text: &str) {
    fs::write(play.folder.path().join("a.world.ron"), text).unwrap();
    play.resource::<AssetServer>().reload("a.world.ron");
}

fn broken() -> String {
    ROOMS.replace(r#""north": "inn""#, r#""north": "in""#)
}

#[test]
fn a_game_that_fails_to_load_says_where_and_starts_once_mended() {
    let mut play = Session::open(game(&broken(), "", &[]), WayfarerViewPlugins.build());
    play.assert_shows("The game did not load");
    play.assert_shows("a.world.ron:3:");
    play.assert_shows("did you mean `inn`?");
    play.tap(&[Enter]);
    assert_eq!(play.focus(), Focus::Problems);

    edit_world(&mut play, ROOMS);
    play.run_until(|play| play.screen().contains("New game"));
    play.assert_hides("did not load");
}

#[test]
fn escape_leaves_a_game_that_failed_to_load_with_an_error() {
    let mut play = Session::open(game(&broken(), "", &[]), untitled());
    play.key(Escape, bevy::input::ButtonState::Pressed, false);
    play.run(1);
    assert_eq!(play.app.should_exit(), Some(AppExit::error()));
}

#[test]
fn a_broken_edit_is_shown_until_it_is_dismissed() {
    let mut play = Session::with_events("");
    edit_world(&mut play, &broken());
    play.run_until(|play| play.focus() == Focus::Problems);
    play.assert_shows("That edit has errors");
    play.tap(&[Escape]);
    play.assert_hides("That edit");
    play.type_text("north\n");
    assert_eq!(play.room(), "inn");
}
