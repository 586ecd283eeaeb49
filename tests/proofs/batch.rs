//! Runs many seeds on all cores, and tallies what comes of them.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    panic::catch_unwind,
    sync::{
        atomic::{AtomicU64, Ordering},
        mpsc,
    },
    thread,
    time::Duration,
};

use bevy_wayfarer::tools::Reduction;

use crate::{compare::Verdict, generator::generate, reference::Truth, trial::Trial, words::WORDS};

const GAMES_BETWEEN_TALLIES: usize = 500;
/// A batch ends after this many seeds for each game that it was to compare.
const MAX_SEEDS_PER_GAME: u64 = 12;

/// Tries seeds in order, until the solver has agreed or disagreed on this many games and the
/// tally `is_enough`. `max_lines` lowers the size at which each game is abandoned.
pub fn run(
    first_seed: u64,
    games: usize,
    max_lines: usize,
    is_enough: fn(&Tally) -> bool,
) -> Tally {
    let next_seed = &AtomicU64::new(first_seed);
    let end = first_seed + MAX_SEEDS_PER_GAME * games as u64;
    thread::scope(|scope| {
        let (sender, trials) = mpsc::channel();
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            let sender = sender.clone();
            scope.spawn(move || {
                loop {
                    let seed = next_seed.fetch_add(1, Ordering::Relaxed);
                    if seed >= end {
                        return;
                    }
                    let trial = catch_unwind(|| {
                        let mut game = generate(seed);
                        game.max_lines = game.max_lines.min(max_lines);
                        Trial::run(seed, game)
                    });
                    if sender.send((seed, trial.ok())).is_err() {
                        return;
                    }
                }
            });
        }
        drop(sender);

        // Trials are counted in the order of their seeds, so the tally is the same on every run.
        let (mut tally, mut early) = (Tally::default(), BTreeMap::new());
        for seed in first_seed..end {
            while !early.contains_key(&seed) {
                early.extend([trials.recv().expect("every seed is tried")]);
            }
            match early.remove(&seed).flatten() {
                Some(trial) => tally.add(&trial),
                None => tally.failed_seeds.push(seed),
            }
            if tally.compared >= games && is_enough(&tally) {
                break;
            }
        }
        tally
    })
}

#[derive(Default)]
pub struct Tally {
    tried: usize,
    /// The games on which a solver was wrong, or the default one was complete and right.
    pub compared: usize,
    /// Those on which a solver was wrong, or the test itself panicked.
    pub failed_seeds: Vec<u64>,
    counts: BTreeMap<String, usize>,
    /// The labels of the words and verbs in the games whose reports were checked, complete or not.
    covered: BTreeSet<String>,
    /// How many of the searches that agreed used each.
    reductions: BTreeMap<&'static str, usize>,
    reference_time: Duration,
    solver_time: Duration,
}

impl Tally {
    /// The built-in words and verbs that no checked game has, and the reductions that none has used.
    pub fn uncovered(&self) -> Vec<String> {
        let names = Reduction::ALL.iter().map(|it| it.name());
        let unused = names.filter(|it| !self.reductions.contains_key(it));
        let words = WORDS.labels().filter(|it| !self.covered.contains(it));
        words
            .chain(unused.map(|it| format!("reduction {it}")))
            .collect()
    }

    fn count(&mut self, what: String) {
        *self.counts.entry(what).or_default() += 1;
    }

    fn add(&mut self, trial: &Trial) {
        self.tried += 1;
        self.reference_time += trial.reference_time;
        self.solver_time += trial.solver_time;
        let truth = match &trial.truth {
            Ok(truth) => truth,
            Err(why) => return self.count(format!("abandoned: {why:?}")),
        };
        for (solver, verdict) in &trial.verdicts {
            let verdict = match verdict {
                Verdict::Agrees(used) => {
                    used.iter()
                        .for_each(|it| *self.reductions.entry(it.name()).or_default() += 1);
                    "agrees".into()
                }
                Verdict::Unknown(reason) => format!("does not know: {}", without_names(reason)),
                Verdict::Disagrees(faults, _) => format!("is wrong: {}", faults[0]),
            };
            self.count(format!("{solver} solver {verdict}"));
        }
        self.cover(trial, truth);
        if trial.disagrees() {
            println!("{}", trial.describe());
            self.failed_seeds.push(trial.seed);
        }
        if trial.disagrees() || matches!(trial.verdicts[0].1, Verdict::Agrees(_)) {
            self.add_compared(trial, truth);
        }
    }

    fn cover(&mut self, trial: &Trial, truth: &Truth) {
        self.covered.extend(trial.game.words.iter().cloned());
        // That the event ran shows that the reference typed its phrase.
        let has_run =
            |name: &str| (truth.events.iter()).any(|it| it.rsplit('/').next() == Some(name));
        let typed = trial.game.verbs.iter().filter(|(event, _)| has_run(event));
        self.covered.extend(typed.map(|(_, verb)| verb.clone()));
    }

    fn add_compared(&mut self, trial: &Trial, truth: &Truth) {
        self.compared += 1;
        let kind = match (&truth.win, &truth.dead_end) {
            (None, _) => "not winnable",
            (Some(_), None) => "winnable, with no dead end",
            (Some(_), Some(_)) => "winnable, with a dead end",
        };
        self.count(format!("compared: {kind}"));
        if truth.needs_luck {
            self.count("compared: needs luck".into());
        }
        if trial.game.has_maps {
            self.count("compared: has maps".into());
        }

        if self.compared.is_multiple_of(GAMES_BETWEEN_TALLIES) {
            println!("To seed {}: {self}", trial.seed);
        }
    }
}

/// Leaves out what is in backticks, so that reasons of one kind are counted together.
fn without_names(reason: &str) -> String {
    reason.split('`').step_by(2).collect::<Vec<_>>().join("_")
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (tried, compared, failed) = (self.tried, self.compared, self.failed_seeds.len());
        writeln!(
            f,
            "{tried} games tried, {compared} compared, {failed} failed"
        )?;
        for (what, &count) in &self.counts {
            let share = 100.0 * count as f64 / tried as f64;
            writeln!(f, "{count:>7} {share:>5.1}%  {what}")?;
        }
        writeln!(f, "Reductions used: {:?}", self.reductions)?;
        writeln!(
            f,
            "Words, verbs and reductions in no game: {}",
            self.uncovered().len()
        )?;
        let each = |time: Duration| time / compared.max(1) as u32;
        let (reference, solver) = (each(self.reference_time), each(self.solver_time));
        writeln!(
            f,
            "For each compared game: reference {reference:.0?}, solver {solver:.0?}"
        )
    }
}
