//! The sizes in `docs/limits.md`, each from just below and just above.

use std::ops::Range;

use bevy_wayfarer::tools::Playthrough;

use crate::folder::{GameFolder, WORLD};

/// Everything that goes wrong in loading the game and playing its opening.
fn problems(game: &GameFolder) -> String {
    match Playthrough::open(|app| game.set_up(app)) {
        Ok((_, opening)) => opening.problems.to_string(),
        Err(problems) => problems.to_string(),
    }
}

#[track_caller]
fn assert_limit(limit: usize, words: &str, game: impl Fn(usize) -> GameFolder) {
    assert_eq!(problems(&game(limit)), "");
    assert_refused(&game(limit + 1), words);
}

#[track_caller]
fn assert_refused(game: &GameFolder, words: &str) {
    let problems = problems(game);
    assert!(problems.contains(words), "{problems}");
    assert!(problems.contains("--> a."), "{problems}");
}

fn running(actions: &str) -> GameFolder {
    GameFolder::new(WORLD, &format!(r#"(name: "a", actions: [{actions}])"#))
}

fn each(range: Range<usize>, text: impl Fn(usize) -> String) -> String {
    range.map(text).collect()
}

fn with_map(side: usize, body: &str) -> GameFolder {
    let game = GameFolder::new(r#"(rooms: {"a": (description: "A.", map: "a.tmx")})"#, "");
    let size = format!(r#"width="{side}" height="{side}" tilewidth="1" tileheight="1""#);
    let map = format!("<map version=\"1.10\" orientation=\"orthogonal\" {size}>\n{body}</map>");
    game.write("a.tmx", map);
    game
}

#[test]
fn of_events() {
    assert_limit(1024, "more than 1024 parallel branches", |branches| {
        running(&format!("(parallel: [{}])", "[],".repeat(branches)))
    });
    assert_limit(256, "calls nest more than 256 deep", |depth| {
        let call = |n| {
            format!(
                r#"(name: "c{n}", trigger: Called, actions: ["call c{}"]),"#,
                n + 1
            )
        };
        let last = format!(r#"(name: "c{depth}", trigger: Called, actions: ["say Deep."])"#);
        let first = r#"(name: "a", actions: ["call c1"]),"#;
        GameFolder::new(WORLD, &[first, &each(1..depth, call), &last].concat())
    });
    assert_limit(32, "32 `Enter` events in a row", |teleports| {
        let rooms = each(0..teleports + 1, |n| {
            format!(r#""r{n}": (description: "R."),"#)
        });
        let events = each(0..teleports, |n| {
            let teleport = format!("teleport r{}", n + 1);
            format!(r#"(name: "on", room: "r{n}", trigger: Enter, actions: ["{teleport}"]),"#)
        });
        GameFolder::new(&format!("(rooms: {{{rooms}}})"), &events)
    });
}

#[test]
fn of_text() {
    let long = |bytes| format!(r#""set_variable s,{}","#, "x".repeat(bytes));
    let too_long = "at most 64 KiB of text";
    assert_limit(64 << 10, too_long, |bytes| running(&long(bytes)));
    for doubling in ["set_variable s,{s}{s}", "set_random_variable s,{s}{s}"] {
        let forever = format!(r#"(while: ["in_room quay"], do: ["{doubling}"])"#);
        assert_refused(&running(&(long(1) + &forever)), too_long);
    }
    assert_limit(256, "said over 16 MiB without pausing", |lines| {
        let frame = r#""say {s}","#.repeat(lines);
        running(&(long(64 << 10) + r#""say {s}", "wait 0","# + &frame))
    });
}

#[test]
fn of_maps() {
    assert_limit(1024, "from 1 to 1024", |side| with_map(side, ""));
    assert_limit(32, "nested more than 32 deep", |depth| {
        with_map(
            1,
            &("<group>".repeat(depth - 1) + &"</group>".repeat(depth - 1)),
        )
    });

    let layers = r#"<layer width="1024" height="1024"/>"#.repeat(33);
    assert_refused(&with_map(1024, &layers), "layers have more than 33554432");

    let wall = r#"<object id="1" type="collision" width="9999" height="9999"/>"#;
    let walls = format!("<objectgroup>{}</objectgroup>", wall.repeat(33));
    assert_refused(&with_map(1024, &walls), "objects have more than 33554432");

    let tileset = |tiles| {
        format!(
            r#"<tileset firstgid="1" name="t" tilewidth="1" tileheight="1" tilecount="{tiles}" columns="0"/>"#
        )
    };
    assert_limit(1 << 20, "tilesets have more than 1048576", |tiles| {
        with_map(
            1,
            &(tileset(1 << 18).repeat(4) + &tileset(tiles - (1 << 20))),
        )
    });
}

#[test]
fn warnings_never_hide_an_error() {
    let keys = |range| each(range, |n| format!("{{@no{n}}}"));
    let world = format!(
        r#"(rooms: {{"a": (description: "{}", doors: {{"up": "b"}})}})"#,
        keys(0..1100)
    );
    let events = format!(
        r#"(name: "a", actions: ["say {}", "bogus"])"#,
        keys(0..1100)
    );
    let problems = GameFolder::new(&world, &events).check();
    assert_eq!(problems.len(), 1001);
    for words in ["no room `b`", "no action `bogus`", "only the first 1000"] {
        assert!(problems.iter().any(|it| it.contains(words)), "{words}");
    }
}
