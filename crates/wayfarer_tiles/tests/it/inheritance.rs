//! What an object takes from its template, its tile and its class, and a place from a large tile.

use wayfarer_core::Heading;
use wayfarer_tiles::prelude::*;

use crate::{faults::assert_problem, support::*};

fn properties(names: &str, value: &str) -> String {
    let property = |name| format!(r#"<property name="{name}" value="{value}"/>"#);
    format!(
        "<properties>{}</properties>",
        names.split(' ').map(property).collect::<String>()
    )
}

#[test]
fn an_object_overrides_its_template_which_overrides_its_tile_and_then_its_class() {
    let members = ["a", "b", "c", "d"]
        .map(|it| format!(r#"{{"name": "{it}", "type": "string", "value": "class"}}"#));
    let project = format!(
        r#"{{"propertyTypes": [{{"name": "crate", "members": [{}, {{"name": "unset", "value": ""}}]}}]}}"#,
        members.join(",")
    );
    let tsx = tileset("").replace(
        r#"<tile id="0">"#,
        &format!(
            r#"<tile id="0" type="tile">{}"#,
            properties("a b c", "tile")
        ),
    );
    let template = format!(
        r#"<template><tileset firstgid="7" source="../t.tsx"/><object type="template" gid="7">{}</object></template>"#,
        properties("a b", "template")
    );
    let object = format!(
        r#"<object template="e.tx" class="crate" y="16">{}</object>"#,
        properties("A", "own")
    );
    let others = [
        ("game.tiled-project", &*project),
        ("t.tsx", &tsx),
        ("maps/e.tx", &template),
    ];
    let map = read_with(drawn(&[".", "."], &object), &others);
    let [object] = &map.objects[..] else {
        panic!("{}", map.problems)
    };
    let values: Vec<_> = object.properties.iter().map(|it| &it.value).collect();
    assert_eq!(values, ["own", "template", "tile", "class"]);
    assert_eq!(
        (object.class.as_str(), object.tile()),
        ("crate", Tile::new(0, 0))
    );
}

#[test]
fn a_tile_takes_the_defaults_of_its_class_and_a_broken_project_only_warns() {
    let map = drawn(&[".m"], "").replace(r#"<tile id="7">"#, r#"<tile id="7" type="wall">"#);
    let project = r#"{"propertyTypes": [{"name": "wall", "members": [{"name": "solid", "type": "bool", "value": true}]}]}"#;
    assert_eq!(
        walls(&read_with(&map, &[("game.tiled-project", project)])),
        [".#"]
    );
    let broken = read_with(&map, &[("game.tiled-project", &project[..20])]);
    assert_eq!(walls(&broken), [".."]);
    assert_problem(&broken, "bad-project", "game.tiled-project:1:", "JSON");
}

#[test]
fn a_collision_object_is_crossed_as_its_tile_says() {
    let ledge = r#"<object type="collision" gid="3" x="0" y="32"/>"#;
    let mut app = game(&[".", ".", "."], (0, 0), ledge, 60);
    assert!(app.board().can_cross(Tile::new(0, 0), Heading::Down));
    assert!(!app.board().can_cross(Tile::new(0, 2), Heading::Up));
}

#[test]
fn a_decoration_never_blocks_and_warns_if_it_looks_as_if_it_should() {
    let rock = r#"<object gid="2" x="0" y="16"/>"#;
    let map = read_with(drawn(&[".."], rock), &[]);
    assert_eq!(walls(&map), [".."]);
    assert_problem(
        &map,
        "solid-decoration",
        "maps/a.tmx:4:14",
        "does not block",
    );
    let wall = read_with(
        drawn(&[".."], &object("wall", "", (0, 0), &[("solid", "true")])),
        &[],
    );
    assert_problem(
        &wall,
        "solid-decoration",
        "maps/a.tmx:4:14",
        "does not block",
    );
    let layer = drawn(&[".."], "").replace("<objectgroup>", r#"<objectgroup class="collision">"#);
    assert_problem(
        &read_with(layer, &[]),
        "solid-decoration",
        "maps/a.tmx:4:1",
        "object layer",
    );
    read(&drawn(
        &[".."],
        &(object("collision", "", (0, 0), &[]) + rock),
    ));
}

#[test]
fn a_large_tile_blocks_where_its_shapes_are_drawn() {
    let trunk = r#"<template><object width="6" height="6"/></template>"#;
    for (id, expected) in [
        (1_u32, ["...", "..#"]),
        (1 | 1 << 31, ["...", "#.."]),
        (1 | 1 << 30, ["..#", "..."]),
    ] {
        let body = format!(
            r#"<tileset firstgid="1" tilewidth="48" tileheight="32"><tile id="0"><image source="tree.png" width="48" height="32"/>
            <objectgroup><object template="trunk.tx" x="34" y="25"/></objectgroup></tile></tileset>
            <layer width="3" height="2"><data encoding="csv">0,0,0,{id},0,0</data></layer>"#
        );
        assert_eq!(
            walls(&read_with(tmx(3, 2, &body), &[("maps/trunk.tx", trunk)])),
            expected
        );
    }
}

#[test]
fn a_file_property_is_relative_to_the_file_that_it_is_in() {
    let sprite = |path| {
        format!(r#"<properties><property name="sprite" type="file" value="{path}"/></properties>"#)
    };
    let template = format!(
        r#"<template><object type="character">{}</object></template>"#,
        sprite("bo.png")
    );
    let objects = format!(
        r#"<object type="character" name="ada">{}</object><object template="kinds/bo.tx" name="bo" x="16"/>"#,
        sprite("../sprites/ada.png")
    );
    let map = read_with(drawn(&[".."], &objects), &[("maps/kinds/bo.tx", &template)]);
    let sprites: Vec<_> = map.characters.iter().map(|it| &it.sprite).collect();
    assert_eq!(sprites, ["sprites/ada.png", "maps/kinds/bo.png"]);
}

#[test]
fn the_ground_of_its_tile_means_nothing_to_an_object_of_another_class() {
    let objects = r#"<object type="collision" gid="8" y="16"/><object type="character" name="a" gid="8" x="16" y="16"/>"#;
    let map = read(&drawn(&[".."], objects));
    assert_eq!(walls(&map), ["#."]);
    assert_eq!(map.characters[0].speed, wayfarer_tiles::WALK_SPEED);
}

#[test]
fn a_small_file_cannot_ask_for_endless_shapes_or_copies() {
    let tileset = |inside: &str| {
        format!(
            r#"<tileset firstgid="1" tilewidth="32" tileheight="32"><tile id="0" type="x"><image source="a.png" width="32" height="32"/>{inside}</tile></tileset>"#
        )
    };
    let laid = r#"<layer width="1024" height="1024"><data encoding="csv"><chunk width="1" height="1">1</chunk></data></layer>"#;
    let huge = r#"<object rotation="45"><polygon points="-9e8,-9e8 9e8,9e8 9e8,-9e8"/></object>"#;
    let shapes = tileset(&format!("<objectgroup>{}</objectgroup>", huge.repeat(3000)));
    let map =
        tmx(1024, 1024, &(shapes + laid)).replacen(r#"tilewidth="16""#, r#"tilewidth="1""#, 1);
    assert_problem(
        &read_with(map, &[]),
        "limit",
        "maps/a.tmx:2:",
        "collision shapes",
    );

    let long = tileset(&properties("a", &"x".repeat(1 << 20)));
    let objects = r#"<object type="collision" gid="1" y="32"/>"#.repeat(4000);
    let map = tmx(2, 2, &format!("{long}<objectgroup>{objects}</objectgroup>"));
    assert_problem(
        &read_with(map, &[]),
        "limit",
        "maps/a.tmx:2:",
        "bytes of properties",
    );
}
