//! A game in the manner of parser fiction: stock replies, clothes, and conditions about reach.

use bevy_wayfarer::tools::{self, Reduction, Solver};

use crate::folder::GameFolder;

const WORLD: &str = r#"(
    nighttime: None,
    rooms: {
        "dock": (two_way_doors: {"north": "hold", "east": "mess", "west": "lab"}),
        "hold": (two_way_doors: {"north": "galley"}),
        "galley": (),
        "mess": (two_way_doors: {"east": "cabin"}),
        "cabin": (),
        "lab": (two_way_doors: {"west": "bridge"}, locked: {"west": (key: 1)}),
        "bridge": (),
    },
    items: {
        "crate": (container: true, closed: true, location: "dock"),
        "wrench": (location: "crate"),
        "bench": (scenery: true, supporter: true, location: "lab"),
        "mug": (location: "mess"),
        "cap": (wearable: true, location: "cabin"),
        "locker": (container: true, closed: true, takable: false, location: "galley"),
        "rum": (location: "locker"),
        "pass": (key: 1),
        "valve": (scenery: true, location: "bridge"),
    },
    characters: {"mate": (location: "lab")},
)"#;

const EVENTS: &str = r#"
    (name: "bribe", trigger: Command(["bribe mate"]), conditions: ["in_reach mate", "has_item rum", "is_worn cap"],
     actions: ["move_item rum,storage", "give_item pass"]),
    (name: "surface", trigger: Command(["twist valve"]), conditions: ["in_reach valve", "has_item wrench", "has_item mug"],
     actions: ["win"]),"#;

const STOCK_REPLY: &str = r#"
    (name: "tie", trigger: Command(["tie {thing} to {other}"]), actions: ["say Not {the(thing)} to {the(other)}."]),"#;

fn solve(events: &str, states: usize) -> tools::SolveReport {
    let folder = GameFolder::new(WORLD, events);
    let solver = Solver::new()
        .without(Reduction::Symbolic)
        .max_states(states);
    solver.solve(|app| folder.set_up(app)).unwrap()
}

#[test]
fn the_search_heads_for_what_must_be_worn_or_in_reach() {
    assert_eq!(solve(EVENTS, 3000).winnable, Some(true));
}

#[test]
fn a_stock_reply_is_tried_once_and_not_for_each_pair_of_things() {
    let [without, with] = ["", STOCK_REPLY].map(|reply| solve(&format!("{EVENTS}{reply}"), 500));
    assert!(
        with.moves < without.moves * 5 / 4,
        "{} {}",
        with.moves,
        without.moves
    );
}

#[test]
fn a_reply_that_fails_for_one_thing_is_tried_for_each() {
    let count =
        r#"(name: "count", trigger: Command(["count {thing}"]), actions: ["say {count(thing)}"]),"#;
    let report = solve(&format!("{EVENTS}{count}"), 300);
    assert!(
        report.to_string().contains("there is no item `mate`"),
        "{report}"
    );
}
