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
    assert_refused(&with_map(1024, &walls), "shapes have more than 33554432");

    let tileset = r#"<tileset firstgid="1" name="t" tilewidth="1" tileheight="1" tilecount="1"/>"#;
    assert_limit(4096, "tilesets have more than 1048576", |count| {
        with_map(1, &tileset.repeat(count))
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

const MIB: usize = 1 << 20;

/// A game with the texts `k`, of 64 KiB, `m`, of 4 MiB, and `two`, which is two alternatives.
fn with_texts(world: &str, actions: &str) -> GameFolder {
    let game = GameFolder::new(world, &format!(r#"(name: "a", actions: [{actions}])"#));
    let files = r#"["a.world.ron", "a.events.ron", "a.texts.ron", "a.de.texts.ron"]"#;
    game.write("main.game.ron", format!(r#"(title: "T", files: {files})"#));
    let (k, m) = ("x".repeat(MIB / 16), "{@k}".repeat(64));
    let texts = |language, de| {
        format!(
            r#"(language: "{language}", texts: {{"k": "{k}", "m": "{m}", "two": "a|b", "de": "{de}"}})"#
        )
    };
    game.write("a.texts.ron", texts("en", ""));
    game.write("a.de.texts.ron", texts("de", "{@m}"));
    game
}

#[test]
fn of_text_that_keys_put_into_a_world() {
    let rooms = |count, text: &str| {
        let rooms = each(0..count, |n| format!(r#""r{n}": (description: "{text}"),"#));
        with_texts(&format!("(rooms: {{{rooms}}})"), "")
    };
    assert_eq!(problems(&rooms(1, "{@m}{@m}")), "");
    assert_refused(&rooms(1, &"{@m}".repeat(99)), "this text is over 64 MiB");
    assert_refused(&rooms(1, &"{@de}".repeat(17)), "this text is over 64 MiB");
    assert_refused(&rooms(99, "{@m}"), "up to here is over 256 MiB");
}

#[test]
#[ignore = "needs an optimised build"]
fn of_words_that_are_copied_into_things() {
    let items = |first: &str, others: &str| {
        let items = each(0..2000, |n| format!(r#""t{n}": ({others}),"#));
        with_texts(
            &format!(r#"(rooms: {{"a": ()}}, items: {{"it": ({first}), {items}}})"#),
            "",
        )
    };
    let stack = format!(r#"count: 1, details: "{}""#, "{@k}".repeat(16));
    assert_refused(
        &items(&stack, r#"stack: "it""#),
        "to things are over 256 MiB",
    );
    let aliases = format!(r#"aliases: ["{}"]"#, "{@two}".repeat(10));
    assert_refused(&items("", &aliases), "to things are over 256 MiB");
}

#[test]
fn of_text_that_one_line_fills_in() {
    let (keys, slots) = ("{@m}".repeat(99), "{v}".repeat(2000));
    let set = format!(r#""set_variable v,{}","#, "x".repeat(MIB / 16));
    for (action, words) in [
        (format!("say {keys}"), "16 MiB"),
        (format!("set_variable w,{slots}"), "64 KiB"),
        (format!("dialog_as {slots},Ho"), "64 MiB of dialogue"),
        (format!("describe_room quay,{keys}"), "descriptions"),
        (format!("win {slots}"), "64 MiB was narrated"),
    ] {
        assert_refused(&with_texts(WORLD, &format!("{set}{action:?}")), words);
    }
}

#[test]
fn of_text_that_adds_up() {
    let rooms = each(0..20, |n| format!(r#""r{n}": (description: "{{@m}}"),"#));
    let world = format!("(rooms: {{{rooms}}})");
    let forever = |steps| format!("(while: [], do: [{steps}])");
    let copies = each(0..1100, |n| format!(r#""set_variable v{n},{{v}}","#));
    let set = format!(r#""set_variable v,{}","#, "x".repeat(MIB / 16));
    for (actions, words) in [
        (forever(r#""look""#), "64 MiB was narrated"),
        (forever(r#""say {@m}", "wait 0""#), "gave up after 64 MiB"),
        (forever(r#""dialog {@m}""#), "gave up after 64 MiB"),
        (
            format!("(parallel: [{}])", r#"["dialog {@m}"],"#.repeat(999)),
            "of dialogue",
        ),
        (
            each(0..20, |n| format!(r#""describe_room r{n},!{{@m}}","#)),
            "descriptions",
        ),
        (
            format!("(choice: [{}])", r#"(text: "{@m}"),"#.repeat(999)),
            "of dialogue",
        ),
        (set + &copies, "all variables together"),
    ] {
        assert_refused(&with_texts(&world, &actions), words);
    }
}

#[test]
fn a_reply_that_is_too_long_says_that_it_was_cut() {
    for (message, count, place, line) in [
        ("world.look.thing", 20, "b", "up"),
        ("list.separator", 2000, "player", "inventory"),
    ] {
        let items = each(0..count, |n| format!(r#""t{n}": (location: "{place}"),"#));
        let rooms = r#"{"a": (doors: {"up": "b"}), "b": ()}"#;
        let game = with_texts(&format!("(rooms: {rooms}, items: {{{items}}})"), "");
        let messages = format!(r#"(language: "en", messages: {{"{message}": "{{@m}}"}})"#);
        game.write("a.de.texts.ron", messages);
        let text = game.play().line(line).text;
        assert!(text.len() < 64 * MIB && text.ends_with("some is left out."));
    }
}

#[test]
fn a_message_quotes_only_the_start_of_a_huge_name() {
    let problems = running(&format!("{:?}", "é".repeat(MIB / 16))).check();
    assert!(problems[0].len() < 17_000 && problems[0].ends_with("é…"));
}

#[test]
#[ignore = "needs an optimised build"]
fn of_files() {
    assert_refused(
        &running(&"0,".repeat(6_000_000)),
        "more than 6000000 values",
    );
    assert_refused(
        &running(&"(),".repeat(3_000_000)),
        "more than 3000000 pairs",
    );
    for actions in [
        r#""look","#.repeat(3_000_000),
        format!("(parallel: [{}])", "[],".repeat(3_000_000)),
        format!(r#""say {}""#, "{a}".repeat(3_000_000)),
    ] {
        assert_refused(&running(&actions), "more than 3000000 parts");
    }
    let items = each(0..1_200_000, |n| format!(r#""{n}":(),"#));
    let world = format!(r#"(rooms: {{"a": ()}}, items: {{{items}}})"#);
    assert_refused(&GameFolder::new(&world, ""), "more than 2400000 rooms");
}

#[test]
#[ignore = "needs an optimised build"]
fn enter_events_that_multiply_end_at_the_step_limit() {
    let rooms = each(0..31, |n| format!(r#""r{n}": (),"#));
    let events = each(1..30, |n| {
        let twice = format!(r#""teleport r{}", "teleport r0","#, n + 1).repeat(2);
        format!(r#"(name: "on", room: "r{n}", trigger: Enter, actions: [{twice}]),"#)
    });
    let events = events + r#"(name: "a", actions: ["teleport r1"])"#;
    let game = GameFolder::new(&format!("(rooms: {{{rooms}}})"), &events);
    assert_refused(&game, "100000 steps");
}
