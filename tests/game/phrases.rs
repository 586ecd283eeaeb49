//! How the parser and the phrases of `Command` events get on.

use crate::{folder::*, solving::solver};

const WORKS: &str = r#"(nighttime: None,
    rooms: {"hall": (doors: {"north": "yard"}), "yard": (description: "A yard.", doors: {"south": "hall"})},
    items: {
        "red": (name: "red button", scenery: true, location: "hall"),
        "blue": (name: "blue button", scenery: true, location: "hall"),
        "grey": (name: "grey button", scenery: true, location: "hall"),
        "hat": (location: "hall"), "coin": (count: 5, location: "player"),
    },
    characters: {"mara": (name: "Mara", aliases: ["cook"], location: "hall")})"#;

/// A game with an event for each phrase, which says its position.
fn with_phrases(phrases: &[&str]) -> GameFolder {
    let event = |(at, phrase)| {
        format!(r#"(name: "e{at}", trigger: Command(["{phrase}"]), actions: ["say #{at}"]),"#)
    };
    let events: String = phrases.iter().enumerate().map(event).collect();
    GameFolder::new(WORKS, &events)
}

#[test]
fn a_phrase_is_not_split_at_its_own_breaks() {
    let folder = with_phrases(&[
        "mara, take hat",
        "take hat and go north",
        "knock. knock. wait",
        "duck then look",
        "mara, say *",
        "mara go north",
    ]);
    assert_eq!(folder.check(), [""; 0]);
    let mut play = folder.play();
    for (line, text) in [
        ("Mara, take the hat", "#0"),
        ("z. cook, take hat. z", "Time passes.\n#0\nTime passes."),
        ("take hat and go north", "#1"),
        ("knock. knock. wait. wait", "#2\nTime passes."),
        ("duck, then look", "#3"),
        ("mara, say hello. z", "#4\nTime passes."),
        ("mara, go north", "#5"),
    ] {
        assert_eq!(play.lines(&[line]).text, text, "{line}");
    }
}

#[test]
fn a_star_does_not_swallow_the_next_command() {
    let mut play = with_phrases(&["take *", "z z", "rub *"]).play();
    assert_eq!(play.lines(&["take hat and z"]).text, "#0\nTime passes.");
    assert_eq!(play.lines(&["z. z"]).turn, 4);
    assert_eq!(play.lines(&["rub hat, north"]).text, "#2\nA yard.");
}

#[test]
fn a_phrase_takes_counts_in_words_and_any_word_for_the_player() {
    let mut play = with_phrases(&["pay 2 coins", "flip coin", "drop three coins", "x me"]).play();
    let reply = play.lines(&["pay two coins. flip a coin. drop 3 coins. examine myself"]);
    assert_eq!(reply.text, "#0\n#1\n#2\n#3");
}

#[test]
fn a_command_asks_which_thing_is_meant() {
    let question = "Which do you mean, the red button or the blue button?";
    let folder = with_phrases(&[
        "press red button",
        "press blue button",
        "press *",
        "hold hat against red",
        "hold hat against blue",
        "open hat using red",
        "open hat using blue",
    ]);
    let mut play = folder.play();
    for (line, answer, text) in [
        ("press button", "blue", "#1"),
        ("press a button. z", "1", "#0\nTime passes."),
        ("hold hat against the button", "blue button", "#4"),
        ("open hat using button", "red", "#5"),
        ("press button", "press grey", "#2"),
    ] {
        let turn = play.lines(&["i"]).turn;
        let asked = play.lines(&[line]);
        assert_eq!((&*asked.text, asked.turn), (question, turn), "{line}");
        assert_eq!(play.lines(&["save q", "load q", answer]).text, text);
    }
}

#[test]
fn a_command_does_not_ask_where_the_answer_makes_no_difference() {
    for phrases in [
        &["press button", "press red button", "press blue button"][..],
        &["press blue button", "press *"],
    ] {
        let reply = with_phrases(phrases).play().lines(&["press button"]);
        assert_eq!(reply.text, "#0");
    }
}

#[test]
fn the_solver_answers_a_commands_question() {
    let folder = GameFolder::new(
        WORKS,
        r#"(name: "trap", trigger: Command(["press red button"]), actions: ["lose"]),
           (name: "gate", trigger: Command(["press button"]), actions: ["win"])"#,
    );
    let report = solver().solve(|app| folder.set_up(app)).unwrap();
    assert_eq!(report.winnable, Some(true), "{report}");
}

#[test]
fn each_thing_of_a_long_list_meets_its_own_phrase() {
    let item = |at| format!(r#""i{at}": (name: "dull ball {at}", location: "hall"),"#);
    let items: String = (0..60).map(item).collect();
    let phrases = [
        "take i7",
        "get ball 31",
        "pick dull ball 59 up",
        "take 3 from *",
    ];
    let folder = with_phrases(&phrases);
    folder.write(
        "a.world.ron",
        format!(r#"(rooms: {{"hall": ()}}, items: {{{items}}})"#),
    );
    let reply = folder.play().lines(&["take all"]);
    assert!(reply.text.starts_with("#0\n#1\n#2\nYou take"), "{reply:?}");
    assert_eq!((reply.inventory.len(), reply.turn), (57, 1));
}

#[test]
fn a_phrase_takes_its_count_however_that_is_worded() {
    let folder = with_phrases(&["drop 3 coins", "pay 2 coins"]);
    for (line, text) in [
        ("drop 3 coin", "#0"),
        ("drop 3 of the coins", "#0"),
        ("x coins. drop three of them", "#0"),
        ("drop all coins but 2", "#0"),
        ("take hat. drop 3 coins and hat", "#0\nYou drop the hat."),
        ("x coins. pay 2 of them", "#1"),
        ("drop 2 coins", "You drop 2 coins."),
    ] {
        let reply = folder.play().lines(&[line]);
        assert!(reply.text.ends_with(text), "{line}: {reply:?}");
    }
}

#[test]
fn and_separates_commands_that_only_phrases_know() {
    let folder = with_phrases(&[
        "knock",
        "ring bell",
        "eat *",
        "hat",
        "rub red button",
        "rub blue button",
    ]);
    for (line, text) in [
        ("ring bell and knock", "#1\n#0"),
        ("knock, knock, ring bell", "#0\n#0\n#1"),
        ("take hat and knock", "You take the hat.\n#0"),
        ("eat hat and knock", "#2\n#0"),
        ("eat hat and coins", "#2"),
        (
            "rub red button and blue button",
            "#4\n\"blue button\" isn't a command here. Type \"help\" for some that are.",
        ),
    ] {
        assert_eq!(folder.play().lines(&[line]).text, text, "{line}");
    }
    let reply = folder.play().lines(&["take hat. drop coins and hat"]);
    assert!(reply.inventory.is_empty(), "{reply:?}");
}

#[test]
fn the_accents_of_a_phrase_may_be_left_out() {
    let mut play = with_phrases(&["say sésame", "say où", "say ou"]).play();
    let reply = play.lines(&["say sesame. say sésame. say où. say ou"]);
    assert_eq!(reply.text, "#0\n#0\n#1\n#2");
}
