use super::*;
use crate::folder::PlayExt;

#[test]
fn walk_to_reaches_tiles_things_characters_and_named_objects() {
    let sign = [("trigger", "Interact"), ("act1", "say Keep out.")];
    let folder = game_with(&[object("event", "Old_Sign", (4, 3), &sign)], "");
    let mut play = folder.play();
    for (line, tile, reply) in [
        ("walk to 5, 1", (5, 1), ""),
        ("walk to ada", (6, 1), ""),
        ("walk to old sign then interact", (4, 2), "Keep out."),
        ("face up. interact", (4, 2), "There is nothing there."),
        ("walk to -1,2", (4, 2), "You can't get there from here."),
        ("walk to 4,4", (4, 2), "You can't get there from here."),
        (
            "walk to 99999999999,0",
            (4, 2),
            "You can't get there from here.",
        ),
        ("walk to the lamp. interact", (1, 3), "You take the lamp."),
        ("examine well", (7, 3), "It is deep."),
    ] {
        assert_eq!(play.lines(&[line]).text, reply, "{line}");
        assert_eq!(play.app().tile_of("player"), tile, "{line}");
    }
}

#[test]
fn talk_to_walks_up_to_a_wanderer_and_starts_its_event() {
    let lines = [("wander", "0.1"), ("act1", "dialog Woof, woof.")];
    let folder = game_with(&[object("character", "old_dog", (6, 2), &lines)], "");
    let mut play = folder.play();
    assert_eq!(play.lines(&["talk to old_dog"]).text, "Woof, woof.");
    let (player, dog) = (
        play.app().board().player().clone(),
        play.app().board().character("old_dog").cloned(),
    );
    assert_eq!(
        dog.map(|dog| (dog.tile(), dog.ahead())),
        Some((player.ahead(), player.tile()))
    );
}

#[test]
fn a_character_without_an_event_answers_as_the_world_says() {
    let folder = game("");
    let mut play = folder.play();
    assert_eq!(play.lines(&["talk to ada"]).text, "You get no answer.");
    assert_eq!(
        play.lines(&["take key", "open north", "walk to hall", "talk to bo"])
            .text,
        "Bo nods."
    );
    assert_eq!(play.lines(&["interact"]).text, "Bo nods.");
    assert_eq!(
        play.app().board().character("bo").unwrap().sprite,
        "old_man"
    );
}

#[test]
fn a_command_waits_for_its_walk_and_a_lock_on_the_way_drops_it() {
    let folder = game(
        r#"(name: "guard", once: true, trigger: Step, area: (x: 4, y: 1, height: 2), actions: ["lock_controls", "dialog Halt!"]),
        (name: "bye", trigger: Command(["go east"]), actions: ["say Mind the step.", "proceed"])"#,
    );
    let mut play = folder.play();
    assert_eq!(play.lines(&["east"]).text, "Halt!");
    assert_eq!(
        (play.app().tile_of("player"), play.app().turn()),
        ((4, 2), 3)
    );
    assert_eq!(play.lines(&["east"]).text, "Mind the step.\nA shed.");
    assert_eq!(play.app().turn(), 7);
    play.lines(&["west"]);
    assert_eq!(
        (
            play.app().tile_of("player"),
            play.app().board().player().facing
        ),
        ((7, 2), Heading::Left)
    );
}

#[test]
fn a_typed_talk_or_press_reaches_an_event_that_asks_for_the_button() {
    let folder = game(
        r#"(name: "a", trigger: While, conditions: ["char_facing_char player,ada", "button_pressed"], actions: ["say Hello."])"#,
    );
    let mut play = folder.play();
    assert_eq!(play.lines(&["talk to ada"]).text, "Hello.");
    assert_eq!(play.lines(&["interact"]).text, "Hello.");
    assert_eq!(
        play.lines(&["face down", "interact"]).text,
        "There is nothing there."
    );
}

/// The yard has a walled-off place at 4,4.
fn with_things(items: &str) -> GameFolder {
    let folder = game("");
    folder.write("a.world.ron", WORLD.replace(r#""hat": (),"#, items));
    folder
}

#[test]
fn piles_join_only_on_one_tile() {
    let folder = with_things(
        r#""coin": (count: 2, location: "yard", tile: (2, 1)), "heap": (stack: "coin", count: 9, location: "yard", tile: (4, 4)),"#,
    );
    folder.write_events(r#"(name: "send", trigger: Command(["send"]), actions: ["teleport shed", "move_item coin,yard", "teleport yard"]),
        (name: "rain", trigger: Command(["rain"]), actions: ["add_to_stack coin,3,yard"])"#);
    let carried = |lines: &[&str]| {
        let mut play = folder.play();
        lines.iter().for_each(|line| _ = play.line(line));
        let world = play.app().world();
        rules::count_in(
            world,
            rules::thing(world, "coin").unwrap(),
            rules::player(world),
        )
    };
    assert_eq!(carried(&["take coins", "drop coins", "take coins"]), 2);
    assert_eq!(carried(&["take coins", "drop 1 coin", "take coin"]), 2);
    assert_eq!(carried(&["take coins", "send", "take coins"]), 2);
    assert_eq!(carried(&["take coins", "rain", "take coins"]), 5);
    let nearer = [
        "take coins",
        "rain",
        "walk to 5,2",
        "drop 1 coin",
        "take coin",
    ];
    assert_eq!(carried(&nearer), 2);
    let apart = [
        "take coins",
        "drop 1 coin",
        "walk to 5,2",
        "drop coin",
        "take coins",
    ];
    assert_eq!(carried(&apart), 1);
    assert_eq!(
        carried(&["take coins", "drop 1 coin", "drop coin", "take coins"]),
        2
    );
}

#[test]
fn all_leaves_out_what_there_is_no_way_to() {
    let folder = with_things(r#""gem": (location: "yard", tile: (4, 4)),"#);
    assert_eq!(folder.play().line("take all").inventory, ["key", "lamp"]);
}

#[test]
fn a_list_needs_a_way_to_each_of_its_things() {
    let gem = |at| format!(r#""gem{at}": (name: "gem", location: "yard", tile: ({at}, 4)),"#);
    let mut play = with_things(&[3, 4, 5].map(gem).concat()).play();
    for line in ["take gems", "take lamp and gem"] {
        assert_eq!(
            play.line(line).text,
            "You can't get there from here.",
            "{line}"
        );
    }
    assert_eq!(play.line("take all but key").inventory, ["lamp"]);
}

#[test]
fn a_trap_blocks_a_door_that_is_no_exit() {
    let folder = game_with(&[object("door", "", (3, 1), &[("to", "shed")])], "");
    let trap = r#"hisses.", location: "yard", status: (trap: true, active: true, harmless: true)"#;
    folder.write("a.world.ron", WORLD.replace(r#"hisses.""#, trap));
    let reply = folder.play().line("walk to 3,1");
    assert!(reply.text.contains("rat"), "{reply:?}");
    assert_eq!(reply.room.unwrap(), "yard");
}

#[test]
fn a_walk_waits_for_the_events_that_it_sets_off() {
    let bird = on_step((2, 2), r#""wait 25""#);
    let pit = r#"(name: "pit", room: "yard", area: (x: 4, y: 2), conditions: ["char_at player"], actions: ["lose"])"#;
    assert!(
        game(&(bird + pit))
            .play()
            .line("walk to 6,2")
            .outcome
            .is_some()
    );

    let guard = on_step((1, 3), r#""dialog Back!", "char_move player,up 1""#);
    assert!(game(&guard).play().line("take lamp").inventory.is_empty());
}

#[test]
fn a_dialogue_on_a_door_only_delays_the_player() {
    for (after, room) in [
        (r#""wait 1""#, "shed"),
        (r#""char_move player,left 1""#, "yard"),
    ] {
        let folder = game(&on_step(
            (8, 2),
            &format!(r#""dialog Farewell.", {after}, "say Gift.""#),
        ));
        for line in ["east", "walk to 8,2"] {
            let reply = folder.play().line(line);
            assert!(reply.text.starts_with("Farewell.\nGift."), "{reply:?}");
            assert!(!reply.text.contains("can't"), "{reply:?}");
            assert_eq!(reply.room.unwrap(), room);
        }
    }
}

#[test]
fn a_walk_goes_ahead_during_an_event_that_waits_for_it() {
    let lesson = r#"(name: "lesson", actions: [(while: ["not char_position player,3,2"], do: ["wait 0"]), "win"])"#;
    let mut app = game(lesson).app(Duration::from_millis(100));
    app.world_mut()
        .resource_mut::<Intents>()
        .send("walk to 3,2");
    (0..20).for_each(|_| app.update());
    assert!(rules::outcome(app.world()).is_some());
}

#[test]
fn a_walk_and_a_scene_never_wait_for_each_other_for_long() {
    let until = |condition| format!(r#"(while: ["not {condition}"], do: ["wait 0"]), "say Done.""#);
    let patrol =
        r#""char_patrol ada,left 2,right 2","#.to_owned() + &until("char_position ada,5,1");
    let lava = r#"(name: "lava", room: "yard", trigger: While, area: (x: 2, y: 2), conditions: ["char_at player"], actions: ["wait 0.5", "say Done."])"#;
    for events in [
        on_step((2, 2), &patrol),
        on_step((2, 2), &until("char_position player,4,2")),
        lava.into(),
    ] {
        let reply = game(&events).play().line("walk to 4,2");
        assert!(!reply.gave_up && reply.text.ends_with("Done."), "{reply:?}");
    }
}

#[test]
fn others_go_on_while_a_walk_waits() {
    let scene = r#""char_patrol ada,left 2,right 2", "wait 0.7", (if: ["not char_position ada,7,1"], then: ["say Moved."])"#;
    let reply = game(&on_step((2, 2), scene)).play().line("walk to 4,2");
    assert_eq!(reply.text, "Moved.");
}

#[test]
fn a_scripted_step_ends_a_walk_without_a_word() {
    let nudge = on_step((2, 2), r#""say Mind.", "char_move player,up 1""#);
    let reply = game(&nudge).play().line("east");
    assert_eq!(
        (&*reply.text, reply.room.unwrap()),
        ("Mind.", "yard".into())
    );
}

#[test]
fn an_event_on_a_door_can_turn_back_a_held_key() {
    for (action, room) in [("char_move player,left 3", "yard"), ("wait 0.1", "shed")] {
        let mut app = game(&on_step((8, 2), &format!(r#""wait 0.3", "{action}""#)))
            .app(Duration::from_millis(100));
        let steer = |app: &mut App, way| {
            app.world_mut()
                .resource_mut::<Intents>()
                .send(Intent::Steer(way))
        };
        steer(&mut app, Some(Heading::Right));
        let is_at_door = |_: &u32| {
            app.update();
            app.world().resource::<Board>().player().tile() == Tile::new(8, 2)
        };
        assert!((0..100).find(is_at_door).is_some());
        app.update();
        steer(&mut app, None);
        (0..30).for_each(|_| app.update());
        assert_eq!(app.world().resource::<CurrentRoom>().id().unwrap(), room);
    }
}

#[test]
fn more_of_a_stack_joins_the_pile_on_another_map() {
    let folder = with_things(r#""coin": (count: 2, location: "yard", tile: (2, 1)),"#);
    folder.write_events(
        r#"(name: "rain", room: "shed", trigger: Enter, actions: ["add_to_stack coin,3,yard"])"#,
    );
    let mut play = folder.play();
    play.lines(&["east", "west", "interact 2,1"]);
    let world = play.app().world();
    let coin = rules::thing(world, "coin").unwrap();
    assert_eq!(rules::count_in(world, coin, rules::player(world)), 5);
}

#[test]
fn a_held_key_does_not_carry_the_player_over_a_door_with_a_scene() {
    let stairs = [object("door", "", (3, 2), &[("to", "shed")])];
    let folder = game_with(&stairs, &on_step((3, 2), r#""wait 0.2""#));
    let mut app = folder.app(Duration::from_millis(100));
    let right = Intent::Steer(Some(Heading::Right));
    app.world_mut().resource_mut::<Intents>().send(right);
    (0..16).for_each(|_| app.update());
    assert_eq!(app.world().resource::<CurrentRoom>().id().unwrap(), "shed");
}

#[test]
fn a_scene_that_begins_in_the_last_step_does_not_skip_the_doors_event() {
    let events = on_step((8, 2), r#""say Halt.", "char_move player,left 1""#)
        + r#"(name: "timer", room: "yard", trigger: Step, area: (x: 7, y: 2), once: true, background: true,
              actions: ["wait 0.1", "set_variable bell"]),
             (name: "bell", conditions: ["variable_set bell"], actions: ["wait 1", "say Dong."])"#;
    assert_eq!(game(&events).play().line("east").text, "Dong.\nHalt.");
}
