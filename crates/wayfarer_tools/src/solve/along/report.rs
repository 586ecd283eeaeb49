//! What came of the moves off a winning play, as text and JSON.

use std::fmt;

use indexmap::IndexMap;
use serde_json::{Value, json};
use wayfarer_core::internal::printable;

use super::{Fate, judge::Judged};
use crate::{
    json_line,
    solve::{Assumption, report::indented},
    transcript::one_line,
};

/// How many of the moves that could not be judged the text lists.
const MOST_SHOWN: usize = 10;

/// What [`Solver::along`](crate::Solver::along) found. It displays as `wayfarer solve --along` prints it.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use]
pub struct AlongReport {
    /// The lines of the winning play.
    pub play: Vec<String>,
    /// The moves after which no play wins, though the game may go on.
    pub sealing: Vec<Deviation>,
    /// Those that lose at once.
    pub losing: Vec<Deviation>,
    /// Those that could not be judged.
    pub unknown: Vec<Deviation>,
    /// After how many of the moves that were tried some play still wins.
    pub safe: usize,
    /// What all of this takes for granted.
    pub assumptions: Vec<Assumption>,
}

/// A move off a winning play.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Deviation {
    /// What is typed, with the text of an option that this chooses, or the tile that it is typed on.
    pub command: String,
    /// Each point at which it does so, as the number of the play's lines that come before.
    pub after: Vec<usize>,
}

impl AlongReport {
    pub(super) fn new(
        play: Vec<String>,
        mut judged: Vec<Judged>,
        assumptions: Vec<Assumption>,
    ) -> Self {
        judged.sort_by_key(|it| it.0);
        let with_fate = |fate: Fate| {
            let mut points = IndexMap::<_, Vec<_>>::new();
            for (step, command, _) in judged.iter().filter(|it| it.2 == fate) {
                let after = points.entry(command.clone()).or_default();
                after.extend(Some(*step).filter(|it| after.last() != Some(it)));
            }
            Vec::from_iter(
                points
                    .into_iter()
                    .map(|(command, after)| Deviation { command, after }),
            )
        };
        Self {
            sealing: with_fate(Fate::Seals),
            losing: with_fate(Fate::Loses),
            unknown: with_fate(Fate::Unknown),
            safe: judged.iter().filter(|it| it.2 == Fate::Safe).count(),
            play,
            assumptions,
        }
    }

    /// As `wayfarer solve --along --json` prints it: one line of JSON.
    pub fn to_json(&self) -> String {
        let list = |all: &[Deviation]| -> Value {
            (all.iter()
                .map(|it| json!({"command": it.command, "after": it.after})))
            .collect()
        };
        json_line(&json!({
            "play": self.play,
            "sealing": list(&self.sealing),
            "losing": list(&self.losing),
            "unknown": list(&self.unknown),
            "safe": self.safe,
            "assumptions": Value::from_iter(self.assumptions.iter().map(Assumption::to_json)),
        }))
    }

    fn describe(&self, Deviation { command, after }: &Deviation) -> String {
        let point = |at: usize| match at.checked_sub(1) {
            Some(last) => format!("move {at} (`{}`)", self.play[last]),
            None => "the opening".into(),
        };
        let runs = after.chunk_by(|a, b| a + 1 == *b).map(|run| match *run {
            [first, .., last] => format!("{} to move {last}", point(first)),
            _ => point(run[0]),
        });
        one_line(&format!(
            "`{command}`, after {}",
            runs.collect::<Vec<_>>().join(", ")
        ))
    }
}

impl fmt::Display for AlongReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (heading, all, most) in [
            ("These seal the game", &self.sealing, usize::MAX),
            ("These lose it at once", &self.losing, usize::MAX),
            (
                "It is unknown whether these seal it",
                &self.unknown,
                MOST_SHOWN,
            ),
        ] {
            if !all.is_empty() {
                writeln!(f, "{heading}")?;
                (all.iter().take(most))
                    .try_for_each(|it| writeln!(f, "  {}", printable(&self.describe(it))))?;
                if all.len() > most {
                    writeln!(f, "  and {} more, which `--json` lists", all.len() - most)?;
                }
                writeln!(f)?;
            }
        }
        if !self.assumptions.is_empty() {
            writeln!(f, "It assumes")?;
            (self.assumptions.iter()).try_for_each(|it| writeln!(f, "{}.", indented(&it.about)))?;
            writeln!(f)?;
        }
        let [sealing, losing, unknown] = [&self.sealing, &self.losing, &self.unknown]
            .map(|all| all.iter().map(|it| it.after.len()).sum::<usize>());
        let (safe, length) = (self.safe, self.play.len());
        write!(
            f,
            "Moves tried along a win of {length}: {safe} safe, {sealing} sealing, {losing} losing, {unknown} unknown."
        )
    }
}
