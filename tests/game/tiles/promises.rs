//! What scripts can rely on, each at three frame rates.

use bevy_wayfarer::core::Heading::*;

use super::*;

fn line(app: &App) -> Option<String> {
    match app.world().resource::<Dialogue>().current()? {
        bevy_wayfarer::events::Prompt::Line { text, .. } => Some(text.clone()),
        choice => panic!("{choice:?}"),
    }
}

#[test]
fn a_lock_beats_a_held_key_but_not_a_dialogue_and_ends_with_its_event() {
    let lines = [
        ("cond1", "char_at player"),
        ("act1", "lock_controls"),
        ("act2", "dialog Halt!"),
        ("act10", "wait 1"),
    ];
    at_each_rate(
        &game_with(&[object("event", "", (3, 2), &lines)], ""),
        |app| {
            app.send(Intent::Steer(Some(Right)));
            app.run_for(2.0);
            assert_eq!(
                (app.tile_of("player"), line(app).as_deref()),
                ((3, 2), Some("Halt!"))
            );
            app.send(Intent::Confirm);
            app.run_for(0.8);
            assert_eq!((app.board().player().position().x, line(app)), (3.0, None));
            app.run_until(|app| app.tile_of("player") == (5, 2));
        },
    );
}

#[test]
fn a_kept_lock_is_handed_on_to_the_next_room() {
    let folder = game(
        r#"(name: "go", trigger: Called, actions: ["unlock_controls", "lock_controls keep", "transition_teleport hall,2,2"]),
        (name: "greet", room: "hall", trigger: Enter, actions: ["wait 1", "unlock_controls"])"#,
    );
    at_each_rate(&folder, |app| {
        app.start("go");
        app.update();
        app.send(Intent::Steer(Some(Right)));
        app.run_for(1.4);
        assert_eq!(
            (app.room(), app.tile_of("player"), app.is_locked()),
            ("hall", (2, 2), true)
        );
        app.run_until(|app| app.tile_of("player") == (5, 2));
    });
}

#[test]
fn the_teleporting_event_goes_on_and_the_old_rooms_others_leak_nothing() {
    let folder = game(
        r#"(name: "go", room: "yard", trigger: Called, actions: [
            "wait 0.2", "transition_teleport hall,2,2,0.5,left", "create_npc cat,4,1", "set_variable went_on"]),
        (name: "other", room: "yard", background: true, actions: ["lock_controls", "start_cinema_mode", "camera_pan 8,5,0.1",
            (parallel: [["dialog Wait!"], ["emote ada,note,9"], ["char_move ada,left 5"]]), "set_variable leaked"])"#,
    );
    at_each_rate(&folder, |app| {
        app.start("go");
        app.run_until(|app| line(app).is_some() && app.stage().cinema);
        assert_eq!(app.run_for(3.0), [""; 0]);
        assert_eq!((app.count("went_on"), app.count("leaked")), (1, 0));
        assert_eq!(
            (
                app.tile_of("player"),
                app.board().player().facing,
                app.tile_of("cat")
            ),
            ((2, 2), Left, (4, 1))
        );
        assert!(app.board().character("ada").is_none() && line(app).is_none() && !app.is_locked());
        let stage = app.stage();
        assert!(stage.bubbles.is_empty() && stage.camera.target().is_none() && !stage.cinema);
    });
}

#[test]
fn nothing_triggers_in_a_transition_and_the_room_is_set_up_before_it_shows() {
    let events = r#"(name: "go", trigger: Called, background: true, actions: ["transition_teleport hall,3,2"]),
        (name: "unlock", actions: ["open_door yard,north"]),
        (name: "set up", room: "hall", trigger: Enter, actions: ["create_npc cat,4,1", "wait 0", "set_variable waited"]),
        (name: "here", room: "hall", area: (x: 3, y: 2), conditions: ["char_at player"], actions: ["set_variable rose"])"#;
    let ways: [fn(&mut App); 2] = [
        |app| app.start("go"),
        |app| app.send(Intent::WalkTo(Tile::new(4, 0))),
    ];
    for set_off in ways {
        at_each_rate(&game(events), |app| {
            set_off(app);
            app.run_until(|app| {
                let was_black = app.stage().fade.colour().0[3] > 160;
                assert!(app.room() == "yard" || was_black);
                app.room() == "hall"
            });
            assert_eq!(
                (app.tile_of("cat"), app.tile_of("player")),
                ((4, 1), (3, 2))
            );
            app.run_until(|app| {
                assert_eq!(
                    (app.count("rose"), app.count("waited"), app.is_locked()),
                    (0, 0, true)
                );
                app.stage().fade.colour().is_clear()
            });
            app.run_for(0.5);
            assert_eq!(
                (app.count("rose"), app.count("waited"), app.is_locked()),
                (1, 1, false)
            );
        });
    }
}

#[test]
fn one_press_has_one_consumer() {
    let folder = game(
        r#"(name: "chat", trigger: Talk("ada"), actions: ["variable_math chats,+,1", "dialog One", "dialog Two"]),
        (name: "sign", trigger: Interact, area: (x: 7, y: 1, height: 2), actions: ["variable_math signs,+,1"]),
        (name: "spare", trigger: While, conditions: ["button_pressed"], actions: ["variable_math spare,+,1"])"#,
    );
    at_each_rate(&folder, |app| {
        let mut press = |after: Option<Intent>| {
            after.into_iter().for_each(|walk| app.send(walk));
            app.run_for(2.0);
            app.send(Intent::Confirm);
            app.run_for(0.3);
            (
                line(app),
                ["chats", "signs", "spare"].map(|name| app.count(name)),
            )
        };
        assert_eq!(press(None), (None, [0, 0, 1]));
        assert_eq!(
            press(Some(Intent::WalkTo(Tile::new(6, 2)))),
            (None, [0, 1, 1])
        );
        assert_eq!(
            press(Some("walk to 5,1 then walk to 6,1".into())),
            (Some("One".into()), [1, 1, 1])
        );
        assert_eq!(press(None), (Some("Two".into()), [1, 1, 1]));
        assert_eq!(press(None), (None, [1, 1, 1]));
        assert_eq!(app.board().character("ada").unwrap().facing, Left);
    });
}

#[test]
fn every_step_is_seen_once_before_the_next_begins() {
    let folder = game(
        r#"(name: "fast", actions: ["char_speed player,200"]),
        (name: "at", area: (x: 3, y: 2), conditions: ["char_at player"], actions: ["variable_math at,+,1"]),
        (name: "moved", trigger: While, conditions: ["char_moved player"], actions: ["variable_math moved,+,1"]),
        (name: "step", trigger: Step, actions: ["variable_math steps,+,1"]),
        (name: "stop", trigger: Step, area: (x: 6, y: 2), actions: ["lock_controls keep"])"#,
    );
    at_each_rate(&folder, |app| {
        app.send(Intent::Steer(Some(Right)));
        app.run_for(1.0);
        assert_eq!(app.board().player().position(), Vec2::new(6.0, 2.0));
        assert_eq!(
            (
                ["at", "moved", "steps"].map(|name| app.count(name)),
                app.turn()
            ),
            ([1, 5, 5], 5)
        );
    });
}

#[test]
fn a_blocked_walk_ends_and_a_missing_character_fails_only_its_event() {
    let folder = game(
        r#"(name: "walks", actions: ["lock_controls", "create_npc cat,7,3",
            "pathfind ada,4,4", "char_move ada,up", "set_variable walls", "pathfind ada,7,4", "pathfind player,7,3", "set_variable crowd",
            "remove_npc cat", "char_move cat,up", "set_variable too_far"])"#,
    );
    at_each_rate(&folder, |app| {
        app.run_for(0.5);
        assert_eq!((app.count("walls"), app.count("crowd")), (1, 0));
        let problems = app.run_for(9.0);
        assert_eq!(
            (app.count("crowd"), app.count("too_far"), app.is_locked()),
            (1, 0, false)
        );
        let [problem] = &problems[..] else {
            panic!("{problems:?}")
        };
        assert!(
            problem.starts_with("a.events.ron:3:")
                && problem.contains("`cat` is not on this map")
                && problem.contains("`walks`"),
            "{problem}"
        );
    });
}

#[test]
fn a_failed_or_cancelled_event_leaves_no_fade_no_stray_camera_and_no_walk() {
    let folder = game(
        r#"(name: "fails", trigger: Called, actions: ["camera_follow ada", "fade_out", "transfer_money player,1,bank"]),
        (name: "pans", trigger: Called, actions: ["fade_out 0.1", (parallel: [["camera_pan 8,5,9"], ["char_move ada,left 5"]])]),
        (name: "leaves", trigger: Called, actions: ["transition_teleport hall,,,9"]),
        (name: "finishes", trigger: Called, actions: ["fade_out"])"#,
    );
    at_each_rate(&folder, |app| {
        for event in ["fails", "pans", "leaves"] {
            app.start(event);
            app.run_for(0.25);
            assert!(!app.stage().fade.colour().is_clear());
            if event != "fails" {
                app.world_mut()
                    .resource_mut::<EventEngine>()
                    .cancel(event)
                    .unwrap();
            }
            app.run_for(1.0);
            assert!(
                app.stage().fade.colour().is_clear() && !app.is_locked(),
                "{event}"
            );
            assert_eq!(
                app.stage().camera.position(app.board()),
                Vec2::new(1.0, 2.0)
            );
        }
        assert_eq!((app.room(), app.tile_of("ada")), ("yard", (6, 1)));
        app.start("finishes");
        app.run_for(1.0);
        assert_eq!(app.stage().fade.colour().0, [0, 0, 0, 255]);
    });
}
