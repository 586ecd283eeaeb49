//! The `wayfarer` command.

mod args;
mod solve;

use std::{
    fs,
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf, is_separator},
    process::ExitCode,
};

use bevy::{
    asset::{AssetMetaCheck, UnapprovedPathMode},
    prelude::*,
};
use bevy_wayfarer::{
    core::{Diagnostic, Severity, internal::printable},
    prelude::*,
    tools::{self, Playthrough, Starter, TestMode},
};
use clap::Parser;

use args::{Command, GameArgs, Import};

fn main() -> ExitCode {
    let fine = match Command::parse() {
        Command::Check { game, json } => check(&game, json),
        Command::Play { game, json, record } => play(&game, json, record.as_deref()),
        #[cfg(feature = "view")]
        Command::Run { game, no_debug } => run(&game, !no_debug),
        Command::Test {
            game,
            transcripts,
            bless,
        } => test(&game, transcripts, bless),
        Command::Solve(args) => solve::solve(&args),
        Command::Map { game, dot, out } => map(&game, dot, out.as_deref()),
        Command::New { dir, tiles } => new(&dir, tiles),
        Command::Import(from) => import(from),
    };
    match fine {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        // Whoever was reading, such as `head`, has had enough.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}", printable(&error.to_string()));
            ExitCode::FAILURE
        }
    }
}

fn check(game: &Path, json: bool) -> io::Result<bool> {
    let problems = tools::check(headless(game)?);
    let mut out = io::stdout();
    if json {
        problems
            .iter()
            .try_for_each(|problem| writeln!(out, "{}", tools::problem_json(problem)))?;
    } else {
        report(&problems, &mut out)?;
    }
    Ok(!problems.has_errors())
}

fn play(args: &GameArgs, json: bool, record: Option<&Path>) -> io::Result<bool> {
    let setup = headless(&args.game)?;
    let setup = |app: &mut App| {
        setup(app);
        args.apply(app);
    };
    let opened = match record {
        Some(path) => Playthrough::record(setup, path),
        None => Playthrough::open(setup),
    };
    if record.is_some() && opened.is_ok() {
        eprintln!("Recording. Saves will last only until this game is closed.\n");
    }
    match opened {
        Ok((play, opening)) if !json && io::stdin().is_terminal() => {
            tools::play_terminal(play, &opening)
        }
        Ok((play, opening)) => tools::play_lines(play, &opening, io::stdin().lock(), json),
        Err(problems) => report(&problems, &mut io::stderr()).map(|()| false),
    }
}

#[cfg(feature = "view")]
fn run(args: &GameArgs, debug: bool) -> io::Result<bool> {
    let setup = headless(&args.game)?;
    let problems = tools::check(|app| {
        setup(app);
        args.apply(app);
    });
    if problems.has_errors() {
        return report(&problems, &mut io::stderr()).map(|()| false);
    }
    // Only the game's own folder is watched for edits.
    let game = std::path::absolute(&args.game)?;
    let (folder, name) = (
        game.parent().unwrap_or(&game),
        game.file_name().unwrap_or_default(),
    );
    let assets = AssetPlugin {
        watch_for_changes_override: Some(true),
        ..assets_in(folder)
    };
    let mut app = App::new();
    app.add_plugins((
        window_plugins().set(assets),
        WayfarerPlugins,
        WayfarerViewPlugins,
    ));
    if debug {
        app.add_plugins(DebugOverlayPlugin);
    }
    args.apply(&mut app);
    Ok(app.load_game(PathBuf::from(name)).run().is_success())
}

fn test(game: &Path, named: Vec<PathBuf>, bless: bool) -> io::Result<bool> {
    let mut transcripts = Vec::new();
    if named.is_empty() {
        transcripts = tools::find_transcripts(game.parent().unwrap_or(game))?;
    }
    for path in named {
        if path.is_dir() {
            transcripts.extend(tools::find_transcripts(path)?);
        } else {
            transcripts.push(path);
        }
    }
    let mode = if bless {
        TestMode::Bless
    } else {
        TestMode::Compare
    };
    match tools::test(headless(game)?, &transcripts, mode) {
        Ok(found) => match writeln!(io::stdout(), "{found}") {
            // A failure counts even if nobody read to the end of it.
            Err(error) if found.passed() => Err(error),
            _ => Ok(found.passed()),
        },
        Err(problems) => report(&problems, &mut io::stderr()).map(|()| false),
    }
}

fn map(game: &Path, dot: bool, out: Option<&Path>) -> io::Result<bool> {
    let picture = match tools::map(headless(game)?) {
        Ok(map) if dot => map.to_dot(),
        Ok(map) => map.to_svg(),
        Err(problems) => return report(&problems, &mut io::stderr()).map(|()| false),
    };
    match out {
        Some(path) => fs::write(path, picture)
            .map_err(|error| io::Error::other(format!("{}: {error}", path.display())))?,
        None => io::stdout().write_all(picture.as_bytes())?,
    }
    Ok(true)
}

fn new(folder: &Path, tiles: bool) -> io::Result<bool> {
    let starter = if tiles { Starter::Tiles } else { Starter::Text };
    let game = tools::new_game(folder, starter)?;
    let verb = if tiles && cfg!(feature = "view") {
        "run"
    } else {
        "play"
    };
    writeln!(
        io::stdout(),
        "Made a game. Try it:\n  wayfarer {verb} {}",
        quoted(&printable(&game.to_string_lossy()))
    )?;
    Ok(true)
}

/// `word` as one argument for this platform's shell.
fn quoted(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "/.-_:".contains(c) || is_separator(c);
    if word.chars().all(is_plain) {
        word.into()
    } else if cfg!(windows) {
        format!("\"{word}\"")
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

fn import(from: Import) -> io::Result<bool> {
    let Import::Tuxemon {
        mod_dir,
        out,
        start,
        force,
        json,
    } = from;
    let mut options = tools::ImportOptions::default();
    (options.start, options.force) = (start, force);
    let made = tools::import_tuxemon(&mod_dir, &out, &options, |app| {
        app.add_plugins(WayfarerPlugins);
    })?;
    let mut out = io::stdout();
    if json {
        for problem in &made.problems {
            writeln!(out, "{}", tools::problem_json(problem))?;
        }
        eprintln!("{made}");
    } else {
        report(&made.problems, &mut out)?;
        writeln!(out, "{made}")?;
    }
    Ok(!made.has_errors())
}

/// Reads files relative to the working directory, so that diagnostics name them as the user did.
fn headless(game: &Path) -> io::Result<impl Fn(&mut App) + Sync> {
    let here = std::env::current_dir()?;
    Ok(move |app: &mut App| {
        app.add_plugins((assets_in(&here), WayfarerPlugins))
            .load_game(game.to_owned());
    })
}

fn assets_in(folder: &Path) -> AssetPlugin {
    AssetPlugin {
        file_path: folder.to_string_lossy().into(),
        meta_check: AssetMetaCheck::Never,
        unapproved_path_mode: UnapprovedPathMode::Allow,
        watch_for_changes_override: Some(false),
        ..default()
    }
}

fn report(problems: &[Diagnostic], out: &mut (impl Write + IsTerminal)) -> io::Result<()> {
    let colour = out.is_terminal();
    problems
        .iter()
        .try_for_each(|problem| writeln!(out, "{}\n", problem.render(colour)))?;
    let count = |severity, noun: &str| match problems
        .iter()
        .filter(|problem| problem.severity == severity)
        .count()
    {
        1 => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    };
    writeln!(
        out,
        "{}, {}",
        count(Severity::Error, "error"),
        count(Severity::Warning, "warning")
    )
}
