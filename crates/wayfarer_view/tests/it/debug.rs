use std::fs;

use bevy::{
    app::PluginGroupBuilder,
    input::ButtonState::{Pressed, Released},
    prelude::{KeyCode::*, *},
};
use wayfarer_coroutine::prelude::*;
use wayfarer_events::{EventEngine, Value, Variables};
use wayfarer_view::{DebugOverlayPlugin, Focus};

use crate::{maps::open_yard, support::*};

const EVENTS: &str = r#"
    (name: "tide", background: true, actions: [(parallel: [["wait 500"], ["wait 600"]])]),
    (name: "bribe", conditions: ["variable_is gold,>=,10", "in_room quay"], once: true,
        actions: ["set_variable bribed", "wait 100"]),
    (name: "pay", trigger: Called, actions: ["set_variable gold,3"]),
    (name: "snore", room: "inn", trigger: Enter, actions: ["say Zzz."]),
"#;

fn view() -> PluginGroupBuilder {
    untitled().add(DebugOverlayPlugin)
}

/// With the overlay open, this many tabs along.
fn open(events: &str, tab: usize) -> Session {
    let mut play = Session::open(game(ROOMS, events, &[]), view());
    play.tap(&[F3]);
    play.tap(&vec![Tab; tab]);
    play
}

impl Session {
    fn chord(&mut self, modifier: KeyCode, key: KeyCode) {
        self.key(modifier, Pressed, false);
        self.tap(&[key]);
        self.key(modifier, Released, false);
    }

    fn variables(&mut self) -> Mut<'_, Variables> {
        self.app.world_mut().resource_mut()
    }

    fn enter(&mut self, line: &str) {
        self.type_text(&format!("{line}\n"));
        self.run(3);
    }

    /// As `assert_shows`, whatever the padding and wrapping.
    #[track_caller]
    fn assert_reads(&self, words: &str) {
        let screen = self.screen();
        let squeezed = Vec::from_iter(screen.split_whitespace()).join(" ");
        assert!(squeezed.contains(words), "no {words:?} in:\n{screen}");
    }

    fn click_row(&mut self, words: &str) {
        let screen = self.screen();
        self.click(screen.lines().find(|row| row.contains(words)).unwrap());
    }
}

#[test]
fn it_is_not_part_of_the_view() {
    let mut play = Session::with_events("");
    play.tap(&[F3]);
    play.assert_hides("Coroutines");
    assert_eq!(play.focus(), Focus::Text);
}

#[test]
fn the_keys_go_to_the_overlay_or_to_the_game_but_never_to_both() {
    let mut play = open(EVENTS, 0);
    play.enter("north");
    assert_eq!(play.room(), "quay");
    play.chord(ControlLeft, KeyU);

    play.tap(&[Escape]);
    play.assert_hides("Paused");
    play.enter("north");
    assert_eq!(play.room(), "inn");
    play.assert_reads("inn/snore finished");

    play.tap(&[F3, F3]);
    play.assert_hides("Coroutines");
    assert_eq!(play.focus(), Focus::Text);
}

#[test]
fn running_events_show_the_lines_that_they_wait_at() {
    let mut play = open(EVENTS, 0);
    play.assert_reads("behind tide » wait 500 » wait 600");
    play.assert_reads("wait 600 a.events.ron:2:");
    play.variables().set("gold", 12);
    play.run(6);
    play.assert_reads("running bribe » wait 100");
    play.assert_reads("bribed = true");

    play.click_row("running bribe");
    play.tap(&[Enter]);
    play.assert_reads("`bribe` is running");
}

#[test]
fn running_events_show_their_locals() {
    let event = r#"(name: "count", locals: {"left": 3}, actions: ["variable_math left,-,1", "wait {left * 99}"])"#;
    open(event, 0).assert_reads("running count left=2 » wait");
}

#[test]
fn an_event_says_why_it_has_not_started_and_can_be_started_and_cancelled() {
    let mut play = open(EVENTS, 1);
    play.assert_reads("away snore inn Enter");
    play.type_text("pay\n");
    assert_eq!(play.variables().get("gold"), Some(&Value::Int(3)));
    play.chord(ControlLeft, KeyU);
    play.type_text("BRIBE");
    play.assert_reads(
        "`bribe` waits for its conditions false variable_is gold,>=,10 gold: 3 true in_room quay",
    );

    play.variables().set("gold", 10);
    play.run(4);
    assert!(play.resource::<EventEngine>().is_running("bribe"));
    play.tap(&[Enter]);
    play.run(3);
    play.assert_reads("`bribe` runs only once, and has");
}

#[test]
fn a_global_event_is_told_from_a_rooms_of_the_same_name() {
    let mut play = open(
        r#"(name: "a", room: "quay", trigger: Called, conditions: ["is_dark"]),
           (name: "a", trigger: Called, conditions: ["not is_dark"])"#,
        1,
    );
    play.assert_reads("unmet a quay Called armed a Called");
    play.tap(&[ArrowDown]);
    play.assert_reads("true not is_dark");
}

#[test]
fn a_queued_event_names_the_one_in_its_way() {
    let mut play = open(
        r#"(name: "first", actions: ["wait 100"]), (name: "second", actions: ["wait 1"])"#,
        1,
    );
    play.tap(&[End]);
    play.assert_reads("`second` waits for the foreground event to end: first");
}

#[test]
fn a_variable_shows_who_writes_it_and_is_set_through_the_console() {
    let mut play = open(EVENTS, 2);
    play.variables().set("name", "7\n");
    play.run(3);
    play.assert_reads(r#"name "7\n" bribed unset gold unset"#);
    play.type_text("gol");
    play.assert_reads(
        "Written by 1 line pay: set_variable gold,3 Read by 1 line bribe: variable_is",
    );
    play.enter("\n4");
    assert_eq!(play.variables().get("gold"), Some(&Value::Int(4)));
}

#[test]
fn coroutines_are_listed_and_can_be_paused() {
    let mut play = open("", 3);
    let world = play.app.world_mut();
    let guard = world.start_coroutine(async { _ = co::sleep(50.0).await });
    let guard = guard.named("guard");
    play.run(3);
    play.assert_reads("guard: waiting for 49.");
    play.tap(&[Enter]);
    assert!(guard.control().is_paused());
    play.assert_reads("guard paused;");
}

#[test]
fn problems_come_from_files_from_edits_and_from_running_scripts() {
    let failing = r#"(name: "a", actions: ["say {@hello}", "variable_math x,/,0"])"#;
    let mut play = open(failing, 4);
    play.assert_reads("error[event-failed]");
    play.assert_reads("warning there is no text `hello`");

    let edit = r#"(events: [(name: "b", actions: ["wiat 1"])])"#;
    fs::write(play.folder.path().join("a.events.ron"), edit).unwrap();
    play.resource::<AssetServer>().reload("a.events.ron");
    play.run_until(|play| play.screen().contains("error   there is no action"));
    play.type_text("wiat");
    play.assert_reads(
        r#"a.events.ron:1:34 | (events: [(name: "b", actions: ["wiat 1"])]) did you mean `wait`?"#,
    );
}

#[test]
fn it_follows_an_edit_and_works_in_a_game_that_did_not_load() {
    let mut play = open(r#"(name: "a", actions: ["wiat"])"#, 5);
    play.enter("say hello");
    play.assert_reads("the game has not loaded");
    play.tap(&[Tab, Tab]);
    for (events, sign) in [(EVENTS, "1 of 4"), (r#"(name: "only")"#, "1 of 1")] {
        let path = play.folder.path().join("a.events.ron");
        fs::write(path, format!("(events: [{events}])")).unwrap();
        play.resource::<AssetServer>().reload("a.events.ron");
        play.run_until(|play| {
            play.tap(&[Home]);
            play.screen().contains(sign)
        });
        play.tap(&[End]);
    }
}

#[test]
fn the_console_runs_actions_asks_conditions_and_reports_as_loading_does() {
    let mut play = open(EVENTS, 5);
    for (line, answer) in [
        ("teleport inn", "`teleport` finished"),
        ("in_room inn", "in_room inn true"),
        ("not has_item cloak", "cloak false"),
        ("teleprot inn", "did you mean `teleport`?"),
        ("teleport quey", "did you mean `quay`?"),
        ("is has_itme cloak", "did you mean `has_item`?"),
        ("say {@nothing}", "warning[missing-text]"),
        ("chance 0.5", "depends on luck"),
        ("variable_math x,/,0", "`variable_math` failed"),
        ("call pay", "`call` finished"),
        ("wait 900", "running: wait 900"),
    ] {
        play.enter(line);
        play.assert_reads(answer);
    }
    assert_eq!(play.room(), "inn");
    play.chord(ControlLeft, KeyC);
    play.run(4);
    play.assert_reads("`wait` was cancelled");
    assert_eq!(play.resource::<EventEngine>().running().count(), 1);
}

#[test]
fn the_console_completes_words_and_names() {
    let mut play = open(EVENTS, 5);
    play.type_text("set_var");
    play.assert_reads("set_variable name");
    play.tap(&[Tab]);
    play.type_text("go");
    play.tap(&[Tab]);
    play.enter(",2");
    assert_eq!(play.variables().get("gold"), Some(&Value::Int(2)));
}

#[test]
fn a_pause_ends_with_the_overlay() {
    let mut play = open("", 0);
    play.chord(ControlLeft, KeyP);
    assert!(play.resource::<Time<Virtual>>().is_paused());
    play.tap(&[F3]);
    assert!(!play.resource::<Time<Virtual>>().is_paused());
}

#[test]
fn areas_lie_on_their_tiles_and_a_click_goes_through_their_events() {
    let events = r#"
        (name: "well", room: "yard", trigger: Interact, area: (x: 2, y: 3, width: 2)),
        (name: "trap", trigger: Step, area: (x: 2, y: 3, width: 2), conditions: ["is_dark"]),
        (name: "far", trigger: Step, area: (x: 55, y: 55))"#;
    let mut play = open_yard(60, events, view());
    play.tap(&[F3]);
    play.assert_hides("far");
    let (corner, middle) = (Vec2::new(32.0, -48.0), Vec2::new(48.0, -56.0));
    let (corner, middle) = (play.on_screen(corner), play.on_screen(middle));
    let label = play.place_of("+1 well");
    assert!(
        Rect::from_corners(corner, middle).contains(label),
        "{label}"
    );

    let start = play.player();
    play.click_at(middle);
    play.assert_reads("Interact, area 2×1 at 2,3");
    play.click_at(middle);
    play.assert_reads("false is_dark Step");
    play.assert_shows("+1 trap");
    assert_eq!(play.player(), start);
    play.chord(ControlLeft, KeyT);
    play.assert_hides("+1 trap");
}

#[test]
fn thousands_of_events_and_variables_draw_no_more_than_a_few_do() {
    let entities = [100, 5000].map(|count| {
        let event =
            |n| format!(r#"(name: "e{n}", trigger: Called, actions: ["set_variable v{n}"]),"#);
        let mut play = open(&String::from_iter((0..count).map(event)), 1);
        (0..count).for_each(|n| play.variables().set(format!("v{n}"), n));
        play.tap(&[End]);
        play.assert_reads(&format!("{count} of {count}"));
        play.assert_reads(&format!("`e{}` waits", count - 1));
        play.tap(&[Tab]);
        let world = play.app.world_mut();
        let nodes = world.query::<&Node>().iter(world).count();
        play.type_text(&format!("v{}", count - 1));
        play.assert_reads("1 of 1");
        nodes
    });
    assert_eq!(entities[0], entities[1]);
}

#[test]
fn every_tab_fits_any_window() {
    let long = format!(
        r#"(name: "{}", actions: ["wait 100"])"#,
        "lông ".repeat(200)
    );
    let mut play = open(&long, 0);
    for (width, height) in [(480, 360), (1, 1), (3000, 400), (500, 2000)] {
        play.resize(width, height);
        for _ in 0..6 {
            play.chord(ShiftLeft, Tab);
            play.assert_shows("Console");
            play.assert_reads("F3 close");
            assert!(play.screen().lines().all(|row| row.chars().count() < 90));
        }
    }
}

#[test]
fn the_camera_keeps_the_player_clear_of_the_panel() {
    let mut play = open_yard(
        60,
        r#"(name: "go", actions: ["teleport yard,59,30"])"#,
        view(),
    );
    play.run(40);
    let player = Vec2::new(59.5, -30.5) * 16.0;
    let before = play.on_screen(player);
    assert!(before.x > 1200.0);
    play.tap(&[F3]);
    assert!((600.0..704.0).contains(&play.on_screen(player).x));
    play.tap(&[F3]);
    assert_eq!(play.on_screen(player), before);
}
