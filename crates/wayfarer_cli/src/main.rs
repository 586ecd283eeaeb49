//! The `wayfarer` command.

use std::{
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use bevy::{
    asset::{AssetMetaCheck, UnapprovedPathMode},
    prelude::*,
};
use bevy_wayfarer::{
    core::{Diagnostics, Level},
    game::{GameOverrides, SaveFolder},
    prelude::*,
    tools,
};
use clap::{Args, Parser};

/// Checks and plays Wayfarer games.
///
/// Exit status: 0 fine, 1 the game has errors, 2 wrong usage.
#[derive(Parser)]
#[command(name = "wayfarer", version)]
enum Command {
    /// Reports every problem in a game's files
    Check {
        /// A game file, or a lone world file
        game: PathBuf,
        /// Print one JSON object for each problem
        #[arg(long)]
        json: bool,
    },
    /// Plays in the terminal, or from standard input
    Play {
        #[command(flatten)]
        game: GameArgs,
        /// Print one JSON object for the opening and one for each line
        #[arg(long)]
        json: bool,
    },
    /// Plays in a window, and takes up edits to the game's files
    #[cfg(feature = "view")]
    Run {
        #[command(flatten)]
        game: GameArgs,
    },
}

#[derive(Args)]
struct GameArgs {
    /// A game file, or a lone world file
    game: PathBuf,
    /// Start in this room
    #[arg(long, value_name = "ROOM")]
    start: Option<String>,
    /// Make luck repeatable
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Keep saves in this folder
    #[arg(long, value_name = "DIR")]
    save_dir: Option<PathBuf>,
}

impl GameArgs {
    fn apply(&self, app: &mut App) {
        app.insert_resource(GameOverrides {
            start: self.start.as_deref().map(Id::new),
            seed: self.seed,
        });
        if let Some(folder) = &self.save_dir {
            app.insert_resource(SaveFolder(folder.clone()));
        }
    }
}

fn main() -> ExitCode {
    let fine = match Command::parse() {
        Command::Check { game, json } => check(&game, json),
        Command::Play { game, json } => play(&game, json),
        #[cfg(feature = "view")]
        Command::Run { game } => run(&game),
    };
    match fine {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        // Whoever was reading, such as `head`, has had enough.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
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

fn play(args: &GameArgs, json: bool) -> io::Result<bool> {
    let setup = headless(&args.game)?;
    let opened = tools::Playthrough::open(|app| {
        setup(app);
        args.apply(app);
    });
    match opened {
        Ok((play, opening)) if !json && io::stdin().is_terminal() => {
            tools::play_terminal(play, &opening)
        }
        Ok((play, opening)) => tools::play_lines(play, &opening, io::stdin().lock(), json),
        Err(problems) => report(&problems, &mut io::stderr()).map(|()| false),
    }
}

#[cfg(feature = "view")]
fn run(args: &GameArgs) -> io::Result<bool> {
    let problems = tools::check(headless(&args.game)?);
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
    args.apply(&mut app);
    Ok(app.load_game(PathBuf::from(name)).run().is_success())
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

fn report(problems: &Diagnostics, out: &mut (impl Write + IsTerminal)) -> io::Result<()> {
    let colour = out.is_terminal();
    problems
        .iter()
        .try_for_each(|problem| writeln!(out, "{}\n", problem.render(colour)))?;
    let count = |level, noun: &str| match problems
        .iter()
        .filter(|problem| problem.level == level)
        .count()
    {
        1 => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    };
    writeln!(
        out,
        "{}, {}",
        count(Level::Error, "error"),
        count(Level::Warning, "warning")
    )
}
