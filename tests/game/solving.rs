//! `wayfarer solve`.

mod demo;
mod families;
mod fiction;
mod footprints;
mod forgetting;
mod large;
mod moves;
mod own_code;
mod own_systems;
mod reports;
mod slots;
mod steering;
mod world_features;

use std::{num::NonZeroUsize, ops::ControlFlow, time::Duration};

use bevy::prelude::*;
use bevy_wayfarer::{
    game::GameOverrides,
    tools::{self, Play, Playthrough, Reduction, SolveReport, Solver, TestMode},
    world::Outcome,
};
use tempfile::TempDir;

use crate::folder::{GameFolder, PlayExt};

/// A hall between a locked vault and the yard that has its key.
const HOUSE: &str = r#"(
    nighttime: None,
    rooms: {
        "hall": (doors: {"north": "vault", "east": "yard"}, locked: {"north": (key: 1)}),
        "yard": (doors: {"west": "hall"}),
        "vault": (doors: {"south": "hall"}),
    },
    items: {"key": (key: 1, location: "yard"), "leaf": (location: "yard")},
)"#;
const ONE_ROOM: &str = r#"(nighttime: None, rooms: {"hall": ()})"#;
const WIN_IN_VAULT: &str = r#"(name: "rich", room: "vault", trigger: Enter, actions: ["win"])"#;

/// No test depends on how fast the machine is.
pub fn solver() -> Solver {
    Solver::new().max_time(Duration::MAX)
}

/// The report must agree with itself, and every play of it must pass `wayfarer test`.
pub fn solve_with(solver: Solver, set_up: impl Fn(&mut App) + Sync) -> SolveReport {
    let report = solver.solve(&set_up).unwrap();
    println!("{report}");
    reports::assert_consistent(&report);
    let folder = TempDir::new().unwrap();
    let mut transcripts = report.write_transcripts(folder.path()).unwrap();
    transcripts.retain(|path| !path.to_string_lossy().contains("failure-"));
    let tested = tools::test(set_up, &transcripts, TestMode::Compare).unwrap();
    assert!(tested.passed() || transcripts.is_empty(), "{tested}");
    report
}

fn solve(world: &str, events: &[&str]) -> SolveReport {
    let folder = GameFolder::new(world, &events.join(","));
    solve_with(solver(), |app| folder.set_up(app))
}

pub fn typed(play: &Option<Play>) -> Option<String> {
    play.as_ref().map(|play| play.commands.join("; "))
}

/// The win of a search that is complete.
#[track_caller]
fn win(report: &SolveReport) -> String {
    assert_eq!(verdict(report), (Some(true), true));
    typed(&report.solution).unwrap()
}

/// The dead end of a game that can be won, by a search that is complete.
#[track_caller]
fn dead_end(report: &SolveReport) -> String {
    assert_eq!(verdict(report), (Some(true), true));
    typed(&report.dead_end).expect("there should be a dead end")
}

fn verdict(report: &SolveReport) -> (Option<bool>, bool) {
    (report.winnable, report.complete)
}

#[test]
fn cloak_of_darkness_is_won_and_its_spoiled_message_is_a_dead_end() {
    let report = solve_with(solver(), crate::cloak::set_up);
    assert_eq!(
        (verdict(&report), report.needs_luck),
        ((Some(true), true), Some(false))
    );
    assert_eq!(
        typed(&report.solution).unwrap(),
        "go west; drop cloak; go east; go south; read message"
    );

    let stuck = report.dead_end.unwrap().commands;
    let mut play = Playthrough::open(crate::cloak::set_up).unwrap().0;
    let reply = play.lines(&Vec::from_iter(stuck.iter().map(String::as_str)));
    assert_eq!(
        (
            stuck.len(),
            reply.outcome,
            reply.variables["scuffs"].as_f64()
        ),
        (3, None, Some(2.0))
    );
    assert!(matches!(&report.losses[..], [loss] if loss.about.ends_with("YOU HAVE LOST.")));
}

#[test]
fn a_fair_game_passes_the_assertion() {
    let folder = GameFolder::new(HOUSE, WIN_IN_VAULT);
    solver().assert_winnable(|app| folder.set_up(app));
}

#[test]
#[should_panic = "Move 3, `go down`, seals it."]
fn a_dead_end_fails_the_assertion() {
    let world = HOUSE
        .replace(r#""vault": ("#, r#""pit": (), "vault": ("#)
        .replace(r#"{"south": "hall"}"#, r#"{"down": "pit"}"#);
    let world = world.replace(
        r#"key: 1, location: "yard""#,
        r#"key: 1, location: "player""#,
    );
    let folder = GameFolder::new(
        &world,
        r#"(name: "a", room: "vault", trigger: Command(["dig"]), actions: ["win"])"#,
    );
    solver().assert_winnable(|app| folder.set_up(app));
}

#[test]
#[should_panic = "limit of 2 states"]
fn so_does_a_search_that_is_cut_short() {
    let folder = GameFolder::new(HOUSE, WIN_IN_VAULT);
    solver()
        .max_states(2)
        .assert_winnable(|app| folder.set_up(app));
}

#[test]
fn a_key_behind_its_own_door_is_shown_at_that_door() {
    let report = solve(
        &HOUSE.replace(
            r#"key: 1, location: "yard""#,
            r#"key: 1, location: "vault""#,
        ),
        &[WIN_IN_VAULT],
    );
    assert_eq!(
        (verdict(&report), typed(&report.dead_end)),
        ((Some(false), true), Some("".into()))
    );
    assert_eq!(report.shut_doors[0].commands, ["open north"]);
    assert_eq!(report.unreached_rooms, ["vault"]);
    assert_eq!(report.unreached_items, ["key"]);
    assert_eq!(report.unreached_events[0].0.to_string(), "vault/rich");
}

#[test]
fn a_key_can_be_left_behind_a_one_way_door() {
    let world = r#"(nighttime: None, items: {"key": (key: 1, location: "player")}, rooms: {
        "top": (doors: {"east": "ledge"}), "ledge": (doors: {"west": "top", "down": "hall"}),
        "hall": (doors: {"north": "vault"}, locked: {"north": (key: 1)}), "vault": (),
    })"#;
    assert_eq!(
        typed(&solve(world, &[WIN_IN_VAULT]).dead_end).unwrap(),
        "go east; drop key; go down"
    );

    let folder = GameFolder::new(world, WIN_IN_VAULT);
    let report = solve_with(solver().no_drops(), |app| folder.set_up(app));
    assert!(
        report.dead_end.is_none() && report.to_string().contains("if the player drops nothing")
    );
}

#[test]
fn a_key_can_be_sent_ahead_in_a_container_that_a_script_moves() {
    let world = r#"(nighttime: None, items: {"key": (key: 1, location: "player"), "lift": (container: true, scenery: true, location: "top")}, rooms: {
        "top": (), "hall": (doors: {"north": "vault"}, locked: {"north": (key: 1)}), "vault": (),
    })"#;
    let crawl = r#"(name: "crawl", trigger: Command(["crawl"]), conditions: ["not has_item key"], actions: ["move_item lift,hall", "teleport hall"])"#;
    assert_eq!(
        typed(&solve(world, &[WIN_IN_VAULT, crawl]).solution).unwrap(),
        "put key in lift; crawl; take key; open north; go north"
    );
}

#[test]
fn a_prize_can_be_left_behind_to_walk_past_the_goal() {
    let world = r#"(nighttime: None, items: {"gem": (location: "player")}, rooms: {
        "hall": (doors: {"north": "vault"}), "vault": (doors: {"south": "hall", "down": "pit"}), "pit": (),
    })"#;
    let goal = r#"(name: "a", room: "vault", trigger: Enter, conditions: ["has_item gem"], actions: ["win"])"#;
    assert_eq!(
        typed(&solve(world, &[goal]).dead_end).unwrap(),
        "drop gem; go north; go down"
    );
}

#[test]
fn a_win_that_needs_luck_comes_with_its_seed_and_its_luck() {
    let report = solve(
        HOUSE,
        &[r#"(name: "bet", trigger: Command(["bet"]), actions: [
        "random_integer die,1,6",
        (if: ["variable_is die,==,6", "chance 0.1"], then: ["win"], else: ["lose Broke."]),
    ])"#],
    );
    assert_eq!(
        (report.needs_luck, typed(&report.dead_end)),
        (Some(true), None)
    );
    assert!(
        report
            .solution
            .unwrap()
            .transcript
            .contains("> bet\n@luck 6, yes\n")
    );
}

#[test]
fn the_seed_replays_the_win_and_the_dead_end() {
    let events = r#"
        (name: "fate", once: true, trigger: Enter, actions: [(if: ["chance 0.3"], then: ["set_variable blessed"])]),
        (name: "bet", trigger: Command(["bet"]), conditions: ["variable_set blessed", "chance 0.2"], actions: ["win"])"#;
    let folder = GameFolder::new(HOUSE, events);
    let report = solve_with(solver(), |app| folder.set_up(app));
    // The opening alone can seal it, with other luck than the win has.
    assert_eq!(
        (typed(&report.dead_end), report.seed),
        (Some("wait".into()), None)
    );
    assert!(!report.to_string().contains("seals it"));

    folder.write_events(&events.replace("chance 0.3", "chance 1"));
    let seed = solve_with(solver().seed(40), |app| folder.set_up(app)).seed;
    assert!(seed >= Some(40));
    let set_up = |app: &mut App| {
        folder.set_up(app.insert_resource(GameOverrides::default().with_seed(seed)))
    };
    assert_eq!(
        Playthrough::open(set_up).unwrap().0.line("bet").outcome,
        Some(Outcome::Won)
    );
}

#[test]
fn a_longer_way_that_is_sure_means_that_no_luck_is_needed() {
    let bet =
        r#"(name: "bet", trigger: Command(["bet"]), conditions: ["chance 0.5"], actions: ["win"])"#;
    let report = solve(HOUSE, &[WIN_IN_VAULT, bet]);
    assert_eq!(
        (typed(&report.solution).unwrap(), report.needs_luck),
        ("bet".into(), Some(false))
    );
}

#[test]
#[ignore = "needs an optimised build"]
fn a_night_without_end_is_reported_apart() {
    let folder = GameFolder::new(
        &HOUSE.replace("nighttime: None", "nighttime: 20"),
        WIN_IN_VAULT,
    );
    for solver in [solver(), solver().without(Reduction::Night)] {
        let report = solve_with(solver, |app| folder.set_up(app));
        assert!(report.complete && report.passed());
        assert_eq!(report.solution.unwrap().commands.len(), 5);
        assert!((20..=21).contains(&report.time_dead_end.unwrap().commands.len()));
    }
    let cycling = solve(
        &HOUSE.replace("nighttime: None", "nighttime: 20, night_length: 5"),
        &[WIN_IN_VAULT],
    );
    assert_eq!(
        (typed(&cycling.time_dead_end), cycling.complete),
        (None, true)
    );
}

#[test]
fn a_day_that_is_too_short_cannot_be_won() {
    let world = HOUSE.replace("nighttime: None", "nighttime: 1").replace(
        r#""hall": ("#,
        r#""porch": (doors: {"in": "hall"}), "hall": ("#,
    );
    assert_eq!(
        verdict(&solve(&world, &[WIN_IN_VAULT])),
        (Some(false), true)
    );
}

#[test]
fn a_win_may_have_to_wait_for_the_night() {
    let howl = r#"(name: "howl", trigger: Command(["howl"]), conditions: ["daytime night"], actions: ["win"])"#;
    let report = solve(&HOUSE.replace("nighttime: None", "nighttime: 3"), &[howl]);
    assert_eq!(
        (report.solution.unwrap().commands.len(), report.complete),
        (5, true)
    );
}

#[test]
fn a_kept_lock_that_nothing_releases_is_a_dead_end() {
    let report = solve(
        HOUSE,
        &[
            WIN_IN_VAULT,
            r#"(name: "nap", trigger: Command(["nap"]), actions: ["lock_controls keep"])"#,
        ],
    );
    assert_eq!(typed(&report.dead_end).unwrap(), "nap");
}

#[test]
#[ignore = "needs an optimised build"]
fn failing_and_endless_scripts_are_shown() {
    let report = solve(
        r#"(nighttime: None, rooms: {"hall": (doors: {"east": "yard", "up": "vault"}), "yard": (), "vault": ()})"#,
        &[
            WIN_IN_VAULT,
            r#"(name: "sum", room: "hall", trigger: Command(["sum"]), actions: ["variable_math a,/,b"])"#,
            r#"(name: "nap", room: "yard", trigger: Command(["nap"]), actions: [(while: [], do: ["wait 100"])])"#,
        ],
    );
    let failures: Vec<_> = report
        .failures
        .iter()
        .map(|it| it.commands.join("; "))
        .collect();
    assert_eq!(
        (failures, verdict(&report)),
        (
            vec!["sum".into(), "go east; nap".to_owned()],
            (Some(true), false)
        )
    );
    assert!(report.unknown[0].contains("does not come to rest"));
}

#[test]
fn what_only_shows_something_adds_no_states() {
    let flourishes = [
        r#"(name: "a", room: "yard", trigger: Enter, once: true, actions: ["dialog New!", "add_score 3"])"#,
        r#"(name: "b", trigger: Turn, actions: ["variable_math steps,+,1", "say {steps} steps."])"#,
        r#"(name: "c", trigger: While, background: true, actions: ["wait 0.7", "set_variable blink"])"#,
        WIN_IN_VAULT,
    ];
    let (plain, adorned) = (solve(HOUSE, &[WIN_IN_VAULT]), solve(HOUSE, &flourishes));
    assert_eq!(
        (
            adorned.states,
            adorned.complete,
            adorned.unreached_events.len()
        ),
        (plain.states, true, 0)
    );
}

#[test]
fn racing_branches_are_not_hurried() {
    let race = r#"(name: "race", trigger: Command(["race"]), actions: [
        (parallel: [["wait 0.5", "set_variable last,1"], ["wait 0.2", "set_variable last,2"]]),
        (if: ["variable_is last,==,1"], then: ["win"]),
    ])"#;
    assert_eq!(typed(&solve(HOUSE, &[race]).solution).unwrap(), "race");
}

#[test]
fn a_phrase_is_never_typed_if_it_would_save() {
    let folder = GameFolder::new(
        HOUSE,
        r#"(name: "a", trigger: Command(["save *"]), actions: ["win"])"#,
    );
    assert_eq!(
        solve_with(solver(), |app| folder.set_up(app)).winnable,
        Some(false)
    );
    assert!(!folder.path().join("saves").exists());
}

#[test]
fn things_of_one_name_and_parts_of_piles_can_be_told_apart() {
    let world = r#"(nighttime: None, rooms: {"hall": ()}, items: {
        "coin": (count: 5, location: "player"),
        "ball": (name: "red ball", location: "hall"), "orb": (name: "red ball", location: "hall"),
    })"#;
    let report = solve(
        world,
        &[
            r#"(name: "a", conditions: ["item_count coin,==,2", "has_item orb", "not has_item ball"], actions: ["win"])"#,
        ],
    );
    assert_eq!(typed(&report.solution).unwrap(), "take orb; drop 3 coin");
}

/// Twenty levers, which nothing needs, along a corridor of thirty rooms.
fn vast_game() -> GameFolder {
    let rooms: String = (0..30)
        .map(|n| {
            format!(
                r#""r{n}": (doors: {{"east": "r{}", "west": "r{}"}}),"#,
                (n + 1).min(29),
                n.max(1) - 1
            )
        })
        .collect();
    let levers: String = (0..20)
        .map(|n| format!(r#"(name: "l{n}", room: "r{}", trigger: Command(["pull {n}"]), conditions: ["not variable_set l{n}"], actions: ["set_variable l{n}"]),"#, n / 4))
        .collect();
    let goal = r#"(name: "goal", room: "r29", trigger: Enter, actions: ["win"])"#;
    GameFolder::new(
        &format!("(nighttime: None, rooms: {{{rooms}}})"),
        &(levers + goal),
    )
}

#[test]
#[ignore = "needs an optimised build"]
fn a_game_too_large_to_exhaust_is_still_won_and_alike_on_any_number_of_threads() {
    let folder = vast_game();
    let [one, three] = [1, 3].map(|threads| {
        let solver = solver()
            .max_states(800)
            .threads(NonZeroUsize::new(threads).unwrap());
        solver.solve(|app| folder.set_up(app)).unwrap()
    });
    assert_eq!(
        (verdict(&one), typed(&one.dead_end)),
        ((Some(true), false), None)
    );
    assert_eq!(one.unknown, ["the search reached its limit of 800 states"]);
    assert_eq!(one.to_json(), three.to_json());
}

#[test]
fn each_limit_and_an_interruption_leave_the_answer_unknown() {
    let folder = vast_game();
    let set_up = |app: &mut App| folder.set_up(app);
    for (report, reason) in [
        (solver().max_memory(20_000).solve(set_up), "MiB"),
        (
            solver().max_time(Duration::ZERO).solve(set_up),
            "limit of 0ns",
        ),
        (
            solver().solve_watched(set_up, |_| ControlFlow::Break(())),
            "interrupted",
        ),
    ] {
        let report = report.unwrap();
        assert_eq!((verdict(&report), report.needs_luck), ((None, false), None));
        assert!(
            report.passed() && report.unknown[0].contains(reason),
            "{report}"
        );
    }
}

#[test]
fn a_transcript_that_the_solver_did_not_write_is_kept() {
    let (report, folder) = (solve(HOUSE, &[WIN_IN_VAULT]), TempDir::new().unwrap());
    let written = report.write_transcripts(folder.path()).unwrap();
    assert_eq!(report.write_transcripts(folder.path()).unwrap(), written);
    std::fs::write(&written[0], "> mine").unwrap();
    assert!(report.write_transcripts(folder.path()).is_err());
    assert_eq!(std::fs::read_to_string(&written[0]).unwrap(), "> mine");
}
