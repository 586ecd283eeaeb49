use wayfarer_core::{Diagnostics, document::Document};
use wayfarer_world::{internal::stage, prelude::*};

use crate::support::*;

fn check(documents: &[Document<WorldFile>]) -> Diagnostics {
    let (mut app, mut problems) = (app(), Diagnostics::default());
    stage(app.world_mut(), documents, &mut problems).discard(app.world_mut());
    problems.sort();
    problems
}

/// Each faulty line ends in `// code: part of the message`, and no other line has a problem.
#[track_caller]
fn expect_marked_problems(ron: &str) {
    let marked = (1..)
        .zip(ron.lines())
        .filter_map(|(number, line)| Some((number, line.split_once("// ")?.1)));
    let marked: Vec<_> = marked.collect();
    let problems = check(&[document(ron)]);
    assert_eq!(problems.len(), marked.len(), "{problems}");
    for (problem, (line, mark)) in problems.iter().zip(marked) {
        let (code, words) = mark.split_once(": ").unwrap();
        assert_eq!(
            (problem.place.file(), problem.place.line(), problem.code),
            (Some("test.world.ron"), line, code),
            "{problem}"
        );
        assert!(problem.summary().contains(words), "{problem}");
    }
}

#[test]
fn every_fault_is_reported_at_its_line() {
    expect_marked_problems(
        r#"(
        directions: ["?"], // bad-value: a word
        night_length: 0, // bad-value: found `0`
        rooms: {
            "hall": (
                doors: {
                    "north": "celar", // unknown-room: did you mean `cellar`
                    "nroth": "cellar", // unknown-direction: did you mean `north`
                    "down": "storage", // bad-value: storage
                    "up": "box", // unknown-room: there is the item `box`
                },
                hiddendoors: {"east": "void"}, // unknown-room: `void`
                locked: {"west": (key: 1)}, // unknown-door: no door `west`
                errors: {"left": "No."}, // unknown-direction: `left`
            ),
            "cellar": (descripton: "Damp."), // unknown-field: did you mean `description`
            "HALL": (), // repeated: twice
            "storage": (), // bad-value: reserved
            "vault": (doors: {"up": "hall"}, locked: {"up": (locked: true)}), // unknown-field: `locked`
        },
        items: {
            "box": (container: true, location: "crate"), // bad-value: inside itself
            "crate": (container: true, location: "box"),
            "bag": (container: true, location: "bag"), // bad-value: inside itself
            "pin": (initlocation: "hal"), // unknown-room: did you mean `hall`
            "tack": (location: "pin"), // bad-value: cannot hold
            "hat": (worn: true, location: "hall"), // bad-value: worn
            "jar": (closed: true), // bad-value: container
            "pile": (stack: "pin"), // bad-value: needs a `count`
            "player": (), // bad-value: reserved
        },
        weapons: {"pin": ()}, // repeated: test.world.ron:25
        monsters: {
            "rat": (spawn_prob: 1.5), // bad-value: from 0 to 1
            "bat": (spawn_prob: -0.1), // bad-value: from 0 to 1
            "cat": (spawn_prob: NaN), // bad-value: from 0 to 1
            "owl": (spawns_at: "dusk"), // bad-value: `day`, `night` or `always`
            "elk": (location: "box"), // bad-value: only be in a room
        },
    )"#,
    );
}

#[test]
fn files_must_agree_with_each_other() {
    let first = Document::parse("a.world.ron", r#"(nighttime: 5, rooms: {"hall": ()})"#);
    let second = Document::parse(
        "b.world.json",
        "{\"nighttime\": null,\n\"rooms\": {\"Hall\": {}}}",
    );
    let problems = check(&[first, second]);
    let found: Vec<_> = problems
        .iter()
        .map(|it| format!("{}: {}", it.place, it.summary()))
        .collect();
    assert_eq!(
        found,
        [
            "b.world.json:1:15: `nighttime` has another value in a.world.ron:1:13",
            "b.world.json:2:11: the id `hall` is taken; it is also in a.world.ron:1:24",
        ]
    );
}

#[test]
fn a_file_that_cannot_be_read_causes_no_unknown_ids_in_others() {
    let sound =
        document(r#"(rooms: {"a": (doors: {"aloft": "b"})}, items: {"pin": (location: "b")})"#);
    let problems = check(&[sound, document(r#"(directions: ["aloft"], rooms: {"b": ("#)]);
    assert_eq!(
        problems.iter().map(|it| it.code).collect::<Vec<_>>(),
        ["syntax"]
    );
}

#[test]
fn a_lone_world_needs_a_room() {
    assert_eq!(
        Game::new(MANOR).reload("()").unwrap_err()[0].code,
        "missing-field"
    );
}

#[test]
fn a_world_with_errors_is_never_committed() {
    let mut game = Game::new(MANOR);
    let broken = WorldFile::default().room("a", RoomDef::new("").door("up", "sky"));
    let staged = stage(
        game.world_mut(),
        &[broken.into()],
        &mut Diagnostics::default(),
    );
    assert!(staged.commit(game.world_mut()).has_errors());
    assert_eq!(game.room(), "hall");
}

#[test]
fn deep_nesting_overflows_no_stack() {
    const DEPTH: usize = 20_000;
    let nest = |world: WorldFile, depth: usize| {
        let holder = depth
            .checked_sub(1)
            .map_or("player".into(), |outer| format!("box {outer}"));
        world.item(
            format!("box {depth}"),
            ItemDef::default().with(|it| it.container = true).at(holder),
        )
    };
    let world = (0..DEPTH).fold(WorldFile::default().room("a", RoomDef::default()), nest);
    assert_eq!(Game::start(app(), world).play("i").lines().count(), DEPTH);
}
