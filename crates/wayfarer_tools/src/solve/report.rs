//! What a search found, as text, JSON and transcripts.

use std::{
    fmt, fs, io,
    path::{Path, PathBuf},
};

use serde_json::{Value, json};
use wayfarer_core::{
    FilePlace, Id,
    internal::{printable, read_file},
};
use wayfarer_events::EventKey;

use super::{Assumption, GrowthCause, Reduction};
use crate::{
    files::{at, refuse_detour},
    json_line,
    transcript::one_line,
};

/// The first line of each transcript, by which a later search knows that it may replace it.
const SIGNATURE: &str = "# Found by `wayfarer solve`.";

/// What a [`Solver`](super::Solver) found. It displays as `wayfarer solve` prints it.
///
/// Unless it is [`complete`](Self::complete), what it does not list may exist all the same.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
#[must_use]
pub struct SolveReport {
    /// Whether some play wins, with some luck. `None` if that is unknown.
    pub winnable: Option<bool>,
    /// Whether, however well one plays, bad luck can keep the win away. `None` if that is unknown.
    pub needs_luck: Option<bool>,
    /// A win.
    pub solution: Option<Play>,
    /// A play that wins only if the `external` words that this program lacks do nothing. It is given
    /// where there is no [`solution`](Self::solution).
    pub unproved_win: Option<Play>,
    /// A play after which the game goes on, but no luck wins it. Its last command is the
    /// one that sealed it, unless the luck of the opening did. It has none if the game cannot be won.
    pub dead_end: Option<Play>,
    /// A play into a dead end that only the passing of time has made.
    pub time_dead_end: Option<Play>,
    /// A seed with which the solution and the dead end both have the luck that they need.
    pub seed: Option<u64>,
    /// A play to each loss, of up to 50.
    pub losses: Vec<Play>,
    /// A play to each door that the player can try and no play opens, of up to 50.
    pub shut_doors: Vec<Play>,
    /// A play to each error of a running script, of up to 50.
    pub failures: Vec<Play>,
    /// The rooms that no play enters.
    pub unreached_rooms: Vec<Id>,
    /// The items that no play brings within reach.
    pub unreached_items: Vec<Id>,
    /// The events that no play starts or calls.
    pub unreached_events: Vec<(EventKey, FilePlace)>,
    /// Whether the search covered everything.
    pub complete: bool,
    /// Why it did not.
    pub unknown: Vec<String>,
    /// What multiplies the states, the weightiest first, if the search ran into a limit.
    pub growth: Vec<GrowthCause>,
    /// How many states it told apart, or `usize::MAX` if they are more.
    pub states: usize,
    /// How many moves it tried.
    pub moves: u64,
    /// What all of this takes for granted.
    pub assumptions: Vec<Assumption>,
    /// The reductions that the search used.
    pub reductions: Vec<Reduction>,
}

/// Commands that have been replayed in a new game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Play {
    /// What it shows.
    pub about: String,
    /// The lines to type.
    pub commands: Vec<String>,
    /// Whether it is known that no play of its kind has fewer moves, unless it names several things
    /// in one command. On a map, a walk counts as part of the command that it leads to.
    pub is_shortest: bool,
    /// The text of a transcript of it, luck included. It is empty if the search began with a
    /// save, or took battles as their outcomes.
    pub transcript: String,
    /// The commands, with the text of each option that is chosen.
    pub(super) shown: Vec<String>,
    /// Whether it is a dead end that no command has sealed.
    pub(super) is_sealed_by_luck: bool,
}

impl Play {
    pub(super) fn new(about: &str, transcript: String) -> Self {
        Self {
            about: about.into(),
            commands: Vec::new(),
            is_shortest: false,
            transcript,
            shown: Vec::new(),
            is_sealed_by_luck: false,
        }
    }

    pub(super) fn heading(about: &str) -> String {
        format!("{SIGNATURE}\n# {}\n", one_line(about))
    }
}

impl SolveReport {
    /// Whether it found neither a dead end nor that the game cannot be won. That is proof of
    /// nothing unless it is [`complete`](Self::complete).
    pub fn passed(&self) -> bool {
        self.winnable != Some(false) && self.dead_end.is_none()
    }

    pub(super) fn has_dead_end(&self) -> bool {
        self.dead_end.is_some() || self.time_dead_end.is_some()
    }

    /// As `wayfarer solve --json` prints it: one line of JSON.
    pub fn to_json(&self) -> String {
        let commands = |play: &Option<Play>| json!(play.as_ref().map(|play| &play.commands));
        let is_shortest = |play: &Option<Play>| play.as_ref().map(|play| play.is_shortest);
        let plays = |plays: &[Play]| -> Value {
            (plays.iter())
                .map(|it| json!({"about": it.about, "commands": it.commands}))
                .collect()
        };
        let events: Vec<_> = self
            .unreached_events
            .iter()
            .map(|(event, _)| event.to_string())
            .collect();
        let assumptions: Vec<_> = self.assumptions.iter().map(Assumption::to_json).collect();
        let growth: Vec<_> = (self.growth.iter())
            .map(|it| json!({"about": it.about, "names": it.names, "lines": it.lines, "advice": it.advice}))
            .collect();
        let reductions: Vec<_> = (Reduction::ALL.iter())
            .filter(|it| self.reductions.contains(it))
            .map(|it| it.name())
            .collect();
        json_line(&json!({
            "winnable": self.winnable,
            "solution": commands(&self.solution),
            "unproved_win": commands(&self.unproved_win),
            "dead_end": commands(&self.dead_end),
            "time_dead_end": commands(&self.time_dead_end),
            "shortest": {"solution": is_shortest(&self.solution), "dead_end": is_shortest(&self.dead_end)},
            "needs_luck": self.needs_luck,
            "seed": self.seed,
            "complete": self.complete,
            "states": self.states,
            "unknown": self.unknown,
            "growth": growth,
            "assumptions": assumptions,
            "reductions": reductions,
            "losses": plays(&self.losses),
            "shut_doors": plays(&self.shut_doors),
            "failures": plays(&self.failures),
            "unreached": {"rooms": self.unreached_rooms, "items": self.unreached_items, "events": events},
        }))
    }

    /// Writes each play to `folder`, as `win.transcript`, `dead-end.transcript`, `loss-1.transcript`
    /// and so on, and gives their paths. If that would replace a file which no search wrote, it
    /// writes none.
    pub fn write_transcripts(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        refuse_detour(folder)?;
        let files: Vec<_> = (self
            .plays()
            .filter(|(_, play)| !play.transcript.is_empty())
            .map(|(name, play)| (folder.join(name + ".transcript"), play)))
        .collect();
        for (path, _) in &files {
            match read_file(path) {
                Ok(text) if text.starts_with(SIGNATURE.as_bytes()) => {}
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Ok(_) => {
                    return Err(at(
                        path,
                        io::Error::other("`solve` did not write this, and will not replace it"),
                    ));
                }
                Err(error) => return Err(at(path, error)),
            }
        }
        fs::create_dir_all(folder).map_err(|error| at(folder, error))?;
        let write = |(path, play): (PathBuf, &Play)| match fs::write(&path, &play.transcript) {
            Ok(()) => Ok(path),
            Err(error) => Err(at(&path, error)),
        };
        files.into_iter().map(write).collect()
    }

    /// Each with the name of its file.
    fn plays(&self) -> impl Iterator<Item = (String, &Play)> {
        let single = [
            ("win", &self.solution),
            ("unproved-win", &self.unproved_win),
            ("dead-end", &self.dead_end),
            ("time-dead-end", &self.time_dead_end),
        ];
        let lists = [
            ("shut-door", &self.shut_doors),
            ("failure", &self.failures),
            ("loss", &self.losses),
        ];
        let numbered = (lists.into_iter()).flat_map(|(name, plays)| {
            (1..)
                .zip(plays)
                .map(move |(number, play)| (format!("{name}-{number}"), play))
        });
        (single
            .into_iter()
            .filter_map(|(name, play)| Some((name.into(), play.as_ref()?))))
        .chain(numbered)
    }

    fn write_unreached(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let never = if self.complete {
            "that no play reaches"
        } else {
            "not reached so far"
        };
        for (what, ids) in [
            ("Rooms", &self.unreached_rooms),
            ("Items", &self.unreached_items),
        ] {
            if !ids.is_empty() {
                writeln!(f, "{what} {never}\n{}\n", indented(&ids.join(", ")))?;
            }
        }
        if !self.unreached_events.is_empty() {
            writeln!(f, "Events {never}")?;
            for (event, place) in &self.unreached_events {
                let (file, line) = (place.file().unwrap_or_default(), place.line());
                writeln!(f, "  {}", printable(&format!("{file}:{line}: {event}")))?;
            }
            writeln!(f)?;
        }
        Ok(())
    }

    fn verdict(&self) -> String {
        let win = match (self.winnable, self.needs_luck) {
            (Some(true), Some(true)) => "Winnable with luck",
            (Some(true), _) => "Winnable",
            (Some(false), _) => return "Not winnable.".into(),
            (None, _) => "Unknown whether it can be won",
        };
        match (&self.dead_end, self.complete) {
            (Some(_), _) => format!("{win}, and it has a dead end."),
            (None, true) if self.time_dead_end.is_some() => {
                format!("{win}, with no dead end but by time.")
            }
            (None, true) => format!("{win}, with no dead end."),
            (None, false) if self.time_dead_end.is_some() => {
                format!("{win}, and it has a dead end by time. Unknown whether it has another.")
            }
            (None, false) => format!("{win}. Unknown whether it has a dead end."),
        }
    }
}

impl fmt::Display for SolveReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, play) in self.plays() {
            writeln!(f, "{}", printable(&one_line(&play.about)))?;
            if !play.commands.is_empty() {
                writeln!(f, "{}", indented(&abridged(&play.shown)))?;
            }
            if let (true, Some(last)) = (
                name.ends_with("dead-end") && !play.is_sealed_by_luck,
                play.shown.last(),
            ) {
                writeln!(
                    f,
                    "  Move {}, `{}`, seals it.",
                    play.commands.len(),
                    printable(last)
                )?;
            }
            if !play.is_shortest
                && !play.commands.is_empty()
                && (name == "win" || name == "dead-end")
            {
                writeln!(f, "  There may be a shorter one.")?;
            }
            writeln!(f)?;
        }
        // After a small part of the states, most of a game is unreached.
        if self.growth.is_empty() {
            self.write_unreached(f)?;
        }
        if !self.complete {
            writeln!(f, "The search is not complete")?;
            (self.unknown.iter()).try_for_each(|reason| writeln!(f, "{}", indented(reason)))?;
            writeln!(f)?;
        }
        for GrowthCause {
            about,
            lines,
            advice,
            ..
        } in &self.growth
        {
            writeln!(f, "{}", printable(about))?;
            (lines.iter()).try_for_each(|line| writeln!(f, "  {}", printable(&one_line(line))))?;
            writeln!(f, "  {advice}\n")?;
        }
        if !self.assumptions.is_empty() {
            writeln!(f, "It assumes")?;
            for assumption in &self.assumptions {
                writeln!(f, "{}.", indented(&assumption.about))?;
            }
            writeln!(f)?;
        }
        match self.states {
            1 => write!(f, "{} 1 state", self.verdict())?,
            usize::MAX => write!(f, "{} Too many states to count", self.verdict())?,
            states => write!(f, "{} {states} states", self.verdict())?,
        }
        if self.assumptions.iter().any(|it| it.name == "no-drops") {
            f.write_str(", if the player drops nothing")?;
        }
        match self.seed.filter(|_| {
            self.plays()
                .any(|(_, play)| play.transcript.contains("\n@luck "))
        }) {
            Some(seed) => write!(f, "; replay with --seed {seed}."),
            None => f.write_str("."),
        }
    }
}

/// The commands on one line, with a long run of one written once.
fn abridged(commands: &[String]) -> String {
    let runs = commands.chunk_by(|a, b| a == b).map(|run| match run.len() {
        ..4 => run.join("; "),
        times => format!("{} ({times} times)", run[0]),
    });
    runs.collect::<Vec<_>>().join("; ")
}

pub(super) fn indented(text: &str) -> String {
    let layout = textwrap::Options::new(100)
        .initial_indent("  ")
        .subsequent_indent("  ");
    textwrap::fill(&printable(text), layout.break_words(false))
}
