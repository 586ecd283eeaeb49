use bevy::prelude::*;
use bevy_wayfarer::{
    prelude::*,
    tools::{self, Playthrough, Reply},
};

use crate::folder::PlayExt;

pub fn set_up(app: &mut App) {
    app.add_plugins(WayfarerPlugins)
        .load_game("cloak/main.game.ron");
}

fn after(lines: &[&str]) -> Reply {
    Playthrough::open(set_up).unwrap().0.lines(lines)
}

#[test]
fn it_checks_clean() {
    assert_eq!(tools::check(set_up).to_string(), "");
}

#[test]
fn hanging_the_cloak_and_reading_the_message_wins() {
    let end = after(&["w", "hang cloak on hook", "e", "s", "read message"]);
    assert_eq!(
        (end.outcome, end.score, end.turn),
        (Some(Outcome::Won), 2, 5)
    );
    assert!(end.text.contains("YOU HAVE WON"), "{}", end.text);
}

#[test]
fn one_scuff_is_forgiven_and_two_lose() {
    for (blunders, outcome) in [("look", Outcome::Won), ("look. go east", Outcome::Lost)] {
        let end = after(&[
            "s",
            blunders,
            "inventory",
            "lokk",
            "n",
            "w",
            "drop the velvet cloak",
            "e",
            "s",
            "x sawdust",
        ]);
        assert_eq!(end.outcome, Some(outcome), "{blunders}");
    }
}

#[test]
fn the_north_door_only_refuses() {
    let reply = after(&["north"]);
    assert!(reply.text.contains("sleet") && reply.room.unwrap() == "foyer");
}

#[test]
fn the_cloak_can_be_put_down_only_in_the_cloakroom() {
    for command in [
        "drop cloak",
        "remove cloak. drop it",
        "remove cloak. drop all",
        "hang cloak on hook",
    ] {
        let reply = after(&[command]);
        assert!(
            reply.text.ends_with("belongs in a cloakroom."),
            "{command}: {}",
            reply.text
        );
        assert_eq!(reply.inventory, ["cloak"]);
    }
}

#[test]
fn the_bar_is_dark_again_once_the_cloak_is_back() {
    let reply = after(&[
        "w",
        "put cloak on peg",
        "take cloak",
        "e",
        "s",
        "read message",
    ]);
    assert!(
        reply.outcome.is_none() && reply.text.contains("blunder"),
        "{}",
        reply.text
    );
}
