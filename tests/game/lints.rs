//! What `check` finds across a game, and what it must leave alone.

mod endings;
mod items;
mod loops;
mod nouns;
mod variables;

use std::fs;

use bevy::prelude::*;
use bevy_wayfarer::{
    core::{Diagnostic, Diagnostics, internal::DiagnosticInternals},
    events::{EventKey, params::Resolver, summary::Mention},
    prelude::*,
    tools,
};

use crate::folder::{GameFolder, WORLD};

/// A problem's code, the text that its place begins with, and some of its words.
pub type Expected<'a> = (&'a str, &'a str, &'a str);

#[track_caller]
fn assert_problems(folder: &GameFolder, problems: &Diagnostics, expected: &[Expected<'_>]) {
    assert_eq!(problems.len(), expected.len(), "{expected:?}{problems:?}");
    for (problem, (code, at, words)) in problems.iter().zip(expected) {
        let place = &problem.place;
        let text = fs::read_to_string(folder.path().join(place.file().unwrap())).unwrap();
        let line = text.lines().nth(place.line() - 1).unwrap();
        let rest: String = line.chars().skip(place.column() - 1).collect();
        let said = format!("{}\n{}", problem.summary(), problem.help.join("\n"));
        assert!(
            problem.code == *code && rest.starts_with(at) && said.contains(words),
            "expected {code} at `{at}` with `{words}`:\n{problem}"
        );
    }
}

#[track_caller]
pub fn assert_lints(folder: &GameFolder, expected: &[Expected<'_>]) {
    assert_problems(folder, &tools::check(|app| folder.set_up(app)), expected);
}

#[track_caller]
fn assert_events(events: &str, expected: &[Expected<'_>]) {
    assert_lints(&GameFolder::new(WORLD, events), expected);
}

fn with_fields(fields: &str, events: &str) -> GameFolder {
    let folder = GameFolder::new(WORLD, events);
    let game = format!(r#"(title: "T", files: ["a.world.ron", "a.events.ron"], {fields})"#);
    folder.write("main.game.ron", game);
    folder
}

#[test]
fn a_variable_that_nothing_sets_is_found_wherever_it_is_read() {
    assert_events(
        r#"(name: "a", conditions: ["not variable_set crosed", "variable_set crossed:yes"], actions: [
            "set_variable crossed", "say Été, {Gold} coins and {gold} more", "wait {delay}",
            "clear_variable gone", "copy_variable crossed,gone", "say {crossed}", (if: ["money_is player,>,1"], then: []),
        ])"#,
        &[
            ("unset-variable", "crosed", "did you mean `crossed`?"),
            ("unset-variable", "crossed:yes", "a comma goes before"),
            ("unset-variable", "Gold}", "`gold` is read"),
            ("unset-variable", "delay}", "`delay`"),
            ("unset-variable", "gone\", \"say", "`gone`"),
            ("unset-variable", "player", "`money`"),
        ],
    );
    assert_events(
        r#"(name: "a", conditions: ["variable_set A", "variable_is n,>,c", "money_is bank,>,1"],
            actions: ["say {{unset}} {d}"]),
        (name: "b", actions: ["set_variable a", "variable_math n,+,1", "random_integer c,1,6",
            "copy_variable d,a", "set_money bank,3"])"#,
        &[],
    );
}

#[test]
fn a_value_that_is_never_written_is_found() {
    let with = |condition: &str| {
        format!(
            r#"(name: "a", conditions: ["{condition}"]),
            (name: "b", actions: ["set_variable mood,glad", "set_random_variable stage,1,2",
                "set_variable off,false", "set_variable on", "set_variable any,{{mood}}",
                "say {{stage}} {{off}} {{on}} {{any}}"])"#
        )
    };
    for (condition, at, words) in [
        ("variable_set mood,gald", "gald", "did you mean `glad`?"),
        ("not variable_set mood,Glad", "Glad", "did you mean `glad`?"),
        ("variable_set stage,0", "0", "set only to `1`, `2`"),
        ("variable_is stage,==,3", "3", "never set to `3`"),
        ("variable_is stage,!=,3", "3", "never set to `3`"),
        ("variable_is stage,>,2", "2", "more than 2"),
        ("variable_set off", "off", "anything but `false`"),
        ("variable_set on,false", "false", "set only to `true`"),
    ] {
        assert_events(&with(condition), &[("unwritten-value", at, words)]);
    }
    let near_misses = r#"variable_set mood,glad", "variable_set stage,2.0", "variable_is stage,==,0",
        "variable_is stage,<,1", "variable_is stage,>=,2", "variable_set any,sad",
        "variable_set off,{on}", "variable_set on,TRUE"#;
    assert_events(&with(near_misses), &[]);
}

#[test]
fn a_while_event_that_nothing_switches_off_is_found() {
    let with = |event: &str| {
        format!(
            r#"(name: "loop", trigger: While, {event}),
            (name: "b", actions: ["set_variable on", "set_variable stage,1", "set_variable stage,2",
                "set_variable brief", "clear_variable brief", "variable_math n,+,1",
                "say {{on}} {{stage}} {{n}}"]),
            (name: "away", trigger: Turn, actions: ["teleport bank"])"#
        )
    };
    for (event, words) in [
        (r#"actions: ["say Hi"]"#, "no conditions"),
        (r#"conditions: ["variable_set on"]"#, "test of `on`"),
        (r#"conditions: ["variable_is stage,>,0"]"#, "`stage`"),
        (
            r#"room: "quay", actions: ["remove_collision gate", "say Creak."]"#,
            "no conditions",
        ),
        (r#"conditions: ["visited bank"]"#, "always will"),
        (
            r#"room: "quay", background: true, actions: ["dialog Hi", "wait 1"]"#,
            "`quay/loop`",
        ),
    ] {
        assert_events(&with(event), &[("endless-event", "While", words)]);
    }
    for event in [
        r#"once: true"#,
        r#"room: "quay", conditions: ["variable_set on"], actions: ["remove_collision gate"]"#,
        r#"conditions: ["not variable_set on"]"#,
        r#"conditions: ["variable_set on", "variable_set brief"]"#,
        r#"conditions: ["variable_set stage,1"]"#,
        r#"conditions: ["variable_is n,<,3"]"#,
        r#"conditions: ["variable_set on", "has_item key"]"#,
        r#"room: "quay", actions: ["call away"]"#,
        r#"room: "quay", background: true, actions: ["say Waves.", "wait 9"]"#,
    ] {
        assert_events(&with(event), &[]);
    }
}

#[test]
fn a_kept_lock_that_nothing_releases_is_found() {
    let with = |after: &str, other: &str| {
        format!(
            r#"(name: "hold", room: "quay", trigger: Command(["pray"]),
                actions: ["unlock_controls", "lock_controls keep", {after}]),
            (name: "other", {other}, actions: ["unlock_controls"])"#
        )
    };
    for (after, other) in [
        ("", r#"trigger: Command(["stand"])"#),
        ("", r#"room: "quay", trigger: Enter"#),
        ("", r#"room: "bank""#),
        (r#""teleport bank""#, r#"room: "quay""#),
    ] {
        assert_events(&with(after, other), &[("kept-lock", "keep", "`quay/hold`")]);
    }
    for (after, other) in [
        ("", r#"room: "quay", conditions: ["has_item key"]"#),
        ("", r#"conditions: ["has_item key"]"#),
        ("", r#"trigger: Turn"#),
        (r#""teleport bank""#, r#"room: "bank", trigger: Enter"#),
        (r#""teleport bank""#, r#"trigger: Enter"#),
        (r#""start_event other""#, r#"trigger: Called"#),
        (r#""unlock_controls""#, r#"trigger: Turn"#),
        (r#""win""#, r#"trigger: Turn"#),
    ] {
        assert_events(&with(after, other), &[]);
    }
    let with_no_turn = with("", "trigger: Turn").replace(r#"Command(["pray"])"#, "Enter");
    assert_events(&with_no_turn, &[("kept-lock", "keep", "`quay/hold`")]);
    assert_events(
        r#"(name: "end", actions: ["win", "lock_controls keep"])"#,
        &[],
    );
    assert_events(
        r#"(name: "a", trigger: Turn, actions: ["call hold", "unlock_controls"]),
        (name: "hold", trigger: Called, actions: ["lock_controls keep"]),
        (name: "c", trigger: Turn, actions: ["lock_controls keep", "teleport bank"]),
        (name: "on", room: "bank", trigger: Enter, actions: ["teleport cellar"]),
        (name: "free", room: "cellar", trigger: Enter, actions: ["unlock_controls"])"#,
        &[],
    );
}

#[test]
fn an_event_that_nothing_calls_is_found() {
    assert_events(
        r#"(name: "a", actions: ["call b", "cancel_event d"]),
        (name: "b", trigger: Called, actions: ["start_event c"]), (name: "c", trigger: Called),
        (name: "d", trigger: Called, actions: ["call d"])"#,
        &[("uncalled-event", "\"d\"", "the event `d`")],
    );
}

#[test]
fn a_room_that_cannot_be_reached_is_found() {
    let world = r#"(rooms: {
        "hall": (hidden_doors: {"down": "crypt"}),
        "crypt": (doors: {"up": "hall"}),
        "isle": (doors: {"north": "hut", "south": "hall"}),
        "hut": (),
    })"#;
    assert_lints(
        &GameFolder::new(
            world,
            r#"(name: "a", room: "hut", actions: ["teleport hut"])"#,
        ),
        &[
            ("unreachable-room", "\"crypt\"", "hidden door of `hall`"),
            ("unreachable-room", "\"isle\"", "no door or teleport"),
            ("unreachable-room", "\"hut\"", "nor can `isle`"),
        ],
    );
    let events = r#"(name: "a", actions: ["reveal_doors hall"]),
        (name: "b", room: "crypt", actions: ["call sail"]),
        (name: "sail", trigger: Called, actions: ["teleport isle"])"#;
    assert_lints(&GameFolder::new(world, events), &[]);
}

#[test]
fn a_lock_without_a_key_is_found() {
    let with = |lock: &str, items: &str, line: &str| {
        let world = format!(
            r#"(rooms: {{"hall": (doors: {{"north": "vault"}}, locked: {{"north": ({lock})}}),
                "vault": (doors: {{"south": "hall"}})}}, items: {{{items}}})"#
        );
        GameFolder::new(
            &world,
            &format!(r#"(name: "a", room: "hall", actions: [{line}])"#),
        )
    };
    let in_chest = r#""k": (key: 1, location: "chest"), "c": (key: 2, location: "hall"),
        "chest": (container: true, lock: 2, location: "hall")"#;
    for (items, words) in [
        (r#""k": (key: 2, location: "hall")"#, "no item has `key: 1`"),
        (r#""k": (key: 1)"#, "`k` fits, but is offstage"),
        (r#""k": (key: 1, scenery: true, location: "hall")"#, "taken"),
        (r#""k": (key: 1, location: "vault")"#, "locked away"),
    ] {
        assert_lints(&with("key: 1", items, ""), &[("no-key", "1)", words)]);
    }
    assert_lints(
        &with("closed: true", "", ""),
        &[("no-key", "\"north\": (c", "no script opens it")],
    );
    assert_lints(
        &with("key: 1", &in_chest.replace("key: 2", "key: 3"), ""),
        &[("no-key", "2,", "the lock of `chest`")],
    );
    for (lock, items, line) in [
        ("closed: false", "", ""),
        ("key: 1", "", r#""open_door hall,north""#),
        ("key: 1", r#""k": (key: 1, location: "player")"#, ""),
        ("key: 1", r#""k": (key: 1)"#, r#""move_item k,hall""#),
        ("key: 1", r#""k": (key: 1)"#, r#""open_shop k:1""#),
        (
            "key: 1",
            r#""k": (key: 1, location: "vault")"#,
            r#""teleport vault""#,
        ),
        ("key: 1", in_chest, ""),
    ] {
        assert_lints(&with(lock, items, line), &[]);
    }
}

#[test]
fn lints_come_with_the_errors_but_do_not_repeat_them() {
    let world = r#"(rooms: {"hall": (doors: {"north": "atic"}), "attic": (), "cellar": ()})"#;
    let events = r#"(name: "a", conditions: ["variable_set found", "variable_set lost"],
        actions: ["set_varable found", "teleport celar", "cal the end", "lock_controls keep"]),
        (name: "b", actions: ["unlock_contrls"]), (name: "the end", trigger: Called)"#;
    let folder = GameFolder::new(world, events);
    assert_lints(
        &folder,
        &[
            ("unset-variable", "lost", "`lost`"),
            ("unknown-action", "set_varable", ""),
            ("unknown-room", "celar", ""),
            ("unknown-action", "cal", ""),
            ("unknown-action", "unlock_contrls", ""),
            ("unknown-room", "\"atic", ""),
        ],
    );
    folder.write("a.world.ron", WORLD.replace(r#", "east": "bank""#, ""));
    folder.write("a.events.ron", "(events: [");
    assert_lints(&folder, &[("syntax", "", "")]);
}

const NEEDS_HOST: &str = r#"(name: "a", conditions: ["variable_set hour,9", "variable_set won",
    "variable_set loot", "variable_set level"], actions: ["duel loot", "later b"]),
    (name: "b", trigger: Called), (name: "c", trigger: Called)"#;

#[test]
fn external_declarations_say_what_the_host_does() {
    let fields = r#"allow: ["uncalled-event:c"], external: (sets: ["hour", "level"], actions: {
        "duel": (params: ["prize:variable"], sets: ["won"]), "later": (params: ["what:event"])})"#;
    assert_lints(&with_fields(fields, NEEDS_HOST), &[]);
}

#[test]
fn rust_code_says_what_it_does() {
    #[derive(Params)]
    #[param(check)]
    struct Duel {
        _prize: bevy_wayfarer::events::Variable,
    }
    impl CheckParams for Duel {
        fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
            resolver.note(Mention::Sets("won".into(), true.into()));
            Ok(())
        }
    }
    #[derive(Params)]
    struct Later {
        _what: bevy_wayfarer::events::params::EventName,
    }

    let folder = GameFolder::new(WORLD, NEEDS_HOST);
    let words = |app: &mut App| {
        folder.set_up(app);
        app.add_action_system("duel", |_: InRef<Duel>| {})
            .add_action_system("later", |_: InRef<Later>| {});
    };
    assert_problems(
        &folder,
        &tools::check(words),
        &[
            ("unset-variable", "hour", ""),
            ("unset-variable", "level", ""),
            ("uncalled-event", "\"c\"", ""),
        ],
    );
    let problems = tools::check(|app| {
        words(app);
        let (room, name) = (None, "c".into());
        app.add_mentions([
            Mention::Writes("hour".into()),
            Mention::Starts(EventKey { room, name }),
        ]);
        app.world_mut().resource_mut::<Variables>().set("level", 1);
    });
    assert_problems(&folder, &problems, &[]);
}

#[test]
fn a_warning_can_be_allowed_by_its_code_or_for_one_subject() {
    let events = r#"(name: "a", trigger: Interact, actions: ["say {one} {two}"])"#;
    let allowing = |entries: &str| with_fields(&format!("allow: [{entries}]"), events);
    assert_lints(&allowing(r#""no-area", "Unset-Variable""#), &[]);
    assert_lints(
        &allowing(r#""unset-variable: One", "kept-lock:two""#),
        &[("no-area", "Interact", ""), ("unset-variable", "two", "")],
    );
    assert_lints(
        &allowing(r#""no-area", "unset-variable", "no-kye:x", "syntax", "in-wall:""#),
        &[
            ("bad-allow", "no-kye", "did you mean `no-key`?"),
            ("bad-allow", "syntax", "only warnings can be allowed"),
            ("bad-allow", "in-wall", "after `:`"),
        ],
    );
    assert_lints(
        &with_fields(
            r#"allow: ["unknown-room"]"#,
            r#"(name: "a", actions: ["teleport moon"])"#,
        ),
        &[("unknown-room", "moon", "")],
    );
}

#[test]
fn allowed_warnings_do_not_crowd_out_the_rest() {
    let events = format!(
        r#"(name: "a", actions: [{} "say {{last}}"])"#,
        r#""say {many}","#.repeat(Diagnostics::LIMIT + 1)
    );
    assert_lints(
        &with_fields(r#"allow: ["unset-variable:many"]"#, &events),
        &[("unset-variable", "last", "")],
    );
}

#[test]
fn an_absent_external_word_can_be_allowed_to_stay_silent() {
    let fields = r#"allow: ["external-missing:a"], external: (actions: {"a": (), "b": ()})"#;
    let folder = with_fields(fields, r#"(name: "e", trigger: Turn, actions: ["a", "b"])"#);
    let problems = folder.play().line("wait").problems;
    let subjects: Vec<_> = problems.iter().map(Diagnostic::subject).collect();
    assert_eq!(subjects, [Some("b")]);
}

#[test]
fn a_key_that_cannot_be_taken_can_be_carried_in_a_bag() {
    let world = WORLD.replace(
        r#"key: 1, location: "quay""#,
        r#"key: 1, takable: false, location: "box""#,
    );
    assert_lints(&GameFolder::new(&world, ""), &[]);
}

#[test]
fn a_place_to_spawn_that_fits_no_room_is_found() {
    let world = WORLD.replace("strength: 0.5", r#"spawns_in: ["ell", "quay", "celar"]"#);
    let expected = ("unknown-room", r#""celar""#, "did you mean `cellar`?");
    assert_lints(&GameFolder::new(&world, ""), &[expected]);
}

#[test]
fn a_line_that_can_only_fail_is_found() {
    for (line, cause) in [
        ("set_money player,0.5", "not a whole amount"),
        ("set_money player,-5", "less than nothing"),
        ("modify_money player,2.5", "not a whole amount"),
        ("transfer_money player,-3,bank", "less than nothing"),
        ("random_integer x,5,1", "the lower first"),
        ("random_integer x,0.5,x", "expected whole numbers"),
        ("variable_math x,%,0", "division by zero"),
        ("move_item box,box", "inside itself"),
    ] {
        let event = format!(
            r#"(name: "a", actions: ["set_variable x,1", "{line}", "modify_money player,-1", "random_integer y,5,y", "say {{x}} {{y}}"])"#
        );
        assert_events(&event, &[("doubtful-parameter", line, cause)]);
    }
}

#[test]
fn a_phrase_may_hold_what_separates_commands() {
    let event =
        r#"(name: "a", trigger: Command(["call dr. who", "jump then duck", "help!", "then go"]))"#;
    assert_events(event, &[]);
}

#[test]
fn letters_that_the_font_lacks_are_found_once_in_each_file() {
    let folder = GameFolder::with_files(&[
        (
            "main.game.ron",
            r#"(title: "Été ☂", files: ["a.world.ron", "a.events.ron", "a.texts.ron"])"#,
        ),
        (
            "a.world.ron",
            r#"(rooms: {"庭": (description: "Σπίτι, дом, \u{65e5}本")})"#,
        ),
        (
            "a.events.ron",
            r#"(events: [(name: "a", actions: [(choice: [(text: "Say مرحبا")])])])"#,
        ),
        (
            "a.texts.ron",
            r#"(language: "he", texts: {"a": "שלום", "b": "עולם טוב"})"#,
        ),
    ]);
    assert_lints(
        &folder,
        &[
            ("missing-letters", "مرحبا", "`Alegreya Sans` lacks"),
            ("missing-letters", "שלום", "and more"),
            ("missing-letters", r"\u{65e5}", "lacks `日`, `本`, so"),
            ("missing-letters", "☂", "`theme`"),
        ],
    );
}

#[test]
fn ids_and_comments_need_no_letters() {
    let world = r#"(rooms: {"庭": (doors: {"up": "庭"})}, items: {"鍵": (name: "key", location: "庭")}) // 日本"#;
    let events = r#"(name: "話", actions: ["set_variable 数,1", "say {数}\u{200D}", "move_item 鍵,player"])"#;
    assert_lints(&GameFolder::new(world, events), &[]);
}

#[test]
fn a_themes_font_is_asked_for_its_letters() {
    let events = r#"(name: "a", actions: ["say ŉ 日"])"#;
    let folder = with_fields(r#"theme: (font: "own.ttf")"#, events);
    let font = "/crates/wayfarer_view/fonts/JetBrainsMono-Regular.ttf";
    folder.write(
        "own.ttf",
        fs::read(env!("CARGO_MANIFEST_DIR").to_owned() + font).unwrap(),
    );
    assert_lints(
        &folder,
        &[("missing-letters", "日", "`own.ttf` lacks `日`, so")],
    );
    folder.write("own.ttf", "no font");
    assert_lints(
        &folder,
        &[("missing-letters", "\"own", "cannot be read as a font")],
    );
}

#[test]
fn a_line_with_an_expression_may_lead_anywhere_and_open_anything() {
    let world = r#"(rooms: {"hall": (), "isle": ()}, items: {"box": (container: true, lock: 1, location: "hall")})"#;
    let with = |lines: &str| {
        let event = format!(
            r#"(name: "a", trigger: Turn, params: ["to:room=hall", "what:item=box"], actions: [{lines}])"#
        );
        GameFolder::new(world, &event)
    };
    let (room, lock) = (("unreachable-room", "\"isle", ""), ("no-key", "1,", ""));
    assert_lints(&with(r#""teleport {to}""#), &[lock]);
    assert_lints(&with(r#""set_open {what},true""#), &[room]);
}
