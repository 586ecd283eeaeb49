//! The input as a mod of three files, with `~~~` between them. What is imported must load.
#![no_main]

use std::fs;

use bevy_wayfarer::{
    prelude::*,
    tools::{self, ImportOptions},
};

const FILES: [&str; 3] = [
    "maps/attic.tmx",
    "maps/attic.yaml",
    "l18n/en_US/LC_MESSAGES/base.po",
];

libfuzzer_sys::fuzz_target!(|input: &str| {
    let folder = tempfile::TempDir::new().unwrap();
    let [the_mod, out] = ["mod", "out"].map(|name| folder.path().join(name));
    for (name, text) in FILES.iter().zip(input.split("~~~\n")) {
        fs::create_dir_all(the_mod.join(name).parent().unwrap()).unwrap();
        fs::write(the_mod.join(name), text).unwrap();
    }
    let imported = tools::import_tuxemon(&the_mod, &out, &ImportOptions::default(), |app| {
        app.add_plugins(WayfarerPlugins);
    });
    if let Ok(report) = imported {
        let problems: String = report.problems.iter().map(|it| it.to_string()).collect();
        assert!(report.loads, "{problems}");
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    wayfarer_fuzz::mutate(data, size, max_size, seed)
});
