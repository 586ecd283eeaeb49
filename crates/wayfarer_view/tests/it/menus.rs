use std::fs;

use bevy::prelude::{KeyCode::*, *};
use wayfarer_game::Game;
use wayfarer_view::*;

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
    play.assert_shows("Load?\nWhatever you have not saved will be lost.");
    assert_eq!(play.room(), "quay");
    play.tap(&[Enter]);
    assert_eq!((play.room(), play.focus()), ("inn", Focus::Text));
    assert!(!play.resource::<Time<Virtual>>().is_paused());

    let mut play = Session::open(play.folder, WayfarerViewPlugins.build());
    play.click("Continue");
    assert_eq!((play.room(), play.focus()), ("inn", Focus::Text));

    // At the title there is nothing to lose.
    let mut play = Session::open(play.folder, WayfarerViewPlugins.build());
    play.click("Load");
    play.click("Slot 2");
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

#[test]
fn things_are_examined_and_read_without_disturbing_a_scene() {
    let world = ROOMS.replace(
        "wearable: true",
        r#"details: "Grey wool.", text: "Size 9.""#,
    );
    for scene in [
        r#""dialog Well?""#,
        r#"(choice: [(text: "Stay"), (text: "Leave")])"#,
        r#""lock_controls", "wait 99""#,
    ] {
        let event = format!(r#"(name: "scene", actions: [{scene}])"#);
        let mut play = Session::open(game(&world, &event, &[]), untitled());
        let focus = play.focus();
        play.press(Control::Inventory);
        play.click("Cloak");
        play.assert_hides("Drop");
        for (action, text) in [("Examine", "Grey wool."), ("Read", "Size 9.")] {
            play.click(action);
            assert!(play.sees(text));
            play.click("Back");
        }
        play.tap(&[Escape, Escape]);
        assert_eq!(play.focus(), focus);
    }
}

#[test]
fn a_new_game_has_the_edits_made_at_the_title() {
    let opening = |words| {
        format!(r#"(name: "opening", trigger: Enter, once: true, actions: ["dialog {words}"])"#)
    };
    let folder = game(ROOMS, &opening("Before."), &[]);
    let mut play = Session::open(folder, WayfarerViewPlugins.build());
    let world = (ROOMS.replace("Gulls", "Terns")).replace(r#""player""#, r#""quay""#);
    let events = format!("(events: [{}])", opening("After."));
    for (file, text) in [("a.world.ron", world), ("a.events.ron", events)] {
        let edited_at = |play: &Session| play.app.world().resource_ref::<Game>().last_changed();
        let before = edited_at(&play);
        fs::write(play.folder.path().join(file), text).unwrap();
        play.resource::<AssetServer>().reload(file);
        play.run_until(|play| edited_at(play) != before);
    }
    play.click("New game");
    assert_eq!(play.line(), Some("After."));
    play.assert_shows("Terns circle.\nA cloak lies here.");
    play.assert_hides("Gulls");
}

#[test]
fn a_typed_quit_asks_and_then_quits() {
    for word in ["quit\n", " Q \n"] {
        let mut play = Session::with_events("");
        play.type_text(word);
        play.assert_shows("Quit?");
        play.tap(&[Escape]);
        assert_eq!((play.app.should_exit(), play.focus()), (None, Focus::Text));
        play.type_text(word);
        play.key(Enter, bevy::input::ButtonState::Pressed, false);
        play.run(1);
        assert_eq!(play.app.should_exit(), Some(AppExit::Success));
    }
}

#[test]
fn a_typed_quit_needs_no_menus() {
    let view = (untitled().disable::<PauseMenuPlugin>())
        .disable::<InventoryPlugin>()
        .disable::<EndingScreenPlugin>();
    let mut play = Session::open(game(ROOMS, "", &[]), view);
    play.type_text("quit");
    play.key(Enter, bevy::input::ButtonState::Pressed, false);
    play.run(1);
    assert_eq!(play.app.should_exit(), Some(AppExit::Success));
}
