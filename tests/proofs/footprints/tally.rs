//! What the check has found, and how well it has tried each word.

use std::{collections::BTreeMap, fmt};

use crate::words::WORDS;

#[derive(Default)]
pub struct Tally {
    /// The shortest example of each kind of fault.
    pub faults: BTreeMap<String, String>,
    /// By the word's label.
    pub uses: BTreeMap<String, Uses>,
}

#[derive(Clone, Copy, Default)]
pub struct Uses {
    pub runs: usize,
    /// The runs in which it changed something, or was a condition that held.
    pub telling_runs: usize,
    pub comparisons: usize,
    pub declares_writes: bool,
}

/// The words that never change a game at rest, or hold in one.
const IDLE: &[&str] = &[
    "action break",
    "action cancel_event",
    "action dialog",
    "action dialog_as",
    "action emote",
    "action proceed",
    "action return",
    "action speak",
    "condition button_pressed",
    "condition char_moved",
    "condition takes_turn",
];

impl Tally {
    pub fn add_fault(&mut self, fault: String, example: String) {
        let kept = self.faults.entry(fault).or_default();
        if kept.is_empty() || example.len() < kept.len() {
            *kept = example;
        }
    }

    /// The built-in words that were never compared in two states, or never seen to do anything.
    pub fn untested(&self) -> Vec<String> {
        let is_untested = |label: &String| {
            let uses = self.uses.get(label).copied().unwrap_or_default();
            let never_varies = match label.split(' ').next() {
                Some("condition") => [0, uses.runs].contains(&uses.telling_runs),
                _ => uses.declares_writes && uses.telling_runs == 0,
            };
            uses.comparisons == 0 || (never_varies && !IDLE.contains(&label.as_str()))
        };
        let labels = WORDS.labels().filter(|it| !it.starts_with("trigger"));
        labels.filter(is_untested).collect()
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (fault, example) in &self.faults {
            writeln!(f, "{fault}: {example}")?;
        }
        let runs: usize = self.uses.values().map(|it| it.runs).sum();
        let comparisons: usize = self.uses.values().map(|it| it.comparisons).sum();
        let words = self.uses.len();
        write!(f, "{words} words, {runs} runs, {comparisons} comparisons")
    }
}
