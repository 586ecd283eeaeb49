//! Whole runs of generated games: unbroken, and moved from app to app by a save on any frame.

use std::time::Duration;

use bevy::{ecs::schedule::SingleThreadedExecutor, prelude::*};
use bevy_wayfarer::{
    core::{Narration, NarrationKind, testing::TestAppExt},
    events::Prompt,
    prelude::*,
    tiles::Heading,
};

use crate::{
    game::TestGame,
    generator::{self, dice::Dice},
    number_from_env, reference,
};

const FRAMES: usize = 300;

fn open(game: &TestGame) -> App {
    let mut app = App::new();
    game.files.set_up(app.add_plugins(MinimalPlugins));
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    app.set_frame_time(Duration::ZERO).finish_loading().unwrap();
    app
}

/// All that a player or a program can see of one frame.
#[derive(Debug, PartialEq)]
struct Frame {
    said: Vec<String>,
    started: Vec<EventStarted>,
    ended: Vec<EventEnded>,
    prompt: Option<Prompt>,
    is_locked: bool,
    is_busy: bool,
    save: String,
}

fn drain<M: Message>(world: &mut World) -> Vec<M> {
    world.resource_mut::<Messages<M>>().drain().collect()
}

fn run_frame(app: &mut App, intent: Option<&Intent>, length: Duration) -> Frame {
    let world = app.world_mut();
    // What a load has announced is no part of the frame.
    drain::<Narration>(world);
    drain::<EventStarted>(world);
    drain::<EventEnded>(world);
    if let Some(intent) = intent {
        world.resource_mut::<Intents>().send(intent.clone());
    }
    app.set_frame_time(length).update();
    let world = app.world_mut();
    // A load shows the open prompt again, so that is compared by itself.
    let narration = drain::<Narration>(world).into_iter();
    let said = narration.filter(|it| it.kind != NarrationKind::Dialogue);
    Frame {
        said: said.map(|it| it.text).collect(),
        started: drain(world),
        ended: drain(world),
        prompt: world.resource::<Dialogue>().current().cloned(),
        is_locked: world.resource::<ControlLock>().is_locked(),
        is_busy: world.resource::<Activity>().is_busy(),
        save: world.save_game().unwrap(),
    }
}

fn random_intent(world: &World, game: &TestGame, dice: &Dice) -> Option<Intent> {
    let line = || {
        let own = [&game.names.phrases, &game.names.directions][dice.range(0..=1)];
        let own = dice.any(own).filter(|_| dice.percent(60)).cloned();
        own.unwrap_or_else(|| dice.pick(reference::moves(world, &game.names)).remove(0))
    };
    let headings = [Heading::Up, Heading::Down, Heading::Left, Heading::Right];
    Some(match dice.range(0..=19) {
        _ if rules::outcome(world).is_some() && dice.percent(20) => Intent::Restart,
        0..=3 => line().into(),
        4 => format!("{}. {}", line(), line()).into(),
        5 | 6 => Intent::Confirm,
        7 => Intent::Choose(dice.range(0..=1)),
        8 if game.has_maps => Intent::Steer(dice.any(headings).filter(|_| dice.percent(50))),
        9 if game.has_maps => Intent::WalkTo(Tile::new(dice.pick(0..4), dice.pick(0..4))),
        _ => return None,
    })
}

/// The language is the player's setting, which no save holds.
fn transfer(from: &App, to: &mut App) {
    if let Some(language) = from.world().resource::<Catalogue>().languages().current() {
        to.world_mut().set_language(language).unwrap();
    }
    let warnings = to.world_mut().load_save(from.world().save_game().unwrap());
    assert_eq!(warnings.unwrap().to_string(), "");
}

fn compare_runs(seed: u64) {
    let (game, dice) = (generator::generate(seed), Dice::new(!seed));
    let [mut unbroken, mut playing, mut spare] = [(); 3].map(|()| open(&game));
    let percent_loads = dice.pick([10, 50, 100]);
    let mut intents = Vec::new();
    for at in 0..FRAMES {
        let length = Duration::from_millis(dice.pick([16, 70, 300]));
        // The spare app plays a game of its own, so a load that leaves any of that behind shows.
        let other = random_intent(spare.world(), &game, &dice);
        run_frame(&mut spare, other.as_ref(), length);
        if dice.percent(percent_loads) {
            transfer(&playing, &mut spare);
            std::mem::swap(&mut playing, &mut spare);
        }
        let intent = random_intent(unbroken.world(), &game, &dice);
        let [expected, found] =
            [&mut unbroken, &mut playing].map(|app| run_frame(app, intent.as_ref(), length));
        intents.extend(intent.map(|intent| (at, intent)));
        if expected != found {
            let saves = [&expected, &found].map(|it| it.save.lines().collect::<Vec<_>>());
            let only = |a: usize| {
                saves[a]
                    .iter()
                    .filter(|it| !saves[1 - a].contains(it))
                    .collect::<Vec<_>>()
            };
            let (lost, gained) = (only(0), only(1));
            let without_save = |frame: &Frame| {
                format!("{frame:?}")
                    .split(", save: ")
                    .next()
                    .map(String::from)
            };
            panic!(
                "{}\n{intents:?}\nseed {seed}, frame {at}\nunbroken: {:?}\n{lost:#?}\nloaded: {:?}\n{gained:#?}",
                game.files,
                without_save(&expected),
                without_save(&found),
            );
        }
    }
}

/// Undo keeps differences, and must give back each state whole.
fn undo_everything(seed: u64) {
    let (game, dice) = (generator::generate(seed), Dice::new(!seed));
    let mut app = open(&game);
    let mut saves = vec![app.world().save_game().unwrap()];
    for _ in 0..FRAMES / 2 {
        let intent = random_intent(app.world(), &game, &dice);
        saves.push(run_frame(&mut app, intent.as_ref(), Duration::from_millis(200)).save);
    }
    app.add_observer(
        move |_: On<bevy_wayfarer::core::save::Restored>, mut commands: Commands| {
            commands.queue(|world: &mut World| {
                let save = world.save_game().unwrap();
                world.insert_resource(Undone(save));
            });
        },
    );
    loop {
        run_frame(&mut app, Some(&Intent::Undo), Duration::ZERO);
        let Some(Undone(save)) = app.world_mut().remove_resource() else {
            return;
        };
        let at = saves.iter().rposition(|earlier| *earlier == save);
        saves.truncate(at.unwrap_or_else(|| panic!("seed {seed} was never in\n{save}")));
    }
}

#[derive(Resource)]
struct Undone(String);

/// Generated games share their ids, so another one is this game after the harshest of edits.
fn load_into_other_game(seed: u64) {
    let (game, dice) = (generator::generate(seed), Dice::new(!seed));
    let other_seed = seed + dice.pick([1, 4, 8]);
    let (mut playing, mut edited) = (open(&game), open(&generator::generate(other_seed)));
    for at in 0..FRAMES / 2 {
        let intent = random_intent(playing.world(), &game, &dice);
        let save = run_frame(&mut playing, intent.as_ref(), Duration::from_millis(70)).save;
        if !playing.world().resource::<Activity>().is_busy() || !dice.percent(20) {
            continue;
        }
        let title = |seed| format!("game: \"Seed {seed}\"");
        let save = (save.replace(&title(seed), &title(other_seed))).replace("checksum:", "//");
        edited.world_mut().load_save(&save).unwrap();
        // Its scripts may run for ever, but nothing else may keep the player waiting.
        let comes_to_rest = (0..FRAMES).any(|_| {
            let frame = run_frame(&mut edited, None, Duration::from_millis(300));
            let engine = edited.world().resource::<EventEngine>();
            !frame.is_busy
                || engine.running().any(|event| !event.background)
                || engine.queued().next().is_some()
                || frame.prompt.is_some()
        });
        let busy = edited.world().resource::<Activity>().busy();
        assert!(
            comes_to_rest,
            "seed {seed}, frame {at}, in seed {other_seed}: {busy:?}\n{save}"
        );
    }
}

fn seeds() -> std::ops::Range<u64> {
    let first = number_from_env("FIRST_SEED").unwrap_or(0);
    first..first + number_from_env("GAMES").unwrap_or(100)
}

#[test]
#[ignore = "needs an optimised build"]
fn a_load_on_any_frame_changes_nothing() {
    seeds().for_each(compare_runs);
}

#[test]
#[ignore = "needs an optimised build"]
fn undo_gives_back_earlier_states_in_order() {
    seeds().step_by(4).for_each(undo_everything);
}

#[test]
#[ignore = "needs an optimised build"]
fn a_load_after_any_edit_leaves_nothing_waiting() {
    seeds().for_each(load_into_other_game);
}
