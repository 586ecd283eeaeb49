use bevy::prelude::*;
use wayfarer_core::{InterceptSystems, save::Snapshot};
use wayfarer_world::{
    intercept::{self, Phrase},
    prelude::*,
};

use crate::support::*;

#[derive(Resource, Default)]
pub struct Phrases(Vec<Phrase>);

/// Holds each command that one of the phrases matches.
pub fn with_phrases(mut game: Game, phrases: &[&str]) -> Game {
    let hold_matching = |world: &mut World| {
        let mut phrases = world.resource::<Phrases>().0.iter();
        if let Some(phrase) = phrases
            .find(|phrase| intercept::matches(world, phrase))
            .cloned()
        {
            intercept::hold(world, Some(&phrase));
        }
    };
    game.insert_resource(Phrases(
        phrases
            .iter()
            .map(|phrase| phrase.parse().unwrap())
            .collect(),
    ));
    game.add_systems(Update, hold_matching.in_set(InterceptSystems::Command));
    game
}

#[track_caller]
fn check(setup: &str, phrase: &str, matching: &[&str], others: &[&str]) {
    let mut game = Game::new(MANOR);
    game.play(setup);
    let mut game = with_phrases(game, &[phrase]);
    let start = Snapshot::capture(game.world()).unwrap();
    for line in matching.iter().chain(others) {
        start.restore(game.world_mut());
        game.play(*line);
        assert_eq!(
            intercept::is_held(game.world()),
            matching.contains(line),
            "{phrase:?} and {line:?}"
        );
    }
}

#[test]
fn phrases_fold_case_articles_abbreviations_synonyms_and_aliases() {
    check(
        "",
        "go north",
        &["N", "walk north", "go n"],
        &["south", "go", "open north"],
    );
    check("", "n", &["go north"], &["ne"]);
    check("east", "go west", &["back"], &["east"]);
    check(
        "",
        "take the Lamp",
        &["get lantern", "pick up the old lamp", "take all"],
        &["take hook", "x lamp"],
    );
    check(
        "",
        "hang * on hook",
        &["hang cloak on hook", "put the velvet cloak on the hook"],
        &["drop cloak", "hang cloak"],
    );
    check("", "look", &["l", "look around"], &["x", "look at lamp"]);
    check(
        "",
        "x *",
        &["examine lamp", "look at unicorn"],
        &["look", "read lamp"],
    );
    check(
        "",
        "open north",
        &["unlock door", "open north door with cloak"],
        &["close north", "open east"],
    );
    check("", "open door", &["open n"], &["open lamp"]);
    check(
        "",
        "attack hook with lamp",
        &["hit hook with lantern"],
        &["hit hook", "hit hook with cloak"],
    );
    check("", "listen to clock", &["listen to the clock"], &["listen"]);
}

#[test]
fn phrases_match_what_the_parser_does_not_understand() {
    check(
        "",
        "hail ferry",
        &["Hail the ferry!"],
        &["hail", "hail ferry now"],
    );
    check("", "say *", &["say hello, sailor", "say"], &["shout hello"]);
    check(
        "x lamp",
        "rub lamp",
        &["rub lantern", "rub it", "rub the old lamp"],
        &["rub hook"],
    );
    check("", "push hook north", &["push hook n"], &["push hook s"]);
    check("", "call mara", &["call gardener"], &["call wolf"]);
    check("down", "read message", &["read note"], &["read oil"]);
}

#[test]
fn nothing_slips_past_and_nothing_else_is_caught() {
    check(
        "remove cloak",
        "drop cloak",
        &[
            "drop it",
            "drop all",
            "put cloak down",
            "drop lamp and cloak",
        ],
        &["drop lamp"],
    );
    check(
        "",
        "* lamp",
        &["take all", "x lantern", "kick lamp"],
        &["x hook"],
    );
    check(
        "take lamp. down",
        "take lamp",
        &["take lantern"],
        &["take oil", "take lamp oil", "take all"],
    );
    check(
        "take brass key",
        "take brass key",
        &["take brass"],
        &["take key"],
    );
    check("take key", "take iron key", &["iron"], &["brass"]);
    check(
        "east. take 2 coins. west. drop 1 coin",
        "take coin",
        &["take coin", "take all"],
        &["take lamp"],
    );
}

#[test]
fn a_lone_star_matches_any_command() {
    check(
        "",
        "*",
        &["z", "north", "take unicorn", "look", "score", "dance"],
        &[""],
    );
    check("", "dial 1.5", &["dial 1.5"], &["dial 1"]);
    check("", "take all", &["get everything"], &["take lamp"]);
    assert!(" ,. ".parse::<Phrase>().is_err());
}

#[test]
fn a_held_command_proceeds_or_finishes_with_one_turn_and_later_ones_wait() {
    for (release, carried) in [
        (intercept::proceed as fn(&mut World) -> bool, true),
        (intercept::finish, false),
    ] {
        let mut game = with_phrases(Game::new(MANOR), &["take lamp"]);
        game.play("take lamp. east");
        game.play("listen");
        assert_eq!(game.turn(), 0);
        assert!(release(game.world_mut()) && !release(game.world_mut()));
        assert_eq!(
            (game.turn(), rules::has_item(game.world(), game.id("lamp"))),
            (1, carried)
        );
        game.settle();
        assert_eq!((game.turn(), game.room()), (3, "yard".into()));
    }
}

#[test]
fn each_thing_of_all_meets_its_own_phrase_within_one_turn() {
    let mut game = with_phrases(Game::new(MANOR), &["take lamp", "take iron key"]);
    game.play("take all");
    assert!(intercept::finish(game.world_mut()));
    game.settle();
    assert!(intercept::finish(game.world_mut()));
    assert_eq!(game.turn(), 0, "the turn waits for the last thing");
    game.settle();
    assert_eq!(game.inventory(), ["brass_key", "cloak"]);
    assert_eq!(game.turn(), 1);
}

#[test]
fn the_turn_of_a_command_that_ends_the_game_counts() {
    let mut game = with_phrases(Game::new(MANOR), &["take lamp"]);
    game.play("take lamp. east");
    rules::win(game.world_mut(), "");
    intercept::proceed(game.world_mut());
    game.settle();
    assert_eq!(
        (game.turn(), game.room(), game.place_of("lamp")),
        (1, "hall".into(), "hall".into())
    );
}

#[test]
fn proceeding_notices_what_the_script_has_moved() {
    let mut game = with_phrases(Game::new(MANOR), &["take lamp"]);
    game.play("take lamp");
    let [lamp, yard] = ["lamp", "yard"].map(|id| game.id(id));
    rules::move_thing(game.world_mut(), lamp, yard).unwrap();
    intercept::proceed(game.world_mut());
    assert_eq!(game.said(), "You see no \"old lamp\" here.");
}
