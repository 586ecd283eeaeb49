use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::{Diagnostics, prelude::*, save::Snapshot, testing::TestAppExt};
use wayfarer_world::{internal::stage, prelude::*};

use crate::{saving::transfer, support::*};

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Weight {
    grams: u32,
}

fn messages(warnings: &Diagnostics) -> Vec<&str> {
    warnings
        .iter()
        .map(|warning| warning.message.as_str())
        .collect()
}

#[test]
fn a_world_loads_as_an_asset_and_a_missing_one_says_so() {
    let load = |path: &'static str| {
        let mut app = App::new();
        let assets = AssetPlugin {
            file_path: "tests".into(),
            ..default()
        };
        app.add_plugins((MinimalPlugins, assets, WorldPlugin))
            .load_world(path);
        app.finish_loading().map(|_| app.take_narration().remove(0))
    };
    assert_eq!(
        load("manor.world.ron").unwrap(),
        "A hall with faded tapestries."
    );
    assert_eq!(
        load("textgame/01.world.json").unwrap(),
        "This is camp_0, at length."
    );
    assert_eq!(
        load("nowhere.world.ron").unwrap_err()[0].code,
        "unreadable-file"
    );
}

#[test]
fn an_edit_keeps_progress_entities_and_the_games_components() {
    let mut game = Game::new(MANOR);
    game.play("take brass key. open north");
    let (key, hall) = (game.id("brass_key"), game.id("hall"));
    let door = rules::door(game.world(), hall, &"north".into()).unwrap();
    for entity in [key, hall, door] {
        game.world_mut()
            .entity_mut(entity)
            .insert(Weight { grams: 1 });
    }
    let edited = MANOR
        .replace("Books", "Maps")
        .replace(r#""gem": ()"#, r#""gem": (location: "study")"#);
    assert!(game.reload(&edited).unwrap().is_empty());
    assert_eq!(game.said(), "");
    assert!(
        [key, hall, door]
            .iter()
            .all(|&it| game.world().get::<Weight>(it).is_some())
    );
    let study = game.play("north");
    assert!(
        study.starts_with("The Study\nMaps everywhere.") && study.contains("a gem"),
        "{study}"
    );
    assert_eq!((game.turn(), game.id("brass_key")), (3, key));
}

#[test]
fn a_broken_edit_leaves_the_game_running() {
    let mut game = Game::new(MANOR);
    let entities = game.world().entities().count_spawned();
    game.reload(r#"(rooms: {"new": (doors: {"up": "sky"})})"#)
        .unwrap_err();
    assert_eq!(game.world().entities().count_spawned(), entities);
    game.expect(&[("listen", "A clock ticks.")]);
}

#[test]
fn what_is_gone_is_dropped_with_a_warning() {
    let smaller = r#"(rooms: {"porch": (), "hall": ()}, items: {"lamp": (location: "hall")})"#;
    let mut old = Game::new(MANOR);
    old.play("take lamp and brass key. open north. north. drop lamp");
    let mut new = Game::new(smaller);
    rules::set_start_room(new.world_mut(), "hall");
    let from_save = transfer(&old, &mut new);
    let study = old.id("study");
    let from_reload = old.reload(smaller).unwrap();
    let expected = [
        "the game no longer has the room `study`, so the player is back at the start",
        "`hall` no longer has a door `north`",
        "the game no longer has the room `study`",
        "`lamp` can no longer be in `study`, and is back where it starts",
        "the game no longer has `brass_key`",
    ];
    for (game, warnings) in [(&new, from_save), (&old, from_reload)] {
        assert!(
            expected.iter().all(|it| messages(&warnings).contains(it)),
            "{warnings}"
        );
        assert_eq!([game.room(), game.place_of("lamp")], ["hall", "hall"]);
    }
    assert!(old.world().get_entity(study).is_err());
}

#[test]
fn an_edit_that_would_put_a_box_in_itself_is_untangled() {
    let mut game = Game::new(MANOR);
    game.play("east. take box. put box in bag");
    let edited = MANOR.replace(
        r#"(container: true, location: "yard")"#,
        r#"(container: true, location: "box")"#,
    );
    assert_eq!(game.reload(&edited).unwrap().len(), 1);
    assert_eq!(
        [game.place_of("bag"), game.place_of("box")],
        ["box", "yard"]
    );
}

#[test]
fn an_id_may_move_to_another_table() {
    let mut game = Game::new(r#"(rooms: {"a": ()}, items: {"statue": (location: "a")})"#);
    let statue = game.id("statue");
    game.reload(r#"(rooms: {"a": ()}, monsters: {"statue": (location: "a")})"#)
        .unwrap();
    assert!(
        rules::monster_alive(game.world(), statue) && game.world().get::<Item>(statue).is_none()
    );
}

#[test]
fn files_merge_and_staging_changes_nothing() {
    let mut game = Game::new(MANOR);
    let annex = r#"(directions: ["aloft"], rooms: {"attic": (doors: {"aloft": "hall"})}, items: {"doll": (location: "box")})"#;
    let mut problems = Diagnostics::default();
    let staged = stage(
        game.world_mut(),
        &[document(MANOR), document(annex)],
        &mut problems,
    );
    let attic = staged.directory().room("attic").unwrap();
    assert!(problems.is_empty() && rules::room(game.world(), "attic").is_none());
    assert_eq!(staged.directory().room("hall"), Some(game.id("hall")));
    assert!(staged.is_direction(&"aloft".into()) && staged.has_door(attic, &"aloft".into()));
    assert_eq!(staged.first_room().unwrap(), "hall");
    staged.commit(game.world_mut());
    rules::teleport(game.world_mut(), attic).unwrap();
    game.play("aloft");
    assert_eq!([game.room(), game.place_of("doll")], ["hall", "box"]);
}

#[test]
fn extras_become_components_that_follow_edits_and_can_be_saved() {
    let world = |extra| format!(r#"(rooms: {{"a": ()}}, items: {{"rock": (extra: {{{extra}}})}})"#);
    let mut app = app();
    app.register_extra::<Weight>("weight")
        .save_component::<Weight>("weight");
    let mut game = Game::start(app, document(&world(r#""weight": (grams: 5)"#)));
    let rock = game.id("rock");
    let grams = |game: &Game| game.world().get::<Weight>(rock).map(|weight| weight.grams);
    let start = Snapshot::capture(game.world()).unwrap();
    game.world_mut()
        .entity_mut(rock)
        .insert(Weight { grams: 6 });
    game.reload(&world(r#""weight": (grams: 7)"#)).unwrap();
    assert_eq!(grams(&game), Some(6));
    start.restore(game.world_mut());
    assert_eq!(grams(&game), Some(7));
    let errors = game
        .reload(&world(r#""weight": (grams: "lots")"#))
        .unwrap_err();
    assert_eq!(
        (errors[0].code, errors[0].place.column()),
        ("bad-value", 63)
    );
    let warnings = game.reload(&world(r#""wieght": (grams: 1)"#)).unwrap();
    assert_eq!(
        warnings[0].summary(),
        "no component is registered as `wieght`; did you mean `weight`?"
    );
    assert_eq!(grams(&game), None);
}
