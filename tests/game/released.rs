//! What people stored with a release. No file in `fixtures` may change: each must open as it is.

mod release_0_2;

use std::{fs, path::PathBuf};

use bevy::prelude::*;
use bevy_wayfarer::{
    prelude::*,
    rpg::RpgPlugin,
    tiles::{Board, Heading},
    tools::{self, Playthrough, TestMode},
};

use crate::folder::PlayExt;

const TEXT: &str = "version_1/text";
const MAPS: &str = "version_1/maps";

fn path(folder: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR"))
        .join("tests/game/fixtures")
        .join(folder)
}

fn assets(folder: &str) -> AssetPlugin {
    AssetPlugin {
        file_path: path(folder).to_str().unwrap().into(),
        watch_for_changes_override: Some(false),
        ..default()
    }
}

fn set_up(app: &mut App, folder: &str) {
    app.add_plugins((assets(folder), WayfarerPlugins));
    if folder.ends_with("/rpg") {
        app.add_plugins(RpgPlugin);
    }
    app.load_game("main.game.ron");
}

fn read_save(folder: &str, save: &str) -> String {
    fs::read_to_string(path(folder).join(format!("{save}.save.ron"))).unwrap()
}

#[track_caller]
fn restore(world: &mut World, save: &str) {
    assert_eq!(world.load_save(save).unwrap().to_string(), "");
    // Most fields have defaults, so one that was renamed would be lost without an error.
    let again = world.save_game().unwrap();
    for line in save.lines().filter(|line| !line.contains("checksum")) {
        assert!(again.contains(line), "lost {line}\nfrom {again}");
    }
}

#[track_caller]
fn load(folder: &str, save: &str) -> Playthrough {
    let mut play = Playthrough::open(|app| set_up(app, folder)).unwrap().0;
    restore(play.app().world_mut(), &read_save(folder, save));
    play
}

#[track_caller]
fn replay(folder: &str, transcript: &str) {
    let transcripts = [path(folder).join(format!("{transcript}.transcript"))];
    let report = tools::test(|app| set_up(app, folder), &transcripts, TestMode::Compare).unwrap();
    assert!(report.passed(), "{report}");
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
    let mut play = load(TEXT, "mid");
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
    let mut play = load(MAPS, "pageant");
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
    let [mut hiding, mut fetching] = ["hiding", "fetching"].map(|save| load(MAPS, save));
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
    replay(TEXT, "crossing");
}
