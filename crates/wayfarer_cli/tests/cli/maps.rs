use std::{collections::HashSet, fs};

use serde_json::{Map, Value, json};
use tempfile::TempDir;

use crate::wayfarer;

fn draw(world: &Value, more: &[&str]) -> String {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("a.json"), world.to_string()).unwrap();
    let ran = wayfarer(&folder, &[&["map", "a.json"], more].concat(), "");
    assert_eq!(ran.status, 0, "{}", ran.err);
    ran.out
}

/// The top left corner of each room, in order of id.
fn corners(svg: &str) -> Vec<[i32; 2]> {
    let corner = |room: &str| {
        [" x=\"", " y=\""].map(|name| {
            let value = room.split_once(name).unwrap().1;
            value.split_once('"').unwrap().0.parse().unwrap()
        })
    };
    svg.split("</title>").skip(1).map(corner).collect()
}

fn manor() -> Value {
    json!({
        "rooms": {
            "a": {"name": "<b>\"R&D\"\\n\u{1}", "doors": {"north": "b"}, "locked": {"north": {"key": 1}}},
            "b": {"dark": true, "doors": {"south": "a"}, "hidden_doors": {"east": "c"}},
            "c": {"doors": {"up": "c"}},
        },
        "items": {"key": {"name": "<key>", "key": 1}},
    })
}

#[test]
fn rooms_stand_by_the_compass_with_their_marks() {
    let svg = draw(&manor(), &[]);
    let [a, b, c] = corners(&svg)[..] else {
        panic!("{svg}")
    };
    assert!(b[0] == a[0] && b[1] < a[1] && c[1] == b[1] && c[0] > b[0]);
    for part in [
        "room start\"><title>&lt;b&gt;\"R&amp;D\"\\n <",
        "room dark\"><title>b<",
        "one-way hidden",
        "1: &lt;key&gt;",
        "→ c",
    ] {
        assert!(svg.contains(part), "{part} in {svg}");
    }
}

#[test]
fn dot_has_an_arrow_for_each_door_and_text_stays_text() {
    let dot = draw(&manor(), &["--dot"]);
    for part in [
        r#"r0 [label="<b>\"R&amp;D\"\\n ", color=darkgreen"#,
        r#"r0 -> r1 [label="north (lock: <key>)""#,
        r#"r1 -> r0 [label="south"]"#,
        r#"r1 -> r2 [label="east", style=dashed]"#,
        r#"r2 -> r2 [label="up"]"#,
    ] {
        assert!(dot.contains(part), "{part} in {dot}");
    }
}

#[test]
fn rooms_of_one_name_show_their_ids() {
    let maze = json!({"rooms": {"a": {"name": "Maze"}, "b": {"name": "Maze"}}});
    let svg = draw(&maze, &[]);
    assert!(svg.contains(">a: Maze<") && svg.contains(">b: Maze<"));
}

#[test]
fn a_tangle_of_200_rooms_keeps_every_room_apart_and_every_door_and_repeats() {
    let room = |n: usize| {
        let to = |factor: usize| format!("r{}", (n * factor + 1) % 200);
        let doors = json!({"north": to(1), "east": to(7), "down": to(13)});
        (format!("r{n}"), json!({"doors": doors}))
    };
    let world = json!({"rooms": (0..200).map(room).collect::<Map<_, _>>()});
    let svg = draw(&world, &[]);
    assert_eq!(HashSet::<_>::from_iter(corners(&svg)).len(), 200);
    assert_eq!(svg.matches("class=\"tag").count(), 600);
    assert!(svg == draw(&world, &[]));
}
