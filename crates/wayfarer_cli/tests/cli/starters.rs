use std::fs;

use tempfile::TempDir;

use crate::wayfarer;

#[test]
fn each_new_game_checks_clean_and_is_won_by_its_transcript() {
    for args in [
        &["new", "Zoë's game"][..],
        &["new", "Zoë's game", "--tiles"],
        &["new", "Zoë's game", "--rpg"],
    ] {
        let folder = TempDir::new().unwrap();
        assert_eq!(wayfarer(&folder, args, "").status, 0);
        let folder = folder.path().join(args[1]);
        let run = |tool| wayfarer(&folder, &[tool, "main.game.ron"], "");
        assert_eq!(run("check").out, "0 errors, 0 warnings\n");
        let test = run("test");
        assert!(
            test.status == 0 && !test.out.contains("no transcript ran"),
            "{}",
            test.out
        );
        assert!(run("map").out.contains(">Zoë's game<"));
        let transcript = fs::read_to_string(folder.join("win.transcript")).unwrap();
        assert!(transcript.trim_end().ends_with(", won"));
    }
}

#[test]
fn nothing_is_written_if_any_file_is_in_the_way() {
    let folder = TempDir::new().unwrap();
    let mine = folder.path().join("win.transcript");
    fs::write(&mine, "mine").unwrap();
    let ran = wayfarer(&folder, &["new", "."], "");
    assert!(ran.status == 1 && ran.err.contains("win.transcript exists"));
    assert_eq!(fs::read_to_string(mine).unwrap(), "mine");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
#[cfg(unix)]
fn the_suggested_command_can_be_pasted_into_a_shell() {
    let folder = TempDir::new().unwrap();
    let said = wayfarer(&folder, &["new", "Zoë's game"], "").out;
    let pasted = "wayfarer play 'Zoë'\\''s game/main.game.ron'\n";
    assert!(said.ends_with(pasted), "{said}");
}

#[test]
fn no_tool_writes_by_way_of_a_missing_folder() {
    let folder = crate::folder(r#"(name: "a", actions: ["win"])"#);
    let mine = folder.path().join("game/win.transcript");
    std::fs::write(&mine, "mine").unwrap();
    for args in [
        &["new", "no/../game"][..],
        &["solve", "game", "--out", "no/../game"],
    ] {
        let ran = wayfarer(&folder, args, "");
        assert!(ran.err.contains("nothing was written"), "{}", ran.err);
        assert_eq!(std::fs::read_to_string(&mine).unwrap(), "mine");
    }
}
