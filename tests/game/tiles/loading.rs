use bevy_wayfarer::core::testing::TestAppExt;

use super::*;

#[track_caller]
fn assert_one(folder: &GameFolder, at: &str, words: &str) {
    let problems = folder.check();
    let [problem] = &problems[..] else {
        panic!("{words}: {problems:#?}")
    };
    assert!(
        problem.starts_with(at) && problem.contains(words),
        "{problem}"
    );
}

#[test]
fn a_faulty_object_is_reported_at_its_line() {
    let cases: [(_, _, &[_], _); 9] = [
        (
            "event",
            "",
            &[("act1", "dialgo Hi")],
            "did you mean `dialog`",
        ),
        (
            "event",
            "",
            &[("trigger", "Talk(&quot;adda&quot;)")],
            "did you mean `ada`",
        ),
        ("event", "", &[("once", "yes")], "`true` or `false`"),
        ("item", "lmap", &[], "did you mean `lamp`"),
        ("monster", "bun", &[], "no monster `bun`"),
        ("door", "", &[], "either a `direction` or a `to`"),
        (
            "door",
            "",
            &[("direction", "nroth")],
            "did you mean `north`",
        ),
        ("door", "", &[("to", "hal")], "did you mean `hall`"),
        (
            "door",
            "",
            &[("to", "hall"), ("x", "7"), ("y", "1")],
            "7,1 is off the map of `hall`",
        ),
    ];
    for (class, name, properties, words) in cases {
        assert_one(
            &game_with(&[object(class, name, (2, 2), properties)], ""),
            "maps/yard.tmx:3:",
            words,
        );
    }
    assert_one(
        &game_with(&[object("character", "cy", (9, 2), &[])], ""),
        "maps/yard.tmx:3:",
        "`cy` is off the map",
    );
}

#[test]
fn a_faulty_line_is_reported_before_the_game_starts() {
    for (line, words) in [
        (r#""create_npc cat,7,1""#, "the column 7 is off the map"),
        (r#""char_face bo,dwon""#, "did you mean `down`"),
        (r#""char_move bo,up two""#, "found `two`"),
        (r#""teleport yard,9,0""#, "9,0 is off the map of `yard`"),
        (r#""teleport shed,1,1""#, "`shed` has no map"),
        (r#""transition_teleport yard,1""#, "both `x` and `y`"),
        (r#""show_layer gruond""#, "did you mean `ground`"),
        (r#""set_tint #12345""#, "expected a colour"),
        (r#""open_shop bun""#, "as in `lamp:5`"),
        (
            r#"(if: ["char_at player"], then: [])"#,
            "the event has none",
        ),
    ] {
        let event = format!(r#"(name: "e", room: "hall", trigger: Enter, actions: [{line}])"#);
        assert_one(&game(&event), "a.events.ron:1:", words);
    }
    let after_a_teleport = r#"(name: "e", room: "hall", actions: ["char_stop cat", "teleport yard", "create_npc cat,7,2"])"#;
    assert_eq!(game(after_a_teleport).check(), [""; 0]);
}

#[test]
fn a_missing_file_is_reported_once_where_it_is_named() {
    let folder = game(r#"(name: "e", room: "yard", actions: ["pathfind ada,8,2"])"#);
    folder.write("maps/yard.tmx", yard(&[]).replace("t.tsx", "lost.tsx"));
    assert_one(
        &folder,
        "maps/yard.tmx:1:",
        "cannot read the tileset `maps/lost.tsx`",
    );
    std::fs::remove_file(folder.path().join("maps/yard.tmx")).unwrap();
    assert_one(
        &folder,
        "a.world.ron:4:",
        "cannot read the map `maps/yard.tmx`",
    );

    let folder = game("");
    folder.write("a.world.ron", WORLD.replace("(1, 4)", "(1, 6)"));
    assert_one(&folder, "a.world.ron:11:", "1,6 is off the map");
}

#[test]
fn a_room_can_leave_another_engines_scripts_unread() {
    let folder = game_with(
        &[object("event", "", (2, 2), &[("act1", "start_battle")])],
        "",
    );
    folder.write(
        "a.world.ron",
        WORLD.replace(r#"yard.tmx","#, r#"yard.tmx", map_events: false,"#),
    );
    assert_eq!(folder.check(), [""; 0]);
}

#[test]
fn an_edited_map_is_taken_up_with_the_player_where_they_were() {
    let folder = game("");
    let mut app = folder.app(Duration::from_millis(50));
    app.tap(Heading::Right);
    let added = [object(
        "character",
        "cy",
        (3, 2),
        &[("act1", "set_variable met")],
    )];
    folder.write("maps/yard.tmx", yard(&added));
    app.world()
        .resource::<AssetServer>()
        .reload("maps/yard.tmx");
    let taken_up = (0..20_000).any(|_| {
        std::thread::sleep(Duration::from_millis(1));
        app.update();
        app.board().character("cy").is_some()
    });
    app.send(Intent::Confirm);
    app.update();
    assert!(taken_up && app.count("met") == 1 && app.board().mark(Tile::new(4, 0)).is_some());
}

#[test]
fn a_fault_in_a_tileset_is_reported_once_for_all_its_maps() {
    let folder = game("");
    folder.write("maps/t.tsx", TILESET.replace("solid", "soild"));
    assert_one(&folder, "maps/t.tsx:3:", "did you mean `solid`");
}

#[test]
fn an_edited_tileset_is_read_afresh() {
    let folder = game("");
    let mut app = folder.app(Duration::from_millis(50));
    let is_wall = |app: &App| app.board().map().unwrap().grid.is_solid(Tile::new(0, 0));
    assert!(is_wall(&app));
    folder.write("maps/t.tsx", TILESET.replace("true", "false"));
    (app.world().resource::<AssetServer>()).reload("maps/yard.tmx");
    assert!((0..20_000).any(|_| {
        std::thread::sleep(Duration::from_millis(1));
        app.update();
        !is_wall(&app)
    }));
}

/// The file is sparse, and larger than any memory that it could be read into.
#[cfg(unix)]
#[test]
fn a_huge_tileset_is_refused_without_being_read_whole() {
    let folder = game("");
    let tileset = std::fs::File::create(folder.path().join("maps/t.tsx"));
    tileset.unwrap().set_len(1 << 40).unwrap();
    let problems = folder.check();
    assert!(
        problems[0].starts_with("maps/t.tsx:1: the file is larger than 64 MiB"),
        "{problems:?}"
    );
}

#[test]
fn a_file_that_goes_is_reported_until_it_is_back() {
    let folder = game("");
    let mut app = App::new();
    let assets = AssetPlugin {
        watch_for_changes_override: Some(true),
        ..folder.assets()
    };
    app.add_plugins((MinimalPlugins, assets, WayfarerPlugins))
        .load_game("main.game.ron");
    app.set_frame_time(Duration::from_secs(1))
        .finish_loading()
        .unwrap();
    let mut wait_for = |file: Option<&str>| {
        let is_seen = (0..20_000).any(|_| {
            std::thread::sleep(Duration::from_millis(2));
            app.update();
            let status = app.world().resource::<LoadStatus>();
            assert!(status.is_ready(), "the last good version goes on");
            let mut problems = status.problems().map(|it| &it.message);
            match file {
                Some(file) => {
                    problems.any(|it| it.contains(&format!("{file}`: there is no such file")))
                }
                None => problems.next().is_none(),
            }
        });
        assert!(is_seen, "{file:?}");
    };
    for file in [
        "a.events.ron",
        "a.world.ron",
        "maps/hall.tmx",
        "maps/t.tsx",
        "main.game.ron",
    ] {
        let (path, aside) = (folder.path().join(file), folder.path().join("aside"));
        std::fs::rename(&path, &aside).unwrap();
        wait_for(Some(file));
        std::fs::rename(&aside, &path).unwrap();
        wait_for(None);
    }
}
