use bevy::prelude::{KeyCode::*, *};
use tempfile::TempDir;
use wayfarer_view::WayfarerViewPlugins;

use crate::support::*;

fn bilingual(events: &str) -> TempDir {
    let main = r#"(title: "{@title}", files: ["a.world.ron", "a.events.ron", "en.texts.ron", "fr.texts.ron"])"#;
    let english = r#"(language: "en", name: "English", texts: {
        "title": "The Ferry", "quay": "The Quay", "hello": "Hello."})"#;
    let french = r#"(language: "fr", name: "Français",
        texts: {"title": "Le Bac", "quay": "Le Quai", "hello": "Bonjour."},
        messages: {
            "view.menu.new_game": "Nouvelle partie", "view.action.drop": "Poser",
            "verb.drop": "pose/poser {thing} par terre|lâche {thing}", "world.drop.done": "Posé.",
        })"#;
    let files = [
        ("main.game.ron", main),
        ("en.texts.ron", english),
        ("fr.texts.ron", french),
    ];
    game(&ROOMS.replace("The Quay", "{@quay}"), events, &files)
}

fn choose_french(play: &mut Session) {
    play.click("Language");
    play.assert_shows("English\nin use\nFrançais");
    play.click("Français");
}

#[test]
fn the_title_screen_switches_the_language_and_the_next_run_remembers() {
    let mut play = Session::open(bilingual(""), WayfarerViewPlugins.build());
    choose_french(&mut play);
    play.assert_shows("Le Bac\nNouvelle partie");
    assert_eq!(play.window().1.title, "Le Bac");
    play.click("Nouvelle partie");
    play.assert_shows("Le Quai");
    play.assert_hides("The Quay");

    let play = Session::open(play.folder, untitled());
    play.assert_shows("Le Quai\nGulls circle.");
}

#[test]
fn the_pause_menu_rewords_an_open_dialogue() {
    let events = r#"(name: "a", actions: ["dialog {@hello}"])"#;
    let mut play = Session::open(bilingual(events), untitled());
    play.tap(&[Escape]);
    choose_french(&mut play);
    play.tap(&[Escape]);
    play.run(5);
    play.assert_shows("Bonjour.");
}

#[test]
fn menus_type_the_games_own_verbs() {
    let events = r#"(name: "a", actions: ["set_language fr"])"#;
    let mut play = Session::open(bilingual(events), untitled());
    play.tap(&[Escape]);
    for label in ["Inventory", "Cloak", "Poser"] {
        play.click(label);
    }
    play.assert_shows("Posé.");
}

#[test]
fn a_game_in_one_language_offers_no_choice() {
    Session::open(game(ROOMS, "", &[]), WayfarerViewPlugins.build()).assert_hides("Language");
}
