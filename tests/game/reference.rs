//! The parts of the manual that are made from the code.

// By its source, so that its keys are listed whether or not the view is built.
#[path = "../../crates/wayfarer_view/src/words.rs"]
mod view_words;

use std::{env, fs, path::Path};

use bevy::prelude::*;
use bevy_wayfarer::{events::Vocabulary, prelude::*};

const INTRODUCTION: &str = "# Vocabulary

Every built-in word of [event scripts](events.md). After a parameter, `?` means that it is optional, `=` gives its default, and `...`
takes the rest of the line.

This page is made from the words' declarations by `BLESS=1 cargo test --test game reference`.

";

fn read(page: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(page);
    fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

fn assert_up_to_date(page: &str, text: &str) {
    if env::var_os("BLESS").is_some() {
        fs::write(Path::new(env!("CARGO_MANIFEST_DIR")).join(page), text).unwrap();
    }
    assert!(
        read(page) == text,
        "{page} is stale: run `BLESS=1 cargo test --test game reference`"
    );
}

#[test]
fn the_reference_is_up_to_date() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, WayfarerPlugins));
    let page = INTRODUCTION.to_owned() + &app.world().resource::<Vocabulary>().reference();
    assert!(!page.contains("|  |"), "a word has no doc comment");
    assert_up_to_date("docs/vocabulary.md", &page);
}

#[test]
fn the_manual_lists_every_message() {
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        WayfarerPlugins,
        bevy_wayfarer::rpg::RpgPlugin,
        view_words::plugin,
    ));
    let mut page = read("docs/messages.md");
    page.truncate(page.find("\n### `").unwrap());
    let mut last_group = "";
    for (key, text) in app.world().resource::<Catalogue>().defaults() {
        let group = key.split('.').next().unwrap();
        if group != last_group {
            page += &format!("\n### `{group}`\n\n| Key | Default |\n|---|---|\n");
            last_group = group;
        }
        let text = text.replace('|', "\\|").replace('\n', "\\n");
        page += &format!("| `{key}` | `{text}` |\n");
    }
    assert_up_to_date("docs/messages.md", &page);
}
