//! Characters who follow, chase, touch, and stand behind counters.

use bevy_wayfarer::core::Heading;

use super::{OnMap, at_each_rate, game, game_with, object};
use crate::folder::PlayExt;

const FOLLOWING: &str = r#"(name: "come", trigger: Command(["come"]), actions: ["follow bo"]),
    (name: "stay", trigger: Command(["stay"]), actions: ["unfollow bo"]),"#;
const BARKING: &str =
    r#"(name: "bark", trigger: Touch("dog"), actions: ["variable_math barks,+,1"]),"#;

#[test]
fn a_follower_keeps_a_step_behind_and_never_corks_a_dead_end() {
    at_each_rate(&game(FOLLOWING), |app| {
        app.start("come");
        app.run_for(0.2);
        let path = [
            (Heading::Down, (1, 3), (1, 2)),
            (Heading::Down, (1, 4), (1, 3)),
            (Heading::Up, (1, 3), (1, 4)),
            (Heading::Up, (1, 2), (1, 3)),
        ];
        for (heading, player, follower) in path {
            app.tap(heading);
            assert_eq!(
                [app.tile_of("player"), app.tile_of("bo")],
                [player, follower]
            );
        }
    });
}

#[test]
fn a_follower_that_is_left_behind_blocks_no_one_then_or_later() {
    let folder = game(FOLLOWING);
    let mut play = folder.play();
    play.lines(&["come", "walk to 1,4", "stay"]);
    for lines in [&["wait"][..], &["walk to 1,2", "east", "west"]] {
        play.lines(lines);
        assert!(!play.app().board().character("bo").unwrap().is_solid());
    }
}

#[test]
fn a_follower_comes_through_doors_and_rooms_without_maps_until_told_to_stay() {
    let folder = game(FOLLOWING);
    let mut play = folder.play();
    assert_eq!(
        play.lines(&["come", "east"]).text,
        "A shed.\nYou see Bo here."
    );
    play.lines(&[
        "save",
        "restart",
        "load",
        "west",
        "take key",
        "open north",
        "north",
    ]);
    assert_eq!(play.app().room(), "hall");
    assert_eq!(play.app().tile_of("bo"), (3, 2));

    play.lines(&["walk to 5,2", "stay", "walk to 5,1"]);
    assert_eq!(play.app().tile_of("bo"), (4, 2));
    play.lines(&["south"]);
    assert_eq!(play.app().room(), "yard");
    assert!(play.app().board().character("bo").is_none());
}

#[test]
fn a_character_can_be_walked_through_by_a_property_or_a_word() {
    let objects = [
        object("character", "cork", (1, 3), &[]),
        object("character", "ghost", (7, 3), &[("walk_through", "true")]),
    ];
    let folder = game_with(
        &objects,
        r#"(name: "fade", trigger: Command(["fade"]), actions: ["char_walk_through cork"]),"#,
    );
    let mut play = folder.play();
    assert_eq!(
        play.lines(&["walk to 1,4"]).text,
        "You can't get there from here."
    );
    play.lines(&["walk to 7,3"]);
    assert_eq!(play.app().tile_of("player"), (7, 3));
    play.lines(&["fade", "walk to 1,4"]);
    assert_eq!(play.app().tile_of("player"), (1, 4));
}

#[test]
fn a_chaser_takes_a_step_a_turn_once_in_range_and_touches_on_arrival() {
    let folder = game_with(
        &[object("character", "dog", (6, 2), &[("chase_within", "3")])],
        BARKING,
    );
    at_each_rate(&folder, |app| {
        app.tap(Heading::Right);
        app.run_for(1.0);
        assert_eq!(app.tile_of("dog"), (6, 2));
        app.tap(Heading::Right);
        app.run_for(1.0);
        assert_eq!((app.tile_of("dog"), app.count("barks")), ((5, 2), 0));
        app.send("wait");
        app.run_for(1.0);
        assert_eq!((app.tile_of("dog"), app.count("barks")), ((4, 2), 1));
    });
}

#[test]
fn a_chaser_does_not_see_through_a_wall() {
    let folder = game_with(
        &[object("character", "dog", (7, 3), &[("chase_within", "9")])],
        BARKING,
    );
    let mut play = folder.play();
    play.lines(&["walk to 1,3", "wait", "wait"]);
    assert_eq!(play.app().tile_of("dog"), (7, 3));
    play.lines(&["walk to 6,2"]);
    assert_ne!(play.app().tile_of("dog"), (7, 3));
}

#[test]
fn a_touch_is_a_bump_a_typed_walk_or_the_action_key() {
    let folder = game_with(&[object("character", "dog", (3, 2), &[])], BARKING);
    at_each_rate(&folder, |app| {
        app.tap(Heading::Right);
        assert_eq!(app.count("barks"), 0);
        app.tap(Heading::Right);
        assert_eq!((app.tile_of("player"), app.count("barks")), ((2, 2), 1));
    });
    let mut play = folder.play();
    play.lines(&["walk to dog", "interact"]);
    assert_eq!(play.app().count("barks"), 2);
}

#[test]
fn the_player_talks_across_a_counter_but_not_across_a_wall() {
    let talk = r#"(name: "serve", trigger: Talk("clerk"), actions: ["say Yes?"]),"#;
    let objects = [
        object("character", "clerk", (4, 4), &[]),
        object("collision", "", (4, 3), &[("talk_across", "true")]),
    ];
    let folder = game_with(&objects, talk);
    let mut play = folder.play();
    assert_eq!(play.lines(&["talk to clerk"]).text, "Yes?");
    assert_eq!(play.app().tile_of("player"), (4, 2));
    assert_eq!(play.lines(&["interact"]).text, "Yes?");

    let reply = game_with(&objects[..1], talk)
        .play()
        .lines(&["talk to clerk"]);
    assert_eq!(reply.text, "You can't get there from here.");
}
