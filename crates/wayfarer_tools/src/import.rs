//! `wayfarer import tuxemon`: a Tuxemon mod as a Wayfarer game.

mod checking;
mod line;
mod media;
mod names;
mod output;
mod script;
mod source;
mod survey;
mod translate;
mod traps;
mod words;

use std::{
    collections::HashSet,
    fmt, io,
    path::{Path, PathBuf},
};

use bevy::prelude::*;
use wayfarer_core::{Diagnostic, Id, Severity, internal::nearest};

use output::Output;
use source::{Findings, Mod};
use survey::Survey;
use translate::{Lessons, key, translate};

const GAME_FILE: &str = "main.game.ron";
const LEFT_OUT: &str = "the line is left out";

/// How to import.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ImportOptions {
    /// Write into a folder that is not empty, replacing the files of an earlier import.
    pub force: bool,
    /// The map to start on. By default, it is guessed from the maps' names.
    pub start: Option<String>,
}

/// What an import made and found. It displays as a short account.
#[derive(Debug)]
#[non_exhaustive]
pub struct ImportReport {
    /// The game file.
    pub game: PathBuf,
    /// The importer's findings and those of [`check`](crate::check), at the mod's own lines, in
    /// reading order. An error is something that had to be left out.
    pub problems: Vec<Diagnostic>,
    /// How many maps became rooms.
    pub rooms: usize,
    /// How many events the mod has.
    pub events: usize,
    /// How many of them are in the game but never start, for a condition that is faulty or never holds.
    pub events_switched_off: usize,
    /// How many are not in the game. A problem tells of each.
    pub events_left_out: usize,
    /// Whether the game that was written loads.
    pub loads: bool,
}

/// Turns the Tuxemon mod in `the_mod` into a game in `out`, and checks that.
///
/// `setup` adds the rule plugins and any words of the host's own, but no game and no `AssetPlugin`.
/// Nothing is written if `out` has files in it already, unless [`ImportOptions::force`] is set.
pub fn import_tuxemon(
    the_mod: &Path,
    out: &Path,
    options: &ImportOptions,
    setup: impl Fn(&mut App) + Sync,
) -> io::Result<ImportReport> {
    let output = Output::open(out, the_mod, options.force)?;
    let mut found = Findings::default();
    let the_mod = Mod::read(the_mod, &mut found)?;
    let start = start_room(&the_mod, options.start.as_deref(), &found)?;
    let (survey, mut lessons) = (Survey::of(&the_mod), Lessons::default());
    // Each round leaves out the lines that `check` refuses, until it refuses no more.
    let mut remaining = loop {
        let files = translate(&the_mod, &survey, &start, &lessons).files;
        let problems = checking::check(&files, out, &setup)?;
        let faults = checking::refuse_lines(&the_mod, &problems, &mut lessons);
        if faults.is_empty() {
            break problems;
        }
        found.problems.extend(faults);
    };
    checking::allow_idioms(&the_mod, &mut remaining, &mut lessons);
    let translation = translate(&the_mod, &survey, &start, &lessons);
    output.write(&translation.files)?;

    let loads = remaining.iter().all(|it| it.severity == Severity::Warning);
    let mut problems = found.problems;
    problems.extend(translation.problems.into_iter().chain(remaining));
    let mut seen = HashSet::new();
    problems.retain(|it| seen.insert((key(&it.place), it.message.clone())));
    problems.sort_by_cached_key(|it| {
        (
            it.place.file().map(String::from),
            it.place.line(),
            it.place.column(),
        )
    });
    Ok(ImportReport {
        game: out.join(GAME_FILE),
        problems,
        rooms: the_mod.maps.len(),
        events: found.events,
        events_switched_off: translation.switched_off,
        events_left_out: found.left_out,
        loads,
    })
}

fn start_room(the_mod: &Mod, wish: Option<&str>, found: &Findings) -> io::Result<Id> {
    let ids = || the_mod.maps.iter().map(|map| &map.id);
    let rank = |id: &&Id| match (id.starts_with("start"), id.contains("bedroom")) {
        (false, false) => (2, 0),
        (is_start, _) => (u8::from(!is_start), id.len()),
    };
    let message = match (
        wish.map(|it| Id::new(it.strip_suffix(".tmx").unwrap_or(it))),
        ids().min_by_key(rank),
    ) {
        (None, Some(guess)) => return Ok(guess.clone()),
        (Some(wish), _) if ids().any(|id| *id == wish) => return Ok(wish),
        (Some(wish), Some(_)) => {
            let meant = nearest(&wish, ids()).map(|it| format!("; did you mean `{it}`?"));
            format!(
                "the mod has no map `{wish}` to start on{}",
                meant.unwrap_or_default()
            )
        }
        (_, None) => {
            let causes: String = found
                .problems
                .iter()
                .map(|it| format!("\n\n{it}"))
                .collect();
            format!(
                "{} has no `.tmx` map that can be read{causes}",
                the_mod.folder.join("maps").display()
            )
        }
    };
    Err(io::Error::new(io::ErrorKind::InvalidInput, message))
}

impl ImportReport {
    /// Whether anything had to be left out for a fault.
    pub fn has_errors(&self) -> bool {
        self.problems
            .iter()
            .any(|it| it.severity == Severity::Error)
    }
}

impl fmt::Display for ImportReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            rooms,
            events,
            events_switched_off: off,
            events_left_out: out,
            ..
        } = self;
        let running = events.saturating_sub(off + out);
        writeln!(
            f,
            "Rooms: {rooms}. Events: {events} ({running} imported, {off} switched off, {out} left out)."
        )?;
        let state = if self.loads {
            "which loads"
        } else {
            "which does not load yet"
        };
        let game = wayfarer_core::internal::printable(&self.game.to_string_lossy());
        write!(f, "Wrote {game}, {state}.")
    }
}
