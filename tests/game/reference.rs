//! The parts of the manual that are made from the code.

// By its source, so that its keys are listed whether or not the view is built.
#[path = "../../crates/wayfarer_view/src/words.rs"]
mod view_words;

use std::{env, fs, path::Path};

use bevy::{app::Plugins, prelude::*};
use bevy_wayfarer::{events::Vocabulary, prelude::*, rpg::RpgPlugin};

const INTRODUCTION: &str = "# Vocabulary

Every built-in word of [event scripts](events.md). After a parameter, `?` means that it is optional, `=` gives its default, and `...`
takes the rest of the line.

The `wayfarer` command has all of these words. In a Bevy app, the column *Needs* says what to add:

| Needs | Plugin |
|---|---|
| events | `EventsPlugin` |
| world | `WayfarerPlugins`, which has the events too |
| maps | `WayfarerPlugins`, and a room with [a map](maps.md) |
| rpg | `WayfarerPlugins`, [`RpgPlugin`](rpg.md) and an RPG file |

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

fn reference_with<M>(plugins: impl Plugins<M>) -> String {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, plugins));
    app.world().resource::<Vocabulary>().reference()
}

#[test]
fn the_reference_is_up_to_date() {
    let references = [
        ("events", reference_with(EventsPlugin)),
        (
            "world",
            reference_with(WayfarerPlugins.build().disable::<TilesPlugin>()),
        ),
        ("maps", reference_with(WayfarerPlugins)),
        ("rpg", reference_with((WayfarerPlugins, RpgPlugin))),
    ];
    let mut page = INTRODUCTION.trim_end().to_owned() + "\n";
    for table in references[3].1.split("## ").skip(1) {
        let title = table.lines().next().unwrap();
        page +=
            &format!("\n## {title}\n\n| Needs | Name and parameters | Meaning |\n|---|---|---|\n");
        let mut rows: Vec<_> = table.lines().filter(|row| row.starts_with("| `")).collect();
        for (needs, reference) in &references {
            for row in rows.extract_if(.., |row| reference.contains(*row)) {
                page += &format!("| {needs} {row}\n");
            }
        }
    }
    assert!(!page.contains("|  |"), "a word has no doc comment");
    assert_up_to_date("docs/vocabulary.md", &page);
}

#[test]
fn the_manual_lists_every_message() {
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        WayfarerPlugins,
        RpgPlugin,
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
