use std::collections::BTreeSet;

use wayfarer_core::{
    Diagnostics, document::DocumentNode, internal::CatalogueInternals, prelude::*,
};

use crate::support::*;

fn reword(game: &mut Game, entries: impl IntoIterator<Item = (String, String)>) {
    let mut problems = Diagnostics::default();
    let mut catalogue = game.world_mut().resource_mut::<Catalogue>();
    let wording = catalogue.check(
        &entries.into_iter().collect(),
        DocumentNode::default(),
        &mut problems,
    );
    assert!(problems.is_empty(), "{problems}");
    catalogue.set_wording(wording);
}

fn defaults(game: &Game) -> Vec<(String, String)> {
    let entries = game.world().resource::<Catalogue>().defaults();
    entries
        .map(|(key, text)| (key.into(), text.into()))
        .collect()
}

/// Swaps each Latin letter outside `{slots}` for a Cyrillic one.
fn cipher(text: &str) -> String {
    let mut in_slot = false;
    let swap = |c: char| {
        in_slot = (in_slot || c == '{') && c != '}';
        let swapped = match c {
            'a'..='z' if !in_slot => 'а' as u32 + (c as u32 - 'a' as u32),
            'A'..='Z' if !in_slot => 'А' as u32 + (c as u32 - 'A' as u32),
            _ => c as u32,
        };
        char::from_u32(swapped).unwrap()
    };
    text.chars().map(swap).collect()
}

/// Between them, these plays use every verb and most refusals.
const PLAYS: &[&str] = &[
    "|help|dance|tkae lamp|g|back|go|go sideways|s|n|exits|i|x north|x hook|read hook|drop all|drop it|\
     take lmap|take unicorn|take north|take key|iron|open n|take everything except the lamp|unlock door with iron key|\
     open north then lock n|open s|hint|e|no|hint|yes|score|listen|z|remove cloak|wear it|hang cloak on hook|l|take",
    "take lamp and brass key|e|talk to mara|talk to box|hit box|open box|take 2 coins|take 9 coins|put coins in box|\
     look|close box|x box|x bag|ne|l|l|l|attack wolf|g|g|l|sw|w|d|u|listen|hint",
    "d|take oil|u|e|ne|l|l|l|l|l|l|l|z|z",
];

#[test]
fn every_entry_can_be_overridden_and_no_english_is_left() {
    let mut ids: BTreeSet<_> = MANOR.split('"').skip(1).step_by(2).collect();
    ids.retain(|text| {
        ![
            "north",
            "south",
            "east",
            "west",
            "up",
            "down",
            "northeast",
            "southwest",
            "player",
        ]
        .contains(text)
    });
    let foreign_manor = ids.iter().fold(MANOR.to_owned(), |manor, text| {
        manor.replace(&format!("\"{text}\""), &format!("\"{}\"", cipher(text)))
    });
    let foreign_manor = foreign_manor.replace(
        &format!("\"{}\": (", cipher("lamp")),
        &format!("\"{}\": (light: true, ", cipher("lamp")),
    );
    for play in PLAYS {
        let (mut english, mut foreign) = (Game::new(MANOR), Game::new(&foreign_manor));
        reword(
            &mut foreign,
            defaults(&english)
                .into_iter()
                .map(|(key, text)| (key, cipher(&text))),
        );
        for line in play.split('|') {
            assert_eq!(
                foreign.play(cipher(line).as_str()),
                cipher(&english.play(line)),
                "after {line:?}"
            );
        }
    }
}

#[test]
fn a_translation_may_put_the_verb_last_and_loses_the_english_words() {
    let mut game = Game::new(MANOR);
    let entries = [
        ("verb.take", "{thing} nehmen|nimm {thing}"),
        ("direction.east", "osten|o"),
        ("world.take.done", "{thing}: genommen."),
    ];
    reword(
        &mut game,
        entries.map(|(key, text)| (key.into(), text.into())),
    );
    game.expect(&[("lamp nehmen", "The old lamp: genommen.")]);
    game.play("east");
    assert_eq!(game.room(), "hall");
    game.play("o");
    assert_eq!(game.room(), "yard");
}
