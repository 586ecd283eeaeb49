//! Counts, plurals, and `all` with other nouns.

use wayfarer_core::save::Snapshot;

use crate::support::*;

const STALL: &str = r#"(rooms: {"stall": ()}, items: {
    "coin": (count: 300, location: "player"), "hat": (location: "player"), "rope": (location: "player"),
    "a1": (name: "apple", location: "stall"), "a2": (name: "apple", location: "stall"),
    "a3": (name: "apple", location: "stall"),
    "m1": (name: "mouse", plural: "mice", location: "crate"), "m2": (name: "mouse", plural: "mice", location: "crate"),
    "r1": (name: "red ruby", location: "crate"), "r2": (name: "pink ruby", location: "crate"),
    "crate": (container: true, scenery: true, location: "stall"),
})"#;

/// Each line, from the start of the game, moves what is listed.
#[track_caller]
fn check(verb: &str, cases: &[(&str, &[&str])]) {
    let mut game = Game::new(STALL);
    let start = Snapshot::capture(game.world()).unwrap();
    for (line, moved) in cases {
        start.restore(game.world_mut());
        let expected: Vec<_> = moved.iter().map(|it| format!("You {verb} {it}.")).collect();
        let (before, line) = line.rsplit_once(". ").unwrap_or(("z", line));
        game.play(before);
        let turn = game.turn();
        game.expect(&[(line, &expected.join("\n"))]);
        assert_eq!(game.turn(), turn + 1, "{line}");
    }
}

#[test]
fn a_count_is_digits_words_or_an_article() {
    check(
        "drop",
        &[
            ("drop a coin", &["a coin"]),
            ("drop one coin", &["a coin"]),
            ("drop Two coins", &["2 coins"]),
            ("drop twenty-five coins", &["25 coins"]),
            ("drop 2 coins and two coins", &["4 coins"]),
            ("drop one hundred and five coins", &["105 coins"]),
            ("drop a hundred and twenty-one coins", &["121 coins"]),
            ("drop a dozen coins", &["12 coins"]),
            ("drop two hundred forty two coins", &["242 coins"]),
            ("drop three of the coins", &["3 coins"]),
            ("x coins. drop two of them", &["2 coins"]),
            (
                "drop a hat, a coin and a rope",
                &["the hat", "a coin", "the rope"],
            ),
            ("drop hat and two coins", &["the hat", "2 coins"]),
            ("drop. a coin", &["a coin"]),
            ("drop a coin. again", &["a coin"]),
            ("drop the coins", &["the 300 coins"]),
        ],
    );
}

#[test]
fn a_plural_names_each_thing() {
    let apple = "the apple";
    check(
        "take",
        &[
            ("take apples", &[apple; 3]),
            ("take two apples", &[apple; 2]),
            ("take 2 apple", &[apple; 2]),
            ("take an apple", &[apple]),
            ("take one of the apples", &[apple]),
            ("take apple. take apples", &[apple; 2]),
            ("take mice from crate", &["the mouse"; 2]),
            ("take mouse", &["the mouse"]),
            ("take rubies", &["the red ruby", "the pink ruby"]),
            ("take one ruby. the pink one", &["the pink ruby"]),
            ("take one of the rubies. two", &["the pink ruby"]),
            ("drop two coins. take them", &["the 2 coins"]),
        ],
    );
    Game::new(STALL).expect(&[("take five apples", "There aren't that many, only 3 apples.")]);
}

#[test]
fn all_combines_with_lists_counts_and_pronouns() {
    check(
        "drop",
        &[
            ("x hat. drop all but it", &["the 300 coins", "the rope"]),
            (
                "take hat and rope. drop all except them",
                &["the 300 coins"],
            ),
            ("take hat and rope. drop them all", &["the hat", "the rope"]),
            (
                "take hat and rope. drop all of them",
                &["the hat", "the rope"],
            ),
            ("drop all but hat, rope and two coins", &["298 coins"]),
            ("drop all coins but one", &["299 coins"]),
            (
                "drop all, but a coin and the hat",
                &["299 coins", "the rope"],
            ),
            ("drop all 300 coins", &["the 300 coins"]),
            (
                "drop rope and all",
                &["the rope", "the 300 coins", "the hat"],
            ),
        ],
    );
    let apple = "the apple";
    check(
        "take",
        &[
            (
                "take all apples and a mouse",
                &[apple, apple, apple, "the mouse"],
            ),
            (
                "take red ruby and all the mice",
                &["the red ruby", "the mouse", "the mouse"],
            ),
            ("take all from crate but mice and pink", &["the red ruby"]),
            ("take all apples but one", &[apple; 2]),
            ("take all but mice and rubies", &[apple; 3]),
            ("take all rubies except pink from crate", &["the red ruby"]),
        ],
    );
    for line in [
        "drop all but unicorn",
        "take all from unicorn",
        "put all in unicorn",
    ] {
        Game::new(STALL).expect(&[(line, "You see no \"unicorn\" here.")]);
    }
}

#[test]
fn them_is_the_pile_that_was_put_away() {
    for line in [
        "take them",
        "x them. z. take them",
        "take one of them. take nuts from crate",
    ] {
        let mut game = Game::new(&STALL.replace(
            r#""hat":"#,
            r#""nut": (count: 10, location: "stall"), "hat":"#,
        ));
        game.play("take 2 nuts. put them in crate");
        game.play(line);
        let carried = game.play("i");
        assert!(carried.contains("2 nuts"), "{line}: {carried}");
    }
}
