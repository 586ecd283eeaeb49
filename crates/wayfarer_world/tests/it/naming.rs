//! Names that look like grammar, accents and pronouns.

use crate::support::*;

fn hall(items: &str, characters: &str) -> Game {
    Game::new(&format!(
        r#"(rooms: {{"hall": (doors: {{"north": "yard"}}), "yard": (description: "A yard.", doors: {{"south": "hall"}})}},
            items: {{"hat": (location: "hall"), "rope": (location: "hall"),
                     "box": (location: "hall", container: true, takable: false), {items}}},
            characters: {{{characters}}})"#
    ))
}

#[test]
fn a_whole_name_is_never_split_or_read_as_grammar() {
    for name in [
        "postcard from Paris",
        "off switch",
        "day off",
        "jack in the box",
        "way out of town",
        "St. North medal",
        "J. N. West's pen",
        "stop and look",
        "ready, steady, go",
        "now then wait",
        "all but forgotten",
        "two up",
        "Acme Inc.",
        ".45 pistol",
    ] {
        let item = format!(r#""it1": (name: "{name}", definite: "X", location: "hall")"#);
        let mut game = hall(&item, "");
        game.expect(&[
            (&format!("take {name}"), "You take X."),
            (&format!("put {name} in box"), "You put X in the box."),
            (&format!("take {name} from box"), "You take X."),
            (&format!("drop {name}. z"), "You drop X.\nTime passes."),
            (
                &format!("take hat and {name} and rope"),
                "You take the hat.\nYou take X.\nYou take the rope.",
            ),
            (
                &format!("drop all except {name}"),
                "You drop the hat.\nYou drop the rope.",
            ),
        ]);
        assert_eq!((game.turn(), game.room()), (7, "hall".into()), "{name}");
    }
}

#[test]
fn a_name_holds_together_where_its_owner_is_absent() {
    let mut game = hall("", r#""widow": (name: "Mrs. North", location: "yard")"#);
    game.play("talk to Mrs. North");
    assert_eq!((game.turn(), game.room()), (1, "hall".into()));
    game.play("north. talk to mrs. north. south");
    assert_eq!((game.turn(), game.room()), (4, "hall".into()));
}

#[test]
fn words_that_only_resemble_a_name_are_still_grammar() {
    let items = r#""a1": (name: "hat and drop cloth", location: "yard"), "a2": (name: "hat rope", location: "hall")"#;
    hall(items, "").expect(&[
        ("take hat and rope", "You take the hat.\nYou take the rope."),
        (
            "x hat and drop rope",
            "You see nothing special about the hat.\nYou drop the rope.",
        ),
    ]);
}

#[test]
fn accents_may_be_left_out_and_decide_only_a_tie() {
    let items = r#""a1": (name: "épée", location: "hall"), "a2": (name: "Straße sign", location: "hall"),
        "a3": (name: "pâté", location: "hall"), "a4": (name: "pate", location: "hall"),
        "a5": (name: "écu", count: 3, location: "hall")"#;
    hall(items, "").expect(&[
        ("take epee", "You take the épée."),
        ("drop EPÉE", "You drop the épée."),
        ("take strasse sign", "You take the Straße sign."),
        ("take pate", "You take the pate."),
        ("take pâté", "You take the pâté."),
        ("take 2 ecus", "You take 2 écus."),
        ("take hát", "You take the hat."),
    ]);
}

#[test]
fn each_pronoun_remembers_what_fits_it() {
    let people = r#""mara": (name: "Mara", pronoun: "her", talk: "Hello.", location: "hall"),
        "bob": (name: "Bob", pronoun: "him", talk: "Hi.", location: "hall")"#;
    let mut game = hall(r#""boots": (location: "hall")"#, people);
    game.play("take hat and rope. x box. talk to mara. talk to bob");
    game.expect(&[
        ("talk to her", "Hello."),
        ("talk to him", "Hi."),
        ("x it", "The box is empty."),
        ("drop them", "You drop the hat.\nYou drop the rope."),
    ]);
    game.play("x boots");
    game.expect(&[("take them", "You take the boots.")]);
}

#[test]
fn a_person_is_not_it_and_a_hat_is_not_him() {
    let people = r#""mara": (name: "Mara", talk: "Hello.", location: "hall"), "cat": (talk: "Mew.", location: "hall")"#;
    let unclear = |word| format!("It isn't clear what \"{word}\" means here.");
    hall("", people).expect(&[
        ("talk to mara", "Hello."),
        ("take it", &unclear("it")),
        ("talk to cat", "Mew."),
        ("talk to it", "Mew."),
    ]);
    let mut game = hall("", people);
    game.expect(&[
        ("take hat", "You take the hat."),
        ("drop him", &unclear("him")),
    ]);
    game.play("show it to mara");
    game.expect(&[("talk to her", "Hello."), ("drop it", "You drop the hat.")]);
}

#[test]
fn a_translated_pronoun_means_the_last_thing_named() {
    let mut game = hall(
        "",
        r#""mara": (name: "Mara", talk: "Hello.", location: "hall")"#,
    );
    (game.world_mut().resource_mut::<wayfarer_core::Catalogue>()).define([("word.it", "es|sie")]);
    game.play("take hat. x mara");
    game.expect(&[("talk to sie", "Hello.")]);
}

#[test]
fn the_player_can_be_examined_unless_a_thing_has_the_word() {
    hall("", "").expect(&[
        ("x me", "You look much as you always do."),
        ("look at myself", "You look much as you always do."),
        ("take me", "You can't do that to yourself."),
    ]);
    let body = r#""body": (aliases: ["me"], details: "Muddy.", location: "player")"#;
    hall(body, "").expect(&[("x me", "Muddy.")]);
}

#[test]
fn a_name_holds_together_with_words_left_out() {
    for (name, typed) in [
        ("Mr. John Smith", "Mr. Smith"),
        ("Dr. J. Watts, Jr.", "Dr. Watts"),
        ("Mrs. Jane North", "Mrs. North"),
    ] {
        let guest = format!(r#""guest": (name: "{name}", location: "hall", talk: "Hi.")"#);
        hall("", &guest).expect(&[(&format!("talk to {typed}. z"), "Hi.\nTime passes.")]);
    }
}

#[test]
fn a_list_of_names_beats_part_of_one_name() {
    let items = r#""bread": (location: "hall"), "butter": (location: "hall"),
        "k": (name: "bread and butter knife", location: "hall"),
        "h": (name: "old hat and rope", location: "hall")"#;
    for (list, taken) in [
        ("bread and butter", &["bread", "butter"][..]),
        ("butter, bread", &["bread", "butter"]),
        ("bread and knife", &["bread", "k"]),
        ("bread, butter and knife", &["bread", "butter", "k"]),
        ("bread and butter knife", &["k"]),
        ("hat and rope", &["hat", "rope"]),
        ("old hat and rope", &["h"]),
    ] {
        let mut game = hall(items, "");
        game.play(format!("take {list}").as_str());
        let mut held = game.inventory();
        held.sort();
        assert_eq!(held, taken, "{list}");
    }
}

#[test]
fn an_absent_name_is_echoed_with_its_punctuation() {
    for (name, typed) in [
        ("Dr. J. Watts, Jr.", "x dr. j. watts, jr."),
        ("Dr. J. Watts, Jr.", "x dr. watts"),
        ("Mr. Fox and Co. crate", "take mr. fox and co. crate"),
        (".45 pistol", "x .45 pistol"),
    ] {
        let mut game = hall(&format!(r#""it1": (name: "{name}", location: "yard")"#), "");
        let (_, noun) = typed.split_once(' ').unwrap();
        game.expect(&[(typed, &format!("You see no \"{noun}\" here."))]);
    }
}
