#![cfg(feature = "hot_reload")]

use std::{
    thread,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use bevy_wayfarer::{prelude::*, tools::Playthrough};

use crate::folder::*;

fn events(reward: &str) -> String {
    format!(
        r#"(name: "ask", trigger: Command(["ask"]), actions: ["lock_controls", (choice: [(text: "Yes", then: ["{reward}"])])])"#
    )
}

pub fn watching(folder: &GameFolder) -> Playthrough {
    let (play, _) = Playthrough::open(|app| {
        let watching = AssetPlugin {
            watch_for_changes_override: Some(true),
            ..folder.assets()
        };
        app.add_plugins((watching, WayfarerPlugins))
            .load_game("main.game.ron");
    })
    .unwrap();
    play
}

pub fn wait_until(play: &mut Playthrough, seen: impl Fn(&World) -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !seen(play.app().world()) {
        assert!(Instant::now() < deadline, "the edit was never taken up");
        thread::sleep(Duration::from_millis(10));
        play.app().update();
    }
}

fn first_problem(world: &World) -> Option<String> {
    world
        .resource::<LoadStatus>()
        .problems()
        .next()
        .map(|problem| format!("{}: {}", problem.place, problem.message))
}

#[test]
fn a_running_game_takes_up_good_edits_and_outlives_bad_ones() {
    let folder = GameFolder::new(WORLD, &events("say old"));
    let mut play = watching(&folder);
    play.lines(&["take key", "east", "ask"]);
    let key = rules::thing(play.app().world(), "key");

    folder.write(
        "a.world.ron",
        WORLD
            .replace("Reeds.", "Rushes.")
            .replace(r#""hat""#, r#""oar""#),
    );
    wait_until(&mut play, |world| rules::thing(world, "oar").is_some());
    folder.write_events(&(events("move_item oar,player") + r#", (name: "new", trigger: Called)"#));
    wait_until(&mut play, |world| {
        EventEngine::explain(world, "new").is_ok()
    });
    let reply = play.lines(&["1", "look"]);
    assert!(
        reply.text.starts_with("Rushes.") && reply.turn == 4,
        "{}",
        reply.text
    );
    assert_eq!(reply.inventory, ["coin", "key", "oar"]);
    assert_eq!(
        rules::thing(play.app().world(), "key"),
        key,
        "things keep their entities"
    );

    // Fine by itself, but the events need the oar.
    folder.write("a.world.ron", WORLD);
    wait_until(&mut play, |world| {
        first_problem(world).is_some_and(|it| it.ends_with("there is no item `oar`"))
    });
    folder.write("a.world.ron", "(\nrooms: {");
    wait_until(&mut play, |world| {
        first_problem(world).is_some_and(|it| it.starts_with("a.world.ron:2:"))
    });
    assert!(
        play.lines(&["drop oar", "ask", "1", "look"])
            .text
            .starts_with("Rushes.")
    );

    folder.write("b.world.ron", WORLD.replace(r#""hat""#, r#""oar""#));
    folder.write(
        "main.game.ron",
        r#"(title: "Test", files: ["b.world.ron", "a.events.ron"])"#,
    );
    wait_until(&mut play, |world| first_problem(world).is_none());
    let reply = play.lines(&["look"]);
    assert!(
        reply.text.starts_with("Reeds.") && reply.inventory.len() == 3,
        "{}",
        reply.text
    );
}
