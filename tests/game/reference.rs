use std::{env, fs};

use bevy::prelude::*;
use bevy_wayfarer::{events::Vocabulary, prelude::*};

const INTRODUCTION: &str = "# Vocabulary

Every built-in word of [event scripts](events.md). After a parameter, `?` means that it is optional, `=` gives its default, and `...`
takes the rest of the line.

This page is made from the words' declarations by `BLESS=1 cargo test --test game reference`.

";

#[test]
fn the_reference_is_up_to_date() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, WayfarerPlugins));
    let page = INTRODUCTION.to_owned() + &app.world().resource::<Vocabulary>().reference();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/vocabulary.md");
    if env::var_os("BLESS").is_some() {
        fs::write(path, &page).unwrap();
    }
    assert!(!page.contains("|  |"), "a word has no doc comment");
    let written = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(
        written == page,
        "docs/vocabulary.md is stale: run `BLESS=1 cargo test --test game reference`"
    );
}
