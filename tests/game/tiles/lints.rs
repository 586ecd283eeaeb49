//! The lints that look at maps.

use super::*;
use crate::{
    folder::PICTURE,
    lints::{Expected, assert_lints},
};

/// The usual game, with the pictures that it names.
fn drawn(objects: &[String], events: &str) -> GameFolder {
    let folder = game_with(objects, events);
    folder.write("a.world.ron", WORLD.replace(r#", sprite: "old_man""#, ""));
    folder.write("maps/t.png", PICTURE);
    folder
}

#[track_caller]
fn assert_in_yard(lines: &str, expected: &[Expected<'_>]) {
    let event = format!(r#"(name: "e", room: "yard", trigger: Turn, actions: [{lines}])"#);
    assert_lints(&drawn(&[], &event), expected);
}

#[test]
fn a_character_that_is_not_in_the_room_is_found() {
    for (lines, at, words) in [
        (r#""char_face bo,up""#, "bo", "it appears in `hall`"),
        (
            r#""teleport hall", "char_stop ada""#,
            "ada",
            "`ada` in `hall`",
        ),
        (
            r#"(if: ["char_exists rat"], then: [])"#,
            "rat",
            "`rat` in `yard`",
        ),
        (
            r#""move_thing bo,yard", "char_stop bo""#,
            "bo\"]",
            "a `tile`",
        ),
        (
            r#""char_stop adah", "teleport hall", "create_npc adah,2,1""#,
            "adah\"",
            "did you mean `ada`?",
        ),
    ] {
        assert_in_yard(lines, &[("absent-character", at, words)]);
    }
    for lines in [
        r#""char_face ada,player", "char_stop cat", "create_npc cat,2,1""#,
        r#""teleport hall", "char_stop bo""#,
        r#"(if: ["is_dark"], then: ["teleport hall"]), "char_stop bo", "char_stop ada""#,
        r#""summon rat", "char_stop rat""#,
    ] {
        assert_in_yard(lines, &[]);
    }
}

#[test]
fn a_character_is_followed_through_calls() {
    let events = r#"(name: "a", room: "yard", actions: ["call greet", "char_stop cat", "call go", "char_stop bo"]),
        (name: "greet", trigger: Called, actions: ["create_npc cat,2,1", "char_face bo,up"]),
        (name: "go", trigger: Called, actions: ["teleport hall"]),
        (name: "b", room: "hall", trigger: Talk("cat")),
        (name: "c", conditions: ["in_room hall"], actions: ["char_walk ada"]),
        (name: "anywhere", actions: ["char_run ada", "char_run bo"])"#;
    assert_lints(
        &drawn(&[], events),
        &[
            ("absent-character", "bo,up", "`bo` in `yard`"),
            ("absent-character", "cat", "`cat` in `hall`"),
            ("absent-character", "ada", "`ada` in `hall`"),
        ],
    );
}

#[test]
fn a_teleport_or_path_into_a_wall_is_found() {
    for (lines, code, at, words) in [
        (r#""teleport hall,0,1""#, "in-wall", "0,1", "in `hall`"),
        (
            r#""transition_teleport hall, 0,1""#,
            "in-wall",
            "0,1",
            "0,1",
        ),
        (r#""char_position player,2,3""#, "in-wall", "2,3", "2,3"),
        (
            r#""pathfind ada,2,3""#,
            "in-wall",
            "2,3",
            "`ada` will not move",
        ),
        (r#""char_move ada,left 2,up""#, "in-wall", "up", "at 5,0"),
        (
            r#""char_patrol ada,right,left""#,
            "in-wall",
            "right",
            "at 8,1",
        ),
        (
            r#""create_npc cat,2,1", "char_move cat,down", "char_move cat,left 3""#,
            "off-map",
            "left 3",
            "leaves the map at -1,2",
        ),
        (
            r#""teleport hall,1,1", "char_move player,up""#,
            "in-wall",
            "up",
            "in `hall`",
        ),
        (
            r#""teleport hall", "pathfind bo,8,2""#,
            "off-map",
            "8,2",
            "`hall` has no tile 8,2",
        ),
        (r#""pathfind ada,9,2""#, "off-map", "9,2", "the column 9"),
    ] {
        assert_in_yard(lines, &[(code, at, words)]);
    }
    for lines in [
        r#""teleport hall,1,1", "pathfind bo,5,2", "char_move bo,up""#,
        r#""pathfind_to_player ada", "char_move ada,up""#,
        r#"(if: ["is_dark"], then: ["char_move ada,down"]), "char_move ada,up""#,
        r#""teleport hall,1,1", "wait 3", "char_move player,up""#,
        r#""char_move player,up 9""#,
    ] {
        assert_in_yard(lines, &[]);
    }
}

#[test]
fn a_wall_that_a_script_opens_is_no_wall() {
    let gate = [object("collision", "", (3, 1), &[("key", "gate")])];
    let with = |first: &str| {
        let lines = format!(r#""{first}", "char_move ada,left 5", "pathfind ada,3,1""#);
        drawn(
            &gate,
            &format!(r#"(name: "e", room: "yard", actions: [{lines}])"#),
        )
    };
    assert_lints(&with("remove_collision gate"), &[]);
    assert_lints(
        &with("add_collision gate"),
        &[("in-wall", "left 5", "at 3,1"), ("in-wall", "3,1", "goal")],
    );
}

#[test]
fn a_door_or_an_area_that_misses_the_floor_is_found() {
    let door = object(
        "door",
        "",
        (2, 2),
        &[("to", "hall"), ("x", "0"), ("y", "0")],
    );
    let events = r#"(name: "a", room: "hall", trigger: Step, area: (x: 7, y: 1)),
        (name: "b", room: "shed", trigger: Interact, area: (x: 1, y: 1)),
        (name: "c", room: "hall", trigger: Step, area: (x: 1, y: 1, width: 0)),
        (name: "d", room: "hall", trigger: Step, area: (x: 1, y: 1), actions: ["char_move player,left"]),
        (name: "edge", room: "hall", trigger: Interact, area: (x: 3, y: 4)),
        (name: "everywhere", room: "hall", trigger: Step)"#;
    assert_lints(
        &drawn(&[door], events),
        &[
            ("off-map", "Step", "no tile of this event's area"),
            ("off-map", "Interact", "`shed` has no map"),
            ("no-area", "Step", "at least 1"),
            ("in-wall", "left", "at 0,1"),
            ("in-wall", "<object", "in `hall`"),
        ],
    );
}

#[test]
fn a_missing_picture_or_sound_is_found_once() {
    let events = r#"(name: "e", room: "yard", conditions: ["not music_playing waltz"], actions: [
        "play_music waltz", "play_music waltz", "play_sound sfx/bel.wav", "play_sound sfx/bell.wav",
        "emote ada,haert", "emote ada,heart", "play_map_animation puff,1,loop,ada"])"#;
    let folder = game_with(
        &[object("character", "cy", (2, 2), &[("sprite", "cook")])],
        events,
    );
    for file in [
        "music/waltz.wav",
        "sfx/bell.wav",
        "emotes/heart.png",
        "maps/t.gif",
    ] {
        folder.write(file, PICTURE);
    }
    assert_lints(
        &folder,
        &[
            ("missing-media", "waltz", "did you mean `music/waltz.wav`?"),
            ("missing-media", "sfx/bel.", "did you mean `sfx/bell.wav`?"),
            ("missing-media", "haert", "did you mean `heart`?"),
            ("missing-media", "puff", "no file `animations/puff.png`"),
            ("missing-media", "\"old_man", "the sprite `old_man`"),
            ("missing-media", "t.png", "`maps/t.png`"),
            ("missing-media", "cook", "`sprites/cook.png`"),
        ],
    );
}

#[test]
fn unnamed_sprites_are_asked_for_once_the_game_has_any() {
    let folder = drawn(
        &[],
        r#"(name: "e", room: "yard", actions: ["create_npc cat,2,1"])"#,
    );
    assert_lints(&folder, &[]);
    folder.write("sprites/ada.png", PICTURE);
    assert_lints(
        &folder,
        &[
            ("missing-media", "cat", "`sprites/cat.png`"),
            ("missing-media", "\"bo\"", "`sprites/bo.png`"),
            ("missing-media", "<object class=\"start", "`player`"),
        ],
    );
}

#[test]
fn a_character_may_have_been_moved_by_another_branch_or_left_behind() {
    let toggle =
        r#"(if: ["is_dark"], then: ["char_move ada,right"], else: ["char_move ada,left"])"#;
    assert_in_yard(toggle, &[]);
    for lines in [r#""proceed""#, r#""wait 9""#] {
        let event = format!(
            r#"(name: "e", trigger: Command(["go north"]), conditions: ["in_room yard"], actions: [{lines}, "char_stop bo"])"#
        );
        assert_lints(&drawn(&[], &event), &[]);
    }
}

#[test]
fn an_area_that_nothing_uses_is_found() {
    let dig = r#"(name: "dig", room: "yard", trigger: Command(["dig"]), area: (x: 1, y: 1), actions: ["win"])"#;
    assert_lints(
        &drawn(&[], dig),
        &[("unused-area", r#""dig""#, "wherever the player is")],
    );
    let there = dig.replace("actions", r#"conditions: ["char_at player"], actions"#);
    assert_lints(&drawn(&[], &there), &[]);

    let pit = |other| {
        drawn(
            &[object("event", "pit", (2, 1), &[("act1", "lose"), other])],
            "",
        )
    };
    assert_lints(
        &pit(("once", "true")),
        &[("unused-area", "<object", "`yard/pit`")],
    );
    for other in [
        ("trigger", "Enter"),
        ("trigger", "Step"),
        ("cond1", "has_item key"),
    ] {
        assert_lints(&pit(other), &[]);
    }
}

#[test]
fn a_character_that_is_put_in_a_wall_is_found() {
    for (lines, at, words) in [
        (r#""create_npc cat,0,0""#, "0,0", "`cat` is put into a wall"),
        (
            r#""char_position ada,2,3", "pathfind ada,2,2""#,
            "2,3",
            "`in-wall:ada`",
        ),
        (
            r#""teleport hall", "char_position bo,0,1""#,
            "0,1",
            "in `hall`",
        ),
    ] {
        assert_in_yard(lines, &[("in-wall", at, words)]);
    }
    for lines in [
        r#""create_npc cat,2,1""#,
        r#""create_npc cat,2,0", "char_move cat,down""#,
        r#"(if: ["is_dark"], then: ["teleport hall"]), "create_npc cat,0,2""#,
    ] {
        assert_in_yard(lines, &[]);
    }

    let anywhere = |room: &str| {
        let steps = format!(r#"(if: ["in_room {room}"], then: ["create_npc cat,0,2"])"#);
        drawn(
            &[],
            &format!(r#"(name: "e", trigger: Turn, actions: [{steps}])"#),
        )
    };
    assert_lints(&anywhere("hall"), &[("in-wall", "0,2", "in `hall`")]);
    assert_lints(&anywhere("yard"), &[]);

    let in_wall = |class, name, properties| drawn(&[object(class, name, (2, 3), properties)], "");
    assert_lints(&in_wall("character", "sign", &[]), &[]);
    assert_lints(
        &in_wall("monster", "rat", &[]),
        &[("in-wall", "<object", "`rat`")],
    );
    assert_lints(
        &in_wall("character", "cat", &[("wander", "2")]),
        &[("in-wall", "<object", "`cat`")],
    );
    let folder = drawn(&[], "");
    folder.write(
        "a.world.ron",
        WORLD.replace(r#"(1, 1), sprite: "old_man""#, "(0, 1)"),
    );
    assert_lints(&folder, &[("in-wall", "(0, 1)", "`bo`")]);
}

#[test]
fn a_key_or_surface_that_no_map_has_is_found() {
    let with = |room: &str, steps: &str| {
        let objects = [
            object("collision", "", (3, 1), &[("key", "gate")]),
            object("collision", "", (4, 1), &[("surface", "mud")]),
        ];
        drawn(
            &objects,
            &format!(r#"(name: "e", {room} trigger: Turn, actions: [{steps}])"#),
        )
    };
    let (yard, hall) = (r#"room: "yard","#, r#"room: "hall","#);
    for (room, steps, at, words) in [
        (
            yard,
            r#""remove_collision gaet""#,
            "gaet",
            "did you mean `gate`?",
        ),
        ("", r#""add_collision gaet""#, "gaet", "in any map"),
        (
            yard,
            r#""update_tile_properties mdu,0""#,
            "mdu",
            "did you mean `mud`?",
        ),
        (
            yard,
            r#""remove_collision mud""#,
            "mud",
            "it is a surface in `yard`",
        ),
        (
            hall,
            r#""remove_collision gate""#,
            "gate",
            "it is a key in `yard`",
        ),
        (
            yard,
            r#"(if: ["char_in player,sand"], then: [])"#,
            "sand",
            "no key or surface",
        ),
        (
            yard,
            r#"(if: ["not char_facing_tile ada,sand"], then: [])"#,
            "sand",
            "`sand`",
        ),
    ] {
        assert_lints(&with(room, steps), &[("unknown-label", at, words)]);
    }
    for (room, steps) in [
        (
            "",
            r#""remove_collision GATE", "update_tile_properties mud,2""#,
        ),
        (
            yard,
            r#"(if: ["char_in player,mud", "char_facing_tile player,gate"], then: [])"#,
        ),
        (hall, r#""teleport yard", "remove_collision gate""#),
        (hall, r#""remove_collision bars", "add_collision bars,2,1""#),
    ] {
        assert_lints(&with(room, steps), &[]);
    }
}

#[test]
fn what_the_player_can_carry_needs_a_picture_once_any_item_has_one() {
    let folder = drawn(
        &[],
        r#"(name: "e", actions: ["move_item bun,player", "move_item hat,storage"])"#,
    );
    assert_lints(&folder, &[]);
    for name in ["key", "lamp", "well"] {
        folder.write(&format!("items/{name}.png"), PICTURE);
    }
    let bun = ("missing-media", "\"bun\"", "`items/bun.png`");
    assert_lints(&folder, &[bun]);

    let more = r#""hat": (), "cup": (location: "player"), "map": (location: "shed", sprite: "key"),
        "saw": (location: "shed"), "bench": (location: "shed", scenery: true),"#;
    let world = WORLD.replace(r#", sprite: "old_man""#, "");
    folder.write("a.world.ron", world.replace(r#""hat": (),"#, more));
    assert_lints(
        &folder,
        &[
            bun,
            ("missing-media", "\"cup\"", "cup.png"),
            ("missing-media", "\"saw\"", "saw.png"),
        ],
    );

    let text_game = GameFolder::new(crate::folder::WORLD, "");
    text_game.write("items/key.png", PICTURE);
    assert_lints(&text_game, &[]);
}

#[test]
fn a_world_that_disagrees_with_its_map_is_found() {
    let world = |fields: &str, key: &str| {
        format!(
            r#"({fields} rooms: {{"hall": (map: "maps/hall.tmx", doors: {{"south": "shed"}}), "shed": ()}},
                items: {{"key": ({key})}})"#
        )
    };
    let (key, folder) = (object("item", "key", (1, 1), &[]), drawn(&[], ""));
    let door = object("door", "", (3, 3), &[("direction", "south")]);
    folder.write("main.game.ron", r#"(title: "T", files: ["a.world.ron"])"#);

    folder.write("maps/hall.tmx", tmx(&HALL, std::slice::from_ref(&key)));
    folder.write("a.world.ron", world("", ""));
    assert_lints(
        &folder,
        &[
            ("endless-night", "rooms", "`nighttime: None`"),
            ("undrawn-door", "\"hall", "the `direction` `south`"),
            ("unplaced-item", "<object", "`location: \"hall\"`"),
        ],
    );

    folder.write("maps/hall.tmx", tmx(&HALL, &[key, door]));
    folder.write(
        "a.world.ron",
        world("nighttime: None,", r#"location: "hall""#),
    );
    assert_lints(&folder, &[]);
}
