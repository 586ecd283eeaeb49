//! Each line of the input as a typed line.
#![no_main]

use bevy_wayfarer::prelude::*;
use wayfarer_fuzz::{go_on, with_games};

libfuzzer_sys::fuzz_target!(|input: &str| {
    with_games(|app| {
        for line in input.lines().take(16) {
            app.world_mut().resource_mut::<Intents>().send(line);
            app.update();
        }
        go_on(app);
    });
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    wayfarer_fuzz::mutate(data, size, max_size, seed)
});
