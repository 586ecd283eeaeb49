use std::{fs, path::Path};

use crate::{Ran, folder, wayfarer};

const GAME: &str = "game/main.game.ron";
const FILE: &str = "game/a.transcript";

fn test(folder: impl AsRef<Path>, more: &[&str]) -> Ran {
    wayfarer(folder, &[&["test", GAME], more].concat(), "")
}

fn on(command: &str, actions: &str) -> String {
    format!("(name: {command:?}, trigger: Command([{command:?}]), actions: [{actions}]),\n")
}

#[test]
fn both_endings_of_cloak_replay_and_run_every_event() {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
    let ran = wayfarer(root, &["test", "assets/cloak/main.game.ron"], "");
    assert_eq!(ran.status, 0, "{}", ran.out);
    assert!(ran.out.ends_with("2 passed, 0 failed; 7 of 7 events ran\n"));
}

#[test]
fn a_recording_replays_with_its_luck_its_start_and_text_that_looks_like_marks() {
    let marks = r##""say > a", "say # b", "say @seed 1", "say = won", "say \\c", "say d\n > e""##;
    let toss = r#"(if: ["chance 0.5"], then: ["say Heads."], else: ["say Tails."])"#;
    let folder = folder(&(on("recite", marks) + &on("toss", toss)));
    let args = ["play", GAME, "--start", "room_id2", "--record", FILE];
    let lines = format!("recite\n\n# x\n{0}restart\nyes\n{0}", "toss\n".repeat(20));
    assert_eq!(wayfarer(&folder, &args, lines).status, 0);
    let text = fs::read_to_string(folder.path().join(FILE)).unwrap();
    assert!(
        text.contains("> recite\n\\> a\n\\# b\n\\@seed 1\n\\= won\n"),
        "{text}"
    );
    let ran = test(&folder, &[]);
    assert_eq!(ran.status, 0, "{}", ran.out);

    assert_eq!(wayfarer(&folder, &args, "look").status, 1);
    assert_eq!(fs::read_to_string(folder.path().join(FILE)).unwrap(), text);
}

#[test]
fn blessing_fills_in_commands_and_keeps_comments_and_a_change_shows_at_its_line() {
    let folder = folder("");
    let file = folder.path().join(FILE);
    fs::write(&file, "# Top\n> south\n# Back\n>north\n# End").unwrap();
    assert_eq!(test(&folder, &[]).status, 1);
    assert_eq!(test(&folder, &["--bless"]).status, 0);
    let blessed = "# Top\n@format 1\n@seed 0\n@start room_id1\n\n\
        You're in the great room.\n= room room_id1, score 5\n\n\
        > south\nYou're in the small room.\n= room room_id2, score 10\n\n\
        # Back\n> north\nYou're in the great room.\n= room room_id1\n\n# End\n";
    assert_eq!(fs::read_to_string(&file).unwrap(), blessed);

    fs::write(&file, blessed.replace("small", "tiny")).unwrap();
    let ran = test(&folder, &[]);
    let diff = "a.transcript:10: the reply differs (- transcript, + game)\n    9   > south\n   \
        10 - You're in the tiny room.\n      + You're in the small room.\n";
    assert!(ran.status == 1 && ran.out.contains(diff), "{}", ran.out);
    test(&folder, &["--bless"]);
    assert_eq!(fs::read_to_string(&file).unwrap(), blessed);

    let windows = format!("\u{FEFF}{}", blessed.replace('\n', " \t\r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [utf16, windows.into_bytes()] {
        fs::write(&file, bytes).unwrap();
        assert_eq!(test(&folder, &[]).status, 0);
    }
}

#[test]
fn events_that_never_ran_are_listed_and_called_ones_ran() {
    let events = on("ring", r#""call answer""#) + &on("answer", "") + &on("knock", "");
    let folder = folder(&events);
    fs::write(folder.path().join(FILE), "> ring").unwrap();
    let out = test(&folder, &["--bless"]).out;
    assert!(
        out.contains("ran:\n  game/a.events.ron:4: knock\n\n"),
        "{out}"
    );
}

#[test]
fn what_is_broken_fails_and_is_not_blessed() {
    let hang = r#"(while: ["not variable_set x"], do: ["wait 100"])"#;
    let folder = folder(&(on("divide", r#""variable_math x,/,0""#) + &on("hang", hang)));
    let none = test(&folder, &[]);
    assert!(none.status == 1 && none.out.contains("--record"));
    for (text, complaint) in [
        ("> divide", "a.events.ron:2"),
        ("> hang", "gave up"),
        ("my notes", "not a transcript"),
        ("@format 2", "reads format 1"),
        ("@sead 2\n> n", "did you mean `seed`"),
        ("@seed -1", "whole number"),
        ("@seed 1\n@seed 2", "twice"),
        ("> n\n@seed 1", "above the first command"),
        ("\n@start attic", "a.transcript:2"),
    ] {
        fs::write(folder.path().join(FILE), text).unwrap();
        let ran = test(&folder, &[FILE, "--bless"]);
        assert!(
            ran.status == 1 && ran.out.contains(complaint),
            "{}",
            ran.out
        );
        assert_eq!(fs::read_to_string(folder.path().join(FILE)).unwrap(), text);
    }
}

#[test]
fn a_replay_has_saves_of_its_own() {
    use bevy_wayfarer::{game::SaveFolder, prelude::*, tools};

    let folder = folder("");
    let (file, saves) = (folder.path().join(FILE), folder.path().join("saves"));
    fs::write(&file, "> load a\n> save a\n> south\n> load a").unwrap();
    let setup = |app: &mut bevy::app::App| {
        let assets = bevy::asset::AssetPlugin {
            file_path: folder.path().to_string_lossy().into(),
            ..Default::default()
        };
        app.add_plugins((assets, WayfarerPlugins))
            .insert_resource(SaveFolder(saves.clone()))
            .load_game(GAME);
    };
    for mode in [tools::TestMode::Bless, tools::TestMode::Compare] {
        let report = tools::test(setup, &[&file], mode).unwrap();
        assert!(report.passed(), "{report}");
    }
    let text = fs::read_to_string(file).unwrap();
    assert!(text.ends_with("= room room_id1, score 5\n"), "{text}");
    assert!(!saves.exists());
}

#[test]
fn an_option_is_picked_by_its_text_wherever_it_stands() {
    let shop = |options: &[&str]| {
        let option = |text| format!(r#"(text: "{text}", then: ["say Sold: {text}"]),"#);
        let options: String = options.iter().map(option).collect();
        folder(&on("shop", &format!("(choice: [{options}])")))
    };
    let options = ["Tea, 2 G", "Tea", "1", "Iron sword, 50 G"];
    for options in [options, [options[3], options[1], options[0], options[2]]] {
        let folder = shop(&options);
        let file = folder.path().join(FILE);
        for (line, reply) in [
            ("@choose SWORD", "Sold: Iron sword, 50 G"),
            ("@choose tea", "Sold: Tea"),
            ("@choose 1", "Sold: 1"),
            ("> tea, 2 g", "Sold: Tea, 2 G"),
            ("> 1", &format!("Sold: {}", options[0])),
            ("> sword", "Choose by number, from 1 to 4."),
        ] {
            fs::write(&file, format!("> shop\n{line}")).unwrap();
            assert_eq!(test(&folder, &["--bless"]).status, 0);
            let text = fs::read_to_string(&file).unwrap();
            assert!(text.contains(&format!("\n{line}\n{reply}\n")), "{text}");
            assert_eq!(test(&folder, &[]).status, 0);
        }
    }

    let folder = shop(&options);
    for (text, complaint) in [
        ("> shop\n@choose axe", "option 4 is `Iron sword, 50 G`"),
        ("> shop\n@choose G", "several options"),
        ("@choose tea", "no choice is open"),
        ("> shop\n@choose", "the text of an option"),
    ] {
        fs::write(folder.path().join(FILE), text).unwrap();
        let ran = test(&folder, &["--bless"]);
        assert!(
            ran.status == 1 && ran.out.contains(complaint),
            "{}",
            ran.out
        );
        assert_eq!(fs::read_to_string(folder.path().join(FILE)).unwrap(), text);
    }
}
