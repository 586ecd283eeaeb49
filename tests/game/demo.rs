//! The demo, with its own action, played frame by frame from its walkthrough.

#[path = "../../examples/demo/beam.rs"]
mod beam;

use bevy::prelude::*;
use bevy_wayfarer::{
    core::{Activity, save::Snapshot, testing::TestAppExt},
    events::Prompt,
    prelude::*,
    tools::{self, Playthrough},
    world::{Outcome, rules},
};

use crate::folder::{PlayExt, frame, started};

const WALKTHROUGH: &str = include_str!("../../assets/demo/walkthrough.txt");
const FULL_SCORE: i64 = 135;

pub fn set_up(app: &mut App) {
    let assets = AssetPlugin {
        watch_for_changes_override: Some(false),
        ..default()
    };
    app.add_plugins((assets, WayfarerPlugins, beam::plugin))
        .load_game("demo/main.game.ron");
}

fn demo(frames_a_second: u32) -> App {
    started(set_up, frames_a_second)
}

/// Plays the walkthrough at a run until it is won, and gives each frame's intent and narration.
fn win(app: &mut App) -> Vec<(Option<Intent>, Vec<String>)> {
    let run = Some(Intent::Run(true));
    let mut frames = vec![(run.clone(), frame(app, run))];
    let mut lines = WALKTHROUGH.lines();
    while rules::outcome(app.world()).is_none() {
        let world = app.world();
        assert!(
            world.resource::<Time>().elapsed_secs() < 600.0,
            "stuck before {:?}",
            lines.next()
        );
        let intent = match world.resource::<Dialogue>().current() {
            Some(Prompt::Line { .. }) => Some(Intent::Confirm),
            None if !world.resource::<Activity>().busy().is_empty() => None,
            _ => Some(lines.next().expect("the walkthrough ends too soon").into()),
        };
        frames.push((intent.clone(), frame(app, intent)));
    }
    assert_eq!(lines.next(), None);
    assert_eq!(rules::outcome(app.world()), Some(Outcome::Won));
    assert_eq!(rules::score(app.world()), FULL_SCORE);
    frames
}

fn beams(app: &mut App) -> Vec<(Vec2, Transform)> {
    let mut beams = app.world_mut().query::<(&beam::Beam, &Transform)>();
    beams
        .iter(app.world())
        .map(|(beam, at)| (beam.tile, *at))
        .collect()
}

#[test]
fn it_checks_without_a_warning() {
    let problems = tools::check(set_up);
    assert!(problems.is_empty(), "{problems}");
}

#[test]
#[ignore = "needs an optimised build"]
fn the_walkthrough_wins_with_the_same_story_at_any_frame_rate() {
    let [slow, usual, fast] = [15, 60, 240].map(|rate| {
        let frames = win(&mut demo(rate)).into_iter();
        frames.flat_map(|(_, said)| said).collect::<Vec<_>>()
    });
    assert_eq!(slow, usual);
    assert_eq!(slow, fast);
}

#[test]
#[ignore = "needs an optimised build"]
fn it_survives_a_save_and_a_load_on_every_frame() {
    let mut unbroken = demo(15);
    let opening = unbroken.world().save_game().unwrap();
    let frames = win(&mut unbroken);

    // Two apps take turns, so each knows of every other frame only what the save tells it.
    let (mut apps, mut save) = ([demo(15), demo(15)], opening);
    for (number, (intent, said)) in frames.into_iter().enumerate() {
        let app = &mut apps[number % 2];
        if number % 101 == 0 {
            *app = demo(15);
        }
        let warnings = app.world_mut().load_save(&save).unwrap();
        assert!(warnings.is_empty(), "{warnings}");
        app.take_narration();
        assert_eq!(frame(app, intent), said, "on frame {number}, from {save}");
        save = app.world().save_game().unwrap();
    }
    assert_eq!(save, unbroken.world().save_game().unwrap());
}

#[test]
fn the_beam_turns_and_follows_loads() {
    let mut app = demo(15);
    let opening = Snapshot::capture(app.world()).unwrap();
    let intents = win(&mut demo(15)).into_iter().map(|(intent, _)| intent);
    for intent in intents {
        frame(&mut app, intent);
        if !beams(&mut app).is_empty() {
            break;
        }
    }
    let before = beams(&mut app);
    frame(&mut app, None);
    assert_ne!(beams(&mut app), before);

    Snapshot::capture(app.world())
        .unwrap()
        .restore(app.world_mut());
    frame(&mut app, None);
    assert_eq!(beams(&mut app).len(), 1);
    opening.restore(app.world_mut());
    assert_eq!(beams(&mut app), []);
}

/// The walkthrough up to the first time that it says `line`.
fn play_until(line: &str) -> Playthrough {
    let lines: Vec<_> = WALKTHROUGH.lines().take_while(|&it| it != line).collect();
    let mut play = Playthrough::open(set_up).unwrap().0;
    play.lines(&lines);
    play
}

#[test]
fn the_shop_never_sells_a_thing_twice() {
    // Otherwise the player could spend the price of the lamp on buns.
    let mut play = play_until("walk to wood");
    let reply = play.lines(&["walk to shop", "talk to zoe", "What's for sale?"]);
    assert_eq!(reply.choices, [""; 0]);
}

#[test]
fn the_cave_turns_back_a_player_without_a_lamp() {
    let mut play = play_until("walk to cave");
    for (is_lit, room) in [(false, "wood"), (true, "cave")] {
        let world = play.app().world_mut();
        rules::set_shining(world, rules::thing(world, "lamp").unwrap(), is_lit).unwrap();
        assert_eq!(play.lines(&["walk to cave"]).room.unwrap(), room);
    }
}
