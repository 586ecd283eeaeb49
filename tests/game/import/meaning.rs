//! An imported script does what it does in Tuxemon.

use super::*;

fn player(play: &mut Playthrough) -> (i32, i32, Heading) {
    let player = play.app().world().resource::<Board>().player();
    (player.tile().x, player.tile().y, player.facing)
}

#[test]
fn an_event_starts_again_while_its_conditions_hold_and_an_init_once_a_visit() {
    let the_mod = Mod::new(&[
        "zero | | not variable_set n | set_variable n:0; set_variable visits:0",
        "count | | is variable_set n; is variable_is n,less_than,5 | variable_math n,+,1",
        "visit | type: init | is variable_set n:5 | variable_math visits,+,1",
        "within | x: 1, y: 3 | is char_at player | transition_teleport attic.tmx,3,3",
        "leave | x: 5, y: 3 | is char_at player | transition_teleport barn.tmx,3,3",
    ]);
    the_mod.write(
        "maps/barn.yaml",
        yaml(&["back | x: 2, y: 3 | is char_at player | teleport player,attic.tmx,3,3"]),
    );
    let (mut play, _) = the_mod.play();
    for (lines, visits) in [
        (&["walk to 3,2"][..], "1"),
        (&["walk to 1,3"], "1"),
        (&["walk to 5,3", "walk to 2,3"], "2"),
    ] {
        assert_eq!(play.lines(lines).room.unwrap(), "attic");
        assert_eq!(
            [value(play.app(), "n"), value(play.app(), "visits")],
            ["5", visits]
        );
    }
}

#[test]
fn events_run_side_by_side_and_share_a_press_that_counts_once() {
    let (mut play, _) = Mod::new(&[
        "slow | | not variable_set begun | set_variable begun:yes; wait 100; set_variable slow:done",
        "rival | | not variable_set begun | create_npc ada,3,1",
        "on | behav: [talk ada] | not variable_set lamp:on | set_variable lamp:on",
        "off | behav: [talk ada] | is variable_set lamp:on | set_variable lamp:off",
        "greet | behav: [talk ada] | | translated_dialog hello",
    ])
    .play();
    for lamp in ["on", "off", "on"] {
        assert_eq!(play.lines(&["talk to ada"]).text, "Hello, Player.");
        assert_eq!(
            [value(play.app(), "lamp"), value(play.app(), "slow")],
            [lamp, ""]
        );
    }
}

#[test]
fn a_choice_stores_its_key_and_is_not_put_again_once_another_event_has_answered() {
    let (mut play, _) = Mod::new(&[
        "ask | | not variable_set done | translated_dialog_choice yes:no,answer",
        "agree | | is variable_set answer:no; not variable_set done | set_variable done:yes; translated_dialog hello",
    ])
    .play();
    assert_eq!(
        play.app().world().resource::<Dialogue>().choices(),
        ["Aye", "Nay"]
    );
    let reply = play.lines(&["2"]);
    assert!(
        reply.text.ends_with("Hello, Player.") && reply.choices.is_empty(),
        "{reply:?}"
    );
}

#[test]
fn a_lock_nests_and_outlasts_its_event_its_map_and_the_locks_of_others() {
    let the_mod = Mod::new(&[
        "nest | | is variable_set go:nest | clear_variable go; lock_controls; lock_controls; unlock_controls; wait 1; unlock_controls",
        "hand on | | is variable_set go:leave | clear_variable go; lock_controls; transition_teleport barn.tmx,3,3",
    ]);
    let barn = [
        "brief | | is variable_set go:brief | clear_variable go; lock_controls; wait 0.1; unlock_controls",
        "early | | is variable_set go:early | lock_controls; set_variable go:free; wait 0.5",
        "free | | is variable_set go:free | clear_variable go; unlock_controls",
    ];
    let (mut play, _) = the_mod.write("maps/barn.yaml", yaml(&barn)).play();
    let steps = [
        ("nest", 30, true),
        ("", 60, false),
        ("leave", 60, true),
        ("brief", 60, true),
        ("free", 2, false),
        ("early", 60, false),
    ];
    for (go, frames, locked) in steps {
        set(play.app(), "go", go);
        assert_eq!(run(play.app(), frames), [""; 0]);
        assert_eq!(is_locked(play.app()), locked, "after `{go}`");
    }
}

#[test]
fn a_lock_that_waits_for_a_battle_is_released_without_a_host() {
    let (mut play, _) = Mod::new(&[
        "fight | | not variable_set fought | lock_controls; create_npc ada,1,1; start_battle ada; set_variable fought:yes",
        "win | | is variable_set battle_last_result:won; is variable_set fought:yes | unlock_controls; set_variable fought:over",
    ])
    .play();
    assert!(value(play.app(), "fought") == "over" && !is_locked(play.app()));
}

#[test]
fn after_a_fade_the_rest_runs_on_the_old_map_until_it_is_cut_off() {
    let the_mod = Mod::new(&[
        "make | | not char_exists ada | create_npc ada,1,1",
        "door | x: 3, y: 2 | is char_at player | transition_teleport barn.tmx,5,6,0.3; char_face player,left; \
         create_npc bo,2,2; wait 0.1; set_variable early:yes; wait 1; set_variable late:yes",
    ]);
    the_mod.write(
        "maps/barn.yaml",
        yaml(&["make | | not char_exists cy | create_npc cy,1,1"]),
    );
    let lost = ("attic.yaml:3 after-teleport", "never carries this out");
    assert_finds(&the_mod.import(), &[lost, lost]);
    let (mut play, _) = the_mod.play();
    send(play.app(), Intent::WalkTo(Tile::new(3, 2)));
    let has = |app: &App, who| app.world().resource::<Board>().character(who).is_some();
    assert!((0..200).any(|_| run(play.app(), 1).is_empty() && has(play.app(), "cy")));
    let fade = &play.app().world().resource::<Stage>().fade;
    assert!(!fade.is_settled(), "the new map is set up before it shows");
    run(play.app(), 120);
    assert_eq!(player(&mut play), (5, 6, Heading::Left));
    assert_eq!(
        [value(play.app(), "early"), value(play.app(), "late")],
        ["yes", ""]
    );
    assert!(!has(play.app(), "bo") && !is_locked(play.app()));
}

#[test]
fn after_a_bare_teleport_the_rest_runs_on_the_new_map_up_to_the_first_wait() {
    let (mut play, opening) = Mod::new(&[
        "go | | | teleport player,barn.tmx,1,2; create_npc bo,2,2; translated_dialog hello; set_variable late:yes",
    ])
    .play();
    assert!(opening.ends_with("Hello, Player."), "{opening}");
    assert!(
        play.app()
            .world()
            .resource::<Board>()
            .character("bo")
            .is_some()
    );
    assert_eq!(value(play.app(), "late"), "");
}

#[test]
fn the_other_ways_to_another_map_arrive() {
    let ways = [
        "behav: ['door up,barn.tmx,1,2,up'] | |",
        "| is char_at player | delayed_teleport player,barn.tmx,1,2; screen_transition",
        "| is char_at player | set_variable teleport_faint:barn.tmx 1 2; teleport_faint",
    ];
    for way in ways {
        let (mut play, _) = Mod::new(&[&format!("go | x: 3, y: 2, {way}")]).play();
        assert_eq!(play.lines(&["walk to 3,2"]).room.unwrap(), "barn", "{way}");
        assert_eq!(player(&mut play), (1, 2, Heading::Up));
    }
}

#[test]
fn a_scenario_or_a_loaded_file_runs_only_on_its_maps_and_ends_with_them() {
    let the_mod = Mod::new(&[
        "load | | is variable_set go:load | load_yaml extra",
        "leave | | is variable_set go:leave | teleport player,barn.tmx,3,3",
    ]);
    let properties = [
        ("scenario", "tale"),
        ("slug", "loft"),
        ("map_type", "town"),
        ("inside", "true"),
    ];
    the_mod.write("maps/attic.tmx", tmx(&properties, ""));
    the_mod.write(
        "maps/extra.yaml",
        yaml(&["extra | | | set_variable extra:ran"]),
    );
    let tale = [
        "here | | is location_name x:loft; is location_type town; is location_inside | set_variable tale:ran",
        "slow | | | wait 1; set_variable slow:ran",
    ];
    let (mut play, _) = the_mod.write("maps/tale.yaml", yaml(&tale)).play();
    for (go, frames, expected) in [
        ("", 3, ["ran", "no", "no"]),
        ("load", 3, ["ran", "ran", "no"]),
        ("leave", 3, ["?"; 3]),
        ("", 90, ["no"; 3]),
    ] {
        let names = ["tale", "extra", "slow"];
        names.iter().for_each(|name| set(play.app(), name, "no"));
        set(play.app(), "go", go);
        assert_eq!(run(play.app(), frames), [""; 0]);
        assert!(
            go == "leave" || names.map(|name| value(play.app(), name)) == expected,
            "after `{go}`"
        );
    }
}

/// Each case is some actions, and a condition that holds only after them.
#[test]
fn actions_and_conditions_keep_their_edge_cases() {
    let cases = [
        (
            "set_variable Gate:open; set_variable gate:shut",
            "is variable_set Gate:open",
        ),
        ("set_variable flag:false", "is variable_set flag"),
        (
            "set_variable odd name:a {b}\\, c",
            "is one_of odd name,x:a {b}\\, c",
        ),
        (
            "set_variable money:7",
            "is variable_set money:7; is money_is player,equals,0",
        ),
        (
            "set_variable a:0; variable_math a,-,7; variable_math a,/,2,b; set_variable c:0; variable_math c,-,4",
            "is variable_is b,==,c; is variable_set b",
        ),
        (
            "set_variable d:3; variable_math 10,-,d,d",
            "is variable_is 6,less_than,d; is variable_is d,<,8",
        ),
        (
            "set_variable e:2.9; format_variable e,-int; variable_math e,+,3",
            "is variable_set e:1",
        ),
        ("add_item nut,0", "is has_item player,nut,equals,1"),
        ("add_item pin,2", "is has_item player,pin,less_than,3"),
        (
            "add_item cog,2; add_item cog,-5; add_item cog,3; add_item cog,-2",
            "is has_item player,cog,==,1",
        ),
        (
            "add_item rod; set_variable f:1",
            "is variable_set f; not has_item player,rod,greater_than,1; not has_item player,pin,<,1",
        ),
        (
            "set_random_variable prize,gem:gem; add_item prize",
            "is has_item player,gem",
        ),
        ("random_item fig:fig,2", "is has_item player,fig,==,2"),
        ("set_money bank,0", "is money_is bank,less_than,5"),
        (
            "set_money debt,200; set_variable rate:0.1; format_variable rate,float; modify_money debt,,rate",
            "is money_is debt,==,220",
        ),
        ("set_layer 0:0:128:128", "is check_world layer,0:0:128:128"),
        (
            "set_template player,swimmer",
            "is char_sprite player,swimmer",
        ),
        (
            "char_face ada,up; create_npc ada,1,1; char_move ada,right 2",
            "is char_position ada,3,1",
        ),
        ("set_variable stamp:today", "not once 1,stamp"),
    ];
    let event = |(n, (actions, condition)): (usize, &(&str, &str))| {
        [
            format!("do{n} | | is variable_set go:e{n} | clear_variable go; {actions}"),
            format!("see{n} | | {condition} | set_variable seen{n}:yes"),
        ]
    };
    let events: Vec<_> = cases.iter().enumerate().flat_map(event).collect();
    let (mut play, _) = Mod::new(&Vec::from_iter(events.iter().map(String::as_str))).play();
    for (n, case) in cases.iter().enumerate() {
        assert_eq!(value(play.app(), &format!("seen{n}")), "", "{case:?}");
        set(play.app(), "go", &format!("e{n}"));
        assert_eq!(run(play.app(), 45), [""; 0]);
        assert_eq!(value(play.app(), &format!("seen{n}")), "yes", "{case:?}");
    }
}

#[test]
fn a_maps_lines_go_in_natural_order_and_its_areas_are_cut_down_to_tiles() {
    let lines = [
        ("act10", "set_variable n:last"),
        ("act02", "set_variable n:first"),
        ("cond1", "is char_at player"),
    ];
    let object = format!(
        r#"<object type="event" x="31" y="63" width="31" height="17">{}</object>"#,
        xml_properties(&lines)
    );
    let wall = r#"<object type="Collision" x="0" y="0" width="112" height="16"/>"#;
    let (mut play, _) = Mod::new(&[])
        .write("maps/attic.tmx", tmx(&[], &(object + wall)))
        .play();
    assert_eq!(
        play.lines(&["walk to 3,0"]).text,
        "You can't get there from here."
    );
    for (walk, n) in [("walk to 2,3", ""), ("walk to 1,3", "last")] {
        play.lines(&[walk]);
        assert_eq!(value(play.app(), "n"), n);
    }
}

#[test]
fn each_catalogue_becomes_a_language_with_its_slots_and_pages() {
    let the_mod = Mod::new(&[
        "sign | x: 3, y: 4 | is to_use_tile player | set_variable K:7; translated_dialog sign",
    ]);
    let sign = r#"msgid "sign"
msgstr "${{map_name}} {x} \"${{var:K}}\"\n"
"North: ${{north}}"
msgid "loft"
msgstr "The Loft"
"#;
    let german = "msgid \"loft\"\nmsgstr \"Der Speicher\"\n#, fuzzy\nmsgid \"yes\"\nmsgstr \"Jein\"\nmsgid \"no\"\nmsgstr \"\"\n";
    the_mod
        .write("l18n/en_US/LC_MESSAGES/base.po", format!("{TEXTS}\n{sign}"))
        .write("l18n/de_DE/LC_MESSAGES/base.po", german);
    let (mut play, _) = the_mod
        .write(
            "maps/attic.tmx",
            tmx(&[("slug", "loft"), ("north", "yes,no")], ""),
        )
        .play();
    assert_eq!(
        play.lines(&["interact"]).text.replace("\n\n", "\n"),
        "The Loft {x} \"7\"\nNorth: Aye - Nay"
    );
    let written = the_mod.written("texts/de_de.texts.ron");
    assert!(
        written.contains("Der Speicher")
            && !written.contains("Jein")
            && !written.contains("\"no\"")
    );
    assert!(
        the_mod
            .written("texts/en_us.texts.ron")
            .contains(r"\n\nNorth")
    );
}

#[test]
fn every_word_of_tuxemon_makes_a_line_that_loads() {
    let sample = |row: &str| {
        let mut parts = row.split_whitespace();
        let word = parts.next().unwrap();
        let args = parts
            .filter_map(|it| it.split_once(':'))
            .map(
                |(name, kind)| match (name, kind.trim_end_matches(['?', '.'])) {
                    (_, "int" | "number") | ("x", _) => "1",
                    (_, "direction") | ("moves" | "direction" | "target", _) => "up",
                    (_, "comparison") => "equals",
                    ("colour", _) => "0:0:9",
                    ("who" | "fighter" | "opponent" | "other", _) => "player",
                    ("map", _) => "attic.tmx",
                    ("assignment", _) => "word:word",
                    (_, "name" | "variable" | "operand") => "word",
                    (_, listed) => listed.split('|').next().unwrap(),
                },
            );
        format!("{word} {}", args.collect::<Vec<_>>().join(","))
    };
    let rows = |table: &'static str| {
        table
            .lines()
            .filter(|it| !it.is_empty() && !it.starts_with('#'))
            .map(sample)
    };
    let actions = rows(include_str!(
        "../../../crates/wayfarer_tools/src/import/actions.txt"
    ))
    .map(|it| format!("| {it}; screen_transition"));
    let conditions = rows(include_str!(
        "../../../crates/wayfarer_tools/src/import/conditions.txt"
    ));
    let conditions =
        conditions.flat_map(|it| ["is", "not"].map(|op| format!("{op} {it} | wait 1")));
    let events: Vec<_> = actions
        .chain(conditions)
        .enumerate()
        .map(|(n, lines)| format!("e{n} | | {lines}"))
        .collect();
    let the_mod = Mod::new(&Vec::from_iter(
        events
            .iter()
            .map(String::as_str)
            .chain(["word | | | wait 1"]),
    ));
    let report = the_mod.write("maps/word.yaml", "events:").import();
    assert!(
        !report.has_errors() && report.events > 200,
        "{:#?}",
        findings(&report)
    );
    let game = the_mod.written("main.game.ron");
    assert!(
        game.contains(r#"params: ["fighter:character", "opponent:character?", "music:name?"]"#)
    );
    assert!(game.contains("battle_last_result") && !game.contains("translated_dialog"));
}

#[test]
fn names_that_differ_only_in_case_stay_apart() {
    let the_mod = Mod::new(&[
        "start | type: init | | set_money Bank,5; set_money bank,7; play_sound Bell; play_sound bell; call_event Go",
        "go | | is variable_set never | set_variable ran:go",
        "Go | | is variable_set never | set_variable ran:Go",
    ]);
    the_mod
        .write("sounds/Bell.ogg", "one")
        .write("sounds/deeper/bell.ogg", "two");
    let (mut play, _) = the_mod.play();
    let money = ["money_bank", "money_bank_2"].map(|it| value(play.app(), it));
    assert_eq!(money, ["5", "7"]);
    assert_eq!(the_mod.written("sounds/bell_2.ogg"), "two");
    assert!(
        the_mod
            .written("events/attic.events.ron")
            .contains("start_event Go 2")
    );
}

#[test]
fn a_text_with_a_context_is_passed_over() {
    let the_mod = Mod::new(&["start | type: init | | translated_dialog yes"]);
    let texts = format!("msgctxt \"menu\"\nmsgid \"yes\"\nmsgstr \"OK\"\n\n{TEXTS}");
    the_mod.write("l18n/en_US/LC_MESSAGES/base.po", texts);
    assert!(the_mod.play().1.ends_with("Aye"));
}

#[test]
fn layers_after_the_third_lie_over_the_characters_and_only_collision_shapes_block() {
    let tile = |id, shape| format!(r#"<tile id="{id}"><objectgroup>{shape}</objectgroup></tile>"#);
    let sideways = format!(
        r#"<object type="Collision" width="16" height="16">{}</object>"#,
        xml_properties(&[("enter_from", "left")])
    );
    let tiles = [
        tile(0, r#"<object width="4" height="4"/>"#),
        tile(1, r#"<object type="collision" width="4" height="4"/>"#),
        tile(2, &sideways),
    ];
    let tileset = format!(
        r#"<tileset tilewidth="16" tileheight="16"><image source="t.png" width="48" height="16"/>{}</tileset>"#,
        tiles.concat()
    );
    let layer = |name| {
        let rest = ",0".repeat(46);
        format!(
            r#"<layer name="{name}" width="7" height="7"><data encoding="csv">1,2,3{rest}</data></layer>"#
        )
    };
    let layers = ["a", "Above", "c", "roof", "above too"].map(layer).concat();
    let drawn = format!(r#"<tileset firstgid="1" source="t.tsx"/>{layers}<objectgroup>"#);
    let the_mod = Mod::new(&[]);
    the_mod.write("maps/t.tsx", tileset).write(
        "maps/attic.tmx",
        tmx(&[], "").replace("<objectgroup>", &drawn),
    );
    let (mut play, _) = the_mod.play();
    let board = play.app().world().resource::<Board>();
    let above: Vec<_> = board
        .map()
        .unwrap()
        .layers
        .iter()
        .map(|it| it.above)
        .collect();
    assert_eq!(above, [false, false, false, true, true]);
    let from_below = [0, 1, 2].map(|x| board.can_cross(Tile::new(x, 1), Heading::Up));
    assert_eq!(from_below, [true, false, false]);
    assert!(!board.cell(Tile::new(2, 0)).unwrap().is_solid());
}

#[test]
fn texts_come_from_base_alone_with_capitals_and_written_line_ends() {
    let the_mod = Mod::new(&["a | type: init | | translated_dialog shout", TO_BARN]);
    let folder = "l18n/en_US/LC_MESSAGES";
    the_mod.write(
        &format!("{folder}/archive.po"),
        "msgid \"shout\"\nmsgstr \"Old.\"",
    );
    the_mod.write(
        &format!("{folder}/base.po"),
        "msgid \"shout\"\nmsgstr \"${{NAME}}!\\\\nUp!\"",
    );
    assert_finds(
        &the_mod.import(),
        &[("archive.po:1 unused-file", "base.po")],
    );
    let (_, said) = the_mod.play();
    assert!(
        said.contains("PLAYER!\n") && said.ends_with("Up!"),
        "{said}"
    );
}

#[test]
fn an_action_that_tuxemon_cannot_load_ends_its_event() {
    let the_mod = Mod::new(&[
        "a | type: init | | translated_dialog yes; remove_noc ada; translated_dialog no",
        TO_BARN,
    ]);
    assert_finds(
        &the_mod.import(),
        &[
            ("attic.yaml:2 unknown-action", "remove_npc"),
            ("attic.yaml:2 after-fault", "never"),
        ],
    );
    let (_, opening) = Playthrough::open(|app| set_up(app, &the_mod.0.path().join("out"))).unwrap();
    assert!(opening.text.ends_with("Aye"), "{}", opening.text);
}
