//! The solver beside a reference player. It is a binary of its own, to be built with optimisation.
//!
//! ```sh
//! GAMES=300 FIRST_SEED=0 cargo test --release --test proofs many_games -- --ignored --nocapture
//! SEED=17 KEEP=some/folder cargo test --release --test proofs one_game -- --ignored --nocapture
//! ```

mod batch;
mod compact_ron;
mod compare;
mod demo;
mod fast_app;
mod footprints;
mod game;
mod generator;
mod rare;
mod reference;
mod reloading;
mod trial;
mod words;

use std::{env, path::Path};

use batch::Tally;
use trial::Trial;

fn number_from_env(name: &str) -> Option<u64> {
    let text = env::var(name).ok()?;
    Some((text.parse()).unwrap_or_else(|_| panic!("{name} must be a number, not `{text}`")))
}

fn assert_agreement(
    first_seed: u64,
    games: usize,
    max_lines: usize,
    is_enough: fn(&Tally) -> bool,
) -> Tally {
    let tally = batch::run(first_seed, games, max_lines, is_enough);
    println!("{tally}");
    let failed = &tally.failed_seeds;
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
    assert!(tally.compared >= games, "too few games could be compared");
    tally
}

#[test]
fn agrees_on_a_few_games() {
    // Only the smallest games, since this also runs without optimisation.
    assert_agreement(0, 3, 1_000, |_| true);
}

#[test]
#[ignore = "needs an optimised build"]
fn agrees_on_many_games() {
    let games = number_from_env("GAMES").unwrap_or(300) as usize;
    let first_seed = number_from_env("FIRST_SEED").unwrap_or(0);
    // A lower limit leaves out the larger games, and so compares more in a given time.
    let max_lines = number_from_env("MAX_LINES").map_or(usize::MAX, |it| it as usize);
    // Whether a verb is typed in a given game is luck, so the batch goes on until each has been.
    let tally = assert_agreement(first_seed, games, max_lines, |it| it.uncovered().is_empty());
    let uncovered = tally.uncovered();
    assert!(uncovered.is_empty(), "no game has {uncovered:?}");
}

/// Prints the game of `SEED` and what came of it, and copies its files to the folder `KEEP`.
#[test]
#[ignore = "is for looking into one seed"]
fn agrees_on_one_game() {
    let seed = number_from_env("SEED").unwrap_or(0);
    let game = generator::generate(seed);
    if let Some(folder) = env::var_os("KEEP") {
        game.files.copy_to(Path::new(&folder));
    }
    let trial = Trial::run(seed, game);
    println!("{}", trial.describe());
    assert!(!trial.disagrees());
}
