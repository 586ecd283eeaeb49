//! Walks among ledges, doors, monsters and other characters.

use bevy_wayfarer::{
    core::footprint::{Aspect, Footprint},
    events::params::Resolver,
};

use super::*;
use crate::folder::PlayExt;

/// A game whose yard is this map, with the player at `start`.
fn on_map(rows: &[&str], start: (i32, i32), objects: &[String], events: &str) -> GameFolder {
    let folder = game(events);
    let world = WORLD
        .replace(", tile: (1, 4)", "")
        .replace(", tile: (7, 4)", "");
    folder.write("a.world.ron", world);
    let start = [object("start", "", start, &[])];
    folder.write("maps/yard.tmx", tmx(rows, &[objects, &start].concat()));
    folder
}

fn command(phrase: &str, actions: &str) -> String {
    format!(r#"(name: "{phrase}", trigger: Command(["{phrase}"]), actions: [{actions}]),"#)
}

fn ledge_above_hermit() -> Vec<String> {
    vec![
        object("collision", "", (1, 1), &[("ledge", "down")]),
        object("character", "hermit", (1, 2), &[("act1", "say Careful.")]),
    ]
}

#[test]
fn a_walk_up_to_someone_goes_round_a_ledge_that_would_trap_the_player() {
    let folder = on_map(&["....", "#.#.", "...."], (1, 0), &ledge_above_hermit(), "");
    let mut play = folder.play();
    assert_eq!(play.lines(&["talk to hermit"]).text, "Careful.");
    assert_eq!(play.app().tile_of("player"), (2, 2));
}

#[test]
fn the_player_steps_back_from_a_ledge_that_someone_blocks() {
    let folder = on_map(&["...", "#.#", "..."], (1, 0), &ledge_above_hermit(), "");
    let mut play = folder.play();
    assert_eq!(play.lines(&["talk to hermit"]).text, "Careful.");
    assert_eq!(play.app().tile_of("player"), (1, 1));
    assert_eq!(play.lines(&["walk to 2,0"]).text, "");
    assert_eq!(play.app().tile_of("player"), (2, 0));
    at_each_rate(&folder, |app| {
        app.tap(Heading::Down);
        app.tap(Heading::Up);
        assert_eq!(app.tile_of("player"), (1, 0));
    });
}

#[test]
fn a_ledge_with_room_below_stays_one_way() {
    let ledge = [object("collision", "", (1, 1), &[("ledge", "down")])];
    let mut play = on_map(&["...", "#.#", "..."], (1, 0), &ledge, "").play();
    let reply = play.lines(&["walk to 1,2", "walk to 1,0"]);
    assert_eq!(reply.text, "You can't get there from here.");
}

#[test]
fn the_player_walks_back_up_a_conveyor_that_ends_at_a_wall() {
    let belt = [2, 3].map(|x| object("collision", "", (x, 0), &[("endure", "right")]));
    let mut play = on_map(&["....."], (0, 0), &belt, "").play();
    play.lines(&["walk to 4,0"]);
    assert_eq!(play.app().tile_of("player"), (4, 0));
    assert_eq!(play.lines(&["walk to 0,0"]).text, "");
    assert_eq!(play.app().tile_of("player"), (0, 0));
}

#[test]
fn an_encounter_ends_a_typed_or_clicked_walk() {
    for action in ["random_encounter 1,rat", "summon rat"] {
        let folder = game(&on_step((3, 2), &format!("{action:?}")));
        for line in ["walk to 7,2", "east", "examine well"] {
            let mut play = folder.play();
            let reply = play.lines(&[line]);
            assert!(
                !reply.text.contains("can't") && !reply.text.contains("deep"),
                "{reply:?}"
            );
            assert_eq!(play.app().tile_of("player"), (3, 2), "{action}: {line}");
        }
        at_each_rate(&folder, |app| {
            app.send(Intent::WalkTo(Tile::new(7, 2)));
            app.run_for(3.0);
            assert_eq!(app.tile_of("player"), (3, 2));
        });
    }
}

#[test]
fn a_door_that_closes_on_the_way_is_said_to_be_closed() {
    let folder = game(&on_step((3, 2), r#""close_door yard,east""#));
    let mut typed_at_the_door = folder.play();
    let closed = typed_at_the_door.lines(&["walk to 7,2", "east"]).text;
    assert!(closed.contains("The way east is"), "{closed}");
    for line in ["east", "walk to shed", "walk to 8,2"] {
        let mut play = folder.play();
        assert_eq!(play.lines(&[line]).text, closed, "{line}");
        assert_eq!(play.app().tile_of("player"), (7, 2));
    }
}

#[test]
fn a_scripted_walk_that_ends_on_a_door_goes_through_after_its_scene() {
    let lead = r#""lock_controls", "pathfind player,8,2", "wait 1", "say Farewell.""#;
    let reply = game(&command("follow", lead)).play().line("follow");
    assert_eq!(reply.text, "Farewell.\nA shed.");

    let there_and_back = r#""pathfind player,8,2", "wait 1", "char_move player,left 1""#;
    let reply = game(&command("follow", there_and_back))
        .play()
        .line("follow");
    assert_eq!(reply.room.unwrap(), "yard");
}

#[test]
fn a_door_waits_for_a_kept_lock_without_keeping_the_game_busy() {
    let events = command("follow", r#""lock_controls keep", "pathfind player,8,2""#)
        + r#"(name: "release", trigger: Called, actions: ["unlock_controls"])"#;
    let mut play = game(&events).play();
    let reply = play.line("follow");
    assert_eq!((reply.gave_up, reply.room.unwrap()), (false, "yard".into()));
    let save = play.app().world().save_game().unwrap();
    play.app().world_mut().load_save(save).unwrap();
    play.app().start("release");
    play.app().run_until(|app| app.room() == "shed");
}

#[test]
fn a_talk_holds_up_a_routine_walk_until_it_is_over() {
    let talk = r#"(name: "chat", trigger: Talk("ada"), actions: ["wait 3",
        (if: ["char_facing_char player,ada", "char_facing_char ada,player"], then: ["say Still here."])]),"#;
    for (trigger, steps) in [
        ("Enter", r#""char_speed ada,1", "pathfind ada,1,1""#),
        (
            "While",
            r#""char_move ada,left 1", "wait 1", "char_move ada,right 1", "wait 1""#,
        ),
    ] {
        let routine = format!(
            r#"(name: "round", room: "yard", trigger: {trigger}, background: true, actions: [{steps}])"#
        );
        let mut play = game(&(talk.to_owned() + &routine)).play();
        assert_eq!(play.lines(&["talk to ada"]).text, "Still here.", "{steps}");
        let tile = play.app().tile_of("ada");
        play.app().run_until(|app| app.tile_of("ada") != tile);
    }
}

#[test]
fn a_talk_does_not_hold_up_the_walks_that_it_sets_off() {
    let moved = r#"(if: ["char_position ada,5,1"], then: ["say Gone."])"#;
    for walk in [r#""pathfind ada,5,1""#, r#""set_variable go", "wait 2""#] {
        let events = format!(
            r#"(name: "chat", trigger: Talk("ada"), actions: [{walk}, {moved}]),
               (name: "go", background: true, conditions: ["variable_set go"], actions: ["pathfind ada,5,1"])"#
        );
        assert_eq!(game(&events).play().line("talk to ada").text, "Gone.");
    }
}

#[test]
fn no_action_puts_two_characters_on_one_tile() {
    for action in [
        "create_npc cat,1,2",
        "create_npc cat,7,1",
        "char_position ada,1,2",
        "char_position player,7,1",
        "teleport yard,7,1",
        "teleport hall,1,1",
        "transition_teleport hall,1,1",
    ] {
        let mut play = game(&command("poof", &format!("{action:?}"))).play();
        play.lines(&["poof"]);
        let characters = play.app().board().characters();
        for (at, one) in characters.iter().enumerate() {
            let mut distances = characters[..at]
                .iter()
                .map(|it| it.tile().distance(one.tile()));
            assert!(distances.all(|it| it > 0), "{action}");
        }
        let newcomer = characters.last().unwrap();
        let is_beside =
            |it: &bevy_wayfarer::tiles::MapCharacter| it.tile().distance(newcomer.tile()) == 1;
        assert!(characters.iter().any(is_beside), "{action}");
    }
}

#[test]
fn characters_that_are_drawn_on_one_tile_stand_apart() {
    let objects =
        [(7, 1), (1, 2)].map(|tile| object("character", &format!("twin{}", tile.0), tile, &[]));
    let mut play = game_with(&objects, "").play();
    let app = play.app();
    assert_ne!(app.tile_of("twin7"), app.tile_of("ada"));
    assert_ne!(app.tile_of("twin1"), app.tile_of("player"));
}

#[test]
fn a_script_can_swap_two_characters() {
    let swap = r#""char_position ada,1,2", "char_position player,7,1""#;
    let mut play = game(&command("swap", swap)).play();
    play.lines(&["swap"]);
    assert_eq!(
        (play.app().tile_of("ada"), play.app().tile_of("player")),
        ((1, 2), (7, 1))
    );
}

#[test]
fn a_follower_does_not_keep_the_player_from_arriving() {
    let follow = r#"(name: "follow", trigger: While, background: true,
        conditions: ["not char_facing_char dog,player"], actions: ["pathfind_to_player dog"])"#;
    for dog in [(1, 0), (4, 3), (6, 1), (7, 5)] {
        let folder = on_map(
            &["........."; 7],
            (0, 0),
            &[object("character", "dog", dog, &[])],
            follow,
        );
        let mut play = folder.play();
        for goal in [(8, 6), (0, 6), (8, 0), (0, 3), (8, 4), (4, 0), (4, 6)] {
            let (from, turn) = (play.app().board().player().tile(), play.app().turn());
            let reply = play.lines(&[&format!("walk to {},{}", goal.0, goal.1)]);
            assert_eq!(play.app().tile_of("player"), goal, "{dog:?}: {reply:?}");
            let shortest = u64::from(from.distance(goal.into()));
            assert!(
                play.app().turn() - turn <= shortest + 4,
                "{dog:?} to {goal:?}"
            );
        }
    }
}

#[test]
fn a_walk_to_oneself_ends() {
    let reply = game(&command(
        "spin",
        r#""pathfind_to_char ada,ada", "say Done.""#,
    ))
    .play()
    .line("spin");
    assert_eq!(reply.text, "Done.");
}

#[test]
fn a_walk_waits_out_a_long_scene_but_not_one_that_waits_for_the_player() {
    let long = r#""wait 40", (while: ["variable_is n,<,3"], do: ["variable_math n,+,1", "wait 1"]),
        (if: ["char_position player,2,2"], then: ["say Waited."])"#;
    assert_eq!(
        game(&on_step((2, 2), long)).play().line("walk to 4,2").text,
        "Waited."
    );

    let lesson = r#"(while: ["not variable_set rung"], do: ["wait 0"]), "win""#;
    let bell = r#"(name: "bell", trigger: Step, area: (x: 4, y: 2), background: true, actions: ["set_variable rung"])"#;
    let mut app = game(&(on_step((2, 2), lesson) + bell)).app(Duration::from_millis(100));
    app.send("walk to 5,2");
    app.run_for(2.0);
    assert!(rules::outcome(app.world()).is_some());
}

#[test]
fn a_talk_that_waits_for_its_character_to_arrive_lets_them_walk() {
    let events = r#"
        (name: "round", trigger: Enter, background: true, actions: ["char_speed ada,1", "pathfind ada,1,1"]),
        (name: "chat", trigger: Talk("ada"),
         actions: ["lock_controls", (while: ["not char_position ada,1,1"], do: ["wait 0"]), "say Home."])"#;
    let mut app = game(events).app(Duration::from_millis(100));
    app.send("talk to ada");
    app.run_until(OnMap::is_locked);
    app.run_until(|app| !app.is_locked());
}

#[test]
fn a_walk_goes_on_during_a_loop_whose_body_watches_the_player() {
    let watch = r#"(while: ["not variable_set done"],
        do: [(if: ["char_position player,5,2"], then: ["set_variable done"]), "wait 0"])"#;
    let mut app = game(&on_step((2, 2), watch)).app(Duration::from_millis(100));
    app.send("walk to 5,2");
    app.run_until(|app| app.count("done") == 1);
}

#[test]
fn a_character_that_appears_in_a_dead_end_does_not_shut_the_player_in() {
    let events = command("shout", r#""create_npc guard,0,0""#);
    let mut play = on_map(&["...."], (0, 0), &[], &events).play();
    assert_eq!(play.lines(&["shout", "walk to 3,0"]).text, "");
    assert_eq!(play.app().tile_of("guard"), (0, 0));
}

#[test]
fn characters_can_be_parked_in_one_wall() {
    let park = r#""char_position ada,0,0", "create_npc cat,0,0""#;
    let mut play = game(&command("park", park)).play();
    play.lines(&["park"]);
    assert_eq!(
        (play.app().tile_of("ada"), play.app().tile_of("cat")),
        ((0, 0), (0, 0))
    );
}

#[test]
fn the_player_steps_back_only_the_way_that_they_came() {
    for ground in ["ledge", "endure"] {
        let one_way = [object("collision", "", (1, 0), &[(ground, "right")])];
        let mut play = on_map(&["..."], (2, 0), &one_way, "").play();
        play.lines(&["walk to 0,0"]);
        assert_eq!(play.app().tile_of("player"), (2, 0), "{ground}");
    }
}

#[test]
fn the_player_walks_back_out_of_conveyors_that_face_each_other() {
    let belt = [(2, "right"), (3, "right"), (4, "left")]
        .map(|(x, way)| object("collision", "", (x, 0), &[("endure", way)]));
    let mut play = on_map(&["....."], (0, 0), &belt, "").play();
    assert_eq!(play.lines(&["walk to 4,0", "walk to 0,0"]).text, "");
    assert_eq!(play.app().tile_of("player"), (0, 0));
}

#[test]
fn a_player_who_is_put_on_someone_gets_the_roomier_side() {
    let kim = [object("character", "kim", (1, 0), &[])];
    let events = command("jump", r#""char_position player,1,0""#);
    let mut play = on_map(&["....."], (4, 0), &kim, &events).play();
    play.lines(&["jump"]);
    assert_eq!(play.app().tile_of("player"), (2, 0));
}

#[test]
fn a_character_that_paces_without_a_pause_stops_for_the_player() {
    let events = r#"(name: "pace", trigger: While, background: true, actions: ["char_move kim,right 4,left 4"])"#;
    let kim = [object("character", "kim", (1, 0), &[("act1", "say Yes?")])];
    let mut play = on_map(&["......."; 3], (0, 2), &kim, events).play();
    for _ in 0..3 {
        assert_eq!(play.lines(&["walk to 0,2", "talk to kim"]).text, "Yes?");
    }
}

#[test]
fn an_encounter_on_a_door_ends_the_walk_and_its_line() {
    let mut play = game(&on_step((8, 2), r#""random_encounter 1,rat""#)).play();
    let reply = play.lines(&["east. wait. wait"]);
    assert_eq!((reply.outcome, reply.room.unwrap()), (None, "yard".into()));
    assert_eq!(play.app().turn(), 6);
}

/// Waits until the player stands in this column.
#[derive(Params)]
#[param(footprint)]
struct AwaitColumn {
    x: i32,
}

impl DeclareFootprint for AwaitColumn {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        (Footprint::new().takes_time()).reads(Aspect::Position.of("player"))
    }
}

impl Action for AwaitColumn {
    type State = ();

    fn update(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        if cx.world().resource::<Board>().player().tile().x == self.x {
            cx.stop();
        }
        Ok(())
    }
}

#[test]
fn a_walk_goes_on_while_a_games_own_action_watches_the_player() {
    let folder = game(&on_step((2, 2), r#""await_column 4", "say There.""#));
    let set_up = |app: &mut App| {
        folder.set_up(app);
        app.add_action::<AwaitColumn>("await_column");
    };
    let mut play = bevy_wayfarer::tools::Playthrough::open(set_up).unwrap().0;
    assert_eq!(play.line("walk to 5,2").text, "There.");
}

#[test]
fn an_event_that_steps_the_player_off_a_door_and_back_on_does_not_loop() {
    let shuffle = r#""variable_math n,+,1", "char_move player,left,right""#;
    let after = |times| {
        format!(r#"(if: ["variable_is n,>=,{times}"], then: ["proceed"], else: [{shuffle}])"#)
    };
    for (fields, actions, times, room) in [
        ("", shuffle.to_owned(), 1, "yard"),
        ("background: true,", shuffle.into(), 1, "yard"),
        (
            "",
            format!(r#""lock_controls", {shuffle}, "dialog No.""#),
            1,
            "yard",
        ),
        ("", after(99), 3, "yard"),
        ("", after(1), 1, "shed"),
        ("once: true,", shuffle.into(), 1, "shed"),
        (
            r#"conditions: ["not variable_set n"],"#,
            shuffle.into(),
            1,
            "shed",
        ),
    ] {
        let event =
            format!(r#"(name: "a", trigger: Command(["go east"]), {fields} actions: [{actions}])"#);
        let folder = game(&event);
        let mut play = folder.play();
        play.lines(&["east"]);
        play.app().run_for(3.0);
        assert_eq!(
            (play.app().count("n"), play.app().room()),
            (times, room),
            "{event}"
        );
        if room == "yard" {
            play.lines(&["east"]);
            assert_eq!(play.app().count("n"), 2 * times, "{event}");
        }
    }
}
