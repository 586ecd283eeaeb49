//! Battles, played by typing.

use bevy_wayfarer::{game::CardScreen, prelude::*};

use super::{edit, game, open, values};
use crate::folder::PlayExt;

const BRANCHES: &str = r#"(cases: [
    (if: ["battle_was won"], then: ["say Won."]),
    (if: ["battle_was lost"], then: ["say Lost."]),
    (if: ["battle_was fled"], then: ["say Fled."]),
])"#;

#[test]
fn a_won_battle_gives_experience_money_and_drops() {
    let folder = game(&format!(r#""battle rat", {BRANCHES}"#));
    let mut play = open(&folder);
    let reply = play.lines(&["begin"]);
    assert_eq!(
        reply.text,
        "Battle! Rat.\nRat: HP 8/8\nAnn: HP 20/20, MP 4/4\nAnn's turn."
    );
    assert_eq!(reply.choices, ["Attack", "Skills", "Items", "Flee"]);

    let reply = play.lines(&["Attack", "Attack"]);
    assert_eq!(
        reply.text,
        "Ann attacks.\nRat takes 5 damage.\nRat falls.\nVictory! You gain 5 XP. You find 3 G, Fang.\nWon."
    );
    let names = ["ann.hp", "ann.xp", "money", "rat.hp"];
    assert_eq!(values(&reply, &names), "17 5 48 -");
    assert_eq!(reply.inventory, ["fang", "potion"]);
}

#[test]
fn a_lost_battle_loses_the_game_and_stops_its_event() {
    let folder = game(&format!(r#""battle ogre", {BRANCHES}"#));
    let reply = open(&folder).lines(&["begin", "Attack"]);
    let ending = "Ann falls.\nThe party has fallen.\nYou have lost, with a score of 5.";
    assert!(reply.text.ends_with(ending), "{}", reply.text);
    assert_eq!(reply.outcome, Some(Outcome::Lost));
}

#[test]
fn a_battle_that_can_be_lost_leaves_the_party_standing() {
    let folder = game(&format!(r#""battle duel", {BRANCHES}"#));
    let mut play = open(&folder);
    let reply = play.lines(&["begin"]);
    assert_eq!(reply.choices, ["Attack", "Skills", "Items"]);
    let reply = play.lines(&["Attack"]);
    let ending = "Ann falls.\nThe party has fallen.\nLost.";
    assert!(reply.text.ends_with(ending), "{}", reply.text);
    assert_eq!(values(&reply, &["ann.hp"]), "1");
    assert_eq!(reply.outcome, None);
}

#[test]
fn fleeing_earns_nothing() {
    let folder = game(&format!(r#""battle rats", {BRANCHES}"#));
    let reply = open(&folder).lines(&["begin", "Attack", "Rat A", "Attack", "Rat A", "Flee"]);
    assert_eq!(reply.text, "You get away.\nFled.");
    assert_eq!(values(&reply, &["ann.xp", "money"]), "0 45");
}

#[test]
fn failing_to_flee_costs_the_turn() {
    let folder = game(r#""set_variable escape,0", "battle rat""#);
    let reply = open(&folder).lines(&["begin", "Flee"]);
    assert_eq!(
        reply.text,
        "There is no getting away.\nRat attacks.\nAnn takes 3 damage.\n\
         Rat: HP 8/8\nAnn: HP 17/20, MP 4/4\nAnn's turn."
    );
}

#[test]
fn a_skill_costs_mp_and_is_refused_without_them() {
    let folder = game(r#""battle rats""#);
    let mut play = open(&folder);
    let names = ["rat_a.hp", "rat_b.hp", "ann.hp", "ann.mp"];
    let reply = play.lines(&["begin", "Skills"]);
    assert_eq!(reply.choices, ["Blast (3 MP)", "Back"]);
    assert_eq!(values(&play.lines(&["1"]), &names), "4 4 14 1");

    let reply = play.lines(&["Skills", "1"]);
    assert_eq!(reply.text, "Ann has too little MP.");
    assert_eq!(values(&reply, &names), "4 4 14 1");
}

#[test]
fn the_player_picks_a_target_while_there_are_several() {
    let folder = game(r#""battle rats""#);
    let mut play = open(&folder);
    let reply = play.lines(&["begin", "Attack"]);
    assert_eq!(reply.choices, ["Rat A", "Rat B", "Back"]);
    let reply = play.lines(&["Rat B", "Attack", "Rat B", "Attack"]);
    assert_eq!(values(&reply, &["rat_a.hp", "rat_b.hp"]), "3 0");
}

#[test]
fn an_item_is_used_up_and_heals_no_further_than_the_maximum() {
    let folder = game(r#""hurt ann,10", "battle rat""#);
    let mut play = open(&folder);
    let reply = play.lines(&["begin", "Items"]);
    assert_eq!(reply.choices, ["Potion (2)", "Back"]);
    assert_eq!(values(&play.lines(&["1"]), &["ann.hp"]), "15");

    let reply = play.lines(&["Items", "1"]);
    let healing = "Ann uses Potion.\nAnn recovers 5 HP.\n";
    assert!(reply.text.starts_with(healing), "{}", reply.text);
    assert_eq!(reply.choices, ["Attack", "Skills", "Flee"]);
}

#[test]
fn a_tactic_inflicts_a_status_that_hurts_weakens_and_wears_off() {
    let folder = game(r#""battle wasp""#);
    let mut play = open(&folder);
    assert_eq!(
        play.lines(&["begin"]).text,
        "Battle! Wasp.\nWasp uses Sting.\nAnn is poisoned.\nAnn takes 1 damage.\n\
         Wasp: HP 40/40\nAnn (Poisoned): HP 19/20, MP 4/4\nAnn's turn."
    );
    assert_eq!(
        play.lines(&["Attack"]).text,
        "Ann attacks.\nWasp takes 4 damage.\nWasp attacks.\nAnn takes 2 damage.\n\
         Ann takes 1 damage.\nAnn is no longer poisoned.\n\
         Wasp: HP 36/40\nAnn: HP 16/20, MP 4/4\nAnn's turn."
    );
    let reply = play.lines(&["Attack"]);
    assert_eq!(values(&reply, &["wasp.hp", "ann.hp"]), "31 14");
}

#[test]
fn a_status_ends_with_the_battle_unless_it_outlasts_it() {
    let folder = game(r#""battle wasp""#);
    for (outlasts, attack) in [(false, "5"), (true, "4")] {
        let status = format!(r#""poisoned": (outlasts_battle: {outlasts}, "#);
        edit(&folder, r#""poisoned": ("#, &status);
        let reply = open(&folder).lines(&["begin", "Flee"]);
        assert_eq!(values(&reply, &["ann.attack"]), attack);
    }
}

#[test]
fn a_sleeper_misses_as_many_turns_as_the_status_lasts() {
    let folder = game(r#""gain_xp ann,10", "battle wolf""#);
    edit(&folder, r#""hp": 10,"#, r#""hp": 50,"#);
    let mut play = open(&folder);
    play.lines(&["begin", "Skills"]);
    let hp = ["Lull", "Attack", "Attack"].map(|line| values(&play.lines(&[line]), &["ann.hp"]));
    assert_eq!(hp, ["25", "25", "21"]);
}

#[test]
fn events_run_once_or_each_round_and_can_end_the_battle() {
    let folder = game(&format!(r#""battle parley", {BRANCHES}"#));
    edit(&folder, "ogre.hp < 90", "ogre.hp < 85");
    let mut play = open(&folder);
    let said = ["begin", "Attack", "Attack", "Attack"].map(|line| {
        let text = play.lines(&[line]).text;
        let marks = ["Round", "Ogre: Ow", "Victory", "Won"];
        let is_marked = |line: &&str| marks.iter().any(|mark| line.starts_with(mark));
        text.lines().filter(is_marked).collect::<Vec<_>>().join(" ")
    });
    assert_eq!(
        said,
        [
            "Round 1.",
            "Ogre: Ow. Round 2.",
            "Round 3.",
            "Victory! Won."
        ]
    );
}

#[test]
fn a_formula_that_fails_ends_its_battle_cleanly() {
    let folder = game(r#""battle imp", "say After.""#);
    let mut play = open(&folder);
    let reply = play.line("begin");
    assert_eq!(reply.text, "Battle! Imp.\nImp uses Split.");
    assert_eq!(values(&reply, &["battle.name", "imp.hp"]), "- -");
    assert_eq!(reply.choices, [""; 0]);
    let problems = reply.problems.into_iter();
    let problems: Vec<_> = problems
        .map(|it| format!("{}: {}", it.place, it.message))
        .collect();
    assert_eq!(problems, ["a.rpg.ron:13:28: division by zero"]);
    let world = play.app().world();
    assert!(!world.contains_resource::<CardScreen>());
    assert!(!world.resource::<ControlLock>().is_locked());

    let next = play.lines(&["north"]);
    assert_eq!(values(&next, &["battle.name"]), "wolf");
}

#[test]
fn a_monster_of_the_world_is_fought_in_its_battle() {
    let folder = game(r#""say Hello.""#);
    let mut play = open(&folder);
    let reply = play.lines(&["north"]);
    let meeting = "A den.\nA wolf growls.\nBattle! Wolf.\n";
    assert!(reply.text.starts_with(meeting), "{}", reply.text);
    assert_eq!(play.lines(&["Flee"]).monsters, ["wolf"]);

    let reply = play.lines(&["attack wolf", "Attack", "Attack", "look"]);
    assert_eq!(reply.text, "A den.\nThe wolf lies dead here.");
    assert_eq!(values(&reply, &["ann.hp"]), "16");
}

#[test]
fn the_screen_has_a_card_for_each_fighter_until_the_battle_ends() {
    let folder = game(r#""battle rats""#);
    let mut play = open(&folder);
    play.lines(&["begin", "Attack", "Rat A", "Attack", "Rat A"]);
    let screen = play.app().world().resource::<CardScreen>();
    let cards = screen.large_cards.iter().chain(&screen.cards);
    let cards: Vec<_> = cards
        .map(|it| (&*it.title, it.gauges[0].bar, it.is_faded, it.is_active))
        .collect();
    assert_eq!(
        cards,
        [
            ("Rat A", Some((0.0, 8.0)), true, false),
            ("Rat B", Some((8.0, 8.0)), false, false),
            ("Ann", Some((11.0, 20.0)), false, true),
        ]
    );
    play.lines(&["Flee"]);
    assert!(!play.app().world().contains_resource::<CardScreen>());
}
