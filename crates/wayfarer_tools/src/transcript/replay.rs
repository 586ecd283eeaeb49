//! `wayfarer test`.

use std::{
    collections::HashSet,
    fmt,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use super::file::Exchange;
use crate::Reply;
use bevy::prelude::*;
use std::sync::Arc;
use tempfile::NamedTempFile;
use wayfarer_core::{
    Chance, Diagnostic, Diagnostics, Directory, FilePlace, Kind, Severity,
    internal::{LanguageCheckInternals, Source, printable, read_file, read_to_limit},
};
use wayfarer_events::{EventCalled, EventEngine, EventKey, EventStarted};

use super::{
    Scribe, Setting,
    choose::option_number,
    diff::diff,
    file::{Input, Transcript},
    unwritable,
};
use crate::check::load_whole;

/// Later differences mostly follow from the first ones.
const DIFFS_SHOWN: usize = 3;

/// What [`test()`] does with a transcript that differs from the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TestMode {
    /// Fails it.
    Compare,
    /// Rewrites it with the game's replies.
    Bless,
}

/// How one transcript fared.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Verdict {
    /// The game replied as written.
    Passed,
    /// It was rewritten.
    Blessed,
    /// A diff for each reply that differs.
    Differs(Vec<String>),
    /// It could not be read or written, a script failed, or the game never came to rest.
    Broken(Diagnostics),
}

/// What [`test()`] found. It displays as `wayfarer test` prints it.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use]
pub struct TestReport {
    /// Each transcript, in the order given.
    pub transcripts: Vec<(PathBuf, Verdict)>,
    /// The events that no transcript started or called, in written order.
    pub never_ran: Vec<(EventKey, FilePlace)>,
    /// How many events the game has.
    pub events: usize,
}

/// The `*.transcript` files in `folder` and in its `transcripts` folder, sorted.
pub fn find_transcripts(folder: impl AsRef<Path>) -> io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for folder in [folder.as_ref().into(), folder.as_ref().join("transcripts")] {
        // Joined, because the empty path is not the working directory.
        let readable = Path::new(".").join(&folder);
        if !readable.is_dir() {
            continue;
        }
        for entry in fs::read_dir(readable)? {
            let name = entry?.file_name();
            let folded = name.to_string_lossy().to_lowercase();
            // Notepad adds `.txt`, and macOS leaves `._` files beside the real ones.
            if folded.trim_end_matches(".txt").ends_with(".transcript") && !folded.starts_with('.')
            {
                found.push(folder.join(name));
            }
        }
    }
    found.sort();
    Ok(found)
}

/// Replays each transcript in a new game, whose saves are its own. Gives the game's problems
/// instead if it does not load.
pub fn test(
    setup: impl Fn(&mut App) + Sync,
    transcripts: &[impl AsRef<Path>],
    mode: TestMode,
) -> Result<TestReport, Diagnostics> {
    let (game, _) = load_whole(|app| {
        setup(app);
        // For a transcript without a seed, unless the game has one.
        app.insert_resource(Chance::seeded(0));
    })?;
    let mut ran = HashSet::new();
    let transcripts = (transcripts.iter().map(AsRef::as_ref))
        .map(|path| {
            let verdict = judge(&setup, game.world(), path, mode, &mut ran);
            (path.into(), verdict.unwrap_or_else(Verdict::Broken))
        })
        .collect();
    let engine = game.world().resource::<EventEngine>();
    Ok(TestReport {
        transcripts,
        events: engine.events().count(),
        never_ran: (engine.events())
            .filter(|(event, _)| !ran.contains(*event))
            .map(|(event, place)| (event.clone(), place.clone()))
            .collect(),
    })
}

fn judge(
    setup: &(impl Fn(&mut App) + Sync),
    game: &World,
    path: &Path,
    mode: TestMode,
    ran: &mut HashSet<EventKey>,
) -> Result<Verdict, Diagnostics> {
    let transcript = Transcript::parse(&read(path)?)?;
    let setting = setting_of(game, &transcript)?;
    let replies = replay(setup, &setting, &transcript, ran)?;
    let diffs: Vec<_> = (transcript.exchanges.iter().zip(&replies))
        .filter_map(|(exchange, reply)| diff(exchange, reply))
        .collect();
    Ok(match mode {
        _ if diffs.is_empty() => Verdict::Passed,
        TestMode::Compare => Verdict::Differs(diffs),
        TestMode::Bless => {
            require_same_win(&transcript, &replies)?;
            replace(path, &transcript.blessed(&setting, &replies))
                .map_err(|error| unwritable(path, &error))?;
            Verdict::Blessed
        }
    })
}

/// To bless a play that has lost its win would leave a test that proves nothing.
fn require_same_win(transcript: &Transcript, replies: &[Vec<String>]) -> Result<(), Diagnostic> {
    let is_win = |line: &str| {
        line.strip_prefix("= ")
            .is_some_and(|it| it.split(", ").any(|it| it == "won"))
    };
    let expected = transcript.exchanges.iter().flat_map(|it| &it.expected);
    let wins = replies.iter().flatten().filter(|it| is_win(it)).count();
    match expected.filter(|(line, _)| is_win(line)).nth(wins) {
        Some((_, place)) => {
            let message = "these commands no longer win, so the transcript was not blessed";
            let problem = Diagnostic::error("failed-replay", place.clone(), message);
            Err(problem
                .with_help("mend the commands, or delete this line to bless them as they are"))
        }
        None => Ok(()),
    }
}

pub(super) fn setting_of(game: &World, transcript: &Transcript) -> Result<Setting, Diagnostics> {
    let mut setting = Setting::of(game);
    setting.seed = transcript.seed.unwrap_or(setting.seed);
    if let Some((room, place)) = transcript.start.clone() {
        let directory = game.resource::<Directory>();
        if directory.room(&room).is_none() {
            return Err(directory.unknown(&[Kind::Room], &room, place).into());
        }
        setting.start = room;
    }
    if let Some((language, place)) = transcript.language.clone() {
        let languages = game.resource::<wayfarer_core::Catalogue>().languages();
        if let Some(problem) = languages.unknown(&language, place) {
            return Err(problem.into());
        }
        setting.language = Some(language);
    }
    Ok(setting)
}

/// The line to type, after the game's `last` reply. The opening has none.
pub(super) fn line_of(exchange: &Exchange, last: &Reply) -> Result<Option<String>, Diagnostic> {
    Ok(match &exchange.input {
        None => None,
        Some(Input::Command(command)) => Some(command.clone()),
        Some(Input::Choose(text)) => {
            Some(option_number(text, &last.choices, &exchange.place)?.to_string())
        }
    })
}

#[derive(Resource, Default)]
struct Ran(HashSet<EventKey>);

fn note_events(
    mut started: MessageReader<EventStarted>,
    mut called: MessageReader<EventCalled>,
    mut ran: ResMut<Ran>,
) {
    ran.0.extend(started.read().map(|it| it.event.clone()));
    ran.0.extend(called.read().map(|it| it.event.clone()));
}

/// The lines of each reply. It stops at the first error.
fn replay(
    setup: &(impl Fn(&mut App) + Sync),
    setting: &Setting,
    transcript: &Transcript,
    ran: &mut HashSet<EventKey>,
) -> Result<Vec<Vec<String>>, Diagnostics> {
    let setup = |app: &mut App| {
        setup(app);
        let has_events = resource_exists::<EventEngine>;
        (app.init_resource::<Ran>()).add_systems(Last, note_events.run_if(has_events));
    };
    let (mut play, mut reply) = setting.open(setup, transcript.exchanges[0].luck.clone())?;
    let (mut scribe, mut replies) = (Scribe::default(), Vec::new());
    for exchange in &transcript.exchanges {
        if let Some(line) = line_of(exchange, &reply)? {
            (reply, _) = play.line_with_luck(&line, exchange.luck.clone());
        }
        ran.extend(play.app().world_mut().resource_mut::<Ran>().0.drain());
        if reply.problems.has_errors() {
            let message = "the game went wrong here";
            let here = Diagnostic::error("failed-replay", exchange.place.clone(), message);
            let mut problems = Diagnostics::from(here);
            problems
                .extend((reply.problems.into_iter()).filter(|it| it.severity == Severity::Error));
            return Err(problems);
        }
        replies.push(scribe.lines(&reply));
    }
    Ok(replies)
}

pub(super) fn read(path: &Path) -> Result<Arc<Source>, Diagnostics> {
    let name = path.to_string_lossy();
    // A shell hands a pipe over as `/dev/stdin` or `/dev/fd/N`, with its writer already running.
    let bytes = match path.starts_with("/dev") {
        true => File::open(path).and_then(read_to_limit),
        false => read_file(path),
    };
    let bytes = bytes.map_err(|error| {
        let message = format!("cannot read the transcript: {error}");
        Diagnostic::error("unreadable-file", FilePlace::of_file(&name), message)
    })?;
    Ok(Source::decode(&name, &bytes)?)
}

/// Leaves the old file or the new one, whenever it is stopped.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let path = path.canonicalize()?;
    let mut new = NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    new.write_all(text.as_bytes())?;
    new.as_file()
        .set_permissions(path.metadata()?.permissions())?;
    new.as_file().sync_all()?;
    new.persist(&path)?;
    Ok(())
}

impl TestReport {
    /// Whether there was a transcript, and none failed. Events that never ran are no failure.
    pub fn passed(&self) -> bool {
        !self.transcripts.is_empty() && self.failures() == 0
    }

    fn failures(&self) -> usize {
        let verdicts = self.transcripts.iter().map(|(_, verdict)| verdict);
        verdicts
            .filter(|verdict| !matches!(verdict, Verdict::Passed | Verdict::Blessed))
            .count()
    }
}

impl fmt::Display for TestReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.transcripts.is_empty() {
            return f.write_str(
                "No transcripts were found. Record one beside the game with\n  \
                 wayfarer play GAME --record NAME.transcript",
            );
        }
        for (path, verdict) in &self.transcripts {
            let path = printable(&path.to_string_lossy());
            match verdict {
                Verdict::Passed => writeln!(f, "ok       {path}")?,
                Verdict::Blessed => writeln!(f, "blessed  {path}")?,
                Verdict::Broken(problems) => writeln!(f, "FAILED   {path}\n\n{problems}\n")?,
                Verdict::Differs(diffs) => {
                    writeln!(f, "FAILED   {path}\n")?;
                    (diffs.iter().take(DIFFS_SHOWN)).try_for_each(|diff| writeln!(f, "{diff}"))?;
                    if diffs.len() > DIFFS_SHOWN {
                        write!(f, "{} replies differ in all. ", diffs.len())?;
                    }
                    writeln!(f, "If the game is right, run again with --bless.\n")?;
                }
            }
        }
        if !self.never_ran.is_empty() {
            writeln!(f, "\nEvents that no transcript ran:")?;
        }
        for (event, place) in &self.never_ran {
            let (file, line) = (place.file().unwrap_or_default(), place.line());
            writeln!(f, "  {}", printable(&format!("{file}:{line}: {event}")))?;
        }
        let (failed, ran) = (self.failures(), self.events - self.never_ran.len());
        let (passed, events) = (self.transcripts.len() - failed, self.events);
        write!(
            f,
            "\n{passed} passed, {failed} failed; {ran} of {events} events ran"
        )
    }
}
