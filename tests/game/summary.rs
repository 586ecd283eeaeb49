//! What is recorded of a game's scripts as they load.

use std::time::Duration;

use bevy_wayfarer::{
    events::summary::{Origin, Role},
    prelude::*,
};

use crate::folder::{GameFolder, WORLD};

#[test]
fn each_line_is_recorded_with_what_it_mentions() {
    let folder = GameFolder::new(
        WORLD,
        r#"(name: "a", room: "quay", once: true, trigger: Command(["wave", "hail"]),
            conditions: ["not variable_set mood,glad"],
            actions: [
                "set_variable mood,glad", "copy_variable b,c", "variable_math n,+,step",
                (choice: [(text: "Pay {price}", if: ["has_item key"], then: ["move_item key,storage"])]),
                "open_door quay,north", "teleport bank", "call b", "duel",
            ]),
        (name: "b", actions: ["clear_variable mood", "set_random_variable die,1,2"])"#,
    );
    folder.write(
        "main.game.ron",
        r#"(files: ["a.world.ron", "a.events.ron"], external: (actions: {"duel": (sets: ["won"])}))"#,
    );
    let app = folder.app(Duration::from_millis(10));
    let summary = app.world().resource::<EventEngine>().summary();

    let lines: Vec<_> = (summary.lines())
        .map(|(_, line)| {
            let mentions: Vec<_> = line.mentions().collect();
            format!("{:?} {} {mentions:?}", line.role, line.word).replace('"', "")
        })
        .collect();
    assert_eq!(
        lines,
        [
            "Trigger command []",
            "Condition variable_set [Reads(mood), Tests(mood, Text(glad))]",
            "Action set_variable [Sets(mood, Text(glad))]",
            "Action copy_variable [Writes(b), Reads(c)]",
            "Action variable_math [Writes(n), Reads(step), Reads(n)]",
            "Option  [Reads(price)]",
            "Test has_item [Thing(key)]",
            "Action move_item [Thing(key), Thing(storage), Moves(key, Some(storage))]",
            "Action open_door [Room(quay), Opens(quay, Some(north))]",
            "Action teleport [Room(bank), Teleports(bank, None)]",
            "Action call [Event(EventKey { room: None, name: b }), Starts(EventKey { room: None, name: b })]",
            "Action duel [Writes(won)]",
            "Trigger rising []",
            "Action clear_variable [Clears(mood)]",
            "Action set_random_variable [Sets(die, Int(1)), Sets(die, Int(2))]",
        ]
    );
    let first = &summary.events[0];
    assert!(first.once && first.lines[1].negated && first.lines[7].in_block);
    assert_eq!(*first.trigger_args, ["wave".into(), "hail".into()]);
    assert_eq!(
        first.lines_of(Role::Action).last().unwrap().origin,
        Origin::External
    );
    assert_eq!(
        first.lines[1].notes()[1].place().to_string(),
        "a.events.ron:2:49"
    );
}

#[test]
fn a_cosmetic_action_is_marked_and_cannot_set_variables() {
    let folder = GameFolder::new(WORLD, r#"(name: "a", actions: ["sparkle size"])"#);
    let declare = |external: &str| {
        let game = format!(r#"(files: ["a.world.ron", "a.events.ron"], external: ({external}))"#);
        folder.write("main.game.ron", game);
    };
    declare(r#"actions: {"sparkle": (params: ["size:variable"], cosmetic: true)}"#);
    let app = folder.app(Duration::from_millis(10));
    let line = &app.world().resource::<EventEngine>().summary().events[0].lines[1];
    assert_eq!(line.origin, Origin::Cosmetic);
    assert!(line.mentions().all(|it| it.written().is_none()));

    declare(
        r#"actions: {"sparkle": (params: ["size:text"], sets: ["a"], cosmetic: true)},
        conditions: {"shiny": (cosmetic: true)}"#,
    );
    assert_eq!(
        folder.check(),
        [
            "main.game.ron:1: an action that sets variables is not cosmetic",
            "main.game.ron:2: only an action can be cosmetic",
        ]
    );
}
