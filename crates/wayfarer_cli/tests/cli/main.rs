//! The command line, run as a user runs it.

mod import;
mod maps;
mod packing;
mod solving;
mod starters;
mod text;
mod transcripts;
mod tutorial;
mod unix;

use std::{
    fs,
    io::Write,
    path::Path,
    process::{Command, Stdio},
};

use serde_json::{Value, json};
use tempfile::TempDir;

const TWO_ROOMS: &str = r#"{"rooms": {"room_id1": {"descript": "You're in the great room.", "doors": {"south": "room_id2"}}, "room_id2": {"descript": "You're in the small room.", "doors": {"north": "room_id1"}}}}"#;

struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Ran {
    fn objects(&self) -> Vec<Value> {
        self.out
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    fn column(&self, field: &str) -> Value {
        self.objects()
            .iter()
            .map(|object| object[field].clone())
            .collect()
    }
}

fn wayfarer(folder: impl AsRef<Path>, args: &[&str], input: impl AsRef<[u8]>) -> Ran {
    let mut child = Command::new(env!("CARGO_BIN_EXE_wayfarer"))
        .args(args)
        .current_dir(&folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // A command that reads nothing may have ended already.
    child.stdin.take().unwrap().write_all(input.as_ref()).ok();
    let output = child.wait_with_output().unwrap();
    Ran {
        status: output.status.code().unwrap(),
        out: String::from_utf8(output.stdout).unwrap(),
        err: String::from_utf8(output.stderr).unwrap(),
    }
}

/// A folder with `two.json`, and a game of that world and these events under `game/`.
fn folder(events: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("game")).unwrap();
    for (name, text) in [
        ("two.json", TWO_ROOMS),
        ("game/a.world.json", TWO_ROOMS),
        ("game/a.events.ron", &format!("(events: [\n{events}])")),
        (
            "game/main.game.ron",
            r#"(title: "Two", files: ["a.world.json", "a.events.ron"])"#,
        ),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

#[test]
fn a_lone_world_at_any_path_can_be_walked_both_ways() {
    let folder = folder("");
    let absolute = folder.path().join("two.json");
    for path in ["../two.json", absolute.to_str().unwrap()] {
        let ran = wayfarer(
            folder.path().join("game"),
            &["play", path, "--json"],
            "south\nnorth\n",
        );
        assert_eq!(
            (ran.status, ran.column("room")),
            (0, json!(["room_id1", "room_id2", "room_id1"])),
            "{}",
            ran.err
        );
    }
}

#[test]
fn a_textgame_trace_replays() {
    let traces = Path::new(env!("CARGO_MANIFEST_DIR")).join("../wayfarer_world/tests/textgame");
    let trace = fs::read_to_string(traces.join("01.trace.jsonl")).unwrap();
    let steps: Vec<Value> = trace
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let commands: String = steps
        .iter()
        .map(|step| format!("{}\n", step["command"].as_str().unwrap()))
        .collect();
    let replies = wayfarer(traces, &["play", "01.world.json", "--json"], commands).objects();
    assert_eq!(replies.len(), steps.len() + 1);
    for (step, reply) in steps.iter().zip(&replies[1..]) {
        for field in [
            "room",
            "turn",
            "score",
            "daytime",
            "alive",
            "inventory",
            "monsters",
        ] {
            assert_eq!(reply[field], step[field], "{field} after {step}");
        }
    }
}

const ASK: &str = r#"(name: "ask", trigger: Command(["ask"]), actions: [
    "dialog Well?", "set_variable n,1.5", (choice: [(text: "Roll", then: ["random_integer n,1,1000000", "win"]), (text: "Fail", then: ["variable_math n,/,0"])]),
])"#;

#[test]
fn play_prints_one_object_for_the_opening_and_one_for_each_line() {
    let ran = wayfarer(
        folder(ASK),
        &["play", "game/main.game.ron", "--json"],
        b"\xEF\xBB\xBFask\r\n\n\xFF\n2",
    );
    assert_eq!(ran.column("turn"), json!([0, 0, 0, 0, 1]));
    assert_eq!(
        ran.objects()[1],
        json!({
            "text": "Well?", "room": "room_id1", "turn": 0, "score": 5, "daytime": "day", "alive": true, "outcome": null,
            "inventory": [], "monsters": [], "variables": {"n": 1.5}, "choices": ["Roll", "Fail"],
        })
    );
    assert!(
        ran.status == 0
            && ran.err.contains("division by zero")
            && ran.err.contains("game/a.events.ron:3:"),
        "{}",
        ran.err
    );
}

#[test]
fn play_takes_a_start_a_seed_and_a_save_folder() {
    let folder = folder(ASK);
    let play = |seed, input| {
        let args = [
            "play",
            "game/main.game.ron",
            "--json",
            "--start",
            "ROOM_ID2",
            "--seed",
            seed,
            "--save-dir",
            "my saves",
        ];
        wayfarer(&folder, &args, input).objects().pop().unwrap()
    };
    let won = play("0", "ask\nsave here\n1\n");
    assert_eq!(
        (&won["room"], &won["outcome"]),
        (&json!("room_id2"), &json!("won"))
    );
    assert_eq!(play("0", "ask\n1\n"), won);
    assert_ne!(play("1", "ask\n1\n"), won);
    assert_eq!(play("1", "load here\n1\n"), won);
    assert!(folder.path().join("my saves/here.save.ron").is_file());
}

#[test]
fn text_is_numbered_and_cannot_command_the_terminal() {
    let events =
        r#"(name: "a", actions: ["say \u{1b}[2Jboo", (choice: [(text: "One"), (text: "Two")])])"#;
    let ran = wayfarer(folder(events), &["play", "game/main.game.ron"], "");
    assert_eq!(
        ran.out,
        "You're in the great room.\n\u{FFFD}[2Jboo\n  1. One\n  2. Two\n"
    );
}

#[test]
fn check_reports_file_line_and_column() {
    let folder = folder(r#"(name: "a", actions: ["teleport room_id3", "wait -1"])"#);
    let ran = wayfarer(&folder, &["check", "game/main.game.ron", "--json"], "");
    assert_eq!(
        (ran.status, ran.column("severity")),
        (1, json!(["error", "warning"]))
    );
    assert_eq!(
        ran.objects()[0],
        json!({
            "severity": "error", "code": "unknown-room", "file": "game/a.events.ron", "line": 2, "column": 33,
            "message": "there is no room `room_id3`; did you mean `room_id1`?; expected `teleport room, x:int?, y:int?`",
        })
    );
    assert!(
        wayfarer(&folder, &["check", "game/main.game.ron"], "")
            .out
            .ends_with("1 error, 1 warning\n")
    );

    let played = wayfarer(&folder, &["play", "game/main.game.ron", "--json"], "look\n");
    assert!(
        played.status == 1 && played.out.is_empty() && played.err.contains("^^^^^^^^"),
        "{}",
        played.err
    );
}

#[test]
fn the_exit_status_tells_fine_from_faulty_from_misused() {
    let folder = folder(r#"(name: "a", actions: ["wait -1"])"#);
    for (args, status) in [
        (&["check", "game/main.game.ron"][..], 0),
        (&["check", "nope.game.ron"], 1),
        (&["check", "game"], 0),
        (&["check", "."], 1),
        (&["check", "game/a.events.ron"], 1),
        (&["play", "two.json", "--start", "nowhere"], 1),
        (&["check"], 2),
        (&["play", "two.json", "--seed", "many"], 2),
        (&["dance"], 2),
    ] {
        assert_eq!(wayfarer(&folder, args, "").status, status, "{args:?}");
    }
    assert_eq!(
        wayfarer(&folder, &["check", "two.json", "--json"], "").out,
        ""
    );
}

#[test]
fn play_takes_a_language() {
    let folder = folder(r#"(name: "greet", actions: ["say {@hello}"])"#);
    for (name, text) in [
        (
            "main.game.ron",
            r#"(files: ["a.world.json", "a.events.ron", "en.texts.ron", "de.texts.json"])"#,
        ),
        (
            "en.texts.ron",
            r#"(language: "en", texts: {"hello": "Hello."})"#,
        ),
        (
            "de.texts.json",
            r#"{"language": "de", "texts": {"hello": "Hallo."}}"#,
        ),
    ] {
        fs::write(folder.path().join("game").join(name), text).unwrap();
    }
    let play = |args: &[&str]| {
        wayfarer(
            &folder,
            &[&["play", "game/main.game.ron"], args].concat(),
            "",
        )
    };
    assert!(play(&[]).out.contains("Hello."));
    assert!(play(&["--language", "de"]).out.contains("Hallo."));
    let refused = play(&["--language", "fr"]);
    assert_eq!(refused.status, 1);
    assert!(refused.err.contains("no language `fr`; it has `en`, `de`"));
}
