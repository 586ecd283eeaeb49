//! Saving and the tools, for events or a world without a game file.

use std::fs;

use bevy::prelude::*;
use bevy_wayfarer::{
    core::SaveFolder,
    prelude::*,
    tools::{self, Playthrough, SolveReport, Solver, TestMode},
};

use crate::folder::*;

const MARKET: &str = r#"(variables: {"gold": 2}, events: [(name: "market", actions: [
    "say A market.",
    (while: ["not variable_set home"], do: [(choice: [
        (text: "Buy a map", if: ["{gold >= 2}"], then: ["set_variable gold,{gold - 2}", "set_variable map"]),
        (text: "Gamble", if: ["{gold >= 1}"], then: ["set_variable gold,{gold - 1}", "say {random(1, 2)} pips."]),
        (text: "Leave", then: [(if: ["variable_set map"], then: ["set_variable home"], else: ["say Which way?"])]),
    ])]),
    "dialog Home at last.",
])])"#;

fn folder() -> GameFolder {
    GameFolder::with_files(&[("market.events.ron", MARKET), ("a.world.ron", WORLD)])
}

fn events(folder: &GameFolder) -> impl Fn(&mut App) + Sync + Copy {
    |app| {
        app.add_plugins((folder.assets(), EventsPlugin))
            .insert_resource(SaveFolder(folder.path().join("saves")))
            .load_events("market.events.ron");
    }
}

fn world(folder: &GameFolder) -> impl Fn(&mut App) + Sync + Copy {
    |app| {
        app.add_plugins((folder.assets(), WorldPlugin))
            .insert_resource(SaveFolder(folder.path().join("saves")))
            .load_world("a.world.ron");
    }
}

#[test]
fn events_save_load_undo_and_restart() {
    let folder = folder();
    let (mut play, opening) = Playthrough::open(events(&folder)).unwrap();
    assert_eq!((&*opening.text, opening.choices.len()), ("A market.", 3));
    let gold =
        |play: &mut Playthrough, lines| play.lines(lines).variables[&Id::new("gold")].clone();
    assert_eq!(gold(&mut play, &["gamble", "save one", "gamble"]), 0.into());
    assert_eq!(gold(&mut play, &["undo"]), 1.into());
    assert_eq!(gold(&mut play, &["restart"]), 2.into());

    let (mut other, _) = Playthrough::open(events(&folder)).unwrap();
    assert_eq!(other.lines(&["load one"]).choices, ["Gamble", "Leave"]);
}

#[test]
fn a_world_saves_loads_undoes_and_restarts() {
    let folder = folder();
    let (mut play, opening) = Playthrough::open(world(&folder)).unwrap();
    assert_eq!(opening.room.unwrap(), "quay");
    assert_eq!(
        play.lines(&["take key", "save one", "east", "undo"])
            .room
            .unwrap(),
        "quay"
    );
    assert_eq!(play.lines(&["restart"]).inventory, ["coin"]);

    let (mut other, _) = Playthrough::open(world(&folder)).unwrap();
    assert_eq!(other.lines(&["load one"]).inventory, ["coin", "key"]);
}

fn codes(setup: impl Fn(&mut App) + Sync) -> Vec<&'static str> {
    tools::check(setup).into_iter().map(|it| it.code).collect()
}

#[test]
fn check_has_its_lints() {
    let folder = folder();
    assert_eq!(codes(events(&folder)), [""; 0]);
    folder.write(
        "market.events.ron",
        MARKET.replace("set_variable map", "set_variable mpa"),
    );
    assert!(codes(events(&folder)).contains(&"unset-variable"));
    folder.write("market.events.ron", MARKET.replace("say A", "sya A"));
    assert_eq!(codes(events(&folder)), ["unknown-action"]);

    folder.write("a.world.ron", r#"(rooms: {"quay": (), "isle": ()})"#);
    assert_eq!(codes(world(&folder)), ["unreachable-room"]);
}

fn assert_replays(setup: impl Fn(&mut App) + Sync + Copy, folder: &GameFolder, transcript: &str) {
    folder.write("replayed.transcript", transcript);
    let paths = [folder.path().join("replayed.transcript")];
    let report = tools::test(setup, &paths, TestMode::Compare).unwrap();
    assert!(report.passed(), "{report}");
}

fn record(setup: impl Fn(&mut App) + Sync, folder: &GameFolder, lines: &[&str]) -> String {
    let path = folder.path().join(lines[0]);
    Playthrough::record(setup, &path).unwrap().0.lines(lines);
    fs::read_to_string(path).unwrap()
}

#[test]
fn transcripts_are_recorded_and_replayed_with_their_luck() {
    let folder = folder();
    let gambles = ["gamble", "gamble", "restart"].repeat(8);
    assert_replays(
        events(&folder),
        &folder,
        &record(events(&folder), &folder, &gambles),
    );
    let walk = record(world(&folder), &folder, &["east", "talk to ada"]);
    assert!(walk.contains("Ada nods."));
    assert_replays(world(&folder), &folder, &walk);
}

#[test]
fn events_are_solved_for_a_goal() {
    let folder = folder();
    let report = (Solver::new()
        .goal("variable_set home")
        .solve(events(&folder)))
    .unwrap();
    assert!(
        report.complete && report.unreached_events.is_empty(),
        "{report}"
    );
    let (solution, dead_end) = (report.solution.unwrap(), report.dead_end.unwrap());
    assert_eq!(solution.commands, ["1", "1"]);
    assert_eq!(dead_end.commands, ["2"]);
    assert_replays(events(&folder), &folder, &solution.transcript);

    let report = Solver::new()
        .goal("{gold > 2}")
        .solve(events(&folder))
        .unwrap();
    assert_eq!((report.winnable, report.complete), (Some(false), true));
    let problems = Solver::new().solve(events(&folder)).unwrap_err();
    assert_eq!(problems.iter().next().unwrap().code, "no-goal");
    assert!(
        Solver::new()
            .goal("varaible_set home")
            .solve(events(&folder))
            .is_err()
    );
}

#[test]
fn a_world_is_solved_for_a_goal() {
    let folder = folder();
    let rooms =
        r#""quay": (doors: {"north": "cellar"}, locked: {"north": (key: 1)}), "cellar": ()"#;
    folder.write(
        "a.world.ron",
        format!(r#"(rooms: {{{rooms}}}, items: {{"key": (key: 1, location: "quay")}})"#),
    );
    let report = Solver::new()
        .goal("in_room cellar")
        .solve(world(&folder))
        .unwrap();
    assert!(report.complete, "{report}");
    let solution = report.solution.unwrap();
    assert_eq!(solution.commands.len(), 3, "{:?}", solution.commands);
    assert_replays(world(&folder), &folder, &solution.transcript);
}

#[test]
fn the_solver_does_not_know_what_follows_a_change_of_level() {
    let folder = folder();
    let setup = |app: &mut App| {
        let next = |mut commands: Commands| _ = commands.load_events("market.events.ron");
        app.add_plugins((folder.assets(), EventsPlugin))
            .add_plain_action("next", next)
            .add_events(
                "first.events.ron",
                r#"(events: [(name: "gate", actions: [(choice: [(text: "On", then: ["next"])])])])"#,
            );
    };
    let report = Solver::new()
        .goal("variable_set home")
        .solve(setup)
        .unwrap();
    assert_eq!(report.winnable, None, "{report}");
    let (mut play, _) = Playthrough::open(setup).unwrap();
    assert_eq!(play.lines(&["on"]).text, "A market.");
}

#[test]
fn a_game_that_stays_stopped_is_an_error() {
    let folder = folder();
    let stopped = |app: &mut App| {
        events(&folder)(app);
        app.insert_resource(PlayState::Stopped);
    };
    let problems = Playthrough::open(stopped).unwrap_err();
    assert_eq!(problems.iter().next().unwrap().code, "not-begun");
}

#[test]
fn an_option_wins_over_a_word_of_the_session() {
    let steps = r#"(choice: [(text: "Save the child", then: ["say Saved her."])])"#;
    let (mut play, _) = Playthrough::open(scene(steps, |_| {})).unwrap();
    assert_eq!(play.line("save the child").text, "Saved her.");
}

/// Events alone: one that starts at once with these steps, and a watcher that ends it.
fn scene(steps: &str, set_up: fn(&mut App)) -> impl Fn(&mut App) + Sync {
    let script = format!(
        r#"(variables: {{"n": 0}}, events: [(name: "scene", actions: [{steps}]),
        (name: "death", background: true, conditions: ["{{n < 0}}"], actions: ["say You die.", "cancel_event scene"])])"#
    );
    move |app| {
        set_up(
            app.add_plugins((CoroutinePlugin, EventsPlugin))
                .add_events("a.events.ron", &script),
        )
    }
}

fn solve(goal: &str, setup: impl Fn(&mut App) + Sync) -> SolveReport {
    Solver::new().goal(goal).solve(setup).unwrap()
}

#[test]
fn a_goal_counts_on_the_frame_that_it_holds() {
    for steps in [
        r#"(choice: [(text: "a", then: ["set_variable n,1", "dialog Hi.", "set_variable n,0"])])"#,
        r#"(while: [], do: [(choice: [(text: "up", then: ["variable_math n,+,1"])])])"#,
    ] {
        let report = solve("{n == 1}", scene(steps, |_| {}));
        assert!(report.complete && report.passed(), "{report}");
        assert_eq!(report.solution.unwrap().commands, ["1"]);
    }
}

#[test]
fn another_win_does_not_meet_the_goal() {
    let folder = GameFolder::new(
        r#"(rooms: {"quay": ()})"#,
        r#"(name: "flee", trigger: Command(["flee"]), actions: ["win"])"#,
    );
    let report = solve("variable_set rescued", |app| folder.set_up(app));
    assert_eq!(report.winnable, Some(false));
}

#[test]
fn no_answer_outruns_an_event_that_watches_a_variable() {
    let steps = r#"(choice: [(text: "bleed", then: ["set_variable n,-1"])]), (choice: [(text: "rage", then: ["set_variable won"])])"#;
    let (mut play, _) = Playthrough::open(scene(steps, |_| {})).unwrap();
    let reply = play.line("bleed");
    assert_eq!((&*reply.text, reply.choices.len()), ("You die.", 0));
    assert_eq!(
        solve("variable_set won", scene(steps, |_| {})).winnable,
        Some(false)
    );
}

#[test]
fn the_solver_starts_with_what_was_fired_at_startup() {
    let setup = scene("", |app| {
        let script =
            r#"(events: [(name: "intro", trigger: Called, actions: ["set_variable won"])])"#;
        app.add_events("b.events.ron", script)
            .add_systems(Startup, |mut commands: Commands| {
                _ = commands.start_event("intro")
            });
    });
    assert_eq!(solve("variable_set won", setup).winnable, Some(true));
}

#[test]
fn the_solver_refutes_nothing_that_it_cannot_save() {
    let quiz = scene(r#""quiz""#, |app| {
        app.add_async_action("quiz", OnSave::Restart, async |()| {
            for _ in 0..2 {
                run_prompt(Prompt::Choice(vec!["a".into()])).await?;
            }
            Ok(run_line("set_variable won").await?)
        });
    });
    let steps = r#"(choice: [(text: "smash", then: ["smash"]),
        (text: "wait", then: [(choice: [(text: "go", then: [(if: ["vase"], then: ["set_variable won"])])])])])"#;
    let vase = scene(steps, |app| {
        let vase = app.world_mut().spawn(ScriptName::new("vase")).id();
        app.add_plain_action("smash", move |mut commands: Commands| {
            commands.entity(vase).try_despawn()
        })
        .add_plain_condition("vase", |names: Res<EntityNames>| {
            names.get("vase").is_some()
        });
    });
    let reload = scene(r#"(choice: [(text: "again", then: ["reload"])])"#, |app| {
        app.add_plain_action("reload", |mut commands: Commands| {
            _ = commands.add_events("a.events.ron", "()")
        });
    });
    let goal = "variable_set won";
    for report in [solve(goal, quiz), solve(goal, vase), solve(goal, reload)] {
        assert!(
            report.winnable != Some(false) && report.dead_end.is_none(),
            "{report}"
        );
    }
}
