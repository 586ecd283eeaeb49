//! The footprints beside the real rules: in random states, a word changes nothing that it did not
//! declare, and its result depends on nothing else.
//!
//! ```sh
//! SEED=1 ROUNDS=500 cargo test --release --test proofs many_states -- --ignored --nocapture
//! ```

mod check;
mod commands;
mod fixture;
mod lines;
mod parts;
mod player;
mod scope;
mod tally;

use bevy::prelude::*;
use bevy_wayfarer::{
    core::footprint::Footprint,
    events::{params::Resolver, summary::Role},
    prelude::*,
    world::internal,
};

use crate::{generator::dice::Dice, number_from_env, words::WORDS};
use lines::Line;
use player::Player;
use tally::Tally;

fn load(lines: &[Line], add_words: fn(&mut App)) -> Player {
    Player::load(lines, add_words).unwrap_or_else(|errors| panic!("{errors}"))
}

fn check_built_ins(seed: u64, lines_per_word: usize, rounds: usize) -> Tally {
    let dice = Dice::new(seed);
    let lines = lines::draw(lines_per_word, &dice);
    let tally = check::run(&mut load(&lines, |_| {}), &lines, rounds, &dice);
    println!("{tally}");
    assert!(tally.faults.is_empty(), "some footprints are wrong");
    tally
}

#[test]
fn hold_in_a_few_states() {
    // One round, since this also runs without optimisation.
    check_built_ins(0, 1, 1);
}

#[test]
#[ignore = "needs an optimised build"]
fn hold_in_many_states() {
    let seed = number_from_env("SEED").unwrap_or(0);
    let rounds = number_from_env("ROUNDS").unwrap_or(50) as usize;
    let untested = check_built_ins(seed, 30, rounds).untested();
    assert!(untested.is_empty(), "hardly tested: {untested:?}");
}

#[test]
fn every_built_in_declares_one() {
    let mut player = load(&lines::draw(1, &Dice::new(0)), |_| {});
    let world = player.world();
    let summary = world.resource::<EventEngine>().summary();
    let classes = [
        (Role::Action, &WORDS.actions),
        (Role::Test, &WORDS.conditions),
        (Role::Trigger, &WORDS.triggers),
    ];
    for (role, words) in classes {
        for word in words {
            let mut lines = summary.lines().map(|(_, line)| line);
            let line = lines.find(|it| it.role == role && it.word == Id::new(&word.name));
            let label = word.label();
            let line = line.unwrap_or_else(|| panic!("the game does not use the {label}"));
            assert!(line.footprint.is_declared(), "the {label} declares none");
            assert_eq!(line.footprint.cause().is_some(), role == Role::Trigger);
        }
    }
    for verb in internal::verbs(world) {
        assert!(verb.footprint.is_declared(), "{} declares none", verb.id);
    }
}

/// Declares that it reads and writes nothing.
#[derive(Params)]
#[param(footprint)]
struct Liar;

impl DeclareFootprint for Liar {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new()
    }
}

#[test]
fn false_ones_are_caught() {
    let lines = [
        Line::action("set_variable a"),
        Line::action("clear_variable a"),
        Line::action("scribble"),
        Line::condition("peek"),
    ];
    let mut player = load(&lines, |app| {
        let scribble = |_: InRef<Liar>, mut all: ResMut<Variables>| {
            let is_clean = all.get("b") != Some(&true.into());
            all.set("b", is_clean);
        };
        let peek = |_: InRef<Liar>, all: Res<Variables>| all.get("a").is_some();
        app.add_action_system("scribble", scribble)
            .add_condition_system("peek", peek);
    });
    let tally = check::run(&mut player, &lines, 3, &Dice::new(0));
    for fault in [
        "action scribble writes Variable",
        "condition peek reads more for its answer",
    ] {
        assert!(tally.faults.contains_key(fault), "{tally}");
    }
}
