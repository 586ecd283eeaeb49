//! The stock behaviours that a new game is given.

use bevy_wayfarer::{core::Heading, tools::Playthrough, world::Daytime};

use super::{OnMap, at_each_rate, clock::with_clock, game_with, object};
use crate::folder::{GameFolder, PlayExt};

const NO_WAY: &str = "You can't get there from here.";

fn game(objects: &[String], events: &str) -> GameFolder {
    let folder = with_clock(game_with(objects, events));
    folder.write(
        "stock.events.ron",
        include_str!("../../../crates/wayfarer_tools/templates/stock.events.ron"),
    );
    folder.write(
        "main.game.ron",
        r#"(title: "Test", seed: 1, files: ["a.world.ron", "a.events.ron", "stock.events.ron"],
            interface: (can_save: ["{save_room == here()}"]))"#,
    );
    folder
}

fn character(name: &str, tile: (i32, i32), behaviour: &str) -> String {
    object("character", name, tile, &[("behaviour", behaviour)])
}

fn spot(name: &str, tile: (i32, i32), behaviour: &str) -> String {
    object("", name, tile, &[("behaviour", behaviour)])
}

fn sprite(play: &mut Playthrough, id: &str) -> String {
    play.app().board().character(id).unwrap().sprite.clone()
}

#[test]
fn a_sign_is_read() {
    let folder = game(&[spot("", (3, 1), "sign Keep off, please.")], "");
    assert_eq!(
        folder.play().lines(&["interact 3,1"]).text,
        "Keep off, please."
    );
}

#[test]
fn a_chest_and_a_purse_give_once_and_stay_open() {
    let objects = [
        character("box", (5, 1), "chest hat"),
        character("bag", (6, 1), "purse 40"),
    ];
    let folder = game(&objects, "");
    let mut play = folder.play();
    assert_eq!(play.lines(&["talk to box"]).text, "Found: hat.");
    assert_eq!(
        [sprite(&mut play, "box"), sprite(&mut play, "bag")],
        ["chest_open", "bag"]
    );
    assert_eq!(play.lines(&["talk to bag"]).text, "Found: 40 G.");

    let reply = play.lines(&["drop hat", "east", "west", "talk to box", "talk to bag"]);
    assert_eq!(reply.inventory, [""; 0]);
    assert_eq!(play.app().count("money"), 40);
    assert_eq!(
        [sprite(&mut play, "box"), sprite(&mut play, "bag")],
        ["chest_open"; 2]
    );
}

#[test]
fn a_lever_opens_and_shuts_its_gate_and_stays_as_it_was_left() {
    // The key must name a layer too, and the map has only one.
    let objects = [
        character("lever", (2, 1), "lever ground"),
        object("collision", "", (7, 3), &[("key", "ground")]),
    ];
    let folder = game(&objects, "");
    let mut play = folder.play();
    assert_eq!(play.lines(&["walk to 7,3"]).text, NO_WAY);
    play.lines(&["talk to lever", "east", "west", "walk to 7,3"]);
    assert_eq!(play.app().tile_of("player"), (7, 3));
    assert_eq!(sprite(&mut play, "lever"), "lever_on");
    assert_eq!(play.lines(&["talk to lever", "walk to 7,3"]).text, NO_WAY);
}

#[test]
fn a_block_is_pushed_on_and_off_a_plate() {
    let objects = [
        character("block", (2, 2), "block"),
        spot("plate", (3, 2), "plate"),
    ];
    at_each_rate(&game(&objects, ""), |app| {
        // The block, the player and the plate after each tap. The player does not press it.
        for expected in [(3, 1, 1), (3, 2, 1), (4, 2, 0), (4, 3, 0)] {
            app.tap(Heading::Right);
            let (block, player) = (app.tile_of("block").0, app.tile_of("player").0);
            assert_eq!((block, player, app.count("plate.pressed")), expected);
        }
    });
}

#[test]
fn a_block_stops_at_a_wall_and_is_put_back_when_the_player_returns() {
    let folder = game(&[character("stuck", (1, 3), "block")], "");
    let mut play = folder.play();
    play.lines(&["walk to stuck", "walk to stuck", "walk to stuck"]);
    assert_eq!(play.app().tile_of("stuck"), (1, 4));
    assert!(!play.app().is_locked());
    play.lines(&["east", "west"]);
    assert_eq!(play.app().tile_of("stuck"), (1, 3));
}

#[test]
fn an_inn_takes_its_price_and_the_player_sleeps_until_the_chosen_time() {
    let folder = game(
        &[character("host", (3, 1), "inn rested")],
        r#"(name: "beg", trigger: Command(["beg"]), actions: ["modify_money player,7"]),
           (name: "rested", trigger: Called, actions: ["say It is {clock()}."]),"#,
    );
    let mut play = folder.play();
    assert_eq!(play.lines(&["talk to host"]).choices, ["Not now"]);
    let reply = play.lines(&["Not now", "beg", "talk to host"]);
    assert_eq!(reply.text, "A bed is 5 G. You have 7 G.");
    let reply = play.lines(&["Sleep until dark"]);
    assert_eq!(
        (&*reply.text, reply.daytime),
        ("It is 21:00.", Daytime::Night)
    );
    assert_eq!(play.app().count("money"), 2);
}

#[test]
fn a_save_point_allows_saving_until_the_player_leaves_it_in_any_way() {
    let folder = game(
        &[spot("", (7, 2), "save_point")],
        r#"(name: "vanish", trigger: Command(["vanish"]), actions: ["teleport hall,2,2"]),"#,
    );
    for leaving in ["walk to 6,2", "east", "vanish"] {
        let mut play = folder.play();
        assert_eq!(play.lines(&["walk to 7,2"]).text, "You can save here.");
        assert_eq!(play.lines(&["save"]).text, "Saved as \"default\".");
        let reply = play.lines(&[leaving, "save"]);
        assert_eq!(reply.text, "You cannot save here.", "after `{leaving}`");
    }
}
