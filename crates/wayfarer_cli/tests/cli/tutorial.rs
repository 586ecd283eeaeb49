//! Follows docs/tutorial.md: writes its files, makes its edits and runs its commands.

use std::{fs, path::Path};

use tempfile::TempDir;

use crate::wayfarer;

/// Applies a diff of one hunk.
fn edited(text: &str, diff: &str) -> String {
    let without = |mark| -> String {
        let lines = diff.split_inclusive('\n');
        let kept = lines.filter(|line| !line.starts_with(mark));
        kept.map(|line| &line[1..]).collect()
    };
    let (old, new) = (without('+'), without('-'));
    assert_eq!(text.matches(&old).count(), 1, "{diff}does not fit\n{text}");
    text.replace(&old, &new)
}

fn replay(folder: &Path, session: &str) {
    for exchange in session.split("$ wayfarer ").skip(1) {
        let (command, shown) = exchange.split_once('\n').unwrap();
        let ran = wayfarer(folder, &Vec::from_iter(command.split(' ')), "");
        assert_eq!((ran.out + &ran.err).trim(), shown.trim(), "{command}");
    }
}

#[test]
fn the_page_shows_what_happens_and_ends_with_the_example() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let read = |path: &Path| fs::read_to_string(path).unwrap();
    let page = read(&root.join("docs/tutorial.md"));
    let folder = TempDir::new().unwrap();
    let folder = folder.path();
    fs::create_dir(folder.join("src")).unwrap();

    for pair in Vec::from_iter(page.split("```")).chunks_exact(2) {
        let (language, block) = pair[1].split_once('\n').unwrap();
        // A file's name stands in bold above its listing.
        let above = pair[0].trim_end().lines().last().unwrap_or_default();
        let name = (above.strip_prefix("**`")).and_then(|rest| rest.strip_suffix("`**"));
        match (language, name.map(|name| folder.join(name))) {
            ("diff", Some(file)) => fs::write(&file, edited(&read(&file), block)).unwrap(),
            (_, Some(file)) => fs::write(file, block).unwrap(),
            ("console", None) => replay(folder, block),
            (_, None) => assert_eq!(language, "sh", "no file is named for\n{block}"),
        }
    }

    for (made, kept) in [
        ("src", "examples/tutorial"),
        ("assets/foghorn", "assets/foghorn"),
    ] {
        for entry in fs::read_dir(root.join(kept)).unwrap() {
            let name = entry.unwrap().file_name();
            // The example's own tests replay it, since the last version needs the game's Rust.
            if name != "win.transcript" {
                let (made, kept) = (folder.join(made), root.join(kept));
                assert_eq!(read(&made.join(&name)), read(&kept.join(&name)), "{name:?}");
            }
        }
    }
}
