//! What is recorded of a game's scripts as they load.

use std::{ops::Range, time::Duration};

use bevy_wayfarer::{
    core::footprint::{Aspect, Cause, Effect, Test},
    events::summary::{BlockKind, Origin, Role},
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
        first.lines[1].located_mentions()[1].place().to_string(),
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

#[test]
fn blocks_nest_and_their_tests_guard_what_is_in_them() {
    let folder = GameFolder::new(
        WORLD,
        r#"(name: "a", trigger: Called, conditions: ["in_room quay", "not has_item hat"], actions: [
            (if: ["has_item key"],
             then: [(choice: [(text: "Go", if: ["visited bank"], then: ["win"])])],
             else: [(while: ["monster_alive rat"], do: ["wait 1"])]),
            (parallel: [["look"], ["pass_turn"]]),
            "lose",
        ])"#,
    );
    let app = folder.app(Duration::from_millis(10));
    let event = &app.world().resource::<EventEngine>().summary().events[0];

    let words = |lines: Range<usize>| {
        Vec::from_iter(event.lines[lines].iter().map(|line| line.word.as_str())).join(" ")
    };
    let blocks: Vec<_> = (event.blocks.iter())
        .map(|it| (it.kind, it.parent, words(it.tests.clone())))
        .collect();
    assert_eq!(
        blocks,
        [
            (BlockKind::Then, None, "has_item".into()),
            (BlockKind::Option, Some(0), "visited".into()),
            (BlockKind::Else, None, "has_item".into()),
            (BlockKind::Loop, Some(2), "monster_alive".into()),
            (BlockKind::Branch, None, String::new()),
            (BlockKind::Branch, None, String::new()),
        ]
    );
    assert_eq!(words(event.blocks[2].lines.clone()), "monster_alive wait");

    let guards = |word: &str| {
        let line = event.lines.iter().find(|line| line.word == word).unwrap();
        Vec::from_iter(event.guards(line).cloned())
    };
    let on_quay = Test::InRoom("quay".into());
    assert_eq!(
        guards("win"),
        [
            Test::Visited("bank".into()),
            Test::HasItem("key".into()),
            on_quay.clone()
        ]
    );
    assert_eq!(guards("wait"), [Test::Alive("rat".into()), on_quay.clone()]);
    assert_eq!(guards("lose"), [on_quay]);
}

#[test]
fn each_line_has_the_footprint_of_its_word_and_parameters() {
    let folder = GameFolder::new(
        WORLD,
        r#"(name: "a", trigger: Command(["wave"]), conditions: ["has_item key"],
            actions: ["variable_math waves,+,1", "wait {pause}", "duel"])"#,
    );
    folder.write(
        "main.game.ron",
        r#"(files: ["a.world.ron", "a.events.ron"], external: (actions: {"duel": ()}))"#,
    );
    let app = folder.app(Duration::from_millis(10));
    let event = &app.world().resource::<EventEngine>().summary().events[0];
    let [has_key, count, wait, duel] = [1, 2, 3, 4].map(|at| &event.lines[at].footprint);

    assert_eq!(event.cause(), Some(&Cause::Command(vec!["wave".into()])));
    assert_eq!(has_key.test(), Some(&Test::HasItem("key".into())));
    assert!(has_key.may_read(Aspect::Place.of("key")));
    assert!(!has_key.may_read(Aspect::Place.of("lamp")));
    assert!(count.has_effect(&Effect::Adds("waves".into(), 1)));
    assert!(!count.may_take_time() && !count.may_write(Aspect::Variable.of("pause")));
    assert!(wait.may_take_time() && wait.may_read(Aspect::Variable.of("pause")));
    assert!(!duel.is_declared() && duel.may_write(Aspect::Score));
}
