//! Games with too many states to try one at a time.

use super::{
    families::{FAMILIES, Sample, mixed},
    *,
};

fn solve_sample(solver: Solver, game: &Sample) -> SolveReport {
    let folder = GameFolder::new(&game.world, &game.events);
    solve_with(solver, |app| folder.set_up(app))
}

fn in_sets() -> Solver {
    solver().with(Reduction::Symbolic)
}

fn one_by_one() -> Solver {
    solver()
        .without(Reduction::Symbolic)
        .without(Reduction::Keys)
}

fn solve_in_sets(world: &str, events: &[&str]) -> SolveReport {
    let folder = GameFolder::new(world, &events.join(","));
    let report = solve_with(in_sets(), |app| folder.set_up(app));
    assert!(report.reductions.contains(&Reduction::Symbolic));
    report
}

fn lengths(report: &SolveReport) -> [Option<usize>; 3] {
    [&report.solution, &report.dead_end, &report.time_dead_end]
        .map(|it| it.as_ref().map(|it| it.commands.len()))
}

#[test]
#[ignore = "needs an optimised build"]
fn sets_hold_the_same_states_and_give_as_short_plays() {
    let endless = ["money to earn", "a bell"];
    for (name, _, make) in FAMILIES.into_iter().filter(|it| !endless.contains(&it.0)) {
        let game = make(if name.contains("lamp") { 12 } else { 2 });
        let [sets, singles] = [in_sets(), one_by_one()].map(|it| solve_sample(it, &game));
        assert!(sets.reductions.contains(&Reduction::Symbolic), "{name}");
        // A search of single states also tells apart which pile lies where.
        let states = |it: &SolveReport| {
            if name == "coins" {
                it.states.min(12 * 91)
            } else {
                it.states
            }
        };
        let summary = |it: &SolveReport| {
            (
                it.complete,
                states(it),
                lengths(it),
                it.unreached_events.len(),
                it.unreached_items.clone(),
            )
        };
        assert_eq!(summary(&sets), summary(&singles), "{name}");
    }
}

#[test]
#[ignore = "needs an optimised build"]
fn each_family_is_decided_at_three_times_its_size() {
    for (name, size, make) in FAMILIES {
        let game = make(3 * size);
        let report = solve_sample(solver(), &game);
        assert_eq!(
            (verdict(&report), report.dead_end.is_some()),
            ((Some(true), true), game.has_dead_end),
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs an optimised build"]
fn a_fault_is_found_among_all_families_at_once() {
    let fair = solve_sample(solver(), &mixed(false));
    assert_eq!(
        (verdict(&fair), typed(&fair.dead_end)),
        ((Some(true), true), None)
    );
    let stuck = dead_end(&solve_sample(solver(), &mixed(true)));
    assert!(
        stuck.contains("pull lever3") && stuck.ends_with("crush"),
        "{stuck}"
    );
}

const TILL: [&str; 2] = [
    r#"(name: "work", room: "hall", trigger: Command(["work"]), actions: ["modify_money player,2"])"#,
    r#"(name: "toll", room: "yard", trigger: Command(["pay"]), conditions: ["money_is player,>=,3"], actions: ["modify_money player,-3", "win"])"#,
];

#[test]
fn money_that_can_be_earned_again_is_enough() {
    let report = solve_in_sets(HOUSE, &TILL);
    assert_eq!(
        (win(&report).as_str(), typed(&report.dead_end)),
        ("work; work; go east; pay", None)
    );
}

#[test]
fn money_that_cannot_be_earned_beyond_a_door_is_not() {
    let world = HOUSE.replace(r#"{"west": "hall"}"#, "{}");
    assert_eq!(dead_end(&solve_in_sets(&world, &TILL)), "go east");
}

#[test]
fn plenty_is_not_taken_to_be_any_number_that_suits() {
    // It goes up and down by twos, so it is never 1. From plenty, it might come down to anything.
    let events = [
        r#"(name: "up", trigger: Command(["raise"]), actions: ["modify_money player,2"])"#,
        r#"(name: "down", trigger: Command(["lower"]), conditions: ["money_is player,>=,2"], actions: ["modify_money player,-2"])"#,
        r#"(name: "end", conditions: ["money_is player,==,1"], actions: ["win"])"#,
    ];
    let folder = GameFolder::new(ONE_ROOM, &events.join(","));
    let report = solve_with(in_sets().max_states(2000), |app| folder.set_up(app));
    assert_eq!(verdict(&report), (None, false));
    assert_eq!(report.growth[0].names, ["money"]);
}

#[test]
fn losses_doors_and_what_is_unreached_are_read_from_sets() {
    let trap = r#"(name: "trap", room: "hall", trigger: Command(["pray"]), conditions: ["has_item leaf"], actions: ["lose Poison ivy."])"#;
    let report = solve_in_sets(
        &HOUSE.replace("(key: 1, location", "(key: 2, location"),
        &[WIN_IN_VAULT, trap],
    );
    assert_eq!(verdict(&report), (Some(false), true));
    assert_eq!(
        report.losses[0].commands.join("; "),
        "go east; take leaf; go west; pray"
    );
    assert_eq!(report.shut_doors[0].commands, ["open north"]);
    assert_eq!(report.unreached_rooms, ["vault"]);
    assert_eq!(report.unreached_events[0].0.to_string(), "vault/rich");
}

#[test]
fn a_test_that_only_decides_what_is_said_is_no_part_of_a_state() {
    let (_, _, switches) = FAMILIES.into_iter().find(|it| it.0 == "switches").unwrap();
    assert_eq!(solve_sample(one_by_one(), &switches(12)).states, 12);
}

#[test]
fn a_later_case_keeps_the_test_before_it() {
    let events = [
        r#"(name: "mood", trigger: Command(["sulk"]), actions: ["set_variable cross"])"#,
        r#"(name: "ask", trigger: Command(["ask"]), actions: [(cases: [(if: ["variable_set cross"], then: ["say No."]), (if: [], then: ["win"])])])"#,
    ];
    assert_eq!(dead_end(&solve(ONE_ROOM, &events)), "sulk");
}

#[test]
fn a_sliced_search_does_not_call_an_event_unreached_whose_condition_it_forgot() {
    let (_, _, bell) = FAMILIES.into_iter().find(|it| it.0 == "a bell").unwrap();
    let report = solve_sample(solver().with(Reduction::Slice), &bell(60));
    assert_eq!(
        (
            verdict(&report),
            report.states,
            report.unreached_events.len()
        ),
        ((Some(true), true), 12, 0)
    );
}

#[test]
fn a_relaxed_plan_finds_a_win_and_a_dead_end_among_endless_states() {
    let (_, _, chain) = FAMILIES
        .into_iter()
        .find(|it| it.0 == "a chain of items")
        .unwrap();
    let mut game = chain(4);
    game.events += r#"(name: "eat", trigger: Command(["eat gem2"]), conditions: ["has_item gem2"], actions: ["move_item gem2,storage"]),"#;
    let report = solve_sample(one_by_one().max_states(1500), &game);
    assert_eq!(verdict(&report), (Some(true), false));
    assert!(typed(&report.dead_end).unwrap().ends_with("eat gem2"));
    assert!(!report.solution.unwrap().is_shortest);
}

#[test]
fn a_command_that_a_script_undoes_still_sets_off_what_waits_for_it() {
    let events = [
        r#"(name: "arm", trigger: Command(["chant"]), actions: ["set_variable armed"])"#,
        r#"(name: "end", conditions: ["not has_item ring", "variable_set armed"], actions: ["win"])"#,
        r#"(name: "back", conditions: ["not has_item ring"], actions: ["give_item ring"])"#,
    ];
    let world = r#"(nighttime: None, rooms: {"hall": ()}, items: {"ring": (location: "player")})"#;
    assert_eq!(win(&solve_in_sets(world, &events)), "chant; drop ring");
}

const SPOIL: &str =
    r#"(name: "spoil", trigger: Command(["spoil"]), actions: ["set_variable slow"])"#;
const FINISH: &str = r#"(name: "finish", trigger: Command(["finish"]), conditions: ["{last == 2}"], actions: ["win"])"#;

#[test]
fn a_test_that_decides_a_pause_is_kept_where_the_pause_lets_other_steps_overtake() {
    let pause = r#"(if: ["variable_set slow"], then: ["dialog Well."])"#;
    let race = |first: &str| {
        format!(
            r#"(name: "poke", trigger: Command(["poke"]), actions: [(parallel: [[{first}, "set_variable last,1"], ["set_variable last,2"]])])"#
        )
    };
    let in_branch = race(pause);
    let in_callee = format!(
        r#"{}, (name: "remark", trigger: Called, actions: [{pause}])"#,
        race(r#""call remark""#)
    );
    let on_arrival = format!(
        r#"(name: "one", room: "yard", trigger: Enter, actions: [{pause}, "set_variable last,1"]),
           (name: "two", room: "yard", trigger: Enter, actions: ["set_variable last,2"])"#
    );
    let world = r#"(nighttime: None, rooms: {"hall": (description: "Hall", doors: {"east": "yard"}), "yard": (description: "Yard", doors: {"west": "hall"})})"#;
    for events in [in_branch, in_callee, on_arrival] {
        let events = [&events, SPOIL, FINISH];
        assert_eq!(dead_end(&solve(world, &events)), "spoil", "{events:?}");
        assert_eq!(
            dead_end(&solve_in_sets(world, &events)),
            "spoil",
            "{events:?}"
        );
    }
}

#[test]
fn a_called_event_that_pauses_only_once_is_remembered() {
    let events = [
        r#"(name: "poke", trigger: Command(["poke"]), actions: [(parallel: [["call remark", "set_variable last,1"], ["set_variable last,2"]])])"#,
        r#"(name: "remark", trigger: Called, once: true, actions: ["dialog Well."])"#,
        FINISH,
    ];
    assert_eq!(win(&solve(ONE_ROOM, &events)), "poke; poke; finish");
}
