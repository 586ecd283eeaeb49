#[cfg(unix)]
use std::io::{BufRead, BufReader};

use super::*;

const GOAL: &str = r#"(name: "goal", room: "room_id2", trigger: Command(["bow"]), conditions: ["not variable_set rude"], actions: ["win"]),"#;
const BLUNDER: &str =
    r#"(name: "spit", trigger: Command(["spit"]), actions: ["set_variable rude"]),"#;

fn solve(folder: &TempDir, more: &[&str]) -> Ran {
    wayfarer(
        folder,
        &[&["solve", "game/main.game.ron"], more].concat(),
        "",
    )
}

#[test]
fn a_fair_game_exits_with_0() {
    let ran = solve(&folder(GOAL), &["--json", "--seed", "7"]);
    let [found] = &ran.objects()[..] else {
        panic!("{}", ran.out)
    };
    let fields = [
        "winnable",
        "solution",
        "dead_end",
        "needs_luck",
        "seed",
        "complete",
    ];
    assert_eq!(
        (
            ran.status,
            fields.iter().map(|field| found[field].clone()).collect()
        ),
        (0, json!([true, ["go south", "bow"], null, false, 7, true]))
    );
    assert!(found["states"].as_u64() >= Some(2));
}

#[test]
fn a_dead_end_exits_with_1_and_its_transcript_replays() {
    let folder = folder(&[GOAL, BLUNDER].concat());
    let ran = solve(&folder, &["--out", "game/transcripts"]);
    assert_eq!(ran.status, 1);
    assert!(
        ran.out
            .contains("A dead end\n  spit\n  Move 1, `spit`, seals it.\n"),
        "{}",
        ran.out
    );
    let tested = wayfarer(&folder, &["test", "game/main.game.ron"], "");
    assert!(tested.out.contains("2 passed, 0 failed"), "{}", tested.out);
}

#[test]
fn a_game_with_no_win_or_with_errors_exits_with_1() {
    let ran = solve(&folder(""), &["--json"]);
    assert_eq!((ran.status, ran.column("winnable")), (1, json!([false])));
    let ran = solve(&folder(r#"(name: "a", actions: ["wni"])"#), &["--json"]);
    assert_eq!((ran.status, &*ran.out), (1, ""));
    assert!(ran.err.contains("wni"));
}

/// Its two counters are compared with each other, so every pair of values is a state.
const ENDLESS: &str = r#"(name: "a", trigger: Command(["count"]), actions: ["variable_math a,+,1"]),
    (name: "b", conditions: ["variable_is a,<,b"], actions: ["win"])"#;

#[test]
fn a_limit_leaves_the_answer_unknown() {
    let ran = solve(&folder(ENDLESS), &["--json", "--max-states", "50"]);
    assert_eq!(
        (ran.status, ran.column("winnable"), ran.column("complete")),
        (0, json!([null]), json!([false]))
    );
}

#[test]
fn strict_exits_with_1_unless_the_search_is_complete() {
    let cut_short = solve(&folder(ENDLESS), &["--strict", "--max-states", "50"]);
    assert_eq!(cut_short.status, 1);
    assert!(cut_short.out.contains("Unknown whether it can be won"));
    assert_eq!(solve(&folder(GOAL), &["--strict"]).status, 0);
    let with_dead_end = folder(&[GOAL, BLUNDER].concat());
    assert_eq!(solve(&with_dead_end, &["--strict"]).status, 1);
}

#[test]
fn plain_finds_the_same_win_in_more_states() {
    let folder = folder(GOAL);
    // A plain search would count each turn until nightfall.
    let endless_day = TWO_ROOMS.replacen('{', r#"{"nighttime": null, "#, 1);
    fs::write(folder.path().join("game/a.world.json"), endless_day).unwrap();
    let [usual, plain] = [&["--json"][..], &["--json", "--plain"]]
        .map(|options| solve(&folder, options).objects().remove(0));
    assert_eq!(plain["reductions"], json!(["turns"]));
    assert_eq!(plain["solution"], usual["solution"]);
    assert!(plain["states"].as_u64() > usual["states"].as_u64());
}

#[test]
fn the_json_records_what_was_assumed() {
    let folder = folder(GOAL);
    assert_eq!(
        solve(&folder, &["--json"]).column("assumptions"),
        json!([[]])
    );
    let found = solve(&folder, &["--json", "--no-drops"])
        .objects()
        .remove(0);
    assert_eq!(found["assumptions"][0]["name"], "no-drops");
}

#[cfg(unix)]
#[test]
fn ctrl_c_after_some_progress_gives_what_was_found() {
    let folder = folder(ENDLESS);
    let mut child = Command::new(env!("CARGO_BIN_EXE_wayfarer"))
        .args([
            "solve",
            "game/main.game.ron",
            "--json",
            "--max-seconds",
            "600",
            "--threads",
            "1",
        ])
        .current_dir(&folder)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut progress = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(progress.next().unwrap().unwrap().ends_with("no win yet"));
    Command::new("sh")
        .args(["-c", &format!("kill -INT {}", child.id())])
        .status()
        .unwrap();
    let found: Value = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(found["unknown"], json!(["the search was interrupted"]));
}

#[test]
fn a_chapter_is_proved_from_a_save_to_a_goal() {
    let folder = folder(&[GOAL, BLUNDER].concat());
    let play = ["play", "game/main.game.ron", "--save-dir", "saves"];
    wayfarer(&folder, &play, "spit\nsave rude\n");
    let from = ["--json", "--from", "saves/rude.save.ron"];
    assert_eq!(solve(&folder, &from).column("winnable"), json!([false]));
    let ran = solve(
        &folder,
        &[&from[..], &["--goal", "in_room('room_id2')"]].concat(),
    );
    assert_eq!(
        (ran.status, ran.column("solution")),
        (0, json!([["go south"]]))
    );
}

#[test]
fn a_sealing_move_along_a_win_exits_with_1() {
    let folder = folder(&[GOAL, BLUNDER].concat());
    fs::write(folder.path().join("win.txt"), "s\nbow\n").unwrap();
    let ran = solve(&folder, &["--json", "--along", "win.txt"]);
    let sealing = json!([[{"command": "spit", "after": [0, 1]}]]);
    assert_eq!((ran.status, ran.column("sealing")), (1, sealing));
}
