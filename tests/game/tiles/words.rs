use bevy_wayfarer::tiles::{Colour, PlaySound};

use super::*;
use crate::folder::PlayExt;

#[test]
fn each_action_makes_its_condition_true() {
    let cases = [
        ("create_npc cat,3,1,Tabby,left", "char_sprite cat,Tabby"),
        ("remove_npc ada", "not char_exists ada"),
        ("char_position ada,2,2", "char_facing_char player,ada"),
        ("char_position player,6,2", "char_at player"),
        ("char_position player,5,2", "char_facing_tile player"),
        ("char_face ada,up", "char_facing ada,up"),
        ("char_face ada,player", "char_facing ada,left"),
        ("set_sprite player,boat", "char_sprite player,boat"),
        ("char_move ada,left 2,down", "char_position ada,5,2"),
        ("pathfind ada,2,1", "char_position ada,2,1"),
        ("pathfind_to_char ada,player", "char_facing_char ada,player"),
        ("pathfind_to_player ada,up", "char_position ada,1,1"),
        ("pathfind_to_player ada,,3", "char_position ada,4,2"),
        ("set_variable n,b", "one_of n,a,b,c"),
        ("add_collision gate,2,2", "char_facing_tile player,gate"),
        ("add_collision gate,1,2", "char_in player,gate"),
        ("teleport hall", "char_position player,5,1"),
        ("teleport yard,4,4", "char_position player,4,4"),
        ("play_music tune", "music_playing tune"),
        ("set_money bank,5", "money_is bank,==,5"),
        ("modify_money player,3", "variable_is money,==,3"),
    ];
    let event = |(n, (action, condition)): (usize, &(&str, &str))| {
        format!(
            r#"(name: "e{n}", trigger: Command(["try {n}"]), area: (x: 6, y: 2), actions: [
                (if: ["{condition}"], then: ["say before"]), "{action}", (if: ["{condition}"], then: ["say after"])]),"#
        )
    };
    let folder = game(&cases.iter().enumerate().map(event).collect::<String>());
    let mut play = folder.play();
    for (n, case) in cases.iter().enumerate() {
        let text = play.lines(&["restart", &format!("try {n}")]).text;
        assert!(
            text.ends_with("after") && !text.contains("before"),
            "{case:?}: {text}"
        );
    }
}

#[test]
fn a_script_opens_and_closes_collision() {
    let folder = game_with(
        &[
            object("collision", "", (1, 3), &[("key", "gate")]),
            object("collision", "", (7, 3), &[("surfable", "0")]),
        ],
        r#"(name: "open", trigger: Command(["xyzzy"]), actions: ["remove_collision gate", "update_tile_properties surfable"])"#,
    );
    let mut play = folder.play();
    for is_open in [false, true] {
        for line in ["walk to 1,3", "walk to 7,3"] {
            assert_eq!(play.lines(&[line]).text.is_empty(), is_open, "{line}");
        }
        play.lines(&["xyzzy"]);
    }
}

#[test]
fn the_stage_shows_what_scripts_ask_for() {
    let folder = game(
        r##"(name: "show", trigger: Called, actions: ["set_tint #00005080,1", "set_bubble ada,heart", "show_layer Ground,false",
            "play_map_animation puff,0.1,noloop,ada", "play_sound bell,0.5", "play_music tune,0.3", "pause_music", "camera_pan 5,2,1"])"##,
    );
    let mut app = folder.app(Duration::from_millis(250));
    app.start("show");
    app.update();
    let sounds: Vec<_> = app
        .world_mut()
        .resource_mut::<Messages<PlaySound>>()
        .drain()
        .collect();
    assert_eq!(sounds, [PlaySound::new("bell", 0.5)]);
    app.update();
    let (stage, board) = (app.stage(), app.board());
    assert_eq!(stage.tint.colour(), Colour([0, 0, 0x50, 0x40]));
    assert_eq!(stage.camera.position(board), Vec2::new(3.0, 2.0));
    assert_eq!(stage.bubbles["ada"], "heart");
    assert!(!stage.shows(&board.map().unwrap().layers[0]) && stage.music.as_ref().unwrap().paused);
    let puff = &stage.animations[0];
    assert_eq!(
        (puff.tile, puff.frame(6), puff.frame(5)),
        (Tile::new(7, 1), Some(5), None)
    );
    app.run_for(5.75);
    assert_eq!(app.stage().animations[0].frame(65), Some(62));
    app.update();
    assert!(app.stage().animations.is_empty(), "after 64 frames");
}

#[test]
fn a_shop_sells_what_the_player_can_pay_for() {
    let folder = game(
        r#"(name: "shop", trigger: Talk("ada"), actions: ["set_money player,4", "open_shop bun:3,key:1,hat:2", "say {money} left."])"#,
    );
    let mut play = folder.play();
    assert_eq!(
        play.lines(&["talk to ada"]).choices,
        ["bun (3)", "hat (2)", "Leave"]
    );
    assert_eq!(play.lines(&["1"]).choices, ["hat (2)", "Leave"]);
    assert_eq!(play.lines(&["1"]).text, "You have only 1.");
    assert_eq!(play.lines(&["2"]).text, "1 left.");
    assert_eq!(rules::inventory_ids(play.app().world()), ["bun"]);
}

#[test]
fn player_free_is_false_under_a_lock_or_a_dialogue() {
    let folder = game(
        r#"(name: "lock", trigger: Called, actions: ["lock_controls", "wait 1"]),
           (name: "talk", trigger: Called, actions: ["dialog Hello."]),
           (name: "count", conditions: ["not player_free"], background: true, actions: ["variable_math held,+,1"])"#,
    );
    let mut app = folder.app(Duration::from_millis(50));
    for (event, held) in [("lock", 1), ("talk", 2)] {
        app.start(event);
        app.run_for(2.0);
        assert_eq!(app.count("held"), held);
    }
}

#[test]
fn functions_ask_the_map_and_a_scene_can_teleport_back() {
    let folder = game(
        r#"(name: "dream", trigger: Command(["dream"]), locals: {"room": "", "column": 0, "row": 0}, actions: [
            "say {x(player)},{y(player)} {facing(player)} {distance(player, ada)}",
            "set_variable room,{here()}", "set_variable column,{x(player) + 1}", "set_variable row,{y(player)}",
            "teleport hall", "teleport {room},{column},{row}", "char_face player,{if x(ada) > 5 then 'up' else 'down'}",
            "say {here()} {x(player)},{y(player)} {facing(player)}", "say {x(bo)}",
        ])"#,
    );
    let reply = folder.play().line("dream");
    assert!(
        reply.text.starts_with("1,2 right 7") && reply.text.ends_with("yard 2,2 up"),
        "{}",
        reply.text
    );
    assert_eq!(reply.problems[0].message, "`bo` is not on a map here");
}

#[test]
fn objects_hold_behaviours() {
    let chest = |class, name, tile, line| object(class, name, tile, &[("behaviour", line)]);
    let folder = game_with(
        &[
            chest("", "trunk", (2, 2), "chest bun"),
            chest("prop", "barrel", (1, 3), "chest hat"),
        ],
        "",
    );
    folder.write(
        "a.events.ron",
        r#"(behaviours: {"chest": (params: ["loot:item"], variables: {"open": false}, events: [(
            name: "open", trigger: Interact, conditions: ["{not self.open}"],
            actions: ["set_variable self.open", "move_item {loot},player"],
        )])})"#,
    );
    let reply = folder.play().lines(&["interact"]);
    assert_eq!(reply.inventory, ["bun"]);
    assert_eq!(
        [
            &reply.variables["trunk.open"],
            &reply.variables["barrel.open"]
        ],
        [&true.into(), &false.into()]
    );

    let twins = [(2, 2), (1, 3)].map(|tile| chest("", "trunk", tile, "chest bun"));
    folder.write("maps/yard.tmx", yard(&twins));
    assert!(folder.check()[0].contains("two objects with a behaviour have the name `trunk`"));

    // A game without behaviours may have its own use for the property.
    folder.write_events("");
    assert_eq!(folder.check(), [""; 0]);
}
