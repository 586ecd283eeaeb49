//! Files as people save them.

use std::path::Path;

use bevy::{
    asset::io::{
        AssetSourceBuilder,
        memory::{Dir, MemoryAssetReader},
    },
    prelude::*,
};
use wayfarer_core::testing::TestAppExt;
use wayfarer_events::prelude::*;

use crate::stage::*;

const CLEAN: &str = r#"// A comment.
(
    events: [
        (
            name: "a",
            trigger: Rising,
            once: true,
            conditions: ["not variable_set done"],
            actions: ["set_variable n,2", (if: ["variable_is n,==,2"], then: ["say Café {n}"]), "call b"],
        ),
        (name: "b", trigger: Called, actions: ["say two
lines"]),
    ],
)
"#;
const SAID: [&str; 2] = ["Café 2", "two\nlines"];

fn through_assets(name: &str, bytes: &[u8]) -> App {
    let root = Dir::default();
    root.insert_asset(Path::new(name), bytes.to_vec());
    let mut app = App::new();
    app.register_asset_source(
        None::<&str>,
        AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() })),
    )
    .add_plugins((MinimalPlugins, EventsPlugin));
    app
}

fn said(name: &str, bytes: impl AsRef<[u8]>) -> Result<Vec<String>, String> {
    let mut app = through_assets(name, bytes.as_ref());
    app.load_events(name.to_owned())
        .finish_loading()
        .map_err(|problems| problems[0].summary())?;
    Ok(app.take_narration())
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn other_ways_of_saving_give_the_same_game() {
    let marked = format!("\u{FEFF}{CLEAN}");
    let other_case = [
        ("events:", "Events:"),
        ("name: \"b\"", "NAME: \" B \""),
        ("Rising", "rising"),
        ("true", "True"),
        ("if:", "If:"),
        ("not variable_set", "NOT  Variable_Set"),
        ("n,2", " N , 2 "),
        ("\"say", "\" Say\\t"),
    ];
    for bytes in [
        CLEAN.into(),
        marked.clone().into(),
        CLEAN.replace('\n', "\r\n").into(),
        CLEAN.replace('\n', "\r").into(),
        CLEAN.replace("    ", "\t").into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(CLEAN, u16::to_le_bytes),
        other_case
            .iter()
            .fold(CLEAN.to_owned(), |text, (from, to)| text.replace(from, to))
            .into(),
        format!("#![enable(implicit_some)]\n/* a /* nested */ comment */ {CLEAN}").into(),
    ] {
        assert_eq!(
            said("a.events.ron", &bytes).unwrap(),
            SAID,
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

#[test]
fn json_gives_the_same_game() {
    let json = r#"{"events": [
        {"name": "a", "trigger": "Rising", "actions": [
            "set_variable n,2", {"if": ["variable_is n,==,2"], "then": ["say Caf\u00e9 {n}"]}, "call b"]},
        {"name": "b", "trigger": "Called", "room": null, "actions": ["say two\nlines"]}]}"#;
    assert_eq!(said("a.events.json", json).unwrap(), SAID);

    let mut stage = Stage::empty();
    stage
        .add_events(
            "a.json",
            r#"{"events": [{"name": "a", "trigger": {"Bell": ["x", "y"]}}]}"#,
        )
        .update();
    let fired =
        EventEngine::fire_first(stage.world_mut(), |bell: &Bell, _| Some(bell.notes.clone()));
    assert_eq!(fired.unwrap().1, ["x", "y"]);
}

#[test]
fn another_encoding_is_named_as_the_cause() {
    let latin1: Vec<u8> = CLEAN.chars().map(|letter| letter as u8).collect();
    assert!(
        said("a.events.ron", latin1)
            .unwrap_err()
            .contains("Windows-1252; save it as UTF-8")
    );
    let utf32: Vec<u8> = CLEAN
        .chars()
        .flat_map(|letter| (letter as u32).to_le_bytes())
        .collect();
    assert!(said("a.events.ron", utf32).unwrap_err().contains("UTF-32"));
}

#[test]
fn limits_are_refused_by_name() {
    let nested = |depth| {
        let steps = r#"(if: [], then: ["#.repeat(depth) + r#""say deep""# + &"])".repeat(depth);
        said(
            "a.events.ron",
            format!(r#"(events: [(name: "a", actions: [{steps}])])"#),
        )
    };
    assert_eq!(nested(62).unwrap(), ["deep"]);
    assert_eq!(nested(63).unwrap_err(), "brackets nest more than 128 deep");
    assert_eq!(
        nested(100_000).unwrap_err(),
        "brackets nest more than 128 deep"
    );
    let huge = vec![b' '; wayfarer_core::internal::MAX_FILE_BYTES + 1];
    assert!(
        said("a.events.ron", huge)
            .unwrap_err()
            .starts_with("the file is larger than 64 MiB")
    );
}

#[test]
fn a_file_that_cannot_be_read_is_an_error_and_not_a_hang() {
    for (path, cause) in [
        ("b.events.ron", "there is no such file"),
        ("../a.events.ron", "inside the assets folder"),
        ("", "inside the assets folder"),
    ] {
        let mut app = through_assets("a.events.ron", CLEAN.as_bytes());
        let problems = app.load_events(path).finish_loading().unwrap_err();
        assert!(problems[0].message.ends_with(cause), "{problems}");
    }
}
