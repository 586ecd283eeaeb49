//! The input as a save, from which the game must be able to go on.
#![no_main]

use std::{collections::BTreeSet, fs, path::Path};

use bevy_wayfarer::prelude::*;
use wayfarer_fuzz::{go_on, with_games};

libfuzzer_sys::fuzz_target!(init: write_seeds(), |input: &[u8]| {
    with_games(|app| match app.world_mut().load_save(input) {
        Ok(_) => {
            for intent in [
                Intent::Confirm,
                Intent::Choose(0),
                "take all. go west".into(),
            ] {
                app.world_mut().resource_mut::<Intents>().send(intent);
            }
            go_on(app);
        }
        Err(error) => _ = error.to_string(),
    });
});

/// Saves from along the walkthrough, in mid-scene too, without the checksum that guards them.
fn write_seeds() {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus/saves");
    let walkthrough = include_str!("../../assets/demo/walkthrough.txt");
    let manor = "take all\nopen north\nnorth\ntake all\nsouth\ndown\nwait\nup\neast\ndrop all\n";
    let mut shapes = BTreeSet::new();
    with_games(|app| {
        for line in manor.lines().chain(walkthrough.lines()) {
            app.world_mut().resource_mut::<Intents>().send(line);
            for _ in 0..1000 {
                app.update();
                let save = app.world().save_game().unwrap();
                let lines = save.lines().filter(|line| !line.contains("checksum:"));
                let save = lines.collect::<Vec<_>>().join("\n");
                if shapes.insert(save.len() / 32) {
                    fs::write(corpus.join(format!("seed-{}", shapes.len())), save).unwrap();
                }
                match app.world().resource::<Dialogue>().current() {
                    Some(Prompt::Choice(_)) => break,
                    Some(_) => (app.world_mut().resource_mut::<Intents>()).send(Intent::Confirm),
                    None if app.world().resource::<Activity>().busy().is_empty() => break,
                    None => {}
                }
            }
        }
    });
}

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    wayfarer_fuzz::mutate(data, size, max_size, seed)
});
