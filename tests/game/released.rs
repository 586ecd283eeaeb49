//! What people stored with a release. No file in `fixtures` may change: each must open as it is.

use std::{fs, path::PathBuf};

use bevy::prelude::*;
use bevy_wayfarer::{
    prelude::*,
    tiles::{Board, Heading},
    tools::{self, Playthrough, TestMode},
};

use crate::folder::PlayExt;

fn path(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR"))
        .join("tests/game/fixtures/version_1")
        .join(name)
}

fn set_up(app: &mut App, game: &str) {
    let assets = AssetPlugin {
        file_path: path(game).to_str().unwrap().into(),
        watch_for_changes_override: Some(false),
        ..default()
    };
    app.add_plugins((assets, WayfarerPlugins))
        .load_game("main.game.ron");
}

#[track_caller]
fn load(game: &str, save: &str) -> Playthrough {
    let mut play = Playthrough::open(|app| set_up(app, game)).unwrap().0;
    let save = fs::read_to_string(path(game).join(format!("{save}.save.ron"))).unwrap();
    let world = play.app().world_mut();
    assert_eq!(world.load_save(&save).unwrap().to_string(), "");
    // Most fields have defaults, so one that was renamed would be lost without an error.
    let again = world.save_game().unwrap();
    for line in save.lines().filter(|line| !line.contains("checksum")) {
        assert!(again.contains(line), "lost {line}\nfrom {again}");
    }
    play
}

fn stands(play: &mut Playthrough, who: &str) -> (Tile, Heading) {
    let character = play
        .app()
        .world()
        .resource::<Board>()
        .character(who)
        .unwrap();
    (character.tile(), character.facing)
}

#[test]
fn a_save_at_a_choice_goes_on() {
    let mut play = load("text", "mid");
    assert_eq!(
        play.app().world().resource::<Dialogue>().choices(),
        ["Pay", "Wait"]
    );
    let reply = play.lines(&["1"]);
    assert_eq!(
        reply.text,
        "Seat 6, Zoë.\nA bell rings.\nReeds.\nThe rat lies dead here."
    );
    assert_eq!(reply.inventory, ["coin", "key"]);
    assert_eq!(play.lines(&["west", "north"]).room.unwrap(), "cellar");
}

#[test]
fn a_save_amid_every_lasting_action_goes_on() {
    let mut play = load("maps", "pageant");
    play.app()
        .world_mut()
        .resource_mut::<Intents>()
        .send(Intent::Confirm);
    (0..2).for_each(|_| play.app().update());
    let reply = play.lines(&["1"]);
    assert!(reply.text.ends_with("You have 3 left."), "{reply:?}");
    assert_eq!(reply.inventory, ["bun", "hat"]);
    assert_eq!(stands(&mut play, "ada").0, Tile::new(5, 2));
    assert_eq!(stands(&mut play, "ben").0, Tile::new(6, 4));
}

#[test]
fn a_save_in_a_transition_or_on_an_errand_goes_on() {
    let [mut hiding, mut fetching] = ["hiding", "fetching"].map(|save| load("maps", save));
    for play in [&mut hiding, &mut fetching] {
        (0..300).for_each(|_| play.app().update());
    }
    assert_eq!(hiding.lines(&["i"]).room.unwrap(), "tent");
    assert_eq!(
        stands(&mut hiding, "player"),
        (Tile::new(2, 3), Heading::Left)
    );
    assert_eq!(fetching.lines(&["i"]).inventory, ["cup", "hat", "lamp"]);
}

#[test]
fn a_transcript_replays() {
    let transcripts = [path("text/crossing.transcript")];
    let report = tools::test(|app| set_up(app, "text"), &transcripts, TestMode::Compare).unwrap();
    assert!(report.passed(), "{report}");
}
