use bevy::prelude::*;
use bevy_wayfarer::{
    events::Prompt,
    prelude::*,
    tools::{self, Playthrough},
};

use crate::folder::*;

const GAME: &str = r#"(
    title: "{@title}", seed: 1, language: "en",
    files: ["a.world.ron", "a.events.ron", "de.texts.ron", "en.texts.ron"],
)"#;

const QUAY: &str = r#"(
    rooms: {"quay": (description: "{@quay}", doors: {"east": "bank"}), "bank": (description: "Reeds.")},
    items: {
        "lamp": (name: "{@lamp}", aliases: ["{@lamp.aliases}"], description: "{@lamp.here}", location: "quay"),
        "oar": (),
    },
)"#;

const EVENTS: &str = r#"
    (name: "hail", trigger: Command(["{@hail}"]), actions: [
        "set_variable fare,3",
        "dialog_as {@ferryman},{@fare}",
        (choice: [(text: "{@pay}", then: ["say {@thanks}"]), (text: "{@leave}", then: [])]),
    ]),
    (name: "shop", trigger: Command(["shop"]), actions: ["open_shop oar:2"]),
    (name: "german", trigger: Command(["deutsch"]), actions: ["set_language de", "say {@pay}"]),
"#;

const ENGLISH: &str = r#"(language: "en", name: "English", texts: {
    "title": "The Ferry",
    "quay": "Gulls circle.",
    "lamp": "lamp", "lamp.aliases": "", "lamp.here": "A {@lamp} glows.",
    "hail": "hail ferry|call ferry",
    "ferryman": "Ferryman", "fare": "{fare} coins.", "pay": "Pay", "leave": "Leave",
    "thanks": "Thank you.",
})"#;

const GERMAN: &str = r#"(language: "de", name: "Deutsch", texts: {
    "title": "Die Fähre",
    "quay": "Möwen kreisen.",
    "lamp": "Lampe", "lamp.aliases": "Licht|Leuchte", "lamp.here": "Eine {@lamp} glüht.",
    "hail": "ruf fähre",
    "ferryman": "Fährmann", "fare": "{fare} Münzen.", "pay": "Zahlen", "leave": "Gehen",
    "thanks": "Danke.",
}, messages: {
    "verb.take": "nimm {thing}", "world.take.done": "Du nimmst {thing}.", "name.definite": "die {name}",
    "shop.leave": "Nichts",
})"#;

fn ferry() -> GameFolder {
    let folder = GameFolder::with_files(&[
        ("main.game.ron", GAME),
        ("a.world.ron", QUAY),
        ("en.texts.ron", ENGLISH),
        ("de.texts.ron", GERMAN),
    ]);
    folder.write_events(EVENTS);
    folder
}

fn in_german(folder: &GameFolder) -> (Playthrough, String) {
    let opened = Playthrough::open(|app| {
        folder.set_up(app);
        app.set_language("DE").unwrap();
    });
    let (play, opening) = opened.unwrap();
    (play, opening.text)
}

fn switch(play: &mut Playthrough, language: &str) {
    play.app().set_language(language).unwrap();
    play.app().update();
}

fn prompt(app: &App) -> Option<&Prompt> {
    app.world().resource::<Dialogue>().current()
}

/// Each problem as `file:line code`.
fn faults(folder: &GameFolder) -> Vec<String> {
    let problems = tools::check(|app| folder.set_up(app)).into_iter();
    let fault = |it: bevy_wayfarer::core::Diagnostic| {
        let file = it.place.file().unwrap_or_default();
        format!("{file}:{} {}", it.place.line(), it.code)
    };
    problems.map(fault).collect()
}

#[test]
fn scripts_the_world_and_the_parser_speak_the_players_language() {
    let folder = ferry();
    assert_eq!(faults(&folder), [""; 0]);
    let reply = folder.play().lines(&["call ferry"]);
    assert_eq!(reply.text, "Ferryman: 3 coins.");
    assert_eq!(reply.choices, ["Pay", "Leave"]);

    let (mut play, opening) = in_german(&folder);
    assert_eq!(opening, "Möwen kreisen.\nEine Lampe glüht.");
    assert_eq!(play.lines(&["nimm leuchte"]).text, "Du nimmst die Lampe.");
    assert_eq!(play.lines(&["ruf Fähre"]).text, "Fährmann: 3 Münzen.");
    assert_eq!(play.lines(&["zahlen"]).text, "Danke.");
}

#[test]
fn a_switch_keeps_the_game_as_it_is() {
    let mut play = ferry().play();
    let before = play.lines(&["take lamp"]);
    let lamp = rules::thing(play.app().world(), "lamp");
    assert_eq!(play.lines(&["deutsch"]).text, "Zahlen");
    let after = play.lines(&["look"]);
    assert_eq!(after.text, "Möwen kreisen.");
    assert_eq!(after.inventory, before.inventory);
    assert_eq!(rules::thing(play.app().world(), "lamp"), lamp);

    let undone = play.lines(&["undo", "undo", "undo", "look"]);
    assert_eq!(undone.text, "Möwen kreisen.\nEine Lampe glüht.");
    assert!(play.lines(&["restart"]).text.contains("Möwen"));
    switch(&mut play, "en");
    assert_eq!(play.lines(&["take lamp"]).text, "You take the lamp.");

    let refusal = play.app().set_language("fr").unwrap_err().to_string();
    assert_eq!(refusal, "the game has no language `fr`; it has `de`, `en`");
}

#[test]
fn an_open_line_choice_or_shop_is_reworded() {
    let folder = ferry();
    let mut play = folder.play();
    let intents = play.app().world_mut().resource_mut::<Intents>();
    intents.into_inner().send("hail ferry");
    play.app().update();
    switch(&mut play, "de");
    let line = Prompt::line(Some("Fährmann"), "3 Münzen.");
    assert_eq!(prompt(play.app()), Some(&line));

    let mut play = folder.play();
    play.lines(&["hail ferry"]);
    switch(&mut play, "de");
    let choice = Prompt::Choice(vec!["Zahlen".into(), "Gehen".into()]);
    assert_eq!(prompt(play.app()), Some(&choice));
    assert_eq!(play.lines(&["1"]).text, "Danke.");

    assert_eq!(play.lines(&["shop"]).choices[1], "Nichts");
    switch(&mut play, "en");
    assert_ne!(
        play.app().world().resource::<Dialogue>().choices()[1],
        "Nichts"
    );
}

#[test]
fn a_save_loads_in_any_language() {
    let folder = ferry();
    let (mut german, _) = in_german(&folder);
    german.lines(&["nimm lampe", "ruf fähre", "save"]);
    let world = german.app().world();
    let game = world.resource::<Game>();
    assert_eq!(game.title(), "The Ferry");
    assert_eq!(game.shown_title(world.resource()), "Die Fähre");

    let mut english = folder.play();
    let reply = english.lines(&["load"]);
    assert_eq!(reply.choices, ["Pay", "Leave"]);
    assert_eq!(reply.inventory, ["lamp"]);
    assert_eq!(english.lines(&["1"]).text, "Thank you.");
}

#[test]
fn an_untranslated_text_falls_back_and_is_reported() {
    let folder = ferry();
    folder.write("de.texts.ron", GERMAN.replace(r#""thanks": "Danke.","#, ""));
    assert_eq!(
        folder.check(),
        ["de.texts.ron:1: `de` lacks 1 of the 11 texts of `en`; `thanks` is at en.texts.ron:7:5"]
    );
    let mut play = in_german(&folder).0;
    assert_eq!(play.lines(&["ruf fähre", "1"]).text, "Thank you.");
}

#[test]
fn a_missing_text_is_reported_wherever_it_is_used() {
    let folder = ferry();
    folder.write("main.game.ron", GAME.replace("@title", "@titel"));
    folder.write("a.world.ron", QUAY.replace("@lamp.here", "@lamp.there"));
    let events = EVENTS.replace("@hail", "@hale").replace("@ferryman", "@x");
    folder.write_events(&events.replace("@leave", "@y"));
    let mut found = faults(&folder);
    found.sort();
    let places = [
        "a.events.ron:2",
        "a.events.ron:4",
        "a.events.ron:5",
        "a.world.ron:4",
        "main.game.ron:2",
    ];
    assert_eq!(found, places.map(|it| format!("{it} missing-text")));
    let suggestion = "there is no text `titel`; did you mean `title`?";
    assert!(folder.check().iter().any(|it| it.ends_with(suggestion)));
}

#[test]
fn faults_in_texts_have_their_lines() {
    for (old, new, fault) in [
        ("{fare} Münzen", "{fair} Münzen", "6 text-slots"),
        ("{fare} Münzen", "{fare Münzen", "6 bad-value"),
        ("Danke.", "{@dank}", "7 missing-text"),
        (r#""Lampe""#, r#""{@lamp.here}""#, "4 endless-text"),
        (r#""Danke.","#, r#""Danke.", "bye": "","#, "7 untranslated"),
        ("verb.take", "verb.tale", "9 unknown-message"),
    ] {
        let folder = ferry();
        folder.write("de.texts.ron", GERMAN.replace(old, new));
        let found = faults(&folder);
        assert!(
            found.contains(&format!("de.texts.ron:{fault}")),
            "{found:?}"
        );
    }
}

#[test]
fn a_language_or_key_out_of_place_is_an_error() {
    let folder = ferry();
    folder.write("main.game.ron", GAME.replace(r#""en""#, r#""eng""#));
    folder.write_events(
        r#"(name: "a", actions: [
            "set_language fr",
            "set_variable a,{@pay}",
        ])"#,
    );
    let found = faults(&folder);
    for fault in [
        "main.game.ron:2 unknown-language",
        "a.events.ron:2 unknown-language",
        "a.events.ron:3 bad-parameter",
    ] {
        assert!(found.contains(&fault.into()), "{found:?}");
    }
}

#[test]
fn a_broken_texts_file_invents_no_missing_texts() {
    let folder = ferry();
    folder.write("en.texts.ron", "(language: \"en\", texts: {");
    folder.write("de.texts.ron", "(");
    let found = faults(&folder);
    assert!(
        found.iter().all(|it| it.contains(".texts.ron:")),
        "{found:?}"
    );
}

#[test]
fn what_a_variable_holds_is_never_a_key() {
    let folder = ferry();
    folder.write_events(
        r#"(name: "a", trigger: Command(["a"]),
            actions: ["set_variable fare,{{@pay}", "say {@fare} {{@pay}"])"#,
    );
    assert_eq!(folder.play().lines(&["a"]).text, "{@pay} coins. {@pay}");
}

#[test]
fn a_transcript_replays_in_the_language_that_it_was_recorded_in() {
    let folder = ferry();
    let path = folder.path().join("de.transcript");
    let setup = |app: &mut App| {
        folder.set_up(app);
        app.set_language("de").unwrap();
    };
    let (mut play, _) = Playthrough::record(setup, &path).unwrap();
    play.lines(&["nimm lampe"]);
    assert!(
        std::fs::read_to_string(&path)
            .unwrap()
            .contains("@language de\n")
    );
    let report = tools::test(|app| folder.set_up(app), &[path], tools::TestMode::Compare);
    assert!(report.unwrap().passed());
}

#[test]
#[cfg(feature = "hot_reload")]
fn an_edit_to_a_text_is_taken_up_in_the_chosen_language() {
    use crate::hot_reload::{wait_until, watching};

    let folder = ferry();
    let mut play = watching(&folder);
    play.lines(&["take lamp", "deutsch"]);
    let edited = GERMAN.replace("Möwen", "Raben").replace("Danke", "Gut");
    folder.write("de.texts.ron", edited);
    wait_until(&mut play, |world| {
        let languages = world.resource::<Catalogue>().languages();
        languages.translate("{@thanks}") == "Gut."
    });
    assert_eq!(play.lines(&["look"]).text, "Raben kreisen.");
    assert_eq!(play.lines(&["ruf fähre", "1"]).text, "Gut.");
    switch(&mut play, "en");
    assert_eq!(play.lines(&["hail ferry", "1"]).text, "Thank you.");
}

#[test]
fn alternatives_divide_only_their_own_part_of_a_phrase_or_alias() {
    let folder = GameFolder::with_files(&[
        (
            "main.game.ron",
            r#"(files: ["a.world.ron", "a.events.ron", "en.texts.ron"])"#,
        ),
        (
            "a.world.ron",
            r#"(rooms: {"a": ()}, items: {"lamp": (aliases: ["{@metal} torch"], location: "a")})"#,
        ),
        (
            "en.texts.ron",
            r#"(language: "en", texts: {"rub": "{@very} polish|shine", "very": "hard|soft", "metal": "tin|zinc"})"#,
        ),
    ]);
    folder
        .write_events(r#"(name: "a", trigger: Command(["{@rub} lamp"]), actions: ["say Gleam."])"#);
    let mut play = folder.play();
    for line in ["hard polish lamp", "soft polish lamp", "shine tin torch"] {
        assert_eq!(play.line(line).text, "Gleam.", "{line}");
    }
    for line in ["hard", "soft polish", "hard shine lamp"] {
        assert_ne!(play.line(line).text, "Gleam.", "{line}");
    }
}

#[test]
fn a_games_own_direction_can_be_translated() {
    let folder = ferry();
    let ship = QUAY
        .replace("east", "aft")
        .replace("rooms:", r#"directions: ["aft"], rooms:"#);
    let german = |key| {
        GERMAN.replace(
            r#""shop.leave": "Nichts""#,
            &format!(r#""{key}": "achtern|a-wärts""#),
        )
    };
    folder.write("a.world.ron", ship);
    folder.write("de.texts.ron", german("direction.aft"));
    assert_eq!(in_german(&folder).0.line("achtern").room.unwrap(), "bank");
    folder.write("de.texts.ron", german("direction.atf"));
    assert!(folder.check()[0].ends_with("did you mean `direction.aft`?"));
}
