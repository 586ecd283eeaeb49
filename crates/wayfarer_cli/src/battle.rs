//! `wayfarer battle`.

use std::{fs, io, ops::RangeInclusive, path::PathBuf};

use bevy_wayfarer::{prelude::*, rpg::Trial};
use clap::Args;

use crate::{
    args::game_path,
    headless, naming,
    output::{print, refuse},
};

#[derive(Args)]
pub struct BattleArgs {
    /// A game file, or a folder with `main.game.ron`
    #[arg(value_parser = game_path())]
    game: PathBuf,
    /// The id of a battle, or of a foe
    battle: String,
    /// The actors who fight [default: the party that the game starts with]
    #[arg(long, value_name = "ACTOR,…", value_delimiter = ',')]
    party: Vec<String>,
    /// Raise the party to this level, or to each of these in turn, such as `1-8`
    #[arg(long, value_name = "N[-N]", value_parser = levels)]
    levels: Option<RangeInclusive<u16>>,
    /// Run a script line first, such as "equip rue,billhook"; it can be repeated
    #[arg(long = "with", value_name = "LINE")]
    lines: Vec<String>,
    /// Start from this save file
    #[arg(long, value_name = "SAVE")]
    from: Option<PathBuf>,
    /// How many fights to play at each level
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    fights: u32,
    /// Another seed gives other luck
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Draw a chart by level to this SVG file
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
}

fn levels(text: &str) -> Result<RangeInclusive<u16>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first @ 1..), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err("expected a level, or a lower and a higher one such as `1-8`"),
    }
}

pub fn battle(args: BattleArgs) -> io::Result<bool> {
    let mut trial = Trial::new(args.battle);
    trial.party = args.party.into_iter().map(Id::from).collect();
    trial.save = args
        .from
        .map(|path| fs::read(&path).map_err(naming(&path)))
        .transpose()?;
    (trial.levels, trial.setup_lines) = (args.levels, args.lines);
    (trial.fights, trial.seed) = (args.fights, args.seed);
    let report = match trial.run(headless(&args.game)?) {
        Ok(report) => report,
        Err(problems) => return refuse(&problems),
    };
    if let Some(path) = args.chart {
        fs::write(&path, report.to_svg()).map_err(naming(&path))?;
    }
    match args.json {
        true => print(format_args!("{}\n", serde_json::to_string(&report)?))?,
        false => print(report)?,
    }
    Ok(true)
}
