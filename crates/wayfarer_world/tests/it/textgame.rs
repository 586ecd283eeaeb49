//! Generated worlds, each with the state that davekch/textgame 0.2 reached after every command.

use std::fs;

use serde_json::{Value, json};
use wayfarer_core::document::Document;
use wayfarer_world::prelude::*;

use crate::support::*;

fn replay(number: u32) {
    let path = format!("{}/tests/textgame/{number:02}", env!("CARGO_MANIFEST_DIR"));
    let read = |kind| fs::read_to_string(format!("{path}.{kind}")).unwrap();
    let mut game = Game::start(app(), Document::parse("world.json", read("world.json")));
    let trace = read("trace.jsonl");
    assert!(trace.lines().count() > 1);
    for (step, line) in trace.lines().enumerate() {
        let expected: Value = serde_json::from_str(line).unwrap();
        let said = game.play(expected["command"].as_str().unwrap());
        let reached = json!({
            "command": expected["command"],
            "room": game.room(),
            "turn": game.turn(),
            "score": game.score(),
            "daytime": rules::daytime(game.world()),
            "alive": game.alive(),
            "inventory": game.inventory(),
            "monsters": game.monsters(),
        });
        assert_eq!(
            reached,
            expected,
            "trace {number}, line {}: {said}",
            step + 1
        );
    }
}

#[test]
fn all_24_traces_agree_at_every_step() {
    (1..=24).for_each(replay);
}

#[test]
fn two_rooms_in_json_can_be_walked_both_ways() {
    let json = r#"{"rooms": {"room_id1": {"descript": "You're in the great room.", "doors": {"south": "room_id2"}},
        "room_id2": {"descript": "You're in the small room.", "doors": {"north": "room_id1"}}}}"#;
    let mut game = Game::start(app(), Document::parse("two.json", json));
    game.expect(&[
        ("go south", "You're in the small room."),
        ("go north", "You're in the great room."),
    ]);
}

#[test]
fn every_textgame_spelling_is_read() {
    let json = r#"{"nighttime": null,
        "rooms": {
            "Great Hall": {"descript": "Long.", "sdescript": "Short.", "value": 3, "sound": "Hum.",
                "dark": {"now": false, "always": false}, "hint": "Up.", "hint_value": 1,
                "errors": {"West": "No."}, "doors": {"UP": "great hall"}, "hiddendoors": {"down": "great hall"},
                "locked": {"up": {"closed": false, "key": null}}, "dir_descriptions": {"up": "Round."}}},
        "items": {"pin": {"description": "A pin.", "name": "pin", "ID": "pin", "takable": true, "value": 9,
            "key": null, "initlocation": "GREAT HALL"}, "spare": {"initlocation": ""}},
        "monsters": {"imp": {"description": "An imp.", "name": "imp", "ID": "imp", "takable": false,
            "deaddescript": "Gone.", "initlocation": "great hall", "strength": 1, "spawns_in": [],
            "spawns_at": "NIGHT", "spawn_prob": 0, "ignoretext": "It yawns.",
            "status": {"alive": true, "active": false, "fighting": false, "trap": false,
                "singleencounter": false, "harmless": true}}}}"#;
    let mut game = Game::start(app(), Document::parse("all.json", json));
    game.expect(&[
        ("listen", "Hum."),
        ("west", "No."),
        ("attack imp", "It yawns."),
        ("take pin", "You take the pin."),
        ("up", "Round.\nShort.\nAn imp."),
    ]);
    game.play("hint. yes");
    assert_eq!(
        (game.score(), game.place_of("spare")),
        (2, "storage".into())
    );
}
