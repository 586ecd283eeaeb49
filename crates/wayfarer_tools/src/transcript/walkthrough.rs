//! A winning play, with the game as it was before each line.

use std::path::Path;

use bevy::prelude::*;
use wayfarer_core::{
    Diagnostic, Diagnostics, FilePlace,
    save::{Restored, Snapshot},
};

use super::{
    Setting,
    file::Transcript,
    replay::{line_of, read, setting_of},
};
use crate::Reply;

/// How many seeds are tried for a play that names none.
const SEEDS_TRIED: u64 = 200;

pub(crate) struct Step {
    pub before: Snapshot,
    pub line: String,
    /// The answers that chance gave.
    pub luck: Vec<u64>,
}

/// A line has put the game back to some other state.
#[derive(Resource)]
struct WentBack;

/// Plays a transcript, or a file with one command on each line, up to where it `has_won`.
pub(crate) fn walk(
    setup: impl Fn(&mut App) + Sync,
    game: &World,
    path: &Path,
    seed: Option<u64>,
    has_won: impl Fn(&World, &Reply) -> bool,
) -> Result<Vec<Step>, Diagnostics> {
    let source = read(path)?;
    let is_marked = source
        .text()
        .lines()
        .any(|it| it.trim_start().starts_with(['>', '@']));
    let transcript = match is_marked {
        true => Transcript::parse(&source)?,
        false => Transcript::of_commands(&source),
    };
    let setting = setting_of(game, &transcript)?;
    let given = transcript.seed.or(seed);
    let first = given.unwrap_or(setting.seed);
    let (mut last_place, mut has_luck) = (FilePlace::default(), false);
    for attempt in 0..given.map_or(SEEDS_TRIED, |_| 1) {
        let setting = Setting {
            seed: first.wrapping_add(attempt),
            ..setting.clone()
        };
        let (mut play, mut reply) = setting.open(&setup, transcript.exchanges[0].luck.clone())?;
        play.app()
            .add_observer(|_: On<Restored>, mut commands: Commands| {
                commands.insert_resource(WentBack)
            });
        let mut steps = Vec::new();
        for exchange in &transcript.exchanges {
            let Some(line) = line_of(exchange, &reply)? else {
                continue;
            };
            let before = Snapshot::capture(play.app().world()).map_err(|error| {
                let message = format!("the game cannot be saved here: {error}");
                Diagnostic::error("unsavable", exchange.place.clone(), message)
            })?;
            let draws;
            (reply, draws) = play.line_with_luck(&line, exchange.luck.clone());
            steps.push(Step {
                before,
                line,
                luck: draws.iter().map(|it| it.answer).collect(),
            });
            last_place = exchange.place.clone();
            if play.app().world().contains_resource::<WentBack>() {
                let message = "the play goes back here, so the lines before are no part of a win";
                let problem = Diagnostic::error("no-win", last_place, message);
                return Err(problem
                    .with_help("take out this line and those that it undoes")
                    .into());
            } else if has_won(play.app().world(), &reply) {
                return Ok(steps);
            } else if reply.outcome.is_some() {
                break;
            }
        }
        has_luck = steps.iter().any(|it| !it.luck.is_empty());
        if !has_luck {
            break;
        }
    }
    let problem = Diagnostic::error("no-win", last_place, "the play ends here, and has not won");
    let help = match has_luck {
        true => "if it needs luck, give the seed that it was played with",
        false => "write one command on each line, and an option as its number alone",
    };
    Err(problem.with_help(help).into())
}
