//! The input as an expression: in text, as a condition, and as parameters of several types.
#![no_main]

use bevy_wayfarer::{events::ask_line, prelude::*};
use wayfarer_fuzz::with_games;

libfuzzer_sys::fuzz_target!(|input: &str| {
    with_games(|app| {
        let world = app.world_mut();
        let asked = ask_line(world, &format!("{{{input}}}"));
        asked.map_err(|problems| problems.to_string()).ok();
        for start in ["say ", "set_variable result,", "add_score ", "teleport "] {
            let done = world.execute_line(&format!("{start}{{{input}}}"));
            done.map_err(|error| error.to_string()).ok();
        }
        app.update();
    });
});
