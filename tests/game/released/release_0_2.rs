//! What release 0.2 added to games, saves and transcripts.

use std::time::Duration;

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_wayfarer::{
    core::{save, testing::TestAppExt},
    events::{ScriptProblem, Trigger},
    prelude::*,
    tiles::Stage,
    tools::{self, Playthrough},
};
use serde::{Deserialize, Serialize};

use super::{assets, load, read_save, replay, restore, set_up, stands};
use crate::folder::PlayExt;

const STORY: &str = "release_0_2/story";
const RPG: &str = "release_0_2/rpg";
const HOST: &str = "release_0_2/host";
const FRAME: Duration = Duration::from_millis(100);

#[derive(Params, PartialEq)]
struct Cargo {}

impl Trigger for Cargo {}

#[derive(Message)]
struct Horn;

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
struct Towing {
    #[entities]
    #[serde(with = "save::entity")]
    load: Entity,
}

/// The program that made the host's saves, as it starts. It spawned all else in play.
fn host() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, assets(HOST), EventsPlugin))
        .set_game_title("The Dock")
        .add_trigger::<Cargo>("Cargo")
        .add_message::<Horn>()
        .add_plain_condition("horn", on_message::<Horn>)
        .save_component::<Towing>("towing")
        .load_events("dock.events.ron")
        .add_events("day.events.ron", "(events: [])")
        .set_frame_time(FRAME);
    for name in ["crane", "barge"] {
        app.world_mut()
            .spawn((ScriptName::new(name), Saved, Transform::default()));
    }
    app.finish_loading().unwrap();
    app
}

/// Loads a save of the host, and runs it for so many frames.
#[track_caller]
fn load_host(save: &str, frames: u32) -> App {
    let save = read_save(HOST, save);
    let [mut app, mut other] = [host(), host()].map(|mut app| {
        assert_eq!(app.world_mut().load_save(&save).unwrap().to_string(), "");
        assert_eq!(app.finish_loading().unwrap().to_string(), "");
        app
    });
    // The game moves on as the save's level arrives, so only a second load can be compared.
    restore(other.world_mut(), &save);
    run(&mut app, frames);
    app
}

/// Runs frames in which no script may fail.
fn run(app: &mut App, frames: u32) {
    app.set_frame_time(FRAME);
    for _ in 0..frames {
        app.update();
        let problems = app.world().resource::<Messages<ScriptProblem>>();
        assert!(problems.is_empty(), "{problems:#?}");
    }
}

fn send(app: &mut App, intent: Intent) {
    app.world_mut().resource_mut::<Intents>().send(intent);
    run(app, 1);
}

/// Answers with this line, whose reply must hold that text.
#[track_caller]
fn says(play: &mut Playthrough, line: &str, text: &str) {
    let reply = play.lines(&[line]);
    assert!(reply.text.contains(text), "{reply:?}");
}

/// The variables' values, with a space between.
fn values(app: &App, names: &str) -> String {
    let variables = app.world().resource::<Variables>();
    let value = |name| {
        variables
            .get(name)
            .map_or("unset".into(), ToString::to_string)
    };
    names.split(' ').map(value).collect::<Vec<_>>().join(" ")
}

fn named<'a>(app: &'a mut App, name: &str) -> EntityRef<'a> {
    let world = app.world_mut();
    let mut all = world.query::<(EntityRef, &ScriptName)>();
    all.iter(world)
        .find(|it| *it.1 == ScriptName::new(name))
        .unwrap()
        .0
}

fn transform(app: &mut App, name: &str) -> Transform {
    *named(app, name).get().unwrap()
}

#[test]
fn the_games_load_and_their_transcripts_replay() {
    for game in [STORY, RPG] {
        let problems = tools::check(|app| set_up(app, game));
        assert!(!problems.has_errors(), "{problems}");
        replay(game, "win");
    }
}

#[test]
fn a_save_in_a_call_keeps_its_locals_and_what_was_typed_ahead() {
    let mut play = load(STORY, "offer");
    says(&mut play, "1", "You keep 3.");
    let rest = "asked: 1.\nYou write ZOË VEGA, then zoë vega.\nYou see nothing special about Ines.";
    says(&mut play, "2", rest);
    says(&mut play, "wind orrery", "The orrery has run down.");
    assert_eq!(
        values(play.app(), "trust name_given orrery.turns"),
        "2 Zoë Vega 2"
    );
}

#[test]
fn a_save_at_a_question_keeps_the_pronouns() {
    says(
        &mut load(STORY, "question"),
        "red",
        "You take the red lens.",
    );
    let mut play = load(STORY, "question");
    says(&mut play, "take them", "You take the 2 figs.");
    says(&mut play, "x her", "Ines");
    // The program that saved had despawned it.
    says(&mut play, "x cat", "You see no \"cat\" here.");
}

#[test]
fn a_save_keeps_the_clock_and_untold_darkness() {
    let mut play = load(STORY, "snuffed");
    send(play.app(), Intent::Confirm);
    says(&mut play, "notes", "It's pitch dark.");
    says(&mut play, "notes", "turn 8, 21 h 45, score 10, trusted.");
    says(
        &mut play,
        "north. focus to 6",
        "Comet nobody, at 3, magnitude 1.",
    );
}

#[test]
fn a_save_in_a_shop_or_on_a_screen_goes_on() {
    says(
        &mut load(RPG, "shop"),
        "2",
        "You buy Pear × 2 for 6 G.\nYou have 14 G.",
    );
    says(
        &mut load(RPG, "arts"),
        "2",
        "Pia: HP 21/23, MP 3/4\nTom: HP 12/12",
    );
    let mut play = load(RPG, "gear");
    assert_eq!(play.lines(&["1"]).inventory, ["bell", "salts", "stick"]);
    assert_eq!(values(play.app(), "pia.attack"), "4");
}

#[test]
fn a_save_at_a_battle_menu_goes_on() {
    let state = "Wasp A: HP 10/10\nPia: HP 16/20, MP 4/4\nTom (swollen): HP 10/12\nTom's turn.";
    says(&mut load(RPG, "menu"), "2", state);
    let mut play = load(RPG, "drone");
    assert!(play.lines(&["5", "5"]).monsters.is_empty());
    assert_eq!(values(play.app(), "battle.result pia.hp"), "fled 19");
}

#[test]
fn a_save_in_an_effect_or_a_battle_event_goes_on() {
    let mut play = load(RPG, "effect");
    for drowsy in ["1 unset", "1 1"] {
        send(play.app(), Intent::Confirm);
        run(play.app(), 1);
        assert_eq!(values(play.app(), "wasp_a.drowsy wasp_b.drowsy"), drowsy);
    }
    let mut play = load(RPG, "truce");
    says(
        &mut play,
        "1",
        "You gain 10 XP. You find 2 G, Pear.\nPia reaches level 3.",
    );
    let stage = play.app().world().resource::<Stage>();
    assert_eq!(stage.music.as_ref().unwrap().name, "birds");
    says(&mut play, "west", "Peace, after 2 rounds.");
}

#[test]
fn a_save_with_a_follower_in_mid_step_goes_on() {
    for (save, row) in [("walking", 2), ("sliding", 3)] {
        let mut play = load(RPG, save);
        run(play.app(), 30);
        let tiles = ["player", "tom", "carter"].map(|who| stands(&mut play, who).0);
        assert_eq!(
            tiles,
            [(5, row), (4, row), (5, 4)].map(|(x, y)| Tile::new(x, y))
        );
        assert_eq!(
            play.app().world().resource::<Stage>().pictures[0].across,
            0.75
        );
    }
}

#[test]
fn a_player_whom_a_script_led_to_a_door_goes_through() {
    let mut play = load(RPG, "door");
    run(play.app(), 20);
    send(play.app(), Intent::Confirm);
    run(play.app(), 20);
    assert_eq!(play.lines(&["i"]).room.unwrap(), "yard");
}

#[test]
fn a_host_saved_in_mid_move_goes_on() {
    let mut app = load_host("lifting", 12);
    let crane = transform(&mut app, "crane");
    assert_eq!(crane.translation.x, 10.0);
    assert!(crane.right().abs_diff_eq(Vec3::Y, 1e-4), "{crane:?}");
    run(&mut app, 40);
    // Each digit is a firing: the one under way, the one queued and the one that waited.
    assert_eq!(
        values(&app, "tons alarms laps tide buoy_1.done"),
        "132 1 3 low true"
    );
    assert_eq!(transform(&mut app, "buoy_1").translation.x.round(), 40.0);
    assert_eq!(transform(&mut app, "hook").scale, Vec3::splat(2.0));
    let crane = named(&mut app, "crane").id();
    assert_eq!(named(&mut app, "hook").get(), Some(&ChildOf(crane)));
    let load = named(&mut app, "barge").get::<Towing>().unwrap().load;
    assert_eq!(
        app.world().get(load),
        Some(&Transform::from_xyz(7.0, 8.0, 9.0))
    );
    let mut disabled = app
        .world_mut()
        .query_filtered::<&Transform, With<Disabled>>();
    assert_eq!(disabled.single(app.world()).unwrap().translation.z, 3.0);
}

#[test]
fn a_host_saved_in_a_skip_and_a_change_of_level_goes_on() {
    let app = load_host("skipping", 50);
    assert_eq!(values(&app, "tons tide"), "9 low");
}

#[test]
fn a_host_saved_at_a_choice_keeps_an_option_that_a_message_gave() {
    let mut app = load_host("hailing", 2);
    assert_eq!(
        app.world().resource::<Dialogue>().choices(),
        ["Answer the horn"]
    );
    send(&mut app, Intent::Choose(0));
    run(&mut app, 5);
    assert_eq!(values(&app, "answer alarms"), "horn 1");
}
