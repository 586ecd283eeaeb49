//! The time of day, and schedules.

use bevy_wayfarer::{
    core::Identity,
    prelude::*,
    tools::Playthrough,
    world::{Daytime, rules},
};

use super::{OnMap, WORLD, game};
use crate::folder::{GameFolder, PlayExt};

/// Gives the game a clock on which a turn is six minutes, and night falls at 20:00.
pub fn with_clock(folder: GameFolder) -> GameFolder {
    let world = WORLD.replace("nighttime: 30,", "nighttime: 140, night_length: 100,");
    folder.write("a.world.ron", world);
    folder
}

/// Menu events take no turn.
fn on(label: &str, actions: &str) -> String {
    format!(r#"(name: "{label}", trigger: Menu(["{label}"]), actions: [{actions}]),"#)
}

fn room_of_bo(play: &mut Playthrough) -> String {
    let world = play.app().world();
    let room = rules::location(world, rules::thing(world, "bo").unwrap()).unwrap();
    world.get::<Identity>(room).unwrap().id.to_string()
}

#[test]
fn the_clock_is_set_goes_on_by_turns_past_midnight_and_is_saved() {
    let events = [
        on("late", r#""set_time 23:54""#),
        on(
            "time",
            r#""say {clock()} {hour()} {minute()}", (if: ["time_between 23,0:06"], then: ["say Hush."])"#,
        ),
    ];
    let folder = with_clock(game(&events.concat()));
    let mut play = folder.play();
    assert_eq!(play.lines(&["time"]).text, "6:00 6 0");
    let reply = play.lines(&["wait", "late", "time"]);
    assert_eq!(reply.text, "23:54 23 54\nHush.");
    assert_eq!((reply.turn, reply.daytime), (1, Daytime::Night));
    assert_eq!(play.lines(&["wait", "time"]).text, "0:00 0 0\nHush.");
    assert_eq!(play.lines(&["wait", "time"]).text, "0:06 0 6");
    play.lines(&["save"]);
    assert_eq!(folder.play().lines(&["load", "time"]).text, "0:06 0 6");
}

#[test]
fn a_bad_time_and_a_world_without_a_clock_are_reported() {
    let folder = with_clock(game(&on("late", r#""set_time 25:00""#)));
    assert_eq!(
        folder.check(),
        [
            "a.events.ron:1: expected a time from `0:00` to `24:00`, found `25:00`; expected `set_time to:time`"
        ]
    );
    assert_eq!(
        game(&on("late", r#""set_time 23""#)).check(),
        ["a.events.ron:1: this will fail: the world has no clock; give it a `night_length`"]
    );
}

#[test]
fn a_broken_file_invents_no_warnings_about_what_it_defines() {
    let folder = with_clock(game(&on("late", r#""set_time 23""#)));
    folder.write("a.world.ron", "(");
    let fare_unset = GameFolder::new(r#"(rooms: {"quay": (description: "{fare}")})"#, "(");
    for (folder, broken) in [(folder, "a.world.ron:"), (fare_unset, "a.events.ron:")] {
        let found = folder.check();
        assert!(
            matches!(&found[..], [only] if only.starts_with(broken)),
            "{found:?}"
        );
    }
}

#[test]
fn a_character_walks_from_room_to_room_by_its_schedule() {
    let day = r#"(name: "day", trigger: Turn, background: true,
                  actions: ["schedule bo,6:00 hall,7:00 yard 6:2,9:00 shed"]),"#;
    let events = [
        day,
        &on("early", r#""set_time 6:48""#),
        &on("later", r#""set_time 8:54""#),
    ];
    let folder = with_clock(game(&events.concat()));
    let mut play = folder.play();
    play.lines(&["wait", "early", "wait"]);
    assert_eq!(room_of_bo(&mut play), "hall");

    let mut step = || {
        play.lines(&["wait"]);
        play.app().board().character("bo").map(|it| it.tile())
    };
    let steps = [(); 6].map(|()| step().unwrap());
    assert_eq!(steps[0], Tile::new(4, 0));
    assert!(
        steps[..5].windows(2).all(|it| it[0].distance(it[1]) == 1),
        "{steps:?}"
    );
    assert_eq!(steps[4..], [Tile::new(6, 2); 2]);

    play.lines(&["later", "wait", "wait"]);
    assert_eq!(play.app().tile_of("bo"), (8, 2));
    play.lines(&["wait"]);
    assert_eq!(room_of_bo(&mut play), "shed");
}
