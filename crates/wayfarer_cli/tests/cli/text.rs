//! Text as people save it goes in, and comes out as nothing but text.

use std::fs;

use serde_json::json;

use crate::{folder, wayfarer};

fn as_people_save(text: &str) -> [Vec<u8>; 4] {
    let windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    [
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into_bytes(),
        text.replace('\n', "\r").into_bytes(),
    ]
}

#[test]
fn piped_lines_read_alike_however_they_were_saved() {
    let folder = folder("");
    let play = |input: &[u8]| wayfarer(&folder, &["play", "two.json"], input).out;
    let lines = "south\n\nx épée 𠀀\nnorth";
    let clean = play(lines.as_bytes());
    assert_eq!(clean.matches("\n> ").count(), 4, "{clean}");
    for input in as_people_save(lines) {
        assert_eq!(play(&input), clean);
    }
}

#[test]
fn no_part_of_an_overlong_piped_line_is_obeyed() {
    let input = format!("south{}south\nlook\n", " ".repeat(100_000));
    let ran = wayfarer(folder(""), &["play", "two.json", "--json"], input);
    assert_eq!(ran.column("text")[1], "That line is too long.");
    assert_eq!(ran.column("room"), json!(vec!["room_id1"; 3]));
}

#[test]
fn a_game_from_windows_wins_in_a_folder_of_any_name() {
    let (home, name) = (folder(""), "Mes jeux/Été à la mer #2 (100%)");
    wayfarer(&home, &["new", name, "--tiles"], "");
    let files = [
        "main.game.ron",
        "main.world.ron",
        "main.events.ron",
        "maps/garden.tmx",
        "maps/tiles.tsx",
        "win.transcript",
    ];
    for (file, way) in files.into_iter().zip((0..4).cycle()) {
        let path = home.path().join(name).join(file);
        let text = (fs::read_to_string(&path).unwrap())
            .replace("\"maps/", r#""maps\\"#)
            .replace("source=\"tiles", r#"source="..\maps\tiles"#);
        fs::write(path, &as_people_save(&text)[way]).unwrap();
    }
    assert_eq!(
        wayfarer(&home, &["check", name], "").out,
        "0 errors, 0 warnings\n"
    );
    let ran = wayfarer(&home, &["test", name], "");
    assert!(ran.out.contains("1 passed, 0 failed"), "{}", ran.out);
}

#[test]
fn an_accent_is_the_same_however_it_is_composed() {
    let folder = folder("");
    let world = r#"(rooms: {"a": (description: "A.")}, items: {"épée": (location: "a")})"#;
    fs::write(folder.path().join("a.world.ron"), world).unwrap();
    let args = ["play", "a.world.ron", "--json", "--save-dir", "saves"];
    let ran = wayfarer(&folder, &args, "take e\u{301}pe\u{301}e\nsave été\n");
    assert_eq!(ran.column("inventory")[1], json!(["épée"]));

    let saves = folder.path().join("saves");
    let renamed = saves.join("Mon E\u{301}te\u{301}.Save.ron");
    fs::rename(saves.join("été.save.ron"), renamed).unwrap();
    let ran = wayfarer(&folder, &args, "load mon été\nsave mon été\n");
    assert_eq!(ran.column("inventory")[1], json!(["épée"]));
    assert_eq!(fs::read_dir(saves).unwrap().count(), 1);
}

#[test]
fn no_output_can_command_a_terminal_or_split_a_line_of_json() {
    let odd = "a\u{1b}[2J\u{9b}2J\u{7f}\u{85}\u{2028}z";
    let folder = folder(&format!(
        r#"(name: "{odd}", actions: ["set_variable v,{odd}", (choice: [(text: "{odd}", then: ["win {odd}"])])]),
           (name: "{odd}2", trigger: Called)"#
    ));
    let transcript = folder.path().join(format!("game/{odd}.transcript"));
    fs::write(transcript, format!("> {odd}\n{odd}")).unwrap();
    let broken = folder.path().join(format!("game/{odd}2.transcript"));
    fs::write(broken, format!("@{odd}")).unwrap();
    let nowhere = format!("{odd}/map.svg");
    for args in [
        &["check", "game"][..],
        &["check", "game", "--json"],
        &["play", "game"],
        &["play", "game", "--json"],
        &["play", "game", "--start", odd],
        &["test", "game"],
        &["solve", "game", "--json"],
        &["map", "game", "--out", &nowhere],
        &["solve", "game", "--out", odd],
        &["new", odd],
    ] {
        let ran = wayfarer(&folder, args, format!("{odd}\n1\n"));
        let all = format!("{}{}", ran.out, ran.err);
        assert!(all.to_lowercase().contains("[2j"), "{args:?}: {all}");
        assert!(
            !all.contains(|c: char| c.is_control() && c != '\n'),
            "{all:?}"
        );
        assert!(!(args.contains(&"--json") && ran.out.contains('\u{2028}')));
    }
    let ran = wayfarer(&folder, &["play", "game", "--json"], "");
    assert_eq!(ran.column("choices"), json!([[odd]]));
}
