//! Stalemates, edits in mid-battle, and other corners of the rules.

use std::time::Duration;

use bevy_wayfarer::{
    prelude::*,
    tools::{self, Solver},
};

use super::{app, edit, frame, game, open, set_up, values};
use crate::folder::PlayExt;

#[test]
fn a_stalemate_that_cannot_be_fled_is_lost() {
    let folder = game(r#""inflict ann,asleep,9999", "battle duel""#);
    edit(&folder, r#""attack": 10"#, r#""attack": 0"#);
    let reply = open(&folder).lines(&["begin"]);
    assert_eq!(
        values(&reply, &["battle.result", "battle.round"]),
        "lost 500"
    );
}

#[test]
fn a_party_that_has_fallen_outside_a_battle_gets_up_for_the_next() {
    let reply = open(&game(r#""hurt party,99", "battle rat""#)).lines(&["begin"]);
    assert_eq!(values(&reply, &["ann.hp"]), "1");
    assert_eq!(reply.choices[0], "Attack");
}

#[test]
fn fractions_of_growth_add_up() {
    let folder = game(r#""gain_xp ann,999""#);
    edit(
        &folder,
        r#"growth: {"hp": 5,"#,
        r#"growth: {"speed": 0.5, "defence": 0.4,"#,
    );
    let reply = open(&folder).lines(&["begin"]);
    assert_eq!(
        values(&reply, &["ann.level", "ann.speed", "ann.defence"]),
        "3 6 1"
    );
}

#[test]
fn an_equipped_item_cannot_also_be_sold() {
    let folder = game(r#""equip ann,sword", "give_item sword", "shop stall""#);
    let reply = open(&folder).lines(&["begin", "Sell"]);
    assert_eq!(
        reply.choices.len(),
        2,
        "a potion and Back: {:?}",
        reply.choices
    );
}

#[test]
fn a_game_s_own_command_wins_over_a_stock_row() {
    let folder = game("");
    let events =
        r#"(events: [(name: "own", trigger: Command(["journal"]), actions: ["say Mine."])])"#;
    folder.write("a.events.ron", events);
    assert_eq!(open(&folder).lines(&["journal"]).text, "Mine.");
}

#[test]
fn a_misspelt_variable_in_a_formula_is_reported() {
    let folder = game(r#""shop stall""#);
    edit(&folder, "price - discount", "price - discuont");
    let problems = tools::check(set_up(&folder)).to_string();
    assert!(
        problems.contains("`discuont` is read, but nothing sets it"),
        "{problems}"
    );
}

#[test]
fn a_save_in_a_battle_that_an_edit_has_removed_bars_no_other() {
    let folder = game(r#""battle rats""#);
    let mut play = open(&folder);
    play.lines(&["begin"]);
    let save = play.app().world().save_game().unwrap();

    let folder = game(r#""battle pack""#);
    edit(&folder, r#""rats":"#, r#""pack":"#);
    let mut app = app(&set_up(&folder));
    app.world_mut().load_save(&save).unwrap();
    let variables = app.world().resource::<Variables>();
    assert_ne!(variables.get("battle.name"), Some(&"rats".into()));
}

#[test]
fn a_save_on_the_page_of_a_skill_that_an_edit_has_removed_goes_back_to_the_commands() {
    let folder = game(r#""gain_xp ann,10", "battle rats""#);
    let mut play = open(&folder);
    assert_eq!(play.lines(&["begin", "Skills", "2"]).choices[0], "Rat A");
    let save = play.app().world().save_game().unwrap();

    folder.write("a.rpg.ron", super::RPG.replace("lull", "hush"));
    let mut app = app(&set_up(&folder));
    app.world_mut().load_save(&save).unwrap();
    frame(&mut app, None);
    assert_eq!(app.world().resource::<Dialogue>().choices()[0], "Attack");
}

#[test]
fn the_solver_fetches_what_must_be_sold() {
    let folder = game("");
    let world = r#"(nighttime: None, items: {"gem": (location: "den"), "pass": ()}, rooms: {
        "camp": (doors: {"north": "den"}), "den": (doors: {"south": "camp"}),
    })"#;
    let rpg = r#"(items: {"pass": (price: 10), "gem": (price: 20)}, shops: {"stall": (wares: ["pass"])})"#;
    let events = r#"(events: [
        (name: "trade", trigger: Command(["trade"]), actions: ["shop stall"]),
        (name: "goal", trigger: Rising, conditions: ["has_item pass"], actions: ["win"]),
    ])"#;
    for (name, text) in [
        ("a.world.ron", world),
        ("a.rpg.ron", rpg),
        ("a.events.ron", events),
    ] {
        folder.write(name, text);
    }
    let report = Solver::new().solve(set_up(&folder)).unwrap();
    assert_eq!(report.winnable, Some(true), "{report}");
}

#[test]
#[ignore = "needs an optimised build"]
fn the_solver_takes_a_long_battle_as_its_outcomes_and_says_so() {
    let folder = game(r#""battle duel", (if: ["battle_was won"], then: ["win"], else: ["lose"])"#);
    edit(&folder, r#""hp": 20,"#, r#""hp": 9000,"#);
    edit(&folder, r#""hp": 99,"#, r#""hp": 9000,"#);
    let solver = Solver::new().max_time(Duration::MAX).max_states(15_000);
    let report = solver.solve(set_up(&folder)).unwrap();
    assert_eq!(report.winnable, Some(true), "{report}");
    assert!(
        report
            .assumptions
            .iter()
            .any(|it| it.name == "battle-outcomes"),
        "{report}"
    );
}

#[test]
fn waiting_beside_a_monster_that_was_fled_from_makes_no_new_states() {
    let folder = game(r#""win""#);
    let rpg = r#"(
        party: ["ann"], pause_seconds: 0, flee_chance: "{1}",
        actors: {"ann": (stats: {"hp": 5, "speed": 5})},
        skills: {"attack": (effect: ["hurt {target},1"])},
        foes: {"wolf": (stats: {"hp": 1})},
        battles: {"wolf": ()},
    )"#;
    folder.write("a.rpg.ron", rpg);
    let solver = Solver::new().max_time(Duration::MAX).max_states(500);
    let report = solver.solve(set_up(&folder)).unwrap();
    assert!(report.complete, "{report}");
}

#[test]
#[ignore = "needs an optimised build"]
fn the_solver_assumes_nothing_of_battles_in_a_game_without_any() {
    let events = r#"(name: "toss", trigger: Command(["toss"]), actions: [
        "wait {random(1, 2) / 100.0}", "variable_math tosses,+,1", (if: ["{tosses % 99999 == 0}"], then: ["win"]),
    ])"#;
    let folder =
        crate::folder::GameFolder::new(r#"(nighttime: None, rooms: {"yard": ()})"#, events);
    let solver = Solver::new().max_time(Duration::MAX).max_states(25_000);
    let report = solver.solve(set_up(&folder)).unwrap();
    assert!(report.assumptions.is_empty(), "{report}");
}
