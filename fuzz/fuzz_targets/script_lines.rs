//! Each line of the input as a condition and as an action, and all of it as a file of events.
#![no_main]

use bevy_wayfarer::{
    core::document::Document,
    events::{ask_line, check_line, internal::EventsFile},
    prelude::*,
};
use wayfarer_fuzz::{go_on, with_games};

libfuzzer_sys::fuzz_target!(|input: &str| {
    Document::<EventsFile>::parse("a.events.ron", input)
        .problems()
        .to_string();
    with_games(|app| {
        let mut running = Vec::new();
        for line in input.lines().take(8).map(String::from) {
            let world = app.world_mut();
            let problems = check_line(world, &line);
            problems.to_string();
            ask_line(world, &line)
                .map_err(|problems| problems.to_string())
                .ok();
            if !problems.has_errors() {
                running.push(world.start_coroutine(async { _ = run_line(line).await }));
                app.update();
            }
        }
        if running.is_empty() {
            return;
        }
        go_on(app);
        running.iter().for_each(|it| it.stop());
        app.update();
    });
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    wayfarer_fuzz::mutate(data, size, max_size, seed)
});
