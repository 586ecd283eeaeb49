//! `wayfarer solve`.

use std::{
    io::{self, IsTerminal},
    num::NonZeroUsize,
    ops::ControlFlow,
    path::{Path, PathBuf},
    process,
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use bevy_wayfarer::core::internal::{printable, read_file};
use bevy_wayfarer::tools::{Reduction, SolveProgress, Solver};
use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
};

use crate::{
    args::game_path,
    headless,
    output::{note, print, refuse},
};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(Args)]
pub struct SolveArgs {
    /// A game file, a folder with `main.game.ron`, or a lone world file
    #[arg(value_parser = game_path())]
    game: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// The first seed to try for replaying the plays
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write each play as a transcript in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Start from this save, and not from a new game
    #[arg(long, value_name = "SAVE", conflicts_with = "out")]
    from: Option<PathBuf>,
    /// Count the game as won once this holds, such as 'gold >= 100 and has_item(lamp)'
    #[arg(long, value_name = "EXPRESSION")]
    goal: Option<String>,
    /// Take this winning play, and report each single move off it that seals the game
    #[arg(long, value_name = "TRANSCRIPT", conflicts_with_all = ["from", "out"])]
    along: Option<PathBuf>,
    /// Play each battle turn by turn, and never as a choice of its outcomes
    #[arg(long)]
    fight_battles: bool,
    /// Assume that the player never drops, puts away or closes anything
    #[arg(long)]
    no_drops: bool,
    /// Do without a reduction
    #[arg(long, value_name = "NAME", value_parser = reduction())]
    without: Vec<Reduction>,
    /// Do without all reductions but `turns`, to check an answer on a small game
    #[arg(long)]
    plain: bool,
    /// Exit with 1 if anything is unknown
    #[arg(long)]
    strict: bool,
    /// Stop after this long [default: 60]
    #[arg(long, value_name = "N")]
    max_seconds: Option<u64>,
    /// Stop at this many states [default: 10000000]
    #[arg(long, value_name = "N")]
    max_states: Option<usize>,
    /// Stop at about this much memory [default: 2048]
    #[arg(long, value_name = "MIB")]
    max_memory: Option<usize>,
    /// [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

fn reduction() -> impl TypedValueParser<Value = Reduction> {
    PossibleValuesParser::new(Reduction::ALL.iter().map(|it| it.name())).try_map(|typed| {
        let found = Reduction::ALL.iter().find(|it| it.name() == typed);
        found.copied().ok_or("no such reduction")
    })
}

impl SolveArgs {
    fn solver(&self) -> io::Result<Solver> {
        let mut solver = Solver::new();
        if let Some(path) = &self.from {
            let named = |error: io::Error| {
                io::Error::new(error.kind(), format!("{}: {error}", path.display()))
            };
            solver = solver.start_from(read_file(path).map_err(named)?);
        }
        if let Some(goal) = &self.goal {
            let bare = goal
                .trim()
                .strip_prefix('{')
                .and_then(|it| it.strip_suffix('}'));
            solver = solver.goal(format!("{{{}}}", bare.unwrap_or(goal)));
        }
        if self.fight_battles {
            solver = solver.fight_battles();
        }
        if self.no_drops {
            solver = solver.no_drops();
        }
        if self.plain {
            solver = solver.plain();
        }
        solver = self.without.iter().copied().fold(solver, Solver::without);
        solver = self.seed.into_iter().fold(solver, Solver::seed);
        solver = self.max_states.into_iter().fold(solver, Solver::max_states);
        let time = self.max_seconds.map(Duration::from_secs);
        solver = time.into_iter().fold(solver, Solver::max_time);
        let bytes = self
            .max_memory
            .map(|mebibytes| mebibytes.saturating_mul(1 << 20));
        solver = bytes.into_iter().fold(solver, Solver::max_memory);
        let threads = self.threads.and_then(|it| NonZeroUsize::new(it.into()));
        Ok(threads.into_iter().fold(solver, Solver::threads))
    }
}

pub fn solve(args: &SolveArgs) -> io::Result<bool> {
    if let Some(play) = &args.along {
        return along(args, play);
    }
    // The first Ctrl-C asks for the report so far, and a second for no more.
    ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            process::exit(130);
        }
    })
    .map_err(io::Error::other)?;
    let mut meter = Meter::default();
    let solved = args
        .solver()?
        .solve_watched(headless(&args.game)?, |progress| {
            meter.show(progress);
            match INTERRUPTED.load(Ordering::Relaxed) {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        });
    meter.clear();
    let found = match solved {
        Ok(found) => found,
        Err(problems) => return refuse(&problems),
    };
    let text = if args.json {
        found.to_json()
    } else {
        found.to_string()
    };
    let printed = print(text + "\n");
    if let Some(folder) = &args.out {
        if found
            .solution
            .as_ref()
            .is_some_and(|it| it.transcript.is_empty())
        {
            note("No transcript is written, since the plays take battles as their outcomes.\n");
        }
        for path in found.write_transcripts(folder)? {
            note(format_args!(
                "Wrote {}\n",
                printable(&path.to_string_lossy())
            ));
        }
    }
    printed.map(|()| found.passed() && (found.complete || !args.strict))
}

fn along(args: &SolveArgs, play: &Path) -> io::Result<bool> {
    let found = match args.solver()?.along(headless(&args.game)?, play) {
        Ok(found) => found,
        Err(problems) => return refuse(&problems),
    };
    print(
        if args.json {
            found.to_json()
        } else {
            found.to_string()
        } + "\n",
    )?;
    Ok(found.sealing.is_empty() && (found.unknown.is_empty() || !args.strict))
}

/// Shows progress on standard error: in place at a terminal, and otherwise now and then.
#[derive(Default)]
struct Meter {
    last_shown: Duration,
}

impl Meter {
    fn show(&mut self, progress: &SolveProgress) {
        let (period, start, end) = match io::stderr().is_terminal() {
            true => (Duration::from_millis(200), "\r\x1b[K", ""),
            false => (Duration::from_secs(5), "", "\n"),
        };
        if progress.elapsed < self.last_shown + period {
            return;
        }
        self.last_shown = progress.elapsed;
        let (seconds, states, waiting) = (
            progress.elapsed.as_secs(),
            progress.states,
            progress.waiting,
        );
        let win = if progress.has_won {
            "a win found"
        } else {
            "no win yet"
        };
        note(format_args!(
            "{start}{seconds} s: {states} states, {waiting} to try, {win}{end}"
        ));
    }

    fn clear(&self) {
        if io::stderr().is_terminal() && !self.last_shown.is_zero() {
            note("\r\x1b[K");
        }
    }
}
