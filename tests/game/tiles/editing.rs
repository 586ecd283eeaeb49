//! Working in Tiled: its project, its pictures and paths, and edits to its files.

use std::fs;

use bevy_wayfarer::{core::testing::TestAppExt, tiles::Maps, tools};

use super::*;
use crate::folder::{PICTURE, PlayExt};

const SIGN: &str = r#"(behaviours: {"sign": (params: ["words:text", "price:int=3"], events: [
    (name: "read", trigger: Interact, actions: ["say {words} for {price}"])])})"#;

/// A map of one row, with the player at its left end.
fn row(objects: &[String]) -> GameFolder {
    let start = [object("start", "", (0, 0), &[("facing", "right")])];
    GameFolder::with_files(&[
        (
            "main.game.ron",
            r#"(title: "T", files: ["a.world.ron", "a.events.ron"])"#,
        ),
        (
            "a.world.ron",
            r#"(nighttime: None, rooms: {"row": (description: "", map: "maps/row.tmx")})"#,
        ),
        ("a.events.ron", SIGN),
        ("maps/t.tsx", TILESET),
        ("maps/row.tmx", &tmx(&["...."], &[objects, &start].concat())),
    ])
}

fn refresh_project(folder: &GameFolder) -> serde_json::Value {
    let project = tools::tiled_project(|app| folder.set_up(app)).unwrap();
    serde_json::from_slice(&fs::read(project.write(folder.path()).unwrap()).unwrap()).unwrap()
}

#[test]
fn a_behaviour_is_picked_as_a_class_whose_members_are_its_parameters() {
    let held = r#"<object id="7" type="event" x="48" y="0" width="16" height="16"><properties>
        <property name="trigger" value="Called"/><property name="behaviour" type="class" propertytype="sign"><properties>
        <property name="words" type="file" value="../Figs"/><property name="price" value="9"/></properties></property></properties></object>"#;
    let folder = row(&[
        object("sign", "", (1, 0), &[("words", "Eels, fresh")]),
        held.into(),
    ]);
    refresh_project(&folder);
    let mut play = folder.play();
    assert_eq!(play.lines(&["interact"]).text, "Eels, fresh for 3");
    assert_eq!(play.lines(&["interact 3,0"]).text, "Figs for 9");
}

#[test]
fn a_refreshed_project_keeps_what_its_author_added() {
    let folder = row(&[object("light", "", (1, 0), &[])]);
    let own = r#"{"commands": ["x"], "propertyTypes": [{"id": 9, "name": "light", "type": "class",
        "members": [{"name": "radius", "type": "float", "value": 7}]}]}"#;
    folder.write("game.tiled-project", own);
    let project = refresh_project(&folder);
    assert_eq!(project, refresh_project(&folder));
    let types = project["propertyTypes"].as_array().unwrap();
    assert_eq!(
        (&project["commands"][0], &types[0]["members"][1]["name"]),
        (&"x".into(), &"colour".into())
    );
    let sign = types.last().unwrap();
    assert_eq!(
        (&sign["id"], &sign["members"][1]["name"]),
        (&(8 + types.len()).into(), &"price".into())
    );
    assert_eq!(
        folder.play().app().board().map().unwrap().lights[0].radius,
        7.0
    );

    folder.write("game.tiled-project", "[]");
    let project = tools::tiled_project(|app| folder.set_up(app)).unwrap();
    assert!(project.write(folder.path()).is_err());
    assert_eq!(
        fs::read(folder.path().join("game.tiled-project")).unwrap(),
        b"[]"
    );
}

#[test]
fn the_defaults_of_our_own_classes_change_nothing() {
    let others = [
        object("light", "", (2, 1), &[]),
        object("monster", "rat", (3, 1), &[]),
        object("collision", "", (5, 1), &[]),
        object(
            "collision",
            "",
            (6, 2),
            &[("enter_from", ""), ("surface", "mud")],
        ),
        object("collision", "", (6, 1), &[("exit_from", "up")]),
        object("event", "e", (5, 2), &[("act1", "say x")]),
    ];
    let folder = game_with(&others, "");
    let as_read = || {
        let mut play = folder.play();
        let map = play.app().board().map().unwrap();
        let read = format!("{:?}", (&map.grid, &map.characters, &map.lights, map.start));
        (read, tools::check(|app| folder.set_up(app)).to_string())
    };
    let before = as_read();
    refresh_project(&folder);
    assert_eq!(as_read(), before);
}

#[test]
fn check_reports_files_that_the_game_could_not_use() {
    let truncated = &PICTURE[..45];
    for (name, bytes, expected) in [
        ("t.png", PICTURE, None),
        ("t.png", truncated, Some("is damaged")),
        ("t.jpg", PICTURE, Some("really a `.png` file")),
        ("t.gif", b"GIF89a", Some("only PNG, JPEG and BMP")),
    ] {
        let folder = row(&[]);
        folder.write("maps/t.tsx", TILESET.replace("t.png", name));
        folder.write(&format!("maps/{name}"), bytes);
        let problems = tools::check(|app| folder.set_up(app));
        assert_eq!(problems.len(), expected.iter().len(), "{problems:?}");
        assert!(
            expected.is_none_or(|it| problems[0].message.contains(it)),
            "{problems:?}"
        );
    }

    let folder = row(&[]);
    folder.write("maps/t.png", PICTURE);
    folder.write(
        "in/main.game.ron",
        r#"(title: "T", files: ["../a.world.ron"])"#,
    );
    folder.write(
        "in/mine.tiled-project",
        r#"{"propertyTypes": [{"name": "a", "members": []}]}"#,
    );
    let problems = tools::check(|app| {
        app.add_plugins((folder.assets(), WayfarerPlugins))
            .load_game("in/main.game.ron");
    });
    let found = problems
        .iter()
        .map(|it| (it.code, it.place.file().unwrap()));
    let mut found: Vec<_> = found.collect();
    found.sort();
    let mut expected = [
        "a.world.ron",
        "in/main.game.ron",
        "maps/row.tmx",
        "maps/t.tsx",
    ]
    .map(|it| ("outside-folder", it))
    .to_vec();
    expected.push(("unused-project", "in/mine.tiled-project"));
    assert_eq!(found, expected);
}

#[test]
fn a_file_that_comes_late_or_is_renamed_over_another_is_taken_up() {
    let folder = row(&[]);
    let assets = AssetPlugin {
        watch_for_changes_override: Some(true),
        ..folder.assets()
    };
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, assets, WayfarerPlugins))
        .load_game("main.game.ron");
    app.set_frame_time(Duration::from_secs(1))
        .finish_loading()
        .unwrap();
    let mut rename_to = |name: &str, text: &str, is_seen: fn(&World) -> bool| {
        folder.write("aside", text);
        fs::rename(folder.path().join("aside"), folder.path().join(name)).unwrap();
        let was_seen = (0..20_000).any(|_| {
            std::thread::sleep(Duration::from_millis(2));
            app.update();
            is_seen(app.world())
        });
        assert!(was_seen, "{name}");
    };
    fn width(world: &World) -> u32 {
        world.resource::<Maps>().get("row").unwrap().size.x
    }
    rename_to("maps/row.tmx", &tmx(&["....."], &[]), |world| {
        width(world) == 5
    });
    rename_to(
        "maps/row.tmx",
        &tmx(&["......"], &[]).replace("t.tsx", "late.tsx"),
        |world| world.resource::<LoadStatus>().problems().count() == 1,
    );
    rename_to("maps/late.tsx", TILESET, |world| width(world) == 6);
    rename_to("a.events.ron", "()", |world| {
        world.resource::<EventEngine>().behaviours().count() == 0
    });
}

#[test]
fn check_reports_the_letters_of_a_text_object_that_the_font_lacks() {
    let folder = row(&["<object><text>宿</text></object>".into()]);
    folder.write("maps/t.png", PICTURE);
    let problems = tools::check(|app| folder.set_up(app));
    assert!(
        matches!(&problems[..], [it] if it.code == "missing-letters"),
        "{problems}"
    );
}
