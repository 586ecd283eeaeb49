//! Nothing is dropped in silence.

use super::*;

#[test]
fn a_faulty_action_is_left_out_and_ends_its_event_if_tuxemon_could_not_load_it() {
    let lines = [
        (
            "create_npk ada,1,1",
            "unknown-action",
            "did you mean `create_npc`?",
        ),
        ("wait", "missing-parameter", "`seconds`"),
        ("wait 1,2", "extra-parameter", "`2`"),
        ("create_npc ada,1.5,1", "bad-parameter", "a whole number"),
        ("set_variable done", "bad-parameter", "`name:value`"),
        ("add_monster rat,high", "bad-parameter", "`level`"),
        ("remove_npc nobody", "unknown-character", "`nobody`"),
        (
            "transition_teleport bran.tmx,1,1",
            "unknown-room",
            "did you mean `barn`?",
        ),
        ("load_yaml nothing", "unreadable-file", "`nothing.yaml`"),
        // Only `check` finds these.
        ("transition_teleport barn.tmx,70,1", "off-map", "70"),
        ("char_move player,sideways", "bad-parameter", "`sideways`"),
    ];
    let loads_from = lines
        .iter()
        .position(|it| it.1 == "unknown-character")
        .unwrap();
    for (index, (line, code, part)) in lines.into_iter().enumerate() {
        let the_mod = Mod::new(&[TO_BARN]);
        let properties = xml_properties(&[("act1", line), ("act2", "set_variable done:yes")])
            .replace("<property ", "\n<property ");
        the_mod.write(
            "maps/attic.tmx",
            tmx(
                &[],
                &format!(r#"<object type="init">{properties}</object>"#),
            ),
        );
        let report = the_mod.import();
        let ends = index < loads_from && !line.starts_with("set_variable");
        let expected = [
            (&*format!("attic.tmx:4 {code}"), part),
            ("attic.tmx:5 after-fault", "never"),
        ];
        assert_finds(&report, &expected[..1 + usize::from(ends)]);
        assert!(report.has_errors() && findings(&report)[0].ends_with("the line is left out"));
        assert!(
            the_mod
                .written("events/attic.events.ron")
                .contains(&format!("// Left out: {line}"))
        );
        let (_, opening) =
            Playthrough::open(|app| set_up(app, report.game.parent().unwrap())).unwrap();
        assert_eq!(opening.variables.contains_key("done"), !ends, "{line}");
    }
}

#[test]
fn a_faulty_condition_keeps_its_event_from_starting() {
    let the_mod = Mod::new(&[
        "a | | not varible_set x | set_variable a:ran",
        "b | | variable_set x | set_variable b:ran",
        "c | behav: [tlak ada] | | set_variable c:ran",
        "d | | is char_exists ghost | set_variable d:ran",
        "e | | not char_exists ghost | set_variable e:ran",
        TO_BARN,
    ]);
    let report = the_mod.import();
    assert_finds(
        &report,
        &[
            (
                "attic.yaml:2 unknown-condition",
                "did you mean `variable_set`?",
            ),
            ("attic.yaml:3 unknown-condition", "`is` or `not`"),
            ("attic.yaml:4 unknown-behaviour", "did you mean `talk`?"),
            ("attic.yaml:5 unknown-character", "`ghost`"),
            ("attic.yaml:6 unknown-character", "`ghost`"),
        ],
    );
    assert_eq!((report.events, report.events_switched_off), (6, 4));
    let (_, opening) = Playthrough::open(|app| set_up(app, report.game.parent().unwrap())).unwrap();
    assert_eq!(
        ["a", "b", "c", "d", "e"].map(|it| opening.variables.contains_key(it)),
        [false, false, false, false, true]
    );
}

#[test]
fn doubts_and_what_check_finds_are_reported_at_the_mods_lines() {
    let report = Mod::new(&[
        "a | | is variable_set door,open | set_variable door:shut",
        "b | | is variable_set door:ajar | clear_variable door",
        "c | | is variable_set dor | translated_dialog helo; clear_variable dor",
        "d | | is variable_set door:shut; is variable_set door:open | set_variable door:open",
        "e | | is variable_set stage_of_day:night | set_layer 0:0:9:9",
        "f | width: 0 | is char_at player | play_music tune",
        TO_BARN,
    ])
    .import();
    assert_finds(
        &report,
        &[
            ("attic.yaml:2 extra-parameter", "did you mean `door:open`?"),
            ("attic.yaml:3 unwritten-value", "`ajar`"),
            ("attic.yaml:4 unset-variable", "`dor`"),
            ("attic.yaml:4 missing-text", "did you mean `hello`?"),
            ("attic.yaml:5 contradiction", "one_of door,shut:open"),
            ("attic.yaml:7 no-area", ""),
            ("attic.yaml:7 missing-media", "`tune`"),
        ],
    );
    assert!(!report.has_errors());
}

#[test]
fn a_word_that_is_near_no_other_is_kept_for_the_host() {
    let the_mod = Mod::new(&["a | | is moon_phase full | win 1,two", TO_BARN]);
    let expected = [
        ("attic.yaml:2 unknown-condition", "`mod_moon_phase`"),
        ("attic.yaml:2 unknown-action", "`mod_win`"),
    ];
    assert_finds(&the_mod.import(), &expected);
    assert!(
        the_mod
            .written("events/attic.events.ron")
            .contains("\"mod_win 1,two\"")
    );
}

#[test]
fn every_event_is_accounted_for() {
    let the_mod = Mod::new(&[
        "a | | | wait 1",
        "a | | | wait 2",
        "b | type: evnt | | wait 1",
        "c | x: left | | wait 1",
        TO_BARN,
    ]);
    let object = |class: &str, name: &str| {
        format!(
            "<object type=\"{class}\" name=\"same\">{}</object>\n",
            xml_properties(&[(name, "wait 1")])
        )
    };
    let objects = [
        object("event", "act1"),
        object("event", "act1"),
        object("interact", "act1"),
        object("door", "to"),
    ];
    the_mod.write(
        "maps/barn.tmx",
        tmx(&[("scenario", "none")], &objects.concat()),
    );
    the_mod.write(
        "maps/cave.tmx",
        tmx(&[], &objects[0]).replace(
            "<objectgroup>",
            r#"<tileset firstgid="1" source="gone.tsx"/><objectgroup>"#,
        ),
    );
    the_mod
        .write("maps/stray.yaml", yaml(&["a | | | wait 1"]))
        .write("maps/torn.yaml", "events:\n  a: [\n");
    let report = the_mod.import();
    assert_finds(
        &report,
        &[
            ("attic.yaml:2 repeated", "line 3"),
            ("attic.yaml:4 unknown-class", "did you mean `event`?"),
            ("attic.yaml:5 bad-value", "the event is left out"),
            ("barn.tmx:2 unreadable-file", "`none.yaml`"),
            ("barn.tmx:5 unknown-class", "has a script"),
            ("barn.tmx:6 unknown-class", "`door`"),
            ("cave.tmx:2 unreadable-file", "the map is left out"),
            ("stray.yaml:1 unused-file", ""),
            ("torn.yaml:1 unused-file", ""),
            ("torn.yaml:3 syntax", "YAML"),
        ],
    );
    assert_eq!(
        (report.rooms, report.events, report.events_left_out),
        (2, 10, 6)
    );
    assert!(
        the_mod
            .written("events/barn.events.ron")
            .contains("\"same 2\"")
    );
}

#[test]
fn yaml_aliases_are_followed_but_not_without_end() {
    let merged = "events:\n  a: &base\n    type: init\n    actions: [translated_dialog hello]\n  b:\n    <<: *base\n";
    let (_, opening) = Mod::new(&[]).write("maps/attic.yaml", merged).play();
    assert_eq!(opening.matches("Hello").count(), 2);

    let doubling = (1..28).map(|n| format!("k{n}: &k{n} [*k{0}, *k{0}]\n", n - 1));
    for text in [
        format!("k0: &k0 x\n{}", doubling.collect::<String>()),
        "- ".repeat(10_000),
    ] {
        let report = Mod::new(&[]).write("maps/attic.yaml", text).import();
        assert_eq!(report.problems[0].code, "limit");
    }
}

#[test]
fn a_dialogue_that_would_open_without_end_opens_once() {
    let the_mod = Mod::new(&[
        "ask | | is button_pressed K_RETURN | translated_dialog_choice yes:no,answer",
        "trap | | is variable_set answer:yes | translated_dialog hello",
        "other | | is variable_set answer:no | translated_dialog hello; set_variable told:yes",
        "tidy | | is variable_set told:yes | clear_variable told",
        TO_BARN,
    ]);
    let traps = [
        ("attic.yaml:3 endless-event", "stuck"),
        ("attic.yaml:4 endless-event", "stuck"),
    ];
    assert_finds(&the_mod.import(), &traps);
    assert_eq!(
        the_mod
            .play()
            .0
            .lines(&["interact", "1"])
            .text
            .matches("Hello")
            .count(),
        1
    );

    let ended = the_mod.0.path().join("mod/maps/attic.yaml");
    let text = std::fs::read_to_string(&ended)
        .unwrap()
        .replace("clear_variable told", "clear_variable answer");
    assert_finds(&the_mod.write("maps/attic.yaml", text).import(), &[]);
}
