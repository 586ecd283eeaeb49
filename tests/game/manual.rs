//! The manual's list of codes is complete, and its games check clean.

use std::{collections::BTreeSet, fs, path::Path};

use bevy_wayfarer::game::internal::WARNINGS;

use crate::{folder::GameFolder, lints::assert_lints};

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

fn rust_in(folder: &Path) -> String {
    let paths = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    paths
        .map(|path| match path.extension() {
            // The importer's codes are about another engine's files, and are in docs/tuxemon.md.
            None if path.is_dir() && !path.ends_with("tests") && !path.ends_with("import") => {
                rust_in(&path)
            }
            Some(extension) if extension == "rs" => read(path),
            _ => String::new(),
        })
        .collect()
}

/// The codes in the crates' sources that directly follow one of `calls`.
fn codes_after(calls: &[&str]) -> BTreeSet<String> {
    let source = rust_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("crates"));
    let arguments = calls.iter().flat_map(|call| source.split(call).skip(1));
    arguments
        .filter_map(|rest| rest.trim_start().strip_prefix('"')?.split_once("\","))
        .map(|(code, _)| code.to_owned())
        .filter(|code| code.bytes().all(|it| it.is_ascii_lowercase() || it == b'-'))
        .collect()
}

/// The codes in the first column of the tables in `text` that are headed `Code`.
fn listed_in(text: &str) -> BTreeSet<String> {
    let tables = text.split("\n| Code |").skip(1);
    let rows = tables.flat_map(|it| it.lines().skip(2).take_while(|row| row.starts_with('|')));
    rows.flat_map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2))
        .map(str::to_owned)
        .collect()
}

#[test]
fn every_code_is_in_the_manual() {
    let listed = listed_in(&read("docs/checks.md"));
    let mut used = codes_after(&["error(", "warning(", "unknown("]);
    // These come from `Kind`.
    used.extend(["unknown-item", "unknown-monster"].map(String::from));
    assert_eq!(
        used.symmetric_difference(&listed).collect::<Vec<_>>(),
        [""; 0]
    );
}

#[test]
fn every_warning_about_a_file_can_be_allowed() {
    let mut warnings = codes_after(&["Diagnostic::warning("]);
    let of_play_or_pack = [
        "computed-name",
        "dropped-firing",
        "dropped-from-save",
        "event-cancelled",
        "shared-reader",
        "text-failed",
        "unsavable",
    ];
    warnings.retain(|code| !of_play_or_pack.contains(&code.as_str()));
    assert_eq!(Vec::from_iter(warnings), WARNINGS);
}

fn first_example(page: &str) -> String {
    let text = read(page);
    let (_, rest) = text.split_once("```ron\n").unwrap();
    rest.split_once("```").unwrap().0.into()
}

#[test]
fn the_examples_check_clean() {
    for page in ["README.md", "docs/text-adventures.md"] {
        let game = first_example(page);
        let files = game.split("// ").filter_map(|it| it.split_once('\n'));
        let folder = GameFolder::with_files(&Vec::from_iter(files));
        assert_lints(&folder, &[]);
        bevy_wayfarer::tools::Solver::new().assert_winnable(|app| folder.set_up(app));
    }

    assert_lints(&GameFolder::new(&first_example("docs/world.md"), ""), &[]);

    let ferry = r#"(rooms: {"quay": (), "far_bank": ()}, items: {"coin": (location: "quay")})"#;
    let folder = GameFolder::new(ferry, "");
    folder.write("a.events.ron", first_example("docs/events.md"));
    assert_lints(&folder, &[]);
}
