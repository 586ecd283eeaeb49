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
    assert_problem(&broken, "syntax", "game.tiled-project:1:", "JSON");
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
