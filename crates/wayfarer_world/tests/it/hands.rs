//! The carry limit, and lights with a switch.

use wayfarer_world::prelude::*;

use crate::support::*;

const STORE: &str = r#"(carry_limit: 2, rooms: {"store": ()}, items: {
    "bag": (container: true, location: "store"), "coin": (count: 5, location: "store"),
    "jug": (location: "store"), "hat": (worn: true), "gem": (),
})"#;

#[test]
fn the_limit_counts_what_is_in_the_hands() {
    let full = |thing| format!("Your hands are too full for the {thing}.");
    Game::new(STORE).expect(&[
        (
            "take bag, a coin and jug",
            &format!("You take the bag.\nYou take a coin.\n{}", full("jug")),
        ),
        ("take coins", "You take the 4 coins."),
        ("remove hat", &full("hat")),
        (
            "put coins in bag. take jug",
            "You put the 5 coins in the bag.\nYou take the jug.",
        ),
        ("take coins from bag", &full("5 coins")),
        (
            "drop jug. remove hat",
            "You drop the jug.\nYou take off the hat.",
        ),
    ]);
}

#[test]
fn the_rules_can_give_more_than_the_limit() {
    let mut game = Game::new(STORE);
    game.play("take all");
    let (gem, player) = (game.id("gem"), rules::player(game.world()));
    rules::move_thing(game.world_mut(), gem, player).unwrap();
    game.play("drop bag. take jug");
    assert_eq!(game.inventory(), ["coin", "gem", "hat"]);
}

const CAVE: &str = r#"(rooms: {"cave": (description: "Rock.", dark: true)}, items: {
    "lamp": (switchable: true, location: "player"), "rope": (location: "player"),
})"#;

#[test]
fn a_light_is_switched_in_many_words() {
    let mut game = Game::new(CAVE);
    assert!(rules::in_darkness(game.world()));
    for (on, off) in [
        ("switch on lamp", "switch it off"),
        ("turn the lamp on", "turn off lamp"),
        ("light lamp", "put out the lamp"),
        ("light it", "douse lamp"),
    ] {
        game.expect(&[
            (
                on,
                "You switch on the lamp.\nThere is light to see by.\nRock.",
            ),
            (on, "The lamp is already on."),
            (
                off,
                "You switch off the lamp.\nIt's pitch dark. You can't see a thing.",
            ),
            (off, "The lamp is already off."),
        ]);
    }
    game.expect(&[("light rope", "You can't switch the rope on or off.")]);
    assert_eq!(game.score(), 5);
}

#[test]
fn a_world_without_a_switch_does_not_know_the_verbs() {
    let mut game = Game::new(MANOR);
    assert!(game.play("turn on lamp").contains("isn't a command"));
    assert_eq!(game.turn(), 0);
}
