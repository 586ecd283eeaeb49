//! Event files that come and go, beside a game file or without one.

use bevy::prelude::*;
use bevy_wayfarer::{core::Recording, events::ScriptProblem, prelude::*};

use crate::{folder::*, host::*};

fn level(name: &str) -> String {
    format!(
        r#"(events: [(name: "intro", once: true, actions: ["say {name} begins.", "wait 1", "say {name} goes on."])])"#
    )
}

fn levels() -> GameFolder {
    let folder = GameFolder::new(
        WORLD,
        r#"(name: "wave", trigger: Command(["wave"]), actions: ["say You wave."])"#,
    );
    folder.write("one.events.ron", level("One"));
    folder.write("two.events.ron", level("Two"));
    folder.write(
        "broken.events.ron",
        r#"(events: [(name: "intro", actions: ["sya Oops."])])"#,
    );
    folder
}

#[test]
fn events_that_are_added_beside_a_game_file_join_its_own() {
    let mut host = Host::new(|app| {
        app.add_plugins(WayfarerPlugins)
            .load_game("cloak/main.game.ron")
            .add_events("extra.events.ron", level("Extra"));
    });
    assert!(host.go_to(Screen::Game).contains(&"Extra begins.".into()));
    assert!(host.world().resource::<EventEngine>().events().count() > 1);

    let folder = levels();
    let mut host = Host::with_game(&folder);
    host.go_to(Screen::Game);
    host.load_events("one.events.ron");
    assert_eq!(host.frames(5), ["One begins.", "One goes on."]);
    assert_eq!(host.send("wave"), ["You wave."]);
}

#[test]
fn an_event_never_goes_on_as_its_namesake_in_the_next_level() {
    let folder = levels();
    for mut host in [Host::with_game(&folder), Host::with_events(&folder)] {
        host.go_to(Screen::Game);
        host.load_events("one.events.ron");
        assert_eq!(host.frames(2), ["One begins."]);
        host.unload_events("one.events.ron")
            .load_events("two.events.ron");
        assert_eq!(host.frames(6), ["Two begins.", "Two goes on."]);
    }
}

#[test]
fn a_broken_level_is_not_ready_and_the_last_one_does_not_go_on() {
    let folder = levels();
    for mut host in [Host::with_game(&folder), Host::with_events(&folder)] {
        host.go_to(Screen::Game);
        host.load_events("one.events.ron");
        host.frames(1);
        host.unload_events("one.events.ron")
            .load_events("broken.events.ron");
        assert_eq!(host.frames(6), NOTHING);
        assert!(!host.is_ready() && host.world().resource::<LoadStatus>().has_failed());

        host.unload_events("broken.events.ron")
            .load_events("two.events.ron");
        assert_eq!(host.frames(1), ["Two begins."]);
    }
}

#[test]
fn input_is_not_played_late_once_a_broken_level_is_gone() {
    let folder = levels();
    let mut host = Host::with_game(&folder);
    host.go_to(Screen::Game);
    host.load_events("broken.events.ron");
    host.frames(6);
    assert!(host.world().resource::<LoadStatus>().has_failed());
    host.world_mut().resource_mut::<Intents>().send("wave");
    host.frames(2);

    host.unload_events("broken.events.ron");
    assert_eq!(host.frames(6), NOTHING);
    assert_eq!(host.send("wave"), ["You wave."]);
}

#[test]
fn a_save_brings_its_level_with_it() {
    let folder = levels();
    for open in [Host::with_game, Host::with_events] {
        let mut host = open(&folder);
        host.go_to(Screen::Game);
        host.load_events("two.events.ron");
        host.frames(2);
        let save = host.world().save_game().unwrap();

        let mut other = open(&folder);
        other.go_to(Screen::Game);
        other.load_events("one.events.ron");
        other.frames(1);
        other.world_mut().load_save(save).unwrap();
        let mut said = other.frames(6);
        said.retain(|it| it != "Gulls circle.");
        assert_eq!(said, ["Two goes on."]);
        assert!(!other.send(Intent::Restart).concat().contains("begins"));
    }
}

#[test]
fn a_save_whose_level_does_not_load_leaves_the_game_as_it_was() {
    let folder = levels();
    let mut host = Host::with_events(&folder).playing();
    host.load_events("two.events.ron");
    host.frames(1);
    let save = host.save();

    folder.write("two.events.ron", "(events: [(");
    let mut other = Host::with_events(&folder).playing();
    other.load_events("one.events.ron");
    other.frames(1);
    other.load(&save);
    let said = other.frames(5);
    assert!(
        said[0].starts_with("Not loaded: a file that it needs does not load"),
        "{said:?}"
    );
    assert_eq!(said[1..], ["One goes on."]);
}

#[test]
fn a_level_leaves_no_chosen_option_and_no_holder_to_its_successor() {
    let level = r#"(behaviours: {"b": (events: [(name: "greet", once: true, background: true, actions: ["say Hi."])])},
        events: [(name: "talk", actions: [(choice: [(text: "Who?", once: true)])])])"#;
    let mut host = Host::with_script("()", |_| {}).playing();
    for name in ["one.events.ron", "two.events.ron"] {
        host.add_events(name, level);
        let guard = host.world_mut().spawn(Behaviours::new("guard", ["b"])).id();
        assert!(host.frames(1).contains(&"Hi.".into()));
        assert_eq!(host.prompt(), Some(Prompt::Choice(vec!["Who?".into()])));
        host.send(Intent::Choose(0));
        host.unload_events(name).world_mut().despawn(guard);
    }
}

#[test]
fn a_firing_that_goes_with_its_level_is_reported() {
    let mut host =
        Host::with_script(r#"(events: [(name: "e", trigger: Called)])"#, |_| {}).playing();
    host.world_mut()
        .start_event("e")
        .unload_events("a.events.ron");
    host.update();
    let mut problems = host.world_mut().resource_mut::<Messages<ScriptProblem>>();
    assert_eq!(
        problems.drain().map(|it| it.0.code).collect::<Vec<_>>(),
        ["dropped-firing"]
    );
}

#[test]
fn a_recording_is_replayed_across_a_pause_and_a_level() {
    let folder = levels();
    folder.write_events(r#"(name: "dig", trigger: Command(["dig"]), actions: ["descend"])"#);
    let open = || {
        let descend = |mut commands: Commands| _ = commands.load_events("one.events.ron");
        Host::new(|app| folder.set_up(app.add_plain_action("descend", descend))).playing()
    };
    let mut host = open();
    Recording::start(host.world_mut()).unwrap();
    host.send("take key");
    host.go_to(Screen::Pause);
    host.send(Intent::Save("a".into()));
    host.send(Intent::Undo);
    host.go_to(Screen::Game);
    host.send("take lamp");
    host.send("dig");
    let recording = Recording::stop(host.world_mut()).unwrap();

    let mut other = open();
    recording.replay(&mut other, |_| {}).unwrap();
    assert_eq!(other.save(), host.save());
    assert_eq!(rules::inventory_ids(other.world()), ["coin", "lamp"]);
}

#[test]
fn levels_are_checked_with_what_the_others_set() {
    let with = |lines| format!(r#"(events: [(name: "intro", actions: [{lines}])])"#);
    let folder = levels();
    folder.write("one.events.ron", with(r#""set_variable heavy""#));
    folder.write("two.events.ron", with(r#""say {heavy} {hevy}""#));
    let setup = |app: &mut App| _ = app.add_plugins((folder.assets(), EventsPlugin));
    for (levels, expected) in [
        (
            ["one.events.ron", "two.events.ron"],
            "the variable `hevy` is read",
        ),
        (
            ["broken.events.ron", "two.events.ron"],
            "there is no action `sya`",
        ),
    ] {
        let problems = bevy_wayfarer::tools::check_levels(setup, &levels);
        assert!(
            problems.len() == 1 && problems.to_string().contains(expected),
            "{problems}"
        );
    }
}
