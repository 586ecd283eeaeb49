//! What the player is told when light comes or goes.

use crate::{folder::*, solving::solver};

const DARK: &str = "It's pitch dark. You can't see a thing.";
const LIGHT: &str = "There is light to see by.";

/// The lamp is shut in the player's bag.
const CAVE: &str = r#"(nighttime: None,
    rooms: {"cave": (description: "Wet rock.", short_description: "Rock.", dark: true), "camp": ()},
    items: {"bag": (container: true, closed: true, location: "player"), "lamp": (location: "bag")})"#;

fn on_command(actions: &str) -> String {
    format!(r#"(name: "a", trigger: Command(["act"]), actions: [{actions}])"#)
}

#[test]
fn a_lid_hides_a_light_and_the_room_scores_once() {
    let mut play = GameFolder::new(CAVE, "").play();
    for (line, end) in [
        ("open bag", format!("{LIGHT}\nWet rock.")),
        ("close bag", format!("You close the bag.\n{DARK}")),
        ("open bag", format!("{LIGHT}\nRock.")),
        ("take lamp", "You take the lamp.".into()),
    ] {
        let reply = play.lines(&[line]);
        assert!(reply.text.ends_with(&end) && reply.score == 5, "{reply:?}");
    }
}

#[test]
fn a_scripts_change_is_told_after_its_own_words() {
    for action in [
        "set_light lamp,false",
        "move_item lamp,camp",
        "move_item bag,storage",
        "set_open bag,false",
    ] {
        let folder = GameFolder::new(CAVE, &on_command(&format!(r#""{action}", "say Click.""#)));
        let reply = folder.play().lines(&["open bag", "act"]);
        assert_eq!(reply.text, format!("Click.\n{DARK}"), "{action}");
    }
}

#[test]
fn nothing_is_told_twice_or_in_vain() {
    for (actions, text) in [
        (r#""set_dark cave,false", "look""#, "Wet rock."),
        (r#""set_dark cave,false", "set_dark cave,true""#, ""),
        (
            r#""set_dark cave,false", "dialog Flash.", "wait 1", "set_dark cave,true""#,
            "Flash.",
        ),
        (r#""set_dark camp,true", "set_light lamp,false""#, ""),
    ] {
        let reply = GameFolder::new(CAVE, &on_command(actions))
            .play()
            .lines(&["act"]);
        assert_eq!(reply.text, text, "{actions}");
    }
}

#[test]
fn an_event_sees_a_visit_by_light_before_the_prompt() {
    let events = r#"(name: "a", trigger: Turn, actions: ["set_dark cave,false"]),
        (name: "b", conditions: ["visited cave"], actions: ["win"])"#;
    let folder = GameFolder::new(CAVE, events);
    assert!(folder.play().lines(&["wait"]).outcome.is_some());
    let report = solver().solve(|app| folder.set_up(app)).unwrap();
    assert_eq!(report.winnable, Some(true), "{report}");
}

#[test]
fn dawn_shows_a_room_that_was_entered_by_night() {
    let world = r#"(nighttime: 1, night_length: 2,
        rooms: {"camp": (doors: {"north": "moor"}), "moor": (description: "Heather.")})"#;
    let mut play = GameFolder::new(world, "").play();
    assert_eq!(play.lines(&["z", "z", "north"]).score, 5);
    let reply = play.lines(&["z"]);
    assert_eq!(
        (&*reply.text, reply.score),
        ("Time passes.\nDawn breaks.\nHeather.", 10)
    );
    assert_eq!(
        play.lines(&["z", "z", "z"]).text,
        "Time passes.\nDawn breaks."
    );
}
