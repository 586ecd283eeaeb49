//! The input as a save, from which the game must be able to go on.
#![no_main]

use bevy_wayfarer::prelude::*;
use wayfarer_fuzz::{go_on, with_games};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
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
