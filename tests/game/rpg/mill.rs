//! The Stopped Mill, the demo that has no Rust.

use bevy::prelude::*;
use bevy_wayfarer::{game::GameOverrides, prelude::*, rpg::RpgPlugin, tools, world::rules};

use super::{assert_wins, play_with_a_load_on_every_frame};

const TRANSCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/mill/win.transcript");

fn set_up(app: &mut App) {
    let assets = AssetPlugin {
        watch_for_changes_override: Some(false),
        ..default()
    };
    app.add_plugins((assets, WayfarerPlugins, RpgPlugin))
        .load_game("mill/main.game.ron");
}

#[test]
fn it_checks_without_a_warning() {
    let problems = tools::check(set_up);
    assert!(problems.is_empty(), "{problems}");
}

#[test]
fn its_transcript_wins() {
    assert_wins(set_up, TRANSCRIPT.as_ref());
}

#[test]
#[ignore = "needs an optimised build"]
fn it_survives_a_save_and_a_load_on_every_frame() {
    let transcript = std::fs::read_to_string(TRANSCRIPT).unwrap();
    let after = |mark: &'static str| {
        transcript
            .lines()
            .filter_map(move |it| it.strip_prefix(mark))
    };
    let seed: u64 = after("@seed ").next().unwrap().parse().unwrap();
    let seeded =
        |app: &mut App| set_up(app.insert_resource(GameOverrides::default().with_seed(seed)));
    let end = play_with_a_load_on_every_frame(seeded, &after("> ").collect::<Vec<_>>());
    assert_eq!(rules::outcome(end.world()), Some(Outcome::Won));
}

#[test]
fn its_stock_behaviours_are_those_of_a_new_game() {
    assert_eq!(
        include_str!("../../../assets/mill/stock.events.ron"),
        include_str!("../../../crates/wayfarer_tools/templates/stock.events.ron")
    );
}
