//! Makes a tiny game from a seed.

pub mod dice;
mod expressions;
mod goal;
mod lines;
mod map;
mod phrases;
mod plan;
mod rehearsal;
mod script;
mod slots;
mod world;

use bevy_wayfarer::core::Diagnostics;

use crate::{
    game::{Clock, Files, Names, TestGame},
    reference::Player,
};
use dice::Dice;
use plan::Plan;
use script::Script;
use world::Setting;

/// A signature does not say all that a word demands, so some drafts do not load.
const MAX_DRAFTS: usize = 200;

pub fn generate(seed: u64) -> TestGame {
    let dice = Dice::new(seed);
    let mut errors = Diagnostics::default();
    for _ in 0..MAX_DRAFTS {
        match draft(seed, &dice) {
            Ok(Some(game)) => return game,
            Ok(None) => {}
            Err(latest) => errors = latest,
        }
    }
    panic!("no draft of seed {seed} loads; the last one has:\n{errors}");
}

/// `None` if the draft is too dull to keep.
fn draft(seed: u64, dice: &Dice) -> Result<Option<TestGame>, Diagnostics> {
    let plan = Plan::draw(seed, dice);
    let setting = Setting::draw(&plan, dice);
    let mut script = Script::draw(&plan, &setting, dice);

    let mut files = Files::new();
    let mut listed = vec!["a.world.ron", "a.events.ron"];
    files.write("a.world.ron", setting.to_ron());
    files.write("a.events.ron", script.to_ron());
    if let Some(holder) = script.holder_file() {
        listed.push("b.world.ron");
        files.write("b.world.ron", holder);
    }
    for (name, text) in script.phrases.texts_files() {
        listed.push(name);
        files.write(name, text);
    }
    for room in setting.rooms.iter().filter(|room| room.has_map) {
        files.write(&format!("{}.tmx", room.id), map::draw(&setting, room, dice));
    }
    let main = format!("(title: \"Seed {seed}\", seed: 1, files: {listed:?})");
    files.write("main.game.ron", main);

    let names = Names {
        phrases: script.phrases.wordings.clone(),
        ..setting.names()
    };
    let mut player = Player::load(&files, &[])?;
    if !goal::choose(&mut script, &plan, &mut player, &names, dice) && dice.percent(80) {
        return Ok(None);
    }
    files.write("a.events.ron", script.to_ron());
    Player::load(&files, &[])?;

    Ok(Some(TestGame {
        files,
        names,
        clock: Clock {
            last_compared: script.lines.usage.last_compared_turn,
            ..setting.clock
        },
        has_maps: setting.map_size.is_some(),
        max_lines: plan.max_lines,
        words: script.lines.usage.words,
        verbs: script.phrases.verbs,
    }))
}
