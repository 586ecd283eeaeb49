//! `save`, `load`, `undo` and `restart` among other commands.

use crate::folder::*;

const ASK: &str = r#"(name: "ask", trigger: Command(["ask"]), actions: [(choice: [(text: "A", then: ["set_variable a"])])])"#;

#[test]
fn a_save_holds_what_came_before_it_on_its_line() {
    for line in [
        "take key. save My-Game. east",
        "take key then save My-Game then east",
        "take key and save My-Game and go east",
        "take key, SAVE My-Game, e.",
        "take key;save \"My-Game\";e",
    ] {
        let folder = GameFolder::new(WORLD, "");
        let mut play = folder.play();
        let reply = play.lines(&[line]);
        let expected = "You take the iron key.\nSaved as \"My-Game\".\nReeds.";
        assert!(reply.text.starts_with(expected), "{line}: {}", reply.text);
        let loaded = play.lines(&["load my-game"]);
        assert!(loaded.turn == 1 && loaded.inventory == ["coin", "key"]);
    }
}

#[test]
fn undo_load_and_restart_let_the_line_go_on() {
    let folder = GameFolder::new(WORLD, "");
    let mut play = folder.play();
    for (line, inventory) in [
        ("take key and undo and take lamp", &["coin", "lamp"][..]),
        ("save a. drop all", &[]),
        ("load a then take key", &["coin", "key", "lamp"]),
        ("undo. undo.", &[]),
        ("restart, take key", &["coin", "key"]),
    ] {
        assert_eq!(play.lines(&[line]).inventory, inventory, "{line}");
    }
}

#[test]
fn a_failure_drops_the_rest_of_the_line() {
    let folder = GameFolder::new(WORLD, "");
    let mut play = folder.play();
    play.lines(&["take key"]);
    for line in ["tkae lamp. undo", "load nothing. drop key", "save ../e"] {
        let reply = play.lines(&[line]);
        assert!(reply.turn == 1 && !reply.text.contains('\n'), "{reply:?}");
    }
}

#[test]
fn the_rest_of_the_line_waits_for_a_choice_or_a_question() {
    let folder = GameFolder::new(
        &WORLD.replace(r#""lamp": ("#, r#""lamp": (name: "brass key", "#),
        ASK,
    );
    let mut play = folder.play();
    assert_eq!(play.lines(&["ask. save a", "1"]).text, "Saved as \"a\".");
    assert!(play.lines(&["ask", "save b. 1"]).choices.is_empty());
    assert!(
        play.lines(&["take key. save c", "iron"])
            .text
            .ends_with("\"c\".")
    );
    assert_eq!(
        play.lines(&["ask. save d", "undo", "z"]).text,
        "Time passes."
    );
}

#[test]
fn names_and_phrases_keep_their_words() {
    let events = r#"(name: "a", trigger: Command(["ada, save me"]), actions: ["say No."])"#;
    let folder = GameFolder::new(
        &WORLD.replace(r#""lamp": ("#, r#""lamp": (name: "load", "#),
        events,
    );
    let mut play = folder.play();
    assert_eq!(play.lines(&["ada, save me"]).text, "No.");
    assert_eq!(play.lines(&["take key and load"]).inventory.len(), 3);
    let reply = play.lines(&["save salt and pepper"]);
    assert_eq!(reply.text, "Saved as \"salt and pepper\".");
}
