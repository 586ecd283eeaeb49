use std::time::Duration;

use bevy::prelude::*;
use bevy_wayfarer::{
    core::{save::Restored, testing::TestAppExt},
    game::Recording,
    prelude::*,
};

use crate::folder::*;

const EVENTS: &str = r#"
    (name: "roll", trigger: Command(["roll"]), actions: ["random_integer die,1,1000000", "wait 0.1", "say {die}"]),
    (name: "ask", trigger: Command(["ask"]), actions: [(choice: [(text: "A", then: ["add_score 1"]), (text: "B")])]),
    (name: "gulls", trigger: While, background: true, actions: ["wait 0.07"]),
    (name: "hello", once: true, actions: ["say Welcome."])"#;

#[test]
fn undo_takes_back_the_last_line_that_changed_the_game() {
    let folder = GameFolder::new(WORLD, EVENTS);
    let mut play = folder.play();
    let reply = play.lines(&[
        "take key",
        "take lamp. east",
        "inventory",
        "nonsense",
        "save x",
        "undo",
    ]);
    assert_eq!(
        (reply.turn, reply.room.unwrap(), reply.inventory),
        (1, "quay".into(), vec!["coin".into(), "key".into()])
    );
    assert_eq!(play.lines(&["undo"]).turn, 0);
    assert_eq!(play.lines(&["undo"]).text, "There is nothing to undo.");
}

#[test]
fn undo_takes_back_luck_choices_and_death() {
    let folder = GameFolder::new(WORLD, EVENTS);
    let mut play = folder.play();
    let first = play.lines(&["roll"]).text;
    assert_eq!(play.lines(&["undo", "roll"]).text, first);
    assert_ne!(play.lines(&["roll"]).text, first);

    let score = play.lines(&["ask", "1"]).score;
    let reply = play.lines(&["undo"]);
    assert_eq!((reply.score, reply.choices.len()), (score - 1, 2));
    assert!(play.lines(&["undo"]).choices.is_empty());

    play.app().world_mut().execute_line("summon rat").unwrap();
    assert!(!play.lines(&["east"]).alive);
    assert!(play.lines(&["undo"]).alive);
}

#[test]
fn restart_begins_again_and_can_be_undone() {
    let folder = GameFolder::new(WORLD, EVENTS);
    let mut play = folder.play();
    let first = play.lines(&["roll"]).text;
    let reply = play.lines(&["take key", "east", "restart"]);
    assert!(
        reply.text.starts_with("Gulls circle.") && reply.text.ends_with("Welcome."),
        "{}",
        reply.text
    );
    assert_eq!(
        (
            reply.turn,
            reply.score,
            reply.variables.len(),
            reply.inventory.len()
        ),
        (0, 5, 0, 1)
    );
    assert_eq!(play.lines(&["roll"]).text, first, "the game has a seed");
    assert_eq!(play.lines(&["undo", "undo"]).room.unwrap(), "bank");
}

#[test]
fn a_recording_replays_exactly_and_touches_no_slot() {
    let unseeded = || {
        let folder = GameFolder::new(WORLD, EVENTS);
        folder.write(
            "main.game.ron",
            r#"(title: "Test", files: ["a.world.ron", "a.events.ron"])"#,
        );
        folder
    };
    let (recorded_in, replayed_in) = (unseeded(), unseeded());
    recorded_in.play().lines(&["east", "save earlier"]);
    let mut app = recorded_in.app(Duration::ZERO);
    app.take_narration();
    Recording::start(app.world_mut()).unwrap();
    let mut frames = Vec::new();
    let lines = [
        "roll",
        "ask",
        "1",
        "undo",
        "2",
        "save now",
        "load earlier",
        "roll",
        "load nope",
        "restart",
        "roll",
        "load now",
    ];
    for frame in 0..lines.len() * 7 {
        if frame % 7 == 0 {
            app.world_mut()
                .resource_mut::<Intents>()
                .send(lines[frame / 7]);
        }
        app.set_frame_time(Duration::from_millis(frame as u64 * 13 % 60))
            .update();
        frames.push((app.take_narration(), app.world().save_game().unwrap()));
    }
    let stored = serde_json::to_string(&Recording::stop(app.world_mut()).unwrap()).unwrap();

    let mut app = replayed_in.app(Duration::ZERO);
    app.take_narration();
    let mut replayed = Vec::new();
    let recording: Recording = serde_json::from_str(&stored).unwrap();
    recording
        .replay(&mut app, |app| {
            replayed.push((app.take_narration(), app.world().save_game().unwrap()))
        })
        .unwrap();
    assert_eq!(replayed, frames);
    assert!(!replayed_in.path().join("saves").exists());
}

#[test]
fn undo_takes_back_one_answer_even_if_it_changed_nothing() {
    let events = r#"
        (name: "shop", once: true, actions: ["set_money player,20", "open_shop hat:5,oar:99"]),
        (name: "menu", trigger: Command(["menu"]), actions: ["add_score 1",
            (while: ["not variable_set left"], do: [(choice: [(text: "Ask"), (text: "Go", then: ["set_variable left"])])])])"#;
    let folder = GameFolder::new(
        &WORLD.replace(r#""hat": "#, r#""oar": (), "hat": "#),
        events,
    );
    let mut play = folder.play();
    let reply = play.lines(&["1", "1", "2", "undo"]);
    assert_eq!((reply.choices.len(), reply.inventory.len()), (2, 2));
    let reply = play.lines(&["nonsense", "undo"]);
    assert_eq!((reply.choices.len(), reply.inventory.len()), (2, 2));
    let reply = play.lines(&["undo"]);
    assert_eq!((reply.choices.len(), reply.inventory.len()), (3, 1));

    play.lines(&["3", "menu", "1", "1"]);
    for open in [2, 2, 0] {
        assert_eq!(play.lines(&["undo"]).choices.len(), open);
    }
}

#[test]
fn an_observer_of_restored_sees_the_scripts_running_again() {
    #[derive(Resource, Default)]
    struct Seen(Vec<String>);

    let folder = GameFolder::new(WORLD, EVENTS);
    let mut play = folder.play();
    let note = |_: On<Restored>, dialogue: Res<Dialogue>, mut seen: ResMut<Seen>| {
        seen.0 = dialogue.choices().into();
    };
    play.app().init_resource::<Seen>().add_observer(note);
    play.lines(&["ask", "1", "undo"]);
    assert_eq!(play.app().world().resource::<Seen>().0, ["A", "B"]);
}
