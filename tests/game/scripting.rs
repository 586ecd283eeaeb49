//! Expressions and behaviours in a game with a world.

use bevy_wayfarer::{prelude::*, tools::SolveReport};

use crate::{
    folder::*,
    solving::{solve_with, solver, typed},
};

/// A game with this whole events file.
fn game(world: &str, events: &str) -> GameFolder {
    let folder = GameFolder::new(world, "");
    folder.write("a.events.ron", events);
    folder
}

fn running(actions: &str) -> GameFolder {
    GameFolder::new(
        WORLD,
        &format!(r#"(name: "a", trigger: Command(["test"]), actions: [{actions}])"#),
    )
}

#[test]
fn functions_ask_the_world() {
    let folder = running(
        r#""set_variable wanted,key",
           "say {here()} {location(key)} {location(hat)} {location(wanted)} {name(key)} {name(here)}",
           "say {count(coin)} {count(key)} {carried()} {turn()} {score()}",
           "say {in_reach(lamp)} {in_reach(box)} {has_item(wanted)} {item_at(key, here)} {item_count(coin, >=, carried())}",
           "say {here() == quay} {location(coin) == 'Player'} {location(ada) != here()}""#,
    );
    assert_eq!(
        folder.play().lines(&["take lamp", "test"]).text,
        "quay quay storage quay iron key quay\n3 0 2 1 5\ntrue false false true true\ntrue true true"
    );
}

#[test]
fn ids_may_be_expressions_and_here_is_a_place() {
    let folder = running(
        r#""set_variable back,{here()}", "teleport bank", "move_item {if count(coin) > 2 then hat else lamp},here",
           "teleport {back}", (if: ["item_at hat,bank", "in_room {back}"], then: ["win"])"#,
    );
    assert_eq!(folder.play().lines(&["test"]).outcome, Some(Outcome::Won));

    let world = r#"(rooms: {"start": (), "here": ()}, items: {"hat": ()})"#;
    let events = r#"(name: "a", trigger: Command(["test"]), actions: ["move_item hat,here", "say {location(hat)}"])"#;
    assert_eq!(
        GameFolder::new(world, events).play().lines(&["test"]).text,
        "here"
    );
}

#[test]
fn ids_are_checked_at_load_or_else_in_play() {
    let faults = running(r#""say {has_item(lmap)} {here() == 'qauy'}", "teleport {turn() > 1}", "teleport {here()},3""#).check();
    let faults: Vec<_> = faults
        .iter()
        .map(|it| it.split(';').next().unwrap())
        .collect();
    assert_eq!(
        faults,
        [
            "a.events.ron:1: there is no item `lmap`",
            "a.events.ron:1: there is no room or thing `qauy`",
            "a.events.ron:1: expected `room`, but `turn() > 1` is `true` or `false`",
            "a.events.ron:1: give both `x` and `y`, or neither",
        ]
    );
    let reply = running(r#""set_variable to,attic", "teleport {to}""#)
        .play()
        .line("test");
    assert_eq!(reply.problems[0].message, "there is no room `attic`");
}

#[test]
fn the_texts_of_rooms_and_things_show_values() {
    let world = r#"(
        rooms: {"hall": (description: "{tolls * 2} tolls {sic} {{tolls}}", sound: "{@echo}", refusals: {"up": "Not {turn()}."})},
        items: {"lamp": (location: "hall", variables: {"fuel": 3}, description: "Oil: {self.fuel}.", text: "{lamp.fuel - 1}")},
    )"#;
    let folder = game(
        world,
        r#"(variables: {"tolls": 4}, events: [
            (name: "burn", trigger: Command(["burn"]), actions: ["variable_math lamp.fuel,-,1"]),
            (name: "mark", trigger: Command(["mark"]), actions: ["describe_thing lamp,{{lamp.fuel - 1}}", "say {@echo}"]),
        ])"#,
    );
    folder.write(
        "en.texts.ron",
        r#"(language: "en", texts: {"echo": "{if tolls > 1 then 'Many' else 'One'}"})"#,
    );
    folder.write(
        "main.game.ron",
        r#"(title: "T", files: ["a.world.ron", "a.events.ron", "en.texts.ron"])"#,
    );
    assert!(matches!(&folder.check()[..], [only] if only.contains("`{sic}` is no expression")));
    let mut play = folder.play();
    play.lines(&["burn"]);
    let texts =
        ["look", "read lamp", "listen", "up", "mark", "x lamp"].map(|it| play.lines(&[it]).text);
    assert_eq!(
        texts,
        [
            "8 tolls {sic} {tolls}\nOil: 2.",
            "1",
            "Many",
            "Not 4.",
            "Many",
            "{lamp.fuel - 1}"
        ]
    );
}

const CHESTS: &str = r#"(
    nighttime: None,
    rooms: {
        "attic": (doors: {"down": "hall"}, behaviours: ["counted"]),
        "hall": (doors: {"up": "attic"}, behaviours: ["counted"], variables: {"visits": 10}),
    },
    items: {
        "trunk": (scenery: true, location: "attic", behaviours: ["chest potion,pry trunk"]),
        "crate": (scenery: true, location: "attic", behaviours: ["chest gem,pry crate"]),
        "potion": (), "gem": (),
    },
)"#;
const BEHAVIOURS: &str = r#"behaviours: {
    "chest": (params: ["loot:item", "phrase:text"], variables: {"open": false}, events: [(
        name: "pry", trigger: Command(["{phrase}"]), conditions: ["{not self.open}", "in_reach self"],
        actions: ["set_variable self.open", "move_item {loot},player", "say The {name(self)} held a {name(loot)}."],
    )]),
    "counted": (variables: {"visits": 0}, events: [
        (name: "enter", trigger: Enter, actions: ["set_variable self.visits,{min(self.visits + 1, 11)}"]),
    ]),
}"#;

#[test]
fn rooms_and_things_hold_behaviours() {
    let mut play = game(CHESTS, &format!("({BEHAVIOURS})")).play();
    assert_eq!(play.lines(&["pry trunk"]).text, "The trunk held a potion.");
    let reply = play.lines(&["pry crate", "undo", "down", "pry crate", "up"]);
    assert_eq!(reply.inventory, ["potion"]);
    let values = ["trunk.open", "crate.open", "attic.visits", "hall.visits"]
        .map(|it| reply.variables[it].to_string());
    assert_eq!(values, ["true", "false", "2", "11"]);
}

#[test]
fn a_fault_that_holders_share_is_reported_once() {
    let events =
        format!("({BEHAVIOURS})").replace("move_item {loot},player", "set_open self,true\", \"sya");
    let faults = game(&CHESTS.replace("chest gem", "chest jem"), &events).check();
    let count = |part: &str| faults.iter().filter(|it| it.contains(part)).count();
    assert_eq!(
        [
            count("no item `jem`"),
            count("`trunk` is not a container"),
            count("`sya`")
        ],
        [1; 3]
    );
    assert_eq!(faults.len(), 3, "{faults:#?}");
}

fn solve(world: &str, events: &str) -> SolveReport {
    let folder = game(world, events);
    solve_with(solver(), |app| folder.set_up(app))
}

#[test]
fn the_solver_sees_through_behaviours_and_expressions() {
    let goal = r#"(name: "goal", conditions: ["{has_item(gem) and here() == hall or attic.visits > 99}"], actions: ["win"])"#;
    let report = solve(CHESTS, &format!("({BEHAVIOURS}, events: [{goal}])"));
    assert_eq!(
        (typed(&report.solution).as_deref(), report.complete),
        (Some("pry crate; go down"), true)
    );
}

#[test]
fn the_solver_follows_values_through_parameters() {
    let report = solve(
        r#"(nighttime: None, rooms: {"hall": (), "pit": (), "exit": ()}, items: {"coin": (location: "hall")})"#,
        r#"(events: [
            (name: "send", trigger: Called, params: ["to:room"], actions: ["teleport {to}"]),
            (name: "jump", room: "hall", trigger: Command(["jump"]), actions: ["call send,{if carried() > 0 then 'exit' else 'pit'}"]),
            (name: "out", room: "exit", trigger: Enter, actions: ["win"]),
        ])"#,
    );
    let plays = [&report.solution, &report.dead_end].map(|it| typed(it).unwrap());
    assert_eq!(plays, ["take coin; jump", "jump"]);
}

#[test]
fn a_variable_that_holds_an_id_equals_the_bare_id() {
    let folder = running(
        r#""say {back == quay}", "set_variable back,{here()}", "say {back == quay} {quay == back} {back != bank}""#,
    );
    assert_eq!(folder.play().lines(&["test"]).text, "false\ntrue true true");
}

#[test]
fn a_wallet_or_a_ware_may_be_an_expression() {
    let folder = running(
        r#""set_variable who,ada", "modify_money {who},5", "set_variable ware,hat:{money_ada - 5}",
           (if: ["money_is {who},==,5"], then: ["open_shop {ware}"])"#,
    );
    assert!(
        folder
            .play()
            .lines(&["test", "1"])
            .inventory
            .contains(&"hat".into())
    );
}

#[test]
fn an_instant_action_stays_instant_whatever_its_parameters() {
    let folder = GameFolder::new(
        WORLD,
        r#"(name: "a", trigger: Command(["test"]), actions: ["set_variable way,west", "teleport bank", "say after"]),
           (name: "b", room: "bank", trigger: Enter, actions: ["close_door bank,{way}", "say entered"])"#,
    );
    assert!(
        folder
            .play()
            .lines(&["test"])
            .text
            .ends_with("entered\nafter")
    );
}

#[test]
fn an_id_that_is_only_known_in_play_is_checked_at_its_call() {
    let folder = GameFolder::new(
        WORLD,
        r#"(name: "a", trigger: Command(["test"]), actions: ["set_variable to,b", "call {to},here", "call b,{to}"]),
           (name: "b", trigger: Called, params: ["where:room"], actions: ["say {where}"])"#,
    );
    let reply = folder.play().line("test");
    assert_eq!(
        (&*reply.text, &*reply.problems[0].message),
        ("quay", "there is no room `b`")
    );
}

#[test]
fn odd_braces_in_a_room_stay_as_they_are() {
    let text = "Lockers {1-6}, {12/25}, {true}, {name(s)} and {{this}}.";
    let folder = GameFolder::new(
        &format!(r#"(rooms: {{"hall": (description: "{text}")}})"#),
        "",
    );
    assert_eq!(folder.play().lines(&["look"]).text, text);
    assert!(
        folder.check()[3].contains("found `s`"),
        "{:#?}",
        folder.check()
    );
}

#[test]
fn a_holders_event_wins_over_a_general_one_and_can_be_given_a_key() {
    let folder = game(
        r#"(rooms: {"hall": ()}, items: {"sign": (location: "hall", behaviours: ["says greeting"]), "pot": (location: "hall")})"#,
        r#"(behaviours: {"says": (params: ["line:name"], events: [
               (name: "rub", trigger: Command(["rub {self}"]), actions: ["say {text(line)} {lower(text(line))}"]),
           ])},
           events: [(name: "rub", trigger: Command(["rub {thing}"]), actions: ["say Nothing."])])"#,
    );
    folder.write(
        "de.texts.ron",
        r#"(language: "de", texts: {"greeting": "Hallo"})"#,
    );
    folder.write(
        "main.game.ron",
        r#"(title: "T", files: ["a.world.ron", "a.events.ron", "de.texts.ron"])"#,
    );
    let mut play = folder.play();
    assert_eq!(
        ["rub sign", "rub pot"].map(|it| play.lines(&[it]).text),
        ["Hallo hallo", "Nothing."]
    );
}

#[test]
fn the_solver_is_unsure_of_a_number_that_a_line_changes() {
    let report = solve(
        r#"(nighttime: None, rooms: {"hall": ()})"#,
        r#"(events: [(name: "dial", trigger: Command(["dial {number}"]), actions: [
            "variable_math number,+,100", (if: ["{number == 142}"], then: ["win"]),
        ])])"#,
    );
    assert_eq!(report.winnable, None);
}

#[test]
fn a_condition_is_false_of_the_wrong_kind_of_thing() {
    let event = r#"(name: "a", trigger: Command(["rub {thing}"]), actions: ["say {has_item(thing)} {is_open(thing)}"])"#;
    let mut play = GameFolder::new(WORLD, event).play();
    play.lines(&["east"]);
    let replies = ["rub ada", "rub coins", "rub box"].map(|it| play.lines(&[it]).text);
    assert_eq!(replies, ["false false", "true false", "false true"]);
}

#[test]
fn each_id_that_an_if_picks_among_is_checked() {
    let faults = running(r#""teleport {if turn() > 1 then 'bnak' else quay}""#).check();
    assert!(
        matches!(&faults[..], [only] if only.contains("there is no room `bnak`")),
        "{faults:?}"
    );
}

#[test]
fn a_pile_holds_its_own_behaviour() {
    let folder = game(
        r#"(rooms: {"hall": ()}, items: {"coin": (count: 2), "heap": (stack: "coin", count: 5, location: "hall", behaviours: ["hard"])})"#,
        r#"(behaviours: {"hard": (events: [(name: "bite", trigger: Command(["bite {self}"]), actions: ["say Ow."])])})"#,
    );
    assert_eq!(folder.play().lines(&["bite coins"]).text, "Ow.");
}

#[test]
fn a_name_takes_the_article_that_suits_it() {
    let events = r#"(name: "e", trigger: Command(["name {thing}"]), actions: ["say {capital(the(thing))}; {a(thing)}."])"#;
    let mut play = GameFolder::new(crate::folder::WORLD, events).play();
    assert_eq!(play.lines(&["name key"]).text, "The iron key; an iron key.");
    assert_eq!(play.lines(&["name coins"]).text, "The coin; a coin.");
    assert_eq!(play.lines(&["east", "name ada"]).text, "Ada; Ada.");
}
