use std::fs;

use bevy::prelude::{KeyCode::*, *};
use wayfarer_view::{Control, Controls, DevicesPlugin, Focus, KeyBindings, WayfarerViewPlugins};

use crate::support::*;

#[test]
fn the_title_holds_the_game_until_it_is_begun() {
    let event = r#"(name: "bell", actions: ["wait 0.3", "say A bell rings."])"#;
    let mut play = Session::open(game(ROOMS, event, &[]), WayfarerViewPlugins.build());
    play.run(12);
    play.tap(&[Escape]);
    play.assert_shows("Café\nNew game");
    play.assert_hides("A bell rings.");
    play.tap(&[Enter]);
    play.run(8);
    play.assert_shows("A bell rings.");
}

#[test]
fn a_save_from_the_menu_is_loaded_and_continued() {
    let mut play = Session::with_events("");
    play.type_text("north\n");
    play.tap(&[Escape]);
    play.click("Save");
    play.click("Slot 2");
    play.type_text("south\n");
    assert_eq!(play.room(), "quay");

    play.tap(&[Escape]);
    play.click("Load");
    play.assert_shows("Slot 2\nThe Inn  ·  just now");
    play.tap(&[Enter]);
    assert_eq!((play.room(), play.focus()), ("inn", Focus::Text));
    assert!(!play.resource::<Time<Virtual>>().is_paused());

    let mut play = Session::open(play.folder, WayfarerViewPlugins.build());
    play.click("Continue");
    assert_eq!((play.room(), play.focus()), ("inn", Focus::Text));
}

#[test]
fn a_save_is_replaced_only_after_asking() {
    let mut play = Session::with_events("");
    play.type_text("save 1\nnorth\n");
    let path = play.folder.path().join("saves/1.save.ron");
    let first = fs::read(&path).unwrap();
    play.tap(&[Escape]);
    play.click("Save");
    play.click("Slot 1");
    assert_eq!(fs::read(&path).unwrap(), first);
    play.click("Replace");
    assert_ne!(fs::read(&path).unwrap(), first);
}

#[test]
fn a_save_that_fails_says_so_over_the_menu() {
    let mut play = Session::open(game(ROOMS, "", &[("saves", "a file")]), untitled());
    play.tap(&[Escape]);
    play.click("Save");
    play.click("Slot 1");
    assert_eq!(play.focus(), Focus::Menu);
    assert!(
        play.screen()
            .lines()
            .last()
            .unwrap()
            .starts_with("Not saved")
    );
}

#[test]
fn the_inventory_offers_what_can_be_done() {
    let mut play = Session::with_events("");
    for action in ["Wear", "Take off", "Drop"] {
        play.tap(&[Escape]);
        play.click("Inventory");
        play.click("Cloak");
        play.assert_hides("Read");
        play.click(action);
    }
    play.assert_shows("You put on the cloak.\nYou take off the cloak.\nYou drop the cloak.");
}

#[test]
fn the_ending_has_the_last_words_and_starts_a_new_game() {
    let event = r#"(name: "end", room: "inn", trigger: Enter, actions: ["win Home at last."])"#;
    let mut play = Session::with_events(event);
    play.type_text("north\n");
    play.run_until(|play| play.focus() == Focus::Menu);
    let screen = play.screen();
    assert!(
        screen
            .split_once("The End")
            .unwrap()
            .1
            .contains("Home at last.")
    );
    play.click("New game");
    assert_eq!((play.room(), play.focus()), ("quay", Focus::Text));
    play.assert_hides("Home at last.");
    play.assert_shows("Gulls circle.");
}

#[test]
fn rebinding_swaps_keys_and_is_remembered_until_it_is_reset() {
    let mut play = Session::with_events("");
    play.tap(&[Escape]);
    play.click("Keys");
    play.click("Menu, back");
    play.tap(&[Tab]);

    let mut play = Session::open(play.folder, untitled());
    let keys = play.resource::<KeyBindings>();
    assert_eq!(keys.inputs(Control::Menu), [Tab]);
    assert_eq!(keys.inputs(Control::Console), [Escape]);
    play.tap(&[Tab]);
    play.click("Keys");
    play.click("Reset all");

    let play = Session::open(play.folder, untitled());
    assert_eq!(*play.resource::<KeyBindings>(), KeyBindings::default());
}

#[test]
fn a_game_with_its_own_input_drives_the_menus() {
    let view = untitled().disable::<DevicesPlugin>();
    let mut play = Session::open(game(ROOMS, "", &[]), view);
    play.tap(&[Escape]);
    play.assert_hides("Paused");
    let mut controls = play.app.world_mut().resource_mut::<Controls>();
    for control in [Control::Menu, Control::Down, Control::Confirm] {
        controls.press(control);
    }
    play.run(4);
    play.assert_shows("Inventory\nCloak");
}

#[test]
fn a_screen_of_the_games_own_keeps_presses_from_the_view() {
    let mut play = Session::with_events("");
    let mut controls = play.app.world_mut().resource_mut::<Controls>();
    controls.claim(Focus::Custom, true);
    play.type_text("north\n");
    play.run(3);
    play.key(Escape, bevy::input::ButtonState::Pressed, false);
    play.run(1);
    let mut controls = play.app.world_mut().resource_mut::<Controls>();
    assert_eq!(controls.take(Focus::Custom), Some(Control::Menu));
    assert_eq!(play.room(), "quay");
}

#[test]
fn the_title_image_covers_any_window_without_stretching() {
    let mut play = Session::open(game(ROOMS, "", &[]), WayfarerViewPlugins.build());
    let world = play.app.world_mut();
    let square = world.resource_mut::<Assets<Image>>().add(Image::default());
    world.resource_mut::<wayfarer_view::Theme>().title_image = Some(square);
    for (width, height) in [(900, 500), (500, 900)] {
        play.resize(width, height);
        let world = play.app.world_mut();
        let mut images = world.query_filtered::<&ComputedNode, With<ImageNode>>();
        assert_eq!(images.single(world).unwrap().size, Vec2::splat(900.0));
    }
}
