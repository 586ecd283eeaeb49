//! A game's own commands on a map, and the map's own verbs.

use bevy_wayfarer::{
    tools::{Playthrough, Solver},
    world::Object,
};

use super::*;
use crate::folder::PlayExt;

const NO_WAY: &str = "You can't get there from here.";

/// The well is at 7,4, Ada at 7,1, and the lever is walled off.
fn with_phrase(phrase: &str, rest: &str) -> GameFolder {
    let folder = game(&format!(
        r#"(name: "a", trigger: Command([{phrase:?}]), actions: ["say Done."], {rest})"#
    ));
    let things = r#""lever": (name: "rusty lever", scenery: true, location: "yard", tile: (4, 4)),
        "chest": (container: true, closed: true, location: "yard", tile: (3, 4)),
        "ring": (location: "chest"),
        "rope": (location: "player"),"#;
    folder.write("a.world.ron", WORLD.replace(r#""hat": (),"#, things));
    folder
}

#[test]
fn a_phrase_walks_to_the_first_thing_that_it_names() {
    for (phrase, line, reply, tile) in [
        ("pull lever", "pull lever", NO_WAY, (1, 2)),
        ("* rusty lever", "kick lever", NO_WAY, (1, 2)),
        ("* rusty lever", "back lever", NO_WAY, (1, 2)),
        ("wish at well", "wish at the well", "Done.", (7, 3)),
        (
            "lower rope into well",
            "lower rope into well",
            "Done.",
            (7, 3),
        ),
        (
            "ask ada about lever",
            "ask ada about lever",
            "Done.",
            (7, 2),
        ),
        ("examine ada", "x ada", "Done.", (7, 2)),
        ("go to well", "walk to the well", "Done.", (7, 3)),
        ("go to lever", "go to lever", NO_WAY, (1, 2)),
        ("go to ada", "go ada", "Done.", (7, 2)),
        ("go to shed", "go to shed", "Done.", (1, 2)),
        ("go to *", "go to well", "", (7, 3)),
        ("think about *", "think about lever", "Done.", (1, 2)),
        ("lever ziehen", "lever ziehen", NO_WAY, (1, 2)),
        ("lever well", "lever well", "Done.", (7, 3)),
        ("wish for ring", "wish for ring", "Done.", (1, 2)),
        ("swing rope", "swing rope", "Done.", (1, 2)),
    ] {
        let mut play = with_phrase(phrase, "").play();
        assert_eq!(play.lines(&[line]).text, reply, "{phrase}");
        assert_eq!(play.app().tile_of("player"), tile, "{phrase}");
    }
}

#[test]
fn an_event_that_asks_where_the_player_is_sets_its_own_range() {
    let mut play = with_phrase("hail lever", r#"conditions: ["char_position player,1,2"]"#).play();
    assert_eq!(play.lines(&["hail lever"]).text, "Done.");
}

#[test]
fn a_condition_that_sets_no_range_does_not_spare_the_walk() {
    for condition in ["char_facing player,right", "not char_position player,5,1"] {
        let mut play = with_phrase("pull lever", &format!("conditions: [{condition:?}]")).play();
        assert_eq!(play.lines(&["pull lever"]).text, NO_WAY, "{condition}");
    }
}

#[test]
fn no_one_walks_for_an_event_that_cannot_start() {
    let mut play = with_phrase("wish at well", r#"conditions: ["variable_set coin"]"#).play();
    play.lines(&["wish at well"]);
    assert_eq!(play.app().tile_of("player"), (1, 2));
}

#[test]
fn the_solver_knows_how_far_a_phrase_reaches() {
    for (phrase, is_winnable) in [("pull lever", false), ("wish at well", true)] {
        let world = r#"(rooms: {"yard": (map: "maps/yard.tmx")}, items: {
            "well": (scenery: true, location: "yard", tile: (3, 0)),
            "lever": (scenery: true, location: "yard", tile: (5, 0))})"#;
        let event = format!(r#"(name: "a", trigger: Command([{phrase:?}]), actions: ["win"])"#);
        let folder = GameFolder::new(world, &event);
        folder.write("maps/t.tsx", TILESET);
        folder.write(
            "maps/yard.tmx",
            tmx(&["....#."], &[object("start", "", (0, 0), &[])]),
        );
        let report = Solver::default().solve(|app| folder.set_up(app)).unwrap();
        assert_eq!(report.winnable, Some(is_winnable), "{phrase}");
    }
}

#[test]
fn a_verb_for_any_words_walks_to_a_character_of_the_map() {
    let folder = game("");
    let set_up = |app: &mut App| {
        folder.set_up(app);
        let rule = |deed: In<Deed>, mut variables: ResMut<Variables>| {
            variables.set("poked", deed.object == Object::Words("ada".into()));
        };
        app.add_verb(Verb::new("poke", "poke {thing}").any_words(), rule);
    };
    let mut play = Playthrough::open(set_up).unwrap().0;
    play.lines(&["poke ada"]);
    assert_eq!(
        (play.app().count("poked"), play.app().tile_of("player")),
        (1, (7, 2))
    );
}

fn with_messages(messages: &str) -> GameFolder {
    let folder = game("");
    let game = format!(r#"(title: "Test", files: ["a.world.ron"], messages: {{{messages}}})"#);
    folder.write("main.game.ron", game);
    folder
}

#[test]
fn face_and_interact_take_the_patterns_of_any_language() {
    let mut play = with_messages(
        r#""verb.face": "nach {thing} drehen", "verb.interact": "benutzen|{thing} benutzen",
           "direction.north": "norden|n", "direction.left": "links""#,
    )
    .play();
    play.lines(&["nach links drehen"]);
    assert_eq!(play.app().board().player().facing, Heading::Left);
    assert_eq!(
        play.lines(&["nach norden drehen", "benutzen"]).text,
        "You take the key."
    );
    assert_eq!(play.lines(&["7,4 benutzen"]).text, "It is deep.");
    assert_eq!(
        play.lines(&["nach irgendwo drehen"]).text,
        "Name a direction to face."
    );
}

#[test]
fn a_game_may_rename_face_and_interact_by_one_word() {
    let mut play =
        with_messages(r#""map.word.face": "drehe", "map.word.interact": "tu/mach""#).play();
    assert_eq!(play.lines(&["drehe up", "mach"]).text, "You take the key.");
    assert_eq!(play.lines(&["tu 7,4"]).text, "It is deep.");
}

#[test]
fn a_phrase_takes_face_or_interact_only_by_naming_the_verb() {
    assert_eq!(
        with_phrase("face *", "").play().line("face up").text,
        "Done."
    );
    for phrase in ["*", "* up"] {
        let mut play = with_phrase(phrase, "").play();
        assert_eq!(play.lines(&["face up"]).text, "");
        assert_eq!(play.app().board().player().facing, Heading::Up);
    }
    let folder =
        game(r#"(name: "a", trigger: Command(["interact"]), actions: ["say Hm.", "proceed"])"#);
    assert_eq!(
        folder.play().lines(&["face up", "interact"]).text,
        "Hm.\nYou take the key."
    );
}

#[test]
fn a_game_without_maps_does_not_know_the_verbs() {
    let mut play = GameFolder::new(crate::folder::WORLD, "").play();
    assert!(play.line("face north").text.contains("face north"));
}

#[test]
fn a_phrase_walks_to_the_things_in_its_slots() {
    for (phrase, line, reply, tile) in [
        ("kick {thing}", "kick well", "Done.", (7, 3)),
        ("kick {thing}", "kick lever", NO_WAY, (1, 2)),
        ("kick {thing}", "kick rope", "Done.", (1, 2)),
        (
            "tie {thing} to {other}",
            "tie rope to well",
            "Done.",
            (7, 3),
        ),
        (
            "tie {thing} to {other}",
            "tie well to lever",
            NO_WAY,
            (1, 2),
        ),
        (
            "lower {thing} into well",
            "lower rope into well",
            "Done.",
            (7, 3),
        ),
        ("look under {thing}", "look under well", "Done.", (7, 3)),
        ("think about {words}", "think about lever", "Done.", (1, 2)),
        ("go to {words}", "go to well", "", (7, 3)),
    ] {
        let mut play = with_phrase(phrase, "").play();
        assert_eq!(play.lines(&[line]).text, reply, "{line}");
        assert_eq!(play.app().tile_of("player"), tile, "{line}");
    }
}

#[test]
fn self_walks_to_the_nearest_holder_that_can_answer() {
    let folder = game_with(
        &[object("", "shrine", (5, 1), &[("behaviour", "holy")])],
        "",
    );
    let urns = r#""far": (name: "urn", location: "yard", tile: (7, 3), behaviours: ["holy"]),
        "near": (name: "urn", location: "yard", tile: (1, 3), behaviours: ["holy"]),"#;
    folder.write("a.world.ron", WORLD.replace(r#""hat": (),"#, urns));
    let event =
        r#"(name: "a", trigger: Command(["bless {self}"]), once: true, actions: ["say [{self}]"])"#;
    folder.write(
        "a.events.ron",
        format!(r#"(behaviours: {{"holy": (events: [{event}])}})"#),
    );
    let mut play = folder.play();
    for (line, reply, tile) in [
        ("bless urn", "[near]", (1, 2)),
        ("bless urn", "[far]", (7, 2)),
        ("bless shrine", "[shrine]", (5, 1)),
    ] {
        assert_eq!(play.lines(&[line]).text, reply);
        let Tile { x, y } = play.app().world().resource::<Board>().player().tile();
        assert!(
            (x - tile.0).abs() + (y - tile.1).abs() <= 1,
            "{reply}: {x},{y}"
        );
    }
}
