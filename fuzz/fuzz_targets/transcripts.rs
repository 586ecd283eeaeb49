//! The input as a transcript, which must pass once it has been blessed.
#![no_main]

use bevy_wayfarer::tools::{self, TestMode, Verdict};
use wayfarer_fuzz::{GAMES, set_up};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let folder = tempfile::TempDir::new().unwrap();
    let path = folder.path().join("a.transcript");
    std::fs::write(&path, input).unwrap();
    let test = |mode| tools::test(|app| set_up(app, GAMES[1]), &[&path], mode).unwrap();
    let report = test(TestMode::Compare);
    report.to_string();
    if matches!(report.transcripts[0].1, Verdict::Differs(_)) && test(TestMode::Bless).passed() {
        let report = test(TestMode::Compare);
        assert!(report.passed(), "{report}");
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    wayfarer_fuzz::mutate(data, size, max_size, seed)
});
